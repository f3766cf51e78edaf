//! Takes one row through the workflow's steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::course::Turn;
use super::files::Downloads;
use super::missed::Missed;

use mimic_shared::output::Outputs;
use mimic_shared::protocol::page::Entered;
use mimic_shared::request::Channel;
use mimic_shared::run::{Evidence, Reason, RowResult, Status};
use mimic_shared::template::Values;
use mimic_shared::trace::References;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Address, Condition, Step, StepId, Workflow};

use super::halt::{Halt, Outcome};
use super::heal::{Mending, Turnabout};
use super::tab::{Mark, Tab};
use super::{Shared, cells};
use crate::browser::Browser;
use crate::route;

/// What a repeated step left behind on an earlier line.
pub struct Earlier {
    pub step: StepId,
    pub references: References,
    pub entered: Option<Entered>,
}

/// One row on its way. The modules beside this one each add what it does in one kind of situation.
pub struct Replay<'a, B> {
    pub tab: &'a mut Tab<B>,
    pub shared: &'a mut Shared,
    pub workflow: Arc<Workflow>,
    /// From 1.
    pub number: usize,
    /// The values of the whole record, and those of the step in hand.
    pub record: Values,
    pub values: Values,
    /// The steps that have been taken, each with its values.
    pub taken: Vec<(StepId, Values)>,
    /// Which line or value each step was last taken for.
    pub passes: BTreeMap<StepId, usize>,
    pub earlier: Vec<Earlier>,
    /// The page's answers to conditions, by condition and pass.
    pub decided: Vec<((Condition, usize), bool)>,
    /// Optional clicks whose controls weren't there.
    pub passed_over: Vec<StepId>,
    pub outputs: Outputs,
    /// Why there was nothing to do.
    needless: Option<&'static str>,
    pub entered: BTreeMap<StepId, Entered>,
    pub references: BTreeMap<StepId, References>,
    pub mending: Mending,
    /// The records that were found to have no namesake.
    pub sole: Vec<String>,
    /// Where the tab stood at the last input.
    pub mark: Mark,
    /// What the page objected to in the step before, such as an empty required field.
    pub objection: Option<String>,
    /// The inputs whose fields held their values before Mimic entered them.
    pub unchanged: Vec<String>,
    /// Whether the step found its field right already, and gave no input.
    pub untouched: bool,
    /// Whether the guard was armed when the last write was dispatched.
    pub guarded: bool,
    /// The write that has been dispatched and not yet judged.
    pub in_doubt: Vec<String>,
    pub rehearsed: Vec<String>,
    pub written: Vec<String>,
    pub evidence: Option<Evidence>,
    pub missed: Missed,
}

impl<'a, B: Browser> Replay<'a, B> {
    pub fn new(tab: &'a mut Tab<B>, shared: &'a mut Shared, number: usize) -> Self {
        Self {
            workflow: shared.workflow.clone(),
            tab,
            shared,
            number,
            record: Values::new(),
            values: Values::new(),
            taken: Vec::new(),
            passes: BTreeMap::new(),
            earlier: Vec::new(),
            decided: Vec::new(),
            passed_over: Vec::new(),
            outputs: Outputs::new(),
            needless: None,
            entered: BTreeMap::new(),
            references: BTreeMap::new(),
            mending: Mending::default(),
            sole: Vec::new(),
            mark: Mark::default(),
            objection: None,
            unchanged: Vec::new(),
            untouched: false,
            guarded: false,
            in_doubt: Vec::new(),
            rehearsed: Vec::new(),
            written: Vec::new(),
            evidence: None,
            missed: Missed::default(),
        }
    }

