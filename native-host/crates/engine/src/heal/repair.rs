//! A change to a workflow that a row has found necessary.

use mimic_shared::control::{Control, STABLE};
use mimic_shared::export::{Heal, Healer};
use mimic_shared::heal::choice::{self, kinship_of};
use mimic_shared::heal::meaning::Kinship;
use mimic_shared::heal::surroundings::Surroundings;
use mimic_shared::protocol::page::Found;
use mimic_shared::record::KeyField;
use mimic_shared::run::RunEvent;
use mimic_shared::template::Template;
use mimic_shared::workflow::{Action, Condition, Step, StepId, Target, Workflow};

use crate::browser::Browser;
use crate::row::Replay;
use mimic_compile::Shown;

const MAX_ALTERNATIVES: usize = 4;

#[derive(Clone)]
pub struct Repair {
    pub heal: Heal,
    pub reason: String,
    pub change: Change,
    /// Whether the guard has yet to vouch for it.
    pub doubted: bool,
}

#[derive(Clone)]
pub enum Change {
    Control {
        old: Box<Control>,
        new: Box<Control>,
        surroundings: Option<Surroundings>,
    },
    /// A fixed choice in a list.
    Option {
        old: Template,
        new: Template,
    },
    /// Steps that come before it.
    Insert(Shown),
    /// With `identity`, it is now on another page, which shows that.
    Move {
        before: StepId,
        identity: Option<Vec<KeyField>>,
    },
    Optional(Condition),
    /// Other words with which the site says that it has saved.
    Confirmation(Template),
    /// A page that a person has allowed.
    Page(mimic_shared::workflow::Page),
}

impl Repair {
    /// What it changes in a step itself. The workflow may have been taught again meanwhile.
    fn edit(&self, step: &mut Step) {
        let is_own = step.id == self.heal.step;
        match (&self.change, &mut step.action) {
            (Change::Control { old, new, surroundings }, action) if is_own => {
                let Some(target) = action.target_mut().filter(|target| target.control == **old) else {
                    return;
                };
                target.alternatives.retain(|other| other != &**new);
                target.alternatives.insert(0, std::mem::replace(&mut target.control, (**new).clone()));
                target.alternatives.truncate(MAX_ALTERNATIVES);
                if let Some(now) = surroundings {
                    target.surroundings =
                        Surroundings { others: target.surroundings.others.clone(), ..now.clone() };
                }
            }
            (Change::Option { old, new }, Action::Choose { options, .. }) if is_own => {
                options.iter_mut().filter(|option| *option == old).for_each(|option| *option = new.clone());
            }
            (Change::Confirmation(message), _) if is_own => step.learn_confirmation(message),
            (Change::Move { identity: Some(identity), .. }, _) => {
                if is_own {
                    step.identity.clone_from(identity);
                }
                // Its field may be gone by then, and the guard sees to its value.
                step.write.iter_mut().for_each(|write| write.holds.retain(|id| *id != self.heal.step));
            }
            _ => {}
        }
    }

    pub fn apply(&self, workflow: &mut Workflow) {
        workflow.steps.iter_mut().for_each(|step| self.edit(step));
        let place_of = |steps: &[Step], id| steps.iter().position(|step| step.id == id);
        let Some(place) = place_of(&workflow.steps, self.heal.step) else { return };
        match &self.change {
            Change::Insert(shown) => shown.insert(workflow, place),
            Change::Page(page) if !workflow.pages.contains(page) => workflow.pages.push(page.clone()),
            Change::Move { before, .. } if place_of(&workflow.steps, *before).is_some() => {
                let step = workflow.steps.remove(place);
                let place = place_of(&workflow.steps, *before).unwrap_or(place);
                let detours =
                    workflow.steps[..place].iter().rev().take_while(|step| step.is_detour()).count();
                workflow.steps.insert(place - detours, step);
            }
            Change::Optional(condition) if !workflow.steps[place].when.contains(condition) => {
                workflow.steps[place].when.push(condition.clone());
            }
            _ => {}
        }
    }
}

