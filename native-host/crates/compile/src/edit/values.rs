//! Changes what a step enters, and keeps the guard and the checks in step with it.

use anyhow::{Context, Result, anyhow, bail, ensure};
use mimic_shared::format::Format;
use mimic_shared::record::KeyField;
use mimic_shared::template::{Part, Template, Values};
use mimic_shared::text::{as_tick, clip, has_digit, overlap};
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Condition, Each, Meaning, Note, NoteKind, Step, Target, Workflow};

use super::{dating, syntax};

const MAX_TEXT: usize = 100_000;

/// The one value that the step enters.
pub(super) fn value_mut(action: &mut Action) -> Option<&mut Template> {
    match action {
        Action::Tick { target, .. } if target.control.role.ends_with("radio") => None,
        Action::Type { text: value, .. }
        | Action::Tick { state: value, .. }
        | Action::PickDate { date: value, .. } => Some(value),
        Action::Choose { options, .. } => match &mut options[..] {
            [only] => Some(only),
            _ => None,
        },
        _ => None,
    }
}

/// What says which record or option the step picks, if no column does.
fn pick_mut(target: &mut Target) -> Option<&mut Template> {
    let is_option = target.control.role == "option" || target.control.role.ends_with("radio");
    let is_free = target.key_inputs().next().is_none();
    match target.records.last_mut().map(|record| &mut record.fields[..]) {
        Some([only]) => Some(&mut only.value),
        None if is_option => Some(&mut target.control.name),
        _ => None,
    }
    .filter(|_| is_free)
}

pub fn text_of(step: &Step) -> Option<String> {
    let mut action = step.action.clone();
    let is_text = matches!(action, Action::Type { .. } | Action::Choose { .. });
    let is_plain =
        |value: &&mut Template| !value.parts().iter().any(|part| matches!(part, Part::Varies { .. }));
    value_mut(&mut action).filter(|_| is_text).filter(is_plain).map(|value| syntax::write(value))
}

pub fn constant_of(step: &Step) -> Option<String> {
    let mut action = step.action.clone();
    let value = value_mut(&mut action).filter(|value| !value.is_bound()).map(|value| value.to_string());
    value.or_else(|| pick_mut(action.target_mut()?).map(|pick| pick.to_string())).filter(|_| !step.signs_in())
}

fn searches(step: &Step) -> bool {
    step.action.target().is_some_and(|Target { control, .. }| {
        control.role == "searchbox" || wording::searches(&control.label())
    })
}

/// Whether the value that `step` enters also names the record, or is entered by another step.
pub(super) fn is_shared(workflow: &Workflow, step: &Step, value: &Template) -> bool {
    let others = || workflow.steps.iter().filter(|other| other.id != step.id);
    let names_record = others()
        .flat_map(|other| other.action.targets())
        .flat_map(Target::key_inputs)
        .chain(workflow.start.path.inputs())
        .any(|key| Some(key) == value.as_input());
    names_record || others().flat_map(|other| other.action.values()).any(|own| own.is_like(value))
}

/// `new` in place of a copy of the old value. Where one whole cell takes over from another, the copy keeps its spelling.
fn respelled(copy: &Template, old: &Template, new: &Template) -> Template {
    match (copy.parts(), old.parts(), new.parts()) {
        (
            [Part::Input { format, .. }],
            [Part::Input { format: spelled, .. }],
            [Part::Input { input, format: same }],
        ) if format.is_whole() && same == spelled => Template::input(input, format.clone()),
        _ => new.clone(),
    }
}

