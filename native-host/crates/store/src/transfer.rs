//! Export and import: merging another machine's histories and finished rows with this one's.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};
use mimic_compile::diff;
use mimic_compile::sentence::counted;
use mimic_compile::source::forks::{Ahead, Graph};
use mimic_shared::export::{Cause, History};
use mimic_shared::protocol::library::Arrival;

use super::database::{Read, Store, Writer};
use super::demonstrations::Folder;
use super::ledger::exchange::{self, RowChanges};
use super::library::{CHANGES, Item, WORKFLOWS, items, new_version};
use super::{export_file, shelf, trust};

const ROWS_STAY_BEHIND: &str = "The file doesn't say which rows are done. Before running a sheet that the other \
    machine has run, take out the rows that it did.";

/// Workflows on their way to and from other machines.
pub struct Transfer<'a> {
    pub(crate) store: &'a Store,
}

/// What an export has besides steps and versions.
#[derive(Debug, Clone, Copy)]
pub struct Contents {
    /// The demonstrations.
    pub page_text: bool,
    pub rows: bool,
}

pub struct Exported {
    /// Readable JSON.
    pub text: String,
    /// What it includes, in sentences.
    pub includes: String,
}

impl Transfer<'_> {
    /// The text of [`Self::export_with`], with everything.
    pub fn export(&self, names: &[String]) -> Result<String> {
        self.export_with(names, Contents { page_text: true, rows: true }).map(|exported| exported.text)
    }

    /// The named workflows, or all of them.
    pub fn export_with(&self, names: &[String], contents: Contents) -> Result<Exported> {
        export_file::write(self.store.read(|db| {
            let mut chosen = if names.is_empty() {
                items(db)?
            } else {
                names.iter().map(|name| Item::named(db, name)).collect::<Result<_>>()?
            };
            let mut seen = HashSet::new();
            chosen.retain(|item| seen.insert(item.id.clone()));
            let history = |item: &Item| {
                let mut history =
                    if contents.page_text { item.source(self.store, db) } else { item.history(db) }?;
                if contents.rows {
                    history.rows = exchange::rows_of(db, &history)?;
                }
                Ok(history)
            };
            chosen.iter().map(history).collect()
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
                let said = [take_versions(db, theirs)?, take_rows(self.store, db, theirs)?];
                let unchanged = said
                    .iter()
                    .all(Option::is_none)
                    .then(|| format!("\"{}\" is already up to date.", theirs.name.trim()));
                messages.extend(said.into_iter().flatten().chain(unchanged));
            }
            // Files can't be rolled back, so they come after all that could refuse the import.
            histories.iter().try_for_each(|theirs| add_source(self.store, db, theirs))?;
            messages.extend(
                histories.iter().all(|theirs| theirs.rows.is_empty()).then(|| ROWS_STAY_BEHIND.to_owned()),
            );
            Ok(messages)
        })
    }
}

/// Says what changed, if anything did.
pub(super) fn take_versions(db: &Writer, theirs: &History) -> Result<Option<String>> {
    match db.get(&WORKFLOWS, &theirs.id)? {
        Some(item) => merge(db, item, theirs),
        None => adopt(db, theirs).map(Some),
    }
}

pub(super) fn take_rows(store: &Store, db: &Writer, theirs: &History) -> Result<Option<String>> {
    let (changes, name) = (exchange::take(store, db, theirs)?, db.require(&WORKFLOWS, &theirs.id)?.name);
    Ok(in_words(changes).map(|changes| format!("Marked {changes} in \"{name}\".")))
}

