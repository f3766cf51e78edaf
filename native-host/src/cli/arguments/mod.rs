//! The commands and their flags. Outside scripts use these names, so they are added to and never changed.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use mimic_shared::date::DateOrder;

/// Show a web task once, and repeat it for every row of a spreadsheet.
#[derive(Parser)]
#[command(name = "mimic", version)]
pub struct Arguments {
    /// Use this browser from `mimic browsers`, and not the one focused last
    #[arg(long, global = true, value_name = "ID")]
    pub browser: Option<u32>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Register Mimic with the installed browsers and unpack its extension
    Install,
    /// As `install`, from a copy of the program, and show the browser steps on a page. A double-click does this
    Setup,
    /// Undo `install`. Workflows and run history stay
    Uninstall,
    /// Find what is wrong with the set-up, and say the fix
    Doctor(Json),
    /// Copy what is readable of a damaged database to a new one, and say what was lost
    Rescue {
        /// Let this workflow run again: its sheets have no row that the site already has
        #[arg(long, value_name = "NAME")]
        checked: Option<String>,
    },
    /// Teach, run, heal and refuse a lookalike on a practice site
    Demo {
        /// Open no window
        #[arg(long)]
        headless: bool,
    },
    /// Start Chromium with Mimic loaded
    Browser(Browser),
    /// List the connected browsers
    Browsers(Json),
    /// Teach a task by doing it once
    #[command(subcommand)]
    Record(Record),
    /// Let a model work a task out once, and keep that as a workflow
    Discover(super::discover::Arguments),
    /// Keep a tip for the model that discovers tasks on a site. Without one, list them
    Tip(super::discover::Tip),
    /// Play an imported recording once, under supervision, to learn its steps and records
    FirstRun(super::discover::FirstRun),
    /// Race an agent, Mimic, and Mimic without healing on the practice site
    Race(super::race::Arguments),
    /// Offer the enabled workflows to an agent, as an MCP server on standard input and output
    Mcp(super::mcp::Arguments),
    /// Run a workflow in the active tab
    Run(RunArguments),
    /// Take up a run's halted and unreached rows
    Resume {
        run: String,
        #[command(flatten)]
        launch: Launch,
        #[command(flatten)]
        output: Output,
    },
    /// Run workflows at set times, while the browser is open
    #[command(subcommand)]
    Schedule(super::schedule::Command),
    /// Stop the run that is going
    Stop,
    /// Record what really became of a row
    Settle {
        run: String,
        /// Counts data rows from 1, as `row` does in events
        row: usize,
        verdict: Verdict,
    },
    /// Print a sheet as Mimic reads it, one JSON object per row
    Rows {
        file: PathBuf,
        #[command(flatten)]
        worksheet: Worksheet,
        /// Print a table, for people
        #[arg(long)]
        table: bool,
    },
    /// List the workflows
    List(Json),
    /// Show a workflow's steps, and what to look at before running it
    Show {
        #[command(flatten)]
        workflow: Named,
        /// Print the JSON Schema of its rows and results
        #[arg(long)]
        schema: bool,
    },
    #[command(flatten)]
    Contract(super::contract::Command),
    /// Forget the runs that are older than the setting `keep_days`
    Prune {
        /// Those older than this instead, such as 12h or 30d
        #[arg(long, value_name = "DURATION", value_parser = period)]
        older_than: Option<Duration>,
    },
    /// Change when steps are taken, or name the file that one saves
    Step(Step),
    /// Give a workflow another name
    Rename { name: String, new_name: String },
    /// Copy a workflow. The copy has done no row yet
    Duplicate { name: String },
    /// Take a workflow out of the library. `restore` brings it back
    Delete { name: String },
    /// Bring back a deleted workflow
    Restore { name: String },
    /// List a workflow's versions, oldest first
    History(Named),
    /// Go back to an earlier version, as a new one
    Rollback {
        #[command(flatten)]
        workflow: Named,
        /// A place in the history, from 1, or a version's id
        #[arg(id = "target", value_name = "VERSION")]
        version: String,
    },
    /// List the runs, oldest first
    Runs(Json),
    /// Show what became of each row of a run, and write its evidence as an HTML page
    Report {
        run: String,
        #[command(flatten)]
        output: Output,
    },
    /// Save workflows with their histories, for another machine, or one workflow for another tool
    Export(Export),
    /// Merge an export into this machine's workflows, or add a recording from Chrome's Recorder or Selenium IDE
    Import { file: PathBuf },
    /// Answer the question of an attended run
    Answer { advice: Advice },
    /// Put a workflow's held repairs to use
    Approve {
        #[command(flatten)]
        workflow: Named,
        /// Throw them away instead
        #[arg(long)]
        discard: bool,
    },
    /// Show or change the settings: policy, pruning, healing, models and spending caps
    Settings {
        /// Such as `hold_heals=on` or `month_cap=5`
        #[arg(value_name = "NAME=VALUE", value_parser = pair)]
        changes: Vec<(String, String)>,
        /// First go back to the defaults
        #[arg(long)]
        reset: bool,
        #[command(flatten)]
        format: Json,
    },
    /// List this month's model calls, with their tokens and cost
    Spending {
        /// List every month's
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        format: Json,
    },
    /// Measure the configured model
    #[command(subcommand)]
    Eval(Eval),
    /// Keep or remove the model's API key
    #[command(subcommand)]
    Key(Key),
    /// Show or change a workflow's pace, and when its rows count as done
    Set(Set),
    /// Print the script that completes Mimic's commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Export {
    /// By default, all of them
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Write one workflow in another tool's format
    #[arg(long = "as", id = "as", value_name = "FORMAT")]
    pub dialect: Option<Dialect>,
    /// The rows to write into that
    #[arg(long, value_name = "FILE", requires = "as", conflicts_with = "set")]
    pub rows: Option<PathBuf>,
    /// The one row to write into that
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair, num_args = 1.., requires = "as")]
    pub set: Vec<(String, String)>,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Dialect {
    /// The JSON of Chrome's Recorder
    Recorder,
    /// A Playwright test
    Playwright,
}

