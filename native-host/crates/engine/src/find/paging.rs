//! Makes sure of a record in a list that doesn't show all of itself at once.

use std::collections::HashMap;

use mimic_shared::protocol::list::Way;
use mimic_shared::protocol::page::{Found, Look, PageRequest, Pager};
use mimic_shared::workflow::{Action, Step, StepId, Target};

use super::ambiguous;
use super::census::{Census, Counted, is_record};
use crate::browser::Browser;
use crate::heal::Sought;
use crate::page::list::{self, MAX_PAGES, PageTurn};
use crate::page::{Wear, wait};
use crate::row::{Plan, Row};
use crate::step::prefetch;
use crate::stop::{ControlMissing, RecordAmbiguous, RecordMissing, Result, Searched, Stop, Unread};
use crate::timeouts;

fn is_same_record(a: &Found, b: &Found) -> bool {
    is_record(a, &b.record_text, &b.references) && is_record(b, &a.record_text, &a.references)
}

/// What the page said before its list was turned is no news afterwards.
async fn follow<B: Browser>(row: &mut Row<'_, B>, target: &Target, pager: Option<Pager>) -> Result<PageTurn> {
    let mark = row.tab.mark();
    let turn = list::follow(row.tab, target, pager).await?;
    if matches!(turn, PageTurn::Paged | PageTurn::Grown) {
        row.set_mark(mark);
    }
    let mut later_picks = row.plan.steps().iter().filter(|step| step.picks_record()).skip(1);
    let is_of_values = later_picks.any(|step| step.action.targets().any(|own| own.records == target.records));
    if turn.moved() && !is_of_values {
        row.tab.note_wear(Wear::Turned);
    }
    Ok(turn)
}

/// Turns or scrolls the list, and says whether there was anywhere to go.
async fn turn<B: Browser>(row: &mut Row<'_, B>, target: &Target, forward: bool) -> Result<bool> {
    let pager = list::pager(row.tab, target, forward).await?;
    Ok(follow(row, target, pager).await?.moved())
}

/// How far the search for a record has come through its list.
#[derive(Default)]
pub struct Paging {
    pages: usize,
    /// The search began on a later page, and went back to the first.
    is_rewound: bool,
    /// The last move left none of the entries that were on show before it.
    is_new_page: bool,
    unread: Option<Unread>,
    /// What was typed last may still be on its way to the list, with no request to show it.
    may_narrow: bool,
    /// Whether one is to be taken on the way, for the rows to come.
    wants_census: bool,
    census: Option<Census>,
    /// How many of the moves have led to another page.
    turned: usize,
}

impl Paging {
    pub fn before(step: &Step, plan: &Plan, wants_census: bool) -> Self {
        let filters =
            |before: &Step| matches!(before.action, Action::Type { .. }) && before.expect.fetches.is_empty();
        Self { may_narrow: plan.before(step).is_some_and(filters), wants_census, ..Self::default() }
    }

    pub fn may_go_on(&self) -> bool {
        self.pages < MAX_PAGES
    }

    /// Shows a part of the list that the search hasn't seen, and says whether there was one.
    pub async fn go_on<B: Browser>(&mut self, row: &mut Row<'_, B>, target: &Target) -> Result<bool> {
        let pager = list::pager(row.tab, target, true).await?;
        if std::mem::take(&mut self.may_narrow)
            && pager.as_ref().is_some_and(|pager| matches!(pager.way, Some(Way::Press(_))))
        {
            wait::sleep(row.tab, timeouts::FILTER).await?;
            return Ok(true);
        }
        // A site may remember the page that the last row left it on.
        if self.pages == 0 && !self.is_rewound && pager.as_ref().is_some_and(|pager| pager.is_later_page) {
            (self.is_rewound, self.is_new_page) = (true, true);
            self.unread = list::rewind(row.tab, target).await?;
            return Ok(true);
        }
        if self.pages == 0 {
            // A list that has been scrolled by now may have dropped its first entries.
            let has_pages = matches!(pager, Some(Pager { way: Some(Way::Press(_) | Way::Choose(..)), .. }));
            self.census = (self.wants_census && has_pages).then(|| Census::begin(row, target));
            self.count(row, target).await?;
        }
        let turn = follow(row, target, pager).await?;
        self.is_new_page = turn == PageTurn::Paged;
        self.pages += usize::from(turn.moved());
        self.turned += usize::from(self.is_new_page);
        if turn.moved() {
            self.count(row, target).await?;
        }
        if let PageTurn::Stuck(why) = &turn {
            self.unread = Some(why.clone());
        } else if !self.is_rewound {
            self.unread = None;
        }
        Ok(turn.moved())
    }

    async fn count<B: Browser>(&mut self, row: &mut Row<'_, B>, target: &Target) -> Result<()> {
        if let Some(census) = self.census.take() {
            self.census = census.count(row, target, self.turned).await?;
        }
        Ok(())
    }

