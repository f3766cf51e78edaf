//! What becomes of a row whose step failed or was interrupted: whether a person is asked, and where it goes on.

use mimic_shared::run::{Advice, Need};
use mimic_shared::workflow::{Action, Meaning, Step};

use super::{Replay, Services};
use crate::browser::Browser;
use crate::handover::{Ask, Handback, Heard, Until};
use crate::page::wait;
use crate::row::turns::Turn;
use crate::session::expiry;
use crate::stop::{NeedsPerson, RecordMismatch, Result, RetryAction, Stop, Unconfirmed};
use crate::{session, timeouts};

const PLEASE_SIGN_IN: &str = "The site asks you to sign in. Do so in the tab, and Mimic will go on.";
const MAY_BE_SIGNED_OUT: &str = "The site didn't allow this, which often means that you have been signed out. Nothing was saved. Sign in again in the tab, and let Mimic go on.";
const HANDED_BACK: Stop = Stop::NeedsPerson(NeedsPerson::HandedBack);

pub enum Resume {
    At(usize),
    /// The person has done what was left.
    Finished,
}

fn start_over<T>() -> Result<T> {
    Err(HANDED_BACK.or_retry(Some(RetryAction::Restart)))
}

impl<B: Browser> Replay<'_, B> {
    /// An error ends the attempt, perhaps for another.
    pub(super) async fn recover(&mut self, stop: Stop, turns: &[Turn], at: usize) -> Result<Resume> {
        let (workflow, tab) = (self.row.plan.workflow().clone(), &self.row.tab);
        let Some(step) = turns.get(at).map(|turn| &workflow.steps[turn.index]) else { return Err(stop) };
        let is_settled = tab.gate.premature.is_some() || tab.strayed.is_some() || self.row.writes.has_doubt();
        match stop {
            Stop::Unconfirmed(Unconfirmed::SavedByHand) => return self.after_save_by_hand(turns, at, false),
            Stop::NeedsPerson(NeedsPerson::HandedBack) => {}
            _ if is_settled || stop.is_transient() || tab.is_throttled || self.row.may_blame_page() => {
                return Err(stop);
            }
            _ if self.row.may_restart() && expiry::was_forbidden(&self.row, &stop) => {
                return self.after_forbidding(step, stop).await;
            }
            _ => self
                .ask_for_help(step, stop)
                .await
                .or_else(|stop| if stop == HANDED_BACK { Ok(()) } else { Err(stop) })?,
        }
        if self.knows_ids(step) && self.services.person.saves.claim(&mut self.row, step)? {
            return self.after_save_by_hand(turns, at, true);
        }
        self.find_place(turns, at).await.map(Resume::At)
    }

    /// Nothing is saved, so the first page can show whether the session has run out. If it doesn't, a person can.
    async fn after_forbidding(&mut self, step: &Step, stop: Stop) -> Result<Resume> {
        let (row, Services { session, person, .. }) = (&mut self.row, &mut *self.services);
        if !session.expiry.is_suspected(row.number) {
            return Err(stop);
        }
        self.has_begun = false;
        let is_loaded = row.tab.load(&row.url(&self.workflow.start)).await.is_ok()
            && wait::for_rest(row.tab, timeouts::RENDER).await.is_ok();
        if is_loaded && row.tab.barrier().await? == Some(Need::SignIn) {
            self.ask_for_help(step, NeedsPerson::Barrier(Need::SignIn).into()).await?;
        } else if !person.is_attending() {
            return Err(stop);
        } else if let Heard::Advice(Advice::Skip) = person
            .ask(row, step, Ask::new(Need::SignIn, MAY_BE_SIGNED_OUT.to_owned(), [Advice::Done]))
            .await?
        {
            session.expiry.excuse();
            return Err(stop);
        }
        start_over()
    }

    /// Whether the row has come far enough to tell its own write from another record's.
    fn knows_ids(&self, step: &Step) -> bool {
        let mut fields = step.write.iter().flat_map(|write| &write.requests).flat_map(|shape| &shape.fields);
        let is_unknown = |meaning: &Meaning| matches!(meaning, Meaning::Reference { step, .. } if self.row.form.references(*step).is_none());
        self.has_begun && !fields.any(|field| is_unknown(&field.meaning))
    }

    fn after_save_by_hand(&self, turns: &[Turn], at: usize, is_in_place: bool) -> Result<Resume> {
        let mut rest = turns[at + 1..].iter().map(|turn| &self.row.plan.steps()[turn.index]);
        match (rest.any(Step::has_result), is_in_place) {
            (false, _) => Ok(Resume::Finished),
            (true, true) => Ok(Resume::At(at + 1)),
            (true, false) => Err(Unconfirmed::PartlyByHand.into()),
        }
    }

    /// Gives `stop` back unless somebody has seen to it.
    async fn ask_for_help(&mut self, step: &Step, stop: Stop) -> Result<()> {
        let (row, services) = (&mut self.row, &mut *self.services);
        let mut barrier = match &stop {
            Stop::NeedsPerson(NeedsPerson::Barrier(need)) => Some(*need),
            Stop::NeedsPerson(_)
            | Stop::ControlMissing(_)
            | Stop::ControlBlocked(_)
            | Stop::Timeout(_)
            | Stop::Unreachable(_) => None,
            _ => return Err(stop),
        };
        if barrier == Some(Need::SignIn)
            && services.session.secrets.can_sign_in(row)
            && row.may_restart()
            && !std::mem::replace(&mut self.has_signed_in_again, true)
        {
            return start_over();
        }
        if !services.person.will_ask(step) {
            return Err(stop);
        }
        if barrier.is_none()
            && !row.tab.is_loading()
            && (step.signs_in() || matches!(stop, Stop::NeedsPerson(_)))
        {
            barrier = row.tab.barrier().await.unwrap_or_default();
        }
        // A script's request was turned away, and the page hasn't noticed.
        if barrier == Some(Need::SignIn)
            && row.may_restart()
            && row.tab.barrier().await.unwrap_or_default().is_none()
        {
            row.tab.load(&row.url(&self.workflow.start)).await?;
        }
        let message = match barrier {
            Some(Need::SignIn) => {

                let as_account = |account| format!("Sign in as {account} in the tab, and Mimic will go on.");
                session::account(&row.plan).map_or_else(|| PLEASE_SIGN_IN.to_owned(), as_account)
            }
            Some(Need::Code) => "The site asks for a one-time code. Enter it in the tab, and Mimic will go on.".to_owned(),
            Some(_) => "The site shows a CAPTCHA, which Mimic never answers. Answer it in the tab, and Mimic will go on.".to_owned(),
            None => format!("{stop} The tab is yours: put that right, or finish the row, and let Mimic go on."),
        };
        let until = if barrier.is_some() { Until::BarrierGone } else { Until::Answered };
        let ask = Ask { until, ..Ask::new(barrier.unwrap_or(Need::Failure), message, [Advice::Done]) };
        match services.person.ask(row, step, ask).await? {
            Heard::Advice(Advice::Skip) => {
                services.person.decline(step);
                return Err(stop);
            }
            Heard::Advice(_) if barrier == Some(Need::Captcha) => services.person.note_captcha_answered(step),
            _ => {}
        }
        if barrier == Some(Need::SignIn) || (barrier.is_some() && step.signs_in()) {
            services.session.note_signed_in(&row.plan, &services.person);
        }
        Ok(())
    }

    /// The turn to go on with. Starting over finds the record afresh, so it is preferred wherever it loses nothing.
    async fn find_place(&mut self, turns: &[Turn], at: usize) -> Result<usize> {
        let workflow = self.row.plan.workflow().clone();
        let step_at = |place: usize| &workflow.steps[turns[place].index];
        let (step, Handback { cause, navigated, .. }) = (step_at(at), self.services.person.last_handback());
        let is_midway = !step.signs_in()
            && !self.row.plan.taken().is_empty()
            && matches!(cause, Need::Code | Need::Captcha | Need::Failure);
        if !self.has_begun || (self.row.may_restart() && !is_midway) {
            return start_over();
        }
        // The fields of this page are filled again, since they may have been changed or lost.
        let refills = |step: &Step| {
            step.is_field()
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
        wait::for_rest(self.row.tab, timeouts::RENDER / 2).await.ok();
        let may_be_done = step.write.is_none()
            && matches!(step.action, Action::Click { .. } | Action::Press { .. })
            && at + 1 < turns.len();
        let place = if is_trusted(step_at(first)) && self.is_offered(step_at(first)).await {
            first
        } else if is_trusted(step) && self.is_offered(step).await {
            at
        } else if may_be_done
            && (names_record(step_at(at + 1)) || (!navigated && step.action.inputs().next().is_none()))
            && self.is_offered(step_at(at + 1)).await
        {
            return Ok(at + 1);
        } else if self.row.may_restart() {
            return start_over();
        } else if is_trusted(step) {
            at
        } else {
            return Err(RecordMismatch::LeftByPerson.into());
        };
        (place..=at).rev().for_each(|place| self.row.plan.take_back(step_at(place).id));
        Ok(place)
    }

    async fn is_offered(&mut self, step: &Step) -> bool {
        self.row.shows(Some(&self.row.repairs.applied_to(step))).await.is_ok_and(|(is_shown, _)| is_shown)
    }
}
