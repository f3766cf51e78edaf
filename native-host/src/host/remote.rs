//! A host for remote browsers. No extension starts it, so it lives inside the command that needs it.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::{Result, ensure};
use mimic_engine::browser::{Browser, Incoming};
use mimic_remote::{RemoteBrowser, Servers};
use mimic_shared::protocol::browser::Command;
use mimic_shared::workflow::{Action, Workflow};
use mimic_store::home::Home;

use super::frames::Writer;
use super::link::Connection;
use super::{Host, socket, terminal};

/// One type for both, so that the engine is compiled once.
pub enum AnyBrowser {
    Own(Connection),
    Remote(RemoteBrowser),
}

impl Browser for AnyBrowser {
    fn send(&mut self, command: Command) -> u32 {
        match self {
            Self::Own(browser) => browser.send(command),
            Self::Remote(browser) => browser.send(command),
        }
    }

    async fn next(&mut self) -> Option<Incoming> {
        match self {
            Self::Own(browser) => browser.next().await,
            Self::Remote(browser) => browser.next().await,
        }
    }

    fn another(&self) -> Option<Self> {
        match self {
            Self::Own(browser) => browser.another().map(Self::Own),
            Self::Remote(browser) => browser.another().map(Self::Remote),
        }
    }

    fn replacement(&self) -> Option<Self> {
        match self {
            Self::Own(_) => None,
            Self::Remote(browser) => browser.replacement().map(Self::Remote),
        }
    }
}

/// Refuses what a remote browser can't do.
pub fn check(workflow: &Workflow) -> Result<()> {
    let mut steps = workflow.steps.iter().filter(|step| !matches!(step.action, Action::Print { .. }));
    ensure!(
        steps.all(|step| step.expect.file.is_none()),
        "This workflow downloads files, which would stay on the remote machine. Run it without `--remote`."
    );
    Ok(())
}

/// Serves commands for as long as the future is polled. The one that knows `token` gets this host.
pub fn serve(
    home: &Home,
    servers: Servers,
    token: String,
) -> Result<impl Future<Output = Infallible> + use<>> {
    let listener = socket::Listener::open(home)?;
    let host = Host {
        launch: Some(token),
        remote: Some(servers),
        ..Host::new(home.clone(), &Writer::spawn(std::io::sink()))
    };
    host.state().extension_version = crate::setup::extension_version().unwrap_or_default();
    let host = Arc::new(host);
    Ok(async move {
        loop {
            tokio::spawn(terminal::serve(Arc::clone(&host), listener.accept().await));
        }
    })
}
