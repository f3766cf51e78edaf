//! Takes one row through the workflow's steps, and starts it over for as long as there is something else to try.

mod ending;
mod first_page;
mod recovery;
mod second_look;

use std::sync::Arc;

use mimic_shared::protocol::page::PageRequest;
use mimic_shared::workflow::{NoteKind, Workflow};
use tokio::time::Instant;

use crate::browser::Browser;
use crate::find::Finder;
use crate::handover::Person;
use crate::handover::approval::Approval;
use crate::heal::Healing;
use crate::page::{Downloads, Mark};
use crate::row::turns::Turn;
use crate::row::validation::Validator;
use crate::row::{Row, outcomes, policy};
use crate::session::Session;
use crate::step::conditions::{self, Conditions};
use crate::step::slow_retry::SlowRetry;
use crate::step::{Effects, Pictures, Readiness, StepRunner, Typing, files};
use crate::stop::{NeedsPerson, Result, RetryAction, Stop};
use crate::write::check;
pub use ending::Ending;
use ending::Success;
use first_page::FirstPage;
use recovery::Resume;
pub use second_look::can_look_again;

/// What one tab's rows work with. Each keeps to itself what it learns from one row for the next. Only a replay and
/// its steps see them all, and hand to each of them the others that it needs.
#[derive(Default)]
pub struct Services {
    pub validator: Validator,
    pub person: Person,
    pub approval: Approval,
    pub session: Session,
    pub conditions: Conditions,
    pub first_page: FirstPage,
    pub finder: Finder,
    pub healing: Healing,
    pub readiness: Readiness,
    pub effects: Effects,
    pub pictures: Pictures,
    pub slow_retry: SlowRetry,
    pub typing: Typing,
}

impl Services {
    /// For a tab that goes on from what this one has found out about the site.
    pub fn for_another_tab(&self) -> Self {
        Self {
            conditions: self.conditions.clone(),
            readiness: self.readiness.clone(),
            effects: self.effects.clone(),
            slow_retry: self.slow_retry.clone(),
            typing: self.typing.clone(),
            ..Self::default()
        }
    }
}

/// How far an attempt has got.
#[derive(Default)]
struct Progress {
    turns: Vec<Turn>,
    at: usize,
    last_write: Option<usize>,
    /// About the last write, while a look at the record may still settle it.
    doubt: Option<Stop>,
    written_at: Mark,
}

pub struct Replay<'a, B> {
    row: Row<'a, B>,
    services: &'a mut Services,
    /// Without the row's own repairs.
    workflow: Arc<Workflow>,
    attempt_began: Instant,
    /// Whether the attempt has come as far as its first page.
    has_begun: bool,
    has_signed_in_again: bool,
}

impl<'a, B: Browser> Replay<'a, B> {
    pub fn new(row: Row<'a, B>, services: &'a mut Services) -> Self {
        services.person.begin_row();
        services.approval.begin_row();
        services.session.sign_in_page.begin_row();
        services.healing.reordering.forget_suspects();
        services.finder.begin_row();
        let workflow = row.plan.workflow().clone();
        Self {
            row,
            services,
            workflow,
            attempt_began: Instant::now(),
            has_begun: false,
            has_signed_in_again: false,
        }
    }

    pub async fn run(mut self) -> Ending {
        self.row.tab.strayed = None;
        let mut result = self.attempts().await;
        if result.as_ref().is_err_and(Stop::is_transient) && self.row.may_restart() {
            result = self.attempts().await;
        }
        self.row.tab.gate.close();
        self.services.first_page.end_row(&self.row, result.as_ref().err());
        self.services.slow_retry.end_row(&mut self.row, result.is_ok());
        self.end(result)
    }

    /// Each step gives cause to start over only once or twice.
    async fn attempts(&mut self) -> Result<Success> {
        loop {
            let stop = match self.attempt().await {
                Err(stop) if self.row.tab.is_throttled => return Err(stop),
                Err(stop) if self.row.writes.are_none() && !matches!(stop, Stop::Outcome { .. }) => stop,
                result => return result,
            };
            let Services { first_page, slow_retry, typing, healing, person, .. } = self.services;
            if first_page.grants_retry(&self.row, &stop) {
                continue;
            }
            let needs_keys = self.row.may_restart() && typing.grants(&self.row.plan, &stop);
            if !needs_keys && !slow_retry.grants(&self.row, &stop, self.attempt_began.elapsed()) {
                healing.reconsider(&mut self.row, person, stop)?;
            }
        }
    }

    async fn attempt(&mut self) -> Result<Success> {
        let turns = self.plan()?;
        let last_write = turns.iter().rposition(|turn| self.row.plan.steps()[turn.index].write.is_some());
        if self.row.plan.workflow().writes() && last_write.is_none() {
            return Ok(Success::CellsSaveNothing);
        }
        if files::are_all_there(&mut self.row, &turns) {
            return Ok(Success::HasItsFile);
        }
        let mut progress = Progress { turns, last_write, ..Progress::default() };
        let mut result = self.begin(&progress.turns).await;
        let doubt = loop {
            match (result, &progress.doubt) {
                (Ok(()), _) => {}
                (Err(_), Some(doubt)) => break doubt.clone(),
                (Err(stop), None) => match self.recover(stop, &progress.turns, progress.at).await? {
                    Resume::At(place) => progress.at = place,
                    Resume::Finished => return Ok(Success::Done),
                },
            }
            if progress.at == progress.turns.len() {
                match self.conclude(&progress).await? {
                    Ok(success) => return Ok(success),
                    Err(doubt) => break doubt,
                }
            }
            result = self.advance(&mut progress).await;
        };
        self.settle_by_looking(doubt, &progress).await.map(|()| Success::Done)
    }

