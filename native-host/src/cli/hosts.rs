//! Choosing a connected browser's host, and calling it.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use mimic_model::Access;
use mimic_shared::protocol::panel::{Activity, Answer, Call};
use mimic_store::home::Home;

use crate::host::secrets::Secrets;
use crate::host::socket;
use crate::host::wire::{self, Greeting, Reader, Request, Response, Writer};

/// The extension starts a new host when one dies, and a command shouldn't fail in the gap.
const RESTART_LIMIT: Duration = Duration::from_secs(3);
const GREETING_LIMIT: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(25);

pub const HOST_GONE: &str = "Mimic lost its connection to the browser before this finished.";

pub enum Choice {
    FocusedLast,
    Id(u32),
    /// The browser that was launched with this token.
    Launch(String),
}

/// A connection that is good for one call.
pub struct Host {
    pub greeting: Greeting,
    reader: Reader,
    writer: Writer,
}

/// Every connected browser, the one focused last first.
pub async fn connected(home: &Home) -> Result<Vec<Host>> {
    let mut hosts = Vec::new();
    for stream in socket::connect_all(home).await? {
        let (mut reader, writer) = wire::split(stream);
        if let Ok(Some(greeting)) = tokio::time::timeout(GREETING_LIMIT, reader.read()).await {
            hosts.push(Host { greeting: greeting?, reader, writer });
        }
    }
    hosts.sort_by_key(|host| Reverse(host.greeting.focused));
    Ok(hosts)
}

impl Choice {
    pub async fn connect(&self, home: &Home) -> Result<Host> {
        self.connect_preferring(home, |_| false).await
    }

    /// A browser whose activity is `preferred` goes before the one focused last.
    pub async fn connect_preferring(&self, home: &Home, preferred: fn(&Activity) -> bool) -> Result<Host> {
        let host = self.wait(home, RESTART_LIMIT, preferred).await?;
        host.with_context(|| match self {
            Self::Id(id) => format!("No connected browser has the id {id}. See `mimic browsers`."),
            _ => "No browser is connected to Mimic. Open the one that has Mimic's extension, or start one with \
                  `mimic browser`. If it is open, run `mimic doctor`."
                .to_owned(),
        })
    }

    pub async fn wait(
        &self,
        home: &Home,
        limit: Duration,
        preferred: fn(&Activity) -> bool,
    ) -> Result<Option<Host>> {
        let began = Instant::now();
        loop {
            let hosts = connected(home).await?.into_iter().filter(|host| self.allows(&host.greeting));
            let best = hosts.min_by_key(|host| !preferred(&host.greeting.activity));
            if best.is_some() || began.elapsed() >= limit {
                return Ok(best);
            }
            tokio::time::sleep(POLL).await;
        }
    }

    fn allows(&self, greeting: &Greeting) -> bool {
        match self {
            Self::FocusedLast => true,
            Self::Id(id) => greeting.id == *id,
            Self::Launch(token) => greeting.launch.as_ref() == Some(token),
        }
    }
}

impl Host {
    /// Makes a call that brings no events.
    pub async fn call(self, call: Call) -> Result<Answer> {
        self.follow(call, Access::from_env(), drop).await
    }

    /// This shell's key and secrets go along, because the browser may have been started without them.
    pub async fn send(&mut self, call: Call) -> Result<()> {
        self.send_with(call, Access::from_env()).await
    }

    pub async fn send_with(&mut self, call: Call, access: Option<Access>) -> Result<()> {
        let runs = matches!(
            call,
            Call::Run { .. }
                | Call::Resume { .. }
                | Call::Undo { .. }
                | Call::Discover { .. }
                | Call::ResumeDiscovery { .. }
                | Call::FirstRun { .. }
        );
        // An older host would ignore the flags that it doesn't know.
        match crate::setup::version_mismatch(&self.greeting.extension_version) {
            Some(mismatch) if runs || matches!(call, Call::Schedule { .. }) => bail!(mismatch),
            Some(mismatch) => crate::print::aside(&mismatch),
            None => {}
        }
        let asks_model = runs || matches!(call, Call::RecordStop { .. });
        let request = Request {
            call,
            access: access.filter(|_| asks_model).map(Into::into),
            secrets: if runs { Secrets::from_env() } else { Secrets::default() },
            sentry: mimic_engine::sentry::dsn_from_env().filter(|_| runs),
        };
        self.writer.write(&request).await.ok().context(HOST_GONE)
    }

    /// Makes a call, and gives `hear` each of its events.
    pub async fn follow(
        mut self,
        call: Call,
        access: Option<Access>,
        mut hear: impl FnMut(Response),
    ) -> Result<Answer> {
        self.send_with(call, access).await?;
        loop {
            match self.receive().await? {
                Response::Answer(answer) => return Ok(answer),
                Response::Refused(message) => bail!(message),
                news => hear(news),
            }
        }
    }

    /// Safe to cancel.
    pub async fn receive(&mut self) -> Result<Response> {
        self.reader.read().await.context(HOST_GONE)?
    }

    /// Stops the run that this connection started. If the host has gone, [`Self::receive`] says so.
    pub async fn stop(&mut self) {
        let _ = self.writer.write(&"stop").await;
    }
}
