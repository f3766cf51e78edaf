//! Builds a workflow's steps from the merged moments, one after another.

use std::collections::HashMap;
use std::ops::Range;

use mimic_shared::control::Kind;
use mimic_shared::format::Format;
use mimic_shared::record::Field;
use mimic_shared::request::{Channel, Request, split_url};
use mimic_shared::template::Template;
use mimic_shared::text::{as_tick, clip, has_digit, overlap, same_label};
use mimic_shared::trace::{Gesture, Sighting, Tone};
use mimic_shared::workflow::{
    Action, Address, Condition, Expect, Input, Note, NoteKind, Route, Step, StepId, Target, Workflow, Write,
};

use super::bind::Row;
use super::merge::was_refused;
use super::shape::{Entry, Provenance, Source};
use super::target;
use super::timeline::{Deed, Moment};
use super::traffic::Traffic;
use crate::route;

#[derive(Default)]
pub struct Draft {
    pub workflow: Workflow,
    pub row: Row,
    /// With no sheet, the input that each typing moment stands for.
    pub invented: Option<HashMap<usize, String>>,
    pub sign_in: Range<usize>,
    pub provenance: Provenance,
    /// The fields of the records picked so far.
    pub picked: Vec<Field>,
    /// The columns that were searched for.
    searched: Vec<String>,
    /// The columns that were entered whole, with the element that got each.
    entered: Vec<(String, u32)>,
    steps_by_element: HashMap<u32, StepId>,
    /// Whether the last step led to a record that no page has confirmed yet.
    unconfirmed: bool,
}

impl Draft {
    pub fn new(
        workflow: Workflow,
        row: Row,
        invented: Option<HashMap<usize, String>>,
        sign_in: Range<usize>,
    ) -> Self {
        Self { workflow, row, invented, sign_in, ..Self::default() }
    }

    fn next_id(&self) -> StepId {
        self.workflow.steps.iter().map(|step| step.id).max().unwrap_or_default() + 1
    }

    fn note(&mut self, kind: NoteKind, message: String) {
        self.workflow.notes.push(Note { kind, step: Some(self.next_id()), message });
    }

    fn origin(&mut self, origin: &str) -> usize {
        let origins = &mut self.workflow.origins;
        origins.iter().position(|known| known == origin).unwrap_or_else(|| {
            origins.push(origin.to_owned());
            origins.len() - 1
        })
    }

    pub fn address(&mut self, url: &str) -> Address {
        let (origin, path) = split_url(url);
        let template = self
            .row
            .only(|cell| cell.text.len() > 2 || path.contains(&format!("/{}", cell.text)))
            .address(path);
        if template
            .wording()
            .split(['?', '/', '=', '&', ' '])
            .any(|piece| has_digit(piece) && route::pattern(piece, |_| false) == "*")
        {
            self.note(NoteKind::Pinned, format!("Every row opens {origin}{template}. If that address is one record's own, begin from a page that leads to any of them."));
        }
        self.unconfirmed |= template.is_bound();
        Address { origin: self.origin(origin), path: template }
    }

    pub fn route(&mut self, request: &Request) -> Route {
        let path = route::pattern(request.path(), |segment| self.provenance.is_reference(segment, &self.row));
        Route {
            method: request.method.clone(),
            origin: self.origin(request.origin()),
            path,
            operation: request.operation.clone(),
        }
    }

    /// The columns that say which record the steps so far are about.
    pub fn keys(&self) -> Row {
        let keys = self.workflow.key_inputs();
        self.row.only(|cell| keys.contains(&*cell.column) || self.searched.contains(&cell.column))
    }

