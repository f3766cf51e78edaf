//! How long to wait for something that isn't there: not by the clock, but until the page has come to rest.

use std::time::Duration;

use tokio::time::Instant;

use super::tab::{LIMIT, Tab};

/// A spinner that has turned for this long with nothing being fetched is decoration.
const SPINNING: Duration = Duration::from_secs(10);

pub struct Patience {
    began: Instant,
    busy: Instant,
}

impl Patience {
    pub fn new() -> Self {
        Self { began: Instant::now(), busy: Instant::now() }
    }

    /// Whether the page is fetching something or says that it is.
    pub fn is_busy<B>(&self, tab: &Tab<B>, spinner: bool) -> bool {
        let waited = self.began.elapsed();
        waited < LIMIT && (tab.loading || tab.flights.pending() || (spinner && waited < SPINNING))
    }

    /// How long the page has been at rest.
    pub fn quiet<B>(&mut self, tab: &Tab<B>, spinner: bool) -> Duration {
        if self.is_busy(tab, spinner) {
            self.busy = Instant::now();
        }
        if self.began.elapsed() >= LIMIT { LIMIT } else { self.busy.max(tab.flights.stirred).elapsed() }
    }
}
