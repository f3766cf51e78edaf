//! A workflow turned round: it finds each record as before, and gives its fields the values that they had.

use mimic_shared::format::Format;
use mimic_shared::protocol::page::State;
use mimic_shared::run::Replaced;
use mimic_shared::template::{Part, Template, Values, Varies};
use mimic_shared::text::split_list;
use mimic_shared::workflow::{Action, Condition, Input, Meaning, Step, StepId, Workflow, is_clear};

use crate::{overwriting, sentence};

/// The input that has a step's old value. A step's own may be a constant, or a cell in another spelling.
fn input(step: StepId) -> String {
    format!("the old value of step {step}")
}

/// Whether the step gives the record a value in a way that leaves no old one to read.
fn is_unreadable(step: &Step, record: &[String]) -> bool {
    let uses_value = step.action.inputs().any(|input| record.iter().all(|own| own != input));
    let picks = step
        .action
        .target()
        .is_some_and(|target| target.control.is_option() && target.key_inputs().next().is_none());
    let is_prompted = step.expect.dialogs.iter().any(|dialog| !dialog.text.is_empty());
    uses_value
        || picks
        || is_prompted
        || matches!(step.action, Action::Drag { .. })
        || (step.is_field() && step.action.inputs().next().is_none())
}

/// Whether the step presses the same value for every row, in a list that the page draws itself.
fn is_fixed_pick(workflow: &Workflow, step: &Step) -> bool {
    let opens_list = |opener: &Step| {
        opener.action.target().is_some_and(|target| {
            target.control.role == "combobox" || target.control.attribute("aria-haspopup") == "listbox"
        })
    };
    let follows_opener = workflow
        .steps
        .windows(2)
        .any(|pair| pair[1].id == step.id && !pair[0].is_field() && opens_list(&pair[0]));
    let mut sent = workflow
        .steps
        .iter()
        .flat_map(|step| &step.write)
        .flat_map(|write| &write.requests)
        .flat_map(|request| &request.fields);
    let is_sent = sent
        .any(|field| matches!(field.meaning, Meaning::Echo { step: id, value: Some(_) } if id == step.id));
    let only_presses = step.write.is_none() && !step.expect.loads_page && !step.picks_record();
    only_presses && matches!(step.action, Action::Click { .. }) && (follows_opener || is_sent)
}

/// Why no row of the task can be undone, as a sentence.
pub fn obstacle(workflow: &Workflow, record: &[String]) -> Option<String> {
    if let Some(effect) = overwriting::other_effect(workflow, record) {
        return Some(format!("The task {effect}."));
    }
    let fields: Vec<&Step> = overwriting::fields(workflow, record).collect();
    if fields.is_empty() {
        return Some("The task sets no field whose old value Mimic can read.".to_owned());
    }
    let is_rich = |step: &&&Step| {
        let tag = step.action.target().map_or("", |target| &target.control.tag);
        matches!(step.action, Action::Type { .. }) && !matches!(tag, "input" | "textarea")
    };
    let last_pick =
        |input: &String| {
            let picks = |step: &Step| {
                !matches!(step.action, Action::Type { .. }) && step.action.inputs().any(|own| own == input)
            };
            workflow.steps.iter().position(picks).or_else(|| {
                workflow.steps.iter().position(|step| step.action.inputs().any(|own| own == input))
            })
        };
    let found = record.iter().filter_map(last_pick).max().unwrap_or_default();
    let last = workflow.steps.iter().rposition(|step| step.write.is_some()).unwrap_or_default();
    let mut in_record = workflow.steps.iter().take(last + 1).skip(found);
    let unreadable = in_record.find(|step| {
        !fields.contains(step)
            && step.action.target().is_some()
            && !step.signs_in()
            && (is_unreadable(step, record) || is_fixed_pick(workflow, step))
    });
    let unrestorable = unreadable.or(fields.iter().find(is_rich).copied());
    unrestorable.map(|step| {
        format!("Mimic can't take back this step: {}.", sentence::of(&step.action, &workflow.origins))
    })
}

/// The cells with which [`workflow`] undoes a row. `None` if an old value can't be kept, or entered again.
pub fn cells(original: &Values, record: &[String], replaced: &[Replaced]) -> Option<Values> {
    let mut cells = original.clone();
    for field in replaced.iter().filter(|field| field.is_change()) {
        let (before, after) = field.values.as_ref()?;
        let text = before.text();
        if is_clear(&text)
            || matches!(before, State::Chosen(labels) if labels.len() > 1 && split_list(&text) != *labels)
        {
            return None;
        }
        // A record that the row has renamed goes by its new name.
        for key in
            record.iter().filter(|key| original.get(*key).is_some_and(|cell| cell.trim() == text.trim()))
        {
            cells.insert(key.clone(), after.text());
        }
        cells.insert(input(field.step), if text.trim().is_empty() { "[clear]".to_owned() } else { text });
    }
    Some(cells)
}

pub fn workflow(forward: &Workflow, record: &[String]) -> Workflow {
    let fields: Vec<&Step> = overwriting::fields(forward, record).collect();
    let is_set = |input: &str| {
        record.iter().all(|own| own != input)
            && fields
                .iter()
                .any(|step| step.action.values().iter().flat_map(Template::inputs).any(|own| own == input))
    };
    let old_value = |id: StepId| Template::input(&input(id), Format::Text);
    let loosen = |template: &mut Template| {
        let part = |part: &Part| match part {
            Part::Input { input, .. } if is_set(input) => Part::Varies { varies: Varies::Anything },
            other => other.clone(),
        };
        *template = template.parts().iter().map(part).collect();
    };
    let mut back = Workflow { check: None, finished: None, ..forward.clone() };
    back.steps.truncate(back.steps.iter().rposition(|step| step.write.is_some()).map_or(0, |last| last + 1));
    back.inputs.extend(fields.iter().map(|step| Input { name: input(step.id), ..Input::default() }));
    for step in &mut back.steps {
        if fields.iter().any(|field| field.id == step.id) {
            match &mut step.action {
                Action::Type { text, adds, .. } => (*text, *adds) = (old_value(step.id), None),
                Action::Tick { state, .. } => *state = old_value(step.id),
                Action::Choose { options, .. } => *options = vec![old_value(step.id)],
                _ => {}
            }
            step.when.push(Condition::Filled);
            step.settle_value();
        }
        step.identity.retain(|field| !field.value.inputs().any(is_set));
        step.expect.shows = Template::default();
        step.expect.dialogs.iter_mut().for_each(|dialog| loosen(&mut dialog.message));
        let Some(write) = &mut step.write else { continue };
        write.confirmations.iter_mut().chain(&mut write.besides).for_each(loosen);
        for request in &mut write.requests {
            request.fields.retain_mut(|field| {
                let Meaning::Input { value } = &mut field.meaning else { return true };
                let mut entering =
                    fields.iter().filter(|step| step.action.values() == std::slice::from_ref(value));
                match (entering.next(), entering.next()) {
                    (Some(only), None) => *value = old_value(only.id),
                    // The page respells this one, so only the field itself can be read back.
                    (one, _) => return one.is_none() && !value.inputs().any(is_set),
                }
                true
            });
        }
    }
    back.outcomes.iter_mut().for_each(|outcome| loosen(&mut outcome.message));
    back
}
