//! Finds a stand-in for a control that has changed. Records are never healed.

use std::collections::HashMap;

use mimic_shared::control::{Control, may_replace};
use mimic_shared::export::{Heal, Healer};
use mimic_shared::protocol::page::Found;
use mimic_shared::run::{Reason, RunEvent};
use mimic_shared::text::clip;
use mimic_shared::wording;
use mimic_shared::workflow::{Step, StepId, Target};

use super::halt::{Halt, Outcome};
use super::row::Replay;
use crate::browser::Browser;
use crate::{compile, prompts};

/// The least confidence at which a model's pick is tried.
const CONFIDENT: f64 = 0.7;
const MAX_ALTERNATIVES: usize = 4;

/// A repair that becomes a version if its row succeeds.
pub struct Repair {
    pub target: Target,
    pub heal: Heal,
    pub reason: String,
}

/// What the model said about each step's candidates, so that no question is paid for twice in a run.
pub type Consulted = HashMap<StepId, (Vec<Control>, Result<(usize, f64, String), String>)>;

impl<B: Browser> Replay<'_, B> {
    /// The gates that every stand-in passes. A write that is worded anew must also meet the guard.
    fn may_try(&self, step: &Step, target: &Target, found: &Found) -> bool {
        let (old, new) = (target.control.name.wording(), found.control.name.wording());
        let same = target.control.same_name(&found.control, &self.values);
        let guarded =
            |write: &mimic_shared::workflow::Write| self.tab.has_debugger && !write.requests.is_empty();
        let taken = self.entered.iter().any(|(id, entered)| {
            *id != step.id && entered.handle == found.handle && !step.action.values().is_empty()
        });
        let secret_stays_hidden = !matches!(step.action, mimic_shared::workflow::Action::TypeSecret { .. })
            || found.control.attribute("type") == target.control.attribute("type");
        // A step that only looked must not become one that saves.
        let saves_now = step.write.is_none()
            && step.action.values().is_empty()
            && wording::commits(&new)
            && !wording::commits(&old)
            && !self.tab.has_debugger;
        (same || may_replace(target, &found.control))
            && !taken
            && secret_stays_hidden
            && !saves_now
            && step.write.as_ref().is_none_or(|write| same || guarded(write) || wording::agrees(&old, &new))
    }

    /// Whether a control that kept its name or a stable attribute is the same one beyond doubt.
    pub fn is_plainly(&self, step: &Step, target: &Target, found: &Found) -> bool {
        found.control.in_dialog == target.control.in_dialog && self.may_try(step, target, found)
    }

    pub fn heal_locally(&mut self, step: &Step, target: &Target, found: Found) -> Found {
        let kept = if target.control.same_name(&found.control, &self.values) { "name" } else { "id" };
        // Two marks that agree put it well above anything else, whatever its likeness otherwise.
        let confidence = 0.6 + 0.4 * f64::from(found.score);
        self.repair(step, target, &found, Healer::Local, confidence, &format!("It kept its {kept}."));
        found
    }

    pub async fn heal_by_model(
        &mut self,
        step: &Step,
        target: &Target,
        changed: Option<Found>,
        mut candidates: Vec<Found>,
    ) -> Outcome<Found> {
        if let Some(moved) = changed.filter(|found| {
            self.may_try(step, target, found)
                && found.control.same_name(&target.control, &self.values)
                && step.write.is_none()
        }) {
            return Ok(self.heal_locally(step, target, moved));
        }
        let name = target.control.name.show(&self.values);
        let control = Control { name: name.as_str().into(), ..target.control.clone() };
        let says = self.page_says();
        let missing = |more: &str| {
            Halt::new(Reason::ControlMissing, format!("The page has no {control}. {more}{says}").trim_end())
        };
        candidates.retain(|found| self.may_try(step, target, found));
        if candidates.is_empty() || self.shared.run.job().options.no_heal {
            return Err(missing("Teach the task again if the site has changed."));
        }
        let Some(client) = self.shared.model.clone() else {
            return Err(missing(
                "Teach the task again, or add an API key (`mimic key set`) so that Claude can look for it.",
            ));
        };
        let general: Vec<Control> = candidates
            .iter()
            .map(|found| compile::for_every_row(&found.control, &self.values, target))
            .collect();
        if self.shared.consulted.get(&step.id).is_none_or(|(asked, _)| *asked != general) {
            let controls: Vec<Control> = candidates.iter().map(|found| found.control.clone()).collect();
            let sentence = crate::sentence::of(&step.action, &self.workflow.origins).to_string();
            let values = self.values.clone();
            let asking = prompts::pick(&client, &sentence, &target.control, &controls, &values);
            let answer = self.meanwhile(asking).await?;
            self.shared.usage += answer.usage;
            let verdict = match answer.result {
                Ok(prompts::Pick { candidate: Some(index), confidence, summary })
                    if confidence >= CONFIDENT && index < controls.len() =>
                {
                    Ok((index, confidence, summary))
                }
                Ok(pick) => {
                    Err(format!("Claude saw nothing that surely stands for it: {}", clip(&pick.summary, 200)))
                }
                Err(error) => return Err(missing(&error.to_string())),
            };
            self.shared.consulted.insert(step.id, (general, verdict));
        }
        let (index, confidence, summary) =
            self.shared.consulted[&step.id].1.clone().map_err(|why| missing(&why))?;
        let found = candidates.swap_remove(index);
        self.repair(step, target, &found, Healer::Model, confidence, &clip(&summary, 200));
        Ok(found)
    }

    /// Keeps answering the tab, and heeding Stop, while something slow is awaited.
    async fn meanwhile<T>(&mut self, slow: impl Future<Output = T>) -> Outcome<T> {
        let mut slow = std::pin::pin!(slow);
        loop {
            self.tab.heed_stop()?;
            tokio::select! {
                result = &mut slow => return Ok(result),
                heard = self.tab.hear(tokio::time::Instant::now() + std::time::Duration::from_millis(100)) => drop(heard?),
            }
        }
    }

    fn repair(
        &mut self,
        step: &Step,
        target: &Target,
        found: &Found,
        by: Healer,
        confidence: f64,
        why: &str,
    ) {
        let control = compile::for_every_row(&found.control, &self.values, target);
        let (from, to) = (target.control.to_string(), control.to_string());
        let confidence = (confidence * 100.0).round() / 100.0;
        let mut alternatives: Vec<Control> =
            std::iter::once(&target.control).chain(&target.alternatives).cloned().collect();
        alternatives.truncate(MAX_ALTERNATIVES);
        let reason = if from == to {
            format!("The {from} has changed. {why}")
        } else {
            format!("The {from} is now the {to}. {why}")
        };
        let repair = Repair {
            target: Target { control, alternatives, ..target.clone() },
            heal: Heal { step: step.id, by, from: from.clone(), to: to.clone(), confidence },
            reason,
        };
        if self.healed.insert(step.id, repair).is_none() {
            let (row, step) = (self.number, self.place(step));
            (self.shared.emit)(RunEvent::Heal { row, step, by, from, to, confidence });
        }
    }
}
