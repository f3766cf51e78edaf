//! Turns the pages of a list, or scrolls it, and gathers what they show.

use std::time::Duration;

use mimic_judge::class::Occasion;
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

#[derive(Clone, Copy, PartialEq)]
pub enum Turned {
    Pressed,
    Scrolled,
}

impl<B: Browser> Tab<B> {
    /// Presses something that no step names, such as a list's "Next".
    pub async fn press(&mut self, handle: Handle) -> Outcome<bool> {
        if let Some(why) = self.policy.blocks(&self.url) {
            return Err(self.stray(why));
        }
        self.heed_veto(Some(("press", &self.url.clone()))).await?;
        let request =
            PageRequest::Aim { handle, purpose: Purpose::Click, entered: Vec::new(), writes: false };
        let Some(PageReply::Aim(Aim::Ready { x, y })) = self.ask_this(request).await? else {
            return Ok(false);
        };
        Ok(self.input(&Act::Click, (x, y), true, Vec::new()).await? == Landing::Arrived)
    }

    /// `None` if there was nowhere to go.
    pub async fn turn(&mut self, target: &Target, forward: bool) -> Outcome<Option<Turned>> {
        let target = Box::new(target.clone());
        let PageReply::Pager(Some(Pager { handle, list })) =
            self.ask(PageRequest::Pager { target: target.clone(), forward }).await?
        else {
            return Ok(None);
        };
        let activity = std::mem::replace(&mut self.guard.activity, Activity::of(Occasion::Search));
        let mut turned = match handle {
            Some(handle) => self.press(handle).await?,
            None => true,
        };
        let mut patience = Patience::new();
        while turned {
            self.heed_stop()?;
            let outlook = self.outlook().await?;
            let PageReply::List(now) = self.ask(PageRequest::List { target: target.clone() }).await? else {
                break;
            };
            if now != list && !now.is_empty() && !patience.is_busy(self, outlook.busy) {
                break;
            }
            if patience.quiet(self, outlook.busy) >= if handle.is_some() { RECORD } else { SCROLLED } {
                turned = handle.is_none();
                break;
            }
            self.change(outlook.at, 30).await?;
        }
        self.guard.activity = activity;
        Ok(turned.then_some(handle.map_or(Turned::Scrolled, |_| Turned::Pressed)))
    }

    pub async fn rewind(&mut self, list: &Target) -> Outcome<()> {
        for _ in 0..MAX_PAGES {
            if self.turn(list, false).await?.is_none() {
                break;
            }
        }
        Ok(())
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
    last: Option<(usize, Turned)>,
    pub pages: usize,
}

impl Gathered {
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
        self.last = tab.turn(list, true).await?.map(|turned| (count, turned));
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
            Some((before, Turned::Pressed)) => Some(before).filter(overlaps).unwrap_or_default(),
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
