//! Pausing a recording, and undoing its last step.

use std::sync::Arc;

use mimic_shared::protocol::browser::{NavigationCause, TabEvent};

use super::Recording;

impl Recording {
    /// Where the steps so far lead, if the tab has been taken elsewhere during a pause.
    pub(super) fn left(&self) -> Option<String> {
        Some(mimic_compile::address_reached(&self.trace))
            .filter(|reached| self.paused && *reached != self.url)
            .map(str::to_owned)
    }

    /// Hears what the steps so far have set off, but no further step.
    async fn draw_line(&mut self) {
        self.snapshot().await;
        self.is_closing = true;
        // Nothing is awaited of a pause but its page, so that the person's next step isn't missed.
        if !self.paused || self.loading {
            self.settle().await;
        }
        self.is_closing = false;
    }

    pub(super) async fn pause(&mut self, paused: bool) {
        self.draw_line().await;
        if !paused && self.left().is_some() {
            let (trace, url) = (Arc::make_mut(&mut self.trace), self.url.clone());
            if mimic_compile::so_far(trace).is_empty()
                && !trace.events.iter().any(|event| matches!(event, TabEvent::Switched { .. }))
            {
                (trace.url, trace.events) = (url, Vec::new());
            } else {
                // Rows must get to this page too.
                let at = jiff::Timestamp::now().as_duration().as_secs_f64() * 1000.0;
                trace.events.push(TabEvent::Navigated {
                    url,
                    cause: NavigationCause::Address,
                    new_document: true,
                    at,
                });
            }
        }
        self.paused = paused;
        self.show_steps().await;
    }

    /// If the step led to another page, the recording pauses, so that going back is no step.
    pub(super) async fn undo(&mut self) {
        self.draw_line().await;
        mimic_compile::undo(Arc::make_mut(&mut self.trace));
        self.paused |= mimic_compile::address_reached(&self.trace) != self.url;
        self.show_steps().await;
    }
}
