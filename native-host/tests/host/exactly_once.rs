//! No row is written twice and none goes missing, however a run ends.

use mimic_shared::run::Status::{Done, Halted, Outcome, Skipped, Uncertain};
use mimic_shared::run::{Evidence, Reason, RowResult};
use mimic_store::{Counts, Job, Run, Standing, Store};

use crate::invoices::{Machine, again, assert_refused, done_by, standings, write};

const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<(Store, Run)>();
};

fn not_run(row: usize) -> RowResult {
    RowResult::new(row, Halted).because(Reason::NotRun, "Stopped.")
}

#[test]
fn a_dead_run_accounts_for_every_row() {
    let m = Machine::taught();
    let job = m.sheet("Invoice,Amount 1,10 2,20 3,30 4,40 5,50 6,60");
    let run = m.runs().start(&job).unwrap();
    write(&run, 1, Done);
    write(&run, 2, Outcome);
    write(&run, 3, Halted);
    write(&run, 4, Uncertain);
    run.intend(5, "POST /draft").unwrap();
    run.intend(5, "POST /pay").unwrap();
    run.spend(1, 2, 300, 40, 0.25).unwrap();
    run.spend(0, 1, 100, 10, 0.25).unwrap();
    assert!(m.runs().report("r1").unwrap().running && m.runs().list().unwrap()[0].running);
    assert_eq!(m.statuses("r1"), [Done, Outcome, Halted, Uncertain]);
    drop(run);

    assert_eq!(m.statuses("r1"), [Done, Outcome, Halted, Uncertain, Uncertain, Halted]);
    let report = m.runs().report("r1").unwrap();
    let cut = &report.rows[4];
    assert_eq!((cut.result.reason, cut.line, cut.label.as_str()), (Some(Reason::Interrupted), 6, "5"));
    assert_eq!(cut.result.writes, ["POST /draft", "POST /pay"]);
    assert_eq!(report.rows[3].result.writes, ["POST /pay"]);
    assert_eq!(report.rows[5].result.reason, Some(Reason::NotRun));
    let summary = report.summary;
    assert_eq!((summary.uncertain, summary.halted, summary.model_calls, summary.cost_usd), (2, 2, 3, 0.5));
    assert_eq!(
        m.runs().list().unwrap()[0].counts,
        Counts { done: 1, outcome: 1, halted: 2, uncertain: 2, skipped: 0 }
    );
    assert_eq!(m.runs().job("r1").unwrap(), job);
    assert_eq!(m.standings(&job), "done done new uncertain uncertain new");
    assert_refused(m.runs().report("r9"), "no run \"r9\"");
}

#[test]
fn a_done_or_uncertain_row_gets_no_second_intent() {
    let m = Machine::taught();
    let job = m.sheet("Invoice 1 2");
    let run = m.runs().start(&job).unwrap();
    write(&run, 1, Done);
    write(&run, 2, Uncertain);
    let refuses_both = |run: Run| {
        assert_refused(run.intend(1, "POST /pay"), "won't write it again");
        assert_refused(run.intend(2, "POST /pay"), "won't write it again");
        assert_refused(run.intend(3, "POST /pay"), "no row 3");
    };
    refuses_both(run);
    refuses_both(m.runs().start(&job).unwrap());
    refuses_both(m.runs().resume("r1").unwrap());
}

#[test]
fn passing_over_a_row_never_erases_a_write() {
    let m = Machine::taught();
    let job = m.sheet("Invoice 1 2 3");
    let run = m.runs().start(&job).unwrap();
    write(&run, 1, Done);
    run.intend(2, "POST /pay").unwrap();
    run.finish_many(&[not_run(1), not_run(2), not_run(3)]).unwrap();
    drop(run);
    assert_eq!(m.statuses("r1"), [Done, Uncertain, Halted]);
    m.runs().start(&job).unwrap().finish_many(&[not_run(1), not_run(2), not_run(3)]).unwrap();
    assert_eq!(m.standings(&job), "done uncertain new");
}

