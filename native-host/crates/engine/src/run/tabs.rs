//! Whether a run may use several tabs, and which rows each gets.

use std::collections::{HashMap, VecDeque};

use anyhow::{Result, bail, ensure};
use mimic_shared::protocol::panel::RunOptions;
use mimic_shared::workflow::{Condition, Meaning, RequestField, RequestShape, Workflow};
use mimic_store::Job;

const MOST_TABS: usize = 16;

/// The keys, less the typed values that a page only shows back before it saves them. Two rows of one record can
/// differ in those. If that leaves none, the first is the one that was looked up.
pub fn finding_keys(workflow: &Workflow, keys: &[String]) -> Vec<String> {
    let values = || workflow.steps.iter().flat_map(|step| step.action.values());
    let is_typed = |input: &str| values().any(|value| value.inputs().any(|typed| typed == input));
    let mut unechoed = workflow.clone();
    for step in unechoed.steps.iter_mut().filter(|step| step.write.is_some()) {
        step.identity.retain(|field| !field.value.inputs().any(is_typed));
    }
    let finding = unechoed.key_inputs();
    let found: Vec<String> = keys.iter().filter(|key| finding.contains(key.as_str())).cloned().collect();
    if found.is_empty() { keys.iter().take(1).cloned().collect() } else { found }
}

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
        "--here, --attended and --limit are about one tab"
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
    bail!("This workflow can't run in several tabs: {why}. Leave out --tabs.")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::finding_keys;

    /// The keys of a task that goes to `path`, types a member and a city, and saves them on a page that shows both.
    fn keys_after(path: &Value) -> Vec<String> {
        let field = json!({ "control": { "tag": "input", "role": "textbox" } });
        let types = |id: u32, input: &str| json!({ "id": id, "action": { "kind": "type", "target": field, "text": [{ "input": input }] } });
        let shows = |input: &str| json!({ "value": [{ "input": input }], "slot": "dd" });
        let saves = json!({
            "id": 3,
            "action": { "kind": "click", "target": field },
            "identity": [shows("Member"), shows("City")],
            "write": {},
        });
        let workflow = json!({
            "origins": ["https://club.example"],
            "start": { "origin": 0, "path": path },
            "inputs": [{ "name": "Member" }, { "name": "City" }, { "name": "Club" }],
            "steps": [types(1, "Member"), types(2, "City"), saves],
        });
        finding_keys(
            &serde_json::from_value(workflow).unwrap(),
            &["Member", "City", "Club"].map(String::from),
        )
    }

    #[test]
    fn a_value_that_is_shown_back_never_splits_a_record_between_tabs() {
        assert_eq!(keys_after(&json!(["/clubs/", { "input": "Club" }])), ["Club"]);
        assert_eq!(keys_after(&json!("/")), ["Member"]);
    }
}
