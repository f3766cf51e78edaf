//! Reads the entries of a list, and the rows of a table.

use mimic_shared::protocol::page::{Entry, Handle, Table};
use mimic_shared::record::{Field, KeyField, RecordKey};
use mimic_shared::template::Template;
use mimic_shared::text::tidy;
use mimic_shared::wording;
use web_sys::Element;

use crate::dom::{self, handles};
use crate::find::records;
use crate::page::{describe, fields, items, repetition, secrets, state};

pub const ROWS: &str = "tr,[role=row]";

/// In the order in which they are drawn, which a list that recycles its rows doesn't keep in the page.
pub fn top_to_bottom(entries: &mut [Element]) {
    if entries.first().is_some_and(|entry| dom::style(entry, "position") == "absolute") {
        crate::order::sort(entries, |entry| entry.get_bounding_client_rect().top());
    }
}

/// Tells an entry from another that reads the same.
pub fn mark(element: &Element) -> String {
    let ids = ["id", "data-id", "data-key", "data-index", "row-id", "aria-rowindex"]
        .map(|name| dom::attribute(element, name));
    let link = dom::first(element, "a[href]").map(|link| dom::attribute(&link, "href")).unwrap_or_default();
    format!("{} {link} {}", ids.join(" "), dom::text(element))
}

fn entry(element: &Element, cells: Vec<String>) -> Entry {
    Entry { cells, mark: mark(element) }
}

/// What each of the key's fields holds in the element.
fn entry_by(element: &Element, key: &RecordKey) -> Entry {
    let all = fields::of_item(element);
    let cell =
        |field: &KeyField| field.place(&all).first().map(|field| field.text.clone()).unwrap_or_default();
    entry(element, key.fields.iter().map(cell).collect())
}

pub fn is_data(row: &Element) -> bool {
    let spans_table = dom::is(row, "tr") && row.child_element_count() == 1 && dom::has(row, "[colspan]");
    dom::visible(row)
        && !spans_table
        && dom::closest(row, "thead,tfoot").is_none()
        && (!dom::is(row, ROWS) || dom::has(row, "td,[role=gridcell],[role=cell]"))
}

pub fn entries(list: Handle, key: &RecordKey) -> Option<Vec<Entry>> {
    let (list, _) = handles::get(list).filter(|(list, _)| list.is_connected())?;
    let shape = records::selector(&key.shape);
    let mut elements: Vec<Element> =
        dom::children(&list).filter(|child| dom::is(child, &shape) && is_data(child)).collect();
    top_to_bottom(&mut elements);
    Some(elements.iter().map(|element| entry_by(element, key)).collect())
}

/// The table with the most cells, or else the longest list.
pub fn table() -> Option<Table> {
    let tables = dom::all(&dom::body(), fields::TABLES).filter(dom::visible);
    tables
        .filter_map(|table| with_headers(&table))
        .max_by_key(|table| table.rows.len() * table.columns.len())
        .or_else(longest_list)
}

fn with_headers(table: &Element) -> Option<Table> {
    let own = |row: &Element| dom::closest(row, fields::TABLES).as_ref() == Some(table);
    let mut elements: Vec<Element> = dom::all(table, ROWS).filter(|row| own(row) && is_data(row)).collect();
    top_to_bottom(&mut elements);
    let cells = |row: &Element| {
        dom::all(row, fields::CELLS)
            .filter(|cell| dom::closest(cell, ROWS).as_ref() == Some(row))
            .collect::<Vec<_>>()
    };
    let first = cells(elements.first()?);
    let labels: Vec<String> = first.iter().map(fields::column_label).collect();
    let grid: Vec<Vec<Element>> = elements.iter().map(cells).collect();
    // A row of another build can't be read by position.
    let at = |row: &[Element], place: usize| {
        if row.len() == first.len() {
            row.get(place).cloned()
        } else {
            row.iter().find(|cell| fields::column_label(cell) == labels[place]).cloned()
        }
    };
    let read: Vec<(usize, &str)> = (0..labels.len())
        .filter(|place| !labels[*place].is_empty())
        .map(|place| {
            (place, acts(&grid.iter().take(50).filter_map(|row| at(row, place)).collect::<Vec<_>>()))
        })
        .collect();
    let row = |(element, all): (&Element, &Vec<Element>)| {
        entry(
            element,
            read.iter()
                .map(|(place, acts)| at(all, *place).map(|cell| content(&cell, acts)).unwrap_or_default())
                .collect(),
        )
    };
    let columns: Vec<String> = labels.iter().filter(|label| !label.is_empty()).cloned().collect();
    let key = RecordKey { shape: items::shape(elements.first()?), ..RecordKey::default() };
    (!columns.is_empty()).then(|| Table { columns, rows: elements.iter().zip(&grid).map(row).collect(), key })
}

