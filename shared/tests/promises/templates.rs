//! A template matches what it fills to, whole, and in bounded time.

use mimic_shared::format::Format;
use mimic_shared::template::{Part, Template, Values, Varies};
use proptest::prelude::*;
use serde_json::json;

use crate::{seeded, template, values};

/// Words, marks, white space of every kind, and an accent in both its encodings.
const TEXT: &str = "([a-cA-C0-2{}·,( \n\t\u{a0}é李]|e\u{301}){0,8}";
const CELL: &str = "([a-cA-C0-2{}é李]{1,4}([ \n]{1,2}[a-c]e\u{301})?)?";

fn templates() -> impl Strategy<Value = Template> {
    let formats = prop::sample::select(vec![Format::Text, Format::Name, Format::Upper, Format::FirstWord]);
    let input = ("[xy]", formats).prop_map(|(input, format)| Part::Input { input, format });
    prop::collection::vec(prop_oneof![TEXT.prop_map(Part::Text), input], 0..6).prop_map(Template::from_iter)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_template_matches_what_it_fills_to(template in templates(), x in CELL, y in CELL) {
        let row = values(&[("x", &x), ("y", &y)]);
        let filled = template.fill(&row).unwrap();
        prop_assert!(template.matches(&filled, &row), "{filled:?}");
    }

    #[test]
    fn nothing_may_be_left_over(template in templates(), x in CELL, y in CELL, extra in "[a-c0-2]") {
        let row = values(&[("x", &x), ("y", &y)]);
        let filled = template.fill(&row).unwrap();
        for longer in [filled.clone() + &extra, extra + &filled] {
            prop_assert!(!template.matches(&longer, &row), "{longer:?}");
        }
    }

    #[test]
    fn a_template_survives_json(template in templates()) {
        prop_assert_eq!(crate::template(json!(template)), template);
    }
}

#[test]
fn braces_in_a_cell_or_in_text_are_only_braces() {
    let greeting = template(json!(["{b} ", { "input": "a" }]));
    assert_eq!(greeting.fill(&values(&[("a", "{b}"), ("b", "no")])).unwrap(), "{b} {b}");
}

#[test]
fn a_space_is_needed_where_the_template_has_one_and_nowhere_else() {
    let name = template(json!([{ "input": "First" }, " ", { "input": "Last" }]));
    let row = values(&[("First", "Jo"), ("Last", "Ann")]);
    assert!(name.matches(" Jo\n Ann ", &row));
    assert!(!name.matches("JoAnn", &row) && !name.matches("J o Ann", &row));
}

#[test]
fn what_varies_never_swallows_part_of_the_key() {
    let line =
        template(json!([{ "input": "Name" }, " · ", { "varies": "phrase" }, " · ", { "varies": "number" }]));
    let row = values(&[("Name", "Jane Doe")]);
    assert!(line.matches("Jane Doe · Sales lead · 12:30", &row));
    for other in ["Jane Doe Jr · Sales · 1", "Jane Doe · Bob · Sales · 1", "Jane Doe · Sales · soon"] {
        assert!(!line.matches(other, &row), "{other}");
    }
}

#[test]
fn wording_may_change_case_but_a_value_may_not() {
    let heading = template(json!(["Invoice ", { "input": "Id" }]));
    let row = values(&[("Id", "ab1")]);
    assert!(heading.matches_wording("INVOICE ab1", &row) && !heading.matches("INVOICE ab1", &row));
    assert!(!heading.matches_wording("Invoice AB1", &row));
    assert!(heading.fits("Invoice zz9") && !heading.fits("Order ab1"));
    assert!(!heading.matches("Invoice", &Values::new()));
}

/// Backtracking would try more splits of this text than could ever finish.
#[test]
fn no_template_or_text_makes_matching_exponential() {
    for varies in [Varies::Anything, Varies::Phrase, Varies::Number] {
        let parts = (0..30).flat_map(|_| [Part::Varies { varies }, Part::Text("1".into())]);
        let hostile: Template = parts.chain([Part::Text("!".into())]).collect();
        assert!(!hostile.matches(&"1".repeat(200), &Values::new()));
    }
}
