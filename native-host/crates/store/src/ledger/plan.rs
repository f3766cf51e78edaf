//! Deciding which of a job's rows are to be done.

use std::cell::LazyCell;
use std::sync::Arc;

use anyhow::{Result, bail};
use mimic_shared::run::{Likeness, Plan, Resemblance};

use super::columns::Roles;
use super::comparison::{Comparison, Doubt, Fit};
use super::corrections::{Corrections, Original};
use super::digests::Index;
use super::discarded::Discarded;
use super::earlier::Earlier;
use super::fingerprint::BLANK;
use super::matching::Matching;
use super::{BY_TABLE, overtaking};
use crate::database::Read;
use crate::job::{Job, REPEATS, Repeat};
use crate::journal::{RunId, now};
use crate::shard::BY_SHARD;

/// How a row stands against what was done before.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    /// To be done. That includes a finished row that is asked for again.
    New,
    /// Its record has had other values from another row. To be done.
    Changed,
    /// `by` is "run r3", "the demonstration", "you" or "line 4".
    Done {
        by: Arc<str>,
    },
    /// It is like a finished row, and waits for a person to say whether it is that one.
    Held,
    /// A schedule found this cell empty, and somebody may still be typing the row.
    Unfinished {
        column: Arc<str>,
    },
    /// That row of that run may have written, and waits to be settled.
    Uncertain {
        run: RunId,
        row: usize,
    },
    UncertainElsewhere,
}

impl Standing {
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::New | Self::Changed)
    }

    pub(crate) fn doubted(doubt: Doubt) -> Self {
        match doubt {
            Doubt::Here(id) => Self::Uncertain { run: id.run, row: id.row },
            Doubt::Elsewhere => Self::UncertainElsewhere,
        }
    }
}

/// A row's place in the ledger.
#[derive(Debug)]
pub struct Slot {
    pub standing: Standing,
    pub occurrence: usize,
    /// The key, without its scope, of the entry that the row already has, or that leaves it in doubt.
    pub entry: Option<Box<str>>,
    /// Whether a row with these inputs may have been written before, though this one is to be done.
    pub has_history: bool,
    /// The live run that is going to do the row.
    pub claim: Option<RunId>,
    /// The finished row that it may repeat. A pending row that has one writes only where that overwrites it.
    pub earlier: Option<Arc<Earlier>>,
    /// The place of that row's entry.
    original: Option<u32>,
}

/// The workflow's setting, as far as it applies to the job.
fn rule(db: &impl Read, job: &Job) -> Result<Repeat> {
    let mut repeat =
        db.get(&REPEATS, &job.workflow)?.filter(|_| job.writes && job.undoes.is_none()).unwrap_or_default();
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

/// The job's rows against the ledger.
pub struct Planner<'a> {
    job: &'a Job,
    rule: Repeat,
    comparison: Comparison,
    roles: Roles,
    discarded: Vec<Discarded>,
    /// A finish before this time no longer counts.
    due: i64,
}

impl<'a> Planner<'a> {
    pub fn new(db: &impl Read, job: &'a Job, live: &[RunId]) -> Result<Self> {
        let (rule, comparison) = (rule(db, job)?, Comparison::load(db, job, live)?);
        let period = rule.due_after.map(|period| i64::try_from(period.as_nanos()).unwrap_or(i64::MAX));
        Ok(Self {
            due: period.map_or(0, |period| now().saturating_sub(period).max(0)),
            discarded: Discarded::on(db, &job.origin)?,
            roles: Roles::of(job, &comparison),
            job,
            rule,
            comparison,
        })
    }

