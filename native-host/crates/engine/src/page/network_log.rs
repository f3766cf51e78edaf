//! The requests that the tab has made during the current row, and the long polls that no row waits for.

use std::collections::HashSet;
use std::time::Duration;

use mimic_judge::class::is_plain_read;
use mimic_judge::route;
use mimic_judge::verdict::Answer;
use mimic_shared::request::{Channel, Request};
use mimic_shared::text::without_digits;
use tokio::time::Instant;

use crate::timeouts;

const MAX_LONG_POLLS: usize = 100;
const MAX_KEPT: usize = 5000;

#[derive(Debug, Clone)]
pub struct Exchange {
    id: String,
    pub request: Request,
    began: Instant,
    /// Whether the page's contents may depend on it, unlike a heartbeat or a poll.
    matters: bool,
    /// Whether it renews a long poll, or was asked for before, but for its numbers, with no input between.
    is_repeat: bool,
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

impl Exchange {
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
        self.took.zip(after).is_some_and(|(took, after)| {
            took >= timeouts::POLL_HELD && (took..took + timeouts::POLL_RENEWED).contains(&after)
        }) && self.is_fine()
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

    /// Whether it has gone unanswered for longer than any read of a record does.
    fn is_overdue(&self) -> bool {
        let is_streaming =
            self.ended.is_none() && self.answered.is_some_and(|at| at.elapsed() > timeouts::READ_BODY);
        is_streaming || self.duration() > timeouts::READ
    }

    fn duration(&self) -> Duration {
        self.took.unwrap_or_else(|| self.began.elapsed())
    }

    pub fn is_page(&self) -> bool {
        self.request.channel == Channel::Document
    }

    /// Whether the page that it led to is no form's answer.
    pub fn can_be_loaded_again(&self) -> bool {
        self.request.is_safe_method() || self.redirect.is_some()
    }

    /// Whether it was kept from leaving the browser.
    pub fn was_blocked(&self) -> bool {
        self.status.is_none()
            && self.error.as_deref().is_some_and(|error| error.contains("BLOCKED_BY_CLIENT"))
    }
}

#[derive(Debug)]
pub struct NetworkLog {
    all: Vec<Exchange>,
    /// How many there were at the last input.
    last_input: Option<usize>,
    /// When one that matters last began or ended.
    last_activity: Instant,
    /// The signatures of the long polls that earlier rows have met.
    long_polls: HashSet<String>,
}

impl NetworkLog {
    pub fn new() -> Self {
        Self { all: Vec::new(), last_input: None, last_activity: Instant::now(), long_polls: HashSet::new() }
    }

    pub fn begin_row(&mut self) {
        *self = Self { long_polls: std::mem::take(&mut self.long_polls), ..Self::new() };
    }

    /// The row has gone through, so later ones needn't wait for what never came, or came again and again.
    pub fn learn_long_polls(&mut self) {
        let renewal = |exchange: &Exchange| self.all.iter().find(|next| exchange.is_renewed_by(next));
        let is_long_poll = |exchange: &&Exchange| {
            let never_came = exchange.is_overdue() && (exchange.ended.is_none() || exchange.error.is_some());
            let came_again = renewal(exchange)
                .is_some_and(|next| exchange.duration() >= timeouts::STREAM || renewal(next).is_some());
            never_came || came_again
        };
        let reads = self.all.iter().filter(|exchange| {
            exchange.matters
                && exchange.request.channel == Channel::Script
                && (is_plain_read(&exchange.request)
                    || mimic_shared::wording::reads(route::verb_of(&exchange.request)))
        });
        let room = MAX_LONG_POLLS.saturating_sub(self.long_polls.len());
        let long_polls: Vec<String> =
            reads.filter(is_long_poll).take(room).map(|exchange| signature(&exchange.request)).collect();
        self.long_polls.extend(long_polls);
    }

    pub fn note_input(&mut self) {
        self.last_input = Some(self.count());
    }

    /// How many requests there had been by then.
    pub fn last_input(&self) -> usize {
        self.last_input.unwrap_or_default()
    }

    pub fn has_had_input(&self) -> bool {
        self.last_input.is_some()
    }

