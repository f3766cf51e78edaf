//! A recording in progress: one task that collects a tab's events until it is told to save or cancel.

mod discarded;
mod pause;
mod secret_cells;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use mimic_compile::secrets::SecretCell;
use mimic_compile::{Trace, sentence};
use mimic_engine::browser::{Browser, Incoming};
use mimic_shared::date::{Date, ISO};
use mimic_shared::protocol::browser::{Command, Failure, Mode, OpenTab, Reply, TabEvent, TabId};
use mimic_shared::protocol::page::{PageEvent, PageReply, PageRequest, Table};
use mimic_shared::protocol::panel::{Activity, Answer};
use mimic_shared::request::Channel;
use mimic_shared::trace::{Gesture, Keep, Snapshot};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::link::{BROWSER_GONE, Claim, Connection};
use super::teach::Lesson;
use super::{Host, blocking};

const MAX_EVENTS: usize = 50_000;
const MAX_MEGABYTES: usize = 64;

/// Events within this time of the first share one update of the live steps.
const BURST: Duration = Duration::from_millis(40);
/// How long saving waits for the site to answer the last step.
const ANSWER_LIMIT: Duration = Duration::from_secs(5);
const QUIET: Duration = Duration::from_millis(150);
/// Some pages are never quiet.
const QUIET_LIMIT: Duration = Duration::from_secs(1);
const WATCH_LIMIT: Duration = Duration::from_secs(20);
const REPLY_LIMIT: Duration = Duration::from_secs(5);

const NOT_RECORDING: &str = "Nothing is being recorded. Press Record, or run `mimic record start`.";

/// Gives orders to the recording's task.
#[derive(Clone)]
pub struct Remote(mpsc::UnboundedSender<Order>);

enum Order {
    Save(Box<Lesson>, oneshot::Sender<Result<Answer>>),
    Cancel(oneshot::Sender<()>),
    Pause(bool, oneshot::Sender<()>),
    Undo(oneshot::Sender<()>),
    Keep(Option<Keep>, oneshot::Sender<Result<()>>),
    Table(String, oneshot::Sender<Result<(OpenTab, Table)>>),
}

/// Returns once no event can be missed.
pub async fn start(host: &Arc<Host>) -> Result<()> {
    let (claim, browser) = host.link.claim()?;
    let mut recording = Recording::new(claim, browser);
    recording.watch_active_tab().await?;
    let (orders, inbox) = mpsc::unbounded_channel();
    host.state().recording = Some(Remote(orders));
    recording.claim.show(Activity::Recording {
        steps: Vec::new(),
        pointing: false,
        paused: false,
        left: None,
    });
    tokio::spawn(recording.run(Arc::clone(host), inbox));
    Ok(())
}

pub fn remote(host: &Host) -> Result<Remote> {
    host.state().recording.clone().filter(|remote| !remote.0.is_closed()).context(NOT_RECORDING)
}

impl Remote {
    /// A refusal leaves the recording running.
    pub async fn save(self, lesson: Lesson) -> Result<Answer> {
        self.order(|reply| Order::Save(Box::new(lesson), reply)).await?
    }

    pub async fn cancel(self) -> Result<()> {
        self.order(Order::Cancel).await
    }

    pub async fn pause(self, paused: bool) -> Result<()> {
        self.order(|reply| Order::Pause(paused, reply)).await
    }

    pub async fn undo(self) -> Result<()> {
        self.order(Order::Undo).await
    }

    pub async fn keep(self, keep: Option<Keep>) -> Result<()> {
        let keep = keep.map(|keep| Keep { name: keep.name.trim().to_owned(), ..keep });
        ensure!(
            keep.as_ref().is_none_or(|keep| (1..=100).contains(&keep.name.chars().count())),
            "Give the value a name of up to 100 characters."
        );
        self.order(|reply| Order::Keep(keep, reply)).await?
    }

    /// Only what the tab has on show, since turning its pages would be part of the recording.
    pub async fn table(self, tab: String) -> Result<(OpenTab, Table)> {
        self.order(|reply| Order::Table(tab, reply)).await?
    }

    async fn order<T>(self, order: impl FnOnce(oneshot::Sender<T>) -> Order) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.send(order(reply));
        answer.await.ok().context(NOT_RECORDING)
    }
}

