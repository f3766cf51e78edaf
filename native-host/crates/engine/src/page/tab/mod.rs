//! The tab that a run works in: taking it over, calling the browser, and loading pages.

mod ask;
mod events;
mod input;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use mimic_judge::leftover::Precedents;
use mimic_judge::messages::Messages;
use mimic_judge::route;
use mimic_shared::protocol::browser::{Command, DebugCall, Failure, Mode, Reply, TabEvent, TabId};
use mimic_shared::workflow::{Route, SocketState};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::lent::Lent;
use super::network_log::{Exchange, NetworkLog};
use super::prefetched::Prefetched;
use super::tab_state::{Debugger, Dialogs, Downloads, Mark, Page, Setup, Wear};
use super::{debugger, wait};
use crate::browser::{Browser, Incoming};
use crate::page::throttle::Throttle;
use crate::policy::{Policy, Proposal};
use crate::stop::{Forbidden, Interrupted, Result, Stop, Stopped, Timeout, Unreachable};
use crate::timeouts;
use crate::write::request_gate::RequestGate;
pub use ask::Sight;
pub use input::{Input, is_picked};

const BLANK: &str = "about:blank";

pub struct Tab<B> {
    pub gate: RequestGate,
    pub network: NetworkLog,
    pub policy: Policy,
    /// The step in hand, as the user's veto command is told of it.
    pub proposal: Proposal,
    /// Why policy has stopped a page or a request during this row.
    pub strayed: Option<Stop>,
    pub lent: Option<Lent>,
    /// Whether the person has clicked or typed in the tab.
    pub intruded: bool,
    /// Everything that happens, while steps are being shown.
    pub witnessed: Option<Vec<TabEvent>>,
    /// Whether no workflow says what is done, so that a form which is stopped may be sent again.
    pub is_piloted: bool,
    pub dialogs: Dialogs,
    pub downloads: Downloads,
    pub setup: Setup,
    /// The run's.
    pub throttle: Arc<Throttle>,
    /// Whether the site has asked to slow down during this row.
    pub is_throttled: bool,
    browser: B,
    id: Option<TabId>,
    stop: watch::Receiver<bool>,
    gone: Option<Interrupted>,
    page: Page,
    debugger: Debugger,
    prefetched: Prefetched,
    /// Which of the workflow's tabs is in front, and those that have been.
    side: usize,
    sides: HashSet<usize>,
    /// Whether questions go to a frame or pop-up, and whether that wasn't there when it was last asked.
    is_in_frame: bool,
    is_frame_gone: bool,
    is_giving_input: bool,
    has_had_input: bool,
    /// Whether the site's socket has been seen to get no greeting.
    is_socket_silent: bool,
}

impl<B> Tab<B> {
    pub fn new(browser: B, gate: RequestGate, stop: watch::Receiver<bool>) -> Self {
        Self {
            gate,
            network: NetworkLog::new(),
            policy: Policy::default(),
            proposal: Proposal::default(),
            strayed: None,
            lent: None,
            intruded: false,
            witnessed: None,
            is_piloted: false,
            dialogs: Dialogs::default(),
            downloads: Downloads::default(),
            setup: Setup::default(),
            throttle: Arc::default(),
            is_throttled: false,
            browser,
            id: None,
            stop,
            gone: None,
            page: Page::default(),
            debugger: Debugger::default(),
            prefetched: Prefetched::default(),
            side: 0,
            sides: HashSet::new(),
            is_in_frame: false,
            is_frame_gone: false,
            is_giving_input: false,
            has_had_input: false,
            is_socket_silent: false,
        }
    }

    pub fn is_open(&self) -> bool {
        self.id.is_some()
    }

    pub fn id(&self) -> TabId {
        self.id.unwrap_or(-1)
    }

    pub fn url(&self) -> &str {
        &self.page.url
    }

    /// The latest address that wasn't the answer to a form, and so can be loaded again.
    pub fn loadable_url(&self) -> &str {
        &self.page.loadable
    }

    pub fn requested_url(&self) -> &str {
        &self.page.heading
    }

    /// The workflow's sites, as the run has them.
    pub fn origins(&self) -> &[String] {
        &self.gate.origins
    }

    pub fn is_at_home(&self) -> bool {
        self.policy.is_home(self.url())
    }

