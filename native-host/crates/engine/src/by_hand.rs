//! Writes that a person made while they had the tab. Mimic never makes one of those again.

use mimic_shared::request::Request;
use mimic_shared::run::{Evidence, Reason};
use mimic_shared::workflow::{Meaning, Step, Write};

use super::flights::Flight;
use super::halt::{Halt, Outcome};
use super::row::Replay;
use super::tab::Mark;
use crate::browser::Browser;
use mimic_judge::expectation::Expectation;
use mimic_judge::route;

/// One that no row has claimed yet.
pub struct ByHand {
    /// The row that was in hand, until that has ended in doubt because of it. A later row may still be exactly it.
    pub row: Option<usize>,
    request: Request,
    /// Whether the site answered as it did in the demonstration, in its status and its words.
    accepted: bool,
}

impl ByHand {
    pub fn describe(&self) -> String {
        format!("By hand: {}", route::name_of(&self.request))
    }
}

impl<B: Browser> Replay<'_, B> {
    /// The writes that are made by a press. One that a field makes by itself does no harm twice.
    fn pressed_writes(&self) -> impl Iterator<Item = (&Step, &Write)> {
        self.workflow
            .steps
            .iter()
            .filter(|step| step.action.values().is_empty())
            .filter_map(|step| Some((step, step.write.as_ref()?)))
    }

    /// The workflow's writes that have left the browser since `mark`, and that the site hasn't turned down.
    pub fn sent_by_hand(&self, mark: Mark) -> Vec<ByHand> {
        let of = |flight: &Flight| {
            let (write, shape) = self.pressed_writes().find_map(|(_, write)| {
                Some((
                    write,
                    write.requests.iter().find(|shape| {
                        route::matches(&shape.route, &flight.request, &self.tab.guard.origins)
                    })?,
                ))
            })?;
            let said = &self.tab.texts[mark.texts.min(self.tab.texts.len())..];
            let is_confirmed = said
                .iter()
                .any(|text| write.confirmations.iter().any(|confirmation| confirmation.fits(&text.text)));
            let is_quiet = write.confirmations.is_empty()
                && said.iter().all(|text| text.tone == mimic_shared::trace::Tone::Plain);
            let accepted = flight.answer().is_as_shown(shape, &self.values) && (is_confirmed || is_quiet);
            let is_refused = flight.was_blocked()
                || flight
                    .status
                    .is_some_and(|status| (400..500).contains(&status) && ![401, 408].contains(&status));
            (!is_refused).then(|| ByHand {
                row: Some(self.number),
                request: flight.request.clone(),
                accepted,
            })
        };
        self.tab.flights.since(mark.flights).iter().filter_map(of).collect()
    }

    /// Says whether the person sent any. `did` is what they were seen to do.
    pub fn note_saving_by_hand(&mut self, mark: Mark, did: &[String]) -> Outcome<bool> {
        let pressed = |step: &Step| {
            did.iter().any(|deed| {
                deed.starts_with("Pressed Enter")
                    || step.action.target().is_some_and(|target| {
                        deed.starts_with("Pressed") && deed.contains(&target.control.name.show(&self.values))
                    })
            })
        };
        let is_unseen = self.pressed_writes().any(|(step, write)| write.requests.is_empty() && pressed(step));
        if is_unseen
            && self.returned.cause != mimic_shared::run::Need::SignIn
            && !self.shared.run.job().options.dry_run
        {
            self.in_doubt.push("What was saved in the page by hand".to_owned());
            return Err(Halt::new(
                Reason::Unconfirmed,
                "You may have saved the row while you had the tab, and Mimic can't see this site's saves.",
            ));
        }
        let sent = self.sent_by_hand(mark);
        let has_sent = !sent.is_empty();
        self.shared.by_hand.extend(sent);
        Ok(has_sent)
    }

    /// Whether the person has made the step's write for this row. An error means that they may have.
    pub fn claim(&mut self, step: &Step) -> Outcome<bool> {
        let Some(write) = step.write.as_ref().filter(|_| !self.shared.by_hand.is_empty()) else {
            return Ok(false);
        };
        let (given, mut claimed, mut exact, mut sure) = (self.given(step), Vec::new(), Vec::new(), 0);
        for shape in &write.requests {
            let expected = Expectation::new(shape, &self.workflow, &given, false);
            let has = |wanted: fn(&Meaning) -> bool| {
                shape.hidden_ids.is_none() && shape.fields.iter().any(|field| wanted(&field.meaning))
            };
            let (names_record, has_inputs) = (
                has(|meaning| matches!(meaning, Meaning::Reference { .. })),
                has(|meaning| matches!(meaning, Meaning::Input { .. })),
            );
            for (place, hand) in self
                .shared
                .by_hand
                .iter()
                .enumerate()
                .filter(|(_, hand)| route::matches(&shape.route, &hand.request, &self.tab.guard.origins))
            {
                let is_exact = (names_record || has_inputs)
                    && !hand.request.partial
                    && expected.difference(&hand.request).is_none();
                if !claimed.contains(&place)
                    && (is_exact
                        || (expected.other_record(&hand.request).is_none()
                            && hand.row.is_some_and(|row| names_record || row == self.number)))
                {
                    claimed.push(place);
                    exact.extend(is_exact.then_some(place));
                    sure += usize::from(is_exact && hand.accepted);
                }
            }
        }
        if claimed.is_empty() {
            return Ok(false);
        }
        let mut writes = Vec::new();
        claimed.sort_unstable();
        for place in claimed.into_iter().rev() {
            writes.push(self.shared.by_hand[place].describe());
            if exact.contains(&place) {
                self.shared.by_hand.remove(place);
            } else {
                self.shared.by_hand[place].row = None;
            }
        }
        if sure != write.requests.len() || sure != writes.len() {
            self.in_doubt.extend(writes);
            return Err(Halt::new(
                Reason::Unconfirmed,
                "You sent something like this row while you had the tab, but not exactly it, or the site \
                 didn't plainly accept it. Mimic won't send it again.",
            ));
        }
        self.written.extend(writes);
        self.evidence = Some(Evidence::Person);
        Ok(true)
    }
}
