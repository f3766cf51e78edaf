//! Gathers what a demonstration shows about each of its requests, and has the judge say what they are.

use std::ops::Range;

use mimic_judge::body;
use mimic_judge::class::{self, Carries, Evidence, Inputs, Occasion, Reply, RequestClass, is_plain_read};
use mimic_judge::messages::says_success;
use mimic_judge::route::{self, same_kind};
use mimic_shared::control::Kind;
use mimic_shared::request::{Channel, split_url};
use mimic_shared::text::{has_digit, same_label};
use mimic_shared::trace::{Gesture, Tone, is_of_page};
use mimic_shared::wording;

use super::last_act;
use super::timeline::{Effects, Exchange, Moment};

/// A request that starts later than this after the person's last input was not caused by it.
const CAUSED_WITHIN_MS: f64 = 1500.0;

/// One moment's requests.
#[derive(Default)]
pub struct Traffic<'a> {
    pub writes: Vec<&'a Exchange>,
    pub reads: Vec<&'a Exchange>,
    pub helpers: Vec<&'a Exchange>,
    /// What the page sent by itself, reads included.
    pub background: Vec<&'a Exchange>,
    /// Whether it changes something, seen or not.
    pub is_write: bool,
}

/// A demonstration, as evidence about its requests.
pub struct Demonstration<'a, 'b> {
    pub moments: &'a [Moment],
    idle: &'b Effects,
    pub occasions: Vec<Occasion>,
    /// What had been put into the page by the end of each moment.
    pub inputs: Vec<Inputs>,
    /// Whether its last moment isn't the end of the task.
    pub goes_on: bool,
}

/// A request that has been judged, and the moment that it belongs to.
struct Judged<'a> {
    at: usize,
    exchange: &'a Exchange,
    class: RequestClass,
}

/// In a list, "Sign out" may be about a visitor or a laptop.
fn signs_out(moment: &Moment, sign_in: &Range<usize>) -> bool {
    !sign_in.is_empty()
        && wording::signs_out(&moment.wording())
        && moment
            .sighting()
            .is_some_and(|sighting| sighting.control.role != "button" || sighting.control.twin.is_none())
}

/// Whether the press sends a search: its fields are a search form's, or what was typed comes back in a list.
fn submits_search(moments: &[Moment], index: usize) -> bool {
    let (moment, label) = (&moments[index], moments[index].wording());
    let entries: Vec<&Moment> =
        moments[..index].iter().rev().take_while(|earlier| earlier.enters()).collect();
    let sends_form = moment.sighting().is_some_and(|own| own.control.twin.is_none() && own.control.submits);
    let listed = moments.get(index + 1).and_then(Moment::sighting).into_iter().flat_map(|next| &next.items);
    let mut fields = listed.filter(|item| item.shape.listed).flat_map(|item| &item.fields);
    let finds = matches!(entries[..], [entry] if fields.any(|field| entry.types(&field.text)));
    let is_search = !entries.is_empty() && sends_form && entries.iter().all(|entry| entry.searches());
    let is_addressed_as_search = moment.effects.exchanges.first().is_some_and(|sent| {
        wording::searches(split_url(&sent.request.url).1)
            || sent
                .request
                .fields
                .iter()
                .any(|(name, value)| name.starts_with('?') && wording::searches(value))
    });
    let is_called_search = wording::agrees("search", &label) || is_addressed_as_search;
    moment.searches()
        || (!wording::commits(&label)
            && (is_search || wording::searches(&label) || (finds && is_called_search)))
}

/// Whether `next` picks an option, or what has just been typed from a list that the typing brought up.
fn takes_suggestion(moment: &Moment, next: &Moment) -> bool {
    let repeats_typing = moment.effects.changed
        && next.gesture() == Some(&Gesture::Click)
        && matches!(moment.gesture(), Some(Gesture::Type { value }) if same_label(value, &next.wording()));
    next.sighting()
        .is_some_and(|own| own.control.role == "option" || (repeats_typing && !own.control.submits))
}

fn occasion(moments: &[Moment], index: usize, sign_in: &Range<usize>) -> Occasion {
    let (moment, next) = (&moments[index], moments.get(index + 1));
    let Some(sighting) = moment.sighting() else { return Occasion::Navigation };
    let offers = next.is_some_and(|next| takes_suggestion(moment, next));
    let label = moment.wording();
    let is_passage =
        matches!(sighting.control.role.as_str(), "link" | "tab" | "option" | "combobox" | "treeitem")
            || sighting.control.kind() == Kind::Plain
            || sighting.control.kind() == Kind::Text && moment.gesture() == Some(&Gesture::Click)
            || matches!(moment.gesture(), Some(Gesture::Point { .. }))
            || wording::reads(&label)
            || moment.effects.file.is_some()
            || (moment.effects.changed && next.is_some_and(|next| next.enters() && !next.searches()));
    match moment.gesture() {
        _ if sign_in.contains(&index) => Occasion::SignIn,
        _ if signs_out(moment, sign_in) => Occasion::SignOut,
        _ if moment.answers_cookie_banner() => Occasion::Notice,
        _ if moment.reads() => Occasion::Navigation,
        _ if moment.enters() && (moment.searches() || offers) => Occasion::Search,
        Some(Gesture::Choose { .. } | Gesture::Tick { .. }) => Occasion::Choice,
        _ if moment.enters() => Occasion::Typing,
        _ if submits_search(moments, index) => Occasion::Search,
        _ if is_passage && (wording::reads(&label) || !wording::commits(&label)) => Occasion::Navigation,
        _ => Occasion::Press,
    }
}

