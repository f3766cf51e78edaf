//! What a site has filled in, which tells a loaded form from one whose values are yet to come.

use std::collections::BTreeMap;

use mimic_shared::protocol::page::Filling;
use mimic_shared::text::without_digits;
use mimic_shared::workflow::{EMPTY, Fingerprint};
use web_sys::Element;

use crate::dom::{self, handles};
use crate::page::{changes, context, describe, secrets, state};

const MAX_FIELDS: usize = 300;
/// A field in a table's rows, or the box in its head or foot that ticks them all.
const OF_A_LIST: &str = ":is(thead~tbody *,:is(thead,tfoot) [type=checkbox])";
/// A field whose value came from the person or the browser, perhaps before the recording began.
const NOT_THE_SITES: &str = ":is(:autofill,:user-valid,:user-invalid)";

pub fn selector() -> String {
    format!("select,{},{}", describe::TYPEABLE, describe::TICKABLE)
}

pub fn is_field(element: &Element) -> bool {
    dom::is(element, &selector())
}

/// The form, dialog or page that a control belongs to.
pub fn sheet_of(control: &Element) -> Option<Element> {
    describe::form_of(control)
        .or_else(|| dom::closest(control, describe::DIALOGS))
        .or_else(|| dom::closest(control, "main,body"))
}

/// Whether the field could show a value of the form's record.
pub fn is_of_record(field: &Element) -> bool {
    !dom::is(field, OF_A_LIST)
        && !secrets::is_secret(field)
        && !context::searches(field)
        && describe::is_shown(field)
}

/// Whether the field shows a value that a blank form is unlikely to have.
pub fn has_value(field: &Element) -> bool {
    let is_set = if field.local_name() == "select" {
        dom::property(field, "selectedIndex").as_f64().is_some_and(|index| index > 0.0)
    } else if dom::is(field, describe::TICKABLE) {
        state::is_ticked(field) && !dom::is(field, "[type=radio],[role*=radio]")
    } else {
        !dom::is(field, "[type=range],[type=color],[role=slider]") && !state::text(field).trim().is_empty()
    };
    is_set && is_of_record(field)
}

/// Aiming at the control marks it as entered before anything is.
fn is_sites(field: &Element, control: &Element) -> bool {
    if crate::recording() {
        !handles::was_entered(field) && !dom::is(field, NOT_THE_SITES)
    } else {
        field == control || !handles::was_entered(field)
    }
}

/// The fields of the control's form that have values, and that nobody has entered.
fn filled(control: &Element) -> Vec<Element> {
    let fields = sheet_of(control).into_iter().flat_map(|sheet| dom::all(&sheet, &selector()));
    fields.take(MAX_FIELDS).filter(|field| has_value(field) && is_sites(field, control)).collect()
}

pub fn count(control: &Element) -> usize {
    filled(control).len()
}

pub fn filling(control: &Element) -> Filling {
    let filled = filled(control);
    let own = keyed().into_iter().filter(|(_, field)| is_sites(field, control) && !secrets::is_secret(field));
    Filling {
        count: filled.len(),
        has_text: filled.iter().any(|field| dom::is(field, describe::TYPEABLE)),
        messages: changes::count_messages(),
        fields: own.map(|(key, field)| (key, fingerprint(&field))).collect(),
    }
}

/// The page's fields, each by a key that it keeps when it is redrawn or shows another record.
pub fn keyed() -> Vec<(String, Element)> {
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    let with_key = |field: Element| {
        let name = ["name", "id"].into_iter().find_map(|name| field.get_attribute(name));
        let name = without_digits(&name.unwrap_or_else(|| field.local_name()));
        let place = seen.entry(name.clone()).or_default();
        *place += 1;
        (format!("{name}#{place}"), field)
    };
    let fields = dom::all(&dom::body(), &selector()).take(MAX_FIELDS * 4);
    fields.filter(|field| !dom::is(field, OF_A_LIST)).take(MAX_FIELDS).map(with_key).collect()
}

/// It is taken often, so it reads nothing that would make the browser lay out the page.
pub fn fingerprint(field: &Element) -> Fingerprint {
    if dom::is(field, describe::TICKABLE) {
        return Fingerprint::from(state::is_ticked(field));
    }
    hash(&dom::property(field, "value").as_string().or_else(|| field.text_content()).unwrap_or_default())
}

/// What the markup gives a text field, unless somebody has typed in it.
pub fn markup_fingerprint(field: &Element) -> Option<Fingerprint> {
    let is_text = dom::is(field, describe::TYPEABLE) && !dom::is(field, "[type=range],[type=color]");
    let markup = dom::property(field, "defaultValue").as_string()?;
    (is_text && !dom::is(field, NOT_THE_SITES)).then(|| hash(&markup))
}

/// White space is left out, because a browser drops line breaks from a field's markup.
fn hash(text: &str) -> Fingerprint {
    let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    bytes.fold(EMPTY, |hash, byte| hash.wrapping_mul(257).wrapping_add(byte.into()).max(1))
}
