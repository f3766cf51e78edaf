//! The request gate. It decides, for each request that the browser holds, whether it may leave.

use std::collections::HashMap;
use std::sync::Arc;

use mimic_judge::class::{Carries, Evidence, Inputs, Occasion, RequestClass, classify};
use mimic_judge::expectation::Expectation;
use mimic_judge::leftover::Precedents;
use mimic_judge::{hazard, route};
use mimic_shared::heal::notice;
use mimic_shared::request::{Channel, Request};
use mimic_shared::text::words;
use mimic_shared::workflow::{Aside, Hazard, Route, StepId, Workflow};

/// Records that a write is about to leave, and says whether it may.
pub type Journal = Arc<dyn Fn(&Request) -> bool + Send + Sync>;

/// The saves that one input may set off.
pub enum Permit {
    Nothing,
    /// The demonstrated requests, with this row's values. With none to compare with, any that is approved.
    Demonstrated(Vec<Expectation>),
    /// Any with no other hazard than these, once it is in the journal.
    Reviewed(Vec<Hazard>, Journal),
}

/// A request that was kept from leaving.
#[derive(Debug, Clone)]
pub struct Blocked {
    pub request: Request,
    pub hazard: Option<Hazard>,
    pub carries: Carries,
    /// Whether a save had been released before it.
    pub follows_save: bool,
}

/// The time during which a permitted write may go out.
struct Window {
    permit: Permit,
    released: Vec<Request>,
    stopped: Vec<Blocked>,
    /// How a request that was stopped differed from the write that it should have been.
    mismatch: Option<String>,
    /// Whether anything was stopped, which the page may complain of.
    interfered: bool,
}

/// What the page is being made to do, which is evidence about what it sends.
#[derive(Debug, Default)]
pub struct Activity {
    pub occasion: Occasion,
    /// The step's own demonstrated requests, which may share their address with a write.
    pub fetches: Vec<Route>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    Pass,
    /// Release it, and read its answer.
    Write,
    Abort,
}

/// How much input the page has had. What it sends before any, it sends by itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Touched {
    #[default]
    NotInThisRow,
    NotOnThisPage,
    Yes,
}

#[derive(Default)]
pub struct RequestGate {
    pub origins: Vec<String>,
    reads: Vec<Route>,
    writes: Vec<Route>,
    pub inputs: Inputs,
    /// The last row's page is left after the next row has begun, and may save its form then.
    left_behind: Inputs,
    pub activity: Activity,
    touched: Touched,
    window: Option<Window>,
    /// Saves that the page was permitted to make by itself earlier in this row.
    repeating: Vec<Expectation>,
    /// The record that each set of hidden ids has been sent for, as digests.
    owners: HashMap<String, String>,
    /// What the page has sent in this row before it had any input, such as a heartbeat.
    unprompted: Vec<Request>,
    /// For a row that goes on in the last one's document.
    precedents: Option<Precedents>,
    last_write: Option<Request>,
    /// Saves that were stopped outside a window.
    pub unasked: Vec<Request>,
    /// The step in hand, and the one during which the demonstrated write tried to leave too early.
    pub step: StepId,
    pub premature: Option<StepId>,
    /// Whether the row has answered a banner, which the site may want to note.
    pub answers_notices: bool,
    /// Whether the row may delete or move money.
    pub approved: bool,
    pub is_rehearsal: bool,
}

impl Activity {
    pub fn of(occasion: Occasion) -> Self {
        Self { occasion, fetches: Vec::new() }
    }
}

fn class_of(route: &Route) -> RequestClass {
    match route.aside {
        None => RequestClass::Read,
        Some(Aside::Helper) => RequestClass::Helper,
        Some(Aside::Housekeeping) => RequestClass::Housekeeping,
    }
}

impl RequestGate {
    pub fn new(workflow: &Workflow, origins: Vec<String>) -> Self {
        let shapes = workflow.steps.iter().flat_map(|step| &step.write).flat_map(|write| &write.requests);
        Self {
            origins,
            reads: workflow.reads.clone(),
            owners: shapes
                .clone()
                .filter_map(|shape| Some(shape.hidden_ids.as_ref()?.demonstrated.clone()))
                .collect(),
            writes: shapes.map(|shape| shape.route.clone()).collect(),
            ..Self::default()
        }
    }

    /// With `precedents`, the page is the one that sent them, and its habits are known already.
    pub fn begin_row(&mut self, precedents: Option<Precedents>) {
        (self.window, self.activity, self.touched, self.last_write) = Default::default();
        self.unprompted.retain(|_| precedents.is_some());
        self.precedents = precedents;
        self.left_behind = std::mem::take(&mut self.inputs);
        self.repeating.clear();
        self.unasked.clear();
        (self.premature, self.answers_notices) = (None, false);
    }

    /// The demonstrated write that this row has released last.
    pub fn last_write(&self) -> Option<&Request> {
        self.last_write.as_ref()
    }

