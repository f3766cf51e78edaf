//! Describes a control, and finds the control that a pointer meant.

use mimic_shared::control::{CAPTION, Control, EXPANDED, Kind, STABLE};
use mimic_shared::record::Shape;
use mimic_shared::text::clip;
use web_sys::Element;

use crate::dom;
use crate::page::{captions, fields, names, repetition};
use crate::widgets::{editor, tick};

pub const DIALOGS: &str = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true],.modal";
pub const PRESSABLE: &str = "a,button,summary,input[type=submit],input[type=button],input[type=reset],input[type=image],\
    input[type=file],[role=button],[role=link],[role=tab],[role=menuitem],[role=option],[role=treeitem],\
    [role=combobox]:not(input,textarea)";
pub const TYPEABLE: &str = "textarea,[contenteditable]:not([contenteditable=false]),[role=textbox]:not([aria-readonly=true]),[role=searchbox],[role=slider],\
    input:not([type=hidden],[type=submit],[type=button],[type=reset],[type=image],[type=file],[type=checkbox],[type=radio])";
pub const TICKABLE: &str = "input[type=checkbox],input[type=radio],[role=checkbox],[role=radio],[role=switch],\
    [role=menuitemcheckbox],[role=menuitemradio]";
pub const SUBMITS: &str = "button:not([type=button],[type=reset]),input[type=submit],input[type=image]";

/// Selects every control that could be of this one's kind.
pub fn selector(control: &Control) -> String {
    match control.kind() {
        // A list may give its role only to the entry that has the focus.
        Kind::Press if matches!(&*control.tag, "span" | "div") && !control.classes.is_empty() => {
            let shape = Shape { tag: control.tag.clone(), classes: control.classes.clone(), listed: false };
            format!("{PRESSABLE},{}", crate::find::records::selector(&shape))
        }
        Kind::Press => PRESSABLE.to_owned(),
        Kind::Text => TYPEABLE.to_owned(),
        Kind::Select => "select".to_owned(),
        Kind::Tick => TICKABLE.to_owned(),
        Kind::Plain => control.tag.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect(),
    }
}

pub fn is_interactive(element: &Element) -> bool {
    [PRESSABLE, TYPEABLE, TICKABLE, "select,label,[onclick]"]
        .iter()
        .any(|selector| dom::is(element, selector))
}

/// The control around `hit`, and whether anything marks it as one.
pub fn control_at(hit: &Element) -> (Element, bool) {
    if let Some(control) = editor::field_for(hit).or_else(|| dom::lineage(hit).take(8).find(is_interactive)) {
        return (named_icon(&control, hit).unwrap_or(control), true);
    }
    if let Some(cell) = dom::closest(hit, "[role=gridcell][tabindex]") {
        return (cell, true);
    }
    // `cursor` is inherited, so the outermost element that has it is the one it was set on.
    if let Some(pointed) =
        dom::lineage(hit).take(8).take_while(|e| dom::style(e, "cursor") == "pointer").last()
    {
        return (part_meant(&pointed, hit), true);
    }
    let row = dom::closest(hit, "tr,[role=row]").filter(|row| !dom::has(row, TYPEABLE));
    (row.or_else(|| dom::closest(hit, "svg")).unwrap_or_else(|| hit.clone()), false)
}

/// The control around `hit`. A label stands for its field.
pub fn control_or_labelled(hit: &Element) -> Element {
    let (control, _) = control_at(hit);
    wasm_bindgen::JsCast::dyn_into(dom::property(&control, "control")).unwrap_or(control)
}

/// The name of the button that Enter would press.
pub fn default_button(element: &Element) -> String {
    form_of(element)
        .and_then(|form| dom::first(&form, SUBMITS))
        .map(|button| names::name(&button))
        .unwrap_or_default()
}

/// A tab or an entry may hold an icon with an act of its own, such as closing it.
fn named_icon(whole: &Element, hit: &Element) -> Option<Element> {
    let is_icon = |part: &Element| {
        dom::is(part, ":is([title],[aria-label]):not(img,svg)") && dom::text(part).is_empty()
    };
    let mut path = dom::lineage(hit).take_while(|part| part != whole);
    dom::is(whole, "[role=tab],[role=treeitem]").then(|| path.find(is_icon))?
}

