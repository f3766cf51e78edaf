//! A person's changes to a workflow. Each is a version, and none may leave the guard or a check weaker unseen.

pub mod contract;
mod course;
mod dating;
mod order;
mod replace;
pub(crate) mod syntax;
mod values;
mod writes;

use anyhow::{Result, ensure};
use mimic_shared::export::Cause;
use mimic_shared::protocol::panel::{Amendment, Edit, Review};
use mimic_shared::text::tidy;
use mimic_shared::workflow::Workflow;
pub use replace::{check_replaceable, replace};
pub use values::{constant_of, text_of};

use super::review;
use mimic_compile::dates;
use mimic_store::{Saved, Store};

/// Saves what `change` makes of the version in `saved`, unless that is no longer the one in use.
pub fn revise(
    store: &Store,
    saved: &Saved,
    reason: &str,
    change: impl FnOnce(&mut Workflow) -> Result<()>,
) -> Result<Saved> {
    let mut workflow = saved.version.workflow.clone();
    change(&mut workflow)?;
    workflow.validate().map_err(|problem| anyhow::anyhow!("That can't be saved, because {problem}."))?;
    let mut overtaken = false;
    let revised = store.library().revise(&saved.id, Cause::Edited, reason, Vec::new(), |head| {
        overtaken = *head != saved.version.workflow;
        if !overtaken {
            *head = workflow;
        }
    })?;
    ensure!(!overtaken, "\"{}\" has just changed. Look at its steps, and try again.", saved.name);
    Ok(revised.unwrap_or_else(|| saved.clone()))
}

/// Steps count from 1, and `last` is included.
pub fn steps(store: &Store, name: &str, first: usize, last: usize, edit: &Edit) -> Result<Review> {
    let saved = store.library().get(name)?;
    let count = saved.version.workflow.steps.len();
    ensure!(1 <= first && first <= last && last <= count, "\"{}\" has the steps 1 to {count}.", saved.name);
    let reason = match edit {
        _ if first < last => format!("Edited steps {first} to {last}."),
        Edit::Delete => format!("Deleted step {first}."),
        Edit::Move { later } => format!("Moved step {first} {}.", if *later { "down" } else { "up" }),
        Edit::Describe { .. } => format!("Renamed step {first}."),
        _ => format!("Edited step {first}."),
    };
    let (place, history) = (first - 1, store.library().history(&saved.id)?);
    revise(store, &saved, &reason, |workflow| match edit {
        _ if first < last => course::apply(workflow, place..last, edit),
        Edit::Describe { text } => {
            ensure!(text.chars().count() <= 200, "A step's name can have at most 200 characters.");
            workflow.steps[place].intent = tidy(text);
            Ok(())
        }
        Edit::Expect { text } => {
            workflow.steps[place].expect.shows = syntax::parse(workflow, &tidy(text), &[])?;
            Ok(())
        }
        Edit::Delete => order::delete(workflow, place),
        Edit::Move { later } => order::swap(workflow, place, *later),
        Edit::Writes { writes: true } => writes::mark(workflow, place, &history),
        Edit::Writes { writes: false } => writes::unmark(workflow, place),
        Edit::Text { text } => values::retype(workflow, place, text, &history),
        Edit::Bind { column } => values::bind(workflow, place, column, &history),
        _ => course::apply(workflow, place..last, edit),
    })?;
    review::of(store, &saved.id)
}

pub fn amend(store: &Store, name: &str, amendment: &Amendment) -> Result<Review> {
    let saved = store.library().get(name)?;
    match amendment {
        Amendment::Trust => store.local_settings().change(&saved.id, |local| local.withheld.clear())?,
        Amendment::Input { input, kind, choices, private } => {
            drop(revise(store, &saved, &format!("Declared the input {input}."), |workflow| {
                contract::declare(workflow, input, *kind, choices, *private)
            })?);
        }
        Amendment::Outcome { name, says, stops } => {
            let reason = format!(
                "{} the outcome \"{}\".",
                if says.is_some() { "Taught" } else { "Forgot" },
                tidy(name)
            );
            revise(store, &saved, &reason, |workflow| {
                contract::outcome(workflow, name, says.as_deref(), *stops)
            })?;
        }
        Amendment::Account { says } => drop(revise(
            store,
            &saved,
            if says.is_some() { "Marked the account." } else { "Unmarked the account." },
            |workflow| contract::account(workflow, says.as_deref()),
        )?),
        Amendment::Rename { name } => store.library().rename(&saved.id, name)?,
        Amendment::Pace { pace } => drop(revise(store, &saved, "Set the pace.", |workflow| {
            workflow.pace = Some(*pace);
            Ok(())
        })?),
        Amendment::Constant { input, text } => {
            drop(revise(store, &saved, &format!("Made {input} the same for every row."), |workflow| {
                values::fix(workflow, input, text)
            })?);
        }
        Amendment::Dates { input, order } => {
            drop(revise(
                store,
                &saved,
                &format!("Said how the dates of {input} are written."),
                |workflow| {
                    dates::decide(workflow, input, *order);
                    Ok(())
                },
            )?);
        }
    }
    review::of(store, &saved.id)
}
