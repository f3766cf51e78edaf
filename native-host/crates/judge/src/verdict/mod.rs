//! Whether a save worked: what was observed, compared with what was demonstrated.

mod answer;
mod first;
mod page;

use std::time::Duration;

use mimic_shared::run::Evidence;
use mimic_shared::template::Values;
use mimic_shared::trace::Tone;
use mimic_shared::workflow::{RequestShape, Write};

use crate::messages::Messages;
pub use answer::Answer;
use answer::Reading;
pub use first::{First, first_verdict, is_refused};

/// How long a page at rest may still take to complain, to confirm, and to do anything at all.
pub const GRACE: Duration = Duration::from_millis(400);
const CONFIRMING: Duration = Duration::from_millis(2500);
const REACTING: Duration = Duration::from_secs(4);

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Accepted(Evidence),
    /// There is proof that nothing was stored.
    Refused(Refusal),
    Uncertain(Doubt),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    /// The server or the form said no, in these words.
    Said(String),
    Status(u16),
    /// The page asked this before it would send anything, and was answered no.
    Asked(String),
    /// The gate stopped a request that differed from the row in this way.
    Mismatch(String),
    /// The gate stopped this request, which was sent in place of the write.
    OtherRequest(String),
    /// The page may have said why.
    NothingSent(Option<String>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Doubt {
    NoAnswer,
    ServerError(u16),
    SignInAsked,
    /// The answer is of another kind than the demonstrated one. The page or the server may say why.
    OtherAnswer(Option<String>),
    /// As `OtherAnswer`, but this one says that it was saved, and the demonstrated one didn't.
    BetterAnswer,
    /// Something new stands where the confirmation stood, or nothing does.
    Unconfirmed(Option<String>),
    /// The answer is the demonstrated one, and it is still open what that means.
    Unvouched(Option<String>),
    /// The page never sent the write, but sent something that nothing could hold.
    Unseen,
    /// The gate stopped this further request, which may have been needed to finish the save.
    Unfinished(String),
    /// Only a part was sent or taken.
    Partial(Option<String>),
    /// Something other than the row got past the gate, and differed in this way.
    SentOther(String),
    SentTwice,
}

impl Doubt {
    /// Whether a record that shows the row ends the doubt. It can't show what else was stored, or left out.
    pub fn ends_by_looking(&self) -> bool {
        !matches!(self, Self::Partial(_) | Self::SentOther(_) | Self::SentTwice)
    }
}

/// What the request gate did during the write.
#[derive(Debug, Clone, Default)]
pub struct Gated {
    /// Whether it held every request, so that what it stopped didn't leave.
    pub held_all: bool,
    pub mismatch: Option<String>,
    /// The first request that it stopped and that may have been meant as the save, or as part of it.
    pub stray: Option<String>,
    /// Whether it stopped anything, which the page may complain of.
    pub interfered: bool,
    /// What was wrong with a request that it couldn't hold.
    pub escaped: Option<Doubt>,
    /// Whether something left that could write and isn't the demonstrated write.
    pub sent_other: bool,
}

/// The page since the write's input.
#[derive(Debug, Clone, Default)]
pub struct Page<'a> {
    pub messages: Messages<'a>,
    /// Whether the control that saves is there, with its form not emptied.
    pub form_is_back: bool,
    /// Whether that form still holds what the row entered.
    pub holds_row: bool,
    /// The labels of that form's fields, and what the row entered in them.
    pub entries: &'a [String],
    /// Whether it has become a sign-in page.
    pub asks_to_sign_in: bool,
    /// Whether the page that the write led to failed to load.
    pub is_missing: bool,
    /// A question that it asked, and that was answered no.
    pub question: Option<String>,
    /// How long it has been at rest.
    pub quiet: Duration,
}

pub struct Observed<'a> {
    pub write: &'a Write,
    pub values: &'a Values,
    /// The write's requests that left the browser.
    pub answers: Vec<(&'a RequestShape, Answer<'a>)>,
    /// The worst status of anything else that the input set off.
    pub other_status: Option<u16>,
    pub gated: Gated,
    pub page: Page<'a>,
    /// Whether it is still open if the demonstration itself was stored.
    pub is_unvouched: bool,
}

