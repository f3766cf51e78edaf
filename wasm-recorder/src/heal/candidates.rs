//! Lists what could stand in for a control that is missing. The host decides whether anything does.

use std::rc::Rc;

use mimic_shared::control::{Control, may_replace};
use mimic_shared::heal::score::{is_newcomer, score};
use mimic_shared::protocol::page::{Found, Handle};
use mimic_shared::protocol::survey::{Candidate, Survey};
use mimic_shared::trace::References;
use mimic_shared::workflow::Target;
use web_sys::Element;

use crate::dom;
use crate::dom::handles::{self, Grounds};
use crate::find::locate;
use crate::heal::{obstacle, openers, surroundings};
use crate::order;
use crate::page::{account, describe, names, repetition, secrets};

const MAX_DESCRIBED: usize = 200;
const MAX_CANDIDATES: usize = 12;
const MAX_OPENERS: usize = 6;

/// A control that belongs to no record, such as a banner's.
pub fn bare(element: &Element) -> Found {
    Found {
        handle: handles::of(element, Rc::default()),
        control: describe::describe(element),
        score: 0.0,
        references: References::new(),
        record_text: String::new(),
        record: None,
        loading: false,
    }
}

pub fn survey(target: &Target, mut grounds: Grounds, covered: Option<Handle>) -> Survey {
    if let Some(covered) = covered {
        return Survey {
            obstacle: handles::get(covered).and_then(|(control, _)| obstacle::over(&control)),
            ..Survey::default()
        };
    }
    let shows_secret = dom::all(&dom::body(), "input")
        .take(300)
        .any(|field| secrets::is_secret(&field) && dom::visible(&field));
    let dialog = dom::all(&dom::body(), describe::DIALOGS).find(dom::visible);
    let lacks_record =
        dialog.iter().chain([&dom::body()]).all(|region| grounds.confirm_identity(region).is_err());
    let mut survey = Survey {
        obstacle: obstacle::in_place_of_page(),
        shows_secret,
        lacks_record,
        is_for_visitors: account::is_for_visitors(),
        ..Survey::default()
    };
    let scope = locate::enter_records(target, &mut grounds).ok();
    let region = scope.clone().unwrap_or_else(dom::body);
    // A control in some other record's row would act on that record.
    let is_own = |element: &Element| {
        (scope.is_some() && !target.records.is_empty())
            || dom::closest(element, surroundings::LISTS).is_none()
    };
    let pressable = locate::controls_in(&region, &format!("{},[aria-expanded]", describe::PRESSABLE), target)
        .into_iter()
        .take(1000);
    let mut closed: Vec<Element> = pressable
        .filter(|element| is_own(element) && dom::visible(element) && openers::is_closed(element))
        .take(40)
        .collect();
    order::sort(&mut closed, |opener| dom::closest(opener, "nav,header,aside,footer").is_some().into());
    order::sort(&mut closed, |opener| (!is_beside_entries(opener)).into());
    survey.openers = distinct(closed).iter().take(MAX_OPENERS).map(|(opener, _)| bare(opener)).collect();
    // Nothing stands in for a value.
    if scope.is_some() && !target.control.is_spot() {
        let own =
            if target.records.is_empty() { Vec::new() } else { locate::controls_in(&region, "*", target) };
        let pool = surroundings::of_kind(&region, &target.control)
            .filter(|element| is_own(element) && (target.records.is_empty() || own.contains(element)));
        survey.candidates = stand_ins(target, pool, &grounds);
    }
    survey
}

fn is_beside_entries(element: &Element) -> bool {
    let group = surroundings::group(element);
    !dom::is(&group, "body,main")
        && dom::all(&group, names::FORM_FIELDS).take(200).any(|field| handles::was_entered(&field))
}

