//! A small workflow and its sheets, for the tests of the store.

use std::fmt::Debug;

use mimic_shared::export::Cause;
use mimic_shared::run::{RowResult, Status};
use mimic_shared::workflow::Workflow;
use mimic_store::home::Home;
use mimic_store::{Job, JobRow, Run, Saved, Standing, Store};
use serde_json::json;
use tempfile::TempDir;

pub const NAME: &str = "Pay invoices";
pub const ORIGIN: &str = "https://books.example";

pub fn workflow() -> Workflow {
    let field = json!({ "control": { "tag": "input", "role": "textbox", "name": "Invoice" } });
    serde_json::from_value(json!({
        "origins": [ORIGIN],
        "start": { "origin": 0, "path": "/invoices" },
        "inputs": [{ "name": "Invoice" }],
        "steps": [
            { "id": 1, "action": { "kind": "type", "target": field, "text": [{ "input": "Invoice" }] } },
            { "id": 2, "action": { "kind": "press", "target": field, "key": "Enter" }, "write": {} },
            { "id": 3, "action": { "kind": "back" } },
        ],
    }))
    .unwrap()
}

/// A home of its own.
pub struct Machine {
    pub store: Store,
    pub folder: TempDir,
}

impl Machine {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { store: Store::open(&Home::at(folder.path()).unwrap()).unwrap(), folder }
    }

    pub fn taught() -> Self {
        let machine = Self::new();
        machine.library().teach(NAME, workflow()).unwrap();
        machine
    }

    pub fn describe(&self, text: &str) -> Saved {
        let edit = |workflow: &mut Workflow| text.clone_into(&mut workflow.description);
        self.library().revise(NAME, Cause::Edited, "Described.", Vec::new(), edit).unwrap().unwrap()
    }

    /// A job over a sheet written as `Invoice,Amount INV-1,10 INV-2,20`. It uses every column, and the first
    /// names a record whose fields it may overwrite.
    pub fn sheet(&self, text: &str) -> Job {
        sheet(self, text)
    }

    /// Notes that a demonstration did the job's row at this place, from 0.
    pub fn demonstrate(&self, job: &Job, place: usize) {
        let lines = [job.rows[place].to_values()];
        self.ledger().demonstrated(&job.workflow, &job.origin, &lines, 1, &job.inputs).unwrap();
    }

    /// Does every pending row.
    pub fn complete(&self, job: &Job) -> String {
        let run = self.store.runs().start(job).unwrap();
        for row in 1..=job.rows.len() {
            match run.standing(row) {
                Standing::New | Standing::Changed => write(&run, row, Status::Done),
                Standing::Done { .. } => run.finish(&RowResult::new(row, Status::Skipped)).unwrap(),
                Standing::Held | Standing::Unfinished { .. } => {
                    let resembles = run.earlier(row).map(|earlier| earlier.resemblance.clone());
                    run.finish(&RowResult { resembles, ..RowResult::new(row, Status::Halted) }).unwrap();
                }
                Standing::Uncertain { .. } | Standing::UncertainElsewhere => {
                    run.finish(&RowResult::new(row, Status::Uncertain)).unwrap();
                }
            }
        }
        run.id().to_owned()
    }

    /// Starts the job, and dies while writing `row`.
    pub fn crash(&self, job: &Job, row: usize) -> String {
        let run = self.store.runs().start(job).unwrap();
        run.intend(row, "POST /pay").unwrap();
        run.id().to_owned()
    }

    /// How a run of the job would find its rows.
    pub fn standings(&self, job: &Job) -> String {
        let run = self.store.runs().start(job).unwrap();
        assert_eq!(run.plan(), self.ledger().plan(job).unwrap());
        standings(&run)
    }

    pub fn statuses(&self, run: &str) -> Vec<Status> {
        self.runs().report(run).unwrap().rows.iter().map(|row| row.result.status).collect()
    }
}

impl std::ops::Deref for Machine {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

pub fn sheet(store: &Store, text: &str) -> Job {
    let mut lines = text.split(' ').map(|line| line.split(',').map(str::to_owned).collect::<Vec<_>>());
    let columns = lines.next().unwrap();
    let row = |(cells, line)| JobRow {
        line,
        values: columns.iter().cloned().zip::<Vec<_>>(cells).collect(),
        ..JobRow::default()
    };
    Job {
        workflow: store.library().get(NAME).unwrap().id,
        workflow_name: NAME.to_owned(),
        origin: ORIGIN.to_owned(),
        writes: true,
        keys: columns[..1].to_vec(),
        record: columns[..1].to_vec(),
        may_overwrite: true,
        from_sheet: true,
        rows: lines.zip(2..).map(row).collect(),
        inputs: columns.clone(),
        ..Job::default()
    }
}

pub fn again(job: &Job) -> Job {
    let mut job = job.clone();
    job.options.again = true;
    job
}

pub fn write(run: &Run, row: usize, status: Status) {
    run.intend(row, "POST /pay").unwrap();
    run.finish(&RowResult::new(row, status)).unwrap();
}

/// A word for each row.
pub fn standings(run: &Run) -> String {
    let word = |row| match run.standing(row) {
        Standing::New => "new",
        Standing::Changed => "changed",
        Standing::Done { .. } => "done",
        Standing::Held => "held",
        Standing::Unfinished { .. } => "unfinished",
        Standing::Uncertain { .. } | Standing::UncertainElsewhere => "uncertain",
    };
    (1..=run.job().rows.len()).map(word).collect::<Vec<_>>().join(" ")
}

pub fn done_by(by: &str) -> Standing {
    Standing::Done { by: by.into() }
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: anyhow::Result<T>, reason: &str) {
    let message = format!("{:#}", result.expect_err(reason));
    assert!(message.contains(reason), "expected \"{reason}\" in: {message}");
}
