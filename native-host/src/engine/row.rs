//! Takes one row through the workflow's steps.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use mimic_shared::protocol::browser::Command;
use mimic_shared::protocol::page::{Act, Entered, PageRequest};
use mimic_shared::request::Channel;
use mimic_shared::run::{Evidence, Reason, RowResult, RunEvent, Status};
use mimic_shared::template::Values;
use mimic_shared::text::clip;
use mimic_shared::trace::References;
use mimic_shared::workflow::{Action, Address, Step, StepId, Target, Workflow};

use super::guard::Latitude;
use super::halt::{Halt, Outcome};
use super::heal::Repair;
use super::patience::Patience;
use super::permit::Attempt;
use super::seek::CONTROL;
use super::tab::{LIMIT, Mark, Tab};
use super::verdict::Verdict;
use super::{Shared, cells, policy};
use crate::browser::Browser;
use crate::route;

/// How long a page may take to begin what it did in the demonstration, such as a search after typing.
const REACTION: Duration = Duration::from_millis(1500);
const MAX_ATTEMPTS: usize = 6;

/// One row on its way. The modules beside this one each add what it does in one kind of situation.
pub struct Replay<'a, B> {
    pub tab: &'a mut Tab<B>,
    pub shared: &'a mut Shared,
    pub workflow: Arc<Workflow>,
    /// From 1.
    pub number: usize,
    pub values: Values,
    pub entered: BTreeMap<StepId, Entered>,
    pub references: BTreeMap<StepId, References>,
    pub healed: BTreeMap<StepId, Repair>,
    /// The records that were found to have no namesake.
    pub sole: Vec<String>,
    /// Where the tab stood at the last input.
    pub mark: Mark,
    /// Whether the step found its field right already, and gave no input.
    pub untouched: bool,
    /// Whether the guard was armed when the last write was dispatched.
    pub guarded: bool,
    /// The write that has been dispatched and not yet judged.
    pub in_doubt: Vec<String>,
    pub rehearsed: Vec<String>,
    written: Vec<String>,
    evidence: Option<Evidence>,
}

pub fn asked(question: &str) -> Halt {
    Halt::new(
        Reason::NeedsPerson,
        format!(
            "The page asked \"{}\". Mimic answered no, since nobody has shown it what to answer.",
            clip(question, 200)
        ),
    )
}

impl<'a, B: Browser> Replay<'a, B> {
    pub fn new(tab: &'a mut Tab<B>, shared: &'a mut Shared, number: usize) -> Self {
        Self {
            workflow: shared.workflow.clone(),
            tab,
            shared,
            number,
            values: Values::new(),
            entered: BTreeMap::new(),
            references: BTreeMap::new(),
            healed: BTreeMap::new(),
            sole: Vec::new(),
            mark: Mark::default(),
            untouched: false,
            guarded: false,
            in_doubt: Vec::new(),
            rehearsed: Vec::new(),
            written: Vec::new(),
            evidence: None,
        }
    }

    pub async fn run(&mut self) -> RowResult {
        let mut outcome = self.attempt().await;
        if outcome.as_ref().is_err_and(|halt| halt.reason == Reason::NeedsPerson)
            && self.written.is_empty()
            && self.in_doubt.is_empty()
        {
            outcome = match self.sign_in_again(outcome == Err(Halt::signed_out())).await {
                Ok(true) => self.attempt().await,
                Ok(false) => outcome,
                Err(halt) => Err(halt),
            };
        }
        self.tab.guard.close();
        let writes = [std::mem::take(&mut self.written), std::mem::take(&mut self.in_doubt)].concat();
        match outcome {
            Ok(()) => RowResult {
                evidence: self.evidence.or(Some(Evidence::Page)),
                ..RowResult::new(self.number, Status::Done)
            },
            Err(halt) if writes.is_empty() => RowResult {
                writes: std::mem::take(&mut self.rehearsed),
                ..RowResult::new(self.number, Status::Halted)
            }
            .because(halt.reason, halt.message),
            Err(halt) => RowResult { writes, ..RowResult::new(self.number, Status::Uncertain) }
                .because(halt.reason, halt.message),
        }
    }

