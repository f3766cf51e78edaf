//! What a row does when a step can't go on: the rungs of healing, cheapest first. Records are never healed.

mod consult;
mod detour;
mod explore;
mod gates;
mod learn;
mod order;
mod person;
mod repair;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use mimic_shared::control::Control;
use mimic_shared::export::Healer;
use mimic_shared::heal::choice::{self, Choice};
use mimic_shared::heal::meaning::Kinship;
use mimic_shared::protocol::page::{Found, Handle, Look, PageReply, PageRequest};
use mimic_shared::protocol::survey::{Candidate, Survey};
use mimic_shared::run::Reason;
use mimic_shared::wording;
use mimic_shared::workflow::{Step, StepId, Target};

use super::halt::{Halt, Outcome};
use super::row::Replay;
use crate::browser::Browser;
pub use repair::Change;
use repair::Repair;

/// What a run has found out, so that no row pays for it again.
#[derive(Default)]
pub struct Memory {
    consulted: HashMap<StepId, Result<consult::Pick, String>>,
    /// Steps whose stand-in the guard turned down.
    refuted: HashSet<StepId>,
    /// Steps that the model has looked for a way to.
    explored: HashSet<StepId>,
    /// Steps that were looked for elsewhere in the task, in vain.
    unmovable: HashSet<StepId>,
    /// Steps that the person had no answer for.
    pub declined: HashSet<StepId>,
    /// What a person has shown in a row that then failed for a reason of its own.
    advised: Vec<Repair>,
    /// The person's word on held repairs, by what they say.
    approved: HashMap<String, bool>,
}

