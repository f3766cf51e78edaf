//! What a run says and keeps about its rows. All of it passes the redactor here.

use mimic_shared::output::Output;
use mimic_shared::run::{RowResult, RunEvent};
use tokio::time::Instant;

use super::Shared;
use super::halt::{Halt, Outcome};
use mimic_redact::{HIDDEN, Redactor};
use mimic_store::Timing;

pub fn ms_since(began: Instant) -> u32 {
    u32::try_from(began.elapsed().as_millis()).unwrap_or(u32::MAX)
}

/// An output is what the user asked for, so only a secret that the page echoes is taken out of it.
fn without_secrets(output: &mut Output, secrets: &[&str]) {
    match output {
        Output::Text(text) => {
            for secret in secrets {
                *text = text.replace(secret, HIDDEN);
            }
        }
        Output::List(items) => items.iter_mut().for_each(|item| without_secrets(item, secrets)),
        Output::Number(_) => {}
    }
}

pub fn clean_result(result: &mut RowResult, redactor: &Redactor, secrets: &[&str]) {
    result.writes.iter_mut().chain([&mut result.message]).for_each(|text| redactor.clean(text));
    let is_private = |text: &String| !redactor.spans(text).is_empty();
    if result.wanted.values().any(is_private) {
        (result.wanted, result.near) = Default::default();
    }
    result.near.retain(|near| !near.values.values().any(is_private));
    result.near.iter_mut().for_each(|near| redactor.clean(&mut near.shows));
    result.outputs.values_mut().for_each(|output| without_secrets(output, secrets));
}

impl Shared {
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
                self.trail.steps.push(Timing {
                    step: *step,
                    intent: mimic_shared::text::clip(intent, 200),
                    ms: 0,
                });
            }
            RunEvent::Heal { .. } | RunEvent::Handover(_) => self.trail.events.push(event.clone()),
            _ => {}
        }
        (self.crew.lock().emit)(event);
    }

    pub(super) fn end_step(&mut self) {
        if let Some((began, last)) = self.step_began.take().zip(self.trail.steps.last_mut()) {
            last.ms = ms_since(began);
        }
    }

    /// Results reach the journal before anyone hears of them. The trail so far is the first one's.
    pub(super) fn report(&mut self, results: &[RowResult]) -> Outcome<()> {
        let trail = std::mem::take(&mut self.trail);
        let has_trail = !trail.steps.is_empty() || !trail.events.is_empty() || trail.has_picture;
        let journalled =
            self.run.finish_with(results, has_trail.then_some(&trail)).map_err(|error| Halt::storage(&error));
        let mut crew = self.crew.lock();
        if let Some((sentry, result)) = crew.sentry.as_mut().zip(results.first()) {
            sentry.note(self.run.id(), self.run.job(), result, &trail, &self.redactor);
        }
        for result in results {
            crew.summary.count(result.status);
            (crew.emit)(RunEvent::Row(result.clone()));
        }
        journalled
    }

    pub fn warn_once(&mut self, message: &str) {
        if self.crew.is_news(message) {
            self.tell(RunEvent::Warning { message: message.to_owned() });
        }
    }
}
