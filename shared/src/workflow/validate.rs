//! What a workflow from outside must satisfy.

use std::collections::BTreeSet;

use super::{Action, Address, Condition, Cued, Each, Input, Pace, Route, Step, Workflow};
use crate::format::Format;
use crate::template::{Part, Template};

const MAX_TABS: usize = 10;
const MAX_STEPS: usize = 2000;
/// Of inputs, sites, outcomes and a template's parts alike.
const MAX_LIST: usize = 500;
const MAX_NESTED_RECORDS: usize = 20;
const MAX_TEXT: usize = 1_000_000;

/// A format could turn any cell into a path of the workflow's own choosing.
fn is_plain_cell(file: &Template) -> bool {
    matches!(file.parts(), [Part::Input { format: Format::Text | Format::Name, .. }])
}

impl Workflow {
    /// Checks what the types can't, for a workflow that came from outside.
    pub fn validate(&self) -> Result<(), String> {
        self.validate_size()?;
        if let Some(origin) = self.origins.iter().find(|origin| !is_web_origin(origin)) {
            return Err(format!("\"{origin}\" is not the address of a web site"));
        }
        if self.pace.is_some_and(|pace| pace.seconds > Pace::MAX_SECONDS || pace.daily_cap == Some(0)) {
            return Err(format!(
                "a pace rests for {} seconds at most, and allows at least one row a day",
                Pace::MAX_SECONDS
            ));
        }
        let mut names = BTreeSet::new();
        for Input { name, secret, example, .. } in &self.inputs {
            if !names.insert(name) {
                return Err(format!("two inputs are called \"{name}\""));
            }
            if *secret && !example.is_empty() {
                return Err(format!("the secret \"{name}\" has its value written out"));
            }
        }
        let mut ids = BTreeSet::new();
        let mut addresses = vec![&self.start];
        addresses.extend(&self.sign_in_page);
        addresses.extend(
            self.cues
                .iter()
                .filter_map(|cue| if let Cued::Open(address) = &cue.act { Some(address) } else { None }),
        );
        let mut routes: Vec<&Route> = self.reads.iter().collect();
        for step in &self.steps {
            if !ids.insert(step.id) {
                return Err(format!("two steps have the id {}", step.id));
            }
            addresses.extend(step.action.address());
            match &step.action {
                Action::Switch { tab, .. } if *tab >= MAX_TABS => {
                    return Err(format!("it uses over {MAX_TABS} tabs"));
                }
                Action::Upload { file, .. }
                    if !is_plain_cell(file)
                        || !self.columns().any(|column| Some(column) == file.as_input()) =>
                {
                    return Err("a step names a file, which only a row may do".to_owned());
                }
                Action::TypeSecret { secret, .. }
                    if !self.inputs.iter().any(|i| i.secret && i.name == *secret) =>
                {
                    return Err(format!("a step uses the secret \"{secret}\", which is not an input"));
                }
                _ => {}
            }
            if step.action.targets().any(|t| t.records.iter().any(|record| record.fields.is_empty())) {
                return Err("a step picks a record by no field at all".to_owned());
            }
            routes.extend(&step.expect.fetches);
            routes.extend(step.write.iter().flat_map(|write| &write.requests).map(|request| &request.route));
        }
        let mut copy = self.clone();
        if let Some(id) = copy.steps.iter_mut().flat_map(Step::relies_on_mut).find(|id| !ids.contains(&**id))
        {
            return Err(format!("a step relies on step {id}, which is not in the workflow"));
        }
        let origins = addresses.iter().map(|a| a.origin).chain(routes.iter().map(|route| route.origin));
        let frames =
            || self.steps.iter().flat_map(|step| step.action.targets()).flat_map(|target| &target.frame);
        if frames().any(|frame| !frame.path.starts_with(if frame.origin.is_some() { "/" } else { "about:" }))
        {
            return Err("a frame is on none of the workflow's sites".to_owned());
        }
        if origins
            .chain(frames().filter_map(|frame| frame.origin))
            .chain(self.pages.iter().map(|page| page.origin))
            .chain(self.inputs.iter().filter_map(|input| input.origin))
            .max()
            .is_some_and(|origin| origin >= self.origins.len())
        {
            return Err("a step names a site that is not in the workflow's list of sites".to_owned());
        }
        let rooted = |a: &&Address| matches!(a.path.parts(), [Part::Text(text), ..] if text.starts_with('/'));
        if !addresses.iter().all(rooted) {
            return Err("an address doesn't start with /".to_owned());
        }
        self.validate_inputs(&mut copy)
    }

    fn validate_size(&self) -> Result<(), String> {
        let nested =
            self.steps.iter().flat_map(|step| step.action.targets()).map(|target| target.records.len()).max();
        let sizes = [
            (self.steps.len() + self.cues.len(), MAX_STEPS, "steps"),
            (self.inputs.len(), MAX_LIST, "inputs"),
            (self.origins.len(), MAX_LIST, "sites"),
            (self.outcomes.len(), MAX_LIST, "outcomes"),
            (self.pages.len() + self.reads.len(), MAX_STEPS * 5, "routes"),
            (nested.unwrap_or_default(), MAX_NESTED_RECORDS, "records inside one another"),
        ];
        sizes.iter().find(|(count, most, _)| count > most).map_or(Ok(()), |(count, most, what)| {
            Err(format!("it has {count} {what}, and {most} is the limit"))
        })
    }

    fn validate_inputs(&self, copy: &mut Self) -> Result<(), String> {
        let templates = copy.templates_mut();
        if templates
            .iter()
            .any(|template| template.parts().len() > MAX_LIST || template.to_string().len() > MAX_TEXT)
        {
            return Err(format!("a text is over the limit of {MAX_LIST} parts or 1 MB"));
        }
        if self.outcomes.iter().any(|outcome| {
            outcome.name.trim().is_empty() || !outcome.message.wording().contains(char::is_alphabetic)
        }) {
            return Err("an outcome needs a name, and a message with words of its own".to_owned());
        }

        let tested = self.steps.iter().flat_map(|step| &step.when).filter_map(Condition::input);
        let listed = self
            .steps
            .iter()
            .filter_map(|step| if let Some(Each::Value(input)) = &step.each { Some(&**input) } else { None });
        let mut used = templates
            .iter()
            .flat_map(|t| t.inputs())
            .chain(tested)
            .chain(listed)
            .chain(self.group_by.as_deref());
        match used.find(|name| !self.inputs.iter().any(|input| !input.secret && input.name == *name)) {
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
