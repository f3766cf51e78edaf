//! How a row ends, and what may be claimed for it.

use mimic_shared::request::Channel;
use mimic_shared::run::{Evidence, Reason, RowResult, Status};
use mimic_shared::workflow::{Condition, Step};

use super::halt::{Halt, Outcome};
use super::missed::Missed;
use super::row::Replay;
use super::tab::Mark;
use crate::browser::Browser;
use mimic_judge::class::RequestClass;

impl<B: Browser> Replay<'_, B> {
    /// Makes sure that something was saved, and looks at it. Gives what is then still in doubt about the last write.
    pub async fn conclude(&mut self, doubt: Option<Halt>, written_at: Mark) -> Outcome<Option<Halt>> {
        let workflow = self.workflow.clone();
        if !workflow.outcomes.is_empty() && self.written.is_empty() && self.in_doubt.is_empty() {
            self.tab.settle(super::seek::DRAWN / 4).await?;
            self.heed_outcomes(None, None).await?;
        }

        let writes = |step: &Step| step.write.is_some() && !step.when.contains(&Condition::Once);
        let is_taken = |step: &&Step| self.passes.contains_key(&step.id);
        if workflow.steps.iter().any(writes)
            && self.written.is_empty()
            && !workflow.steps.iter().filter(is_taken).any(|step| step.write.is_some())
        {
            let is_optional = |step: &Step| {
                writes(step)
                    && step.when.iter().any(|condition| matches!(condition, Condition::Offered { .. }))
            };
            if workflow.steps.iter().any(is_optional) {
                return Err(Halt::new(
                    Reason::ControlMissing,
                    "The page offered none of the steps that save.",
                ));
            }
            let pages =
                self.tab.flights.since(0).iter().filter(|flight| flight.request.channel == Channel::Document);
            if let Some(status) = pages.filter_map(|flight| flight.status).find(|status| *status >= 400) {
                return Err(Halt::new(
                    Reason::Unreachable,
                    format!("The site answered with the error {status} in place of a page."),
                ));
            }
            self.needless = Some("What the page shows leaves out every step that saves.");
            return Ok(None);
        }
        self.values = self.record.clone();
        let Some(check) = &self.own_check() else { return Ok(doubt) };
        let unseen =
            self.reread(check, self.is_first_time()).await.map_err(|halt| doubt.clone().unwrap_or(halt))?;
        if unseen.is_some() {
            return Ok(doubt.or(unseen));
        }
        let since = written_at;
        let read = |flight: &super::flights::Flight| {
            flight.status.is_some() && self.tab.guard.class(&flight.request) == RequestClass::Read
        };
        let fresh =
            self.tab.documents > since.documents || self.tab.flights.since(since.flights).iter().any(read);
        if fresh && self.check_tells() {
            self.evidence = Some(Evidence::Reread);
        }
        Ok(None)
    }

    pub fn result(&mut self, outcome: Outcome<()>) -> RowResult {
        let number = self.number;
        let blank = |status| RowResult::new(number, status);
        let outputs = std::mem::take(&mut self.outputs);
        let halt = match (outcome, self.needless) {
            (Ok(()), Some(why)) => {
                return RowResult { outputs, message: why.to_owned(), ..blank(Status::Skipped) };
            }
            (Ok(()), None) => {
                let message = if self.evidence == Some(Evidence::Person) {
                    Halt::made_by_hand().message
                } else {
                    self.voice_qualms()
                };
                return RowResult {
                    outputs,
                    message,
                    evidence: self.evidence.or(Some(Evidence::Page)),
                    ..blank(Status::Done)
                };
            }
            (Err(halt), _) => {
                let is_its_own = matches!(
                    halt.reason,
                    Reason::Stopped
                        | Reason::Interrupted
                        | Reason::Storage
                        | Reason::DryRun
                        | Reason::Policy
                        | Reason::Rejected
                        | Reason::InvalidInput
                        | Reason::NeedsPerson
                        | Reason::ValueMismatch
                        | Reason::RecordAmbiguous
                );
                if is_its_own && halt.reason != Reason::Policy {
                    self.tab.strayed = None;
                }
                self.tab.strayed.clone().filter(|_| !is_its_own).unwrap_or(halt)
            }
        };
        let own = self.shared.by_hand.iter_mut().filter(|hand| hand.row == Some(number));
        let by_hand = own.map(|hand| {
            hand.row = None;
            hand.describe()
        });
        let writes: Vec<String> =
            self.written.drain(..).chain(self.in_doubt.drain(..)).chain(by_hand).collect();
        if let Some((outcome, said)) = self.met.take() {
            self.last_straw = outcome.stops.then(|| format!("The site says: {said}"));
            if writes.is_empty() {
                return RowResult {
                    outputs,
                    message: said,
                    outcome: Some(outcome.name),
                    to_do: outcome.stops,
                    ..blank(Status::Outcome)
                };
            }
        }
        let result = match halt.reason {
            _ if !writes.is_empty() => RowResult {
                writes,
                outputs,
                confirmation: halt.confirmation.map(|new| *new),
                ..blank(Status::Uncertain)
            },
            Reason::RecordMissing => {
                let Missed { wanted, near } = std::mem::take(&mut self.missed);
                RowResult { wanted, near, ..blank(Status::Halted) }
            }
            _ => RowResult { writes: std::mem::take(&mut self.rehearsed), ..blank(Status::Halted) },
        };
        result.because(halt.reason, halt.message)
    }
}
