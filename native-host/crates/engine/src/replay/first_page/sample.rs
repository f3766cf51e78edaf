//! Looks at a page on which a row could begin.

use mimic_shared::protocol::page::{Handle, Look, PageReply, PageRequest, PageState};
use mimic_shared::workflow::{Step, Target};

use crate::browser::Browser;
use crate::page::network_log::Exchange;
use crate::page::wait::{Wait, Wake};
use crate::row::Row;
use crate::stop::Result;
use crate::timeouts;

pub struct Sample {
    pub url: String,
    pub state: PageState,
}

impl Sample {
    /// `None` if the page lacks the row's first control. A list needn't show the row's record.
    pub async fn take<B: Browser>(row: &mut Row<'_, B>, first: &Target) -> Result<Option<Self>> {
        let first = match row.look(first, &[]).await?.look {
            Look::Found(found) => Some(found.handle),
            Look::RecordMissing { .. } | Look::RecordAmbiguous { .. } => None,
            Look::WrongRecord { .. } | Look::ControlMissing { .. } => return Ok(None),
        };
        let reply = row.tab.ask_this(PageRequest::PageState { first }).await?;
        let Some(PageReply::PageState(state)) = reply else { return Ok(None) };
        Ok(Some(Self { url: row.tab.url().to_owned(), state }))
    }

    /// Of a page that has just been loaded, once it has drawn what it fetches.
    pub async fn of_fresh_page<B: Browser>(row: &mut Row<'_, B>, first: &Target) -> Result<Option<Self>> {
        let mut wait = Wait::new();
        while wait.elapsed() < timeouts::SETTLE {
            let sample = Self::take(row, first).await?;
            let is_plain_page = row.tab.network.since(0).iter().all(Exchange::is_page);
            let rest = match &sample {
                Some(_) if is_plain_page => return Ok(sample),
                Some(_) => timeouts::DRAW_ANSWER,
                None if row.plan.steps().iter().any(Step::signs_in) => timeouts::RENDER,
                None => timeouts::FIND_RECORD,
            };
            if wait.quiet(row.tab, false) >= rest {
                return Ok(sample);
            }
            wait.pause(row.tab, Wake::Never).await?;
        }
        Ok(None)
    }
}

/// The first page as it was when it had been loaded.
#[derive(Default)]
pub struct FreshPages {
    samples: Vec<Sample>,
    tries: usize,
}

impl FreshPages {
    pub fn are_known(&self) -> bool {
        self.samples.len() >= 2
    }

    pub fn want_more(&self) -> bool {
        !self.are_known() && self.tries < 4
    }

    pub fn add(&mut self, sample: Option<Sample>) {
        self.samples.extend(sample);
        self.tries += 1;
    }

    /// A query that differs from load to load is the app's own, as when it keeps the last search there.
    pub fn are_at(&self, url: &str) -> bool {
        let page = |url| str::rsplit_once(url, '?').map_or(url, |(page, _)| page);
        let varies = self.samples.iter().any(|fresh| fresh.url != self.samples[0].url);
        self.samples.iter().all(|fresh| fresh.url == url || (varies && page(&fresh.url) == page(url)))
    }

    pub fn all(&self, holds: impl Fn(PageState) -> bool) -> bool {
        self.samples.iter().all(|fresh| holds(fresh.state))
    }
}

/// Whether any of these elements is still in the page, on show or not.
pub async fn has_any<B: Browser>(row: &mut Row<'_, B>, elements: &[Handle]) -> Result<bool> {
    for &handle in elements {
        let reply = row.tab.ask_this(PageRequest::Read { handle }).await?;
        if !matches!(reply, Some(PageReply::State { state: None, .. })) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Presses the app's own link to the address. Says whether there was one.
pub async fn follow_link<B: Browser>(row: &mut Row<'_, B>, url: &str) -> Result<bool> {
    match row.tab.ask_this(PageRequest::LinkTo { url: url.to_owned() }).await? {
        Some(PageReply::Link(Some(link))) => row.tab.press(link).await,
        _ => Ok(false),
    }
}