    /// Whether the row is worth another try. `expired` means that the session ended on the way.
    async fn sign_in_again(&mut self, expired: bool) -> Outcome<bool> {
        let knows_how = self.workflow.steps.iter().any(|step| step.when.is_some());
        let has_secrets = self
            .workflow
            .inputs
            .iter()
            .all(|input| !input.secret || self.shared.secrets.contains_key(&input.name));
        if expired && knows_how && has_secrets {
            return Ok(true);
        }
        let wall =
            expired || (knows_how && self.tab.outlook().await.is_ok_and(|outlook| outlook.asks_to_sign_in));
        let start = self.url(&self.workflow.start);
        Ok(wall && self.shared.run.job().options.attended && self.await_person(&start).await?)
    }

    pub fn heed_stop(&self) -> Outcome<()> {
        if *self.shared.stop.borrow() || self.tab.cancelled { Err(Halt::stopped()) } else { Ok(()) }
    }

    pub fn place(&self, step: &Step) -> usize {
        self.workflow.steps.iter().position(|other| other.id == step.id).map_or(0, |index| index + 1)
    }

    pub fn sentence(&self, step: &Step) -> String {
        crate::sentence::of(&step.action, &self.tab.guard.origins).show(&self.values)
    }

    fn url(&self, address: &Address) -> String {
        let escape = |text: &str| {
            url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
        };
        format!(
            "{}{}",
            self.tab.guard.origins[address.origin],
            address.path.fill_escaped(&self.values, escape).unwrap_or_default()
        )
    }

    /// Whatever would stop the row half-way stops it before it begins.
    fn admit(&mut self) -> Outcome<()> {
        let job = self.shared.run.job();
        self.values = cells::checked(&self.workflow, &job.rows[self.number - 1].values)?;
        for step in &self.workflow.steps {
            if let Action::Person { task } = &step.action {
                return Err(Halt::new(
                    Reason::NeedsPerson,
                    format!(
                        "The task includes {task}, which Mimic can't repeat. Teach it again without that."
                    ),
                ));
            }
            if let Some(act) =
                policy::held(&self.workflow, step).filter(|_| !job.options.yes && !job.options.dry_run)
            {
                return Err(Halt::new(
                    Reason::Policy,
                    format!(
                        "Step {} {act}, so it needs your approval: run it with --yes, or tick the box in the panel.",
                        self.place(step)
                    ),
                ));
            }
        }
        Ok(())
    }

    async fn attempt(&mut self) -> Outcome<()> {
        self.admit()?;
        self.tab.begin_row();
        self.entered.clear();
        self.references.clear();
        let workflow = self.workflow.clone();
        let start = self.url(&workflow.start);
        let here = self.shared.run.job().options.here;
        self.tab.attach().await?;
        if !here {
            self.tab.load(&start).await?;
            self.tab.attach().await?;
        }
        if !self.tab.has_debugger {
            self.shared.warn_once("The browser's debugger is unavailable in this tab, often because of a password manager. Mimic uses page events instead, which some sites ignore, and can't hold a request before it leaves.");
        }
        let last_write = workflow.steps.iter().rposition(|step| step.write.is_some());
        let mut signing_in = false;
        let mut doubt = None;
        let mut written_at = Mark::default();
        for (index, step) in workflow.steps.iter().enumerate() {
            let after_sign_in = index > 0 && workflow.steps[index - 1].when.is_some();
            if step.when.is_some() && !after_sign_in {
                signing_in = self
                    .is_signed_out(step, workflow.steps[index..].iter().find(|step| step.when.is_none()))
                    .await?;
            } else if step.when.is_none() && after_sign_in && signing_in {
                self.after_sign_in(&start, !here && workflow.steps[0].when.is_some()).await?;
            }
            if step.when.is_some() && !signing_in {
                continue;
            }
            match (self.step(step).await, &doubt) {
                (Err(_), Some(doubt)) => return Err(Halt::clone(doubt)),
                (Ok(Some(halt)), _)
                    if Some(index) == last_write && workflow.check.is_some() && self.is_first_time() =>
                {
                    let url = self.tab.url.clone();
                    self.tab.load(&url).await.map_err(|_| halt.clone())?;
                    doubt = Some(halt);
                }
                (Err(halt) | Ok(Some(halt)), _) => return Err(halt),
                (Ok(None), _) => {}
            }
            if Some(index) == last_write {
                written_at = self.mark;
            }
        }
        let Some(check) = &workflow.check else { return Ok(()) };
        self.reread(check, self.is_first_time()).await.map_err(|halt| doubt.clone().unwrap_or(halt))?;
        let since = written_at;
        let read = |flight: &super::flights::Flight| {
            flight.status.is_some()
                && (flight.request.is_safe_method() || self.tab.guard.is_read_route(&flight.request))
                && route::nature(&flight.request) != route::Nature::Chatter
        };
        if self.tab.documents > since.documents || self.tab.flights.since(since.flights).iter().any(read) {
            self.evidence = Some(Evidence::Reread);
        }
        Ok(())
    }

