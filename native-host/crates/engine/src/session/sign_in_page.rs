//! Goes to the demonstrated sign-in page, on a site that lets visitors in and so never leads there.

use mimic_shared::protocol::page::{Look, PageReply, PageRequest};
use mimic_shared::workflow::Step;

use super::{Secrets, is_signed_out};
use crate::browser::Browser;
use crate::row::{Row, policy};
use crate::stop::Result;

#[derive(Default)]
pub struct SignInPage {
    /// Whether it has once been opened for someone who was signed in.
    was_opened_in_vain: bool,
    /// Whether every page since the last sign-in has offered another. The offer then says nothing.
    is_offer_stale: bool,
}

impl SignInPage {
    pub fn note_signed_in(&mut self) {
        self.is_offer_stale = true;
    }

    /// Whether the page offers to sign in, as it doesn't to someone who has.
    pub async fn is_offered<B: Browser>(&mut self, row: &mut Row<'_, B>) -> Result<bool> {
        let Some(url) = row.plan.workflow().sign_in_page.as_ref().map(|page| row.url(page)) else {
            return Ok(false);
        };
        let reply = row.tab.ask_this(PageRequest::OffersSignIn { url }).await?;
        let offers = matches!(reply, Some(PageReply::Count { count: 1.., .. }));
        self.is_offer_stale &= offers;
        Ok(offers && !self.is_offer_stale)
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
        let may_go = !(self.was_opened_in_vain || is_down || row.run.options().here);
        let Some(page) = workflow.sign_in_page.as_ref().filter(|_| may_go) else { return Ok(false) };
        // A control may be missing for other reasons, so that alone is no cause to ask for a password.
        let is_visitor =
            self.is_offered(row).await? || (secrets.can_sign_in(row) && lacks_control(row, after).await?);
        if !is_visitor {
            return Ok(false);
        }
        policy::open(row, page).await?;
        self.was_opened_in_vain = !is_signed_out(row, first, after).await?;
        if self.was_opened_in_vain {
            policy::open(row, &workflow.start).await?;
        }
        Ok(!self.was_opened_in_vain)
    }
}

async fn lacks_control<B: Browser>(row: &mut Row<'_, B>, step: Option<&Step>) -> Result<bool> {
    let Some(target) = step.and_then(|step| step.action.target()) else { return Ok(false) };
    Ok(matches!(row.look(target, &[]).await?.look, Look::ControlMissing { changed: None, .. }))
}
