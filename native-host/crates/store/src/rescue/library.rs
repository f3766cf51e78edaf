//! Making workflows whole again from the versions that are left.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use mimic_shared::export::{Cause, Version};

use super::copy::Losses;
use crate::database::{Read, Writer};
use crate::journal::RUNS;
use crate::library::{CHANGES, Item, VERSIONS, WORKFLOWS, new_version};
use crate::local_settings::LOCAL_SETTINGS;
use crate::shelf::{DELETED, free_name};
use crate::trust;

/// Gives a sentence for each workflow that isn't as it was.
pub fn mend(db: &Writer, losses: &Losses) -> Result<Vec<String>> {
    // A version whose change is lost is still known by how it differs from its parent.
    db.sift(&CHANGES)?;
    let mut left: BTreeMap<String, Vec<Version>> = BTreeMap::new();
    for (key, version) in db.sift(&VERSIONS)? {
        if version.created.parse::<Timestamp>().is_err() || version.workflow.validate().is_err() {
            db.remove(&VERSIONS, &key)?;
            continue;
        }
        left.entry(key.split('/').next().unwrap_or_default().to_owned()).or_default().push(version);
    }
    for (id, versions) in &left {
        // Where it is no longer known which secrets were held back, all of them are.
        if losses.of(&LOCAL_SETTINGS).is_some() && db.get(&LOCAL_SETTINGS, id)?.is_none() {
            trust::withhold(db, id, &[], versions)?;
        }
    }
    let mut said = Vec::new();
    for table in [&WORKFLOWS, &DELETED] {
        for (id, item) in db.sift(table)? {
            let versions = left.remove(&id).unwrap_or_default();
            let is_left = |id: &String| item.version(db, id).is_ok_and(|version| version.id == *id);
            if item.id == id && item.versions.contains(&item.head) && item.versions.iter().all(is_left) {
                continue;
            }
            let item = Item { id: id.clone(), ..item };
            let has_head = versions.iter().any(|version| version.id == item.head);
            said.push(match () {
                () if versions.is_empty() => {
                    format!("\"{}\" is lost. Import it, or teach it again.", item.name)
                }
                () if has_head => format!("\"{}\" has its steps, but has lost earlier versions.", item.name),
                () => format!(
                    "\"{}\" is back at an earlier version. Read its steps before you run it.",
                    item.name
                ),
            });
            db.remove(table, &id)?;
            rebuild(db, item, versions)?.iter().try_for_each(|item| db.put(table, &id, item))?;
        }
    }
    let runs = db.scan(&RUNS, "")?;
    for (id, versions) in left {
        let run = runs.iter().rfind(|(_, header)| header.workflow == id);
        let name = free_name(db, run.map_or("Rescued", |(_, header)| &header.workflow_name))?;
        said.push(format!(
            "A workflow that had lost its name is now \"{name}\". Read its steps before you run it."
        ));
        let item = rebuild(db, Item::new(id.clone(), name), versions)?;
        item.iter().try_for_each(|item| db.put(&WORKFLOWS, &id, item))?;
    }
    Ok(said)
}

/// A history has the parents of all its versions. Where that leaves out the one in use, a new version has its steps.
fn rebuild(db: &Writer, old: Item, mut left: Vec<Version>) -> Result<Option<Item>> {
    left.sort_by_cached_key(|version| (old.place(&version.id), version.created.clone()));
    let has_child = |version: &Version| left.iter().any(|other| other.parents.contains(&version.id));
    let newest = left.iter().rfind(|version| !has_child(version));
    let Some(head) = left.iter().find(|version| version.id == old.head).or(newest).cloned() else {
        return Ok(None);
    };
    let earliest = left.iter().map(|version| version.created.clone()).min().unwrap_or_default();
    let mut item = Item { head: head.id.clone(), ..Item::new(old.id, old.name) };
    db.remove_under(&VERSIONS, &format!("{}/", item.id))?;
    while let Some(next) =
        left.iter().position(|version| version.parents.iter().all(|id| item.place(id).is_some()))
    {
        item.add(db, &left.remove(next))?;
    }
    if item.place(&head.id).is_none() {
        let parents = Vec::from_iter(item.versions.last().cloned());
        let mut version = new_version(
            parents,
            Cause::Edited,
            "Rescued from a damaged database.",
            Vec::new(),
            head.workflow,
        )?;
        // The age of a workflow's first version says whether it can have lost rows.
        if item.versions.is_empty() {
            version.created = earliest;
        }
        item.add(db, &version)?;
        item.head = version.id;
    }
    Ok(Some(item))
}