    pub fn last_activity(&self) -> Instant {
        self.last_activity
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn since(&self, count: usize) -> &[Exchange] {
        self.all.get(count..).unwrap_or_default()
    }

    pub fn last_page(&self) -> Option<&Exchange> {
        self.since(0).iter().rfind(|exchange| exchange.is_page())
    }

    pub fn begin(&mut self, id: String, request: Request, is_aside: bool) {
        // What is asked for again and again with no input between, and one at a time, is a poll.
        let same = |exchange: &&Exchange| {
            exchange.request.url == request.url
                && exchange.request.operation == request.operation
                && exchange.ended.is_some()
        };
        let is_long_poll = !self.long_polls.is_empty() && self.long_polls.contains(&signature(&request));
        let is_message = request.channel == Channel::Socket;
        let matters = !is_aside
            && !is_message
            && !is_long_poll
            && self.since(self.last_input()).iter().filter(same).count() < 2;
        if matters {
            self.last_activity = Instant::now();
        }
        let is_repeat = request.channel == Channel::Script
            && self.since(self.last_input()).iter().any(|exchange| {
                exchange.ended.is_some()
                    && exchange.request.path() == request.path()
                    && exchange.request.operation == request.operation
                    && without_digits(&exchange.request.url) == without_digits(&request.url)
            });
        if self.all.len() < MAX_KEPT || !(request.is_safe_method() || is_message) {
            let mut exchange = Exchange {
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
            };
            exchange.is_repeat |= self.all.iter().any(|earlier| earlier.is_renewed_by(&exchange));
            self.all.push(exchange);
        }
    }

    /// The debugger knows a request by another id, and sees more of its body than the browser reports otherwise.
    /// What comes over a socket may answer any message since the last input.
    pub fn add_body(&mut self, request: Request, text: &str) {
        let from = self.last_input().min(self.all.len());
        if request.channel == Channel::Socket {
            let messages =
                self.all[from..].iter_mut().filter(|exchange| exchange.request.channel == Channel::Socket);
            return messages.for_each(|exchange| exchange.bodies.push(text.to_owned()));
        }
        let awaits = |exchange: &&mut Exchange| {
            exchange.bodies.is_empty()
                && exchange.status.is_none()
                && exchange.ended.is_none()
                && exchange.request.may_be(&request)
        };
        if let Some(exchange) = self.all.iter_mut().find(awaits) {
            exchange.bodies.push(text.to_owned());
            exchange.request.complete_from(request);
        }
    }

    pub fn request(&self, id: &str) -> Option<&Request> {
        self.all.iter().rfind(|exchange| exchange.id == id).map(|exchange| &exchange.request)
    }

    pub fn note_status(&mut self, id: &str, status: u16, redirect: Option<String>) {
        if let Some(exchange) = self.all.iter_mut().rfind(|exchange| exchange.id == id) {
            (exchange.status, exchange.redirect, exchange.answered) =
                (Some(status), redirect, Some(Instant::now()));
        }
    }

    pub fn end(&mut self, id: &str, error: Option<String>, at: f64) {
        if let Some(exchange) = self.all.iter_mut().rfind(|exchange| exchange.id == id) {
            (exchange.error, exchange.ended, exchange.took) =
                (error, Some(at), Some(exchange.began.elapsed()));
            // What is answered promptly after all was only slow.
            if !self.long_polls.is_empty()
                && exchange.is_fine()
                && exchange.began.elapsed() < timeouts::POLL_HELD
            {
                self.long_polls.remove(&signature(&exchange.request));
            }
            if exchange.matters {
                self.last_activity = Instant::now();
            }
        }
    }

    /// A new page has come. The browser never reports the end of a redirect that a service worker answered.
    pub fn arrive(&mut self, at: f64) {
        let led_here = |exchange: &&mut Exchange| {
            exchange.request.channel == Channel::Document
                && exchange.redirect.is_some()
                && exchange.ended.is_none()
        };
        self.all.iter_mut().filter(led_here).for_each(|exchange| exchange.ended = Some(at));
    }

    /// Whether the page is waiting for something that it asked for.
    pub fn is_pending(&self) -> bool {
        self.pending().next().is_some()
    }

    pub fn pending(&self) -> impl Iterator<Item = &Exchange> {
        self.open().filter(|exchange| exchange.began.elapsed() < timeouts::STREAM)
    }

    /// Whether the page has been given a document or an answer since the last input.
    pub fn has_answer(&self) -> bool {
        self.since(self.last_input()).iter().any(|exchange| exchange.matters && exchange.is_fine())
    }

    /// Those that matter and haven't ended.
    fn open(&self) -> impl Iterator<Item = &Exchange> {
        self.all.iter().filter(|exchange| exchange.matters && exchange.ended.is_none())
    }

    /// Those of them that a form may be about to get its values from.
    pub fn awaited(&self) -> impl Iterator<Item = &Exchange> {
        self.open().filter(|exchange| !exchange.is_repeat && !exchange.is_overdue())
    }

    /// Those since the last input that got an error or no answer, unless the page has asked again and got one.
    pub fn failed(&self) -> impl Iterator<Item = &Exchange> {
        let recent = self.since(self.last_input());
        let was_made_good = |failed: &Exchange| {
            recent
                .iter()
                .any(|other| other.is_fine() && signature(&other.request) == signature(&failed.request))
        };
        recent
            .iter()
            .filter(move |exchange| (exchange.broke() || exchange.has_failed()) && !was_made_good(exchange))
    }
}

#[cfg(test)]
mod tests {
    use mimic_shared::request::{Channel, RawRequest, Request};

