//! The fifth rung: a person accepts a candidate, points at another, or shows the missing steps.

use std::time::Duration;

use mimic_shared::control::Control;
use mimic_shared::export::Healer;
use mimic_shared::protocol::page::Handle;
use mimic_shared::protocol::survey::{Candidate, Loan, Pointed};
use mimic_shared::run::{Advice, Need, Question, Reason};
use mimic_shared::wording;
use mimic_shared::workflow::{Step, Target};

use super::Recovery;
use super::repair::Change;
use crate::browser::Browser;
use crate::halt::{Halt, Outcome};
use crate::handover::{Heard, Watch};
use crate::row::Replay;
use mimic_compile::Trace;
use mimic_compile::sentence;

const GLANCE: Duration = Duration::from_millis(150);

fn unfit(step: &Step, target: &Target, candidate: &Candidate) -> Option<String> {
    let (wanted, other) = (&target.control, &candidate.found.control);
    let is_secret = |control: &Control| control.attribute("type") == "password";
    if !(wanted.kind() == other.kind() || (wanted.is_pressed() && other.is_pressed()))
        || is_secret(wanted) != is_secret(other)
    {
        return Some(format!("That is the {other}, which can't be used like the {wanted}."));
    }
    let is_worse = wording::destroys(&other.label()) && !wording::destroys(&wanted.label());
    let stands_for_row =
        wanted.name.is_bound() && target.records.is_empty() && step.action.values().is_empty();
    (is_worse || stands_for_row)
        .then(|| format!("The {other} does something else. If that is meant, teach the task again."))
}

