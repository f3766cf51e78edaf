//! Signing in: by the demonstrated steps, by a person, or not at all when the site doesn't ask.

use std::time::Duration;

use mimic_shared::protocol::page::Look;
use mimic_shared::run::RunEvent;
use mimic_shared::workflow::Step;
use tokio::time::Instant;

use super::guard::Latitude;
use super::halt::Halt;
use super::halt::Outcome;
use super::patience::Patience;
use super::row::Replay;
use super::seek::RECORD;
use super::step::REACTION;
use crate::browser::Browser;
use crate::route;
use mimic_shared::run::Reason;

pub const PLEASE_SIGN_IN: &str = "The site asks you to sign in. Do so in the tab, and Mimic will go on.";
pub const PERSON: Duration = Duration::from_secs(15 * 60);

impl<B: Browser> Replay<'_, B> {
    /// Whether the page wants the first step of signing in, and not the first step after it.
    pub async fn is_signed_out(&mut self, first: &Step, after: Option<&Step>) -> Outcome<bool> {
        let mut patience = Patience::new();
        loop {
            self.tab.heed_stop()?;
            let outlook = self.tab.outlook().await?;
            let mut shows = [false; 2];
            for (step, shown) in [Some(first), after].into_iter().zip(&mut shows) {
                if let Some(target) = step.and_then(|step| step.action.target()) {
                    *shown = matches!(
                        self.look(target, &[]).await?.0,
                        Look::Found(_) | Look::RecordAmbiguous { .. }
                    );
                }
            }
            // A form behind the sign-in may have an "Email" field too.
            let is_link = first.action.values().is_empty();
            if (outlook.asks_to_sign_in && (shows[0] || !shows[1])) || (shows[0] && (is_link || !shows[1])) {
                return Ok(true);
            }
            if shows[1] || patience.quiet(self.tab, outlook.busy) >= RECORD / 2 {
                return Ok(false);
            }
            self.tab.change(outlook.at, 100).await?;
        }
    }

    /// Leaves the tab to the user until the site no longer asks them to sign in. Says whether they did.
    pub async fn await_person(&mut self, start: &str) -> Outcome<bool> {
        self.tab.guard.begin_row();
        if !self.tab.outlook().await.is_ok_and(|outlook| outlook.asks_to_sign_in) {
            self.tab.load(start).await?;
        }
        self.tab.guard.latitude = Latitude::Person;
        (self.shared.emit)(RunEvent::Warning { message: PLEASE_SIGN_IN.to_owned() });
        let deadline = Instant::now() + PERSON;
        let mut patience = Patience::new();
        while Instant::now() < deadline {
            self.tab.heed_stop()?;
            let outlook = self.tab.outlook().await?;
            let at_home = self
                .tab
                .guard
                .origins
                .iter()
                .any(|origin| origin == mimic_shared::request::split_url(&outlook.url).0);
            if outlook.asks_to_sign_in
                || !at_home
                || mimic_shared::wording::signs_in(crate::route::path_of(&outlook.url))
            {
                patience = Patience::new();
            } else if patience.quiet(self.tab, outlook.busy) >= Duration::from_millis(700) {
                return Ok(true);
            }
            self.tab.change(outlook.at, 200).await?;
        }
        Ok(false)
    }

    /// Whether the row is worth another try. `expired` means that the session ended on the way.
    pub async fn sign_in_again(&mut self, expired: bool) -> Outcome<bool> {
        let knows_how = self.workflow.steps.iter().any(Step::signs_in);
        let has_secrets = self
            .workflow
            .inputs
            .iter()
            .all(|input| !input.secret || self.shared.secrets.contains_key(&input.name));
        if expired && knows_how && has_secrets {
            return Ok(true);
        }
        let wall =
            expired || (knows_how && self.tab.outlook().await.is_ok_and(|outlook| outlook.asks_to_sign_in));
        let start = self.url(&self.workflow.start);
        Ok(wall && self.shared.run.job().options.attended && self.await_person(&start).await?)
    }

    pub async fn after_sign_in(&mut self, start: &str, return_to_start: bool) -> Outcome<()> {
        let mut patience = Patience::new();
        loop {
            let outlook = self.tab.outlook().await?;
            if !outlook.asks_to_sign_in {
                break;
            }
            if patience.quiet(self.tab, outlook.busy || outlook.unanswered) >= REACTION {
                // Trying a wrong password on every row would lock the account.
                self.shared.secrets.clear();
                return Err(Halt::new(
                    Reason::NeedsPerson,
                    "The site didn't accept the sign-in. Sign in yourself, then run the remaining rows.",
                ));
            }
            self.tab.change(outlook.at, 100).await?;
        }
        if return_to_start && route::path_of(&self.tab.url) != route::path_of(start) {
            self.tab.load(start).await?;
        }
        Ok(())
    }
}
