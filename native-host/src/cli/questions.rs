//! `mimic questions` and `mimic decide`.

use anyhow::{Context, Result};
use mimic_compile::sentence::quoted;
use mimic_shared::protocol::panel::Amendment;
use mimic_shared::protocol::question::{Decision, OpenQuestion};
use mimic_shared::text::same_cell;
use mimic_store::Store;

use super::arguments::Named;
use super::library::version_in_use;
use crate::host::{edit, review};
use crate::print::{self, say};

pub fn print(name: &str, questions: &[OpenQuestion]) {
    for OpenQuestion { id, text, options, rows, own_words, .. } in questions {
        let waiting =
            if *rows == 0 { String::new() } else { format!(" ({} waiting)", print::counted(*rows, "row")) };
        say!();
        say!("Question {id}{waiting}: {text}");
        if own_words.is_some() {
            let labels: Vec<&String> = options.iter().map(|option| &option.text).collect();
            say!("  The option is what the site calls it, such as {}.", quoted(&labels));
            continue;
        }
        for option in options {
            say!(
                "  Option {}: {}{}",
                option.id,
                option.text,
                if option.suggested { "  [Claude suggests this]" } else { "" }
            );
            option.examples.iter().for_each(|example| say!("      {example}"));
        }
    }
    if let Some(first) = questions.first() {
        say!();
        say!("To answer, give the question and the option: mimic decide {name:?} {} OPTION", first.id);
    }
}

pub fn list(store: &Store, workflow: &Named) -> Result<()> {
    let review = review::of(store, &workflow.name)?;
    match &review.questions[..] {
        questions if workflow.json => print::json(&questions),
        [] => say!("\"{}\" has no open question.", review.name),
        questions => print(&review.name, questions),
    }
    Ok(())
}

fn decision(question: &OpenQuestion, option: &str) -> Option<Decision> {
    let options = || question.options.iter();
    let chosen =
        options().find(|own| own.id == option).or_else(|| options().find(|own| same_cell(&own.text, option)));
    match (chosen, question.own_words.clone()) {
        (Some(chosen), _) => Some(chosen.decision.clone()),
        (None, Some(Decision::Meaning { step, cell, .. })) => {
            Some(Decision::Meaning { step, cell, text: option.to_owned() })
        }
        (None, _) => None,
    }
}

pub fn decide(store: &Store, workflow: &Named, question: &str, option: &str) -> Result<()> {
    let open = review::of(store, &workflow.name)?.questions;
    let asked = open.iter().find(|own| own.id == question).with_context(|| {
        format!(
            "\"{}\" has no open question \"{question}\". `mimic questions` lists those of its last run. If an earlier \
             run asked it, run that sheet again.",
            workflow.name
        )
    })?;
    let decision = decision(asked, option).with_context(|| {
        format!(
            "Question {question} has the options {}.",
            quoted(&asked.options.iter().map(|own| &own.id).collect::<Vec<_>>())
        )
    })?;
    let is_about_rows = matches!(decision, Decision::HeldRows { .. });
    let review = edit::amend(store, &workflow.name, &Amendment::Answer { decision })?;
    if workflow.json {
        print::json(&review);
        return Ok(());
    }
    let reason = review.history.iter().find(|entry| entry.current).map_or("", |entry| &entry.reason);
    if is_about_rows {
        say!("That settles {}.", print::counted(asked.rows, "row"));
    } else {
        say!("{reason} \"{}\" is now at version {}.", review.name, version_in_use(&review));
    }
    if review.questions.is_empty() {
        say!("No question is open. To do the rows that waited, run the sheet again or use `mimic resume`.");
    }
    print(&review.name, &review.questions);
    Ok(())
}
