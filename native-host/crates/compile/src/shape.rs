//! Explains a demonstrated write field by field, for the request guard.

use mimic_judge::route;
use mimic_shared::protocol::page::State;
use mimic_shared::request::{Request, names_act};
use mimic_shared::template::Template;
use mimic_shared::text::{as_tick, has_digit, has_phrase, overlap, same_label};
use mimic_shared::trace::{References, is_of_page};
use mimic_shared::wording;
use mimic_shared::workflow::{Meaning, RequestField, RequestShape, Route, StepId};

use super::bind::Row;
use super::timeline::{Exchange, Moment};

/// Something typed for the site to keep.
pub struct Entry {
    pub text: String,
    pub template: Template,
    /// The field's name and label.
    pub called: String,
}

/// The ids that a step's record, option or page carried.
pub struct Source {
    pub step: StepId,
    pub references: References,
    /// Whether the step picked a record or an option.
    pub picks: bool,
    /// Whether that can be another one for the next row.
    pub varies: bool,
    /// The `name` of its control.
    pub field: String,
    /// The name of the button that it pressed.
    pub pressed: String,
}

/// What the steps up to a write put in.
#[derive(Default)]
pub struct Provenance {
    pub entries: Vec<Entry>,
    pub sources: Vec<Source>,
    /// The cells that went into an address, and their text there.
    pub addressed: Vec<(Template, String)>,
    /// The names of the fields that forms have shown.
    pub form_fields: Vec<String>,
}

fn same(typed: &str, sent: &str) -> bool {
    State::Text(typed.to_owned()).survives_as(&State::Text(sent.to_owned()))
}

impl Provenance {
    pub fn note_form(&mut self, moment: &Moment) {
        let Some(sighting) = moment.sighting() else { return };
        let untouched = sighting.untouched.iter().map(|(_, field)| field);
        for field in untouched.chain(moment.enters().then_some(sighting)) {
            let names = [field.control.attribute("name").to_owned(), field.control.label()];
            self.form_fields.extend(names.into_iter().filter(|name| !name.is_empty()));
        }
    }

    fn is_form_field(&self, name: &str) -> bool {
        self.form_fields.iter().any(|own| same_label(own, name))
    }

    /// A field of the form holds data, even if it is called `method` or `action`.
    pub fn operation_of(&self, request: &Request) -> Option<String> {
        let is_data = |(name, value): &(String, String)| {
            names_act(name)
                && request.operation.as_ref().is_none_or(|operation| operation == value)
                && (self.is_form_field(name) || self.entries.iter().any(|entry| entry.text == *value))
        };
        if request.fields.iter().any(is_data) {
            Some(route::ANY_OPERATION.to_owned())
        } else {
            request.operation.clone()
        }
    }

    /// Whether a segment of a path is a record's id.
    pub fn is_reference(&self, segment: &str, row: &Row) -> bool {
        let is_slug = !segment.is_empty() && row.cells.iter().any(|cell| same_label(&cell.text, segment));
        let carried = |(place, value): (&String, &String)| {
            value == segment && (place.contains("@data-") || place.contains("@value")) && !place.contains('/')
        };
        is_slug || self.sources.iter().any(|source| source.picks && source.references.iter().any(carried))
    }

    /// `row` holds the columns that the workflow uses.
    pub fn shape(&self, exchange: &Exchange, route: Route, row: &Row, accepted: bool) -> RequestShape {
        let sent = route::fields(&exchange.request);
        let varies = |name: &str| {
            name.strip_prefix('/')
                .and_then(|place| route.path.split('/').nth(place.parse().ok()?))
                .is_none_or(|segment| segment == "*")
        };
        let mut fields: Vec<RequestField> = Vec::new();
        for (name, value) in sent.iter().filter(|(name, value)| !value.trim().is_empty() && varies(name)) {
            // An id that the sheet itself gave outranks the page's address, which may have been redirected.
            let own = self
                .addressed
                .iter()
                .find(|(_, id)| id == value && (name.starts_with('/') || wording::names_id(name)));
            let own = own.map(|(template, _)| Meaning::Input { value: template.clone() });
            let meaning = own
                .or_else(|| self.entered(name, value, &sent))
                .or_else(|| self.referenced(name, value, &sent, row))
                .or_else(|| {
                    let telling = value.len() >= 4 && !name.starts_with('?');
                    let (cell, spelling) = row
                        .whole(value, name)
                        .into_iter()
                        .find(|(_, spelling)| telling && spelling.is_whole())?;
                    Some(Meaning::Input { value: Template::input(&cell.column, spelling.format) })
                });
            let constant = || {
                (names_act(name) && !self.is_form_field(name) && value.len() <= 60 && !has_digit(value))
                    .then(|| Meaning::Constant { value: value.clone() })
            };
            let field = meaning
                .or_else(constant)
                .or_else(|| self.echo(name, value))
                .map(|meaning| RequestField { name: name.clone(), meaning });
            fields.extend(field.filter(|field| !fields.contains(field)));
        }
        let redirect = exchange
            .redirect
            .as_ref()
            .map(|url| route::pattern(route::path_of(url), |segment| self.is_reference(segment, row)));
        RequestShape {
            route,
            fields,
            status: exchange.status.filter(|_| accepted),
            redirect: redirect.filter(|_| accepted),
            ..RequestShape::default()
        }
    }

