//! Spares a row the loading of its first page, where the page that the last row left is as good.
//!
//! The first two rows load it, and show what it is like. A later row goes on in a page that is just the same. If it
//! then meets trouble that it doesn't meet after loading, every row of the workflow loads its page from then on.

mod sample;
mod suitability;
mod trust;

use mimic_judge::leftover::Precedents;
use mimic_shared::protocol::page::Handle;
use mimic_shared::request::Request;
use mimic_shared::run::Reason;
use mimic_shared::workflow::{Condition, Step, Target};
use tokio::time::Instant;

use crate::browser::Browser;
use crate::handover::Person;
use crate::page::wait::{self, Wait, Wake};
use crate::page::{Mark, Wear};
use crate::policy::Ruling;
use crate::row::turns::Turn;
use crate::row::{Reuse, Row, policy};
use crate::stop::{RecordMissing, Result, Stop};
use crate::timeouts;
use sample::{FreshPages, Sample};
use trust::Trust;

/// So many rows at most go on in one document, since apps leak memory.
const MOST_ROWS: usize = 500;

/// The steps that a row takes, by their places and passes.
type Course = Vec<(usize, usize)>;

/// How an attempt began.
struct Attempt {
    course: Course,
    /// Where the tab stood on its first page.
    mark: Mark,
    /// How often a person had had the tab.
    loans: usize,
    /// For how many rows running the page has been reused.
    reuses: usize,
    is_in_same_document: bool,
}

/// What the last row left, if it was done.
struct Left {
    by: Attempt,
    at: Instant,
    write: Option<Request>,
    read: Vec<Handle>,
}

#[derive(Default)]
pub struct FirstPage {
    trust: Option<Trust>,
    fresh: FreshPages,
    /// The writes of the latest two rows that loaded it.
    fresh_writes: Vec<(Course, Request)>,
    attempt: Option<Attempt>,
    left: Option<Left>,
    /// Why the row in hand stopped on a reused page.
    suspicion: Option<Reason>,
}

/// The steps that every row takes, of those that this one does.
fn usual<'a, B>(row: &'a Row<'_, B>, turns: &'a [Turn]) -> impl Iterator<Item = &'a Step> {
    let steps = turns.iter().map(|turn| &row.plan.steps()[turn.index]);
    steps.filter(|step| !step.signs_in() && !step.when.contains(&Condition::Once))
}

fn course(turns: &[Turn]) -> Course {
    turns.iter().map(|turn| (turn.index, turn.pass)).collect()
}

impl FirstPage {
    /// The control that the row begins with, unless every row must load its page.
    fn first_control<B>(&mut self, row: &Row<'_, B>, turns: &[Turn]) -> Option<Target> {
        let is_batch = row.run.job().rows.len() > 2 && !row.run.options().here && !row.run.options().dry_run;
        let first = usual(row, turns).next()?.action.target().filter(|target| target.frame.is_none())?;
        let is_suitable = is_batch && suitability::for_new_page(row.plan.workflow());
        (is_suitable && *self.trust.get_or_insert_with(|| Trust::recall(row)) != Trust::Lost)
            .then(|| first.clone())
    }

    fn is_proven(&self) -> bool {
        self.trust == Some(Trust::Proven)
    }

    fn conclude<B>(&mut self, row: &Row<'_, B>, trust: Trust) {
        if self.trust.replace(trust) != Some(trust) {
            tracing::debug!(?trust, "Reusing the page");
            trust.keep(row);
        }
    }

