//! The arguments of `mimic record`.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};

use super::{Named, Worksheet};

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
        /// The recording shows the workflow's task for another row of the sheet; learn from both
        #[arg(long, conflicts_with_all = ["check", "branch_on", "branch_on_page"])]
        another: bool,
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

#[derive(ValueEnum, Clone, Copy)]
pub enum Kind {
    Text,
    Number,
    Date,
}
