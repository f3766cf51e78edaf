//! Runs a workflow over rows. It knows the browser only as a [`Browser`], and the clock only as Tokio's.

mod admission;
mod cells;
mod conditions;
mod confirmation;
mod course;
mod debugger;
mod enter;
mod expectation;
mod files;
mod flights;
mod folder;
mod gestures;
mod guard;
mod halt;
mod heal;
mod input;
mod missed;
mod pacing;
mod pages;
mod paging;
mod patience;
mod permit;
pub mod policy;
mod read;
mod reread;
mod row;
mod seek;
mod sign_in;
mod step;
mod tab;
mod table;
mod upload;
mod verdict;

use mimic_shared::protocol::panel::Hold;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use mimic_shared::output::Outputs;
use mimic_shared::settings::Settings;

use mimic_shared::run::{Reason, RowResult, RunEvent, Status, Summary};
use mimic_shared::workflow::{Action, Route, StepId, Workflow};
use secrecy::SecretString;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::browser::Browser;
use crate::model::{Client, Usage};
use crate::store::{BY_TABLE, Run, Saved, Standing, Store};
pub use admission::Inspection;
pub use course::same_cell;
pub use folder::safe_name;
use guard::Guard;
use halt::{Halt, Outcome};
pub use heal::Desk;
use heal::{Memory, Mending};
use row::Replay;
pub use sign_in::PLEASE_SIGN_IN;
use tab::Tab;
pub use table::{choose_tab, read_table};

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
    /// Present when somebody can be asked.
    pub desk: Option<Desk>,
}

/// What the rows of a batch have in common.
struct Shared {
    store: Store,
    run: Run,
    workflow: Arc<Workflow>,
    secrets: BTreeMap<String, SecretString>,
    model: Option<Client>,
    stop: watch::Receiver<bool>,
    hold: watch::Sender<Hold>,
    emit: Box<dyn FnMut(RunEvent) + Send>,
    summary: Summary,
    /// What the model has cost since the journal last heard.
    usage: Usage,
    settings: Settings,
    desk: Option<Desk>,
    memory: Memory,
    /// Steps after which the page didn't do what it did in the demonstration, and isn't waited for again.
    unanswered: HashSet<StepId>,
    /// What steps fetch in place of what they did in the demonstration.
    rerouted: HashMap<StepId, Vec<Route>>,
    warned: HashSet<String>,
    done_once: HashSet<StepId>,
    /// Where the steps that are taken once have led.
    prepared: Option<String>,
    /// Whether the page may hold input that it hasn't been allowed to save.
    left_input: bool,
}

/// Emits `start`, one `row` for every row, and `summary`, whatever becomes of the browser.
pub async fn run(browser: impl Browser, batch: Batch, mut emit: impl FnMut(RunEvent) + Send + 'static) {
    let Batch { store, saved, run, secrets, model, stop, hold, settings, desk } = batch;
    emit(RunEvent::Start { run: run.id().to_owned(), workflow: saved.name, plan: run.plan() });
    let workflow = saved.version.workflow;
    let origins =
        workflow.origins.iter().map(|origin| run.job().options.origins.get(origin).unwrap_or(origin).clone());
    let mut tab = Tab::new(browser, Guard::new(&workflow, origins.collect()), stop.clone());
    tab.prints = workflow.steps.iter().any(|step| matches!(step.action, Action::Print { .. }));
    let mut shared = Shared {
        summary: Summary { run: run.id().to_owned(), ..Summary::default() },
        store,
        run,
        workflow: Arc::new(workflow),
        secrets,
        model,
        stop,
        hold,
        emit: Box::new(emit),
        usage: Usage::default(),
        settings,
        desk,
        memory: Memory::default(),
        unanswered: HashSet::new(),
        rerouted: HashMap::new(),
        warned: HashSet::new(),
        done_once: HashSet::new(),
        prepared: None,
        left_input: false,
    };
    if shared.run.job().options.dry_run {
        tab.blocked = shared.rehearsal_filters(&tab.guard.origins);
    }
    for note in shared.run.job().notes.clone() {
        shared.warn_once(&note);
    }
    shared.rows(&mut tab).await;
    if tab.id >= 0 {
        // Once the guard is gone, a page that saves by itself would save the rehearsal.
        if shared.left_input && shared.run.job().options.dry_run {
            let url = tab.loadable.clone();
            tab.load(&url).await.ok();
        }
        tab.release().await;
    }
    // Whoever hears the summary may settle or resume the run at once.
    let Shared { run, mut emit, summary, .. } = shared;
    drop(run);
    emit(RunEvent::Summary(summary));
}

