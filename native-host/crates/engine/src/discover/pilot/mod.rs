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

use mimic_compile::Trace;
use mimic_judge::route;
use mimic_redact::Redactor;
use mimic_shared::protocol::browser::{Command, NavigationCause, TabEvent};
use mimic_shared::protocol::outline::{Outline, Query, Seen};
use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::protocol::survey::Loan;
use mimic_shared::request::split_url;
use mimic_shared::settings::Settings;
use mimic_shared::template::Values;
use secrecy::SecretString;

use crate::browser::Browser;
use crate::page::{Tab, wait};
use crate::policy::Policy;
use crate::stop::{Forbidden, Interrupted, Result};
use crate::timeouts;
pub use moves::Move;
pub use oversight::{Journal, Oversight, called_for};
use path::Leg;
pub use path::Path;

pub struct Pilot<'a, B> {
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
pub struct View {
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

    /// Goes to where the work begins, or to where it can be taken up again.
    pub async fn set_out(&mut self, start: &str, sites: Vec<String>, settings: &Settings) -> Result<()> {
        self.tab.policy = Policy::within(self.path.origins.clone(), settings);
        self.tab.open(Command::ActiveTab).await?;
        self.tab.attach(true).await?;
        self.engage().await?;
        if !self.path.start.is_empty() {
            if !self.retreat(self.path.legs.len()).await? {
                let last = self
                    .path
                    .legs
                    .iter()
                    .rev()
                    .find_map(|leg| leg.checkpoint.clone())
                    .unwrap_or_else(|| self.path.start.clone());
                self.open(&last).await?;
            }
            return Ok(());
        }
        self.arrive(start).await?;
        let (asked, reached) = (split_url(start).0, split_url(self.tab.url()).0);
        let mut origins = Vec::from_iter(route::same_site(asked, reached).then(|| reached.to_owned()));
        origins.extend(sites.into_iter().chain([asked.to_owned()]));
        self.tab.policy = Policy::within(origins.clone(), settings);
        self.rest().await?;
        (self.path.start, self.path.origins) = (self.tab.url().to_owned(), origins);
        Ok(())
    }

    pub async fn engage(&mut self) -> Result<()> {
        self.tab.is_piloted = true;
        self.tab.witnessed = Some(Vec::new());
        self.tab.lend(Some(Loan::Driven)).await
    }

    pub async fn disengage(&mut self) -> Result<()> {
        self.gather();
        (self.tab.is_piloted, self.tab.witnessed) = (false, None);
        self.tab.gate.unasked.clear();
        self.tab.lend(None).await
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
    pub async fn rest(&mut self) -> Result<()> {
        let rested = wait::for_rest(self.tab, timeouts::RENDER).await;
        self.tab.intruded = false;
        self.tab.strayed.take().map_or(rested, Err)?;
        if !self.tab.has_debugger() {
            return Err(Interrupted::NoDebugger.into());
        }
        if self.tab.is_at_home() {
            Ok(())
        } else {
            Err(Forbidden::ByPolicy(Policy::elsewhere(self.tab.url())).into())
        }
    }

    /// Loads an address without making that a step.
    pub async fn arrive(&mut self, url: &str) -> Result<()> {
        self.gather();
        self.tab.load(url).await?;
        self.witnessed();
        Ok(())
    }

    pub async fn open(&mut self, url: &str) -> Result<()> {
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
    pub async fn retreat(&mut self, legs: usize) -> Result<bool> {
        let Some((count, url)) = self.path.checkpoint(legs) else { return Ok(false) };
        self.gather();
        self.path.legs.truncate(count);
        self.arrive(&url).await?;
        self.rest().await?;
        self.witnessed();
        Ok(true)
    }

    pub async fn view(&mut self, part: usize) -> Result<View> {
        let PageReply::Outline(outline) = self.tab.ask(PageRequest::Outline { part }).await? else {
            return Err(Interrupted::OtherVersion.into());
        };
        let digest = route::digest(&format!(
            "{} {}",
            self.tab.url(),
            mimic_model::prompts::discover::lines(&outline, false).join(" ")
        ));
        Ok(View { outline, part, digest })
    }

    pub async fn select(&mut self, queries: Vec<Query>, as_value: bool) -> Result<Option<Seen>> {
        Ok(
            if let PageReply::Selected(seen) = self.tab.ask(PageRequest::Select { queries, as_value }).await?
            {
                seen.map(|seen| *seen)
            } else {
                None
            },
        )
    }

    pub async fn trace(&mut self) -> Result<Trace> {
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
