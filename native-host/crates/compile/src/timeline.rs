//! Sorts a tab's events into the things that the person did, each with what followed from it.

use std::collections::HashMap;

use mimic_judge::verdict::Answer;
use mimic_shared::protocol::browser::{NavigationCause, TabEvent};
use mimic_shared::protocol::page::PageEvent;
use mimic_shared::request::{Channel, Request};
use mimic_shared::text::tidy;
use mimic_shared::trace::{Gesture, Sighting, Text, Tone};
use mimic_shared::wording;
use mimic_shared::workflow::{Each, Line, SocketState};

use super::Trace;

pub const OUTSIDE: &str = "a visit to one of the browser's own pages";
pub const OTHER_TAB: &str = "work in another tab or window";
/// Nobody gets from a control on the page to the browser's Back button sooner.
const QUICKEST_HAND_MS: f64 = 400.0;

#[derive(Debug, Clone)]
pub enum Deed {
    Gesture(Gesture, Box<Sighting>),
    Open(String),
    Back,
    Forward,
    Reload,
    /// Going on in another tab, with its address the first time.
    Switch(usize, Option<String>),
    /// A visit to one of the browser's own pages.
    Outside,
    Unrecordable(String),
}

/// A request and its answer.
#[derive(Debug, Clone)]
pub struct Exchange {
    pub request: Request,
    pub at: f64,
    pub status: Option<u16>,
    pub redirect: Option<String>,
    /// The answer's body. Over a socket, the messages that followed.
    pub bodies: Vec<String>,
}

impl Exchange {
    pub fn answer(&self) -> Answer<'_> {
        let Self { request, status, redirect, bodies, .. } = self;
        Answer { request, status: *status, redirect: redirect.as_deref(), bodies, is_cut_off: false }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Effects {
    pub exchanges: Vec<Exchange>,
    pub texts: Vec<Text>,
    /// The browser's boxes that asked something: the message, the answer, and what was typed.
    pub dialogs: Vec<(String, bool, String)>,
    /// Whether anything came into view, or the address changed.
    pub changed: bool,
    pub cleared: bool,
    /// When a new page took the place of the one that the moment happened on.
    pub left_at: Option<f64>,
    /// The addresses that the tab and its pop-ups went by.
    pub pages: Vec<String>,
    /// The name of a file that was downloaded or shown.
    pub file: Option<String>,
    /// How far a WebSocket got that the page opened.
    pub socket: Option<SocketState>,
}

/// How a moment is repeated.
#[derive(Debug, Clone)]
pub struct Repeat {
    pub each: Each,
    pub line: Option<Line>,
    /// Whether it only leads on to the next turn.
    pub between: bool,
}

#[derive(Debug, Clone)]
pub struct Moment {
    pub deed: Deed,
    /// When it began, and when its last keystroke came.
    pub at: f64,
    pub until: f64,
    /// The page that it happened on.
    pub url: String,
    pub effects: Effects,
    /// The column that it stands for, if the person didn't have to do it.
    pub implied: Option<String>,
    pub tab: usize,
    pub repeat: Option<Repeat>,
}

pub struct Timeline {
    pub moments: Vec<Moment>,
    /// What the page did before the person did anything.
    pub idle: Effects,
}

impl Timeline {
    fn add_body(&mut self, request: &Request, text: &str) {
        let mut all =
            std::iter::once(&mut self.idle).chain(self.moments.iter_mut().map(|moment| &mut moment.effects));
        if request.channel == Channel::Socket {
            let Some(effects) = all.next_back() else { return };
            let mut sent = effects
                .exchanges
                .iter_mut()
                .filter(|sent| sent.request.channel == Channel::Socket)
                .peekable();
            if sent.peek().is_none() {
                effects.socket = effects.socket.and(Some(SocketState::Greeted));
            }
            return sent.for_each(|sent| sent.bodies.push(text.to_owned()));
        }
        let mut asked = all.flat_map(|effects| &mut effects.exchanges);
        if let Some(sent) = asked.rfind(|sent| sent.bodies.is_empty() && sent.request.may_be(request)) {
            sent.bodies.push(text.to_owned());
            sent.request.complete_from(request.clone());
        }
    }
}

impl Effects {
    pub fn loads_page(&self) -> bool {
        self.left_at.is_some()
    }

