//! The debugger's watch on the network reports every image and script, which is a tenth of a page load's work.
//! It is needed only on a site with a WebSocket or a service worker. Ending it also ends going round that worker.

use mimic_shared::protocol::browser::Command;

use super::Tab;
use crate::browser::Browser;
use crate::engine::debugger;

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

    pub(super) fn need_network(&mut self) {
        if std::mem::replace(&mut self.network, NetworkWatch::Needed) == NetworkWatch::Off {
            self.browser.send(Command::Debug { tab: self.id, calls: debugger::watch_network() });
        }
    }
}
