//! Rows that are the lines of one record, and rows that their own table marks as done.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic::host::job;
use mimic_shared::protocol::panel::{Rows, RunOptions, Upload};
use mimic_shared::run::Status::{Done, Halted, Uncertain};
use mimic_shared::workflow::{Each, Finished, Input, Step, Workflow};
use mimic_store::Job;

use crate::invoices;
use crate::invoices::{Machine, NAME};

fn machine(change: impl FnOnce(&mut Workflow)) -> Machine {
    let (machine, mut workflow) = (Machine::new(), invoices::workflow());
    change(&mut workflow);
    machine.library().teach(NAME, workflow).unwrap();
    machine
}

fn grouped() -> Machine {
    machine(|workflow| {
        workflow.inputs.push(Input { name: "Item".to_owned(), ..Input::default() });
        workflow.group_by = Some("Invoice".to_owned());
        let mut line = workflow.steps[0].clone();
        line.templates_mut()[0].rename_input("Invoice", "Item");
        workflow.steps.insert(1, Step { id: 4, each: Some(Each::Line), ..line });
    })
}

fn sheet(machine: &Machine, text: &str) -> Job {
    let file = Upload {
        name: "rows.csv".to_owned(),
        base64: STANDARD.encode(text.replace(' ', "\n")),
        ..Upload::default()
    };
    job::build(&machine.library().get(NAME).unwrap(), &Rows::File { file }, &RunOptions::default()).unwrap()
}

#[test]
fn a_crash_leaves_every_line_uncertain_and_settling_one_settles_all() {
    let m = grouped();
    let job = sheet(&m, "Invoice,Item A-1,bolt B-2,nut A-1,nail");
    let run = m.crash(&job, 1);
    assert_eq!(m.statuses(&run), [Uncertain, Halted, Uncertain]);
    m.ledger().settle(&run, 3, true).unwrap();
    assert_eq!(m.statuses(&run), [Done, Halted, Done]);
    assert_eq!(m.standings(&job), "done new done");
}

#[test]
fn a_record_is_the_same_with_blank_keys_and_changes_as_a_whole() {
    let m = grouped();
    m.ledger().settle(&m.crash(&sheet(&m, "Invoice,Item A-1,bolt A-1,nail"), 1), 1, true).unwrap();
    assert_eq!(m.standings(&sheet(&m, "Invoice,Item B-2,nut A-1,bolt ,nail")), "new done done");
    assert_eq!(m.standings(&sheet(&m, "Invoice,Item A-1,bolt A-1,screw")), "held held");
    assert_eq!(m.standings(&sheet(&m, "Invoice,Item A-1,bolt A-1,nail A-1,nut")), "held held held");
}

#[test]
fn a_record_with_one_more_identical_line_is_not_the_finished_one() {
    let m = grouped();
    m.complete(&sheet(&m, "Invoice,Item A-1,bolt"));
    assert_eq!(m.standings(&sheet(&m, "Invoice,Item A-1,bolt A-1,bolt")), "held held");
}

#[test]
fn a_mark_in_the_table_counts_as_done_but_settles_no_doubt() {
    let m = machine(|workflow| {
        workflow.finished = Some(Finished { column: "Sent".to_owned(), value: "yes".to_owned() });
    });
    m.crash(&sheet(&m, "Invoice,Sent A-1,no"), 1);
    assert_eq!(m.standings(&sheet(&m, "Invoice,Sent A-1,yes B-2,TRUE C-3,no")), "uncertain done new");
}
