//! Commands about workflows and their versions. None needs a browser.

use anyhow::Result;
use mimic_shared::export::Heal;
use mimic_shared::protocol::panel::{Amendment, Difference, Edit, HeldRepairs, Listing, Review};
use mimic_shared::wire_name;
use mimic_shared::workflow::{NoteKind, Pace};
use mimic_store::{Repeat, Store};

use super::arguments::{Json, Named, Set, Step, StepChange};
use crate::host::{edit, review};
use crate::print::{self, say};

pub fn list(store: &Store, format: Json) -> Result<()> {
    let workflows = store.library().list()?;
    if format.json {
        print::json(&workflows);
    } else if workflows.is_empty() {
        say!("There are no workflows yet. Record one, or import some with `mimic import`.");
    } else {
        let row = |Listing { name, site, steps, versions, inputs, unproven, .. }| {
            [
                if unproven { format!("{name} (unproven)") } else { name },
                site,
                steps.to_string(),
                versions.to_string(),
                inputs.join(", "),
            ]
        };
        print::table(&["Name", "Site", "Steps", "Versions", "Inputs"], workflows.into_iter().map(row));
    }
    Ok(())
}

pub fn show(store: &Store, workflow: &Named) -> Result<()> {
    let review = review::of(store, &workflow.name)?;
    if workflow.json {
        print::json(&review);
    } else {
        say!("\"{}\", version {}", review.name, version_in_use(&review));
        print_review(&review);
        print_held(review.held.as_deref());
    }
    Ok(())
}

pub fn schema(store: &Store, name: &str) -> Result<()> {
    let saved = store.library().get(name)?;
    print::json_text(&serde_json::to_string_pretty(&crate::schema::of(
        &saved.name,
        &saved.version.workflow,
    ))?);
    Ok(())
}

pub fn step(store: &Store, Step { workflow, steps: (first, last), change }: Step) -> Result<()> {
    let cell = |text: String, not| {
        let (column, is) =
            text.split_once('=').map_or((&*text, None), |(column, is)| (column, Some(is.trim().to_owned())));
        Edit::Cell { column: column.to_owned(), is, not }
    };
    let change = match change {
        StepChange { optional: true, .. } => Edit::Optional,
        StepChange { once: true, .. } => Edit::Once,
        StepChange { if_cell: Some(text), .. } => cell(text, false),
        StepChange { unless_cell: Some(text), .. } => cell(text, true),
        StepChange { if_page: Some(text), .. } => Edit::Says { text, not: false },
        StepChange { unless_page: Some(text), .. } => Edit::Says { text, not: true },
        StepChange { save_as: Some(name), .. } => Edit::SaveAs { name },
        StepChange { expect: Some(text), .. } => Edit::Expect { text },
        _ => Edit::Always,
    };
    edit::steps(store, &workflow.name, first, last, &change)?;
    show(store, &workflow)
}

pub fn version_in_use(review: &Review) -> usize {
    review.history.iter().find(|entry| entry.current).map_or(0, |entry| entry.version)
}

pub fn print_review(review: &Review) {
    if !review.description.is_empty() {
        print::line(&review.description);
    }
    say!("Starts at {}", review.start);
    super::contract::print(review);
    say!();
    for (step, number) in review.steps.iter().zip(1..) {
        let mark = match &step.held {
            Some(act) => format!("  [{act}: needs --yes]"),
            None => if step.writes { "  [changes the site]" } else { "" }.to_owned(),
        };
        let varies = if step.varies.is_empty() { String::new() } else { format!("  ({})", step.varies) };
        let file = step.file.as_ref().map(|name| format!("  [saves \"{name}\"]")).unwrap_or_default();
        say!("{number:3}. {}{varies}{mark}{file}", step.sentence);
        if !step.intent.is_empty() {
            say!("     {}", step.intent);
        }
        if !step.shows.is_empty() {
            say!("     Then the page must show \"{}\"", step.shows);
        }
    }
    for (cue, number) in review.cues.iter().zip(1..) {
        say!("{number:3}. {}{}", cue.says, if cue.supported { "" } else { "  [not supported]" });
    }
    if let Some(check) = &review.check {
        say!("     {check}");
    } else if review.cues.is_empty() {
        say!("     {}", review.checkpoint);
    }
    review.pace.iter().for_each(|pace| say!("Pace: {pace}"));
    if !review.notes.is_empty() {
        say!();
        say!("Before you run it:");
    }
    for note in &review.notes {
        match review.steps.iter().position(|step| Some(step.id) == note.step) {
            Some(index) => say!("  - Step {}: {}", index + 1, note.message),
            None => say!("  - {}", note.message),
        }
        if note.kind == NoteKind::NoCheck {
            say!(
                "    To add one: `mimic record start`, open the saved record, then `mimic record stop` with \
                 --check."
            );
        }
    }
    super::questions::print(&review.name, &review.questions);
}

