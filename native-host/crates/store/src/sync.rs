//! Export and import: merging another machine's histories with this one's.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use mimic_compile::diff;
use mimic_shared::export::{Cause, History, Version};
use mimic_shared::protocol::library::Arrival;

use super::database::{Read, Store, Writer};
use super::demonstrations::Folder;
use super::library::{CHANGES, Item, WORKFLOWS, items, new_version};
use super::{export_file, shelf, trust};

const ROWS_STAY_BEHIND: &str = "This machine doesn't know which rows the other one did. Before running the \
                                same sheet here, take out the rows that are done.";

/// Workflows on their way to and from other machines.
pub struct Transfer<'a> {
    pub(crate) store: &'a Store,
}

pub struct Exported {
    /// Readable JSON.
    pub text: String,
    /// What it includes, in sentences.
    pub includes: String,
}

impl Transfer<'_> {
    /// The text of [`Self::export_with`], with the demonstrations.
    pub fn export(&self, names: &[String]) -> Result<String> {
        self.export_with(names, true).map(|exported| exported.text)
    }

    /// The named workflows, or all of them. `page_text` adds their demonstrations.
    pub fn export_with(&self, names: &[String], page_text: bool) -> Result<Exported> {
        export_file::write(self.store.read(|db| {
            let mut chosen = if names.is_empty() {
                items(db)?
            } else {
                names.iter().map(|name| Item::named(db, name)).collect::<Result<_>>()?
            };
            let mut seen = HashSet::new();
            chosen.retain(|item| seen.insert(item.id.clone()));
            chosen
                .iter()
                .map(|item| if page_text { item.source(self.store, db) } else { item.history(db) })
                .collect()
        })?)
    }

    /// What [`Self::import`] would do.
    pub fn inspect(&self, bytes: &[u8]) -> Result<Vec<Arrival>> {
        let histories = export_file::read(bytes)?;
        self.store.read(|db| histories.iter().map(|theirs| arrival(db, theirs)).collect())
    }

    /// Merges an export into the library and says what became of each workflow. A refused file changes
    /// nothing.
    pub fn import(&self, bytes: &[u8]) -> Result<Vec<String>> {
        let histories = export_file::read(bytes)?;
        if histories.is_empty() {
            return Ok(vec!["The file holds no workflows.".to_owned()]);
        }
        self.store.write(|db| {
            let mut messages = Vec::new();
            for theirs in &histories {
                shelf::restore(db, &theirs.id)?;
                messages.push(match db.get(&WORKFLOWS, &theirs.id)? {
                    Some(item) => merge(db, item, theirs)?,
                    None => adopt(db, theirs)?,
                });
            }
            // Files can't be rolled back, so they come after all that could refuse the import.
            histories.iter().try_for_each(|theirs| add_source(self.store, db, theirs))?;
            messages.push(ROWS_STAY_BEHIND.to_owned());
            Ok(messages)
        })
    }
}

/// What this machine has of a version's source stays as it is.
fn add_source(store: &Store, db: &Writer, theirs: &History) -> Result<()> {
    let item = db.require(&WORKFLOWS, &theirs.id)?;
    for (version, change) in &theirs.changes {
        if db.get(&CHANGES, &item.key(version))?.is_none() {
            db.put(&CHANGES, &item.key(version), change)?;
        }
    }
    let (folder, head) = (Folder::of(store, &item), item.version(db, &item.head)?.workflow);
    theirs.demonstrations.iter().try_for_each(|(version, json)| folder.add(version, json, &head))?;
    folder.prune(&item, &head)
}

fn arrival(db: &impl Read, theirs: &History) -> Result<Arrival> {
    let deleted = db.get(&shelf::DELETED, &theirs.id)?;
    let returns = if deleted.is_some() { "You deleted it here, and it comes back. " } else { "" };
    let ours = deleted.or(db.get(&WORKFLOWS, &theirs.id)?).map(|item| item.history(db)).transpose()?;
    let known = ours.iter().flat_map(|ours| &ours.versions);
    let all: HashMap<&str, &Version> =
        theirs.versions.iter().chain(known.clone()).map(|version| (version.id.as_str(), version)).collect();
    let added = versions(all.len() - known.clone().count());
    let (here, there) =
        (ours.as_ref().map(|ours| &all[ours.head.as_str()].workflow), &all[theirs.head.as_str()].workflow);
    let ahead = ours.as_ref().map(|ours| compare(&all, &ours.head, &theirs.head));
    let effect = match ahead {
        None if shelf::free_name(db, theirs.name.trim())? == theirs.name.trim() => {
            format!("New here, with {added}.")
        }
        None => format!("New here, with {added}. A different workflow has its name, so it gets a number."),
        Some(Ahead::Ours) if all.len() == known.count() => {
            "Nothing changes: you have all of its versions.".to_owned()
        }
        Some(Ahead::Ours) => format!("Adds {added} to the history. The one in use stays."),
        Some(Ahead::Theirs) => format!("Adds {added}, and puts the file's newest in use."),
        Some(Ahead::Both) => {
            format!("Changed on both machines. Adds {added} to the history, and your steps stay in use.")
        }
    };
    let sites: std::collections::BTreeSet<&String> =
        theirs.versions.iter().flat_map(|version| &version.workflow.origins).collect();
    Ok(Arrival {
        name: ours.as_ref().unwrap_or(theirs).name.clone(),
        effect: format!("{returns}{effect}"),
        new_sites: sites
            .iter()
            .filter(|site| here.is_some_and(|here| !here.origins.contains(site)))
            .map(|site| (*site).clone())
            .collect(),
        sites: sites.into_iter().cloned().collect(),
        writes: there.writes(),
        diff: here
            .filter(|_| !matches!(ahead, Some(Ahead::Ours)))
            .map(|here| diff::between(here, there))
            .unwrap_or_default(),
    })
}

