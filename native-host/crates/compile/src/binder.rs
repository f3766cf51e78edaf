//! Decides where each typed value, choice and tick comes from.

use std::collections::HashMap;
use std::ops::Range;

use mimic_shared::date::ISO;
use mimic_shared::format::Format;
use mimic_shared::protocol::page::Handle;
use mimic_shared::template::{Part, Template};
use mimic_shared::text::{as_tick, clip, file_name, has_digit, overlap, same_label, split_list};
use mimic_shared::workflow::{Action, NoteKind, Target, Workflow, is_clear};

use super::bind::Row;
use super::building::{next_id, note};
use super::days::Calendar;
use super::spelling::Cell;
use super::timeline::Moment;
use super::which_row::is_part_of;
use crate::derived::Derived;
use crate::readings::{self, Field, Hints};

/// The demonstrated row, and where its cells have gone so far.
#[derive(Default)]
pub struct Binder {
    pub row: Row,
    pub calendar: Calendar,
    /// With no sheet, the input that each typing moment stands for.
    invented: Option<HashMap<usize, String>>,
    sign_in: Range<usize>,
    /// The columns that were searched for.
    searched: Vec<String>,
    /// The columns that were entered whole, with the field that got each.
    entered: Vec<(String, Handle)>,
    hints: Hints,
    pub derived: Derived,
    /// The other readings of the value that was bound last.
    rivals: Vec<Template>,
}

impl Binder {
    pub fn new(row: Row, calendar: Calendar) -> Self {
        Self { row, calendar, ..Self::default() }
    }

    /// For a whole task, which may sign in and may have no sheet.
    pub fn of_task(
        self,
        invented: Option<HashMap<usize, String>>,
        sign_in: Range<usize>,
        hints: Hints,
    ) -> Self {
        Self { invented, sign_in, hints, ..self }
    }

    /// Whether the row came from a sheet, and wasn't made up of what was typed.
    pub fn has_sheet_row(&self) -> bool {
        self.invented.is_none()
    }

    /// Whether the moment at `index` is part of signing in.
    pub fn signs_in(&self, index: usize) -> bool {
        self.sign_in.contains(&index)
    }

    pub fn note_search(&mut self, text: &Template) {
        self.searched.extend(text.inputs().map(str::to_owned));
    }

    pub fn was_searched(&self, column: &str) -> bool {
        self.searched.iter().any(|searched| searched == column)
    }

