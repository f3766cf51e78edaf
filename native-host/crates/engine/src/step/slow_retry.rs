//! A form that overwrites its fields some time after it has appeared, because Mimic was faster than any person.
//! Filling them again in place could leave out a click that was undone too, so the row starts over, slowly.

use std::time::Duration;

use mimic_shared::workflow::Step;

use crate::browser::Browser;
use crate::page::wait;
use crate::row::Row;
use crate::stop::{Result, Stop};
use crate::timeouts;

/// A wait before each step, as far as the one whose value was overwritten.
#[derive(Clone, Copy)]
struct Pace {
    last_place: usize,
    pause: Duration,
}

#[derive(Default, Clone)]
pub struct SlowRetry {
    /// What the row in hand is trying, and what an earlier row has found necessary.
    tried: Option<Pace>,
    kept: Option<Pace>,
}

impl SlowRetry {
    /// Whether the row gets a slower attempt. The page took no longer to overwrite the entry than this one `took`.
    pub fn grants<B>(&mut self, row: &Row<'_, B>, stop: &Stop, took: Duration) -> bool {
        let overwritten =
            if let Stop::ValueMismatch(mismatch) = stop { mismatch.overwritten() } else { None };
        let Some(step) = overwritten.filter(|_| self.tried.is_none() && row.may_restart()) else {
            return false;
        };
        let [shortest, longest] = timeouts::SLOW_RETRY;
        self.tried = Some(Pace { last_place: row.plan.place_of(step), pause: took.clamp(shortest, longest) });
        true
    }

    pub async fn hold_back<B: Browser>(&self, row: &mut Row<'_, B>, step: &Step) -> Result<()> {
        match self.tried.or(self.kept).filter(|pace| row.plan.place_of(step.id) <= pace.last_place) {
            Some(pace) => wait::sleep(row.tab, pace.pause).await,
            None => Ok(()),
        }
    }

    /// If a slower attempt got through, later rows are taken like it.
    pub fn end_row<B>(&mut self, row: &mut Row<'_, B>, got_through: bool) {
        if let Some(pace) = self.tried.take().filter(|_| got_through) {
            self.kept = Some(pace);
            row.events.warn_once("This site overwrites its form a moment after showing it, so Mimic waits before filling it in.");
        }
    }
}
