//! Turns the pages of a list, or scrolls it, and gathers what they show.

use mimic_judge::class::Occasion;
use mimic_shared::protocol::list::{Way, has_grown};
use mimic_shared::protocol::page::{Act, Entry, PageReply, PageRequest, Pager, Purpose};
use mimic_shared::workflow::Target;

use super::Tab;
use super::wait::{Wait, Wake};
use crate::browser::Browser;
use crate::stop::{ControlMissing, Result, Timeout, Unread};
use crate::timeouts;
use crate::write::request_gate::Activity;

pub const MAX_PAGES: usize = 500;

/// How an attempt to move through a list ended.
#[derive(Clone, PartialEq)]
pub enum PageTurn {
    /// Other entries have taken the place of those that were shown.
    Paged,
    /// More entries have joined them.
    Grown,
    Scrolled,
    /// Nothing shows that the list goes on.
    Ended,
    /// The list may go on.
    Stuck(Unread),
}

impl PageTurn {
    pub fn moved(&self) -> bool {
        matches!(self, Self::Paged | Self::Grown | Self::Scrolled)
    }

    /// The list stayed as it was.
    fn nowhere(sign: Option<String>) -> Self {
        sign.map_or(Self::Ended, |sign| Self::Stuck(Unread::NoWay(sign)))
    }
}

/// How the list leads on or back. A list that has no pager is scrolled by the asking.
pub async fn pager<B: Browser>(tab: &mut Tab<B>, list: &Target, forward: bool) -> Result<Option<Pager>> {
    let reply = tab.ask(PageRequest::Pager { target: Box::new(list.clone()), forward }).await?;
    Ok(if let PageReply::Pager(pager) = reply { pager } else { None })
}

pub async fn turn<B: Browser>(tab: &mut Tab<B>, list: &Target, forward: bool) -> Result<PageTurn> {
    let pager = pager(tab, list, forward).await?;
    follow(tab, list, pager).await
}

pub async fn follow<B: Browser>(tab: &mut Tab<B>, target: &Target, pager: Option<Pager>) -> Result<PageTurn> {
    let Some(Pager { way, sign, list, .. }) = pager else { return Ok(PageTurn::Ended) };
    let Some(way) = way else { return Ok(PageTurn::nowhere(sign)) };
    let activity = std::mem::replace(&mut tab.gate.activity, Activity::of(Occasion::Search));
    let turn = take_way(tab, target, way, &list, sign).await;
    tab.gate.activity = activity;
    turn
}

/// Uses the pager, and waits until the list is no longer as it was `before`.
async fn take_way<B: Browser>(
    tab: &mut Tab<B>,
    target: &Target,
    way: Way,
    before: &str,
    sign: Option<String>,
) -> Result<PageTurn> {
    tab.heed_stop()?;
    let (landed, turn, limit) = match way {
        Way::Press(handle) => (tab.press(handle).await?, PageTurn::Paged, timeouts::FIND_RECORD),
        Way::Choose(handle, option) => {
            let choice = Act::Choose { labels: vec![option] };
            (tab.operate(handle, Purpose::Press, &choice).await?, PageTurn::Paged, timeouts::FIND_RECORD)
        }
        Way::Scrolled => (true, PageTurn::Scrolled, timeouts::SCROLL),
    };
    if !landed {
        return Ok(PageTurn::Stuck(Unread::PagerBlocked));
    }
    let mut wait = Wait::new();
    loop {
        let status = tab.status().await?;
        let request = PageRequest::List { target: Box::new(target.clone()) };
        let now = if let PageReply::List(now) = tab.ask(request).await? { now } else { String::new() };
        if now != before && !now.is_empty() && !wait.is_busy(tab, status.busy) {
            return Ok(if turn == PageTurn::Paged && has_grown(before, &now) {
                PageTurn::Grown
            } else {
                turn
            });
        }
        if wait.quiet(tab, status.busy) >= limit {
            return Ok(match turn {
                PageTurn::Scrolled => turn,
                _ if now.is_empty() => PageTurn::Stuck(Unread::Gone),
                // Some pagers never disable their "Next".
                _ => PageTurn::nowhere(sign),
            });
        }
        wait.pause(tab, Wake::Change(status.at)).await?;
    }
}

/// Goes back to the start of the list. If earlier pages are out of reach, says why.
pub async fn rewind<B: Browser>(tab: &mut Tab<B>, list: &Target) -> Result<Option<Unread>> {
    for _ in 0..MAX_PAGES {
        match turn(tab, list, false).await? {
            PageTurn::Ended => return Ok(None),
            PageTurn::Stuck(why) => return Ok(Some(why)),
            _ => {}
        }
    }
    Ok(Some(Unread::TooLong))
}

#[derive(Default)]
pub struct Gathered {
    pub entries: Vec<Entry>,
    /// How many the last view had, and how it was left.
    last: Option<(usize, PageTurn)>,
    pages: usize,
}

impl Gathered {
    /// Goes to the start of the list.
    pub async fn begin<B: Browser>(tab: &mut Tab<B>, list: &Target) -> Result<Self> {
        rewind(tab, list)
            .await?
            .map_or_else(|| Ok(Self::default()), |why| Err(ControlMissing::PartOfList(why).into()))
    }

    /// Adds what is on show and moves on. Says whether there is more.
    pub async fn add<B: Browser>(
        &mut self,
        shown: Vec<Entry>,
        tab: &mut Tab<B>,
        list: &Target,
    ) -> Result<bool> {
        let count = shown.len();
        let known = self.known(&shown);
        self.entries.extend(shown.into_iter().skip(known));
        self.last = match turn(tab, list, true).await? {
            PageTurn::Stuck(why) => return Err(ControlMissing::PartOfList(why).into()),
            PageTurn::Ended => None,
            turn => Some((count, turn)),
        };
        self.pages += 1;
        if self.pages > MAX_PAGES {
            return Err(Timeout::LongList.into());
        }
        if self.last.is_none()
            && let PageReply::Count { count, .. } =
                tab.ask(PageRequest::Total { target: Box::new(list.clone()) }).await?
            && count > self.entries.len()
        {
            return Err(ControlMissing::RestOfList { total: count, read: self.entries.len() }.into());
        }
        Ok(self.last.is_some())
    }

    /// How many of the first entries on show were on show before. Two pages may hold entries that are alike.
    fn known(&self, shown: &[Entry]) -> usize {
        let overlaps = |count: &usize| shown.get(..*count).is_some_and(|start| self.entries.ends_with(start));
        match self.last {
            None => 0,
            Some((before, PageTurn::Paged | PageTurn::Grown)) => {
                Some(before).filter(overlaps).unwrap_or_default()
            }
            Some(_)
                if shown.iter().all(|entry| self.entries.contains(entry))
                    && !shown.iter().all(|entry| *entry == shown[0]) =>
            {
                shown.len()
            }
            Some(_) => (0..=shown.len()).rev().find(overlaps).unwrap_or_default(),
        }
    }
}
