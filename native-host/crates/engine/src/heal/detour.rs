//! Presses what no step names: a banner's way out, or the menu that a control has moved into.

use mimic_shared::export::Healer;
use mimic_shared::heal::meaning::leads_on;
use mimic_shared::heal::notice::{Notice, way_past};
use mimic_shared::protocol::page::{Found, Look};
use mimic_shared::protocol::survey::Obstacle;
use mimic_shared::text::{clip, has_digit, has_phrase, same_label};
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Condition, Step, Target};

use super::repair::Change;
use super::{Recovery, Search};
use crate::browser::Browser;
use crate::halt::{Halt, Outcome};
use crate::row::Replay;
use mimic_compile::Shown;

/// For one step.
const MAX_PRESSES: usize = 8;
/// For one workflow, since a site may word each of its notices anew.
const MAX_DETOURS: usize = 20;

pub struct Press {
    found: Found,
    /// How the notice that it put away began.
    notice: Option<String>,
    /// The openers that were there when it was pressed on the off chance.
    among: Option<Vec<u32>>,
}

impl Press {
    pub fn opens(&self) -> bool {
        self.notice.is_none()
    }
}

pub fn unanswerable(obstacle: &Obstacle) -> String {
    format!("It shows \"{}\", which Mimic doesn't answer by itself.", clip(&obstacle.text, 120))
}

