//! What the engine decides when the site treats the first of two rows in its own way.

use mimic_shared::protocol::panel::RunOptions;
use mimic_shared::run::RowResult;
use mimic_shared::wire_name;

use crate::bench::{Bench, INVOICES, ONE_WRITE, TWO_WRITES};
use crate::simulation::{CONFIRMATION, History, Quirk, Simulation};

/// Each row's status and reason, and then what the site has stored.
fn summary((results, history): &(Vec<RowResult>, History)) -> String {
    let rows = results
        .iter()
        .map(|row| format!("{} {}", wire_name(row.status), wire_name(row.reason)).trim().to_owned());
    let stored = history.stored.iter().map(|post| format!("{} {}", post.button, post.invoice));
    format!("{} | {}", rows.collect::<Vec<_>>().join(", "), stored.collect::<Vec<_>>().join(", "))
}

fn meet(bench: &Bench, quirk: Quirk) -> (Vec<RowResult>, History) {
    bench.drive(bench.start("books"), &Simulation::with_quirk(INVOICES[0], quirk))
}

fn assert_decides(cases: &[(Quirk, &str)]) {
    for (quirk, expected) in cases {
        assert_eq!(summary(&meet(&Bench::new(ONE_WRITE), *quirk)), *expected, "{quirk:?}");
    }
}

fn run_with(bench: &Bench, options: RunOptions) -> String {
    summary(&bench.drive(bench.start_with("books", options), &Simulation::default()))
}

#[test]
fn a_row_is_done_only_for_the_demonstrated_answer() {
    let doubted = "uncertain unconfirmed, done | Save INV-1, Save INV-2";
    assert_decides(&[
        (Quirk::Answers(200, CONFIRMATION), "done, done | Save INV-1, Save INV-2"),
        (Quirk::Answers(200, "Saved for review"), doubted),
        (Quirk::Answers(202, CONFIRMATION), doubted),
        (Quirk::Answers(401, CONFIRMATION), doubted),
        (Quirk::Answers(504, CONFIRMATION), doubted),
        (Quirk::Refuses(409), "halted rejected, done | Save INV-2"),
    ]);
}

#[test]
fn nothing_leaves_but_the_rows_own_write_and_that_once() {
    assert_decides(&[
        (Quirk::SendsAnotherInvoice, "halted guard_mismatch, halted not_run | "),
        (Quirk::SendsElsewhere, "halted guard_mismatch, halted not_run | "),
        (Quirk::SendsTwice, "done, done | Save INV-1, Save INV-2"),
    ]);
}

#[test]
fn a_rows_own_trouble_halts_only_that_row() {
    assert_decides(&[
        (Quirk::SendsNothing, "halted rejected, done | Save INV-2"),
        (Quirk::LacksButtons, "halted control_missing, done | Save INV-2"),
        (Quirk::DisablesButtons, "halted control_blocked, done | Save INV-2"),
        (Quirk::DropsText, "halted value_mismatch, done | Save INV-2"),
        (Quirk::AsksFirst, "halted needs_person, done | Save INV-2"),
    ]);
}

#[test]
fn a_doubt_about_one_write_keeps_back_the_next() {
    let ended = meet(&Bench::new(TWO_WRITES), Quirk::Answers(500, CONFIRMATION));
    assert_eq!(summary(&ended), "uncertain unconfirmed, done | Save INV-1, Save INV-2, Send INV-2");
}

#[test]
fn an_uncertain_row_is_sent_again_only_once_it_is_settled_as_to_do() {
    let bench = Bench::new(ONE_WRITE);
    meet(&bench, Quirk::Answers(504, CONFIRMATION));
    assert_eq!(run_with(&bench, RunOptions::default()), "uncertain unconfirmed, skipped | ");
    bench.store.ledger().settle("r1", 1, false).unwrap();
    assert_eq!(run_with(&bench, RunOptions::default()), "done, skipped | Save INV-1");
}

#[test]
fn a_rehearsal_presses_nothing_and_leaves_its_rows_to_do() {
    let bench = Bench::new(ONE_WRITE);
    assert_eq!(
        run_with(&bench, RunOptions { dry_run: true, ..RunOptions::default() }),
        "halted dry_run, halted dry_run | "
    );
    assert_eq!(
        run_with(&bench, RunOptions { limit: Some(1), ..RunOptions::default() }),
        "done, halted not_run | Save INV-1"
    );
}

#[test]
fn deleting_needs_approval() {
    let bench = Bench::new(&["Delete"]);
    assert_eq!(run_with(&bench, RunOptions::default()), "halted policy, halted policy | ");
    assert_eq!(
        run_with(&bench, RunOptions { yes: true, ..RunOptions::default() }),
        "done, done | Delete INV-1, Delete INV-2"
    );
}
