//! What a row takes from a page: values that are kept or pasted, ids for an address, and files.

use mimic_judge::route;
use mimic_shared::date::{Date, ISO};
use mimic_shared::format::Format;
use mimic_shared::output::{Notation, Reading};
use mimic_shared::template::{Part, Template};
use mimic_shared::text::has_digit;
use mimic_shared::trace::{Gesture, References, is_of_page};
use mimic_shared::workflow::{Action, Input, NoteKind, SavedFile, Source, Target};

use super::building::{note, used};
use super::draft::Draft;
use super::shape::Entry;
use super::spelling::Cell;
use super::timeline::Moment;
use super::which_row::fresh_name;
use crate::readings::Field;

impl Draft {
    fn fresh_input(&mut self, label: &str, source: Source) -> String {
        let columns = self.binder.row.cells.iter().map(|cell| cell.column.clone());
        let taken: Vec<String> =
            columns.chain(self.workflow.inputs.iter().map(|input| input.name.clone())).collect();
        let name = fresh_name(label, &taken);
        self.workflow.inputs.push(Input { name: name.clone(), source: Some(source), ..Input::default() });
        name
    }

    /// `later` are the moments after it. One that types the value gets what was read.
    pub fn read(&mut self, gesture: &Gesture, target: Target, later: &[Moment]) -> Action {
        let Gesture::Read { text, before, after, keep, entries } = gesture else {
            return Action::Print { target };
        };
        let mut name = keep.as_ref().map_or_else(|| target.control.name.wording(), |keep| keep.name.clone());
        let (before, after) = (self.binder.row.wording(before, true), self.binder.row.wording(after, true));
        if entries.is_none()
            && self.binder.row.whole(text, "").is_empty()
            && later.iter().any(|moment| moment.types(text))
        {
            name = self.fresh_input(if name.is_empty() { "Copied text" } else { &name }, Source::Read);
            self.binder.row.cells.push(Cell::new(&name, text));
        }
        let notation = keep.as_ref().and_then(|keep| {
            Notation::of(text, keep.kind).or_else(|| {
                note(
                    &mut self.workflow,
                    NoteKind::Ambiguous,
                    format!("\"{text}\" is not of the kind that you chose, so {name} is kept as text."),
                );
                None
            })
        });
        if keep.as_ref().is_some_and(|keep| keep.all) && entries.is_none() {
            note(
                &mut self.workflow,
                NoteKind::Ambiguous,
                format!("Mimic sees no list around \"{text}\", so {name} is that one value."),
            );
        }
        let reading = Reading {
            name,
            keep: keep.is_some(),
            notation: notation.unwrap_or_default(),
            before,
            after,
            entries: entries.clone(),
        };
        Action::Read { target, reading }
    }

    /// `shown` is how the field wrote the date.
    pub fn picked_date(&mut self, target: Target, date: &str, shown: &str, index: usize) -> Action {
        let called = format!("{} {}", target.control.label(), target.control.attribute("name"));
        let field = Field { called: called.clone(), ..Field::labelled(&target.control.label()) };
        let typed = self.binder.typed(&mut self.workflow, date, &field, index);
        let template = self.binder.as_date(typed);
        let layout = Date::parse(date, ISO).and_then(|date| date.layout_of(shown)).unwrap_or_default();
        for (text, to) in [(date, ISO), (shown, layout)].into_iter().filter(|(_, to)| !to.is_empty()) {
            let template = match template.parts() {
                [Part::Input { input, format: Format::Date { from, .. } }] => {
                    Template::input(input, Format::date(from, to))
                }
                _ if !template.is_bound() => text.into(),
                _ if to == ISO => template.clone(),
                _ => continue,
            };
            self.provenance.entries.push(Entry { text: text.to_owned(), template, called: called.clone() });
        }
        Action::PickDate { target, date: template, layout: layout.to_owned() }
    }

    /// An address with the ids that belong to the row's record taken from that record, or from `from`, the
    /// address that the row's steps had led to.
    pub fn with_ids(&mut self, path: &Template, from: Option<&str>) -> Template {
        let mut parts = Vec::new();
        for part in path.parts() {
            let Part::Text(text) = part else {
                parts.push(part.clone());
                continue;
            };
            for piece in text.split_inclusive(['/', '?', '&', '=', '#']) {
                let (id, mark) = piece.split_at(piece.trim_end_matches(['/', '?', '&', '=', '#']).len());
                let source = self.source_of(id, from).filter(|_| mark != "=");
                let input = |source| Part::Input {
                    input: self.fresh_input("record's id", source),
                    format: Format::Text,
                };
                parts.extend([
                    source.map_or_else(|| Part::Text(id.to_owned()), input),
                    Part::Text(mark.to_owned()),
                ]);
            }
        }
        parts.into_iter().collect()
    }

    fn source_of(&self, id: &str, from: Option<&str>) -> Option<Source> {
        let places = |references: &References| -> Vec<String> {
            references
                .iter()
                .filter(|(place, value)| *value == id && !is_of_page(place))
                .map(|(place, _)| place.clone())
                .collect()
        };
        let by_row = |step| {
            self.workflow.steps.iter().any(|own| {
                own.id == step
                    && own.action.target().is_some_and(|target| target.key_inputs().next().is_some())
            })
        };
        let picks = self.provenance.sources.iter().rev().filter(|source| source.picks && by_row(source.step));
        let led = from
            .filter(|_| !used(&self.workflow).is_empty())
            .map(|url| (None, places(&route::address_ids(url))));
        let mut sources = picks.map(|source| (Some(source.step), places(&source.references))).chain(led);
        let is_id =
            route::pattern(id, |_| false) == "*" || self.provenance.is_reference(id, &self.binder.row);
        sources
            .find(|(_, places)| is_id && !places.is_empty())
            .map(|(step, places)| Source::Id { step, places })
    }

    /// The site's own name for the file without its serial numbers, and with whatever tells one row's from another's.
    pub fn saved_file(&mut self, name: &str) -> SavedFile {
        let (stem, extension) = name.rsplit_once('.').filter(|(_, end)| end.len() <= 8).unwrap_or((name, ""));
        let stem = self
            .binder
            .calendar
            .dated(&mut self.workflow, &self.binder.row.wording(&stem.replace('_', " "), false));
        let general = |part: &Part| match part {
            Part::Text(text) => text
                .split([' ', '-'])
                .filter(|word| !word.is_empty() && !has_digit(word))
                .map(|word| Part::Text(word.to_owned()))
                .collect(),
            other => vec![other.clone()],
        };
        let mut parts: Vec<Part> = stem.parts().iter().flat_map(general).collect();
        let mut named: Vec<String> = stem.inputs().map(str::to_owned).collect();
        let keys = self.workflow.key_inputs();
        let steps = self.workflow.steps.iter().filter(|step| step.each.is_none());
        let entered = steps
            .flat_map(|step| step.action.values())
            .flat_map(Template::inputs)
            .filter(|_| !self.workflow.writes() || keys.is_empty());
        for input in keys.iter().copied().chain(entered) {
            let is_id = self
                .workflow
                .inputs
                .iter()
                .any(|own| own.name == input && matches!(own.source, Some(Source::Id { .. })));
            if !is_id && !named.iter().any(|other| other == input) {
                named.push(input.to_owned());
                parts.push(Part::Input { input: input.to_owned(), format: Format::Text });
            }
        }
        let spaced = parts.into_iter().flat_map(|part| [Part::Text(" ".to_owned()), part]).skip(1);
        SavedFile { name: spaced.collect(), extension: extension.to_lowercase() }
    }
}