#[test]
fn resume_takes_up_only_halted_and_unreached_rows() {
    for repeat in [false, true] {
        let m = Machine::taught();
        let mut job = m.sheet("Invoice 1 2 3 4 5");
        job.options.again = repeat;
        let run = m.runs().start(&job).unwrap();
        write(&run, 1, Done);
        write(&run, 2, Halted);
        run.intend(3, "POST /pay").unwrap();
        assert_refused(m.runs().resume("r1"), "r1 is still going");
        drop(run);
        m.complete(&m.sheet("Invoice 5"));

        let run = m.runs().resume("r1").unwrap();
        assert_eq!(standings(&run), "done new uncertain new done");
        assert_eq!(
            (run.id(), run.standing(1), run.standing(5)),
            ("r1", done_by("run r1"), done_by("run r2"))
        );
        let passed = [(1, Skipped), (3, Uncertain), (5, Skipped)].map(|(row, is)| RowResult::new(row, is));
        run.finish_many(&passed).unwrap();
        write(&run, 4, Done);
        run.intend(2, "POST /pay").unwrap();
        drop(run);
        assert_eq!(m.statuses("r1"), [Done, Uncertain, Uncertain, Done, Skipped]);
        assert_eq!(m.runs().report("r1").unwrap().rows[2].result.writes, ["POST /pay"]);
        assert_eq!(standings(&m.runs().resume("r1").unwrap()), "done uncertain uncertain done done");
    }
}

#[test]
fn resume_does_not_repeat_typed_values() {
    let m = Machine::taught();
    let run = m.complete(&Job { from_sheet: false, ..m.sheet("Invoice 1") });
    assert_eq!(standings(&m.runs().resume(&run).unwrap()), "done");
}

#[test]
fn again_never_forgets_the_earlier_finish() {
    let m = Machine::taught();
    let job = m.sheet("Invoice 1 2");
    m.complete(&job);
    let run = m.runs().start(&again(&job)).unwrap();
    write(&run, 1, Halted);
    run.intend(2, "POST /pay").unwrap();
    drop(run);
    assert_eq!(m.standings(&job), "done uncertain");
    assert_eq!(m.standings(&again(&job)), "new uncertain");
    m.ledger().settle("r2", 2, false).unwrap();
    assert_eq!(m.standings(&job), "done done");
    assert_eq!(standings(&m.runs().resume("r2").unwrap()), "new new");
}

#[test]
fn live_runs_never_share_a_row() {
    let m = Machine::taught();
    let first = m.runs().start(&m.sheet("Invoice 1 2")).unwrap();
    assert_refused(m.runs().start(&m.sheet("Invoice 3 2")), "Run r1 is still going");
    first.intend(1, "POST /pay").unwrap();
    assert_refused(m.runs().start(&m.sheet("Invoice 1")), "Run r1 is still going");
    assert_eq!(m.runs().list().unwrap().len(), 1);

    first.finish(&RowResult::new(1, Done)).unwrap();
    let second = m.runs().start(&m.sheet("Invoice 1 3")).unwrap();
    assert_eq!(standings(&second), "done new");
    drop(first);
    let _third = m.runs().start(&m.sheet("Invoice 2")).unwrap();
    assert_refused(m.runs().resume("r1"), "Run r3 is still going");
    assert_refused(m.ledger().settle("r1", 2, true), "Run r3 is still going");
}

#[test]
fn rehearsals_and_reading_workflows_leave_the_ledger_alone() {
    let m = Machine::taught();
    m.complete(&m.sheet("Invoice 1"));
    let job = m.sheet("Invoice 1 2");
    let mut dry = job.clone();
    dry.options.dry_run = true;
    let rehearsal = m.runs().start(&dry).unwrap();
    assert_eq!(standings(&rehearsal), "done new");
    rehearsal.finish_many(&[RowResult::new(1, Halted), RowResult::new(2, Done)]).unwrap();
    let reading = Job { writes: false, ..job.clone() };
    m.complete(&reading);
    assert_eq!(m.standings(&reading), "new new");

    let real = m.runs().start(&job).unwrap();
    assert_eq!(standings(&real), "done new");
    m.runs().start(&dry).unwrap();
    m.runs().start(&reading).unwrap();
}