/// Something with one pointer cursor can still hold several acts: a bar of them, or a row with icons.
fn part_meant(whole: &Element, hit: &Element) -> Element {
    let path: Vec<Element> = dom::lineage(hit).take_while(|element| element != whole).collect();
    let is_entry = repetition::is_listed(whole);
    let is_act = |part: &&Element| {
        let (called, text) = (dom::classes(part).join(" "), dom::text(part));
        let has_rival = |rival: Element| {
            rival != **part && rival.local_name() == part.local_name() && !dom::text(&rival).is_empty()
        };
        let is_icon = text.is_empty()
            && part.child_element_count() <= 1
            && !["avatar", "photo", "thumb", "logo"].iter().any(|word| called.contains(word));
        let in_bar = !text.is_empty()
            && part.parent_element().is_some_and(|bar| bar == *whole && dom::children(&bar).any(has_rival));
        !called.is_empty() && if is_entry { is_icon } else { in_bar }
    };
    path.iter().find(is_act).unwrap_or(whole).clone()
}

/// Whether a person could use the control. A tick box often hides behind its label, or a drawn box.
pub fn is_shown(element: &Element) -> bool {
    dom::visible(element)
        || (dom::is(element, "input[type=file]")
            && element.parent_element().is_some_and(|parent| dom::visible(&parent)))
        || (dom::is(element, TICKABLE)
            && names::labels(element).chain(tick::drawn_box(element)).any(|surface| dom::visible(&surface)))
}

pub fn form_of(element: &Element) -> Option<Element> {
    wasm_bindgen::JsCast::dyn_into(dom::property(element, "form"))
        .ok()
        .or_else(|| dom::closest(element, "form"))
}

pub fn describe(element: &Element) -> Control {
    let mut control = Control {
        tag: element.local_name(),
        role: names::role(element),
        name: names::name(element).as_str().into(),
        classes: dom::classes(element),
        section: clip(&section(element), 100).as_str().into(),
        in_dialog: dom::closest(element, DIALOGS).is_some(),
        in_shadow: crate::dom::shadow::holds(element),
        submits: dom::is(element, SUBMITS) && form_of(element).is_some(),
        ..Control::default()
    };
    for name in
        STABLE.iter().chain(&["type", "placeholder", "title", "autocomplete", "aria-haspopup", "multiple"])
    {
        control
            .attributes
            .extend(element.get_attribute(name).map(|value| ((*name).to_owned(), clip(&value, 100))));
    }
    if control.kind() == Kind::Tick {
        control
            .attributes
            .extend(element.get_attribute("value").map(|value| ("value".to_owned(), clip(&value, 100))));
    }
    control.attributes.extend(captions::of(element, &control).map(|caption| (CAPTION.to_owned(), caption)));
    let is_open = match element.local_name().as_str() {
        "summary" => element.parent_element().map(|details| details.has_attribute("open").to_string()),
        _ => element.get_attribute(EXPANDED).filter(|_| control.is_pressed()),
    };
    control.attributes.extend(is_open.map(|is_open| (EXPANDED.to_owned(), is_open)));
    if let Some(href) = element.get_attribute("href").filter(|href| !href.starts_with("javascript:")) {
        // The query can hold a token.
        control.attributes.insert("href".to_owned(), clip(href.split('?').next().unwrap_or_default(), 200));
    }
    control
}

/// The title of the part of the page that holds the control.
pub fn section(element: &Element) -> String {
    const PARTS: &str = "td,th,[role=gridcell],[role=cell],fieldset,form,dialog,section,nav,aside,header,footer,\
        [role=dialog],[role=alertdialog],[role=group],[role=radiogroup],[role=navigation],[role=region]";
    let outer = |part: &Element| dom::closest(&part.parent_element()?, PARTS);
    let title = |part: Element| {
        let tag = part.local_name();
        let title = match names::aria_name(&part) {
            _ if dom::is(&part, fields::CELLS) => fields::column_label(&part),
            title if !title.is_empty() => title,
            _ if matches!(tag.as_str(), "nav" | "aside" | "header" | "footer")
                && dom::closest(&part, "form,dialog").is_none() =>
            {
                tag
            }
            _ => dom::first(
                &part,
                ":scope>legend,:scope>:is(h1,h2,h3,h4),:scope>:is(header,div,summary)>:is(h1,h2,h3,h4)",
            )
            .map(|heading| names::content(&heading))
            .unwrap_or_default(),
        };
        (!title.is_empty()).then_some(title)
    };
    let innermost = dom::is(element, "[role=gridcell]").then(|| element.clone()).or_else(|| outer(element));
    std::iter::successors(innermost, outer).find_map(title).unwrap_or_default()
}
