//! Deciding which of a job's rows are to be done.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use mimic_shared::run::Plan;

use super::database::Read;
use super::identity::{Fingerprint, Matching};
use super::job::{Job, REPEATS, Repeat};
use super::journal::{RowId, RunId, now};
use super::ledger::Ledger;
use super::ledger::{self, BY_DEMONSTRATION, Entry, Finish};
use super::overtaking;
use super::shard::BY_SHARD;

pub const BY_TABLE: &str = "the table";

/// How a row stands against what was done before.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    /// To be done. That includes a finished row that is asked for again.
    New,
    /// A finished record that has come back with other values. To be done.
    Changed,
    /// `by` is "run r3", "the demonstration", "you" or "row 4".
    Done { by: String },
    /// That row of that run may have written, and waits to be settled.
    Uncertain { run: String, row: usize },
}

impl Standing {
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::New | Self::Changed)
    }

    pub(super) fn doubted(by: RowId) -> Self {
        Self::Uncertain { run: by.run.to_string(), row: by.row }
    }
}

/// A row's place in the ledger.
#[derive(Debug)]
pub(super) struct Slot {
    pub standing: Standing,
    pub occurrence: usize,
    /// The key of the entry that the row already has.
    pub entry: Option<String>,
    /// The live run that is going to do the row.
    pub claim: Option<RunId>,
    /// For a finished row, who gives its record other values afterwards.
    pub overtaken_by: Option<String>,
}

impl Ledger<'_> {
    /// The first of the job's rows that a demonstration did, from 1.
    pub fn demonstrated_row(&self, job: &Job) -> Result<Option<usize>> {
        let slots =
            self.store.read(|db| Ok(slots(job, &Repeat::default(), &ledger::entries(db, job)?, None)))?;
        Ok(slots
            .iter()
            .position(|slot| matches!(&slot.standing, Standing::Done { by } if by == BY_DEMONSTRATION))
            .map(|index| index + 1))
    }

    /// What starting the job now would find. It changes nothing.
    pub fn plan(&self, job: &Job) -> Result<Plan> {
        self.survey(&*self.store.local_settings().aliased(job)?).map(|(plan, _)| plan)
    }

    /// As [`Self::plan`], with how each row stands, for a job that is [`Self::aliased`] already.
    pub fn survey(&self, job: &Job) -> Result<(Plan, Vec<Standing>)> {
        let slots =
            self.store.read(|db| Ok(slots(job, &rule(db, job)?, &ledger::entries(db, job)?, None)))?;
        Ok((tally(&slots), slots.into_iter().map(|slot| slot.standing).collect()))
    }
}

/// The workflow's setting, as far as it applies to the job.
pub(super) fn rule(db: &impl Read, job: &Job) -> Result<Repeat> {
    let mut repeat = db.get(&REPEATS, &job.workflow)?.filter(|_| job.writes).unwrap_or_default();
    let is_missing = |column: &&String| job.rows.iter().any(|row| !row.values.contains_key(*column));
    match repeat.once_per.iter().find(is_missing) {
        Some(column) if job.from_sheet => bail!(
            "\"{}\" is set to run once per {column}, but the sheet has no column \"{column}\". Add the \
             column, or change the setting.",
            job.workflow_name
        ),
        // Typed values have only the inputs.
        Some(_) => repeat.once_per.clear(),
        None => {}
    }
    Ok(repeat)
}

/// `started` is given for a resumed run: asking for rows again covers only what was finished before then.
pub(super) fn slots(job: &Job, rule: &Repeat, ledger: &[(String, Entry)], started: Option<i64>) -> Vec<Slot> {
    let matching = Matching::new(job, &rule.once_per, ledger);
    let now = now();
    let is_current = |finish: &&Finish| {
        let age = u128::try_from(now.saturating_sub(finish.at)).unwrap_or(0);
        rule.due_after.is_none_or(|period| age < period.as_nanos())
    };
    let again = job.options.again || !job.from_sheet;
    let is_binding = |finish: &&Finish| !again || started.is_some_and(|started| finish.at >= started);
    let mut finished: HashMap<_, HashSet<_>> = HashMap::new();
    for (_, entry) in ledger.iter().filter(|(_, entry)| entry.finish.iter().any(|finish| is_current(&finish)))
    {
        if let Some(record) = entry.row.named_by(&job.keys) {
            finished.entry(record).or_default().insert(entry.row.on(&job.inputs));
        }
    }
    let has_changed = |row: &Fingerprint| {
        let known = row.named_by(&job.keys).and_then(|record| finished.get(&record));
        known.is_some_and(|values| !values.contains(&row.on(&job.inputs)))
    };

    let mut slots: Vec<Slot> = Vec::with_capacity(job.rows.len());
    for (index, row) in matching.rows.iter().enumerate() {
        let found = || matching.entries[index].iter().map(|&entry| &ledger[entry]);
        let first = matching.first[index];
        let finish = found().filter_map(|(_, entry)| entry.finish.as_ref()).max_by_key(|finish| finish.at);
        let opening = job.rows[index].group.map_or(index, |group| job.groups[group][0] - 1);
        let standing = if opening != index {
            slots[opening].standing.clone()
        } else if first != index {
            match &slots[first].standing {
                Standing::New | Standing::Changed => {
                    Standing::Done { by: format!("row {}", job.rows[first].line) }
                }
                held => held.clone(),
            }
        } else if !job.is_in_shard(index + 1) {
            Standing::Done { by: BY_SHARD.to_owned() }
        } else if let Some(doubt) = found().find_map(|(_, entry)| entry.doubt) {
            Standing::doubted(doubt)
        } else if let Some(finish) = finish.filter(is_current).filter(is_binding) {
            Standing::Done { by: finish.by.clone() }
        } else if job.rows[index].marked && !again {
            Standing::Done { by: BY_TABLE.to_owned() }
        } else if finish.is_none() && job.from_sheet && has_changed(row) {
            Standing::Changed
        } else {
            Standing::New
        };
        // Under `once_per` an entry may be about other values, and has to go on remembering those.
        let own = found().find(|(_, entry)| rule.once_per.is_empty() || entry.row.agrees_with(row));
        slots.push(Slot {
            standing,
            occurrence: row.occurrence,
            entry: own.map(|(key, _)| key.clone()),
            claim: found().find_map(|(_, entry)| entry.claim),
            overtaken_by: None,
        });
    }
    if rule.once_per.is_empty() {
        overtaking::note(job, &matching, ledger, &mut slots);
    }
    slots
}

pub(super) fn tally(slots: &[Slot]) -> Plan {
    let mut plan = Plan { rows: slots.len(), ..Plan::default() };
    for slot in slots {
        *match slot.standing {
            Standing::New => &mut plan.new,
            Standing::Changed => &mut plan.changed,
            Standing::Done { .. } => &mut plan.done,
            Standing::Uncertain { .. } => &mut plan.uncertain,
        } += 1;
    }
    plan
}