    pub fn is_loading(&self) -> bool {
        self.page.is_loading
    }

    pub fn is_fetching(&self) -> bool {
        self.is_loading() || self.network.is_pending()
    }

    /// The page's address, unless loading that wouldn't bring the page back.
    pub fn own_address(&self) -> Option<String> {
        (self.url() == self.loadable_url()).then(|| self.url().to_owned())
    }

    pub fn shows_error_page(&self) -> bool {
        self.page.error.is_some()
    }

    pub fn is_in_frame(&self) -> bool {
        self.is_in_frame
    }

    /// Whether input is trusted and requests are held.
    pub fn has_debugger(&self) -> bool {
        self.debugger.is_attached
    }

    pub fn is_debugger_forbidden(&self) -> bool {
        self.debugger.is_forbidden
    }

    /// Whether a request that was stopped may still have been sent.
    pub fn is_aborting(&self) -> bool {
        !self.debugger.aborting.is_empty()
    }

    /// Whether a page may hold something that Mimic has entered.
    pub fn has_had_input(&self) -> bool {
        self.has_had_input
    }

    pub fn wear(&self) -> Wear {
        self.page.wear
    }

    pub fn note_wear(&mut self, wear: Wear) {
        self.page.wear = self.page.wear.max(wear);
    }

    pub fn mark(&self) -> Mark {
        let Page { documents, inner_documents, .. } = self.page;
        Mark { documents, inner_documents, requests: self.network.count(), texts: self.page.texts.len() }
    }

    pub fn has_loaded_since(&self, mark: Mark) -> bool {
        self.page.documents > mark.documents
    }

    /// In the tab itself, or in a frame or pop-up.
    pub fn has_any_loaded_since(&self, mark: Mark) -> bool {
        self.has_loaded_since(mark) || self.page.inner_documents > mark.inner_documents
    }

    pub fn messages(&self, since: Mark) -> Messages<'_> {
        let (before, since) = self.page.texts.split_at(since.texts.min(self.page.texts.len()));
        Messages { before, since }
    }

    pub fn requests(&self, since: Mark) -> impl DoubleEndedIterator<Item = &Exchange> + Clone {
        self.network.since(since.requests).iter()
    }

    pub fn is_on(&self, route: &Route, exchange: &Exchange) -> bool {
        route::matches(route, &exchange.request, self.origins())
    }

    /// Whether the permitted write has been released, or one on its route has begun since `mark`.
    pub fn has_sent_write(&self, mark: Mark) -> bool {
        self.gate.expected().iter().any(|expected| expected.released)
            || self.requests(mark).any(|exchange| self.gate.is_write_route(&exchange.request))
    }

    pub fn heed_stop(&self) -> Result<()> {
        if *self.stop.borrow() || self.debugger.was_cancelled { Err(Stopped::ByUser.into()) } else { Ok(()) }
    }

    /// Notes that the site has led out of bounds. That explains whatever the row then fails of.
    pub fn stray(&mut self, why: Forbidden) -> Stop {
        self.strayed.insert(why.into()).clone()
    }

    pub fn begin_row(&mut self, precedents: Option<Precedents>) {
        self.gate.begin_row(precedents);
        self.network.begin_row();
        self.page.texts.clear();
        self.debugger.aborting.clear();
        self.is_throttled = false;
        (self.dialogs.refused, self.strayed, self.policy.is_away) = (None, None, false);
    }
}

impl<B: Browser> Tab<B> {
    pub fn another_browser(&self) -> Option<B> {
        self.browser.another()
    }

    /// For a tab that has gone, another browser to go on in.
    pub fn replacement(&self) -> Option<B> {
        self.gone.as_ref().and_then(|_| self.browser.replacement())
    }

    /// Takes over the tab that `choice` finds or opens.
    pub async fn open(&mut self, choice: Command) -> Result<()> {
        let (awaited, began) = (self.browser.send(choice), Instant::now());
        let opened = loop {
            match self.hear(Instant::now() + timeouts::POLL[1]).await? {
                Some((id, opened)) if id == awaited => break opened,
                _ if began.elapsed() > timeouts::OPEN_TAB => return Err(Timeout::NoAnswer.into()),
                _ => self.heed_stop()?,
            }
        };
        let Reply::Tab { tab, url } = opened.map_err(refused)? else {
            return Err(Interrupted::TabClosed.into());
        };
        self.watch(tab, url).await?;
        self.block().await
    }

