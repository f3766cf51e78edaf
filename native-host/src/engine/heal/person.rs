//! The fifth rung: a person accepts a candidate, points at another, or shows the missing steps.

use crate::engine::flights::Flight;
use mimic_shared::control::Control;
use std::time::Duration;

use mimic_shared::export::Healer;
use mimic_shared::protocol::browser::Command;
use mimic_shared::protocol::page::{Handle, Look, PageReply, PageRequest};
use mimic_shared::protocol::survey::{Candidate, Loan, Pointed};
use mimic_shared::run::{Advice, Question, Reason, RunEvent};
use mimic_shared::wording;
use mimic_shared::workflow::{Step, Target};
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::Recovery;
use super::repair::Change;
use crate::browser::Browser;
use crate::compile::{self, Trace};
use crate::engine::halt::{Halt, Outcome};
use crate::engine::row::Replay;
use crate::engine::sign_in::PERSON;
use crate::engine::tab::Mark;
use crate::sentence;

const GLANCE: Duration = Duration::from_millis(150);
/// In one row. Past that, the task is better taught again.
const MAX_QUESTIONS: usize = 10;

/// The line to whoever attends a run.
pub struct Desk {
    /// Puts up the question, or takes it down.
    pub show: Box<dyn Fn(Option<Question>) + Send>,
    pub advice: mpsc::UnboundedReceiver<Advice>,
}

