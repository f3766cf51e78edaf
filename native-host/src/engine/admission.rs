//! Checks a row before anything is touched.

use mimic_shared::date::{Date, ISO};
use mimic_shared::run::Reason;
use mimic_shared::template::Values;
use mimic_shared::workflow::Action;

use super::course::{self, Turn};
use super::halt::{Halt, Outcome};
use super::row::Replay;
use super::{cells, policy};
use crate::browser::Browser;

impl<B: Browser> Replay<'_, B> {
    /// Whatever would stop the row half-way stops it before it begins.
    pub fn admit(&mut self) -> Outcome<Vec<Turn>> {
        let job = self.shared.run.job();
        let lines: Vec<_> = job.lines(self.number).into_iter().map(|row| &job.rows[row - 1]).collect();
        self.record = course::record(
            &self.workflow,
            &lines,
            job.options.today.as_ref().and_then(|today| Date::parse(today, ISO)),
        )?;
        self.values = self.record.clone();
        cells::check_needed(&self.workflow.start.path, &self.values, "which page to open")?;
        for address in
            self.workflow.steps.iter().filter_map(|step| step.action.address()).chain([&self.workflow.start])
        {
            let sites = [&self.workflow.origins[address.origin], &self.tab.guard.origins[address.origin]];
            cells::check_links(&address.path, sites, &self.values)?;
        }
        let turns = course::turns(&self.workflow, &self.record, &lines);
        for turn in &turns {
            let (step, values) = (&self.workflow.steps[turn.index], self.values_of(turn));
            cells::check_step(step, &values)?;
            if let Action::Upload { file, .. } = &step.action {
                super::upload::locate(
                    &file.show(&values),
                    job.options.folder.as_deref().unwrap_or_default(),
                )?;
            }
            if let Action::Person { task } = &step.action {
                return Err(Halt::new(
                    Reason::NeedsPerson,
                    format!(
                        "The task includes {task}, which Mimic can't repeat. Teach it again without that."
                    ),
                ));
            }
            if let Some(act) =
                policy::held(&self.workflow, step).filter(|_| !job.options.yes && !job.options.dry_run)
            {
                return Err(Halt::new(
                    Reason::Policy,
                    format!(
                        "Step {} {act}, so it needs your approval: run it with --yes, or tick the box in the panel.",
                        self.place(step)
                    ),
                ));
            }
        }
        Ok(turns)
    }

    pub fn values_of(&self, turn: &Turn) -> Values {
        self.record.clone().into_iter().chain(turn.own.clone()).collect()
    }
}