    pub async fn watch(&mut self, tab: TabId, url: String) -> Result<()> {
        (self.id, self.page.loadable, self.page.url) = (Some(tab), url.clone(), url);
        self.call(Command::Watch { tab, mode: Mode::Run }).await?.map(drop).map_err(refused)
    }

    async fn block(&mut self) -> Result<()> {
        if self.sides.insert(self.side) && !self.setup.blocked.is_empty() {
            self.call(Command::Block { tab: self.id(), filters: self.setup.blocked.clone() }).await?.ok();
        }
        Ok(())
    }

    /// Goes on in another of the workflow's tabs.
    pub async fn switch(&mut self, side: usize) -> Result<()> {
        if side == self.side {
            return Ok(());
        }
        self.enter(None).await?;
        let switched = self.call(Command::Switch { tab: self.id(), side }).await?.map_err(refused)?;
        if let Reply::Tab { url, .. } = switched {
            (self.page.loadable, self.page.url) = (url.clone(), url);
        }
        (self.side, self.page.is_loading, self.page.error) = (side, false, None);
        self.debugger.is_attached =
            self.debugger.dropped_at.is_none() && self.has_debugger() && self.try_attach().await?;
        if self.has_debugger() {
            self.prepare().await?;
        }
        self.block().await
    }

    pub async fn release(&mut self) {
        self.gone = None;
        if let Some(tab) = self.id {
            // A browser that has gone has released everything.
            let _ = self.call(Command::Release { tab }).await;
        }
    }

    /// Attaches the debugger as a row begins. What drove it out may do so on every page, so it is tried ever more
    /// rarely. A page that is still loading is never the place: if another extension's frame is just arriving, the
    /// browser goes on holding requests but refuses to release them.
    pub async fn attach(&mut self, may_leave_page: bool) -> Result<()> {
        if self.has_debugger() || self.debugger.was_cancelled || self.debugger.is_forbidden {
            return Ok(());
        }
        self.debugger.rows_without += 1;
        if !self.debugger.rows_without.is_power_of_two() {
            return Ok(());
        }
        let mut attached = self.try_attach().await?;
        if !attached && may_leave_page {
            self.go(Command::Navigate { tab: self.id(), url: BLANK.to_owned() }, BLANK).await?;
            attached = self.try_attach().await?;
            self.debugger.is_forbidden = !attached;
        }
        if attached {
            (self.debugger.dropped_at, self.debugger.stalled_at) = (None, None);
            // The pages that nothing could object to are spared their wait for a ruling.
            self.browser.send(Command::Exempt { tab: self.id(), origins: self.policy.free_origins() });
            self.prepare().await?;
        }
        Ok(())
    }

    async fn try_attach(&mut self) -> Result<bool> {
        Ok(self.call(Command::Attach { tab: self.id() }).await?.is_ok())
    }

    async fn prepare(&mut self) -> Result<()> {
        self.debugger.is_attached = true;
        let prepared = self.debug(debugger::prepare(self.setup.prints)).await?;
        self.debugger.is_attached &= prepared;
        Ok(())
    }

    pub async fn debug(&mut self, calls: Vec<DebugCall>) -> Result<bool> {
        Ok(self.call(Command::Debug { tab: self.id(), calls }).await?.is_ok())
    }

    /// A row has gone through, which shows what later ones needn't watch or wait for.
    pub fn learn_from_row(&mut self) {
        if self.has_debugger() && self.sides.len() < 2 && self.debugger.network_watch.relax() {
            self.browser.send(Command::Debug { tab: self.id(), calls: debugger::ignore_network() });
        }
        // A debugger that has lasted a whole row is worth attaching again at once.
        if self.has_debugger() {
            self.debugger.rows_without = 0;
        }
        self.network.learn_long_polls();
    }

    pub async fn call(&mut self, command: Command) -> Result<Result<Reply, Failure>> {
        self.call_within(timeouts::PAGE, command).await
    }

