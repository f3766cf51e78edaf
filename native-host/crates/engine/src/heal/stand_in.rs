//! What every stand-in for a step's control must pass, whoever proposes it.

use mimic_judge::expectation::supplies;
use mimic_shared::control::may_replace;
use mimic_shared::heal::choice::{Net, Stakes, becomes_link, kinship_of};
use mimic_shared::heal::meaning::{Kinship, kinship};
use mimic_shared::heal::score::destination;
use mimic_shared::protocol::page::Found;
use mimic_shared::protocol::survey::Survey;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Line, Meaning, Step, Target, Write};

use super::Sought;
use crate::browser::Browser;
use crate::row::{Form, Plan, Row};
use crate::stop::Result;

/// The page's survey, with only the candidates that may be tried.
pub async fn survey<B: Browser>(row: &mut Row<'_, B>, Sought { step, target }: Sought<'_>) -> Result<Survey> {
    let mut survey = row.survey(step, target, None).await?;
    let rules = StandIns::of(row, step);
    survey
        .candidates
        .retain(|other| rules.may_try(target, &other.found) && !rules.is_another_steps(target, &other.found));
    Ok(survey)
}

pub struct StandIns<'a> {
    step: &'a Step,
    plan: &'a Plan,
    form: &'a Form,
    has_debugger: bool,
}

impl<'a> StandIns<'a> {
    pub fn of<B>(row: &'a Row<'_, B>, step: &'a Step) -> Self {
        Self { step, plan: &row.plan, form: &row.form, has_debugger: row.tab.has_debugger() }
    }

    fn writes_ahead(&self) -> impl Iterator<Item = &'a Write> + use<'a> {
        self.plan.ahead(self.step).iter().flat_map(|step| &step.write)
    }

    /// Whether a request that is yet to be sent holds what the step enters.
    pub fn is_carried(&self) -> bool {
        let mut fields =
            self.writes_ahead().flat_map(|write| &write.requests).flat_map(|shape| &shape.fields);
        fields.any(|field| match &field.meaning {
            Meaning::Input { value } => supplies(self.step, value),
            Meaning::Reference { step, .. } => *step == self.step.id,
            _ => false,
        })
    }

    /// Whether the request gate holds and compares every write that is yet to come.
    pub fn is_gated(&self) -> bool {
        self.has_debugger && self.writes_ahead().all(|write| !write.requests.is_empty())
    }

    pub fn stakes(&self) -> Stakes {
        let (step, keys) = (self.step, self.plan.workflow().key_inputs());
        // What is typed to find a record is checked by finding it.
        let finds_record = || {
            step.action.inputs().next().is_some()
                && step.action.inputs().all(|input| keys.contains(input))
                && !self.writes_ahead().any(|write| write.holds.contains(&step.id))
        };
        let is_compared = if step.is_field() {
            self.has_debugger && (self.is_carried() || finds_record())
        } else {
            self.is_gated()
        };
        let net = if step.signs_in() || self.writes_ahead().all(|write| write.requests.is_empty()) {
            Net::Nothing
        } else if is_compared {
            Net::Guard
        } else {
            Net::Torn
        };
        Stakes { writes: step.write.is_some(), net }
    }

    /// Only the first of a record's lines can say what their control has become.
    pub fn are_allowed(&self, target: &Target) -> bool {
        target.line.is_none_or(|line| {
            self.plan.pass_of(self.step.id) == Some(0) && matches!(line, Line::Last | Line::At(0))
        })
    }

    /// Steps can be shown only while the request gate keeps whoever shows them from saving the row unseen.
    pub fn may_be_shown(&self) -> bool {
        self.is_gated() && self.step.each.is_none()
    }

    fn may_try(&self, target: &Target, found: &Found) -> bool {
        let (step, was, now) = (self.step, &target.control, &found.control);
        let (old, new) = (was.name.wording(), now.name.wording());
        let is_same = was.same_name(now, self.plan.values());
        let is_akin = kinship_of(target, now, self.plan.values()) >= Kinship::Akin;
        let shows_secret = matches!(step.action, Action::TypeSecret { .. })
            && now.attribute("type") != was.attribute("type");
        // A step that only looked must not become one that saves.
        let saves_now = step.write.is_none()
            && !step.is_field()
            && wording::commits(&new)
            && !wording::commits(&old)
            && !self.has_debugger;
        let is_other_part =
            !was.is_pressed() && kinship(&was.section.wording(), &now.section.wording()) == Kinship::Contrary;
        // No request tells one option from another, since each brings its own value.
        let is_other_option = was.is_option() && !is_akin && was.shared_attributes(now) == 0;
        // A write that is worded anew must also meet the request gate.
        let is_unsafe_write = step.write.is_some()
            && !is_same
            && (becomes_link(was, now)
                || !(is_akin || wording::agrees(&old, &new) || self.stakes().net == Net::Guard));
        (is_same || may_replace(target, now))
            && !self.form.is_taken(step, found.handle)
            && !(shows_secret || saves_now || is_other_part || is_other_option || is_unsafe_write)
    }

    /// Controls map one to one, so one that a later step has a better claim to is no candidate.
    fn is_another_steps(&self, target: &Target, found: &Found) -> bool {
        let kinship = |target| kinship_of(target, &found.control, self.plan.values());
        let own = kinship(target).max(Kinship::Unknown);
        let mut others = self.plan.ahead(self.step)[1..].iter().filter_map(|other| other.action.target());
        others.any(|other| other.control.kind() == found.control.kind() && kinship(other) > own)
    }

    /// Whether a control that kept its name or a stable attribute is the same one, and no namesake.
    pub fn is_same_control(&self, target: &Target, found: &Found) -> bool {
        let (wanted, other) = (&target.control, &found.control);
        let leads_elsewhere = !destination(wanted).is_empty() && destination(wanted) != destination(other);
        let is_namesake = wanted.shared_attributes(other) == 0
            && (leads_elsewhere || target.surroundings.knew(other, true));
        !is_namesake && self.may_try(target, found)
    }
}
