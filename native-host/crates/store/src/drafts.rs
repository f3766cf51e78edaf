//! Other tools' recordings in the library. Each is a workflow with cues in place of steps.

use anyhow::Result;
use mimic_shared::export::Cause;
use mimic_shared::workflow::Workflow;

use super::database::Read;
use super::library::Library;
use super::library::{Item, items, new_version};
use super::local_settings;
use super::shelf::free_name;

fn imported_as(db: &impl Read, draft: &Workflow) -> Result<Option<String>> {
    for item in items(db)? {
        if item.version(db, &item.versions[0])?.workflow == *draft {
            return Ok(Some(item.name));
        }
    }
    Ok(None)
}

impl Library<'_> {
    /// The name of the workflow that began as this draft.
    pub fn imported_as(&self, draft: &Workflow) -> Result<Option<String>> {
        self.store.read(|db| imported_as(db, draft))
    }

    /// Adds all of them or none. Gives each one's name, and whether it is new.
    pub fn add_drafts(&self, drafts: &[(String, Workflow)], reason: &str) -> Result<Vec<(String, bool)>> {
        self.store.write(|db| {
            let known: Vec<Option<String>> =
                drafts.iter().map(|(_, draft)| imported_as(db, draft)).collect::<Result<_>>()?;
            let add = |((name, draft), known): (&(String, Workflow), Option<String>)| {
                if let Some(known) = known {
                    return Ok((known, false));
                }
                let item = Item::new(uuid::Uuid::new_v4().to_string(), free_name(db, name)?);
                let secrets = draft.inputs.iter().filter(|input| input.secret).flat_map(|input| {
                    draft.sites_of(input).map(|site| (input.name.clone(), draft.origins[site].clone()))
                });
                local_settings::change(db, &item.id, |local| local.withheld.extend(secrets))?;
                Ok((
                    item.advance(
                        db,
                        new_version(Vec::new(), Cause::Edited, reason, Vec::new(), draft.clone())?,
                    )?
                    .name,
                    true,
                ))
            };
            drafts.iter().zip(known).map(add).collect()
        })
    }
}
