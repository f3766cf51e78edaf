//! Keeps a model, or a selector that counts places, off the wrong record.

use mimic_shared::protocol::outline::{Outline, Seen};
use mimic_shared::template::{SEPARATORS, Values};
use mimic_shared::text::{clip, has_phrase, overlap, same_label, tidy};
use mimic_shared::wording;
use serde::{Deserialize, Serialize};

use super::moves::Move;

/// What an action shows about one of the values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Testimony {
    name: String,
    /// What the record has in its place. Absent if it has the value, or the action enters it.
    instead: Option<String>,
}

pub fn testimony(seen: &Seen, step: &Move, values: &Values) -> Vec<Testimony> {
    let entered = match step {
        Move::Type(_) if seen.searches => String::new(),
        Move::Type(text) => text.clone(),
        Move::Choose(wanted) => {
            format!("{wanted} {}", super::moves::option(seen, wanted).unwrap_or_default())
        }
        _ if seen.control.role.ends_with("radio") || seen.control.role == "option" || seen.list.is_none() => {
            seen.control.label()
        }
        _ => String::new(),
    };
    let of = |(name, value): (&String, &String)| {
        let shows = |text: &String| {
            shows(std::slice::from_ref(text), &tidy(value).to_lowercase())
                || mimic_compile::shows_cell(text, name, value)
        };
        let own: Vec<&String> =
            seen.cells.iter().filter(|(label, _)| same_label(label, name)).map(|(_, text)| text).collect();
        let is_entered =
            has_phrase(&entered, value) || (!entered.is_empty() && same_label(&seen.control.label(), name));
        let instead =
            if is_entered || own.iter().copied().any(shows) { None } else { Some((*own.first()?).clone()) };
        Some(Testimony { name: name.clone(), instead })
    };
    values
        .iter()
        .filter(|(name, value)| !value.trim().is_empty() && !wording::describes(name))
        .filter_map(of)
        .collect()
}

/// A record may differ from a value that the task goes on to enter. Otherwise it is another record.
pub fn contradiction(all: &[&Testimony], values: &Values) -> Option<String> {
    let is_settled = |name: &String| all.iter().any(|other| other.name == *name && other.instead.is_none());
    all.iter().rev().filter(|one| !is_settled(&one.name)).find_map(|Testimony { name, instead }| {
        Some(format!(
            "The record's {name} is \"{}\", not \"{}\", and nothing has changed that. It may be another \
             record.",
            clip(instead.as_ref()?, 100),
            clip(values.get(name)?, 100)
        ))
    })
}

fn shows(record: &[String], value: &str) -> bool {
    let is_value = |text: &str| text.trim().to_lowercase() == value;
    record.iter().any(|line| is_value(line) || SEPARATORS.iter().any(|mark| line.split(mark).any(is_value)))
}

/// Whether the control's record shows any of the values.
pub fn is_named(seen: &Seen, values: &[String]) -> bool {
    values.iter().any(|value| value.chars().count() > 2 && shows(&seen.record, &tidy(value).to_lowercase()))
}

/// Why the control's record can't be the one that the values mean.
pub fn objection(seen: &Seen, page: &Outline, values: &[String]) -> Option<String> {
    let values: Vec<String> = values
        .iter()
        .map(|value| tidy(value).to_lowercase())
        .filter(|value| value.chars().count() > 2)
        .collect();
    let count = |record: &[String]| values.iter().filter(|value| shows(record, value)).count();
    let (own, shown) = (count(&seen.record), clip(&seen.record.join(" · "), 150));
    let others = || page.controls().filter(|other| other.list == seen.list && other.handle != seen.handle);
    seen.list?;
    if others().any(|other| count(&other.record) > own) {
        return Some(format!("Another record of that list fits the values better than \"{shown}\"."));
    }
    let is_rival = |other: &Seen| {
        count(&other.record) == own
            && (other.record != seen.record
                || other.control.name == seen.control.name && other.control.section == seen.control.section)
    };
    if own > 0 && others().any(is_rival) {
        return Some(format!(
            "Several records fit the values as well as \"{shown}\". It takes a value that tells them apart."
        ));
    }
    // A record that shows the right company may still only mention the person, or have nearly their name.
    let (exact, rest): (Vec<&String>, Vec<&String>) =
        values.iter().partition(|value| shows(&seen.record, value));
    if exact
        .iter()
        .any(|value| seen.record.first().is_some_and(|title| shows(std::slice::from_ref(title), value)))
    {
        return None;
    }
    let is_near = |value: &&String| {
        value.len() < 80
            && exact.iter().all(|whole| !whole.contains(*value))
            && seen.record.iter().map(|line| line.to_lowercase()).any(|line| {
                !exact.contains(&&line) && (line.contains(*value) || overlap(&line, value) >= 0.5)
            })
    };
    rest.into_iter()
        .find(is_near)
        .map(|value| format!("\"{shown}\" is only like \"{value}\", and a record must match exactly."))
}

