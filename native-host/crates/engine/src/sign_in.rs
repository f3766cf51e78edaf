//! Signing in: by the demonstrated steps, by a person, or not at all when the site doesn't ask.

use mimic_shared::protocol::page::{Look, PageReply, PageRequest};
use mimic_shared::run::{Need, Reason};
use mimic_shared::workflow::{Action, Step};

use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::row::Replay;
use super::seek::RECORD;
use super::step::REACTION;
use crate::browser::Browser;
use mimic_judge::route;

pub const PLEASE_SIGN_IN: &str = "The site asks you to sign in. Do so in the tab, and Mimic will go on.";

impl<B: Browser> Replay<'_, B> {
    /// Whether the step is left out because the site doesn't ask to sign in. `signing_in` is what the last step found.
    pub async fn is_signed_in_for(&mut self, step: &Step, signing_in: &mut bool) -> Outcome<bool> {
        let workflow = self.workflow.clone();
        let usual = |from: usize| workflow.steps[from..].iter().filter(|step| !step.is_detour());
        let after_sign_in = self.before(step).is_some_and(Step::signs_in);
        if step.signs_in() && !after_sign_in {
            let after = usual(self.place(step)).find(|step| !step.signs_in());
            *signing_in = self.is_signed_out(step, after).await?;
            if !*signing_in && !self.is_own_account().await? {
                self.sign_out().await?;
                *signing_in = self.is_signed_out(step, after).await?;
                if !*signing_in {
                    return Err(self.other_account());
                }
            }
        } else if !step.signs_in() && after_sign_in && std::mem::take(signing_in) {
            let returns = !self.shared.run.job().options.here && usual(0).next().is_some_and(Step::signs_in);
            self.after_sign_in(&self.url(&workflow.start), returns).await?;
        }
        Ok(step.signs_in() && !*signing_in)
    }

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

    /// What the tab's own page wants that only a person can give.
    pub async fn wall(&mut self) -> Outcome<Option<Need>> {
        self.tab.enter(None).await?;
        Ok(if let PageReply::Wall(wall) = self.tab.ask(PageRequest::Wall).await? { wall } else { None })
    }

    /// A form that is sent without its CAPTCHA counts against the account.
    pub async fn heed_captcha(&mut self, step: &Step) -> Outcome<()> {
        let is_unsolved = self.vouched != Some(step.id)
            && self.tab.ask_this(PageRequest::Wall).await? == Some(PageReply::Wall(Some(Need::Captcha)));
        if is_unsolved { Err(Halt::wall(Need::Captcha)) } else { Ok(()) }
    }

    pub fn can_sign_in(&self) -> bool {
        let steps = || self.workflow.steps.iter().filter(|step| step.signs_in());
        steps().next().is_some() && steps().all(|step| !matches!(&step.action, Action::TypeSecret { secret, .. } if self.secret_value(secret).is_none()))
    }

    pub async fn after_sign_in(&mut self, start: &str, return_to_start: bool) -> Outcome<()> {
        let mut patience = Patience::new();
        loop {
            let outlook = self.tab.outlook().await?;
            let is_still = patience.quiet(self.tab, outlook.busy || outlook.unanswered) >= REACTION;
            match self.wall().await? {
                Some(wall @ (Need::Code | Need::Captcha)) if is_still => return Err(Halt::wall(wall)),
                None if !outlook.asks_to_sign_in => break,
                _ => {}
            }
            if is_still {
                // Trying a wrong password on every row would lock the account.
                self.shared.refused_accounts.insert(self.account());
                return Err(Halt::new(
                    Reason::NeedsPerson,
                    "The site didn't accept the sign-in. Correct the password or sign in yourself, then run \
                     the remaining rows.",
                ));
            }
            self.tab.change(outlook.at, 100).await?;
        }
        self.shared.signed_in_as = self.account();
        if return_to_start && route::path_of(&self.tab.url) != route::path_of(start) {
            self.tab.load(start).await?;
        }
        Ok(())
    }
}
