//! Steps that the site now wants in another order, or not at all.

use mimic_shared::export::Healer;
use mimic_shared::heal::choice::Net;
use mimic_shared::heal::meaning::leads_on;
use mimic_shared::protocol::page::{Aim, DISABLED, Look, PageReply, PageRequest, Purpose};
use mimic_shared::record::KeyField;
use mimic_shared::trace::Pointing;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Condition, Step, Target};

use super::Turnabout;
use super::repair::Change;
use crate::browser::Browser;
use crate::course::Turn;
use crate::halt::{Halt, Outcome};
use crate::patience::Patience;
use crate::row::Replay;
use crate::seek::RECORD;

fn is_plain(step: &Step) -> bool {
    step.write.is_none()
        && step.each.is_none()
        && step.expect.file.is_none()
        && step.expect.dialogs.is_empty()
        && step.when.iter().all(|condition| matches!(condition, Condition::Filled | Condition::Cell { .. }))
}

fn fills(step: &Step) -> bool {
    is_plain(step) && step.action.target().is_some() && !step.action.values().is_empty()
}

fn clicks(step: &Step) -> bool {
    is_plain(step) && matches!(step.action, Action::Click { .. })
}

/// A step that picks a record is never moved.
fn is_movable(step: &Step) -> bool {
    (fills(step) || clicks(step))
        && step.action.target().is_some_and(|target| {
            target.records.is_empty() && (fills(step) || !target.control.name.is_bound())
        })
}