    pub fn add(&mut self, moments: &[Moment], index: usize, traffic: &Traffic) {
        let moment = &moments[index];
        let id = self.next_id();
        let confirms = std::mem::take(&mut self.unconfirmed);
        let action = match &moment.deed {
            Deed::Open(url) => Action::Open { address: self.address(url) },
            Deed::Back => Action::Back,
            Deed::Reload => Action::Reload,
            Deed::Unrecordable(what) => {
                self.note(
                    NoteKind::Unrecordable,
                    format!(
                        "Mimic can't repeat {what}, so no row will run. Teach the task again without it."
                    ),
                );
                Action::Person { task: what.clone() }
            }
            Deed::Gesture(gesture, sighting) => {
                self.origin(split_url(&moment.url).0);
                let target = self.target(sighting, index, &moments[index..]);
                self.action(gesture, sighting, target, index)
            }
        };
        let in_record = action.target().is_some_and(|target| !target.records.is_empty());
        let identity = match moment.sighting() {
            Some(sighting) if (traffic.is_write || confirms) && !in_record && !sighting.searches => {
                let keys = self.keys();
                // A value that has left its field and stands on the page is being shown for confirmation.
                let shown_back = |column: &str| {
                    self.entered.iter().any(|(entered, element)| {
                        entered == column
                            && *element != sighting.element
                            && !sighting.holding.contains(element)
                    })
                };
                let typed_here = |column: &str| {
                    self.entered.iter().any(|(entered, _)| entered == column) && !shown_back(column)
                };
                let row = self.row.only(|cell| {
                    let is_key = keys.cells.iter().any(|key| key.column == cell.column);
                    is_key
                        || (!typed_here(&cell.column) && self.invented.is_none() && cell.is_distinctive())
                        || (traffic.is_write && shown_back(&cell.column))
                });
                target::identity(&sighting.context, &row)
            }
            _ => Vec::new(),
        };
        let when = self.sign_in.contains(&index).then_some(Condition::SignedOut);
        self.workflow.steps.push(Step {
            id,
            intent: String::new(),
            action,
            when,
            identity,
            expect: Expect::default(),
            write: None,
        });
        let expect = self.expect(moment, traffic);
        let write = traffic.is_write.then(|| self.write(moment, traffic));
        if let Some(step) = self.workflow.steps.last_mut() {
            (step.expect, step.write) = (expect, write);
        }
    }

    fn target(&mut self, sighting: &Sighting, index: usize, from_here: &[Moment]) -> Target {
        let saved_later = |moment: &Moment| match moment.gesture() {
            Some(Gesture::Type { value }) if !moment.searches() => vec![value.clone()],
            Some(Gesture::Choose { labels }) => labels.clone(),
            _ => Vec::new(),
        };
        let later: Vec<String> = from_here.iter().flat_map(saved_later).collect();
        let changed = self.row.only(|cell| {
            !self.searched.contains(&cell.column)
                && later.iter().any(|text| cell.spelled_as(text).is_some_and(|s| s.is_whole()))
        });
        let changed: Vec<String> = changed.cells.into_iter().map(|cell| cell.column).collect();
        let about: Vec<String> =
            self.picked.iter().filter(|field| field.title).map(|field| field.text.clone()).collect();
        let row = if self.sign_in.contains(&index) { &Row::default() } else { &self.row };
        let target = target::target(sighting, row, &changed, &about);

        let item = target
            .records
            .last()
            .and_then(|record| sighting.items.iter().find(|item| item.shape == record.shape));
        let mut references = item.map(|item| item.references.clone()).unwrap_or_default();
        references.extend(sighting.references.clone());
        let control = &sighting.control;
        let chooses = control.kind() == Kind::Select || control.role == "radio" || control.role == "option";
        let picks = item.is_some() || chooses || target.control.name.is_bound();
        self.provenance.sources.push(Source {
            step: self.next_id(),
            references,
            picks,
            field: control.attribute("name").to_owned(),
        });
        self.picked.extend(item.iter().flat_map(|item| item.fields.iter().cloned()));
        let bound = target.key_inputs().next().is_some();
        self.unconfirmed |= bound && control.kind() != Kind::Text;
        if !bound && (item.is_some() || matches!(control.role.as_str(), "option" | "radio")) {
            let pick = target
                .records
                .last()
                .map_or_else(|| control.label(), |record| record.fields[0].value.to_string());
            let kind = if item.is_some() { NoteKind::Pinned } else { NoteKind::Constant };
            self.note(
                kind,
                format!("Every row picks \"{}\", because no column says which.", clip(&pick, 80)),
            );
        }
        target
    }

