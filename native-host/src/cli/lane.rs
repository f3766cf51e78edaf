//! A practice site, a browser that is signed in to it, and a home that is thrown away afterwards.

use anyhow::{Context, Result, bail};
use mimic_model::{Access, Usage};
use mimic_sandbox::Sandbox;
use mimic_sandbox::tour::Person;
use mimic_shared::protocol::discovery::{Ended, Goal, Leave};
use mimic_shared::protocol::panel::{Answer, Call, RunRequest};
use mimic_shared::run::RunEvent;
use mimic_shared::settings::Settings;
use mimic_store::Store;
use mimic_store::home::Home;
use mimic_store::spending::{this_month, total};

use super::browser;
use super::hosts::Choice;
use crate::host::wire::Response;
use crate::settings;
use crate::setup::{Launch, Launched};

pub struct Lane {
    pub sandbox: Sandbox,
    pub store: Store,
    home: Home,
    browser: Launched,
    choice: Choice,
    access: Option<Access>,
    _folder: tempfile::TempDir,
}

/// The user's model settings, with one of so many `shares` of what is left of the month's cap.
pub fn settings_for(home: &Home, shares: u32) -> Result<Settings> {
    let own = settings::load(home)?;
    let left = (own.month_cap - total(&Store::open(home)?.spending().calls(&this_month())?)).max(0.0);
    Ok(Settings {
        month_cap: left / f64::from(shares),
        hold_heals: false,
        allow: Vec::new(),
        block: Vec::new(),
        veto: String::new(),
        ..own
    })
}

impl Lane {
    pub async fn open(launch: Launch, settings: &Settings, access: Option<Access>) -> Result<Self> {
        let folder =
            tempfile::Builder::new().prefix("mimic-lane-").tempdir().context("Can't make a folder")?;
        let (home, sandbox) = (
            Home::at(&folder.path().join("home"))?,
            Sandbox::start(0).await.context("Can't start the practice site")?,
        );
        settings::save(&home, settings)?;
        browser::decline_passwords(&home)?;
        let mut browser = Launch { debug_port: Some(0), ..launch }.start(&home)?;
        let devtools = browser.devtools_url().await?;
        let choice = browser::ready(&home, &mut browser).await?;
        Person::connect(&devtools).await?.sign_in(&sandbox).await?;
        Ok(Self { sandbox, store: Store::open(&home)?, home, browser, choice, access, _folder: folder })
    }

    /// Every write is approved, since the site is make-believe.
    pub async fn discover(&self, goal: Goal) -> Result<Ended> {
        let call = Call::Discover { goal, leave: Leave { yes: true, ..Leave::default() } };
        let Answer::Discovered { ended, .. } =
            self.choice.connect(&self.home).await?.follow(call, self.access.clone(), drop).await?
        else {
            bail!("The host didn't say how it ended.")
        };
        Ok(ended)
    }

    pub async fn run(&self, request: RunRequest, mut hear: impl FnMut(RunEvent)) -> Result<()> {
        let hear = |news| {
            if let Response::Event(event) = news {
                hear(event);
            }
        };
        self.choice
            .connect(&self.home)
            .await?
            .follow(Call::Run { request }, self.access.clone(), hear)
            .await
            .map(drop)
    }

    /// By the API's own counts.
    pub fn usage(&self) -> Usage {
        let mut all = Usage::default();
        for call in self.store.spending().calls("").unwrap_or_default() {
            all += Usage {
                calls: 1,
                input_tokens: call.input_tokens,
                output_tokens: call.output_tokens,
                cost_usd: call.cost_usd,
            };
        }
        all
    }

    /// Enters what it has spent in the user's own ledger.
    pub async fn close(mut self, ledger: &Store, purpose: &str) -> Result<()> {
        let closed = self.browser.close().await;
        for mut call in self.store.spending().calls("")? {
            (call.purpose, call.run) = (purpose.to_owned(), None);
            ledger.spending().begin_call(&mut call)?;
        }
        closed
    }
}
