//! Everything Mimic remembers: workflows and their versions, runs, and which rows are done.
//!
//! Hosts and the command line open the same database at once. Every function here blocks, and every change
//! is one transaction that is on disk when the function returns. `docs/storage.md` has the rules.

mod damage;
mod database;
mod discoveries;
mod drafts;
mod evidence;
mod export_file;
mod gaps;
mod habits;
mod held;
mod identity;
mod job;
mod journal;
mod lease;
mod ledger;
mod library;
mod overtaking;
mod plan;
mod prune;
mod report;
mod rescue;
mod run;
mod schedules;
mod settle;
mod shard;
mod shelf;
pub mod spending;
mod sync;
mod tally;
mod trust;
mod withheld;

pub use database::Store;
pub use discoveries::Discovery;
pub use evidence::{Timing, Trail};
pub use export_file::IMPORT_LIMIT;
pub use habits::Habits;
pub use job::{Job, JobRow, Repeat, RowSecrets};
pub(crate) use journal::RunId;
pub use library::{Saved, check_name};
pub use mimic_shared::protocol::library::{Counts, RunListing};
pub use plan::{BY_TABLE, Standing};
pub use rescue::Rescued;
pub use run::Run;
pub use schedules::Schedule;
pub use shard::BY_SHARD;
