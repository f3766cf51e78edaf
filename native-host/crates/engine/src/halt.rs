//! Why a row can't go on.

use mimic_shared::request::Request;
use mimic_shared::run::{Need, NewConfirmation, Reason};
use mimic_shared::text::clip;

#[derive(Debug, Clone, PartialEq)]
pub struct Halt {
    pub reason: Reason,
    pub message: String,
    /// What the site said in place of its confirmation.
    pub confirmation: Option<Box<NewConfirmation>>,
}

pub type Outcome<T> = Result<T, Halt>;

impl Halt {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), confirmation: None }
    }

    pub fn stopped() -> Self {
        Self::new(Reason::Stopped, "You stopped the run.")
    }

    pub fn storage(error: &anyhow::Error) -> Self {
        Self::new(Reason::Storage, format!("Mimic couldn't write its journal: {error:#}"))
    }

    pub fn stalled() -> Self {
        Self::new(Reason::Timeout, "A page stopped loading when the browser's debugger dropped.")
    }

    pub fn lost_place() -> Self {
        Self::new(
            Reason::ControlMissing,
            "Mimic read the list to its end to rule out a namesake, and found no way back.",
        )
    }

    /// Whether starting the row over gets past it.
    pub fn passes(&self) -> bool {
        [Self::stalled(), Self::lost_place()].contains(self)
    }

    pub fn unasked(request: &Request) -> Self {
        let request = mimic_judge::route::name_of(request);
        Self::new(
            Reason::GuardMismatch,
            format!(
                "The page tried to send {request}, which it didn't in the demonstration. Mimic stopped that."
            ),
        )
    }

    /// A person has worked in the tab, and the row must find its place again.
    pub fn handed_back() -> Self {
        Self::new(
            Reason::NeedsPerson,
            "The page was changed by hand, and Mimic couldn't find its place again.",
        )
    }

    pub fn made_by_hand() -> Self {
        Self::new(Reason::Unconfirmed, "You saved this row yourself.")
    }

    pub fn wall(wall: Need) -> Self {
        match wall {
            Need::Code => Self::new(
                Reason::NeedsPerson,
                "The site asks for a one-time code. Enter it, then run the remaining rows.",
            ),
            Need::Captcha => Self::new(
                Reason::NeedsPerson,
                "The site shows a CAPTCHA, which Mimic never answers. Run from the side panel or with \
                 --attended to answer it yourself.",
            ),
            _ => Self::signed_out(),
        }
    }

    pub fn signed_out() -> Self {
        Self::new(Reason::NeedsPerson, "The site asks you to sign in. Sign in, then run the remaining rows.")
    }

    pub fn asked(question: &str) -> Self {
        let question = clip(question, 200);
        let message = format!(
            "The page asked \"{question}\". Mimic answered no, since nobody has shown it what to answer."
        );
        Self::new(Reason::NeedsPerson, message)
    }

    /// How many rows running may end this way before the batch stops. A row's own trouble never stops it.
    pub fn tolerance(reason: Reason) -> Option<usize> {
        match reason {
            Reason::GuardMismatch | Reason::Stopped | Reason::Interrupted | Reason::Storage => Some(1),
            Reason::RecordMissing
            | Reason::RecordAmbiguous
            | Reason::InvalidInput
            | Reason::DryRun
            | Reason::Policy => None,
            Reason::Rejected => Some(5),
            _ => Some(3),
        }
    }
}
