//! What a run reports. Outside scripts read these events, so names here never change.

use serde::{Deserialize, Serialize};

use crate::export::Healer;
use crate::is_default;
use crate::near::Near;
use crate::output::Outputs;
use crate::protocol::page::State;
use crate::template::{Template, Values};
use crate::workflow::StepId;

/// Rows and steps count from 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum RunEvent {
    Start {
        run: String,
        workflow: String,
        plan: Plan,
    },
    Step {
        row: usize,
        step: usize,
        intent: String,
    },
    Heal {
        row: usize,
        step: usize,
        by: Healer,
        from: String,
        to: String,
        confidence: f64,
        #[serde(default)]
        reason: String,
    },
    /// An attended run waits for a person.
    Ask(Question),
    /// A person has given the tab back.
    Handover(Handover),
    /// Something the user should know that isn't a row's result.
    Warning {
        message: String,
    },
    Row(RowResult),
    Summary(Summary),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Question {
    pub row: usize,
    pub step: usize,
    pub message: String,
    /// The control that is highlighted in the page.
    pub candidate: Option<String>,
    /// What may be answered.
    pub answers: Vec<Advice>,
    #[serde(default)]
    pub cause: Need,
}

/// Why a person has the tab.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[derive(Default)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    #[default]
    Repair,
    SignIn,
    /// A one-time code.
    Code,
    Captcha,
    /// Policy holds the step.
    Review,
    /// The site has led to a page that the workflow wasn't shown.
    NewPage,
    Failure,
    /// Somebody else seems to be signed in since they had the tab.
    Account,
    /// They paused the run, or used the tab.
    Pause,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Handover {
    pub row: usize,
    pub step: usize,
    pub cause: Need,
    /// What they did, without anything that they typed.
    pub did: Vec<String>,
    pub ms: u32,
}

/// A person's answer to a [`Question`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Advice {
    /// Use the highlighted control, or approve what is held.
    Accept,
    /// Approve the held step for every row of the run.
    All,
    /// The next click in the page points at the control.
    Point,
    /// What is done in the page from now on are the missing steps.
    Show,
    /// The person has finished in the page.
    Done,
    /// Halt the row, and don't ask about this step again in the run.
    Skip,
}

/// How a sheet stands against what earlier runs did.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Plan {
    pub rows: usize,
    pub new: usize,
    pub done: usize,
    /// A finished record that has come back with other values. It runs.
    pub changed: usize,
    /// Left uncertain by an earlier run. It waits to be settled.
    pub uncertain: usize,
    /// Like a finished row, or half typed. It waits for a person.
    #[serde(default)]
    pub held: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct RowResult {
    pub row: usize,
    pub status: Status,
    #[serde(default, skip_serializing_if = "is_default")]
    pub evidence: Option<Evidence>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<Reason>,
    /// The name of the business outcome.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outcome: Option<String>,
    /// Whether that outcome stopped the batch, and leaves the row to do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to_do: bool,
    /// Whether it is skipped as demonstrated, though the steps would now enter something else for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outdated: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: String,
    /// For an uncertain row, the writes that went out. For a rehearsal, the one that would.
    #[serde(default, skip_serializing_if = "is_default")]
    pub writes: Vec<String>,
    /// For an uncertain row, what the site said in place of its confirmation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confirmation: Option<Box<NewConfirmation>>,
    /// For a missing record, the cells that named it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wanted: Values,
    /// For a missing record, the likest that the page does have.
    #[serde(default, skip_serializing_if = "is_default")]
    pub near: Vec<Near>,
    /// For a row that waits to be told whether it is a finished one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resembles: Option<Resemblance>,
    /// For a row that one of its cells has stopped, that cell's input.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: Option<String>,
    /// The repairs with which it went through. A `heal` event tells only of one that is tried.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repairs: Vec<Repaired>,
    /// By field, the values that the row replaced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: Values,
    #[serde(default)]
    pub outputs: Outputs,
    pub ms: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Repaired {
    pub step: usize,
    pub by: Healer,
    pub from: String,
    pub to: String,
    pub confidence: f64,
    pub reason: String,
}

/// How a row is like one that is finished. Rows with the same get one answer.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
pub struct Resemblance {
    pub likeness: Likeness,
    /// The columns in which the two differ, or can't be compared.
    pub columns: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    /// The finished row has left the sheet, and this one has other values.
    Corrected,
    /// It has the same values, but another id or date in a column that the task doesn't use.
    Relabelled,
    /// It is the finished row, whose record has been given other values since.
    Overwritten,
    /// Another computer did a row with the same cells, apart from private ones that can't be compared.
    Masked,
    /// A recording that was then discarded saved its values.
    Discarded,
}

/// A person's answer about rows that resemble finished ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Same,
    New,
    /// So is every later row that differs in those columns.
    AlwaysNew,
}

