//! Secret inputs, which come from `MIMIC_SECRET_<NAME>` and are never stored.

use std::collections::BTreeMap;

use mimic_shared::workflow::Workflow;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

const PREFIX: &str = "MIMIC_SECRET_";

/// Values by variable. It serializes them in clear, for the local socket and nothing else.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Secrets(BTreeMap<String, String>);

/// The variable that supplies a secret input: `MIMIC_SECRET_API_TOKEN` for "API token".
pub fn variable(name: &str) -> String {
    let name: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    format!("{PREFIX}{}", name.to_uppercase())
}

impl Secrets {
    /// An empty variable counts as unset.
    pub fn from_env() -> Self {
        let secrets = std::env::vars_os().filter_map(|(name, value)| {
            let name = variable(name.to_str()?.strip_prefix(PREFIX)?);
            Some((name, value.into_string().ok().filter(|value| !value.is_empty())?))
        });
        Self(secrets.collect())
    }

    /// The workflow's secrets by their inputs' names, from these or else this process's environment.
    pub fn for_workflow(&self, workflow: &Workflow) -> BTreeMap<String, SecretString> {
        let own = Self::from_env();
        let find = |name: &String| {
            let variable = variable(name);
            Some((name.clone(), self.0.get(&variable).or_else(|| own.0.get(&variable))?.as_str().into()))
        };
        workflow.inputs.iter().filter(|input| input.secret).filter_map(|input| find(&input.name)).collect()
    }
}

/// Whether a column is named like one of the workflow's secrets, and so may hold it.
pub fn is_secret_column(workflow: &Workflow, column: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    workflow.inputs.iter().any(|input| input.secret && letters(&input.name) == letters(column))
        && !workflow.columns().any(|input| input == column)
}
