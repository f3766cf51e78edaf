//! Learning a task with nobody demonstrating it: from a description, or from an imported recording.
//! Outside scripts read these events, so names here never change.

use serde::{Deserialize, Serialize};

use crate::run::Reason;
use crate::template::Values;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(default)]
pub struct Goal {
    pub text: String,
    /// Where to begin. By default the active tab's address.
    pub url: Option<String>,
    pub values: Values,
    /// What the workflow is called. By default the goal's first words.
    pub name: Option<String>,
    /// What the page's address, or its text, must hold in the end. With neither, a second model call judges.
    pub until_url: Option<String>,
    pub until_text: Option<String>,
    /// Whether the model sees masked pictures of the page, and whether it acts on their coordinates.
    pub screenshots: bool,
    pub vision: bool,
    /// Whether a cheaper model makes a plan first.
    pub plan: bool,
    /// Whether the task is only done, and no workflow made of it.
    pub once: bool,
}

/// What one sitting may do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(default)]
pub struct Leave {
    /// Approves every write that the task itself calls for.
    pub yes: bool,
    /// Whether a person is there to be asked.
    pub attended: bool,
    pub max_steps: Option<usize>,
    /// In US dollars. By default the cap per run.
    pub max_cost: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum DiscoveryEvent {
    /// `discovery` is absent for an imported recording's first run.
    Start {
        discovery: Option<String>,
        goal: String,
    },
    Plan {
        steps: Vec<String>,
    },
    Step {
        step: usize,
        intent: String,
    },
    /// A write waits for approval.
    Ask {
        message: String,
    },
    /// A request that may change something has left the browser.
    Write {
        request: String,
    },
    Warning {
        message: String,
    },
    /// What it has cost so far.
    Spent(Spent),
    Summary(Ended),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Spent {
    pub model_calls: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub cost_usd: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Ended {
    pub done: bool,
    pub reason: Option<Reason>,
    pub message: String,
    /// The name of the workflow that was saved.
    pub workflow: Option<String>,
    /// The discovery's id, if it can be resumed.
    pub resume: Option<String>,
    /// What was sent to the site.
    pub writes: Vec<String>,
    #[serde(flatten)]
    pub spent: Spent,
}

/// A discovery that can be resumed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Unfinished {
    pub id: String,
    pub goal: String,
}