struct Recording {
    claim: Claim,
    browser: Connection,
    tab: TabId,
    trace: Arc<Trace>,
    bytes: usize,
    /// Unfinished requests that may write or load a page.
    in_flight: HashSet<String>,
    loading: bool,
    /// When the live steps are next worked out, if they are out of date.
    redraw: Option<Instant>,
    /// Whether the next click points at a value to keep, and whether the pages think so.
    pointing: (bool, bool),
    /// Whether the person has gone on in a tab that may lack the debugger.
    switched: bool,
    /// The table that the recording began on, which the person may have left by its end.
    first_table: Option<(OpenTab, Table)>,
    paused: bool,
    /// What the tab shows, also during a pause.
    url: String,
    /// Whether a pause or an undo is waiting for the site to answer the last step.
    is_closing: bool,
}

impl Recording {
    fn new(claim: Claim, browser: Connection) -> Self {
        let (trace, in_flight) = (Arc::default(), HashSet::new());
        Self {
            claim,
            browser,
            tab: 0,
            trace,
            bytes: 0,
            in_flight,
            loading: false,
            redraw: None,
            pointing: (false, false),
            switched: false,
            first_table: None,
            paused: false,
            url: String::new(),
            is_closing: false,
        }
    }

    async fn watch_active_tab(&mut self) -> Result<()> {
        let Reply::Tab { tab, url } = self.ask(Command::ActiveTab, WATCH_LIMIT).await? else {
            bail!("The browser didn't say which tab is active.");
        };
        (self.tab, self.url, Arc::make_mut(&mut self.trace).url) = (tab, url.clone(), url);
        let watched = self.ask(Command::Watch { tab, mode: Mode::Record }, WATCH_LIMIT).await;
        watched.context("Mimic can't record in this tab")?;
        Arc::make_mut(&mut self.trace).today = Date::parse(&mimic_store::today(), ISO);
        self.first_table = self.shown_table(&self.trace.url.clone()).await.ok();
        self.attach().await;
        Ok(())
    }

    async fn shown_table(&mut self, wanted: &str) -> Result<(OpenTab, Table)> {
        let Reply::Tabs { tabs } = self.ask(Command::Tabs, REPLY_LIMIT).await? else {
            bail!("The browser didn't list its tabs.")
        };
        let open = mimic_engine::choose_tab(tabs, wanted)?;
        match self.ask(Command::Peek { tab: open.tab, request: PageRequest::Table }, REPLY_LIMIT).await? {
            Reply::Page { page: PageReply::Table(Some(table)) } => Ok((open, table)),
            _ => bail!("Mimic sees no table or list in \"{}\".", open.title),
        }
    }

    async fn table(&mut self, wanted: &str) -> Result<(OpenTab, Table)> {
        let first = self
            .first_table
            .clone()
            .filter(|(tab, _)| mimic_engine::choose_tab(vec![tab.clone()], wanted).is_ok());
        match (self.shown_table(wanted).await, first) {
            (Ok(now), Some(first)) if now.1.columns != first.1.columns => Ok(first),
            (Err(_), Some(first)) => Ok(first),
            (now, _) => now,
        }
    }

    async fn keep(&mut self, keep: Option<Keep>) -> Result<()> {
        self.pointing = (keep.is_some(), keep.is_some());
        self.redraw = Some(Instant::now());
        self.ask(Command::Tell { tab: self.tab, request: PageRequest::Keep { keep } }, REPLY_LIMIT)
            .await
            .map(drop)
    }

    /// Only the debugger sees how a person answers the browser's own boxes. All else works without it.
    async fn attach(&mut self) {
        let tab = self.tab;
        if self.ask(Command::Attach { tab }, REPLY_LIMIT).await.is_ok() {
            self.ask(Command::Debug { tab, calls: mimic_engine::listen() }, REPLY_LIMIT).await.ok();
        }
    }

