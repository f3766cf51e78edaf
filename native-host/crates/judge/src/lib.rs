//! Decides what a request is, whether it is the row's write, and whether that write worked.
//!
//! Everything here is a pure function of what was observed, so the compiler, a run and a discovery all get the
//! same answer from the same evidence. Unknown is never safe: words may add caution, and never excuse a check.

pub mod body;
pub mod class;
pub mod envelope;
pub mod expectation;
pub mod hazard;
pub mod leftover;
pub mod messages;
pub mod route;
pub mod sign_in;
pub mod verdict;
