//! One write, from its last check to its verdict. It alone opens the request guard, for a run and a discovery
//! alike, and its states leave no way round the journal.

mod fate;
pub mod guard;
mod observe;

use std::time::Duration;

use mimic_judge::verdict::{Doubt, First, Verdict, first_verdict};
use mimic_shared::protocol::page::{Act, Landing, PageRequest};
use mimic_shared::request::Request;

use super::flights::Flight;
use super::halt::Outcome;
use super::tab::{LIMIT, Mark, Tab};
use crate::browser::Browser;
pub use fate::Fate;
pub use guard::{Permit, Stopped};
pub use observe::Expected;

/// How long a request may take to begin after input that seemed not to arrive.
const STRAGGLING: Duration = Duration::from_millis(200);

pub struct Write<State>(State);

/// The record and the values have been checked.
pub struct Checked(Permit);

pub struct Journalled(Permit);

/// The input has been given, and the guard is open.
pub struct Sent {
    mark: Mark,
    /// Whether the debugger was holding requests at the time.
    was_guarded: bool,
}

/// The input that sets a write off.
pub struct Input<'a> {
    pub act: &'a Act,
    pub point: (f64, f64),
    pub trusted: bool,
    /// What will be asked right after.
    pub then: Vec<PageRequest>,
}

/// What became of a write that nobody had demonstrated.
pub struct FirstTry {
    pub released: Vec<Request>,
    pub stopped: Vec<Stopped>,
    pub verdict: Verdict,
}

impl Write<Checked> {
    pub fn checked(permit: Permit) -> Self {
        Self(Checked(permit))
    }

    /// `record` puts the intent where a crash can't lose it.
    pub fn journal(self, record: impl FnOnce() -> Outcome<()>) -> Outcome<Write<Journalled>> {
        record().map(|()| Write(Journalled(self.0.0)))
    }
}

impl Write<Journalled> {
    /// The write counts as sent even if its input fails.
    pub async fn send<B: Browser>(
        self,
        tab: &mut Tab<B>,
        input: Input<'_>,
    ) -> (Write<Sent>, Outcome<Landing>) {
        let sent = Write(Sent { mark: tab.mark(), was_guarded: tab.has_debugger });
        tab.guard.open(self.0.0);
        (sent, tab.input(input.act, input.point, input.trusted, input.then).await)
    }
}

impl Write<Sent> {
    fn held_all<B>(&self, tab: &Tab<B>) -> bool {
        self.0.was_guarded && tab.has_debugger
    }

    /// Whether it is certain that input which didn't arrive has sent nothing.
    pub async fn is_void<B: Browser>(&self, tab: &mut Tab<B>, landing: Landing) -> Outcome<bool> {
        let is_comparable = !tab.guard.expected().is_empty() && self.held_all(tab);
        let has_sent = tab.until(STRAGGLING, |tab| tab.has_sent_write(self.0.mark)).await?;
        Ok(!has_sent && (landing != Landing::Nothing || is_comparable))
    }

    pub async fn judge<B: Browser>(self, tab: &mut Tab<B>, shown: &Expected<'_>) -> Outcome<Verdict> {
        let verdict = observe::until_judged(&self, tab, shown).await?;
        tab.guard.close();
        Ok(verdict)
    }

    /// For a page that has come to rest. That is no sign of an answer, since a page doesn't wait for every request.
    pub async fn judge_first<B: Browser>(self, tab: &mut Tab<B>, first: &First) -> Outcome<FirstTry> {
        let mark = self.0.mark;
        let is_answered = |tab: &Tab<B>| {
            let released = tab.guard.released();
            flights_of(tab, mark, released).filter(|flight| flight.is_over()).count() >= released.len()
        };
        let waited = tab.until(LIMIT, is_answered).await;
        let (released, stopped) = tab.guard.close();
        let verdict = if waited? {
            let answers: Vec<_> = flights_of(tab, mark, &released).map(Flight::answer).collect();
            first_verdict(&answers, tab.messages(mark), first)
        } else {
            Verdict::Uncertain(Doubt::NoAnswer)
        };
        Ok(FirstTry { released, stopped, verdict })
    }
}

/// What the browser has reported of the requests that were released.
fn flights_of<'a, B>(
    tab: &'a Tab<B>,
    mark: Mark,
    released: &'a [Request],
) -> impl Iterator<Item = &'a Flight> {
    let is_own = |flight: &&Flight| released.iter().any(|request| flight.request.may_be(request));
    tab.flights.since(mark.flights).iter().filter(is_own).filter(|flight| !flight.was_blocked())
}
