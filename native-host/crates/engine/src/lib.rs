//! Runs a workflow over rows. It knows the browser only as a [`Browser`], and the clock only as Tokio's.

mod account;
mod additions;
mod admission;
mod agenda;
mod agent;
mod attempt;
pub mod browser;
mod by_hand;
mod cells;
mod clearance;
mod conditions;
mod course;
mod crew;
mod cues;
mod debugger;
pub mod discovery;
mod ending;
mod enter;
mod files;
mod filling;
mod flights;
mod folder;
mod gestures;
mod halt;
mod handover;
mod haste;
mod heal;
mod input;
mod missed;
mod outcomes;
mod overlap;
mod pacing;
mod pages;
mod paging;
mod patience;
mod permit;
mod picture;
pub mod pilot;
pub mod policy;
mod qualms;
mod read;
mod readiness;
mod reread;
mod resume;
mod row;
mod saving;
mod second_look;
mod seek;
pub mod sentry;
mod sign_in;
mod step;
mod tab;
mod table;
mod telling;
mod upload;
mod write;

use crew::Crew;
pub use crew::{check_tabs, finding_keys};
use mimic_shared::protocol::browser::Command;
use mimic_shared::protocol::discovery::Spent;
use mimic_shared::protocol::panel::Hold;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use mimic_shared::output::Outputs;
use mimic_shared::run::{Reason, RowResult, RunEvent, Status, Summary};
use mimic_shared::settings::Settings;
use mimic_shared::workflow::{Action, Route, StepId, Workflow};
use secrecy::SecretString;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::browser::Browser;
use crate::sentry::Sentry;
pub use admission::Inspection;
pub use course::{as_entered, same_cell};
pub use debugger::listen;
pub use folder::safe_name;
use halt::{Halt, Outcome};
pub use handover::Desk;
use heal::{Memory, Mending};
use mimic_model::{Client, Usage};
use mimic_redact::Redactor;
use mimic_store::Trail;
use mimic_store::{BY_SHARD, BY_TABLE, Run, Saved, Standing, Store};
use row::Replay;
use secrecy::ExposeSecret;
pub use sign_in::PLEASE_SIGN_IN;
use tab::Tab;
pub use table::{choose_tab, read_table};
use write::guard::Guard;

pub struct Batch {
    pub store: Store,
    pub saved: Saved,
    pub run: Run,
    /// By the secret input's name.
    pub secrets: BTreeMap<String, SecretString>,
    pub model: Option<Client>,
    /// Becomes true when the user presses Stop.
    pub stop: watch::Receiver<bool>,
    pub hold: watch::Sender<Hold>,
    pub settings: Settings,
    pub desk: Option<Desk>,
    pub sentry: Option<Sentry>,
}

/// What the rows of one tab have in common.
struct Shared {
    store: Store,
    run: Arc<Run>,
    workflow: Arc<Workflow>,
    rules: Option<(Arc<Workflow>, Arc<admission::Rules>)>,
    redactor: Arc<Redactor>,
    crew: Crew,
    /// Finds or opens the tab.
    opening: Command,
    /// Of the row in hand.
    trail: Trail,
    step_began: Option<Instant>,
    pictures: usize,
    /// Whether a person has approved the held steps of every row.
    approves_all: bool,
    by_hand: Vec<by_hand::ByHand>,
    /// The account that the run has signed in to, and those whose passwords the site has refused.
    signed_in_as: Option<String>,
    refused_accounts: HashSet<Option<String>>,
    secrets: BTreeMap<String, SecretString>,
    model: Option<Client>,
    stop: watch::Receiver<bool>,
    hold: watch::Sender<Hold>,

    /// What the model has cost since the journal last heard.
    usage: Usage,
    settings: Settings,
    desk: Option<Desk>,
    memory: Memory,
    /// Steps after which the page didn't do what it did in the demonstration, and isn't waited for again.
    unanswered: HashSet<StepId>,
    /// What steps fetch in place of what they did in the demonstration.
    rerouted: HashMap<StepId, Vec<Route>>,
    /// What an earlier row has found necessary.
    restraint: Option<haste::Restraint>,
    endless: readiness::Endless,

    done_once: HashSet<StepId>,
    /// Where the steps that are taken once have led.
    prepared: Option<String>,
    /// Whether the page may hold input that it hasn't been allowed to save.
    left_input: bool,
}