    pub fn note_input(&mut self) {
        self.touched = Touched::Yes;
    }

    pub fn note_new_page(&mut self) {
        if self.touched == Touched::Yes {
            self.touched = Touched::NotOnThisPage;
        }
    }

    pub(super) fn open(&mut self, permit: Permit) {
        let (released, stopped) = (Vec::new(), Vec::new());
        self.window = Some(Window { permit, released, stopped, mismatch: None, interfered: false });
    }

    /// Gives what was released, and what was stopped.
    pub fn close(&mut self) -> (Vec<Request>, Vec<Blocked>) {
        let repeating: Vec<_> = self.expected().iter().filter(|expected| expected.repeats).cloned().collect();
        self.repeating.extend(repeating);
        self.window.take().map(|window| (window.released, window.stopped)).unwrap_or_default()
    }

    pub fn is_open(&self) -> bool {
        self.window.is_some()
    }

    pub fn expected(&self) -> &[Expectation] {
        match &self.window {
            Some(Window { permit: Permit::Demonstrated(expected), .. }) => expected,
            _ => &[],
        }
    }

    pub fn has_interfered(&self) -> bool {
        self.window.as_ref().is_some_and(|window| window.interfered)
    }

    pub(super) fn mismatch(&self) -> Option<&String> {
        self.window.as_ref()?.mismatch.as_ref()
    }

    pub(super) fn released(&self) -> &[Request] {
        self.window.as_ref().map_or(&[], |window| &window.released)
    }

    pub(super) fn stopped(&self) -> &[Blocked] {
        self.window.as_ref().map_or(&[], |window| &window.stopped)
    }

    pub fn is_write_route(&self, request: &Request) -> bool {
        self.writes.iter().any(|route| route::matches(route, request, &self.origins))
    }

    pub fn is_own_site(&self, request: &Request) -> bool {
        self.origins.is_empty()
            || self.origins.iter().any(|origin| route::same_site(origin, request.origin()))
    }

    fn carried_by(&self, request: &Request) -> Carries {
        let is_left_behind = self.touched == Touched::NotInThisRow
            && self.left_behind.entries_in(request).iter().any(|entry| entry.len() > 3);
        if is_left_behind { Carries::Entries } else { self.inputs.carried_by(request) }
    }

    pub fn class(&self, request: &Request) -> RequestClass {
        let known = |routes: &[Route]| {
            routes.iter().filter(|route| route::matches(route, request, &self.origins)).map(class_of).max()
        };
        let (carries, verb) = (self.carried_by(request), route::verb_of(request));
        let is_bare = carries <= Carries::SearchTerm;
        let answers_notice =
            self.answers_notices && notice::records_answer(&format!("{} {verb}", request.path()));
        let starts_page = self.touched == Touched::NotInThisRow && request.channel == Channel::Script;
        let evidence = Evidence {
            carries,
            occasion: if answers_notice { Occasion::Notice } else { self.activity.occasion },
            known_as: known(&self.activity.fetches)
                .or(self.is_write_route(request).then_some(RequestClass::Save))
                .or_else(|| known(&self.reads)),
            is_foreign: request.channel != Channel::Document && !self.is_own_site(request),
            is_habit: is_bare
                && (self.touched != Touched::Yes
                    || self.repeats_unprompted(request)
                    || self.has_sibling(request, Some(Aside::Housekeeping))),
            feeds_next_step: self.activity.occasion == Occasion::Search
                || (starts_page && is_bare)
                || self.has_sibling(request, None),
            ..Evidence::default()
        };
        classify(request, &evidence).class
    }

    fn repeats_unprompted(&self, request: &Request) -> bool {
        self.unprompted.iter().any(|earlier| route::same_but_for_numbers(earlier, request))
    }

    /// Whether a demonstrated request is about the same resource, or is the same call for another type of record.
    /// A page that has just started asks for more than the one that was demonstrated on, and a preference is
    /// created before it is changed.
    fn has_sibling(&self, request: &Request, aside: Option<Aside>) -> bool {
        let verb = route::verb_of(request);
        let is_sibling = |route: &&Route| match (route::operation(route), &request.operation) {
            (Some(shown), Some(_)) => {
                route::shares_address(route, request, &self.origins)
                    && words(shown).last() == words(verb).last()
            }
            (None, None) => {
                let own = route::pattern(request.path(), |_| false);
                aside.is_some() && own.trim_end_matches("/*") == route.path.trim_end_matches("/*")
            }
            _ => false,
        };
        self.reads.iter().filter(is_sibling).any(|route| route.aside == aside)
    }