#[derive(Args, Clone, Copy)]
pub struct Json {
    /// Print JSON, for scripts
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Worksheet {
    /// Read this worksheet of a workbook
    #[arg(long = "worksheet", id = "worksheet", value_name = "NAME")]
    pub name: Option<String>,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Dates {
    /// 03/04/2027 is 3 April
    DayFirst,
    /// 03/04/2027 is 4 March
    MonthFirst,
}

impl From<Dates> for DateOrder {
    fn from(dates: Dates) -> Self {
        match dates {
            Dates::DayFirst => Self::DayFirst,
            Dates::MonthFirst => Self::MonthFirst,
        }
    }
}

#[derive(Args)]
pub struct Named {
    /// The workflow's name or id
    pub name: String,
    /// Print JSON, for scripts
    #[arg(long)]
    pub json: bool,
}

#[derive(Args, Default)]
pub struct Output {
    /// Print JSON, and nothing else, on standard output
    #[arg(long)]
    pub json: bool,
    /// Save the rows with their results, as .csv or .xlsx. For a report, also .html
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Browser {
    /// Open no window
    #[arg(long)]
    pub headless: bool,
    /// The browser's profile folder. By default one in Mimic's home
    #[arg(long, value_name = "DIR")]
    pub profile: Option<PathBuf>,
    /// Let a test driver connect on this port
    #[arg(long, value_name = "N")]
    pub debug_port: Option<u16>,
    /// Flags for the browser, and pages to open
    #[arg(last = true, value_name = "BROWSER_ARGS")]
    pub args: Vec<String>,
}

#[derive(Subcommand)]
pub enum Record {
    /// Start recording in the active tab
    Start,
    /// Save the recording. An existing name gets a new version
    Stop {
        #[command(flatten)]
        workflow: Named,
        /// The sheet that holds the demonstrated row
        #[arg(long, value_name = "FILE")]
        rows: Option<PathBuf>,
        #[command(flatten)]
        worksheet: Worksheet,
        /// The recording shows how to look at what the workflow saved; add it to the workflow
        #[arg(long)]
        check: bool,
        /// Take the rows from the table in the tab with this text in its title or address
        #[arg(long, value_name = "TEXT", conflicts_with = "rows")]
        rows_tab: Option<String>,
        /// The recording is another way through the workflow, for rows with its value in this column
        #[arg(long, value_name = "COLUMN", conflicts_with_all = ["check", "branch_on_page"])]
        branch_on: Option<String>,
        /// The recording is another way through the workflow, for when the page offers it
        #[arg(long, conflicts_with = "check")]
        branch_on_page: bool,
    },
    /// Make the next click in the page point at a value to keep
    Keep {
        /// The name of the output
        name: String,
        /// Keep that value from every entry of its list, across pages
        #[arg(long)]
        all: bool,
        /// By default it is guessed from the value
        #[arg(long = "as", value_name = "KIND")]
        kind: Option<Kind>,
    },
    /// Discard the recording
    Cancel,
}

#[derive(Args)]
pub struct RunArguments {
    /// The workflow's name or id
    pub name: String,
    /// The sheet to run: a file, or an address that the browser fetches with its own sign-in
    #[arg(long, value_name = "FILE", conflicts_with = "set")]
    pub rows: Option<PathBuf>,
    /// Take the rows from the table in the tab with this text in its title or address
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["rows", "set"])]
    pub rows_tab: Option<String>,
    /// Run once with these values
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair, num_args = 1..)]
    pub set: Vec<(String, String)>,
    #[command(flatten)]
    pub output: Output,
    /// Start on the page as it is, with no opening navigation
    #[arg(long)]
    pub here: bool,
    #[command(flatten)]
    pub terms: Terms,
    /// Stop each row before its first write
    #[arg(long)]
    pub dry_run: bool,
    /// Use only controls that are found as they were recorded
    #[arg(long)]
    pub no_heal: bool,
    /// Wait for a person when one is needed
    #[arg(long)]
    pub attended: bool,
    /// Count relative dates from this day
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub today: Option<String>,
    /// Save files here, and not under Mimic in the downloads folder
    #[arg(long, value_name = "DIR")]
    pub downloads: Option<PathBuf>,
    #[command(flatten)]
    pub worksheet: Worksheet,
    /// Try only so many rows. `resume` does the rest
    #[arg(long, value_name = "N")]
    pub limit: Option<std::num::NonZeroUsize>,
    /// Work in so many tabs at once, never two on one record
    #[arg(long, value_name = "N")]
    pub tabs: Option<usize>,
    /// Do only this part of the sheet, split by record, such as 2/3
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<(u32, u32)>,
    #[command(flatten)]
    pub launch: Launch,
}

