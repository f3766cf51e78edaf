//! What a row does when a step can't go on: the rungs of healing, cheapest first. Records are never healed.

pub mod adopt;
pub mod detour;
mod learn;
mod model;
pub mod order;
mod person;
mod stand_in;

use std::collections::HashSet;

use mimic_shared::control::Control;
use mimic_shared::export::Healer;
use mimic_shared::heal::choice::{self, Choice};
use mimic_shared::heal::meaning::Kinship;
use mimic_shared::protocol::page::{Found, Look};
use mimic_shared::protocol::survey::{Candidate, Survey};
use mimic_shared::wording;
use mimic_shared::workflow::{Step, StepId, Target};

use crate::browser::Browser;
use crate::find;
use crate::handover::{Person, Until, approval};
use crate::policy::Ruling;
use crate::row::turns::Turn;
use crate::row::{Row, policy};
use crate::stop::{ControlMissing, NeedsPerson, RecordMissing, Result, RetryAction, Stop};
use detour::Detours;
use learn::Learning;
use model::ModelHelp;
use order::Reordering;
use stand_in::StandIns;

const SIGNED_OUT: &str = "You seem to be signed out. If the task needs your account, sign in and try again.";

/// A step and the control that it is looking for.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub step: &'a Step,
    pub target: &'a Target,
}

pub enum Recovery {
    Found(Box<Found>),
    LookAgain,
    Retry(RetryAction),
}

/// What one tab's healing has found out, so that no row pays for it again.
#[derive(Default)]
pub struct Healing {
    pub reordering: Reordering,
    pub learning: Learning,
    pub model: ModelHelp,
    /// Steps whose stand-in the request gate turned down.
    refuted: HashSet<StepId>,
}

impl Healing {
    /// The first rung: a control that kept its name or a stable attribute, and stands where it stood.
    pub fn is_plainly<B>(&self, row: &Row<'_, B>, sought: Sought<'_>, found: &Found) -> bool {
        found.control.in_dialog == sought.target.control.in_dialog
            && is_known_again(row, &self.refuted, sought, found)
    }

