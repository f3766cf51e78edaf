//! What the side panel and the command line ask of the host.

use serde::{Deserialize, Serialize};

use crate::export::{Cause, Heal};
use crate::run::{Advice, Plan, Question, RowResult, Summary};
use crate::settings::Settings;
use crate::template::Values;
use crate::trace::Keep;
use crate::workflow::Note;

/// Each call says which [`Answer`] it gets. A `workflow` is a name or an id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Call {
    /// → `overview`
    Overview,
    /// → `sheet`
    ReadSheet { file: Upload },
    /// → `table`: the table in the tab whose address is `tab`, or whose address or title alone contains it.
    ReadTab { tab: String },
    /// → `done`, once no event can be missed.
    RecordStart,
    /// → `saved`. With `check`, the recording shows how to look at what the named workflow saved, and is
    /// added to it. A refusal leaves the recording running.
    RecordStop {
        name: String,
        sheet: Option<Upload>,
        check: bool,
        /// Makes the recording another way through the named workflow.
        #[serde(default)]
        #[cfg_attr(feature = "schema", ts(optional))]
        branch: Option<Branch>,
    },
    /// → `done`. The person's next click points at a value to keep. Nothing takes that back.
    RecordKeep { keep: Option<Keep> },
    /// → `workflow`. Steps count from 1, and `last` is included.
    EditSteps { workflow: String, first: usize, last: usize, edit: Edit },
    /// → `done`
    RecordCancel,
    /// → `workflow`
    Show { workflow: String },
    /// → `workflow`
    Rollback { workflow: String, version: String },
    /// → `workflow`. Puts the repairs that are held into use, or discards them.
    Decide { workflow: String, approve: bool },
    /// → `done`. Answers the question of the run that is going.
    Advise { advice: Advice },
    /// → `settings`. Saves those that are given.
    Settings { settings: Option<Box<Settings>> },
    /// → `plan`
    Plan { request: RunRequest },
    /// → `done`, when the run has ended. Its events arrive meanwhile.
    Run { request: RunRequest },
    /// → `done`, as for `run`.
    Resume { run: String },
    /// → `done`. The run ends once a write that is under way has been answered.
    Stop,
    /// → `report`
    Report { run: String },
    /// → `report`
    Settle { run: String, row: usize, done: bool },
    /// → `file`: the run's rows with their results, as CSV.
    Results { run: String },
    /// → `file`. No names means every workflow.
    Export { workflows: Vec<String> },
    /// → `imported`
    Import { file: Upload },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "answer", rename_all = "snake_case")]
