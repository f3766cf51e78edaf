//! Makes sure of a record in a list that doesn't show all of itself at once.

use super::seek::DRAWN;
use mimic_shared::protocol::page::{Found, Look, PageRequest};
use mimic_shared::run::Reason;
use mimic_shared::workflow::{Step, Target};

use super::halt::{Halt, Outcome};
use super::pages::{MAX_PAGES, Turned};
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

impl<B: Browser> Replay<'_, B> {
    /// Turns or scrolls the list, and says whether there was anywhere to go.
    pub async fn turn(&mut self, target: &Target, forward: bool) -> Outcome<bool> {
        let mark = self.tab.mark();
        let turned = self.tab.turn(target, forward).await?;
        if turned == Some(Turned::Pressed) {
            self.mark = mark;
        }
        Ok(turned.is_some())
    }

    /// A name can stand again on a later page, so the rest of the list is read before a match by name counts.
    pub async fn rule_out_namesakes(&mut self, step: &Step, target: &Target, found: Found) -> Outcome<Found> {
        let (before, pressed) = (self.tab.mark(), self.tab.flights.prompted);
        let outcome = self.read_on(step, target, found).await;
        // A late answer to a search draws the same record anew, under other ids. Only a namesake is there twice again.
        let only_scrolled = self.tab.flights.prompted == pressed && self.tab.documents == before.documents;
        if !only_scrolled || !outcome.as_ref().is_err_and(|halt| halt.reason == Reason::RecordAmbiguous) {
            return outcome;
        }
        self.tab.settle(DRAWN).await?;
        self.tab.rewind(target).await?;
        for _ in 0..MAX_PAGES {
            match self.look(target, &step.identity).await?.0 {
                Look::Found(found) => return self.read_on(step, target, *found).await,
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

    async fn read_on(&mut self, step: &Step, target: &Target, found: Found) -> Outcome<Found> {
        if !self.goes_by_name(target) || self.sole.contains(&found.record_text) {
            return Ok(found);
        }
        let way_on = PageRequest::Pager { target: Box::new(target.clone()), forward: true };
        let about = self.about_found(step).into_iter().map(|question| question.about(found.handle));
        self.tab.foresee(std::iter::once(way_on).chain(about).collect()).await?;
        let (mut pages, url) = (0, self.tab.loadable.clone());
        while self.turn(target, true).await? {
            pages += 1;
            match self.look(target, &step.identity).await?.0 {
                Look::Found(other) if !same_record(&found, &other) => {
                    return Err(self.ambiguous(target, 0, 2));
                }
                Look::RecordAmbiguous { record, count } => return Err(self.ambiguous(target, record, count)),
                _ if pages == MAX_PAGES => {
                    let message = format!(
                        "The list has over {MAX_PAGES} pages, too many to rule out a namesake. Teach Mimic \
                         to search first."
                    );
                    return Err(Halt::new(Reason::RecordAmbiguous, message));
                }
                _ => {}
            }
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
