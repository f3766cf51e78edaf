//! Where a secret input gets its value.

use crate::workflow::{Action, Workflow};

pub const PREFIX: &str = "MIMIC_SECRET_";

/// The variable that supplies a secret input: `MIMIC_SECRET_API_TOKEN` for "API token".
pub fn variable(name: &str) -> String {
    let name: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    format!("{PREFIX}{}", name.to_uppercase())
}

/// Whether the secret is typed to sign in.
pub fn signs_in(workflow: &Workflow, name: &str) -> bool {
    workflow.steps.iter().any(|step| {
        step.signs_in() && matches!(&step.action, Action::TypeSecret { secret, .. } if secret == name)
    })
}
