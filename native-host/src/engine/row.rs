//! Takes one row through the workflow's steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use mimic_shared::protocol::page::Entered;
use mimic_shared::run::{Evidence, Reason, RowResult, Status};
use mimic_shared::template::Values;
use mimic_shared::trace::References;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Address, Step, StepId, Workflow};

use super::halt::{Halt, Outcome};
use super::heal::Repair;
use super::tab::{Mark, Tab};
use super::{Shared, cells, policy};
use crate::browser::Browser;
use crate::route;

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
            unchanged: Vec::new(),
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
        if outcome.as_ref().is_err_and(Halt::passes)
            && !self.shared.run.job().options.here
            && self.written.is_empty()
            && self.in_doubt.is_empty()
        {
            outcome = self.attempt().await;
        }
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

    pub fn heed_stop(&self) -> Outcome<()> {
        if *self.shared.stop.borrow() || self.tab.cancelled { Err(Halt::stopped()) } else { Ok(()) }
    }

    pub fn place(&self, step: &Step) -> usize {
        self.workflow.steps.iter().position(|other| other.id == step.id).map_or(0, |index| index + 1)
    }

    pub fn sentence(&self, step: &Step) -> String {
        crate::sentence::of(&step.action, &self.tab.guard.origins).show(&self.values)
    }

    pub fn url(&self, address: &Address) -> String {
        let escape = |text: &str| {
            url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
        };
        format!(
            "{}{}",
            self.tab.guard.origins[address.origin],
            address.path.fill_escaped(&self.values, escape).unwrap_or_default()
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

    /// Whatever would stop the row half-way stops it before it begins.
    fn admit(&mut self) -> Outcome<()> {
        let job = self.shared.run.job();
        self.values = cells::checked(&self.workflow, &job.rows[self.number - 1].values)?;
        let opened = self.workflow.steps.iter().filter_map(|step| {
            if let Action::Open { address } = &step.action { Some(address) } else { None }
        });
        for address in opened.chain([&self.workflow.start]) {
            let sites = [&self.workflow.origins[address.origin], &self.tab.guard.origins[address.origin]];
            cells::check_links(&address.path, sites, &self.values)?;
        }
        for step in &self.workflow.steps {
            if let Action::Upload { file, .. } = &step.action
                && !cells::skips(step, &self.values)
            {
                super::upload::locate(
                    &file.show(&self.values),
                    job.options.folder.as_deref().unwrap_or_default(),
                )?;
            }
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
        self.tab.attach(!here).await?;
        if !here {
            self.open(&workflow.start).await?;
        }
        if !self.tab.has_debugger {
            self.shared.warn_once("The browser's debugger is unavailable in this tab, often because of a password manager. Mimic uses page events instead, which some sites ignore, and can't hold a request before it leaves.");
        }
        let last_write = workflow.steps.iter().rposition(|step| step.write.is_some());
        let mut signing_in = false;
        let mut doubt = None;
        let mut written_at = Mark::default();
        for (index, step) in workflow.steps.iter().enumerate() {
            let after_sign_in = index > 0 && workflow.steps[index - 1].signs_in();
            if step.signs_in() && !after_sign_in {
                signing_in = self
                    .is_signed_out(step, workflow.steps[index..].iter().find(|step| !step.signs_in()))
                    .await?;
            } else if !step.signs_in() && after_sign_in && signing_in {
                self.after_sign_in(&start, !here && workflow.steps[0].signs_in()).await?;
            }
            if (step.signs_in() && !signing_in) || cells::skips(step, &self.values) {
                continue;
            }
            match (self.step(step).await, &doubt) {
                (Err(_), Some(doubt)) => return Err(Halt::clone(doubt)),
                (Ok(Some(halt)), _)
                    if Some(index) == last_write && self.check_tells() && self.is_first_time() =>
                {
                    let url = self.tab.loadable.clone();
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
        let fresh =
            self.tab.documents > since.documents || self.tab.flights.since(since.flights).iter().any(read);
        if fresh && self.check_tells() {
            self.evidence = Some(Evidence::Reread);
        }
        Ok(())
    }
}
