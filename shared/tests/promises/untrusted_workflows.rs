//! A workflow from outside is refused, with the reason, unless it holds together.

use mimic_shared::workflow::Workflow;
use serde_json::{Value, json};

fn sound() -> Value {
    let key = json!({ "value": [{ "input": "Name" }], "slot": "td" });
    let record = json!({ "shape": { "tag": "tr" }, "fields": [key], "lines": 1 });
    let target = json!({ "records": [record], "control": { "tag": "input" } });
    let request = json!({
        "route": { "method": "POST", "origin": 0, "path": "/save" },
        "fields": [{ "name": "id", "meaning": { "is": "reference", "step": 2, "places": [] } }],
    });
    json!({
        "origins": ["https://example.com:8443"],
        "start": { "origin": 0, "path": "/" },
        "inputs": [{ "name": "Name" }, { "name": "Password", "secret": true }],
        "steps": [
            { "id": 1, "action": { "kind": "type_secret", "target": target, "secret": "Password" } },
            { "id": 2, "action": { "kind": "type", "target": target, "text": "Hi" } },
            { "id": 3, "action": { "kind": "back" }, "write": { "requests": [request], "holds": [2] } },
        ],
        "check": { "item": record },
    })
}

fn read(json: Value) -> Result<(), String> {
    serde_json::from_value::<Workflow>(json).map_err(|error| error.to_string())?.validate()
}

#[test]
fn a_sound_workflow_is_accepted() {
    assert_eq!(read(sound()), Ok(()));
}

#[test]
fn each_fault_is_refused_with_its_reason() {
    let mut accepted = Vec::new();
    for (place, value, reason) in [
        ("/origins/0", json!("javascript:alert(1)"), "web site"),
        ("/origins/0", json!("file:///etc"), "web site"),
        ("/origins/0", json!("https://example.com@example.org"), "web site"),
        ("/origins/0", json!("https://example.com/path"), "web site"),
        ("/start/origin", json!(1), "list of sites"),
        ("/start/path", json!(".example.org/"), "start with /"),
        ("/start/path", json!([{ "input": "Name" }]), "start with /"),
        ("/inputs/1", json!({ "name": "Password", "secret": true, "example": "x" }), "secret"),
        ("/inputs/1/name", json!("Name"), "two inputs"),
        ("/steps/0/action/secret", json!("Name"), "secret"),
        ("/steps/0/id", json!(2), "two steps"),
        ("/steps/1/action/text", json!([{ "input": "Password" }]), "not an input"),
        ("/steps/1/action/text", json!([{ "input": "Other" }]), "not an input"),
        ("/steps/1/action/target/records/0/fields", json!([]), "no field"),
        ("/steps/2/action/kind", json!("script"), "unknown variant"),
        ("/steps/2/write/holds/0", json!(9), "step 9"),
        ("/steps/2/write/requests/0/fields/0/meaning/step", json!(9), "step 9"),
        ("/steps/2/write/requests/0/route/origin", json!(1), "list of sites"),
        ("/check/item/fields/0/value", json!([{ "input": "Other" }]), "not an input"),
    ] {
        let mut workflow = sound();
        *workflow.pointer_mut(place).unwrap() = value;
        let result = read(workflow);
        if !result.as_ref().is_err_and(|problem| problem.contains(reason)) {
            accepted.push((place, result));
        }
    }
    assert_eq!(accepted, []);
}
