//! Takes over a tab to learn a task without a demonstration, and gives the trace of what succeeded.

use std::collections::BTreeMap;
use std::sync::Arc;

use mimic_shared::protocol::browser::Command;
use mimic_shared::request::split_url;
use mimic_shared::run::Reason;
use mimic_shared::settings::Settings;
use mimic_shared::template::Values;
use mimic_shared::workflow::Workflow;
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::watch;

use super::agent::Agent;
pub use super::agent::{Brief, Memory};
use super::halt::{Halt, Outcome};
use super::pilot::{Oversight, Path, Pilot};
use super::tab::Tab;
use super::write::guard::Guard;
use crate::browser::Browser;
use crate::policy::Policy;
use mimic_compile::Trace;
use mimic_judge::route;
use mimic_model::{Client, Usage};
use mimic_redact::Redactor;

pub struct Sitting {
    /// For the veto command.
    pub name: String,
    pub start: String,
    pub values: Values,
    pub secrets: BTreeMap<String, SecretString>,
    pub settings: Settings,
    pub stop: watch::Receiver<bool>,
    pub oversight: Oversight,
    /// How far an earlier sitting got.
    pub path: Path,
}

/// Who chooses the actions.
pub enum Guide<'a> {
    Model {
        model: Box<Client>,
        brief: &'a Brief,
        memory: Memory,
        usage: Usage,
        save: &'a (dyn Fn(&Path, &Memory, Usage) -> anyhow::Result<()> + Sync),
    },
    Recording(&'a Workflow),
}

pub struct Explored {
    pub trace: Result<Trace, (Reason, String)>,
    pub path: Path,
    pub usage: Usage,
}

pub async fn explore(browser: impl Browser, sitting: Sitting, guide: Guide<'_>) -> Explored {
    let Sitting { name, start, values, secrets, settings, stop, oversight, path } = sitting;
    let redactor = Arc::new(Redactor::new(secrets.values().map(ExposeSecret::expose_secret), Vec::new()));
    mimic_redact::log::use_redactor(Some(redactor.clone()));
    let mut tab = Tab::new(browser, Guard::default(), stop);
    tab.proposal.workflow = name;
    let mut pilot = Pilot::new(&mut tab, oversight, redactor.clone(), values);
    (pilot.secrets, pilot.path) = (secrets, path);
    let (sites, mut usage) = match &guide {
        Guide::Recording(draft) => (draft.origins.clone(), Usage::default()),
        Guide::Model { usage, .. } => (Vec::new(), *usage),
    };
    let trace = async {
        pilot.set_out(&start, sites, &settings).await?;
        match guide {
            Guide::Recording(draft) => pilot.play(draft).await?,
            Guide::Model { model, brief, memory, save, .. } => {
                let mut agent = Agent::new(&mut pilot, *model, brief, memory);
                (agent.usage, agent.save) = (usage, Box::new(save));
                let pursued = agent.pursue().await;
                let memory = agent.memory.clone();
                usage = agent.usage;
                drop(agent);
                // An action that broke off may have written, which the journal then goes on saying.
                if !pilot.is_acting {
                    save(&pilot.path, &memory, usage).map_err(|error| Halt::storage(&error))?;
                }
                pursued?;
            }
        }
        pilot.trace().await
    }
    .await;
    let path = std::mem::take(&mut pilot.path);
    // Once the guard is gone, a page that saves by itself would save what was never approved.
    if trace.is_err() && tab.has_debugger && tab.is_piloted && !tab.guard.inputs.entries.is_empty() {
        let url = tab.loadable.clone();
        tab.load(&url).await.ok();
    }
    if tab.id >= 0 {
        tab.release().await;
    }
    mimic_redact::log::use_redactor(None);
    Explored { trace: trace.map_err(|halt| (halt.reason, redactor.text(&halt.message))), path, usage }
}

impl<B: Browser> Pilot<'_, B> {
    /// Goes to where the work begins, or to where it can be taken up again.
    async fn set_out(&mut self, start: &str, sites: Vec<String>, settings: &Settings) -> Outcome<()> {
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
        let (asked, reached) = (split_url(start).0, split_url(&self.tab.url).0);
        let mut origins = Vec::from_iter(route::same_site(asked, reached).then(|| reached.to_owned()));
        origins.extend(sites.into_iter().chain([asked.to_owned()]));
        self.tab.policy = Policy::within(origins.clone(), settings);
        self.rest().await?;
        (self.path.start, self.path.origins) = (self.tab.url.clone(), origins);
        Ok(())
    }
}
