//! A run: its rows, dealt to one tab or several. The first row goes alone, so that signing in and healing happen
//! once.

pub mod context;
pub mod events;
mod outdated;
mod overlap;
mod passing;
mod rehearsal;
mod secret;
mod streak;
pub mod tabs;
mod worker;

use std::collections::{BTreeMap, VecDeque};

use futures_util::future::join_all;
use mimic_model::Client;
use mimic_shared::protocol::browser::Command;
use mimic_shared::protocol::panel::Hold;
use mimic_shared::run::RunEvent;
use mimic_shared::settings::Settings;
use mimic_store::{Run, Saved, Store};
use tokio::sync::watch;

use crate::browser::Browser;
use crate::handover::{Desk, Person};
use crate::replay::Services;
use crate::sentry::Sentry;
use context::RunContext;
use events::Events;
use overlap::Remainder;
pub use secret::Secret;
use worker::Worker;

pub struct Batch {
    pub store: Store,
    pub saved: Saved,
    pub run: Run,
    /// By the secret input's name.
    pub secrets: BTreeMap<String, Secret>,
    pub model: Option<Client>,
    /// Becomes true when the user presses Stop.
    pub stop: watch::Receiver<bool>,
    pub hold: watch::Sender<Hold>,
    pub settings: Settings,
    pub desk: Option<Desk>,
    pub sentry: Option<Sentry>,
}

/// Emits `start`, one `row` for every row, and `summary`, whatever becomes of the browser.
pub async fn run(browser: impl Browser, mut batch: Batch, mut emit: impl FnMut(RunEvent) + Send + 'static) {
    let (id, desk, sentry) = (batch.run.id().to_owned(), batch.desk.take(), batch.sentry.take());
    emit(RunEvent::Start { run: id.clone(), workflow: batch.saved.name.clone(), plan: batch.run.plan() });
    let run = RunContext::new(batch);
    mimic_redact::log::use_redactor(Some(run.redactor.clone()));
    let mut events = Events::new(Box::new(emit), sentry, run.redactor.clone());
    run.job().notes.iter().for_each(|note| events.warn_once(note));
    if run.workflow().is_unproven() {
        events.warn_once(
            "This workflow is unproven: nobody demonstrated it, and no replay has succeeded yet. Check its first \
             rows on the site.",
        );
    }
    let opening =
        if run.options().window == Some(true) { Command::Open { beside: None } } else { Command::ActiveTab };
    let services = Services { person: Person::new(desk, run.options().attended), ..Services::default() };
    work(&run, Worker::new(&run, browser, opening, events.for_another_tab(), services), &mut events).await;

    events.finish_sentry().await;
    mimic_redact::log::use_redactor(None);
    // Whoever hears the summary may settle or resume the run at once.
    drop(run);
    events.tell_summary(id);
}

async fn work<B: Browser>(run: &RunContext, mut first: Worker<'_, B>, events: &mut Events) {
    let mut rows: VecDeque<usize> = run.journal.rows().into();
    if run.job().undoes.is_some() {
        // Of two rows that changed one record, the later is taken back first.
        rows.make_contiguous().reverse();
    }
    // The workflow may have changed since a resumed run began.
    let mut count =
        run.options().tabs.filter(|_| tabs::check_tabs(&run.workflow(), run.options()).is_ok()).unwrap_or(1);
    first.take_rows(&mut rows, count > 1).await;
    if rows.len() > 1 && !are_apart(run, &mut first, &mut rows).await {
        events.warn_once(
            "These rows may all change the same record, so they run one after another in one tab.",
        );
        count = 1;
    }
    let others: Vec<_> = (1..count.min(rows.len())).filter_map(|_| first.another()).collect();
    let mut workers: Vec<_> = std::iter::once(first).chain(others).collect();
    let hands = tabs::deal(run.job(), &overlap::record_keys(&run.workflow()), rows, workers.len());
    join_all(
        workers
            .iter_mut()
            .zip(hands)
            .map(|(worker, mut rows)| async move { worker.take_rows(&mut rows, false).await }),
    )
    .await;
    join_all(workers.iter_mut().map(Worker::leave)).await;
}

/// Whether rows can't overwrite each other. Where no column says which record a row saves, a second row goes alone
/// to show whether each makes its own.
async fn are_apart<B: Browser>(
    run: &RunContext,
    first: &mut Worker<'_, B>,
    rows: &mut VecDeque<usize>,
) -> bool {
    let workflow = run.workflow();
    if !workflow.writes() || !overlap::record_keys(&workflow).is_empty() {
        return true;
    }
    if overlap::updates_one_record(&workflow) {
        return false;
    }
    let sent = Remainder::of(first.tab(), &workflow);
    first.take_rows(rows, true).await;
    rows.is_empty() || (sent.is_some() && sent == Remainder::of(first.tab(), &workflow))
}
