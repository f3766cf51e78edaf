//! The second and third rungs: which stand-in, if any, may be used without asking anyone.

use super::meaning::{self, Kinship, kinship};
use super::score::{self, BAR};
use crate::control::{Control, Kind};
use crate::export::Healer;
use crate::protocol::survey::Candidate;
use crate::template::Values;
use crate::wording;
use crate::workflow::Target;

/// What would catch a wrong stand-in before anything is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Net {
    /// The request is held, and compared with the demonstrated one.
    Guard,
    /// The task sends nothing that could be compared.
    Nothing,
    /// There is a request, but it can't be held or doesn't show this step.
    Torn,
}

#[derive(Debug, Clone, Copy)]
pub struct Stakes {
    pub writes: bool,
    pub net: Net,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub place: usize,
    pub by: Healer,
    pub confidence: f64,
    pub kinship: Kinship,
    pub why: &'static str,
}

pub fn kinship_of(target: &Target, other: &Control, values: &Values) -> Kinship {
    let wanted = &target.control;
    let leads_there =
        || !score::destination(wanted).is_empty() && score::destination(wanted) == score::destination(other);
    // The server knows a field by its `name`.
    let sent_alike = !wanted.is_pressed()
        && !wanted.is_option()
        && !wanted.attribute("name").is_empty()
        && wanted.attribute("name") == other.attribute("name");
    let searches = |control: &Control| {
        control.kind() == Kind::Text
            && (control.attribute("type") == "search" || wording::searches(&control.label()))
    };
    if (!wanted.name.is_empty() && wanted.same_name(other, values))
        || leads_there()
        || sent_alike
        || (searches(wanted) && searches(other))
    {
        return Kinship::Same;
    }
    kinship(&wanted.name.wording(), &other.name.wording())
}

/// A link is followed at once, so the guard can't hold it as it would have held the button.
pub fn becomes_link(wanted: &Control, other: &Control) -> bool {
    score::destination(wanted).is_empty() && other.attribute("href").len() > 1
}

/// The rung that may use the candidate, given that it is the one clear winner.
fn rung(
    target: &Target,
    candidate: &Candidate,
    kin: Kinship,
    Stakes { writes, net }: Stakes,
) -> Option<Healer> {
    let (wanted, other) = (&target.control, &candidate.found.control);
    let (old, new) = (wanted.name.wording(), other.name.wording());
    let sole_submit = wanted.submits && candidate.sole_submit;
    let same_form = target.surroundings.peers == candidate.surroundings.peers;
    let holdable = net == Net::Guard && !becomes_link(wanted, other);
    let (local, trial) = match kin {
        Kinship::Same => (true, false),
        Kinship::Contrary => (false, false),
        _ if wanted.is_option() => (kin == Kinship::Extends, false),
        _ if !wanted.is_pressed() => (
            kin >= Kinship::Akin && (net == Net::Guard || (net == Net::Nothing && same_form)),
            net == Net::Guard,
        ),
        // A button with a name of its own adds that to the request, which the guard doesn't compare.
        _ if other.submits && !["", wanted.attribute("name")].contains(&other.attribute("name")) => {
            (false, false)
        }
        _ if writes && net == Net::Guard => (sole_submit, holdable),
        _ if writes => (kin >= Kinship::Akin && (sole_submit || candidate.surroundings.peers == 1), false),
        // One of several buttons may be a choice, which no request need show.
        _ => (
            kin >= Kinship::Akin,
            holdable && (sole_submit || target.neighbours.is_empty() || meaning::same_verb(&old, &new)),
        ),
    };
    local.then_some(Healer::Local).or(trial.then_some(Healer::Trial))
}

/// `candidates` have passed [`crate::control::may_replace`], and are new to the page.
pub fn choose(target: &Target, candidates: &[Candidate], stakes: Stakes, values: &Values) -> Option<Choice> {
    let scored: Vec<_> =
        candidates.iter().map(|candidate| (candidate.found.score, &candidate.surroundings)).collect();
    let winner = score::winner(&scored, BAR);
    let kin = |place: usize| kinship_of(target, &candidates[place].found.control, values);
    let in_place = |place: usize| {
        let Candidate { found, beside_entries, behind, .. } = &candidates[place];
        *beside_entries
            || target.control.is_in_place(&found.control, values)
            || (behind.is_some() && kin(place) >= Kinship::Extends)
    };
    let mut plausible: Vec<usize> =
        (0..candidates.len()).filter(|&place| in_place(place) || winner == Some(place)).collect();
    let closest = plausible.iter().map(|&place| kin(place)).max()?;
    plausible.retain(|&place| kin(place) == closest);
    let narrowed = |test: &dyn Fn(usize) -> bool| match *plausible
        .iter()
        .copied()
        .filter(|&place| test(place))
        .collect::<Vec<_>>()
    {
        [only] => Some(only),
        _ => None,
    };
    let (old, name) =
        (target.control.name.wording(), |place: usize| candidates[place].found.control.name.wording());
    let place = narrowed(&|_| true)
        .or_else(|| {
            narrowed(&|place| {
                target.control.submits && candidates[place].sole_submit && candidates[place].beside_entries
            })
        })
        .or_else(|| narrowed(&|place| target.control.is_pressed() && meaning::same_verb(&old, &name(place))))
        // Where two are worded equally well, the place alone must not pick a field.
        .or_else(|| {
            narrowed(&|place| winner == Some(place) && (stakes.net == Net::Guard || closest == Kinship::Same))
        })?;
    let by = rung(target, &candidates[place], closest, stakes)?;
    let (floor, why) = match (closest, by) {
        (Kinship::Same, _) => (0.8, "It means the same."),
        (_, Healer::Trial) => (0.6, "Nothing else could be it, and it saved in the way that you showed."),
        (Kinship::Unknown, _) => (0.7, "It is the only button that sends its form."),
        _ => (0.7, "It is worded much the same, and nothing else is."),
    };
    let confidence = floor + (1.0 - floor) * f64::from(candidates[place].found.score);
    Some(Choice { place, by, confidence, kinship: closest, why })
}

/// The option that a fixed choice has become, as "Triage" does "Triage Assessment".
pub fn renamed_option<'a>(target: &Target, old: &str, options: &'a [String]) -> Option<&'a String> {
    let known = &target.surroundings.others;
    let fits = |option: &&String| {
        kinship(old, option) >= Kinship::Extends
            && !wording::conflicts(old, option)
            && !known.has(&super::surroundings::mention(option, None))
    };
    match *options.iter().filter(fits).collect::<Vec<_>>() {
        [only] if !known.is_empty() => Some(only),
        _ => None,
    }
}
