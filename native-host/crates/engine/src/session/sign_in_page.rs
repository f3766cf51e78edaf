//! Goes to the demonstrated sign-in page, on a site that lets visitors in and so never leads there.
//!
//! A page that offers to sign in is taken for a visitor's. Mimic looks for the offer as a row begins, and again
//! before its result, since a page may show it late.

use std::collections::HashSet;

use mimic_shared::protocol::page::{Look, PageReply, PageRequest};
use mimic_shared::workflow::{Step, StepId};

use super::{Secrets, is_signed_out};
use crate::browser::Browser;
use crate::row::{Row, policy};
use crate::stop::{NeedsPerson, Result, RetryAction, Stop};

/// Whom the row in hand has shown Mimic to be.
#[derive(Default, PartialEq)]
enum Standing {
    #[default]
    Unknown,
    Visitor,
    SignedIn,
}

#[derive(Default)]
pub struct SignInPage {
    standing: Standing,
    /// The steps before which the site makes its offer to someone who is signed in too. `None` is a row's start.
    idle_offers: HashSet<Option<StepId>>,
    /// Whether it has once been opened for someone who was signed in.
    was_opened_in_vain: bool,
}

impl SignInPage {
    pub fn begin_row(&mut self) {
        self.standing = Standing::Unknown;
    }

    pub fn note_signed_in(&mut self) {
        self.standing = Standing::SignedIn;
    }

    /// Learns whether the first page keeps its offer for someone who has just signed in.
    pub async fn note_first_page<B: Browser>(&mut self, row: &mut Row<'_, B>) -> Result<()> {
        self.is_offered(row, None).await.map(drop)
    }

    /// Opens it if the page in hand seems to be a visitor's. Says whether it then wants the `first` step of signing
    /// in, and not the one `after`.
    pub async fn open_for_visitor<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        secrets: &Secrets,
        first: &Step,
        after: Option<&Step>,
    ) -> Result<bool> {
        let workflow = row.plan.workflow().clone();
        // A site that is busy or broken shows no control to anyone.
        let is_down =
            row.tab.is_throttled || row.tab.network.last_page().is_some_and(|page| page.status >= Some(500));
        let may_go = !(is_down || row.run.options().here);
        let Some(page) = workflow.sign_in_page.as_ref().filter(|_| may_go) else { return Ok(false) };
        // A control may be missing for other reasons, so that alone is no cause to ask for a password.
        let heeds_lack = !self.was_opened_in_vain && secrets.can_sign_in(row);
        let is_offered = self.is_offered(row, None).await?;
        let is_visitor = is_offered
            || self.standing == Standing::Visitor
            || (heeds_lack && lacks_control(row, after).await?);
        if !is_visitor {
            return Ok(false);
        }
        policy::open(row, page).await?;
        if is_signed_out(row, first, after).await? {
            return Ok(true);
        }
        (self.standing, self.was_opened_in_vain) = (Standing::SignedIn, true);
        if is_offered {
            self.idle_offers.insert(None);
        }
        policy::open(row, &workflow.start).await.map(|()| false)
    }

    /// Starts the row over by way of the sign-in page, rather than let the step save or read as a visitor.
    pub async fn check<B: Browser>(&mut self, row: &mut Row<'_, B>, step: &Step) -> Result<()> {
        let is_due = step.has_result() && !step.signs_in() && row.may_restart();
        if !is_due || !self.is_offered(row, Some(step)).await? {
            return Ok(());
        }
        let is_news = std::mem::replace(&mut self.standing, Standing::Visitor) != Standing::Visitor;
        Err(Stop::from(NeedsPerson::SignInFirst).or_retry(is_news.then_some(RetryAction::Restart)))
    }

    /// Whether the page offers to sign in, as it doesn't `before` this step to someone who has.
    async fn is_offered<B: Browser>(&mut self, row: &mut Row<'_, B>, before: Option<&Step>) -> Result<bool> {
        let (shows, moment) = (shows_offer(row, before).await?, before.map(|step| step.id));
        if !shows {
            self.idle_offers.remove(&moment);
        } else if self.standing == Standing::SignedIn {
            self.idle_offers.insert(moment);
        }
        Ok(shows && !self.idle_offers.contains(&moment))
    }
}

async fn shows_offer<B: Browser>(row: &mut Row<'_, B>, before: Option<&Step>) -> Result<bool> {
    let workflow = row.plan.workflow().clone();
    let page = workflow.sign_in_page.as_ref().filter(|_| workflow.steps.iter().any(Step::signs_in));
    let Some(url) = page.map(|page| row.url(page)) else { return Ok(false) };
    let frame = before.and_then(|step| step.action.target()?.frame.as_ref());
    let reply = row.tab.ask_own_page(PageRequest::OffersSignIn { url }, frame).await?;
    Ok(matches!(reply, Some(PageReply::Count { count: 1.., .. })))
}

async fn lacks_control<B: Browser>(row: &mut Row<'_, B>, step: Option<&Step>) -> Result<bool> {
    let Some(target) = step.and_then(|step| step.action.target()) else { return Ok(false) };
    Ok(matches!(row.look(target, &[]).await?.look, Look::ControlMissing { changed: None, .. }))
}
