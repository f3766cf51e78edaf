//! The writes of an action, which has no demonstration to be compared with.

use std::sync::Arc;

use mimic_judge::class::{Carries, Occasion};
use mimic_judge::verdict::{Doubt, Refusal, Verdict};
use mimic_judge::{hazard, route};
use mimic_shared::protocol::discovery::DiscoveryEvent;
use mimic_shared::request::Request;
use mimic_shared::text::clip;
use mimic_shared::workflow::Hazard;

use super::Pilot;
use super::path::Sent;
use crate::browser::Browser;
use crate::stop::{Result, Stop, Storage};
use crate::write::{Blocked, FirstTry, Journalled, Permit, Write};

/// What the action in hand may send.
#[derive(Clone, Default)]
pub struct Opening {
    /// The hazards that are approved. Absent unless it may write.
    pub permit: Option<Vec<Hazard>>,
    pub occasion: Occasion,
}

/// Something that the page tried, and that waits for approval.
pub struct Held {
    /// Such as "sends `POST /orders`".
    pub what: String,
    pub hazards: Vec<Hazard>,
}

fn describe(request: &Request) -> String {
    let fields = request.fields.iter().filter(|(_, value)| !value.is_empty()).take(20);
    let fields = fields.map(|(name, value)| format!("{name}={:?}", clip(value, 200)));
    std::iter::once(route::name_of(request)).chain(fields).collect::<Vec<_>>().join(" ")
}

impl<B: Browser> Pilot<'_, B> {
    /// Each request is journalled as it leaves. `unseen` is an act that may write with none, as a link can.
    pub(super) fn journal(
        &self,
        permit: Option<Vec<Hazard>>,
        unseen: Option<&str>,
    ) -> Result<Write<Journalled>> {
        let journal = self.oversight.journal.clone();
        let permit = permit.map_or(Permit::Nothing, |hazards| {
            Permit::Reviewed(hazards, Arc::new(move |request| journal(&describe(request))))
        });
        Write::checked(permit).journal(|| match unseen {
            Some(act) if !(self.oversight.journal)(act) => Err(Storage::Journal(None).into()),
            _ => Ok(()),
        })
    }

    /// What the action tried, less what the page also tries with nothing done to it.
    pub(super) fn held(&mut self, stopped: &[Blocked]) -> Vec<Held> {
        let is_unprompted = |stopped: &&Blocked| {
            stopped.carries < Carries::Entries
                && self.tab.gate.unasked.iter().any(|other| route::same_kind(other, &stopped.request))
        };
        let sends = stopped.iter().filter(|stopped| !is_unprompted(stopped)).map(|stopped| Held {
            what: format!("sends `{}`", describe(&stopped.request)),
            hazards: Vec::from_iter(stopped.hazard),
        });
        let mut held: Vec<Held> = sends.collect();
        held.extend(self.tab.dialogs.refused.take().map(|question| Held {
            what: format!("asks \"{}\"", clip(&question, 200)),
            hazards: hazard::in_words(&question),
        }));
        held
    }

    /// An error means that the site's answer doesn't say whether it was stored.
    pub(super) fn note_write(&mut self, tried: FirstTry, by: &str, sentence: &str) -> Result<()> {
        let sent: Vec<String> = tried.released.iter().map(describe).collect();
        let request =
            self.redactor.text(&if sent.is_empty() { sentence.to_owned() } else { sent.join(", then ") });
        self.tell(DiscoveryEvent::Write { request: request.clone() });
        let (refusal, doubt, outcome) = match tried.verdict {
            Verdict::Accepted(_) => (None, None, Ok(())),
            Verdict::Refused(Refusal::Said(words)) => (Some(words), None, Ok(())),
            Verdict::Refused(refusal) => (Some(Stop::from(refusal).to_string()), None, Ok(())),
            Verdict::Uncertain(Doubt::Unvouched(words)) => (None, words, Ok(())),
            Verdict::Uncertain(doubt) => (None, None, Err(doubt.into())),
        };
        self.path.writes.push(Sent { request, by: by.to_owned(), refusal, doubt });
        outcome
    }
}
