//! Practice sites for Mimic's demo, tests and benchmarks, with a server-side record of every write.
//!
//! `leads`, `network` and `credit_union` are the apps. The other modules belong to no app: every app answers to the
//! same [`Switch`]es and stores through the same fault handling, so one benchmark can cross them all.
//!
//! State is in memory, and every response has a strict Content Security Policy unless a switch turns it off.
//!
//! To add an app, put a folder beside `network` with its own routes, records and form. It gets the list switches
//! and paging from `listing`, server faults and session expiry from `faults`, cookies from `sessions`, near names
//! from `names`, the switches that change a page from `page`, and the list of writes from `truth`.

mod assets;
mod audit;
mod control;
mod credit_union;
mod faults;
mod leads;
mod listing;
mod names;
mod network;
mod page;
mod server;
mod sessions;
mod switches;
pub mod tour;
mod truth;
mod world;

pub use audit::Audit;
pub use leads::{Lead, leads, leads_csv, to_csv, trap_leads};
pub use network::{EMAIL, PASSWORD};
pub use server::Sandbox;
pub use switches::{Outcome, Switch, UnknownSwitch};
pub use truth::{Action, Write};