    pub fn rule(&mut self, request: &Request) -> Passage {
        let ruling = self.rule_on_write(request).unwrap_or_else(|| self.rule_on_other(request));
        if ruling == Passage::Pass && self.touched != Touched::Yes && !self.repeats_unprompted(request) {
            self.unprompted.push(request.clone());
        }
        if let Some(window) = &mut self.window {
            window.interfered |= ruling == Passage::Abort;
            window.released.extend((ruling == Passage::Write).then(|| request.clone()));
        }
        ruling
    }

    /// Notes a request that policy has stopped.
    pub fn note_barred(&mut self, request: &Request) {
        if self.window.is_some() && !request.is_safe_method() {
            self.stop(request, None);
        }
    }

    /// `None` unless the request goes where a permitted write does.
    fn rule_on_write(&mut self, request: &Request) -> Option<Passage> {
        let on_route =
            |expected: &&Expectation| route::matches(&expected.shape.route, request, &self.origins);
        let own: Vec<Expectation> = self.expected().iter().filter(on_route).cloned().collect();
        let repeats = |expected: &Expectation| expected.repeats && expected.other_record(request).is_none();
        let may_repeat = own.iter().chain(self.repeating.iter().filter(on_route)).any(repeats);
        let Some(first) = own.first() else { return may_repeat.then_some(Passage::Pass) };
        let unapproved = hazard::of_request(request, |name, value| first.is_data(name, value))
            .filter(|_| !self.approved)
            .map(|hazard| format!("it {hazard}, which needs your approval"));
        let leftover =
            self.precedents.as_ref().and_then(|earlier| earlier.leftover_in(request, &first.shape));
        let leftover = leftover.map(|field| format!("{field} is left over from the last row"));
        let objection = leftover.or_else(|| self.reused_ids(first, request)).or(unapproved);
        let Some(Window { permit: Permit::Demonstrated(all), mismatch, .. }) = &mut self.window else {
            return None;
        };
        let is_awaited = |expected: &&mut Expectation| {
            !expected.released
                && route::matches(&expected.shape.route, request, &self.origins)
                && expected.difference(request).is_none()
        };
        match all.iter_mut().find(is_awaited) {
            _ if objection.is_some() => *mismatch = objection,
            Some(awaited) => {
                awaited.released = true;
                self.last_write = Some(request.clone());
                return Some(Passage::Write);
            }
            None if may_repeat => return Some(Passage::Pass),
            // The same again is no other row.
            None if own.iter().any(|expected| expected.difference(request).is_none()) => {}
            None => *mismatch = mismatch.take().or_else(|| first.difference(request)),
        }
        Some(Passage::Abort)
    }

    /// Objects if the request's hidden ids have already stood for another record.
    fn reused_ids(&mut self, expected: &Expectation, request: &Request) -> Option<String> {
        let (hidden, record) = expected.shape.hidden_ids.as_ref().zip(expected.record.as_ref())?;
        route::fields(request).iter().find(|(name, _)| hidden.fields.contains(name))?;
        let owner =
            self.owners.entry(route::digest_of(request, &hidden.fields)).or_insert_with(|| record.clone());
        (owner != record)
            .then(|| format!("{} has the id that was sent for another record", hidden.fields.join(", ")))
    }

    fn rule_on_other(&mut self, request: &Request) -> Passage {
        let class = self.class(request);
        let is_typed = |_: &str, value: &str| self.inputs.entries.iter().any(|entry| entry == value);
        let is_shown = self.reads.iter().any(|route| route::matches(route, request, &self.origins));
        let hazard = hazard::of_request(request, is_typed)
            .filter(|_| !is_shown && self.activity.occasion != Occasion::SignOut);
        let is_approved = hazard.is_none() || self.approved;
        match (class, self.window.as_ref().map(|window| (&window.permit, &window.released))) {
            (RequestClass::Helper | RequestClass::Housekeeping, _) if self.is_rehearsal => Passage::Abort,
            (RequestClass::Read | RequestClass::Helper | RequestClass::Housekeeping, _) if is_approved => {
                Passage::Pass
            }
            // A page that submits twice made one write.
            (_, Some((_, released))) if released.contains(request) => Passage::Abort,
            (_, Some((Permit::Demonstrated(expected), _))) if expected.is_empty() && is_approved => {
                Passage::Write
            }
            (_, Some((Permit::Reviewed(hazards, journal), _)))
                if hazard.is_none_or(|hazard| hazards.contains(&hazard)) && journal(request) =>
            {
                Passage::Write
            }
            _ => self.stop(request, hazard),
        }
    }

    fn stop(&mut self, request: &Request, hazard: Option<Hazard>) -> Passage {
        let (carries, is_write) = (self.carried_by(request), self.is_write_route(request));
        if let Some(window) = &mut self.window {
            let follows_save = !window.released.is_empty();
            window.stopped.push(Blocked { request: request.clone(), hazard, carries, follows_save });
            window.interfered = true;
        } else {
            self.premature = is_write.then_some(self.step).or(self.premature);
            self.unasked.push(request.clone());
        }
        Passage::Abort
    }
}
