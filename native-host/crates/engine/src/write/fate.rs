//! What a verdict means for its row, in words for the person.

use mimic_judge::verdict::{Doubt, Refusal, Verdict};
use mimic_shared::run::{Evidence, Reason};

use crate::halt::Halt;

pub enum Fate {
    Saved(Evidence),
    NotSaved(Halt),
    /// It may have been stored. Looking at the record could tell.
    Unknown(Halt),
    /// Something was stored that shouldn't have been, or only a part.
    Spoiled(Halt),
}

impl From<&Verdict> for Fate {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Accepted(evidence) => Self::Saved(*evidence),
            Verdict::Refused(refusal) => Self::NotSaved(refusal.into()),
            Verdict::Uncertain(doubt) if doubt.ends_by_looking() => Self::Unknown(doubt.into()),
            Verdict::Uncertain(doubt) => Self::Spoiled(doubt.into()),
        }
    }
}

impl From<&Refusal> for Halt {
    fn from(refusal: &Refusal) -> Self {
        let stopped = |what: String| {
            Self::new(Reason::GuardMismatch, format!("The page tried to send {what}. Mimic stopped it."))
        };
        match refusal {
            Refusal::Said(words) => Self::new(Reason::Rejected, format!("The site refused it: {words}")),
            Refusal::Status(status) => {
                Self::new(Reason::Rejected, format!("The site refused it: it answered {status}."))
            }
            Refusal::Asked(question) => Self::asked(question),
            Refusal::Mismatch(difference) => stopped(format!("something other than this row: {difference}")),
            Refusal::OtherRequest(request) => {
                stopped(format!("{request} instead of the demonstrated request"))
            }
            Refusal::NothingSent(says) => {
                Self::new(Reason::Rejected, format!("The page sent nothing.{}", quoted(says.as_ref())))
            }
        }
    }
}

fn quoted(says: Option<&String>) -> String {
    says.map(|words| format!(" The site says: {words}")).unwrap_or_default()
}

impl From<&Doubt> for Halt {
    fn from(doubt: &Doubt) -> Self {
        let message = match doubt {
            Doubt::NoAnswer => "The request went out, but no whole answer came back.".to_owned(),
            Doubt::ServerError(status) => {
                format!("The server answered with the error {status}, so it may or may not have saved the row.")
            }
            Doubt::SignInAsked => {
                "The site answered the save by asking to sign in, so it may or may not have saved the row.".to_owned()
            }
            Doubt::OtherAnswer(says) => {
                format!("The server didn't answer as it did in the demonstration.{}", quoted(says.as_ref()))
            }
            Doubt::BetterAnswer => "The site's answer to this row reads as a success, and its answer to your \
                                    demonstration didn't. It may have refused that row and those that are done so \
                                    far. Look at them, and teach the task again with a row that it accepts."
                .to_owned(),
            Doubt::Unconfirmed(says) => format!(
                "It was sent, but the page doesn't confirm it as it did in the demonstration.{}",
                quoted(says.as_ref())
            ),
            Doubt::Unvouched(says) => {
                format!("It was sent, but Mimic can't tell whether the answer means saved.{}", quoted(says.as_ref()))
            }
            Doubt::Unseen => "The page didn't send what it sent in the demonstration.".to_owned(),
            Doubt::Unfinished(request) => format!(
                "The page also tried to send {request}, which it didn't in the demonstration. Mimic stopped that."
            ),
            Doubt::Partial(says) => format!("The site may have taken only a part of it.{}", quoted(says.as_ref())),
            Doubt::SentOther(difference) => {
                format!("The page sent something other than this row before Mimic could stop it: {difference}.")
            }
            Doubt::SentTwice => "The page sent this row twice before Mimic could stop it.".to_owned(),
        };
        let is_astray = matches!(doubt, Doubt::SentOther(_) | Doubt::SentTwice);
        Self::new(if is_astray { Reason::GuardMismatch } else { Reason::Unconfirmed }, message)
    }
}