    /// How the row can go on in the page that is there, if it can. `start` is the address that it would load.
    pub async fn reuse<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &Person,
        turns: &[Turn],
        start: &str,
    ) -> Result<Option<Reuse>> {
        // The row begins again only to see whether its write was stored.
        if self.attempt.take().is_some_and(|attempt| attempt.reuses > 0) && !row.writes.are_none() {
            self.conclude(row, Trust::Lost);
        }
        let is_intact = |left: &Left| {
            left.at.elapsed() < timeouts::STALE_PAGE
                && left.by.loans == person.loans()
                && left.by.reuses < MOST_ROWS
                && row.tab.has_debugger()
        };
        let left = self.left.take().filter(|left| is_intact(left) && self.fresh.are_known());
        let Some((left, first)) = left.zip(self.first_control(row, turns)) else { return Ok(None) };
        let reuse = self.way_on(row, turns, &first, &left, start).await;
        let reuse = reuse.or_else(|stop| if stop.ends_work() { Err(stop) } else { Ok(None) })?;
        tracing::debug!(is_reused = reuse.is_some(), wear = ?row.tab.wear(), "The last row's page");
        self.attempt = reuse.as_ref().map(|reuse| Attempt {
            course: course(turns),
            mark: row.tab.mark(),
            reuses: left.by.reuses + 1,
            is_in_same_document: matches!(reuse, Reuse::SameDocument(_)),
            ..left.by
        });
        Ok(reuse)
    }

    async fn way_on<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        turns: &[Turn],
        first: &Target,
        left: &Left,
        start: &str,
    ) -> Result<Option<Reuse>> {
        let steps: Vec<&Step> = usual(row, turns).take(2).collect();
        let leaves = suitability::leaves_page(steps[0], steps.get(1).copied());
        let is_new = row.tab.wear() == Wear::Untouched && row.tab.has_loaded_since(left.by.mark);
        let now = if leaves || is_new { Sample::take(row, first).await? } else { None };
        let serves = now.is_some_and(|Sample { url, state }| {
            let leads_alike =
                state.destination.is_some() && self.fresh.all(|fresh| fresh.destination == state.destination);
            let looks_alike = self.fresh.are_at(&url)
                && self.fresh.all(|fresh| (fresh.fields, fresh.marks) == (state.fields, state.marks));
            (leaves && leads_alike) || (is_new && looks_alike)
        });
        if serves || is_new {
            return Ok((serves && policy::page_ruling(row) == Ruling::Safe).then_some(Reuse::NewPage));
        }
        self.same_document(row, turns, first, left, start).await
    }

    async fn same_document<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        turns: &[Turn],
        first: &Target,
        left: &Left,
        start: &str,
    ) -> Result<Option<Reuse>> {
        let workflow = row.plan.workflow().clone();
        let precedents = match (&self.fresh_writes[..], left.write.clone()) {
            ([(a, one), (b, other)], Some(last)) if [a, b] == [&left.by.course; 2] => {
                Some(Box::new(Precedents {
                    fresh: [one.clone(), other.clone()],
                    last,
                    edits_record: workflow.edits_stored_record(),
                }))
            }
            _ => None,
        };
        // A row that takes the same steps sets again all that the last one set.
        if left.by.course != course(turns)
            || row.tab.wear() == Wear::Turned
            || precedents.is_some() != workflow.writes()
            || !suitability::for_same_document(&workflow)
        {
            return Ok(None);
        }
        let mut is_fresh = self.becomes_fresh(row, first, left, start).await?;
        if is_fresh && !self.is_proven() {
            let before = row.tab.mark();
            wait::stoppably(row.tab, timeouts::SELF_RELOAD.saturating_sub(left.at.elapsed())).await?;
            is_fresh = !row.tab.has_loaded_since(before) && self.is_fresh(row, first, left).await?;
        }
        if !is_fresh && !self.is_proven() {
            self.conclude(row, Trust::Lost);
        }
        Ok(is_fresh.then_some(Reuse::SameDocument(precedents)))
    }

    /// Gives the page time to return to its start, and takes its own link there if it doesn't.
    async fn becomes_fresh<B: Browser>(
        &self,
        row: &mut Row<'_, B>,
        first: &Target,
        left: &Left,
        start: &str,
    ) -> Result<bool> {
        let (mut wait, mut may_follow_link) = (Wait::new(), true);
        while wait.elapsed() < timeouts::SETTLE {
            if !row.tab.is_fetching() {
                if self.is_fresh(row, first, left).await? {
                    return Ok(true);
                }
                let is_elsewhere = !self.fresh.are_at(row.tab.url());
                if is_elsewhere && may_follow_link && sample::follow_link(row, start).await? {
                    may_follow_link = false;
                    wait.restart();
                } else if wait.quiet(row.tab, false) >= timeouts::RENDER {
                    break;
                }
            }
            wait.pause(row.tab, Wake::Event).await?;
        }
        Ok(false)
    }

    async fn is_fresh<B: Browser>(&self, row: &mut Row<'_, B>, first: &Target, left: &Left) -> Result<bool> {
        let now = Sample::take(row, first).await?;
        Ok(now.is_some_and(|now| self.fresh.are_at(&now.url) && self.fresh.all(|fresh| fresh == now.state))
            && !row.tab.is_fetching()
            && row.tab.gate.unasked.is_empty()
            // Where the last row's value still stands, it could be taken for this one's.
            && !sample::has_any(row, &left.read).await?)
    }

    /// The row has loaded its first page.
    pub async fn note_loaded<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &Person,
        turns: &[Turn],
    ) -> Result<()> {
        let Some(first) = self.first_control(row, turns) else { return Ok(()) };
        if self.fresh.want_more() {
            self.fresh.add(Sample::of_fresh_page(row, &first).await?);
        }
        let (course, mark, loans) = (course(turns), row.tab.mark(), person.loans());
        self.attempt = Some(Attempt { course, mark, loans, reuses: 0, is_in_same_document: false });
        Ok(())
    }

    /// Whether the row starts over on a page that is loaded for it.
    pub fn grants_retry<B>(&mut self, row: &Row<'_, B>, stop: &Stop) -> bool {
        let is_in_same_document = self.attempt.as_ref().is_some_and(|attempt| attempt.is_in_same_document);
        let is_rows_own = match stop {
            Stop::InvalidInput(_) | Stop::Repeat(_) | Stop::Storage(_) => true,
            Stop::Refused(_) => self.is_proven() || !is_in_same_document,
            Stop::RecordMissing(RecordMissing::NotListed { .. }) | Stop::RecordAmbiguous(_) => {
                self.is_proven() && row.tab.network.has_answer()
            }
            _ => stop.ends_work(),
        };
        let is_granted = row.may_blame_page() && !is_rows_own;
        // What a person has done to the page says nothing against reusing it.
        if is_granted && stop.reason() != Reason::NeedsPerson {
            tracing::debug!(reason = ?stop.reason(), "The reused page may be at fault");
            self.suspicion = Some(stop.reason());
        }
        is_granted
    }

    /// `stop` is how the row ended, unless it was done.
    pub fn end_row<B>(&mut self, row: &Row<'_, B>, stop: Option<&Stop>) {
        let attempt = self.attempt.take();
        let was_reused = attempt.as_ref().is_some_and(|attempt| attempt.reuses > 0);
        let is_to_blame = |suspicion| stop.is_none_or(|stop| stop.reason() != suspicion && !stop.ends_work());
        let is_left_in_doubt = was_reused && stop.is_some() && !row.writes.are_none();
        if self.suspicion.take().is_some_and(is_to_blame) || is_left_in_doubt {
            self.conclude(row, Trust::Lost);
        } else if was_reused && stop.is_none() {
            self.conclude(row, Trust::Proven);
        }
        let Some(by) = attempt.filter(|_| stop.is_none()) else { return };
        let write = row.tab.gate.last_write().cloned();
        if !was_reused {
            self.fresh_writes.drain(..self.fresh_writes.len().saturating_sub(1));
            self.fresh_writes.extend(write.clone().map(|write| (by.course.clone(), write)));
        }
        self.left = Some(Left { by, at: Instant::now(), write, read: row.form.read().to_vec() });
    }
}