impl<'a, 'b> Demonstration<'a, 'b> {
    fn new(moments: &'a [Moment], idle: &'b Effects, sign_in: &Range<usize>) -> Self {
        let occasions: Vec<Occasion> =
            (0..moments.len()).map(|index| occasion(moments, index, sign_in)).collect();
        let mut so_far = Inputs::default();
        let add = |(index, moment): (usize, &Moment)| {
            let sent_by = (index..moments.len()).find(|later| !moments[*later].enters());
            let is_term = occasions[index] == Occasion::Search
                || sent_by.is_some_and(|press| occasions[press] == Occasion::Search);
            let typed =
                if let Some(Gesture::Type { value }) = moment.gesture() { Some(value.clone()) } else { None };
            let prompted = moment.effects.dialogs.iter().map(|(.., text)| text.clone());
            if occasions[index] != Occasion::SignIn {
                if is_term { &mut so_far.search_terms } else { &mut so_far.entries }
                    .extend(typed.into_iter().chain(prompted));
            }
            if let Some(sighting) = moment.sighting() {
                let of_record = sighting.items.iter().filter(|item| item.shape.listed).take(1);
                let ids =
                    of_record.flat_map(|item| item.references.values()).chain(sighting.references.values());
                let is_choice = matches!(moment.gesture(), Some(Gesture::Choose { .. })) && !is_term;
                let chosen = sighting.references.iter().filter(|(place, _)| is_choice && !is_of_page(place));
                so_far.entries.extend(chosen.map(|(_, value)| value.clone()));
                so_far.record_ids.extend(ids.filter(|_| !is_term).cloned());
            }
            so_far.clone()
        };
        let inputs = moments.iter().enumerate().map(add).collect();
        Self { moments, idle, occasions, inputs, goes_on: false }
    }

    fn exchanges(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Exchange)> + use<'a> {
        let own =
            |(at, moment): (usize, &'a Moment)| moment.effects.exchanges.iter().map(move |own| (at, own));
        self.moments
            .iter()
            .enumerate()
            .flat_map(own)
            .filter(|(_, own)| own.request.channel != Channel::Socket)
    }

    fn is_late(&self, at: usize, exchange: &Exchange) -> bool {
        exchange.at - self.moments[at].until > CAUSED_WITHIN_MS
    }

    /// Whether the page sent the like with nothing done to it, or too often for one task.
    pub fn is_unprompted(&self, exchange: &Exchange) -> bool {
        let alike = || self.exchanges().filter(|(_, other)| same_kind(&other.request, &exchange.request));
        let mut moments: Vec<usize> = alike().map(|(at, _)| at).collect();
        moments.dedup();
        self.idle.exchanges.iter().any(|other| same_kind(&other.request, &exchange.request))
            || alike().filter(|(at, other)| self.is_late(*at, other)).count() >= 2
            || (alike().count() >= 4 && moments.len() > 1)
    }

    /// Whether it was sent on arriving where a link led, as "Add new" leads to a form in which the task goes on.
    fn starts_page(&self, at: usize, exchange: &Exchange) -> bool {
        let effects = &self.moments[at].effects;
        let mut earlier = effects.exchanges.iter().filter(|own| own.at < exchange.at);
        let has_arrived = match earlier.rfind(|own| own.request.channel == Channel::Document) {
            Some(page) => is_plain_read(&page.request) && exchange.status != Some(201),
            // Within one document, the request may be what made the record whose page is then shown.
            None => !effects.pages.is_empty() && reply(exchange) != Reply::NewRecord,
        };
        has_arrived
            && last_act::is_link(&self.moments[at])
            && self.moments.get(at + 1).is_some_and(Moment::enters)
    }

    /// Whether the page sent the like, with nothing of the row, when the person only went somewhere.
    fn is_sent_on_navigation(&self, exchange: &Exchange) -> bool {
        self.exchanges().any(|(at, other)| {
            same_kind(&other.request, &exchange.request)
                && (matches!(self.occasions[at], Occasion::Navigation | Occasion::Search)
                    || self.starts_page(at, other))
                && self.inputs[at].carried_by(&other.request) <= Carries::SearchTerm
                && !self.is_announced(at)
        })
    }

