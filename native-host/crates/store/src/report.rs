//! Reading runs back. A dead run is never repaired: what it left unsaid is filled in as it is read.

use anyhow::Result;
use mimic_shared::protocol::library::{Counts, RunListing};
use mimic_shared::protocol::panel::{Report, ReportRow};
use mimic_shared::run::Summary;

use super::database::Read;
use super::job::Job;
use super::journal::{Header, JOBS, RUNS};
use super::run::Runs;
use crate::journal::LAST_RUN;

impl Runs<'_> {
    /// Every run, oldest first.
    pub fn list(&self) -> Result<Vec<RunListing>> {
        self.runs_where(|header| !header.pruned)
    }

    /// As [`Self::runs`], with those that were pruned.
    pub fn all(&self) -> Result<Vec<RunListing>> {
        self.runs_where(|_| true)
    }

    fn runs_where(&self, wanted: fn(&Header) -> bool) -> Result<Vec<RunListing>> {
        let mut headers = self.store.read(|db| db.scan(&RUNS, ""))?;
        headers.retain(|(_, header)| wanted(header));
        let listing = |(_, mut header): (String, Header)| {
            let running = self.store.leases.is_live(header.id)?;
            if !running && total(header.counts) < header.rows {
                // It may have ended since the snapshot.
                header = self.store.read(|db| Header::load(db, header.id))?;
            }
            Ok(RunListing {
                id: header.id.to_string(),
                started: header.started(),
                rows: header.rows,
                running,
                dry_run: header.dry_run,
                counts: counts(&header, running),
                tokens: header.spend.input_tokens.saturating_add(header.spend.output_tokens),
                cost_usd: header.spend.cost_usd,
                workflow_id: header.workflow,
                workflow: header.workflow_name,
            })
        };
        headers.into_iter().map(listing).collect()
    }

    /// The id of the workflow's latest run.
    pub fn last_of(&self, workflow: &str) -> Result<Option<String>> {
        self.store.read(|db| Ok(db.get(&LAST_RUN, workflow)?.map(|run| run.to_string())))
    }

    /// What the run was asked to do.
    pub fn job(&self, id: &str) -> Result<Job> {
        self.store.read(|db| db.require(&JOBS, &Header::find(db, id)?.id.key()))
    }

    /// Every row of a dead run, or the rows of a live one that have a result.
    pub fn report(&self, id: &str) -> Result<Report> {
        let run = self.store.read(|db| Header::find(db, id))?.id;
        // Asked before and after the snapshot, so that a run that ends or resumes just then isn't taken for
        // one that crashed.
        let was_live = self.store.leases.is_live(run)?;
        self.store.read(|db| {
            let running = was_live || self.store.leases.is_live(run)?;
            let (header, job) = (Header::load(db, run)?, db.require(&JOBS, &run.key())?);
            let rows = (header.attempts(db)?.iter().zip(&job.rows).zip(1..))
                .filter(|((attempt, _), _)| !running || attempt.result.is_some())
                .map(|((attempt, source), row)| ReportRow {
                    result: attempt.last_word(row),
                    line: source.line,
                    label: job.label(source),
                })
                .collect();
            let Counts { done, outcome, halted, uncertain, skipped } = counts(&header, running);
            let summary = Summary {
                run: run.to_string(),
                done,
                outcome,
                halted,
                uncertain,
                skipped,
                heals: header.spend.heals,
                model_calls: header.spend.calls,
                input_tokens: header.spend.input_tokens,
                output_tokens: header.spend.output_tokens,
                cost_usd: header.spend.cost_usd,
            };
            Ok(Report {
                started: header.started(),
                workflow: header.workflow_name,
                running,
                workflow_id: job.workflow,
                trial: job.options.limit.is_some(),
                undoes: job.undoes.map(|undoing| undoing.run.to_string()),
                link: job.source,
                summary,
                rows,
            })
        })
    }
}

fn total(Counts { done, outcome, halted, uncertain, skipped }: Counts) -> usize {
    done + outcome + halted + uncertain + skipped
}

fn counts(header: &Header, running: bool) -> Counts {
    let mut counts = header.counts;
    if !running {
        counts.uncertain += header.in_flight;
        counts.halted += header.rows - total(counts);
    }
    counts
}