    async fn run(mut self, host: Arc<Host>, mut orders: mpsc::UnboundedReceiver<Order>) {
        loop {
            if std::mem::take(&mut self.switched) {
                self.attach().await;
            }
            if self.pointing == (false, true) {
                self.keep(None).await.ok();
            }
            let redraw = self.redraw;
            tokio::select! {
                incoming = self.browser.next() => match incoming {
                    Some(incoming) => self.hear(incoming),
                    None => return self.remember_write(&host).await,
                },
                () = sleep_until(redraw.unwrap_or_else(Instant::now)), if redraw.is_some() => {
                    self.show_steps().await;
                }
                Some(order) = orders.recv() => match order {
                    Order::Keep(keep, reply) => drop(reply.send(self.keep(keep).await)),
                    Order::Pause(paused, reply) => {
                        self.pause(paused).await;
                        let _ = reply.send(());
                    }
                    Order::Undo(reply) => {
                        self.undo().await;
                        let _ = reply.send(());
                    }
                    Order::Table(tab, reply) => drop(reply.send(self.table(&tab).await)),
                    Order::Cancel(reply) => {
                        self.settle().await;
                        self.remember_write(&host).await;
                        self.release().await;
                        drop((self, orders));
                        let _ = reply.send(());
                        return;
                    }
                    Order::Save(lesson, reply) => match self.teach(&host, *lesson).await {
                        Ok(taught) => {
                            drop(orders);
                            self.claim.show(Activity::Saving);
                            self.release().await;
                            let answer = taught.annotate_and_review(&host).await;
                            drop(self);
                            let _ = reply.send(answer);
                            return;
                        }
                        Err(refusal) => drop(reply.send(Err(refusal))),
                    },
                },
            }
        }
    }

    async fn teach(&mut self, host: &Arc<Host>, lesson: Lesson) -> Result<super::teach::Taught> {
        self.settle().await;
        // What the page shows during a pause is not where the task ended.
        let end = Some(self.snapshot().await).filter(|_| !self.paused).unwrap_or_default();
        ensure!(!self.is_full(), too_long());
        Arc::make_mut(&mut self.trace).end = end;
        let secret_cells = self.secret_cells(lesson.sheet()).await?;
        log(&self.trace, &secret_cells);
        let (lesson, trace) = (lesson.with_secrets(secret_cells), Arc::clone(&self.trace));
        host.with_store(move |store| lesson.teach(store, &trace)).await
    }

    async fn remember_write(&mut self, host: &Arc<Host>) {
        let trace = Arc::clone(&self.trace);
        if let Err(error) = host.with_store(move |store| discarded::remember(store, &trace)).await {
            tracing::warn!("Can't note what the discarded recording saved: {error:#}");
        }
    }

    /// Waits for the effects of the last step, since a script stops the recording the moment it has clicked.
    async fn settle(&mut self) {
        let give_up = Instant::now() + ANSWER_LIMIT;
        let mut answered = None;
        loop {
            let now = Instant::now();
            let until = if self.loading || !self.in_flight.is_empty() {
                answered = None;
                give_up
            } else {
                (now + QUIET).min(*answered.get_or_insert(now) + QUIET_LIMIT)
            };
            match timeout_at(until, self.browser.next()).await {
                Ok(Some(incoming)) => self.hear(incoming),
                _ => return,
            }
            if Instant::now() > give_up + QUIET_LIMIT {
                return;
            }
        }
    }

    /// Empty if the tab has closed, or shows a page that Mimic can't read.
    async fn snapshot(&mut self) -> Snapshot {
        match self.ask(Command::Page { tab: self.tab, request: PageRequest::Snapshot }, REPLY_LIMIT).await {
            Ok(Reply::Page { page: PageReply::Snapshot(snapshot) }) => snapshot,
            _ => Snapshot::default(),
        }
    }

    async fn release(&mut self) {
        if let Err(error) = self.ask(Command::Release { tab: self.tab }, REPLY_LIMIT).await {
            tracing::warn!("Can't release the recorded tab: {error:#}");
        }
    }

    /// Goes on collecting events while it waits.
    async fn ask(&mut self, command: Command, limit: Duration) -> Result<Reply> {
        let (asked, deadline) = (self.browser.send(command), Instant::now() + limit);
        loop {
            let incoming = timeout_at(deadline, self.browser.next()).await.ok();
            let incoming =
                incoming.context("The page isn't answering. Close any dialog in it, and try again.")?;
            match incoming.context(BROWSER_GONE)? {
                Incoming::Reply { id, result } if id == asked => match result {
                    Ok(reply) => return Ok(reply),
                    Err(Failure::PageGone | Failure::FrameGone) => {
                        bail!("The page was still loading. Try again.")
                    }
                    Err(Failure::TabGone) => bail!("The tab was closed."),
                    Err(Failure::Refused { message }) => bail!(message),
                },
                other => self.hear(other),
            }
        }
    }

