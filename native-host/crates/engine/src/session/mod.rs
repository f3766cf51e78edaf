//! Whose account a row works in. It signs in by the demonstrated steps, and only when it is signed out.

mod account;
pub mod expiry;
pub mod one_time;
mod secrets;
mod sign_in_page;
mod sign_out;

use mimic_judge::route;
use mimic_shared::protocol::page::{Look, PageReply, PageRequest};
use mimic_shared::run::Need;
use mimic_shared::workflow::{Action, Step};

use crate::browser::Browser;
use crate::handover::Person;
use crate::page::wait::{Wait, Wake};
use crate::row::{Plan, Row};
use crate::stop::{NeedsPerson, RecordMismatch, Result, Stop};
use crate::timeouts;
pub use secrets::Secrets;
use sign_in_page::SignInPage;

/// The row's own account, if rows have them.
pub fn account(plan: &Plan) -> Option<String> {
    let inputs = plan.workflow().account_inputs();
    let cells: Vec<&str> =
        inputs.into_iter().filter_map(|input| Some(plan.record().get(input)?.as_str())).collect();
    (!cells.is_empty()).then(|| cells.join(" "))
}

#[derive(Default)]
pub struct Session {
    pub secrets: Secrets,
    pub account: account::Account,
    pub expiry: expiry::Expiry,
    pub sign_in_page: SignInPage,
    /// The account, and how many excursions the person had made. On another they could have changed it.
    signed_in: Option<(String, usize)>,
    /// Whether the steps that sign in are being taken.
    is_signing_in: bool,
    /// Whether the site has asked for no one-time code this time.
    spares_code: bool,
}

impl Session {
    pub fn begin_attempt(&mut self) {
        (self.is_signing_in, self.spares_code) = (false, false);
    }

    pub fn note_signed_in(&mut self, plan: &Plan, person: &Person) {
        self.signed_in = account(plan).map(|account| (account, person.excursions()));
        self.sign_in_page.note_signed_in();
    }

    /// Whether the step is left out because the site doesn't ask to sign in.
    pub async fn spares<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &Person,
        step: &Step,
    ) -> Result<bool> {
        let workflow = row.plan.workflow().clone();
        let usual = |from: usize| workflow.steps[from..].iter().filter(|step| !step.is_detour());
        let follows_sign_in = row.plan.before(step).is_some_and(Step::signs_in);
        if step.signs_in() && !follows_sign_in {
            let after = usual(row.plan.place_of(step.id)).find(|step| !step.signs_in());
            self.is_signing_in = is_signed_out(row, step, after).await?
                || self.sign_in_page.open_for_visitor(row, &self.secrets, step, after).await?;
            if !self.is_signing_in && !self.is_own_account(row, person).await? {
                let own = account(&row.plan).unwrap_or_default();
                if !self.secrets.can_sign_in(row) && !person.is_attending() {
                    return Err(NeedsPerson::NoPasswordFor(own).into());
                }
                self.signed_in = None;
                self.is_signing_in =
                    sign_out::sign_out(row).await? && is_signed_out(row, step, after).await?;
                if !self.is_signing_in {
                    return Err(NeedsPerson::OtherAccount(own).into());
                }
            }
        } else if self.is_signing_in
            && second_factor(&row.plan).next().is_some_and(|first| first.id == step.id)
        {
            self.spares_code = match self.await_acceptance(row).await {
                Err(Stop::NeedsPerson(NeedsPerson::Barrier(Need::Code))) => false,
                accepted => accepted.map(|()| true)?,
            };
        } else if !step.signs_in() && follows_sign_in && std::mem::take(&mut self.is_signing_in) {
            self.await_acceptance(row).await?;
            self.note_signed_in(&row.plan, person);
            let start = row.url(&workflow.start);
            let returns = !row.run.options().here && usual(0).next().is_some_and(Step::signs_in);
            if returns && route::path_of(row.tab.url()) != route::path_of(&start) {
                row.tab.load(&start).await?;
            }
            // Now, because the task may end by signing out.
            self.sign_in_page.note_first_page(row).await?;
        }
        Ok(step.signs_in() && (!self.is_signing_in || self.spares_code))
    }

    /// Whether whoever is signed in is known to be this row's account.
    async fn is_own_account<B: Browser>(&self, row: &mut Row<'_, B>, person: &Person) -> Result<bool> {
        let own = account(&row.plan).map(|account| (account, person.excursions()));
        if own.is_none() || own == self.signed_in {
            return Ok(true);
        }
        let marked = row.plan.workflow().account.clone().filter(|account| account.text.is_bound());
        Ok(marked.is_some() && row.tab.stated(marked.as_slice(), row.plan.values(), None).await?[0].is_some())
    }

    async fn await_acceptance<B: Browser>(&mut self, row: &mut Row<'_, B>) -> Result<()> {
        let mut wait = Wait::new();
        loop {
            let status = row.tab.status().await?;
            let is_still = wait.quiet(row.tab, status.busy || status.unanswered) >= timeouts::REACT;
            match row.tab.barrier().await? {
                Some(need @ (Need::Code | Need::Captcha)) if is_still => {
                    return Err(NeedsPerson::Barrier(need).into());
                }
                None if !status.asks_to_sign_in => return Ok(()),
                _ if is_still => {
                    self.secrets.note_refused(&row.plan);
                    return Err(NeedsPerson::SignInRefused.into());
                }
                _ => wait.pause(row.tab, Wake::Change(status.at)).await?,
            }
        }
    }
}

