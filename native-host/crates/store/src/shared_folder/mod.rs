//! A folder that several computers share, such as a cloud drive.
//!
//! Each computer writes only under its own name, and every file there is an export. So a file that is half copied
//! fails its checksum and is read the next time, and a conflicted copy is one more export to merge.

mod files;
mod team;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use mimic_judge::hazard;
use mimic_shared::export::History;
use mimic_shared::workflow::Workflow;
use serde::{Deserialize, Serialize};

use self::files::Shelf;
use crate::database::{Read, Store, Table, Writer};
use crate::ledger::random_id;
use crate::library::{WORKFLOWS, items};
use crate::shelf::DELETED;
use crate::transfer::{self, Contents};

const SHARING: Table<Sharing> = Table::new("sharing");
const KEY: &str = "folder";

#[derive(Serialize, Deserialize)]
struct Sharing {
    /// This computer's name in the folder.
    computer: String,
    folder: Option<PathBuf>,
    /// Whether runs sync with it. Otherwise it is only a library.
    syncs: bool,
}

pub struct SharedFolder<'a> {
    store: &'a Store,
    path: PathBuf,
    computer: String,
    syncs: bool,
}

impl<'a> SharedFolder<'a> {
    /// The one that was used last.
    pub fn chosen(store: &'a Store) -> Result<Option<Self>> {
        let sharing = store.read(|db| db.get(&SHARING, KEY))?;
        Ok(sharing.and_then(|Sharing { computer, folder, syncs }| {
            Some(Self { store, path: folder?, computer, syncs })
        }))
    }

    /// Makes it the shared folder. With `syncs`, runs sync with it from now on.
    pub fn choose(store: &'a Store, path: &Path, syncs: bool) -> Result<Self> {
        let path = std::path::absolute(path)?;
        store.write(|db| {
            let known = db.get(&SHARING, KEY)?;
            if let Some(Sharing { folder: Some(other), syncs: true, .. }) = &known {
                ensure!(
                    syncs || *other == path,
                    "This computer syncs with {}, which is also its team's library. To use another folder, stop syncing first.",
                    other.display()
                );
            }
            let syncs = syncs || known.as_ref().is_some_and(|known| known.syncs);
            let computer = known.map_or_else(|| format!("{:016x}", random_id()), |known| known.computer);
            db.put(
                &SHARING,
                KEY,
                &Sharing { computer: computer.clone(), folder: Some(path.clone()), syncs },
            )?;
            let folder = Self { store, path, computer, syncs };
            folder.check().map(|()| folder)
        })
    }

    pub fn stop_syncing(store: &Store) -> Result<()> {
        store.write(|db| {
            db.get(&SHARING, KEY)?
                .map_or(Ok(()), |known| db.put(&SHARING, KEY, &Sharing { syncs: false, ..known }))
        })
    }

    pub fn syncs(&self) -> bool {
        self.syncs
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.path.is_dir(),
            "There is no folder {}. Create it, or connect its drive.",
            self.path.display()
        );
        Ok(())
    }

    fn shelf(&self, name: &str) -> Shelf {
        Shelf::new(self.path.join(name), &self.computer)
    }

    /// Takes what the other computers have, then leaves what this one has. Says what changed here.
    pub fn sync(&self) -> Result<Vec<String>> {
        self.check()?;
        let mut said = self.take(None, |_, _| Ok(None));
        for item in self.store.read(items)? {
            said.extend(
                self.leave(&item.id).err().map(|error| format!("\"{}\" wasn't shared: {error:#}", item.name)),
            );
        }
        Ok(said)
    }

    /// As [`Self::sync`] for one workflow, before and after its run. Nobody is reading what arrives, so steps that
    /// would go further than those in use wait for a sync by hand.
    pub fn sync_for_run(&self, workflow: &str) -> Result<Vec<String>> {
        self.check()?;
        let said = self.take(Some(workflow), |db, theirs| {
            let item = db.require(&WORKFLOWS, &theirs.id)?;
            let ours = item.version(db, &item.head)?.workflow;
            let mut new = theirs.versions.iter().filter(|version| !item.versions.contains(&version.id));
            Ok(new.any(|version| goes_further(&version.workflow, &ours)).then(|| {
                format!(
                    "The shared folder has a version of \"{}\" that goes to another site, deletes or pays. It isn't \
                     used until you sync by hand.",
                    item.name
                )
            }))
});
        self.leave(workflow).map(|()| said)
    }

    /// `objection` keeps a history's versions out. Its rows are taken all the same.
    fn take(
        &self,
        only: Option<&str>,
        objection: impl Fn(&Writer, &History) -> Result<Option<String>>,
    ) -> Vec<String> {
        let mut said = Vec::new();
        for file in self.shelf("computers").files(only.unwrap_or_default()) {
            let taken = file.read().and_then(|histories| {
                self.store.write(|db| {
                    let mut said = Vec::new();
                    for theirs in histories.iter().filter(|theirs| only.is_none_or(|id| id == theirs.id)) {
                        if db.get(&DELETED, &theirs.id)?.is_none() {
                            let objection = objection(db, theirs)?;
                            said.extend(if objection.is_some() {
                                objection
                            } else {
                                transfer::take_versions(db, theirs)?
                            });
                            said.extend(transfer::take_rows(self.store, db, theirs)?);
                        }
                    }
                    Ok(said)
                })
            });
            said.extend(taken.unwrap_or_else(|error| vec![file.left_out(&error)]));
        }
        said.dedup();
        said
    }

    fn leave(&self, workflow: &str) -> Result<()> {
        let exported = self
            .store
            .transfer()
            .export_with(&[workflow.to_owned()], Contents { page_text: false, rows: true })?;
        self.shelf("computers")
            .write(workflow, &exported.text)
            .with_context(|| format!("Can't write to {}", self.path.display()))
    }
}

fn goes_further(theirs: &Workflow, ours: &Workflow) -> bool {
    let hazards = |workflow: &Workflow| {
        let of_steps = workflow
            .steps
            .iter()
            .filter_map(|step| Some((step.id, hazard::of_step(workflow, step)?.to_string())));
        of_steps.chain(hazard::hidden_in(workflow).map(|hidden| (0, hidden))).collect::<Vec<_>>()
    };
    let known = hazards(ours);
    theirs.origins.iter().any(|site| !ours.origins.contains(site))
        || hazards(theirs).iter().any(|own| !known.contains(own))
}
