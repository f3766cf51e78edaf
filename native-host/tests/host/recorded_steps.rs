//! A step that is added or recorded again changes that step alone, and the request guard follows it.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use mimic::host::teach::Lesson;
use mimic::host::{edit, review};
use mimic_shared::protocol::panel::{Edit, Upload};
use mimic_shared::workflow::Hazard;
use mimic_store::Store;

use crate::forms::{Person, guard, teach};
use crate::invoices::Machine;

const NAME: &str = "Guests";
const SHEET: &str = "Name,Town\nAnn Lee,Oslo\nBob Ray,Rome\n";

fn taught() -> Machine {
    let machine = Machine::taught();
    let person = Person::default().types("Name", "Ann Lee").types("Note", "Helo");
    teach(&machine, NAME, SHEET, None, person.saves(&[("name", "Ann Lee"), ("note", "Helo")]));
    machine
}

fn insert(store: &Store, after: usize, person: Person) -> Result<()> {
    let sheet =
        Upload { name: "rows.csv".to_owned(), base64: BASE64_STANDARD.encode(SHEET), ..Upload::default() };
    Lesson::new(store, NAME, Some(sheet), false, None, None)?
        .after(Some(after))
        .teach(store, &person.trace())
        .map(drop)
}

fn steps(store: &Store) -> Vec<String> {
    let step = |step: &mimic_shared::protocol::panel::ReviewStep| {
        format!("{}{}", step.sentence, if step.writes { "!" } else { "" })
    };
    review::of(store, NAME).unwrap().steps.iter().map(step).collect()
}

fn held(store: &Store) -> usize {
    store.library().get(NAME).unwrap().version.workflow.steps.pop().unwrap().write.unwrap().holds.len()
}

#[test]
fn a_missing_field_is_added_however_much_of_the_task_is_done_with_it() {
    let lead_up = || Person::default().types("Name", "Bob Ray").types("Town", "Rome");
    let whole = lead_up().types("Note", "Hi").saves(&[("name", "Bob Ray"), ("town", "Rome"), ("note", "Hi")]);
    for (person, is_compared) in
        [(Person::default().types("Town", "Rome"), false), (lead_up(), false), (whole, true)]
    {
        let machine = taught();
        insert(&machine, 1, person).unwrap();
        assert_eq!(
            steps(&machine),
            ["Type {Name} into Name", "Type {Town} into Town", "Type \"Helo\" into Note", "Press Save!"]
        );
        assert_eq!(held(&machine), 3);
        assert_eq!(guard(&machine, NAME)[..2], ["name={Name}", "note=Helo"]);
        assert_eq!(guard(&machine, NAME).contains(&"town={Town}".to_owned()), is_compared);
        let source = machine.library().source(NAME).unwrap();
        assert_eq!(
            mimic_compile::source::compile(&source).unwrap(),
            Some(machine.library().get(NAME).unwrap().version.workflow)
        );
    }
}

#[test]
fn a_save_that_is_recorded_again_expects_what_the_workflow_enters() {
    let machine = taught();
    edit::steps(&machine, NAME, 2, 2, &Edit::Text { text: "Hello".to_owned() }).unwrap();
    let person = Person::default().types("Name", "Bob Ray").types("Note", "Hi");
    teach(&machine, NAME, SHEET, Some(3), person.saves(&[("guest", "Bob Ray"), ("remark", "Hi")]));
    assert_eq!(guard(&machine, NAME), ["guest={Name}", "remark=Hello"]);
    assert_eq!((steps(&machine).len(), held(&machine)), (3, 2));
}

#[test]
fn what_only_leads_up_to_a_step_that_is_recorded_again_is_not_added() {
    let machine = taught();
    let person = Person::default().types("Name", "Bob Ray").types("Comment", "Hello");
    teach(&machine, NAME, SHEET, Some(2), person);
    assert_eq!(steps(&machine), ["Type {Name} into Name", "Type \"Hello\" into Comment", "Press Save!"]);
}

#[test]
fn the_way_to_a_step_may_begin_halfway_and_pass_over_fields() {
    for is_added in [false, true] {
        let machine = Machine::taught();
        let person = Person::default().presses("Guests").presses("New").types("Name", "Ann Lee");
        let fields = [("name", "Ann Lee"), ("note", "Oslo")];
        teach(&machine, NAME, SHEET, None, person.types("Note", "Oslo").saves(&fields));
        let again = Person::default().presses("New").types("Town", "Oslo");
        if is_added {
            insert(&machine, 4, again).unwrap();
        } else {
            teach(&machine, NAME, SHEET, Some(4), again);
        }
        let steps = steps(&machine);
        assert_eq!(steps.len(), 5 + usize::from(is_added), "{steps:?}");
        assert_eq!(steps[steps.len() - 2], "Type {Town} into Town");
    }
}

#[test]
fn a_missing_step_goes_where_it_was_shown_and_nothing_is_added_twice() {
    let machine = taught();
    insert(
        &machine,
        2,
        Person::default().types("Name", "Bob Ray").types("Town", "Rome").types("Note", "Helo"),
    )
    .unwrap();
    assert_eq!(
        steps(&machine),
        ["Type {Name} into Name", "Type {Town} into Town", "Type \"Helo\" into Note", "Press Save!"]
    );
}

#[test]
fn a_deleted_save_is_added_again() {
    let machine = taught();
    edit::steps(&machine, NAME, 3, 3, &Edit::Delete).unwrap();
    let person = Person::default().types("Name", "Bob Ray").types("Note", "Helo");
    insert(&machine, 2, person.saves(&[("name", "Bob Ray"), ("note", "Helo")])).unwrap();
    assert_eq!(guard(&machine, NAME), ["name={Name}", "note=Helo"]);
}

#[test]
fn a_recording_with_nothing_new_is_refused() {
    let machine = taught();
    let person = Person::default().types("Name", "Bob Ray").types("Note", "Helo");
    let refusal = insert(&machine, 2, person.saves(&[("name", "Bob Ray"), ("note", "Helo")])).unwrap_err();
    assert!(refusal.to_string().contains("no new step"), "{refusal}");
}

#[test]
fn a_person_takes_back_their_own_mark_but_not_the_steps() {
    let machine = taught();
    let mark = |step, hazard| {
        edit::steps(&machine, NAME, step, step, &Edit::Hazard { hazard })
            .map(|review| review.steps[step - 1].hazard)
    };
    assert_eq!(mark(3, Some(Hazard::MovesMoney)).unwrap(), Some(Hazard::MovesMoney));
    assert_eq!(mark(3, None).unwrap(), None);

    teach(
        &machine,
        NAME,
        SHEET,
        None,
        Person::default().types("Name", "Bob Ray").presses("Delete").sees("Deleted"),
    );
    assert!(mark(2, None).unwrap_err().to_string().contains("stays marked"));
}

#[test]
fn a_button_that_goes_back_is_one_step_and_the_browsers_own_is_another() {
    let has_step = |after: usize| {
        let machine = Machine::taught();
        let person = Person::default().types("Name", "Ann Lee").saves(&[("name", "Ann Lee")]);
        teach(&machine, NAME, SHEET, None, person.presses("To the list").goes_back(after));
        steps(&machine).contains(&"Go back".to_owned())
    };
    assert_eq!([has_step(20), has_step(1500)], [false, true]);
}
