//! Makes a repair of the control or option that stands in for a step's own.

use mimic_shared::control::STABLE;
use mimic_shared::export::Healer;
use mimic_shared::heal::choice::{self, kinship_of};
use mimic_shared::heal::meaning::Kinship;
use mimic_shared::heal::surroundings::Surroundings;
use mimic_shared::protocol::page::Found;
use mimic_shared::protocol::survey::Candidate;
use mimic_shared::template::Template;
use mimic_shared::workflow::{Action, Step};

use super::{Recovery, Sought};
use crate::row::Row;
use crate::row::repairs::{Change, Repair};

fn control<B>(
    row: &mut Row<'_, B>,
    Sought { step, target }: Sought<'_>,
    found: &Found,
    surroundings: Option<&Surroundings>,
    author: (Healer, f64),
    why: &str,
) {
    let values = row.plan.values();
    let (old, new) = (target.control.clone(), mimic_compile::for_every_row(&found.control, values, target));
    if old == new {
        return;
    }
    let (from, to) = (old.to_string(), new.to_string());
    let reason = if from == to {
        format!("The {from} has changed. {why}")
    } else {
        format!("The {from} is now the {to}. {why}")
    };
    let is_elsewhere =
        !old.is_pressed() && !old.is_in_place(&found.control, values) && old.shared_attributes(&new) == 0;
    let doubted = is_elsewhere
        || author.0 != Healer::Local
        || kinship_of(target, &found.control, values) < Kinship::Same;
    let change =
        Change::Control { old: Box::new(old), new: Box::new(new), surroundings: surroundings.cloned() };
    row.repair(Repair::new(step, author, [from, to, reason], change).doubted_if(doubted));
}

pub(super) fn candidate<B>(
    row: &mut Row<'_, B>,
    sought: Sought<'_>,
    candidate: &Candidate,
    author: (Healer, f64),
    why: &str,
) -> Recovery {
    control(row, sought, &candidate.found, Some(&candidate.surroundings), author, why);
    Recovery::Found(Box::new(candidate.found.clone()))
}

/// A control that has kept its wording or a stable attribute.
pub fn plainly<B>(row: &mut Row<'_, B>, sought: Sought<'_>, found: &Found) {
    let (old, new) = (&sought.target.control, &found.control);
    let shared = STABLE
        .into_iter()
        .find(|name| !new.attribute(name).is_empty() && new.attribute(name) == old.attribute(name));
    let kept = shared.filter(|_| !old.same_name(new, row.plan.values()));
    let kept = kept.map_or_else(|| "wording".to_owned(), |name| format!("`{name}`"));
    // Two marks that agree put it well above anything else, whatever its likeness otherwise.
    let confidence = 0.6 + 0.4 * f64::from(found.score);
    control(row, sought, found, None, (Healer::Local, confidence), &format!("It kept its {kept}."));
}

/// Whether a fixed choice that the list lacks is there under a longer name.
pub fn option<B>(row: &mut Row<'_, B>, step: &Step, offered: &[String]) -> bool {
    let Action::Choose { target, options } = row.repairs.applied_to(step).action else { return false };
    let lacking =
        options.iter().filter_map(Template::as_text).find(|old| !offered.iter().any(|label| label == old));
    let renamed = lacking.and_then(|old| Some((old, choice::renamed_option(&target, old, offered)?)));
    let Some((old, new)) = renamed.filter(|_| row.heals()) else { return false };
    let (from, to) = (format!("option \"{old}\""), format!("option \"{new}\""));
    let reason = format!("The {from} is now the {to}, which is new to the list.");
    let change = Change::Option { old: old.into(), new: new.as_str().into() };
    row.repair(Repair::new(step, (Healer::Local, 0.8), [from, to, reason], change));
    true
}
