//! Lending the tab to a person, and taking it back. Meanwhile Mimic only looks.

use std::time::Duration;

use mimic_shared::protocol::browser::Command;
use mimic_shared::protocol::page::Look;
use mimic_shared::protocol::page::{Handle, PageReply, PageRequest};
use mimic_shared::protocol::panel::Hold;
use mimic_shared::protocol::survey::{Loan, Pointed};
use mimic_shared::run::{Advice, Handover, Need, Question, Reason, RunEvent};
use mimic_shared::wording;
use mimic_shared::workflow::{Step, Target};
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::halt::{Halt, Outcome};
use super::row::Replay;
use super::tab::Lent;
use super::telling::ms_since;
use crate::browser::Browser;

/// How long a person may leave the tab alone before Mimic gives up on them.
const PERSON: Duration = Duration::from_secs(15 * 60);
const GLANCE: Duration = Duration::from_millis(100);
/// How long they and the page must have been still before Mimic takes the tab back unasked.
const STILL: Duration = Duration::from_millis(700);
/// In one row. Past that, the task is better taught again.
const MAX_QUESTIONS: usize = 10;

/// The line to whoever is at the browser.
pub struct Desk {
    /// Puts up the question, or takes it down.
    pub show: Box<dyn Fn(Option<Question>) + Send>,
    pub advice: mpsc::UnboundedReceiver<Advice>,
}

