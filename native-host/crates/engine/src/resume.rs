//! What becomes of a row whose step failed or was interrupted: whether a person is asked, and where it goes on.

use mimic_shared::run::{Advice, Need, Reason, RunEvent};
use mimic_shared::workflow::{Action, Meaning, Step};

use super::course::Turn;
use super::halt::{Halt, Outcome};
use super::handover::{Heard, Return, Watch};
use super::heal::Turnabout;
use super::row::Replay;
use super::sign_in::PLEASE_SIGN_IN;
use crate::browser::Browser;

pub enum Sequel {
    At(usize),
    /// The person has done what was left.
    Finished,
}

impl<B: Browser> Replay<'_, B> {
    /// An error ends the attempt, perhaps for another.
    pub async fn recover(&mut self, halt: Halt, turns: &[Turn], at: usize) -> Outcome<Sequel> {
        let workflow = self.workflow.clone();
        let Some(step) = turns.get(at).map(|turn| &workflow.steps[turn.index]) else { return Err(halt) };
        if halt == Halt::made_by_hand() {
            return self.after_write_by_hand(turns, at, false);
        }
        if halt != Halt::handed_back() {
            let is_settled = self.met.is_some()
                || self.mending.turnabout.is_some()
                || self.tab.guard.premature.is_some()
                || self.tab.strayed.is_some();
            if is_settled || halt.passes() || !self.in_doubt.is_empty() {
                return Err(halt);
            }
            match self.ask_for_help(step, halt).await {
                Err(halt) if halt != Halt::handed_back() => return Err(halt),
                _ => {}
            }
        }
        if self.knows_ids(step) && self.claim(step)? {
            return self.after_write_by_hand(turns, at, true);
        }
        self.find_place(turns, at).await.map(Sequel::At)
    }

    /// Whether the row has come far enough to tell its own write from another record's.
    fn knows_ids(&self, step: &Step) -> bool {
        let mut fields = step.write.iter().flat_map(|write| &write.requests).flat_map(|shape| &shape.fields);
        self.has_begun && fields.all(|field| !matches!(&field.meaning, Meaning::Reference { step, .. } if !self.references.contains_key(step)))
    }

    fn after_write_by_hand(&mut self, turns: &[Turn], at: usize, in_place: bool) -> Outcome<Sequel> {
        let matters = |step: &Step| {
            step.write.is_some()
                || step.expect.file.is_some()
                || matches!(&step.action, Action::Read { reading, .. } if reading.keep)
        };
        match (turns[at + 1..].iter().any(|turn| matters(&self.workflow.steps[turn.index])), in_place) {
            (false, _) => Ok(Sequel::Finished),
            (true, true) => Ok(Sequel::At(at + 1)),
            (true, false) => Err(Halt::new(
                Reason::Unconfirmed,
                "You made one of this row's saves yourself, and Mimic can't get to the steps after it \
                 without repeating it.",
            )),
        }
    }

    fn start_over<T>(&mut self) -> Outcome<T> {
        self.mending.turnabout = Some(Turnabout::Restart);
        Err(Halt::handed_back())
    }

    /// Gives `halt` back unless somebody has seen to it.
    async fn ask_for_help(&mut self, step: &Step, halt: Halt) -> Outcome<()> {
        if halt == Halt::signed_out()
            && self.can_sign_in()
            && self.may_restart()
            && !std::mem::replace(&mut self.signed_in_again, true)
        {
            return self.start_over();
        }
        let is_recoverable = matches!(
            halt.reason,
            Reason::NeedsPerson
                | Reason::ControlMissing
                | Reason::ControlBlocked
                | Reason::Timeout
                | Reason::Unreachable
        );
        if !is_recoverable || !self.shared.is_attended() {
            return Err(halt);
        }
        let mut wall =
            [Need::SignIn, Need::Code, Need::Captcha].into_iter().find(|wall| Halt::wall(*wall) == halt);
        if wall.is_none() && !self.tab.loading && (step.signs_in() || halt.reason == Reason::NeedsPerson) {
            wall = self.wall().await.unwrap_or_default();
        }
        if !self.may_ask(step) {
            return Err(halt);
        }
        self.questions += 1;
        // A script's request was turned away, and the page hasn't noticed.
        if wall == Some(Need::SignIn) && self.may_restart() && self.wall().await.unwrap_or_default().is_none()
        {
            self.tab.load(&self.url(&self.workflow.start)).await?;
        }
        let message = match wall {
            Some(Need::SignIn) => {
                self.shared.tell(RunEvent::Warning { message: PLEASE_SIGN_IN.to_owned() });
                self.account().map_or_else(
                    || PLEASE_SIGN_IN.to_owned(),
                    |account| format!("Sign in as {account} in the tab, and Mimic will go on."),
                )
            }
            Some(Need::Code) => {
                "The site asks for a one-time code. Enter it in the tab, and Mimic will go on.".to_owned()
            }
            Some(_) => "The site shows a CAPTCHA, which Mimic never answers. Answer it in the tab, and \
                        Mimic will go on."
                .to_owned(),
            None => format!(
                "{} The tab is yours: put that right, or finish the row, and let Mimic go on.",
                halt.message
            ),
        };
        let question = self.question(step, wall.unwrap_or(Need::Failure), message, &[(Advice::Done, true)]);
        match self
            .hear_out(step, question, None, if wall.is_some() { Watch::WallGone } else { Watch::Nothing })
            .await?
        {
            Heard::Advice(Advice::Skip) => {
                self.shared.memory.declined.insert(step.id);
                return Err(halt);
            }
            Heard::Advice(_) if wall == Some(Need::Captcha) => self.vouched = Some(step.id),
            _ => {}
        }
        if wall == Some(Need::SignIn) || (wall.is_some() && step.signs_in()) {
            self.shared.signed_in_as = self.account();
        }
        Ok(())
    }

    /// The turn to go on with. Starting over finds the record afresh, so it is preferred wherever it loses nothing.
    async fn find_place(&mut self, turns: &[Turn], at: usize) -> Outcome<usize> {
        let workflow = self.workflow.clone();
        let step_at = |place: usize| &workflow.steps[turns[place].index];
        let (step, Return { cause, navigated, .. }) = (step_at(at), self.returned);
        let may_restart = self.may_restart() || !self.has_begun;
        if may_restart
            && (!self.has_begun
                || step.signs_in()
                || self.taken.is_empty()
                || !matches!(cause, Need::Code | Need::Captcha | Need::Failure))
        {
            return self.start_over();
        }
        // The fields of this page are filled again, since they may have been changed or lost.
        let refills = |step: &Step| {
            !step.action.values().is_empty()
                && step.action.target().is_some()
                && step.write.is_none()
                && step.each.is_none()
                && !step.expect.loads_page
                && !step.signs_in()
        };
        let first = at - (0..at).rev().take_while(|place| refills(step_at(*place))).count();
        let names_record = |step: &Step| {
            !step.identity.is_empty()
                || step.action.targets().any(|target| !target.records.is_empty())
                || workflow.key_inputs().is_empty()
        };
        let is_trusted =
            |step: &Step| !navigated || matches!(cause, Need::Code | Need::Captcha) || names_record(step);
        self.tab.settle(super::seek::DRAWN / 2).await.ok();
        let is_done_for_us = step.write.is_none()
            && matches!(step.action, Action::Click { .. } | Action::Press { .. })
            && at + 1 < turns.len();
        let place = if is_trusted(step_at(first)) && self.offers_step(step_at(first)).await {
            first
        } else if is_trusted(step) && self.offers_step(step).await {
            at
        } else if is_done_for_us
            && (names_record(step_at(at + 1)) || (!navigated && step.action.inputs().next().is_none()))
            && self.offers_step(step_at(at + 1)).await
        {
            return Ok(at + 1);
        } else if may_restart {
            return self.start_over();
        } else if is_trusted(step) {
            at
        } else {
            return Err(Halt::new(
                Reason::RecordMismatch,
                "The tab has been to other pages, and this one doesn't say which record it is about.",
            ));
        };
        for step in (place..=at).rev().map(step_at) {
            if self.taken.pop_if(|(id, _)| *id == step.id).is_some() {
                self.passes.remove(&step.id);
            }
        }
        Ok(place)
    }

    async fn offers_step(&mut self, step: &Step) -> bool {
        self.shows(Some(&self.as_repaired(step))).await.is_ok_and(|(shown, _)| shown)
    }
}