/// What a schedule has in common with a run.
#[derive(Args)]
#[group(skip)]
pub struct Terms {
    /// Run on another origin than the recorded one
    #[arg(long, value_name = "FROM=TO", value_parser = pair)]
    pub origin: Vec<(String, String)>,
    /// Repeat rows that an earlier run finished
    #[arg(long)]
    pub again: bool,
    /// Approve the steps that policy holds for review, as they are now
    #[arg(long)]
    pub yes: bool,
    /// Read an input from a column with another name
    #[arg(long, value_name = "INPUT=COLUMN", value_parser = pair)]
    pub column: Vec<(String, String)>,
    /// How to read dates such as 03/04/2027
    #[arg(long, value_name = "ORDER")]
    pub dates: Option<Dates>,
}

#[derive(Args)]
#[group(skip)]
pub struct Launch {
    /// Start a browser of its own, and close it afterwards
    #[arg(long = "launch", id = "launch", conflicts_with = "browser")]
    pub wanted: bool,
    /// Open no window for it, as when there is no display
    #[arg(long, requires = "launch")]
    pub headless: bool,
    /// Its profile folder. By default that of `mimic browser`
    #[arg(long, value_name = "DIR", requires = "launch")]
    pub profile: Option<PathBuf>,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Kind {
    Text,
    Number,
    Date,
}

#[derive(Args)]
pub struct Step {
    #[command(flatten)]
    pub workflow: Named,
    /// A step's number in `mimic show`, or a range such as 3-5
    #[arg(value_parser = range)]
    pub steps: (usize, usize),
    #[command(flatten)]
    pub change: StepChange,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct StepChange {
    /// Only when the page offers the first of them
    #[arg(long)]
    pub optional: bool,
    /// Once in a run, by its first row
    #[arg(long)]
    pub once: bool,
    /// In every row again
    #[arg(long)]
    pub always: bool,
    /// Only when the cell is filled in, or has this value
    #[arg(long = "if", value_name = "COLUMN[=VALUE]")]
    pub if_cell: Option<String>,
    /// Except when the cell is filled in, or has this value
    #[arg(long = "unless", value_name = "COLUMN[=VALUE]")]
    pub unless_cell: Option<String>,
    /// Only when the page shows these words
    #[arg(long, value_name = "TEXT")]
    pub if_page: Option<String>,
    /// Except when the page shows these words
    #[arg(long, value_name = "TEXT")]
    pub unless_page: Option<String>,
    /// The file's name, such as "Statement {Account} {last month}"
    #[arg(long, value_name = "NAME")]
    pub save_as: Option<String>,
    /// The words that the page must show after the step. None takes that away
    #[arg(long, value_name = "TEXT")]
    pub expect: Option<String>,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Done,
    Todo,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Advice {
    /// Use the highlighted control, or approve what is held
    #[value(alias = "approve")]
    Accept,
    /// Approve the held step for every row of the run
    All,
    /// The next click in the page points at the control
    Point,
    /// Do the missing steps in the page, then answer `done`
    Show,
    /// Give the tab back
    Done,
    /// Halt the row
    #[value(alias = "deny")]
    Skip,
}

#[derive(Subcommand, Clone, Copy)]
pub enum Eval {
    /// Ask it about 30 broken pages, 10 of which have no right answer
    Heal(Json),
    /// Have it discover the practice site's task ten times, judged by what the site stores
    Discover(Json),
}

#[derive(Subcommand, Clone, Copy)]
pub enum Key {
    /// Read the key from standard input and keep it
    Set,
    /// Remove the kept key
    Forget,
}

#[derive(Args)]
pub struct Set {
    /// The workflow's name or id
    pub name: String,
    /// The columns that identify a job: one message per Email, ever
    #[arg(long, value_name = "COLUMN", num_args = 1..)]
    pub once_per: Vec<String>,
    /// How long until a finished row is due again, such as 12h, 7d or 2w
    #[arg(long, value_name = "DURATION", value_parser = period)]
    pub due_after: Option<Duration>,
    /// Rest so many seconds between rows
    #[arg(long, value_name = "SECONDS")]
    pub pace: Option<u32>,
    /// Do at most so many rows a day. 0 means any number
    #[arg(long, value_name = "N")]
    pub daily_cap: Option<u32>,
    /// How the demonstrated dates were meant, if that isn't known
    #[arg(long, value_name = "ORDER")]
    pub dates: Option<Dates>,
    /// First go back to the usual rule
    #[arg(long)]
    pub reset: bool,
}

pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => Ok((key.trim().to_owned(), value.to_owned())),
        _ => Err("it needs a name, an = and a value"),
    }
}

fn period(text: &str) -> Result<Duration, &'static str> {
    let span = text.parse::<jiff::Span>().ok();
    let length = span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    let length = length.filter(jiff::SignedDuration::is_positive).map(jiff::SignedDuration::unsigned_abs);
    length.ok_or("give a time above zero in seconds, minutes, hours, days or weeks, such as 12h or 30d")
}

fn range(text: &str) -> Result<(usize, usize), &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    first.parse().ok().zip(last.parse().ok()).ok_or("give a step's number, or a range such as 3-5")
}

fn shard(text: &str) -> Result<(u32, u32), &'static str> {
    let numbers = text.split_once('/').and_then(|(own, of)| own.parse().ok().zip(of.parse().ok()));
    numbers.filter(|(own, of)| (1..=*of).contains(own)).ok_or("write it I/N, with I from 1 to N, such as 2/3")
}
