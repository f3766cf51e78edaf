//! The request guard. It decides, for each request that the browser holds, whether it may leave.

use mimic_shared::heal::notice;
use std::collections::HashMap;

use mimic_shared::request::{Channel, Request};
use mimic_shared::wording;
use mimic_shared::workflow::{Route, StepId, Workflow};

use super::expectation::Expectation;
use crate::route::{self, Nature};

/// The time during which a permitted write may go out.
#[derive(Debug, Default)]
pub struct Window {
    /// Empty when the demonstration sent nothing visible, so there is nothing to compare with.
    pub expected: Vec<Expectation>,
    /// How an aborted request differed from the write that it should have been.
    pub mismatch: Option<String>,
    /// Other writes that were aborted.
    pub strays: Vec<String>,
    /// Whether anything was aborted, which the page may complain of.
    pub interfered: bool,
}

/// What else the current step may send.
#[derive(Debug, Default)]
pub enum Latitude {
    #[default]
    None,
    /// The step's own demonstrated reads, which may share their address with a write.
    Reads(Vec<Route>),
    /// Signing in or turning a page: anything that isn't plainly a write.
    Undemonstrated,
    /// Signing out, however the site does it.
    Leaving,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    Pass,
    /// Release it, and read its answer.
    Write,
    Abort,
}

#[derive(Debug, Default)]
pub struct Guard {
    pub origins: Vec<String>,
    reads: Vec<Route>,
    writes: Vec<Route>,
    /// What has been typed lately.
    pub typed: Vec<String>,
    pub latitude: Latitude,
    pub window: Option<Window>,
    /// Saves that the page was permitted to make by itself earlier in this row.
    repeating: Vec<Expectation>,
    /// The record that each set of hidden ids has been sent for, as digests.
    owners: HashMap<String, String>,
    /// Writes that nobody demonstrated, aborted outside a window, and whether each was to load a page.
    pub unasked: Vec<(String, bool)>,
    /// The step in hand, and the one during which the demonstrated write tried to leave too early.
    pub step: StepId,
    pub premature: Option<StepId>,
    /// Whether the row has answered a banner, which the site may want to note.
    pub answers_notices: bool,
    /// Whether the row may delete or move money.
    pub approved: bool,
}

impl Guard {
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

    pub fn begin_row(&mut self) {
        (self.window, self.latitude) = (None, Latitude::None);
        // The last row's page is left after this one has begun.
        self.typed.drain(..self.typed.len().saturating_sub(100));
        self.repeating.clear();
        self.unasked.clear();
        (self.premature, self.answers_notices) = (None, false);
    }

    pub fn close(&mut self) -> Window {
        let window = self.window.take().unwrap_or_default();
        self.repeating.extend(window.expected.iter().filter(|expected| expected.repeats).cloned());
        window
    }

    pub fn is_write_route(&self, request: &Request) -> bool {
        self.writes.iter().any(|route| route::matches(route, request, &self.origins))
    }

    /// Whether one of the workflow's writes is a plain request for a page.
    pub fn may_write_by_reading(&self) -> bool {
        self.writes.iter().any(|route| route.method == "GET")
    }

    pub fn is_read_route(&self, request: &Request) -> bool {
        self.reads.iter().any(|route| route::matches(route, request, &self.origins))
    }

    pub fn rule(&mut self, request: &Request) -> Ruling {
        let ruling = if self.reuses_ids(request) { Ruling::Abort } else { self.compare(request) };
        if let Some(window) = &mut self.window {
            window.interfered |= ruling == Ruling::Abort;
        }
        ruling
    }

    /// Notes a request that policy has stopped.
    pub fn note_barred(&mut self, request: &Request) {
        if let Some(window) = self.window.as_mut().filter(|_| !request.is_safe_method()) {
            window.strays.push(route::name_of(request));
            window.interfered = true;
        }
    }

