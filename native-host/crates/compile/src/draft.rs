//! Builds a workflow's steps from the merged moments, one after another.

use std::collections::{BTreeMap, HashMap};

use mimic_judge::route;
use mimic_shared::control::Kind;
use mimic_shared::protocol::browser::FrameAddress;
use mimic_shared::protocol::page::State;
use mimic_shared::record::{self, KeyField};
use mimic_shared::request::{Request, decode_segment, split_url};
use mimic_shared::template::{Part, Template};
use mimic_shared::text::{clip, has_digit};
use mimic_shared::trace::{Gesture, Held, Item, Sighting};
use mimic_shared::wording;
use mimic_shared::workflow::{
    Action, Address, Condition, Frame, Input, Note, NoteKind, Rival, Route, Step, StepId, Target, Workflow,
};

use super::bind::Row;
use super::binder::Binder;
use super::building::{next_id, note, site};
use super::shape::{Entry, Provenance, Source};
use super::spelling::Cell;
use super::ticks::caption;
use super::timeline::{Deed, Moment, OUTSIDE};
use super::traffic::Traffic;
use super::{defaults, own_text, pages, site_values, target};
use crate::readings::Field;

#[derive(Default)]
pub struct Draft {
    pub workflow: Workflow,
    pub binder: Binder,
    pub provenance: Provenance,
    /// The fields of the records picked so far.
    pub picked: Vec<record::Field>,
    pub steps_by_element: HashMap<u32, StepId>,
    pub fields: BTreeMap<StepId, Field>,
    /// Whether every row picks the same one of several like records.
    pub picks_one_record: bool,
    /// Whether the last step led to a record that no page has confirmed yet.
    unconfirmed: bool,
}

impl Draft {
    pub fn new(workflow: Workflow, binder: Binder) -> Self {
        Self { workflow, binder, ..Self::default() }
    }

    /// `from` is the page that the steps so far had led to.
    pub fn address(&mut self, url: &str, from: Option<&str>) -> Address {
        let (origin, path) = split_url(url);
        let telling = self.binder.row.only(|cell| {
            cell.text.len() > 2
                || path.contains(&format!("/{}", cell.text))
                || wording::names_id(&cell.column)
        });
        let template = self.binder.row.link(url).unwrap_or_else(|| telling.address(path));
        let template = self.binder.calendar.dated(&mut self.workflow, &template);
        let template = self.with_ids(&template, from);
        if decode_segment(&template.wording())
            .split(['?', '/', '=', '&', ' '])
            .any(|piece| has_digit(piece) && route::pattern(piece, |_| false) == "*")
        {
            note(
                &mut self.workflow,
                NoteKind::Pinned,
                format!(
                    "Every row opens {origin}{template}. If that address is one record's own, begin from a \
                     page that leads to any of them."
                ),
            );
        }
        self.unconfirmed |= template.is_bound();
        for part in template.parts().iter().filter(|part| matches!(part, Part::Input { .. })) {
            let cell: Template = [part.clone()].into_iter().collect();
            self.provenance.addressed.extend(
                Some((cell.clone(), cell.show(&self.binder.row.values())))
                    .filter(|(_, text)| !text.is_empty()),
            );
        }
        Address { origin: site(&mut self.workflow, origin), path: template }
    }

    fn frame(&mut self, frame: &FrameAddress) -> Frame {
        let (origin, path) = split_url(&frame.url);
        let (origin, path) = if origin.starts_with("http") {
            (
                Some(site(&mut self.workflow, origin)),
                route::pattern(path, |segment| self.provenance.is_reference(segment, &self.binder.row)),
            )
        } else {
            (None, frame.url.clone())
        };
        Frame { origin, path, name: frame.name.clone(), popup: frame.popup }
    }

    pub fn route(&mut self, request: &Request) -> Route {
        let path =
            route::pattern(request.path(), |segment| self.provenance.is_reference(segment, &self.binder.row));
        Route {
            method: request.method.clone(),
            origin: site(&mut self.workflow, request.origin()),
            path,
            operation: self.provenance.operation_of(request),
            aside: None,
        }
    }

