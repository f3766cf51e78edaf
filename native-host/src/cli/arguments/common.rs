//! Flags that many commands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use mimic_shared::date::DateOrder;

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
