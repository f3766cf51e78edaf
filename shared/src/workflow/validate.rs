//! What a workflow from outside must satisfy.

use std::collections::BTreeSet;

use super::{Action, Address, Input, Route, Workflow, Write};
use crate::template::Part;

impl Workflow {
    /// Checks what the types can't, for a workflow that came from outside.
    pub fn validate(&self) -> Result<(), String> {
        if let Some(origin) = self.origins.iter().find(|origin| !is_web_origin(origin)) {
            return Err(format!("\"{origin}\" is not the address of a web site"));
        }
        let mut names = BTreeSet::new();
        for Input { name, secret, example } in &self.inputs {
            if !names.insert(name) {
                return Err(format!("two inputs are called \"{name}\""));
            }
            if *secret && !example.is_empty() {
                return Err(format!("the secret \"{name}\" has its value written out"));
            }
        }
        let mut ids = BTreeSet::new();
        let mut addresses = vec![&self.start];
        let mut routes: Vec<&Route> = self.reads.iter().collect();
        for step in &self.steps {
            if !ids.insert(step.id) {
                return Err(format!("two steps have the id {}", step.id));
            }
            match &step.action {
                Action::Open { address } => addresses.push(address),
                Action::Upload { file, .. } if file.as_input().is_none() => {
                    return Err("a step names a file, which only a row may do".to_owned());
                }
                Action::TypeSecret { secret, .. }
                    if !self.inputs.iter().any(|i| i.secret && i.name == *secret) =>
                {
                    return Err(format!("a step uses the secret \"{secret}\", which is not an input"));
                }
                _ => {}
            }
            if step.action.target().is_some_and(|t| t.records.iter().any(|record| record.fields.is_empty())) {
                return Err("a step picks a record by no field at all".to_owned());
            }
            routes.extend(&step.expect.fetches);
            routes.extend(step.write.iter().flat_map(|write| &write.requests).map(|request| &request.route));
        }
        let mut earlier = self.steps.iter().flat_map(|step| &step.write).flat_map(Write::relies_on);
        if let Some(id) = earlier.find(|id| !ids.contains(id)) {
            return Err(format!("a step relies on step {id}, which is not in the workflow"));
        }
        let origins = addresses.iter().map(|a| a.origin).chain(routes.iter().map(|route| route.origin));
        let frames = || self.steps.iter().filter_map(|step| step.action.target()?.frame.as_ref());
        if frames().any(|frame| !frame.path.starts_with(if frame.origin.is_some() { "/" } else { "about:" }))
        {
            return Err("a frame is on none of the workflow's sites".to_owned());
        }
        if origins
            .chain(frames().filter_map(|frame| frame.origin))
            .max()
            .is_some_and(|origin| origin >= self.origins.len())
        {
            return Err("a step names a site that is not in the workflow's list of sites".to_owned());
        }
        let rooted = |a: &&Address| matches!(a.path.parts(), [Part::Text(text), ..] if text.starts_with('/'));
        if !addresses.iter().all(rooted) {
            return Err("an address doesn't start with /".to_owned());
        }
        let mut copy = self.clone();
        let templates = copy.templates_mut();
        match templates
            .iter()
            .flat_map(|t| t.inputs())
            .find(|name| !self.columns().any(|column| column == *name))
        {
            Some(name) => Err(format!("a step uses \"{name}\", which is not an input")),
            None => Ok(()),
        }
    }
}

fn is_web_origin(origin: &str) -> bool {
    let host = origin.strip_prefix("https://").or_else(|| origin.strip_prefix("http://"));
    host.is_some_and(|host| {
        !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._:[]".contains(c))
    })
}
