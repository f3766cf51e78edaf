//! Tells the requests that write from those that read, and from what a page sends by itself.

use std::ops::Range;

use mimic_shared::control::Kind;
use mimic_shared::request::{Channel, Request, split_url};
use mimic_shared::trace::{Gesture, Tone};
use mimic_shared::wording;

use super::timeline::{Effects, Exchange, Moment};
use crate::route::{self, Nature};

/// A request that starts later than this after the person's last input was not caused by it.
const CAUSED_WITHIN_MS: f64 = 1500.0;

/// One moment's requests.
#[derive(Default)]
pub struct Traffic<'a> {
    pub writes: Vec<&'a Exchange>,
    pub reads: Vec<&'a Exchange>,
    pub background: Vec<&'a Exchange>,
    /// Whether it changes something, seen or not.
    pub is_write: bool,
}

fn same_kind(a: &Request, b: &Request) -> bool {
    let pattern = |request: &Request| route::pattern(request.path(), |_| false);
    a.method == b.method && a.origin() == b.origin() && a.operation == b.operation && pattern(a) == pattern(b)
}

/// In a list, "Sign out" may be about a visitor or a laptop.
fn signs_out(moment: &Moment, sign_in: &Range<usize>) -> bool {
    !sign_in.is_empty()
        && wording::signs_out(&moment.wording())
        && moment
            .sighting()
            .is_some_and(|sighting| sighting.control.role != "button" || sighting.control.twin.is_none())
}

pub fn classify<'a>(moments: &'a [Moment], idle: &Effects, sign_in: &Range<usize>) -> Vec<Traffic<'a>> {
    let typed: Vec<&str> = moments
        .iter()
        .filter(|moment| !moment.searches())
        .filter_map(|moment| match moment.gesture() {
            Some(Gesture::Type { value }) if value.trim().len() > 2 => Some(value.trim()),
            _ => None,
        })
        .collect();
    let carries_typing = |request: &Request| {
        request.fields.iter().any(|(_, value)| typed.iter().any(|text| value.contains(text)))
    };
    let is_poll = |request: &Request| {
        let alike = |other: &&Exchange| {
            same_kind(&other.request, request)
                && other
                    .request
                    .fields
                    .iter()
                    .map(|field| &field.0)
                    .eq(request.fields.iter().map(|field| &field.0))
        };
        let uncaused = |moment: &Moment| {
            moment
                .effects
                .exchanges
                .iter()
                .filter(alike)
                .filter(|other| other.at - moment.until > CAUSED_WITHIN_MS)
                .count()
        };
        let often = || moments.iter().flat_map(|moment| &moment.effects.exchanges).filter(alike).count() >= 4;
        let unasked = route::nature(request) == Nature::Unclear
            && (often() || moments.iter().map(uncaused).sum::<usize>() >= 2);
        request.channel != Channel::Document
            && !carries_typing(request)
            && (idle.exchanges.iter().any(|other| alike(&other)) || unasked)
    };
    let mut all: Vec<Traffic> = Vec::new();
    for (index, moment) in moments.iter().enumerate() {
        let mut traffic = Traffic::default();
        for exchange in &moment.effects.exchanges {
            let request = &exchange.request;
            let nature = route::nature(request);
            let carries = carries_typing(request);
            // A save and a poll can look alike, and then the button's only request is the save.
            let could_save = |other: &Exchange| {
                matches!(route::nature(&other.request), Nature::Write | Nature::Unclear)
                    && !is_poll(&other.request)
            };
            let unprompted = is_poll(request)
                && (!wording::commits(&moment.wording())
                    || moment.effects.exchanges.iter().any(could_save)
                    || request.operation.is_some());
            let foreign = !route::same_site(request.origin(), split_url(&moment.url).0)
                && !carries
                && nature != Nature::Write;
            let late = exchange.at - moment.until > CAUSED_WITHIN_MS
                && matches!(nature, Nature::Read | Nature::ProbablyRead);
            if (nature == Nature::Chatter
                && !(carries && moment.presses() && !foreign && request.channel != Channel::Beacon))
                || (unprompted && nature != Nature::Read)
                || foreign
                || late
            {
                traffic.background.push(exchange);
            } else if nature == Nature::Read
                || sign_in.contains(&index)
                || signs_out(moment, sign_in)
                || moment.answers_cookie_banner()
                || (nature != Nature::Write && only_looks(moments, index, nature, carries))
            {
                traffic.reads.push(exchange);
            } else {
                traffic.writes.push(exchange);
            }
        }
        // Beside a plain write, a request worded as a read is one.
        let doubtful = |exchange: &&Exchange| {
            route::nature(&exchange.request) == Nature::ProbablyRead && !carries_typing(&exchange.request)
        };
        if !traffic.writes.iter().all(doubtful) {
            traffic.reads.extend(traffic.writes.extract_if(.., |exchange| doubtful(exchange)));
        }
        // A page that saves as the person types, or submits twice, made one write.
        let mut last_of_each: Vec<&Exchange> = Vec::new();
        for exchange in traffic.writes {
            let repeats = |other: &&Exchange| {
                same_kind(&other.request, &exchange.request)
                    && (moment.enters() || other.request.fields == exchange.request.fields)
            };
            last_of_each.retain(|other| !repeats(other));
            last_of_each.push(exchange);
        }
        all.push(Traffic { is_write: !last_of_each.is_empty(), writes: last_of_each, ..traffic });
    }
    if let Some(index) =
        unseen_write(moments, sign_in).filter(|index| all[*index..].iter().all(|traffic| !traffic.is_write))
        && (all.iter().all(|traffic| !traffic.is_write) || plainly_saves(&moments[index]))
    {
        all[index].is_write = true;
    }
    all
}