fn in_words(RowChanges { done, uncertain, reopened }: RowChanges) -> Option<String> {
    let counts = [(done, "done"), (uncertain, "uncertain"), (reopened, "to do again")];
    let said = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{} as {what}", counted(*count, "row")));
    Some(said.collect::<Vec<_>>().join(" and ")).filter(|said| !said.is_empty())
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

pub(super) fn arrival(db: &impl Read, theirs: &History) -> Result<Arrival> {
    let deleted = db.get(&shelf::DELETED, &theirs.id)?;
    let returns = if deleted.is_some() { "You deleted it here, and it comes back. " } else { "" };
    let ours = deleted.or(db.get(&WORKFLOWS, &theirs.id)?).map(|item| item.history(db)).transpose()?;
    let known = ours.iter().flat_map(|ours| &ours.versions);
    let all: HashMap<_, _> =
        theirs.versions.iter().chain(known.clone()).map(|version| (&version.id, version)).collect();
    let (graph, added) =
        (Graph::new(all.values().copied()), counted(all.len() - known.clone().count(), "version"));
    let (here, mut there) =
        (ours.as_ref().map(|ours| &all[&ours.head].workflow), all[&theirs.head].workflow.clone());
    let ahead = ours.as_ref().map(|ours| (ours, graph.compare(&ours.head, &theirs.head)));
    let effect = match ahead {
        None if shelf::free_name(db, theirs.name.trim())? == theirs.name.trim() => {
            format!("New here, with {added}.")
        }
        None => format!("New here, with {added}. A different workflow has its name, so it gets a number."),
        Some((_, Ahead::Ours)) if all.len() == known.count() => "You have all of its versions.".to_owned(),
        Some((_, Ahead::Ours)) => format!("Adds {added} to the history. The one in use stays."),
        Some((_, Ahead::Theirs)) => format!("Adds {added}, and puts the file's newest in use."),
        Some((ours, Ahead::Both)) => {
            there = graph.join(&ours.head, &theirs.head);
            let asks = if there.conflicts.is_empty() { "" } else { " Where they disagree, Mimic will ask." };
            format!("Changed on both machines. Adds {added}, and merges the two sides' edits.{asks}")
        }
    };
    let marks = in_words(exchange::preview(db, theirs)?).map(|changes| format!(" Marks {changes}."));
    let sites: BTreeSet<&String> =
        theirs.versions.iter().flat_map(|version| &version.workflow.origins).collect();
    let is_new = |site: &&&String| here.is_some_and(|here| !here.origins.contains(site));
    Ok(Arrival {
        name: ours.as_ref().unwrap_or(theirs).name.clone(),
        effect: format!("{returns}{effect}{}", marks.unwrap_or_default()),
        new_sites: sites.iter().filter(is_new).map(|site| (*site).clone()).collect(),
        sites: sites.into_iter().cloned().collect(),
        writes: there.writes(),
        diff: here
            .filter(|_| !matches!(ahead, Some((_, Ahead::Ours))))
            .map(|here| diff::between(here, &there))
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
        format!("Added \"{wanted}\", with {}.", counted(item.versions.len(), "version"))
    } else {
        format!("Added \"{wanted}\" as \"{}\", because a different workflow here has that name.", item.name)
    })
}

fn merge(db: &Writer, mut item: Item, theirs: &History) -> Result<Option<String>> {
    let ours = item.history(db)?;
    let name = &ours.name;
    trust::withhold(db, &item.id, &ours.versions, &theirs.versions)?;
    for version in &theirs.versions {
        match ours.versions.iter().find(|known| known.id == version.id) {
            None => item.add(db, version)?,
            Some(known) => ensure!(
                known == version,
                "Version {} of \"{name}\" has other content in the file than on this machine, though a \
                 version never changes. Export it again on the machine it came from.",
                version.id
            ),
        }
    }
    let (graph, added) =
        (Graph::new(ours.versions.iter().chain(&theirs.versions)), item.versions.len() - ours.versions.len());
    let [our_place, their_place] = [&ours.head, &theirs.head].map(|id| item.place(id).unwrap_or_default());
    let message = match graph.compare(&ours.head, &theirs.head) {
        Ahead::Ours if added == 0 => return Ok(None),
        Ahead::Ours => {
            format!("Added {} to the history of \"{name}\"; the one in use stays.", counted(added, "version"))
        }
        Ahead::Theirs => {
            item.head.clone_from(&theirs.head);
            format!(
                "Updated \"{name}\" with {}: version {their_place} is now in use, in place of version {our_place}.",
                counted(added, "version")
            )
        }
        Ahead::Both => {
            let (parents, workflow) =
                (vec![ours.head.clone(), theirs.head.clone()], graph.join(&ours.head, &theirs.head));
            let asks = if workflow.conflicts.is_empty() {
                ""
            } else {
                " They disagree, so it has a question for you before it runs."
            };
            let version = new_version(
                parents,
                Cause::Merged,
                "Merged the edits of two machines.",
                Vec::new(),
                workflow,
            )?;
            trust::withhold(db, &item.id, &ours.versions, std::slice::from_ref(&version))?;
            item.advance(db, version)?;
            return Ok(Some(format!(
                "\"{name}\" was changed on both machines, and now has the edits of both.{asks}"
            )));
        }
    };
    db.put(&WORKFLOWS, &item.id, &item)?;
    Ok(Some(message))
}