    fn is_habit(&self, at: usize, exchange: &Exchange) -> bool {
        let is_habit = |exchange: &Exchange| {
            let is_bare = self.inputs[at].carried_by(&exchange.request) <= Carries::SearchTerm;
            let is_chatter =
                wording::is_chatter(route::verb_of(&exchange.request)) && self.is_late(at, exchange);
            self.is_unprompted(exchange) || (is_bare && (is_chatter || self.is_sent_on_navigation(exchange)))
        };
        // A save and a poll can look alike, and then the button's only request is the save.
        let mut own = self.moments[at].effects.exchanges.iter().filter(|own| !is_plain_read(&own.request));
        let may_be_save = self.occasions[at] == Occasion::Press
            && wording::commits(&self.moments[at].wording())
            && exchange.request.operation.is_none()
            && !self.is_late(at, exchange)
            && !self.starts_page(at, exchange)
            && own.all(is_habit);
        is_habit(exchange) && !may_be_save
    }

    /// Whether the page said that the moment had done something. A count of results says no such thing.
    pub fn is_announced(&self, at: usize) -> bool {
        let earlier =
            || self.moments[..at].iter().flat_map(|moment| &moment.effects.texts).chain(&self.idle.texts);
        let notices = self.moments[at].effects.texts.iter().filter(|text| text.tone == Tone::Notice);
        notices.filter(|text| !earlier().any(|old| old == *text)).any(|text| {
            let may_mean_anything = !wording::is_in_listed_language(&text.text) && !has_digit(&text.text);
            says_success(&text.text)
                || (may_mean_anything
                    && self.occasions[at] != Occasion::Search
                    && !mimic_judge::messages::is_passing(&text.text))
        })
    }

    fn feeds_next_step(&self, at: usize, exchange: &Exchange, has_saved: bool) -> bool {
        let (moment, next) = (&self.moments[at], self.moments.get(at + 1));
        let shows =
            moment.effects.changed || moment.effects.file.is_some() || next.is_some_and(Moment::enters);
        match self.occasions[at] {
            Occasion::Search => true,
            Occasion::Navigation => {
                shows
                    && exchange.redirect.is_none()
                    && (next.is_some()
                        || self.goes_on
                        || has_saved
                        || moment.effects.file.is_some()
                        || moment.reads())
            }
            Occasion::Choice | Occasion::Typing => shows && (next.is_some() || self.goes_on),
            _ => false,
        }
    }

    /// Whether one of the `later` saves carries all that the exchange does of the row, or the next page shows it
    /// for the person to confirm.
    fn is_sent_again(&self, at: usize, exchange: &Exchange, later: &[&Judged]) -> bool {
        let (inputs, request) = (&self.inputs[at], &exchange.request);
        let resends = |save: &&&Judged| {
            let other = &save.exchange.request;
            // A form that is sent after each entry saves each time, unless its answer draws the form again.
            let is_postback = request.method == "POST"
                && reply(exchange) != Reply::Acknowledgement
                && self.moments[save.at].presses()
                && save.at > at
                && (request.channel == Channel::Document
                    || exchange.bodies.iter().any(|body| body.starts_with('<')));
            let is_weightier = save.at > at
                || wording::checks(route::verb_of(request))
                || (request.method == "POST"
                    && (other.method != "POST"
                        || other.channel == Channel::Document
                        || reply(save.exchange) == Reply::NewRecord
                        || wording::commits(route::verb_of(other))));
            (is_postback || !same_kind(other, request)) && is_weightier
        };
        let saves: Vec<&&Judged> = later.iter().filter(resends).collect();
        let confirmed = saves.iter().filter_map(|save| self.moments[save.at].sighting());
        let shown: Vec<&str> =
            confirmed.flat_map(|sighting| &sighting.context).map(|field| &*field.text).collect();
        let is_resent = |entry: &&String| {
            saves.iter().any(|save| inputs.entries_in(&save.exchange.request).contains(entry))
        };
        let entries = inputs.entries_in(request);
        let is_previewed = wording::continues(&self.moments[at].wording())
            && entries.iter().any(|entry| shown.iter().any(|text| text.contains(entry.trim())));
        !saves.is_empty() && (entries.iter().all(is_resent) || is_previewed)
    }