/// Makes what is expected of the site follow a value that `step` entered. `new` is `None` if it enters none now.
pub(super) fn follow(workflow: &mut Workflow, step: &Step, old: &Template, new: Option<&Template>) {
    // What is looked for is checked by what is found.
    let Some(control) = step.action.target().map(|target| &target.control).filter(|_| !searches(step)) else {
        return;
    };
    let is_old = |template: &Template| template.is_like(old);
    let is_shared = is_shared(workflow, step, old);
    let called = format!("{} {}", control.label(), control.attribute("name"));
    let place = workflow.steps.iter().position(|other| other.id == step.id).unwrap_or(0);
    // Says whether anything was taken away.
    let follow_in = |fields: &mut Vec<KeyField>| {
        let before = fields.len();
        fields.retain_mut(|field| {
            is_shared
                || !is_old(&field.value)
                || new.map(|new| field.value = respelled(&field.value, old, new)).is_some()
        });
        fields.len() < before
    };
    for later in &mut workflow.steps[place..] {
        // A value that is read back is no key, but the page's only key must stay.
        if later.id != step.id
            && later.write.is_some()
            && later.identity.iter().any(|field| !is_old(&field.value))
        {
            follow_in(&mut later.identity);
        }
        let Some(write) = &mut later.write else { continue };
        write
            .confirmations
            .retain(|said| is_shared || !said.inputs().any(|input| old.inputs().any(|own| own == input)));
        for request in &mut write.requests {
            request.fields.retain_mut(|field| match &mut field.meaning {
                Meaning::Input { value }
                    if is_old(value) && (!is_shared || overlap(&called, &field.name) > 0.0) =>
                {
                    new.map(|new| *value = respelled(value, old, new)).is_some()
                }
                _ => true,
            });
        }
    }
    // What is left of a check might pass without the row's having been saved.
    workflow.check.take_if(|check| {
        follow_in(&mut check.fields) | check.item.as_mut().is_some_and(|item| follow_in(&mut item.fields))
    });
}

/// Drops the inputs that nothing uses any more, and the notes that no longer hold.
pub(super) fn tidy_up(workflow: &mut Workflow) {
    let mut used = crate::building::used(workflow);
    for step in &workflow.steps {
        used.extend(step.when.iter().filter_map(Condition::input).map(str::to_owned));
        match (&step.action, &step.each) {
            (Action::TypeSecret { secret: name, .. }, _) | (_, Some(Each::Value(name))) => {
                used.push(name.clone());
            }
            (Action::Read { reading, .. }, _) => used.push(reading.name.clone()),
            _ => {}
        }
    }
    used.extend(workflow.group_by.clone());
    let unused = workflow
        .inputs
        .extract_if(.., |input| !used.contains(&input.name))
        .filter(|input| !input.secret && input.source.is_none());
    workflow.notes.extend(unused.map(|input| Note {
        kind: NoteKind::UnusedColumn,
        step: None,
        message: crate::unused(&input.name),
    }));
    if !workflow.writes() {
        workflow.check = None;
    }
    let ids: Vec<_> = workflow.steps.iter().map(|step| step.id).collect();
    for step in workflow.steps.iter_mut().filter(|step| step.rival_conditions().next().is_some()) {
        if step.relies_on_mut().iter().any(|id| !ids.contains(id)) {
            step.settle_conditions();
        }
    }
    let steps = &workflow.steps;
    workflow.notes.retain(|note| {
        note.kind != NoteKind::NoCheck && note.step.is_none_or(|id| steps.iter().any(|step| step.id == id))
    });
    workflow.notes.extend(crate::no_check(workflow));
    crate::same_record::reconsider(workflow);
}

/// Says again whether every row gets the same from the step.
pub(super) fn renote(workflow: &mut Workflow, place: usize) {
    let step = &workflow.steps[place];
    workflow.notes.retain(|note| {
        note.step != Some(step.id)
            || !matches!(note.kind, NoteKind::Constant | NoteKind::Pinned | NoteKind::Ambiguous)
    });
    let note = constant_of(step).zip(step.action.target()).map(|(constant, target)| {
        let message = if step.action.adds().is_some() {
            format!("Every row adds \"{}\" to \"{}\".", clip(constant.trim(), 80), target.control.label())
        } else if value_mut(&mut step.action.clone()).is_some() {
            format!("Every row gets \"{}\" in \"{}\".", clip(&constant, 80), target.control.label())
        } else {
            format!("Every row picks \"{}\", because no column says which.", clip(&constant, 80))
        };
        Note { kind: NoteKind::Constant, step: Some(step.id), message }
    });
    workflow.notes.extend(note);
}

