//! A form that overwrites its fields some time after it has appeared, because Mimic was faster than any person.
//! Filling them again in place could leave out a click that was undone too, so the row starts over, slowly.

use std::time::Duration;

use mimic_shared::workflow::Step;

use super::halt::Outcome;
use super::heal::Turnabout;
use super::row::Replay;
use crate::browser::Browser;

const SHORTEST: Duration = Duration::from_millis(300);
const LONGEST: Duration = Duration::from_secs(3);

/// A wait before each step, as far as the one whose value was overwritten.
#[derive(Clone, Copy)]
pub struct Restraint {
    last_place: usize,
    pause: Duration,
}

impl<B: Browser> Replay<'_, B> {
    /// The page has overwritten what `step` entered. The row gets one slower attempt, if it may start over.
    pub fn slow_down(&mut self, step: &Step) {
        if self.restraint.is_some() || !self.may_restart() {
            return;
        }
        // The page took no longer to do that than the attempt has taken.
        let pause = self.began.elapsed().clamp(SHORTEST, LONGEST);
        self.restraint = Some(Restraint { last_place: self.place(step), pause });
        self.mending.turnabout = Some(Turnabout::Restart);
    }

    pub async fn hold_back(&mut self, step: &Step) -> Outcome<()> {
        let restraint = self.restraint.or(self.shared.restraint);
        match restraint.filter(|restraint| self.place(step) <= restraint.last_place) {
            Some(Restraint { pause, .. }) => self.tab.until(pause, |_| false).await.map(drop),
            None => Ok(()),
        }
    }

    /// The slower attempt got through, so later rows are taken like it.
    pub fn keep_restraint(&mut self) {
        if self.restraint.is_some() {
            self.shared.restraint = self.restraint;
            self.shared.warn_once(
                "This site overwrites its form a moment after showing it, so Mimic waits before filling it in.",
            );
        }
    }
}
