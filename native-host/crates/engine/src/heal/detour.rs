//! Presses what no step names: a banner's way out, or the menu that a control has moved into.

use mimic_compile::Shown;
use mimic_shared::export::Healer;
use mimic_shared::heal::meaning::leads_on;
use mimic_shared::heal::notice::{Notice, way_past};
use mimic_shared::protocol::page::{Found, Handle};
use mimic_shared::protocol::survey::Obstacle;
use mimic_shared::text::{has_digit, has_phrase, same_label};
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Condition, Step, StepId, Target};

use super::Sought;
use crate::browser::Browser;
use crate::row::repairs::{Change, Repair};
use crate::row::{Plan, Row};
use crate::stop::Result;

/// For one step.
const MAX_PRESSES: usize = 8;
/// For one workflow, since a site may word each of its notices anew.
const MAX_DETOURS: usize = 20;

struct Press {
    found: Found,
    /// How the notice that it put away began.
    notice: Option<String>,
    /// The openers that were there when it was pressed on the off chance.
    among: Option<Vec<Handle>>,
}

/// Whether the obstacle's way on is a step of the task, such as a form's "Continue".
pub(super) fn is_the_tasks(plan: &Plan, obstacle: &Obstacle) -> bool {
    let targets =
        || plan.steps().iter().filter(|step| !step.is_detour()).filter_map(|step| step.action.target());
    let is_step =
        |button: &Found| targets().any(|target| same_label(&target.control.label(), &button.control.label()));
    !obstacle.covers && obstacle.buttons.iter().any(is_step)
}

/// Those of one search for a step's control.
#[derive(Default)]
pub struct Detours {
    /// The learned steps that have been taken.
    taken: Vec<StepId>,
    tried: Vec<Handle>,
    /// What has been pressed, and would be learned if the control turned up.
    way: Vec<Press>,
    has_waited: bool,
    has_reopened: bool,
}

impl Detours {
    /// Whether the page has been given its time already, and only has to draw what was opened.
    pub fn has_waited(&self) -> bool {
        self.has_waited
    }

    pub(super) fn has_opened(&self) -> bool {
        self.way.iter().any(|press| press.notice.is_none())
    }

    pub(super) fn forget_way(&mut self) {
        self.way.clear();
    }