    /// The attempt's turns. Whatever would stop the row half-way stops it here.
    fn plan(&mut self) -> Result<Vec<Turn>> {
        let (row, Services { healing, validator, approval, person, .. }) =
            (&mut self.row, &mut *self.services);
        healing.reordering.begin_attempt();
        let workflow = healing.learning.for_attempt(self.workflow.clone(), &mut row.repairs);
        row.plan.use_workflow(workflow.clone());
        let (record, turns) = validator.check_row(&workflow, row.run.job(), row.number)?;
        row.plan.use_record(record);
        let question = workflow.notes.iter().find(|note| note.kind == NoteKind::Unconfirmed);
        if let Some(question) = question.filter(|_| !row.run.options().dry_run && !can_look_again(&workflow))
        {
            return Err(NeedsPerson::UnconfirmedDemonstration(question.message.clone()).into());
        }
        approval.check_row(row, person, &turns).map(|()| turns)
    }

    /// Forgets an earlier attempt, and goes to where the row starts. Without `turns`, that page is always loaded.
    async fn begin(&mut self, turns: &[Turn]) -> Result<()> {
        (self.has_begun, self.attempt_began) = (false, Instant::now());
        let (row, workflow) = (&mut self.row, self.workflow.clone());
        // The page that the person is working on is not taken from under them.
        if let Some(first) = row.plan.steps().first().cloned() {
            match self.services.person.give_way(row, &first).await {
                Ok(()) | Err(Stop::NeedsPerson(NeedsPerson::HandedBack)) => {}
                Err(stop) => return Err(stop),
            }
        }
        let Services { conditions, session, first_page, person, .. } = self.services;
        policy::propose(row, None, "Open the first page");
        let start = conditions.start().map_or_else(|| row.url(&workflow.start), str::to_owned);
        let reuse = first_page.reuse(row, person, turns, &start).await?;
        let is_reused = reuse.is_some();
        row.restart(reuse);
        conditions.begin_attempt();
        session.begin_attempt();
        let here = row.run.options().here;
        row.tab.switch(0).await?;
        row.tab.attach(!here).await?;
        self.has_begun = true;
        match conditions.start() {
            _ if here => {}
            _ if is_reused => drop(row.tab.ask(PageRequest::BeginRow).await?),
            Some(url) => row.tab.load(url).await?,
            None => policy::open(row, &workflow.start).await?,
        }
        if !is_reused {
            first_page.note_loaded(row, person, turns).await?;
        }
        row.tab.downloads = Downloads::default();
        warn_without_debugger(row);
        outcomes::note_standing(row).await
    }

    /// Takes the turn that is due. After an error it is still due.
    async fn advance(&mut self, progress: &mut Progress) -> Result<()> {
        let (row, services, at) = (&mut self.row, &mut *self.services, progress.at);
        let workflow = row.plan.workflow().clone();
        row.plan.move_to(Some(&progress.turns[at]));
        let is_spared =
            services.session.spares(row, &services.person, &workflow.steps[progress.turns[at].index]).await?;
        if !is_spared {
            services.healing.arrange(row, &mut progress.turns, at).await?;
        }
        if is_spared || !services.conditions.allow(row, &progress.turns[at..]).await? {
            progress.at += 1;
            return Ok(());
        }
        let turn = &progress.turns[at];
        let mut step = row.repairs.applied_to(&workflow.steps[turn.index]);
        services.validator.check_step(&step, turn, row.plan.values())?;
        if row.plan.take(step.id, turn.pass) {
            row.form.begin_line(&step);
        }
        let question = conditions::confirmation(&workflow, &progress.turns[at..]);
        if let Some(question) = question {
            (step.write, step.expect) = (question.write.clone(), question.expect.clone());
        }
        let result = StepRunner { row, services, step: &step }.run(question).await;
        warn_without_debugger(row);
        match result {
            Err(Stop::Retry(action @ (RetryAction::LeaveStepOut | RetryAction::Rearrange), _)) => {
                row.plan.take_back(step.id);
                progress.at += usize::from(action == RetryAction::LeaveStepOut);
                return Ok(());
            }
            Ok(Some(doubt)) if Some(at) == progress.last_write => {
                progress.doubt = Some(doubt.clone());
                if !(check::can_tell(row) && check::is_first_time(row)) {
                    return Err(doubt);
                }
                row.tab.reload().await?;
            }
            Ok(Some(stop)) | Err(stop) => return Err(stop),
            Ok(None) => {}
        }
        if step.write.is_some() {
            progress.written_at = row.mark();
        }
        services.conditions.note_taken(row, &step);
        progress.at += 1;
        Ok(())
    }
}

fn warn_without_debugger<B>(row: &mut Row<'_, B>) {
    if row.tab.is_debugger_forbidden() {
        row.events.warn_once(
            "Your organisation's policy keeps Mimic from checking each save before it leaves this tab. Ask its IT \
             staff to allow developer tools. Until then Mimic uses page events, which some sites ignore.",
        );
    } else if !row.tab.has_debugger() {
        row.events.warn_once(
            "Something, often a password manager, keeps Mimic from checking each save before it leaves this tab. \
             The browser's `debugger` is unavailable, so Mimic uses page events, which some sites ignore.",
        );
    }
}
