//! The debugger's watch on the network reports every image and script, which is a tenth of a page load's work.
//! It is needed only on a site with a WebSocket or a service worker. Ending it also ends going round that worker.

use std::time::Duration;

use mimic_shared::protocol::browser::Command;
use mimic_shared::workflow::SocketState;

use super::Tab;
use crate::browser::Browser;
use crate::debugger;
use crate::halt::Outcome;

/// How long a page may take to connect its socket, and a server to greet it if nobody has seen it do that.
const CONNECTING: Duration = Duration::from_secs(10);
const GREETING: Duration = Duration::from_secs(3);

/// The page's WebSocket.
#[derive(Default)]
pub struct Socket {
    pub state: Option<SocketState>,
    /// Whether its server has been seen to send no greeting.
    is_silent: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NetworkWatch {
    Precaution,
    Off,
    Needed,
}

impl<B: Browser> Tab<B> {
    /// A row has gone through, so what it would have needed the watch for has shown itself.
    pub fn relax(&mut self) {
        if self.network == NetworkWatch::Precaution && self.has_debugger && self.sides.len() < 2 {
            self.network = NetworkWatch::Off;
            self.browser.send(Command::Debug { tab: self.id, calls: debugger::ignore_network() });
        }
    }

    /// Whether the socket gets as far as it had in the demonstration. A recording that began on a loaded page has
    /// missed any greeting, so one is waited for until the server has once sent none.
    pub async fn await_socket(&mut self, shown: SocketState) -> Outcome<bool> {
        let is_ready = self.until(CONNECTING, |tab| tab.socket.state >= Some(shown)).await?;
        if is_ready && !self.socket.is_silent {
            self.socket.is_silent =
                !self.until(GREETING, |tab| tab.socket.state == Some(SocketState::Greeted)).await?;
        }
        Ok(is_ready)
    }

    pub(super) fn need_network(&mut self) {
        if std::mem::replace(&mut self.network, NetworkWatch::Needed) == NetworkWatch::Off {
            self.browser.send(Command::Debug { tab: self.id, calls: debugger::watch_network() });
        }
    }
}
