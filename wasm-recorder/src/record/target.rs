//! Describes an element and its surroundings for the compiler.

use std::rc::Rc;

use mimic_shared::control::{Control, VALUE};
use mimic_shared::protocol::page::State;
use mimic_shared::template::Values;
use mimic_shared::text::clip;
use mimic_shared::trace::{Gesture, References, Sighting};
use web_sys::Element;

use crate::dom::{self, frame, handles};
use crate::find::{locate, pager, text_targets};
use crate::page::{context, describe, filled, items, names, references, repetition, secrets, state};
use crate::widgets::calendar::Calendar;

const MAX_UNTOUCHED: usize = 80;
const MAX_OPTIONS: usize = 400;
/// Enough for the months, in a list that nobody has touched.
const FEW_OPTIONS: usize = 13;

pub fn of(element: &Element) -> Sighting {
    let mut control = if dom::is(element, "body:not([contenteditable])") {
        Control { tag: "body".to_owned(), ..Control::default() }
    } else {
        describe::describe(element)
    };
    let selector = describe::selector(&control);
    let of_kind: Vec<Element> = dom::all(&dom::body(), &selector).take(400).collect();
    let alike = |other: &Element| {
        let other = describe::describe(other);
        other.name == control.name && other.section == control.section && other.classes == control.classes
    };
    let twins: Vec<Element> =
        locate::resembling(&of_kind, &control, &Values::new()).into_iter().take(40).filter(alike).collect();
    if twins.len() > 1 {
        control.twin =
            Some((twins.iter().position(|twin| twin == element).unwrap_or(twins.len()), twins.len()));
    }
    let form = describe::form_of(element);
    let group = dom::closest(element, repetition::ENTRIES)
        .or_else(|| form.clone())
        .or_else(|| dom::closest(element, describe::DIALOGS));
    let beside = group
        .or_else(|| element.parent_element())
        .into_iter()
        .flat_map(|group| dom::all(&group, &selector).take(40));
    let names = beside
        .filter(|other| other != element && dom::closest(other, "tbody") == dom::closest(element, "tbody"))
        .map(|other| names::name(&other));
    let own_name = control.name.to_string();
    let sends = dom::is(element, "button,[role=button],input[type=submit],input[type=button]");
    let is_field = !control.is_pressed() || dom::is(element, describe::TICKABLE);
    Sighting {
        element: handles::of(element, Rc::default()),
        frame: frame::address(),
        items: items::around(element),
        context: context::around(element, true),
        neighbours: names.filter(|name| !name.is_empty() && *name != own_name).collect(),

        references: references(element),
        surroundings: crate::heal::surroundings::recorded(element, &control),
        filled: if is_field || (sends && form.is_some()) { filled::count(element) } else { 0 },
        untouched: filled::sheet_of(element)
            .filter(|_| sends || (form.is_some() && handles::was_entered(element)))
            .map(|sheet| untouched(&sheet))
            .unwrap_or_default(),
        pages: pager::turned_by(element),
        overlay: overlay(element),
        in_calendar: Calendar::around(element).is_some_and(|calendar| {
            dom::all(&calendar.element, "input").all(|field| state::text(&field).len() <= 4)
        }),
        searches: context::searches(element),
        default_button: describe::default_button(element),
        options: options(element, MAX_OPTIONS),
        language: language(element),
        control,
        ..Sighting::default()
    }
}

/// A value or a region.
pub fn of_spot(element: &Element, role: &str) -> Sighting {
    Sighting {
        element: handles::of(element, Rc::default()),
        control: text_targets::single_out(element, role),
        frame: frame::address(),
        items: if role == VALUE { items::around(element) } else { Vec::new() },
        context: context::around(element, true),
        references: if role == VALUE { References::new() } else { references::of_area(element) },
        interactive: true,
        ..Sighting::default()
    }
}

fn options(element: &Element, most: usize) -> Vec<(String, String)> {
    if let Some(list) = dom::closest(element, "[role=listbox]").filter(|_| dom::is(element, "[role=option]"))
    {
        return dom::all(&list, "[role=option]")
            .take(most)
            .map(|option| names::name(&option))
            .map(|name| (name.clone(), name))
            .collect();
    }
    let is_listed = element.local_name() == "select" && state::options(element).nth(most).is_none();
    if is_listed { state::offered(element).collect() } else { Vec::new() }
}

fn language(element: &Element) -> String {
    dom::closest(element, "[lang]")
        .map(|holder| clip(&dom::attribute(&holder, "lang"), 35))
        .unwrap_or_default()
}

fn overlay(element: &Element) -> String {
    let covers = |outer: &Element| {
        dom::is(outer, describe::DIALOGS)
            || dom::is(outer, "[class*=cookie i],[id*=cookie i],[class*=consent i]")
            || dom::style(outer, "position") == "fixed"
    };
    let overlay = dom::lineage(element)
        .skip(1)
        .take(10)
        .find(covers)
        .filter(|overlay| dom::text_length(overlay) < 5000);
    overlay.map(|overlay| clip(&dom::text(&overlay), 300)).unwrap_or_default()
}

fn references(element: &Element) -> References {
    let mut references = references::of_control(element);
    references.extend(state::references(element));
    references
}

/// The fields of a form that nobody has changed.
fn untouched(form: &Element) -> Vec<(Gesture, Sighting)> {
    let fields = format!("select,{},{}", describe::TYPEABLE, describe::TICKABLE);
    let open = |field: &Element| {
        !dom::is(field, ":disabled,[readonly],[type=radio]:not(:checked),thead~tbody *")
            && !handles::was_entered(field)
            && !secrets::is_secret(field)
            && !context::searches(field)
            && describe::is_shown(field)
    };
    let sighted = |field: Element| {
        let gesture = match state::of(&field) {
            State::Text(value) => Gesture::Type { value },
            State::Ticked(on) => Gesture::Tick { on },
            State::Chosen(labels) => Gesture::Choose { labels },
        };
        let (element, control) = (handles::of(&field, Rc::default()), describe::describe(&field));
        (
            gesture,
            Sighting {
                element,
                control,
                frame: frame::address(),
                references: references(&field),
                options: options(&field, FEW_OPTIONS),
                language: language(&field),
                ..Sighting::default()
            },
        )
    };
    dom::all(form, &fields).take(MAX_UNTOUCHED * 4).filter(open).take(MAX_UNTOUCHED).map(sighted).collect()
}
