//! Joins the histories of a workflow that two computers have changed.

use std::collections::{HashMap, HashSet};

use mimic_shared::export::{Cause, Version};
use mimic_shared::protocol::library::Difference;
use mimic_shared::protocol::question::{Choice, Decision, OpenQuestion};
use mimic_shared::workflow::{Conflict, Workflow};

use super::merge::{Merged, merge};
use crate::diff;

/// How many merges of merges are followed back. Two computers that swap files settle after one.
const DEEPEST: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ahead {
    Ours,
    Theirs,
    Both,
}

/// Versions by id. Every parent is among them.
pub struct Graph<'a>(HashMap<&'a str, &'a Version>);

impl<'a> Graph<'a> {
    pub fn new(versions: impl IntoIterator<Item = &'a Version>) -> Self {
        Self(versions.into_iter().map(|version| (version.id.as_str(), version)).collect())
    }

    /// The versions and all that they descend from.
    fn ancestry(&self, mut waiting: Vec<&'a str>) -> HashSet<&'a str> {
        let mut found = HashSet::new();
        while let Some(id) = waiting.pop() {
            if found.insert(id) {
                waiting.extend(self.0[id].parents.iter().map(String::as_str));
            }
        }
        found
    }

    /// Compares two heads by the work they contain. A merge is no work: otherwise two computers that swap files
    /// at the same time would go on merging each other's merges for ever.
    pub fn compare(&self, our_head: &'a str, their_head: &'a str) -> Ahead {
        let (ours, theirs) = (self.ancestry(vec![our_head]), self.ancestry(vec![their_head]));
        if ours.contains(their_head) {
            return Ahead::Ours;
        }
        if theirs.contains(our_head) {
            return Ahead::Theirs;
        }
        let is_work = |id: &&str| self.0[id].cause != Cause::Merged;
        match (ours.difference(&theirs).any(is_work), theirs.difference(&ours).any(is_work)) {
            (true, true) => Ahead::Both,
            (true, false) => Ahead::Ours,
            // Both merged the same fork. Any choice will do, as long as both computers make the same one.
            (false, false) if our_head > their_head => Ahead::Ours,
            (false, _) => Ahead::Theirs,
        }
    }

    /// What the two sides had in common. After earlier merges that may be several versions, merged in their turn.
    fn base(&self, one: Vec<&'a str>, other: Vec<&'a str>, depth: usize) -> Workflow {
        let common: Vec<&str> = self.ancestry(one).intersection(&self.ancestry(other)).copied().collect();
        let older =
            self.ancestry(common.iter().flat_map(|id| &self.0[id].parents).map(String::as_str).collect());
        let mut latest: Vec<&str> = common.into_iter().filter(|id| !older.contains(id)).collect();
        latest.sort_unstable();
        latest.truncate(if depth < DEEPEST { DEEPEST } else { 1 });
        let Some(first) = latest.first() else { return Workflow::default() };
        (1..latest.len()).fold(self.0[first].workflow.clone(), |so_far, at| {
            merge(
                &self.base(latest[..at].to_vec(), vec![latest[at]], depth + 1),
                &so_far,
                &self.0[latest[at]].workflow,
            )
            .workflow
        })
    }

    fn merged(&self, first: &'a str, second: &'a str) -> Merged {
        let [ours, theirs] = [first, second].map(|head| self.ancestry(vec![head]));
        let (base, [first, second]) =
            (self.base(vec![first], vec![second], 0), [first, second].map(|id| &self.0[id].workflow));
        // A new demonstration numbers its steps anew, so the other side's edits can't be placed among them.
        let is_taught_anew = ours.symmetric_difference(&theirs).any(|id| self.0[id].cause == Cause::Taught);
        let Merged { mut workflow, has_conflict } = if is_taught_anew
            && ![&base.steps, &second.steps].contains(&&first.steps)
            && second.steps != base.steps
        {
            Merged { workflow: first.clone(), has_conflict: true }
        } else {
            merge(&base, first, second)
        };
        workflow.keep_private(first);
        workflow.keep_private(second);
        Merged { workflow, has_conflict }
    }

    /// The edits of both heads. It is the same on both computers, whichever of them makes it.
    pub fn join(&self, one: &'a str, other: &'a str) -> Workflow {
        let (kept, other) = (one.min(other), one.max(other));
        let Merged { mut workflow, has_conflict } = self.merged(kept, other);
        workflow
            .conflicts
            .extend(has_conflict.then(|| Conflict { kept: kept.to_owned(), other: other.to_owned() }));
        workflow
    }

    /// The merge as it is, and as it would be the other way. `None` if the conflict names no version here.
    fn sides(&self, conflict: &Conflict) -> Option<[Workflow; 2]> {
        let (kept, other) =
            (*self.0.get_key_value(&*conflict.kept)?.0, *self.0.get_key_value(&*conflict.other)?.0);
        Some([self.merged(kept, other).workflow, self.merged(other, kept).workflow])
    }

    pub fn resolve(&self, now: &Workflow, conflict: &Conflict, takes_other: bool) -> Workflow {
        let mut workflow = match self.sides(conflict).filter(|_| takes_other) {
            Some([kept, other]) => merge(&kept, &other, now).workflow,
            None => now.clone(),
        };
        workflow.conflicts = now.conflicts.iter().filter(|own| *own != conflict).cloned().collect();
        workflow.keep_private(now);
        workflow
    }

    pub fn question(&self, conflict: &Conflict) -> OpenQuestion {
        let [kept, other] = self.sides(conflict).unwrap_or_default();
        let differences = diff::between(&kept, &other);
        let choice = |(id, version, workflow, takes_other): (&str, &String, &Workflow, bool)| {
            let side = |Difference { before, after }: &Difference| {
                if takes_other { after.clone() } else { before.clone() }
            };
            let description = (kept.description != other.description).then(|| workflow.description.clone());
            let examples: Vec<String> = differences.iter().filter_map(side).chain(description).collect();
            let made = self.0.get(&**version).map(|version| {
                format!("{} ({})", version.reason, version.created.replace(['T', 'Z'], " ") + "UTC")
            });
            Choice {
                id: id.to_owned(),
                text: made.unwrap_or_else(|| "The steps as they are".to_owned()),
                examples: if examples.is_empty() { diff::unspoken(&kept, &other) } else { examples },
                suggested: false,
                decision: Decision::Conflict { conflict: conflict.clone(), takes_other },
            }
        };
        let differs = kept.steps.iter().zip(&other.steps).position(|(one, other)| one != other);
        OpenQuestion {
            id: format!("edits-{}", conflict.other.chars().take(4).collect::<String>()),
            step: differs.unwrap_or_default() + 1,
            text: CONFLICT.to_owned(),
            options: [("1", &conflict.kept, &kept, false), ("2", &conflict.other, &other, true)]
                .map(choice)
                .into(),
            rows: 0,
            own_words: None,
        }
    }
}

pub const CONFLICT: &str =
    "Two computers have changed the same part of this workflow in different ways. Which change stands?";
