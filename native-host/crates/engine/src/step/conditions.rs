//! The conditions that only the page, or the run so far, can decide.

use std::collections::HashSet;

use mimic_compile::sentence;
use mimic_shared::protocol::page::Look;
use mimic_shared::text::has_phrase;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Condition, Step, StepId, Workflow};

use crate::browser::Browser;
use crate::find;
use crate::page::wait::{Wait, Wake};
use crate::row::Row;
use crate::row::turns::Turn;
use crate::stop::{NeedsPerson, Result};
use crate::timeouts::{FIND_RECORD, RENDER};
use crate::write::saving;

#[derive(Default, Clone)]
pub struct Conditions {
    /// The page's answers in this attempt, by condition and pass.
    decided: Vec<((Condition, usize), bool)>,
    /// Optional clicks whose controls weren't there in this attempt.
    passed_over: Vec<StepId>,
    /// The steps that are taken once in a run and have been, and where they have led.
    done_once: HashSet<StepId>,
    start: Option<String>,
}

impl Conditions {
    pub fn begin_attempt(&mut self) {
        (self.decided, self.passed_over) = Default::default();
    }

    /// Where later rows begin, if the task opens with steps that are taken once.
    pub fn start(&self) -> Option<&str> {
        self.start.as_deref()
    }

    pub fn note_taken<B>(&mut self, row: &Row<'_, B>, step: &Step) {
        if !step.when.contains(&Condition::Once) {
            return;
        }
        self.done_once.insert(step.id);
        let is_general = |step: &Step| {
            (step.signs_in() || step.when.contains(&Condition::Once))
                && step.action.inputs().next().is_none()
                && !matches!(step.action, Action::Switch { .. })
        };
        let mut so_far =
            row.plan.steps()[..row.plan.place_of(step.id)].iter().filter(|step| !step.is_detour());
        if !row.plan.workflow().start.path.is_bound() && so_far.all(is_general) {
            self.start = Some(row.tab.loadable_url().to_owned());
        }
    }

