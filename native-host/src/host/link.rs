//! The line to the extension, which one recording or run at a time may use.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use mimic_engine::browser::{Browser, Incoming};
use mimic_shared::protocol::FromHost;
use mimic_shared::protocol::browser::{Command, Failure, Reply, TabEvent, TabId};
use mimic_shared::protocol::panel::Activity;
use mimic_shared::run::{Question, RunEvent};
use tokio::sync::{mpsc, oneshot};

use super::frames::Outbox;

pub const BROWSER_GONE: &str = "The browser has closed, or Mimic's extension was reloaded.";

const ASIDE_LIMIT: Duration = Duration::from_secs(90);

pub struct Link {
    outbox: Outbox,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    last_id: u32,
    activity: Activity,
    holder: Option<Holder>,
    /// Who waits for the reply to each command that needs no claim.
    asides: HashMap<u32, oneshot::Sender<Result<Reply, Failure>>>,
    closed: bool,
    /// Whether no panel is open.
    is_unseen: bool,
}

#[derive(Default)]
struct Holder {
    lines: Vec<Line>,
    /// The line that each unanswered command came from.
    senders: HashMap<u32, usize>,
}

/// There is one for each tab of a run.
struct Line {
    inbox: mpsc::UnboundedSender<Incoming>,
    watched: Option<TabId>,
    released: bool,
}

impl Holder {
    fn connect(&mut self, link: &Arc<Link>) -> Connection {
        let (sender, inbox) = mpsc::unbounded_channel();
        self.lines.push(Line { inbox: sender, watched: None, released: false });
        Connection { link: Arc::clone(link), line: self.lines.len() - 1, inbox }
    }
}

/// The right to use the browser. Dropping it leaves the tab alone and the host idle, however the work ended.
pub struct Claim(Arc<Link>);

/// The browser, for whoever has the [`Claim`].
pub struct Connection {
    link: Arc<Link>,
    line: usize,
    inbox: mpsc::UnboundedReceiver<Incoming>,
}

impl Link {
    pub fn new(outbox: Outbox) -> Self {
        Self { outbox, state: Mutex::default() }
    }

    pub fn send(&self, message: FromHost) {
        self.outbox.send(message);
    }

    pub fn note_audience(&self, present: bool) {
        self.state().is_unseen = !present;
    }

    /// Tells the open panels. Each message costs the browser about as much as a click does.
    pub fn report(&self, event: RunEvent) {
        if !self.state().is_unseen {
            self.send(FromHost::Run { event });
        }
    }

    pub fn activity(&self) -> Activity {
        self.state().activity.clone()
    }

    /// Puts up the question of the run that is going, or takes it down.
    pub fn ask(&self, question: Option<Question>) {
        self.amend(|activity| {
            if let Activity::Running { question: now, .. } = activity {
                *now = question;
            }
        });
    }

    pub fn show_pause(&self, paused: bool) {
        self.amend(|activity| {
            if let Activity::Running { paused: now, .. } = activity {
                *now = paused;
            }
        });
    }

    pub fn amend(&self, change: impl FnOnce(&mut Activity)) {
        let mut state = self.state();
        let mut activity = state.activity.clone();
        change(&mut activity);
        self.show(&mut state, activity);
    }

    /// Sends a command that disturbs no recording or run, and gives its reply.
    pub async fn aside(&self, command: Command) -> Result<Reply> {
        let (sender, reply) = oneshot::channel();
        {
            let mut state = self.state();
            let id = self.command(&mut state, command);
            state.asides.retain(|_, waiting| !waiting.is_closed());
            state.asides.insert(id, sender);
        }
        match tokio::time::timeout(ASIDE_LIMIT, reply)
            .await
            .ok()
            .context("The browser didn't answer.")?
            .ok()
            .context(BROWSER_GONE)?
        {
            Ok(reply) => Ok(reply),
            Err(Failure::Refused { message }) => bail!(message),
            Err(_) => bail!("The page has gone."),
        }
    }

