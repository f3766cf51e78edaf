//! What this machine knows about a workflow's sheets and secrets. It names files and records, so it is never exported.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use mimic_shared::protocol::library::{Alias, Link};
use mimic_shared::template::Values;
use mimic_shared::workflow::StepId;
use serde::{Deserialize, Serialize};

use super::database::{Read, Store, Table, Writer};
use super::job::{Job, JobRow};
use super::journal::{Attempt, Header, JOBS};
use crate::cell_corrections::{self, CellCorrection};

/// By workflow id. Released databases have the table under this name.
pub(super) const LOCAL_SETTINGS: Table<LocalSettings> = Table::new("habits");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LocalSettings {
    /// Where the last sheet came from, if it was linked.
    pub link: Option<Link>,
    /// The column that each input was last given.
    pub columns: Values,
    pub aliases: Vec<Alias>,
    pub corrections: Vec<CellCorrection>,
    /// By step, the words in which its page last said who was signed in.
    pub account_words: BTreeMap<StepId, Vec<String>>,
    /// Secrets, by name and site: those that the keychain has, and those that imported steps wait for.
    pub kept: BTreeSet<(String, String)>,
    pub withheld: BTreeSet<(String, String)>,
    /// Whether `mimic mcp` offers it.
    pub offered: bool,
    /// For the steps with this digest, whether a row may begin on the page that the last one left.
    pub reuses_page: Option<(String, bool)>,
}

fn fits(alias: &Alias, row: &JobRow) -> bool {
    alias.row.iter().all(|(input, cell)| {
        row.unaliased.get(input).or(row.values.get(input)).is_some_and(|own| own.trim() == cell)
    })
}

/// The job with today's aliases, and without any that it had before.
pub(super) fn with_aliases<'a>(db: &impl Read, job: Cow<'a, Job>) -> Result<Cow<'a, Job>> {
    let aliases = db.get(&LOCAL_SETTINGS, &job.workflow)?.unwrap_or_default().aliases;
    if aliases.is_empty() && job.rows.iter().all(|row| row.unaliased.is_empty()) {
        return Ok(job);
    }
    let mut job = job.into_owned();
    for row in &mut job.rows {
        row.values.extend(std::mem::take(&mut row.unaliased));
        for alias in &aliases {
            if !fits(alias, row) {
                continue;
            }
            for (input, site) in &alias.site {
                if let Some(own) = row.values.insert(input.clone(), site.clone()) {
                    row.unaliased.entry(input.clone()).or_insert(own);
                }
            }
        }
    }
    Ok(Cow::Owned(job))
}

pub(super) fn change(db: &Writer, workflow_id: &str, change: impl FnOnce(&mut LocalSettings)) -> Result<()> {
    let mut local = db.get(&LOCAL_SETTINGS, workflow_id)?.unwrap_or_default();
    change(&mut local);
    db.put(&LOCAL_SETTINGS, workflow_id, &local)
}

/// What this machine knows of a workflow, which no export has.
pub struct LocalSettingsTable<'a> {
    pub(crate) store: &'a Store,
}

impl LocalSettingsTable<'_> {
    pub fn get(&self, workflow_id: &str) -> Result<LocalSettings> {
        self.store.read(|db| Ok(db.get(&LOCAL_SETTINGS, workflow_id)?.unwrap_or_default()))
    }

    pub fn change(&self, workflow_id: &str, change: impl FnOnce(&mut LocalSettings)) -> Result<()> {
        self.store.write(|db| self::change(db, workflow_id, change))
    }

    /// The job as a run would have it, with its corrections and aliases.
    pub fn as_run<'a>(&self, job: &'a Job) -> Result<Cow<'a, Job>> {
        self.store.read(|db| with_aliases(db, cell_corrections::remembered(db, Cow::Borrowed(job))?))
    }

    /// Keeps a person's word that the record which the row missed is the one with the cells `site`.
    pub fn alias(&self, run: &str, row: usize, site: &Values) -> Result<()> {
        let (job, result) = self.store.read(|db| {
            let id = Header::find(db, run)?.id;
            Ok((db.require(&JOBS, &id.key())?, Attempt::load(db, id.row(row))?.result))
        })?;
        let wanted = result
            .map(|result| result.wanted)
            .filter(|wanted| !wanted.is_empty())
            .context("That row isn't missing a record.")?;
        let names = |line: &&JobRow| {
            wanted.iter().all(|(input, cell)| line.values.get(input).is_some_and(|own| own.trim() == cell))
        };
        let line = job
            .lines(row)
            .into_iter()
            .map(|line| &job.rows[line - 1])
            .find(names)
            .context("An alias stands for whole cells. Correct this one in the sheet.")?;
        let own = |(input, cell): (&String, &String)| {
            (input.clone(), line.unaliased.get(input).unwrap_or(cell).trim().to_owned())
        };
        let row: Values = wanted.iter().map(own).collect();
        ensure!(
            site.iter().all(|(input, cell)| row.contains_key(input) && !cell.trim().is_empty()),
            "An alias gives the site's own wording of the cells that name the record."
        );
        let mut site: Values = wanted
            .clone()
            .into_iter()
            .chain(site.iter().map(|(input, cell)| (input.clone(), cell.trim().to_owned())))
            .collect();
        site.retain(|input, cell| row[input] != *cell);
        ensure!(!site.is_empty(), "That is what the sheet says already.");
        self.change(&job.workflow, |local| {
            local.aliases.retain(|alias| alias.row != row);
            local.aliases.push(Alias { row, site });
        })
    }
}
