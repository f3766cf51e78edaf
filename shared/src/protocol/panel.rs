//! What the side panel and the command line ask of the host.

use serde::{Deserialize, Serialize};

use super::discovery::{Ended, Goal, Leave, Unfinished};
pub use super::edit::{Amendment, Edit, Meant};
use super::forecast::{Forecast, Readiness};
use super::grid::{Grid, GridRow};
use super::key::{KeyOrder, KeyPlace, KeyTest};
use super::library::{Arrival, DeletedListing, Published, RunListing, Savings, UndoRow};
pub use super::library::{Difference, HeldRepairs, HistoryEntry, Listing, Review, ReviewStep};
use super::practice::{Tour, TourMove};
pub use super::run::{Hold, Report, ReportRow, Rows, RunOptions, RunRequest};
use crate::run::{Advice, Plan, Question};
use crate::settings::Settings;
use crate::template::Values;
use crate::trace::Keep;

/// Each call says which [`Answer`] it gets. A `workflow` is a name or an id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Call {
    /// → `overview`
    Overview,
    /// → `overview`, with only the first workflows.
    Glance,
    /// → `schedules`. The request's sheet must be linked. It runs in the browser profile that is asked.
    Schedule { when: String, request: RunRequest },
    /// → `schedules`
    Unschedule { id: u32 },
    /// → `schedules`. Gives it other times, or pauses it.
    Reschedule { id: u32, when: String, paused: bool },
    /// → `schedules`
    Schedules,
    /// → `discovered`, when it has ended.
    Discover { goal: Goal, leave: Leave },
    /// → `discovered`
    ResumeDiscovery { id: String, leave: Leave },
    /// → `unfinished`. Forgets the one that is named.
    Unfinished { forget: Option<String> },
    /// → `discovered`. Plays an imported recording, and learns the workflow from that.
    FirstRun { workflow: String, rows: Rows, leave: Leave, leave_out: bool },
    /// → `workflow`. Whether `mimic mcp` offers it.
    Offer { workflow: String, offered: bool },
    /// → `translated`
    Translate { workflow: String, into: Dialect, rows: Rows },
    /// → `sheet`
    ReadSheet { file: Upload },
    /// → `table`: the table in the tab whose address is `tab`, or whose address or title alone contains it.
    ReadTab { tab: String },
    /// → `done`. Shows the workflow's first page in the active tab, unless each row has its own.
    OpenStart { workflow: String },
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
        /// Adds the recording to the named workflow as a further demonstration.
        #[serde(default)]
        another: bool,
        /// Puts the recording in place of this step of the named workflow, counted from 1.
        #[serde(default)]
        #[cfg_attr(feature = "schema", ts(optional))]
        replace: Option<usize>,
        /// Puts it after this many of that workflow's steps.
        #[serde(default)]
        #[cfg_attr(feature = "schema", ts(optional))]
        insert: Option<usize>,
    },
    /// → `done`. The person's next click points at a value to keep. Nothing takes that back.
    RecordKeep { keep: Option<Keep> },
    /// → `done`. What is done during a pause is no part of the task.
    RecordPause { paused: bool },
    /// → `done`. Forgets the last step. The site isn't told.
    RecordUndo,
    /// → `table`: the file at a path, or at an address with the browser's own sign-in.
    ReadLink { address: String },
    /// → `practice`
    Practice { next: TourMove },
    /// → `key`
    Key { order: KeyOrder },
    /// → `workflow`
    Amend { workflow: String, amendment: Amendment },
    /// → `workflow`, once the person has pointed at some words in the active tab.
    Point { workflow: String, meant: Meant },
    /// → `workflow`. Puts a secret into the keychain, or without a value takes it out.
    KeepSecret { workflow: String, name: String, value: Option<String> },
    /// → `file`: the run's evidence, as one HTML page.
    ReportPage { run: String },
    /// → `workflow`: the copy. `with_rows` lets it know which rows the original has done.
    Duplicate { workflow: String, with_rows: bool },
    /// → `pictures`
    Pictures { workflow: String },
    /// → `done`
    Delete { workflow: String },
    /// → `workflow`. Undoes `delete`.
    Restore { workflow: String },
    /// → `shown`. Outlines the control of the step with this id in the active tab, or of none.
    Highlight { workflow: String, step: Option<u32> },
    /// → `runs`, newest first. Without a workflow, those of all.
    Runs { workflow: Option<String> },
    /// → `savings`
    Savings { workflow: String },
    /// → `readiness`. Rehearses one row of the sheet in a window of its own, and keeps no run.
    GetReady { workflow: String, file: Upload },
    /// → `forecast`
    Forecast { request: RunRequest },
    /// → `done`
    Hold { hold: Hold },
    /// → `done`. Says that the row's record is the one that has these values on the site.
    Alias { run: String, row: usize, site: Values },
    /// → `workflow`. `row` is the alias's own.
    ForgetAlias { workflow: String, row: Values },
    /// → `table`: the run's rows with their results, as an Excel workbook.
    Workbook { run: String },
    /// → `cells`: the results alone, to paste beside the sheet.
    Cells { run: String },
    /// → `arrivals`: what `import` would do. It changes nothing.
    Inspect { file: Upload },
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
    /// → `done`, as for `run`. `file` is the corrected sheet.
    Resume {
        run: String,
        #[serde(default)]
        #[cfg_attr(feature = "schema", ts(optional))]
        file: Option<Upload>,
        /// The one row to try again, from 1.
        #[serde(default)]
        #[cfg_attr(feature = "schema", ts(optional))]
        only: Option<usize>,
    },
    /// → `done`. The run is no longer shown as unfinished.
    Dismiss { run: String },
    /// → `grid`
    Grid { run: String },
    /// → `corrected`. Changes a cell of a row that has saved nothing. The person's own sheet stays as it is.
    Correct { run: String, row: usize, input: String, text: String },
    /// → `workflow`. Later runs take every cell as the sheet has it.
    ForgetCorrections { workflow: String },
    /// → `undo_plan`: what `undo` would do. It changes nothing.
    PlanUndo { run: String },
    /// → `done`, as for `run`. Puts back the values that the run replaced.
    Undo { run: String, dry_run: bool },
    /// → `shared`
    Share { share: Share },
    /// → `done`. The run ends once a write that is under way has been answered.
    Stop,
    /// → `report`
    Report { run: String },
    /// → `report`
    Settle { run: String, row: usize, done: bool },
    /// → `file`: the run's rows with their results, as CSV.
    Results { run: String },
    /// → `file`. No names means every workflow. `no_page_text` leaves their demonstrations out.
    Export {
        workflows: Vec<String>,
        #[serde(default)]
        no_page_text: bool,
        /// Leaves out which rows are finished.
        #[serde(default)]
        no_rows: bool,
    },
    /// → `imported`
    Import { file: Upload },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "answer", rename_all = "snake_case")]