fn enter(workflow: &mut Workflow, place: usize, new: &Template, history: &[Workflow]) -> Result<()> {
    let step = workflow.steps[place].clone();
    let new = dating::as_before(&step, new, history);
    let is_first_use =
        |input: &&str| workflow.steps.iter().all(|step| step.action.inputs().all(|used| used != *input));
    let fresh =
        new.as_input().filter(is_first_use).filter(|input| new == Template::input(input, Format::Text));
    let old = std::mem::replace(
        value_mut(&mut workflow.steps[place].action).context("That step enters no text.")?,
        new.clone(),
    );
    workflow.steps[place].settle_value();
    if old != new {
        follow(workflow, &step, &old, Some(&new));
        renote(workflow, place);
    }
    if let Some((input, constant)) = fresh.zip(old.as_text()) {
        crate::dates::learn(workflow, input, constant, &[]);
    }
    tidy_up(workflow);
    Ok(())
}

/// Where one column takes over from another that was equal to it, it is a date or an amount as that one was.
fn take_over(workflow: &mut Workflow, old: &Template, new: &Template) -> Template {
    let ([Part::Input { input: from, format }], [Part::Input { input: to, format: own }]) =
        (old.parts(), new.parts())
    else {
        return new.clone();
    };
    let earlier = workflow
        .inputs
        .iter()
        .find(|input| input.name == *from && from != to && format.is_whole() && own.is_whole())
        .cloned();
    let is_used = crate::building::used(workflow).contains(to);
    let Some((earlier, input)) = earlier.zip(workflow.inputs.iter_mut().find(|input| input.name == *to))
    else {
        return new.clone();
    };
    if !is_used {
        (input.amount, input.undecided, input.example) = (earlier.amount, earlier.undecided, earlier.example);
    }
    if matches!((format, own), (Format::Date { .. }, Format::Text)) {
        Template::input(to, format.clone())
    } else {
        new.clone()
    }
}

/// Gives a step another reading of what it enters or picks.
pub(super) fn change(workflow: &mut Workflow, place: usize, new: &Template) -> Result<()> {
    let step = workflow.steps[place].clone();
    let old = step.value().context("That step enters and picks nothing.")?;
    for column in new.inputs() {
        if workflow.inputs.iter().all(|input| input.name != column) {
            syntax::input(workflow, column)?;
        }
    }
    let new = &take_over(workflow, old, new);
    let is_entered =
        step.action.values().contains(old) || step.expect.dialogs.iter().any(|dialog| dialog.text == *old);
    let opens_list = workflow
        .steps
        .get(place + 1)
        .is_some_and(|next| !next.is_field() && next.value().is_some_and(|pick| pick.is_like(old)));
    if is_entered {
        follow(workflow, &step, old, Some(new));
    }
    if !is_entered || searches(&step) || opens_list {
        // What is found by a value is known by it from there on.
        let entered: Vec<Vec<Template>> =
            workflow.steps.iter().map(|step| step.action.values().to_vec()).collect();
        let check = workflow.check.iter_mut().flat_map(|check| {
            check.item.iter_mut().flat_map(|item| &mut item.fields).chain(&mut check.fields)
        });
        let later = workflow.steps[place..]
            .iter_mut()
            .zip(&entered[place..])
            .flat_map(|(step, own)| step.templates_mut().into_iter().skip(own.len()));
        let is_shared = entered
            .iter()
            .enumerate()
            .any(|(at, own)| at != place && own.iter().any(|value| value.is_like(old)));
        let reach = if is_shared || !old.is_bound() {
            step.clone().templates_mut().len() - entered[place].len()
        } else {
            usize::MAX
        };
        for template in later
            .chain(check.map(|field| &mut field.value))
            .take(reach)
            .filter(|template| template.is_like(old))
        {
            *template = respelled(template, old, new);
        }
    }
    let own = &mut workflow.steps[place];
    let prompts = own.expect.dialogs.iter_mut().map(|dialog| &mut dialog.text);
    value_mut(&mut own.action)
        .into_iter()
        .chain(prompts)
        .filter(|value| *value == old)
        .for_each(|value| value.clone_from(new));
    own.settle_value();
    renote(workflow, place);
    tidy_up(workflow);
    Ok(())
}

pub fn retype(workflow: &mut Workflow, place: usize, text: &str, history: &[Workflow]) -> Result<()> {
    ensure!(text.len() <= MAX_TEXT, "A step's text can have at most {MAX_TEXT} characters.");
    let step = workflow.steps[place].clone();
    ensure!(text_of(&step).is_some(), "Step {} has no text to edit.", place + 1);
    let new = syntax::parse(workflow, &text.replace("\r\n", "\n"), step.action.values()[0].parts())?;
    enter(workflow, place, &new, history)
}

