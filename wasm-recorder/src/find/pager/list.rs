//! Finds the list whose pages are to be turned.

use mimic_shared::protocol::list::list_mark;
use mimic_shared::record::RecordKey;
use mimic_shared::workflow::Target;
use web_sys::Element;

use super::piece::PAGERS;
use crate::dom;
use crate::find::{lists, records};
use crate::page::{describe, fields, items, repetition};

pub struct List {
    pub top: Element,
    pub bottom: Element,
    /// How many entries it shows.
    pub shown: usize,
    /// Changes when the list does.
    pub mark: String,
    key: RecordKey,
}

/// The entries, divided by the table or other element that holds them.
fn groups(entries: impl IntoIterator<Item = Element>) -> Vec<Vec<Element>> {
    let mut groups: Vec<(Option<Element>, Vec<Element>)> = Vec::new();
    for entry in entries {
        let table = dom::is(&entry, lists::ROWS).then(|| dom::closest(&entry, fields::TABLES)).flatten();
        let holder = table.or_else(|| entry.parent_element());
        match groups.iter_mut().rev().take(4).find(|(own, _)| *own == holder) {
            Some((_, group)) => group.push(entry),
            None => groups.push((holder, vec![entry])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

fn fullest(groups: Vec<Vec<Element>>) -> Option<Vec<Element>> {
    let length = |group: &Vec<Element>| group.len().saturating_mul(dom::text(&group[group.len() / 2]).len());
    groups.into_iter().max_by_key(|group| (group.len() > 1, length(group)))
}

/// A row of a table that lays out the page holds other tables, and a pager's own items are no records.
fn is_entry(element: &Element) -> bool {
    let is_pagers = || dom::closest(element, PAGERS).is_some_and(|pager| dom::text_length(&pager) < 200);
    dom::visible(element)
        && dom::closest(element, "nav,aside,thead").is_none()
        && if dom::is(element, lists::ROWS) { lists::is_data(element) } else { !is_pagers() }
}

impl List {
    /// The list that `target` would be in.
    pub fn of(target: &Target) -> Option<Self> {
        let (key, controls) = (target.records.first()?, describe::selector(&target.control));
        let of_shape = |selector: &str| -> Vec<Element> {
            dom::all(&dom::body(), selector)
                .filter(|item| (dom::is(item, &controls) || dom::has(item, &controls)) && is_entry(item))
                .collect()
        };
        let mut entries = of_shape(&records::selector(&key.shape));
        if entries.is_empty() {
            entries = of_shape(repetition::ENTRIES);
        }
        let fits = |group: &Vec<Element>| key.is_laid_out_in(&fields::of_item(&group[group.len() / 2]));
        let (fitting, others): (Vec<_>, Vec<_>) = groups(entries).into_iter().partition(fits);
        // Cards may stand in several rows, and records under several headings.
        let entries = if fitting.is_empty() { fullest(others)? } else { kindred(fitting)? };
        Self::new(entries, key.clone())
    }

    /// The nearest list that the control is not part of.
    pub fn beside(control: &Element) -> Option<Self> {
        let is_record = |entry: &Element| {
            repetition::is_listed(entry)
                && !entry.contains(Some(control))
                && is_entry(entry)
                && items::could_be_record(entry)
                && (dom::is(entry, lists::ROWS) || !dom::has(entry, "select,table"))
        };
        // Page numbers are items of a list too, and the parts of a pager repeat.
        let is_beside = |group: &Vec<Element>| {
            group[0]
                .parent_element()
                .is_none_or(|list| !list.contains(Some(control)) || dom::text_length(&list) > 120)
        };
        let within = |holder: &Element, selector: &str| {
            let mut groups = groups(dom::all(holder, selector).take(600).filter(is_record));
            groups.retain(is_beside);
            fullest(groups)
        };
        let entries = dom::lineage(control).skip(1).take(8).find_map(|holder| {
            within(&holder, repetition::ENTRIES)
                .or_else(|| within(&holder, "div[class]").filter(|cards| cards.len() > 1))
        })?;
        Self::new(entries, RecordKey::default())
    }

    fn new(mut entries: Vec<Element>, key: RecordKey) -> Option<Self> {
        lists::top_to_bottom(&mut entries);
        let (top, bottom, shown) = (entries.first()?.clone(), entries.last()?.clone(), entries.len());
        let mark = list_mark(shown, &lists::mark(&top), &lists::mark(&bottom));
        Some(Self { top, bottom, shown, mark, key })
    }

    /// Whether the element is built like the list's entries. What is in one belongs to its record.
    pub fn is_like_entry(&self, element: &Element) -> bool {
        if element.local_name() != self.bottom.local_name() {
            return false;
        }
        let first_class = |element: &Element| dom::classes(element).into_iter().next();
        if dom::is(element, lists::ROWS) {
            let is_as_wide = element.child_element_count() == self.bottom.child_element_count();
            return is_as_wide
                && lists::is_data(element)
                && dom::closest(element, fields::TABLES) == dom::closest(&self.bottom, fields::TABLES);
        }
        let class = first_class(&self.bottom);
        first_class(element) == class
            && (class.is_some() || element.parent_element() == self.bottom.parent_element())
    }

    /// Whether the element is or holds a table of other records.
    pub fn has_rival_in(&self, element: &Element) -> bool {
        const THIRD_ROW: &str =
            "table:has(th)>tbody>tr+tr+tr:has(>td+td),[role=grid] [role=row]+[role=row]+[role=row]";
        let is_own =
            dom::closest(element, fields::TABLES).is_some_and(|table| table.contains(Some(&self.bottom)));
        !is_own
            && dom::first(element, THIRD_ROW)
                .is_some_and(|row| !self.key.is_laid_out_in(&fields::of_item(&row)))
    }
}

/// The fullest group, with those that stand in holders like its own.
fn kindred(groups: Vec<Vec<Element>>) -> Option<Vec<Element>> {
    let build = |group: &[Element]| {
        let entry = &group[group.len() / 2];
        let holder = entry.parent_element().map(|holder| dom::classes(&holder));
        (
            holder,
            dom::lineage(entry).count(),
            dom::is(entry, lists::ROWS).then(|| entry.child_element_count()),
        )
    };
    if groups.len() == 1 {
        return groups.into_iter().next();
    }
    let wanted = build(&fullest(groups.clone())?);
    Some(groups.into_iter().filter(|group| build(group) == wanted).flatten().collect())
}
