//! Which rows count as done: the rule for "the same row".

use std::time::Duration;

use mimic_shared::run::Status;
use mimic_store::{Job, Repeat};

use crate::invoices;
use crate::invoices::{Machine, NAME, again, assert_refused, done_by, standings, write};

fn using(inputs: &[&str], job: &Job) -> Job {
    Job { inputs: inputs.iter().map(|&input| input.to_owned()).collect(), ..job.clone() }
}

fn once_per(machine: &Machine, column: &str) {
    machine
        .ledger()
        .set_repeat(NAME, Repeat { once_per: vec![column.to_owned()], ..Repeat::default() })
        .unwrap();
}

#[test]
fn position_and_unused_columns_do_not_count() {
    let m = Machine::taught();
    let sheet = |text| using(&["Invoice", "Amount"], &m.sheet(text));
    m.complete(&sheet("Invoice,Amount,Note 1,10,a 2,20,b"));
    assert_eq!(m.standings(&sheet("Invoice,Note,Amount 3,c,30 2,x,20 1,y,10")), "new done done");
    assert_eq!(m.standings(&sheet("Invoice,Amount 1,11 2,20")), "changed done");
}

#[test]
fn a_sum_saved_in_another_format_is_the_same_and_a_key_is_not() {
    let m = Machine::taught();
    m.complete(&m.sheet("Invoice,Amount 1.10,41.50"));
    assert_eq!(m.standings(&m.sheet("Invoice,Amount 1.10,41.5 1.1,41.50")), "done new");
}

#[test]
fn text_is_compared_after_trimming_and_nfc_and_nothing_else() {
    let m = Machine::taught();
    m.complete(&m.sheet("Name,Code José,07"));
    assert_eq!(m.standings(&m.sheet("Name,Code \tJose\u{301},07\u{a0}")), "done");
    assert_eq!(m.standings(&m.sheet("Name,Code Jose,07 josé,07 José,7 José0,7")), "new new changed new");
}

#[test]
fn another_origin_or_workflow_is_another_row() {
    let m = Machine::taught();
    let job = m.sheet("Invoice 1");
    m.complete(&job);
    assert_eq!(m.standings(&Job { origin: "https://staging.example".to_owned(), ..job.clone() }), "new");
    assert_eq!(m.standings(&Job { workflow: "other".to_owned(), ..job.clone() }), "new");
    m.library().teach(NAME, invoices::workflow()).unwrap();
    assert_eq!(m.standings(&m.sheet("Invoice 1")), "done");
}

#[test]
fn identical_rows_are_told_apart_by_occurrence() {
    let m = Machine::taught();
    let job = m.sheet("Invoice 1 1 1");
    write(&m.runs().start(&job).unwrap(), 2, Status::Done);
    assert_eq!(m.standings(&job), "new done new");
    m.complete(&job);
    m.complete(&again(&job));
    assert_eq!(m.standings(&m.sheet("Invoice 1 2 1 1 1")), "done new done done new");
}

#[test]
fn re_teaching_with_fewer_columns_repeats_nothing() {
    let m = Machine::taught();
    let both = m.sheet("Name,Note Ann,a Ann,b Ann,c Bob,a");
    let run = m.runs().start(&both).unwrap();
    write(&run, 2, Status::Done);
    write(&run, 3, Status::Uncertain);
    write(&run, 4, Status::Done);
    drop(run);
    let fewer = using(&["Name"], &both);
    assert_eq!(m.standings(&fewer), "new done uncertain done");
    m.complete(&fewer);
    m.complete(&again(&fewer));
    assert_eq!(m.standings(&fewer), "done done uncertain done");
    assert_eq!(m.standings(&both), "done done uncertain done");
    assert_eq!(m.ledger().plan(&m.sheet("Name Ann Ann Ann Ann")).unwrap().new, 1);
    assert_eq!(m.standings(&m.sheet("Name Ann")), "uncertain");
}

#[test]
fn re_teaching_with_more_columns_repeats_nothing() {
    let m = Machine::taught();
    let both = m.sheet("Name,Note Ann,a Ann,b Bob,a");
    m.complete(&using(&["Name"], &both));
    assert_eq!(m.standings(&both), "done done done");
    assert_eq!(m.standings(&m.sheet("Name,Note Ann,b Bob,z")), "done changed");
    assert_eq!(m.standings(&m.sheet("Name,Phone Ann,1 Bob,2 Cy,3")), "done done new");
}

