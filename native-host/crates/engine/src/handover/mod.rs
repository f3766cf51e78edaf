//! Lending the tab to a person, and taking it back. Meanwhile Mimic only looks.

pub mod approval;
mod by_hand;

use std::collections::HashSet;
use std::time::Duration;

use mimic_judge::route;
use mimic_shared::protocol::page::{Handle, PageReply, PageRequest};
use mimic_shared::protocol::panel::Hold;
use mimic_shared::protocol::survey::{Loan, Pointed};
use mimic_shared::run::{Advice, Handover, Need, Question, RunEvent};
use mimic_shared::user_name::NameDigest;
use mimic_shared::wording;
use mimic_shared::workflow::{Step, StepId, Target};
use tokio::sync::mpsc;
use tokio::time::Instant;

use crate::browser::Browser;
use crate::page::lent::Lent;
use crate::page::wait;
use crate::row::Row;
use crate::run::events::ms_since;
use crate::stop::{NeedsPerson, Result, Stop, Stopped};
use crate::timeouts;
use by_hand::SavesByHand;

/// In one row. Past that, the task is better taught again.
const MAX_QUESTIONS: usize = 10;

/// The line to whoever is at the browser.
pub struct Desk {
    /// Puts up the question, or takes it down.
    pub show: Box<dyn Fn(Option<Question>) + Send>,
    pub advice: mpsc::UnboundedReceiver<Advice>,
}

/// A question, and what the person may do while it is open.
pub struct Ask<'a> {
    pub cause: Need,
    pub message: String,
    /// Skipping is offered besides these.
    pub answers: Vec<Advice>,
    pub candidate: Option<String>,
    pub loan: Loan,
    pub until: Until<'a>,
}

impl Ask<'_> {
    pub fn new(cause: Need, message: String, answers: impl IntoIterator<Item = Advice>) -> Self {
        let answers = answers.into_iter().chain([Advice::Skip]).collect();
        Self { cause, message, answers, candidate: None, loan: Loan::Whole, until: Until::Answered }
    }
}