impl<B: Browser> Replay<'_, B> {
    /// Whether the step only led to what is now there without it.
    pub(super) async fn has_vanished(&mut self, step: &Step, target: &Target) -> Outcome<bool> {
        let control = &target.control;
        let label = control.name.wording();
        let only_opens = control.tag == "summary"
            || !control.attribute("aria-haspopup").is_empty()
            || leads_on(&label)
            || wording::dismisses(&label)
            || (control.role == "tab" && self.stakes(step).net == Net::Guard);
        let next = self.ahead(step)[1..].iter().find(|next| !next.is_detour()).cloned();
        let Some(next) = next.filter(|_| only_opens && clicks(step) && is_movable(step)) else {
            return Ok(false);
        };
        // Something must still say whose page this is: the next step, this one if it stayed on the page, or the write.
        let write = self.ahead(step).iter().find(|step| step.write.is_some()).map(|write| &write.identity);
        let confirming = [
            Some(&next.identity),
            Some(&step.identity).filter(|_| !step.expect.loads_page),
            write.filter(|_| !step.identity.is_empty()),
        ];
        let identity = confirming
            .into_iter()
            .flatten()
            .find(|identity| !identity.is_empty())
            .cloned()
            .unwrap_or_default();
        if identity.is_empty() && !step.identity.is_empty() {
            return Ok(false);
        }
        let next = Step { identity, ..next };
        if !self.is_there(&next).await? && !self.is_within_reach(&next).await? {
            return Ok(false);
        }
        let said = [
            control.to_string(),
            "left out unless it is needed".to_owned(),
            format!("The {control} is gone, and the task goes on without it."),
        ];
        self.note(step, (Healer::Local, 0.85), said, Change::Optional(Condition::Needed), false);
        self.mending.turnabout = Some(Turnabout::LeaveOut);
        Ok(true)
    }

    async fn is_there(&mut self, step: &Step) -> Outcome<bool> {
        let step = self.as_repaired(step);
        let Some(target) = step.action.target() else { return Ok(false) };
        let found = match self.look(target, &step.identity).await?.0 {
            Look::Found(found) if !self.is_taken(&step, &found) => found,
            Look::ControlMissing { changed: Some(found), .. }
                if self.is_known_again(&step, target, &found) =>
            {
                found
            }
            _ => return Ok(false),
        };
        let request = PageRequest::Aim {
            handle: found.handle,
            purpose: Purpose::Point(Pointing::Hover),
            entered: Vec::new(),
            writes: false,
        };
        Ok(
            !matches!(self.tab.ask_this(request).await?, Some(PageReply::Aim(Aim::Blocked { why })) if why == DISABLED),
        )
    }

    /// Whether the step's own control is on the page, behind something else that opens.
    async fn is_within_reach(&mut self, step: &Step) -> Outcome<bool> {
        let Some(target) = step.action.target() else { return Ok(false) };
        let candidates = self.survey(step, target, None).await?.candidates;
        Ok(candidates.iter().any(|candidate| {
            candidate.behind.is_some() && target.control.same_name(&candidate.found.control, &self.values)
        }))
    }

    /// Whether the Save before an unseen "Confirm" now sends the write itself. The row then starts over.
    pub(super) fn lost_confirmation(&mut self) -> bool {
        let workflow = self.workflow.clone();
        let Some(during) = self.tab.guard.premature.take().filter(|_| self.heals() && self.may_restart())
        else {
            return false;
        };
        let pair = workflow.steps.windows(2).find(|pair| {
            (pair[0].id == during || pair[1].id == during)
                && pair[1].write.is_some()
                && pair[1].when.is_empty()
        });
        let Some(
            [
                save @ Step { action: Action::Click { target }, .. },
                question @ Step { action: Action::Click { target: asked }, .. },
            ],
        ) = pair
        else {
            return false;
        };
        if !clicks(save)
            || !wording::commits(&target.control.name.wording())
            || self.references.contains_key(&question.id)
        {
            return false;
        }
        let reason = format!(
            "The site no longer asks for the {}: the {} saves at once.",
            asked.control, target.control
        );
        let optional = Change::Optional(Condition::Offered { step: question.id, not: false });
        self.note(
            question,
            (Healer::Trial, 0.85),
            [asked.control.to_string(), "pressed only if the page asks".to_owned(), reason],
            optional,
            false,
        );
        self.mending.turnabout = Some(Turnabout::Restart);
        true
    }

    /// Looks for the step elsewhere in the task, once in a run.
    pub(super) fn suspect_order(&mut self, step: &Step) {
        let memory = &self.shared.memory;
        let is_settled = memory.unmovable.contains(&step.id) || memory.refuted.contains(&step.id);
        if !self.heals() || !is_movable(step) || is_settled || !self.mending.suspected.insert(step.id) {
            return;
        }
        self.mending.astray.insert(step.id);
        self.mending.turnabout = Some(if self.may_be_earlier(step) && self.may_restart() {
            Turnabout::Restart
        } else {
            Turnabout::Rearrange
        });
    }

    /// Only the guard can tell that a value given on another page reached the write.
    fn may_be_earlier(&self, step: &Step) -> bool {
        let picks = |input: &str| {
            self.workflow
                .steps
                .iter()
                .flat_map(|step| step.action.targets())
                .any(|target| target.key_inputs().any(|key| key == input))
        };
        // The record that the step confirmed must still be confirmed before anything is written.
        let write = self.ahead(step).iter().find(|step| step.write.is_some());
        let is_confirmed = step.identity.is_empty() || write.is_some_and(|write| !write.identity.is_empty());
        fills(step)
            && self.tab.has_debugger
            && self.is_carried(step)
            && is_confirmed
            && !step.action.inputs().any(picks)
    }

    /// Brings to `turns[at]` whichever step the page is ready for.
    pub async fn arrange(&mut self, turns: &mut [Turn], at: usize) -> Outcome<()> {
        if self.mending.astray.is_empty() {
            return Ok(());
        }
        let workflow = self.workflow.clone();
        let step_at = |turns: &[Turn], place: usize| &workflow.steps[turns[place].index];
        let open = (at..turns.len()).take_while(|&place| step_at(turns, place).write.is_none());
        let (astray, later): (Vec<usize>, Vec<usize>) =
            open.partition(|&place| self.mending.astray.contains(&step_at(turns, place).id));
        let (due, anchor) = (step_at(turns, at), (at..turns.len()).find(|place| !astray.contains(place)));
        if astray.is_empty() || due.signs_in() || due.each.is_some() {
            return Ok(());
        }

        let is_due = astray[0] == at;
        let mut patience = Patience::new();
        let is_ready = loop {
            self.tab.heed_stop()?;
            let (is_ready, busy) = self.shows(anchor.map(|place| step_at(turns, place))).await?;
            for &place in &astray {
                let step = step_at(turns, place);
                let identity = (place > at).then(|| due.identity.clone());
                let here = Step {
                    identity: identity.clone().unwrap_or_else(|| step.identity.clone()),
                    ..step.clone()
                };
                if (place == at || self.may_be_earlier(step)) && !busy && self.is_there(&here).await? {
                    self.mending.astray.remove(&step.id);
                    self.bring_forward(turns, place, at, identity);
                    return Ok(());
                }
            }
            if (is_ready && !patience.is_busy(self.tab, busy)) || patience.quiet(self.tab, busy) >= RECORD {
                break is_ready;
            }
            self.tab.change(f64::MAX, 50).await?;
        };
        if !is_due {
            return Ok(());
        }
        for &place in &later {
            if fills(step_at(turns, place))
                && is_movable(step_at(turns, place))
                && self.is_there(step_at(turns, place)).await?
            {
                self.bring_forward(turns, place, at, None);
                return Ok(());
            }
        }
        if let Some(place) = anchor
            .filter(|&place| is_ready && clicks(step_at(turns, place)) && self.stakes(due).net == Net::Guard)
        {
            self.bring_forward(turns, place, at, None);
            return Ok(());
        }
        self.shared.memory.unmovable.extend(self.mending.astray.drain());
        let has_strayed =
            self.mending.repairs.iter().any(|repair| matches!(repair.change, Change::Move { .. }));
        if has_strayed && self.may_restart() {
            self.mending.turnabout = Some(Turnabout::Restart);
            return Err(Halt::lost_place());
        }
        Ok(())
    }

    fn bring_forward(&mut self, turns: &mut [Turn], from: usize, to: usize, identity: Option<Vec<KeyField>>) {
        if from == to {
            return;
        }
        let workflow = self.workflow.clone();
        let (step, before) = (&workflow.steps[turns[from].index], &workflow.steps[turns[to].index]);
        let name = |step: &Step| {
            step.action
                .target()
                .map_or_else(|| format!("step {}", self.place(step)), |target| target.control.to_string())
        };
        let (moved, passed) = (name(step), name(before));
        let said = [
            format!("{moved} after the {passed}"),
            format!("{moved} before the {passed}"),
            format!("The {moved} now comes before the {passed}."),
        ];
        let doubted = identity.is_some();
        self.note(step, (Healer::Local, 0.85), said, Change::Move { before: before.id, identity }, doubted);
        turns[to..=from].rotate_right(1);
    }
}
