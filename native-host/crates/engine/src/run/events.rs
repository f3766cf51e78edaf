//! What a run says and keeps about its rows. All of it passes the redactor here.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mimic_model::Usage;
use mimic_redact::{HIDDEN, Redactor};
use mimic_shared::output::Output;
use mimic_shared::protocol::discovery::Spent;
use mimic_shared::run::{RowResult, RunEvent, Summary};
use mimic_shared::text::clip;
use mimic_store::{Timing, Trail};
use secrecy::ExposeSecret;
use tokio::time::Instant;

use super::context::RunContext;
use crate::sentry::Sentry;
use crate::stop::{Result, Stop};

const MOST_WARNINGS: usize = 20;

type Emit = Box<dyn FnMut(RunEvent) + Send>;

pub fn ms_since(began: Instant) -> u32 {
    u32::try_from(began.elapsed().as_millis()).unwrap_or(u32::MAX)
}

/// Whoever hears all the tabs of a run.
struct Listeners {
    emit: Emit,
    sentry: Option<Sentry>,
    summary: Summary,
    warned: HashSet<String>,
}

/// One tab's.
pub struct Events {
    listeners: Arc<Mutex<Listeners>>,
    redactor: Arc<Redactor>,
    /// Of the row in hand.
    trail: Trail,
    step_began: Option<Instant>,
}

impl Events {
    pub fn new(emit: Emit, sentry: Option<Sentry>, redactor: Arc<Redactor>) -> Self {
        let listeners = Listeners { emit, sentry, summary: Summary::default(), warned: HashSet::new() };
        Self {
            listeners: Arc::new(Mutex::new(listeners)),
            redactor,
            trail: Trail::default(),
            step_began: None,
        }
    }

    pub fn for_another_tab(&self) -> Self {
        Self {
            listeners: self.listeners.clone(),
            redactor: self.redactor.clone(),
            trail: Trail::default(),
            step_began: None,
        }
    }

    fn listeners(&self) -> MutexGuard<'_, Listeners> {
        self.listeners.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn tell(&mut self, mut event: RunEvent) {
        let texts = match &mut event {
            RunEvent::Step { intent: text, .. } | RunEvent::Warning { message: text } => vec![text],
            RunEvent::Heal { from, to, reason, .. } => vec![from, to, reason],
            RunEvent::Ask(question) => question.candidate.iter_mut().chain([&mut question.message]).collect(),
            RunEvent::Handover(handover) => handover.did.iter_mut().collect(),
            _ => Vec::new(),
        };
        for text in texts {
            self.redactor.clean(text);
        }
        match &event {
            RunEvent::Step { step, intent, .. } => {
                self.end_step();
                self.step_began = Some(Instant::now());
                self.trail.steps.push(Timing { step: *step, intent: clip(intent, 200), ms: 0 });
            }
            RunEvent::Heal { .. } | RunEvent::Handover(_) => self.trail.events.push(event.clone()),
            _ => {}
        }
        (self.listeners().emit)(event);
    }

    pub fn warn_once(&mut self, message: &str) {
        let is_news =
            |warned: &mut HashSet<String>| warned.len() < MOST_WARNINGS && warned.insert(message.to_owned());
        if is_news(&mut self.listeners().warned) {
            self.tell(RunEvent::Warning { message: message.to_owned() });
        }
    }

    pub(super) fn end_step(&mut self) {
        if let Some((began, last)) = self.step_began.take().zip(self.trail.steps.last_mut()) {
            last.ms = ms_since(began);
        }
    }

    pub(super) fn note_picture(&mut self) {
        self.trail.has_picture = true;
    }

    /// Results reach the journal before anyone hears of them. The trail so far is the first one's.
    pub(super) fn report(&mut self, run: &RunContext, results: &[RowResult]) -> Result<()> {
        let trail = std::mem::take(&mut self.trail);
        let has_trail = !trail.steps.is_empty() || !trail.events.is_empty() || trail.has_picture;
        let journalled = run.journal.finish_with(results, has_trail.then_some(&trail));
        let mut listeners = self.listeners();
        if let Some((sentry, result)) = listeners.sentry.as_mut().zip(results.first()) {
            sentry.note(run.id(), run.job(), result, &trail, &self.redactor);
        }
        for result in results {
            listeners.summary.count(result.status);
            (listeners.emit)(RunEvent::Row(result.clone()));
        }
        journalled.map_err(|error| Stop::storage(&error))
    }

    pub(super) fn report_costs(&self, run: &RunContext, heals: usize, usage: Usage) -> anyhow::Result<()> {
        let Spent { model_calls, input_tokens, output_tokens, cost_usd } = usage.into();
        let summary = &mut self.listeners().summary;
        summary.heals += heals;
        summary.model_calls += model_calls;
        summary.input_tokens += input_tokens;
        summary.output_tokens += output_tokens;
        summary.cost_usd += cost_usd;
        run.journal.spend(heals, model_calls, input_tokens, output_tokens, cost_usd)
    }

    pub(super) async fn finish_sentry(&mut self) {
        let sentry = self.listeners().sentry.take();
        if let Some(sentry) = sentry
            && !sentry.finish().await
        {
            let message = "Sentry didn't take all of this run's failures. Check `SENTRY_DSN`.".to_owned();
            self.tell(RunEvent::Warning { message });
        }
    }

    pub(super) fn tell_summary(mut self, run: String) {
        let summary = Summary { run, ..self.listeners().summary.clone() };
        self.tell(RunEvent::Summary(summary));
    }
}

pub(super) fn redact(result: &mut RowResult, run: &RunContext) {
    let redactor = &run.redactor;
    result.writes.iter_mut().chain([&mut result.message]).for_each(|text| redactor.clean(text));
    let is_private = |text: &String| !redactor.spans(text).is_empty();
    if result.wanted.values().any(is_private) {
        (result.wanted, result.near) = Default::default();
    }
    result.near.retain(|near| !near.values.values().any(is_private));
    result.near.iter_mut().for_each(|near| redactor.clean(&mut near.shows));
    let secrets = run.job().rows[result.row - 1]
        .secrets
        .0
        .values()
        .chain(run.secrets.values().filter_map(super::Secret::at_hand));
    for secret in secrets.map(ExposeSecret::expose_secret).filter(|secret| secret.len() > 5) {
        result.outputs.values_mut().for_each(|output| hide(output, secret));
    }
}

/// An output is what the user asked for, so only a secret that the page echoes is taken out of it.
fn hide(output: &mut Output, secret: &str) {
    match output {
        Output::Text(text) => *text = text.replace(secret, HIDDEN),
        Output::List(items) => items.iter_mut().for_each(|item| hide(item, secret)),
        Output::Number(_) => {}
    }
}