/// The steps of signing in that come after the password has been sent, and give a one-time code.
fn second_factor(plan: &Plan) -> impl Iterator<Item = &Step> {
    let is_secret = |step: &&Step| matches!(step.action, Action::TypeSecret { .. });
    let from_password =
        plan.steps().iter().filter(|step| step.signs_in()).skip_while(move |step| !is_secret(step));
    from_password.skip_while(move |step| step.is_field() || is_secret(step)).skip(1)
}

/// Whether the page wants the first step of signing in, and not the first step after it.
async fn is_signed_out<B: Browser>(row: &mut Row<'_, B>, first: &Step, after: Option<&Step>) -> Result<bool> {
    let mut wait = Wait::new();
    loop {
        let status = row.tab.status().await?;
        let mut shows = [false; 2];
        for (step, shown) in [Some(first), after].into_iter().zip(&mut shows) {
            if let Some(target) = step.and_then(|step| step.action.target()) {
                *shown = matches!(
                    row.look(target, &[]).await?.look,
                    Look::Found(_) | Look::RecordAmbiguous { .. }
                );
            }
        }
        let [shows_first, shows_after] = shows;
        // A form behind the sign-in may have an "Email" field too.
        let is_link = !first.is_field();
        if (status.asks_to_sign_in && (shows_first || !shows_after))
            || (shows_first && (is_link || !shows_after))
        {
            return Ok(true);
        }
        if shows_after || wait.quiet(row.tab, status.busy) >= timeouts::FIND_RECORD / 2 {
            return Ok(false);
        }
        wait.pause(row.tab, Wake::Change(status.at)).await?;
    }
}

/// Before any write, the page must name the account that the user marked.
pub async fn check_account<B: Browser>(row: &mut Row<'_, B>, step: &Step) -> Result<()> {
    let Some(account) = row.plan.workflow().account.clone() else { return Ok(()) };
    let (frame, mut wait) = (step.action.target().and_then(|target| target.frame.as_ref()), Wait::new());
    while row.tab.stated(std::slice::from_ref(&account), row.plan.values(), frame).await?[0].is_none() {
        if wait.quiet(row.tab, false) >= timeouts::FIND_RECORD / 2 {
            return Err(RecordMismatch::OtherAccount(account.text.show(row.plan.values())).into());
        }
        wait.pause(row.tab, Wake::Never).await?;
    }
    Ok(())
}

/// A form that is sent without its CAPTCHA counts against the account.
pub async fn check_captcha<B: Browser>(row: &mut Row<'_, B>, person: &Person, step: &Step) -> Result<()> {
    let is_unsolved = !person.has_answered_captcha(step)
        && row.tab.ask_this(PageRequest::Barrier).await? == Some(PageReply::Barrier(Some(Need::Captcha)));
    if is_unsolved { Err(NeedsPerson::Barrier(Need::Captcha).into()) } else { Ok(()) }
}
