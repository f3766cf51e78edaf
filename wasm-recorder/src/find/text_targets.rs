//! Describes and finds what is no control: a value to read, and a list or region.

use mimic_shared::control::{AREA, Control, STABLE, VALUE};
use mimic_shared::text::{clip, tidy};
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use crate::dom;
use crate::page::{describe, fields, names};

const HEADINGS: &str = "h1,h2,h3,h4,h5,h6,caption,legend,[role=heading]";
const MAX_CAPTION: usize = 60;
const MAX_ALIKE: usize = 2000;

pub fn describe(element: &Element, role: &str) -> Control {
    let caption = if role == VALUE { label(element) } else { title(element) };
    let mut control = Control {
        role: role.to_owned(),
        name: clip(&caption, 100).as_str().into(),
        ..describe::describe(element)
    };
    control.attributes.retain(|name, _| STABLE.contains(&name.as_str()));
    control
}

/// As [`describe`], with its place among others that nothing tells it from.
pub fn single_out(element: &Element, role: &str) -> Control {
    let mut control = describe(element, role);
    let twins: Vec<Element> = like(&dom::body(), &control)
        .into_iter()
        .filter(|(_, other)| *other == control)
        .map(|(twin, _)| twin)
        .collect();
    if twins.len() > 1 {
        control.twin = twins.iter().position(|twin| twin == element).map(|place| (place, twins.len()));
    }
    control
}

/// The shown elements in `scope` that are built as `wanted` is.
pub fn like(scope: &Element, wanted: &Control) -> Vec<(Element, Control)> {
    let selector = describe::selector(wanted);
    let own = dom::is(scope, &selector).then(|| scope.clone());
    // With no caption to go by, anything else would be a guess.
    let built_so = |element: &Element| !wanted.name.is_empty() || dom::classes(element) == wanted.classes;
    own.into_iter()
        .chain(dom::all(scope, &selector))
        .filter(|element| built_so(element) && dom::visible(element))
        .take(MAX_ALIKE)
        .map(|element| {
            let control = describe(&element, &wanted.role);
            (element, control)
        })
        .collect()
}

/// What a value is called: its column's header, or the label before it.
fn label(value: &Element) -> String {
    if dom::is(value, names::FORM_FIELDS) {
        return names::name(value);
    }
    let fills = |holder: &Element| dom::text(holder) == dom::text(value);
    let own = |holder: Element| {
        let column =
            if dom::is(&holder, fields::CELLS) { fields::column_label(&holder) } else { String::new() };
        Some(column).filter(|column| !column.is_empty()).or_else(|| label_before(&holder))
    };
    dom::lineage(value).take(5).take_while(fills).find_map(own).unwrap_or_default()
}

fn label_before(holder: &Element) -> Option<String> {
    const LABELS: &str = "dt,th,label,[class*=label i],[class*=key i],[class*=term i],[class*=caption \
                          i],tr>td:first-child:nth-last-child(2)";
    let text = |node: &Node| tidy(&node.text_content().unwrap_or_default());
    let before = std::iter::successors(holder.previous_sibling(), Node::previous_sibling)
        .take(4)
        .find(|node| node.node_type() != Node::COMMENT_NODE && !text(node).is_empty())?;
    let said = text(&before);
    let labels =
        said.ends_with(':') || before.dyn_ref::<Element>().is_some_and(|before| dom::is(before, LABELS));
    (labels && said.chars().count() <= MAX_CAPTION).then(|| said.trim_end_matches([':', ' ']).to_owned())
}

/// What a region is called: by itself, or by the heading that stands over it.
fn title(area: &Element) -> String {
    let heads = |element: &Element| {
        dom::is(element, HEADINGS)
            || (dom::is(element, "header,[class*=title i],[class*=head i]")
                && dom::text_length(element) < 200
                && !dom::is(element, "thead"))
    };
    let own = |holder: &Element| {
        let heading = holder
            .first_element_child()
            .filter(heads)
            .or_else(|| holder.previous_element_sibling().filter(heads));
        Some(names::aria_name(holder))
            .filter(|name| !name.is_empty())
            .or_else(|| heading.map(|heading| names::content(&heading)))
    };
    own(area).or_else(|| own(&area.parent_element().filter(|_| dom::is(area, "tbody"))?)).unwrap_or_default()
}

/// The nearest region around `element` that has a title.
pub fn titled_area(element: &Element, excluded: impl Fn(&Element) -> bool) -> Option<Element> {
    dom::lineage(element)
        .take(8)
        .take_while(|outer| !dom::is(outer, "body"))
        .find(|outer| !excluded(outer) && !dom::is(outer, HEADINGS) && !describe(outer, AREA).name.is_empty())
}
