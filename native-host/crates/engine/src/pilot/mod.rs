//! Works a page that no workflow describes yet, one action at a time, and keeps a trace of that as a recording
//! would. Whoever chooses the actions, a model or an imported file, is not trusted: each passes policy here.

mod act;
mod moves;
mod oversight;
mod path;
mod records;
mod writes;

use std::collections::BTreeMap;
use std::sync::Arc;

use mimic_shared::protocol::browser::{Command, NavigationCause, TabEvent};
use mimic_shared::protocol::outline::{Outline, Query, Seen};
use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::protocol::survey::Loan;
use mimic_shared::run::Reason;
use mimic_shared::template::Values;
use secrecy::SecretString;

use super::halt::{Halt, Outcome};
use super::seek::DRAWN;
use super::tab::Tab;
use crate::browser::Browser;
use crate::policy::Policy;
use mimic_compile::Trace;
use mimic_judge::route;
use mimic_redact::Redactor;
pub(super) use moves::Move;
pub use oversight::{Journal, Oversight, called_for};
use path::Leg;
pub use path::Path;

pub(super) struct Pilot<'a, B> {
    pub tab: &'a mut Tab<B>,
    pub oversight: Oversight,
    pub redactor: Arc<Redactor>,
    pub values: Values,
    pub secrets: BTreeMap<String, SecretString>,
    pub path: Path,
    /// From an action's input until its leg is in the path.
    pub is_acting: bool,
    /// The document in which a secret was typed.
    secret_in: Option<usize>,
}

/// The page as it was last read.
pub(super) struct View {
    pub outline: Outline,
    pub part: usize,
    pub digest: String,
}

impl<'a, B: Browser> Pilot<'a, B> {
    pub fn new(tab: &'a mut Tab<B>, oversight: Oversight, redactor: Arc<Redactor>, values: Values) -> Self {
        Self {
            tab,
            oversight,
            redactor,
            values,
            secrets: BTreeMap::new(),
            path: Path::default(),
            is_acting: false,
            secret_in: None,
        }
    }

    pub async fn engage(&mut self) -> Outcome<()> {
        self.tab.is_piloted = true;
        self.tab.witnessed = Some(Vec::new());
        self.lend(Some(Loan::Driven)).await
    }

    pub async fn disengage(&mut self) -> Outcome<()> {
        self.gather();
        (self.tab.is_piloted, self.tab.witnessed) = (false, None);
        self.tab.guard.unasked.clear();
        self.lend(None).await
    }

    async fn lend(&mut self, loan: Option<Loan>) -> Outcome<()> {
        self.tab.call(Command::Tell { tab: self.tab.id, request: PageRequest::Lend { loan } }).await.map(drop)
    }

    fn witnessed(&mut self) -> Vec<TabEvent> {
        let mut events = self.tab.witnessed.replace(Vec::new()).unwrap_or_default();
        events.retain(|event| !matches!(event, TabEvent::Held { .. }));
        events
    }

    /// What has happened since the last action still belongs to it.
    fn gather(&mut self) {
        let events = self.witnessed();
        self.path.legs.last_mut().map_or(&mut self.path.idle, |leg| &mut leg.events).extend(events);
    }

    /// Waits for the page to come to rest, and ends the work if it has led out of bounds.
    pub async fn rest(&mut self) -> Outcome<()> {
        let rested = self.tab.settle(DRAWN).await;
        self.tab.intruded = false;
        self.tab.strayed.take().map_or(rested, Err)?;
        if !self.tab.has_debugger {
            return Err(Halt::new(
                Reason::Interrupted,
                "The browser's debugger is unavailable, often because of a password manager. Without it \
                 Mimic can't hold a write for review.",
            ));
        }
        if self.tab.policy.is_home(&self.tab.url) {
            Ok(())
        } else {
            Err(Halt::new(Reason::Policy, Policy::elsewhere(&self.tab.url)))
        }
    }

    /// Loads an address without making that a step.
    pub async fn arrive(&mut self, url: &str) -> Outcome<()> {
        self.gather();
        self.tab.load(url).await?;
        self.witnessed();
        Ok(())
    }

    pub async fn open(&mut self, url: &str) -> Outcome<()> {
        self.gather();
        self.tab.load(url).await?;
        self.rest().await?;
        let mut events = self.witnessed();
        if let Some(TabEvent::Navigated { cause, .. }) =
            events.iter_mut().find(|event| matches!(event, TabEvent::Navigated { new_document: true, .. }))
        {
            *cause = NavigationCause::Address;
        }
        self.path.legs.push(Leg { from: url.to_owned(), events, is_fixed: true, ..Leg::default() });
        Ok(())
    }

    /// Returns to the latest checkpoint with at most `legs` legs before it, and forgets those after it.
    pub async fn retreat(&mut self, legs: usize) -> Outcome<bool> {
        let Some((count, url)) = self.path.checkpoint(legs) else { return Ok(false) };
        self.gather();
        self.path.legs.truncate(count);
        self.arrive(&url).await?;
        self.rest().await?;
        self.witnessed();
        Ok(true)
    }

    pub async fn view(&mut self, part: usize) -> Outcome<View> {
        let PageReply::Outline(outline) = self.tab.ask(PageRequest::Outline { part }).await? else {
            return Err(Halt::new(
                Reason::Interrupted,
                "The extension doesn't match this program. Run `mimic doctor`.",
            ));
        };
        let digest = route::digest(&format!(
            "{} {}",
            self.tab.url,
            mimic_model::prompts::discover::lines(&outline, false).join(" ")
        ));
        Ok(View { outline, part, digest })
    }

    pub async fn select(&mut self, queries: Vec<Query>, as_value: bool) -> Outcome<Option<Seen>> {
        Ok(
            if let PageReply::Selected(seen) = self.tab.ask(PageRequest::Select { queries, as_value }).await?
            {
                seen.map(|seen| *seen)
            } else {
                None
            },
        )
    }

    pub async fn says(&mut self, text: &str) -> Outcome<bool> {
        self.tab.says(text).await
    }

    pub async fn trace(&mut self) -> Outcome<Trace> {
        let PageReply::Snapshot(end) = self.tab.ask(PageRequest::Snapshot).await? else {
            return Ok(Trace::default());
        };
        self.gather();
        Ok(Trace {
            url: self.path.start.clone(),
            events: self.path.events(),
            end,
            today: mimic_shared::date::Date::parse(&mimic_store::today(), mimic_shared::date::ISO),
        })
    }
}
