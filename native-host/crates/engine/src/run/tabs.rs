//! Whether a run may use several tabs, and which rows each gets.

use std::collections::{HashMap, VecDeque};

use anyhow::{Result, bail, ensure};
use mimic_shared::protocol::panel::RunOptions;
use mimic_shared::workflow::{Condition, Meaning, RequestField, RequestShape, Workflow};
use mimic_store::Job;

const MOST_TABS: usize = 16;

/// The rows of one record go to one tab, in their order.
pub(super) fn deal(job: &Job, keys: &[String], rows: VecDeque<usize>, tabs: usize) -> Vec<VecDeque<usize>> {
    let (mut hands, mut owners) = (vec![VecDeque::new(); tabs], HashMap::new());
    for row in rows {
        let next = owners.len() % tabs;
        hands[*owners.entry(job.record_by(row, keys)).or_insert(next)].push_back(row);
    }
    hands
}

/// Whether every write says itself what it is about. Otherwise the site remembers that, for all tabs at once.
fn has_whole_writes(workflow: &Workflow) -> bool {
    let keys = workflow.key_inputs();
    let tells = |field: &RequestField| match &field.meaning {
        Meaning::Reference { .. } => true,
        Meaning::Input { value } => keys.is_empty() || value.inputs().any(|input| keys.contains(input)),
        _ => false,
    };
    let is_whole = |shape: &RequestShape| shape.hidden_ids.is_some() || shape.fields.iter().any(tells);
    let mut writes = workflow
        .steps
        .iter()
        .filter(|step| !step.when.contains(&Condition::Once))
        .flat_map(|step| &step.write);
    writes.all(|write| !write.requests.is_empty() && write.requests.iter().all(is_whole))
}

/// Refuses several tabs where they could get in each other's way.
pub fn check_tabs(workflow: &Workflow, options: &RunOptions) -> Result<()> {
    let tabs = options.tabs.unwrap_or(1);
    ensure!((1..=MOST_TABS).contains(&tabs), "A run can use 1 to {MOST_TABS} tabs.");
    let why = if tabs == 1 {
        return Ok(());
    } else if options.here || options.attended || options.limit.is_some() {
        "`--here`, `--attended` and `--limit` are about one tab"
    } else if workflow.pace.is_some_and(|pace| pace.seconds > 0 || pace.daily_cap.is_some()) {
        "it has a pace or a daily cap, which `mimic set NAME --pace 0 --daily-cap 0` takes away"
    } else if !workflow.account_inputs().is_empty() {
        "its rows sign in to their own accounts, and tabs share one sign-in"
    } else if workflow.steps.iter().any(|step| step.expect.file.is_some()) {
        "it saves files, and the browser doesn't say which tab a download is for"
    } else if workflow.steps.iter().any(|step| step.when.len() > 1 && step.when.contains(&Condition::Once)) {
        "a step that is taken once may not be taken by the first row"
    } else if !has_whole_writes(workflow) {
        "what it sends doesn't say which record it is about, so the site could take one tab's for another's"
    } else {
        return Ok(());
    };
    bail!("This workflow can't run in several tabs: {why}. Leave out `--tabs`.")
}