/// Emits `start`, one `row` for every row, and `summary`, whatever becomes of the browser.
pub async fn run(browser: impl Browser, batch: Batch, mut emit: impl FnMut(RunEvent) + Send + 'static) {
    let Batch { store, saved, run, secrets, model, stop, hold, settings, desk, sentry } = batch;
    let redactor = Arc::new(redactor_of(run.job(), &secrets));
    mimic_redact::log::use_redactor(Some(redactor.clone()));
    emit(RunEvent::Start { run: run.id().to_owned(), workflow: saved.name, plan: run.plan() });
    let workflow = saved.version.workflow;
    let (run, workflow) = (Arc::new(run), Arc::new(workflow));
    let options = &run.job().options;
    let crew = Crew::new(workflow.clone(), Box::new(emit), sentry);
    let hand = |opening| Shared {
        store: store.clone(),
        run: run.clone(),
        workflow: workflow.clone(),
        rules: None,
        secrets: secrets.clone(),
        model: model.clone().map(|model| model.redacting(redactor.clone())),
        redactor: redactor.clone(),
        crew: crew.clone(),
        opening,
        trail: Trail::default(),
        step_began: None,
        pictures: 0,
        approves_all: false,
        by_hand: Vec::new(),
        signed_in_as: None,
        refused_accounts: HashSet::new(),
        stop: stop.clone(),
        hold: hold.clone(),
        usage: Usage::default(),
        settings: settings.clone(),
        desk: None,
        memory: Memory::default(),
        unanswered: HashSet::new(),
        rerouted: HashMap::new(),
        restraint: None,
        endless: readiness::Endless::default(),
        done_once: HashSet::new(),
        prepared: None,
        left_input: false,
    };
    let mut first = Shared {
        desk,
        ..hand(if options.window == Some(true) { Command::Open { beside: None } } else { Command::ActiveTab })
    };
    for note in &run.job().notes {
        first.warn_once(note);
    }
    if workflow.is_unproven() {
        first.warn_once(
            "This workflow is unproven: nobody demonstrated it, and no replay has succeeded yet. Check its \
             first rows on the site.",
        );
    }
    // The workflow may have changed since a resumed run began.
    let tabs = options.tabs.filter(|_| check_tabs(&workflow, options).is_ok()).unwrap_or(1);
    let mut tab = first.tab(browser);
    let mut rows: VecDeque<usize> = (1..=run.job().rows.len()).collect();
    let tabs = crew::lead(&mut first, &mut tab, &mut rows, tabs).await;
    let others = (1..tabs.min(rows.len())).filter_map(|_| {
        let other = hand(Command::Open { beside: Some(tab.id) }).after(&first);
        Some((other.tab(tab.another_line()?), other))
    });
    let others: Vec<_> = others.collect();
    crew::work(std::iter::once((tab, first)).chain(others).collect(), rows).await;

    let sentry = crew.lock().sentry.take();
    if let Some(sentry) = sentry
        && !sentry.finish().await
    {
        (crew.lock().emit)(RunEvent::Warning {
            message: "Sentry didn't take all of this run's failures. Check SENTRY_DSN.".to_owned(),
        });
    }
    mimic_redact::log::use_redactor(None);
    let summary = Summary { run: run.id().to_owned(), ..crew.lock().summary.clone() };
    // Whoever hears the summary may settle or resume the run at once.
    drop(run);
    (crew.lock().emit)(RunEvent::Summary(summary));
}

/// Knows the run's secrets and its rows' private cells.
fn redactor_of(job: &mimic_store::Job, secrets: &BTreeMap<String, SecretString>) -> Redactor {
    let marked = job.private_columns();
    let cells = job.rows.iter().flat_map(|row| {
        mimic_store::Job::private_cells(row, &marked)
            .into_iter()
            .flat_map(|name| [&row.values[name]].into_iter().chain(row.written(name)))
    });
    let secrets = job.rows.iter().flat_map(|row| row.secrets.0.values()).chain(secrets.values());
    Redactor::new(
        cells.map(String::as_str).chain(secrets.map(ExposeSecret::expose_secret)),
        job.private.clone(),
    )
}

impl Shared {
    /// Whether the run waits for a person when it needs one.
    fn is_attended(&self) -> bool {
        self.desk.is_some() && self.run.job().options.attended
    }

    fn tab<B: Browser>(&self, browser: B) -> Tab<B> {
        let (workflow, options) = (&self.workflow, &self.run.job().options);
        let origins =
            workflow.origins.iter().map(|origin| options.origins.get(origin).unwrap_or(origin).clone());
        let mut tab = Tab::new(browser, Guard::new(workflow, origins.collect()), self.stop.clone());
        tab.policy = policy::Policy::new(workflow, tab.guard.origins.clone(), &self.settings);
        tab.prints = workflow.steps.iter().any(|step| matches!(step.action, Action::Print { .. }));
        if options.dry_run {
            tab.blocked = self.rehearsal_filters(&tab.guard.origins);
            tab.guard.is_rehearsal = true;
        }
        tab
    }

