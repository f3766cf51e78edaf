//! Only the row's own record matches, however near another one is.

use mimic_shared::format::Format;
use mimic_shared::record::{BREADCRUMB, Field, KeyField, RecordKey, confirm_identity};
use mimic_shared::template::{Template, Values};
use proptest::prelude::*;
use serde_json::json;

use crate::{seeded, template, values};

const NEAR: [(&str, &str); 11] = [
    ("Phil Roe", "Philip Roe"),
    ("John Roe", "Joan Roe"),
    ("Sam Roe Jr", "Sam Roe Sr"),
    ("Sam Roe", "Sam Roe, Jr"),
    ("Jane Doe", "Jane A. Doe"),
    ("INV-100", "INV-1001"),
    ("0412", "412"),
    ("A01", "AO1"),
    ("José Peña", "Jose Pena"),
    ("Anna", "\u{410}nna"),
    ("Jane Doe", "Assistant to Jane Doe"),
];

fn near_pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    NEAR.into_iter().flat_map(|(a, b)| [(a, b), (b, a)])
}

fn cell(label: &str, text: &str) -> Field {
    Field { text: text.into(), label: label.into(), slot: "td".into(), ..Field::default() }
}

fn line(slot: &str, text: &str) -> Field {
    Field { text: text.into(), slot: slot.into(), title: slot.starts_with('h'), ..Field::default() }
}

fn column(name: &str, format: Format) -> KeyField {
    KeyField::at(&cell(name, ""), Template::input(name, format))
}

fn key(fields: Vec<KeyField>) -> RecordKey {
    RecordKey { fields, other_labels: vec!["Notes".into()], ..RecordKey::default() }
}

fn by_name() -> RecordKey {
    key(vec![column("Name", Format::Name)])
}

fn named(name: &str) -> Values {
    values(&[("Name", name)])
}

/// The demonstrated table, the same with a new header, and cards.
fn layouts(name: &str, note: &str) -> [Vec<Field>; 3] {
    [
        vec![cell("Notes", note), cell("Name", name)],
        vec![cell("Full name", name), cell("Notes", note)],
        vec![line("h3", name), line("p", note)],
    ]
}

#[test]
fn near_names_never_match() {
    for (wanted, near) in near_pairs() {
        for (own, other) in layouts(wanted, "Call").iter().zip(layouts(near, "Call")) {
            assert!(by_name().matches(own, &named(wanted)), "{own:?}");
            assert!(!by_name().matches(&other, &named(wanted)), "{wanted} matched {other:?}");
        }
    }
}

#[test]
fn near_names_never_match_inside_a_composite_field() {
    let value = template(json!([{ "input": "Name" }, " · ", { "varies": "phrase" }]));
    let key = key(vec![KeyField::at(&line("p", ""), value)]);
    for (wanted, near) in near_pairs() {
        assert!(key.matches(&[line("p", &format!("{wanted} · Oslo"))], &named(wanted)));
        assert!(!key.matches(&[line("p", &format!("{near} · {wanted}"))], &named(wanted)), "{near}");
    }
}

#[test]
fn a_row_that_only_mentions_the_name_is_no_match() {
    for (other, wanted) in [("Bob Roe", "Jane Doe"), ("INV-7", "INV-100"), ("b@example.com", "j@example.com")]
    {
        let new_column = vec![cell("Full name", other), cell("Referrer name", wanted)];
        for fields in layouts(other, wanted).iter().chain([&new_column]) {
            assert!(!by_name().matches(fields, &named(wanted)), "{fields:?}");
        }
    }
}

#[test]
fn encoding_and_white_space_make_no_difference_and_case_none_to_names() {
    for shown in ["Jose\u{301} Pen\u{303}a", " José\u{a0}\n Peña ", "Jo\u{ad}sé Peña\u{200b}", "JOSÉ PEÑA"]
    {
        assert!(by_name().matches(&[cell("Name", shown)], &named("José Peña")), "{shown:?}");
        assert!(by_name().matches(&[cell("Name", "José Peña")], &named(shown)), "{shown:?}");
    }
    assert!(!key(vec![column("Name", Format::Text)]).matches(&[cell("Name", "AB1")], &named("ab1")));
}

