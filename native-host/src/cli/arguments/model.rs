//! The arguments that are about the model.

use clap::Subcommand;

use super::Json;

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
