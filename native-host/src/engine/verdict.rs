//! Decides what became of a write, from the server's answer first and the page's word second.

use std::time::Duration;

use mimic_shared::run::{Evidence, Reason};
use mimic_shared::trace::Tone;
use mimic_shared::wording;
use mimic_shared::workflow::{RequestShape, Step, Write};
use tokio::time::Instant;

use super::confirmation::contradicted;
use super::expectation::Expectation;
use super::flights::Flight;
use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::row::Replay;
use super::seek::CONTROL;
use super::tab::{LIMIT, Tab};
use crate::browser::Browser;
use crate::route;

/// How long after a complaint, or a wrong request, the right request may still come.
pub const GRACE: Duration = Duration::from_millis(400);

pub enum Verdict {
    Accepted(Evidence),
    /// It is certain that nothing was stored.
    Refused(Halt),
    /// It may have been stored. Looking at the record could tell.
    Unknown(Halt),
    /// Something was stored that shouldn't have been, or only a part.
    Spoiled(Halt),
}

pub fn unknown(message: impl Into<String>) -> Verdict {
    Verdict::Unknown(Halt::new(Reason::Unconfirmed, message))
}

pub fn rejected(message: &str) -> Verdict {
    Verdict::Refused(Halt::new(Reason::Rejected, format!("The site refused it: {message}")))
}

/// The requests since the write's input that left the browser on this route.
fn sent<'a, B>(tab: &'a Tab<B>, since: usize, shape: &'a RequestShape) -> impl Iterator<Item = &'a Flight> {
    let flights = tab.flights.since(since).iter();
    flights.filter(|flight| {
        route::matches(&shape.route, &flight.request, &tab.guard.origins) && !flight.was_blocked()
    })
}