/// Whether what the person did shows that a request which doesn't say so itself only fetched something.
fn only_looks(moments: &[Moment], index: usize, nature: Nature, carries_typing: bool) -> bool {
    let moment = &moments[index];
    let Some(sighting) = moment.sighting() else { return true };
    let label = moment.wording();
    let next = moments.get(index + 1);
    if moment.reads() || (moment.effects.file.is_some() && !wording::commits(&label)) {
        return true;
    }
    if moment.enters() {
        let offers = next.and_then(Moment::sighting).is_some_and(|next| next.control.role == "option");
        // A form that is drawn again with what depends on the choice, and is then filled in further.
        let redraws = moment.effects.loads_page
            && moment.effects.texts.iter().all(|text| text.tone != Tone::Notice)
            && moments[index + 1..]
                .iter()
                .find(|later| !later.enters())
                .is_some_and(|later| later.presses() && wording::commits(&later.wording()));
        return nature == Nature::ProbablyRead || moment.searches() || offers || redraws;
    }
    let entries = moments[..index].iter().rev().take_while(|earlier| earlier.enters());
    let submits_search = moment.searches()
        || (entries.clone().count() > 0
            && entries.clone().all(Moment::searches)
            && sighting.control.twin.is_none()
            && sighting.control.submits);
    // What was typed comes back as an entry of a list, which is then acted on.
    let finds = !wording::commits(&label)
        && entries.clone().count() == 1
        && next.and_then(Moment::sighting).is_some_and(|next| {
            let mut fields = next.items.iter().filter(|item| item.shape.listed).flat_map(|item| &item.fields);
            wording::agrees("search", &label) && fields.any(|field| moments[index - 1].types(&field.text))
        });
    if finds || wording::reads(&label) || (submits_search && (!wording::commits(&label) || moment.searches()))
    {
        return true;
    }
    let leads_to_review = wording::continues(&label)
        && next.is_some_and(|next| next.presses() && wording::commits(&next.wording()));
    let follows_link = next.is_some()
        && (matches!(sighting.control.role.as_str(), "link" | "tab")
            || sighting.control.kind() == Kind::Plain);
    let fills_form = !carries_typing
        && entries.clone().all(Moment::searches)
        && moment.effects.changed
        && next.is_some_and(|next| next.enters() && !next.searches());
    leads_to_review
        || (!wording::commits(&label) && (nature == Nature::ProbablyRead || follows_link || fills_form))
}

/// Beside a write that was seen, a link such as "Add another" is one only if the page says that it did something.
fn plainly_saves(moment: &Moment) -> bool {
    let is_link =
        moment.sighting().is_some_and(|sighting| matches!(sighting.control.role.as_str(), "link" | "tab"));
    let confirmed = moment.effects.texts.iter().any(|text| text.tone == Tone::Notice);
    wording::commits(&moment.wording()) && (!is_link || confirmed || wording::destroys(&moment.wording()))
}

/// The press that saves, on a page that does it by a link, over a socket or only in its own memory.
fn unseen_write(moments: &[Moment], sign_in: &Range<usize>) -> Option<usize> {
    let could_save = |index: &usize| {
        let moment = &moments[*index];
        let opens_form = moments.get(index + 1).is_some_and(|next| next.enters() && !next.searches());
        let yields = moment.effects.file.is_some() || moments.get(index + 1).is_some_and(Moment::reads);
        moment.presses()
            && !moment.dismisses()
            && (!yields || wording::commits(&moment.wording()))
            && !moment.searches()
            && !opens_form
            && !sign_in.contains(index)
            && !signs_out(moment, sign_in)
            && !wording::reads(&moment.wording())
    };
    let worded = (0..moments.len())
        .rev()
        .filter(could_save)
        .find(|index| wording::commits(&moments[*index].wording()));
    let last_entry = moments
        .iter()
        .enumerate()
        .rposition(|(index, moment)| moment.enters() && !moment.searches() && !sign_in.contains(&index));
    let is_button = |index: &usize| {
        moments[*index]
            .sighting()
            .is_some_and(|sighting| !matches!(sighting.control.role.as_str(), "link" | "tab" | "option"))
    };
    worded.or_else(|| (last_entry?..moments.len()).rev().filter(could_save).find(is_button))
}
