//! Whether a scripted answer is one that the request's schema allows.
//!
//! The schema has already passed `schema_rules`. Its `pattern` and `format` are not applied.

use serde_json::Value;

use crate::schema_rules::{resolve, type_names};

pub fn check(answer: &Value, schema: &Value) -> Result<(), String> {
    fits(answer, schema, schema, "answer")
}

fn fits(value: &Value, schema: &Value, root: &Value, place: &str) -> Result<(), String> {
    let list = |keyword: &str| schema[keyword].as_array();
    let types = type_names(schema);
    let allowed = (types.is_empty() || types.iter().any(|name| has_type(value, name)))
        && list("enum").is_none_or(|values| values.contains(value))
        && schema.get("const").is_none_or(|only| only == value)
        && list("anyOf")
            .is_none_or(|members| members.iter().any(|one| fits(value, one, root, place).is_ok()))
        && !(schema["minItems"] == 1 && value.as_array().is_some_and(Vec::is_empty));
    if !allowed {
        return Err(format!("{place} is {value}, which doesn't fit {schema}"));
    }
    let referenced = schema["$ref"].as_str().and_then(|reference| resolve(root, reference));
    for member in list("allOf").into_iter().flatten().chain(referenced) {
        fits(value, member, root, place)?;
    }
    if let (Some(items), Some(item_schema)) = (value.as_array(), schema.get("items")) {
        for (index, item) in items.iter().enumerate() {
            fits(item, item_schema, root, &format!("{place}[{index}]"))?;
        }
    }
    if let Some(fields) = value.as_object().filter(|_| schema["additionalProperties"] == false) {
        let mut required = list("required").into_iter().flatten().filter_map(Value::as_str);
        if let Some(name) = required.find(|&name| !fields.contains_key(name)) {
            return Err(format!("{place}.{name} is required"));
        }
        for (name, field) in fields {
            let place = format!("{place}.{name}");
            let property =
                schema["properties"].get(name).ok_or_else(|| format!("{place} is not in the schema"))?;
            fits(field, property, root, &place)?;
        }
    }
    Ok(())
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}
