//! How a row ends, and what may be claimed for it.

use mimic_judge::class::RequestClass;
use mimic_shared::run::{Evidence, Reason, RowResult, Status};
use mimic_shared::text::find_phrase;
use mimic_shared::workflow::{Condition, Step, Workflow};

use super::{Progress, Replay};
use crate::browser::Browser;
use crate::page::network_log::Exchange;
use crate::page::wait;
use crate::row::repairs::Repairs;
use crate::row::{outcomes, replaced};
use crate::stop::{
    ControlMissing, InvalidInput, Refused, Result, Stop, Unconfirmed, Unreachable, ValueMismatch,
};
use crate::timeouts;
use crate::write::check;

pub enum Success {
    Done,
    CellsSaveNothing,
    PageSavesNothing,
    FormLeftUnsaved,
    HasItsFile,
}

pub struct Ending {
    pub result: RowResult,
    pub stop: Option<Stop>,
    pub repairs: Repairs,
    /// What ends the batch, whatever became of the row.
    pub ends_batch: Option<Stop>,
    /// Whether the tab shows the page on which it ended.
    pub has_begun: bool,
}

impl Ending {
    pub fn before_beginning(row: usize, stop: Stop) -> Self {
        let result = RowResult::new(row, Status::Halted).because(stop.reason(), stop.to_string());
        Self { result, stop: Some(stop), repairs: Repairs::default(), ends_batch: None, has_begun: false }
    }
}

/// Whether the stop says more than that the site had led out of bounds before it.
fn is_its_own_cause(stop: &Stop) -> bool {
    matches!(
        stop,
        Stop::Stopped(_)
            | Stop::Interrupted(_)
            | Stop::Storage(_)
            | Stop::DryRun(_)
            | Stop::Forbidden(_)
            | Stop::Refused(_)
            | Stop::Repeat(_)
            | Stop::Outcome { .. }
            | Stop::InvalidInput(_)
            | Stop::NeedsPerson(_)
            | Stop::ValueMismatch(_)
            | Stop::RecordAmbiguous(_)
    )
}

/// Whether the task ends by filling in a field, and has saved and kept nothing.
fn leaves_form_unsaved(workflow: &Workflow) -> bool {
    workflow.steps.last().is_some_and(Step::is_field) && !workflow.steps.iter().any(Step::has_result)
}

/// Of inputs with a phrase each, the one whose phrase comes first in `said`.
fn first_mentioned<'a>(said: &str, phrases: impl Iterator<Item = (&'a str, String)>) -> Option<&'a str> {
    let mentioned = phrases.filter_map(|(input, phrase)| Some((find_phrase(said, &phrase)?, input)));
    mentioned.min_by_key(|(place, _)| *place).map(|(_, input)| input)
}

