//! Structured output may return an enum's value in another letter case. This puts the schema's back.

use serde_json::Value;

/// Bounds a schema that refers to itself, should a gateway let one through.
const MAX_DEPTH: usize = 32;

pub(super) fn restore(answer: &mut Value, schema: &Value) {
    visit(answer, &[schema], schema);
}

fn visit(value: &mut Value, schemas: &[&Value], root: &Value) {
    let mut all = Vec::new();
    for schema in schemas {
        alternatives(schema, root, MAX_DEPTH, &mut all);
    }
    match value {
        Value::String(text) => {
            let listed = |schema: &Value| schema.get("enum").or(schema.get("const")).is_some();
            let is_free_text = all.iter().any(|schema| schema["type"] == "string" && !listed(schema));
            let choices: Vec<&str> = all
                .iter()
                .flat_map(|schema| schema["enum"].as_array().into_iter().flatten().chain(schema.get("const")))
                .filter_map(Value::as_str)
                .filter(|choice| choice.to_lowercase() == text.to_lowercase())
                .collect();
            if let Some(choice) =
                choices.first().filter(|_| !is_free_text && !choices.contains(&text.as_str()))
            {
                (*choice).clone_into(text);
            }
        }
        Value::Array(items) => {
            let schemas: Vec<_> = all.iter().filter_map(|schema| schema.get("items")).collect();
            for item in items {
                visit(item, &schemas, root);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                let schemas: Vec<_> =
                    all.iter().filter_map(|schema| schema["properties"].get(name)).collect();
                visit(field, &schemas, root);
            }
        }
        _ => {}
    }
}

/// Collects `schema` and everything it stands for through `$ref`, `anyOf` and `allOf`.
fn alternatives<'a>(schema: &'a Value, root: &'a Value, depth: usize, found: &mut Vec<&'a Value>) {
    let Some(depth) = depth.checked_sub(1) else { return };
    found.push(schema);
    let referenced = schema["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
    let members = ["anyOf", "allOf"].into_iter().filter_map(|keyword| schema[keyword].as_array()).flatten();
    for member in members.chain(referenced) {
        alternatives(member, root, depth, found);
    }
}