    /// Whether nothing but this row can have left the entry that the check looks for.
    fn is_first_time(&self) -> bool {
        let Some(check) = &self.workflow.check else { return false };
        let job = self.shared.run.job();
        let shown = || {
            check
                .item
                .iter()
                .flat_map(|item| &item.fields)
                .chain(&check.fields)
                .flat_map(|field| field.value.inputs())
        };
        let own = &job.rows[self.number - 1].values;
        let repeated = job.rows[..self.number - 1]
            .iter()
            .any(|row| shown().all(|input| row.values.get(input) == own.get(input)));
        job.from_sheet
            && !job.options.again
            && !check.repeats
            && !repeated
            && self.shared.run.standing(self.number) == crate::store::Standing::New
    }

    async fn after_sign_in(&mut self, start: &str, return_to_start: bool) -> Outcome<()> {
        let mut patience = Patience::new();
        loop {
            let outlook = self.tab.outlook().await?;
            if !outlook.asks_to_sign_in {
                break;
            }
            if patience.quiet(self.tab, outlook.busy) >= REACTION {
                // Trying a wrong password on every row would lock the account.
                self.shared.secrets.clear();
                return Err(Halt::new(
                    Reason::NeedsPerson,
                    "The site didn't accept the sign-in. Sign in yourself, then run the remaining rows.",
                ));
            }
            self.tab.change(outlook.at, 100).await?;
        }
        if return_to_start && route::path_of(&self.tab.url) != route::path_of(start) {
            self.tab.load(start).await?;
        }
        Ok(())
    }

    /// Gives the doubt about a write that may or may not have been stored.
    async fn step(&mut self, step: &Step) -> Outcome<Option<Halt>> {
        self.heed_stop()?;
        let intent = if step.intent.is_empty() { self.sentence(step) } else { step.intent.clone() };
        let (row, place) = (self.number, self.place(step));
        (self.shared.emit)(RunEvent::Step { row, step: place, intent });
        self.tab.guard.latitude = if step.when.is_some() {
            Latitude::Undemonstrated
        } else {
            Latitude::Reads(step.expect.fetches.clone())
        };
        (self.mark, self.untouched) = (self.tab.mark(), false);
        let (tab, url) = (self.tab.id, self.tab.url.clone());
        match (&step.action, step.action.target()) {
            (Action::Open { address }, _) => self.tab.load(&self.url(address)).await?,
            (Action::Reload, _) => self.tab.load(&url).await?,
            (_, Some(target)) => self.carry_out(step, target).await?,
            _ => {
                self.tab.call(Command::Back { tab }).await?.ok();
                let before = self.mark.documents;
                self.tab.until(LIMIT, |tab| tab.url != url || tab.documents > before).await?;
            }
        }
        if self.untouched {
            return Ok(None);
        }
        if let Some(write) = &step.write {
            if matches!(step.action, Action::Type { .. }) {
                self.tab.ask_this(PageRequest::Perform { act: Act::Blur }).await?;
            }
            match self.verdict(step, write).await? {
                Verdict::Accepted(evidence) => {
                    self.written.append(&mut self.in_doubt);
                    self.evidence = Some(self.evidence.map_or(evidence, |weakest| weakest.min(evidence)));
                }
                Verdict::Refused(halt) => {
                    self.in_doubt.clear();
                    return Err(halt);
                }
                Verdict::Unknown(halt) => return Ok(Some(halt)),
                Verdict::Spoiled(halt) => return Err(halt),
            }
        }
        let is_last = self.workflow.steps.last().is_some_and(|last| last.id == step.id);
        if !(is_last && step.write.is_some() && self.workflow.check.is_none()) {
            self.await_effects(step).await?;
        }
        self.heed_surprises().map(|()| None)
    }

