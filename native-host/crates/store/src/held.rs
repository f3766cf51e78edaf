//! Repairs that wait for approval. They are no part of a workflow's history until they get it.

use anyhow::{Context, Result};
use mimic_compile::diff;
use mimic_shared::export::{Cause, Heal, Version};
use mimic_shared::protocol::panel::HeldRepairs;
use mimic_shared::workflow::Workflow;

use super::database::{Read, Table};
use super::library::Library;
use super::library::{Item, Saved, new_version};

/// By workflow id.
const HELD: Table<Version> = Table::new("held");

/// One that was made for another version than the one in use has lapsed.
fn held(db: &impl Read, item: &Item) -> Result<Option<Version>> {
    Ok(db.get(&HELD, &item.id)?.filter(|version: &Version| version.parents == [item.head.clone()]))
}

impl Library<'_> {
    /// As [`Self::revise`], but only proposes the version, in place of any earlier proposal.
    pub fn hold(
        &self,
        id: &str,
        reason: &str,
        heals: Vec<Heal>,
        edit: impl FnOnce(&mut Workflow),
    ) -> Result<()> {
        self.store.write(|db| {
            let item = Item::named(db, id)?;
            let Version { id: parent, mut workflow, .. } = item.version(db, &item.head)?;
            edit(&mut workflow);
            db.put(&HELD, &item.id, &new_version(vec![parent], Cause::Healed, reason, heals, workflow)?)
        })
    }

    pub fn held(&self, name_or_id: &str) -> Result<Option<HeldRepairs>> {
        self.store.read(|db| {
            let item = Item::named(db, name_or_id)?;
            let Some(Version { reason, heals, workflow, .. }) = held(db, &item)? else { return Ok(None) };
            Ok(Some(HeldRepairs {
                reason,
                heals,
                diff: diff::between(&item.version(db, &item.head)?.workflow, &workflow),
            }))
        })
    }

    /// Gives the new version, if the repairs were approved.
    pub fn decide(&self, name_or_id: &str, approve: bool) -> Result<Option<Saved>> {
        self.store.write(|db| {
            let item = Item::named(db, name_or_id)?;
            let Version { parents, reason, heals, workflow, .. } = held(db, &item)?
                .with_context(|| format!("No repair of \"{}\" is waiting for approval.", item.name))?;
            db.remove(&HELD, &item.id)?;
            approve
                .then(|| {
                    item.advance(
                        db,
                        new_version(
                            parents,
                            Cause::Healed,
                            &format!("{reason} You approved it."),
                            heals,
                            workflow,
                        )?,
                    )
                })
                .transpose()
        })
    }
}
