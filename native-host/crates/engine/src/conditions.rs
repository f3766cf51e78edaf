//! The conditions that only the page, or the run so far, can decide.

use mimic_shared::protocol::page::Look;
use mimic_shared::run::Reason;
use mimic_shared::text::has_phrase;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Condition, Step, StepId, Workflow};

use super::course::Turn;
use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::row::Replay;
use super::seek::{DRAWN, RECORD};
use crate::browser::Browser;
use mimic_compile::sentence;

impl<B: Browser> Replay<'_, B> {
    /// Whether the first of these turns is taken. A question is put to the page once for all steps that share it.
    pub async fn takes(&mut self, turns: &[Turn]) -> Outcome<bool> {
        let workflow = self.workflow.clone();
        let step = &workflow.steps[turns[0].index];
        for condition in &step.when {
            let (question, not) = match condition {
                Condition::Once if self.shared.done_once.contains(&step.id) => return Ok(false),
                Condition::Says { text, not } => (Condition::Says { text: text.clone(), not: false }, *not),
                Condition::Offered { step, not } => (Condition::Offered { step: *step, not: false }, *not),
                _ => continue,
            };
            let asked = (question, turns[0].pass);
            let answer = match (self.decided.iter().find(|(known, _)| *known == asked), &asked.0) {
                (Some((_, answer)), _) => *answer,
                (None, Condition::Says { text, .. }) => self.says(step, text).await?,
                (None, Condition::Offered { step, .. }) => self.offers(*step, turns).await?,
                (None, _) => true,
            };
            self.decided.push((asked, answer));
            if answer == not {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn says(&mut self, step: &Step, text: &str) -> Outcome<bool> {
        let mut patience = Patience::new();
        loop {
            self.tab.heed_stop()?;
            let look = match step.action.target() {
                Some(target) => Some(self.look(target, &step.identity).await?.0),
                None => None,
            };
            let is_another = matches!(look, Some(Look::WrongRecord { .. }));
            let outlook = self.tab.outlook().await?;
            let shown = self.tab.says(text).await?;
            let needed = if is_another {
                RECORD
            } else if shown {
                DRAWN / 8
            } else {
                DRAWN * 2
            };
            if patience.quiet(self.tab, outlook.busy || outlook.unanswered) >= needed {
                return match look {
                    // What another record's page says is no answer about this one.
                    Some(Look::WrongRecord { shows: Some(other) }) if !has_phrase(&other, text) => {
                        Err(self.wrong_record(step, Some(other)))
                    }
                    _ => Ok(shown),
                };
            }
            self.tab.change(outlook.at, 50).await?;
        }
    }

    /// The control is missing once the page has come to rest and offers what would be done in its place.
    async fn offers(&mut self, id: StepId, turns: &[Turn]) -> Outcome<bool> {
        let workflow = self.workflow.clone();
        let Some(step) = workflow.steps.iter().find(|step| step.id == id) else { return Ok(false) };
        let holds = |other: &&Step, not| other.when.contains(&Condition::Offered { step: id, not });
        let ahead = || turns.iter().map(|turn| &workflow.steps[turn.index]);
        let instead = ahead().find(|other| !holds(other, false));
        let is_aside = matches!(step.action, Action::Click { .. })
            && step.write.is_none()
            && step.expect.file.is_none()
            && ahead().filter(|other| holds(other, false) || holds(other, true)).count() == 1;
        let same = |a: &Step, b: &Step| sentence::of(&a.action, &[]) == sentence::of(&b.action, &[]);
        let rival = instead
            .filter(|other| holds(other, true) && !ahead().any(|own| holds(&own, false) && same(own, other)));
        let mut patience = Patience::new();
        loop {
            self.tab.heed_stop()?;
            let ((offered, busy), (other, _)) = (self.shows(Some(step)).await?, self.shows(instead).await?);
            let quiet = patience.quiet(self.tab, busy && !(other && is_aside));
            match rival {
                Some(rival) if offered && other && quiet >= DRAWN => {
                    let message = format!(
                        "The page offers both step {} and step {}, so it doesn't say which way to go.",
                        self.place(step),
                        self.place(rival)
                    );
                    return Err(Halt::new(Reason::NeedsPerson, message));
                }
                Some(_) if offered && other => {}
                _ if offered => return Ok(true),
                _ if other && is_aside => {
                    self.passed_over.push(id);
                    return Ok(false);
                }
                _ if quiet >= if other { DRAWN } else { RECORD } => return Ok(false),
                _ => {}
            }
            self.tab.change(f64::MAX, 50).await?;
        }
    }

    /// Whether the step's control is there, and whether the page is busy.
    pub async fn shows(&mut self, step: Option<&Step>) -> Outcome<(bool, bool)> {
        let Some((step, target)) = step.and_then(|step| Some((step, step.action.target()?))) else {
            return Ok((false, false));
        };
        let (look, _, busy) = self.look(target, &step.identity).await?;
        Ok((matches!(look, Look::Found(_) | Look::RecordAmbiguous { .. }), busy))
    }

    /// The optional step after a Save that confirms it. When the page doesn't ask, the Save itself is the write.
    pub fn confirmation<'w>(workflow: &'w Workflow, turns: &[Turn]) -> Option<&'w Step> {
        let (step, next) = (&workflow.steps[turns[0].index], &workflow.steps[turns.get(1)?.index]);
        let saves = matches!(&step.action, Action::Click { target } if wording::commits(&target.control.name.wording()));
        let is_optional = next.when == [Condition::Offered { step: next.id, not: false }]
            && next.write.as_ref().is_some_and(|write| !write.requests.is_empty());
        (saves && step.write.is_none() && next.each.is_none() && is_optional).then_some(next)
    }

    /// Whether the page has asked for confirmation, and sent nothing.
    pub async fn asks_first(&mut self, question: &Step) -> Outcome<bool> {
        let mut patience = Patience::new();
        let asks = loop {
            let (offered, busy) = self.shows(Some(question)).await?;
            let sent = self.tab.has_sent_write(self.mark) || self.tab.guard.has_interfered();
            if sent || offered || patience.quiet(self.tab, busy) >= RECORD {
                break offered && !sent;
            }
            self.tab.change(f64::MAX, 30).await?;
        };

        self.decided.push(((Condition::Offered { step: question.id, not: false }, 0), asks));
        if asks {
            self.withdraw();
        }
        Ok(asks)
    }

    /// Takes an optional step whose banner has come late, and is now in the way.
    pub async fn catch_up(&mut self) -> Outcome<()> {
        let workflow = self.workflow.clone();
        for step in
            workflow.steps.iter().filter(|step| self.passed_over.contains(&step.id)).collect::<Vec<_>>()
        {
            if let Some(target) = step.action.target()
                && let (Look::Found(found), ..) = self.look(target, &step.identity).await?
                && self.tab.press(found.handle).await?
            {
                self.passed_over.retain(|id| *id != step.id);
            }
        }
        Ok(())
    }
}