    pub fn note_entry<'a>(&mut self, columns: impl Iterator<Item = &'a str>, field: Handle) {
        self.entered.extend(columns.map(|column| (column.to_owned(), field)));
    }

    pub fn fields_given(&self, column: &str) -> impl Iterator<Item = Handle> {
        self.entered.iter().filter(move |(entered, _)| entered == column).map(|(_, field)| *field)
    }

    pub fn was_entered(&self, column: &str) -> bool {
        self.fields_given(column).next().is_some()
    }

    /// The columns that say which record the steps so far are about.
    pub fn keys(&self, workflow: &Workflow) -> Row {
        let keys = workflow.key_inputs();
        self.of_record(workflow)
            .only(|cell| keys.contains(&*cell.column) || self.searched.contains(&cell.column))
    }

    /// The cells that hold for the whole record, unlike those of one line or one value of several.
    pub fn of_record(&self, workflow: &Workflow) -> Row {
        let repeated =
            workflow.steps.iter().filter(|step| step.each.is_some()).flat_map(|step| step.action.inputs());
        let repeated: Vec<&str> =
            repeated.filter(|input| Some(*input) != workflow.group_by.as_deref()).collect();
        self.row.only(|cell| !repeated.contains(&&*cell.column))
    }

    pub fn take_rivals(&mut self) -> Vec<Template> {
        std::mem::take(&mut self.rivals)
    }

    fn readings(&self, text: &str, field: &Field) -> Vec<Template> {
        let mut row = self.row.only(|cell| !cell.is_derived);
        // Of equal columns, one that no other field has taken is the likelier.
        row.cells.sort_by_key(|cell| self.was_entered(&cell.column));
        let mut readings = readings::of(text, &row, field, &self.hints);
        // A constant would keep a part of that cell in the workflow.
        if readings[0].inputs().any(|input| self.hints.private.iter().any(|column| column == input)) {
            let fixed = readings[0].wording().len();
            readings.retain(|reading| reading.wording().len() <= fixed);
        }
        readings
    }

    /// Gives the first of the readings, and keeps the others as its rivals.
    fn adopt(&mut self, mut readings: Vec<Template>, text: &str) -> Template {
        let first = readings.remove(0);
        self.rivals = readings;
        self.derived.stand_in(first, text, &mut self.row)
    }

    /// People stop typing once what they want is on offer. Other rows need all of it typed.
    pub fn completed(&self, typed: &str, from_here: &[Moment]) -> String {
        let looks = |moment: &&Moment| moment.presses() && !moment.searches();
        let pick = if from_here[0].searches() {
            from_here.iter().skip(1).take(3).find(looks)
        } else {
            from_here.get(1).filter(looks)
        };
        let offered = |cell: &Cell| {
            pick.and_then(Moment::sighting).is_some_and(|pick| {
                let (own, name) = (Row { cells: vec![cell.clone()] }, pick.control.name.to_string());
                let listed = pick
                    .items
                    .iter()
                    .filter(|item| {
                        item.shape.listed && (from_here[0].searches() || pick.control.role != "button")
                    })
                    .take(1);
                listed
                    .flat_map(|item| &item.fields)
                    .map(|field| &field.text)
                    .chain([&name])
                    .any(|text| own.line(text, "").is_some_and(|line| !line.wordy))
            })
        };
        let is_short = |cell: &&Cell| is_part_of(typed, &cell.text) && offered(cell);
        let cell = self.row.cells.iter().find(is_short).filter(|_| self.row.whole(typed, "").is_empty());
        cell.map_or(typed, |cell| &cell.text).to_owned()
    }

    /// The text with the row's cells and the calendar's days in it.
    fn bound(&mut self, workflow: &mut Workflow, text: &str, field: &Field) -> Template {
        let clearing = self.row.cells.iter().filter(|cell| text.is_empty() && is_clear(&cell.text));
        let likeness = |cell: &&Cell| overlap(&cell.column, &field.called);
        if let Some(cell) = clearing.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            return Template::input(&cell.column, Format::Text);
        }
        let mut readings = self.readings(text, field);
        // The calendar explains a whole date, where a cell could give only parts of it.
        let plain = self.row.only(|cell| !cell.is_derived).within(text, &field.called);
        if readings[0] != plain && self.calendar.explains(&plain) && readings[0].as_input().is_none() {
            readings = vec![plain];
        }
        readings[0] = self.calendar.dated(workflow, &readings[0]);
        self.adopt(readings, text)
    }

    pub fn typed(&mut self, workflow: &mut Workflow, text: &str, field: &Field, index: usize) -> Template {
        let label = field.label.as_str();
        if let Some(name) = self.invented.as_ref().and_then(|invented| invented.get(&index)) {
            return Template::input(name, Format::Text);
        }
        if self.sign_in.contains(&index) {
            // A sheet that lists accounts has their passwords too, or says so in a column's name.
            let has_passwords =
                self.row.cells.iter().any(|cell| mimic_shared::wording::asks_secret(&cell.column));
            let names_account = |column: &str| {
                !mimic_shared::wording::asks_secret(column)
                    && (has_passwords
                        || ["username", "login", "operator", label]
                            .iter()
                            .any(|name| same_label(name, column) && !same_label(name, "email")))
            };
            let account = self.row.cells.iter().find(|cell| {
                self.invented.is_none()
                    && !text.is_empty()
                    && cell.text == text.trim()
                    && names_account(&cell.column)
            });
            return account.map_or_else(|| text.into(), |cell| Template::input(&cell.column, Format::Text));
        }
        let template = self.bound(workflow, text, field);
        if template.is_bound() || self.invented.is_some() {
            return template;
        }
        if let Some(cell) = self.row.cells.iter_mut().find(|cell| same_label(&cell.column, label)) {
            let (column, was) = (cell.column.clone(), cell.replace_text(text.trim().to_owned()));
            // Either a slip of the hand, or the column isn't meant.
            if was != text.trim() && !cell.is_private() && !self.hints.private.contains(&column) {
                self.rivals = vec![template];
            }
            return Template::input(&column, Format::Text);
        }
        note(workflow, NoteKind::Constant, format!("Every row gets \"{}\" in \"{label}\".", clip(text, 80)));
        template
    }

    /// Cells are trimmed, so the space around an addition is the step's own.
    pub fn typed_addition(
        &mut self,
        workflow: &mut Workflow,
        added: &str,
        field: &Field,
        index: usize,
    ) -> Template {
        let label = &field.label;
        let core = added.trim();
        let (before, after) = added.split_once(core).unwrap_or_default();
        let bound = match self.invented.as_ref().and_then(|invented| invented.get(&index)) {
            Some(input) => Template::input(input, Format::Text),
            None => self.bound(workflow, core, field),
        };
        if !bound.is_bound() {
            let core = clip(core, 80);
            note(workflow, NoteKind::Constant, format!("Every row adds \"{core}\" to \"{label}\"."));
        }
        let space = |text: &str| [Part::Text(text.to_owned())];
        let spaced = |core: &Template| {
            space(before).into_iter().chain(core.parts().iter().cloned()).chain(space(after)).collect()
        };
        self.rivals = self.rivals.iter().map(spaced).collect();
        spaced(&bound)
    }

    /// Makes a cell of an option that was clicked, if the row gives it in some other way than whole.
    pub fn derive_pick(&mut self, option: &str, field: &Field) -> Option<Row> {
        let count = self.row.cells.len();
        if self.invented.is_none() && !self.calendar.explains(&option.into()) {
            self.adopt(self.readings(option, field), option);
        }
        let cells = self.row.cells[count..].to_vec();
        self.rivals.retain(|_| !cells.is_empty());
        (!cells.is_empty()).then_some(Row { cells })
    }

    /// Notes the other columns that are all of the picked text too.
    pub fn doubt_pick(&mut self, target: &Target) {
        let Some(pick) = target.pick() else { return };
        let key = target.records.last().and_then(|record| record.fields.first());
        let label = &key.map_or_else(|| target.control.section.to_string(), |key| key.label.clone());
        let Some(column) =
            pick.as_input().filter(|column| !self.was_searched(column) && !self.was_entered(column))
        else {
            return;
        };
        let Part::Input { format, .. } = &pick.parts()[0] else { return };
        let fits = self.row.whole(&pick.show(&self.row.values()), label);
        let is_rival = |cell: &Cell| {
            cell.column != column && !cell.is_derived && self.hints.spare.contains(&cell.column)
        };
        let rivals = fits.iter().filter(|(cell, spelling)| is_rival(cell) && spelling.is_whole());
        self.rivals.extend(rivals.map(|(cell, _)| Template::input(&cell.column, format.clone())));
    }

    pub fn chosen(&mut self, workflow: &mut Workflow, option: &str, field: &Field) -> Template {
        let label = field.label.as_str();
        let sheet = self.row.only(|cell| !cell.is_derived);
        let line = sheet.line(option, label).filter(|line| !line.wordy).map(|line| line.template);
        let mut readings = self.readings(option, field);
        for reading in &mut readings {
            // A list may write a name in its own case.
            let own = sheet.only(|cell| Some(&*cell.column) == reading.as_input());
            let as_shown = own
                .line(option, label)
                .filter(|_| own.cells[0].spelled_as(option).is_some_and(|s| s.is_whole()));
            *reading = as_shown.map_or_else(|| reading.clone(), |line| line.template);
        }
        match line {
            Some(template) if template.as_input().is_none() && self.invented.is_none() => template,
            _ if readings[0].is_bound() && self.invented.is_none() => self.adopt(readings, option),
            _ => {
                let dated = self
                    .calendar
                    .month_or_year(workflow, option)
                    .unwrap_or_else(|| self.calendar.dated(workflow, &option.into()));
                if dated.is_bound() {
                    return dated;
                }
                note(
                    workflow,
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

    pub fn ticked(&mut self, workflow: &mut Workflow, on: bool, target: &Target, called: &str) -> Template {
        let used: Vec<&str> =
            workflow.steps.iter().flat_map(|step| step.action.values()).flat_map(Template::inputs).collect();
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
            let is_rival =
                |other: &&Cell| other.column != cell.column && fit(&other.column) >= fit(&cell.column);
            self.rivals = columns
                .cells
                .iter()
                .filter(is_rival)
                .map(|other| Template::input(&other.column, Format::Text))
                .collect();
            return Template::input(&cell.column, Format::Text);
        }
        if let Some(cell) = only {
            self.rivals = vec![if on { "yes" } else { "no" }.into()];
            return Template::input(&cell.column, Format::Text);
        }
        if !is_choice && target.records.is_empty() {
            note(
                workflow,
                NoteKind::Constant,
                format!("Every row {} \"{label}\".", if on { "ticks" } else { "unticks" }),
            );
        }
        if on { "yes" } else { "no" }.into()
    }

    /// A date field takes nothing but a date, however the sheet writes one.
    pub fn as_date(&self, template: Template) -> Template {
        match template.parts() {
            [Part::Input { input, format: Format::Text }] => {
                let cell = self.row.cells.iter().find(|cell| cell.column == *input);
                if cell.is_some_and(|cell| cell.is_derived) {
                    return template;
                }
                Template::input(input, Format::date(cell.map_or(ISO, Cell::usual_layout), ISO))
            }
            _ => template,
        }
    }

    /// Ties a step that the person didn't have to take to its column.
    pub fn imply(&mut self, workflow: &mut Workflow, action: &mut Action, column: &str) {
        self.rivals.clear();
        let id = next_id(workflow);
        workflow.notes.retain(|note| note.step != Some(id));
        let label = action.target().map(|target| target.control.to_string()).unwrap_or_default();
        note(
            workflow,
            NoteKind::Varies,
            format!(
                "You left the {label} as it was, which fits this row's {column}. Other rows get their own."
            ),
        );
        match action {
            Action::Type { text: value, .. } | Action::Tick { state: value, .. }
                if value.as_input() == Some(column) => {}
            Action::Type { text, target, .. } => {
                *text = Template::input(column, Format::Text);
                if target.control.attribute("type") == "date" {
                    *text = self.as_date(text.clone());
                }
            }
            Action::Tick { target, state } if target.control.role != "radio" => {
                *state = Template::input(column, Format::Text);
            }
            Action::Choose { options, .. } => *options = vec![Template::input(column, Format::Name)],
            _ => {}
        }
    }

    /// The cell that lists all of these options.
    pub fn several(&self, labels: &[String]) -> Option<Vec<Template>> {
        let lists = |cell: &&Cell| {
            let listed = split_list(&cell.text);
            listed.len() == labels.len()
                && listed.iter().all(|item| labels.iter().any(|label| label.eq_ignore_ascii_case(item)))
        };
        let cell = self.row.cells.iter().find(lists).filter(|_| labels.len() > 1)?;
        Some(vec![Template::input(&cell.column, Format::Name)])
    }

    /// A page is told only a file's name, so the cell is the one that ends in it.
    pub fn uploaded(&self, workflow: &mut Workflow, name: &str, target: Target) -> Action {
        if let Some(cell) = self.row.cells.iter().find(|cell| file_name(&cell.text) == name) {
            return Action::Upload { target, file: Template::input(&cell.column, Format::Text) };
        }
        note(
            workflow,
            NoteKind::Unrecordable,
            format!(
                "No column has the path of \"{name}\", so no row will run. Add one, and teach the task \
                 again."
            ),
        );
        Action::Person { task: format!("choosing the file \"{name}\"") }
    }
}