fn adopt(db: &Writer, theirs: &History) -> Result<String> {
    let wanted = theirs.name.trim();
    trust::withhold(db, &theirs.id, &[], &theirs.versions)?;
    let mut item = Item::new(theirs.id.clone(), shelf::free_name(db, wanted)?);
    for version in &theirs.versions {
        item.add(db, version)?;
    }
    item.head.clone_from(&theirs.head);
    db.put(&WORKFLOWS, &item.id, &item)?;
    Ok(if item.name == wanted {
        format!("Added \"{wanted}\", with {}.", versions(item.versions.len()))
    } else {
        format!("Added \"{wanted}\" as \"{}\", because a different workflow here has that name.", item.name)
    })
}

fn merge(db: &Writer, mut item: Item, theirs: &History) -> Result<String> {
    let ours = item.history(db)?;
    let name = &ours.name;
    trust::withhold(db, &item.id, &ours.versions, &theirs.versions)?;
    let mut all: HashMap<&str, &Version> = ours.versions.iter().map(|v| (v.id.as_str(), v)).collect();
    for version in &theirs.versions {
        match all.insert(&version.id, version) {
            None => item.add(db, version)?,
            Some(known) => ensure!(
                known == version,
                "Version {} of \"{name}\" has other content in the file than on this machine, though a \
                 version never changes. Export it again on the machine it came from.",
                version.id
            ),
        }
    }
    let added = item.versions.len() - ours.versions.len();
    let place = |id: &str| item.place(id).unwrap_or_default();
    let (our_place, their_place) = (place(&ours.head), place(&theirs.head));
    let message = match compare(&all, &ours.head, &theirs.head) {
        Ahead::Ours if added == 0 => return Ok(format!("\"{name}\" is already up to date.")),
        Ahead::Ours => {
            format!("Added {} to the history of \"{name}\"; the one in use stays.", versions(added))
        }
        Ahead::Theirs => {
            item.head.clone_from(&theirs.head);
            format!(
                "Updated \"{name}\" with {}: version {their_place} is now in use, in place of version \
                 {our_place}.",
                versions(added)
            )
        }
        Ahead::Both => {
            let parents = vec![ours.head.clone(), theirs.head.clone()];
            let reason = format!("Changed on two machines. Kept the steps of {}.", ours.head);
            let workflow = all[ours.head.as_str()].workflow.clone();
            item.advance(db, new_version(parents, Cause::Merged, &reason, Vec::new(), workflow)?)?;
            return Ok(format!(
                "\"{name}\" was changed on both machines, so its history has a fork. Both are kept, and this \
                 machine's steps stay in use. To use the other's, roll back to version {their_place}."
            ));
        }
    };
    db.put(&WORKFLOWS, &item.id, &item)?;
    Ok(message)
}

enum Ahead {
    Ours,
    Theirs,
    Both,
}

/// Compares two heads by the work they contain. A merge is no work: otherwise two machines that swap files
/// at the same time would go on merging each other's merges for ever.
fn compare(all: &HashMap<&str, &Version>, our_head: &str, their_head: &str) -> Ahead {
    let (ours, theirs) = (ancestry(all, our_head), ancestry(all, their_head));
    if ours.contains(their_head) {
        return Ahead::Ours;
    }
    if theirs.contains(our_head) {
        return Ahead::Theirs;
    }
    let is_work = |id: &&str| all[id].cause != Cause::Merged;
    match (ours.difference(&theirs).any(is_work), theirs.difference(&ours).any(is_work)) {
        (true, true) => Ahead::Both,
        (true, false) => Ahead::Ours,
        // Both merged the same fork. Any choice will do, as long as both machines make the same one.
        (false, false) if our_head > their_head => Ahead::Ours,
        (false, _) => Ahead::Theirs,
    }
}

/// A version and all that it descends from.
fn ancestry<'a>(all: &HashMap<&str, &'a Version>, head: &'a str) -> HashSet<&'a str> {
    let mut found = HashSet::new();
    let mut waiting = vec![head];
    while let Some(id) = waiting.pop() {
        if found.insert(id) {
            waiting.extend(all[id].parents.iter().map(String::as_str));
        }
    }
    found
}

fn versions(count: usize) -> String {
    if count == 1 { "1 version".to_owned() } else { format!("{count} versions") }
}