    fn action(&mut self, gesture: &Gesture, sighting: &Sighting, target: Target, index: usize) -> Action {
        let control = &sighting.control;
        let called = format!("{} {}", control.label(), control.attribute("name"));
        if !sighting.searches && !matches!(gesture, Gesture::Click | Gesture::Press { .. }) {
            self.steps_by_element.insert(sighting.element, self.next_id());
        }
        let action = match gesture {
            Gesture::Click => Action::Click { target },
            Gesture::Press { key } => Action::Press { target, key: key.clone() },
            Gesture::TypeSecret => {
                let count = self.workflow.inputs.iter().filter(|input| input.secret).count();
                let secret =
                    if count == 0 { "password".to_owned() } else { format!("password_{}", count + 1) };
                self.workflow.inputs.push(Input {
                    name: secret.clone(),
                    secret: true,
                    example: String::new(),
                });
                Action::TypeSecret { target, secret }
            }
            Gesture::Type { value } => {
                let text = self.typed(value, &control.label(), &called, index);
                if sighting.searches {
                    self.searched.extend(text.inputs().map(str::to_owned));
                } else if !self.sign_in.contains(&index) {
                    self.provenance.entries.push(Entry {
                        text: value.clone(),
                        template: text.clone(),
                        called,
                    });
                }
                Action::Type { target, text }
            }
            Gesture::Choose { labels } => Action::Choose {
                target,
                options: labels.iter().map(|option| self.chosen(option, &control.label())).collect(),
            },
            Gesture::Tick { on } => {
                let state = self.ticked(*on, &target, &called);
                if let Some(source) = self.provenance.sources.last_mut().filter(|_| state.is_bound()) {
                    source.picks = false;
                }
                Action::Tick { target, state }
            }
        };
        if !sighting.searches && !matches!(gesture, Gesture::Tick { .. }) {
            self.entered.extend(
                action
                    .values()
                    .iter()
                    .filter_map(Template::as_input)
                    .map(|column| (column.to_owned(), sighting.element)),
            );
        }
        action
    }

    /// The cell that is all of `text`. Of several, one that no other field has taken.
    fn whole(&mut self, text: &str, label: &str, called: &str) -> Option<Template> {
        let mut fits = self.row.whole(text, called);
        fits.sort_by_key(|(cell, _)| self.entered.iter().any(|(column, _)| *column == cell.column));
        let ((cell, spelling), rivals) = fits.split_first()?;
        let template = Template::input(&cell.column, spelling.format.clone());
        let doubt = match rivals.iter().find(|(rival, _)| rival.others != cell.others) {
            Some((rival, _)) => Some(format!("\"{label}\" gets {}, but {} fits as well. If that is wrong, teach again with a row in which they differ.", cell.column, rival.column)),
            None => cell.is_ambiguous_as(text).then(|| format!("{text} doesn't show whether \"{label}\" takes the day or the month first. Teach again with a day after the 12th.")),
        };
        if let Some(message) = doubt {
            self.note(NoteKind::Ambiguous, message);
        }
        Some(template)
    }

    fn typed(&mut self, text: &str, label: &str, called: &str, index: usize) -> Template {
        if let Some(invented) = &self.invented {
            return invented
                .get(&index)
                .map_or_else(|| text.into(), |name| Template::input(name, Format::Text));
        }
        if self.sign_in.contains(&index) {
            return text.into();
        }
        let template = self.whole(text, label, called).unwrap_or_else(|| self.row.within(text, called));
        if template.is_bound() {
            return template;
        }
        if let Some(cell) = self.row.cells.iter_mut().find(|cell| same_label(&cell.column, label)) {
            let (column, was) =
                (cell.column.clone(), std::mem::replace(&mut cell.text, text.trim().to_owned()));
            if was != text.trim() {
                self.note(NoteKind::Ambiguous, format!("You typed \"{}\" where the row has \"{}\". \"{label}\" gets the column {column} all the same.", clip(text, 60), clip(&was, 60)));
            }
            return Template::input(&column, Format::Text);
        }
        self.note(NoteKind::Constant, format!("Every row gets \"{}\" in \"{label}\".", clip(text, 80)));
        template
    }

    fn chosen(&mut self, option: &str, label: &str) -> Template {
        let line = self.row.line(option, label).filter(|line| !line.wordy).map(|line| line.template);
        match line.filter(|_| self.invented.is_none()) {
            Some(template) if template.as_input().is_none() => template,
            Some(template) => {
                let chosen = self
                    .whole(option, label, label)
                    .filter(|chosen| chosen.as_input() != template.as_input());
                chosen.unwrap_or(template)
            }
            None => {
                self.note(
                    NoteKind::Constant,
                    format!("Every row chooses \"{}\" in \"{label}\".", clip(option, 80)),
                );
                // A balance or a count beside the option's name is different next time.
                let counted = option.find(['(', '$', '€', '£']).filter(|at| *at > 0);
                let (name, rest) = option.split_at(counted.unwrap_or(option.len()));
                let parts = Template::from(name)
                    .parts()
                    .iter()
                    .chain(Row::default().wording(rest, true).parts())
                    .cloned()
                    .collect::<Vec<_>>();
                parts.into_iter().collect()
            }
        }
    }

