//! Takes over a tab to learn a task without a demonstration, and gives the trace of what succeeded.

pub(crate) mod agent;
mod imported_steps;
pub(crate) mod pilot;

use std::collections::BTreeMap;
use std::sync::Arc;

use mimic_compile::Trace;
use mimic_model::{Client, Usage};
use mimic_redact::Redactor;
use mimic_shared::run::Reason;
use mimic_shared::settings::Settings;
use mimic_shared::template::Values;
use mimic_shared::workflow::Workflow;
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::watch;

use crate::browser::Browser;
use crate::page::Tab;
use crate::stop::Stop;
use crate::write::request_gate::RequestGate;
use agent::Agent;
pub use agent::{Brief, Memory};
use imported_steps::Player;
use pilot::Pilot;
pub use pilot::{Journal, Oversight, Path, called_for};

pub struct DiscoverySession {
    /// For the veto command.
    pub name: String,
    pub start: String,
    pub values: Values,
    pub secrets: BTreeMap<String, SecretString>,
    pub settings: Settings,
    pub stop: watch::Receiver<bool>,
    pub oversight: Oversight,
    /// How far an earlier session got.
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

pub async fn explore(browser: impl Browser, session: DiscoverySession, guide: Guide<'_>) -> Explored {
    let DiscoverySession { name, start, values, secrets, settings, stop, oversight, path } = session;
    let redactor = Arc::new(Redactor::new(secrets.values().map(ExposeSecret::expose_secret), Vec::new()));
    mimic_redact::log::use_redactor(Some(redactor.clone()));
    let mut tab = Tab::new(browser, RequestGate::default(), stop);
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
            Guide::Recording(draft) => Player(&mut pilot).play(draft).await?,
            Guide::Model { model, brief, memory, save, .. } => {
                let mut agent = Agent::new(&mut pilot, *model, brief, memory);
                (agent.usage, agent.save) = (usage, Box::new(save));
                let pursued = agent.pursue().await;
                let memory = agent.memory.clone();
                usage = agent.usage;
                drop(agent);
                // An action that broke off may have written, which the journal then goes on saying.
                if !pilot.is_acting {
                    save(&pilot.path, &memory, usage).map_err(|error| Stop::storage(&error))?;
                }
                pursued?;
            }
        }
        pilot.trace().await
    }
    .await;
    let path = std::mem::take(&mut pilot.path);
    // Once the request gate is gone, a page that saves by itself would save what was never approved.
    if trace.is_err() && tab.has_debugger() && tab.is_piloted && !tab.gate.inputs.entries.is_empty() {
        tab.reload().await.ok();
    }
    tab.release().await;
    mimic_redact::log::use_redactor(None);
    Explored {
        trace: trace.map_err(|stop: Stop| (stop.reason(), redactor.text(&stop.to_string()))),
        path,
        usage,
    }
}
