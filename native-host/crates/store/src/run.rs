//! A live run: the only way to journal a write.

use anyhow::{Context, Result, bail, ensure};
use mimic_shared::run::{Evidence, Plan, Reason, RowResult, Status};

use super::database::{META, Read, Store, Writer};
use super::evidence::{TRAILS, Trail};
use super::identity::Fingerprint;
use super::job::Job;
use super::journal::{self, Attempt, Header, JOBS, LAST_RUN, RowId, RunId};
use super::lease::Lease;
use super::ledger::{self, BY_PERSON, CLAIMS, Claim, Entry};
use super::plan::{self, Slot, Standing};
use super::{gaps, local_settings, tally};

/// Alive until it is dropped or its process ends. Rows count from 1.
#[derive(Debug)]
pub struct Run {
    store: Store,
    number: RunId,
    id: String,
    job: Job,
    slots: Vec<Slot>,
    /// How the keys of the ledger entries that it adds begin.
    key_prefix: String,
    _lease: Lease,
}

/// Runs, and what became of their rows.
pub struct Runs<'a> {
    pub(crate) store: &'a Store,
}

impl Runs<'_> {
    /// Refused if a live run is going to do any of the same rows.
    pub fn start(&self, job: &Job) -> Result<Run> {
        self.store.write(|db| {
            let id = RunId(db.get(&META, "runs")?.unwrap_or(0) + 1);
            let aliased = local_settings::with_aliases(db, job)?;
            let job = &*aliased;
            let slots = plan::slots(
                job,
                &plan::rule(db, job)?,
                &self.store.ledger().entries_and_claims(db, job)?,
                None,
            );
            let header = Header::new(id, job);
            db.put(&META, "runs", &id.0)?;
            db.put(&JOBS, &id.key(), &job.withheld())?;
            self.launch(db, &header, job.clone(), slots)
        })
    }

    /// Takes up a dead run's halted and unreached rows.
    pub fn resume(&self, id: &str) -> Result<Run> {
        self.resume_with(id, None)
    }

    /// `again` is the same job from its sheet, which one with private cells can't do without.
    pub fn resume_with(&self, id: &str, again: Option<&Job>) -> Result<Run> {
        self.store.write(|db| {
            let mut header = Header::find(db, id)?;
            let id = header.id;
            ensure!(!self.store.leases.is_live(id)?, still_going(id));
            let mut job = db.require(&JOBS, &id.key())?;
            if job.needs_sheet() || again.is_some() {
                job.restore(again.context(
                    "Mimic keeps no password or private cell of a run, and can't read its sheet again. Run \
                     the sheet anew: finished rows are skipped.",
                )?)?;
            }
            let mut job = local_settings::with_aliases(db, &job)?.into_owned();
            job.options.limit = None;
            db.put(&JOBS, &id.key(), &job.withheld())?;
            let ledger = self.store.ledger().entries_and_claims(db, &job)?;
            let mut slots = plan::slots(&job, &plan::rule(db, &job)?, &ledger, Some(header.started));
            for ((slot, attempt), row) in slots.iter_mut().zip(header.attempts(db)?).zip(1..) {
                // The run's own journal outranks the ledger, which `again` or a due date can overrule.
                let mut kept = Attempt::default();
                if attempt.is_finished() {
                    let settled = attempt.result.is_some_and(|r| r.evidence == Some(Evidence::Person));
                    let by = if settled { BY_PERSON.to_owned() } else { format!("run {id}") };
                    (slot.standing, slot.claim) = (Standing::Done { by }, None);
                    continue;
                } else if attempt.is_in_doubt() {
                    slot.standing = Standing::doubted(id.row(row));
                    kept = Attempt { result: Some(attempt.last_word(row)), ..attempt };
                } else if attempt.result.is_none() || !slot.standing.is_pending() {
                    continue;
                }
                header.amend(db, row, |attempt| {
                    *attempt = kept;
                    Ok(())
                })?;
            }
            header.resumes += 1;
            self.launch(db, &header, job, slots)
        })
    }

    fn launch(&self, db: &Writer, header: &Header, job: Job, slots: Vec<Slot>) -> Result<Run> {
        gaps::refuse_if_touched(db, &job)?;
        let id = header.id;
        let rival = slots.iter().zip(&job.rows).find_map(|(slot, row)| {
            Some((slot.claim.filter(|_| !matches!(slot.standing, Standing::Done { .. }))?, row.line))
        });
        if let Some((rival, row)) = rival.filter(|_| job.is_real()) {
            bail!(
                "Run {rival} is still going, and is doing some of the same rows, such as row {row}. Wait for \
                 it to end, or stop it."
            );
        }
        let run = Run {
            _lease: self.store.leases.take(db, id)?.with_context(|| still_going(id))?,
            store: self.store.clone(),
            number: id,
            id: id.to_string(),
            key_prefix: format!("{}{}.{}", header.scope, id.key(), header.resumes),
            job,
            slots,
        };
        if run.job.is_real() {
            let pending = run.slots.iter().zip(1..).filter(|(slot, _)| slot.standing.is_pending());
            let claim = |(slot, row): (&Slot, _)| Claim {
                row,
                entry: run.entry_key(row),
                occurrence: slot.occurrence,
            };
            db.put(&CLAIMS, &id.key(), &pending.map(claim).collect())?;
        }
        db.put(&LAST_RUN, &run.job.workflow, &id)?;
        header.save(db)?;
        Ok(run)
    }
}

