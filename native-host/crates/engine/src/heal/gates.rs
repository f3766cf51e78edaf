//! What every stand-in must pass, whoever proposes it.

use mimic_shared::control::may_replace;
use mimic_shared::heal::choice::{Net, Stakes, becomes_link, kinship_of};
use mimic_shared::heal::meaning::{Kinship, kinship};
use mimic_shared::heal::score::destination;
use mimic_shared::protocol::page::Found;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Line, Meaning, Step, Target};

use crate::browser::Browser;
use crate::row::Replay;
use mimic_judge::expectation::supplies;

impl<B: Browser> Replay<'_, B> {
    pub(super) fn ahead(&self, step: &Step) -> &[Step] {
        &self.workflow.steps[self.place(step) - 1..]
    }

    /// Whether a request that is yet to be sent holds what the step enters.
    pub(super) fn is_carried(&self, step: &Step) -> bool {
        let shapes = self.ahead(step).iter().flat_map(|step| &step.write).flat_map(|write| &write.requests);
        shapes.flat_map(|shape| &shape.fields).any(|field| match &field.meaning {
            Meaning::Input { value } => supplies(step, value),
            Meaning::Reference { step: id, .. } => *id == step.id,
            _ => false,
        })
    }

    pub(super) fn stakes(&self, step: &Step) -> Stakes {
        let writes = || self.ahead(step).iter().flat_map(|step| &step.write);
        let keys = self.workflow.key_inputs();
        let is_compared = match &step.action {
            action if action.values().is_empty() => writes().all(|write| !write.requests.is_empty()),
            // What is typed to find a record is checked by finding it.
            action => {
                self.is_carried(step)
                    || (action.inputs().next().is_some()
                        && action.inputs().all(|input| keys.contains(input))
                        && !writes().any(|write| write.holds.contains(&step.id)))
            }
        };
        let net = if step.signs_in() || writes().all(|write| write.requests.is_empty()) {
            Net::Nothing
        } else if is_compared && self.tab.has_debugger {
            Net::Guard
        } else {
            Net::Torn
        };
        Stakes { writes: step.write.is_some(), net }
    }

    pub(super) fn is_taken(&self, step: &Step, found: &Found) -> bool {
        let others = self.entered.iter().filter(|(id, _)| **id != step.id).map(|(_, entered)| entered);
        !step.action.values().is_empty()
            && others
                .chain(self.earlier.iter().flat_map(|earlier| &earlier.entered))
                .any(|entered| entered.handle == found.handle)
    }

    /// A write that is worded anew must also meet the guard.
    pub(super) fn may_try(&self, step: &Step, target: &Target, found: &Found) -> bool {
        let (old, new) = (target.control.name.wording(), found.control.name.wording());
        let same = target.control.same_name(&found.control, &self.values);
        let kin = kinship_of(target, &found.control, &self.values);
        let is_guarded = || self.stakes(step).net == Net::Guard;
        let secret_stays_hidden = !matches!(step.action, Action::TypeSecret { .. })
            || found.control.attribute("type") == target.control.attribute("type");
        // A step that only looked must not become one that saves.
        let saves_now = step.write.is_none()
            && step.action.values().is_empty()
            && wording::commits(&new)
            && !wording::commits(&old)
            && !self.tab.has_debugger;
        let is_other_part = !target.control.is_pressed()
            && kinship(&target.control.section.wording(), &found.control.section.wording())
                == Kinship::Contrary;
        let leaves = step.write.is_some() && !same && becomes_link(&target.control, &found.control);
        (same || may_replace(target, &found.control))
            && !self.is_taken(step, found) && secret_stays_hidden && !saves_now && !is_other_part && !leaves
            // No request tells one option from another, since each brings its own value.
            && (!target.control.is_option() || kin >= Kinship::Akin || target.control.shared_attributes(&found.control) > 0)
            && (step.write.is_none() || same || kin >= Kinship::Akin || wording::agrees(&old, &new) || is_guarded())
    }

    /// Controls map one to one, so one that a later step has a better claim to is no candidate.
    pub(super) fn is_another_steps(&self, step: &Step, target: &Target, found: &Found) -> bool {
        let own = kinship_of(target, &found.control, &self.values).max(Kinship::Unknown);
        let others = self.ahead(step)[1..].iter().filter_map(|other| other.action.target());
        others
            .filter(|other| other.control.kind() == found.control.kind())
            .any(|other| kinship_of(other, &found.control, &self.values) > own)
    }

    /// Only the first of a record's lines can say what their control has become.
    pub(super) fn may_stand_in(&self, step: &Step, target: &Target) -> bool {
        target.line.is_none_or(|line| {
            self.passes.get(&step.id) == Some(&0) && matches!(line, Line::Last | Line::At(0))
        })
    }

    /// Whether a control that kept its name or a stable attribute is the same one, and no namesake.
    pub(super) fn is_known_again(&self, step: &Step, target: &Target, found: &Found) -> bool {
        let (wanted, other) = (&target.control, &found.control);
        let leads_elsewhere = !destination(wanted).is_empty() && destination(wanted) != destination(other);
        let is_namesake = wanted.shared_attributes(other) == 0
            && (leads_elsewhere || target.surroundings.knew(other, true));
        !is_namesake && !self.shared.memory.refuted.contains(&step.id) && self.may_try(step, target, found)
    }

    /// The first rung.
    pub fn is_plainly(&self, step: &Step, target: &Target, found: &Found) -> bool {
        found.control.in_dialog == target.control.in_dialog && self.is_known_again(step, target, found)
    }
}
