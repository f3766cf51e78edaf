//! The requests that the tab has made during the current row.

use std::collections::HashSet;
use std::time::Duration;

use mimic_judge::class::is_plain_read;
use mimic_judge::verdict::Answer;
use mimic_shared::request::{Channel, Request};
use mimic_shared::text::without_digits;
use tokio::time::Instant;

use mimic_judge::route;

/// A request that takes longer than this is a stream, and nothing waits for it.
const STREAMING: Duration = Duration::from_secs(10);
/// A long poll is held for at least this long, and asked again this soon after its answer.
const HELD: Duration = Duration::from_secs(1);
const AT_ONCE: Duration = Duration::from_millis(200);
const MAX_STREAMS: usize = 100;
const MAX_KEPT: usize = 5000;

#[derive(Debug, Clone)]
pub struct Flight {
    id: String,
    pub request: Request,
    began: Instant,
    /// Whether the page's contents may depend on it, unlike a heartbeat or a poll.
    matters: bool,
    /// Whether a script has asked for it before, but for its numbers, with no input between.
    pub is_repeat: bool,
    answered: Option<Instant>,
    took: Option<Duration>,
    pub status: Option<u16>,
    pub redirect: Option<String>,
    bodies: Vec<String>,
    pub error: Option<String>,
    /// When it ended, by the browser's clock.
    pub ended: Option<f64>,
}

/// What a request asks for, less any timestamp. One record's differs from another's.
fn signature(request: &Request) -> String {
    let is_time = |value: &str| value.len() >= 10 && value.bytes().all(|byte| byte.is_ascii_digit());
    let fields: Vec<_> = route::fields(request).into_iter().filter(|(_, value)| !is_time(value)).collect();
    route::digest(&format!("{} {:?} {fields:?}", request.origin(), request.operation))
}

impl Flight {
    /// Whether the server or the network let it down, whoever had asked.
    pub fn broke(&self) -> bool {
        let is_cut_off =
            self.error.as_ref().is_some_and(|error| !error.contains("ABORTED")) && !self.was_blocked();
        is_cut_off || self.status.is_some_and(|status| status >= 500 || status == 429)
    }

    fn is_fine(&self) -> bool {
        self.error.is_none() && self.status.is_some_and(|status| status < 400)
    }

    /// Whether `next` asks for the same as soon as this one, after a long time, has been answered.
    fn is_renewed_by(&self, next: &Self) -> bool {
        let after = next.began.checked_duration_since(self.began);
        self.took
            .zip(after)
            .is_some_and(|(took, after)| took >= HELD && (took..took + AT_ONCE).contains(&after))
            && self.is_fine()
            && self.request.path() == next.request.path()
            && self.request.operation == next.request.operation
    }

    pub fn has_failed(&self) -> bool {
        self.status.is_some_and(|status| status >= 400)
    }

    /// Whether all of its answer has come that is going to.
    pub fn is_over(&self) -> bool {
        self.ended.is_some() || self.redirect.is_some()
    }

    pub fn answer(&self) -> Answer<'_> {
        Answer {
            request: &self.request,
            status: self.status,
            redirect: self.redirect.as_deref(),
            bodies: &self.bodies,
            is_cut_off: self.error.is_some(),
        }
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
    /// The signatures of the long polls that earlier rows have met.
    streams: HashSet<String>,
}

impl Flights {
    pub fn new() -> Self {
        Self { all: Vec::new(), prompted: 0, stirred: Instant::now(), streams: HashSet::new() }
    }

    pub fn begin_row(&mut self) {
        *self = Self { streams: std::mem::take(&mut self.streams), ..Self::new() };
    }

    /// The row has gone through, so later ones needn't wait for what never came, or came again and again.
    pub fn learn_streams(&mut self) {
        let renewal = |flight: &Flight| self.all.iter().find(|next| flight.is_renewed_by(next));
        let is_stream = |flight: &&Flight| match flight.took.unwrap_or_else(|| flight.began.elapsed()) {
            took if took >= STREAMING => {
                flight.ended.is_none() || flight.error.is_some() || renewal(flight).is_some()
            }
            took => took >= HELD && renewal(flight).and_then(renewal).is_some(),
        };
        let reads = self.all.iter().filter(|flight| {
            flight.matters
                && flight.request.channel == Channel::Script
                && (is_plain_read(&flight.request)
                    || mimic_shared::wording::reads(route::verb_of(&flight.request)))
        });
        let room = MAX_STREAMS.saturating_sub(self.streams.len());
        let streams: Vec<String> =
            reads.filter(is_stream).take(room).map(|flight| signature(&flight.request)).collect();
        self.streams.extend(streams);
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
        let is_stream = !self.streams.is_empty() && self.streams.contains(&signature(&request));
        let is_message = request.channel == Channel::Socket;
        let matters = !chatter
            && !is_message
            && !is_stream
            && self.since(self.prompted).iter().filter(same).count() < 2;
        if matters {
            self.stirred = Instant::now();
        }
        let is_repeat = request.channel == Channel::Script
            && self.since(self.prompted).iter().any(|flight| {
                flight.ended.is_some()
                    && flight.request.path() == request.path()
                    && flight.request.operation == request.operation
                    && without_digits(&flight.request.url) == without_digits(&request.url)
            });
        if self.all.len() < MAX_KEPT || !(request.is_safe_method() || is_message) {
            self.all.push(Flight {
                id,
                request,
                began: Instant::now(),
                matters,
                is_repeat,
                answered: None,
                took: None,
                status: None,
                redirect: None,
                bodies: Vec::new(),
                error: None,
                ended: is_message.then_some(0.0),
            });
        }
    }

