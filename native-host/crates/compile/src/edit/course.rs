//! Changes when steps are taken, and what their files are called.

use anyhow::{Context, Result, bail, ensure};
use mimic_shared::protocol::panel::Edit;
use mimic_shared::template::Part;
use mimic_shared::text::words;
use mimic_shared::workflow::{Condition, Workflow};

use super::syntax::{self, input};

pub fn apply(workflow: &mut Workflow, range: std::ops::Range<usize>, edit: &Edit) -> Result<()> {
    let first = &workflow.steps[range.start];
    let condition = match edit {
        Edit::Always => None,
        Edit::Once => Some(Condition::Once),
        Edit::Optional => {
            ensure!(
                first.action.target().is_some(),
                "Step {} uses no control, so the page can't say whether it is needed.",
                range.start + 1
            );
            Some(Condition::Offered { step: first.id, not: false })
        }
        Edit::Says { text, not } => {
            ensure!(!words(text).is_empty(), "Give the words that the page must show.");
            Some(Condition::Says { text: text.clone(), not: *not })
        }
        Edit::Cell { column, is, not } => {
            Some(Condition::Cell { input: input(workflow, column)?, is: is.clone(), not: *not })
        }
        Edit::SaveAs { name } => {
            let name = syntax::parse(workflow, name, &[])?;
            let mut files = workflow.steps[range].iter_mut().filter_map(|step| step.expect.file.as_mut());
            let file = files.next().context("That step saves no file.")?;
            let typed_ending = |part: &Part| match part {
                Part::Text(text) => {
                    Part::Text(text.trim_end_matches(&format!(".{}", file.extension)).to_owned())
                }
                other => other.clone(),
            };
            file.name = name.parts().iter().map(typed_ending).collect();
            return Ok(());
        }
        _ => bail!("That change is made to one step at a time."),
    };
    for step in &mut workflow.steps[range] {
        step.settle_conditions();
        match &condition {
            None => step
                .when
                .retain(|own| matches!(own, Condition::Between | Condition::SignedOut | Condition::Filled)),
            Some(condition) if step.when.contains(condition) => {}
            Some(condition) => step.when.push(condition.clone()),
        }
    }
    Ok(())
}
