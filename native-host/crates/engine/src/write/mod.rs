//! One write, from its last check to its verdict. It alone opens the request gate, for a run and a discovery
//! alike, and its states leave no way round the journal.

pub mod check;
pub mod new_entries;
mod observe;
pub mod request_gate;
pub mod saving;
mod undo;

use mimic_judge::verdict::{Doubt, First, Verdict, first_verdict};
use mimic_shared::protocol::page::Landing;
use mimic_shared::request::Request;

use crate::browser::Browser;
use crate::page::network_log::Exchange;
use crate::page::{Input, Mark, Tab, wait};
use crate::stop::Result;
use crate::timeouts;
use observe::Expected;
pub use request_gate::{Blocked, Permit};

pub struct Write<State>(State);

/// The record and the values have been checked.
pub struct Checked(Permit);

pub struct Journalled(Permit);

/// The input has been given, and the request gate is open.
pub struct Sent {
    mark: Mark,
    /// Whether the debugger was holding requests at the time.
    was_gated: bool,
}

/// What became of a write that nobody had demonstrated.
pub struct FirstTry {
    pub released: Vec<Request>,
    pub stopped: Vec<Blocked>,
    pub verdict: Verdict,
}

impl Write<Checked> {
    pub fn checked(permit: Permit) -> Self {
        Self(Checked(permit))
    }

    /// `record` puts the intent where a crash can't lose it.
    pub fn journal(self, record: impl FnOnce() -> Result<()>) -> Result<Write<Journalled>> {
        record().map(|()| Write(Journalled(self.0.0)))
    }
}

impl Write<Journalled> {
    /// The write counts as sent even if its input fails.
    pub async fn send<B: Browser>(
        self,
        tab: &mut Tab<B>,
        input: Input<'_>,
    ) -> (Write<Sent>, Result<Landing>) {
        let sent = Write(Sent { mark: tab.mark(), was_gated: tab.has_debugger() });
        tab.gate.open(self.0.0);
        (sent, tab.input(input).await)
    }
}

impl Write<Sent> {
    fn held_all<B>(&self, tab: &Tab<B>) -> bool {
        self.0.was_gated && tab.has_debugger()
    }

    /// Whether it is certain that input which didn't arrive has sent nothing.
    pub async fn is_void<B: Browser>(&self, tab: &mut Tab<B>, landing: Landing) -> Result<bool> {
        let is_comparable = !tab.gate.expected().is_empty() && self.held_all(tab);
        let has_sent =
            wait::until(tab, timeouts::LATE_REQUEST, |tab| tab.has_sent_write(self.0.mark)).await?;
        Ok(!has_sent && (landing != Landing::Nothing || is_comparable))
    }

    async fn judge<B: Browser>(self, tab: &mut Tab<B>, shown: &Expected<'_>) -> Result<Verdict> {
        let verdict = observe::until_judged(&self, tab, shown).await?;
        tab.gate.close();
        Ok(verdict)
    }

    /// For a page that has come to rest. That is no sign of an answer, since a page doesn't wait for every request.
    pub async fn judge_first<B: Browser>(self, tab: &mut Tab<B>, first: &First) -> Result<FirstTry> {
        let mark = self.0.mark;
        let is_answered = |tab: &Tab<B>| {
            let released = tab.gate.released();
            exchanges_of(tab, mark, released).filter(|exchange| exchange.is_over()).count() >= released.len()
        };
        let waited = wait::until(tab, timeouts::PAGE, is_answered).await;
        let (released, stopped) = tab.gate.close();
        let verdict = if waited? {
            let answers: Vec<_> = exchanges_of(tab, mark, &released).map(Exchange::answer).collect();
            first_verdict(&answers, tab.messages(mark), first)
        } else {
            Verdict::Uncertain(Doubt::NoAnswer)
        };
        Ok(FirstTry { released, stopped, verdict })
    }
}

/// What the browser has reported of the requests that were released.
fn exchanges_of<'a, B>(
    tab: &'a Tab<B>,
    mark: Mark,
    released: &'a [Request],
) -> impl Iterator<Item = &'a Exchange> {
    let is_own = |exchange: &&Exchange| released.iter().any(|request| exchange.request.may_be(request));
    tab.requests(mark).filter(is_own).filter(|exchange| !exchange.was_blocked())
}