pub enum Answer {
    Done,
    Overview {
        version: String,
        has_key: bool,
        activity: Activity,
        workflows: Vec<Listing>,
    },
    /// `first` holds the first few rows.
    Sheet {
        columns: Vec<String>,
        rows: usize,
        first: Vec<Vec<String>>,
    },
    /// `messages` say which row was demonstrated and what became of the model's part.
    Saved {
        workflow: Review,
        messages: Vec<String>,
    },
    Workflow {
        workflow: Review,
    },
    Plan {
        plan: Plan,
    },
    Report {
        report: Report,
    },
    File {
        name: String,
        text: String,
    },
    Imported {
        messages: Vec<String>,
    },
    Table {
        file: Upload,
    },
    /// `spent` is this month's, in US dollars.
    Settings {
        settings: Box<Settings>,
        spent: f64,
        calls: usize,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Upload {
    pub name: String,
    pub base64: String,
    /// The address of the page whose table it is.
    #[serde(default)]
    #[cfg_attr(feature = "schema", ts(optional))]
    pub page: Option<String>,
}

/// What decides which of two demonstrations a row follows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "on", rename_all = "snake_case")]
pub enum Branch {
    Column { column: String },
    Page,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "edit", rename_all = "snake_case")]
pub enum Edit {
    Always,
    /// Only when the page offers the first of the steps.
    Optional,
    Once,
    /// Only when the cell is this value, or else isn't empty.
    Cell {
        column: String,
        is: Option<String>,
        not: bool,
    },
    Says {
        text: String,
        not: bool,
    },
    /// Names a step's file. `{Column}` and `{last month}` stand for their values.
    SaveAs {
        name: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "from", rename_all = "snake_case")]
pub enum Rows {
    File {
        file: Upload,
    },
    /// One row, which always runs.
    Typed {
        values: Values,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct RunRequest {
    pub workflow: String,
    pub rows: Rows,
    pub options: RunOptions,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(default)]
pub struct RunOptions {
    pub here: bool,
    pub again: bool,
    pub dry_run: bool,
    pub no_heal: bool,
    pub attended: bool,
    pub yes: bool,
    /// From a recorded origin to the one to use instead.
    pub origins: Values,
    /// Where the files that rows name are, unless they have whole paths.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub folder: Option<String>,
    /// Where saved files go.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub downloads: Option<String>,
    /// The day that relative dates count from, as `YYYY-MM-DD`.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub today: Option<String>,
}

/// What this browser's host is doing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Activity {
    #[default]
    Idle,
    /// `steps` are the sentences so far.
    Recording {
        steps: Vec<String>,
        /// Whether the next click points at a value to keep.
        #[serde(default)]
        pointing: bool,
    },
    Saving,
    Running {
        run: String,
        workflow: String,
        rows: usize,
        /// What it is waiting to be told.
        #[serde(default)]
        question: Option<Question>,
    },
}

/// A workflow in `mimic list --json` and in the panel's library.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Listing {
    pub id: String,
    pub name: String,
    pub description: String,
    /// Where it starts.
    pub site: String,
    pub inputs: Vec<String>,
    pub steps: usize,
    pub versions: usize,
    pub writes: bool,
    pub updated: String,
    /// Its latest run on this machine.
    pub last_run: Option<String>,
}

/// A workflow as a person reviews it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Review {
    pub id: String,
    pub name: String,
    pub description: String,
    pub start: String,
    pub inputs: Vec<crate::workflow::Input>,
    pub steps: Vec<ReviewStep>,
    /// The check of the saved record, as a sentence.
    pub check: Option<String>,
    pub notes: Vec<Note>,
    pub history: Vec<HistoryEntry>,
    /// Repairs that wait for approval.
    #[serde(default)]
    pub held: Option<Box<HeldRepairs>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct ReviewStep {
    pub id: u32,
    pub sentence: crate::template::Template,
    pub intent: String,
    pub writes: bool,
    /// Why it needs approval: it "deletes something" or "moves money".
    pub held: Option<String>,
    /// When and how often it is taken, in words. Empty for once in every row.
    pub varies: String,
    /// The name of the file that it saves.
    pub file: Option<String>,
}

/// A version in `mimic history --json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct HistoryEntry {
    /// Its place in the history, from 1.
    pub version: usize,
    pub id: String,
    pub parents: Vec<String>,
    pub created: String,
    pub cause: Cause,
    pub reason: String,
    pub heals: Vec<Heal>,
    pub current: bool,
    /// How its steps differ from those of its first parent.
    #[serde(default)]
    pub diff: Vec<Difference>,
}

/// A step in words. One side is absent for a step that was added or removed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Difference {
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct HeldRepairs {
    pub reason: String,
    pub heals: Vec<Heal>,
    pub diff: Vec<Difference>,
}

/// A run in `mimic report --json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Report {
    pub workflow: String,
    pub started: String,
    pub running: bool,
    pub summary: Summary,
    /// While the run is going, only the rows that have a result.
    pub rows: Vec<ReportRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct ReportRow {
    #[serde(flatten)]
    pub result: RowResult,
    /// The row's own number in the sheet.
    pub line: usize,
    /// The values that say which record it is.
    pub label: String,
}
