//! Records that are nearly the one that a row asks for. They are only ever shown to a person.

use serde::{Deserialize, Serialize};

use crate::format::Format;
use crate::record::{Field, RecordKey};
use crate::template::{Part, Template, Values};
use crate::text::{clip, tidy};

const SHOWN: usize = 3;
const LEAST_LIKENESS: u32 = 40;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Near {
    /// What the row's cells would have to be for this to be its record. Only those that differ.
    pub values: Values,
    /// The record as the page shows it.
    pub shows: String,
    /// In per cent.
    pub likeness: u32,
}

fn pairs(text: &str) -> Vec<(char, char)> {
    let letters: Vec<char> = text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    std::iter::once(' ').chain(letters.iter().copied()).zip(letters.iter().copied()).take(200).collect()
}

/// The share of their pairs of letters that two texts have in common, in per cent.
pub fn likeness(one: &str, other: &str) -> u32 {
    let (own, mut others) = (pairs(one), pairs(other));
    let all = own.len() + others.len();
    let common = own
        .iter()
        .filter(|pair| {
            others.iter().position(|other| other == *pair).map(|at| others.swap_remove(at)).is_some()
        })
        .count();
    u32::try_from(200 * common / all.max(1)).unwrap_or(0)
}

/// Puts into `values` what stands in `text` where the template has a plain input.
fn capture(template: &Template, mut text: &str, values: &mut Values) -> Option<()> {
    for (place, part) in template.parts().iter().enumerate() {
        let end = match (part, template.parts().get(place + 1)) {
            (Part::Text(fixed), _) => text.starts_with(fixed).then_some(fixed.len())?,
            (_, Some(Part::Text(next))) => text.find(next)?,
            _ => text.len(),
        };
        if let Part::Input { input, format: format @ (Format::Text | Format::Name) } = part
            && !format.agrees(&tidy(values.get(input)?), &text[..end])
        {
            values.insert(input.clone(), text[..end].to_owned());
        }
        text = &text[end..];
    }
    Some(())
}

fn compare<'a>(
    inputs: impl Iterator<Item = &'a str>,
    wanted: &Values,
    mut values: Values,
    shows: &str,
) -> Option<Near> {
    let each: Vec<u32> =
        inputs.filter_map(|input| Some(likeness(wanted.get(input)?, values.get(input)?))).collect();
    let likeness = each.iter().sum::<u32>() / u32::try_from(each.len().max(1)).ok()?;
    values.retain(|input, value| wanted.get(input) != Some(value));
    (likeness >= LEAST_LIKENESS && !values.is_empty()).then(|| Near {
        values,
        shows: clip(shows, 160),
        likeness,
    })
}

/// The record that shows `fields`, if it is near and other cells would make it an exact match.
pub fn of_record(key: &RecordKey, fields: &[Field], wanted: &Values) -> Option<Near> {
    let mut values = wanted.clone();
    for own in &key.fields {
        let place = own.place(fields);
        if !place.iter().any(|field| own.value.matches_wording(&field.text, wanted)) {
            capture(&own.value, &place.first()?.text, &mut values)?;
        }
    }
    let lines: Vec<&str> =
        fields.iter().filter(|field| !field.part).map(|field| field.text.as_str()).take(4).collect();
    key.matches(fields, &values).then_some(())?;
    compare(key.fields.iter().flat_map(|own| own.value.inputs()), wanted, values, &lines.join(" · "))
}

/// As [`of_record`], for a control whose own name is the key.
pub fn of_name(name: &Template, shown: &str, wanted: &Values) -> Option<Near> {
    let mut values = wanted.clone();
    capture(name, shown, &mut values)?;
    compare(name.inputs(), wanted, values, shown)
}

/// Keeps the likest few.
pub fn shortlist(near: &mut Vec<Near>) {
    let mut best: Vec<Near> = Vec::new();
    while let Some(place) =
        (0..near.len()).rev().max_by_key(|&place| near[place].likeness).filter(|_| best.len() < SHOWN)
    {
        let next = near.remove(place);
        near.retain(|other| other.values != next.values);
        best.push(next);
    }
    *near = best;
}
