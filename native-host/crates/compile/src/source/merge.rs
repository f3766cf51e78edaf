//! A three-way merge of workflows, which refuses rather than guesses.

use std::collections::BTreeSet;

use mimic_shared::workflow::Workflow;
use serde_json::Value;

/// `now`, changed as `before` was changed into `after`. `None` if both changed the same thing differently.
pub fn carry_over(before: &Workflow, after: &Workflow, now: &Workflow) -> Option<Workflow> {
    let [before, after, now] = [before, after, now].map(|workflow| serde_json::to_value(workflow).ok());
    serde_json::from_value(merge("", &before?, &after?, &now?)?).ok()
}

/// `name` is the field that the three values are of. What is absent is null.
fn merge(name: &str, before: &Value, after: &Value, now: &Value) -> Option<Value> {
    let all = [before, after, now];
    match name {
        _ if before == after || now == after => Some(now.clone()),
        _ if now == before => Some(after.clone()),
        _ if all.iter().all(|value| value.is_object() || (name == "expect" && value.is_null())) => {
            let names: BTreeSet<&String> =
                all.iter().filter_map(|value| value.as_object()).flat_map(|members| members.keys()).collect();
            let mut members = serde_json::Map::new();
            for name in names {
                let member = merge(name, &before[name], &after[name], &now[name])?;
                members.extend((!member.is_null()).then(|| (name.clone(), member)));
            }
            Some(members.into())
        }
        "steps" => merge_list(all, |step| &step["id"], true),
        "inputs" => merge_list(all, |input| &input["name"], false),
        "notes" | "reads" | "pages" => merge_list(all, |entry| entry, false),
        _ => None,
    }
}

/// A list whose order matters may be rearranged by one side only.
fn merge_list(lists: [&Value; 3], key: fn(&Value) -> &Value, is_ordered: bool) -> Option<Value> {
    let lists = lists.map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
    let [before, after, now] = lists.map(|list| list.iter().map(key).collect::<Vec<_>>());
    let order = match () {
        () if now == before => [after, now],
        () if after == before || !is_ordered => [now, after],
        () => return None,
    };
    let (mut merged, mut seen) = (Vec::new(), Vec::new());
    for wanted in order.concat() {
        if !seen.contains(&wanted) {
            seen.push(wanted);
            let [before, after, now] =
                lists.map(|list| list.iter().find(|entry| key(entry) == wanted).unwrap_or(&Value::Null));
            merged.extend(Some(merge("", before, after, now)?).filter(|entry| !entry.is_null()));
        }
    }
    Some(merged.into())
}