/// Leaves out controls that share a name, as those of a list's entries do. A form's button that is repeated counts once.
fn distinct(elements: Vec<Element>) -> Vec<(Element, Control)> {
    let all: Vec<(Element, Control)> = elements
        .into_iter()
        .map(|element| {
            let control = describe::describe(&element);
            (element, control)
        })
        .collect();
    let told = |(element, control): &(Element, Control)| {
        let alike: Vec<&(Element, Control)> = all
            .iter()
            .filter(|(_, other)| other.name == control.name && other.section == control.section)
            .collect();
        let place = alike.iter().position(|(other, _)| other == element)?;
        let repeated = alike.iter().all(|(other, twin)| {
            twin.submits
                && twin.attribute("name") == control.attribute("name")
                && describe::form_of(other) == describe::form_of(element)
        });
        let listed = || dom::lineage(element).skip(1).take(4).any(|outer| repetition::is_listed(&outer));
        let twins: Vec<_> = alike.iter().filter(|(_, twin)| twin.classes == control.classes).collect();
        let twin = twins
            .iter()
            .position(|(other, _)| other == element)
            .zip(Some(twins.len()).filter(|count| *count > 1));
        let is_told = alike.len() == 1
            || (!listed() && (control.name.is_empty() || (repeated && alike.len() == 2 && place == 0)));
        is_told.then(|| (element.clone(), Control { twin, ..control.clone() }))
    };
    all.iter().filter_map(told).collect()
}

fn stand_ins(target: &Target, pool: impl Iterator<Item = Element>, grounds: &Grounds) -> Vec<Candidate> {
    let mut pool: Vec<Element> = pool.collect();
    // On a large page, the likely ones are near where the row was last at work, or else where the control stood.
    let top = |element: &Element| surroundings::area(element)[1];
    let anchor =
        handles::last_entered().filter(dom::visible).map_or(target.surroundings.area[1], |field| top(&field));
    if pool.len() > MAX_DESCRIBED {
        order::sort(&mut pool, |element| top(element).abs_diff(anchor).into());
        order::sort(&mut pool, |element| dom::closest(element, "form,dialog,[role=dialog]").is_none().into());
    }
    let opens = |element: &Element| {
        openers::is_closed(element)
            && target.control.attribute("aria-haspopup").is_empty()
            && !matches!(&*target.control.role, "tab")
            && target.control.tag != "summary"
    };
    let reachable = pool
        .into_iter()
        .take(MAX_DESCRIBED * 5)
        .filter(|element| (describe::is_shown(element) || openers::of(element).is_some()) && !opens(element));
    let described = distinct(reachable.take(MAX_DESCRIBED).collect());
    let is_new = |control: &Control| {
        may_replace(target, control)
            && is_newcomer((&target.control, &target.surroundings), control, &grounds.values)
    };
    let mut ranked: Vec<(f32, &Element, &Control)> = described
        .iter()
        .filter(|(_, control)| is_new(control))
        .map(|(element, control)| {
            (
                score(
                    (&target.control, &target.surroundings),
                    (control, &surroundings::of(element, control)),
                    &grounds.values,
                ),
                element,
                control,
            )
        })
        .collect();
    order::sort(&mut ranked, |(score, ..)| (-score).into());
    // Among many weak candidates the score says little, so the last places go to the nearest.
    if ranked.len() > MAX_CANDIDATES {
        order::sort(&mut ranked[MAX_CANDIDATES / 2..], |(_, element, _)| {
            top(element).abs_diff(anchor).into()
        });
    }
    ranked
        .into_iter()
        .take(MAX_CANDIDATES * 2)
        .filter_map(|(_, element, control)| candidate(target, element, control.clone(), grounds).ok())
        .take(MAX_CANDIDATES)
        .collect()
}

/// The error is what the page shows in place of the row's record.
pub fn candidate(
    target: &Target,
    element: &Element,
    control: Control,
    grounds: &Grounds,
) -> Result<Candidate, Option<String>> {
    let mut surroundings = surroundings::of(element, &control);
    surroundings.peers = surroundings::peers(element, &control);
    let score = score((&target.control, &target.surroundings), (&control, &surroundings), &grounds.values);
    let form = describe::form_of(element).filter(|_| control.submits);
    let rivals = |form: Element| {
        dom::all(&form, describe::SUBMITS).any(|other| {
            names::name(&other) != control.name.to_string()
                && may_replace(target, &describe::describe(&other))
        })
    };
    Ok(Candidate {
        sole_submit: form.is_some_and(|form| !rivals(form)),
        beside_entries: is_beside_entries(element),
        behind: (!describe::is_shown(element)).then(|| openers::of(element)).flatten().as_ref().map(bare),
        found: Found { score, ..locate::found(target, element, control, grounds)? },
        surroundings,
    })
}