/// What a step's field held before a row set it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replaced {
    pub step: StepId,
    /// Its column, or else its label.
    pub field: String,
    /// What it held, and what it was given. `None` if either is private.
    pub values: Option<(State, State)>,
}

impl Replaced {
    pub fn was_blank(&self) -> bool {
        self.values.as_ref().is_some_and(|(before, _)| before.is_blank())
    }

    pub fn is_change(&self) -> bool {
        self.values.as_ref().is_none_or(|(before, after)| before != after)
    }
}

/// Words that count as a step's confirmation once their row is known to be stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct NewConfirmation {
    pub step: StepId,
    pub message: Template,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Done,
    Outcome,
    /// Stopped, and nothing was written.
    Halted,
    /// Something was or may have been written, and the row did not finish.
    Uncertain,
    Skipped,
}

/// How a row is known to be done, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[derive(PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// A person said so.
    Person,
    Page,
    Response,
    Reread,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    RecordMissing,
    RecordAmbiguous,
    /// The page where the write would happen doesn't show this row's record.
    RecordMismatch,
    ControlMissing,
    /// The control is there but covered or disabled.
    ControlBlocked,
    /// A field doesn't hold what was entered.
    ValueMismatch,
    /// The page tried to send something other than the demonstrated write.
    GuardMismatch,
    Rejected,
    /// The site's answer to a write was lost, or wasn't the demonstrated one.
    Unconfirmed,
    /// The record, read again, doesn't show the row's values.
    CheckFailed,
    InvalidInput,
    Policy,
    NeedsPerson,
    Timeout,
    /// The page couldn't be loaded.
    Unreachable,
    DryRun,
    Stopped,
    /// The tab, the browser or Mimic itself went away.
    Interrupted,
    /// The journal couldn't be written.
    Storage,
    NotRun,
    /// A later run put back what the row had replaced.
    Undone,
    /// Undoing can't put it back.
    Irreversible,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Summary {
    pub run: String,
    pub done: usize,
    pub outcome: usize,
    pub halted: usize,
    pub uncertain: usize,
    pub skipped: usize,
    pub heals: usize,
    pub model_calls: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub cost_usd: f64,
}

impl RowResult {
    pub fn new(row: usize, status: Status) -> Self {
        Self {
            row,
            status,
            evidence: None,
            reason: None,
            outcome: None,
            to_do: false,
            outdated: false,
            message: String::new(),
            writes: Vec::new(),
            near: Vec::new(),
            confirmation: None,
            wanted: Values::new(),
            resembles: None,
            input: None,
            repairs: Vec::new(),
            before: Values::new(),
            outputs: Outputs::new(),
            ms: 0,
        }
    }

    pub fn because(self, reason: Reason, message: impl Into<String>) -> Self {
        Self { reason: Some(reason), message: message.into(), ..self }
    }

    /// Whether a later run leaves the row alone.
    pub fn is_finished(&self) -> bool {
        matches!(self.status, Status::Done | Status::Outcome) && !self.to_do
    }

    /// Whether the run ended before the row could, through no fault of the row's.
    pub fn is_left_over(&self) -> bool {
        self.status == Status::Halted
            && matches!(self.reason, Some(Reason::NotRun | Reason::Stopped | Reason::Interrupted))
    }

    /// Whether the row makes the command's exit status 1.
    pub fn is_trouble(&self) -> bool {
        matches!(self.status, Status::Halted | Status::Uncertain) && self.reason != Some(Reason::DryRun)
    }
}

impl Summary {
    pub fn count(&mut self, status: Status) {
        *match status {
            Status::Done => &mut self.done,
            Status::Outcome => &mut self.outcome,
            Status::Halted => &mut self.halted,
            Status::Uncertain => &mut self.uncertain,
            Status::Skipped => &mut self.skipped,
        } += 1;
    }
}