    pub fn add(&mut self, moments: &[Moment], index: usize, traffic: &Traffic) {
        let moment = &moments[index];
        let id = next_id(&self.workflow);
        self.provenance.note_form(moment);
        self.binder.take_rivals();
        if let Some(sighting) = moment.sighting().filter(|_| self.workflow.language.is_empty()) {
            self.workflow.language.clone_from(&sighting.language);
        }
        let confirms = std::mem::take(&mut self.unconfirmed);
        let action = match &moment.deed {
            Deed::Open(url) => Action::Open { address: self.address(url, Some(&moment.url)) },
            Deed::Switch(tab, url) => {
                let from = moments[..index].last().map(|last| last.url.as_str());
                Action::Switch { tab: *tab, address: url.as_ref().map(|url| self.address(url, from)) }
            }
            Deed::Outside => Action::Person { task: OUTSIDE.to_owned() },
            Deed::Back => Action::Back,
            Deed::Forward => Action::Forward,
            Deed::Reload => Action::Reload,
            Deed::Unrecordable(what) => self.unrecordable(what),
            Deed::Gesture(gesture, sighting) => {
                site(&mut self.workflow, split_url(&moment.url).0);
                let target = self.target(sighting, index, &moments[index..]);
                let mut action = self.action(gesture, sighting, target, moments, index);
                if let Some(column) = &moment.implied {
                    self.binder.imply(&mut self.workflow, &mut action, column);
                } else if own_text::only_restores(&self.workflow, &self.binder, gesture, sighting, &action) {
                    self.unconfirmed = confirms;
                    return self.leave_out(sighting);
                } else if own_text::edits_inside(&self.workflow, &self.binder, gesture, sighting, &action) {
                    action = self.unrecordable("changing a part of the text that a field already held");
                }
                action
            }
        };
        let identity = self.identity(moment, &action, traffic.is_write, confirms);
        let when = self.conditions(moments, index, &action, traffic.is_write);
        let each = moment.repeat.as_ref().map(|repeat| repeat.each.clone());
        let begins_form =
            (moment.enters() || traffic.is_write) && each.is_none() && !self.binder.signs_in(index);
        let (prefilled, loading) =
            if begins_form { site_values::awaited(self, &moments[..=index], &action) } else { (0, None) };
        self.workflow.steps.push(Step { when, each, identity, prefilled, loading, ..Step::new(id, action) });
        let expect = self.expect(moment, traffic);
        let write = traffic.is_write.then(|| self.write(moments, index, traffic));
        let rivals = self.binder.take_rivals();
        if let Some(step) = self.workflow.steps.last_mut() {
            (step.expect, step.write) = (expect, write);
            step.rivals.extend(
                rivals.into_iter().map(Rival::Value).filter(|_| step.value().is_some()).collect::<Vec<_>>(),
            );
        }
        pages::add(&mut self.workflow, moment, |segment| {
            self.provenance.is_reference(segment, &self.binder.row)
        });
    }

    fn unrecordable(&mut self, what: &str) -> Action {
        let id = next_id(&self.workflow);
        self.workflow.notes.retain(|note| note.step != Some(id));
        note(
            &mut self.workflow,
            NoteKind::Unrecordable,
            format!("Mimic can't repeat {what}, so no row will run. Teach the task again without it."),
        );
        Action::Person { task: what.to_owned() }
    }

    /// Takes back what was gathered for an entry that turns out to be no step.
    fn leave_out(&mut self, field: &Sighting) {
        let (id, label) = (next_id(&self.workflow), field.control.label());
        self.steps_by_element.remove(&field.element);
        self.provenance.sources.retain(|source| source.step != id);
        if matches!(field.held, Some(Held { state: State::Text(_), .. })) {
            self.provenance.entries.pop();
        }
        self.workflow.notes.retain(|note| note.step != Some(id));
        let message = format!(
            "You gave \"{label}\" the value that it had, so each record keeps its own. To set it, teach \
             the task on a record that has another."
        );
        self.workflow.notes.push(Note { kind: NoteKind::Ambiguous, step: None, message });
    }

    fn conditions(
        &mut self,
        moments: &[Moment],
        index: usize,
        action: &Action,
        writes: bool,
    ) -> Vec<Condition> {
        let moment = &moments[index];
        let ticks = matches!(action, Action::Tick { state, .. } if state.is_bound());
        let fills = (moment.implied.is_some() && !ticks) || matches!(action, Action::Upload { .. });
        let date = if let Action::PickDate { date, .. } = action { date.as_input() } else { None };
        let date = date.filter(|input| {
            self.binder.row.cells.iter().any(|cell| cell.column == *input && !cell.is_derived)
        });
        // A calendar that no date is picked from would stay open.
        let element = |moment: &Moment| moment.sighting().map(|sighting| sighting.element);
        if let (Some(input), Some(opener)) = (date, self.workflow.steps.last_mut())
            && element(&moments[index - 1]) == element(moment)
        {
            opener.when.push(Condition::Cell { input: input.to_owned(), is: None, not: false });
        }
        let all = [
            (self.binder.signs_in(index), Condition::SignedOut),
            (fills || date.is_some(), Condition::Filled),
            (moment.repeat.as_ref().is_some_and(|repeat| repeat.between), Condition::Between),
            (moment.dismisses() && !writes, Condition::Offered { step: next_id(&self.workflow), not: false }),
        ];
        all.into_iter().filter(|(holds, _)| *holds).map(|(_, condition)| condition).collect()
    }