    fn matching(&self) -> Matching<'_> {
        Matching::new(&self.comparison, &self.comparison.places(&self.rule.once_per), &self.roles.labels)
    }

    /// Whether a row can be a finished one in another form. A person's own rule for "the same row" says no.
    fn looks_further(&self) -> bool {
        let job = self.job;
        job.writes
            && job.from_sheet
            && !job.options.again
            && job.undoes.is_none()
            && self.rule.once_per.is_empty()
    }

    /// The keys of the entries that are the row's own, from 0, each with its doubt and claim.
    pub fn entries_of(&self, row: usize) -> Vec<(&str, Option<Doubt>, Option<RunId>)> {
        let matching = self.matching();
        let own = matching.entries[matching.first[row]].iter().filter(|&&entry| {
            let past = &self.comparison.entries[entry];
            past.doubt.is_some() || self.other_labels(&matching, entry, row).is_empty()
        });
        own.map(|&entry| &self.comparison.entries[entry])
            .map(|past| (&*past.key, past.doubt, past.claim))
            .collect()
    }

    /// The key, without its scope, of the entry that one of this planner's slots resembles.
    pub fn original_of(&self, slot: &Slot) -> Option<&str> {
        Some(&self.comparison.entries[slot.original? as usize].key)
    }

    pub fn occurrence(&self, row: usize) -> usize {
        self.comparison.occurrences[row]
    }

    /// The unused ids and dates that may make the row another job than the entry's, though its inputs are the same.
    fn other_labels(&self, matching: &Matching, entry: usize, row: usize) -> Vec<usize> {
        let could_add = self.looks_further() && !self.comparison.entries[entry].overwrote;
        if could_add { matching.other_labels(&self.roles.labels, entry, row) } else { Vec::new() }
    }

    /// `started` is given for a resumed run: asking for rows again covers only what was finished before then.
    pub fn slots(&self, started: Option<i64>) -> Vec<Slot> {
        let (job, matching) = (self.job, self.matching());
        let mut slots: Vec<Slot> = Vec::with_capacity(job.rows.len());
        for row in 0..job.rows.len() {
            let slot = self.slot(&matching, row, started, &slots);
            slots.push(slot);
        }
        if self.looks_further() {
            self.hold_lookalikes(&matching, &mut slots);
        }
        if job.from_sheet && self.rule.once_per.is_empty() {
            self.note_changes(&mut slots);
        }
        if job.may_overwrite && self.looks_further() {
            overtaking::reopen(job, &self.comparison, &matching, &self.roles.record, &mut slots);
        }
        if job.options.scheduled && job.writes {
            self.hold_unfinished(&mut slots);
        }
        for row in 0..slots.len() {
            let opening = job.opening(row);
            slots[row].standing = slots[opening].standing.clone();
        }
        slots
    }

    fn slot(&self, matching: &Matching, row: usize, started: Option<i64>, above: &[Slot]) -> Slot {
        let (job, entries) = (self.job, &self.comparison.entries);
        let found = || matching.entries[row].iter().map(|&entry| (entry, &entries[entry]));
        let own = || found().filter(|(entry, _)| self.other_labels(matching, *entry, row).is_empty());
        let again = job.options.again || !job.from_sheet;
        let finish = own().map(|(_, past)| past).max_by_key(|past| past.finished).filter(|past| {
            past.finished > self.due && (!again || started.is_some_and(|started| past.finished >= started))
        });
        let doubt = found().find_map(|(_, past)| Some((past, past.doubt?)));
        let first = matching.first[row];
        let standing = if first != row {
            match &above[first].standing {
                Standing::New | Standing::Changed => {
                    Standing::Done { by: format!("line {}", job.rows[first].line).into() }
                }
                held => held.clone(),
            }
        } else if !job.is_in_shard(row + 1) {
            Standing::Done { by: BY_SHARD.into() }
        } else if let Some((_, doubt)) = doubt {
            Standing::doubted(doubt)
        } else if let Some(finish) = finish {
            Standing::Done { by: finish.by.clone() }
        } else if job.rows[row].marked && !again {
            Standing::Done { by: BY_TABLE.into() }
        } else {
            Standing::New
        };
        // Under `once_per` an entry may be about other values, and has to go on remembering those.
        let reused = own().find(|(entry, _)| self.comparison.agrees(*entry, row)).map(|(_, past)| past);
        Slot {
            standing,
            occurrence: self.occurrence(row),
            entry: doubt.map(|(past, _)| past).or(finish).or(reused).map(|past| past.key.clone()),
            has_history: found().next().is_some() || self.comparison.reopened(row) > 0,
            claim: found().find_map(|(_, past)| past.claim),
            earlier: None,
            original: None,
        }
    }

    /// Holds each new row that may be a finished one in another form. Where the task may only overwrite, the row
    /// goes to the site, and what its form shows decides.
    fn hold_lookalikes(&self, matching: &Matching, slots: &mut [Slot]) {
        let Self { job, comparison, roles, .. } = self;
        let counts = |entry: &usize| {
            let past = &comparison.entries[*entry];
            past.finished > self.due || past.doubt.is_some()
        };
        let mut last_reason = None;
        let orphans: Vec<usize> = matching.orphans().into_iter().filter(counts).collect();
        let corrections =
            LazyCell::new(|| Corrections::new(job, comparison, roles, &self.rule.new_when, &orphans));
        let discarded: Vec<usize> =
            self.discarded.iter().filter_map(|own| own.row(comparison, roles)).collect();
        for (row, slot) in slots.iter_mut().enumerate().filter(|(row, _)| job.opening(*row) == *row) {
            let last =
                matching.entries[row].iter().copied().max_by_key(|&entry| comparison.entries[entry].finished);
            let finished = last.map_or(0, |entry| comparison.entries[entry].finished);
            if slot.standing != Standing::New || slot.entry.is_some() || comparison.reopened(row) > finished {
                continue;
            }
            let relabelled = |entry| {
                let columns = self.other_labels(matching, entry, row);
                let original = Original { entry, columns, is_mistyped_demonstration: false };
                (!corrections.is_new_job(&original.columns)).then_some((Likeness::Relabelled, original))
            };
            let found = match last {
                Some(entry) => Some(entry).filter(counts).and_then(relabelled),
                None if orphans.is_empty() => None,
                None => (corrections.masked_twin(row).map(|twin| (Likeness::Masked, twin)))
                    .or_else(|| Some((Likeness::Corrected, corrections.original(row)?))),
            };
            if let Some((likeness, original)) = found {
                self.hold(slot, likeness, &original);
                if slot.standing == Standing::Held {
                    // Held rows need only the reason, and a long sheet has the same for most.
                    let reason =
                        |earlier: &Option<Arc<Earlier>>| earlier.as_ref().map(|own| own.resemblance.clone());
                    if reason(&last_reason) == reason(&slot.earlier) {
                        slot.earlier.clone_from(&last_reason);
                    } else {
                        last_reason.clone_from(&slot.earlier);
                    }
                }
            } else if last.is_none() && discarded.contains(&row) {
                let resemblance = Resemblance { likeness: Likeness::Discarded, columns: Vec::new() };
                slot.earlier = Some(Earlier::new(resemblance, comparison, comparison.rows.row(row)).into());
                slot.standing = if job.may_overwrite { Standing::New } else { Standing::Held };
            }
        }
    }

    fn hold(&self, slot: &mut Slot, likeness: Likeness, original: &Original) {
        let (comparison, past) = (&self.comparison, &self.comparison.entries[original.entry]);
        let has_same_record = !original.columns.iter().any(|column| self.roles.record.contains(column));
        let may_overwrite = self.job.may_overwrite && has_same_record && past.fit != Fit::Masked;
        let resemblance = Resemblance { likeness, columns: comparison.names(&original.columns) };
        slot.earlier =
            Some(Earlier::new(resemblance, comparison, comparison.past.row(original.entry)).into());
        slot.original = original.entry.try_into().ok();
        slot.standing = match past.doubt {
            Some(doubt) => {
                slot.entry = Some(past.key.clone());
                Standing::doubted(doubt)
            }
            None if may_overwrite => Standing::Changed,
            None if original.is_mistyped_demonstration => Standing::Done { by: past.by.clone() },
            None => Standing::Held,
        };
    }

    /// Marks the new rows whose record has had other values from a finished row.
    fn note_changes(&self, slots: &mut [Slot]) {
        let (Comparison { rows, past, entries, .. }, record) = (&self.comparison, &self.roles.record);
        let finished = (0..entries.len()).filter(|&entry| entries[entry].finished > self.due);
        let by_record = Index::new(finished, |entry| past.named_by(entry, record));
        for (row, slot) in slots.iter_mut().enumerate().filter(|(_, slot)| slot.standing == Standing::New) {
            let mut earlier = by_record.get(rows.named_by(row, record));
            if earlier.len() > 0 && !earlier.any(|entry| self.comparison.agrees(entry, row)) {
                slot.standing = Standing::Changed;
            }
        }
    }

    /// Holds the new rows that lack a cell which every finished row has. Before any is finished, which most rows have.
    fn hold_unfinished(&self, slots: &mut [Slot]) {
        let Comparison { rows, past, entries, inputs, columns, .. } = &self.comparison;
        let is_usual = |&&column: &&usize| {
            let finished = || (0..entries.len()).filter(|&entry| entries[entry].finished > 0);
            let filled = (0..slots.len()).filter(|&row| rows.row(row)[column] != BLANK).count();
            finished().all(|entry| past.row(entry)[column] != BLANK)
                && (finished().next().is_some() || filled * 2 >= slots.len())
        };
        let usual: Vec<usize> = inputs.iter().filter(is_usual).copied().collect();
        for (row, slot) in slots.iter_mut().enumerate().filter(|(_, slot)| slot.standing.is_pending()) {
            if let Some(&column) = usual.iter().find(|&&column| rows.row(row)[column] == BLANK) {
                slot.standing = Standing::Unfinished { column: columns[column].as_str().into() };
            }
        }
    }
}

pub fn tally(slots: &[Slot]) -> Plan {
    let mut plan = Plan { rows: slots.len(), ..Plan::default() };
    for slot in slots {
        *match slot.standing {
            Standing::New => &mut plan.new,
            Standing::Changed => &mut plan.changed,
            Standing::Done { .. } => &mut plan.done,
            Standing::Held | Standing::Unfinished { .. } => &mut plan.held,
            Standing::Uncertain { .. } | Standing::UncertainElsewhere => &mut plan.uncertain,
        } += 1;
    }
    plan
}
