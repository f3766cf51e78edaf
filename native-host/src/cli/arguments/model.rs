//! The arguments that are about the model.

use clap::Subcommand;

use super::Json;

#[derive(Subcommand, Clone, Copy)]
pub enum Eval {
    /// Show it 15 demonstrations that Mimic's rules can't explain, 5 of which have no right answer
    Teach(Json),
    /// Have it find 30 fields of real apps on other apps' forms, 10 of which have no such field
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
