//! Asking a scripted model. The modules share a binary so that they link once and run side by side.

mod client;
mod prompts;
