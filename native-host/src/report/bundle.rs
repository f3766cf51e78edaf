//! A run as one redacted file for a bug report. As it stands, it is also a fixture for the compiler's tests.

use anyhow::Result;
use mimic_shared::export::History;
use mimic_shared::protocol::panel::Report;
use mimic_shared::run::{Reason, Summary};
use mimic_store::Store;
use serde::Serialize;
use serde_json::{Value, json};

const MOST_ROWS: usize = 20;

#[derive(Serialize)]
pub struct Bundle {
    kind: &'static str,
    pub includes: String,
    mimic: &'static str,
    system: &'static str,
    pub summary: Summary,
    /// The first rows that went wrong, each with the steps that it took.
    rows: Vec<Value>,
    /// The run's workflow, as an export has it. A deleted one is left out.
    workflows: Vec<History>,
}

impl Bundle {
    pub fn of(store: &Store, run: &str) -> Result<Self> {
        let Report { workflow_id, summary, mut rows, .. } = store.runs().report(run)?;
        let (trails, job) = (store.runs().trails(run)?, store.runs().job(run)?);
        let redactor = super::redactor(&job, &super::private_inputs(store, &workflow_id, &job)?);
        rows.retain(|row| row.result.is_trouble() && row.result.reason != Some(Reason::NotRun));
        let rows = rows.iter().take(MOST_ROWS).map(|row| {
            let mut row = json!({ "result": row, "trail": trails.get(&row.result.row) });
            redactor.json(&mut row);
            row
        });
        let mut workflows = Vec::new();
        if let Some(saved) = store.library().find(&workflow_id)? {
            let mut source = store.library().source(&saved.id)?;
            // An earlier version has the example of an input that was marked private later.
            source
                .versions
                .iter_mut()
                .for_each(|version| version.workflow.keep_private(&saved.version.workflow));
            workflows.push(source);
        }
        let shown = if workflows.iter().any(|source| !source.demonstrations.is_empty()) {
            "It also includes the demonstrations: the text of the pages that were shown, their requests, and up \
             to 40 rows of each sheet."
        } else {
            "No demonstration of the workflow was kept."
        };
        Ok(Self {
            kind: "mimic-bundle",
            includes: format!(
                "It includes the workflow's versions, and the results of up to {MOST_ROWS} rows that went wrong. \
                 {shown} Secrets, private columns and pictures are left out."
            ),
            mimic: env!("CARGO_PKG_VERSION"),
            system: std::env::consts::OS,
            summary,
            rows: rows.collect(),
            workflows,
        })
    }
}