    /// What the page must show for the step to be about the row's record. `confirms` means that it is the first there.
    fn identity(&mut self, moment: &Moment, action: &Action, writes: bool, confirms: bool) -> Vec<KeyField> {
        // A banner is about no record, so the next step confirms it.
        self.unconfirmed |= confirms && moment.dismisses();
        let in_record = action.target().is_some_and(|target| !target.records.is_empty());
        let counts =
            writes || moment.reads() || moment.effects.file.is_some() || (confirms && !moment.dismisses());
        match moment.sighting() {
            Some(sighting) if counts && moment.implied.is_none() && !in_record && !sighting.searches => {
                let keys = self.binder.keys(&self.workflow);
                // A value that has left its field and stands on the page is being shown for confirmation.
                let shown_back = |column: &str| {
                    let mut fields = self.binder.fields_given(column);
                    fields.any(|field| field != sighting.element && !sighting.holding.contains(&field))
                };
                let typed_here = |column: &str| self.binder.was_entered(column) && !shown_back(column);
                let is_heading = |cell: &Cell| {
                    let own = Row { cells: vec![cell.clone()] };
                    cell.text.len() > 3
                        && sighting
                            .context
                            .iter()
                            .any(|field| field.title && own.line(&field.text, "").is_some())
                };
                let row = self.binder.of_record(&self.workflow).only(|cell| {
                    let is_key = keys.cells.iter().any(|key| key.column == cell.column);
                    is_key
                        || (!typed_here(&cell.column)
                            && self.binder.has_sheet_row()
                            && (cell.is_distinctive() || is_heading(cell)))
                        || (writes && shown_back(&cell.column))
                });
                target::identity(&sighting.context, &row)
            }
            _ => Vec::new(),
        }
    }