impl<B: Browser> Replay<'_, B> {
    /// Steps can be shown only while the guard keeps the person from saving the row unseen.
    pub(super) fn may_show(&self, step: &Step) -> bool {
        let is_unheld =
            self.ahead(step).iter().flat_map(|step| &step.write).any(|write| write.requests.is_empty());
        self.tab.has_debugger && !is_unheld && step.each.is_none()
    }

    /// `halt` is what becomes of the row without an answer.
    pub(super) async fn ask_for_control(
        &mut self,
        step: &Step,
        target: &Target,
        best: Option<Candidate>,
        problem: Halt,
        halt: Halt,
    ) -> Outcome<Recovery> {
        if !self.may_ask(step) || target.control.is_spot() {
            return Err(halt);
        }
        self.questions += 1;
        let (may_point, may_show) = (self.may_stand_in(step, target), self.may_show(step));
        let best = best.filter(|_| may_point);
        let first = self.question(
            step,
            Need::Repair,
            problem.message,
            &[(Advice::Accept, best.is_some()), (Advice::Point, may_point), (Advice::Show, may_show)],
        );
        let first = Question { candidate: best.as_ref().map(|best| best.found.control.to_string()), ..first };
        let highlight = best.as_ref().map(|best| Loan::Highlight { handle: best.found.handle });
        let mut heard = self.hear_out(step, first, highlight, Watch::Way(target, None)).await?;
        loop {
            let complaint = match (heard, &best) {
                (Heard::WayClear, _) => return Ok(Recovery::LookAgain),
                (Heard::Advice(Advice::Accept), Some(best)) => {
                    return Ok(self.take_advice(step, target, best, "You accepted it."));
                }
                (Heard::Advice(Advice::Point), _) => String::new(),
                (Heard::Advice(Advice::Show), _) => return self.watch_steps(step, halt).await,
                (Heard::Advice(_), _) => {
                    self.shared.memory.declined.insert(step.id);
                    return Err(halt);
                }
                (Heard::Pointed(Pointed::Unfit(why)), _) => why,
                (Heard::Pointed(Pointed::Control(pointed)), _) => match unfit(step, target, &pointed) {
                    Some(why) => why,
                    None if self.is_taken(step, &pointed.found) => {
                        "Another step has filled that in.".to_owned()
                    }
                    None => return Ok(self.take_advice(step, target, &pointed, "You pointed at it.")),
                },
            };
            let message = format!(
                "{complaint} Click what the {} has become. That click won't reach the site.",
                target.control
            );
            let question =
                self.question(step, Need::Repair, message.trim().to_owned(), &[(Advice::Show, may_show)]);
            heard = self.hear_out(step, question, Some(Loan::Point), Watch::Pointing(target)).await?;
        }
    }

    fn take_advice(&mut self, step: &Step, target: &Target, candidate: &Candidate, why: &str) -> Recovery {
        self.adopt(step, target, &candidate.found, Some(&candidate.surroundings), (Healer::Person, 1.0), why);
        Recovery::Found(Box::new(candidate.found.clone()))
    }

    pub(super) async fn ask_for_steps(
        &mut self,
        step: &Step,
        target: &Target,
        covered: Option<Handle>,
        halt: Halt,
    ) -> Outcome<Recovery> {
        if !self.may_ask(step) {
            return Err(halt);
        }
        self.questions += 1;
        let question =
            self.question(step, Need::Repair, halt.message.clone(), &[(Advice::Show, self.may_show(step))]);
        match self.hear_out(step, question, None, Watch::Way(target, covered)).await? {
            Heard::WayClear => Ok(Recovery::LookAgain),
            Heard::Advice(Advice::Show) => self.watch_steps(step, halt).await,
            _ => {
                self.shared.memory.declined.insert(step.id);
                Err(halt)
            }
        }
    }

    async fn watch_steps(&mut self, step: &Step, halt: Halt) -> Outcome<Recovery> {
        let message = format!(
            "Do the missing steps in the page, for this row. Stop before this one: {}.",
            self.sentence(step)
        );
        let question = self.question(step, Need::Repair, message, &[(Advice::Done, true)]);
        let url = self.tab.url.clone();
        (self.tab.witnessed, self.tab.guard.answers_notices) = (Some(Vec::new()), true);
        self.tab.guard.unasked.clear();
        let heard = self.hear_out(step, question, Some(Loan::Show), Watch::Nothing).await;
        self.tab.until(GLANCE, |_| false).await?;
        let trace = Trace { url, events: self.tab.witnessed.take().unwrap_or_default(), ..Trace::default() };
        if !matches!(heard?, Heard::Advice(Advice::Done)) {
            self.shared.memory.declined.insert(step.id);
            return Err(halt);
        }
        let refused =
            |why: String| Halt::new(Reason::NeedsPerson, format!("{why} Teach the task again instead."));
        if let Some(request) = self.tab.guard.unasked.first().map(mimic_judge::route::name_of) {
            return Err(refused(format!("Those steps tried to send {request}, which Mimic stopped.")));
        }
        self.insert_shown(step, &trace, (Healer::Person, 1.0), "You showed")
            .map_err(|error| refused(error.to_string()))?;
        Ok(Recovery::LookAgain)
    }

    /// Makes what was done in `trace` a repair that comes before the step. `who` begins its reason.
    pub(super) fn insert_shown(
        &mut self,
        step: &Step,
        trace: &Trace,
        author: (Healer, f64),
        who: &str,
    ) -> anyhow::Result<()> {
        let mut cells = self.shared.run.job().rows[self.number - 1].values.clone();
        cells.extend(self.values.clone());
        let shown = mimic_compile::shown(trace, &self.workflow, &self.tab.guard.origins, &cells)?;
        if shown.steps.is_empty() {
            return Ok(());
        }
        shown.notes.iter().for_each(|note| self.shared.warn_once(&note.message));
        let to = shown
            .steps
            .iter()
            .map(|step| sentence::of(&step.action, &[]).to_string())
            .collect::<Vec<_>>()
            .join("; ");
        let reason = format!("{who} what now comes before step {}.", self.place(step));
        self.note(
            step,
            author,
            [format!("nothing before step {}", self.place(step)), to, reason],
            Change::Insert(shown),
            false,
        );
        self.mark = self.tab.mark();
        Ok(())
    }

    /// With the setting that holds heals, no write goes out on a repair that nobody has approved.
    pub async fn await_approval(&mut self, step: &Step) -> Outcome<()> {
        let Some(reason) = self.unapproved() else { return Ok(()) };
        if self.shared.is_attended() && !self.shared.memory.approved.contains_key(&reason) {
            let question = self.question(
                step,
                Need::Repair,
                format!("{reason} Save the row with this repair?"),
                &[(Advice::Accept, true)],
            );
            let heard = self.hear_out(step, question, None, Watch::Nothing).await?;
            self.shared.memory.approved.insert(reason, matches!(heard, Heard::Advice(Advice::Accept)));
            self.heed_meddling()?;
        }
        if self.unapproved().is_some() {
            self.questions = usize::MAX;
        }
        let name = &self.shared.run.job().workflow_name;
        self.unapproved().map_or(Ok(()), |reason| {
            Err(Halt::new(
                Reason::NeedsPerson,
                format!(
                    "{reason} That repair waits for your approval: see \"{name}\" in the side panel, or run \
                     `mimic approve`."
                ),
            ))
        })
    }
}
