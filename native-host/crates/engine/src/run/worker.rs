//! One tab of a run, and its share of the rows.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use mimic_shared::export::Cause;
use mimic_shared::output::Outputs;
use mimic_shared::protocol::browser::Command;
use mimic_shared::protocol::panel::Hold;
use mimic_shared::run::{Evidence, Reason, RowResult, RunEvent, Status};
use mimic_shared::workflow::{Action, Hazard, NoteKind, Workflow};
use tokio::time::Instant;

use super::context::RunContext;
use super::events::{self, Events};
use super::streak::Streak;
use super::{passing, rehearsal};
use crate::browser::Browser;
use crate::heal::Healing;
use crate::page::{Tab, picture, wait};
use crate::policy::Policy;
use crate::replay::{Ending, Replay, Services};
use crate::row::Row;
use crate::session::Session;
use crate::stop::{BatchEnd, Repeat, Result, Stop};
use crate::timeouts;
use crate::write::request_gate::RequestGate;

const MOST_PICTURES: usize = 1000;
/// How often a row starts over because the site is busy or its browser was lost.
const MOST_RETRIES: usize = 5;

pub struct Worker<'a, B> {
    run: &'a RunContext,
    tab: Tab<B>,
    /// Finds or opens the tab.
    opening: Command,
    events: Events,
    services: Services,
    /// How many rows have gone to the site, and when the last did.
    tried: usize,
    last_used: Option<Instant>,
    pictures: usize,
}

fn tab_for<B>(run: &RunContext, browser: B) -> Tab<B> {
    let (workflow, options) = (run.workflow(), run.options());
    let origins: Vec<String> =
        workflow.origins.iter().map(|origin| options.origins.get(origin).unwrap_or(origin).clone()).collect();
    let mut tab = Tab::new(browser, RequestGate::new(&workflow, origins.clone()), run.stop.clone());
    tab.setup.prints = workflow.steps.iter().any(|step| matches!(step.action, Action::Print { .. }));
    if options.dry_run {
        (tab.setup.blocked, tab.gate.is_rehearsal) = (rehearsal::blocked_requests(&workflow, &origins), true);
    }
    tab.policy = Policy::new(&workflow, origins, &run.settings);
    tab.throttle = Arc::clone(&run.throttle);
    tab
}

impl<'a, B: Browser> Worker<'a, B> {
    pub fn new(
        run: &'a RunContext,
        browser: B,
        opening: Command,
        events: Events,
        services: Services,
    ) -> Self {
        Self {
            run,
            tab: tab_for(run, browser),
            opening,
            events,
            services,
            tried: 0,
            last_used: None,
            pictures: 0,
        }
    }

    /// One for a tab beside this one's.
    pub fn another(&self) -> Option<Self> {
        let (browser, opening) = (self.tab.another_browser()?, Command::Open { beside: Some(self.tab.id()) });
        Some(Self::new(
            self.run,
            browser,
            opening,
            self.events.for_another_tab(),
            self.services.for_another_tab(),
        ))
    }

    pub fn tab(&self) -> &Tab<B> {
        &self.tab
    }

    /// Takes the rows in turn: all of them, or with `until_one_passes` only until one has gone through.
    pub async fn take_rows(&mut self, rows: &mut VecDeque<usize>, until_one_passes: bool) {
        let (run, mut passed_over, mut streak) = (self.run, Vec::new(), Streak::default());
        while let Some(number) = rows.pop_front() {
            if run.job().lines(number)[0] != number {
                continue;
            }
            let passed = passing::result(run, number);
            if run.ended().is_none() && passed.is_none() {
                self.await_turn().await.unwrap_or_else(|why| run.end(why));
            }
            if let Some(result) = passed.or_else(|| self.unreached(number)) {
                passed_over.extend(self.for_lines(&result));
                continue;
            }
            let workflow = run.workflow();
            let ending = self.take_row(number, &workflow, &std::mem::take(&mut passed_over)).await;
            if ending.result.status == Status::Done && !rows.is_empty() {
                self.tab.learn_from_row();
            }
            let reported = self.events.report(run, &self.for_lines(&ending.result));
            if let Err(stop) = reported.and(self.learn(workflow, &ending)) {
                self.events.warn_once(&stop.to_string());
                run.end(stop.into());
            }
            let Ending { result, stop, ends_batch, .. } = ending;
            let stop = stop.filter(|_| result.status != Status::Outcome);
            // Until somebody knows what the site's answer means, every further row would be as uncertain.
            let unvouched = stop
                .clone()
                .filter(|_| result.status == Status::Uncertain && run.workflow().is_unconfirmed());
            let by_streak = streak.note(stop.as_ref(), self.tab.strayed.is_some());
            if let Some(why) = unvouched.map(BatchEnd::from).or(by_streak).or(ends_batch.map(BatchEnd::from))
            {
                run.end(why);
            }
            if until_one_passes && (result.status == Status::Done || result.reason == Some(Reason::DryRun)) {
                break;
            }
        }
        // The events have gone out, and the journal calls a row without a result not run.
        let _ = self.events.report(run, &passed_over);
    }

