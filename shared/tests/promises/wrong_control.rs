//! A control is known again by what it means, and never traded for a different act.

use mimic_shared::control::{Control, Identified, identify, may_replace};
use mimic_shared::format::Format;
use mimic_shared::template::{Template, Values};
use mimic_shared::wording;
use mimic_shared::workflow::Target;
use proptest::prelude::*;

use crate::{seeded, values};

fn control(role: &str, name: &str, id: &str) -> Control {
    let attributes = values(&[("id", id)]);
    Control { tag: role.into(), role: role.into(), name: name.into(), attributes, ..Control::default() }
}

fn button(name: &str, id: &str) -> Control {
    control("button", name, id)
}

fn target(control: Control) -> Target {
    Target { control, ..Target::default() }
}

fn find(target: &Target, present: &[Control]) -> Identified {
    identify(target, present, &Values::new())
}

#[test]
fn a_control_that_keeps_its_name_or_its_id_is_found() {
    let save = target(button("Save", "save"));
    assert_eq!(find(&save, &[button("Help", "a"), button("SAVE…", "b")]), Identified::Same(1));
    assert_eq!(find(&save, &[button("Help", "a"), button("Save changes", "save")]), Identified::Changed(1));
    assert_eq!(find(&save, &[button("Save", "a"), button("Save", "b")]), Identified::Several(2));
    assert_eq!(find(&save, &[button("Keep", "a"), control("textbox", "Save", "save")]), Identified::Missing);
}

#[test]
fn an_id_reused_for_a_different_act_is_no_hit() {
    for pair in [
        ["Save", "Delete"],
        ["Save", "Save as draft"],
        ["Save", "Cancel"],
        ["Save", "Don’t save"],
        ["Send", "Send later"],
        ["Reply", "Reply all"],
        ["Approve", "Reject"],
        ["Archive", "Delete"],
        ["Void", "Refund"],
        ["Publish", "Unpublish"],
        ["Enable", "Disable"],
        ["Mark as paid", "Mark as unpaid"],
        ["Mark as paid", "Mark as not paid"],
        ["Save and continue", "Continue without saving"],
    ] {
        for [old, new] in [pair, [pair[1], pair[0]]] {
            let (wanted, reused) = (target(button(old, "act")), button(new, "act"));
            assert!(!may_replace(&wanted, &reused) && !wording::agrees(old, new), "{old} became {new}");
            assert_eq!(find(&wanted, &[reused]), Identified::Missing, "{old} became {new}");
        }
    }
}

#[test]
fn a_button_that_does_more_is_no_stand_in() {
    for new in ["Save as new", "Save and send", "Save & add another"] {
        assert!(!may_replace(&target(button("Save", "a")), &button(new, "a")), "{new}");
    }
}

#[test]
fn a_reworded_control_may_stand_in() {
    for (old, new) in
        [("Send", "Deliver"), ("Delete", "Remove"), ("Unpublish", "Unpublish page"), ("Add", "Add unit")]
    {
        assert!(may_replace(&target(button(old, "a")), &button(new, "b")), "{old} became {new}");
    }
}

#[test]
fn a_field_is_never_replaced_by_its_neighbour_or_by_a_password() {
    let email = Target { neighbours: vec!["Phone".into()], ..target(control("textbox", "Email", "f1")) };
    assert_eq!(find(&email, &[control("textbox", "Phone", "f1")]), Identified::Missing);
    let password = Control { attributes: values(&[("type", "password")]), ..control("textbox", "Word", "") };
    assert!(!may_replace(&email, &password));
}

#[test]
fn a_choice_that_the_row_names_never_heals() {
    let wanted =
        target(Control { name: Template::input("Name", Format::Name), ..control("option", "", "o1") });
    let options = [control("option", "Philip", "o1"), control("option", "Phil", "o2")];
    let row = values(&[("Name", "Phil")]);
    assert_eq!(identify(&wanted, &options, &row), Identified::Same(1));
    assert_eq!(identify(&wanted, &options[..1], &row), Identified::Missing);
    assert!(!may_replace(&wanted, &options[0]));
}

#[test]
fn a_description_from_before_a_heal_still_counts() {
    let healed = Target { alternatives: vec![button("Send", "send")], ..target(button("Deliver", "go")) };
    assert_eq!(find(&healed, &[button("Send", "send")]), Identified::Same(0));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn save_is_found_whatever_swaps_places_or_ids_with_it(
        names in Just(["Save", "Delete", "Save as draft", "Cancel"]).prop_shuffle(),
        ids in Just(["save", "b", "c", "d"]).prop_shuffle(),
    ) {
        let save = target(button("Save", "save"));
        let mut present: Vec<Control> = names.iter().zip(ids).map(|(name, id)| button(name, id)).collect();
        let place = names.iter().position(|name| *name == "Save").unwrap();
        prop_assert_eq!(find(&save, &present), Identified::Same(place));
        present.remove(place);
        prop_assert_eq!(find(&save, &present), Identified::Missing);
    }
}
