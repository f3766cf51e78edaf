//! What the system's notifications say about a run, for a user who has turned to something else.

use mimic_shared::protocol::browser::Command;
use mimic_shared::run::{RunEvent, Summary};
use mimic_shared::text::clip;

/// `tells_end` is false where whoever started or stopped the run is watching it end.
pub fn of(workflow: &str, event: &RunEvent, tells_end: bool) -> Option<Command> {
    let (what, message) = match event {
        RunEvent::Ask(question) => ("needs you", question.message.clone()),

        RunEvent::Summary(summary) if tells_end => ("has ended", counts(summary)),
        _ => return None,
    };
    Some(about(workflow, what, &message))
}

pub fn about(workflow: &str, what: &str, message: &str) -> Command {
    Command::Notify { title: format!("“{}” {what}", clip(workflow, 40)), message: clip(message, 200) }
}

pub fn counts(Summary { done, outcome, skipped, halted, uncertain, .. }: &Summary) -> String {
    let others = [(skipped, "skipped"), (halted, "not done"), (uncertain, "uncertain")]
        .into_iter()
        .filter(|(count, _)| **count > 0);
    let counts: Vec<String> = [(&(done + outcome), "done")]
        .into_iter()
        .chain(others)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    format!("{}.", counts.join(", "))
}