    fn judge(
        &self,
        at: usize,
        exchange: &Exchange,
        later: &[Judged],
        known_as: Option<RequestClass>,
    ) -> RequestClass {
        let (moment, request) = (&self.moments[at], &exchange.request);
        let saves: Vec<&Judged> = later.iter().filter(|other| other.class == RequestClass::Save).collect();
        let could_save = |other: &Exchange| {
            !is_plain_read(&other.request) && !wording::reads(route::verb_of(&other.request))
        };
        let earlier = || self.exchanges().filter(|(_, other)| other.at < exchange.at && could_save(other));
        // What a button says is about its save, and not about what the page sends before it or fetches after it.
        let refetches = wording::reads(route::verb_of(request))
            && request.channel == Channel::Script
            && (self.is_late(at, exchange) || earlier().any(|(other, _)| other == at));
        let is_beside_save = refetches || saves.iter().any(|save| save.at == at);
        let has_saved = earlier().any(|(other, _)| self.occasions[other] == Occasion::Press);
        let label = if is_beside_save || moment.enters() { String::new() } else { moment.wording() };
        let evidence = Evidence {
            carries: self.inputs[at].carried_by(request),
            occasion: if is_beside_save { Occasion::Navigation } else { self.occasions[at] },
            label: &label,
            reply: reply(exchange),
            known_as,
            is_foreign: request.channel != Channel::Document
                && !route::same_site(request.origin(), split_url(&moment.url).0),
            is_habit: self.is_habit(at, exchange),
            is_parting: is_parting(moment, exchange),
            feeds_next_step: refetches || self.feeds_next_step(at, exchange, has_saved),
            leads_to_form: exchange.redirect.is_none()
                && self.moments.get(at + 1).is_some_and(Moment::enters)
                && saves.iter().any(|save| save.exchange.request.path() == request.path()),
            is_sent_again: self.is_sent_again(at, exchange, &saves),
            is_announced: !is_beside_save && self.is_announced(at),
        };
        let judged = class::classify(request, &evidence);
        tracing::debug!(request = route::name_of(request), ?judged, ?evidence);
        judged.class
    }

    /// From the last request to the first, since a helper is known by the save that follows it.
    fn judge_all(&self, known: &[Judged]) -> Vec<Judged<'a>> {
        let mut all: Vec<Judged> = Vec::new();
        for (at, exchange) in self.exchanges().rev() {
            // One address may both read and save, but one operation is always the same.
            let is_same_call = |other: &&Judged| {
                exchange.request.operation.is_some()
                    && exchange.request.channel == Channel::Script
                    && same_kind(&other.exchange.request, &exchange.request)
            };
            let known_as = known.iter().filter(is_same_call).map(|other| other.class).min();
            let class = self.judge(at, exchange, &all, known_as.filter(|class| *class == RequestClass::Read));
            all.push(Judged { at, exchange, class });
        }
        all.reverse();
        all
    }
}

fn is_parting(moment: &Moment, exchange: &Exchange) -> bool {
    let sends_form =
        |form: &&Exchange| form.request.channel == Channel::Document && !is_plain_read(&form.request);
    moment
        .effects
        .exchanges
        .iter()
        .filter(sends_form)
        .any(|form| (form.at..moment.effects.left_at.unwrap_or_default()).contains(&exchange.at))
}

fn reply(exchange: &Exchange) -> Reply {
    body::reply(&exchange.request, exchange.status, exchange.bodies.first().map(String::as_str))
}

/// For a whole task.
pub fn classify<'a>(moments: &'a [Moment], idle: &Effects, sign_in: &Range<usize>) -> Vec<Traffic<'a>> {
    sort(&Demonstration::new(moments, idle, sign_in))
}

/// For steps that are shown apart from their task, which goes on after them.
pub fn classify_part<'a>(moments: &'a [Moment], idle: &Effects) -> Vec<Traffic<'a>> {
    sort(&Demonstration { goes_on: true, ..Demonstration::new(moments, idle, &(0..0)) })
}

fn sort<'a>(demonstration: &Demonstration<'a, '_>) -> Vec<Traffic<'a>> {
    let moments = demonstration.moments;
    let mut all: Vec<Traffic> = moments.iter().map(|_| Traffic::default()).collect();
    for Judged { at, exchange, class } in demonstration.judge_all(&demonstration.judge_all(&[])) {
        let traffic = &mut all[at];
        match class {
            RequestClass::Read if is_plain_read(&exchange.request) && demonstration.is_late(at, exchange) => {
                traffic.background.push(exchange);
            }
            RequestClass::Read => traffic.reads.push(exchange),
            RequestClass::Housekeeping => traffic.background.push(exchange),
            RequestClass::Helper => traffic.helpers.push(exchange),
            RequestClass::Save => {
                // A page that saves as the person types, or submits twice, made one write.
                traffic.writes.retain(|other| {
                    !same_kind(&other.request, &exchange.request)
                        || !(moments[at].enters() || other.request.fields == exchange.request.fields)
                });
                traffic.writes.push(exchange);
                traffic.is_write = true;
            }
        }
    }
    last_act::mark_unseen_writes(demonstration, &mut all);
    all
}