pub(super) fn still_going(run: impl std::fmt::Display) -> String {
    format!("Run {run} is still going. Wait for it to end, or stop it.")
}

impl Run {
    /// Such as `r7`.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn job(&self) -> &Job {
        &self.job
    }

    /// How the rows stood when the run was started or resumed.
    pub fn plan(&self) -> Plan {
        plan::tally(&self.slots)
    }

    /// How the row stood when the run was started or resumed.
    ///
    /// # Panics
    /// If the job has no such row.
    pub fn standing(&self, row: usize) -> Standing {
        self.slots[row - 1].standing.clone()
    }

    /// For a finished row, who gives its record other values afterwards: "run r3" or "row 4".
    pub fn overtaken_by(&self, row: usize) -> Option<&str> {
        self.slots[row - 1].overtaken_by.as_deref()
    }

    /// Records that `write` is about to be dispatched. From now on, a crash leaves the row uncertain. After
    /// an error the write must not go out.
    pub fn intend(&self, row: usize, write: &str) -> Result<()> {
        self.store.write(|db| {
            self.job.lines(row).into_iter().try_for_each(|line| self.intend_line(db, line, write))
        })
    }

    fn intend_line(&self, db: &Writer, row: usize, write: &str) -> Result<()> {
        let slot = self.slot(row)?;
        let id = self.number.row(row);
        let refusal = || format!("Row {row} is already done or uncertain, so Mimic won't write it again.");
        ensure!(slot.standing.is_pending(), refusal());
        journal::amend(db, id, |attempt| {
            let has_ended = attempt
                .result
                .as_ref()
                .is_some_and(|result| result.status != Status::Halted && !result.to_do);
            ensure!(!has_ended, refusal());
            attempt.result = None;
            attempt.intents.push(write.to_owned());
            self.update_ledger(db, row, attempt, |entry| {
                // A demonstration can do a row after the run was planned.
                let overtaken = slot.entry.is_none() && entry.finish.is_some();
                ensure!(!overtaken && entry.doubt.is_none_or(|doubt| doubt == id), refusal());
                entry.doubt = Some(id);
                Ok(())
            })
        })
    }

    /// Records how a row ended. `halted` promises that nothing was written, and withdraws the row's intents.
    pub fn finish(&self, result: &RowResult) -> Result<()> {
        self.finish_many(std::slice::from_ref(result))
    }

    /// As [`Self::finish`], in one transaction.
    pub fn finish_many(&self, results: &[RowResult]) -> Result<()> {
        self.finish_with(results, None)
    }

    /// `trail` is that of the first.
    pub fn finish_with(&self, results: &[RowResult], trail: Option<&Trail>) -> Result<()> {
        if results.is_empty() {
            return Ok(());
        }
        self.store.write(|db| {
            let mut header = Header::load(db, self.number)?;
            let mut echoes = Vec::new();
            trail
                .iter()
                .try_for_each(|trail| db.put(&TRAILS, &self.number.row(results[0].row).key(), trail))?;
            for result in results {
                let slot = self.slot(result.row)?;
                header.amend(db, result.row, |attempt| {
                    if !supersedes(result, attempt, slot) {
                        return Ok(());
                    }
                    if slot.standing.is_pending() {
                        return self.conclude(db, result, attempt);
                    }
                    let echo_of = match &slot.standing {
                        Standing::Uncertain { run, row } => RunId::parse(run).map(|run| run.row(*row)),
                        _ => None,
                    };
                    let mut result = result.clone();
                    if let Some(origin) = echo_of {
                        echoes.push((origin, self.number.row(result.row)));
                        if result.status == Status::Uncertain && result.writes.is_empty() {
                            result.writes = Attempt::load(db, origin)?.last_word(origin.row).writes;
                        }
                    }
                    *attempt = Attempt { result: Some(result), echo_of, ..Attempt::default() };
                    Ok(())
                })?;
            }
            header.save(db)?;
            echoes.into_iter().try_for_each(|(origin, echo)| {
                journal::amend(db, origin, |attempt| {
                    if attempt.is_in_doubt() && !attempt.echoes.contains(&echo) {
                        attempt.echoes.push(echo);
                    }
                    Ok(())
                })
            })
        })
    }

    /// Adds to what the run has used.
    pub fn spend(
        &self,
        heals: usize,
        calls: u32,
        input_tokens: u32,
        output_tokens: u32,
        cost_usd: f64,
    ) -> Result<()> {
        if (heals, calls, input_tokens, output_tokens) == (0, 0, 0, 0) && cost_usd <= 0.0 {
            return Ok(());
        }
        self.store.write(|db| {
            let mut header = Header::load(db, self.number)?;
            let spend = &mut header.spend;
            spend.heals += heals;
            spend.calls = spend.calls.saturating_add(calls);
            spend.input_tokens = spend.input_tokens.saturating_add(input_tokens);
            spend.output_tokens = spend.output_tokens.saturating_add(output_tokens);
            spend.cost_usd += cost_usd;
            header.save(db)
        })
    }

    /// Ends an attempt at a row that was this run's to do.
    fn conclude(&self, db: &Writer, result: &RowResult, attempt: &mut Attempt) -> Result<()> {
        let id: RowId = self.number.row(result.row);
        let mut result = result.clone();
        let intents = std::mem::take(&mut attempt.intents);
        let wrote_nothing = matches!(result.status, Status::Halted | Status::Skipped) || result.to_do;
        if !wrote_nothing && !self.job.options.dry_run && self.job.lines(id.row)[0] == id.row {
            tally::add(db, &self.job.workflow)?;
        }
        if !wrote_nothing || !intents.is_empty() {
            self.update_ledger(db, id.row, attempt, |entry| {
                entry.doubt = (result.status == Status::Uncertain).then_some(id);
                if result.is_finished() {
                    entry.finish_now(&format!("run {}", self.id));
                }
                Ok(())
            })?;
        }
        if result.status == Status::Uncertain && result.writes.is_empty() {
            result.writes = intents;
        }
        attempt.result = Some(result);
        Ok(())
    }

    fn update_ledger(
        &self,
        db: &Writer,
        row: usize,
        attempt: &mut Attempt,
        change: impl FnOnce(&mut Entry) -> Result<()>,
    ) -> Result<()> {
        if !self.job.is_real() {
            return Ok(());
        }
        let key = attempt.entry.insert(self.entry_key(row));
        ledger::update(db, key, Fingerprint::of(&self.job, row, self.slots[row - 1].occurrence), change)
    }

    fn entry_key(&self, row: usize) -> String {
        self.slots[row - 1].entry.clone().unwrap_or_else(|| format!("{}/{row:010}", self.key_prefix))
    }

    fn slot(&self, row: usize) -> Result<&Slot> {
        let slot = row.checked_sub(1).and_then(|index| self.slots.get(index));
        slot.with_context(|| format!("Run {} has no row {row}.", self.id))
    }
}

/// Whether a result may replace what the journal has. Knowledge of a write is never lost to a row that was
/// merely passed over.
fn supersedes(result: &RowResult, attempt: &Attempt, slot: &Slot) -> bool {
    let passed_over = result.status == Status::Skipped || result.reason == Some(Reason::NotRun);
    match attempt.result {
        _ if attempt.is_finished() => false,
        _ if !attempt.is_in_doubt() => true,
        None => !passed_over,
        Some(_) => slot.standing.is_pending() && result.is_finished(),
    }
}