    fn hear(&mut self, incoming: Incoming) {
        let Incoming::Event(event) = incoming else { return };
        if self.is_full() {
            return;
        }
        self.track(&event);
        if let TabEvent::Navigated { url, .. } | TabEvent::Switched { url, .. } = &event {
            self.url.clone_from(url);
            self.redraw.get_or_insert_with(|| Instant::now() + BURST);
        }
        // The browser goes on reporting the tab that is in front, so the trace must know of every switch.
        let is_step =
            matches!(event, TabEvent::Page { page: PageEvent::Acted { .. } | PageEvent::Retyped { .. } });
        if (self.paused && !matches!(event, TabEvent::Switched { .. })) || (self.is_closing && is_step) {
            return;
        }
        let makes_a_step = matches!(
            event,
            TabEvent::Navigated { .. }
                | TabEvent::Opened { .. }
                | TabEvent::Page {
                    page: PageEvent::Acted { .. }
                        | PageEvent::Retyped { .. }
                        | PageEvent::Unrecordable { .. }
                }
        );
        self.bytes += serde_json::to_vec(&event).map_or(0, |json| json.len());
        Arc::make_mut(&mut self.trace).events.push(event);
        if makes_a_step || self.is_full() {
            self.redraw.get_or_insert_with(|| Instant::now() + BURST);
        }
    }

    /// Keeps count of what the site has yet to answer.
    fn track(&mut self, event: &TabEvent) {
        match event {
            TabEvent::Loading => self.loading = true,
            // No content script will report these ready.
            TabEvent::Navigated { url, new_document, .. } if !new_document || !url.starts_with("http") => {
                self.loading = false;
            }
            TabEvent::Page { page: PageEvent::Ready }
            | TabEvent::LoadFailed { .. }
            | TabEvent::ShowsFile { .. } => self.loading = false,
            TabEvent::Requested { id, request, .. }
                if request.channel == Channel::Document
                    || (request.method != "GET" && request.channel != Channel::Socket) =>
            {
                self.in_flight.insert(id.clone());
            }
            TabEvent::Finished { id, .. } => drop(self.in_flight.remove(id)),
            TabEvent::Switched { .. } => (self.switched, self.loading) = (true, false),
            TabEvent::Page {
                page:
                    PageEvent::KeptNothing | PageEvent::Acted { gesture: Gesture::Read { keep: Some(_), .. }, .. },
            } => self.pointing.0 = false,

            TabEvent::Closed => (self.loading, self.in_flight) = (false, HashSet::new()),
            _ => {}
        }
    }

    fn is_full(&self) -> bool {
        self.trace.events.len() > MAX_EVENTS || self.bytes > MAX_MEGABYTES << 20
    }

    async fn show_steps(&mut self) {
        self.redraw = None;
        let trace = Arc::clone(&self.trace);
        match blocking(move || Ok(mimic_compile::so_far(&trace))).await {
            Ok(actions) => {
                let steps = actions.iter().map(|action| sentence::of(action, &[]).to_string());
                let steps = steps.chain(self.is_full().then(too_long)).collect();
                self.claim.show(Activity::Recording {
                    steps,
                    pointing: self.pointing.0,
                    paused: self.paused,
                    left: self.left(),
                });
            }
            Err(error) => tracing::error!("Can't list the steps so far: {error:#}"),
        }
    }
}

/// Only a whole recording is logged, because nobody can tell a token by its first few keys.
fn log(trace: &Trace, cells: &[SecretCell]) {
    if tracing::enabled!(tracing::Level::TRACE) {
        let redactor = mimic_compile::secrets::redactor_for(trace, cells);
        let is_keystroke =
            |event: &&TabEvent| matches!(event, TabEvent::Page { page: PageEvent::Retyped { .. } });
        for event in trace.events.iter().filter(|event| !is_keystroke(event)) {
            tracing::trace!(event = %redactor.text(&format!("{event:?}")));
        }
    }
}

fn too_long() -> String {
    format!(
        "This recording has passed Mimic's limit of {MAX_EVENTS} page events or {MAX_MEGABYTES} MB, so its \
         end is missing. Discard it, and record just one row of the task."
    )
}
