//! Checks a row before anything is touched.

use std::borrow::Cow;
use std::sync::Arc;

use mimic_compile::amounts::Amounts;
use mimic_compile::questions::{self, Obstacle};
use mimic_compile::sentence;
use mimic_shared::date::{Date, ISO};
use mimic_shared::template::{Template, Values};
use mimic_shared::workflow::{Action, Input, InputKind, Step, Workflow, is_clear};
use mimic_store::{Job, JobRow};

use super::cells;
use super::turns::{self, Turn};
use crate::step::upload;
use crate::stop::{InvalidInput, NeedsPerson, Result, Stop};

/// What can be told of a job's rows from their cells alone.
pub struct Inspection<'a> {
    workflow: &'a Workflow,
    job: &'a Job,
    rules: Arc<Rules>,
}

/// What a workflow asks of every row's cells.
#[derive(Default)]
struct Rules {
    /// By step.
    demanding: Vec<Vec<Template>>,
    kinds: Vec<(String, InputKind)>,
    amounts: Amounts,
}

impl Rules {
    fn of(workflow: &Workflow, job: &Job) -> Self {
        // Any other kind that the steps show is checked by the step that shows it.
        let kind = |input: &Input| {
            Some((
                input.name.clone(),
                input.kind.or(Some(workflow.kind_of(input)).filter(|kind| *kind == InputKind::Money))?,
            ))
        };
        Self {
            demanding: workflow.steps.iter().map(cells::demanding).collect(),
            kinds: workflow.inputs.iter().filter_map(kind).collect(),
            amounts: Amounts::new(workflow, |input| {
                job.rows.iter().filter_map(move |row| row.values.get(input))
            }),
        }
    }
}

fn with_own<'a>(record: &'a Values, turn: &Turn) -> Cow<'a, Values> {
    if turn.own.is_empty() {
        Cow::Borrowed(record)
    } else {
        Cow::Owned(record.clone().into_iter().chain(turn.own.clone()).collect())
    }
}

impl<'a> Inspection<'a> {
    pub fn new(workflow: &'a Workflow, job: &'a Job) -> Self {
        Self { workflow, job, rules: Arc::new(Rules::of(workflow, job)) }
    }

    /// Why the row would halt before it begins.
    pub fn problem(&self, row: usize) -> Option<String> {
        self.check(row).err().map(|stop| stop.to_string())
    }

    /// The row's steps in words, with its cells in them.
    pub fn sentences(&self, row: usize) -> Vec<String> {
        let (record, turns) = self.check(row).unwrap_or_default();
        let mut shown: Values = self
            .workflow
            .inputs
            .iter()
            .map(|input| (input.name.clone(), format!("[{}]", input.name)))
            .collect();
        shown.extend(record);
        let sentence = |turn: &Turn| {
            let step = Some(&self.workflow.steps[turn.index]).filter(|step| !step.signs_in())?;
            Some(sentence::for_row(&step.action, &self.workflow.origins, &with_own(&shown, turn)))
        };
        turns.iter().filter_map(sentence).collect()
    }

    /// Whether the row waits for the answer to a question.
    pub fn waits(&self, row: usize) -> bool {
        matches!(self.check(row), Err(Stop::NeedsPerson(NeedsPerson::Question(_))))
    }

    /// The row with its cells as the steps take them.
    pub fn prepared(&self, row: usize) -> Result<JobRow> {
        let row = &self.job.rows[row - 1];
        let mut values = row.to_values();
        match questions::prepare(self.workflow, &self.rules.amounts, &mut values) {
            Ok(()) => Ok(JobRow { values: values.into_iter().collect(), ..row.clone() }),
            Err(Obstacle::Question(text)) => Err(NeedsPerson::Question(text).into()),
            Err(Obstacle::Private(input)) => Err(InvalidInput::Unclear(input).into()),
        }
    }

    fn check(&self, row: usize) -> Result<(Values, Vec<Turn>)> {
        let Self { workflow, job, .. } = self;
        if !workflow.conflicts.is_empty() {
            return Err(NeedsPerson::Question(mimic_compile::source::forks::CONFLICT.to_owned()).into());
        }
        let lines: Vec<_> = job.lines(row).into_iter().map(|row| &job.rows[row - 1]).collect();
        for (line, input) in lines.iter().flat_map(|line| job.inputs.iter().map(move |input| (line, input))) {
            line.values.get(input).map_or(Ok(()), |cell| cells::check_intact(input, cell.trim()))?;
        }
        let lines: Vec<JobRow> =
            job.lines(row).into_iter().map(|row| self.prepared(row)).collect::<Result<_>>()?;
        let lines: Vec<&JobRow> = lines.iter().collect();
        for (line, (input, kind)) in
            lines.iter().flat_map(|line| self.rules.kinds.iter().map(move |kind| (line, kind)))
        {
            line.values.get(input).map_or(Ok(()), |cell| cells::check_kind(input, cell.trim(), *kind))?;
        }
        let cells = turns::record(
            workflow,
            &lines,
            job.options.today.as_ref().and_then(|today| Date::parse(today, ISO)),
        )?;
        let record = turns::as_entered(cells.clone());
        cells::check_needed(&workflow.start.path, &record, "which page to open")?;
        for address in workflow.steps.iter().filter_map(|step| step.action.address()).chain([&workflow.start])
        {
            let site = &workflow.origins[address.origin];
            cells::check_links(
                &address.path,
                [site, job.options.origins.get(site).unwrap_or(site)],
                &record,
            )?;
        }
        let turns = turns::turns(workflow, &cells, &lines);
        for turn in &turns {
            let (step, values) = (&workflow.steps[turn.index], with_own(&record, turn));
            cells::check_step(step, &self.rules.demanding[turn.index], &values)?;
            let is_blank = |input: &&Input| {
                matches!(input.kind, Some(InputKind::Number | InputKind::Money | InputKind::Date))
                    && step.action.inputs().any(|used| used == input.name)
                    && values.get(&input.name).is_some_and(|cell| cell.trim().is_empty())
                    && !cells.get(&input.name).is_some_and(|cell| is_clear(cell))
            };
            if let Some(input) = workflow.inputs.iter().find(is_blank) {
                return Err(InvalidInput::Required {
                    input: input.name.clone(),
                    needs: "it needs a value".to_owned(),
                }
                .into());
            }
            if let Action::Upload { file, .. } = &step.action {
                upload::locate(&file.show(&values), job.options.folder.as_deref().unwrap_or_default())?;
            }
            if let Action::Person { task } = &step.action {
                return Err(NeedsPerson::UnrepeatableStep(task.clone()).into());
            }
        }
        Ok((record, turns))
    }
}

/// Checks the rows of a run, by rules that it works out anew whenever the workflow has been repaired.
#[derive(Default)]
pub struct Validator {
    workflow: Arc<Workflow>,
    rules: Arc<Rules>,
}

impl Validator {
    /// Gives the record's values, and its turns.
    pub fn check_row(
        &mut self,
        workflow: &Arc<Workflow>,
        job: &Job,
        row: usize,
    ) -> Result<(Values, Vec<Turn>)> {
        if !Arc::ptr_eq(&self.workflow, workflow) {
            *self = Self { workflow: workflow.clone(), rules: Arc::new(Rules::of(workflow, job)) };
        }
        Inspection { workflow, job, rules: self.rules.clone() }.check(row)
    }

    /// Once more as the step is taken, with the values that have been read from pages since.
    pub fn check_step(&self, step: &Step, turn: &Turn, values: &Values) -> Result<()> {
        cells::check_step(step, &self.rules.demanding[turn.index], values)
    }
}