    pub async fn run(&mut self) -> RowResult {
        let mut outcome = self.attempts().await;
        if outcome.as_ref().is_err_and(Halt::passes)
            && !self.shared.run.job().options.here
            && self.written.is_empty()
            && self.in_doubt.is_empty()
        {
            outcome = self.attempts().await;
        }
        if outcome.as_ref().is_err_and(|halt| halt.reason == Reason::NeedsPerson)
            && self.written.is_empty()
            && self.in_doubt.is_empty()
        {
            outcome = match self.sign_in_again(outcome == Err(Halt::signed_out())).await {
                Ok(true) => self.attempts().await,
                Ok(false) => outcome,
                Err(halt) => Err(halt),
            };
        }
        self.tab.guard.close();
        let writes = [std::mem::take(&mut self.written), std::mem::take(&mut self.in_doubt)].concat();
        let outputs = std::mem::take(&mut self.outputs);
        match outcome {
            Ok(()) if self.needless.is_some() => RowResult {
                outputs,
                message: self.needless.unwrap_or_default().to_owned(),
                ..RowResult::new(self.number, Status::Skipped)
            },
            Ok(()) => RowResult {
                outputs,
                evidence: self.evidence.or(Some(Evidence::Page)),
                ..RowResult::new(self.number, Status::Done)
            },
            Err(halt) if writes.is_empty() && halt.reason == Reason::RecordMissing => {
                let Missed { wanted, near } = std::mem::take(&mut self.missed);
                RowResult { wanted, near, ..RowResult::new(self.number, Status::Halted) }
                    .because(halt.reason, halt.message)
            }
            Err(halt) if writes.is_empty() => RowResult {
                writes: std::mem::take(&mut self.rehearsed),
                ..RowResult::new(self.number, Status::Halted)
            }
            .because(halt.reason, halt.message),
            Err(halt) => RowResult { writes, outputs, ..RowResult::new(self.number, Status::Uncertain) }
                .because(halt.reason, halt.message),
        }
    }

    pub fn place(&self, step: &Step) -> usize {
        self.workflow.steps.iter().position(|other| other.id == step.id).map_or(0, |index| index + 1)
    }

    /// The step before this one, among those that every row comes by.
    pub fn before(&self, step: &Step) -> Option<&Step> {
        self.workflow.steps[..self.place(step).saturating_sub(1)].iter().rfind(|step| !step.is_detour())
    }

    pub fn sentence(&self, step: &Step) -> String {
        crate::sentence::for_row(&step.action, &self.tab.guard.origins, &self.values)
    }

    pub fn url(&self, address: &Address) -> String {
        format!(
            "{}{}",
            self.tab.guard.origins[address.origin],
            address.path.fill_escaped(&self.values, route::escape).unwrap_or_default()
        )
    }

    /// Loads an address. One that names the row's record must not lead to another's.
    pub async fn open(&mut self, address: &Address) -> Outcome<()> {
        let url = self.url(address);
        self.tab.load(&url).await?;
        let (asked, shown) =
            (route::path_of(&url).trim_end_matches('/'), route::path_of(&self.tab.url).trim_end_matches('/'));
        let ids = |path| route::pattern(path, |_| false);
        let sibling = asked
            .rsplit_once('/')
            .zip(shown.rsplit_once('/'))
            .is_some_and(|(a, b)| a.0 == b.0 && !a.0.is_empty());
        let with_title = shown
            .strip_prefix(asked)
            .is_some_and(|rest| rest.starts_with('-') && rest.contains(char::is_alphabetic));
        let elsewhere = !asked.eq_ignore_ascii_case(shown)
            && !with_title
            && (ids(asked) == ids(shown) || sibling)
            && !wording::signs_in(shown);
        if address.path.is_bound() && elsewhere {
            return Err(Halt::new(
                Reason::RecordMismatch,
                format!("{url} led to {shown}, which may be another record."),
            ));
        }
        Ok(())
    }

