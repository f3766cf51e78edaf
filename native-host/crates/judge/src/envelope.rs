//! The standard ways in which an answer's JSON says no.

use mimic_shared::text::{clip, tidy};
use serde_json::Value;

fn message(json: &Value) -> Option<String> {
    match json {
        Value::String(text) if !text.is_empty() => Some(clip(text, 300)),
        Value::Array(items) => listed(items.iter().filter_map(message)),
        Value::Object(members) => match ["message", "msg"].iter().find_map(|key| message(members.get(*key)?))
        {
            Some(said) => Some(field_of(members).map_or_else(|| said.clone(), |field| about(field, &said))),
            None => members.values().find_map(message),
        },
        _ => None,
    }
}

/// The field that an error names, by itself or at the end of a path.
fn field_of(error: &serde_json::Map<String, Value>) -> Option<&str> {
    ["field", "param", "loc"].iter().find_map(|key| match error.get(*key)? {
        Value::Array(path) => path.iter().rev().find_map(Value::as_str),
        name => name.as_str().filter(|name| !name.is_empty()),
    })
}

fn about(field: &str, said: &str) -> String {
    format!("{}: {said}", clip(field, 60))
}

fn listed(errors: impl Iterator<Item = String>) -> Option<String> {
    const MAX_LISTED: usize = 5;
    Some(clip(&errors.take(MAX_LISTED).collect::<Vec<_>>().join("; "), 300)).filter(|all| !all.is_empty())
}

/// The errors that are listed by field, each with that field's name.
fn field_message(members: &serde_json::Map<String, Value>) -> Option<String> {
    listed(members.iter().filter_map(|(field, said)| {
        let first = said.as_array()?.first()?;
        let names_own = first.as_object().and_then(field_of).is_some();
        if names_own { message(said) } else { Some(about(field, &message(first)?)) }
    }))
}

/// What an answer whose status refuses a request gives as the reason, in JSON or as plain text.
pub fn explanation(body: &str) -> Option<String> {
    let Ok(json) = serde_json::from_str::<Value>(body) else {
        return Some(clip(&tidy(body), 300)).filter(|text| !text.is_empty() && !text.starts_with(['<', '{']));
    };
    match &json {
        Value::Object(members) => ["detail", "message", "title"]
            .iter()
            .find_map(|key| message(members.get(*key)?))
            .or_else(|| field_message(members)),
        other => message(other),
    }
}

/// Further in, or beside an id, a `status` may be that of the record.
fn denies(members: &serde_json::Map<String, Value>, is_outermost: bool) -> bool {
    let status = members.get("status").and_then(Value::as_str).unwrap_or_default().to_lowercase();
    let is_about_call = is_outermost && members.get("id").is_none_or(Value::is_null);
    ["ok", "success"].iter().any(|key| members.get(*key) == Some(&Value::Bool(false)))
        || (is_about_call && matches!(&*status, "error" | "fail" | "failure"))
}

/// The complaint in a JSON answer that reports failure under a successful status, as GraphQL and RPC do.
pub fn complaint(body: &str) -> Option<String> {
    fn search(json: &Value, depth: u8) -> Option<String> {
        let members = json.as_object()?;
        let denied = denies(members, depth == 0);
        let by_field = members.get("errors").and_then(Value::as_object).and_then(field_message);
        let said = ["error", "errors", "userErrors"].iter().find_map(|key| message(members.get(*key)?));
        let unexplained =
            || members.get("message").and_then(message).unwrap_or_else(|| "It gave no reason.".to_owned());
        by_field.or(said).or_else(|| denied.then(unexplained)).or_else(|| match depth {
            0 => ["data", "result"].iter().find_map(|key| search(members.get(*key)?, 1)),
            1 if members.len() == 1 => search(members.values().next()?, 2),
            _ => None,
        })
    }
    search(&serde_json::from_str(body).ok()?, 0)
}

/// Whether an answer that complains also shows that something was made, as GraphQL's can.
pub fn shows_result(body: &str) -> bool {
    fn made(json: &Value) -> bool {
        let Some(members) = json.as_object() else { return false };
        members.iter().filter(|(key, _)| !key.to_lowercase().contains("error")).any(|(key, value)| match key
            .as_str()
        {
            "ok" | "success" => *value == Value::Bool(true),
            "id" | "uuid" => !value.is_null() && !members.contains_key("jsonrpc"),
            _ => made(value),
        })
    }
    let Ok(json) = serde_json::from_str::<Value>(body) else { return false };
    let denied = json.as_object().is_some_and(|members| denies(members, true));
    let has_data = json["errors"].is_array()
        && json["data"].as_object().is_some_and(|data| data.values().any(|value| !value.is_null()));
    !denied && (has_data || made(&json))
}