    pub fn absorb(&mut self, later: Self) {
        self.exchanges.extend(later.exchanges);
        self.texts.extend(later.texts);
        self.pages.extend(later.pages);
        self.dialogs.extend(later.dialogs);
        self.changed |= later.changed;
        self.cleared |= later.cleared;
        self.left_at = self.left_at.or(later.left_at);
        self.file = self.file.take().or(later.file);
        self.socket = later.socket.or(self.socket);
    }
}

impl Moment {
    pub fn new(deed: Deed, at: f64, url: &str, tab: usize) -> Self {
        Self {
            deed,
            at,
            until: at,
            url: url.to_owned(),
            effects: Effects::default(),
            implied: None,
            tab,
            repeat: None,
        }
    }

    /// Whether it only takes something from the page.
    pub fn reads(&self) -> bool {
        matches!(self.gesture(), Some(Gesture::Read { .. } | Gesture::Print))
    }

    pub fn keeps(&self) -> bool {
        matches!(self.gesture(), Some(Gesture::Read { keep: Some(_), .. } | Gesture::Print))
    }

    /// Whether it types this text, alone or among other words.
    pub fn types(&self, text: &str) -> bool {
        matches!(self.gesture(), Some(Gesture::Type { value }) if !text.is_empty() && (tidy(value) == text || (text.len() > 3 && tidy(value).contains(text))))
    }

    pub fn answers_cookie_banner(&self) -> bool {
        matches!(&self.deed, Deed::Gesture(Gesture::Click, sighting) if wording::answers_cookie_banner(&self.wording(), &sighting.overlay))
    }

    /// Whether it puts away something that another visit may not show.
    pub fn dismisses(&self) -> bool {
        self.answers_cookie_banner()
            || matches!(&self.deed, Deed::Gesture(Gesture::Click, sighting) if !sighting.overlay.is_empty() && wording::dismisses(&self.wording()))
    }

    pub fn gesture(&self) -> Option<&Gesture> {
        if let Deed::Gesture(gesture, _) = &self.deed { Some(gesture) } else { None }
    }

    pub fn sighting(&self) -> Option<&Sighting> {
        if let Deed::Gesture(_, sighting) = &self.deed { Some(sighting) } else { None }
    }

    /// Whether it gives a field a value.
    pub fn enters(&self) -> bool {
        self.gesture().is_some() && !self.presses() && !self.reads()
    }

    /// Whether it is a click, a key or a drag.
    pub fn presses(&self) -> bool {
        matches!(
            self.gesture(),
            Some(Gesture::Click | Gesture::Point { .. } | Gesture::Press { .. } | Gesture::Drag { .. })
        )
    }

    /// Whether it is a press that has led nowhere yet, too short a while ago for the person to have done more.
    fn still_acts(&self, at: f64, url: &str) -> bool {
        self.presses() && self.url == url && at - self.until < QUICKEST_HAND_MS
    }

    pub fn searches(&self) -> bool {
        self.sighting().is_some_and(|sighting| sighting.searches)
    }

