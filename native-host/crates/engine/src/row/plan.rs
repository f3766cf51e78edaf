//! The workflow as one row takes it, the row's values, and the steps that it has taken.

use std::collections::BTreeMap;
use std::sync::Arc;

use mimic_shared::template::Values;
use mimic_shared::workflow::{Step, StepId, Workflow};

use super::turns::Turn;

pub struct Plan {
    workflow: Arc<Workflow>,
    record: Values,
    values: Values,
    /// Each with the values that it was taken with.
    taken: Vec<(StepId, Values)>,
    /// Which line or value each step was last taken for.
    passes: BTreeMap<StepId, usize>,
}

impl Plan {
    pub fn new(workflow: Arc<Workflow>) -> Self {
        Self {
            workflow,
            record: Values::new(),
            values: Values::new(),
            taken: Vec::new(),
            passes: BTreeMap::new(),
        }
    }

    pub fn workflow(&self) -> &Arc<Workflow> {
        &self.workflow
    }

    pub fn steps(&self) -> &[Step] {
        &self.workflow.steps
    }

    pub fn step(&self, id: StepId) -> Option<&Step> {
        self.steps().iter().find(|step| step.id == id)
    }

    /// From 1.
    pub fn place_of(&self, id: StepId) -> usize {
        self.steps().iter().position(|step| step.id == id).map_or(0, |index| index + 1)
    }

    pub fn earlier(&self, step: &Step) -> &[Step] {
        &self.steps()[..self.place_of(step.id).saturating_sub(1)]
    }

    /// The step and those after it.
    pub fn ahead(&self, step: &Step) -> &[Step] {
        &self.steps()[self.place_of(step.id) - 1..]
    }

    /// The step before this one, among those that every row comes by.
    pub fn before(&self, step: &Step) -> Option<&Step> {
        self.earlier(step).iter().rfind(|step| !step.is_detour())
    }

    pub fn is_last(&self, step: &Step) -> bool {
        self.steps().last().is_some_and(|last| last.id == step.id)
    }

    /// The values of the whole record.
    pub fn record(&self) -> &Values {
        &self.record
    }

    /// Those, with the cells of the line in hand.
    pub fn values(&self) -> &Values {
        &self.values
    }

    pub fn use_workflow(&mut self, workflow: Arc<Workflow>) {
        self.workflow = workflow;
    }

    pub fn use_record(&mut self, record: Values) {
        (self.values, self.record) = (record.clone(), record);
    }

    /// With no turn, the values are the record's alone.
    pub fn move_to(&mut self, turn: Option<&Turn>) {
        self.values = self.record.clone();
        self.values.extend(turn.into_iter().flat_map(|turn| turn.own.clone()));
    }

    /// A value that was read from the page.
    pub fn learn(&mut self, input: &str, value: String) {
        self.values.insert(input.to_owned(), value.clone());
        self.record.insert(input.to_owned(), value);
    }

    pub fn restart(&mut self) {
        self.taken.clear();
        self.passes.clear();
    }

    /// Says whether the step was taken before, for another line.
    pub fn take(&mut self, step: StepId, pass: usize) -> bool {
        self.taken.push((step, self.values.clone()));
        self.passes.insert(step, pass).is_some()
    }

    /// If it was the last to be taken.
    pub fn take_back(&mut self, step: StepId) {
        if self.taken.pop_if(|(id, _)| *id == step).is_some() {
            self.passes.remove(&step);
        }
    }

    pub fn taken(&self) -> &[(StepId, Values)] {
        &self.taken
    }

    pub fn has_taken(&self, step: StepId) -> bool {
        self.taken.iter().any(|(id, _)| *id == step)
    }

    pub fn pass_of(&self, step: StepId) -> Option<usize> {
        self.passes.get(&step).copied()
    }
}
