//! The store, the host and the command line together, with no browser.

mod commands;
mod corrections;
mod demonstrations;
mod edits;
mod exactly_once;
mod forms;
mod fuzz;
mod guarded;
mod invoices;
mod jobs;
mod models;
mod native_messaging;
mod program;
mod questions;
mod readings;
mod recordings;
mod records;
mod released_formats;
mod rescue;
mod same_row;
mod schedules;
mod shared_database;
mod shared_folder;
mod sync;
mod three_homes;
