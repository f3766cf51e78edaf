//! What a field held before the person changed it is the demonstrated record's own. It must never become a
//! constant that every other record gets.

use mimic_shared::control::{Control, PICKERS};
use mimic_shared::format::Format;
use mimic_shared::protocol::page::State;
use mimic_shared::template::{Part, Template};
use mimic_shared::text::{clip, tidy};
use mimic_shared::trace::{Gesture, Held, Sighting};
use mimic_shared::workflow::{Action, Edge, NoteKind, Step};

use super::draft::Draft;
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

impl Draft {
    /// Whether the steps so far, or this one, pick one record out of many.
    fn is_in_record(&self, action: &Action) -> bool {
        let mut workflow = self.workflow.clone();
        workflow.steps.push(Step::new(self.next_id(), action.clone()));
        !self.keys().cells.is_empty() || workflow.updates(workflow.steps.len() - 1)
    }

    /// Whether the row's cells make up all of the text, but for punctuation.
    fn is_from_row(&self, text: &str) -> bool {
        !self.row.whole(text, "").is_empty()
            || !self.row.within(text, "").wording().contains(char::is_alphanumeric)
    }

    /// The text that was added to the field's own, unless the row explains the whole of `value`.
    pub fn added<'a>(&self, value: &'a str, sighting: &Sighting, index: usize) -> Option<(Edge, &'a str)> {
        let (edge, added) = addition(value, sighting).filter(|_| !self.sign_in.contains(&index))?;
        let replaced = sighting.held.as_ref().is_some_and(|held| held.replaced);
        let is_whole = if self.invented.is_some() {
            replaced
        } else {
            !self.row.whole(value, "").is_empty() || (replaced && self.is_from_row(value))
        };
        // A 0 typed after a 1 makes ten, and is no suffix for other numbers.
        let is_figure = value.chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
            && self.invented.is_none()
            && !self.is_from_row(added);
        (!is_whole && !is_figure).then_some((edge, added))
    }

    /// Cells are trimmed, so the space around an addition is the step's own.
    pub fn typed_addition(&mut self, added: &str, label: &str, called: &str, index: usize) -> Template {
        let core = added.trim();
        let (before, after) = added.split_once(core).unwrap_or_default();
        let bound = match self.invented.as_ref().and_then(|invented| invented.get(&index)) {
            Some(input) => Template::input(input, Format::Text),
            None => self.bound(core, label, called),
        };
        if !bound.is_bound() {
            let core = clip(core, 80);
            self.note(NoteKind::Constant, format!("Every row adds \"{core}\" to \"{label}\"."));
        }
        let space = |text: &str| [Part::Text(text.to_owned())];
        space(before).into_iter().chain(bound.parts().iter().cloned()).chain(space(after)).collect()
    }

    /// Whether the field was only given what it held, and no column says that other records should change.
    pub fn only_restores(&self, gesture: &Gesture, sighting: &Sighting, action: &Action) -> bool {
        let is_same = match (gesture, sighting.held.as_ref().map(|held| &held.state)) {
            (Gesture::Type { value }, Some(State::Text(own))) => tidy(value) == tidy(own),
            (Gesture::Choose { labels }, Some(State::Chosen(own))) => labels == own,
            (Gesture::Tick { on }, Some(State::Ticked(own))) => on == own,
            _ => false,
        };
        if !is_same || sighting.searches || !self.is_in_record(action) {
            return false;
        }
        let keys = self.keys();
        let is_key = |input: &str| keys.cells.iter().any(|key| key.column == input);
        action.values().iter().all(|value| value.as_input().is_none() && value.inputs().all(is_key))
    }

    /// Whether the person changed a part of the record's own text, and the step would give every record the rest.
    pub fn edits_inside(&self, gesture: &Gesture, sighting: &Sighting, action: &Action) -> bool {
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
            && self.is_in_record(action)
    }
}
