//! A row keeps its identity when its sheet is corrected, and an ordinary new row is never held for one.

use mimic_shared::output::Output;
use mimic_shared::run::{Reason, RowResult, Ruling, Status};
use mimic_store::{Discarded, Job, Resuming};

use crate::invoices::{Machine, ORIGIN, standings, write};

/// Of a task that creates a record for each row. `_` stands for a space, and a column in brackets isn't used.
fn creating(machine: &Machine, text: &str) -> Job {
    let mut job = Job { keys: Vec::new(), record: Vec::new(), may_overwrite: false, ..machine.sheet(text) };
    job.inputs.retain(|input| !input.starts_with('('));
    for (_, cell) in job.rows.iter_mut().flat_map(|row| &mut row.values) {
        *cell = cell.replace('_', " ");
    }
    job
}

fn after(first: &str, then: &str) -> String {
    let m = Machine::taught();
    m.complete(&creating(&m, first));
    m.standings(&creating(&m, then))
}

fn answer(machine: &Machine, job: &Job, ruling: Ruling) -> usize {
    let run = machine.complete(job);
    let held = machine.runs().report(&run).unwrap().rows.into_iter().find_map(|row| row.result.resembles);
    machine.rulings().give(&run, &held.unwrap(), ruling).unwrap()
}

#[test]
fn a_corrected_row_is_held() {
    for (first, then, expected) in [
        ("Invoice,Supplier I-1,Borealis I-2,Acmee", "Invoice,Supplier I-2,Acme I-1,Borealis", "held done"),
        ("Invoice,Supplier,Sum I-1,Acme,5", "Invoice,Supplier,Sum I-1,Borealis,7", "held"),
        ("Invoice,Sum I-1,5 I-7,6 I-3,7", "Invoice,Sum I-1,5 I-2,6 I-3,7", "done held done"),
        ("Name Ann Bert Carla", "Name Ann Robert Carla", "done held done"),
        ("Name,Town Jon_Smith,Oslo", "Name,Town Eva_Lang,Oslo John_Smith,Oslo", "new held"),
        ("Item,Count Rivets,70 Nuts,5", "Item,Count Rivets,75 Nuts,6", "held held"),
        ("Name,Phone Ann,5550101", "Name,Phone Ann,5550102", "held"),
        ("Name,Town,Sum Ann,Oslo,5 Bert,,", "Name,Town,Sum Ann,Oslo,5 Bert,Rome,6", "done held"),
        ("Title,Text,Team No_signal_in_room,Slow,Net", "Title,Text,Team No_signal_in_room,Dead,Desk", "held"),
        (
            "Title,Text Lift,It_sticks_between_two_floors",
            "Title,Text Elevator,It_sticks_between_two_floors",
            "held",
        ),
        ("Title,Text Renew_licence,Expires_soon", "Title,Text Renew_licences,Expire_soon", "held"),
        ("(Ref),Item,Count P-1,Nuts,5", "(Ref),Item,Count P-2,Nuts,5", "held"),
        ("(Day),Item 2027-01-04,Nuts", "(Day),Item 2027-01-11,Nuts", "held"),
    ] {
        assert_eq!(after(first, then), expected, "{first} → {then}");
    }
}

#[test]
fn a_new_row_is_not() {
    for (first, then, expected) in [
        ("Invoice,Supplier I-1,Acme", "Invoice,Supplier I-2,Acme I-3,Borealis", "new new"),
        ("Invoice,Supplier I-1,Acme", "Invoice,Supplier I-1,Acme I-1,Borealis", "done new"),
        ("Name,Tier Ann,Gold", "Name,Tier Bert,Gold Carla,Silver", "new new"),
        ("Title,Hours Task_A,2", "Title,Hours Task_B,2", "new"),
        ("Name Ann Bert", "Name Ann Bert Carla", "done done new"),
        ("Name Ann Bert", "Name Carla Dario", "new new"),
        ("Item,Count Nuts,5 Nuts,6", "Item,Count Nuts,7", "new"),
        ("(Ref),Item,Count P-1,Nuts,5", "(Ref),Item,Count P-2,Nuts,9", "new"),
        ("(Ref),Item P-1,Nuts", "(Ref),Item P-2,Nuts P-1,Nuts", "new done"),
        ("(Ref),Item P-1,Nuts P-2,Nuts", "(Ref),Item P-2,Nuts", "done"),
        ("(Order),Item ,Nuts", "(Order),Item SO-501,Nuts", "done"),
        ("(Note),Item late,Nuts", "(Note),Item urgent,Nuts", "done"),
    ] {
        assert_eq!(after(first, then), expected, "{first} → {then}");
    }
}

#[test]
fn one_answer_settles_like_rows_and_no_others() {
    for (ruling, expected) in [(Ruling::Same, "done done held"), (Ruling::New, "new new held")] {
        let m = Machine::taught();
        m.complete(&creating(&m, "Invoice,Supplier,Sum I-1,Acme,5 I-2,Acme,6 I-3,Acme,7"));
        let corrected = creating(&m, "Invoice,Supplier,Sum I-1,Acme,50 I-2,Acme,60 I-3,Borealis,7");
        assert_eq!(answer(&m, &corrected, ruling), 2);
        assert_eq!(m.standings(&corrected), expected);
        m.complete(&corrected);
        assert_eq!(m.standings(&corrected), "done done held");
        assert_eq!(m.standings(&creating(&m, "Invoice,Supplier,Sum I-1,Acme,5")), "done");
        assert_eq!(m.standings(&creating(&m, "Invoice,Supplier,Sum I-1,Acme,500")), "held");
    }
}