#[test]
fn a_shared_column_alone_does_not_make_two_rows_the_same() {
    let m = Machine::taught();
    m.complete(&m.sheet("Invoice,Status 1,paid"));
    assert_eq!(m.standings(&m.sheet("Order,Status 9,paid")), "new");
}

#[test]
fn the_demonstration_did_its_row() {
    let m = Machine::taught();
    let job = m.sheet("Invoice 1 2 2");
    for _ in 0..2 {
        m.demonstrate(&job, 1);
    }
    let run = m.runs().start(&job).unwrap();
    assert_eq!(standings(&run), "new done new");
    assert_eq!(run.standing(2), done_by("the demonstration"));

    m.demonstrate(&job, 0);
    assert_refused(run.intend(1, "POST /pay"), "already done");
}

#[test]
fn typed_values_always_run_unless_uncertain() {
    let m = Machine::taught();
    let typed = Job { from_sheet: false, ..m.sheet("Invoice 1") };
    m.complete(&typed);
    assert_eq!(m.standings(&typed), "new");
    m.complete(&typed);
    assert_eq!(m.standings(&m.sheet("Invoice 1 1")), "done new");
    m.crash(&typed, 1);
    assert_eq!(m.standings(&typed), "uncertain");
}

#[test]
fn once_per_columns_replace_the_inputs() {
    let m = Machine::taught();
    m.complete(&m.sheet("Email,Text a@x,hi"));
    once_per(&m, "Email");
    assert_eq!(m.ledger().repeat(NAME).unwrap().once_per, ["Email"]);
    assert!(!m.transfer().export(&[]).unwrap().contains("once_per"));
    let job = m.sheet("Email,Text a@x,bye b@x,hi b@x,bye ,one ,two");
    let run = m.runs().start(&job).unwrap();
    assert_eq!(standings(&run), "done new done new new");
    assert_eq!((run.standing(1), run.standing(3)), (done_by("run r1"), done_by("line 3")));
    run.intend(2, "POST /send").unwrap();
    write(&run, 4, Status::Done);
    drop(run);
    assert_eq!(m.standings(&again(&job)), "new uncertain uncertain new new");
    assert_eq!(m.standings(&job), "done uncertain uncertain done new");
    assert_refused(m.ledger().plan(&m.sheet("Text hi")), "no column \"Email\"");
    assert_eq!(m.standings(&Job { from_sheet: false, ..m.sheet("Text one") }), "new");
}

#[test]
fn once_per_may_name_a_column_that_the_workflow_does_not_use() {
    let m = Machine::taught();
    once_per(&m, "Ticket");
    let sheet = |text| using(&["Name"], &m.sheet(text));
    m.complete(&sheet("Name,Ticket Ann,1"));
    assert_eq!(m.standings(&sheet("Name,Ticket Ann,2 Ann,1")), "new done");
}

#[test]
fn finished_rows_fall_due_again_and_uncertain_ones_never() {
    let m = Machine::taught();
    let job = m.sheet("Invoice 1 2");
    let run = m.runs().start(&job).unwrap();
    write(&run, 1, Status::Done);
    write(&run, 2, Status::Uncertain);
    drop(run);
    let due_after =
        |period| m.ledger().set_repeat(NAME, Repeat { due_after: Some(period), ..Repeat::default() });
    due_after(Duration::from_secs(3600)).unwrap();
    assert_eq!(m.standings(&job), "done uncertain");
    due_after(Duration::from_nanos(1)).unwrap();
    assert_eq!(m.standings(&job), "new uncertain");
    assert_eq!(standings(&m.runs().resume("r1").unwrap()), "done uncertain");
}

#[test]
fn a_finished_row_runs_again_once_another_has_overwritten_its_record() {
    let m = Machine::taught();
    let first = m.sheet("Invoice,Amount 1,10 2,20");
    m.complete(&first);
    assert_eq!(m.standings(&first), "done done");
    assert_eq!(m.standings(&m.sheet("Invoice,Amount 1,12 1,10 2,20 2,22")), "changed changed done changed");
    m.complete(&m.sheet("Invoice,Amount 1,12"));
    assert_eq!(m.standings(&first), "changed done");
    assert_eq!(m.standings(&m.sheet("Invoice,Amount 1,12 1,10")), "done changed");
    assert_eq!(m.standings(&m.sheet("Invoice,Amount 1,10 1,12")), "done done");
    assert_eq!(m.standings(&Job { may_overwrite: false, ..first.clone() }), "done done");
    m.complete(&first);
    assert_eq!(m.standings(&first), "done done");
}
