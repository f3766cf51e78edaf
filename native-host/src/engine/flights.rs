//! The requests that the tab has made during the current row.

use std::time::Duration;

use mimic_shared::request::{Channel, Request};
use mimic_shared::text::without_digits;
use mimic_shared::workflow::RequestShape;
use tokio::time::Instant;

use crate::route;

/// A request that takes longer than this is a stream, and nothing waits for it.
const STREAMING: Duration = Duration::from_secs(10);
const MAX_KEPT: usize = 5000;

#[derive(Debug, Clone)]
pub struct Flight {
    id: String,
    pub request: Request,
    began: Instant,
    /// Whether the page's contents may depend on it, unlike a heartbeat or a poll.
    matters: bool,
    /// Whether the page has asked for it before, but for its numbers, with no input between.
    pub is_repeat: bool,
    answered: Option<Instant>,
    pub status: Option<u16>,
    pub redirect: Option<String>,
    pub error: Option<String>,
    /// When it ended, by the browser's clock.
    pub ended: Option<f64>,
}

impl Flight {
    /// Whether it was redirected to where the demonstration was, if both were redirected.
    pub fn is_led_as(&self, shape: &RequestShape) -> Option<bool> {
        Some(route::fits(shape.redirect.as_ref()?, route::path_of(self.redirect.as_ref()?)))
    }

    pub fn is_answered_as(&self, shape: &RequestShape) -> bool {
        self.status.is_some_and(|status| shape.status.is_none_or(|shown| shown / 100 == status / 100))
            && self.is_led_as(shape) != Some(false)
    }

    /// Whether its answer is a page, and not a redirect to one.
    pub fn draws_page(&self) -> bool {
        self.request.channel == Channel::Document && self.redirect.is_none()
    }

    /// Whether it has taken longer than `whole`, or longer than `body` since its headers came.
    pub fn has_outlasted(&self, whole: Duration, body: Duration) -> bool {
        self.began.elapsed() > whole || self.answered.is_some_and(|answered| answered.elapsed() > body)
    }

    /// Whether it was kept from leaving the browser.
    pub fn was_blocked(&self) -> bool {
        self.status.is_none()
            && self.error.as_deref().is_some_and(|error| error.contains("BLOCKED_BY_CLIENT"))
    }
}

#[derive(Debug)]
pub struct Flights {
    all: Vec<Flight>,
    /// How many there were at the last input.
    pub prompted: usize,
    /// When one that matters last began or ended.
    pub stirred: Instant,
}

impl Flights {
    pub fn new() -> Self {
        Self { all: Vec::new(), prompted: 0, stirred: Instant::now() }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn since(&self, count: usize) -> &[Flight] {
        self.all.get(count..).unwrap_or_default()
    }

    pub fn begin(&mut self, id: String, request: Request, chatter: bool) {
        // What is asked for again and again with no input between, and one at a time, is a poll.
        let same = |flight: &&Flight| {
            flight.request.url == request.url
                && flight.request.operation == request.operation
                && flight.ended.is_some()
        };
        let matters = !chatter && self.since(self.prompted).iter().filter(same).count() < 2;
        if matters {
            self.stirred = Instant::now();
        }
        let is_repeat = self.since(self.prompted).iter().any(|flight| {
            flight.ended.is_some()
                && flight.request.path() == request.path()
                && flight.request.operation == request.operation
                && without_digits(&flight.request.url) == without_digits(&request.url)
        });
        if self.all.len() < MAX_KEPT || !request.is_safe_method() {
            self.all.push(Flight {
                id,
                request,
                began: Instant::now(),
                matters,
                is_repeat,
                answered: None,
                status: None,
                redirect: None,
                error: None,
                ended: None,
            });
        }
    }

    pub fn answer(&mut self, id: &str, status: u16, redirect: Option<String>) {
        if let Some(flight) = self.all.iter_mut().rfind(|flight| flight.id == id) {
            (flight.status, flight.redirect, flight.answered) =
                (Some(status), redirect, Some(Instant::now()));
        }
    }

    pub fn end(&mut self, id: &str, error: Option<String>, at: f64) {
        if let Some(flight) = self.all.iter_mut().rfind(|flight| flight.id == id) {
            (flight.error, flight.ended) = (error, Some(at));
            if flight.matters {
                self.stirred = Instant::now();
            }
        }
    }

    /// A new page has come. The browser never reports the end of a redirect that a service worker answered.
    pub fn arrive(&mut self, at: f64) {
        let led_here = |flight: &&mut Flight| {
            flight.request.channel == Channel::Document && flight.redirect.is_some() && flight.ended.is_none()
        };
        self.all.iter_mut().filter(led_here).for_each(|flight| flight.ended = Some(at));
    }

    /// Whether the page is waiting for something that it asked for.
    pub fn pending(&self) -> bool {
        self.open().any(|flight| flight.began.elapsed() < STREAMING)
    }

    /// Those that matter and haven't ended.
    pub fn open(&self) -> impl Iterator<Item = &Flight> {
        self.all.iter().filter(|flight| flight.matters && flight.ended.is_none())
    }

    /// Those since the last input that the server or the network let down. A 404 may only mean that there is nothing.
    pub fn failed(&self) -> impl DoubleEndedIterator<Item = &Flight> {
        self.since(self.prompted).iter().filter(|flight| {
            flight.status.is_some_and(|status| status >= 400 && status != 404)
                || (flight.error.as_ref().is_some_and(|error| !error.contains("ABORTED"))
                    && !flight.was_blocked())
        })
    }
}

#[cfg(test)]
mod tests {
    use mimic_shared::request::{Channel, RawRequest, Request};

    use super::Flights;

    #[test]
    fn a_form_is_no_longer_awaited_once_its_redirect_has_led_to_a_page() {
        let raw = RawRequest {
            method: "POST".into(),
            url: "https://club.example/members".into(),
            channel: Channel::Document,
            ..RawRequest::default()
        };
        let mut flights = Flights::new();
        flights.begin("1".to_owned(), Request::parse(raw), false);
        flights.arrive(1.0);
        assert!(flights.pending());
        flights.answer("1", 303, Some("https://club.example/saved".to_owned()));
        assert!(flights.pending());
        flights.arrive(2.0);
        assert!(!flights.pending());
    }
}