    async fn leave<B: Browser>(&mut self, tab: &mut Tab<B>) {
        if tab.id >= 0 {
            // Once the guard is gone, a page that saves by itself would save the rehearsal.
            if self.left_input && self.run.job().options.dry_run {
                let url = tab.loadable.clone();
                tab.load(&url).await.ok();
            }
            tab.release().await;
        }
        if self.by_hand.iter().any(|hand| hand.row.is_some()) {
            self.warn_once(
                "You saved something in the tab that Mimic matched to no row. If it was one of the sheet's, \
                 mark that row as done before you run it.",
            );
        }
    }

    /// Takes the rows in turn: all of them, or with `leads` only until one has gone through.
    async fn rows<B: Browser>(&mut self, tab: &mut Tab<B>, rows: &mut VecDeque<usize>, leads: bool) {
        let mut passed: Vec<RowResult> = Vec::new();
        let mut streak: (Option<Reason>, String, usize) = (None, String::new(), 0);
        let (mut tried, mut last) = (0, None);
        while let Some(number) = rows.pop_front() {
            let mut ended = self.crew.lock().ended.clone();
            if *self.stop.borrow() {
                ended.get_or_insert_with(|| Halt::stopped().message);
            }
            if self.run.job().lines(number)[0] != number {
                continue;
            }
            if ended.is_none() && self.run.standing(number).is_pending() {
                ended = self.await_turn(tab, tried, last).await.unwrap_or_else(|halt| Some(halt.message));
            }
            self.crew.end(ended.clone());
            if let Some(result) = self.pass_over(number, ended.as_deref()) {
                if result.status == Status::Skipped && self.run.overtaken_by(number).is_some() {
                    self.warn_once(
                        "The site may not show some of the rows that are skipped as done: their records \
                         were given other values afterwards. The results say which.",
                    );
                }
                passed.extend(self.for_lines(&result));
                continue;
            }
            self.workflow = self.crew.lock().workflow.clone();
            let began = Instant::now();
            let ready = match self.report(&std::mem::take(&mut passed)) {
                Ok(()) if tab.id < 0 => tab.open(self.opening.clone()).await,
                ready => ready,
            };
            if self.run.standing(number) == Standing::Changed {
                let job = self.run.job();
                let label = job.label(&job.rows[number - 1]);
                self.tell(RunEvent::Warning {
                    message: format!("{label} was done before with other values, and runs again."),
                });
            }
            let mut replay = Replay::new(tab, self, number);
            let mut result = match ready {
                Ok(()) => replay.run().await,
                Err(halt) => RowResult::new(number, Status::Halted).because(halt.reason, halt.message),
            };
            result.ms = telling::ms_since(began);
            replay.shared.end_step();
            replay.keep_picture(&result).await;
            let Replay { mending, last_straw, .. } = replay;
            let secrets = self.run.job().rows[number - 1]
                .secrets
                .0
                .values()
                .chain(self.secrets.values())
                .map(ExposeSecret::expose_secret);
            telling::clean_result(
                &mut result,
                &self.redactor,
                &secrets.filter(|secret| secret.len() > 5).collect::<Vec<_>>(),
            );
            if result.reason != Some(Reason::InvalidInput) {
                (tried, last) = (tried + 1, Some(Instant::now()));
            }
            if result.status == Status::Done && !rows.is_empty() {
                tab.relax();
                tab.flights.learn_streams();
            }
            let reported = self.report(&self.for_lines(&result));
            let learned = self.account(mending, &result);

            // The same refusal, word for word, is the site's and not the row's.
            let wording =
                if result.reason == Some(Reason::Rejected) { result.message.clone() } else { String::new() };
            let has_strayed = result.reason == Some(Reason::Policy) && tab.strayed.is_some();
            // Until somebody knows what the site's answer means, every further row would be as uncertain.
            let is_unvouched = result.status == Status::Uncertain && self.workflow.is_unconfirmed();
            let tolerance = is_unvouched
                .then_some(1)
                .or(result.reason.and_then(Halt::tolerance))
                .or(has_strayed.then_some(3));
            if tolerance.is_some() || result.reason.is_none() {
                let count = if (streak.0, &streak.1) == (result.reason, &wording) { streak.2 + 1 } else { 1 };
                streak = (result.reason, wording, count);
            }
            let is_through = result.status == Status::Done || result.reason == Some(Reason::DryRun);
            ended = match (reported.and(learned), tolerance) {
                (Err(halt), _) => {
                    self.warn_once(&halt.message);
                    Some(halt.message)
                }
                (_, Some(1)) => Some(result.message),
                (_, Some(rows)) if streak.2 >= rows => {
                    Some(format!("{rows} rows running failed alike. {}", result.message))
                }
                _ => last_straw.map(|why| self.redactor.text(&why)),
            };
            self.crew.end(ended);
            if leads && is_through {
                break;
            }
        }
        // The events have gone out, and the journal calls a row without a result not run.
        let _ = self.report(&passed);
    }