    async fn carry_out(&mut self, step: &Step, target: &Target) -> Outcome<()> {
        // Pages check and reformat a field when it is left, which must come before Mimic's own last check.
        let after_typing = self
            .workflow
            .steps
            .get(self.place(step).wrapping_sub(2))
            .is_some_and(|before| matches!(before.action, Action::Type { .. }));
        if after_typing
            && step.write.is_some()
            && matches!(&step.action, Action::Click { target } if target.control.role == "button")
        {
            self.tab.ask_this(PageRequest::Perform { act: Act::Blur }).await?;
        }
        let mut patience = Patience::new();
        let mut attempts = 0;
        loop {
            let target = self.healed.get(&step.id).map_or(target, |repair| &repair.target).clone();
            let found = self.find(step, &target).await?;
            self.references.insert(step.id, found.references.clone());
            let why = match self.perform(step, &found).await? {
                Attempt::Made => return Ok(()),
                Attempt::Stale if attempts < MAX_ATTEMPTS => {
                    attempts += 1;
                    self.tab.change(f64::MAX, 10 << attempts).await?;
                    continue;
                }
                Attempt::Stale => "keeps moving, or takes no input".to_owned(),
                Attempt::Blocked(_) if patience.quiet(self.tab, false) < CONTROL => {
                    self.tab.change(f64::MAX, 100).await?;
                    continue;
                }
                Attempt::Blocked(why) => why,
            };
            return Err(Halt::new(Reason::ControlBlocked, format!("The {} {why}.", found.control)));
        }
    }

    /// Waits for what the step set off in the demonstration, so that the next one doesn't read a stale page.
    async fn await_effects(&mut self, step: &Step) -> Outcome<()> {
        let mark = self.mark;
        let reaction = if self.shared.unanswered.contains(&step.id) { REACTION / 10 } else { REACTION };
        let begun = |tab: &Tab<B>| {
            let fetched = |route| {
                tab.flights
                    .since(mark.flights)
                    .iter()
                    .any(|flight| route::matches(route, &flight.request, &tab.guard.origins))
            };
            (!step.expect.loads_page || tab.documents > mark.documents)
                && step.expect.fetches.iter().all(fetched)
        };
        let mut patience = Patience::new();
        while !begun(self.tab) && self.tab.broken.is_none() && self.tab.refused_question.is_none() {
            if patience.quiet(self.tab, false) >= reaction {
                self.shared.unanswered.insert(step.id);
                break;
            }
            self.tab.hear(tokio::time::Instant::now() + Duration::from_millis(50)).await?;
        }
        if step.expect.fetches.is_empty() {
            return Ok(());
        }
        self.tab.until(LIMIT, |tab| !tab.flights.pending()).await?;
        let scripted = self
            .tab
            .flights
            .since(mark.flights)
            .iter()
            .filter(|flight| flight.request.channel == Channel::Script);
        let expected = scripted.filter(|flight| {
            step.expect
                .fetches
                .iter()
                .any(|route| route::matches(route, &flight.request, &self.tab.guard.origins))
        });
        match expected.filter_map(|flight| flight.ended).reduce(f64::max) {
            Some(ended) => self.tab.change(ended.floor() - 2.0, 150).await,
            None => Ok(()),
        }
    }

    fn heed_surprises(&mut self) -> Outcome<()> {
        if let Some(question) = self.tab.refused_question.take() {
            return Err(asked(&question));
        }
        for (request, loads_page) in std::mem::take(&mut self.tab.guard.unasked) {
            let message = format!(
                "The page tried to send {request}, which it didn't in the demonstration. Mimic stopped that."
            );
            if loads_page {
                return Err(Halt::new(Reason::GuardMismatch, message));
            }
            self.shared.warn_once(&message);
        }
        Ok(())
    }
}