pub enum Answer {
    Done,
    Overview {
        outdated: Option<Outdated>,
        has_key: bool,
        activity: Activity,
        workflows: Vec<Listing>,
        #[serde(default)]
        deleted: Vec<DeletedListing>,
    },
    /// `first` holds the first few rows.
    Sheet {
        columns: Vec<String>,
        rows: usize,
        first: Vec<Vec<String>>,
        /// The sheet's own numbers for those rows.
        #[serde(default)]
        lines: Vec<usize>,
        /// A workbook's worksheets, and the one that was read.
        #[serde(default)]
        worksheets: Vec<String>,
        #[serde(default)]
        worksheet: Option<String>,
        /// What was left out.
        #[serde(default)]
        notes: Vec<String>,
    },
    /// Absent unless the practice site is running.
    Practice {
        tour: Option<Box<Tour>>,
    },
    /// `said` is the service's own account of a test that failed.
    Key {
        place: Option<KeyPlace>,
        test: Option<KeyTest>,
        said: String,
    },
    /// By step id, a JPEG of its control in base64.
    Pictures {
        pictures: Vec<(u32, String)>,
    },
    Grid {
        grid: Grid,
    },
    /// The rows that have changed, each after its number from 1.
    Corrected {
        rows: Vec<(usize, GridRow)>,
    },
    /// `id` is the saved workflow's.
    Discovered {
        ended: Ended,
        id: Option<String>,
        messages: Vec<String>,
    },
    Unfinished {
        discoveries: Vec<Unfinished>,
    },
    /// `notes` say what the file leaves out.
    Translated {
        name: String,
        text: String,
        notes: Vec<String>,
    },
    Shown {
        found: bool,
    },
    Schedules {
        schedules: Vec<super::schedule::ScheduleListing>,
    },
    Runs {
        runs: Vec<RunListing>,
    },
    Savings {
        savings: Savings,
    },
    Forecast {
        forecast: Forecast,
    },
    Readiness {
        readiness: Readiness,
    },
    /// Tab-separated. Its first line, the column names, belongs in the sheet's row `line`.
    Cells {
        text: String,
        line: usize,
    },
    Arrivals {
        arrivals: Vec<Arrival>,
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
    /// `rows` are the first few that can be undone and that can't.
    UndoPlan {
        possible: usize,
        impossible: usize,
        rows: Vec<UndoRow>,
    },
    /// `syncs` says whether runs sync with the folder.
    Shared {
        folder: Option<String>,
        syncs: bool,
        published: Vec<Published>,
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Upload {
    pub name: String,
    pub base64: String,
    /// The address of the page whose table it is.
    #[serde(default)]
    #[cfg_attr(feature = "schema", ts(optional))]
    pub page: Option<String>,
    #[serde(default)]
    #[cfg_attr(feature = "schema", ts(optional))]
    pub worksheet: Option<String>,
    /// The path or address that a run reads it from again.
    #[serde(default)]
    #[cfg_attr(feature = "schema", ts(optional))]
    pub link: Option<String>,
}

/// What to update, when the extension and the program don't belong together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Outdated {
    Program,
    /// It came from a store.
    Extension,
    /// It was loaded from a folder that another build unpacked.
    Unpacked,
}

/// What to do with the shared folder. `workflow` is a name or an id, here or among the published.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Share {
    Look,
    /// Makes it the team's library, without syncing with it.
    Use {
        folder: String,
    },
    Sync {
        folder: String,
    },
    StopSyncing,
    Publish {
        workflow: String,
    },
    Fork {
        workflow: String,
    },
    Update {
        workflow: String,
    },
}

/// Another tool's format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Recorder,
    Playwright,
}

/// What decides which of two demonstrations a row follows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "on", rename_all = "snake_case")]
pub enum Branch {
    Column { column: String },
    Page,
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
        #[serde(default)]
        paused: bool,
        /// During a pause, the address that the steps so far lead to, if the tab shows another.
        #[serde(default)]
        left: Option<String>,
    },
    Saving,
    /// A discovery or a first run. `lines` are the latest things that it did.
    Discovering {
        goal: String,
        lines: Vec<String>,
        question: Option<String>,
        cost_usd: f64,
    },
    Running {
        run: String,
        workflow: String,
        rows: usize,
        /// What it is waiting to be told.
        #[serde(default)]
        question: Option<Question>,
        #[serde(default)]
        paused: bool,
        /// Whether the clock started it.
        #[serde(default)]
        scheduled: bool,
    },
}