    /// Waits until the pace lets the next row begin, or says why none may.
    async fn await_turn(&mut self) -> Result<(), BatchEnd> {
        let (run, rest) =
            (self.run, Duration::from_secs(self.run.workflow().pace.unwrap_or_default().seconds.into()));
        self.check_limits()?;
        let waits = |last: Option<Instant>| {
            last.is_some_and(|last| last.elapsed() < rest) && run.hold() != Hold::Paused
        };
        if waits(self.last_used) {
            while waits(self.last_used) && !self.tab.intruded {
                self.tab.heed_stop()?;
                wait::sleep(&mut self.tab, timeouts::POLL[1]).await?;
            }
            // Another browser may have used up the day meanwhile.
            self.check_limits()?;
        }
        self.await_site().await
    }

    /// Waits for as long as the site has asked.
    async fn await_site(&mut self) -> Result<(), BatchEnd> {
        while let Err(wait) = self.run.throttle.admit() {
            if wait > timeouts::LONGEST_BUSY_SITE {
                return Err(BatchEnd::SiteBusy(wait.as_secs().div_ceil(60)));
            }
            self.events.warn_once(
                "The site has asked Mimic to slow down. The run waits, and then goes on more slowly.",
            );
            if let Err(stop) = wait::stoppably(&mut self.tab, wait).await
                && !self.replace_browser()
            {
                return Err(stop.into());
            }
        }
        Ok(())
    }

    /// Says whether the browser had gone, and there is now another.
    fn replace_browser(&mut self) -> bool {
        let Some(browser) = self.tab.replacement() else { return false };
        (self.tab, self.services.session) = (tab_for(self.run, browser), Session::default());
        self.events.warn_once("A remote browser was lost, and Mimic goes on in a new one.");
        true
    }

    /// Starts the row over while nothing of it is stored, and the cause was neither its own nor the workflow's.
    async fn replay(&mut self, number: usize, workflow: &Arc<Workflow>) -> Ending {
        let mut retries = 0..MOST_RETRIES;
        loop {
            let opened = if self.tab.is_open() { Ok(()) } else { self.tab.open(self.opening.clone()).await };
            let mut ending = match opened {
                Ok(()) => {
                    let row = Row::new(&mut self.tab, self.run, &mut self.events, number, workflow.clone());
                    Replay::new(row, &mut self.services).run().await
                }
                Err(stop) => Ending::before_beginning(number, stop),
            };
            let is_throttled = std::mem::take(&mut self.tab.is_throttled);
            let was_lost = !retries.is_empty() && self.replace_browser();
            let may_repeat = ending.result.status == Status::Halted
                && ending.result.is_trouble()
                && !self.run.options().here;
            if may_repeat
                && (was_lost || is_throttled)
                && self.run.ended().is_none()
                && retries.next().is_some()
            {
                match self.await_site().await {
                    Ok(()) => continue,
                    Err(why) => self.run.end(why),
                }
            }
            if was_lost {
                // It says nothing about the rows that follow.
                (ending.stop, ending.has_begun) = (None, false);
            } else if ending.result.status == Status::Done && !is_throttled {
                self.run.throttle.note_row_passed();
            }
            return ending;
        }
    }

    fn check_limits(&self) -> Result<(), BatchEnd> {
        let (run, options) = (self.run, self.run.options());
        if let Some(limit) = options.limit.filter(|limit| self.tried >= *limit) {
            return Err(BatchEnd::Limit(limit));
        }
        let Some(cap) = run.workflow().pace.and_then(|pace| pace.daily_cap).filter(|_| !options.dry_run)
        else {
            return Ok(());
        };
        let today =
            run.store.tally().rows_today(&run.job().workflow).map_err(|error| Stop::storage(&error))?;
        if today >= cap { Err(BatchEnd::DailyCap(cap)) } else { Ok(()) }
    }

    /// The result of a row that the run has ended before.
    fn unreached(&self, number: usize) -> Option<RowResult> {
        let why = self.run.redactor.text(&self.run.ended()?.to_string());
        Some(
            RowResult::new(number, Status::Halted)
                .because(Reason::NotRun, format!("The run ended before this row. {why}")),
        )
    }

    /// The result for each of the record's rows. The first has the outputs.
    fn for_lines(&self, result: &RowResult) -> Vec<RowResult> {
        let later = |row| RowResult { row, outputs: Outputs::new(), ms: 0, ..result.clone() };
        self.run
            .job()
            .lines(result.row)
            .into_iter()
            .map(|row| if row == result.row { result.clone() } else { later(row) })
            .collect()
    }