impl<B: Browser> Replay<'_, B> {
    /// The step with what this row has found out about it.
    pub fn as_repaired(&self, step: &Step) -> Step {
        let mut step = step.clone();
        self.mending.repairs.iter().for_each(|repair| repair.edit(&mut step));
        step
    }

    /// The steps whose part in a write is compared strictly.
    pub fn doubted(&self) -> Vec<StepId> {
        self.mending.repairs.iter().filter(|repair| repair.doubted).map(|repair| repair.heal.step).collect()
    }

    pub fn note(
        &mut self,
        step: &Step,
        (by, confidence): (Healer, f64),
        [from, to, reason]: [String; 3],
        change: Change,
        doubted: bool,
    ) {
        let confidence = (confidence * 100.0).round() / 100.0;
        let [from, to, reason] = [from, to, reason].map(|text| self.shared.redactor.text(&text));
        let heal = Heal { step: step.id, by, from: from.clone(), to: to.clone(), confidence };
        self.mending.repairs.push(Repair {
            heal,
            reason: reason.clone(),
            change,
            doubted: doubted && by != Healer::Person,
        });
        // A row that starts over finds the same again.
        if !self.mending.announced.contains(&(step.id, to.clone())) {
            self.mending.announced.push((step.id, to.clone()));
            let (row, step) = (self.number, self.place(step));
            self.shared.tell(RunEvent::Heal { row, step, by, from, to, confidence, reason });
        }
    }

    pub(super) fn adopt(
        &mut self,
        step: &Step,
        target: &Target,
        found: &Found,
        surroundings: Option<&Surroundings>,
        author: (Healer, f64),
        why: &str,
    ) {
        let (old, new) =
            (target.control.clone(), mimic_compile::for_every_row(&found.control, &self.values, target));
        if old == new {
            return;
        }
        let (from, to) = (old.to_string(), new.to_string());
        let reason = if from == to {
            format!("The {from} has changed. {why}")
        } else {
            format!("The {from} is now the {to}. {why}")
        };
        let is_elsewhere = !old.is_pressed()
            && !old.is_in_place(&found.control, &self.values)
            && old.shared_attributes(&new) == 0;
        let doubted = is_elsewhere
            || author.0 != Healer::Local
            || kinship_of(target, &found.control, &self.values) < Kinship::Same;
        let change =
            Change::Control { old: Box::new(old), new: Box::new(new), surroundings: surroundings.cloned() };
        self.note(step, author, [from, to, reason], change, doubted);
    }

    pub fn adopt_plainly(&mut self, step: &Step, target: &Target, found: Found) -> Found {
        let shared = STABLE.into_iter().find(|name| {
            !found.control.attribute(name).is_empty()
                && found.control.attribute(name) == target.control.attribute(name)
        });
        let kept = shared
            .filter(|_| !target.control.same_name(&found.control, &self.values))
            .map_or_else(|| "wording".to_owned(), |name| format!("`{name}`"));
        // Two marks that agree put it well above anything else, whatever its likeness otherwise.
        let confidence = 0.6 + 0.4 * f64::from(found.score);
        self.adopt(step, target, &found, None, (Healer::Local, confidence), &format!("It kept its {kept}."));
        found
    }

    /// Whether a fixed choice that the list lacks is there under a longer name.
    pub fn adopt_option(&mut self, step: &Step, offered: &[String]) -> bool {
        let Action::Choose { target, options } = self.as_repaired(step).action else { return false };
        let lacking = options
            .iter()
            .filter_map(Template::as_text)
            .find(|old| !offered.iter().any(|label| label == old));
        let Some((old, new)) = lacking
            .and_then(|old| Some((old, choice::renamed_option(&target, old, offered)?)))
            .filter(|_| self.heals())
        else {
            return false;
        };
        let (from, to) = (format!("option \"{old}\""), format!("option \"{new}\""));
        let reason = format!("The {from} is now the {to}, which is new to the list.");
        self.note(
            step,
            (Healer::Local, 0.8),
            [from, to, reason],
            Change::Option { old: old.into(), new: new.as_str().into() },
            false,
        );
        true
    }

    /// Forgets what the guard has just turned down, and says what that was.
    pub(super) fn refute(&mut self) -> Option<String> {
        let doubted: Vec<Repair> = self.mending.repairs.extract_if(.., |repair| repair.doubted).collect();
        self.mending.repairs.retain(|repair| doubted.iter().all(|other| other.heal.step != repair.heal.step));
        self.shared.memory.refuted.extend(doubted.iter().map(|repair| repair.heal.step));
        self.shared.memory.advised.clear();
        self.mending.suspected.clear();
        let tried: Vec<String> =
            doubted.iter().map(|repair| format!("{} for {}", repair.heal.to, repair.heal.from)).collect();
        (!tried.is_empty()).then(|| format!("It had tried {}.", tried.join(", and ")))
    }

    /// Puts into the row's own copy of the workflow what decides which steps it takes.
    pub fn begin_mending(&mut self) {
        self.mending.repairs.retain(|repair| {
            !matches!(repair.change, Change::Move { .. } | Change::Optional(Condition::Needed))
        });
        self.mending.astray = &self.mending.suspected - &self.shared.memory.unmovable;
        self.workflow = self.shared.workflow.clone();
        let own = self
            .mending
            .repairs
            .iter()
            .filter(|repair| matches!(repair.change, Change::Insert(_) | Change::Optional(_)));
        for repair in self.shared.memory.advised.iter().chain(own) {
            repair.apply(std::sync::Arc::make_mut(&mut self.workflow));
        }
    }
}