    use super::{Duration, NetworkLog};

    fn read(url: &str) -> Request {
        let url = format!("https://club.example{url}");
        Request::parse(RawRequest {
            method: "GET".into(),
            url,
            channel: Channel::Script,
            ..RawRequest::default()
        })
    }

    fn is_awaited(log: &mut NetworkLog, url: &str) -> bool {
        log.begin_row();
        log.begin("next".to_owned(), read(url), false);
        log.is_pending()
    }

    #[tokio::test(start_paused = true)]
    async fn later_rows_wait_for_a_slow_read_but_not_for_a_long_poll() {
        let mut log = NetworkLog::new();
        log.begin("poll".to_owned(), read("/wait?_=1798600000000"), false);
        log.begin("list".to_owned(), read("/members"), false);
        log.begin("hung".to_owned(), read("/member?id=7"), false);
        tokio::time::advance(Duration::from_secs(11)).await;
        log.note_status("list", 200, None);
        log.end("list", None, 1.0);
        log.learn_long_polls();
        assert!(is_awaited(&mut log, "/members"));
        assert!(is_awaited(&mut log, "/member?id=8"));
        assert!(!is_awaited(&mut log, "/wait?_=1798600011000"));
        log.note_status("next", 200, None);
        log.end("next", None, 2.0);
        assert!(is_awaited(&mut log, "/wait?_=1798600012000"));
    }

    #[tokio::test(start_paused = true)]
    async fn a_form_waits_for_its_record_but_not_for_a_stream_or_a_renewed_poll() {
        let mut log = NetworkLog::new();
        log.begin("stream".to_owned(), read("/events"), false);
        log.note_status("stream", 200, None);
        log.begin("poll".to_owned(), read("/wait?since=1"), false);
        log.note_input();
        tokio::time::advance(Duration::from_secs(2)).await;
        log.note_status("poll", 200, None);
        log.end("poll", None, 1.0);
        log.begin("renewal".to_owned(), read("/wait?since=2"), false);
        log.begin("record".to_owned(), read("/member?id=7"), false);
        assert_eq!(log.awaited().map(|exchange| &*exchange.id).collect::<Vec<_>>(), ["record"]);
        log.learn_long_polls();
        assert!(!is_awaited(&mut log, "/events"));
    }

    #[test]
    fn a_form_is_no_longer_awaited_once_its_redirect_has_led_to_a_page() {
        let raw = RawRequest {
            method: "POST".into(),
            url: "https://club.example/members".into(),
            channel: Channel::Document,
            ..RawRequest::default()
        };
        let mut log = NetworkLog::new();
        log.begin("1".to_owned(), Request::parse(raw), false);
        log.arrive(1.0);
        assert!(log.is_pending());
        log.note_status("1", 303, Some("https://club.example/saved".to_owned()));
        assert!(log.is_pending());
        log.arrive(2.0);
        assert!(!log.is_pending());
    }
}
