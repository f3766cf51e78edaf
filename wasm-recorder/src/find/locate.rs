//! Finds a step's target: first its record, exactly, and then its control inside that record.

use std::rc::Rc;

use mimic_shared::control::{AREA, Control, Identified, Kind, STABLE, identify};
use mimic_shared::protocol::page::{Found, Look, Match, PageReply};
use mimic_shared::record::{KeyField, RecordKey};
use mimic_shared::template::Values;
use mimic_shared::workflow::{Line, Target};
use web_sys::Element;

use crate::dom::handles::{self, Grounds};
use crate::dom::{self, Needle};
use crate::find::{duplicates, records, text_targets};
use crate::page::{changes, describe, names, references, secrets};

/// Above this many controls, one is only described if its text or attributes suggest the wanted one.
const FEW: usize = 80;

pub fn look(target: &Target, identity: Vec<KeyField>, values: Values) -> PageReply {
    if target.control.in_shadow {
        crate::dom::shadow::enter();
    }
    if target.control.kind() != Kind::Text {
        // It may be the toggle that shows a password.
        secrets::note_masked_fields();
    }
    let at = dom::now();
    let mut grounds = Grounds::new(identity, values);
    let look = match enter_records(target, &mut grounds) {
        Ok(scope) => find_control(target, &scope, &grounds),
        Err(look) => look,
    };
    handles::note_look(if let Look::Found(found) = &look { Some(found.handle) } else { None });
    if let Look::Found(found) = &look
        && target.control.is_concealed()
        && let Some((field, _)) = handles::get(found.handle)
    {
        secrets::mark(&field);
    }
    let busy = match &look {
        Look::Found(_) if target.line.is_some() => changes::unanswered(),
        Look::Found(_) => {
            grounds.records.iter().any(|(item, _)| dom::closest(item, "[aria-busy=true]").is_some())
        }
        _ => changes::busy() || changes::unanswered(),
    };
    PageReply::Look { look, at, busy }
}

fn records_in(scope: &Element, key: &RecordKey, target: &Target, values: &Values) -> Vec<Element> {
    let own = describe::selector(&target.control);
    duplicates::merged(records::matching(scope, key, values, &format!("{own},{}", describe::PRESSABLE)), &own)
}

pub fn matches(target: &Target, values: &Values) -> Vec<Match> {
    let items = target.records.iter().take(1).flat_map(|key| records_in(&dom::body(), key, target, values));
    items.map(|item| Match { text: dom::text(&item), references: references::within(&item, "") }).collect()
}

pub fn enter_records(target: &Target, grounds: &mut Grounds) -> Result<Element, Look> {
    let mut scope = dom::body();
    for (record, key) in target.records.iter().enumerate() {
        match records_in(&scope, key, target, &grounds.values).as_slice() {
            [] => return Err(Look::RecordMissing { record }),
            [item] => scope = item.clone(),
            several => return Err(Look::RecordAmbiguous { record, count: several.len() }),
        }
        grounds.records.push((scope.clone(), key.clone()));
    }
    Ok(scope)
}

/// The elements in `scope` that match `selector`, leaving out those of a record nested in it.
pub fn controls_in(scope: &Element, selector: &str, target: &Target) -> Vec<Element> {
    let nested = target
        .records
        .last()
        .filter(|key| key.shape.listed)
        .map(|key| records::selector(&key.shape))
        .filter(|shape| shape != "div" && dom::has(scope, shape));
    let own = |element: &Element| {
        nested.as_ref().is_none_or(|shape| {
            dom::closest(element, shape).is_none_or(|item| item == *scope || !scope.contains(Some(&item)))
        })
    };
    dom::is(scope, selector)
        .then(|| scope.clone())
        .into_iter()
        .chain(dom::all(scope, selector).filter(own))
        .collect()
}

/// The shown controls that share `wanted`'s name or one of its stable attributes.
pub fn resembling(controls: &[Element], wanted: &Control, values: &Values) -> Vec<Element> {
    let attributes: Vec<(&str, &str)> = STABLE
        .iter()
        .map(|name| (*name, wanted.attribute(name)))
        .filter(|(_, value)| !value.is_empty())
        .collect();
    let shown_name = wanted.name.show(values);
    let word = shown_name.split([' ', '…']).max_by_key(|word| word.len()).unwrap_or_default();
    let by_text = controls.len() > FEW && matches!(wanted.kind(), Kind::Press | Kind::Plain);
    let needle = by_text.then(|| Needle::new(word.trim_matches(|c: char| !c.is_alphanumeric())));
    let may_be_named = |element: &Element| {
        const NAMED: &str = "input,[aria-label],[aria-labelledby],[title],:has([alt],[aria-label])";
        needle.as_ref().is_none_or(|needle| needle.is_in(element) || dom::is(element, NAMED))
    };
    let named = |element: &Element| {
        may_be_named(element)
            && wanted.same_name(
                &Control { name: names::name(element).as_str().into(), ..Control::default() },
                values,
            )
    };
    let resembles = |element: &&Element| {
        (attributes.iter().any(|(name, value)| dom::attribute(element, name) == *value) || named(element))
            && describe::is_shown(element)
    };
    controls.iter().filter(resembles).cloned().collect()
}

/// Whether a plain element has its words only from the control inside it.
fn is_wrapper(element: &Element, wanted: &Control) -> bool {
    let inside =
        || dom::all(element, describe::PRESSABLE).chain(crate::heal::surroundings::plain_buttons(element));
    wanted.kind() == Kind::Plain
        && dom::classes(element) != wanted.classes
        && dom::style(element, "cursor") != "pointer"
        && inside().any(|inner| dom::text(&inner) == dom::text(element))
}

