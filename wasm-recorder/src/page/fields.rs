//! Reads a container as lines of visible text, each with its label and its place.

use std::collections::BTreeMap;

use mimic_shared::record::Field;
use mimic_shared::text::{clip, tidy};
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use crate::dom::{self, handles};
use crate::page::{describe, names, secrets, state};

pub const TABLES: &str = "table,[role=grid],[role=table],[role=treegrid]";
pub const CELLS: &str = "td,th,[role=gridcell],[role=cell],[role=rowheader]";
/// A row of labels and values in turn, which describes one thing and is no entry of a list.
pub const FACTS: &str = "tr:has(>th+td):not(:has(>td+td))";
const MAX_LINE: usize = 2000;

/// The fields of one record. A slot is the whole path from the container, numbered where paths repeat.
pub fn of_item(item: &Element) -> Vec<Field> {
    of_item_without(item, &|_| false)
}

pub fn of_item_without(item: &Element, skip: &dyn Fn(&Element) -> bool) -> Vec<Field> {
    let mut reader = Reader::new(true, 300, skip);
    reader.block(item, &Place::default());
    let mut fields = reader.fields;
    // A short first line is an avatar's initials or a row number, unless it is written like a name.
    let names = |text: &str| text.chars().count() > 3 || text.contains(char::is_lowercase);
    let first = fields.iter().position(|field| !field.part && names(&field.text));
    if let Some(first) = first.filter(|_| !fields.iter().any(|field| field.title)) {
        fields[first].title = true;
    }
    fields
}

/// The fields of a page or dialog. A slot is only the nearest element, since whole paths there are brittle.
pub fn of_region(region: &Element, skip: &dyn Fn(&Element) -> bool) -> Vec<Field> {
    let mut reader = Reader::new(false, 700, skip);
    reader.block(region, &Place::default());
    reader.fields
}

#[derive(Clone, Default)]
struct Place {
    path: String,
    label: String,
    heading: bool,
}

struct Reader<'a> {
    whole_paths: bool,
    /// How many more elements may be read.
    budget: usize,
    skip: &'a dyn Fn(&Element) -> bool,
    fields: Vec<Field>,
    line: String,
    /// The inline elements of the current line, as paths and texts.
    parts: Vec<(String, String)>,
    seen: BTreeMap<(String, String), usize>,
}

impl<'a> Reader<'a> {
    fn new(whole_paths: bool, budget: usize, skip: &'a dyn Fn(&Element) -> bool) -> Self {
        Self {
            whole_paths,
            budget,
            skip,
            fields: Vec::new(),
            line: String::new(),
            parts: Vec::new(),
            seen: BTreeMap::new(),
        }
    }

    fn block(&mut self, element: &Element, place: &Place) {
        self.inline(element, place, &place.path);
        self.end_line(place);
    }

    fn inline(&mut self, element: &Element, place: &Place, path: &str) {
        for node in dom::child_nodes(element) {
            match node.node_type() {
                Node::TEXT_NODE => self.line.push_str(&node.node_value().unwrap_or_default()),
                Node::ELEMENT_NODE if self.budget == 0 => return,
                Node::ELEMENT_NODE => self.element(node.unchecked_ref(), place, path),
                _ => {}
            }
        }
    }

