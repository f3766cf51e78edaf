//! The tab that a run works in. Whenever the engine waits, it waits here, so that held requests and dialogs
//! are answered at once.

mod conduct;
mod events;
mod foresight;
mod network;

use crate::policy::{Policy, Proposal};
pub use conduct::Lent;
use std::collections::HashSet;
use std::time::Duration;

use mimic_judge::messages::Messages;
use mimic_shared::protocol::browser::{
    Command, DebugCall, Failure, FrameAddress, Mode, Reply, TabEvent, TabId,
};
use mimic_shared::protocol::page::{Look, Outlook, PageReply, PageRequest};
use mimic_shared::record::KeyField;
use mimic_shared::run::Reason;
use mimic_shared::template::Values;
use mimic_shared::trace::Text;
use mimic_shared::workflow::{Dialog, Frame, Target};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::debugger;
use super::files::Downloads;
use super::flights::Flights;
use super::halt::{Halt, Outcome};
use super::write::guard::Guard;
use crate::browser::{Browser, Incoming};

/// How long a page or the browser may take over anything.
pub const LIMIT: Duration = Duration::from_secs(30);

/// The browser can lose a page that the debugger held as it dropped. This is how long one is given.
const STALL: Duration = Duration::from_secs(3);

const BLANK: &str = "about:blank";

/// How far the tab had got at some moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mark {
    pub documents: usize,
    pub flights: usize,
    pub texts: usize,
    pub inner_documents: usize,
}

pub struct Tab<B> {
    browser: B,
    pub id: TabId,
    pub url: String,
    /// The latest address that wasn't the answer to a form, and so can be loaded again.
    pub loadable: String,
    pub guard: Guard,
    /// Whether no workflow says what is done, so that a form which is stopped may be sent again.
    pub is_piloted: bool,
    pub policy: Policy,
    pub proposal: Proposal,
    /// Why policy has stopped a page or a request during this row.
    pub strayed: Option<Halt>,
    /// The page that was last asked for.
    pub heading: String,
    pub lent: Option<Lent>,
    /// Whether the person has clicked or typed in the tab, and whether Mimic's own input is on its way.
    pub intruded: bool,
    pub gives_input: bool,
    foresight: foresight::Foresight,
    pub flights: Flights,
    /// The messages that have appeared during this row.
    pub texts: Vec<Text>,
    /// Whether input is trusted and requests are held.
    pub has_debugger: bool,
    /// Whether the user pressed Cancel in the browser's debugging bar.
    cancelled: bool,
    pub documents: usize,
    socket: network::Socket,
    /// How often a frame or pop-up has loaded a page or closed.
    pub inner_documents: usize,
    /// Whether questions go to a frame or pop-up.
    pub is_inside: bool,
    /// Whether that one wasn't there when it was last asked.
    frame_gone: bool,
    pub loading: bool,
    /// Why the tab shows an error page.
    pub broken: Option<String>,
    /// The questions that the current step may ask, and the row that they are about.
    pub questions: (Vec<Dialog>, Values),
    /// A question that the page asked, and that got the answer no.
    pub refused_question: Option<String>,
    /// Aborts that the browser hasn't confirmed. Their requests may have been sent.
    pub aborting: HashSet<u32>,
    pub downloads: Downloads,
    /// Everything that happens, while a person shows steps.
    pub witnessed: Option<Vec<TabEvent>>,
    /// Whether a page's call to print is kept from opening the browser's box.
    pub prints: bool,
    /// What a rehearsal blocks.
    pub blocked: Vec<String>,
    /// Which of the workflow's tabs is in front, and those that have been.
    side: usize,
    sides: HashSet<usize>,
    stop: watch::Receiver<bool>,
    tried_debugger: bool,
    network: network::NetworkWatch,
    /// When the debugger dropped.
    dropped: Option<Instant>,
    /// Since when a page has been loading that the debugger was holding as it dropped.
    stalled: Option<Instant>,
    gone: Option<&'static str>,
}

impl<B: Browser> Tab<B> {
    pub fn new(browser: B, guard: Guard, stop: watch::Receiver<bool>) -> Self {
        Self {
            browser,
            downloads: Downloads::default(),
            witnessed: None,
            prints: false,
            blocked: Vec::new(),
            side: 0,
            sides: HashSet::new(),
            stop,
            id: -1,
            url: String::new(),
            loadable: String::new(),
            guard,
            is_piloted: false,
            policy: Policy::default(),
            proposal: Proposal::default(),
            strayed: None,
            heading: String::new(),
            lent: None,
            intruded: false,
            gives_input: false,
            foresight: foresight::Foresight::default(),
            flights: Flights::new(),
            texts: Vec::new(),
            has_debugger: false,
            cancelled: false,
            documents: 0,
            socket: network::Socket::default(),
            inner_documents: 0,
            is_inside: false,
            frame_gone: false,
            loading: false,
            broken: None,
            questions: Default::default(),
            refused_question: None,
            aborting: HashSet::new(),
            tried_debugger: false,
            network: network::NetworkWatch::Precaution,
            dropped: None,
            stalled: None,
            gone: None,
        }
    }