pub fn bind(workflow: &mut Workflow, place: usize, column: &str, history: &[Workflow]) -> Result<()> {
    let constant = constant_of(&workflow.steps[place])
        .with_context(|| format!("Step {} has no fixed value.", place + 1))?;
    let (input, part) = syntax::column_or_part(workflow, column)?;
    let action = &mut workflow.steps[place].action;
    let label = part.clone().unwrap_or(if has_digit(&constant) { Format::Text } else { Format::Name });
    if value_mut(action).is_some_and(|value| !value.is_bound()) {
        let format = if matches!(action, Action::Choose { .. }) { label } else { part.unwrap_or_default() };
        // The space that parts an addition from the field's own text stays.
        let spaces = constant.split_once(constant.trim()).filter(|_| action.adds().is_some());
        let (before, after) = spaces.unwrap_or_default();
        let parts = [Part::Text(before.into()), Part::Input { input, format }, Part::Text(after.into())];
        return enter(workflow, place, &parts.into_iter().collect(), history);
    }
    let target = action.target_mut().context("That step picks nothing.")?;
    if let Some(pick) = pick_mut(target) {
        *pick = Template::input(&input, label.clone());
    }
    if target.control.name.as_text() == Some(&constant) {
        target.control.name = Template::input(&input, label);
    }
    // Those were the demonstrated pick's own.
    target.control.attributes.retain(|name, _| name == "type" || name == "name");
    (target.control.twin, target.alternatives, target.neighbours) = Default::default();
    workflow.notes.retain(|note| note.kind != NoteKind::SameRecord);
    renote(workflow, place);
    Ok(())
}

/// Gives every row `text` wherever it had the input.
pub fn fix(workflow: &mut Workflow, input: &str, text: &str) -> Result<()> {
    ensure!(workflow.columns().any(|known| known == input), "The workflow has no input \"{input}\".");
    ensure!(text.len() <= MAX_TEXT, "A value can have at most {MAX_TEXT} characters.");
    let uses = |step: &Step| step.action.inputs().any(|used| used == input);
    let text = &*dating::constant(workflow, input, text.trim())?;
    ensure!(
        !text.is_empty() || !workflow.key_inputs().contains(input),
        "{input} says which record is meant, so it can't be empty."
    );
    for (step, number) in workflow.steps.iter().zip(1..) {
        match &step.action {
            _ if step.when.iter().any(|condition| condition.input() == Some(input))
                || step.each == Some(Each::Value(input.to_owned())) =>
            {
                bail!("{input} decides how step {number} is taken, so it must come from the sheet.")
            }
            Action::Upload { .. } if uses(step) => bail!("Only a row can name a file."),
            Action::Tick { state, .. } if state.as_input() == Some(input) => {
                ensure!(as_tick(text).is_some(), "{input} must be yes or no.");
            }
            _ => {}
        }
    }
    ensure!(
        workflow.group_by.as_deref() != Some(input),
        "{input} says which rows are one record, so it must come from the sheet."
    );
    let affected: Vec<usize> =
        (0..workflow.steps.len()).filter(|&place| uses(&workflow.steps[place])).collect();
    let values = Values::from([(input.to_owned(), text.to_owned())]);
    let fill = |template: &mut Template, escape: fn(&str) -> String| -> Result<()> {
        let part = |part: &Part| match part {
            Part::Input { input: name, .. } if name == input => Template::from_iter([part.clone()])
                .fill_escaped(&values, escape)
                .map(Part::Text)
                .map_err(|bad| anyhow!("{bad}")),
            other => Ok(other.clone()),
        };
        *template = template.parts().iter().map(part).collect::<Result<_>>()?;
        Ok(())
    };
    fill(&mut workflow.start.path, mimic_judge::route::escape)?;
    for step in &mut workflow.steps {
        if let Action::Open { address } | Action::Switch { address: Some(address), .. } = &mut step.action {
            fill(&mut address.path, mimic_judge::route::escape)?;
        }
    }
    workflow.templates_mut().into_iter().try_for_each(|template| fill(template, str::to_owned))?;
    for place in affected {
        renote(workflow, place);
    }
    tidy_up(workflow);
    Ok(())
}