    /// The page shows no record, or another. The record is never healed, but a notice in its place can be got
    /// past, and the step may have become needless or have moved. `is_unnamed` means that the control is there,
    /// with nothing where the record's key should be.
    pub async fn recover_record<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &mut Person,
        sought @ Sought { step, target }: Sought<'_>,
        detours: &mut Detours,
        stop: Stop,
        is_unnamed: bool,
    ) -> Result<Recovery> {
        if !row.run.heals() {
            return Err(stop);
        }
        let obstacle = row.survey(step, target, None).await?.obstacle;
        let obstacle = obstacle.filter(|obstacle| {
            !detour::is_the_tasks(&row.plan, obstacle) && !wording::finds_nothing(&obstacle.text)
        });
        let Some(obstacle) = obstacle else {
            // A link may now lead straight to the page that this step led to.
            if matches!(stop, Stop::RecordMismatch(_))
                && step.expect.loads_page
                && matches!(row.look(target, &[]).await?.look, Look::ControlMissing { changed: None, .. })
                && order::has_vanished(row, &self.refuted, sought).await?
            {
                return Err(stop.or_retry(Some(RetryAction::LeaveStepOut)));
            }
            // A field that has left its dialog is no longer under the record's name.
            let has_left_dialog = is_unnamed
                && step.is_field()
                && step.action.target().is_some_and(|target| target.control.in_dialog);
            return Err(stop.or_retry(has_left_dialog.then(|| self.suspect_order(row, step)).flatten()));
        };
        if detours.get_past(row, &obstacle).await? {
            return Ok(Recovery::LookAgain);
        }
        let stop = NeedsPerson::Notice { stop: Box::new(stop), notice: obstacle.text };
        person::ask_for_steps(row, person, step, Until::Found(target), stop.into()).await
    }

    /// The control stays covered or disabled.
    pub async fn recover_blocked<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &mut Person,
        Sought { step, target }: Sought<'_>,
        found: &Found,
        stop: Stop,
    ) -> Result<()> {
        if !row.heals() {
            return Err(stop);
        }
        if row.survey(step, target, Some(found.handle)).await?.obstacle.is_none() {
            return Err(stop.or_retry(self.suspect_order(row, step)));
        }
        person::ask_for_steps(row, person, step, Until::Uncovered(target, found.handle), stop).await.map(drop)
    }

    /// `changed` is a control that has kept something of the missing one.
    pub async fn recover_control<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &mut Person,
        sought @ Sought { step, target }: Sought<'_>,
        changed: Option<Found>,
        detours: &mut Detours,
    ) -> Result<Recovery> {
        let control = Control {
            name: target.control.name.show(row.plan.values()).as_str().into(),
            ..target.control.clone()
        };
        let says = row.page_says();
        let missing = |advice: &str| -> Stop {
            ControlMissing::Control {
                control: control.to_string(),
                advice: advice.to_owned(),
                says: says.clone(),
            }
            .into()
        };
        if row.may_blame_page() {
            return Err(missing(""));
        }
        // On a page that the workflow wasn't shown, only a notice may be got past.
        if policy::page_ruling(row) != Ruling::Safe {
            if row.run.heals()
                && let Some(obstacle) = row.survey(step, target, None).await?.obstacle
                && detours.get_past(row, &obstacle).await?
            {
                return Ok(Recovery::LookAgain);
            }
            approval::check_page(row, person, step).await?;
        }
        let has_moved = |found: &Found| {
            step.write.is_none()
                && found.control.same_name(&target.control, row.plan.values())
                && is_known_again(row, &self.refuted, sought, found)
        };
        if let Some(found) = changed.filter(has_moved) {
            adopt::plainly(row, sought, &found);
            return Ok(Recovery::Found(Box::new(found)));
        }
        if !row.run.heals() {
            return Err(missing("Teach the task again if the site has changed."));
        }
        if order::lost_confirmation(row) {
            return Err(missing("").or_retry(Some(RetryAction::Restart)));
        }

        let survey = stand_in::survey(row, sought).await?;
        let mut advice = String::new();
        if !self.refuted.contains(&step.id) {
            let mut recovery = self.unaided(row, sought, &survey, detours).await?;
            // No control is worth looking for on a page that isn't the record's.
            if recovery.is_none() && survey.lacks_record && survey.obstacle.is_none() {
                return Err(find::no_page(row, step));
            }
            if recovery.is_none() {
                match self.model.consult(row, sought, &survey).await? {
                    Ok((candidate, choice, why)) => {
                        recovery = reach(row, sought, &candidate, &choice, &why, detours).await?;
                    }
                    Err(why) => advice = why,
                }
            }
            match recovery {
                Some(Recovery::Retry(action)) => return Err(missing("").or_retry(Some(action))),
                Some(recovery) => return Ok(recovery),
                None => {}
            }
        }
        detours.forget_way();
        if self.model.explore(row, sought).await? {
            return Ok(Recovery::LookAgain);
        }
        if let Some(obstacle) = &survey.obstacle {
            advice = NeedsPerson::unanswered(&obstacle.text);
        }
        if let Some(sought_for) = find::fruitless_search(row, sought.step) {
            return Err(Stop::from(RecordMissing::Search(sought_for)));
        }
        let best = survey.candidates.into_iter().find(|candidate| candidate.behind.is_none());
        let hint = if survey.is_for_visitors { SIGNED_OUT } else { "" };
        let stop = missing(format!("{hint} {advice}").trim());
        person::ask_for_control(row, person, sought, best, missing(hint).to_string(), stop).await
    }

    /// All that needs neither a model nor a person. What the words support comes before what only the request gate
    /// can vouch for.
    async fn unaided<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        sought @ Sought { step, target }: Sought<'_>,
        survey: &Survey,
        detours: &mut Detours,
    ) -> Result<Option<Recovery>> {
        let stand_ins = StandIns::of(row, step);
        let choice = choice::choose(target, &survey.candidates, stand_ins.stakes(), row.plan.values())
            .filter(|_| stand_ins.are_allowed(target));
        let worded = choice.as_ref().filter(|choice| choice.kinship >= Kinship::Akin);
        let leave_out = Ok(Some(Recovery::Retry(RetryAction::LeaveStepOut)));
        // Words that are merely akin count for less than a step's having become needless.
        let is_merely_akin = worded.is_some_and(|choice| choice.kinship == Kinship::Akin);
        if is_merely_akin && order::has_vanished(row, &self.refuted, sought).await? {
            return leave_out;
        }
        if let Some(choice) = worded
            && let Some(recovery) =
                reach(row, sought, &survey.candidates[choice.place], choice, choice.why, detours).await?
        {
            return Ok(Some(recovery));
        }
        let unworded = choice.filter(|choice| choice.kinship < Kinship::Akin);
        if let Some(obstacle) =
            survey.obstacle.as_ref().filter(|obstacle| !detour::is_the_tasks(&row.plan, obstacle))
        {
            return Ok(detours.get_past(row, obstacle).await?.then_some(Recovery::LookAgain));
        }
        if !is_merely_akin && order::has_vanished(row, &self.refuted, sought).await? {
            return leave_out;
        }
        // What a menu has just brought into view may be the control under another name.
        let is_revealed = detours.has_opened();
        if !(is_revealed && unworded.is_some()) && detours.explore(row, target, &survey.openers).await? {
            return Ok(Some(Recovery::LookAgain));
        }
        match unworded.filter(|choice| step.write.is_some() || !is_revealed || choice.by == Healer::Local) {
            Some(choice) => {
                reach(row, sought, &survey.candidates[choice.place], &choice, choice.why, detours).await
            }
            None => Ok(self.suspect_order(row, step).map(Recovery::Retry)),
        }
    }

    fn suspect_order<B>(&mut self, row: &Row<'_, B>, step: &Step) -> Option<RetryAction> {
        (!self.refuted.contains(&step.id)).then(|| self.reordering.suspect(row, step))?
    }

    pub async fn arrange<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        turns: &mut [Turn],
        at: usize,
    ) -> Result<()> {
        self.reordering.arrange(row, &self.refuted, turns, at).await
    }

    /// After an attempt that wrote nothing, gives the stop back unless the row should start over.
    pub fn reconsider<B>(&mut self, row: &mut Row<'_, B>, person: &Person, stop: Stop) -> Result<()> {
        if order::lost_confirmation(row) || matches!(stop, Stop::Retry(RetryAction::Restart, _)) {
            return Ok(());
        }
        if !matches!(stop, Stop::Stray(_)) {
            return Err(stop);
        }
        let doubted = row.repairs.take_doubted();
        self.refuted.extend(doubted.iter().map(|repair| repair.heal.step));
        self.learning.forget_advice();
        self.reordering.forget_suspects();
        if doubted.is_empty() {
            Err(stop)
        } else if row.may_restart() && person.is_attending() {
            Ok(())
        } else {
            let tried = doubted.iter().map(|repair| format!("{} for {}", repair.heal.to, repair.heal.from));
            Err(Stop::AfterTrying(Box::new(stop), tried.collect()))
        }
    }
}

fn is_known_again<B>(row: &Row<'_, B>, refuted: &HashSet<StepId>, sought: Sought<'_>, found: &Found) -> bool {
    !refuted.contains(&sought.step.id) && StandIns::of(row, sought.step).is_same_control(sought.target, found)
}

/// Takes the candidate, or the next step towards it.
async fn reach<B: Browser>(
    row: &mut Row<'_, B>,
    sought: Sought<'_>,
    candidate: &Candidate,
    choice: &Choice,
    why: &str,
    detours: &mut Detours,
) -> Result<Option<Recovery>> {
    if let Some(opener) = &candidate.behind {
        return Ok(detours.open_up(row, opener).await?.then_some(Recovery::LookAgain));
    }
    Ok(Some(adopt::candidate(row, sought, candidate, (choice.by, choice.confidence), why)))
}
