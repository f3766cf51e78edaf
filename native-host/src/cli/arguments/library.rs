//! The arguments that change and export workflows.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::values::{pair, period, range};
use super::{Dates, Named};

#[derive(Args)]
pub struct Export {
    /// By default, all of them
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Leave out the demonstrations, which hold the text of pages and sample rows of the sheet
    #[arg(long, conflicts_with = "as")]
    pub no_page_text: bool,
    /// Leave out which rows are finished, for giving a workflow to someone else. Add --no-page-text to leave out your sample rows too
    #[arg(long, conflicts_with = "as")]
    pub no_rows: bool,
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
    /// Once in a run, by its first row. If such steps open the task, later rows start where they led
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