    async fn press<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        found: &Found,
        notice: Option<String>,
    ) -> Result<bool> {
        if self.tried.contains(&found.handle) || self.tried.len() >= MAX_PRESSES {
            return Ok(false);
        }
        self.tried.push(found.handle);
        row.tab.gate.answers_notices = true;
        let is_pressed = row.tab.press(found.handle).await?;
        self.has_waited |= is_pressed;
        self.way.extend(is_pressed.then(|| Press { found: found.clone(), notice, among: None }));
        Ok(is_pressed)
    }

    /// Takes a step that was learned for this. A banner can cover any control.
    pub async fn take_learned<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        step: &Step,
        is_covered: bool,
    ) -> Result<bool> {
        let workflow = row.plan.workflow().clone();
        let is_notice =
            |step: &Step| step.when.iter().any(|condition| matches!(condition, Condition::Says { .. }));
        let own: Vec<StepId> = row
            .plan
            .earlier(step)
            .iter()
            .rev()
            .take_while(|step| step.is_detour())
            .map(|step| step.id)
            .collect();
        let applies = |other: &&Step| {
            other.is_detour() && (is_notice(other) || (!is_covered && own.contains(&other.id)))
        };
        let frame = step.action.target().and_then(|own| own.frame.clone());
        'detours: for detour in workflow.steps.iter().filter(applies) {
            let target = detour
                .action
                .target()
                .filter(|target| !self.taken.contains(&detour.id) && target.frame == frame);
            let Some(target) = target else { continue };
            let Some(found) = row.found(target, &[]).await? else { continue };
            for condition in &detour.when {
                if let Condition::Says { text, not } = condition
                    && *not == row.tab.says(text).await?
                {
                    continue 'detours;
                }
            }
            row.tab.gate.answers_notices = true;
            if row.tab.press(found.handle).await? {
                self.taken.push(detour.id);
                self.tried.push(found.handle);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Presses the step before once more, if that was to open something and it is still closed. A page may not have
    /// been listening yet.
    pub async fn reopen<B: Browser>(&mut self, row: &mut Row<'_, B>, step: &Step) -> Result<bool> {
        let opener = row.plan.before(step).filter(|before| {
            before.write.is_none() && !before.expect.loads_page && row.plan.has_taken(before.id)
        });
        let Some(Step { action: Action::Click { target }, identity, .. }) = opener.cloned() else {
            return Ok(false);
        };
        if !target.control.is_closed() || std::mem::replace(&mut self.has_reopened, true) {
            return Ok(false);
        }
        match row.found(&target, &identity).await? {
            Some(found) if found.control.is_closed() => row.tab.press(found.handle).await,
            _ => Ok(false),
        }
    }

    pub(super) async fn get_past<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        obstacle: &Obstacle,
    ) -> Result<bool> {
        let buttons: Vec<String> = obstacle.buttons.iter().map(|button| button.control.label()).collect();
        let midway = row.writes.has_saved()
            || row.plan.workflow().start.path.is_bound()
            || row
                .plan
                .steps()
                .iter()
                .any(|step| row.form.references(step.id).is_some() && step.picks_record());
        // What names the row's record is about that record, and for a person to read.
        let is_personal = row.plan.values().values().any(|cell| {
            cell.len() > 3
                && (has_digit(cell) || cell.contains([' ', '@']))
                && has_phrase(&obstacle.text, cell)
        });
        let way =
            way_past(&Notice { text: &obstacle.text, buttons: &buttons, covers: obstacle.covers, midway })
                .filter(|_| !is_personal && !is_the_tasks(&row.plan, obstacle));
        let Some(found) = way.map(|place| &obstacle.buttons[place]) else { return Ok(false) };
        let words = obstacle
            .text
            .split(' ')
            .skip_while(|word| !word.contains(char::is_alphabetic) || has_digit(word));
        let opening: Vec<&str> = words.take_while(|word| !has_digit(word)).take(5).collect();
        // Without the request gate, a form's button could send anything.
        let is_unchecked = found.control.submits && !obstacle.covers && !row.tab.has_debugger();
        if is_unchecked || !self.press(row, found, Some(opening.join(" "))).await? {
            return Ok(false);
        }
        // What comes in a notice's place takes as long as any page.
        self.has_waited = obstacle.covers;
        Ok(true)
    }

    pub(super) async fn open_up<B: Browser>(&mut self, row: &mut Row<'_, B>, opener: &Found) -> Result<bool> {
        let (control, label) = (&opener.control, opener.control.label());
        let is_declared = control.tag == "summary"
            || control.role == "tab"
            || !control.attribute("aria-haspopup").is_empty();
        let mut saves = row
            .plan
            .steps()
            .iter()
            .filter(|step| step.write.is_some())
            .filter_map(|step| step.action.target());
        let is_harmless = !saves.any(|target| same_label(&target.control.label(), &label))
            && !wording::destroys(&label)
            && (is_declared || (!wording::commits(&label) && (row.tab.has_debugger() || leads_on(&label))));
        Ok(is_harmless && self.press(row, opener, None).await?)
    }

    /// Opens what may draw its controls only then. A menu that held nothing is closed again.
    pub(super) async fn explore<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        target: &Target,
        openers: &[Found],
    ) -> Result<bool> {
        let is_chrome = |section: String| ["nav", "header", "footer", "aside"].contains(&&*section);
        let is_near = |opener: &&Found| {
            opener.control.in_dialog == target.control.in_dialog
                && (target.control.role == "link" || !is_chrome(opener.control.section.to_string()))
        };
        let mut untried: Vec<&Found> =
            openers.iter().filter(is_near).filter(|opener| !self.tried.contains(&opener.handle)).collect();
        if let Some(before) = self.way.last().and_then(|press| press.among.clone()) {
            // A tab that was left is closed now, but wasn't revealed.
            let is_deeper =
                |opener: &&Found| !before.contains(&opener.handle) && opener.control.role != "tab";
            if untried.iter().any(is_deeper) {
                untried.retain(is_deeper);
            } else {
                while let Some(press) = self.way.pop_if(|press| press.among.is_some()) {
                    if press.found.control.role != "tab" {
                        row.tab.press(press.found.handle).await?;
                    }
                }
            }
        }
        for opener in untried {
            if self.open_up(row, opener).await? {
                if let Some(press) = self.way.last_mut() {
                    press.among = Some(openers.iter().map(|opener| opener.handle).collect());
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Says whether it put away what covered the control.
    pub async fn uncover<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        sought: Sought<'_>,
        found: &Found,
    ) -> Result<bool> {
        if !row.heals() {
            return Ok(false);
        }
        let Some(obstacle) = row.survey(sought.step, sought.target, Some(found.handle)).await?.obstacle
        else {
            return Ok(false);
        };
        let is_gone = self.get_past(row, &obstacle).await?;
        self.learn_way(row, sought);
        self.has_waited = false;
        Ok(is_gone)
    }

    /// The control has turned up, so what was pressed on the way becomes steps.
    pub fn learn_way<B>(&mut self, row: &mut Row<'_, B>, Sought { step, target }: Sought<'_>) {
        let room =
            MAX_DETOURS.saturating_sub(row.plan.steps().iter().filter(|step| step.is_detour()).count());
        for Press { found, notice, .. } in std::mem::take(&mut self.way).into_iter().take(room) {
            let records = if notice.is_none() { target.records.clone() } else { Vec::new() };
            let around = Target { frame: target.frame.clone(), records, ..Target::default() };
            let control = mimic_compile::for_every_row(&found.control, row.plan.values(), &around);
            let wanted = &target.control;
            let said = match &notice {
                Some(text) => [
                    format!("notice \"{text}…\""),
                    format!("put away with the {control}"),
                    format!("A notice, \"{text}…\", was in the way. The {control} puts it away."),
                ],
                None => [
                    wanted.to_string(),
                    format!("{wanted} behind the {control}"),
                    format!("The {wanted} has moved behind the {control}."),
                ],
            };
            let says =
                notice.filter(|text| !text.is_empty()).map(|text| Condition::Says { text, not: false });
            let detour = Step {
                when: std::iter::once(Condition::Needed).chain(says).collect(),
                ..Step::new(0, Action::Click { target: Target { control, ..around } })
            };
            let change = Change::Insert(Shown { steps: vec![detour], ..Shown::default() });
            row.repair(Repair::new(step, (Healer::Local, 0.9), said, change));
        }
    }
}
