//! Counts the fields that a site has filled in, which tells a loaded form from one whose values are yet to come.

use web_sys::Element;

use crate::{context, describe, dom, handles, secrets, state};

const MAX_FIELDS: usize = 300;

/// The form, dialog or page that a control belongs to.
pub fn sheet_of(control: &Element) -> Option<Element> {
    describe::form_of(control)
        .or_else(|| dom::closest(control, describe::DIALOGS))
        .or_else(|| dom::closest(control, "main,body"))
}

/// Whether the field shows a value that a blank form is unlikely to have.
pub fn has_value(field: &Element) -> bool {
    let is_set = if field.local_name() == "select" {
        dom::property(field, "selectedIndex").as_f64().is_some_and(|index| index > 0.0)
    } else if dom::is(field, describe::TICKABLE) {
        dom::is(field, "[type=checkbox]:checked,[aria-checked=true]:not([role*=radio])")
    } else {
        !dom::is(field, "[type=range],[type=color],[role=slider]") && !state::text(field).trim().is_empty()
    };
    is_set
        && !dom::is(field, "thead~tbody *")
        && !secrets::is_secret(field)
        && !context::searches(field)
        && describe::is_shown(field)
}

/// Among the fields of the control's form that nobody has entered.
pub fn count(control: &Element) -> usize {
    let fields = format!("select,{},{}", describe::TYPEABLE, describe::TICKABLE);
    // Aiming at the control marks it as entered before anything is.
    let is_sites =
        |field: &Element| (field == control && !crate::recording()) || !handles::was_entered(field);
    sheet_of(control).map_or(0, |sheet| {
        dom::all(&sheet, &fields).take(MAX_FIELDS).filter(|field| has_value(field) && is_sites(field)).count()
    })
}
