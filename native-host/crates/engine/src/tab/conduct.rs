//! Where the tab may go and what it may send: policy's part, and the person's while it is lent to them.

use mimic_shared::protocol::browser::Command;
use mimic_shared::request::{Channel, Request};
use mimic_shared::run::Reason;
use tokio::time::Instant;

use super::Tab;
use crate::browser::Browser;
use crate::debugger;
use crate::halt::{Halt, Outcome};
use crate::policy::{self, Proposal};
use crate::write::guard::Ruling;
use mimic_judge::route;

const MOST_DEEDS: usize = 100;

/// Records that the write is about to leave, and says whether it may.
type Journal = Box<dyn Fn(&str) -> bool + Send + Sync>;

/// While a person has the tab.
pub struct Lent {
    journal: Journal,
    pub deeds: Vec<String>,
    pub stirred: Instant,
    /// Whether one of the browser's boxes is open, behind which the page answers nothing.
    pub in_dialog: bool,
}

impl Lent {
    pub fn new(journal: Journal) -> Self {
        Self { journal, deeds: Vec::new(), stirred: Instant::now(), in_dialog: false }
    }

    pub fn note(&mut self, deed: String) {
        self.stirred = Instant::now();
        if !deed.is_empty() && self.deeds.len() < MOST_DEEDS && self.deeds.last() != Some(&deed) {
            self.deeds.push(deed);
        }
    }
}

impl<B: Browser> Tab<B> {
    /// Notes that the site has led out of bounds. That explains whatever the row then fails of.
    pub fn stray(&mut self, why: String) -> Halt {
        self.strayed.insert(Halt::new(Reason::Policy, why)).clone()
    }

    pub(super) fn head_for(&mut self, url: String, popup: bool) {
        if self.lent.is_none()
            && let policy::Ruling::Blocked(why) = self.policy.loading(&url)
        {
            self.stray(why);
            if popup {
                self.browser.send(Command::Dismiss { tab: self.id });
            }
        }
        if !popup {
            self.heading = url;
        }
    }

    fn bars(&mut self, request: &Request, is_page: bool) -> bool {
        let why = match is_page.then(|| self.policy.loading(&request.url)) {
            Some(policy::Ruling::Blocked(why)) => Some(why),
            _ => self.policy.blocks(&request.url),
        };
        let Some(why) = why else { return false };
        // A blocked advertisement or beacon is nothing to the row.
        if is_page || (request.channel != Channel::Beacon && self.policy.is_home(&request.url)) {
            self.guard.note_barred(request);
            self.stray(why);
        }
        true
    }

    pub(super) fn rule(&mut self, hold: &str, request: &Request, is_page: bool) {
        let is_barred = self.lent.is_none() && self.bars(request, is_page);
        let ruling = match &self.lent {
            Some(_) if !self.guard.is_write_route(request) => Ruling::Pass,
            Some(lent)
                if (lent.journal)(&format!(
                    "By hand: {}",
                    route::describe(
                        &request.method,
                        &route::pattern(request.path(), |_| false),
                        request.operation.as_deref()
                    )
                )) =>
            {
                Ruling::Write
            }
            None if !is_barred && request.is_safe_method() => Ruling::Pass,
            None if !is_barred => self.guard.rule(request),
            _ => Ruling::Abort,
        };
        let calls = if ruling == Ruling::Abort && self.is_piloted {
            debugger::withdraw(hold)
        } else {
            debugger::carry_out(ruling, hold)
        };
        let id = self.browser.send(Command::Debug { tab: self.id, calls });
        if ruling == Ruling::Abort {
            self.aborting.insert(id);
        }
    }

    /// Puts the step in hand to the user's veto command, or what is done `instead` at an address.
    pub async fn heed_veto(&mut self, instead: Option<(&str, &str)>) -> Outcome<()> {
        let Some(veto) = self.policy.veto.clone() else { return Ok(()) };
        let own = Proposal { url: self.url.clone(), ..self.proposal.clone() };
        let proposal = match instead {
            Some((action, url)) => {
                Proposal { action: action.to_owned(), url: url.to_owned(), writes: false, held: None, ..own }
            }
            None => own,
        };
        self.meanwhile(veto.objection(proposal))
            .await?
            .map_or(Ok(()), |why| Err(Halt::new(Reason::Policy, why)))
    }

    /// Keeps answering the tab, and heeding Stop, while something slow is awaited.
    pub async fn meanwhile<T>(&mut self, slow: impl Future<Output = T>) -> Outcome<T> {
        let mut slow = std::pin::pin!(slow);
        loop {
            self.heed_stop()?;
            tokio::select! {
                result = &mut slow => return Ok(result),
                heard = self.hear(Instant::now() + std::time::Duration::from_millis(100)) => drop(heard?),
            }
        }
    }
}
