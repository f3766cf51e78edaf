//! What a row has put into the page, and the ids that its controls carried.

use std::collections::BTreeMap;

use mimic_judge::expectation::Given;
use mimic_shared::protocol::page::{Entered, Handle, State};
use mimic_shared::trace::References;
use mimic_shared::workflow::{Condition, Step, StepId, Write};

use super::Plan;
use super::additions::Additions;
use super::save_warnings::SaveWarnings;
use super::unchanged::Unchanged;

/// What a repeated step left behind on an earlier line.
struct Earlier {
    step: StepId,
    references: References,
    entered: Option<Entered>,
}

#[derive(Default)]
pub struct Form {
    pub additions: Additions,
    pub warnings: SaveWarnings,
    pub unchanged: Unchanged,
    entered: BTreeMap<StepId, Entered>,
    references: BTreeMap<StepId, References>,
    earlier: Vec<Earlier>,
    /// The names under which a form would send the boxes that the steps have set.
    boxes: BTreeMap<StepId, String>,
    /// Where values were read that no record of a list holds.
    read: Vec<Handle>,
}

impl Form {
    pub fn restart(&mut self) {
        (self.entered, self.references, self.earlier, self.warnings, self.read) = Default::default();
    }

    /// Sets aside what the step entered for the line before.
    pub fn begin_line(&mut self, step: &Step) {
        let is_on_line = step.action.target().is_some_and(|target| target.line.is_some());
        let entered = self.entered.remove(&step.id).filter(|_| is_on_line);
        let earlier = |references| Earlier { step: step.id, references, entered };
        self.earlier.extend(self.references.remove(&step.id).map(earlier));
    }

    pub fn enter(&mut self, step: StepId, handle: Handle, state: State) {
        self.entered.insert(step, Entered { handle, state });
    }

    pub fn entered(&self, step: StepId) -> Option<&Entered> {
        self.entered.get(&step)
    }

    /// What the write's form must still hold: first what `steps` entered, in their order, and then earlier lines.
    pub fn held_for(&self, write: &Write) -> (Vec<StepId>, Vec<Entered>) {
        let own = write.holds.iter().filter_map(|id| Some((*id, self.entered(*id)?.clone())));
        let (steps, mut entered): (Vec<_>, Vec<_>) = own.unzip();
        let lines = self.earlier.iter().filter(|earlier| write.holds.contains(&earlier.step));
        entered.extend(lines.filter_map(|earlier| earlier.entered.clone()));
        (steps, entered)
    }

    pub fn is_of_earlier_line(&self, field: Handle) -> bool {
        self.earlier.iter().flat_map(|earlier| &earlier.entered).any(|entered| entered.handle == field)
    }

    /// Whether the step enters something, and another step or line has filled that field already.
    pub fn is_taken(&self, step: &Step, field: Handle) -> bool {
        let by_other = self.entered.iter().any(|(id, entered)| *id != step.id && entered.handle == field);
        !step.action.values().is_empty() && (by_other || self.is_of_earlier_line(field))
    }

    pub fn note_read(&mut self, spot: Handle) {
        self.read.push(spot);
    }

    pub fn read(&self) -> &[Handle] {
        &self.read
    }

    pub fn name_box(&mut self, step: StepId, name: &str) {
        self.boxes.insert(step, name.to_owned());
    }

    pub fn set_references(&mut self, step: StepId, references: References) {
        self.references.insert(step, references);
    }

    pub fn add_references(&mut self, step: StepId, more: impl IntoIterator<Item = (String, String)>) {
        self.references.entry(step).or_default().extend(more);
    }

    /// `None` until the step's control has been found.
    pub fn references(&self, step: StepId) -> Option<&References> {
        self.references.get(&step)
    }

    /// Every id that a control carried, with its step.
    pub fn ids(&self) -> impl Iterator<Item = (StepId, &String)> {
        self.references.iter().flat_map(|(step, carried)| carried.values().map(|id| (*step, id)))
    }

    /// A write that is repeated is only about its own line.
    pub(super) fn given<'a>(&'a self, plan: &'a Plan, write: &Step, doubted: Vec<StepId>) -> Given<'a> {
        let is_whole = write.each.is_none();
        let earlier =
            self.earlier.iter().filter(|_| is_whole).map(|earlier| (earlier.step, &earlier.references));
        let once =
            |step: &&Step| step.when.contains(&Condition::Once) && step.action.inputs().next().is_none();
        let taken =
            plan.taken().iter().map(|(id, values)| (*id, if is_whole { values } else { plan.values() }));
        let mut taken: Vec<_> =
            taken.chain(plan.steps().iter().filter(once).map(|step| (step.id, plan.values()))).collect();
        if !is_whole {
            taken.sort_by_key(|(id, _)| *id);
            taken.dedup_by_key(|(id, _)| *id);
        }
        Given {
            values: plan.values(),
            taken,
            references: earlier.chain(self.references.iter().map(|(id, own)| (*id, own))).collect(),
            boxes: &self.boxes,
            added_to: self.additions.wholes(),
            doubted,
            unchanged: self.unchanged.steps(),
        }
    }
}
