//! What healing concludes from words alone.

use mimic_shared::control::Control;
use mimic_shared::heal::meaning::{Kinship, kinship, leads_on};
use mimic_shared::heal::notice::{Notice, way_past};
use mimic_shared::heal::score::{BAR, score, winner};
use mimic_shared::heal::surroundings::{Digests, Surroundings};
use mimic_shared::template::Values;

#[test]
fn labels_are_related_by_what_they_mean() {
    for (old, new, expected) in [
        ("E-mail", "Your email address", Kinship::Same),
        ("Surname", "Last name", Kinship::Same),
        ("Director", "Director name", Kinship::Extends),
        ("Choose", "Choose selected tags", Kinship::Extends),
        ("Year", "Released date", Kinship::Akin),
        ("Save encounter", "Submit encounter", Kinship::Akin),
        ("Phone", "Fax", Kinship::Unknown),
        ("Note", "Internal note", Kinship::Unknown),
        ("Standard", "Standard Plus", Kinship::Unknown),
        ("Save encounter", "Submit feedback", Kinship::Unknown),
        ("Start date", "End date", Kinship::Contrary),
        ("Credit limit", "Credit limit (in thousands)", Kinship::Contrary),
        ("Credit limit", "Credit limit increase", Kinship::Contrary),
        ("Weight (kg)", "Weight (lb)", Kinship::Contrary),
        ("Edit supplier", "Edit customer", Kinship::Contrary),
        ("Edit", "Edit supplier", Kinship::Extends),
        ("Name", "Supplier name", Kinship::Unknown),
        ("Address line 1", "Address line 2", Kinship::Contrary),
        ("Mark as paid", "Mark as sent", Kinship::Contrary),
    ] {
        assert_eq!([kinship(old, new), kinship(new, old)], [expected; 2], "{old} and {new}");
    }
}

#[test]
fn only_a_step_that_chooses_nothing_may_be_left_out() {
    assert!(["Next", "Continue", "Show more options"].into_iter().all(leads_on));
    assert!(!["Urgent", "Next day", "Add a line", "Continue as guest", ""].into_iter().any(leads_on));
}

#[test]
fn a_notice_is_put_away_without_agreeing_to_anything() {
    for (body, buttons, covers, expected) in [
        ("We use cookies. By using this site you agree.", "Accept all|Reject all", true, Some("Reject all")),
        ("We use cookies.", "Accept all|OK|Got it", true, None),
        ("By closing this banner you consent to cookies.", "×", true, None),
        ("How are we doing?", "Yes|Not now", true, Some("Not now")),
        ("New: dark mode.", "Got it", true, Some("Got it")),
        ("Our terms have changed.", "Continue", false, None),
        ("Decline this payment?", "Decline|Approve", true, None),
        ("This invoice already exists.", "Close", true, None),
        ("Send the reminder now?", "Continue|Cancel", true, None),
        ("This member has left the plan.", "Continue", false, None),
        ("Version 4 is here.", "Continue to tasks", false, Some("Continue to tasks")),
        ("Version 4 is here.", "Continue to payment", false, None),
    ] {
        let buttons: Vec<String> = buttons.split('|').map(str::to_owned).collect();
        let text = format!("{body} {}", buttons.join(" "));
        let way = way_past(&Notice { text: &text, buttons: &buttons, covers, midway: true });
        assert_eq!(way.map(|place| &*buttons[place]), expected, "{body}");
    }
}

#[test]
fn a_winner_needs_the_threshold_and_the_margin() {
    let at = |top| Surroundings { area: [0, top, 80, 20], ..Surroundings::default() };
    let (here, there) = (at(0), at(100));
    assert_eq!(winner(&[(0.5, &there), (0.9, &here)], BAR), Some(1));
    assert_eq!(winner(&[(0.55, &here)], BAR), None);
    assert_eq!(winner(&[(0.9, &here), (0.85, &there)], BAR), None);
    assert_eq!(winner(&[(0.9, &here), (0.85, &here)], BAR), Some(0));
}

#[test]
fn the_words_around_a_control_are_not_kept() {
    let words: Digests = Surroundings::words_of("Zoë Quist owes money. Pay", "Pay");
    assert!(words.has("quist") && !words.has("pay"));
    assert!(!serde_json::to_string(&words).unwrap().to_lowercase().contains("quist"));
}

#[test]
fn neither_a_namesake_far_away_nor_a_neighbour_stands_in_for_a_link() {
    let link = |name: &str, top, around: &str| {
        let attributes = [("href".to_owned(), format!("/{name}"))].into();
        let control = Control { tag: "a".to_owned(), name: name.into(), attributes, ..Control::default() };
        let words = Surroundings::words_of(around, name);
        (control, Surroundings { area: [0, top, 80, 20], words, ..Surroundings::default() })
    };
    let (menu, footer) = ("Orders Invoices Customers Reports", "Imprint Privacy Invoices");
    let old = link("Invoices", 100, menu);
    let clears = |new: (Control, Surroundings)| {
        score((&old.0, &old.1), (&new.0, &new.1), &Values::new()) >= BAR.threshold
    };
    assert!(clears(link("Invoices", 160, menu)));
    assert!(!clears(link("Invoices", 900, footer)));
    assert!(!clears(link("Customers", 100, menu)));
}