    /// Whether the request's hidden ids have already stood for another record.
    fn reuses_ids(&mut self, request: &Request) -> bool {
        let Some(window) = &mut self.window else { return false };
        let on_route = window
            .expected
            .iter()
            .filter(|expected| route::matches(&expected.shape.route, request, &self.origins));
        let mut hidden =
            on_route.filter_map(|expected| expected.shape.hidden_ids.as_ref().zip(expected.record.clone()));
        let Some((hidden, record)) = hidden.next().filter(|(hidden, _)| {
            route::fields(request).iter().any(|(name, _)| hidden.fields.contains(name))
        }) else {
            return false;
        };
        let reused =
            *self.owners.entry(route::digest_of(request, &hidden.fields)).or_insert_with(|| record.clone())
                != record;
        if reused {
            window.mismatch =
                Some(format!("{} has the id that was sent for another record", hidden.fields.join(", ")));
        }
        reused
    }

    fn compare(&mut self, request: &Request) -> Ruling {
        let origins = &self.origins;
        let on_route = |expected: &Expectation| route::matches(&expected.shape.route, request, origins);
        let mut expected = self.window.iter_mut().flat_map(|window| &mut window.expected);
        if let Some(awaited) =
            expected.find(|e| !e.released && on_route(e) && e.difference(request).is_none())
        {
            awaited.released = true;
            return Ruling::Write;
        }
        let expected = || self.window.iter().flat_map(|window| &window.expected);
        if expected()
            .chain(&self.repeating)
            .any(|e| e.repeats && on_route(e) && e.other_record(request).is_none())
        {
            return Ruling::Pass;
        }
        if expected().any(on_route) {
            let is_repeat = expected().any(|e| on_route(e) && e.difference(request).is_none());
            let difference =
                expected().filter(|e| on_route(e)).find_map(|e| e.difference(request)).filter(|_| !is_repeat);
            if let Some(window) = &mut self.window {
                window.mismatch = window.mismatch.take().or(difference);
            }
            return Ruling::Abort;
        }
        let is_held = !self.approved
            && !self.is_read_route(request)
            && crate::policy::held_request(&request.method, request.path(), request.operation.as_deref())
                .is_some()
            && !matches!(self.latitude, Latitude::Leaving);
        if !is_held && !self.would_write(request) {
            return Ruling::Pass;
        }
        if self.window.is_none() && self.is_write_route(request) {
            self.premature = Some(self.step);
        }
        let described = route::name_of(request);
        match &mut self.window {
            Some(window) if window.expected.is_empty() && !is_held => return Ruling::Write,
            Some(window) => window.strays.push(described),
            None => self.unasked.push((described, request.channel == Channel::Document)),
        }
        Ruling::Abort
    }

    /// Whether a request that no permit covers would change something.
    fn would_write(&self, request: &Request) -> bool {
        let nature = route::nature(request);
        if self.is_write_route(request) {
            return !matches!(&self.latitude, Latitude::Reads(reads) if reads.iter().any(|route| route::matches(route, request, &self.origins)));
        }
        if self.is_read_route(request) || nature == Nature::Read {
            return false;
        }
        let carries = request
            .fields
            .iter()
            .any(|(_, value)| self.typed.iter().any(|text| text.len() > 3 && value.contains(text)));
        let own_site = self.origins.iter().any(|origin| route::same_site(origin, request.origin()));
        let instead_of_write = self
            .writes
            .iter()
            .any(|route| route::shares_address(route, request, &self.origins) && route.operation.is_none());
        match self.latitude {
            Latitude::Leaving => false,
            _ if self.answers_notices
                && !carries
                && notice::records_answer(&format!("{} {}", request.path(), route::act_of(request))) =>
            {
                false
            }
            // A page that is being left may save its form in a beacon.
            _ if nature == Nature::Chatter => own_site && carries && request.channel == Channel::Beacon,
            Latitude::Undemonstrated => {
                nature == Nature::Write
                    && !wording::signs_in(route::act_of(request))
                    && !wording::signs_in(request.path())
                    && own_site
            }
            _ if nature == Nature::ProbablyRead => instead_of_write,
            _ => {
                request.channel == Channel::Document
                    || (own_site && (nature == Nature::Write || carries || self.window.is_some()))
            }
        }
    }
}