impl<B: Browser> Replay<'_, B> {
    pub async fn verdict(&mut self, step: &Step, write: &Write) -> Outcome<Verdict> {
        let verdict = if write.requests.is_empty() {
            self.by_page_alone(write).await?
        } else {
            self.by_answers(step, write).await?
        };
        let window = self.tab.guard.close();
        // The site may now need a second request to finish what the first began.
        let unfinished = window.strays.iter().find(|stray| {
            !wording::is_draft(stray) && wording::commits(stray.split_once(' ').map_or("", |(_, path)| path))
        });
        Ok(match (verdict, unfinished, window.mismatch) {
            (Verdict::Accepted(_), Some(stray), _) => unknown(format!(
                "The page also tried to send {stray}, which it didn't in the demonstration. Mimic stopped \
                 that."
            )),
            (verdict, ..) => verdict,
        })
    }

    fn expected(&self) -> Vec<Expectation> {
        self.tab.guard.window.as_ref().map(|window| window.expected.clone()).unwrap_or_default()
    }

    /// Whether each expected request has been released, or has been seen to leave past the guard.
    fn gone_out(&self) -> Vec<bool> {
        let armed = self.guarded && self.tab.has_debugger;
        let unheld = |expected: &Expectation| {
            sent(self.tab, self.mark.flights, &expected.shape)
                .any(|flight| !armed || flight.status.is_some() || flight.ended.is_some())
        };
        self.expected().iter().map(|expected| expected.released || unheld(expected)).collect()
    }

    async fn by_answers(&mut self, step: &Step, write: &Write) -> Outcome<Verdict> {
        let mut patience = Patience::new();
        let mut troubled: Option<Instant> = None;
        while self.gone_out().contains(&false) {
            let window = self.tab.guard.window.as_ref();
            let trouble = window.is_some_and(|window| window.mismatch.is_some())
                || self.complaint(write).is_some()
                || self.tab.refused_question.is_some()
                || self.tab.broken.is_some();
            troubled = troubled.or(trouble.then(Instant::now));
            let refused = sent_any_refusal(self.tab, self.mark.flights, write);
            if refused
                || troubled.is_some_and(|since| since.elapsed() > GRACE)
                || patience.quiet(self.tab, false) > CONTROL
            {
                break;
            }
            self.tab.hear(Instant::now() + Duration::from_millis(50)).await?;
        }
        let gone_out = self.gone_out();
        if !gone_out.contains(&true) {
            return self.nothing_sent(write, self.doubted().contains(&step.id)).await;
        }
        let mut accepted = 0;
        let mut reloaded = false;
        let expected = self.expected();
        for (expectation, _) in expected.iter().zip(&gone_out).filter(|(_, out)| **out) {
            let (shape, since) = (&expectation.shape, self.mark.flights);
            let alike = expected.iter().filter(|other| other.shape.route == shape.route).count();
            let settled = |tab: &Tab<B>| {
                sent(tab, since, shape)
                    .filter(|flight| flight.ended.is_some() || flight.redirect.is_some())
                    .count()
                    >= alike
            };
            self.tab.until(LIMIT, settled).await?;
            let flights: Vec<Flight> = sent(self.tab, since, shape).cloned().collect();
            let objection = match self.past_the_guard(step, &expected, expectation, &flights) {
                Some(spoiled) => Some(spoiled),
                None => self.objection(shape, &flights, write).await?,
            };
            match objection {
                Some(Verdict::Refused(halt))
                    if accepted > 0 || gone_out.iter().filter(|out| **out).count() > 1 =>
                {
                    return Ok(Verdict::Spoiled(halt));
                }
                Some(verdict) => return Ok(verdict),
                None => accepted += 1,
            }
            reloaded |= flights.iter().any(Flight::draws_page);
        }
        if accepted < expected.len() {
            return Ok(Verdict::Spoiled(Halt::new(
                Reason::Unconfirmed,
                "The page sent only a part of what it sent in the demonstration.",
            )));
        }
        self.by_page(step, write, reloaded).await
    }

    /// What the guard couldn't hold is compared afterwards.
    fn past_the_guard(
        &mut self,
        step: &Step,
        all: &[Expectation],
        expectation: &Expectation,
        flights: &[Flight],
    ) -> Option<Verdict> {
        if !expectation.released {
            self.shared.warn_once(
                "Mimic can't hold this site's requests before they leave, so it compares them afterwards.",
            );
        }
        let alike: Vec<&Expectation> =
            all.iter().filter(|other| other.shape.route == expectation.shape.route).collect();
        let left: Vec<&Flight> =
            flights.iter().filter(|flight| flight.status.is_some() || !expectation.released).collect();
        if !step.action.values().is_empty() || (expectation.released && left.len() <= alike.len()) {
            return None;
        }
        let differs = |flight: &&Flight| {
            alike.iter().map(|other| other.difference(&flight.request)).collect::<Option<Vec<_>>>()?.pop()
        };
        let halt = match left.iter().find_map(|flight| Some((&flight.request, differs(flight)?))) {
            Some((request, difference)) => {
                // What was meant to go out is not what did.
                let went = route::name_of(request);
                self.in_doubt.retain(|meant| *meant != expectation.describe());
                self.in_doubt.push(went);
                Halt::new(
                    Reason::GuardMismatch,
                    format!(
                        "The page sent something other than this row before Mimic could stop it: {difference}."
                    ),
                )
            }
            None if left.len() > alike.len() => {
                Halt::new(Reason::GuardMismatch, "The page sent this row twice before Mimic could stop it.")
            }
            None => return None,
        };
        Some(Verdict::Spoiled(halt))
    }

    async fn nothing_sent(&mut self, write: &Write, is_on_trial: bool) -> Outcome<Verdict> {
        let aborted =
            self.tab.until(Duration::from_secs(2), |tab| tab.aborting.is_empty()).await? && self.guarded;
        let window = self.tab.guard.window.as_ref();
        let stray = window.and_then(|window| {
            window.strays.iter().find(|stray| !wording::is_draft(stray)).or(window.strays.first())
        });
        let wrong = window
            .and_then(|window| window.mismatch.clone())
            .map(|difference| format!("something other than this row: {difference}"));
        // The page's complaint about an aborted request is no news.
        let complaint = self.complaint(write).filter(|text| {
            wrong.is_none()
                && (stray.is_none_or(|stray| wording::is_draft(stray))
                    || text.tone == Tone::Invalid
                        && !self.tab.flights.since(self.mark.flights).iter().any(Flight::was_blocked))
        });
        let wrong = wrong.or(stray.map(|stray| format!("{stray} instead of the demonstrated request")));
        Ok(match (complaint, wrong, self.tab.refused_question.take()) {
            (_, _, Some(question)) => Verdict::Refused(Halt::asked(&question)),
            (Some(complaint), ..) if aborted || !self.wrote_elsewhere() => rejected(&complaint.text),
            (_, Some(wrong), _) if aborted => Verdict::Refused(Halt::new(
                Reason::GuardMismatch,
                format!("The page tried to send {wrong}. Mimic stopped it."),
            )),
            (_, Some(wrong), _) => Verdict::Spoiled(Halt::new(
                Reason::GuardMismatch,
                format!("The page tried to send {wrong}, and it may have got out."),
            )),
            _ if aborted && self.tab.has_debugger && is_on_trial && !self.wrote_elsewhere() => {
                Verdict::Refused(Halt::new(Reason::GuardMismatch, "The page sent nothing."))
            }
            _ => unknown("The page didn't send what it sent in the demonstration."),
        })
    }

    pub fn wrote_elsewhere(&self) -> bool {
        let writes = |flight: &Flight| {
            !flight.was_blocked()
                && matches!(route::nature(&flight.request), route::Nature::Write | route::Nature::Unclear)
                && !self.tab.guard.is_read_route(&flight.request)
        };
        self.tab.frames > self.mark.frames || self.tab.flights.since(self.mark.flights).iter().any(writes)
    }

    /// What is wrong with the server's answer, if it isn't the demonstrated one.
    async fn objection(
        &mut self,
        shape: &RequestShape,
        flights: &[Flight],
        write: &Write,
    ) -> Outcome<Option<Verdict>> {
        let worst = flights
            .iter()
            .filter_map(|flight| Some((flight.status?, flight)))
            .max_by_key(|(status, _)| *status);
        let Some((status, flight)) = worst else {
            return Ok(Some(unknown("The request went out, but no answer came back.")));
        };
        let redirect = flight.redirect.as_deref().map(route::path_of);
        let as_demonstrated = flight.is_answered_as(shape);
        if status == 401 || (redirect.is_some_and(wording::signs_in) && !as_demonstrated) {
            self.shared.warn_once(
                "The site answered a save by asking to sign in. Mimic takes that to mean that it saved \
                 nothing.",
            );
            return Ok(Some(Verdict::Refused(Halt::signed_out())));
        }
        if status >= 500 || status == 408 {
            return Ok(Some(unknown(format!(
                "The server answered with the error {status}, so it may or may not have saved the row."
            ))));
        }
        if flight.error.is_some() && status < 400 && flight.draws_page() {
            return Ok(Some(unknown("The server's answer was cut off.")));
        }
        if let Some((message, partly)) = self.tab.declined.take() {
            let partly = partly && status < 400;
            return Ok(Some(if partly { contradicted(&message) } else { rejected(&message) }));
        }
        if as_demonstrated && status < 400 {
            return Ok(None);
        }
        let complaint = self.await_complaint(write).await?;
        Ok(Some(match complaint {
            Some(complaint) if redirect.is_none() || complaint.tone == Tone::Invalid => {
                rejected(&complaint.text)
            }
            None if status >= 400 => {
                rejected(&self.tab.explanation.take().unwrap_or_else(|| format!("it answered {status}.")))
            }
            _ if self.tab.outlook().await?.asks_to_sign_in => Verdict::Refused(Halt::signed_out()),
            complaint => {
                let says = complaint
                    .or_else(|| self.news().into_iter().find(|text| text.tone != Tone::Plain))
                    .map(|text| format!(" The page says: {}", text.text));
                unknown(format!(
                    "The server didn't answer as it did in the demonstration.{}",
                    says.unwrap_or_default()
                ))
            }
        }))
    }
}

/// Whether one of the write's requests has been turned down, so that the page won't send the rest.
fn sent_any_refusal<B>(tab: &Tab<B>, since: usize, write: &Write) -> bool {
    write
        .requests
        .iter()
        .any(|shape| sent(tab, since, shape).any(|flight| flight.status.is_some_and(|status| status >= 400)))
}
