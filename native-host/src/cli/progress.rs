//! A run in words, live or from its report.

use mimic_shared::export::Healer;
use mimic_shared::protocol::panel::ReportRow;
use mimic_shared::run::{Handover, Plan, Question, Reason, RowResult, Status, Summary};
use mimic_shared::text::clip;
use mimic_shared::wire_name;

use crate::print::{counted, say};

/// How many uncertain rows get their commands spelled out.
const ADVISED: usize = 10;

/// The plan counts the rows that are `elsewhere`, in other shards, as done.
pub fn plan(run: &str, workflow: &str, plan: &Plan, elsewhere: usize) {
    let Plan { new, changed, .. } = plan;
    let done = plan.done.saturating_sub(elsewhere);
    let if_any =
        |count: usize, what: &str| if count > 0 { format!(", {count} {what}") } else { String::new() };
    let others = if_any(plan.held, "held")
        + &if_any(plan.uncertain, "uncertain")
        + &if_any(elsewhere, "in other shards");
    say!("{new} new, {done} done, {changed} changed{others} (run {run} of \"{workflow}\")");
}

/// Rows go by the sheet's line numbers here, and "line" keeps those apart from what `mimic settle` takes.
pub fn row(ReportRow { result, line, label }: &ReportRow) {
    let status = if is_rehearsed(result) { "rehearsed".to_owned() } else { wire_name(result.status) };
    let detail = match (result.status, result.reason) {
        (Status::Done, _) if result.ms > 0 => format!("({}, {} ms)", wire_name(result.evidence), result.ms),
        (Status::Outcome, _) => format!(
            "({}{})",
            result.outcome.as_deref().unwrap_or_default(),
            if result.to_do { ", still to do" } else { "" }
        ),
        (Status::Halted | Status::Uncertain, Some(reason)) if result.is_trouble() => {
            format!("({})", wire_name(reason))
        }
        _ => String::new(),
    };
    say!("line {line:<4} {status:9}  {}  {detail}", clip(label, 60));
    // The summary accounts for unreached rows, which all have the same message.
    if !result.message.is_empty() && result.reason != Some(Reason::NotRun) {
        say!("{:21}{}", "", result.message);
    }
    for near in &result.near {
        say!("{:21}Nearly: {}", "", near.shows);
    }
    for write in &result.writes {
        say!("{:21}{}: {write}", "", if is_rehearsed(result) { "Would do" } else { "Went out" });
    }
    for (name, value) in &result.before {
        say!("{:21}{name} was: {}", "", clip(value, 80));
    }
    for (name, value) in &result.outputs {
        say!("{:21}{name}: {value}", "");
    }
}

pub fn heal(line: usize, step: usize, by: Healer, from: &str, to: &str) {
    say!("line {line:<4} {:9}  Step {step}: {from} → {to} ({})", "healing", wire_name(by));
}

pub fn question(line: usize, Question { step, message, candidate, answers, .. }: &Question) {
    let highlighted = candidate
        .as_ref()
        .map(|control| format!(" The likeliest, highlighted in the page, is the {control}."))
        .unwrap_or_default();
    say!("line {line:<4} {:9}  Step {step}: {message}{highlighted}", "waiting");
    say!(
        "{:21}Answer in the side panel, or with `mimic answer {}`.",
        "",
        answers.iter().copied().map(wire_name).collect::<Vec<_>>().join("|")
    );
}

pub fn handover(line: usize, Handover { step, cause, did, .. }: &Handover) {
    say!(
        "line {line:<4} {:9}  Step {step}: you had the tab {}. {}",
        "back",
        crate::report::why(*cause),
        did.join(". ")
    );
}

pub fn summary(summary: &Summary, rows: &[ReportRow]) {
    let rehearsed = rows.iter().filter(|row| is_rehearsed(&row.result)).count();
    let counts = [
        (summary.outcome, "with another outcome"),
        (rehearsed, "rehearsed"),
        (summary.skipped, "skipped"),
        (summary.halted.saturating_sub(rehearsed), "halted"),
        (summary.uncertain, "uncertain"),
    ];
    let others = counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
    let counts: Vec<String> = std::iter::once(format!("{} done", summary.done)).chain(others).collect();
    let Summary { input_tokens, output_tokens, cost_usd, .. } = summary;
    let cost = match summary.model_calls {
        0 => String::new(),
        _ => format!(" ({input_tokens} tokens in, {output_tokens} out, ${cost_usd:.4})"),
    };
    let calls = counted(summary.model_calls as usize, "model call");
    say!();
    if let Some(unreached) = rows.iter().find(|row| row.result.reason == Some(Reason::NotRun)) {
        say!("From line {}: {}", unreached.line, unreached.result.message);
    }
    say!("{}. {}, {calls}{cost}.", counts.join(", "), counted(summary.heals, "heal"));
}

/// What to do about the rows that didn't finish.
pub fn advice(run: &str, rows: &[ReportRow]) {
    let with = |status| rows.iter().filter(move |row| row.result.status == status && row.result.is_trouble());
    let uncertain = with(Status::Uncertain).count();
    if uncertain > 0 {
        say!(
            "An uncertain row may have changed the site, so it is never retried. Look there, then say which:"
        );
    }
    for row in with(Status::Uncertain).take(ADVISED) {
        let label = clip(&row.label, 60);
        say!("  mimic settle {run} {} done    (or todo)    line {}  {label}", row.result.row, row.line);
    }
    if uncertain > ADVISED {
        say!("  and {} more: see `mimic report {run} --json`.", uncertain - ADVISED);
    }
    if with(Status::Halted).any(|row| row.result.reason == Some(Reason::NeedsPerson)) {
        say!("If a row waits for an answer, `mimic questions NAME` shows the options.");
    }
    if with(Status::Halted)
        .any(|row| !matches!(row.result.reason, Some(Reason::Irreversible | Reason::Undone)))
    {
        say!(
            "A halted row wrote nothing. `mimic resume {run}` tries again. Give it any `--launch` or `--remote` again, \
             and `--rows FILE` if you have corrected the sheet."
        );
    }
}

fn is_rehearsed(result: &RowResult) -> bool {
    result.reason == Some(Reason::DryRun)
}