    /// Forgets an earlier attempt, and goes to where the row starts.
    async fn begin(&mut self) -> Outcome<()> {
        self.tab.begin_row();
        (self.entered, self.references, self.passes, self.outputs) = Default::default();
        (self.taken, self.earlier, self.decided, self.passed_over) = Default::default();
        let here = self.shared.run.job().options.here;
        self.tab.switch(0).await?;
        self.tab.attach(!here).await?;
        match self.shared.prepared.clone() {
            _ if here => {}
            Some(url) => self.tab.load(&url).await?,
            None => self.open(&self.workflow.clone().start).await?,
        }
        self.tab.downloads = Downloads::default();
        self.mind_debugger();
        Ok(())
    }

    fn mind_debugger(&mut self) {
        if !self.tab.has_debugger {
            self.shared.warn_once("The browser's debugger is unavailable in this tab, often because of a password manager. Mimic uses page events instead, which some sites ignore, and can't hold a request before it leaves.");
        }
    }

    /// Sets aside what the step entered for the line before.
    fn take_turn(&mut self, step: &Step, turn: &Turn) -> Outcome<()> {
        cells::check_step(step, &cells::demanding(step), &self.values)?;
        if self.passes.insert(step.id, turn.pass).is_some() {
            let entered = self
                .entered
                .remove(&step.id)
                .filter(|_| step.action.target().is_some_and(|target| target.line.is_some()));
            self.earlier.extend(self.references.remove(&step.id).map(|references| Earlier {
                step: step.id,
                references,
                entered,
            }));
        }
        self.taken.push((step.id, self.values.clone()));
        Ok(())
    }

    /// Later rows begin where the steps that are taken once have led.
    fn note_once(&mut self, step: &Step) {
        if !step.when.contains(&Condition::Once) {
            return;
        }
        self.shared.done_once.insert(step.id);
        let is_general = |step: &Step| {
            (step.signs_in() || step.when.contains(&Condition::Once))
                && step.action.inputs().next().is_none()
                && !matches!(step.action, Action::Switch { .. })
        };
        if !self.workflow.start.path.is_bound()
            && self.workflow.steps[..self.place(step)].iter().filter(|step| !step.is_detour()).all(is_general)
        {
            self.shared.prepared = Some(self.tab.loadable.clone());
        }
    }

    /// Starts over for as long as healing has something else to try. Each step gives it cause only once or twice.
    async fn attempts(&mut self) -> Outcome<()> {
        loop {
            let Err(mut halt) = self.attempt().await else { return Ok(()) };
            if !(self.written.is_empty() && self.in_doubt.is_empty() && self.has_second_thoughts(&mut halt)) {
                return Err(halt);
            }
        }
    }

    /// Whether the step is left out because the site doesn't ask to sign in. `signing_in` is what the last step found.
    async fn is_signed_in_for(&mut self, step: &Step, signing_in: &mut bool) -> Outcome<bool> {
        let workflow = self.workflow.clone();
        let usual = |from: usize| workflow.steps[from..].iter().filter(|step| !step.is_detour());
        let after_sign_in = self.before(step).is_some_and(Step::signs_in);
        if step.signs_in() && !after_sign_in {
            *signing_in =
                self.is_signed_out(step, usual(self.place(step)).find(|step| !step.signs_in())).await?;
        } else if !step.signs_in() && after_sign_in && std::mem::take(signing_in) {
            let returns = !self.shared.run.job().options.here && usual(0).next().is_some_and(Step::signs_in);
            self.after_sign_in(&self.url(&workflow.start), returns).await?;
        }
        Ok(step.signs_in() && !*signing_in)
    }