/// What ends the wait, besides an answer.
#[derive(Clone, Copy)]
pub enum Watch<'a> {
    Nothing,
    Way(&'a Target, Option<Handle>),
    Pointing(&'a Target),
    WallGone,
    Unpaused,
}

pub enum Heard {
    Advice(Advice),
    Pointed(Pointed),
    WayClear,
}

/// What the last handover came to.
#[derive(Clone, Copy, Default)]
pub struct Return {
    pub cause: Need,
    pub acted: bool,
    pub navigated: bool,
}

impl<B: Browser> Replay<'_, B> {
    pub fn may_ask(&self, step: &Step) -> bool {
        self.shared.is_attended()
            && !self.shared.memory.declined.contains(&step.id)
            && self.questions < MAX_QUESTIONS
    }

    pub fn question(
        &self,
        step: &Step,
        cause: Need,
        message: String,
        answers: &[(Advice, bool)],
    ) -> Question {
        let answers = answers
            .iter()
            .filter(|(_, is_open)| *is_open)
            .map(|(advice, _)| *advice)
            .chain([Advice::Skip])
            .collect();
        Question { row: self.number, step: self.place(step), message, candidate: None, answers, cause }
    }

    async fn lend(&mut self, loan: Option<Loan>) -> Outcome<()> {
        self.tab.call(Command::Tell { tab: self.tab.id, request: PageRequest::Lend { loan } }).await.map(drop)
    }

    /// Without a `loan`, or with a highlight, the page is the person's own. An error ends the step if they have saved.
    pub async fn hear_out(
        &mut self,
        step: &Step,
        question: Question,
        loan: Option<Loan>,
        watch: Watch<'_>,
    ) -> Outcome<Heard> {
        let (mark, began, loan) = (self.tab.mark(), Instant::now(), loan.unwrap_or(Loan::Whole));
        let (run, row, is_real) =
            (self.shared.run.clone(), self.number, !self.shared.run.job().options.dry_run);
        let journal = move |write: &str| is_real && run.intend(row, write).is_ok();
        self.tab.lent =
            matches!(loan, Loan::Whole | Loan::Highlight { .. }).then(|| Lent::new(Box::new(journal)));
        let mut heard = self.lend(Some(loan)).await.map(|()| Heard::WayClear);
        if heard.is_ok() {
            self.put_up(Some(&question).filter(|question| !question.answers.is_empty()));
            heard = self.listen(step, &question, watch).await;
            self.put_up(None);
        }
        self.lend(None).await.ok();
        // What they have just set off is still theirs.
        self.tab.until(super::seek::CONTROL, |tab| !tab.loading && !tab.flights.pending()).await.ok();
        let did = self.tab.lent.take().map(|lent| lent.deeds).unwrap_or_default();
        self.tab.intruded = false;
        self.returned = Return {
            cause: question.cause,
            acted: !did.is_empty(),
            navigated: self.tab.documents > mark.documents,
        };
        let saved = self.note_saving_by_hand(mark, &did);
        self.shared.tell(RunEvent::Handover(Handover {
            row,
            step: question.step,
            cause: question.cause,
            did,
            ms: ms_since(began),
        }));
        if self.returned.navigated {
            self.shared.signed_in_as = None;
        }
        match (heard, saved?) {
            (Ok(_), true) => Err(Halt::handed_back()),
            (heard, _) => heard,
        }
    }

    fn put_up(&mut self, question: Option<&Question>) {
        if let Some(desk) = &mut self.shared.desk {
            while desk.advice.try_recv().is_ok() {}
            (desk.show)(question.map(|question| Question {
                message: self.shared.redactor.text(&question.message),
                ..question.clone()
            }));
        }
        if let Some(question) = question {
            self.shared.tell(RunEvent::Ask(question.clone()));
        }
    }

    async fn listen(&mut self, step: &Step, question: &Question, watch: Watch<'_>) -> Outcome<Heard> {
        let (mark, began) = (self.tab.mark(), Instant::now());
        let mut unclear = began;
        loop {
            self.tab.heed_stop()?;
            if let Some(advice) = self
                .shared
                .desk
                .as_mut()
                .and_then(|desk| desk.advice.try_recv().ok())
                .filter(|advice| question.answers.contains(advice))
            {
                return Ok(Heard::Advice(advice));
            }
            let stirred = self.tab.lent.as_ref().map_or(began, |lent| lent.stirred);
            let is_busy = self.tab.loading
                || self.tab.flights.pending()
                || self.tab.lent.as_ref().is_some_and(|lent| lent.in_dialog);
            match watch {
                Watch::Unpaused if *self.shared.hold.borrow() != Hold::Paused => return Ok(Heard::WayClear),
                Watch::Unpaused => {}
                _ if stirred.elapsed() > PERSON => return Ok(Heard::Advice(Advice::Skip)),
                Watch::Pointing(target) => {
                    let request = PageRequest::Pointed {
                        target: Box::new(target.clone()),
                        identity: step.identity.clone(),
                        values: self.values.clone(),
                    };
                    if let PageReply::Pointed(Some(pointed)) = self.tab.ask(request).await? {
                        return Ok(Heard::Pointed(pointed));
                    }
                }
                _ => {
                    let has_saved = question.cause != Need::Pause && !self.sent_by_hand(mark).is_empty();
                    if is_busy || !(has_saved || self.is_way_clear(step, watch).await?) {
                        unclear = Instant::now();
                    }
                    if unclear.max(stirred).elapsed() >= STILL {
                        return Ok(Heard::WayClear);
                    }
                }
            }
            self.tab.until(GLANCE, |_| false).await?;
        }
    }

    async fn is_way_clear(&mut self, step: &Step, watch: Watch<'_>) -> Outcome<bool> {
        let is_clear = match watch {
            _ if self.tab.broken.is_some() || !self.tab.policy.is_home(&self.tab.url) => Ok(false),
            Watch::Way(target, covered @ Some(_)) => {
                self.survey(step, target, covered).await.map(|survey| survey.obstacle.is_none())
            }
            Watch::Way(target, None) => {
                self.look(target, &step.identity).await.map(|(look, ..)| matches!(look, Look::Found(_)))
            }
            Watch::WallGone => self
                .wall()
                .await
                .map(|wall| wall.is_none() && !wording::signs_in(mimic_judge::route::path_of(&self.tab.url))),
            _ => Ok(false),
        };
        // The person may take the tab anywhere.
        is_clear.or_else(|halt| if halt.reason == Reason::Interrupted { Err(halt) } else { Ok(false) })
    }

    /// After a person has worked in the page, nothing that the row knew of it holds.
    pub fn heed_meddling(&self) -> Outcome<()> {
        if self.returned.acted { Err(Halt::handed_back()) } else { Ok(()) }
    }

    /// Gives the tab to a person who has paused the run or used the tab, until they let the run go on.
    pub async fn heed_person(&mut self, step: &Step) -> Outcome<()> {
        let is_paused = *self.shared.hold.borrow() == Hold::Paused;
        if is_paused {
            let question =
                Question { answers: Vec::new(), ..self.question(step, Need::Pause, String::new(), &[]) };
            self.hear_out(step, question, None, Watch::Unpaused).await?;
        } else if self.tab.intruded && self.shared.desk.is_some() {
            let message = "You used the tab, so Mimic has paused. That click or key didn't reach the page. \
                           The tab is yours until you let Mimic go on.";
            let question = self.question(step, Need::Pause, message.to_owned(), &[(Advice::Done, true)]);
            if !matches!(
                self.hear_out(step, question, None, Watch::Nothing).await?,
                Heard::Advice(Advice::Done)
            ) {
                return Err(Halt::new(Reason::Stopped, "You used the tab, and didn't let the run go on."));
            }
        } else {
            self.tab.intruded = false;
            return Ok(());
        }
        self.heed_meddling()
    }
}
