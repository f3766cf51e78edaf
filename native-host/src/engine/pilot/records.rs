//! Keeps a model, or a selector that counts places, off the wrong record.

use mimic_shared::protocol::outline::{Outline, Seen};
use mimic_shared::template::SEPARATORS;
use mimic_shared::text::{clip, overlap, tidy};

fn shows(record: &[String], value: &str) -> bool {
    let is_value = |text: &str| text.trim().to_lowercase() == value;
    record.iter().any(|line| is_value(line) || SEPARATORS.iter().any(|mark| line.split(mark).any(is_value)))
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
}
