//! Which secrets an imported workflow has yet to be trusted with. A file can ask for one, and never grant it.

use std::collections::BTreeSet;

use anyhow::Result;
use mimic_shared::export::Version;
use mimic_shared::workflow::{Action, Workflow};

use super::database::Writer;
use super::local_settings;

/// Each step that types a secret, with that secret's name and a site where it may.
fn uses(workflow: &Workflow) -> Vec<((String, String), &Action)> {
    let mut uses = Vec::new();
    for step in &workflow.steps {
        let Action::TypeSecret { secret, .. } = &step.action else { continue };
        let sites = workflow
            .inputs
            .iter()
            .filter(|input| input.name == *secret)
            .flat_map(|input| workflow.sites_of(input));
        uses.extend(sites.map(|site| ((secret.clone(), workflow.origins[site].clone()), &step.action)));
    }
    uses
}

/// Holds back every secret that `arriving` would type anywhere new.
pub(super) fn withhold(db: &Writer, id: &str, known: &[Version], arriving: &[Version]) -> Result<()> {
    let known: Vec<_> = known.iter().flat_map(|version| uses(&version.workflow)).collect();
    let new: BTreeSet<_> = arriving
        .iter()
        .flat_map(|version| uses(&version.workflow))
        .filter(|used| !known.contains(used))
        .map(|(secret, _)| secret)
        .collect();
    if new.is_empty() { Ok(()) } else { local_settings::change(db, id, |local| local.withheld.extend(new)) }
}

/// The user has typed these secrets there themselves.
pub(super) fn grant(db: &Writer, id: &str, taught: &Workflow) -> Result<()> {
    uses(taught).iter().try_for_each(|(secret, _)| {
        local_settings::change(db, id, |local| {
            local.withheld.remove(secret);
        })
    })
}
