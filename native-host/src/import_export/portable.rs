//! What of a workflow another tool can be given, and the rows that it is written out for.

use anyhow::{Result, bail, ensure};
use mimic_compile::sentence;
use mimic_engine::{Inspection, safe_name};
use mimic_shared::format::Format;
use mimic_shared::protocol::panel::{Dialect, Rows, RunOptions};
use mimic_shared::template::{Part, Template, Values, Varies};
use mimic_shared::workflow::{Action, Condition, Each, Step, Workflow};
use mimic_store::Saved;

use super::{to_playwright, to_recorder};
use crate::host::job;

const MOST_ROWS: usize = 1000;
const CAUTION: &str =
    "It runs without Mimic's request guard, journal and healing, so running it twice does its rows twice.";

pub struct Translation {
    pub name: String,
    pub text: String,
    pub notes: Vec<String>,
}

pub struct Portable<'a> {
    pub name: &'a str,
    pub workflow: &'a Workflow,
    pub steps: Vec<&'a Step>,
    pub rows: Vec<Values>,
    pub notes: Vec<String>,
}

impl Portable<'_> {
    fn place(&self, step: &Step) -> usize {
        self.workflow.steps.iter().take_while(|other| other.id != step.id).count()
    }

    /// Whether the step depends on its cells being filled in.
    pub fn may_leave_out(&self, step: &Step) -> bool {
        step.when.contains(&Condition::Filled) || !self.workflow.sparing_inputs(self.place(step)).is_empty()
    }

    pub fn takes(&self, step: &Step, row: &Values) -> bool {
        let is_filled = |input| row.get(input).is_some_and(|cell| !cell.is_empty());
        (!step.when.contains(&Condition::Filled) || step.action.inputs().all(is_filled))
            && !self.workflow.spares(self.place(step), row)
    }
}

/// For a text that is only looked at. Mimic compares a number by its value, which a selector can't.
pub fn loosely(text: &Template) -> Template {
    let loose = |part: &Part| {
        if matches!(part, Part::Input { format: Format::Number { .. }, .. }) {
            Part::Varies { varies: Varies::Number }
        } else {
            part.clone()
        }
    };
    text.parts().iter().map(loose).collect()
}

fn takes_as_written(step: &Step, list: &str) -> bool {
    let is_plain = |part: &Part| !matches!(part, Part::Input { input, format } if input == list && !matches!(format, Format::Text | Format::Name));
    step.clone().templates_mut().iter().all(|template| template.parts().iter().all(is_plain))
}

fn obstacle(step: &Step, workflow: &Workflow, into: Dialect) -> Option<&'static str> {
    let is_from_row = |input: &str| workflow.columns().any(|column| column == input);
    // The script loops over a cell's values, but can't spell them anew.
    let is_listed = matches!(&step.each, Some(Each::Value(list)) if into == Dialect::Playwright && takes_as_written(step, list));
    Some(match &step.action {
        _ if (step.each.is_some() && !is_listed)
            || step.when.iter().any(|condition| *condition != Condition::Filled) =>
        {
            "is repeated or conditional"
        }
        _ if step.action.targets().any(|target| target.frame.is_some()) => "is in a frame or a pop-up",
        _ if !step.action.inputs().all(is_from_row) => "uses a value that comes from a page or the calendar",
        _ if step.expect.file.is_some() => "saves a file",
        _ if step.expect.dialogs.len() > usize::from(into == Dialect::Playwright) => {
            "answers the browser's own box"
        }
        _ if into == Dialect::Recorder && step.action.targets().any(|target| target.control.in_shadow) => {
            "is in a shadow tree"
        }
        Action::TypeSecret { .. } if into == Dialect::Playwright => return None,
        Action::Open { .. }
        | Action::Click { .. }
        | Action::Point { .. }
        | Action::Type { .. }
        | Action::Choose { .. }
        | Action::Tick { .. }
        | Action::Press { .. } => return None,
        _ => "has no counterpart",
    })
}

fn rows_of(saved: &Saved, rows: &Rows) -> Result<Vec<Values>> {
    let workflow = &saved.version.workflow;
    let examples = || {
        workflow
            .inputs
            .iter()
            .filter(|input| !input.example.is_empty())
            .map(|input| (input.name.clone(), input.example.clone()))
            .collect()
    };
    let rows = match rows {
        Rows::Typed { values } if values.is_empty() => &Rows::Typed { values: examples() },
        given => given,
    };
    let job = job::build(saved, rows, &RunOptions::default())?;
    ensure!(job.rows.len() <= MOST_ROWS, "At most {MOST_ROWS} rows can be written into the file.");
    let inspection = Inspection::new(workflow, &job);
    if let Some((line, problem)) =
        (1..=job.rows.len()).find_map(|row| Some((job.rows[row - 1].line, inspection.problem(row)?)))
    {
        bail!("Line {line}: {problem}");
    }
    let prepared =
        (1..=job.rows.len()).map(|row| inspection.prepared(row).map_err(|stop| anyhow::anyhow!("{stop}")));
    prepared
        .map(|row| Ok(row?.values.into_iter().map(|(name, cell)| (name, cell.trim().to_owned())).collect()))
        .collect()
}

/// Refuses a workflow that would do something else in the other tool.
pub fn translate(saved: &Saved, into: Dialect, rows: &Rows) -> Result<Translation> {
    let workflow = &saved.version.workflow;
    let mut portable = Portable {
        name: &saved.name,
        workflow,
        steps: Vec::new(),
        rows: rows_of(saved, rows)?,
        notes: vec![CAUTION.to_owned()],
    };
    let mut obstacles = Vec::new();
    for (step, number) in workflow.steps.iter().zip(1..) {
        let said = format!("Step {number} ({})", sentence::of(&step.action, &workflow.origins));
        let is_spare = step.write.is_none()
            && (step.is_detour()
                || step.when == [Condition::Offered { step: step.id, not: false }]
                || matches!(step.action, Action::Read { .. }));
        match obstacle(step, workflow, into) {
            _ if step.signs_in() => portable.notes.push(format!("{said} is left out: sign in first.")),
            _ if is_spare => portable.notes.push(format!("{said} is left out.")),
            Some(why) => obstacles.push(format!("{said} {why}.")),
            None => portable.steps.push(step),
        }
    }
    ensure!(
        obstacles.is_empty(),
        "\"{}\" can't be written in that format. {}",
        saved.name,
        obstacles.join(" ")
    );
    let (ending, text) = match into {
        Dialect::Recorder => ("json", to_recorder::write(&portable)?),
        Dialect::Playwright => ("spec.ts", to_playwright::write(&portable)),
    };
    Ok(Translation { name: format!("{}.{ending}", safe_name(&saved.name)), text, notes: portable.notes })
}
