//! What a step is going to ask the page, so that the tab can ask all of it at once. A wrong guess costs only time:
//! each step still asks its own questions, and makes its own checks of the answers.

use mimic_shared::protocol::page::{Found, PageRequest, Purpose};
use mimic_shared::protocol::panel::Hold;
use mimic_shared::workflow::{Action, Condition, Step, Target};

use super::row::Replay;
use crate::browser::Browser;
use crate::policy::Ruling;

pub fn is_field(step: &Step) -> bool {
    !step.action.values().is_empty()
}

impl<B: Browser> Replay<'_, B> {
    /// From the look for a step's control up to its input.
    pub fn before_input(&self, step: &Step, target: &Target) -> Vec<PageRequest> {
        if self.tab.is_inside || target.frame.is_some() || target.line.is_some() {
            return Vec::new();
        }
        let mut questions = vec![PageRequest::Look {
            target: Box::new(target.clone()),
            identity: step.identity.clone(),
            values: self.values.clone(),
        }];
        // A list that is still being fetched, or may hold a namesake, has more to answer first.
        if target.records.is_empty() || !(self.tab.flights.pending() || self.goes_by_name(target)) {
            questions.extend(self.about_found(step));
        }
        questions
    }

    /// What is asked about the control once it is found. A write is aimed by itself, last of all.
    pub fn about_found(&self, step: &Step) -> Vec<PageRequest> {
        let purpose = match step.action {
            Action::Type { adds, .. } => Some(Purpose::typing(adds)),
            Action::Click { .. } | Action::Tick { .. } => Some(Purpose::Click),
            Action::Press { .. } | Action::Choose { .. } => Some(Purpose::Press),
            _ => None,
        };
        let read = (is_field(step) && self.reads_first(step)).then_some(PageRequest::ReadFound);
        let wall = step.write.is_some().then_some(PageRequest::Wall);
        let aim = purpose.filter(|_| self.is_free(step)).map(|purpose| PageRequest::AimFound { purpose });
        [read, wall, aim].into_iter().flatten().collect()
    }

    /// Aiming moves the focus and scrolls, so it waits for any step that could still be left out, refused or held.
    fn is_free(&self, step: &Step) -> bool {
        step.write.is_none()
            && step.each.is_none()
            && (step.when.is_empty()
                || step.action.values().iter().all(|value| !value.show(&self.values).is_empty()))
            && self.tab.policy.veto.is_none()
            && *self.shared.hold.borrow() == Hold::Free
            && self.page_ruling() == Ruling::Safe
    }

    /// The value is read back. If the step sets nothing off, the next one begins at once.
    pub fn after_input(&self, step: &Step, found: &Found) -> Vec<PageRequest> {
        let mut questions =
            Vec::from_iter(is_field(step).then_some(PageRequest::Read { handle: found.handle }));
        let is_quiet = step.write.is_none() && !step.expect.loads_page && step.expect.fetches.is_empty();
        let next = self.workflow.steps.get(self.place(step)).filter(|next| {
            is_quiet
                && !self.leaves_field(next)
                && next.when.iter().all(|condition| *condition == Condition::Filled)
        });
        let target = next.and_then(|next| next.action.target()).filter(|target| target.records.is_empty());
        if let Some((next, target)) = next.zip(target) {
            questions.extend(self.before_input(next, target));
        }
        questions
    }

    /// A write's answer is judged by the page. After the last one the saved record is looked for there.
    pub fn after_write(&self, step: &Step) -> Vec<PageRequest> {
        let is_last = self.workflow.steps.last().is_some_and(|last| last.id == step.id);
        let check = self.own_check().filter(|_| is_last && step.expect.loads_page);
        let reread = check.into_iter().flat_map(|check| {
            [PageRequest::Outlook, PageRequest::Check { check: Box::new(check), values: self.record.clone() }]
        });
        std::iter::once(PageRequest::Outlook).chain(reread).collect()
    }
}