#[test]
fn a_second_column_tells_namesakes_apart_and_a_blank_proves_nothing() {
    let key = key(vec![column("Name", Format::Name), column("Company", Format::Name)]);
    let row = |name, company| values(&[("Name", name), ("Company", company)]);
    let record = [cell("Name", "Jane Doe"), cell("Company", "Acme")];
    assert!(key.matches(&record, &row("Jane Doe", "Acme")));
    assert!(!key.matches(&record, &row("Jane Doe", "Acme Ltd")));
    assert!(!key.matches(&record, &row("Jane Doe", "")));
    assert!(key.matches(&record[..1], &row("Jane Doe", "")));
    assert!(!key.matches(&[cell("Notes", "Call")], &row("", "")));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_record_matches_exactly_when_its_key_is_equal(wanted in "[a0é-]{1,3}", shown in "[a0e-]{1,3}") {
        for fields in layouts(&shown, &wanted).iter().take(2) {
            prop_assert_eq!(by_name().matches(fields, &named(&wanted)), wanted == shown);
        }
    }
}

fn heading() -> KeyField {
    KeyField::at(&line("h2", ""), template(json!(["Message ", { "input": "Name" }])))
}

#[test]
fn a_page_about_a_near_name_is_refused_even_if_it_mentions_the_right_one() {
    for (wanted, near) in near_pairs() {
        let [own, other] = [wanted, near].map(|name| format!("Message {name}"));
        assert_eq!(confirm_identity(&[heading()], &[line("h2", &own)], &named(wanted)), Ok(()));
        let page = [line("h2", &other), line("h4", wanted), line("p", &own)];
        assert_eq!(confirm_identity(&[heading()], &page, &named(wanted)), Err(Some(other)));
    }
}

#[test]
fn a_key_may_move_but_must_be_shown_in_full() {
    let row = values(&[("Name", "Jane Doe"), ("Company", "Acme")]);
    assert_eq!(confirm_identity(&[heading()], &[line("h1", "Jane Doe")], &row), Ok(()));
    assert_eq!(confirm_identity(&[heading()], &[line("p", "Jane Doe")], &row), Err(None));
    assert_eq!(confirm_identity(&[heading()], &[], &row), Err(None));
    let both = [heading(), column("Company", Format::Name)];
    assert_eq!(confirm_identity(&both, &[line("h2", "Message Jane Doe")], &row), Err(None));
}

#[test]
fn a_key_that_has_left_the_heading_must_be_the_pages_own() {
    let key = KeyField::at(&line("h1", ""), Template::input("Name", Format::Name));
    let holds =
        |page: &[Field]| confirm_identity(std::slice::from_ref(&key), page, &named("Jane Doe")).is_ok();
    let (own, crumb) = (cell("Name", "Jane Doe"), line(BREADCRUMB, "Jane Doe"));
    assert!(holds(&[line("h1", "Edit person"), own.clone(), crumb.clone()]));
    assert!(holds(std::slice::from_ref(&own)));
    assert!(holds(std::slice::from_ref(&crumb)));
    assert!(!holds(&[cell("Manager", "Jane Doe")]));
    assert!(!holds(&[own.clone(), cell("Name", "Joan Doe")]));
    assert!(!holds(&[line("h1", "Joan Doe"), own]));
    assert!(!holds(&[line("h1", "Joan Doe"), cell("Manager", "Jane Doe"), crumb]));
}

#[test]
fn a_fixed_name_such_as_the_account_is_required_too() {
    let account = [KeyField::at(&line("span", ""), "Acme Ltd".into())];
    let confirm = |page: &[Field]| confirm_identity(&account, page, &Values::new());
    assert_eq!(confirm(&[line("span", "Acme Ltd")]), Ok(()));
    assert_eq!(confirm(&[line("span", "Globex")]), Err(Some("Globex".into())));
    assert_eq!(confirm(&[]), Err(None));
}
