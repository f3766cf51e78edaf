//! The columns that feed secret fields. The extension says which cell was typed, so no name has to.

use mimic_shared::format::Format;
use mimic_shared::secret::variable;
use mimic_shared::template::Template;
use mimic_shared::text::same_label;
use mimic_shared::trace::Gesture;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Step, StepId};
use mimic_sheet::Sheet;
use serde::{Deserialize, Serialize};

use crate::building;
use crate::draft::Draft;
use crate::spelling::Cell;
use crate::timeline::Moment;

/// A cell of the sheet that the gesture at this time typed into a secret field.
#[derive(Clone, Serialize, Deserialize)]
pub struct SecretCell {
    pub at: f64,
    pub text: String,
}

/// What a column's secret is called when an input or another secret has the column's own name.
pub fn column_alias(column: &str) -> String {
    format!("{column} column")
}

/// The demonstrated row, for a task that enters nothing else of it.
pub fn row_of(sheet: &Sheet, typed: &[SecretCell]) -> Option<usize> {
    let first = typed.first()?;
    sheet.rows.iter().position(|row| row.cells.iter().any(|cell| cell.trim() == first.text))
}

/// Names each secret that came from the demonstrated row for its column.
pub fn bind_columns(draft: &mut Draft, moments: &[Moment], typed: &[SecretCell]) {
    let gestures = moments.iter().filter(|moment| moment.gesture() == Some(&Gesture::TypeSecret));
    let is_secret = |step: &&Step| matches!(step.action, Action::TypeSecret { .. });
    let steps: Vec<Step> = draft.workflow.steps.iter().filter(is_secret).cloned().collect();
    let mut bound: Vec<(StepId, String)> = Vec::new();
    for (step, gesture) in steps.iter().zip(gestures) {
        let Some(cell) = typed.iter().find(|cell| cell.at.total_cmp(&gesture.at).is_eq()) else { continue };
        let Some(column) = column_with(&cell.text, draft, step, &bound) else { continue };
        // One password for all rows, such as "admin", can be in a cell by chance.
        if !step.signs_in() || bind_account(draft, &column) {
            bound.push((step.id, column));
        }
    }
    let used = building::used(&draft.workflow);
    draft
        .binder
        .row
        .cells
        .retain(|cell| used.contains(&cell.column) || bound.iter().all(|own| own.1 != cell.column));
    rename(draft, &bound);
}

/// Of several columns with that text, the one that is most likely meant for the step's field.
fn column_with(text: &str, draft: &Draft, step: &Step, bound: &[(StepId, String)]) -> Option<String> {
    let (label, used) = (step.action.target()?.control.label(), building::used(&draft.workflow));
    let doubts = |cell: &&Cell| {
        (
            !same_label(&cell.column, &label),
            !wording::asks_secret(&cell.column),
            used.contains(&cell.column),
            bound.iter().any(|(_, column)| *column == cell.column),
        )
    };
    let cell = draft.binder.row.cells.iter().filter(|cell| cell.text == text).min_by_key(doubts)?;
    Some(cell.column.clone())
}

/// Whether the row also says who signs in, in which case each row does so as its own account.
fn bind_account(draft: &mut Draft, password: &str) -> bool {
    for step in draft.workflow.steps.iter_mut().filter(|step| step.signs_in()) {
        let Action::Type { text, .. } = &mut step.action else { continue };
        let typed = text.as_text().map(str::trim).filter(|typed| !typed.is_empty());
        let is_account = |cell: &&Cell| cell.column != password && typed == Some(&cell.text);
        if let Some(cell) = draft.binder.row.cells.iter().find(is_account) {
            *text = Template::input(&cell.column, Format::Text);
        }
    }
    !draft.workflow.account_inputs().is_empty()
}

/// Two fields that are fed from one column, as a password and its confirmation are, share one secret.
fn rename(draft: &mut Draft, bound: &[(StepId, String)]) {
    let (mut taken, workflow) =
        (draft.binder.row.values().into_keys().collect::<Vec<_>>(), &mut draft.workflow);
    let column_of = |step: &Step| bound.iter().find(|(id, _)| *id == step.id).map(|(_, column)| column);
    for step in workflow.steps.iter().filter(|step| column_of(step).is_none()) {
        if let Action::TypeSecret { secret, .. } = &step.action {
            taken.push(secret.clone());
        }
    }
    let mut renamed = Vec::new();
    for step in &mut workflow.steps {
        let (Some(column), Action::TypeSecret { secret, .. }) = (column_of(step), &mut step.action) else {
            continue;
        };
        let name = if taken.iter().any(|other| variable(other) == variable(column)) {
            column_alias(column)
        } else if same_label(column, "password") {
            "password".to_owned()
        } else {
            column.clone()
        };
        renamed.push((std::mem::replace(secret, name.clone()), name));
    }
    let mut names = Vec::new();
    workflow.inputs.retain_mut(|input| {
        if let Some((_, name)) = renamed.iter().find(|(old, _)| input.secret && *old == input.name) {
            input.name.clone_from(name);
        }
        let is_first = !names.contains(&input.name);
        names.push(input.name.clone());
        is_first
    });
}
