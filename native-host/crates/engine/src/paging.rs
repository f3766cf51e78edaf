//! Makes sure of a record in a list that doesn't show all of itself at once.

use super::seek::DRAWN;
use mimic_shared::protocol::page::{Found, Look, PageRequest, Pager};
use mimic_shared::run::Reason;
use mimic_shared::workflow::{Step, Target};

use super::halt::{Halt, Outcome};
use super::pages::{MAX_PAGES, Turn};
use super::row::Replay;
use crate::browser::Browser;

fn same_record(a: &Found, b: &Found) -> bool {
    let ids = |found: &Found| {
        found
            .references
            .clone()
            .into_iter()
            .filter(|(place, _)| !place.starts_with("page"))
            .collect::<Vec<_>>()
    };
    a.record_text == b.record_text && ids(a) == ids(b)
}

/// How far the search for a record has come through its list.
#[derive(Default)]
pub struct Progress {
    pub pages: usize,
    /// The search began on a later page, and went back to the first.
    rewound: bool,
    /// The last move left none of the entries that were on show before it.
    is_new_page: bool,
    /// Why a part of the list wasn't read.
    pub unread: Option<String>,
}

fn unproven(why: &str) -> Halt {
    Halt::new(
        Reason::RecordAmbiguous,
        format!(
            "{why} Another record there may have the same name. Teach Mimic to search first, or add a column with an id or an e-mail address."
        ),
    )
}

impl<B: Browser> Replay<'_, B> {
    /// Turns or scrolls the list, and says whether there was anywhere to go.
    pub async fn turn(&mut self, target: &Target, forward: bool) -> Outcome<bool> {
        let pager = self.tab.pager(target, forward).await?;
        Ok(self.follow(target, pager).await?.moved())
    }

    async fn follow(&mut self, target: &Target, pager: Option<Pager>) -> Outcome<Turn> {
        let mark = self.tab.mark();
        let turn = self.tab.follow(target, pager).await?;
        if matches!(turn, Turn::Paged | Turn::Grown) {
            self.mark = mark;
        }
        Ok(turn)
    }

    /// Shows a part of the list that the search hasn't seen, and says whether there was one.
    pub async fn search_on(&mut self, target: &Target, progress: &mut Progress) -> Outcome<bool> {
        let pager = self.tab.pager(target, true).await?;
        // A site may remember the page that the last row left it on.
        if progress.pages == 0 && !progress.rewound && pager.as_ref().is_some_and(|pager| pager.is_later_page)
        {
            (progress.rewound, progress.is_new_page) = (true, true);
            progress.unread = self.tab.rewind(target).await?;
            return Ok(true);
        }
        let turn = self.follow(target, pager).await?;
        progress.is_new_page = turn == Turn::Paged;
        progress.pages += usize::from(turn.moved());
        if let Turn::Stuck(why) = &turn {
            progress.unread = Some(why.clone());
        } else if !progress.rewound {
            progress.unread = None;
        }
        Ok(turn.moved())
    }

    /// A name can stand again on a later page, so the rest of the list is read before a match by name counts.
    pub async fn rule_out_namesakes(
        &mut self,
        step: &Step,
        target: &Target,
        found: Found,
        progress: Progress,
    ) -> Outcome<Found> {
        let (before, pressed) = (self.tab.mark(), self.tab.flights.prompted);
        let outcome = self.read_on(step, target, found, progress).await;
        // A late answer to a search draws the same record anew, under other ids. Only a namesake is there twice again.
        let only_scrolled = self.tab.flights.prompted == pressed && self.tab.documents == before.documents;
        if !only_scrolled || !outcome.as_ref().is_err_and(|halt| halt.reason == Reason::RecordAmbiguous) {
            return outcome;
        }
        self.tab.settle(DRAWN).await?;
        self.tab.rewind(target).await?;
        for _ in 0..MAX_PAGES {
            match self.look(target, &step.identity).await?.0 {
                Look::Found(found) => return self.read_on(step, target, *found, Progress::default()).await,
                Look::RecordMissing { .. } if self.turn(target, true).await? => {}
                _ => break,
            }
        }
        outcome
    }

    /// Whether nothing in the target's key sets it apart from a namesake.
    pub fn goes_by_name(&self, target: &Target) -> bool {
        target.records.first().is_some_and(|key| !key.is_distinctive(&self.values))
            && target.key_inputs().next().is_some()
    }

    async fn read_on(
        &mut self,
        step: &Step,
        target: &Target,
        found: Found,
        mut progress: Progress,
    ) -> Outcome<Found> {
        if !self.goes_by_name(target) || self.sole.contains(&found.record_text) {
            return Ok(found);
        }
        let way_on = PageRequest::Pager { target: Box::new(target.clone()), forward: true };
        let about = self.about_found(step).into_iter().map(|question| question.about(found.handle));
        self.tab.foresee(std::iter::once(way_on).chain(about).collect()).await?;
        let (mut pages, url) = (0, self.tab.loadable.clone());
        // Namesakes may read the same in everything, and differ only in the page that they are on.
        let (mut pages_with_match, was_rewound) = (1, progress.rewound);
        while self.search_on(target, &mut progress).await? {
            if pages == 0 && progress.rewound && !was_rewound {
                pages_with_match = 0;
            }
            pages += 1;
            match self.look(target, &step.identity).await?.0 {
                Look::Found(other) if progress.is_new_page || !same_record(&found, &other) => {
                    pages_with_match += 1;
                    if pages_with_match > 1 || !same_record(&found, &other) {
                        return Err(self.ambiguous(target, 0, 2));
                    }
                }
                Look::RecordAmbiguous { record, count } => return Err(self.ambiguous(target, record, count)),
                _ if pages >= MAX_PAGES => {
                    let message = format!(
                        "The list has over {MAX_PAGES} pages, too many to rule out a namesake. Teach Mimic \
                         to search first."
                    );
                    return Err(Halt::new(Reason::RecordAmbiguous, message));
                }
                _ => {}
            }
        }
        if let Some(why) = progress.unread {
            return Err(unproven(&why));
        }
        self.sole.push(found.record_text.clone());
        if pages == 0 {
            return Ok(found);
        }
        if self.tab.url != url && self.tab.url == self.tab.loadable && target.frame.is_none() {
            self.tab.load(&url).await?;
            self.tab.settle(DRAWN / 8).await?;
        }
        for _ in 0..=pages * 2 {
            match self.look(target, &step.identity).await?.0 {
                Look::Found(again) if same_record(&found, &again) => return Ok(*again),
                _ if !self.turn(target, false).await? => break,
                _ => {}
            }
        }
        Err(Halt::lost_place())
    }
}