    /// `record` is as in `Look::RecordMissing`.
    pub fn missing<B>(&self, row: &Row<'_, B>, key: String, record: usize) -> RecordMissing {
        let searched = match (self.unread.clone(), self.pages) {
            (Some(why), _) if record == 0 => return RecordMissing::ListUnread { key, why },
            (_, 0) => Searched::OnePage,
            (_, MAX_PAGES) => Searched::TooManyPages,
            _ => Searched::AllPages,
        };
        RecordMissing::NotListed { key, searched, says: row.page_says() }
    }
}

/// A name can stand again on a later page, so the rest of the list is read before a match by name counts.
#[derive(Default)]
pub struct Namesakes {
    /// The records of the row in hand that were found to have none.
    sole: Vec<String>,
    /// By step, the last whole reading of its list.
    censuses: HashMap<StepId, Census>,
}

impl Namesakes {
    pub fn begin_row(&mut self) {
        self.sole.clear();
    }

    /// The row's record, if an earlier row's reading showed it to have none.
    pub fn counted<B>(&self, row: &Row<'_, B>, Sought { step, target }: Sought<'_>) -> Option<Counted> {
        self.censuses.get(&step.id)?.sole(target, row.plan.values())
    }

    pub async fn rule_out<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        sought: Sought<'_>,
        found: Found,
        paging: Paging,
    ) -> Result<Found> {
        let (before, last_input) = (row.tab.mark(), row.tab.network.last_input());
        let result = self.read_on(row, sought, found, paging).await;
        // A late answer to a search draws the same record anew, under other ids. Only a namesake is there twice again.
        let only_scrolled = row.tab.network.last_input() == last_input && !row.tab.has_loaded_since(before);
        if !only_scrolled || !matches!(result, Err(Stop::RecordAmbiguous(_))) {
            return result;
        }
        wait::for_rest(row.tab, timeouts::RENDER).await?;
        list::rewind(row.tab, sought.target).await?;
        for _ in 0..MAX_PAGES {
            match row.look(sought.target, &sought.step.identity).await?.look {
                Look::Found(found) => return self.read_on(row, sought, *found, Paging::default()).await,
                Look::RecordMissing { .. } if turn(row, sought.target, true).await? => {}
                _ => break,
            }
        }
        result
    }

    async fn read_on<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        Sought { step, target }: Sought<'_>,
        found: Found,
        mut paging: Paging,
    ) -> Result<Found> {
        if !target.goes_by_name(row.plan.values()) || self.sole.contains(&found.record_text) {
            return Ok(found);
        }
        if self.counted(row, Sought { step, target }).is_some_and(|counted| counted.is(&found)) {
            self.sole.push(found.record_text.clone());
            return Ok(found);
        }
        let way_on = PageRequest::Pager { target: Box::new(target.clone()), forward: true };
        let about = prefetch::about_found(row, step).into_iter().map(|question| question.about(found.handle));
        row.tab.prefetch(std::iter::once(way_on).chain(about).collect()).await?;
        let (mut pages, url) = (0, row.tab.loadable_url().to_owned());
        // Namesakes may read the same in everything, and differ only in the page that they are on.
        let (mut pages_with_match, was_rewound) = (1, paging.is_rewound);
        while paging.go_on(row, target).await? {
            if pages == 0 && paging.is_rewound && !was_rewound {
                pages_with_match = 0;
            }
            pages += 1;
            match row.look(target, &step.identity).await?.look {
                Look::Found(other) if paging.is_new_page || !is_same_record(&found, &other) => {
                    pages_with_match += 1;
                    if pages_with_match > 1 || !is_same_record(&found, &other) {
                        return Err(ambiguous(target, 0, 2, row.plan.values()));
                    }
                }
                Look::RecordAmbiguous { record, count } => {
                    return Err(ambiguous(target, record, count, row.plan.values()));
                }
                _ if pages >= MAX_PAGES => return Err(RecordAmbiguous::LongList.into()),
                _ => {}
            }
        }
        if let Some(why) = paging.unread {
            return Err(RecordAmbiguous::ListUnread(why).into());
        }
        self.sole.push(found.record_text.clone());
        self.censuses.extend(paging.census.map(|census| (step.id, census)));
        if pages == 0 {
            return Ok(found);
        }
        if row.tab.url() != url && row.tab.own_address().is_some() && target.frame.is_none() {
            row.tab.load(&url).await?;
            wait::for_rest(row.tab, timeouts::RENDER / 8).await?;
        }
        for _ in 0..=pages * 2 {
            match row.found(target, &step.identity).await? {
                Some(again) if is_same_record(&found, &again) => return Ok(again),
                _ if !turn(row, target, false).await? => break,
                _ => {}
            }
        }
        Err(ControlMissing::LostPlace.into())
    }
}