    /// Whether the first of these turns is taken. A question is put to the page once for all steps that share it.
    pub async fn allow<B: Browser>(&mut self, row: &mut Row<'_, B>, turns: &[Turn]) -> Result<bool> {
        let workflow = row.plan.workflow().clone();
        let step = &workflow.steps[turns[0].index];
        for condition in &step.when {
            let (question, not) = match condition {
                Condition::Once if self.done_once.contains(&step.id) => return Ok(false),
                Condition::Says { text, not } => (Condition::Says { text: text.clone(), not: false }, *not),
                Condition::Offered { step, not } => (Condition::Offered { step: *step, not: false }, *not),
                _ => continue,
            };
            let asked = (question, turns[0].pass);
            let answer = match (self.decided.iter().find(|(known, _)| *known == asked), &asked.0) {
                (Some((_, answer)), _) => *answer,
                (None, Condition::Says { text, .. }) => says(row, step, text).await?,
                (None, Condition::Offered { step, .. }) => self.offers(row, *step, turns).await?,
                (None, _) => true,
            };
            self.decided.push((asked, answer));
            if answer == not {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The control is missing once the page has come to rest and offers what would be done in its place.
    async fn offers<B: Browser>(&mut self, row: &mut Row<'_, B>, id: StepId, turns: &[Turn]) -> Result<bool> {
        let workflow = row.plan.workflow().clone();
        let Some(step) = workflow.steps.iter().find(|step| step.id == id) else { return Ok(false) };
        let holds = |other: &&Step, not| other.when.contains(&Condition::Offered { step: id, not });
        let ahead = || turns.iter().map(|turn| &workflow.steps[turn.index]);
        let instead = ahead().find(|other| !holds(other, false));
        let is_aside = matches!(step.action, Action::Click { .. })
            && step.write.is_none()
            && step.expect.file.is_none()
            && ahead().filter(|other| holds(other, false) || holds(other, true)).count() == 1;
        let is_same = |a: &Step, b: &Step| sentence::of(&a.action, &[]) == sentence::of(&b.action, &[]);
        let rival = instead.filter(|other| {
            holds(other, true) && !ahead().any(|own| holds(&own, false) && is_same(own, other))
        });
        let mut wait = Wait::new();
        loop {
            let ((offered, spinner), (other, _)) = (row.shows(Some(step)).await?, row.shows(instead).await?);
            let quiet = wait.quiet(row.tab, spinner && !(other && is_aside));
            match rival {
                Some(rival) if offered && other && quiet >= RENDER => {
                    return Err(
                        NeedsPerson::TwoWays(row.plan.place_of(id), row.plan.place_of(rival.id)).into()
                    );
                }
                Some(_) if offered && other => {}
                _ if offered => return Ok(true),
                _ if other && is_aside => {
                    self.passed_over.push(id);
                    return Ok(false);
                }
                _ if quiet >= if other { RENDER } else { FIND_RECORD } => return Ok(false),
                _ => {}
            }
            wait.pause(row.tab, Wake::Never).await?;
        }
    }

    /// Whether the page has asked for confirmation, and sent nothing.
    pub(super) async fn asks_first<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        question: &Step,
    ) -> Result<bool> {
        let mut wait = Wait::unstoppable();
        let asks = loop {
            let (offered, spinner) = row.shows(Some(question)).await?;
            let has_sent = row.tab.has_sent_write(row.mark()) || row.tab.gate.has_interfered();
            if has_sent || offered || wait.quiet(row.tab, spinner) >= FIND_RECORD {
                break offered && !has_sent;
            }
            wait.pause(row.tab, Wake::Never).await?;
        };
        self.decided.push(((Condition::Offered { step: question.id, not: false }, 0), asks));
        if asks {
            saving::withdraw(row);
        }
        Ok(asks)
    }

    /// Takes an optional step whose banner has come late, and is now in the way.
    pub(super) async fn catch_up<B: Browser>(&mut self, row: &mut Row<'_, B>) -> Result<()> {
        let workflow = row.plan.workflow().clone();
        for step in &workflow.steps {
            if let Some(target) = step.action.target().filter(|_| self.passed_over.contains(&step.id))
                && let Some(found) = row.found(target, &step.identity).await?
                && row.tab.press(found.handle).await?
            {
                self.passed_over.retain(|id| *id != step.id);
            }
        }
        Ok(())
    }
}

async fn says<B: Browser>(row: &mut Row<'_, B>, step: &Step, text: &str) -> Result<bool> {
    let mut wait = Wait::new();
    loop {
        let look = match step.action.target() {
            Some(target) => Some(row.look(target, &step.identity).await?.look),
            None => None,
        };
        let (status, is_shown) = (row.tab.status().await?, row.tab.says(text).await?);
        let needed = match look {
            Some(Look::WrongRecord { .. }) => FIND_RECORD,
            _ if is_shown => RENDER / 8,
            _ => RENDER * 2,
        };
        if wait.quiet(row.tab, status.busy || status.unanswered) >= needed {
            return match look {
                // What another record's page says is no answer about this one.
                Some(Look::WrongRecord { shows: Some(other) }) if !has_phrase(&other, text) => {
                    Err(find::other_record(step, Some(other), row.plan.values()))
                }
                _ => Ok(is_shown),
            };
        }
        wait.pause(row.tab, Wake::Change(status.at)).await?;
    }
}

/// The optional step after a Save that confirms it. When the page doesn't ask, the Save itself is the write.
pub fn confirmation<'w>(workflow: &'w Workflow, turns: &[Turn]) -> Option<&'w Step> {
    let (step, next) = (&workflow.steps[turns[0].index], &workflow.steps[turns.get(1)?.index]);
    let saves =
        matches!(&step.action, Action::Click { target } if wording::commits(&target.control.name.wording()));
    let is_optional = next.when == [Condition::Offered { step: next.id, not: false }]
        && next.write.as_ref().is_some_and(|write| !write.requests.is_empty());
    (saves && step.write.is_none() && next.each.is_none() && is_optional).then_some(next)
}