    /// As [`Self::aside`], without waiting.
    pub fn tell(&self, command: Command) {
        let mut state = self.state();
        let id = self.command(&mut state, command);
        state.asides.insert(id, oneshot::channel().0);
    }

    /// Tells the extension what the host is doing.
    pub fn announce(&self) {
        let state = self.state();
        self.send(FromHost::Activity { activity: state.activity.clone() });
    }

    pub fn claim(self: &Arc<Self>) -> Result<(Claim, Connection)> {
        let mut state = self.state();
        ensure!(!state.closed, BROWSER_GONE);
        if state.holder.is_some() {
            match &state.activity {
                Activity::Recording { .. } => {
                    bail!("Mimic is recording in this browser. Save or discard that recording first.")
                }
                Activity::Running { run, workflow, .. } => bail!(
                    "Mimic is running \"{workflow}\" in this browser (run {run}). Wait for it to end, or \
                     stop it."
                ),
                Activity::Discovering { .. } => {
                    bail!("Mimic is working a task out in this browser. Wait for it to end, or stop it.")
                }
                Activity::Saving => bail!("Mimic is still saving a recording. Try again in a moment."),
                Activity::Idle => bail!("Mimic is just starting something else in this browser."),
            }
        }
        Ok((Claim(Arc::clone(self)), state.holder.insert(Holder::default()).connect(self)))
    }

    pub fn replied(&self, id: u32, result: Result<Reply, Failure>) {
        let mut state = self.state();
        if let Some(waiting) = state.asides.remove(&id) {
            let _ = waiting.send(result);
        } else if let Some(holder) = &mut state.holder
            && let Some(line) = holder.senders.remove(&id)
        {
            let _ = holder.lines[line].inbox.send(Incoming::Reply { id, result });
        }
    }

    pub fn happened(&self, tab: TabId, event: TabEvent) {
        if let Some(line) =
            self.state().holder.iter().flat_map(|holder| &holder.lines).find(|line| line.watched == Some(tab))
        {
            let _ = line.inbox.send(Incoming::Event(event));
        }
    }

    pub fn is_free(&self) -> bool {
        self.state().holder.is_none()
    }

    /// The extension has gone. The holder hears so after whatever it hasn't read yet.
    pub fn close(&self) {
        let mut state = self.state();
        (state.closed, state.holder) = (true, None);
        state.asides.clear();
    }

    fn command(&self, state: &mut State, command: Command) -> u32 {
        state.last_id += 1;
        self.send(FromHost::Command { id: state.last_id, command });
        state.last_id
    }

    fn show(&self, state: &mut State, activity: Activity) {
        if state.activity != activity {
            state.activity = activity.clone();
            self.send(FromHost::Activity { activity });
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Claim {
    pub fn show(&self, activity: Activity) {
        self.0.show(&mut self.0.state(), activity);
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut state = self.0.state();
        for line in state.holder.take().into_iter().flat_map(|holder| holder.lines) {
            if let Line { watched: Some(tab), released: false, .. } = line {
                self.0.command(&mut state, Command::Release { tab });
            }
        }
        self.0.show(&mut state, Activity::Idle);
    }
}

impl Browser for Connection {
    fn send(&mut self, command: Command) -> u32 {
        let mut state = self.link.state();
        let id = state.last_id + 1;
        if let Some(holder) = &mut state.holder
            && let Some(line) = holder.lines.get_mut(self.line)
        {
            holder.senders.insert(id, self.line);
            match command {
                Command::Watch { tab, .. } => (line.watched, line.released) = (Some(tab), false),
                Command::Release { tab } => line.released |= line.watched == Some(tab),
                _ => {}
            }
        }
        self.link.command(&mut state, command)
    }

    fn another(&self) -> Option<Self> {
        Some(self.link.state().holder.as_mut()?.connect(&self.link))
    }

    async fn next(&mut self) -> Option<Incoming> {
        self.inbox.recv().await
    }
}