pub fn history(store: &Store, workflow: &Named) -> Result<()> {
    let entries = store.library().history_entries(&workflow.name)?;
    if workflow.json {
        print::json(&entries);
        return Ok(());
    }
    for entry in entries {
        let (time, cause) = (print::local_time(&entry.created), wire_name(entry.cause));
        let in_use = if entry.current { "  [in use]" } else { "" };
        say!("{:3}  {}  {time}  {cause:9}  {}{in_use}", entry.version, entry.id, entry.reason);
        print_repairs(&entry.heals, &entry.diff);
    }
    print_held(store.library().held(&workflow.name)?.as_ref());
    Ok(())
}

pub fn print_repairs(heals: &[Heal], diff: &[Difference]) {
    for heal in heals {
        say!(
            "     {} → {} ({}, {:.0}% sure)",
            heal.from,
            heal.to,
            wire_name(heal.by),
            heal.confidence * 100.0
        );
    }
    for Difference { before, after } in diff {
        for (sign, step) in [("-", before), ("+", after)] {
            if let Some(step) = step {
                say!("     {sign} {step}");
            }
        }
    }
}

fn print_held(held: Option<&HeldRepairs>) {
    let Some(HeldRepairs { reason, heals, diff }) = held else { return };
    say!();
    say!("Waiting for `mimic approve`: {reason}");
    print_repairs(heals, diff);
}

pub fn decide(store: &Store, workflow: &Named, approve: bool) -> Result<()> {
    let saved = store.library().decide(&workflow.name, approve)?;
    let review = review::of(store, &workflow.name)?;
    match saved {
        _ if workflow.json => print::json(&review),
        Some(saved) => {
            say!(
                "{} \"{}\" is now at version {}.",
                saved.version.reason,
                saved.name,
                version_in_use(&review)
            );
        }
        None => say!("The repair is discarded."),
    }
    Ok(())
}

pub fn rollback(store: &Store, workflow: &Named, version: &str) -> Result<()> {
    let saved = store.library().rollback(&workflow.name, version)?;
    let review = review::of(store, &saved.id)?;
    if workflow.json {
        print::json(&review);
    } else {
        say!("{} \"{}\" is now at version {}.", saved.version.reason, saved.name, version_in_use(&review));
    }
    Ok(())
}

pub fn set(
    store: &Store,
    Set { name, once_per, due_after, reset, pace, daily_cap, dates }: Set,
) -> Result<()> {
    let mut review = review::of(store, &name)?;
    let undecided = mimic_compile::dates::questions(&store.library().get(&name)?.version.workflow);
    for (question, order) in undecided.iter().filter_map(|question| Some((question, dates?.into()))) {
        edit::amend(store, &name, &Amendment::Dates { input: question.input.clone(), order })?;
    }
    if pace.is_some() || daily_cap.is_some() {
        let now = review.pace.unwrap_or_default();
        let pace = Pace {
            seconds: pace.unwrap_or(now.seconds),
            daily_cap: daily_cap.or(now.daily_cap).filter(|cap| *cap > 0),
        };
        review = edit::amend(store, &name, &Amendment::Pace { pace })?;
    }
    let known = store.ledger().repeat(&name)?;
    let mut repeat = if reset { Repeat::default() } else { known.clone() };
    if !once_per.is_empty() {
        repeat.once_per = once_per;
    }
    repeat.due_after = due_after.or(repeat.due_after);
    if repeat != known {
        store.ledger().set_repeat(&name, repeat.clone())?;
    }
    if repeat.once_per.is_empty() {
        say!("A row is done once for each set of values of the workflow's inputs.");
    } else {
        say!("A row is done once per {}.", repeat.once_per.join(" and "));
    }
    match repeat.due_after.map(jiff::SignedDuration::try_from).transpose()? {
        Some(period) => say!("A finished row is due again after {period:#}."),
        None => say!("A finished row stays done."),
    }
    for columns in &repeat.new_when {
        say!("A row with another {} is a new job.", columns.join(" and "));
    }
    say!("Pace: {}.", review.pace.unwrap_or_default());
    Ok(())
}
