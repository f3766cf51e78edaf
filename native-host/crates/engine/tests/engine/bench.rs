//! A home with a workflow that types an invoice number and presses buttons.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;

use mimic_engine::Batch;
use mimic_shared::protocol::panel::RunOptions;
use mimic_shared::run::{RowResult, RunEvent};
use mimic_shared::settings::Settings;
use mimic_shared::workflow::Workflow;
use mimic_store::home::Home;
use mimic_store::{Job, JobRow, Run, Saved, Store};
use serde_json::json;
use tempfile::TempDir;

use crate::simulation::{CONFIRMATION, CONTROLS, Crashed, History, ORIGIN, Simulation};

const NAME: &str = "File invoices";
pub const INVOICES: [&str; 2] = ["INV-1", "INV-2"];
pub const ONE_WRITE: &[&str] = &[CONTROLS[1]];
pub const TWO_WRITES: &[&str] = &[CONTROLS[1], CONTROLS[2]];

fn workflow(buttons: &[&str]) -> Workflow {
    let invoice = json!([{ "input": "Invoice" }]);
    let field = json!({ "control": { "tag": "input", "role": "textbox", "name": CONTROLS[0] } });
    let mut steps = vec![json!({ "id": 1, "action": { "kind": "type", "target": field, "text": invoice } })];
    for (button, id) in buttons.iter().zip(2..) {
        let target = json!({ "control": { "tag": "button", "role": "button", "name": button } });
        let request = json!({
            "route": { "method": "POST", "origin": 0, "path": format!("/{button}") },
            "fields": [{ "name": "invoice", "meaning": { "is": "input", "value": invoice } }],
            "status": 200,
        });
        let write = json!({ "requests": [request], "holds": [1], "confirmations": [CONFIRMATION] });
        steps.push(json!({ "id": id, "action": { "kind": "click", "target": target }, "write": write }));
    }
    let start = json!({ "origin": 0, "path": "/" });
    let inputs = json!([{ "name": "Invoice" }]);
    serde_json::from_value(json!({ "origins": [ORIGIN], "start": start, "inputs": inputs, "steps": steps }))
        .unwrap()
}

/// A home that knows the workflow.
pub struct Bench {
    pub store: Store,
    pub saved: Saved,
    pub buttons: &'static [&'static str],
    pub folder: TempDir,
}

impl Bench {
    pub fn new(buttons: &'static [&'static str]) -> Self {
        // Thousands of commits would mostly wait for the disk, and no fault here loses power.
        let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
        let store = Store::open(&Home::at(folder.path()).unwrap()).unwrap();
        store.library().teach(NAME, workflow(buttons)).unwrap();
        Self { saved: store.library().get(NAME).unwrap(), store, buttons, folder }
    }

    /// Finished rows are kept per origin, so trials with different names can share the store.
    pub fn start(&self, trial: &str) -> Run {
        self.start_with(trial, RunOptions::default())
    }

    pub fn start_with(&self, trial: &str, options: RunOptions) -> Run {
        let row = |(invoice, line): (&str, usize)| JobRow {
            line,
            values: [("Invoice".to_owned(), invoice.to_owned())].into_iter().collect(),
            ..JobRow::default()
        };
        let job = Job {
            workflow: self.saved.id.clone(),
            workflow_name: NAME.to_owned(),
            origin: format!("https://{trial}.example"),
            writes: true,
            inputs: vec!["Invoice".to_owned()],
            from_sheet: true,
            rows: INVOICES.into_iter().zip(2..).map(row).collect(),
            options,
            ..Job::default()
        };
        self.store.runs().start(&job).unwrap()
    }

    /// Runs the engine until it ends or crashes, and gives the results that it announced.
    pub fn drive(&self, run: Run, browser: &Simulation) -> (Vec<RowResult>, History) {
        let (_stop, stop) = tokio::sync::watch::channel(false);
        let (store, saved) = (self.store.clone(), self.saved.clone());
        let batch = Batch {
            hold: tokio::sync::watch::Sender::default(),
            store,
            saved,
            run,
            secrets: BTreeMap::new(),
            model: None,
            stop,
            settings: Settings::default(),
            desk: None,
            sentry: None,
        };
        let (sender, results) = mpsc::channel();
        let emit = move |event| {
            if let RunEvent::Row(result) = event {
                sender.send(result).unwrap();
            }
        };
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        let ended = catch_unwind(AssertUnwindSafe(|| {
            runtime.block_on(mimic_engine::run(browser.clone(), batch, emit));
        }));
        let results: Vec<RowResult> = results.try_iter().collect();
        match ended {
            Ok(()) => assert_has_every_row(&results, "the events"),
            Err(cause) if cause.is::<Crashed>() => {}
            Err(cause) => resume_unwind(cause),
        }
        (results, browser.come_to_rest())
    }
}

#[track_caller]
pub fn assert_has_every_row(results: &[RowResult], when: &str) {
    assert!(results.iter().map(|result| result.row).eq(1..=INVOICES.len()), "{when}: {results:?}");
}