    /// The results of the rows before it are reported first.
    async fn take_row(
        &mut self,
        number: usize,
        workflow: &Arc<Workflow>,
        passed_over: &[RowResult],
    ) -> Ending {
        let (run, began) = (self.run, Instant::now());
        let mut ending = match self.events.report(run, passed_over) {
            Ok(()) => self.replay(number, workflow).await,
            Err(stop) => Ending::before_beginning(number, stop),
        };
        if ending.stop == Some(Repeat::DoneBefore.into()) {
            ending.result = passing::with_earlier_result(run, ending.result);
        } else if ending.result.status == Status::Done && run.journal.earlier(number).is_some() {
            let label = run.job().label(&run.job().rows[number - 1]);
            self.events.tell(RunEvent::Warning {
                message: format!("{label} was done before with other values, and ran again."),
            });
        }
        ending.result.ms = events::ms_since(began);
        self.events.end_step();
        self.keep_picture(&ending).await;
        events::redact(&mut ending.result, run);
        if !ending.stop.as_ref().is_some_and(Stop::is_about_cells) {
            (self.tried, self.last_used) = (self.tried + 1, Some(Instant::now()));
        }
        ending
    }

    async fn keep_picture(&mut self, Ending { result, has_begun, .. }: &Ending) {
        let has_failed = result.is_trouble()
            && !matches!(result.reason, Some(Reason::Stopped | Reason::Interrupted | Reason::Storage));
        if !(has_failed && *has_begun && self.tab.has_debugger()) || self.pictures >= MOST_PICTURES {
            return;
        }
        let Some(jpeg) = picture::take(&mut self.tab, &self.run.redactor).await else { return };
        let (runs, id) = (self.run.store.runs(), self.run.id());
        if runs.evidence_folder(id).is_ok() && std::fs::write(runs.picture_path(id, result.row), jpeg).is_ok()
        {
            self.events.note_picture();
        }
        self.pictures += 1;
    }

    /// Keeps what a row that began with `workflow` has shown, and accounts for the model either way.
    fn learn(&mut self, mut workflow: Arc<Workflow>, ending: &Ending) -> Result<()> {
        let (run, Healing { learning, model, .. }) = (self.run, &mut self.services.healing);
        let mut learned = Ok(0);
        // Another tab may have made the same repairs meanwhile. An undoing has steps that the library doesn't.
        if Arc::ptr_eq(&workflow, &run.workflow()) && run.job().undoes.is_none() {
            learned = learning.learn(run, &mut self.events, model, &mut workflow, ending);
            learned = learned.and_then(|heals| prove(run, &mut workflow, &ending.result).map(|()| heals));
            run.use_workflow(workflow);
        }
        let spent = self.events.report_costs(run, *learned.as_ref().unwrap_or(&0), model.take_usage());
        learned.and(spent).map_err(|error| Stop::storage(&error))
    }

    pub async fn leave(&mut self) {
        // Once the request gate is gone, a page that saves by itself would save the rehearsal.
        if self.tab.has_had_input() && self.run.options().dry_run {
            self.tab.reload().await.ok();
        }
        self.tab.release().await;
        if self.services.person.saves.has_unmatched() {
            self.events.warn_once(
                "You saved something in the tab that Mimic matched to no row. If it was one of the sheet's, mark \
                 that row as done before you run it.",
            );
        }
    }
}

/// A row that is done proves a workflow that nobody demonstrated, and was approved if that was needed. One whose
/// record was read again also shows what the site's answer means.
fn prove(run: &RunContext, workflow: &mut Arc<Workflow>, result: &RowResult) -> anyhow::Result<()> {
    let is_settled = |kind| {
        kind == NoteKind::Unproven
            || (kind == NoteKind::Unconfirmed && result.evidence == Some(Evidence::Reread))
    };
    let mut hazards = workflow.steps.iter().flat_map(|step| &step.write).filter_map(|write| write.hazard);
    let is_news = hazards.any(|hazard| hazard == Hazard::UnknownLanguage)
        || workflow.notes.iter().any(|note| is_settled(note.kind));
    if result.status != Status::Done || result.evidence == Some(Evidence::Person) || !is_news {
        return Ok(());
    }
    let prove = |workflow: &mut Workflow| {
        workflow.notes.retain(|note| !is_settled(note.kind));
        for write in workflow.steps.iter_mut().flat_map(|step| &mut step.write) {
            write.hazard.take_if(|hazard| *hazard == Hazard::UnknownLanguage);
        }
    };
    prove(Arc::make_mut(workflow));
    let reason = format!("Proven by run {}.", run.id());
    run.store.library().revise(&run.job().workflow, Cause::Edited, &reason, Vec::new(), prove).map(drop)
}