#[cfg(test)]
mod tests {
    use mimic_shared::protocol::outline::{Outline, OutlineLine, Seen};

    use super::Move;

    fn allowed(records: &[&str], values: &[&str]) -> Vec<bool> {
        let seen = |(record, handle): (&&str, u32)| {
            OutlineLine::Control(Box::new(Seen {
                handle,
                list: Some(0),
                record: record.split('/').map(str::to_owned).collect(),
                ..Seen::default()
            }))
        };
        let page = Outline { lines: records.iter().zip(1..).map(seen).collect(), ..Outline::default() };
        let values: Vec<String> = values.iter().map(|value| (*value).to_owned()).collect();
        page.controls().map(|seen| super::objection(seen, &page, &values).is_none()).collect()
    }

    #[test]
    fn only_the_one_exact_record_may_be_picked() {
        assert_eq!(allowed(&["Philip Ray/Acme", "Phil Ray/Acme"], &["Phil Ray"]), [false, true]);
        assert_eq!(allowed(&["Ann Lee/Acme", "Ann Lee/Bolt"], &["Ann Lee", "Bolt"]), [false, true]);
        assert_eq!(allowed(&["Ann Lee/Acme", "Ann Lee/Bolt"], &["Ann Lee"]), [false, false]);
        assert_eq!(allowed(&["Ann Lee/Acme", "Ann Lee/Acme"], &["Ann Lee"]), [false, false]);
        assert_eq!(allowed(&["INV-1001/sent"], &["INV-100"]), [false]);
        assert_eq!(allowed(&["Jonathan Mercer/Acme"], &["Jon Mercer"]), [false]);
        assert_eq!(allowed(&["Jonathan Mercer/Acme"], &["Jon Mercer", "Acme"]), [false]);
        assert_eq!(allowed(&["Tom Ash/Assistant to Ann Lee/Acme"], &["Ann Lee", "Ann", "Acme"]), [false]);
        assert_eq!(allowed(&["17/Ann Lee/ann@acme.test"], &["Ann Lee", "Ann"]), [true]);
        assert_eq!(allowed(&["Standard/3 days", "Express/1 day"], &["Ann Lee"]), [true, true]);
    }

    #[test]
    fn a_column_contradicts_a_value_unless_the_task_enters_it() {
        let is_doubted = |column: &str, shown: &str, value: &str, typed: &str| {
            let values = [(column.to_owned(), value.to_owned())].into();
            let row =
                Seen { list: Some(0), cells: vec![(column.to_owned(), shown.to_owned())], ..Seen::default() };
            let mut all = super::testimony(&row, &Move::Click, &values);
            all.extend(super::testimony(&Seen::default(), &Move::Type(typed.to_owned()), &values));
            super::contradiction(&all.iter().collect::<Vec<_>>(), &values).is_some()
        };
        assert!(is_doubted("Branch", "West", "East", "a note"));
        assert!(is_doubted("Branch", "North East", "North", "a note"));
        assert!(!is_doubted("Branch", "West", "west", "a note"));
        assert!(!is_doubted("Amount", "1,250.00", "1250", "a note"));
        assert!(!is_doubted("Tier", "Standard", "Student", "Student"));
        assert!(!is_doubted("Status", "Open", "Paid", "a note"));
    }
}
