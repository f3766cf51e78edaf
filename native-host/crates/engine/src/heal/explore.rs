//! Where nothing on the page can stand in for a control, a model may look for the way to it. It runs the
//! loop of a discovery, in which nothing may be written.

use mimic_shared::export::Healer;
use mimic_shared::protocol::discovery::Goal;
use mimic_shared::protocol::page::PageRequest;
use mimic_shared::run::Reason;
use mimic_shared::workflow::{Step, Target};

use crate::agent::{Agent, Brief, Memory};
use crate::browser::Browser;
use crate::halt::{Halt, Outcome};
use crate::pilot::{Oversight, Pilot};
use crate::row::Replay;
use mimic_compile::sentence;

const MOST_STEPS: usize = 6;
/// The control was found at the end of the way, and the write is still compared.
const CONFIDENCE: f64 = 0.8;

impl<B: Browser> Replay<'_, B> {
    /// Whether the control is there now. A step is explored for once in a run.
    pub(super) async fn explore_way(&mut self, step: &Step, target: &Target) -> Outcome<bool> {
        let may = self.shared.settings.explore_heals
            && self.may_show(step)
            && target.frame.is_none()
            && !step.signs_in();
        let Some(model) =
            self.shared.model.clone().filter(|_| may && self.shared.memory.explored.insert(step.id))
        else {
            return Ok(false);
        };
        let text = format!(
            "The site has changed. Bring into view what this next step needs, without taking the step or \
             saving anything: {}",
            sentence::of(&step.action, &self.workflow.origins)
        );
        let look = PageRequest::Look {
            target: Box::new(target.clone()),
            identity: step.identity.clone(),
            values: self.values.clone(),
        };
        let brief = Brief {
            goal: Goal { text, ..Goal::default() },
            max_steps: MOST_STEPS,
            mends: Some(look),
            ..Brief::default()
        };
        let mut cells = self.shared.run.job().rows[self.number - 1].values.clone();
        cells.extend(self.values.clone());
        let mut pilot = Pilot::new(self.tab, Oversight::forbidding(), self.shared.redactor.clone(), cells);
        let (from, documents) = (pilot.tab.url.clone(), pilot.tab.documents);
        pilot.path.start.clone_from(&from);
        pilot.engage().await?;
        let mut agent = Agent::new(&mut pilot, model, &brief, Memory::default());
        let found = agent.pursue().await;
        self.shared.usage += agent.usage;
        drop(agent);
        let trace = pilot.trace().await;
        pilot.disengage().await?;
        // Another page could be another record's, unless the step can tell.
        let can_tell = self.workflow.key_inputs().is_empty()
            || !step.identity.is_empty()
            || target.key_inputs().next().is_some();
        if !can_tell && (self.tab.url != from || self.tab.documents > documents) {
            return Err(Halt::new(
                Reason::RecordMismatch,
                "The model's way led to a page that doesn't say which record it is about.",
            ));
        }
        match found.and(trace) {
            Ok(trace) => {
                Ok(self.insert_shown(step, &trace, (Healer::Model, CONFIDENCE), "The model found").is_ok())
            }
            Err(halt) if matches!(halt.reason, Reason::Stopped | Reason::Interrupted) => Err(halt),
            Err(halt) => {
                self.shared.warn_once(&format!(
                    "The model found no way to step {}. {}",
                    self.place(step),
                    halt.message
                ));
                Ok(false)
            }
        }
    }
}
