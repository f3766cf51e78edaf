//! Business outcomes: messages that the user has given a meaning.

use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::run::Reason;
use mimic_shared::trace::Tone;
use mimic_shared::workflow::{Frame, NamedOutcome, RequestShape, Statement, Step, Write};

use super::halt::{Halt, Outcome};
use super::row::Replay;
use super::seek::DRAWN;
use super::write::Fate;
use crate::browser::Browser;
use mimic_judge::route;

/// An outcome, and the page's own words for it.
pub type Met = (NamedOutcome, String);

impl<B: Browser> Replay<'_, B> {
    /// For each, the words of the tab's page, or else of the frame, which is entered afterwards.
    pub async fn stated(
        &mut self,
        statements: &[Statement],
        frame: Option<&Frame>,
    ) -> Outcome<Vec<Option<String>>> {
        let mut all = vec![None; statements.len()];
        for place in std::iter::once(None).chain(frame.map(Some)) {
            self.tab.enter(place).await?;
            let request =
                PageRequest::States { statements: statements.to_vec(), values: self.values.clone() };
            if let PageReply::Stated(said) = self.tab.ask(request).await? {
                all = all.into_iter().zip(said).map(|(known, said)| known.or(said)).collect();
            }
        }
        Ok(all)
    }

    /// The outcomes that the page states, in the workflow's order.
    async fn on_page(&mut self, frame: Option<&Frame>) -> Outcome<Vec<Met>> {
        let outcomes = self.workflow.outcomes.clone();
        if outcomes.is_empty() || self.tab.broken.is_some() {
            return Ok(Vec::new());
        }
        let statements: Vec<_> =
            outcomes.iter().map(|outcome| Statement { text: outcome.message.clone(), place: None }).collect();
        Ok(outcomes
            .into_iter()
            .zip(self.stated(&statements, frame).await?)
            .filter_map(|(outcome, said)| Some((outcome, said?)))
            .collect())
    }

    /// What a page that is about no record says already was left by another row, or is always there.
    pub async fn note_standing_messages(&mut self) -> Outcome<()> {
        let stated =
            if self.workflow.start.path.is_bound() { Vec::new() } else { self.on_page(None).await? };
        self.standing = stated
            .into_iter()
            .filter(|(outcome, _)| !outcome.stops)
            .map(|(outcome, _)| outcome.name)
            .collect();
        Ok(())
    }

    async fn newly_stated(&mut self, frame: Option<&Frame>) -> Outcome<Option<Met>> {
        let stated = self.on_page(frame).await?;
        self.standing.retain(|name| stated.iter().any(|(outcome, _)| outcome.name == *name));
        // A toast or an alert may have gone again.
        let passing = || {
            self.news()
                .into_iter()
                .filter(|text| text.tone != Tone::Plain && self.tab.flights.prompted > 0)
                .find_map(|text| {
                    let outcome = self.workflow.outcomes.iter().find(|outcome| {
                        !self.standing.contains(&outcome.name)
                            && outcome.message.matches_wording(&text.text, &self.values)
                    })?;
                    Some((outcome.clone(), text.text))
                })
        };
        Ok(stated.into_iter().find(|(outcome, _)| !self.standing.contains(&outcome.name)).or_else(passing))
    }

    fn meet(&mut self, met: Met) -> Halt {
        let halt = Halt::new(Reason::Rejected, format!("The site says: {}", met.1));
        self.met = Some(met);
        halt
    }

    /// Ends a row that has written nothing, if the page at rest states an outcome. `other` is what it shows in place of the record.
    pub async fn heed_outcomes(&mut self, frame: Option<&Frame>, other: Option<&str>) -> Outcome<()> {
        if self.workflow.outcomes.is_empty()
            || !self.written.is_empty()
            || self.newly_stated(frame).await?.is_none()
        {
            return Ok(());
        }
        self.tab.settle(DRAWN / 2).await?;
        let met = self
            .newly_stated(frame)
            .await?
            .filter(|(outcome, said)| outcome.stops || other.is_none_or(|other| other == said));
        met.map_or(Ok(()), |met| Err(self.meet(met)))
    }

    fn was_led_on_as_demonstrated(&self, write: &Write) -> bool {
        let led = |shape: &RequestShape| {
            self.tab.flights.since(self.mark.flights).iter().any(|flight| {
                route::matches(&shape.route, &flight.request, &self.tab.guard.origins)
                    && flight.answer().is_led_on(shape, &self.values)
            })
        };
        write.requests.iter().any(led)
    }

    /// A site may answer as it did in the demonstration, and say something else.
    pub async fn with_outcome(&mut self, step: &Step, write: &Write, fate: Fate) -> Outcome<Fate> {
        let is_garbled = self.tab.flights.since(self.mark.flights).iter().any(|flight| {
            self.tab.guard.is_write_route(&flight.request) && flight.status.is_none_or(|status| status >= 500)
        });
        let may_tell = match &fate {
            Fate::Saved(_) => true,
            Fate::NotSaved(halt) => halt.reason == Reason::Rejected,
            Fate::Unknown(halt) | Fate::Spoiled(halt) => {
                halt.reason == Reason::Unconfirmed && !is_garbled && write.requests.len() < 2
            }
        };
        if self.workflow.outcomes.is_empty() || !may_tell {
            return Ok(fate);
        }
        let Some(met) =
            self.newly_stated(step.action.target().and_then(|target| target.frame.as_ref())).await?
        else {
            return Ok(fate);
        };
        let is_confirmed = self
            .tab
            .messages(self.mark)
            .confirmation(write, &self.values)
            .is_some_and(|text| text.text != met.1);
        Ok(match fate {
            // The row is saved, and the message is about what comes after it.
            Fate::Saved(_) if is_confirmed => {
                self.last_straw = met.0.stops.then(|| format!("The site says: {}", met.1));
                fate
            }
            // A row that stays to do is sent again, so the site must not have taken it.
            _ if met.0.stops
                && (matches!(fate, Fate::Saved(_)) || self.was_led_on_as_demonstrated(write)) =>
            {
                Fate::Spoiled(Halt { reason: Reason::Unconfirmed, ..self.meet(met) })
            }
            _ => Fate::NotSaved(self.meet(met)),
        })
    }
}
