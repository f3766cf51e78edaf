//! Reading kept values.

use mimic_shared::output::{Notation, Output};

#[test]
fn amounts_are_read_as_pages_write_them_and_never_guessed() {
    let amount = Notation::of("$1,250.50", None).unwrap();
    for (text, number) in [("$80.00", 80.0), ("($45.10)", -45.1), ("€1.250,50", 1250.5), ("1,250", 1250.0)]
    {
        assert_eq!(amount.read(text), Ok(Output::Number(number)), "{text}");
    }
    assert_eq!(amount.read("—"), Ok(Output::Text(String::new())));
    assert_eq!(amount.read("Late $20.00"), Err("a number"));
}

#[test]
fn ids_and_dates_that_read_both_ways_stay_text() {
    for text in ["0412", "20417", "03/04/2027"] {
        assert_eq!(Notation::of(text, None), Some(Notation::Text), "{text}");
    }
}
