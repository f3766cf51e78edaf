//! A control inside a record may be named after that record, as a link to "dnovak" is. Such a name differs in the
//! next record, so it must not become part of the step.

use std::collections::BTreeSet;

use mimic_shared::control::Kind;
use mimic_shared::record::Field;
use mimic_shared::template::{Part, Template, Varies};
use mimic_shared::text::has_digit;
use mimic_shared::trace::{Item, Sighting};
use mimic_shared::wording;

const ANYTHING: Part = Part::Varies { varies: Varies::Anything };

pub fn anything() -> Template {
    [ANYTHING].into_iter().collect()
}

/// Whether the fixed words repeat this line of a record.
pub fn tells_of(template: &Template, line: &str) -> bool {
    line.len() > 3 && template.wording().contains(line)
}

/// The control's name as it reads in any record. `general` has the row's cells in it already.
pub fn in_any_record(general: Template, sighting: &Sighting, record: &Item) -> Template {
    let (control, name) = (&sighting.control, sighting.control.name.to_string());
    let is_records_text = control.kind() == Kind::Plain && control.twin.is_none() && record.shape.listed;
    if is_records_text && !name.is_empty() {
        return anything();
    }
    if general.is_bound() && name.len() <= 40 {
        return general;
    }
    if let Some(shared) = words_of_all(&name, &record.counterparts).filter(|_| !general.is_bound()) {
        return shared;
    }
    // With no record beside it, only its place says that a link is the record's name and no act.
    let leads_to_record = |field: &Field| {
        field.text == name
            && control.role == "link"
            && control.twin.is_none()
            && ((field.title && !wording::names_act(&name)) || (!field.label.is_empty() && has_digit(&name)))
    };
    let is_own =
        |field: &Field| leads_to_record(field) || (field.text != name && tells_of(&general, &field.text));
    if record.fields.iter().any(is_own) { anything() } else { general }
}

/// What the names have in common at their ends, if every record has its own. Acts that depend on a record's state
/// differ too, but those repeat, or are words for acts.
fn words_of_all(name: &str, others: &[String]) -> Option<Template> {
    let all: BTreeSet<&str> = others.iter().map(String::as_str).chain([name]).collect();
    if others.len() < 3 || all.len() <= others.len() {
        return None;
    }
    let cuts = || name.match_indices(' ').map(|(at, _)| at);
    let start = cuts().map(|at| &name[..=at]).rfind(|start| all.iter().all(|other| other.starts_with(start)));
    let end = cuts().map(|at| &name[at..]).find(|end| all.iter().all(|other| other.ends_with(end)));
    let (start, end) = (start.unwrap_or_default(), end.unwrap_or_default());
    let own = name.strip_prefix(start)?.strip_suffix(end)?;
    let parts = [Part::Text(start.to_owned()), ANYTHING, Part::Text(end.to_owned())];
    (!wording::names_act(own)).then(|| parts.into_iter().collect())
}
