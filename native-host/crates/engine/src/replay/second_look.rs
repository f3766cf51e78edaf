//! Settles a doubt about a write by finding the record again, and reading the fields that the row set.

use std::collections::BTreeMap;

use mimic_shared::export::Healer;
use mimic_shared::protocol::page::State;
use mimic_shared::template::Template;
use mimic_shared::workflow::{Action, Step, StepId, Workflow};

use super::{Progress, Replay};
use crate::browser::Browser;
use crate::row::repairs::{Change, Repair};
use crate::row::turns::Turn;
use crate::step::StepRunner;
use crate::stop::{Result, Stop};

/// Whether the task has one write, which sets fields of a record that can be found again.
pub fn can_look_again(workflow: &Workflow) -> bool {
    let mut writes = workflow.steps.iter().filter(|step| step.write.is_some());
    let (Some(write), None) = (writes.next(), writes.next()) else { return false };
    let has_record =
        !workflow.key_inputs().is_empty() || workflow.steps.iter().any(|step| step.prefilled > 1);
    has_record && workflow.steps.iter().any(|step| step.sets_field_of(write))
}

impl<B: Browser> Replay<'_, B> {
    /// Gives `doubt` back unless the record shows the row. A record that doesn't is no proof of the opposite:
    /// the form may be one that adds something, and is always blank.
    pub(super) async fn settle_by_looking(
        &mut self,
        doubt: Stop,
        Progress { turns, last_write, .. }: &Progress,
    ) -> Result<()> {
        let (row, workflow) = (&mut self.row, self.workflow.clone());
        let Some(write_at) = last_write.filter(|_| !row.run.options().here && can_look_again(&workflow))
        else {
            return Err(doubt);
        };
        let (steps, write) = (row.plan.steps(), row.plan.steps()[turns[write_at].index].clone());
        let has_all_it_needs = |turn: &Turn| match &steps[turn.index] {
            Step { action: Action::Read { reading, .. }, .. } => {
                !reading.keep || row.outputs.contains_key(&reading.name)
            }
            step => step.expect.file.is_none(),
        };
        let fields = || steps.iter().filter(|step| step.sets_field_of(&write));
        let entered = |step: &Step| Some((step.id, row.form.entered(step.id)?.state.clone()));
        // A field that held its value already, or that was emptied, would look the same after a lost write.
        let could_tell = |step: &Step| {
            step.action
                .values()
                .iter()
                .flat_map(Template::inputs)
                .any(|input| !row.form.unchanged.has_input(input))
                && entered(step).is_some_and(|(_, state)| state != State::Text(String::new()))
        };
        if !turns[write_at + 1..].iter().all(has_all_it_needs) || !fields().any(could_tell) {
            return Err(doubt);
        }
        let set = fields().filter_map(entered).collect();
        let kept = (std::mem::take(&mut row.writes), row.outputs.clone());
        let shows_row = self.read_fields(&turns[..=write_at], &set).await;
        (self.row.writes, self.row.outputs) = kept;
        match shows_row {
            Ok(true) => self.row.writes.confirm_by_looking(),
            Err(stop) if stop.ends_work() => return Err(stop),
            _ => return Err(doubt),
        }
        if let Some(new) = doubt.new_confirmation() {
            let banner = new.message.wording();
            let said = [
                "the confirmation".to_owned(),
                format!("also \"{banner}\""),
                format!("The site said \"{banner}\", and the record showed the row."),
            ];
            self.row.repair(Repair::new(
                &write,
                (Healer::Local, 1.0),
                said,
                Change::Confirmation(new.message.clone()),
            ));
        }
        Ok(())
    }

    /// Takes the row's steps once more, but reads each field in place of setting it.
    async fn read_fields(&mut self, turns: &[Turn], set: &BTreeMap<StepId, State>) -> Result<bool> {
        let workflow = self.row.plan.workflow().clone();
        let last = turns.iter().rposition(|turn| set.contains_key(&workflow.steps[turn.index].id));
        let mut progress =
            Progress { turns: turns[..last.map_or(0, |last| last + 1)].to_vec(), ..Progress::default() };
        self.begin(&[]).await?;
        while let Some(turn) = progress.turns.get(progress.at) {
            let step = &self.row.repairs.applied_to(&workflow.steps[turn.index]);
            let (Some(entered), Some(target)) = (set.get(&step.id), step.action.target()) else {
                self.advance(&mut progress).await?;
                continue;
            };
            let found =
                StepRunner { row: &mut self.row, services: self.services, step }.find_loaded(target).await?;
            if !self.row.read(step, &found).await?.is_some_and(|now| entered.survives_as(&now)) {
                return Ok(false);
            }
            progress.at += 1;
        }
        Ok(true)
    }
}