    /// The debugger knows a request by another id, and sees more of its body than the browser reports otherwise.
    /// What comes over a socket may answer any message since the last input.
    pub fn add_body(&mut self, request: Request, text: &str) {
        let from = self.prompted.min(self.all.len());
        if request.channel == Channel::Socket {
            let messages =
                self.all[from..].iter_mut().filter(|flight| flight.request.channel == Channel::Socket);
            return messages.for_each(|flight| flight.bodies.push(text.to_owned()));
        }
        let awaits = |flight: &&mut Flight| {
            flight.bodies.is_empty()
                && flight.status.is_none()
                && flight.ended.is_none()
                && flight.request.may_be(&request)
        };
        if let Some(flight) = self.all.iter_mut().find(awaits) {
            flight.bodies.push(text.to_owned());
            flight.request.complete_from(request);
        }
    }

    pub fn note_status(&mut self, id: &str, status: u16, redirect: Option<String>) {
        if let Some(flight) = self.all.iter_mut().rfind(|flight| flight.id == id) {
            (flight.status, flight.redirect, flight.answered) =
                (Some(status), redirect, Some(Instant::now()));
        }
    }

    pub fn end(&mut self, id: &str, error: Option<String>, at: f64) {
        if let Some(flight) = self.all.iter_mut().rfind(|flight| flight.id == id) {
            (flight.error, flight.ended, flight.took) = (error, Some(at), Some(flight.began.elapsed()));
            // What is answered promptly after all was only slow.
            if !self.streams.is_empty() && flight.is_fine() && flight.began.elapsed() < HELD {
                self.streams.remove(&signature(&flight.request));
            }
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

    /// Whether the page has asked again, and got its answer.
    pub fn was_made_good(&self, failed: &Flight) -> bool {
        self.since(self.prompted)
            .iter()
            .any(|other| other.is_fine() && signature(&other.request) == signature(&failed.request))
    }

    /// Those since the last input that got an error for an answer, or none.
    pub fn failed(&self) -> impl Iterator<Item = &Flight> {
        let has_failed =
            |flight: &&Flight| flight.broke() || flight.status.is_some_and(|status| status >= 400);
        self.since(self.prompted).iter().filter(has_failed)
    }
}

#[cfg(test)]
mod tests {
    use mimic_shared::request::{Channel, RawRequest, Request};

    use super::{Duration, Flights};

    fn read(url: &str) -> Request {
        let url = format!("https://club.example{url}");
        Request::parse(RawRequest {
            method: "GET".into(),
            url,
            channel: Channel::Script,
            ..RawRequest::default()
        })
    }

    fn is_awaited(flights: &mut Flights, url: &str) -> bool {
        flights.begin_row();
        flights.begin("next".to_owned(), read(url), false);
        flights.pending()
    }

    #[tokio::test(start_paused = true)]
    async fn later_rows_wait_for_a_slow_read_but_not_for_a_long_poll() {
        let mut flights = Flights::new();
        flights.begin("poll".to_owned(), read("/wait?_=1798600000000"), false);
        flights.begin("list".to_owned(), read("/members"), false);
        flights.begin("hung".to_owned(), read("/member?id=7"), false);
        tokio::time::advance(Duration::from_secs(11)).await;
        flights.note_status("list", 200, None);
        flights.end("list", None, 1.0);
        flights.learn_streams();
        assert!(is_awaited(&mut flights, "/members"));
        assert!(is_awaited(&mut flights, "/member?id=8"));
        assert!(!is_awaited(&mut flights, "/wait?_=1798600011000"));
        flights.note_status("next", 200, None);
        flights.end("next", None, 2.0);
        assert!(is_awaited(&mut flights, "/wait?_=1798600012000"));
    }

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
        flights.note_status("1", 303, Some("https://club.example/saved".to_owned()));
        assert!(flights.pending());
        flights.arrive(2.0);
        assert!(!flights.pending());
    }
}