impl Shared {
    async fn rows<B: Browser>(&mut self, tab: &mut Tab<B>) {
        let mut passed: Vec<RowResult> = Vec::new();
        let mut ended: Option<String> = None;
        let mut streak: (Option<Reason>, String, usize) = (None, String::new(), 0);
        let (mut tried, mut last) = (0, None);
        for number in 1..=self.run.job().rows.len() {
            if *self.stop.borrow() {
                ended.get_or_insert_with(|| Halt::stopped().message);
            }
            if self.run.job().lines(number)[0] != number {
                continue;
            }
            if ended.is_none() && self.run.standing(number).is_pending() {
                ended = self.await_turn(tab, tried, last).await.unwrap_or_else(|halt| Some(halt.message));
            }
            if let Some(result) = self.pass_over(number, ended.as_deref()) {
                passed.extend(self.for_lines(&result));
                continue;
            }
            let began = Instant::now();
            let ready = match self.report(&std::mem::take(&mut passed)) {
                Ok(()) if tab.id < 0 => tab.open().await,
                ready => ready,
            };
            if self.run.standing(number) == Standing::Changed {
                let job = self.run.job();
                let label = job.label(&job.rows[number - 1]);
                (self.emit)(RunEvent::Warning {
                    message: format!("{label} was done before with other values, and runs again."),
                });
            }
            let mut replay = Replay::new(tab, self, number);
            let mut result = match ready {
                Ok(()) => replay.run().await,
                Err(halt) => RowResult::new(number, Status::Halted).because(halt.reason, halt.message),
            };
            let mending = replay.mending;
            result.ms = u32::try_from(began.elapsed().as_millis()).unwrap_or(u32::MAX);
            if result.reason != Some(Reason::InvalidInput) {
                (tried, last) = (tried + 1, Some(Instant::now()));
            }
            let reported = self.report(&self.for_lines(&result));
            let learned = self.account(mending, &result);

            // The same refusal, word for word, is the site's and not the row's.
            let wording =
                if result.reason == Some(Reason::Rejected) { result.message.clone() } else { String::new() };
            let tolerance = result.reason.and_then(Halt::tolerance);
            if tolerance.is_some() || result.reason.is_none() {
                let count = if (streak.0, &streak.1) == (result.reason, &wording) { streak.2 + 1 } else { 1 };
                streak = (result.reason, wording, count);
            }
            ended = match (reported.and(learned), tolerance) {
                (Err(halt), _) => {
                    self.warn_once(&halt.message);
                    Some(halt.message)
                }
                (_, Some(1)) => Some(result.message),
                (_, Some(rows)) if streak.2 >= rows => {
                    Some(format!("{rows} rows running failed alike. {}", result.message))
                }
                _ => None,
            };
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
        let needed: Vec<_> = self
            .workflow
            .reads
            .iter()
            .filter(|read| {
                !mimic_shared::wording::is_chatter(crate::route::act(read.operation.as_deref(), &read.path))
            })
            .collect();
        if needed.is_empty() && steps.iter().all(|step| !step.signs_in()) {
            return vec!["*".to_owned()];
        }
        let routes = steps
            .iter()
            .flat_map(|step| &step.write)
            .flat_map(|write| &write.requests)
            .map(|shape| &shape.route);
        let apart = routes.filter(|route| {
            route.path.is_ascii()
                && !needed
                    .iter()
                    .any(|read| read.path.starts_with(route.path.split('*').next().unwrap_or_default()))
        });
        apart.map(|route| format!("|{}{}", origins[route.origin], route.path)).collect()
    }

    /// The result of a row that isn't to be run.
    fn pass_over(&self, number: usize, ended: Option<&str>) -> Option<RowResult> {
        Some(match (self.run.standing(number), ended) {
            (Standing::Done { by }, _) if by == BY_TABLE => RowResult { message: "The table shows it as done.".to_owned(), ..RowResult::new(number, Status::Skipped) },
(Standing::Done { by }, _) => RowResult { message: format!("Already done by {by}."), ..RowResult::new(number, Status::Skipped) },
            (Standing::Uncertain { run, row }, _) => RowResult::new(number, Status::Uncertain).because(
                Reason::Unconfirmed,
                format!("Run {run} may have written this row. Look at the site, then settle it: `mimic settle {run} {row} done` or `todo`."),
            ),
            (_, Some(why)) => RowResult::new(number, Status::Halted).because(Reason::NotRun, format!("The run ended before this row. {why}")),
            _ => return None,
        })
    }

    /// Results reach the journal before anyone hears of them.
    fn report(&mut self, results: &[RowResult]) -> Outcome<()> {
        let journalled = self.run.finish_many(results).map_err(|error| Halt::storage(&error));
        for result in results {
            self.summary.count(result.status);
            (self.emit)(RunEvent::Row(result.clone()));
        }
        journalled
    }

    /// Keeps a row's repairs if it succeeded, and accounts for the model either way.
    fn account(&mut self, mending: Mending, result: &RowResult) -> Outcome<()> {
        let learned = self.learn(mending, result);
        let heals = *learned.as_ref().unwrap_or(&0);
        let count = |n: u64| u32::try_from(n).unwrap_or(u32::MAX);
        let Usage { calls, input_tokens, output_tokens, cost_usd } = std::mem::take(&mut self.usage);
        self.summary.heals += heals;
        self.summary.model_calls += count(calls);
        self.summary.input_tokens += count(input_tokens);
        self.summary.output_tokens += count(output_tokens);
        self.summary.cost_usd += cost_usd;
        let spent = self.run.spend(heals, count(calls), count(input_tokens), count(output_tokens), cost_usd);
        learned.and(spent).map_err(|error| Halt::storage(&error))
    }

    fn warn_once(&mut self, message: &str) {
        if self.warned.len() < 20 && self.warned.insert(message.to_owned()) {
            (self.emit)(RunEvent::Warning { message: message.to_owned() });
        }
    }
}