/// What is watched for while the person thinks.
#[derive(Clone, Copy)]
enum Watch<'a> {
    Nothing,
    Way(&'a Target, Option<Handle>),
    Pointing(&'a Target),
}

enum Heard {
    Advice(Advice),
    Pointed(Pointed),
    WayClear,
}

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
    fn may_ask(&self, step: &Step) -> bool {
        self.shared.desk.is_some()
            && !self.shared.memory.declined.contains(&step.id)
            && self.mending.questions < MAX_QUESTIONS
    }

    /// Steps can be shown only while the guard keeps the person from saving the row unseen.
    fn may_show(&self, step: &Step) -> bool {
        let is_unheld =
            self.ahead(step).iter().flat_map(|step| &step.write).any(|write| write.requests.is_empty());
        self.tab.has_debugger && !is_unheld && step.each.is_none()
    }

    async fn lend(&mut self, loan: Option<Loan>) -> Outcome<()> {
        self.tab.call(Command::Tell { tab: self.tab.id, request: PageRequest::Lend { loan } }).await.map(drop)
    }

    async fn hear_out(
        &mut self,
        step: &Step,
        question: Question,
        loan: Option<Loan>,
        watch: Watch<'_>,
    ) -> Outcome<Heard> {
        let mark = self.tab.mark();
        self.lend(loan).await?;
        if let Some(desk) = &mut self.shared.desk {
            while desk.advice.try_recv().is_ok() {}
            (desk.show)(Some(question.clone()));
        }
        (self.shared.emit)(RunEvent::Ask(question.clone()));
        let heard = self.listen(step, &question.answers, watch).await;
        self.shared.desk.iter().for_each(|desk| (desk.show)(None));
        self.lend(None).await.ok();
        self.rule_out_saving_by_hand(mark).and(heard)
    }

    /// A row that the person may have saved since `mark` must not be saved again.
    pub fn rule_out_saving_by_hand(&mut self, mark: Mark) -> Outcome<()> {
        let sent = |flight: &Flight| {
            self.tab.guard.is_write_route(&flight.request)
                && !flight.was_blocked()
                && (flight.status.is_some() || !self.tab.has_debugger)
        };
        if self.tab.flights.since(mark.flights).iter().any(sent) {
            self.in_doubt.push("What was saved in the page by hand".to_owned());
            return Err(Halt::new(
                Reason::Unconfirmed,
                "The page saved something while Mimic was waiting for you.",
            ));
        }
        Ok(())
    }

    async fn listen(&mut self, step: &Step, answers: &[Advice], watch: Watch<'_>) -> Outcome<Heard> {
        let deadline = Instant::now() + PERSON;
        while Instant::now() < deadline {
            self.tab.heed_stop()?;
            if let Some(advice) = self
                .shared
                .desk
                .as_mut()
                .and_then(|desk| desk.advice.try_recv().ok())
                .filter(|advice| answers.contains(advice))
            {
                return Ok(Heard::Advice(advice));
            }
            match watch {
                Watch::Nothing => {}
                Watch::Way(target, covered @ Some(_)) => {
                    if self.survey(step, target, covered).await?.obstacle.is_none() {
                        return Ok(Heard::WayClear);
                    }
                }
                Watch::Way(target, None) => {
                    if matches!(self.look(target, &step.identity).await?.0, Look::Found(_)) {
                        return Ok(Heard::WayClear);
                    }
                }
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
            }
            self.tab.until(GLANCE, |_| false).await?;
        }
        Ok(Heard::Advice(Advice::Skip))
    }

    fn question(&self, step: &Step, message: String, answers: &[(Advice, bool)]) -> Question {
        let answers = answers
            .iter()
            .filter(|(_, is_open)| *is_open)
            .map(|(advice, _)| *advice)
            .chain([Advice::Skip])
            .collect();
        Question { row: self.number, step: self.place(step), message, candidate: None, answers }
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
        self.mending.questions += 1;
        let (may_point, may_show) = (self.may_stand_in(step, target), self.may_show(step));
        let best = best.filter(|_| may_point);
        let first = self.question(
            step,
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
            let question = self.question(step, message.trim().to_owned(), &[(Advice::Show, may_show)]);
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
        self.mending.questions += 1;
        let question = self.question(step, halt.message.clone(), &[(Advice::Show, self.may_show(step))]);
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
        let question = self.question(step, message, &[(Advice::Done, true)]);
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
        if let Some((request, _)) = self.tab.guard.unasked.first() {
            return Err(refused(format!("Those steps tried to send {request}, which Mimic stopped.")));
        }
        let mut cells = self.shared.run.job().rows[self.number - 1].values.clone();
        cells.extend(self.values.clone());
        let shown = compile::shown(&trace, &self.workflow, &self.tab.guard.origins, &cells)
            .map_err(|error| refused(error.to_string()))?;
        if shown.steps.is_empty() {
            return Ok(Recovery::LookAgain);
        }
        shown.notes.iter().for_each(|note| self.shared.warn_once(&note.message));
        let to = shown
            .steps
            .iter()
            .map(|step| sentence::of(&step.action, &[]).to_string())
            .collect::<Vec<_>>()
            .join("; ");
        let reason = format!("You showed what now comes before step {}.", self.place(step));
        self.note(
            step,
            (Healer::Person, 1.0),
            [format!("nothing before step {}", self.place(step)), to, reason],
            Change::Insert(shown),
            false,
        );
        self.mark = self.tab.mark();
        Ok(Recovery::LookAgain)
    }

    /// With the setting that holds heals, no write goes out on a repair that nobody has approved.
    pub async fn await_approval(&mut self, step: &Step) -> Outcome<()> {
        let Some(reason) = self.unapproved() else { return Ok(()) };
        if self.shared.desk.is_some() && !self.shared.memory.approved.contains_key(&reason) {
            let question = self.question(
                step,
                format!("{reason} Save the row with this repair?"),
                &[(Advice::Accept, true)],
            );
            let heard = self.hear_out(step, question, None, Watch::Nothing).await?;
            self.shared.memory.approved.insert(reason, matches!(heard, Heard::Advice(Advice::Accept)));
        }
        let name = &self.shared.run.job().workflow_name;
        self.unapproved().map_or(Ok(()), |reason| Err(Halt::new(Reason::NeedsPerson, format!("{reason} That repair waits for your approval: see \"{name}\" in the side panel, or run `mimic approve`."))))
    }
}
