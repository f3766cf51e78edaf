//! A number or date keeps its value through every way of writing it, or is refused.

use mimic_shared::date::{Date, ISO, LAYOUTS};
use mimic_shared::format::Format;
use mimic_shared::number::Number;
use mimic_shared::text::as_tick;
use proptest::prelude::*;
use proptest::sample::select;

use crate::seeded;

const MONEY: Format = Format::Number { cell_point: '.', point: '.', group: Some(','), decimals: 2 };

fn date(from: &str, to: &str) -> Format {
    Format::Date { from: from.into(), to: to.into(), months: Vec::new() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_number_is_never_rounded(
        text in r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,20})?",
        (point, group) in select(vec![('.', None), ('.', Some(',')), (',', Some('.')), (',', Some('\u{202f}'))]),
        decimals in 0..4_usize,
    ) {
        let number = Number::parse(&text, '.').unwrap();
        prop_assert_eq!(Number::parse(&number.write(point, group, decimals), point), Some(number));
    }

    #[test]
    fn two_amounts_agree_only_if_they_are_equal(cents in 1..10_000_000_u32, factor in select(vec![1, 10, 1000])) {
        let cell = |cents: u64| format!("{}.{:02}", cents / 100, cents % 100);
        let written = MONEY.apply(&cell(cents.into())).unwrap();
        prop_assert_eq!(MONEY.agrees(&written, &cell(u64::from(cents) * factor)), factor == 1);
    }

    #[test]
    fn a_date_survives_every_layout(year in 1969..2069, month in 1..=12, day in 1..=28) {
        let date = Date::parse(&format!("{year}-{month}-{day}"), ISO).unwrap();
        for layout in LAYOUTS {
            prop_assert_eq!(Date::parse(&date.write(layout), layout), Some(date), "{}", layout);
        }
    }

    #[test]
    fn no_cell_or_layout_panics(cell in "[0-9/., €é−MayJun-]{0,12}", from in "[YMD/. é]{0,8}", to in "[YMD/é]{0,8}") {
        for format in [MONEY, date(&from, &to), date(ISO, &to), Format::Mask { pattern: to + "##" }] {
            format.agrees(&format.apply(&cell).unwrap_or_default(), &cell);
        }
    }
}

#[test]
fn cells_are_rewritten_for_the_page() {
    for (format, cell, written) in [
        (MONEY, "1250", "1,250.00"),
        (MONEY, "-$1,250.505", "-1,250.505"),
        (MONEY, " ", ""),
        (date("DD/MM/YYYY", "MMM D, YYYY"), "3/4/2027", "Apr 3, 2027"),
        (date("DD/MM/YYYY", "MM/DD/YYYY"), "2028-02-29", "02/29/2028"),
        (Format::Mask { pattern: "(###) ###-####".into() }, "555.010.4477", "(555) 010-4477"),
        (Format::LastWord, "Jane van Doe ", "Doe"),
    ] {
        assert_eq!(format.apply(cell).as_deref(), Ok(written));
    }
}

#[test]
fn a_cell_that_could_mean_something_else_is_refused() {
    for cell in ["0412", "12,50", "1.250,00", "1,25,000", "1e3", "12 kg", "-", "1.2.3"] {
        assert!(MONEY.apply(cell).is_err(), "{cell}");
    }
    for cell in ["04/13/2027", "29/02/2100", "31/04/2027", "1/2/27", "1/2/2027 10:00", "0/1/2027"] {
        assert!(date("DD/MM/YYYY", ISO).apply(cell).is_err(), "{cell}");
    }
    assert!(Format::Mask { pattern: "##-##".into() }.apply("12345").is_err());
    assert_eq!(
        [" Yes", "x", "0", "", "maybe"].map(as_tick),
        [Some(true), Some(true), Some(false), Some(false), None]
    );
    assert_eq!(["Да", "WAHR", "sí", "はい"].map(as_tick), [Some(true); 4]);
    assert_eq!(["нет", "FAUX", "Hayır", "否"].map(as_tick), [Some(false); 4]);
    assert_eq!(["No.", "ja, später", "是否"].map(as_tick), [None; 3]);
}