impl<B: Browser> Replay<'_, B> {
    /// Makes sure that something was saved, and looks at it. Gives any doubt that then remains about the last write.
    pub(super) async fn conclude(&mut self, progress: &Progress) -> Result<Result<Success>> {
        let (row, doubt) = (&mut self.row, progress.doubt.clone());
        if !row.plan.workflow().outcomes.is_empty() && row.writes.are_none() {
            wait::for_rest(row.tab, timeouts::RENDER / 4).await?;
            outcomes::heed(row, None, None).await?;
        }
        let saves = || row.plan.steps().iter().filter(|step| step.write.is_some());
        let each_row = |step: &&Step| !step.when.contains(&Condition::Once);
        if saves().any(|step| each_row(&step))
            && !row.writes.has_saved()
            && !saves().any(|step| row.plan.has_taken(step.id))
        {
            let mut conditions = saves().filter(each_row).flat_map(|step| &step.when);
            if conditions.any(|condition| matches!(condition, Condition::Offered { .. })) {
                return Err(ControlMissing::Save.into());
            }
            let failed =
                row.tab.network.since(0).iter().find(|exchange| exchange.is_page() && exchange.has_failed());
            return match failed.and_then(|page| page.status) {
                Some(status) => Err(Unreachable::ErrorPage(status).into()),
                None => Ok(Ok(Success::PageSavesNothing)),
            };
        }
        if leaves_form_unsaved(row.plan.workflow()) {
            return Ok(Ok(Success::FormLeftUnsaved));
        }
        row.plan.move_to(None);
        let Some(check) = check::for_row(&row.plan) else { return Ok(doubt.map_or(Ok(Success::Done), Err)) };
        if let Some(unseen) = check::look(row, check).await.map_err(|stop| doubt.clone().unwrap_or(stop))? {
            return Ok(Err(doubt.unwrap_or(unseen)));
        }
        let is_read = |exchange: &Exchange| {
            exchange.status.is_some() && row.tab.gate.class(&exchange.request) == RequestClass::Read
        };
        let is_fresh = row.tab.has_loaded_since(progress.written_at)
            || row.tab.requests(progress.written_at).any(is_read);
        if is_fresh && check::can_tell(row) {
            row.writes.confirm_by_looking();
        }
        Ok(Ok(Success::Done))
    }

    pub(super) fn end(mut self, ended: Result<Success>) -> Ending {
        let (mut result, stop) = match ended {
            Ok(success) => (self.succeeded(&success), None),
            Err(stop) => {
                let stop = self.cause(stop);
                (self.failed(&stop), Some(stop))
            }
        };
        if matches!(result.status, Status::Done | Status::Uncertain) {
            result.before = replaced::for_result(&self.row);
        }
        if result.status == Status::Done || result.reason == Some(Reason::DryRun) {
            result.repairs = self
                .row
                .repairs
                .all()
                .iter()
                .map(|repair| repair.told(self.row.plan.place_of(repair.heal.step)))
                .collect();
        }
        result.input = stop
            .as_ref()
            .filter(|_| result.status == Status::Halted)
            .and_then(|stop| self.input_behind(stop));
        let ends_batch = self.row.outcomes.take_batch_end();
        Ending { result, stop, repairs: self.row.repairs, ends_batch, has_begun: self.has_begun }
    }

    fn succeeded(&mut self, success: &Success) -> RowResult {
        let row = &mut self.row;
        let skipped = |why: &str| (Status::Skipped, None, why.to_owned());
        let evidence = row.writes.evidence().or(Some(Evidence::Page));
        let (status, evidence, message) = match (success, row.form.warnings.said()) {
            (Success::CellsSaveNothing, _) => skipped("Its cells leave out every step that saves."),
            (Success::PageSavesNothing, _) => {
                skipped("What the page shows leaves out every step that saves.")
            }
            (Success::FormLeftUnsaved, _) => {
                let why = "The task fills in a form, but no step saves it. Nothing was stored.";
                row.events.warn_once(why);
                skipped(why)
            }
            (Success::HasItsFile, _) => skipped("The folder already has its file."),
            _ if evidence == Some(Evidence::Person) => {
                (Status::Done, evidence, Unconfirmed::SavedByHand.to_string())
            }
            (_, []) => (Status::Done, evidence, String::new()),
            (_, said) => {
                row.events.warn_once(
                    "The page complained about an entry, and the site saved it all the same. The results quote it \
                     for each such row.",
                );
                (Status::Done, evidence, format!("It was saved, although the page said: {}", said.join(" ")))
            }
        };
        RowResult {
            outputs: std::mem::take(&mut row.outputs),
            evidence,
            message,
            ..RowResult::new(row.number, status)
        }
    }

    /// The input whose cell the stop or the site names, or else the one that the failed step was using.
    fn input_behind(&self, stop: &Stop) -> Option<String> {
        let of_step = || {
            let step = self.row.plan.step(self.row.plan.taken().last()?.0)?;
            let identity = step.identity.iter().flat_map(|field| field.value.inputs());
            step.action.inputs().chain(identity).next()
        };
        let cells = || self.row.plan.values().iter();
        let input = match stop {
            Stop::InvalidInput(InvalidInput::File { cell, .. }) => {
                cells().find(|(_, own)| *own == cell).map(|(input, _)| input.as_str())
            }
            Stop::Refused(Refused::Said(said)) => {
                let labelled =
                    self.row.plan.steps().iter().filter(|step| step.is_field()).filter_map(|step| {
                        Some((step.action.inputs().next()?, step.action.target()?.control.label()))
                    });
                let named = cells().map(|(input, _)| (input.as_str(), input.clone()));
                first_mentioned(said, labelled.chain(named)).or_else(|| {
                    first_mentioned(said, cells().map(|(input, cell)| (input.as_str(), cell.clone())))
                })
            }
            Stop::InvalidInput(invalid) => invalid.input(),
            Stop::RecordMissing(_)
            | Stop::RecordAmbiguous(_)
            | Stop::ControlMissing(ControlMissing::Option { .. })
            | Stop::ValueMismatch(ValueMismatch::NotKept { .. } | ValueMismatch::NotTaken { .. }) => {
                of_step()
            }
            _ => None,
        };
        input.filter(|input| self.row.run.job().inputs.iter().any(|own| own == input)).map(str::to_owned)
    }

    fn cause(&mut self, stop: Stop) -> Stop {
        let stop = if let Stop::Retry(_, otherwise) = stop { *otherwise } else { stop };
        if !is_its_own_cause(&stop) {
            return self.row.tab.strayed.clone().unwrap_or(stop);
        }
        if !matches!(stop, Stop::Forbidden(_)) {
            self.row.tab.strayed = None;
        }
        stop
    }

    fn failed(&mut self, stop: &Stop) -> RowResult {
        let (row, services) = (&mut self.row, &mut *self.services);
        let writes: Vec<String> =
            row.writes.all().cloned().chain(services.person.saves.charge_to(row.number)).collect();
        let (blank, outputs) =
            (|status| RowResult::new(row.number, status), std::mem::take(&mut row.outputs));
        let result = match stop {
            _ if !writes.is_empty() => RowResult {
                writes,
                outputs,
                confirmation: stop.new_confirmation().cloned().map(Box::new),
                ..blank(Status::Uncertain)
            },
            Stop::Outcome { outcome, said, .. } => {
                let (message, name) = (said.clone(), Some(outcome.name.clone()));
                return RowResult {
                    outputs,
                    message,
                    outcome: name,
                    to_do: outcome.stops,
                    ..blank(Status::Outcome)
                };
            }
            Stop::Repeat(repeat) => return repeat.result(row.number),
            Stop::RecordMissing(_) => {
                let (wanted, near) = services.finder.near_matches.take();
                RowResult { wanted, near, ..blank(Status::Halted) }
            }
            _ => RowResult { writes: row.writes.rehearsed().to_vec(), ..blank(Status::Halted) },
        };
        result.because(stop.reason(), stop.to_string())
    }
}
