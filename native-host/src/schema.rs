//! A workflow's contract as a JSON Schema: a row at its root, and the row's result under `$defs`.

use mimic_shared::output::Notation;
use mimic_shared::workflow::{Action, Input, InputKind, Source, Step, Workflow};
use serde_json::{Map, Value, json};

fn input(workflow: &Workflow, input: &Input) -> Value {
    let mut schema = match workflow.kind_of(input) {
        InputKind::Text => json!({ "type": "string" }),
        InputKind::Number => json!({ "type": "number" }),
        InputKind::Money => {
            json!({ "type": "number", "description": "An amount of money, with at most two decimals." })
        }
        InputKind::Date => json!({ "type": "string", "format": "date" }),
        InputKind::Choice if input.choices.is_empty() => {
            json!({ "type": "string", "description": "One of the options that the page offers." })
        }
        InputKind::Choice => json!({ "type": "string", "enum": input.choices }),
        InputKind::YesNo => json!({ "type": "boolean" }),
        InputKind::File => json!({ "type": "string", "description": "The path of a file." }),
        InputKind::Secret => {
            json!({ "type": "string", "writeOnly": true, "description": format!("A secret, from the keychain, {} or a sheet.", mimic_shared::secret::variable(&input.name)) })
        }
    };
    if input.private {
        schema["writeOnly"] = true.into();
    }
    schema
}

/// `files` counts those that the steps so far save.
fn output(step: &Step, files: &mut usize) -> Option<(String, Value)> {
    let list =
        |item: Value, is_list: bool| if is_list { json!({ "type": "array", "items": item }) } else { item };
    let (name, schema) = match &step.action {
        Action::Read { reading, .. } if reading.keep => {
            let one = match reading.notation {
                Notation::Text => json!({ "type": "string" }),
                // Where the page shows a dash, or more digits than a float holds.
                Notation::Number { .. } => {
                    json!({ "anyOf": [{ "type": "number" }, { "type": "string", "pattern": "^-?[0-9.]*$" }] })
                }
                Notation::Date { .. } => {
                    json!({ "anyOf": [{ "type": "string", "format": "date" }, { "const": "" }] })
                }
            };
            (reading.name.clone(), list(one, reading.entries.is_some()))
        }
        _ => {
            step.expect.file.as_ref()?;
            *files += 1;
            (
                if *files == 1 { "file".to_owned() } else { format!("file {files}") },
                json!({ "type": "string", "description": "The path of the saved file." }),
            )
        }
    };
    Some((name, list(schema, step.each.is_some())))
}

pub fn of(name: &str, workflow: &Workflow) -> Value {
    let given = workflow.inputs.iter().filter(|input| matches!(input.source, None | Some(Source::Day(_))));
    let inputs: Map<_, _> = given.map(|own| (own.name.clone(), input(workflow, own))).collect();
    let mut files = 0;
    let outputs: Map<_, _> = workflow.steps.iter().filter_map(|step| output(step, &mut files)).collect();
    let mut result = json!({ "type": "object", "required": ["status", "outputs"], "properties": {
        "status": { "enum": ["done", "outcome", "halted", "uncertain", "skipped"] }, "reason": { "type": "string" }, "message": { "type": "string" }, "outputs": { "$ref": "#/$defs/outputs" } } });
    if !workflow.outcomes.is_empty() {
        result["properties"]["outcome"] =
            json!({ "enum": workflow.outcomes.iter().map(|outcome| &*outcome.name).collect::<Vec<_>>() });
    }
    json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "title": name, "description": workflow.description, "type": "object", "properties": inputs, "required": workflow.columns().collect::<Vec<_>>(),
        "$defs": { "outputs": { "type": "object", "properties": outputs }, "result": result } })
}