/// `None` while the page should be given more time.
pub fn verdict(seen: &Observed) -> Option<Verdict> {
    let verdict = match &seen.gated.escaped {
        Some(doubt) => Verdict::Uncertain(doubt.clone()),
        None if seen.write.requests.is_empty() => page::alone(seen)?,
        None if seen.answers.is_empty() => nothing_sent(seen),
        None => by_answers(seen)?,
    };
    Some(match (verdict, &seen.gated.stray) {
        (Verdict::Accepted(_), Some(stray)) => Verdict::Uncertain(Doubt::Unfinished(stray.clone())),
        (Verdict::Accepted(_), _) if seen.is_unvouched => Verdict::Uncertain(Doubt::Unvouched(seen.says())),
        (verdict, _) => verdict,
    })
}

impl Observed<'_> {
    fn complaint(&self) -> Option<mimic_shared::trace::Text> {
        self.page.messages.complaint(self.write, self.values)
    }

    /// The page's most telling words.
    fn says(&self) -> Option<String> {
        let strange = self.page.messages.strange(self.write, self.values);
        let latest = strange.chain(self.page.messages.fresh()).min_by_key(|text| text.tone == Tone::Plain);
        self.complaint().map(|text| text.text).or_else(|| latest.map(|text| text.text.clone()))
    }
}

fn nothing_sent(seen: &Observed) -> Verdict {
    let Gated { held_all, mismatch, stray, interfered, sent_other, .. } = seen.gated.clone();
    // The page's complaint about a request that was stopped is no news.
    let complaint = seen.complaint().filter(|text| {
        mismatch.is_none() && (stray.is_none() || (text.tone == Tone::Invalid && !interfered))
    });
    let refusal = match (seen.page.question.clone(), complaint, mismatch, stray) {
        (Some(question), ..) => Refusal::Asked(question),
        (_, None, Some(difference), _) if !held_all => {
            return Verdict::Uncertain(Doubt::SentOther(difference));
        }
        _ if sent_other => return Verdict::Uncertain(Doubt::Unseen),
        (_, Some(complaint), ..) => Refusal::Said(complaint.text),
        _ if !held_all => return Verdict::Uncertain(Doubt::Unseen),
        (_, _, Some(difference), _) => Refusal::Mismatch(difference),
        (.., Some(stray)) => Refusal::OtherRequest(stray),
        _ => Refusal::NothingSent(seen.says()),
    };
    Verdict::Refused(refusal)
}

fn by_answers(seen: &Observed) -> Option<Verdict> {
    let readings: Vec<Reading> =
        seen.answers.iter().map(|(shape, answer)| answer.read(shape, seen.values)).collect();
    let Some(reading) = readings.iter().find(|reading| !matches!(reading, Reading::AsShown(_))) else {
        if seen.answers.len() < seen.write.requests.len() {
            return Some(Verdict::Uncertain(Doubt::Partial(None)));
        }
        let weight = readings.iter().filter_map(Reading::weight).min()?;
        return page::after_answer(seen, weight);
    };
    let complaint = seen.complaint();
    let has_had_time = complaint.is_some() || seen.page.quiet >= GRACE;
    let verdict = match reading {
        Reading::Doubtful(doubt) => Verdict::Uncertain(doubt.clone()),
        // A reason that comes as markup is for the page to show.
        Reading::Envelope(said) if !said.starts_with('<') => Verdict::Refused(Refusal::Said(said.clone())),
        Reading::Awaited if seen.page.quiet < REACTING => return None,
        _ if !has_had_time => return None,
        Reading::Envelope(markup) => {
            Verdict::Refused(Refusal::Said(complaint.map_or_else(|| markup.clone(), |text| text.text)))
        }
        Reading::Status(status, explanation) => {
            let said = complaint.map(|text| text.text).or_else(|| explanation.clone());
            Verdict::Refused(said.map_or(Refusal::Status(*status), Refusal::Said))
        }
        _ if seen.page.asks_to_sign_in => Verdict::Uncertain(Doubt::SignInAsked),
        other => match page::form_turned_down(seen, *other == Reading::PageForRedirect) {
            Some(said) => Verdict::Refused(Refusal::Said(said)),
            None => Verdict::Uncertain(Doubt::OtherAnswer(seen.says())),
        },
    };
    Some(match verdict {
        Verdict::Refused(Refusal::Said(said)) if seen.answers.len() > 1 => {
            Verdict::Uncertain(Doubt::Partial(Some(said)))
        }
        Verdict::Refused(_) if seen.answers.len() > 1 => Verdict::Uncertain(Doubt::Partial(None)),
        verdict => verdict,
    })
}
