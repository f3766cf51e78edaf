//! Turns the pages of a list, or scrolls it, and gathers what they show.

use std::time::Duration;

use mimic_judge::class::Occasion;
use mimic_shared::protocol::list::{Way, has_grown};
use mimic_shared::protocol::page::{
    Act, Aim, Entry, Handle, Landing, PageReply, PageRequest, Pager, Purpose,
};
use mimic_shared::run::Reason;
use mimic_shared::workflow::Target;

use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::seek::RECORD;
use super::tab::Tab;
use super::write::guard::Activity;
use crate::browser::Browser;

pub const MAX_PAGES: usize = 500;
/// How long a list may take to notice that it was scrolled.
const SCROLLED: Duration = Duration::from_millis(60);

/// How an attempt to move through a list ended.
#[derive(Clone, PartialEq)]
pub enum Turn {
    /// Other entries have taken the place of those that were shown.
    Paged,
    /// More entries have joined them.
    Grown,
    Scrolled,
    /// Nothing shows that the list goes on.
    Ended,
    /// The list may go on. This says why, as a sentence.
    Stuck(String),
}

impl Turn {
    pub fn moved(&self) -> bool {
        matches!(self, Self::Paged | Self::Grown | Self::Scrolled)
    }

    /// The list stayed as it was.
    fn nowhere(sign: Option<String>) -> Self {
        sign.map_or(Self::Ended, |sign| {
            Self::Stuck(format!(
                "The list seems to have other pages (it shows \"{sign}\"), but Mimic found no way to them."
            ))
        })
    }
}

impl<B: Browser> Tab<B> {
    /// Presses something that no step names, such as a list's "Next".
    pub async fn press(&mut self, handle: Handle) -> Outcome<bool> {
        self.operate(handle, Purpose::Click, &Act::Click).await
    }

    async fn operate(&mut self, handle: Handle, purpose: Purpose, act: &Act) -> Outcome<bool> {
        if let Some(why) = self.policy.blocks(&self.url) {
            return Err(self.stray(why));
        }
        self.heed_veto(Some(("press", &self.url.clone()))).await?;
        let request = PageRequest::Aim { handle, purpose, entered: Vec::new(), writes: false };
        let Some(PageReply::Aim(Aim::Ready { x, y })) = self.ask_this(request).await? else {
            return Ok(false);
        };
        Ok(self.input(act, (x, y), true, Vec::new()).await? == Landing::Arrived)
    }

    /// How the list leads on or back. A list that has no pager is scrolled by the asking.
    pub async fn pager(&mut self, list: &Target, forward: bool) -> Outcome<Option<Pager>> {
        let reply = self.ask(PageRequest::Pager { target: Box::new(list.clone()), forward }).await?;
        Ok(if let PageReply::Pager(pager) = reply { pager } else { None })
    }

    pub async fn turn(&mut self, list: &Target, forward: bool) -> Outcome<Turn> {
        let pager = self.pager(list, forward).await?;
        self.follow(list, pager).await
    }

    pub async fn follow(&mut self, target: &Target, pager: Option<Pager>) -> Outcome<Turn> {
        let Some(Pager { way, sign, list, .. }) = pager else { return Ok(Turn::Ended) };
        let Some(way) = way else { return Ok(Turn::nowhere(sign)) };
        let activity = std::mem::replace(&mut self.guard.activity, Activity::of(Occasion::Search));
        let turn = self.take_way(target, way, &list, sign).await;
        self.guard.activity = activity;
        turn
    }

