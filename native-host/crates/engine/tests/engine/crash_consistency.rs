//! The browser or the host fails at every moment of a run in turn.

use std::collections::BTreeSet;
use std::sync::Arc;

use mimic_shared::run::{Reason, RowResult, Status};
use redb::{ConcurrencyMode, Database, TableDefinition};

use crate::bench::{Bench, INVOICES, ONE_WRITE, TWO_WRITES, assert_has_every_row};
use crate::simulation::{Fault, History, Post, Simulation};

/// A run that met its fault.
struct Trial {
    moment: usize,
    history: History,
    /// The results that the engine announced.
    announced: Vec<RowResult>,
    /// The journal's, before resuming.
    reported: Vec<RowResult>,
}

impl Bench {
    fn report(&self, run: &str, when: &str) -> Vec<RowResult> {
        let rows: Vec<_> =
            self.store.runs().report(run).unwrap().rows.into_iter().map(|row| row.result).collect();
        assert_has_every_row(&rows, when);
        rows
    }

    fn assert_honest(&self, results: &[RowResult], stored: &[Post], when: &str) {
        assert!(stored.iter().all(|post| INVOICES.contains(&post.invoice.as_str())), "{when}: {stored:?}");
        for result in results {
            let has = pressed(stored, result.row);
            let honest = match result.status {
                Status::Done | Status::Skipped => has == self.buttons,
                Status::Halted => has.is_empty(),
                Status::Uncertain => self.buttons.starts_with(&has),
                Status::Outcome => false,
            };
            assert!(honest, "{when}: the site has {has:?} for {result:?}");
        }
    }

    /// Strikes each moment of a run in turn, and resumes in a sound browser once `mend` has been called.
    fn at_every_moment(&self, fault: impl Fn() -> Fault, mend: impl Fn()) -> Vec<Trial> {
        let (results, sound) = self.drive(self.start("sound"), &Simulation::default());
        assert!(results.iter().all(|result| result.status == Status::Done), "{results:?}");
        self.assert_honest(&results, &sound.stored, "with no fault");

        let trial = |moment| {
            let when = format!("{:?}, moment {moment}", self.buttons);
            let run = self.start(&format!("moment-{moment}"));
            let id = run.id().to_owned();
            let (announced, history) = self.drive(run, &Simulation::failing(moment, fault()));
            assert!(history.struck, "{when} never came");
            mend();
            let reported = self.report(&id, &when);
            self.assert_honest(&announced, &history.stored, &when);
            self.assert_honest(&reported, &history.stored, &when);

            let when = format!("{when}, resumed");
            let (resumed, later) = self.drive(self.store.runs().resume(&id).unwrap(), &Simulation::default());
            let stored = [history.stored.clone(), later.stored].concat();
            let last = self.report(&id, &when);
            self.assert_honest(&resumed, &stored, &when);
            self.assert_honest(&last, &stored, &when);
            // Calling everything uncertain would be honest too, and useless.
            let count = |rows: &[RowResult], status| rows.iter().filter(|row| row.status == status).count();
            let doubts = count(&reported, Status::Uncertain);
            assert!(doubts <= 1, "{when}: one fault left {reported:?}");
            assert_eq!(count(&last, Status::Uncertain), doubts, "{when}: {last:?}");
            assert_eq!(count(&last, Status::Done), INVOICES.len() - doubts, "{when}: {last:?}");
            Trial { moment, history, announced, reported }
        };
        (0..sound.moments).map(trial).collect()
    }
}

/// The buttons whose writes for `row` are among `posts`.
fn pressed(posts: &[Post], row: usize) -> Vec<&'static str> {
    posts.iter().filter(|post| post.invoice == INVOICES[row - 1]).map(|post| post.button).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    NotBegun,
    /// Each of these says which of the row's writes it is about, from 1.
    IntendedNotSent(usize),
    Held(usize),
    SentUnanswered(usize),
    AnsweredNotFinished(usize),
    Finished,
}

impl Trial {
    /// Where a crash caught the row, by the journal and the site together.
    fn state(&self, result: &RowResult) -> State {
        let count = |posts| pressed(posts, result.row).len();
        let intents = result.writes.len();
        match result.status {
            Status::Halted => State::NotBegun,
            Status::Done => State::Finished,
            _ if count(&self.history.stored) < intents => State::IntendedNotSent(intents),
            _ if count(&self.history.let_go) > 0 => State::Held(intents),
            _ if count(&self.history.answered) < intents => State::SentUnanswered(intents),
            _ => State::AnsweredNotFinished(intents),
        }
    }

