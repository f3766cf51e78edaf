//! What a field held before the person changed it is the demonstrated record's own. It must never become a
//! constant that every other record gets.

use mimic_shared::control::{Control, PICKERS};
use mimic_shared::protocol::page::State;
use mimic_shared::text::tidy;
use mimic_shared::trace::{Gesture, Held, Sighting};
use mimic_shared::workflow::{Action, Edge, Step, Workflow};

use super::binder::Binder;
use super::building::next_id;
use super::timeline::{Deed, Moment};

/// So many characters in common are no coincidence.
const TELLING: usize = 6;

/// The text that the field held, if it says anything and is the kind that one adds to.
fn own_text(sighting: &Sighting) -> Option<(&str, bool)> {
    let Some(Held { state: State::Text(own), replaced }) = &sighting.held else { return None };
    let is_prose = !sighting.searches && !is_set_whole(&sighting.control);
    (is_prose && own.contains(char::is_alphanumeric)).then_some((own, *replaced))
}

fn is_set_whole(control: &Control) -> bool {
    let kind = control.attribute("type");
    kind == "number" || PICKERS.contains(&kind) || matches!(&*control.role, "slider" | "spinbutton")
}

/// What `value` has at one edge of the field's own text.
pub fn addition<'a>(value: &'a str, sighting: &Sighting) -> Option<(Edge, &'a str)> {
    let (own, replaced) = own_text(sighting)?;
    let after = value.strip_prefix(own).or_else(|| value.strip_prefix(own.trim_end()));
    let (edge, added) =
        after.map(|added| (Edge::End, added)).or_else(|| Some((Edge::Start, value.strip_suffix(own)?)))?;
    let (left, right) = if edge == Edge::End { (own, added) } else { (added, own) };
    // Somebody who types "Anna" over "Ann" hasn't added to it.
    let splits_word = left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric);
    let is_edit = added.trim().is_empty() || (replaced && splits_word);
    (!is_edit).then_some((edge, added))
}

/// Typing at both edges of a field is two additions.
pub fn one_edge_each(moment: Moment) -> Vec<Moment> {
    let Deed::Gesture(Gesture::Type { value }, sighting) = &moment.deed else { return vec![moment] };
    let Some((own, false)) = own_text(sighting) else { return vec![moment] };
    let Some(at) = value.find(own).filter(|at| *at > 0 && !value.ends_with(own)) else { return vec![moment] };
    let halfway = value[..at + own.len()].to_owned();
    let held = Some(Held { state: State::Text(halfway.clone()), replaced: false });
    let rest = Deed::Gesture(
        Gesture::Type { value: value.clone() },
        Box::new(Sighting { held, ..(**sighting).clone() }),
    );
    let start = Deed::Gesture(Gesture::Type { value: halfway }, sighting.clone());
    vec![Moment::new(start, moment.at, &moment.url, moment.tab), Moment { deed: rest, ..moment }]
}

/// The longer of what the two texts have in common at their starts and at their ends.
fn common_edge<'a>(own: &'a str, value: &str) -> &'a str {
    let same = |(a, b): &(char, char)| a == b;
    let start: usize = own.chars().zip(value.chars()).take_while(same).map(|(c, _)| c.len_utf8()).sum();
    let end: usize =
        own.chars().rev().zip(value.chars().rev()).take_while(same).map(|(c, _)| c.len_utf8()).sum();
    if start >= end { &own[..start] } else { &own[own.len() - end..] }
}

/// Whether the steps so far, or this one, pick one record out of many.
fn is_in_record(workflow: &Workflow, binder: &Binder, action: &Action) -> bool {
    let mut with_step = workflow.clone();
    with_step.steps.push(Step::new(next_id(workflow), action.clone()));
    !binder.keys(workflow).cells.is_empty() || with_step.updates(workflow.steps.len())
}

/// Whether the row's cells make up all of the text, but for punctuation.
fn is_from_row(binder: &Binder, text: &str) -> bool {
    !binder.row.whole(text, "").is_empty()
        || !binder.row.within(text, "").wording().contains(char::is_alphanumeric)
}

/// The text that was added to the field's own, unless the row explains the whole of `value`.
pub fn added<'a>(
    binder: &Binder,
    value: &'a str,
    sighting: &Sighting,
    index: usize,
) -> Option<(Edge, &'a str)> {
    let (edge, added) = addition(value, sighting).filter(|_| !binder.signs_in(index))?;
    let replaced = sighting.held.as_ref().is_some_and(|held| held.replaced);
    let is_whole = if binder.has_sheet_row() {
        !binder.row.whole(value, "").is_empty() || (replaced && is_from_row(binder, value))
    } else {
        replaced
    };
    // A 0 typed after a 1 makes ten, and is no suffix for other numbers.
    let is_figure = value.chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
        && binder.has_sheet_row()
        && !is_from_row(binder, added);
    (!is_whole && !is_figure).then_some((edge, added))
}

/// Whether the field was only given what it held, and no column says that other records should change.
pub fn only_restores(
    workflow: &Workflow,
    binder: &Binder,
    gesture: &Gesture,
    sighting: &Sighting,
    action: &Action,
) -> bool {
    let is_same = match (gesture, sighting.held.as_ref().map(|held| &held.state)) {
        (Gesture::Type { value }, Some(State::Text(own))) => tidy(value) == tidy(own),
        (Gesture::Choose { labels }, Some(State::Chosen(own))) => labels == own,
        (Gesture::Tick { on }, Some(State::Ticked(own))) => on == own,
        _ => false,
    };
    if !is_same || sighting.searches || !is_in_record(workflow, binder, action) {
        return false;
    }
    let keys = binder.keys(workflow);
    let is_key = |input: &str| keys.cells.iter().any(|key| key.column == input);
    action.values().iter().all(|value| value.as_input().is_none() && value.inputs().all(is_key))
}

/// Whether the person changed a part of the record's own text, and the step would give every record the rest.
pub fn edits_inside(
    workflow: &Workflow,
    binder: &Binder,
    gesture: &Gesture,
    sighting: &Sighting,
    action: &Action,
) -> bool {
    let (Gesture::Type { value }, Action::Type { text, adds: None, .. }, Some((own, false))) =
        (gesture, action, own_text(sighting))
    else {
        return false;
    };
    let kept = tidy(common_edge(own, value));
    let is_fixed = |word: &str| text.wording().contains(word);
    tidy(own) != tidy(value)
        && kept.chars().count() >= TELLING
        && kept.split(' ').filter(|word| is_fixed(word)).map(|word| word.chars().count()).sum::<usize>()
            >= TELLING
        && is_in_record(workflow, binder, action)
}