    /// Uses the pager, and waits until the list is no longer as it was `before`.
    async fn take_way(
        &mut self,
        target: &Target,
        way: Way,
        before: &str,
        sign: Option<String>,
    ) -> Outcome<Turn> {
        let (landed, turn, limit) = match way {
            Way::Press(handle) => (self.press(handle).await?, Turn::Paged, RECORD),
            Way::Choose(handle, option) => {
                let choice = Act::Choose { labels: vec![option] };
                (self.operate(handle, Purpose::Press, &choice).await?, Turn::Paged, RECORD)
            }
            Way::Scrolled => (true, Turn::Scrolled, SCROLLED),
        };
        if !landed {
            return Ok(Turn::Stuck("The list has a pager, but Mimic couldn't press it.".to_owned()));
        }
        let mut patience = Patience::new();
        loop {
            self.heed_stop()?;
            let outlook = self.outlook().await?;
            let request = PageRequest::List { target: Box::new(target.clone()) };
            let now = if let PageReply::List(now) = self.ask(request).await? { now } else { String::new() };
            if now != before && !now.is_empty() && !patience.is_busy(self, outlook.busy) {
                return Ok(if turn == Turn::Paged && has_grown(before, &now) { Turn::Grown } else { turn });
            }
            if patience.quiet(self, outlook.busy) >= limit {
                return Ok(match turn {
                    Turn::Scrolled => turn,
                    _ if now.is_empty() => {
                        Turn::Stuck("The list was gone when Mimic turned its page.".to_owned())
                    }
                    // Some pagers never disable their "Next".
                    _ => Turn::nowhere(sign),
                });
            }
            self.change(outlook.at, 30).await?;
        }
    }

    /// Goes back to the start of the list. If earlier pages are out of reach, says why.
    pub async fn rewind(&mut self, list: &Target) -> Outcome<Option<String>> {
        for _ in 0..MAX_PAGES {
            match self.turn(list, false).await? {
                Turn::Ended => return Ok(None),
                Turn::Stuck(why) => return Ok(Some(why)),
                _ => {}
            }
        }
        Ok(Some(format!("The list has over {MAX_PAGES} pages. Filter it first.")))
    }

    /// Waits until the page has been at rest for so long.
    pub async fn settle(&mut self, rest: Duration) -> Outcome<()> {
        let mut patience = Patience::new();
        loop {
            self.heed_stop()?;
            let outlook = self.outlook().await?;
            if patience.quiet(self, outlook.busy) >= rest {
                return Ok(());
            }
            self.change(f64::MAX, 25).await?;
        }
    }
}

#[derive(Default)]
pub struct Gathered {
    pub entries: Vec<Entry>,
    /// How many the last view had, and how it was left.
    last: Option<(usize, Turn)>,
    pub pages: usize,
}

fn incomplete(why: &str) -> Halt {
    Halt::new(
        Reason::ControlMissing,
        format!("{why} Nothing was kept, since it would be only a part of the list."),
    )
}

impl Gathered {
    /// Goes to the start of the list.
    pub async fn begin<B: Browser>(tab: &mut Tab<B>, list: &Target) -> Outcome<Self> {
        tab.rewind(list).await?.map_or_else(|| Ok(Self::default()), |why| Err(incomplete(&why)))
    }

    /// Adds what is on show and moves on. Says whether there is more.
    pub async fn add<B: Browser>(
        &mut self,
        shown: Vec<Entry>,
        tab: &mut Tab<B>,
        list: &Target,
    ) -> Outcome<bool> {
        let count = shown.len();
        let known = self.known(&shown);
        self.entries.extend(shown.into_iter().skip(known));
        self.last = match tab.turn(list, true).await? {
            Turn::Stuck(why) => return Err(incomplete(&why)),
            Turn::Ended => None,
            turn => Some((count, turn)),
        };
        self.pages += 1;
        if self.pages > MAX_PAGES {
            return Err(Halt::new(
                Reason::Timeout,
                format!("The list has over {MAX_PAGES} pages. Filter it first."),
            ));
        }
        if self.last.is_none()
            && let PageReply::Count { count, .. } =
                tab.ask(PageRequest::Total { target: Box::new(list.clone()) }).await?
            && count > self.entries.len()
        {
            let message = format!(
                "The list says that it has {count} entries, but Mimic found no way past the first {}.",
                self.entries.len()
            );
            return Err(Halt::new(Reason::ControlMissing, message));
        }
        Ok(self.last.is_some())
    }

    /// How many of the first entries on show were on show before. Two pages may hold entries that are alike.
    fn known(&self, shown: &[Entry]) -> usize {
        let overlaps = |count: &usize| shown.get(..*count).is_some_and(|start| self.entries.ends_with(start));
        match self.last {
            None => 0,
            Some((before, Turn::Paged | Turn::Grown)) => Some(before).filter(overlaps).unwrap_or_default(),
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
