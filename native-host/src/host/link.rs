//! The line to the extension, which one recording or run at a time may use.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail, ensure};
use mimic_shared::protocol::FromHost;
use mimic_shared::protocol::browser::{Command, Failure, Reply, TabEvent, TabId};
use mimic_shared::protocol::panel::Activity;
use mimic_shared::run::Question;
use tokio::sync::mpsc;

use super::frames::Outbox;
use crate::browser::{Browser, Incoming};

pub const BROWSER_GONE: &str = "The browser has closed, or Mimic's extension was reloaded.";

pub struct Link {
    outbox: Outbox,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    last_id: u32,
    activity: Activity,
    holder: Option<Holder>,
    closed: bool,
}

struct Holder {
    inbox: mpsc::UnboundedSender<Incoming>,
    /// Replies up to this id were meant for an earlier holder.
    after_id: u32,
    watched: Option<TabId>,
    released: bool,
}

/// The right to use the browser. Dropping it leaves the tab alone and the host idle, however the work ended.
pub struct Claim(Arc<Link>);

/// The browser, for whoever has the [`Claim`].
pub struct Connection {
    link: Arc<Link>,
    inbox: mpsc::UnboundedReceiver<Incoming>,
}

impl Link {
    pub fn new(outbox: Outbox) -> Self {
        Self { outbox, state: Mutex::default() }
    }

    pub fn send(&self, message: FromHost) {
        self.outbox.send(message);
    }

    pub fn activity(&self) -> Activity {
        self.state().activity.clone()
    }

    /// Puts up the question of the run that is going, or takes it down.
    pub fn ask(&self, question: Option<Question>) {
        let mut state = self.state();
        if let Activity::Running { run, workflow, rows, .. } = state.activity.clone() {
            self.show(&mut state, Activity::Running { run, workflow, rows, question });
        }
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
                    "Mimic is running \"{workflow}\" in this browser (run {run}). Wait for it to end, or stop it."
                ),
                Activity::Saving => bail!("Mimic is still saving a recording. Try again in a moment."),
                Activity::Idle => bail!("Mimic is just starting something else in this browser."),
            }
        }
        let (sender, inbox) = mpsc::unbounded_channel();
        state.holder =
            Some(Holder { inbox: sender, after_id: state.last_id, watched: None, released: false });
        Ok((Claim(Arc::clone(self)), Connection { link: Arc::clone(self), inbox }))
    }

    pub fn replied(&self, id: u32, result: Result<Reply, Failure>) {
        if let Some(holder) = self.state().holder.as_ref().filter(|holder| id > holder.after_id) {
            let _ = holder.inbox.send(Incoming::Reply { id, result });
        }
    }

    pub fn happened(&self, tab: TabId, event: TabEvent) {
        if let Some(holder) = self.state().holder.as_ref().filter(|holder| holder.watched == Some(tab)) {
            let _ = holder.inbox.send(Incoming::Event(event));
        }
    }

    /// The extension has gone. The holder hears so after whatever it hasn't read yet.
    pub fn close(&self) {
        let mut state = self.state();
        (state.closed, state.holder) = (true, None);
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
        if let Some(Holder { watched: Some(tab), released: false, .. }) = state.holder.take() {
            self.0.command(&mut state, Command::Release { tab });
        }
        self.0.show(&mut state, Activity::Idle);
    }
}

impl Browser for Connection {
    fn send(&mut self, command: Command) -> u32 {
        let mut state = self.link.state();
        if let Some(holder) = &mut state.holder {
            match command {
                Command::Watch { tab, .. } => (holder.watched, holder.released) = (Some(tab), false),
                Command::Release { tab } => holder.released |= holder.watched == Some(tab),
                _ => {}
            }
        }
        self.link.command(&mut state, command)
    }

    async fn next(&mut self) -> Option<Incoming> {
        self.inbox.recv().await
    }
}