#[test]
fn a_correction_has_the_outputs_of_its_original() {
    let m = Machine::taught();
    let outputs = [("Number".to_owned(), Output::Text("SO-1".to_owned()))].into();
    let done = RowResult { outputs, ..RowResult::new(1, Status::Done) };
    m.runs().start(&creating(&m, "Invoice,Supplier I-1,Acmee")).unwrap().finish(&done).unwrap();
    let corrected = creating(&m, "Invoice,Supplier I-1,Acme");
    answer(&m, &corrected, Ruling::Same);
    assert_eq!(m.runs().report("r2").unwrap().rows[0].result.outputs, done.outputs);
    assert_eq!(m.runs().start(&corrected).unwrap().finished_as(1).unwrap(), Some(done));
}

#[test]
fn next_weeks_order_is_asked_about_until_the_answer_is_always() {
    let m = Machine::taught();
    let week = |reference: &str| creating(&m, &format!("(Ref),Item {reference},Nuts"));
    m.complete(&week("P-1"));
    answer(&m, &week("P-2"), Ruling::New);
    m.complete(&week("P-2"));
    assert_eq!(
        ["P-1", "P-2", "P-3"].map(|reference| m.standings(&week(reference))),
        ["done", "done", "held"]
    );
    answer(&m, &week("P-3"), Ruling::AlwaysNew);
    m.complete(&week("P-3"));
    assert_eq!(["P-3", "P-4"].map(|reference| m.standings(&week(reference))), ["done", "new"]);
}

#[test]
fn a_row_marked_as_done_is_held_when_its_record_is_respelled() {
    let m = Machine::taught();
    let run = m.runs().start(&m.sheet("Firm,Price AcmeLtd,5")).unwrap().id().to_owned();
    m.ledger().settle(&run, 1, true).unwrap();
    assert_eq!(m.standings(&m.sheet("Firm,Price ACMELimited,5")), "held");
    assert_eq!(m.standings(&m.sheet("Firm,Price Borealis,6 Cobalt,5")), "new new");
}

#[test]
fn a_correction_of_an_uncertain_row_is_uncertain() {
    let m = Machine::taught();
    let run = m.crash(&creating(&m, "Invoice,Supplier I-1,Acmee"), 1);
    let corrected = creating(&m, "Invoice,Supplier I-1,Acme");
    assert_eq!(m.standings(&corrected), "uncertain");
    m.ledger().settle(&run, 1, false).unwrap();
    assert_eq!(m.standings(&corrected), "new");
}

#[test]
fn a_demonstration_with_a_typo_is_its_row() {
    let m = Machine::taught();
    let typed = creating(&m, "Invoice,Supplier I-1,Acmee");
    m.demonstrate(&typed, 0);
    assert_eq!(m.standings(&creating(&m, "Invoice,Supplier I-1,Acme I-2,Acme")), "done new");
    assert_eq!(m.standings(&creating(&m, "Invoice,Supplier I-1,Borealis")), "held");
}

#[test]
fn a_schedule_leaves_a_half_typed_row_until_it_is_whole() {
    let m = Machine::taught();
    let scheduled = |text: &str| {
        let mut job = creating(&m, text);
        job.options.scheduled = true;
        job
    };
    let half = scheduled("Name,Town,Note Ann,Oslo, Bert,,");
    assert_eq!(m.standings(&half), "new unfinished");
    let run = m.complete(&half);
    assert_eq!(m.standings(&half), "done unfinished");
    assert_eq!(m.standings(&scheduled("Name,Town,Note Ann,Oslo, Bert,Rome,")), "done new");
    assert_eq!(standings(&m.runs().resume(&run).unwrap()), "done new");
}

#[test]
fn what_a_discarded_recording_saved_is_held() {
    let m = Machine::taught();
    Discarded::remember(&m, ORIGIN, &["Bert", "31.01.2027", "5,50"].map(str::to_owned)).unwrap();
    let job = creating(&m, "Name,Day,Sum Ann,2027-01-31,1 Bert,2027-01-31,5.5 Carla,2027-01-31,5.5");
    assert_eq!(m.standings(&job), "new held new");
    assert_eq!(
        m.standings(&Job { origin: "https://other.example".to_owned(), ..job.clone() }),
        "new new new"
    );
    answer(&m, &job, Ruling::Same);
    assert_eq!(m.standings(&job), "done done done");
}

#[test]
fn resuming_takes_a_corrected_sheet_and_repeats_nothing() {
    for (corrected, run, expected) in [
        ("Name,Sum Ann,5 Bert,6 Carla,7", "r1", "done new new"),
        ("Name,Sum Bert,6 Ann,5", "r2", "new done"),
        ("Name,Sum Ann,50 Bert,6", "r2", "held new"),
    ] {
        let m = Machine::taught();
        let first = m.runs().start(&creating(&m, "Name,Sum Ann,5 Bert,six")).unwrap();
        write(&first, 1, Status::Done);
        first.finish(&RowResult::new(2, Status::Halted).because(Reason::InvalidInput, "No number.")).unwrap();
        drop(first);
        let resumed = m.runs().resume_corrected("r1", creating(&m, corrected), Resuming::default()).unwrap();
        assert_eq!((resumed.id(), &*standings(&resumed)), (run, expected));
        assert_eq!(m.runs().job(run).unwrap().rows, creating(&m, corrected).rows);
    }
}