    fn ended(&self, status: Status, reason: Reason) -> bool {
        self.announced.iter().any(|result| (result.status, result.reason) == (status, Some(reason)))
    }
}

#[test]
fn the_host_may_die_in_every_state_of_the_journal() {
    for buttons in [ONE_WRITE, TWO_WRITES] {
        let trials = Bench::new(buttons).at_every_moment(|| Fault::Crash, || ());
        for trial in &trials {
            assert!(trial.reported.starts_with(&trial.announced), "moment {} lost a result", trial.moment);
            for doubt in trial.reported.iter().filter(|result| result.status == Status::Uncertain) {
                let stored = pressed(&trial.history.stored, doubt.row);
                assert!(stored.len() <= doubt.writes.len(), "{doubt:?} doesn't list all of {stored:?}");
            }
        }

        let midway = [State::IntendedNotSent, State::Held, State::SentUnanswered, State::AnsweredNotFinished];
        let all: BTreeSet<State> = (1..=buttons.len())
            .flat_map(|write| midway.map(|state| state(write)))
            .chain([State::NotBegun, State::Finished])
            .collect();
        for row in 0..INVOICES.len() {
            let hit: BTreeSet<State> = trials.iter().map(|trial| trial.state(&trial.reported[row])).collect();
            assert_eq!(hit, all, "row {}", row + 1);
        }
    }
}

fn assert_survives_losing_the_page(fault: fn() -> Fault) {
    for buttons in [ONE_WRITE, TWO_WRITES] {
        let trials = Bench::new(buttons).at_every_moment(fault, || ());
        for (status, reason) in [
            (Status::Halted, Reason::Interrupted),
            (Status::Uncertain, Reason::Interrupted),
            (Status::Halted, Reason::NotRun),
        ] {
            assert!(trials.iter().any(|trial| trial.ended(status, reason)), "never {status:?}, {reason:?}");
        }
    }
}

#[test]
fn the_tab_may_close_at_any_moment() {
    assert_survives_losing_the_page(|| Fault::CloseTab);
}

#[test]
fn the_browser_may_end_at_any_moment() {
    assert_survives_losing_the_page(|| Fault::EndBrowser);
}

#[test]
fn the_debugger_may_detach_at_any_moment() {
    for buttons in [ONE_WRITE, TWO_WRITES] {
        let trials = Bench::new(buttons).at_every_moment(|| Fault::Detach, || ());
        assert!(trials.iter().any(|trial| !trial.history.let_go.is_empty()), "nothing was ever held");
        for trial in trials {
            assert!(!trial.ended(Status::Halted, Reason::NotRun), "moment {} ended the batch", trial.moment);
        }
    }
}

/// The store refuses every transaction on a database of a newer format, as it would on a full disk.
fn set_format(database: &Database, format: u64) {
    let transaction = database.begin_write().unwrap();
    let mut meta = transaction.open_table(TableDefinition::<&str, &[u8]>::new("meta")).unwrap();
    meta.insert("format", rmp_serde::to_vec(&format).unwrap().as_slice()).unwrap();
    drop(meta);
    transaction.commit().unwrap();
}

#[test]
fn nothing_is_dispatched_once_the_journal_cannot_be_written() {
    for buttons in [ONE_WRITE, TWO_WRITES] {
        let bench = Bench::new(buttons);
        let path = bench.folder.path().join("mimic.redb");
        let database = Database::builder().set_concurrency_mode(ConcurrencyMode::MultiWriter).open(path);
        let database = Arc::new(database.unwrap());
        let spoil = || {
            let database = Arc::clone(&database);
            Fault::Outside(Box::new(move || set_format(&database, u64::MAX)))
        };
        let trials = bench.at_every_moment(spoil, || set_format(&database, 1));
        for trial in &trials {
            assert_eq!(trial.history.late_presses, 0, "{buttons:?}, moment {}", trial.moment);
        }
        assert!(trials[0].history.stored.is_empty());
        assert!(trials[0].ended(Status::Halted, Reason::Storage), "{:?}", trials[0].announced);
    }
}
