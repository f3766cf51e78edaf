//! Decides where each typed value, choice and tick comes from.

use super::timeline::Moment;
use super::which_row::is_part_of;
use mimic_shared::format::Format;
use mimic_shared::template::Template;
use mimic_shared::text::{as_tick, clip, has_digit, overlap, same_label};
use mimic_shared::workflow::{NoteKind, Target, is_clear};

use super::bind::Row;

use super::draft::Draft;
use super::spelling::Cell;
use mimic_shared::date::ISO;
use mimic_shared::template::Part;
use mimic_shared::text::{file_name, split_list};
use mimic_shared::workflow::Action;

impl Draft {
    /// The cell that is all of `text`. Of several, one that no other field has taken.
    fn whole(&mut self, text: &str, label: &str, called: &str) -> Option<Template> {
        let mut fits = self.row.whole(text, called);
        fits.sort_by_key(|(cell, _)| self.entered.iter().any(|(column, _)| *column == cell.column));
        let ((cell, spelling), rivals) = fits.split_first()?;
        let template = Template::input(&cell.column, spelling.format.clone());
        let doubt = match rivals.iter().find(|(rival, _)| rival.others != cell.others) {
            Some((rival, _)) => Some(format!(
                "\"{label}\" gets {}, but {} fits as well. If that is wrong, teach again with a row in \
                 which they differ.",
                cell.column, rival.column
            )),
            None => cell.is_ambiguous_as(text).then(|| {
                format!(
                    "{text} doesn't show whether \"{label}\" takes the day or the month first. Teach again \
                     with a day after the 12th."
                )
            }),
        };
        if let Some(message) = doubt {
            self.note(NoteKind::Ambiguous, message);
        }
        Some(template)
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
    pub fn bound(&mut self, text: &str, label: &str, called: &str) -> Template {
        let clearing = self.row.cells.iter().filter(|cell| text.is_empty() && is_clear(&cell.text));
        let likeness = |cell: &&Cell| overlap(&cell.column, called);
        if let Some(cell) = clearing.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            return Template::input(&cell.column, Format::Text);
        }
        let template = self.whole(text, label, called).unwrap_or_else(|| self.row.within(text, called));
        self.dated(&template)
    }

    pub fn typed(&mut self, text: &str, label: &str, called: &str, index: usize) -> Template {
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
        let template = self.bound(text, label, called);
        if template.is_bound() || self.invented.is_some() {
            return template;
        }
        if let Some(cell) = self.row.cells.iter_mut().find(|cell| same_label(&cell.column, label)) {
            let (column, was) =
                (cell.column.clone(), std::mem::replace(&mut cell.text, text.trim().to_owned()));
            if was != text.trim() {
                self.note(
                    NoteKind::Ambiguous,
                    format!(
                        "You typed \"{}\" where the row has \"{}\". \"{label}\" gets the column {column} \
                         all the same.",
                        clip(text, 60),
                        clip(&was, 60)
                    ),
                );
            }
            return Template::input(&column, Format::Text);
        }
        self.note(NoteKind::Constant, format!("Every row gets \"{}\" in \"{label}\".", clip(text, 80)));
        template
    }

    pub fn chosen(&mut self, option: &str, label: &str) -> Template {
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
                let dated = self.month_or_year(option).unwrap_or_else(|| self.dated(&option.into()));
                if dated.is_bound() {
                    return dated;
                }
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

    pub fn ticked(&mut self, on: bool, target: &Target, called: &str) -> Template {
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
            self.note(
                NoteKind::Ambiguous,
                format!(
                    "\"{label}\" follows the column {}, the only one that says yes or no. Check that this \
                     is right.",
                    cell.column
                ),
            );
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

    /// A date field takes nothing but a date, however the sheet writes one.
    pub fn as_date(&self, template: Template) -> Template {
        match template.parts() {
            [Part::Input { input, format: Format::Text }] => {
                let cell = self.row.cells.iter().find(|cell| cell.column == *input);
                let from = cell.map_or(ISO, Cell::usual_layout).to_owned();
                Template::input(input, Format::Date { from, to: ISO.to_owned() })
            }
            _ => template,
        }
    }

    /// Ties a step that the person didn't have to take to its column.
    pub fn imply(&mut self, action: &mut Action, column: &str) {
        let id = self.next_id();
        self.workflow.notes.retain(|note| note.step != Some(id));
        let label = action.target().map(|target| target.control.to_string()).unwrap_or_default();
        self.note(
            NoteKind::Ambiguous,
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
    pub fn uploaded(&mut self, name: &str, target: Target) -> Action {
        if let Some(cell) = self.row.cells.iter().find(|cell| file_name(&cell.text) == name) {
            return Action::Upload { target, file: Template::input(&cell.column, Format::Text) };
        }
        self.note(
            NoteKind::Unrecordable,
            format!(
                "No column has the path of \"{name}\", so no row will run. Add one, and teach the task \
                 again."
            ),
        );
        Action::Person { task: format!("choosing the file \"{name}\"") }
    }
}