    /// What a button seems to have set: one of its own words, or a switch that would make the write another act.
    fn echo(&self, name: &str, value: &str) -> Option<Meaning> {
        let own = self
            .sources
            .iter()
            .rev()
            .find(|source| value.len() <= 60 && !has_digit(value) && has_phrase(&source.pressed, value));
        let is_switch = as_tick(value).is_some() && wording::switches_act(name);
        let source = own.or(self.sources.last().filter(|_| is_switch))?;
        let is_label = source.field == name && source.pressed == value;
        Some(Meaning::Echo { step: source.step, value: (!is_label).then(|| value.to_owned()) })
    }

    /// Equal values are told apart by their names. Where that fails, a short one stays unexplained.
    fn entered(&self, name: &str, value: &str, sent: &[(String, String)]) -> Option<Meaning> {
        let fitting: Vec<&Entry> = self.entries.iter().filter(|entry| same(&entry.text, value)).collect();
        let rivals = || sent.iter().filter(|(other, sent)| other != name && same(value, sent));
        let named =
            fitting.iter().map(|entry| (overlap(&entry.called, name), entry)).filter(|(likeness, entry)| {
                *likeness > 0.0 && rivals().all(|(other, _)| overlap(&entry.called, other) <= *likeness)
            });
        let alone = || {
            fitting.first().filter(|first| {
                fitting.iter().all(|entry| entry.template == first.template)
                    && (rivals().count() == 0 || value.len() > 6)
            })
        };
        let entry = named.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entry)| entry).or_else(alone)?;
        Some(Meaning::Input { value: entry.template.clone() })
    }

    fn referenced(&self, name: &str, value: &str, sent: &[(String, String)], row: &Row) -> Option<Meaning> {
        let places = |source: &Source, of_page: bool| -> Vec<String> {
            let usable = |place: &String| {
                let in_address = is_of_page(place)
                    || place.contains("href")
                    || place.contains("action/")
                    || place.contains("@id");
                is_of_page(place) == of_page
                    && (has_digit(value) || !in_address || wording::names_id(name) || name.starts_with('/'))
            };
            source
                .references
                .iter()
                .filter(|(place, found)| *found == value && usable(place))
                .map(|(place, _)| place.clone())
                .collect()
        };
        let names_field = |source: &Source, name: &str| {
            source.field == name || source.references.keys().any(|place| place.ends_with(&format!(":{name}")))
        };
        let picks =
            || self.sources.iter().rev().filter(|source| source.picks && !places(source, false).is_empty());
        let picked = picks().find(|source| names_field(source, name)).or_else(|| {
            picks().find(|source| {
                source.field.is_empty() || !sent.iter().any(|(other, _)| *other == source.field)
            })
        });
        let (source, places) = match picked {
            Some(source) => (source, places(source, false)),
            None => self
                .sources
                .last()
                .map(|source| (source, places(source, true)))
                .filter(|(_, places)| !places.is_empty() && has_digit(value))?,
        };
        let is_sure = |name: &str| {
            name.starts_with('/')
                || names_field(source, name)
                || (wording::names_id(name) && has_digit(value))
        };
        let spells_cell = row.cells.iter().any(|cell| same_label(&cell.text, value));
        let sure = is_sure(name) || (value.len() >= 4 && (has_digit(value) || spells_cell));
        let chance = !source.varies
            || as_tick(value).is_some()
            || sent.iter().any(|(other, sent)| sent == value && is_sure(other));
        // A small id can equal the user's own or a tenant's, which then stays the same in every row.
        let shared = value.len() < 4
            && !names_field(source, name)
            && sent.iter().filter(|(_, sent)| sent == value).count() > 1;
        (sure || !chance).then(|| Meaning::Reference {
            step: source.step,
            places,
            or: (!sure || shared).then(|| value.to_owned()),
        })
    }
}
