//! Finds the containers that show a row's key.

use mimic_shared::format::Format;
use mimic_shared::record::{RecordKey, Shape, page_shows_saved, shows_saved};
use mimic_shared::template::{Part, Values};
use mimic_shared::workflow::Check;
use web_sys::Element;

use crate::dom::{self, Needle};
use crate::page::{changes, context, fields, items, repetition};

/// Selects the elements of the demonstrated shape.
pub fn selector(shape: &Shape) -> String {
    let plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let tag = if plain(&shape.tag) { shape.tag.as_str() } else { "*" };
    match shape.classes.first().filter(|class| plain(class) && shape.tag != "tr") {
        Some(class) => format!("{tag}[class~=\"{class}\"]"),
        None => tag.to_owned(),
    }
}

/// The longest piece of the key that the page must show letter for letter.
fn needle(key: &RecordKey, values: &Values) -> Option<Needle> {
    let bound = key.fields.iter().any(|field| field.value.is_bound());
    let in_text = key
        .fields
        .iter()
        .filter(|field| !field.slot.rsplit('>').next().unwrap_or_default().starts_with("input"));
    let texts = in_text.flat_map(|field| field.value.parts()).filter_map(|part| match part {
        Part::Input { format: Format::Number { .. } | Format::Date { .. }, .. } | Part::Varies { .. } => None,
        Part::Input { input, format } => format.apply(values.get(input)?).ok(),
        Part::Text(text) => (!bound).then(|| text.clone()),
    });
    // A saved value may be shown cut short, or with each line in an element of its own.
    let start = |text: String| {
        let line = text.trim().lines().next().unwrap_or_default();
        mimic_shared::text::tidy(line).chars().take(20).collect::<String>()
    };
    texts.map(start).filter(|text| !text.is_empty()).max_by_key(String::len).map(|text| Needle::new(&text))
}

/// The innermost elements under `root` whose text holds the needle. Whole subtrees are ruled out at once.
pub fn descend(root: &Element, needle: &Needle, hits: &mut Vec<Element>) {
    let before = hits.len();
    for child in
        dom::children(root).filter(|child| needle.is_in(child) && !dom::is(child, "script,style,select"))
    {
        descend(&child, needle, hits);
    }
    if hits.len() == before {
        hits.push(root.clone());
    }
}

fn hits(scope: &Element, key: &RecordKey, values: &Values) -> Vec<Element> {
    let Some(needle) = needle(key, values).filter(|_| !crate::dom::shadow::is_entered()) else {
        return dom::all(scope, &selector(&key.shape)).collect();
    };
    let mut hits = Vec::new();
    descend(scope, &needle, &mut hits);
    hits
}

/// For each hit, the innermost container that `is_record` accepts.
fn containers(scope: &Element, hits: &[Element], is_record: impl Fn(&Element) -> bool) -> Vec<Element> {
    let mut found: Vec<Element> = Vec::new();
    for hit in hits.iter().filter(|hit| dom::visible(hit)) {
        if found.last().is_some_and(|last| last.contains(Some(hit))) {
            continue;
        }
        found.extend(dom::lineage(hit).take_while(|element| element != scope).take(12).find(&is_record));
    }
    found.dedup();
    found
}

/// Every record in `scope` that matches the key exactly.
pub fn matching(scope: &Element, key: &RecordKey, values: &Values, control: &str) -> Vec<Element> {
    let hits = hits(scope, key, values);
    let shape = selector(&key.shape);
    let as_demonstrated = containers(scope, &hits, |element| {
        dom::is(element, &shape) && items::could_be_record(element) && {
            let fields = fields::of_item(element);
            key.is_laid_out_in(&fields) && key.matches(&fields, values)
        }
    });
    if !as_demonstrated.is_empty() {
        return as_demonstrated;
    }
    // While the demonstrated list is on the page, a match anywhere else is a mention.
    let laid_out = |element: Element| {
        let fields = fields::of_item(&element);
        let own_places = key.fields.iter().all(|field| !field.place(&fields).is_empty());
        dom::visible(&element)
            && own_places
            && fields.len() >= key.lines.min(2)
            && (dom::is(&element, control) || dom::has(&element, control))
    };
    if dom::all(scope, &shape).filter(items::could_be_record).take(40).any(laid_out) {
        return Vec::new();
    }
    containers(scope, &hits, |element| {
        let holds_list = || {
            dom::children(element).any(|child| repetition::repeats(&child) && dom::has(&child, control))
                || dom::has(element, "tr,[role=row]")
        };
        repetition::is_listed(element)
            && items::could_be_record(element)
            && (dom::is(element, control) || dom::has(element, control))
            && dom::closest(element, "nav,aside").is_none()
            && !holds_list()
            && {
                let fields = fields::of_item(element);
                fields.iter().filter(|field| !field.part).count() >= key.lines.min(2)
                    && key.matches(&fields, values)
            }
    })
}

/// How many times the page shows the saved record.
pub fn count_saved(check: &Check, values: &Values) -> usize {
    let Some(key) = &check.item else {
        let page = context::of_page();
        return usize::from(check.fields.iter().all(|field| page_shows_saved(field, &page, values)));
    };
    let body = dom::body();
    let shows_all = |element: &Element| {
        let fields = fields::of_item(element);
        key.fields.iter().all(|field| shows_saved(field, &fields, values))
    };
    let hits = hits(&body, key, values);
    let shape = selector(&key.shape);
    let is_entry = |element: &Element| {
        let of_shape =
            if dom::has(&body, &shape) { dom::is(element, &shape) } else { repetition::is_listed(element) };
        of_shape && items::could_be_record(element) && !changes::is_message(element)
    };
    let page = if check.fields.is_empty() { Vec::new() } else { context::of_page() };
    if !check.fields.iter().all(|field| page_shows_saved(field, &page, values)) {
        return 0;
    }
    containers(&body, &hits, |element| is_entry(element) && shows_all(element)).len()
}