    pub fn another_line(&self) -> Option<B> {
        self.browser.another()
    }

    /// Takes over the tab that `choice` finds or opens.
    pub async fn open(&mut self, choice: Command) -> Outcome<()> {
        match self.call(choice).await?.map_err(refused)? {
            Reply::Tab { tab, url } => self.watch(tab, url).await?,
            _ => return Err(refused(Failure::TabGone)),
        }
        self.block().await
    }

    pub async fn watch(&mut self, tab: TabId, url: String) -> Outcome<()> {
        (self.id, self.loadable, self.url) = (tab, url.clone(), url);
        self.call(Command::Watch { tab, mode: Mode::Run }).await?.map(drop).map_err(refused)
    }

    async fn block(&mut self) -> Outcome<()> {
        if self.sides.insert(self.side) && !self.blocked.is_empty() {
            self.call(Command::Block { tab: self.id, filters: self.blocked.clone() }).await?.ok();
        }
        Ok(())
    }

    /// Goes on in another of the workflow's tabs.
    pub async fn switch(&mut self, side: usize) -> Outcome<()> {
        if side == self.side {
            return Ok(());
        }
        self.enter(None).await?;
        if let Reply::Tab { url, .. } =
            self.call(Command::Switch { tab: self.id, side }).await?.map_err(refused)?
        {
            (self.loadable, self.url) = (url.clone(), url);
        }
        (self.side, self.loading, self.broken) = (side, false, None);
        self.has_debugger = self.dropped.is_none()
            && self.has_debugger
            && self.call(Command::Attach { tab: self.id }).await?.is_ok();
        if self.has_debugger {
            self.prepare().await?;
        }
        self.block().await
    }

    pub fn heed_stop(&self) -> Outcome<()> {
        if *self.stop.borrow() || self.cancelled { Err(Halt::stopped()) } else { Ok(()) }
    }

    pub async fn release(&mut self) {
        self.gone = None;
        // A browser that has gone has released everything.
        let _ = self.call(Command::Release { tab: self.id }).await;
    }

    /// Attaches the debugger, once in a run. A page that is still loading is never the place: if another
    /// extension's frame is just arriving, the browser goes on holding requests but refuses to release them.
    pub async fn attach(&mut self, may_leave_page: bool) -> Outcome<()> {
        if std::mem::replace(&mut self.tried_debugger, true) {
            return Ok(());
        }
        let mut attached = self.call(Command::Attach { tab: self.id }).await?.is_ok();
        if !attached && may_leave_page {
            self.go(Command::Navigate { tab: self.id, url: BLANK.to_owned() }, BLANK).await?;
            attached = self.call(Command::Attach { tab: self.id }).await?.is_ok();
        }
        if attached {
            self.exempt_pages();
            self.prepare().await?;
        }
        Ok(())
    }

    async fn prepare(&mut self) -> Outcome<()> {
        self.has_debugger = true;
        let prepared = self.debug(debugger::prepare(self.prints)).await?;
        self.has_debugger &= prepared;
        Ok(())
    }

    pub async fn debug(&mut self, calls: Vec<DebugCall>) -> Outcome<bool> {
        let worked = self.call(Command::Debug { tab: self.id, calls }).await?.is_ok();
        Ok(worked)
    }

    /// Spares the pages that nothing could object to their wait for a ruling.
    fn exempt_pages(&mut self) {
        self.browser.send(Command::Exempt { tab: self.id, origins: self.policy.free_origins() });
    }

    pub fn begin_row(&mut self) {
        self.guard.begin_row();
        self.flights.begin_row();
        self.texts.clear();
        self.aborting.clear();
        (self.refused_question, self.strayed) = (None, None);
    }

    pub fn mark(&self) -> Mark {
        Mark {
            documents: self.documents,
            flights: self.flights.count(),
            texts: self.texts.len(),
            inner_documents: self.inner_documents,
        }
    }