/// What in `scope` could be the target, of the `controls` of its kind.
fn alike(target: &Target, scope: &Element, controls: &[Element], values: &Values) -> Vec<(Element, Control)> {
    if target.control.is_spot() {
        return text_targets::like(scope, &target.control);
    }
    let described = |element: Element| {
        let control = describe::describe(&element);
        (element, control)
    };
    if target.line.is_some() {
        let shown = controls.iter().filter(|element| describe::is_shown(element)).cloned().map(described);
        return shown.filter(|(_, control)| target.control.is_on_a_line_like(control)).collect();
    }
    let mut alike: Vec<Element> = Vec::new();
    for element in std::iter::once(&target.control).chain(&target.alternatives).flat_map(|wanted| {
        resembling(controls, wanted, values).into_iter().filter(move |element| !is_wrapper(element, wanted))
    }) {
        if target.alternatives.is_empty() || !alike.contains(&element) {
            alike.push(element);
        }
    }
    alike.into_iter().take(200).map(described).collect()
}

/// The error is what the page shows in place of the row's record.
pub fn found(
    target: &Target,
    element: &Element,
    control: Control,
    grounds: &Grounds,
) -> Result<Found, Option<String>> {
    let score = target.control.likeness(&control, &grounds.values);
    Ok(Found { score, ..found_again(element, control, grounds)? })
}

/// For the very control that was demonstrated.
fn found_again(element: &Element, control: Control, grounds: &Grounds) -> Result<Found, Option<String>> {
    grounds.confirm_identity(element)?;
    let mut references =
        grounds.records.last().map(|(item, _)| references::within(item, "")).unwrap_or_default();
    references.extend(if control.role == AREA {
        references::of_area(element)
    } else {
        references::of_control(element)
    });
    let own = Grounds {
        records: grounds.records.clone(),
        identity: grounds.identity.clone(),
        values: grounds.values.clone(),
        name: (control.kind() == Kind::Press).then(|| control.name.to_string()),
    };
    Ok(Found {
        record: grounds
            .records
            .last()
            .filter(|(item, _)| item != element)
            .map(|(item, _)| handles::of(item, Rc::default())),
        handle: handles::of(element, Rc::new(own)),
        score: 1.0,
        control,
        references,
        record_text: grounds.records.last().map(|(item, _)| dom::text(item)).unwrap_or_default(),
        loading: dom::closest(element, "[aria-busy=true]").is_some(),
    })
}

fn find_control(target: &Target, scope: &Element, grounds: &Grounds) -> Look {
    let values = &grounds.values;
    let descriptions = || std::iter::once(&target.control).chain(&target.alternatives);
    let selector = descriptions().map(describe::selector).collect::<Vec<_>>().join(",");
    let controls = controls_in(scope, &selector, target);
    let (alike, described): (Vec<Element>, Vec<Control>) =
        alike(target, scope, &controls, values).into_iter().unzip();
    let found = |element: &Element, control: Control| found(target, element, control, grounds);
    let name_is_key = target.control.name.is_bound() && target.records.is_empty();
    let record = target.records.len();
    let identified = match target.line {
        None => identify(target, &described, values),
        Some(Line::Last) => described.len().checked_sub(1).map_or(Identified::Missing, Identified::Same),
        Some(Line::At(place)) => {
            described.get(place).map_or(Identified::Missing, |_| Identified::Same(place))
        }
    };
    let changed = match identified {
        Identified::Same(i) => {
            return found_again(&alike[i], described[i].clone(), grounds)
                .map_or_else(|shows| Look::WrongRecord { shows }, |found| Look::Found(Box::new(found)));
        }
        Identified::Several(count) if name_is_key => return Look::RecordAmbiguous { record, count },
        _ if name_is_key => return Look::RecordMissing { record },
        Identified::Changed(_) if target.control.is_spot() => None,
        Identified::Changed(i) => match found(&alike[i], described[i].clone()) {
            Ok(found) => Some(Box::new(found)),
            Err(shows) => return Look::WrongRecord { shows },
        },
        Identified::Several(_) | Identified::Missing => None,
    };
    if let Some(shows) = other_record(&controls, grounds).filter(|_| changed.is_none()) {
        return Look::WrongRecord { shows: Some(shows) };
    }
    Look::ControlMissing {
        changed,
        hover: revealer(target, scope, &controls, values).map(|element| handles::of(&element, Rc::default())),
    }
}

/// What stands in place of the row's record, if neither the page nor its dialog shows that.
fn other_record(controls: &[Element], grounds: &Grounds) -> Option<String> {
    if grounds.identity.is_empty() {
        return None;
    }
    let shown = |in_dialog: bool| {
        controls.iter().take(400).find(|control| {
            dom::closest(control, describe::DIALOGS).is_some() == in_dialog && describe::is_shown(control)
        })
    };
    let instead: Option<Vec<_>> = [shown(true), shown(false)]
        .into_iter()
        .flatten()
        .map(|control| grounds.confirm_identity(control).err())
        .collect();
    instead?.into_iter().flatten().next()
}

/// What a person would point at to bring the control into view: the shown part around it, or its record.
fn revealer(target: &Target, scope: &Element, controls: &[Element], values: &Values) -> Option<Element> {
    let named = |element: &&Element| {
        let name =
            Some(names::name(element)).filter(|name| !name.is_empty()).unwrap_or_else(|| dom::text(element));
        target.control.same_name(&Control { name: name.as_str().into(), ..Control::default() }, values)
    };
    let hidden = controls.iter().take(400).filter(|element| !describe::is_shown(element)).find(named);
    let around = hidden
        .and_then(|hidden| dom::lineage(hidden).find(dom::visible))
        .filter(|shown| !dom::is(shown, "body,main,form"));
    around.or_else(|| (!target.records.is_empty()).then(|| scope.clone()))
}
