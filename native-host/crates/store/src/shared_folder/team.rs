//! The shared folder as a team's library. What is published has no demonstration and no finished row.
//!
//! A fork is a workflow of its own with the published one's versions. That is how it is known for a fork, and what
//! lets later updates be merged into it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use mimic_shared::export::History;
use mimic_shared::protocol::library::Published;

use super::SharedFolder;
use crate::database::Read;
use crate::library::{Item, items};
use crate::transfer::{self, Contents};

const LIBRARY: &str = "library";

/// This computer's copy or fork of it.
fn own_copy(db: &impl Read, theirs: &History) -> Result<Option<Item>> {
    let mut kin = items(db)?;
    kin.retain(|item| item.versions.first() == theirs.versions.first().map(|version| &version.id));
    let place = kin.iter().position(|item| item.id == theirs.id).unwrap_or_default();
    Ok(kin.into_iter().nth(place))
}

impl SharedFolder<'_> {
    /// Gives the workflow's name.
    pub fn publish(&self, name_or_id: &str) -> Result<String> {
        self.check()?;
        let saved = self.store.library().get(name_or_id)?;
        let exported = self
            .store
            .transfer()
            .export_with(std::slice::from_ref(&saved.id), Contents { page_text: false, rows: false })?;
        self.shelf(LIBRARY)
            .write(&saved.id, &exported.text)
            .with_context(|| format!("Can't write to {}", self.path.display()))?;
        Ok(saved.name)
    }

    /// Of each workflow the longest history, and a sentence for each file that can't be read.
    fn histories(&self) -> Result<(Vec<History>, Vec<String>)> {
        self.check()?;
        let (mut all, mut unread) = (BTreeMap::<String, History>::new(), Vec::new());
        for file in self.shelf(LIBRARY).files("") {
            for history in
                file.read().inspect_err(|error| unread.push(file.left_out(error))).unwrap_or_default()
            {
                if all.get(&history.id).is_none_or(|known| known.versions.len() < history.versions.len()) {
                    all.insert(history.id.clone(), History { rows: Vec::new(), ..history });
                }
            }
        }
        let mut all: Vec<History> = all.into_values().collect();
        all.sort_by_cached_key(|history| history.name.to_lowercase());
        Ok((all, unread))
    }

    /// With a sentence for each file that can't be read.
    pub fn published(&self) -> Result<(Vec<Published>, Vec<String>)> {
        let (histories, unread) = self.histories()?;
        let listed = self.store.read(|db| {
            let published = |mut theirs: History| {
                let (own, id, name) =
                    (own_copy(db, &theirs)?, theirs.id.clone(), theirs.name.trim().to_owned());
                let head = theirs
                    .versions
                    .iter()
                    .find(|version| version.id == theirs.head)
                    .context("It has no head.")?;
                let (description, updated) = (head.workflow.description.clone(), head.created.clone());
                let has_update = own.as_ref().is_some_and(|own| !own.versions.contains(&theirs.head));
                theirs.id = own.as_ref().map(|own| own.id.clone()).unwrap_or_default();
                let arrival = transfer::arrival(db, &theirs)?;
                Ok(Published {
                    id,
                    name,
                    description,
                    updated,
                    yours: own.map(|own| own.name),
                    has_update,
                    arrival,
                })
            };
            histories.into_iter().map(published).collect()
        })?;
        Ok((listed, unread))
    }

    fn find(&self, name_or_id: &str) -> Result<History> {
        let (mut named, _) = self.histories()?;
        named.retain(|history| history.id == name_or_id || history.name.trim() == name_or_id.trim());
        ensure!(
            named.len() < 2,
            "Several published workflows have that name. Give an id from `mimic team list`."
        );
        named
            .pop()
            .with_context(|| format!("Nobody has published \"{name_or_id}\" in {}.", self.path.display()))
    }

    /// Says what became of it.
    pub fn fork(&self, name_or_id: &str) -> Result<String> {
        let theirs = History { id: uuid::Uuid::new_v4().to_string(), ..self.find(name_or_id)? };
        self.store.write(|db| {
            // A second copy would know nothing of the rows that the first has done.
            if let Some(own) = own_copy(db, &theirs)? {
                anyhow::bail!(
                    "You have it already, as \"{}\". `mimic team update` takes its later changes.",
                    own.name
                );
            }
            Ok(transfer::take_versions(db, &theirs)?.unwrap_or_default())
        })
    }

    /// Merges a published workflow into this computer's fork of it, and says what became of that.
    pub fn update(&self, name_or_id: &str) -> Result<String> {
        let theirs = self.find(name_or_id)?;
        self.store.write(|db| {
            let own =
                own_copy(db, &theirs)?.context("You have no fork of it. `mimic team fork` makes one.")?;
            let said = transfer::take_versions(db, &History { id: own.id, ..theirs })?;
            Ok(said.unwrap_or_else(|| format!("\"{}\" is already up to date.", own.name)))
        })
    }
}
