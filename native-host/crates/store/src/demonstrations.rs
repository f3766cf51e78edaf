//! The redacted demonstrations, each in a file named for its workflow and version.
//!
//! They are not in the database, for two reasons. A deleted entry stays readable in its free pages, and a column
//! can be marked private at any time. And opening the database takes time in proportion to its size.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use mimic_compile::Demonstration;
use mimic_shared::workflow::Workflow;

use super::database::Store;
use super::library::Item;

/// How many a workflow keeps.
const NEWEST: usize = 20;

/// One workflow's. Change it only inside a write transaction, which keeps other processes out.
pub(super) struct Folder(PathBuf);

/// `head` is the version in use, which may have marked more as private since.
fn is_safe(json: &str, head: &Workflow) -> bool {
    !head.inputs.iter().any(|input| input.private)
        || Demonstration::from_json(json).is_ok_and(|shown| shown.hides_what_is_private_in(head))
}

impl Folder {
    pub fn of(store: &Store, item: &Item) -> Self {
        Self(store.demonstrations.join(&item.id))
    }

    fn file(&self, version: &str) -> PathBuf {
        self.0.join(format!("{version}.json"))
    }

    /// By version id. One that is missing or damaged is left out, since its workflow runs without it.
    pub fn read(&self, item: &Item, head: &Workflow) -> BTreeMap<String, String> {
        let read = |version: &String| {
            let json = fs::read_to_string(self.file(version)).ok()?;
            let is_sound =
                Demonstration::from_json(&json).is_ok_and(|shown| shown.hides_what_is_private_in(head));
            is_sound.then(|| (version.clone(), json))
        };
        item.versions.iter().filter_map(read).collect()
    }

    /// Does nothing if the version has one already, or if this one could hold what `head` calls private.
    pub fn add(&self, version: &str, json: &str, head: &Workflow) -> Result<()> {
        if self.file(version).exists() || !is_safe(json, head) {
            return Ok(());
        }
        crate::home::create_private_folder(&self.0)?;
        let save = || {
            let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
            draft.write_all(json.as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist(self.file(version)).map_err(std::io::Error::from)
        };
        save().map(drop).with_context(|| format!("Can't save the demonstration in {}", self.0.display()))
    }

    /// Deletes those that could hold what `head` calls private, the oldest of too many, and what a crash left.
    pub fn prune(&self, item: &Item, head: &Workflow) -> Result<()> {
        let files = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            files => files?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?,
        };
        let has_private = head.inputs.iter().any(|input| input.private);
        let may_stay = |file: &PathBuf| {
            files.contains(file)
                && (!has_private || fs::read_to_string(file).is_ok_and(|json| is_safe(&json, head)))
        };
        let kept: Vec<PathBuf> = item
            .versions
            .iter()
            .rev()
            .map(|version| self.file(version))
            .filter(may_stay)
            .take(NEWEST)
            .collect();
        for file in files.iter().filter(|file| !kept.contains(file)) {
            fs::remove_file(file).with_context(|| format!("Can't delete {}", file.display()))?;
        }
        Ok(())
    }
}