/// What ends the wait, besides an answer.
#[derive(Clone, Copy)]
pub enum Until<'a> {
    Answered,
    Found(&'a Target),
    Uncovered(&'a Target, Handle),
    Pointed(&'a Target),
    BarrierGone,
    Unpaused,
}

pub enum Heard {
    Advice(Advice),
    Pointed(Pointed),
    WayClear,
}

/// What the last handover came to.
#[derive(Clone, Copy, Default)]
pub struct Handback {
    pub cause: Need,
    pub acted: bool,
    pub navigated: bool,
}

/// Whoever is at one tab's browser, if anybody is.
#[derive(Default)]
pub struct Person {
    pub saves: SavesByHand,
    desk: Option<Desk>,
    is_attending: bool,
    /// The steps that they had no answer for.
    declined: HashSet<StepId>,
    /// How often they have taken the tab to another page.
    excursions: usize,
    /// How often they have had the chance to sign in as somebody else.
    loans: usize,
    /// The names that they may have signed in with, until the account has been checked.
    sign_in: Option<Vec<NameDigest>>,
    /// These are about the row in hand.
    questions: usize,
    last: Handback,
    answered_captcha: Option<StepId>,
}

impl Person {
    pub fn new(desk: Option<Desk>, attended: bool) -> Self {
        Self { is_attending: attended && desk.is_some(), desk, ..Self::default() }
    }

    pub fn begin_row(&mut self) {
        (self.questions, self.last, self.answered_captcha) = Default::default();
    }

    /// Whether the run waits for them when it needs them.
    pub fn is_attending(&self) -> bool {
        self.is_attending
    }

    pub fn may_ask(&self, step: &Step) -> bool {
        self.is_attending && !self.declined.contains(&step.id) && self.questions < MAX_QUESTIONS
    }

    /// As [`Self::may_ask`], and counts the question.
    pub fn will_ask(&mut self, step: &Step) -> bool {
        let may = self.may_ask(step);
        self.questions += usize::from(may);
        may
    }

    pub fn ask_no_more(&mut self) {
        self.questions = MAX_QUESTIONS;
    }

    /// They are not asked about the step again in this run.
    pub fn decline(&mut self, step: &Step) {
        self.declined.insert(step.id);
    }

    pub fn last_handback(&self) -> Handback {
        self.last
    }

    pub fn excursions(&self) -> usize {
        self.excursions
    }

    pub fn loans(&self) -> usize {
        self.loans
    }

    pub fn take_sign_in(&mut self) -> Option<Vec<NameDigest>> {
        self.sign_in.take()
    }

    pub fn note_captcha_answered(&mut self, step: &Step) {
        self.answered_captcha = Some(step.id);
    }

    pub fn has_answered_captcha(&self, step: &Step) -> bool {
        self.answered_captcha == Some(step.id)
    }

    /// After they have worked in the page, nothing that the row knew of it holds.
    pub fn heed_changes(&self) -> Result<()> {
        if self.last.acted { Err(NeedsPerson::HandedBack.into()) } else { Ok(()) }
    }

    /// Gives them the tab if they have paused the run or used the tab, until they let the run go on.
    pub async fn give_way<B: Browser>(&mut self, row: &mut Row<'_, B>, step: &Step) -> Result<()> {
        if row.run.hold() == Hold::Paused {
            let pause = Ask {
                answers: Vec::new(),
                until: Until::Unpaused,
                ..Ask::new(Need::Pause, String::new(), [])
            };
            self.ask(row, step, pause).await?;
        } else if row.tab.intruded && self.desk.is_some() {
            let message = "You used the tab, so Mimic has paused. That click or key didn't reach the page. The tab \
                           is yours until you let Mimic go on.";
            let heard =
                self.ask(row, step, Ask::new(Need::Pause, message.to_owned(), [Advice::Done])).await?;
            if !matches!(heard, Heard::Advice(Advice::Done)) {
                return Err(Stopped::TabUsed.into());
            }
        } else {
            row.tab.intruded = false;
            return Ok(());
        }
        self.heed_changes()
    }

    /// An error ends the step if they have saved.
    pub async fn ask<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        step: &Step,
        ask: Ask<'_>,
    ) -> Result<Heard> {
        let Ask { cause, message, answers, candidate, loan, until } = ask;
        let (number, place) = (row.number, row.plan.place_of(step.id));
        let question = Question { row: number, step: place, message, candidate, answers, cause };
        let (mark, began) = (row.tab.mark(), Instant::now());
        let (journal, is_real) = (row.run.journal.clone(), !row.run.options().dry_run);
        let journal = move |write: &str| is_real && journal.intend(number, write).is_ok();
        row.tab.lent =
            matches!(loan, Loan::Whole | Loan::Highlight { .. }).then(|| Lent::new(Box::new(journal)));
        let mut heard = row.tab.lend(Some(loan)).await.map(|()| Heard::WayClear);
        if heard.is_ok() {
            self.put_up(row, Some(&question).filter(|question| !question.answers.is_empty()));
            heard = self.listen(row, step, &question, until).await;
            self.put_up(row, None);
        }
        row.tab.lend(None).await.ok();
        // What they have just set off is still theirs.
        wait::until(row.tab, timeouts::FIND_CONTROL, |tab| !tab.is_fetching()).await.ok();
        let (did, names) = row.tab.lent.take().map(|lent| (lent.deeds, lent.names)).unwrap_or_default();
        if cause == Need::SignIn && !matches!(heard, Ok(Heard::Advice(Advice::Skip))) {
            self.sign_in = Some(names);
        }
        row.tab.intruded = false;
        self.last = Handback { cause, acted: !did.is_empty(), navigated: row.tab.has_loaded_since(mark) };
        self.excursions += usize::from(self.last.navigated);
        self.loans += usize::from(self.last.navigated || !matches!(cause, Need::Review | Need::NewPage));
        let saved = self.saves.note(row, mark, cause, &did);
        let did = did.into_iter().map(|deed| deed.words).collect();
        row.events.tell(RunEvent::Handover(Handover {
            row: number,
            step: place,
            cause,
            did,
            ms: ms_since(began),
        }));
        match (heard, saved?) {
            (Ok(_), true) => Err(NeedsPerson::HandedBack.into()),
            (heard, _) => heard,
        }
    }

    fn put_up<B>(&mut self, row: &mut Row<'_, B>, question: Option<&Question>) {
        if let Some(desk) = &mut self.desk {
            while desk.advice.try_recv().is_ok() {}
            let redacted =
                |own: &Question| Question { message: row.run.redactor.text(&own.message), ..own.clone() };
            (desk.show)(question.map(redacted));
        }
        if let Some(question) = question {
            row.events.tell(RunEvent::Ask(question.clone()));
        }
    }

    async fn listen<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        step: &Step,
        question: &Question,
        until: Until<'_>,
    ) -> Result<Heard> {
        const GLANCE: Duration = timeouts::POLL[1];
        let (mark, began) = (row.tab.mark(), Instant::now());
        let mut last_unclear = began;
        loop {
            row.tab.heed_stop()?;
            let advice = self.desk.as_mut().and_then(|desk| desk.advice.try_recv().ok());
            if let Some(advice) = advice.filter(|advice| question.answers.contains(advice)) {
                return Ok(Heard::Advice(advice));
            }
            let last_activity = row.tab.lent.as_ref().map_or(began, |lent| lent.last_activity);
            let is_busy = row.tab.is_fetching() || row.tab.lent.as_ref().is_some_and(|lent| lent.in_dialog);
            match until {
                Until::Unpaused if row.run.hold() != Hold::Paused => return Ok(Heard::WayClear),
                Until::Unpaused => {}
                _ if last_activity.elapsed() > timeouts::PERSON => return Ok(Heard::Advice(Advice::Skip)),
                Until::Pointed(target) => {
                    let (target, identity) = (Box::new(target.clone()), step.identity.clone());
                    let request =
                        PageRequest::Pointed { target, identity, values: row.plan.values().clone() };
                    if let PageReply::Pointed(Some(pointed)) = row.tab.ask(request).await? {
                        return Ok(Heard::Pointed(pointed));
                    }
                }
                _ => {
                    let did = row.tab.lent.as_ref().map_or(&[][..], |lent| &lent.deeds);
                    let has_saved = question.cause != Need::Pause
                        && !by_hand::sent_since(row, mark, question.cause, did).is_empty();
                    if is_busy || !(has_saved || is_way_clear(row, step, until).await?) {
                        last_unclear = Instant::now();
                    }
                    if last_unclear.max(last_activity).elapsed() >= timeouts::PERSON_STILL {
                        return Ok(Heard::WayClear);
                    }
                }
            }
            wait::sleep(row.tab, GLANCE).await?;
        }
    }
}

async fn is_way_clear<B: Browser>(row: &mut Row<'_, B>, step: &Step, until: Until<'_>) -> Result<bool> {
    let is_clear = match until {
        _ if row.tab.shows_error_page() || !row.tab.is_at_home() => Ok(false),
        Until::Uncovered(target, covered) => {
            row.survey(step, target, Some(covered)).await.map(|seen| seen.obstacle.is_none())
        }
        Until::Found(target) => row.found(target, &step.identity).await.map(|found| found.is_some()),
        Until::BarrierGone => row
            .tab
            .barrier()
            .await
            .map(|need| need.is_none() && !wording::signs_in(route::path_of(row.tab.url()))),
        _ => Ok(false),
    };
    // The person may take the tab anywhere.
    is_clear.or_else(|stop| if let Stop::Interrupted(_) = stop { Err(stop) } else { Ok(false) })
}
