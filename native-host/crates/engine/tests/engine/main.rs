//! The real engine and store against a simulated browser. The judge is the site's own list of writes.

mod bench;
mod crash_consistency;
mod decisions;
mod simulation;
