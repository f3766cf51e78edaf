//! What becomes of a row's repairs when it ends.

use std::sync::Arc;

use mimic_shared::export::{Cause, Healer};
use mimic_shared::run::{Evidence, Reason, RowResult, Status};
use mimic_shared::workflow::{Hazard, NoteKind, Workflow, Write};

use super::Mending;
use super::repair::Repair;
use crate::Shared;
use crate::browser::Browser;
use crate::row::Replay;

fn reasons<'a>(repairs: impl Iterator<Item = &'a Repair>) -> String {
    repairs.map(|repair| repair.reason.as_str()).collect::<Vec<_>>().join(" ")
}

impl<B: Browser> Replay<'_, B> {
    pub(super) fn unapproved(&self) -> Option<String> {
        self.shared.unapproved(&self.mending).filter(|_| !self.shared.run.job().options.dry_run)
    }
}

impl Shared {
    /// What the repairs that are held say, if there are any.
    fn unapproved(&self, mending: &Mending) -> Option<String> {
        let reason = reasons(mending.repairs.iter().filter(|repair| repair.heal.by != Healer::Person));
        (self.settings.hold_heals && !reason.is_empty() && self.memory.approved.get(&reason) != Some(&true))
            .then_some(reason)
    }

    /// A row that is done proves a workflow that nobody demonstrated, and was approved if that was needed. One
    /// whose record was read again also shows what the site's answer means.
    pub fn prove(&mut self, result: &RowResult) -> anyhow::Result<()> {
        let is_settled = |kind: NoteKind| {
            kind == NoteKind::Unproven
                || (kind == NoteKind::Unconfirmed && result.evidence == Some(Evidence::Reread))
        };
        let is_unread = |write: &Write| write.hazard == Some(Hazard::UnknownLanguage);
        let is_news = self.workflow.notes.iter().any(|note| is_settled(note.kind))
            || self.workflow.steps.iter().flat_map(|step| &step.write).any(is_unread);
        if result.status == Status::Done && result.evidence != Some(Evidence::Person) && is_news {
            let prove = |workflow: &mut Workflow| {
                workflow.notes.retain(|note| !is_settled(note.kind));
                for write in workflow
                    .steps
                    .iter_mut()
                    .flat_map(|step| &mut step.write)
                    .filter(|write| is_unread(write))
                {
                    write.hazard = None;
                }
            };
            prove(Arc::make_mut(&mut self.workflow));
            let reason = format!("Proven by run {}.", self.run.id());
            self.store.library().revise(
                &self.run.job().workflow,
                Cause::Edited,
                &reason,
                Vec::new(),
                prove,
            )?;
        }
        Ok(())
    }

    /// Makes a version of the repairs if their row succeeded, and gives how many were put to use.
    pub fn learn(&mut self, mending: Mending, result: &RowResult) -> anyhow::Result<usize> {
        let rehearsed = result.reason == Some(Reason::DryRun);
        let is_done = result.status == Status::Done;
        let unapproved = self.unapproved(&mending).filter(|_| !rehearsed);
        let is_held = unapproved.as_ref().is_some_and(|reason| is_done || result.message.starts_with(reason));
        if !is_done && !rehearsed && !is_held {
            let stands = result.reason != Some(Reason::GuardMismatch);
            self.memory.advised.extend(
                mending.repairs.into_iter().filter(|repair| stands && repair.heal.by == Healer::Person),
            );
            return Ok(0);
        }
        let repairs = [self.memory.advised.clone(), mending.repairs].concat();
        if repairs.is_empty() {
            return Ok(0);
        }
        let apply = |workflow: &mut Workflow| repairs.iter().for_each(|repair| repair.apply(workflow));
        let (id, reason) = (self.run.job().workflow.clone(), reasons(repairs.iter()));
        let heals = repairs.iter().map(|repair| repair.heal.clone()).collect();
        if is_held {
            self.store.library().hold(&id, &reason, heals, apply)?;
            if is_done {
                self.warn_once(&format!(
                    "{reason} That repair waits for your approval before it becomes a version."
                ));
            }
            return Ok(0);
        }
        apply(Arc::make_mut(&mut self.workflow));
        self.memory.advised.clear();
        self.memory.consulted.retain(|step, _| repairs.iter().all(|repair| repair.heal.step != *step));
        if !rehearsed {
            self.store.library().revise(&id, Cause::Healed, &reason, heals, apply)?;
        }
        Ok(repairs.len())
    }
}
