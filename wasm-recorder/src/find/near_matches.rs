//! What the page has in place of a missing record.

use mimic_shared::near::{self, Near};
use mimic_shared::protocol::page::Look;
use mimic_shared::template::Values;
use mimic_shared::text::words;
use mimic_shared::workflow::Target;
use web_sys::Element;

use crate::dom::handles::Grounds;
use crate::dom::{self, Needle};
use crate::find::{locate, records};
use crate::page::{describe, fields, items, names};

/// How many elements are glanced at, and how many of those are read.
const GLANCED: usize = 5000;
const READ: usize = 200;

pub fn find(target: &Target, values: Values) -> Vec<Near> {
    let mut grounds = Grounds::new(Vec::new(), values);
    let key = match locate::enter_records(target, &mut grounds) {
        Err(Look::RecordMissing { record }) => target.records.get(record),
        Ok(_) if target.records.is_empty() => None,
        _ => return Vec::new(),
    };
    let (scope, values) =
        (grounds.records.last().map_or_else(dom::body, |(item, _)| item.clone()), &grounds.values);
    let cells = target.key_inputs().filter_map(|input| values.get(input));
    let beginnings: Vec<Needle> = cells
        .flat_map(|cell| words(cell))
        .take(8)
        .map(|word| Needle::new(&word.chars().take(4).collect::<String>()))
        .collect();
    let selector =
        key.map_or_else(|| describe::selector(&target.control), |key| records::selector(&key.shape));
    // Those with the most of the row's words are read first.
    let mut by_words: Vec<Vec<Element>> = vec![Vec::new(); beginnings.len() + 1];
    for element in dom::all(&scope, &selector).take(GLANCED) {
        by_words[beginnings.iter().filter(|beginning| beginning.is_in(&element)).count()].push(element);
    }
    let compared = |element: Element| match key {
        Some(key) if items::could_be_record(&element) => {
            near::of_record(key, &fields::of_item(&element), values)
        }
        Some(_) => None,
        None => near::of_name(&target.control.name, &names::name(&element), values),
    };
    let mut found =
        by_words.into_iter().rev().flatten().take(READ).filter(dom::visible).filter_map(compared).collect();
    near::shortlist(&mut found);
    found
}