    fn ticked(&mut self, on: bool, target: &Target, called: &str) -> Template {
        let used: Vec<&str> = self
            .workflow
            .steps
            .iter()
            .flat_map(|step| step.action.values())
            .flat_map(Template::inputs)
            .collect();
        let is_tick = |text: &str| as_tick(text).is_some();
        let columns = self.row.only(|cell| {
            as_tick(&cell.text) == Some(on)
                && !cell.others.is_empty()
                && !used.contains(&&*cell.column)
                && cell.others.iter().filter(|other| is_tick(other)).count() * 2 >= cell.others.len()
        });
        let fit =
            |column: &str| overlap(column, called).max(overlap(column, &target.control.section.wording()));
        let named = columns
            .cells
            .iter()
            .filter(|cell| fit(&cell.column) > 0.0)
            .max_by(|a, b| fit(&a.column).total_cmp(&fit(&b.column)));
        let is_choice = target.control.role == "radio" || target.key_inputs().next().is_some();
        let only = columns.cells.first().filter(|cell| {
            columns.cells.len() == 1 && !is_choice && !has_digit(&cell.text) && !cell.text.is_empty()
        });
        let label = target.control.label();
        if let Some(cell) = named.filter(|_| target.control.role != "radio") {
            return Template::input(&cell.column, Format::Text);
        }
        if let Some(cell) = only {
            self.note(NoteKind::Ambiguous, format!("\"{label}\" follows the column {}, the only one that says yes or no. Check that this is right.", cell.column));
            return Template::input(&cell.column, Format::Text);
        }
        if !is_choice && target.records.is_empty() {
            self.note(
                NoteKind::Constant,
                format!("Every row {} \"{label}\".", if on { "ticks" } else { "unticks" }),
            );
        }
        if on { "yes" } else { "no" }.into()
    }

    fn expect(&mut self, moment: &Moment, traffic: &Traffic) -> Expect {
        let mut fetches: Vec<Route> = Vec::new();
        for exchange in &traffic.reads {
            let request = &exchange.request;
            if request.channel == Channel::Script || !request.is_safe_method() {
                let route = self.route(request);
                if !fetches.contains(&route) && fetches.len() < 8 {
                    fetches.push(route);
                }
            }
        }
        for exchange in traffic.reads.iter().chain(&traffic.background) {
            let request = &exchange.request;
            if !request.is_safe_method() && route::same_site(request.origin(), split_url(&moment.url).0) {
                let route = self.route(request);
                if !self.workflow.reads.contains(&route) {
                    self.workflow.reads.push(route);
                }
            }
        }
        Expect { loads_page: moment.effects.loads_page && moment.gesture().is_some(), fetches }
    }

    fn write(&mut self, moment: &Moment, traffic: &Traffic) -> Write {
        let accepted = !was_refused(moment);
        let keys = self.keys();
        let used = self.row.only(|cell| {
            keys.cells.iter().any(|key| key.column == cell.column)
                || self.entered.iter().any(|(column, _)| *column == cell.column)
        });
        let mut requests = Vec::new();
        for exchange in &traffic.writes {
            let route = self.route(&exchange.request);
            requests.push(self.provenance.shape(exchange, route, &used, accepted));
        }
        let held = moment
            .sighting()
            .iter()
            .flat_map(|sighting| &sighting.holding)
            .filter_map(|element| self.steps_by_element.get(element))
            .copied()
            .collect::<Vec<_>>();
        let own = self.next_id() - 1;
        let said = |tone: Tone| moment.effects.texts.iter().filter(move |text| text.tone == tone && accepted);
        let tone = if said(Tone::Notice).next().is_some() { Tone::Notice } else { Tone::Plain };
        let mut confirmations: Vec<Template> = Vec::new();
        for template in said(tone).map(|text| used.wording(&text.text, true)) {
            // What only repeats the record or the row says nothing about the outcome.
            let words = template.wording();
            let of_record = self.picked.iter().any(|field| field.title && words.contains(&field.text))
                && tone == Tone::Plain;
            let passing = words.trim_end_matches(['.', '…']).ends_with("ing") && words.ends_with(['.', '…']);
            if words.len() > 1
                && words.len() <= 160
                && !of_record
                && !passing
                && !confirmations.contains(&template)
                && confirmations.len() < 3
            {
                confirmations.push(template);
            }
        }
        Write {
            requests,
            holds: held.into_iter().filter(|step| *step != own).collect(),
            confirmations,
            clears: moment.effects.cleared || moment.effects.loads_page,
        }
    }
}