    async fn attempt(&mut self) -> Outcome<()> {
        self.begin_mending();
        let mut turns = self.admit()?;
        let workflow = self.workflow.clone();

        let last_write = turns.iter().rposition(|turn| workflow.steps[turn.index].write.is_some());
        if workflow.writes() && last_write.is_none() {
            self.needless = Some("Its cells leave out every step that saves.");
            return Ok(());
        }
        if self.has_files(&turns) {
            self.needless = Some("The folder already has its file.");
            return Ok(());
        }
        self.begin().await?;
        let (mut signing_in, mut doubt, mut written_at, mut next) = (false, None, Mark::default(), 0);
        while next < turns.len() {
            let at = next;
            next += 1;
            self.values = self.values_of(&turns[at]);
            if self.is_signed_in_for(&workflow.steps[turns[at].index], &mut signing_in).await? {
                continue;
            }
            self.arrange(&mut turns, at).await?;
            if !self.takes(&turns[at..]).await? {
                continue;
            }
            let (turn, step) = (&turns[at], &self.as_repaired(&workflow.steps[turns[at].index]));
            self.take_turn(step, turn)?;
            let question = Self::confirmation(&workflow, &turns[at..]);
            let step = &question.map_or_else(
                || step.clone(),
                |question| Step {
                    write: question.write.clone(),
                    expect: question.expect.clone(),
                    ..step.clone()
                },
            );
            let outcome = self.step(step, question).await;
            self.mind_debugger();
            if let Some(turnabout) =
                self.mending.turnabout.take_if(|turnabout| *turnabout != Turnabout::Restart)
            {
                self.taken.pop();
                self.passes.remove(&step.id);
                next -= usize::from(turnabout == Turnabout::Rearrange);
                continue;
            }

            match (outcome, &doubt) {
                (Err(_), Some(doubt)) => return Err(Halt::clone(doubt)),
                (Ok(Some(halt)), _)
                    if Some(at) == last_write && self.check_tells() && self.is_first_time() =>
                {
                    let url = self.tab.loadable.clone();
                    self.tab.load(&url).await.map_err(|_| halt.clone())?;
                    doubt = Some(halt);
                }
                (Err(halt) | Ok(Some(halt)), _) => return Err(halt),
                (Ok(None), _) => {}
            }
            if step.write.is_some() {
                written_at = self.mark;
            }
            self.note_once(step);
        }
        self.conclude(doubt, written_at).await
    }

    /// Makes sure that something was saved, and looks at it. `doubt` is about the last write.
    async fn conclude(&mut self, doubt: Option<Halt>, written_at: Mark) -> Outcome<()> {
        let workflow = self.workflow.clone();
        let writes = |step: &Step| step.write.is_some() && !step.when.contains(&Condition::Once);
        let is_taken = |step: &&Step| self.passes.contains_key(&step.id);
        if workflow.steps.iter().any(writes)
            && self.written.is_empty()
            && !workflow.steps.iter().filter(is_taken).any(|step| step.write.is_some())
        {
            let is_optional = |step: &Step| {
                writes(step)
                    && step.when.iter().any(|condition| matches!(condition, Condition::Offered { .. }))
            };
            if workflow.steps.iter().any(is_optional) {
                return Err(Halt::new(
                    Reason::ControlMissing,
                    "The page offered none of the steps that save.",
                ));
            }
            let pages =
                self.tab.flights.since(0).iter().filter(|flight| flight.request.channel == Channel::Document);
            if let Some(status) = pages.filter_map(|flight| flight.status).find(|status| *status >= 400) {
                return Err(Halt::new(
                    Reason::Unreachable,
                    format!("The site answered with the error {status} in place of a page."),
                ));
            }
            self.needless = Some("What the page shows leaves out every step that saves.");
            return Ok(());
        }
        self.values = self.record.clone();
        let Some(check) = &self.own_check() else { return doubt.map_or(Ok(()), Err) };
        self.reread(check, self.is_first_time()).await.map_err(|halt| doubt.clone().unwrap_or(halt))?;
        let since = written_at;
        let read = |flight: &super::flights::Flight| {
            flight.status.is_some()
                && (flight.request.is_safe_method() || self.tab.guard.is_read_route(&flight.request))
                && route::nature(&flight.request) != route::Nature::Chatter
        };
        let fresh =
            self.tab.documents > since.documents || self.tab.flights.since(since.flights).iter().any(read);
        if fresh && self.check_tells() {
            self.evidence = Some(Evidence::Reread);
        }
        Ok(())
    }
}
