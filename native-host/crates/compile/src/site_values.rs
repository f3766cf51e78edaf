//! The values that the site itself put into a form, which a step waits for before it enters or saves anything.

use mimic_shared::request::Channel;
use mimic_shared::text::without_digits;
use mimic_shared::trace::Sighting;
use mimic_shared::workflow::{Action, Loading};

use super::draft::Draft;
use super::timeline::Moment;

/// How many fields the site had filled in by the last of these moments, and how. Once something has been
/// entered, other fields may have been filled in because of that.
pub fn awaited(draft: &Draft, moments: &[Moment], action: &Action) -> (usize, Option<Loading>) {
    let is_in_form = |sighting: &&Sighting| {
        !sighting.searches && action.target().is_some_and(|target| target.records.is_empty())
    };
    let Some(sighting) = moments.last().and_then(Moment::sighting).filter(is_in_form) else {
        return (0, None);
    };
    let mut others = sighting.holding.iter().filter(|element| **element != sighting.element);
    let is_first = !others.any(|element| draft.steps_by_element.contains_key(element));
    let prefilled = if is_first { sighting.filled } else { 0 };
    let loading = sighting.loading.clone().map(|mut loading| {
        // On the page where the recording began, values that a script set may have taken any time.
        let was_watched = moments.iter().rev().skip(1).any(|moment| moment.effects.changed);
        loading.at_once &= (was_watched || loading.arrivals.is_empty()) && !has_fetched(moments);
        let earlier = || {
            draft.workflow.steps.iter().flat_map(|step| &step.loading).flat_map(|earlier| &earlier.arrivals)
        };
        // A form that is drawn again shows back what was just entered, and that is no value of the site's.
        let entered =
            moments.iter().rev().skip(1).take_while(|moment| moment.enters()).filter_map(Moment::sighting);
        let entered: Vec<String> =
            entered.map(|field| without_digits(field.control.attribute("name"))).collect();
        for arrival in &mut loading.arrivals {
            arrival.placeholders.retain(|key, _| {
                key.rsplit_once('#').is_none_or(|(name, _)| !entered.iter().any(|own| own == name))
            });
        }
        loading.arrivals.retain(|arrival| !arrival.placeholders.is_empty());
        loading
            .arrivals
            .retain(|arrival| is_first || earlier().all(|earlier| earlier.after_ms != arrival.after_ms));
        loading
    });
    (prefilled, loading.filter(|loading| prefilled > 0 || !loading.arrivals.is_empty()))
}

/// Whether the page of the last of these moments had fetched anything by script. The page's own list of its
/// fetches lacks those whose answers it never read.
fn has_fetched(moments: &[Moment]) -> bool {
    let earlier = &moments[..moments.len().saturating_sub(1)];
    let loaded = earlier.iter().rposition(|moment| moment.effects.loads_page()).unwrap_or_default();
    let exchanges = earlier[loaded..].iter().flat_map(|moment| &moment.effects.exchanges);
    exchanges.map(|exchange| exchange.request.channel).any(|channel| channel == Channel::Script)
}