    /// The words on what was pressed. For Enter in a field, that is its form's button.
    pub fn wording(&self) -> String {
        match &self.deed {
            Deed::Gesture(Gesture::Press { .. }, sighting) => sighting.default_button.clone(),
            Deed::Gesture(_, sighting) => sighting.control.label(),
            _ => String::new(),
        }
    }
}

struct Ordered<'a> {
    timed: Vec<(f64, &'a TabEvent)>,
    /// Each request's status and redirect, by its id.
    answers: HashMap<&'a String, (u16, Option<String>)>,
    /// Each dialog's kind and message, by the time of its answer.
    questions: HashMap<u64, (&'a String, &'a String)>,
}

/// Events reach the host by several routes, so only their own times give their order.
fn in_order(trace: &Trace) -> Ordered<'_> {
    let mut answers = HashMap::new();
    let mut timed: Vec<(f64, &TabEvent)> = Vec::new();
    let mut page_asked_for = None;
    let mut retyped = 0.0;
    let (mut asked, mut questions) = (None, HashMap::new());
    for event in &trace.events {
        match event {
            TabEvent::Answered { id, status, redirect, .. } => {
                answers.insert(id, (*status, redirect.clone()));
            }
            TabEvent::Requested { request, at, .. } => {
                page_asked_for = (request.channel == Channel::Document).then_some(*at).or(page_asked_for);
                timed.push((*at, event));
            }
            TabEvent::Navigated { at, cause, new_document, .. } => {
                // The person's own navigation began with its request, which no earlier step caused.
                let asked =
                    page_asked_for.take().filter(|_| *new_document && *cause != NavigationCause::Page);
                let began = asked.map_or(*at, |asked| asked - 0.001);
                // And if that was in another tab, they had switched by then.
                if let Some((switched, TabEvent::Switched { .. })) = timed.last_mut() {
                    *switched = switched.min(began - 0.001);
                }
                timed.push((began, event));
            }
            // A later value may bear an earlier time: that of the key, which waited for the page.
            TabEvent::Page { page: PageEvent::Retyped { at, .. } } => {
                retyped = at.max(retyped);
                timed.push((retyped, event));
            }
            TabEvent::Dialog { kind, message } => asked = Some((kind, message)),
            TabEvent::Answer { at, .. } => {
                questions.extend(asked.take().map(|question| (at.to_bits(), question)));
                timed.push((*at, event));
            }
            TabEvent::Connected { at }
            | TabEvent::Body { at, .. }
            | TabEvent::Opened { at }
            | TabEvent::Heading { at, .. }
            | TabEvent::Switched { at, .. }
            | TabEvent::ShowsFile { at, .. }
            | TabEvent::Download { at, .. }
            | TabEvent::Page {
                page:
                    PageEvent::Acted { at, .. }
                    | PageEvent::Appeared { at, .. }
                    | PageEvent::Cleared { at }
                    | PageEvent::Unrecordable { at, .. },
            } => timed.push((*at, event)),
            _ => {}
        }
    }
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));

    Ordered { timed, answers, questions }
}

