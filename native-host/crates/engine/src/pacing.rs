//! When a run waits, and when it has done enough: its pace, the daily cap, a trial, and the user's pause.

use std::time::Duration;

use mimic_shared::protocol::panel::Hold;
use tokio::time::Instant;

use super::Shared;
use super::halt::{Halt, Outcome};
use super::row::Replay;
use super::tab::Tab;
use crate::browser::Browser;

/// How often a waiting run looks whether it has been stopped or let go.
const GLANCE: Duration = Duration::from_millis(50);

impl Shared {
    /// Why no further row is begun, after `tried` of them.
    fn has_done_enough(&self, tried: usize) -> Outcome<Option<String>> {
        let job = self.run.job();
        if let Some(limit) = job.options.limit.filter(|limit| tried >= *limit) {
            return Ok(Some(if limit == 1 {
                "You asked for one row.".to_owned()
            } else {
                format!("You asked for {limit} rows.")
            }));
        }
        let Some(cap) = self.workflow.pace.and_then(|pace| pace.daily_cap).filter(|_| !job.options.dry_run)
        else {
            return Ok(None);
        };
        let today = self.store.tally().rows_today(&job.workflow).map_err(|error| Halt::storage(&error))?;
        Ok((today >= cap)
            .then(|| format!("Today's cap of {cap} is reached. Resume tomorrow, or raise the cap.")))
    }

    /// Waits until the next row may begin, or says why it may not. `last` is when the site was last used.
    pub(super) async fn await_turn<B: Browser>(
        &mut self,
        tab: &mut Tab<B>,
        tried: usize,
        last: Option<Instant>,
    ) -> Outcome<Option<String>> {
        let rest = Duration::from_secs(self.workflow.pace.unwrap_or_default().seconds.into());
        let mut enough = self.has_done_enough(tried)?;
        let waits = || last.is_some_and(|last| last.elapsed() < rest) && *self.hold.borrow() != Hold::Paused;
        if enough.is_none() && waits() {
            while waits() && !tab.intruded {
                tab.heed_stop()?;
                tab.until(GLANCE, |_| false).await?;
            }
            // Another browser may have used up the day meanwhile.
            enough = self.has_done_enough(tried)?;
        }
        Ok(enough)
    }
}

impl<B: Browser> Replay<'_, B> {
    /// Holds the row before a step for as long as the run is paused.
    pub async fn heed_hold(&mut self, step: &mimic_shared::workflow::Step) -> Outcome<()> {
        self.heed_person(step).await?;
        self.shared.hold.send_if_modified(|hold| {
            let is_last = *hold == Hold::OneStep;
            if is_last {
                *hold = Hold::Paused;
            }
            is_last
        });
        Ok(())
    }
}
