//! Gives the page input: trusted where the debugger has any, and otherwise as DOM events.

use std::iter::once;
use std::time::Duration;

use mimic_shared::protocol::page::{Act, Landing, PageReply, PageRequest};

use super::debugger;
use super::halt::Outcome;
use super::tab::Tab;
use crate::browser::Browser;

/// Pages look at where a dragged thing rests on a timer.
const REST: Duration = Duration::from_millis(70);

impl<B: Browser> Tab<B> {
    pub fn gives_trusted_input(&self) -> bool {
        self.has_debugger && !self.is_inside
    }

    /// Acts on what was last aimed at. `then` is what will be asked right after.
    pub async fn input(
        &mut self,
        act: &Act,
        point: (f64, f64),
        trusted: bool,
        then: Vec<PageRequest>,
    ) -> Outcome<Landing> {
        let before = self.mark();
        self.flights.prompted = before.flights;
        self.guard.note_input();
        let calls = debugger::input(act, point).filter(|_| trusted && self.gives_trusted_input());
        let is_held = calls.is_some();
        self.gives_input = is_held;
        let perform = || PageRequest::Perform { act: act.clone() };
        let reply = match (calls, act) {
            (Some(calls), _) => self.give(calls, once(PageRequest::Landing).chain(then).collect()).await?,
            // A choice is set, and has nowhere to land.
            (None, Act::Choose { .. }) => {
                self.give(Vec::new(), once(perform()).chain(then).collect()).await?
            }
            (None, _) => {
                self.ask_this(perform()).await?;
                self.ask_this(PageRequest::Landing).await?
            }
        };
        // A page that has gone was left because of the input.
        let landing = match reply {
            Some(PageReply::Landing(landing)) if self.documents == before.documents => landing,
            _ => Landing::Arrived,
        };
        self.gives_input = false;
        if let (Act::Drag { to, .. }, true) = (act, is_held) {
            for stage in debugger::carry(point, if landing == Landing::Arrived { *to } else { point }) {
                self.debug(vec![stage]).await?;
                self.until(REST, |_| false).await?;
            }
        }
        Ok(landing)
    }
}
