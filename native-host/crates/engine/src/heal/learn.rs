//! What becomes of a row's repairs: a version of the workflow, one that waits for approval, or nothing.

use std::collections::HashMap;
use std::sync::Arc;

use mimic_shared::export::{Cause, Healer};
use mimic_shared::run::{Advice, Need, Status};
use mimic_shared::workflow::{Step, Workflow};

use super::model::ModelHelp;
use crate::browser::Browser;
use crate::handover::{Ask, Heard, Person};
use crate::replay::Ending;
use crate::row::Row;
use crate::row::repairs::{Repair, Repairs};
use crate::run::context::RunContext;
use crate::run::events::Events;
use crate::stop::{NeedsPerson, Result, Stop};

fn reasons<'a>(repairs: impl Iterator<Item = &'a Repair>) -> String {
    repairs.map(|repair| repair.reason.as_str()).collect::<Vec<_>>().join(" ")
}

#[derive(Default)]
pub struct Learning {
    /// What a person has shown in a row that then failed for a reason of its own.
    advised: Vec<Repair>,
    /// The person's word on held repairs, by what they say.
    approved: HashMap<String, bool>,
}

impl Learning {
    pub(super) fn forget_advice(&mut self) {
        self.advised.clear();
    }

    /// The workflow for a row's next attempt, with the repairs that decide which steps it takes.
    pub fn for_attempt(&self, mut workflow: Arc<Workflow>, repairs: &mut Repairs) -> Arc<Workflow> {
        self.advised
            .iter()
            .chain(repairs.restart())
            .for_each(|repair| repair.apply(Arc::make_mut(&mut workflow)));
        workflow
    }

    /// What the repairs that wait for approval say, if any do.
    fn held(&self, run: &RunContext, repairs: &Repairs) -> Option<String> {
        let reason = reasons(repairs.all().iter().filter(|repair| repair.heal.by != Healer::Person));
        (run.settings.hold_heals && !reason.is_empty() && self.approved.get(&reason) != Some(&true))
            .then_some(reason)
    }

    /// With the setting that holds heals, no write goes out on a repair that nobody has approved.
    pub async fn await_approval<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &mut Person,
        step: &Step,
    ) -> Result<()> {
        let Some(reason) = self.held(row.run, &row.repairs).filter(|_| !row.run.options().dry_run) else {
            return Ok(());
        };
        if person.is_attending() && !self.approved.contains_key(&reason) {
            let ask =
                Ask::new(Need::Repair, format!("{reason} Save the row with this repair?"), [Advice::Accept]);
            let is_approved = matches!(person.ask(row, step, ask).await?, Heard::Advice(Advice::Accept));
            self.approved.insert(reason, is_approved);
            person.heed_changes()?;
        }
        let Some(repairs) = self.held(row.run, &row.repairs) else { return Ok(()) };
        person.ask_no_more();
        Err(NeedsPerson::RepairHeld { repairs, workflow: row.run.job().workflow_name.clone() }.into())
    }

    /// Makes a version of the repairs if their row succeeded, and gives how many were put to use.
    pub fn learn(
        &mut self,
        run: &RunContext,
        events: &mut Events,
        model: &mut ModelHelp,
        workflow: &mut Arc<Workflow>,
        Ending { result, stop, repairs, .. }: &Ending,
    ) -> anyhow::Result<usize> {
        let (is_done, is_rehearsed) = (result.status == Status::Done, matches!(stop, Some(Stop::DryRun(_))));
        let is_held = self.held(run, repairs).is_some()
            && (is_done || matches!(stop, Some(Stop::NeedsPerson(NeedsPerson::RepairHeld { .. }))));
        if !is_done && !is_rehearsed && !is_held {
            let stands = !matches!(stop, Some(Stop::Stray(_) | Stop::AfterTrying(..)));
            self.advised.extend(
                repairs.all().iter().filter(|repair| stands && repair.heal.by == Healer::Person).cloned(),
            );
            return Ok(0);
        }
        let repairs = [&self.advised, repairs.all()].concat();
        if repairs.is_empty() {
            return Ok(0);
        }
        let apply = |workflow: &mut Workflow| repairs.iter().for_each(|repair| repair.apply(workflow));
        let (id, reason) = (&run.job().workflow, reasons(repairs.iter()));
        let heals = repairs.iter().map(|repair| repair.heal.clone()).collect();
        if is_held {
            run.store.library().hold(id, &reason, heals, apply)?;
            if is_done {
                events.warn_once(&format!(
                    "{reason} That repair waits for your approval before it becomes a version."
                ));
            }
            return Ok(0);
        }
        apply(Arc::make_mut(workflow));
        self.advised.clear();
        for repair in &repairs {
            model.forget(repair.heal.step);
        }
        if !is_rehearsed {
            run.store.library().revise(id, Cause::Healed, &reason, heals, apply)?;
        }
        Ok(repairs.len())
    }
}