impl<B: Browser> Replay<'_, B> {
    async fn press_aside(&mut self, found: &Found, search: &mut Search) -> Outcome<bool> {
        if search.tried.contains(&found.handle) || search.tried.len() >= MAX_PRESSES {
            return Ok(false);
        }
        search.tried.push(found.handle);
        self.tab.guard.answers_notices = true;
        let pressed = self.tab.press(found.handle).await?;
        search.hurried |= pressed;
        Ok(pressed)
    }

    /// Takes a step that was learned for this. A banner can cover any control.
    pub async fn take_detour(&mut self, step: &Step, covered: bool, search: &mut Search) -> Outcome<bool> {
        let workflow = self.workflow.clone();
        let is_notice =
            |step: &Step| step.when.iter().any(|condition| matches!(condition, Condition::Says { .. }));
        let before = &workflow.steps[..self.place(step) - 1];
        let own = &before[before.len() - before.iter().rev().take_while(|step| step.is_detour()).count()..];
        'detours: for detour in workflow
            .steps
            .iter()
            .filter(|other| other.is_detour() && (is_notice(other) || (!covered && own.contains(other))))
        {
            let Some(target) = detour.action.target().filter(|target| {
                !search.taken.contains(&detour.id)
                    && target.frame == step.action.target().and_then(|own| own.frame.clone())
            }) else {
                continue;
            };
            let (Look::Found(found), ..) = self.look(target, &[]).await? else { continue };
            for condition in &detour.when {
                if let Condition::Says { text, not } = condition
                    && *not == self.tab.says(text).await?
                {
                    continue 'detours;
                }
            }
            self.tab.guard.answers_notices = true;
            if self.tab.press(found.handle).await? {
                search.taken.push(detour.id);
                search.tried.push(found.handle);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether its way on is a step of the task, such as a form's "Continue".
    pub(super) fn is_the_tasks(&self, obstacle: &Obstacle) -> bool {
        let targets = || {
            self.workflow
                .steps
                .iter()
                .filter(|step| !step.is_detour())
                .filter_map(|step| step.action.target())
        };
        !obstacle.covers
            && obstacle.buttons.iter().any(|button| {
                targets().any(|target| same_label(&target.control.label(), &button.control.label()))
            })
    }

    pub(super) async fn get_past(&mut self, obstacle: &Obstacle, search: &mut Search) -> Outcome<bool> {
        let buttons: Vec<String> = obstacle.buttons.iter().map(|button| button.control.label()).collect();
        let midway = !self.written.is_empty()
            || self.workflow.start.path.is_bound()
            || self.workflow.steps.iter().any(|step| {
                self.references.contains_key(&step.id)
                    && step.action.targets().any(|target| target.key_inputs().next().is_some())
            });
        // What names the row's record is about that record, and for a person to read.
        let is_personal = self.values.values().any(|cell| {
            cell.len() > 3
                && (has_digit(cell) || cell.contains([' ', '@']))
                && has_phrase(&obstacle.text, cell)
        });
        let way =
            way_past(&Notice { text: &obstacle.text, buttons: &buttons, covers: obstacle.covers, midway })
                .filter(|_| !is_personal && !self.is_the_tasks(obstacle));
        let Some(found) = way.map(|place| &obstacle.buttons[place]) else { return Ok(false) };
        // Without the guard, a form's button could send anything.
        if (found.control.submits && !obstacle.covers && !self.tab.has_debugger)
            || !self.press_aside(found, search).await?
        {
            return Ok(false);
        }
        let opening = obstacle
            .text
            .split(' ')
            .skip_while(|word| !word.contains(char::is_alphabetic) || has_digit(word))
            .take_while(|word| !has_digit(word))
            .take(5);
        let notice = Some(opening.collect::<Vec<_>>().join(" "));
        search.trail.push(Press { found: found.clone(), notice, among: None });
        // What comes in a notice's place takes as long as any page.
        search.hurried = obstacle.covers;
        Ok(true)
    }

    pub(super) async fn open_up(&mut self, opener: &Found, search: &mut Search) -> Outcome<bool> {
        let label = opener.control.label();
        let is_declared = opener.control.tag == "summary"
            || opener.control.role == "tab"
            || !opener.control.attribute("aria-haspopup").is_empty();
        let is_step = self
            .workflow
            .steps
            .iter()
            .filter(|step| step.write.is_some())
            .filter_map(|step| step.action.target())
            .any(|target| same_label(&target.control.label(), &label));
        let is_harmless = !is_step
            && !wording::destroys(&label)
            && (is_declared || (!wording::commits(&label) && (self.tab.has_debugger || leads_on(&label))));
        let is_open = is_harmless && self.press_aside(opener, search).await?;
        search.trail.extend(is_open.then(|| Press { found: opener.clone(), notice: None, among: None }));
        Ok(is_open)
    }

    /// Opens what may draw its controls only then. A menu that held nothing is closed again.
    pub(super) async fn explore(
        &mut self,
        target: &Target,
        openers: &[Found],
        search: &mut Search,
    ) -> Outcome<bool> {
        let is_chrome = |section: String| ["nav", "header", "footer", "aside"].contains(&&*section);
        let is_near = |opener: &&Found| {
            opener.control.in_dialog == target.control.in_dialog
                && (target.control.role == "link" || !is_chrome(opener.control.section.to_string()))
        };
        let mut untried: Vec<&Found> =
            openers.iter().filter(is_near).filter(|opener| !search.tried.contains(&opener.handle)).collect();
        let before = search.trail.last().and_then(|press| press.among.clone());
        if let Some(before) = before {
            // A tab that was left is closed now, but wasn't revealed.
            let is_deeper =
                |opener: &&Found| !before.contains(&opener.handle) && opener.control.role != "tab";
            if untried.iter().any(is_deeper) {
                untried.retain(is_deeper);
            } else {
                while let Some(press) = search.trail.pop_if(|press| press.among.is_some()) {
                    if press.found.control.role != "tab" {
                        self.tab.press(press.found.handle).await?;
                    }
                }
            }
        }
        for opener in untried {
            if self.open_up(opener, search).await? {
                if let Some(press) = search.trail.last_mut() {
                    press.among = Some(openers.iter().map(|opener| opener.handle).collect());
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The control has turned up, so what was pressed on the way becomes steps.
    pub fn keep_trail(&mut self, step: &Step, target: &Target, search: &mut Search) {
        let room =
            MAX_DETOURS.saturating_sub(self.workflow.steps.iter().filter(|step| step.is_detour()).count());
        for Press { found, notice, .. } in std::mem::take(&mut search.trail).into_iter().take(room) {
            let records = if notice.is_none() { target.records.clone() } else { Vec::new() };
            let around = Target { frame: target.frame.clone(), records, ..Target::default() };
            let pressed = Target {
                control: mimic_compile::for_every_row(&found.control, &self.values, &around),
                ..around
            };
            let (wanted, by) = (&target.control, &pressed.control);
            let said = match &notice {
                Some(text) => [
                    format!("notice \"{text}…\""),
                    format!("put away with the {by}"),
                    format!("A notice, \"{text}…\", was in the way. The {by} puts it away."),
                ],
                None => [
                    wanted.to_string(),
                    format!("{wanted} behind the {by}"),
                    format!("The {wanted} has moved behind the {by}."),
                ],
            };
            let says =
                notice.filter(|text| !text.is_empty()).map(|text| Condition::Says { text, not: false });
            let detour = Step {
                when: std::iter::once(Condition::Needed).chain(says).collect(),
                ..Step::new(0, Action::Click { target: pressed })
            };
            self.note(
                step,
                (Healer::Local, 0.9),
                said,
                Change::Insert(Shown { steps: vec![detour], ..Shown::default() }),
                false,
            );
        }
    }

    /// Says whether it put something away.
    pub async fn uncover(
        &mut self,
        step: &Step,
        target: &Target,
        found: &Found,
        search: &mut Search,
    ) -> Outcome<bool> {
        if !self.heals() {
            return Ok(false);
        }
        let Some(obstacle) = self.survey(step, target, Some(found.handle)).await?.obstacle else {
            return Ok(false);
        };
        let is_gone = self.get_past(&obstacle, search).await?;
        self.keep_trail(step, target, search);
        search.hurried = false;
        Ok(is_gone)
    }

    /// The control stays covered or disabled.
    pub async fn recover_blocked(
        &mut self,
        step: &Step,
        target: &Target,
        found: &Found,
        halt: Halt,
    ) -> Outcome<Recovery> {
        if !self.heals() {
            return Err(halt);
        }
        if self.survey(step, target, Some(found.handle)).await?.obstacle.is_some() {
            return self.ask_for_steps(step, target, Some(found.handle), halt).await;
        }
        self.suspect_order(step);
        Err(halt)
    }
}