    /// The result for each of the record's rows. The first has the outputs.
    fn for_lines(&self, result: &RowResult) -> Vec<RowResult> {
        let own = |row| {
            if row == result.row {
                result.clone()
            } else {
                RowResult { row, outputs: Outputs::new(), ms: 0, ..result.clone() }
            }
        };
        self.run.job().lines(result.row).into_iter().map(own).collect()
    }

    /// What a rehearsal blocks even if the debugger drops: all that could write and that no step needs.
    fn rehearsal_filters(&self, origins: &[String]) -> Vec<String> {
        let steps = &self.workflow.steps;
        let (needed, aside): (Vec<_>, Vec<_>) =
            self.workflow.reads.iter().partition(|read| read.aside.is_none());
        if self.workflow.reads.is_empty() && steps.iter().all(|step| !step.signs_in()) {
            return vec!["*".to_owned()];
        }
        let routes = steps
            .iter()
            .flat_map(|step| &step.write)
            .flat_map(|write| &write.requests)
            .map(|shape| &shape.route)
            .chain(aside);
        let apart = routes.filter(|route| {
            route.path.is_ascii()
                && route.method != mimic_judge::route::SEND
                && !needed
                    .iter()
                    .any(|read| read.path.starts_with(route.path.split('*').next().unwrap_or_default()))
        });
        apart.map(|route| format!("|{}{}", origins[route.origin], route.path)).collect()
    }

    /// The result of a row that isn't to be run.
    fn pass_over(&self, number: usize, ended: Option<&str>) -> Option<RowResult> {
        Some(match (self.run.standing(number), ended) {
            (Standing::Done { by }, _) if by == BY_SHARD => RowResult {
                message: "It belongs to another shard.".to_owned(),
                ..RowResult::new(number, Status::Skipped)
            },
            (Standing::Done { by }, _) if by == BY_TABLE => RowResult {
                message: "The table shows it as done.".to_owned(),
                ..RowResult::new(number, Status::Skipped)
            },
            (Standing::Done { by }, _) => RowResult {
                message: match self.run.overtaken_by(number) {
                    None => format!("Already done by {by}."),
                    Some(later) => format!(
                        "Already done by {by}, but {later} has the last word on this record, with other \
                         values. If the site should show this row's values, run the row with --again."
                    ),
                },
                ..RowResult::new(number, Status::Skipped)
            },
            (Standing::Uncertain { run, row }, _) => RowResult::new(number, Status::Uncertain).because(
                Reason::Unconfirmed,
                format!(
                    "Run {run} may have written this row. Look at the site, then settle it: `mimic settle \
                     {run} {row} done` or `todo`."
                ),
            ),
            (_, Some(why)) => RowResult::new(number, Status::Halted)
                .because(Reason::NotRun, format!("The run ended before this row. {why}")),
            _ => return None,
        })
    }

    /// Keeps a row's repairs if it succeeded, and accounts for the model either way.
    fn account(&mut self, mending: Mending, result: &RowResult) -> Outcome<()> {
        // Another tab may have made the same repairs meanwhile.
        let is_current = Arc::ptr_eq(&self.workflow, &self.crew.lock().workflow);
        let learned = if is_current {
            self.learn(mending, result).and_then(|heals| self.prove(result).map(|()| heals))
        } else {
            Ok(0)
        };
        let mut crew = self.crew.lock();
        if is_current {
            crew.workflow = self.workflow.clone();
        }
        let heals = *learned.as_ref().unwrap_or(&0);
        let Spent { model_calls, input_tokens, output_tokens, cost_usd } =
            std::mem::take(&mut self.usage).into();
        crew.summary.heals += heals;
        crew.summary.model_calls += model_calls;
        crew.summary.input_tokens += input_tokens;
        crew.summary.output_tokens += output_tokens;
        crew.summary.cost_usd += cost_usd;
        let spent = self.run.spend(heals, model_calls, input_tokens, output_tokens, cost_usd);
        learned.and(spent).map_err(|error| Halt::storage(&error))
    }
}
