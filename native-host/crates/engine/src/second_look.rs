//! Settles a doubt about a write by finding the record again, and reading the fields that the row set.

use std::collections::BTreeMap;

use mimic_shared::export::Healer;
use mimic_shared::protocol::page::{Entered, State};
use mimic_shared::run::{Evidence, NewConfirmation, Reason};
use mimic_shared::template::Template;
use mimic_shared::workflow::{Action, Step, StepId, Target, Workflow};

use super::attempt::Progress;
use super::course::Turn;
use super::halt::{Halt, Outcome};
use super::heal::Change;
use super::row::Replay;
use crate::browser::Browser;

/// Whether the step sets a field that the write saves, and doesn't say which record is meant.
fn sets_field(step: &Step, write: &Step) -> bool {
    let is_field = matches!(step.action, Action::Type { .. } | Action::Choose { .. } | Action::Tick { .. });
    let picks = |target: &Target| {
        matches!(step.action, Action::Tick { .. })
            && target.key_inputs().next().is_some()
            && step.id != write.id
    };
    write.saves(step) && is_field && step.each.is_none() && !step.action.target().is_some_and(picks)
}

/// Whether the task has one write, which sets fields of a record that can be found again.
pub fn can_look_again(workflow: &Workflow) -> bool {
    let mut writes = workflow.steps.iter().filter(|step| step.write.is_some());
    let (Some(write), None) = (writes.next(), writes.next()) else { return false };
    let has_record =
        !workflow.key_inputs().is_empty() || workflow.steps.iter().any(|step| step.prefilled > 1);
    has_record && workflow.steps.iter().any(|step| sets_field(step, write))
}

impl<B: Browser> Replay<'_, B> {
    /// Gives `doubt` back unless the record shows the row. A record that doesn't is no proof of the opposite:
    /// the form may be one that adds something, and is always blank.
    pub async fn settle_by_looking(&mut self, doubt: Halt, turns: &[Turn], write_at: usize) -> Outcome<()> {
        let workflow = self.workflow.clone();
        let write = &workflow.steps[turns[write_at].index];
        let has_all_it_needs = |turn: &Turn| match &workflow.steps[turn.index] {
            Step { action: Action::Read { reading, .. }, .. } => {
                !reading.keep || self.outputs.contains_key(&reading.name)
            }
            step => step.expect.file.is_none(),
        };
        let mut set = self.entered.clone();
        set.retain(|id, _| workflow.steps.iter().any(|step| step.id == *id && sets_field(step, write)));
        if self.shared.run.job().options.here
            || !can_look_again(&workflow)
            || !turns[write_at + 1..].iter().all(has_all_it_needs)
            || !self.could_tell(&set)
        {
            return Err(doubt);
        }

        let kept = (self.written.split_off(0), self.in_doubt.split_off(0), self.outputs.clone());
        let shows_row = self.read_fields(&turns[..=write_at], &set).await;
        (self.written, self.in_doubt, self.outputs) = kept;
        match shows_row {
            Ok(true) => {}
            Err(halt) if matches!(halt.reason, Reason::Stopped | Reason::Interrupted) => return Err(halt),
            _ => return Err(doubt),
        }
        self.evidence = Some(Evidence::Reread);
        if let Some(NewConfirmation { message, .. }) = doubt.confirmation.map(|new| *new) {
            let banner = message.wording();
            let said = [
                "the confirmation".to_owned(),
                format!("also \"{banner}\""),
                format!("The site said \"{banner}\", and the record showed the row."),
            ];
            self.note(write, (Healer::Local, 1.0), said, Change::Confirmation(message), false);
        }
        Ok(())
    }

    /// A field that held its value already, or that was emptied, would look the same after a lost write.
    fn could_tell(&self, set: &BTreeMap<StepId, Entered>) -> bool {
        let is_changed = |step: &Step| {
            let mut inputs = step.action.values().iter().flat_map(Template::inputs).peekable();
            let is_known_to_differ =
                inputs.peek().is_some() && inputs.any(|input| !self.unchanged.iter().any(|old| old == input));
            is_known_to_differ
                && set.get(&step.id).is_some_and(|entered| entered.state != State::Text(String::new()))
        };
        self.workflow.steps.iter().any(is_changed)
    }

    /// Takes the row's steps once more, but reads each field in place of setting it.
    async fn read_fields(&mut self, turns: &[Turn], set: &BTreeMap<StepId, Entered>) -> Outcome<bool> {
        let workflow = self.workflow.clone();
        let count = turns
            .iter()
            .rposition(|turn| set.contains_key(&workflow.steps[turn.index].id))
            .map_or(0, |last| last + 1);
        let mut progress = Progress::through(turns[..count].to_vec());
        self.begin().await?;
        while let Some(turn) = progress.due() {
            let step = self.as_repaired(&workflow.steps[turn.index]);
            let (Some(entered), Some(target)) = (set.get(&step.id), step.action.target()) else {
                self.advance(&mut progress).await?;
                continue;
            };
            let mut found = self.find(&step, target).await?;
            if self.await_form(&step, target, &found).await? {
                found = self.find(&step, target).await?;
            }
            if !self.read(&step, &found).await?.is_some_and(|now| entered.state.survives_as(&now)) {
                return Ok(false);
            }
            progress.pass();
        }
        Ok(true)
    }
}
