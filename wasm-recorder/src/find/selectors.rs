//! Finds an element by another tool's selector, by its words, or by a point of the window.

use mimic_shared::protocol::outline::{Query, Seen};
use mimic_shared::text::tidy;
use wasm_bindgen::JsCast;
use web_sys::{Element, XPathResult};

use crate::dom::shadow;
use crate::dom::{self, Needle};
use crate::find::records;
use crate::page::{describe, names, outline};

fn by_xpath(path: &str) -> Vec<Element> {
    let document = dom::document();
    let Ok(found) = document.evaluate_with_opt_callback_and_type(
        path,
        &document,
        None,
        XPathResult::ORDERED_NODE_SNAPSHOT_TYPE,
    ) else {
        return Vec::new();
    };
    (0..100)
        .map_while(|place| found.snapshot_item(place).ok().flatten())
        .filter_map(|node| node.dyn_into().ok())
        .collect()
}

fn matches(query: &Query) -> Vec<Element> {
    let body = dom::body();
    match query {
        Query::Css(chain) => {
            chain.iter().fold(Vec::from_iter(dom::document().document_element()), |scopes, selector| {
                scopes.iter().flat_map(|scope| dom::all(scope, selector)).take(100).collect()
            })
        }
        Query::Xpath(path) => by_xpath(path),
        Query::Named { name, role } => {
            let controls = [describe::PRESSABLE, describe::TYPEABLE, describe::TICKABLE, "select"].join(",");
            let plays = |control: &Element| {
                role.is_empty() || names::role(control) == *role || dom::is(control, describe::TYPEABLE)
            };
            dom::all(&body, &controls)
                .take(5000)
                .filter(|control| plays(control) && names::name(control) == tidy(name))
                .collect()
        }
        Query::Text(text) => {
            let mut hits = Vec::new();
            records::descend(&body, &Needle::new(text), &mut hits);
            hits.retain(|hit| *hit != body && dom::text(hit).contains(&tidy(text)));
            if hits.iter().any(|hit| dom::text(hit) == tidy(text)) {
                hits.retain(|hit| dom::text(hit) == tidy(text));
            }
            hits
        }
        Query::Point(x, y) => Vec::from_iter(dom::hit(*x, *y).filter(|hit| describe::control_at(hit).1)),
        Query::Focused => Vec::from_iter(shadow::focused()),
    }
}

pub fn select(queries: &[Query], as_value: bool) -> Option<Box<Seen>> {
    shadow::enter_if_used();
    queries.iter().find_map(|query| {
        let mut found: Vec<Element> = matches(query)
            .iter()
            .map(|hit| if as_value { hit.clone() } else { describe::control_or_labelled(hit) })
            .filter(describe::is_shown)
            .collect();
        found.dedup();
        let [element] = &found[..] else { return None };
        Some(Box::new(outline::seen(element)))
    })
}