    pub async fn call_within(&mut self, limit: Duration, command: Command) -> Result<Result<Reply, Failure>> {
        let awaited = self.browser.send(command);
        let deadline = Instant::now() + limit;
        while Instant::now() < deadline {
            match self.hear(deadline).await? {
                Some((id, Err(Failure::TabGone))) if id == awaited => {
                    self.gone = Some(Interrupted::TabClosed);
                }
                Some((id, result)) if id == awaited => return Ok(result),
                _ => {}
            }
        }
        Err(Timeout::NoAnswer.into())
    }

    /// Handles the next thing that happens, if anything does by `deadline`.
    pub(super) async fn hear(&mut self, deadline: Instant) -> Result<Option<(u32, Result<Reply, Failure>)>> {
        self.prefetched.forget();
        if let Some(how) = &self.gone {
            return Err(how.clone().into());
        }
        let stalled_at = self.debugger.stalled_at.filter(|_| self.is_loading() && !self.gate.is_open());
        let stall = stalled_at.map(|since| since + timeouts::STALLED_PAGE);
        if stall.is_some_and(|stall| stall <= Instant::now()) {
            (self.debugger.stalled_at, self.page.is_loading) = (None, false);
            return Err(Timeout::Stalled.into());
        }
        match timeout_at(stall.map_or(deadline, |stall| stall.min(deadline)), self.browser.next()).await {
            Err(_) => {}
            Ok(None) => self.gone = Some(Interrupted::BrowserGone),
            Ok(Some(Incoming::Event(event))) => self.notice(event),
            Ok(Some(Incoming::Reply { id, result })) => {
                if result.is_ok() {
                    self.debugger.aborting.remove(&id);
                }
                return Ok(Some((id, result)));
            }
        }
        Ok(None)
    }

    /// Loads the address afresh.
    pub async fn load(&mut self, url: &str) -> Result<()> {
        self.heed_policy("open", url).await?;
        // The browser only scrolls for an address that differs in nothing but its fragment.
        let stays = url.contains('#')
            && url.split('#').next() == self.url().split('#').next()
            && !self.shows_error_page();
        let navigate = Command::Navigate { tab: self.id(), url: url.to_owned() };
        if !stays {
            return self.go(navigate, url).await;
        }
        if self.url() != url {
            self.call(navigate).await?.ok();
            let before = self.url().to_owned();
            wait::until(self, timeouts::FRAGMENT, |tab| tab.url() == url || tab.url() != before).await?;
        }
        self.go(Command::Reload { tab: self.id() }, url).await
    }

    /// Loads the last page that can be, and so drops whatever was entered and not saved.
    pub async fn reload(&mut self) -> Result<()> {
        self.load(&self.page.loadable.clone()).await
    }

    /// Sends a command that loads a page, and waits for that page.
    async fn go(&mut self, command: Command, url: &str) -> Result<()> {
        self.enter(None).await?;
        let before = self.mark();
        self.page.error = None;
        let failed = |error| Err(Unreachable::Load { url: Some(url.to_owned()), error }.into());
        if let Err(Failure::Refused { message }) = self.call(command).await? {
            return failed(message);
        }
        if !wait::until(self, timeouts::PAGE, |tab| tab.has_loaded_since(before) || tab.shows_error_page())
            .await?
        {
            return Err(Timeout::Load(Some(url.to_owned())).into());
        }
        self.page.error.clone().map_or(Ok(()), failed)
    }

    /// Whether the socket gets as far as it had in the demonstration. A recording that began on a loaded page has
    /// missed any greeting, so one is waited for until the server has once sent none.
    pub async fn await_socket(&mut self, shown: SocketState) -> Result<bool> {
        let is_ready =
            wait::until(self, timeouts::CONNECT_SOCKET, |tab| tab.page.socket >= Some(shown)).await?;
        if is_ready && !self.is_socket_silent {
            let is_greeted = |tab: &Self| tab.page.socket == Some(SocketState::Greeted);
            self.is_socket_silent = !wait::until(self, timeouts::GREET_SOCKET, is_greeted).await?;
        }
        Ok(is_ready)
    }
}

fn refused(failure: Failure) -> Stop {
    match failure {
        Failure::Refused { message } => Interrupted::Refused(message).into(),
        _ => Interrupted::TabClosed.into(),
    }
}
