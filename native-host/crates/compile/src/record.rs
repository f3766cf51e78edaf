//! Which of a workflow's inputs say which record a row is about.

use mimic_shared::workflow::{Meaning, Workflow};

/// In the order of the inputs, which is how a row's label reads best.
pub fn keys(workflow: &Workflow) -> Vec<String> {
    let keys = workflow.key_inputs();
    workflow.columns().filter(|input| keys.contains(input)).map(str::to_owned).collect()
}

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

/// Those that lead to the record of the last save. A task that creates has none, or only those of a parent.
pub fn inputs(workflow: &Workflow) -> Vec<String> {
    let (leading, matched) = (workflow.leading_inputs(), finding_keys(workflow, &keys(workflow)));
    let fields = || {
        workflow
            .steps
            .iter()
            .flat_map(|step| &step.write)
            .flat_map(|write| &write.requests)
            .flat_map(|request| &request.fields)
    };
    let is_sent = |input: &str, in_address: bool| {
        fields().filter(|field| field.name.starts_with(['/', '?']) == in_address).any(|field| {
            matches!(&field.meaning, Meaning::Input { value } if value.inputs().any(|own| own == input))
        })
    };
    // What is typed and never matched with the page may be a search, or the first page of a long form.
    let is_search =
        |input: &str| is_sent(input, true) || (workflow.edits_stored_record() && !is_sent(input, false));
    let finds = |input: &&str| {
        leading.contains(input) && (matched.iter().any(|key| key == input) || is_search(input))
    };
    workflow.columns().filter(finds).map(str::to_owned).collect()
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