    fn element(&mut self, element: &Element, place: &Place, outer_path: &str) {
        self.budget -= 1;
        let tag = element.local_name();
        match tag.as_str() {
            "script" | "style" | "template" | "noscript" | "svg" | "select" | "img" => return,
            "br" => return self.end_line(place),
            _ => {}
        }
        let display = dom::style(element, "display");
        if display != "contents" && (!dom::visible(element) || is_for_screen_readers(element))
            || (self.skip)(element)
        {
            return;
        }
        let own = dom::classes(element).first().map_or_else(|| tag.clone(), |class| format!("{tag}.{class}"));
        let path =
            if self.whole_paths && !outer_path.is_empty() { format!("{outer_path}>{own}") } else { own };
        if dom::is(element, names::FORM_FIELDS) {
            return self.form_field(element, place, &path);
        }
        // A search's highlight must not cut a word in two, even where the layout makes it a box.
        let highlight =
            tag == "mark" || (matches!(tag.as_str(), "b" | "strong" | "em") && touches_word(element));
        if display == "inline" || display == "contents" || highlight {
            let (start, lines) = (self.line.len(), self.fields.len());
            self.inline(element, place, &path);
            if !highlight && lines == self.fields.len() && !touches_word(element) {
                self.parts.extend(self.line.get(start..).map(|text| (path, tidy(text))));
            }
            return;
        }
        self.end_line(place);
        let heading = place.heading
            || matches!(tag.as_str(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "legend")
            || dom::attribute(element, "role") == "heading";
        let inner = match label_of(element, &tag) {
            // Counted from the cell, so that the order of columns doesn't matter.
            label if !label.is_empty() => Place { path: String::new(), label, heading },
            _ => Place { path, label: place.label.clone(), heading },
        };
        self.block(element, &inner);
    }

    /// A field that the site filled in shows a value. One that was typed in, or a search box, is no evidence.
    fn form_field(&mut self, element: &Element, place: &Place, path: &str) {
        let shown = dom::is(element, describe::TYPEABLE)
            && !handles::was_entered(element)
            && !secrets::is_secret(element)
            && !crate::page::context::searches(element);
        if shown {
            let label = if place.label.is_empty() { names::name(element) } else { place.label.clone() };
            self.push(&tidy(&state::text(element)), path, &Place { label, ..Place::default() }, false);
        }
    }

    fn end_line(&mut self, place: &Place) {
        let line = tidy(&std::mem::take(&mut self.line));
        self.push(&line, &place.path, place, false);
        for (path, text) in std::mem::take(&mut self.parts) {
            self.push(&text, &path, place, true);
        }
    }

    fn push(&mut self, text: &str, path: &str, place: &Place, part: bool) {
        if text.is_empty() {
            return;
        }
        let count = self.seen.entry((place.label.clone(), path.to_owned())).or_default();
        let slot = if self.whole_paths && *count > 0 { format!("{path}#{count}") } else { path.to_owned() };
        *count += 1;
        self.fields.push(Field {
            text: clip(text, MAX_LINE),
            label: place.label.clone(),
            slot,
            part,
            title: place.heading,
        });
    }
}

fn is_for_screen_readers(element: &Element) -> bool {
    element.client_width() == 1 && element.client_height() <= 1
}

/// Whether a letter or digit stands right against the element.
fn touches_word(element: &Element) -> bool {
    let text = |node: Option<Node>| {
        node.filter(|n| n.node_type() == Node::TEXT_NODE).and_then(|n| n.node_value()).unwrap_or_default()
    };
    text(element.previous_sibling()).ends_with(char::is_alphanumeric)
        || text(element.next_sibling()).starts_with(char::is_alphanumeric)
}

fn label_of(element: &Element, tag: &str) -> String {
    if dom::is(element, CELLS) {
        let own = element.get_attribute("data-label").unwrap_or_else(|| column_label(element));
        if !own.is_empty() {
            return own;
        }
    }
    let labelling = |before: &Element| match before.local_name().as_str() {
        "dt" => tag == "dd",
        "th" => tag == "td" && element.parent_element().is_some_and(|row| dom::is(&row, FACTS)),
        "label" => !dom::has(before, names::FORM_FIELDS) && tag != "label",
        _ => false,
    };
    element
        .previous_element_sibling()
        .filter(labelling)
        .map(|label| names::content(&label))
        .unwrap_or_default()
}

/// The header of a cell's column.
pub fn column_label(cell: &Element) -> String {
    // One cell across the table is its title.
    const HEADERS: &str = "thead tr:last-child:not(:has(>[colspan]:only-child)),tr:first-child:has(>th~th):\
                           not(:has(>td~td)),[role=row]:has([role=columnheader])";
    let span = |cell: &Element| dom::attribute(cell, "colspan").parse().unwrap_or(1usize);
    let header = || {
        let table = dom::closest(cell, TABLES).filter(|_| span(cell) == 1)?;
        // A table that lays out a page has no header but those of the tables in it.
        let is_own = |row: &Element| {
            table.local_name() != "table" || dom::closest(row, TABLES).as_ref() == Some(&table)
        };
        let row = dom::first(&table, HEADERS).filter(|row| is_own(row) && !row.contains(Some(cell)))?;
        let before =
            std::iter::successors(cell.previous_element_sibling(), Element::previous_element_sibling);
        let column: usize = before.map(|cell| span(&cell)).sum();
        let mut end = 0;
        dom::children(&row).find(|header| {
            end += span(header);
            end > column
        })
    };
    // Sort arrows and sort priorities come and go.
    let words = |header: Element| {
        let text = if dom::has(&header, "script,style,ul,select") {
            names::content(&header)
        } else {
            dom::text(&header)
        };
        // An icon font draws its icon from a word.
        let icons =
            dom::all(&header, "[aria-hidden=true]").map(|icon| dom::text(&icon)).filter(|icon| *icon != text);
        let text = icons.fold(text.clone(), |text, icon| text.replacen(&icon, "", 1));
        text.trim_matches(|c: char| !c.is_alphabetic() && !"#)".contains(c)).to_owned()
    };
    header().map(words).unwrap_or_default()
}