#[test]
fn a_person_settles_a_row_either_way() {
    let m = Machine::taught();
    let job = m.sheet("Invoice 1 2 3 4");
    let run = m.runs().start(&job).unwrap();
    write(&run, 1, Done);
    write(&run, 2, Uncertain);
    run.intend(3, "POST /pay").unwrap();
    assert_refused(m.ledger().settle("r1", 2, true), "r1 is still going");
    drop(run);
    assert_refused(m.ledger().settle("r1", 5, true), "from 1 to 4");
    for _ in 0..2 {
        for (row, done) in [(1, false), (2, false), (3, true), (4, true)] {
            m.ledger().settle("r1", row, done).unwrap();
        }
    }
    assert_eq!(m.statuses("r1"), [Halted, Halted, Done, Done]);
    assert_eq!(m.runs().report("r1").unwrap().rows[3].result.evidence, Some(Evidence::Person));
    assert_eq!(m.runs().list().unwrap()[0].counts, Counts { done: 2, halted: 2, ..Counts::default() });
    assert_eq!(m.standings(&m.sheet("Invoice 1 2 3 4 4")), "new new done done new");
    let resumed = m.runs().resume("r1").unwrap();
    assert_eq!((standings(&resumed).as_str(), resumed.standing(3)), ("new new done done", done_by("you")));
}

#[test]
fn settling_any_report_of_an_uncertain_row_settles_them_all() {
    for (named, row) in [("r1", 1), ("r2", 2)] {
        for (done, status, standing) in [(true, Done, "done done"), (false, Halted, "done new")] {
            let m = Machine::taught();
            m.crash(&m.sheet("Invoice 1"), 1);
            let job = m.sheet("Invoice 2 1");
            m.complete(&job);
            assert_eq!(m.runs().report("r2").unwrap().rows[1].result.writes, ["POST /pay"]);
            assert_eq!(
                m.runs().start(&job).unwrap().standing(2),
                Standing::Uncertain { run: mimic_store::RunId(1), row: 1 }
            );
            m.ledger().settle(named, row, done).unwrap();
            assert_eq!((m.statuses("r1"), m.statuses("r2")), (vec![status], vec![Done, status]));
            assert_eq!(m.standings(&job), standing);
            assert_eq!(standings(&m.runs().resume("r2").unwrap()), standing);
        }
    }
}

#[test]
fn a_skipped_row_can_be_made_due() {
    let m = Machine::taught();
    let job = m.sheet("Invoice 1");
    m.complete(&job);
    m.ledger().settle(&m.complete(&job), 1, false).unwrap();
    assert_eq!(m.standings(&job), "new");
}

/// Runs, resumes, crashes and honest settling in any order, against a count of what the site received.
#[test]
fn no_history_writes_a_row_twice() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let m = Machine::taught();
        let mut rows = ["1,a", "1,a", "1,b", "2,a", "3,a", "3,b"];
        let mut received = Vec::new();
        let mut runs: Vec<String> = Vec::new();
        for turn in 0..10 {
            let is_last = turn == 9;
            let run = if !is_last && !runs.is_empty() && random.bool() {
                m.runs().resume(&runs[random.usize(..runs.len())]).unwrap()
            } else {
                random.shuffle(&mut rows);
                let sheet = m.sheet(&format!("Invoice,Note {}", rows.join(" ")));
                m.runs().start(&Job { may_overwrite: false, ..sheet }).unwrap()
            };
            let mut doubts = Vec::new();
            for row in (1..=rows.len()).filter(|&row| run.standing(row).is_pending()) {
                let fate = if is_last { 0 } else { random.u8(..8) };
                run.intend(row, "POST /pay").unwrap();
                if fate < 2 {
                    let cells = run.job().rows[row - 1].to_values();
                    received.push(format!("{},{}", cells["Invoice"], cells["Note"]));
                }
                match fate {
                    0 => run.finish(&RowResult::new(row, Done)).unwrap(),
                    1 | 2 => doubts.push((row, fate == 1)),
                    _ => run.finish(&RowResult::new(row, Halted)).unwrap(),
                }
            }
            runs.push(run.id().to_owned());
            drop(run);
            for (row, done) in doubts {
                m.ledger().settle(&runs[turn], row, done).unwrap();
            }
        }
        received.sort();
        rows.sort_unstable();
        assert_eq!(received, rows, "seed {seed}");
    }
}
