//! Being asked to stop: Ctrl-C or SIGTERM.

use anyhow::Result;
#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlBreak, CtrlC, ctrl_break, ctrl_c};

/// From its creation on, these signals no longer end the process.
#[cfg(unix)]
pub struct Interruptions(Signal, Signal);
#[cfg(windows)]
pub struct Interruptions(CtrlC, CtrlBreak);

impl Interruptions {
    pub fn listen() -> Result<Self> {
        #[cfg(unix)]
        return Ok(Self(signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?));
        #[cfg(windows)]
        return Ok(Self(ctrl_c()?, ctrl_break()?));
    }

    /// Safe to cancel.
    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
        }
    }
}