    pub fn messages(&self, since: Mark) -> Messages<'_> {
        let (before, since) = self.texts.split_at(since.texts.min(self.texts.len()));
        Messages { before, since }
    }

    /// Whether the permitted write has been released, or one on its route has begun since `mark`.
    pub fn has_sent_write(&self, mark: Mark) -> bool {
        self.guard.expected().iter().any(|expected| expected.released)
            || self
                .flights
                .since(mark.flights)
                .iter()
                .any(|flight| self.guard.is_write_route(&flight.request))
    }

    pub async fn call(&mut self, command: Command) -> Outcome<Result<Reply, Failure>> {
        self.call_within(LIMIT, command).await
    }

    pub async fn call_within(
        &mut self,
        limit: Duration,
        command: Command,
    ) -> Outcome<Result<Reply, Failure>> {
        let awaited = self.browser.send(command);
        let deadline = Instant::now() + limit;
        while Instant::now() < deadline {
            match self.hear(deadline).await? {
                Some((id, Err(Failure::TabGone))) if id == awaited => self.gone = Some("The tab was closed."),
                Some((id, result)) if id == awaited => return Ok(result),
                _ => {}
            }
        }
        Err(Halt::new(Reason::Timeout, "The page has stopped answering. If it shows a dialog, close that."))
    }

    /// Handles the next thing that happens, if anything does by `deadline`.
    pub async fn hear(&mut self, deadline: Instant) -> Outcome<Option<(u32, Result<Reply, Failure>)>> {
        self.foresight.forget();
        if let Some(how) = self.gone {
            return Err(Halt::new(Reason::Interrupted, how));
        }
        let stall = self.stalled.filter(|_| self.loading && !self.guard.is_open()).map(|since| since + STALL);
        if stall.is_some_and(|stall| stall <= Instant::now()) {
            (self.stalled, self.loading) = (None, false);
            return Err(Halt::stalled());
        }
        match timeout_at(stall.map_or(deadline, |stall| stall.min(deadline)), self.browser.next()).await {
            Err(_) => {}
            Ok(None) => self.gone = Some("The browser was closed, or Mimic's extension stopped."),
            Ok(Some(Incoming::Event(event))) => self.notice(event),
            Ok(Some(Incoming::Reply { id, result })) => {
                if result.is_ok() {
                    self.aborting.remove(&id);
                }
                return Ok(Some((id, result)));
            }
        }
        Ok(None)
    }

    /// Waits until `done` holds, for at most `patience`, and says whether it does.
    pub async fn until(&mut self, patience: Duration, done: impl Fn(&Self) -> bool) -> Outcome<bool> {
        let deadline = Instant::now() + patience;
        while !done(self) && Instant::now() < deadline {
            self.hear(deadline).await?;
        }
        Ok(done(self))
    }

    /// Asks the page that is there now. `None` if it has gone.
    pub async fn ask_this(&mut self, request: PageRequest) -> Outcome<Option<PageReply>> {
        if let Some(known) = self.foresight.recall(&request) {
            return Ok(Some(known));
        }
        let reply = self.call(Command::Page { tab: self.id, request }).await?;
        Ok(if let Some(Reply::Page { page }) = self.page_answer(reply)? { Some(page) } else { None })
    }

    fn page_answer(&mut self, reply: Result<Reply, Failure>) -> Outcome<Option<Reply>> {
        self.frame_gone = reply == Err(Failure::FrameGone);
        match reply {
            Ok(reply) => Ok(Some(reply)),
            Err(Failure::Refused { message }) => {
                Err(Halt::new(Reason::Unreachable, format!("Mimic couldn't read the page: {message}")))
            }
            _ => Ok(None),
        }
    }

    /// Asks the page, or the next one if this one is being left.
    pub async fn ask(&mut self, request: PageRequest) -> Outcome<PageReply> {
        let deadline = Instant::now() + LIMIT;
        while Instant::now() < deadline {
            if !self.until(deadline - Instant::now(), |tab| !tab.loading).await? {
                return Err(Halt::new(
                    Reason::Timeout,
                    format!("The next page didn't load within {} seconds.", LIMIT.as_secs()),
                ));
            }
            if let Some(request) = self.guard.unasked.last().filter(|_| self.broken.is_some()) {
                return Err(Halt::unasked(request));
            }
            if let Some(error) = &self.broken {
                return Err(Halt::new(Reason::Unreachable, format!("The page didn't load ({error}).")));
            }
            if let Some(reply) = self.ask_this(request.clone()).await? {
                return Ok(reply);
            }
            if self.frame_gone {
                return Ok(absent(&request));
            }
            self.hear(Instant::now() + Duration::from_millis(100)).await?;
        }
        Err(Halt::new(Reason::Timeout, format!("The page at {} didn't become ready.", self.url)))
    }

    /// What the page shows of the target, its time, and whether it says that it is busy.
    pub async fn look(
        &mut self,
        target: &Target,
        identity: &[KeyField],
        values: &Values,
    ) -> Outcome<(Look, f64, bool)> {
        self.enter(target.frame.as_ref()).await?;
        let request = PageRequest::Look {
            target: Box::new(target.clone()),
            identity: identity.to_vec(),
            values: values.clone(),
        };
        match self.ask(request).await? {
            PageReply::Look { look, at, busy } => Ok((look, at, busy)),
            _ => Err(Halt::new(
                Reason::Interrupted,
                "The extension doesn't match this program. Run `mimic doctor`.",
            )),
        }
    }

    /// Whether the page shows these words.
    pub async fn says(&mut self, text: &str) -> Outcome<bool> {
        let reply = self.ask(PageRequest::Says { text: text.to_owned() }).await?;
        Ok(matches!(reply, PageReply::Count { count: 1.., .. }))
    }

    pub async fn outlook(&mut self) -> Outcome<Outlook> {
        Ok(if let PageReply::Outlook(outlook) = self.ask(PageRequest::Outlook).await? {
            outlook
        } else {
            Outlook::default()
        })
    }

    /// Waits for the page to change after `since`, by its own clock, for at most `ms`.
    pub async fn change(&mut self, since: f64, ms: u32) -> Outcome<()> {
        if self.ask_this(PageRequest::Wait { since, ms }).await?.is_none() {
            self.hear(Instant::now() + Duration::from_millis(ms.into())).await?;
        }
        Ok(())
    }

    /// As [`Self::change`], when the outlook is what will be asked next.
    pub async fn await_outlook(&mut self, since: f64, ms: u32) -> Outcome<()> {
        self.foresee(vec![PageRequest::Wait { since, ms }, PageRequest::Outlook]).await?;
        self.change(since, ms).await
    }

    /// Directs what follows to a frame or pop-up, or back to the tab's own page.
    pub async fn enter(&mut self, frame: Option<&Frame>) -> Outcome<()> {
        if std::mem::replace(&mut self.is_inside, frame.is_some()) || self.is_inside {
            let frame = frame.map(|frame| {
                let origin = frame.origin.map_or("", |origin| &self.guard.origins[origin]);
                FrameAddress {
                    url: format!("{origin}{}", frame.path),
                    name: frame.name.clone(),
                    popup: frame.popup,
                }
            });
            self.call(Command::Enter { tab: self.id, frame }).await?.ok();
        }
        Ok(())
    }

    /// Loads the address afresh.
    pub async fn load(&mut self, url: &str) -> Outcome<()> {
        if let Some(why) = self.policy.blocks(url) {
            return Err(self.stray(why));
        }
        self.heed_veto(Some(("open", url))).await?;

        // The browser only scrolls for an address that differs in nothing but its fragment.
        let stays =
            url.contains('#') && url.split('#').next() == self.url.split('#').next() && self.broken.is_none();
        let navigate = Command::Navigate { tab: self.id, url: url.to_owned() };
        if !stays {
            return self.go(navigate, url).await;
        }
        if self.url != url {
            self.call(navigate).await?.ok();
            let before = self.url.clone();
            self.until(Duration::from_secs(1), |tab| tab.url == url || tab.url != before).await?;
        }
        self.go(Command::Reload { tab: self.id }, url).await
    }

    /// Sends a command that loads a page, and waits for that page.
    pub async fn go(&mut self, command: Command, url: &str) -> Outcome<()> {
        self.enter(None).await?;
        let before = self.documents;
        self.broken = None;
        let unreachable = |why: &str| Halt::new(Reason::Unreachable, format!("{url} didn't load ({why})."));
        if let Err(Failure::Refused { message }) = self.call(command).await? {
            return Err(unreachable(&message));
        }
        if !self.until(LIMIT, |tab| tab.documents > before || tab.broken.is_some()).await? {
            return Err(Halt::new(
                Reason::Timeout,
                format!("{url} didn't load within {} seconds.", LIMIT.as_secs()),
            ));
        }
        self.broken.as_deref().map_or(Ok(()), |error| Err(unreachable(error)))
    }
}

fn refused(failure: Failure) -> Halt {
    match failure {
        Failure::Refused { message } => {
            Halt::new(Reason::Interrupted, format!("The browser refused: {message}"))
        }
        _ => Halt::new(Reason::Interrupted, "The tab was closed."),
    }
}

/// What a frame that isn't there amounts to.
fn absent(request: &PageRequest) -> PageReply {
    match request {
        PageRequest::Look { .. } => PageReply::Look {
            look: Look::ControlMissing { changed: None, hover: None },
            at: 0.0,
            busy: false,
        },
        _ => PageReply::Outlook(Outlook { cleared: true, ..Outlook::default() }),
    }
}
