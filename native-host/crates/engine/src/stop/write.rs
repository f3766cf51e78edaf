//! What became of a write, or would have.

use mimic_judge::verdict::{Doubt, Refusal};
use mimic_shared::run::NewConfirmation;
use mimic_shared::text::clip;
use thiserror::Error;

use super::{NeedsPerson, Stop};

#[derive(Debug, Clone, PartialEq, Error)]
pub enum DryRun {
    #[error("Would send `{0}`")]
    WouldSend(String),
    #[error(
        "The rehearsal stops before step {0}, where the site may store something. That step sends `{1}`."
    )]
    AtHelper(usize, String),
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Refused {
    #[error("The site refused it: {0}")]
    Said(String),
    #[error("The site refused it: it answered {0}.")]
    Status(u16),
    #[error("The page sent nothing.{}", quoted(.0.as_ref()))]
    NothingSent(Option<String>),
}

/// The page sent, or tried to send, something other than the row's write.
#[derive(Debug, Clone, PartialEq, Error)]
pub enum Stray {
    #[error("The page tried to send something other than this row: {0}. Mimic stopped it.")]
    OtherValues(String),
    #[error(
        "The page tried to save in a different way from the one you showed, and Mimic stopped it. It was `{0}`."
    )]
    OtherRequest(String),
    #[error(
        "The page tried to send something that it didn't in the demonstration, and Mimic stopped that. It was `{0}`."
    )]
    Undemonstrated(String),
    #[error("Besides what was approved, the page {0}. Mimic stopped that.")]
    BesidesApproved(String),
    /// A stand-in for the control that saves was pressed in vain.
    #[error("The page sent nothing.")]
    Nothing,
    #[error("The page sent something other than this row before Mimic could stop it: {0}.")]
    Escaped(String),
    #[error("The page sent this row twice before Mimic could stop it.")]
    Twice,
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Unconfirmed {
    #[error("It was sent, but no whole answer came back.")]
    NoAnswer,
    #[error("The server answered with the error {0}, so it may or may not have saved the row.")]
    ServerError(u16),
    #[error("The site answered the save by asking to sign in, so it may or may not have saved the row.")]
    SignInAsked,
    #[error("The server didn't answer as it did in the demonstration.{}", quoted(.0.as_ref()))]
    OtherAnswer(Option<String>),
    #[error(
        "The site's answer to this row reads as a success, and its answer to your demonstration didn't. It may \
         have refused that row and those that are done so far. Look at them, and teach the task again with a row \
         that it accepts."
    )]
    BetterAnswer,
    #[error("It was sent, but the page doesn't confirm it as it did in the demonstration.{}", quoted(.says.as_ref()))]
    NoConfirmation { says: Option<String>, instead: Option<Box<NewConfirmation>> },
    #[error("It was sent, but Mimic can't tell whether the answer means saved.{}", quoted(.0.as_ref()))]
    Unvouched(Option<String>),
    #[error("It was sent, but the site says: {0}")]
    SiteObjects(String),
    #[error("The page didn't send what it sent in the demonstration.")]
    Unseen,
    #[error(
        "The page also tried to send something that it didn't in the demonstration, and Mimic stopped that. It \
         was `{0}`."
    )]
    Unfinished(String),
    #[error("The site may have taken only a part of it.{}", quoted(.0.as_ref()))]
    Partial(Option<String>),
    #[error(
        "An earlier run may have written this row. Look at the site, then settle it: `mimic settle {run} {row} done` or `todo`."
    )]
    EarlierRun { run: String, row: usize },
    #[error(
        "Another computer may have written this row. Look at the site, then settle it: `mimic settle {run} {row} done` or `todo`."
    )]
    Elsewhere { run: String, row: usize },
    #[error("You saved this row yourself.")]
    SavedByHand,
    #[error("You may have saved the row while you had the tab, and Mimic can't see this site's saves.")]
    UnseenByHand,
    #[error(
        "You sent something like this row while you had the tab, but not exactly it, or the site didn't plainly \
         accept it. Mimic won't send it again."
    )]
    SimilarByHand,
    #[error(
        "You made one of this row's saves yourself, and Mimic can't get to the steps after it without repeating it."
    )]
    PartlyByHand,
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum CheckFailed {
    #[error("After step {0} the page should show \"{1}\", and doesn't.")]
    Expectation(usize, String),
    #[error("The site shows this row saved {0} times.")]
    SavedTwice(usize),
    #[error("Looking again, Mimic doesn't see the saved record where {0}.")]
    NotSeen(String),
    #[error("The page doesn't say \"{}\".", clip(.0, 200))]
    NotSaid(String),
    #[error("The model says that it has finished, and it hasn't. {0}")]
    FalseFinish(String),
}

fn quoted(says: Option<&String>) -> String {
    says.map(|words| format!(" The site says: {words}")).unwrap_or_default()
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Said(words) => Refused::Said(words).into(),
            Refusal::Status(status) => Refused::Status(status).into(),
            Refusal::NothingSent(says) => Refused::NothingSent(says).into(),
            Refusal::Asked(question) => NeedsPerson::Dialog(question).into(),
            Refusal::Mismatch(difference) => Stray::OtherValues(difference).into(),
            Refusal::OtherRequest(request) => Stray::OtherRequest(request).into(),
        }
    }
}

impl From<Doubt> for Stop {
    fn from(doubt: Doubt) -> Self {
        Self::Unconfirmed(match doubt {
            Doubt::SentOther(difference) => return Stray::Escaped(difference).into(),
            Doubt::SentTwice => return Stray::Twice.into(),
            Doubt::NoAnswer => Unconfirmed::NoAnswer,
            Doubt::ServerError(status) => Unconfirmed::ServerError(status),
            Doubt::SignInAsked => Unconfirmed::SignInAsked,
            Doubt::OtherAnswer(says) => Unconfirmed::OtherAnswer(says),
            Doubt::BetterAnswer => Unconfirmed::BetterAnswer,
            Doubt::Unconfirmed(says) => Unconfirmed::NoConfirmation { says, instead: None },
            Doubt::Unvouched(says) => Unconfirmed::Unvouched(says),
            Doubt::Unseen => Unconfirmed::Unseen,
            Doubt::Unfinished(request) => Unconfirmed::Unfinished(request),
            Doubt::Partial(says) => Unconfirmed::Partial(says),
        })
    }
}

impl Stop {
    /// What the site said in place of its confirmation, if that is why the row is in doubt.
    pub fn new_confirmation(&self) -> Option<&NewConfirmation> {
        match self {
            Self::Unconfirmed(Unconfirmed::NoConfirmation { instead, .. }) => instead.as_deref(),
            _ => None,
        }
    }
}