/// A row's repairs, and what they mean for its course.
#[derive(Default)]
pub struct Mending {
    repairs: Vec<Repair>,
    /// Steps that may have moved, and those of them that this attempt takes wherever their controls turn up.
    suspected: HashSet<StepId>,
    astray: HashSet<StepId>,
    /// Set together with an error, which then doesn't end the row.
    pub turnabout: Option<Turnabout>,
    announced: Vec<(StepId, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turnabout {
    LeaveOut,
    Rearrange,
    Restart,
}

/// One search for a step's control.
#[derive(Default)]
pub struct Search {
    /// The learned steps that have been taken.
    taken: Vec<StepId>,
    tried: Vec<Handle>,
    /// What has been pressed, and would be learned if the control turned up.
    trail: Vec<detour::Press>,
    /// Whether the page has been given its time already.
    hurried: bool,
}

impl Search {
    pub fn patience(&self, usual: Duration) -> Duration {
        if self.hurried { super::seek::DRAWN } else { usual }
    }
}

pub enum Recovery {
    Found(Box<Found>),
    LookAgain,
}

impl<B: Browser> Replay<'_, B> {
    fn heals(&self) -> bool {
        !self.shared.run.job().options.no_heal
    }

    pub async fn survey(&mut self, step: &Step, target: &Target, covered: Option<Handle>) -> Outcome<Survey> {
        let request = PageRequest::Survey {
            target: Box::new(target.clone()),
            identity: step.identity.clone(),
            values: self.values.clone(),
            covered,
        };
        let PageReply::Survey(mut survey) = self.tab.ask(request).await? else {
            return Ok(Survey::default());
        };
        survey.candidates.retain(|candidate| {
            self.may_try(step, target, &candidate.found)
                && !self.is_another_steps(step, target, &candidate.found)
        });
        Ok(survey)
    }

    /// The page shows no record, or another. The record is never healed, but a notice in its place can be got
    /// past, and the step may have become needless or have moved. `is_unnamed` means that the control is there,
    /// with nothing where the record's key should be.
    pub async fn recover_record(
        &mut self,
        step: &Step,
        target: &Target,
        search: &mut Search,
        halt: Halt,
        is_unnamed: bool,
    ) -> Outcome<Recovery> {
        if !self.heals() {
            return Err(halt);
        }
        let obstacle = self
            .survey(step, target, None)
            .await?
            .obstacle
            .filter(|obstacle| !self.is_the_tasks(obstacle) && !wording::finds_nothing(&obstacle.text));
        let Some(obstacle) = obstacle else {
            // A link may now lead straight to the page that this step led to.
            if halt.reason == Reason::RecordMismatch
                && step.expect.loads_page
                && matches!(self.look(target, &[]).await?.0, Look::ControlMissing { changed: None, .. })
                && self.has_vanished(step, target).await?
            {
                return Err(halt);
            }
            // A field that has left its dialog is no longer under the record's name.
            if is_unnamed
                && step.action.target().is_some_and(|target| target.control.in_dialog)
                && !step.action.values().is_empty()
            {
                self.suspect_order(step);
            }
            return Err(halt);
        };
        if self.get_past(&obstacle, search).await? {
            return Ok(Recovery::LookAgain);
        }
        let halt =
            Halt::new(Reason::NeedsPerson, format!("{} {}", halt.message, detour::unanswerable(&obstacle)));
        self.ask_for_steps(step, target, None, halt).await
    }

    pub async fn recover_control(
        &mut self,
        step: &Step,
        target: &Target,
        changed: Option<Found>,
        search: &mut Search,
    ) -> Outcome<Recovery> {
        let control = Control {
            name: target.control.name.show(&self.values).as_str().into(),
            ..target.control.clone()
        };
        let says = self.page_says();
        let missing = |more: &str| {
            Halt::new(Reason::ControlMissing, format!("The page has no {control}. {more}{says}").trim_end())
        };
        // On a page that the workflow wasn't shown, only a notice may be got past.
        if self.page_ruling() != crate::policy::Ruling::Safe {
            let obstacle = if self.heals() { self.survey(step, target, None).await?.obstacle } else { None };
            if let Some(obstacle) = obstacle
                && self.get_past(&obstacle, search).await?
            {
                return Ok(Recovery::LookAgain);
            }
            self.clear_page(step).await?;
        }
        let moved = changed.filter(|found| {
            step.write.is_none()
                && found.control.same_name(&target.control, &self.values)
                && self.is_known_again(step, target, found)
        });
        if let Some(found) = moved {
            return Ok(Recovery::Found(Box::new(self.adopt_plainly(step, target, found))));
        }
        if !self.heals() {
            return Err(missing("Teach the task again if the site has changed."));
        }
        if self.lost_confirmation() {
            return Err(missing(""));
        }

        let survey = self.survey(step, target, None).await?;
        let mut more = String::new();
        if !self.shared.memory.refuted.contains(&step.id) {
            if let Some(recovery) = self.unaided(step, target, &survey, search).await? {
                return Ok(recovery);
            }
            if self.mending.turnabout.is_some() {
                return Err(missing(""));
            }
            match self.consult(step, target, &survey).await? {
                Ok((candidate, choice, why)) => {
                    if let Some(recovery) =
                        self.reach(step, target, &candidate, &choice, &why, search).await?
                    {
                        return Ok(recovery);
                    }
                }
                Err(why) => more = why,
            }
        }
        if self.explore_way(step, target).await? {
            search.trail.clear();
            return Ok(Recovery::LookAgain);
        }
        if let Some(obstacle) = &survey.obstacle {
            more = detour::unanswerable(obstacle);
        }
        let best = survey.candidates.into_iter().find(|candidate| candidate.behind.is_none());
        search.trail.clear();
        self.ask_for_control(step, target, best, missing(""), missing(&more)).await
    }

    /// All that needs neither a model nor a person. What the words support comes before what only the guard can vouch for.
    async fn unaided(
        &mut self,
        step: &Step,
        target: &Target,
        survey: &Survey,
        search: &mut Search,
    ) -> Outcome<Option<Recovery>> {
        let choice = choice::choose(target, &survey.candidates, self.stakes(step), &self.values)
            .filter(|_| self.may_stand_in(step, target));
        let worded = choice.as_ref().filter(|choice| choice.kinship >= Kinship::Akin);
        // Words that are merely akin count for less than a step's having become needless.
        let is_merely_akin = worded.is_some_and(|choice| choice.kinship == Kinship::Akin);
        if is_merely_akin && self.has_vanished(step, target).await? {
            return Ok(None);
        }
        if let Some(choice) = worded
            && let Some(recovery) =
                self.reach(step, target, &survey.candidates[choice.place], choice, choice.why, search).await?
        {
            return Ok(Some(recovery));
        }
        let unworded = choice.filter(|choice| choice.kinship < Kinship::Akin);
        if let Some(obstacle) = &survey.obstacle
            && !self.is_the_tasks(obstacle)
        {
            return Ok(self.get_past(obstacle, search).await?.then_some(Recovery::LookAgain));
        }
        if !is_merely_akin && self.has_vanished(step, target).await? {
            return Ok(None);
        }
        // What a menu has just brought into view may be the control under another name.
        let is_revealed = search.trail.iter().any(detour::Press::opens);
        if !(is_revealed && unworded.is_some()) && self.explore(target, &survey.openers, search).await? {
            return Ok(Some(Recovery::LookAgain));
        }
        if let Some(choice) =
            unworded.filter(|choice| step.write.is_some() || !is_revealed || choice.by == Healer::Local)
        {
            return self
                .reach(step, target, &survey.candidates[choice.place], &choice, choice.why, search)
                .await;
        }
        self.suspect_order(step);
        Ok(None)
    }

    /// Takes the candidate, or the next step towards it.
    async fn reach(
        &mut self,
        step: &Step,
        target: &Target,
        candidate: &Candidate,
        choice: &Choice,
        why: &str,
        search: &mut Search,
    ) -> Outcome<Option<Recovery>> {
        if let Some(opener) = &candidate.behind {
            return Ok(self.open_up(opener, search).await?.then_some(Recovery::LookAgain));
        }
        self.adopt(
            step,
            target,
            &candidate.found,
            Some(&candidate.surroundings),
            (choice.by, choice.confidence),
            why,
        );
        Ok(Some(Recovery::Found(Box::new(candidate.found.clone()))))
    }

    /// Whether the row should start over, after an attempt that wrote nothing.
    pub fn has_second_thoughts(&mut self, halt: &mut Halt) -> bool {
        if self.lost_confirmation() || self.mending.turnabout == Some(Turnabout::Restart) {
            self.mending.turnabout = None;
            return true;
        }
        if halt.reason != Reason::GuardMismatch {
            return false;
        }
        let Some(refuted) = self.refute() else { return false };
        halt.message = format!("{} {refuted}", halt.message);
        self.may_restart() && self.shared.is_attended()
    }

    pub fn may_restart(&self) -> bool {
        !self.shared.run.job().options.here && self.written.is_empty() && self.in_doubt.is_empty()
    }
}
