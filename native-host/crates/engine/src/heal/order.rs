//! Steps that the site now wants in another order, or not at all.

use std::collections::HashSet;

use mimic_shared::export::Healer;
use mimic_shared::heal::choice::Net;
use mimic_shared::heal::meaning::leads_on;
use mimic_shared::protocol::page::{Aim, Hindrance, Look, Purpose};
use mimic_shared::record::KeyField;
use mimic_shared::trace::Pointing;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Condition, Step, StepId};

use super::stand_in::{self, StandIns};
use super::{Sought, is_known_again};
use crate::browser::Browser;
use crate::page::wait::{Wait, Wake};
use crate::row::Row;
use crate::row::repairs::{Change, Repair};
use crate::row::turns::Turn;
use crate::stop::{ControlMissing, Result, RetryAction, Stop};
use crate::timeouts;

const CONFIDENCE: f64 = 0.85;

fn is_plain(step: &Step) -> bool {
    step.write.is_none()
        && step.each.is_none()
        && step.expect.file.is_none()
        && step.expect.dialogs.is_empty()
        && step.when.iter().all(|condition| matches!(condition, Condition::Filled | Condition::Cell { .. }))
}

fn fills(step: &Step) -> bool {
    is_plain(step) && step.action.target().is_some() && step.is_field()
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

/// Whether the step only led to what is now there without it. That is then a repair.
pub(super) async fn has_vanished<B: Browser>(
    row: &mut Row<'_, B>,
    refuted: &HashSet<StepId>,
    Sought { step, target }: Sought<'_>,
) -> Result<bool> {
    let (control, ahead) = (&target.control, row.plan.ahead(step));
    let label = control.name.wording();
    let only_opens = control.tag == "summary"
        || !control.attribute("aria-haspopup").is_empty()
        || leads_on(&label)
        || wording::dismisses(&label)
        || (control.role == "tab" && StandIns::of(row, step).stakes().net == Net::Guard);
    let next = ahead[1..].iter().find(|next| !next.is_detour());
    let Some(next) = next.filter(|_| only_opens && clicks(step) && is_movable(step)) else {
        return Ok(false);
    };
    // Something must still say whose page this is: the next step, this one if it stayed on the page, or the write.
    let write = ahead.iter().find(|step| step.write.is_some()).map(|write| &write.identity);
    let confirming = [
        Some(&next.identity),
        Some(&step.identity).filter(|_| !step.expect.loads_page),
        write.filter(|_| !step.identity.is_empty()),
    ];
    let identity =
        confirming.into_iter().flatten().find(|identity| !identity.is_empty()).cloned().unwrap_or_default();
    if identity.is_empty() && !step.identity.is_empty() {
        return Ok(false);
    }
    let next = Step { identity, ..next.clone() };
    if !is_there(row, refuted, &next).await? && !is_within_reach(row, &next).await? {
        return Ok(false);
    }
    let said = [
        control.to_string(),
        "left out unless it is needed".to_owned(),
        format!("The {control} is gone, and the task goes on without it."),
    ];
    row.repair(Repair::new(step, (Healer::Local, CONFIDENCE), said, Change::Optional(Condition::Needed)));
    Ok(true)
}

async fn is_there<B: Browser>(row: &mut Row<'_, B>, refuted: &HashSet<StepId>, step: &Step) -> Result<bool> {
    let step = &row.repairs.applied_to(step);
    let Some(target) = step.action.target() else { return Ok(false) };
    let found = match row.look(target, &step.identity).await?.look {
        Look::Found(found) if !row.form.is_taken(step, found.handle) => found,
        Look::ControlMissing { changed: Some(found), .. }
            if is_known_again(row, refuted, Sought { step, target }, &found) =>
        {
            found
        }
        _ => return Ok(false),
    };
    let aim = row.tab.aim(found.handle, Purpose::Point(Pointing::Hover), None).await?;
    Ok(aim != Aim::Blocked { why: Hindrance::Disabled })
}

/// Whether the step's own control is on the page, behind something else that opens.
async fn is_within_reach<B: Browser>(row: &mut Row<'_, B>, step: &Step) -> Result<bool> {
    let Some(target) = step.action.target() else { return Ok(false) };
    let candidates = stand_in::survey(row, Sought { step, target }).await?.candidates;
    let mut hidden = candidates.iter().filter(|candidate| candidate.behind.is_some());
    Ok(hidden.any(|candidate| target.control.same_name(&candidate.found.control, row.plan.values())))
}

/// Whether the Save before an unseen "Confirm" now sends the write itself. That is then a repair, with which the
/// row is to start over.
pub(super) fn lost_confirmation<B>(row: &mut Row<'_, B>) -> bool {
    let workflow = row.plan.workflow().clone();
    let Some(during) = row.tab.gate.premature.take().filter(|_| row.heals() && row.may_restart()) else {
        return false;
    };
    let pair = workflow.steps.iter().zip(workflow.steps.iter().skip(1)).find(|(save, question)| {
        [save.id, question.id].contains(&during) && question.write.is_some() && question.when.is_empty()
    });
    let Some((save, question)) = pair else { return false };
    let (Action::Click { target }, Action::Click { target: asked }) = (&save.action, &question.action) else {
        return false;
    };
    if !clicks(save)
        || !wording::commits(&target.control.name.wording())
        || row.form.references(question.id).is_some()
    {
        return false;
    }
    let said = [
        asked.control.to_string(),
        "pressed only if the page asks".to_owned(),
        format!("The site no longer asks for the {}: the {} saves at once.", asked.control, target.control),
    ];
    let optional = Change::Optional(Condition::Offered { step: question.id, not: false });
    row.repair(Repair::new(question, (Healer::Trial, CONFIDENCE), said, optional));
    true
}

/// Only the request gate can tell that a value given on another page reached the write.
fn may_be_earlier<B>(row: &Row<'_, B>, step: &Step) -> bool {
    let targets = || row.plan.steps().iter().flat_map(|step| step.action.targets());
    let picks = |input: &str| targets().any(|target| target.key_inputs().any(|key| key == input));
    // The record that the step confirmed must still be confirmed before anything is written.
    let write = row.plan.ahead(step).iter().find(|step| step.write.is_some());
    let is_confirmed = step.identity.is_empty() || write.is_some_and(|write| !write.identity.is_empty());
    fills(step)
        && row.tab.has_debugger()
        && StandIns::of(row, step).is_carried()
        && is_confirmed
        && !step.action.inputs().any(picks)
}

#[derive(Default)]
pub struct Reordering {
    /// The row's steps that may have moved, and those of them that this attempt takes wherever they turn up.
    suspected: HashSet<StepId>,
    astray: HashSet<StepId>,
    /// Steps that this run has looked for elsewhere in the task, in vain.
    unmovable: HashSet<StepId>,
}

impl Reordering {
    pub fn forget_suspects(&mut self) {
        self.suspected.clear();
    }

    pub fn begin_attempt(&mut self) {
        self.astray = &self.suspected - &self.unmovable;
    }

    /// Has the step looked for elsewhere in the task, once in a run.
    pub(super) fn suspect<B>(&mut self, row: &Row<'_, B>, step: &Step) -> Option<RetryAction> {
        if !is_movable(step) || self.unmovable.contains(&step.id) || !self.suspected.insert(step.id) {
            return None;
        }
        self.astray.insert(step.id);
        Some(if may_be_earlier(row, step) && row.may_restart() {
            RetryAction::Restart
        } else {
            RetryAction::Rearrange
        })
    }

    /// Brings to `turns[at]` whichever step the page is ready for.
    pub(super) async fn arrange<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        refuted: &HashSet<StepId>,
        turns: &mut [Turn],
        at: usize,
    ) -> Result<()> {
        if self.astray.is_empty() {
            return Ok(());
        }
        let workflow = row.plan.workflow().clone();
        let steps: Vec<&Step> = turns.iter().map(|turn| &workflow.steps[turn.index]).collect();
        let open = (at..steps.len()).take_while(|&place| steps[place].write.is_none());
        let (astray, later): (Vec<usize>, Vec<usize>) =
            open.partition(|&place| self.astray.contains(&steps[place].id));
        let (due, anchor) = (steps[at], (at..steps.len()).find(|place| !astray.contains(place)));
        if astray.is_empty() || due.signs_in() || due.each.is_some() {
            return Ok(());
        }

        let mut wait = Wait::new();
        let is_ready = loop {
            let (is_ready, spinner) = row.shows(anchor.map(|place| steps[place])).await?;
            for &place in &astray {
                let (step, identity) = (steps[place], (place > at).then(|| due.identity.clone()));
                let here = Step {
                    identity: identity.clone().unwrap_or_else(|| step.identity.clone()),
                    ..step.clone()
                };
                if (place == at || may_be_earlier(row, step))
                    && !spinner
                    && is_there(row, refuted, &here).await?
                {
                    self.astray.remove(&step.id);
                    bring_forward(row, &mut turns[at..=place], identity);
                    return Ok(());
                }
            }
            if (is_ready && !wait.is_busy(row.tab, spinner))
                || wait.quiet(row.tab, spinner) >= timeouts::FIND_RECORD
            {
                break is_ready;
            }
            wait.pause(row.tab, Wake::Never).await?;
        };
        if astray[0] != at {
            return Ok(());
        }
        for place in later {
            if fills(steps[place]) && is_movable(steps[place]) && is_there(row, refuted, steps[place]).await?
            {
                bring_forward(row, &mut turns[at..=place], None);
                return Ok(());
            }
        }
        let is_gated = StandIns::of(row, due).stakes().net == Net::Guard;
        if let Some(place) = anchor.filter(|&place| is_ready && clicks(steps[place]) && is_gated) {
            bring_forward(row, &mut turns[at..=place], None);
            return Ok(());
        }
        self.unmovable.extend(self.astray.drain());
        if row.repairs.all().iter().any(|repair| matches!(repair.change, Change::Move { .. }))
            && row.may_restart()
        {
            return Err(Stop::from(ControlMissing::LostPlace).or_retry(Some(RetryAction::Restart)));
        }
        Ok(())
    }
}

/// Makes the last of the turns the first.
fn bring_forward<B>(row: &mut Row<'_, B>, turns: &mut [Turn], identity: Option<Vec<KeyField>>) {
    let [first, .., last] = &*turns else { return };
    let (step, before) = (&row.plan.steps()[last.index], &row.plan.steps()[first.index]);
    let name = |step: &Step| {
        let place = || format!("step {}", row.plan.place_of(step.id));
        step.action.target().map_or_else(place, |target| target.control.to_string())
    };
    let (moved, passed) = (name(step), name(before));
    let said = [
        format!("{moved} after the {passed}"),
        format!("{moved} before the {passed}"),
        format!("The {moved} now comes before the {passed}."),
    ];
    let doubted = identity.is_some();
    let repair =
        Repair::new(step, (Healer::Local, CONFIDENCE), said, Change::Move { before: before.id, identity });
    row.repair(repair.doubted_if(doubted));
    turns.rotate_right(1);
}
