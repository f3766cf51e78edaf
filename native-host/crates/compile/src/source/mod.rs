//! A workflow as a function of its source: its demonstrations, and every change since.
//!
//! Compiling starts from the demonstration that taught the task, or from a finished workflow where none was kept.
//! A person's change is then made again by [`edit::apply`]. Any other version, such as a repair, is carried over
//! by `merge`. A new change needs only the last of these stages, and takes the version in use as its input. So an
//! edit never brings in what a newer compiler would make of the rest: only [`compile`] does.

mod align;
pub mod forks;
mod merge;

use anyhow::{Context, Result, ensure};
use mimic_shared::export::{Cause, Change, History, Version};
use mimic_shared::workflow::{Step, Workflow};

use crate::Demonstration;
use crate::edit::{self, Evidence};
use align::{relocate, renumber_like};
pub use merge::carry_over;

/// The places of the versions that led to the one in use, oldest first.
fn lineage(history: &History) -> Vec<usize> {
    let versions = &history.versions;
    let earlier = |&place: &usize| {
        let (Version { cause, parents, workflow, .. }, mut before) =
            (&versions[place], versions[..place].iter());
        match cause {
            Cause::Taught => None,
            Cause::Rollback => before.rposition(|version| version.workflow.steps == workflow.steps),
            _ => before.position(|version| parents.first() == Some(&version.id)),
        }
    };
    let head = versions.iter().position(|version| version.id == history.head);
    let mut places: Vec<usize> = std::iter::successors(head, earlier).collect();
    places.reverse();
    places
}

fn demonstration(history: &History, place: usize) -> Option<Demonstration> {
    Demonstration::from_json(history.demonstrations.get(&history.versions[place].id)?).ok()
}

/// The demonstration that taught the version in use, if it was kept.
pub fn task(history: &History) -> Option<Demonstration> {
    demonstration(history, *lineage(history).first()?)
}

/// What this release makes of the source of the version in use. `None` if no demonstration of it was kept.
pub fn compile(history: &History) -> Result<Option<Workflow>> {
    let (lineage, task) = (lineage(history), task(history));
    if !lineage.iter().any(|place| history.demonstrations.contains_key(&history.versions[*place].id)) {
        return Ok(None);
    }
    let mut remade: Vec<Workflow> = history.versions.iter().map(|version| version.workflow.clone()).collect();
    let mut from = lineage[0];
    for place in lineage {
        let (version, shown) = (&history.versions[place], demonstration(history, place));
        let change =
            history.changes.get(&version.id).filter(|change| shown.is_some() || !change.is_demonstrated());
        let evidence = Evidence { shown: shown.as_ref(), task: task.as_ref(), history: &remade[..place] };
        let (then, now) = (&history.versions[from].workflow, &remade[from]);
        let workflow = remake(&version.workflow, change, evidence, then, now)
            .with_context(|| format!("Version {} (\"{}\") can't be made again", place + 1, version.reason))?;
        (remade[place], from) = (workflow, place);
    }
    check_offer(&history.versions[from].workflow, &remade[from])?;
    Ok(Some(remade.swap_remove(from)))
}

/// Does to `now` what made `version` out of `then`.
fn remake(
    version: &Workflow,
    change: Option<&Change>,
    evidence: Evidence,
    then: &Workflow,
    now: &Workflow,
) -> Result<Workflow> {
    let (before, now) = match change {
        Some(change) => {
            let changed = edit::apply(now, &relocate(change, then, now)?, evidence)?.workflow;
            let before = evidence.shown.and_then(|shown| shown.compiled.as_ref()).unwrap_or(version);
            (before, renumber_like(changed, before))
        }
        None => (then, now.clone()),
    };
    let merged = carry_over(before, version, &now).context("What it changed is compiled differently now.")?;
    merged.validate().map_err(anyhow::Error::msg)?;
    Ok(renumber_like(merged, version))
}

/// Refuses the differences that a person couldn't judge by reading the steps.
fn check_offer(head: &Workflow, offer: &Workflow) -> Result<()> {
    ensure!(offer.origins == head.origins, "Compiled again, it would use other sites.");
    // A stand-in doesn't show how the real cell was written, so only the demonstrated uses can be right.
    let is_private = |name: &str| head.inputs.iter().any(|input| input.private && input.name == name);
    let is_as_before = |step: &Step| {
        head.steps.iter().any(|own| own.id == step.id && own.action.values() == step.action.values())
    };
    ensure!(
        offer.steps.iter().filter(|step| step.action.inputs().any(is_private)).all(is_as_before)
            && offer.inputs.iter().all(|input| input.private || !is_private(&input.name)),
        "Compiled again, it would use a private column differently."
    );
    Ok(())
}
