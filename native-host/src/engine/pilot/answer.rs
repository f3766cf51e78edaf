//! What the site made of a write, with no demonstration to compare its answer with.

use mimic_shared::protocol::discovery::DiscoveryEvent;
use mimic_shared::request::Request;
use mimic_shared::run::Reason;

use super::path::Sent;
use super::{Pilot, sluice};
use crate::browser::Browser;
use crate::engine::halt::{Halt, Outcome};
use crate::engine::tab::Mark;
use crate::remarks;

impl<B: Browser> Pilot<'_, B> {
    /// An error means that the site's answer doesn't say whether it was stored.
    pub(super) fn note_write(
        &mut self,
        released: &[Request],
        mark: Mark,
        by: &str,
        sentence: &str,
    ) -> Outcome<()> {
        let flights = self.tab.flights.since(mark.flights).iter().filter(|flight| {
            !flight.request.is_safe_method()
                && released.iter().any(|request| request.url == flight.request.url)
        });
        let worst = flights.map(|flight| flight.status.unwrap_or(u16::MAX)).max().unwrap_or_default();
        let complaint = self.tab.texts[mark.texts..].iter().find(|text| remarks::refuses(text));
        let refusal = self
            .tab
            .declined
            .take()
            .map(|(message, _)| message)
            .or(complaint.map(|text| text.text.clone()))
            .or(self.tab.explanation.take())
            .or((400..500).contains(&worst).then(|| format!("it answered {worst}.")));
        let request = if released.is_empty() {
            sentence.to_owned()
        } else {
            released.iter().map(sluice::describe).collect::<Vec<_>>().join(", then ")
        };
        let request = self.redactor.text(&request);
        self.tell(DiscoveryEvent::Write { request: request.clone() });
        let (refusal, doubt) = (refusal.filter(|_| worst < 500), self.misgiving(mark));
        self.path.writes.push(Sent { request, by: by.to_owned(), refusal, doubt });
        if worst >= 500 {
            return Err(Halt::new(
                Reason::Unconfirmed,
                "The site didn't answer a write properly, so it may or may not have saved it.",
            ));
        }
        Ok(())
    }

    fn misgiving(&self, mark: Mark) -> Option<String> {
        let (before, after) = self.tab.texts.split_at(mark.texts);
        let is_redrawn = (self.tab.flights.since(mark.flights).iter())
            .any(|flight| flight.draws_page() && !flight.request.is_safe_method());
        remarks::misgiving(before, after, is_redrawn).map(str::to_owned)
    }
}