/// Selects what in a column is there to be pressed, and is no data. A row that says "Finalise" where others
/// say "Download" must not have that pressed.
fn acts(column: &[Element]) -> &'static str {
    let texts: Vec<String> = column
        .iter()
        .filter_map(|cell| dom::first(cell, describe::PRESSABLE))
        .map(|control| dom::text(&control))
        .collect();
    let repeats = |text: &String| texts.iter().filter(|other| *other == text).count() > 1;
    let is_act = |text: &String| wording::names_act(text) && (repeats(text) || texts.len() < 3);
    let under_actions =
        column.first().is_some_and(|cell| fields::column_label(cell).to_lowercase().starts_with("action"));
    let names_records = texts.len() > 2 && !texts.iter().any(repeats);
    if under_actions || texts.iter().any(is_act) {
        describe::PRESSABLE
    } else if names_records {
        "[type=submit]"
    } else {
        "button,[role=button]"
    }
}

/// A cell as a spreadsheet would have it.
fn content(cell: &Element, acts: &str) -> String {
    if let Some(tick) = dom::first(cell, describe::TICKABLE) {
        return if state::is_ticked(&tick) { "yes" } else { "no" }.to_owned();
    }
    match dom::first(cell, "select,textarea,input:not([type=hidden],[type=submit],[type=button])") {
        Some(field) if secrets::is_secret(&field) => String::new(),
        Some(field) if dom::is(&field, "select") => {
            state::chosen(&field).map(|option| tidy(&option.label())).collect::<Vec<_>>().join("; ")
        }
        Some(field) => state::text(&field).trim().to_owned(),
        None => dom::all(cell, acts)
            .fold(state::text(cell), |text, act| text.replacen(state::text(&act).trim(), "", 1))
            .trim()
            .to_owned(),
    }
}

/// Its columns are the lines of its first entry.
fn longest_list() -> Option<Table> {
    let is_entry = |entry: &Element| {
        (dom::is(entry, "li,article") || repetition::repeats(entry))
            && dom::visible(entry)
            && items::could_be_record(entry)
            && dom::closest(entry, "nav,aside,header,footer,[class*=pagin]").is_none()
    };
    let is_first = |entry: &Element| {
        entry.previous_element_sibling().is_none_or(|before| items::shape(&before) != items::shape(entry))
    };
    let alike = |first: Element| {
        let shape = items::shape(&first);
        std::iter::successors(Some(first), Element::next_element_sibling)
            .filter(|entry| items::shape(entry) == shape && dom::visible(entry))
            .collect::<Vec<_>>()
    };
    let firsts = dom::all(&dom::body(), "li,article,div[class]")
        .take(5000)
        .filter(|entry| is_first(entry) && is_entry(entry));
    let elements =
        firsts.map(alike).max_by_key(|entries| entries.iter().map(dom::text_length).sum::<u32>())?;
    let all = fields::of_item(elements.first()?);
    let in_pieces =
        |line: &Field| all.iter().filter(|field| field.part && line.text.contains(&field.text)).count() > 1;
    let lines: Vec<&Field> = all
        .iter()
        .filter(|field| {
            if field.part {
                all.iter().any(|line| !line.part && line.text.contains(&field.text) && in_pieces(line))
            } else {
                !in_pieces(field)
            }
        })
        .collect();
    let varies = |line: &&Field| {
        let key = KeyField::at(line, Template::default());
        elements.len() == 1
            || elements.iter().take(50).any(|other| {
                key.place(&fields::of_item(other)).first().is_none_or(|field| field.text != line.text)
            })
    };
    let is_act = |line: &&Field| {
        line.slot.contains("button")
            || (line.slot.rsplit('>').next().is_some_and(|last| last.split('.').next() == Some("a"))
                && wording::names_act(&line.text))
    };
    let lines: Vec<&Field> = lines.into_iter().filter(varies).filter(|line| !is_act(line)).collect();
    let column = |(place, line): (usize, &&Field)| match (&*line.label, place) {
        ("", 0) => "Item".to_owned(),
        ("", _) => format!("Item {}", place + 1),
        (label, _) => label.to_owned(),
    };
    let key = RecordKey {
        shape: items::shape(&elements[0]),
        fields: lines.iter().map(|line| KeyField::at(line, Template::default())).collect(),
        ..RecordKey::default()
    };
    (!lines.is_empty()).then(|| Table {
        columns: lines.iter().enumerate().map(column).collect(),
        rows: elements.iter().map(|element| entry_by(element, &key)).collect(),
        key,
    })
}