pub fn read(trace: &Trace) -> Timeline {
    let Ordered { timed, mut answers, questions } = in_order(trace);
    let mut timeline = Timeline { moments: Vec::new(), idle: Effects::default() };
    let (mut url, mut tab) = (trace.url.clone(), 0);
    // The pages that Back has left, latest last.
    let mut ahead: Vec<String> = Vec::new();
    for (at, event) in timed {
        let is_pages_own = |deed: &Deed| {
            matches!(deed, Deed::Back | Deed::Forward)
                && timeline.moments.last().is_some_and(|moment| moment.still_acts(at, &url))
        };
        if let Some(deed) = deed(event, &url, &mut ahead).filter(|deed| !is_pages_own(deed)) {
            // A click that turns out to have set a tick is reported again as that, with the same time.
            let is_same_act = |click: &mut Moment| {
                click.at.total_cmp(&at).is_eq()
                    && click.gesture() == Some(&Gesture::Click)
                    && matches!(deed, Deed::Gesture(Gesture::Tick { .. }, _))
            };
            timeline.moments.pop_if(is_same_act);
            timeline.moments.push(Moment::new(deed, at, &url, tab));
        }
        if let TabEvent::Body { request, text, .. } = event {
            timeline.add_body(request, text);
        }
        let effects = timeline.moments.last_mut().map_or(&mut timeline.idle, |moment| &mut moment.effects);
        match event {
            TabEvent::Connected { .. } => effects.socket = Some(SocketState::Open),
            TabEvent::Requested { id, request, .. } => {
                let (status, redirect) =
                    answers.remove(id).map_or((None, None), |(status, to)| (Some(status), to));
                effects.exchanges.push(Exchange {
                    request: request.clone(),
                    at,
                    status,
                    redirect,
                    bodies: Vec::new(),
                });
            }
            TabEvent::Navigated { url: to, new_document, .. } => {
                url.clone_from(to);
                effects.pages.push(to.clone());
                effects.changed = true;
                effects.left_at = effects.left_at.or(new_document.then_some(at));
            }
            TabEvent::Page { page: PageEvent::Appeared { texts, .. } } => {
                effects.changed = true;
                effects.texts.extend(texts.iter().cloned());
            }
            TabEvent::Answer { accepted, text, .. } => {
                match questions.get(&at.to_bits()) {
                    Some((kind, message)) if *kind == "alert" => {
                        effects.texts.push(Text { text: (*message).clone(), tone: Tone::Notice });
                    }
                    Some((kind, message)) if *kind != "beforeunload" => {
                        effects.dialogs.push(((*message).clone(), *accepted, text.clone()));
                    }
                    _ => {}
                }
                effects.changed = true;
                timeline.moments.iter_mut().rev().take(1).for_each(|moment| moment.until = at);
            }
            TabEvent::Heading { url, .. } => effects.pages.push(url.clone()),
            TabEvent::Switched { side, url: to, .. } => (tab, url) = (*side, to.clone()),
            TabEvent::Download { name, .. } => (effects.file, effects.changed) = (Some(name.clone()), true),
            TabEvent::ShowsFile { name, .. } => {
                effects.file = Some(format!("{}.pdf", name.trim_end_matches(".pdf")));
            }
            TabEvent::Page { page: PageEvent::Cleared { .. } } => effects.cleared = true,
            TabEvent::Page { page: PageEvent::Retyped { element, value: latest, .. } } => {
                for moment in timeline.moments.iter_mut().rev() {
                    if let Deed::Gesture(Gesture::Type { value }, sighting) = &mut moment.deed
                        && sighting.element == *element
                    {
                        if let Some(held) = &mut sighting.held {
                            held.replaced |= value.trim().is_empty();
                        }
                        value.clone_from(latest);
                        moment.until = at;
                        break;
                    }
                }
            }
            _ => {}
        }
    }
    timeline
}

fn deed(event: &TabEvent, url: &str, ahead: &mut Vec<String>) -> Option<Deed> {
    match event {
        TabEvent::Navigated { cause: NavigationCause::History, url: to, .. }
            if ahead.pop_if(|next| next == to).is_some() =>
        {
            return Some(Deed::Forward);
        }
        TabEvent::Navigated { cause: NavigationCause::History, .. } => ahead.push(url.to_owned()),
        TabEvent::Navigated { url: to, .. } if to != url => ahead.clear(),
        _ => {}
    }
    Some(match event {
        TabEvent::Page { page: PageEvent::Acted { gesture, sighting, .. } } => {
            Deed::Gesture(gesture.clone(), sighting.clone())
        }
        TabEvent::Page { page: PageEvent::Unrecordable { what, .. } } => Deed::Unrecordable(what.clone()),
        TabEvent::Opened { .. } => Deed::Unrecordable(OTHER_TAB.to_owned()),
        TabEvent::Navigated { url: to, .. }
            if to.starts_with("chrome") && !to.contains("new") && !to.starts_with("chrome-error") =>
        {
            Deed::Outside
        }
        TabEvent::Navigated { cause: NavigationCause::History, .. } => Deed::Back,
        TabEvent::Navigated { cause: NavigationCause::Address, url: to, new_document: true, .. }
            if to == url =>
        {
            Deed::Reload
        }
        TabEvent::Navigated { cause: NavigationCause::Address, url: to, .. }
            if to != url && to.starts_with("http") =>
        {
            Deed::Open(to.clone())
        }
        _ => return None,
    })
}