    fn target(&mut self, sighting: &Sighting, index: usize, from_here: &[Moment]) -> Target {
        let saved_later = |moment: &Moment| match moment.gesture() {
            Some(Gesture::Type { value }) if !moment.searches() => vec![value.clone()],
            Some(Gesture::Choose { labels }) => labels.clone(),
            _ => Vec::new(),
        };
        let later: Vec<String> = from_here.iter().flat_map(saved_later).collect();
        let changed = self.binder.row.only(|cell| {
            !self.binder.was_searched(&cell.column)
                && later.iter().any(|text| cell.spelled_as(text).is_some_and(|s| s.is_whole()))
        });
        let changed: Vec<String> = changed.cells.into_iter().map(|cell| cell.column).collect();
        let about: Vec<String> =
            self.picked.iter().filter(|field| field.title).map(|field| field.text.clone()).collect();
        let row = if self.binder.signs_in(index) { &Row::default() } else { &self.binder.row };
        let is_option = sighting.control.is_option() && !self.binder.signs_in(index);
        // A record is known by the sheet's own cells, and not by what was just put into its form.
        let mut target = target::target(
            sighting,
            &row.only(|cell| {
                (!cell.is_derived || is_option) && !defaults::was_picked_into(sighting, cell, &self.workflow)
            }),
            &changed,
            &about,
        );
        if is_option
            && target.key_inputs().next().is_none()
            && let Some(derived) = self.binder.derive_pick(&sighting.control.label(), &Field::of(sighting))
        {
            target = target::target(sighting, &derived, &changed, &about);
        } else if is_option || !from_here[0].enters() {
            self.binder.doubt_pick(&target);
        }
        target.frame = sighting.frame.as_ref().map(|frame| self.frame(frame));
        target.line = from_here[0].repeat.as_ref().and_then(|repeat| repeat.line);
        if target.line.is_some() {
            target.records.clear();
        }
        if target.key_inputs().next().is_none() && !sighting.control.is_spot() {
            self.date_pick(&mut target);
        }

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
            step: next_id(&self.workflow),
            references,
            picks,
            varies: chooses || target.key_inputs().next().is_some(),
            field: control.attribute("name").to_owned(),
            pressed: if control.is_pressed() { control.name.to_string() } else { String::new() },
        });
        self.picked.extend(item.iter().flat_map(|item| item.fields.iter().cloned()));
        let bound = target.key_inputs().next().is_some();
        self.unconfirmed |= bound && control.kind() != Kind::Text && from_here[0].repeat.is_none();
        if !bound && (item.is_some() || matches!(control.role.as_str(), "option" | "radio")) {
            let pick = target
                .records
                .last()
                .map_or_else(|| control.label(), |record| record.fields[0].value.to_string());
            let is_table_row = |item: &Item| {
                item.fields.iter().any(|field| !field.label.is_empty()) && item.shape.tag == "tr"
            };
            self.picks_one_record |= item.is_some_and(|item| control.twin.is_some() || is_table_row(item));
            let kind = if item.is_some() { NoteKind::Pinned } else { NoteKind::Constant };
            note(
                &mut self.workflow,
                kind,
                format!("Every row picks \"{}\", because no column says which.", clip(&pick, 80)),
            );
        }
        target
    }

    /// A pick that no column explains may be of a month or a day.
    fn date_pick(&mut self, target: &mut Target) {
        for field in target.records.iter_mut().flat_map(|record| &mut record.fields) {
            field.value = self.binder.calendar.dated(&mut self.workflow, &field.value);
        }
        if target.records.is_empty() && !matches!(target.control.kind(), Kind::Text | Kind::Select) {
            target.control.name = self.binder.calendar.dated(&mut self.workflow, &target.control.name);
        }
    }

    fn dragged(&mut self, target: Target, onto: &Sighting, native: bool) -> Action {
        let area = Target { frame: target.frame.clone(), ..target::target(onto, &self.binder.row, &[], &[]) };
        self.binder.note_entry(area.key_inputs(), onto.element);
        if let Some(source) = self.provenance.sources.last_mut() {
            source.references.extend(onto.references.clone());
            source.picks = true;
        }
        Action::Drag { target, onto: Box::new(area), native }
    }

    fn action(
        &mut self,
        gesture: &Gesture,
        sighting: &Sighting,
        target: Target,
        moments: &[Moment],
        index: usize,
    ) -> Action {
        let control = &sighting.control;
        let field = Field::of(sighting);
        self.fields.insert(next_id(&self.workflow), field.clone());
        let called = format!("{} {}", control.label(), control.attribute("name"));
        if !sighting.searches && moments[index].enters() {
            self.steps_by_element.insert(sighting.element, next_id(&self.workflow));
        }
        let action = match gesture {
            Gesture::Click => Action::Click { target },
            Gesture::Print if target.frame.is_some() => {
                Action::Person { task: "printing from a frame or pop-up".to_owned() }
            }
            Gesture::Read { .. } | Gesture::Print => self.read(gesture, target, &moments[index + 1..]),
            Gesture::PickDate { date, shown } => self.picked_date(target, date, shown, index),
            Gesture::Drag { onto, native } => self.dragged(target, onto, *native),
            Gesture::Point { how } => {
                // It moves the chosen option elsewhere, so the list no longer holds it.
                self.steps_by_element.remove(&sighting.element);
                Action::Point { target, how: *how }
            }
            Gesture::Upload { name } => self.binder.uploaded(&mut self.workflow, name, target),
            Gesture::Press { key } => Action::Press { target, key: key.clone() },
            Gesture::TypeSecret => {
                let count = self.workflow.inputs.iter().filter(|input| input.secret).count();
                let secret =
                    if count == 0 { "password".to_owned() } else { format!("password_{}", count + 1) };
                let framed = target.frame.as_ref().and_then(|frame| frame.origin);
                let origin = Some(
                    framed.unwrap_or_else(|| site(&mut self.workflow, split_url(&moments[index].url).0)),
                );
                self.workflow.inputs.push(Input {
                    name: secret.clone(),
                    secret: true,
                    origin,
                    ..Input::default()
                });
                Action::TypeSecret { target, secret }
            }
            Gesture::Type { value } => {
                let value = &self.binder.completed(value, &moments[index..]);
                let added = own_text::added(&self.binder, value, sighting, index);
                let mut text = match added {
                    Some((_, added)) => self.binder.typed_addition(&mut self.workflow, added, &field, index),
                    None => self.binder.typed(&mut self.workflow, value, &field, index),
                };
                if control.attribute("type") == "date" {
                    text = self.binder.as_date(text);
                }
                if sighting.searches {
                    self.binder.note_search(&text);
                } else if !self.binder.signs_in(index) {
                    self.provenance.entries.push(Entry {
                        text: value.clone(),
                        template: text.clone(),
                        called,
                    });
                }
                Action::Type { target, text, adds: added.map(|(edge, _)| edge) }
            }
            Gesture::Choose { labels } => Action::Choose {
                target,
                options: self.binder.several(labels).unwrap_or_else(|| {
                    labels
                        .iter()
                        .map(|option| self.binder.chosen(&mut self.workflow, option, &field))
                        .collect()
                }),
            },
            Gesture::Tick { on } => {
                let state = self.binder.ticked(
                    &mut self.workflow,
                    *on,
                    &target,
                    &format!("{called} {}", caption(sighting, &target)),
                );
                if let Some(source) = self.provenance.sources.last_mut().filter(|_| state.is_bound()) {
                    source.picks = false;
                }
                Action::Tick { target, state }
            }
        };
        if !sighting.searches && !matches!(gesture, Gesture::Tick { .. }) {
            self.binder.note_entry(action.values().iter().filter_map(Template::as_input), sighting.element);
        }
        action
    }
}
