//! Workflows as an agent's tools: which are offered, under what names, and with what arguments.

use anyhow::{Context, Result, bail, ensure};
use mimic_compile::sentence;
use mimic_compile::sentence::quoted;
use mimic_shared::template::Values;
use mimic_shared::text::words;
use mimic_shared::workflow::InputKind;
use mimic_store::{Saved, Store};
use serde_json::{Map, Value, json};

use crate::schema;

pub struct Tool {
    pub name: String,
    pub saved: Saved,
    pub description: String,
    pub arguments: Map<String, Value>,
    pub result: Map<String, Value>,
    /// Each argument's name, and its input's.
    inputs: Vec<(String, String)>,
}

/// Clients take only ASCII letters, digits and a few marks in a name.
fn identifier(text: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = words(text).join("_").replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "");
    name.truncate(55);
    let name = Some(name.trim_matches('_')).filter(|name| !name.is_empty()).unwrap_or(fallback);
    std::iter::once(name.to_owned())
        .chain((2..10_000).map(|number| format!("{name}_{number}")))
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}

fn check(saved: &Saved) -> Result<()> {
    let workflow = &saved.version.workflow;
    ensure!(workflow.cues.is_empty(), "\"{}\" needs its first run before it can be offered.", saved.name);
    ensure!(
        workflow.inputs.iter().all(|input| workflow.kind_of(input) != InputKind::File),
        "\"{}\" attaches a file, and an agent could name any file of yours. It can't be offered.",
        saved.name
    );
    Ok(())
}

pub fn offer(store: &Store, workflow: &str, offered: bool) -> Result<Saved> {
    let saved = store.library().get(workflow)?;
    if offered {
        check(&saved)?;
    }
    store.local_settings().change(&saved.id, |local| local.offered = offered).map(|()| saved)
}

fn tool(saved: Saved, name: String) -> Tool {
    let workflow = &saved.version.workflow;
    let mut contract = schema::of(&saved.name, workflow);
    let (mut inputs, mut properties, mut required) = (Vec::new(), Map::new(), Vec::new());
    for input in workflow.inputs.iter().filter(|input| !input.secret) {
        let Some(mut property) = contract["properties"].get(&input.name).cloned() else { continue };
        let argument = identifier(&input.name, "value", |name| properties.contains_key(name));
        property["title"] = input.name.as_str().into();
        required.extend(input.source.is_none().then(|| argument.clone()));
        properties.insert(argument.clone(), property);
        inputs.push((argument, input.name.clone()));
    }
    contract["$defs"]["result"]["properties"]["outputs"] = contract["$defs"]["outputs"].take();
    let object = |value: Value| if let Value::Object(members) = value { members } else { Map::new() };
    let caution = if workflow.writes() {
        " It changes data on the site. Never call it again for a row that came back `uncertain`."
    } else {
        ""
    };
    let purpose = if workflow.description.is_empty() {
        sentence::of_task(workflow)
    } else {
        workflow.description.clone()
    };
    Tool {
        description: format!(
            "{} It works in the user's own browser, on {}.{caution}",
            mimic_shared::text::clip(&purpose, 1000),
            workflow.origins.join(" and ")
        ),
        arguments: object(
            json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false }),
        ),
        result: object(contract["$defs"]["result"].take()),
        name,
        saved,
        inputs,
    }
}

pub fn offered(store: &Store) -> Result<Vec<Tool>> {
    let mut all = Vec::new();
    for listing in store.library().list()? {
        if store.local_settings().get(&listing.id)?.offered {
            all.extend(Some(store.library().get(&listing.id)?).filter(|saved| check(saved).is_ok()));
        }
    }
    let names: Vec<String> = all.iter().map(|saved| identifier(&saved.name, "workflow", |_| false)).collect();
    // A name that two share goes to neither, so that it never comes to mean the other.
    let as_tool = |(saved, name): (Saved, &String)| {
        let name = if names.iter().filter(|other| *other == name).count() > 1 {
            format!("{name}_{}", saved.id.chars().take(8).collect::<String>())
        } else {
            name.clone()
        };
        tool(saved, name)
    };
    Ok(all.into_iter().zip(&names).map(as_tool).collect())
}

impl Tool {
    pub fn values(&self, mut arguments: Map<String, Value>) -> Result<Values> {
        let mut values = Values::new();
        for (argument, input) in &self.inputs {
            let is_needed = self.saved.version.workflow.columns().any(|column| column == input);
            let given = arguments.remove(argument).filter(|value| !value.is_null());
            if given.is_none() && !is_needed {
                continue;
            }
            values.insert(
                input.clone(),
                match given.with_context(|| format!("The argument \"{argument}\" is missing."))? {
                    Value::String(text) => text,
                    Value::Bool(on) => if on { "yes" } else { "no" }.to_owned(),
                    Value::Number(number) => number.to_string(),
                    _ => bail!("The argument \"{argument}\" takes one value, and not a list or an object."),
                },
            );
        }
        ensure!(
            arguments.is_empty(),
            "This tool has no argument {}.",
            quoted(&arguments.keys().collect::<Vec<_>>())
        );
        Ok(values)
    }
}
