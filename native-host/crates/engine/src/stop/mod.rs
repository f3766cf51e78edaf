//! Why a row can't go on. The engine decides by the variant. Its words are made only where a person reads them.

mod batch;
mod input;
mod page;
mod person;
mod record;
mod repeat;
mod write;

use std::fmt;

use mimic_shared::run::Reason;
use mimic_shared::workflow::NamedOutcome;
use thiserror::Error;

pub use batch::BatchEnd;
pub use input::{InvalidInput, ValueMismatch};
pub use page::{
    ControlBlocked, ControlMissing, Interrupted, Storage, Timeout, Unloaded, Unreachable, Unread,
};
pub use person::{Forbidden, NeedsPerson, Stopped};
pub use record::{RecordAmbiguous, RecordMismatch, RecordMissing, Searched};
pub use repeat::Repeat;
pub use write::{CheckFailed, DryRun, Refused, Stray, Unconfirmed};

pub type Result<T, E = Stop> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Stop {
    #[error(transparent)]
    CheckFailed(#[from] CheckFailed),
    #[error(transparent)]
    ControlBlocked(#[from] ControlBlocked),
    #[error(transparent)]
    ControlMissing(#[from] ControlMissing),
    #[error(transparent)]
    DryRun(#[from] DryRun),
    #[error(transparent)]
    Forbidden(#[from] Forbidden),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error(transparent)]
    InvalidInput(#[from] InvalidInput),
    #[error(transparent)]
    NeedsPerson(#[from] NeedsPerson),
    #[error(transparent)]
    RecordAmbiguous(#[from] RecordAmbiguous),
    #[error(transparent)]
    RecordMismatch(#[from] RecordMismatch),
    #[error(transparent)]
    RecordMissing(#[from] RecordMissing),
    #[error(transparent)]
    Refused(#[from] Refused),
    #[error(transparent)]
    Repeat(#[from] Repeat),
    #[error(transparent)]
    Stopped(#[from] Stopped),
    #[error(transparent)]
    Storage(#[from] Storage),
    #[error(transparent)]
    Stray(#[from] Stray),
    #[error(transparent)]
    Timeout(#[from] Timeout),
    #[error(transparent)]
    Unconfirmed(#[from] Unconfirmed),
    #[error(transparent)]
    Unreachable(#[from] Unreachable),
    #[error(transparent)]
    ValueMismatch(#[from] ValueMismatch),
    /// The page shows a message that the user has given a meaning.
    #[error("The site says: {said}")]
    Outcome { outcome: Box<NamedOutcome>, said: String, may_be_saved: bool },
    /// The row has something else to try, and ends with the other stop only if it can't.
    #[error("{1}")]
    Retry(RetryAction, Box<Stop>),
    /// The request gate turned down what a stand-in sent.
    #[error("{0} It had tried {list}.", list = .1.join(", and "))]
    AfterTrying(Box<Stop>, Vec<String>),
    #[error("Command {number} ({says}): {stop}")]
    InImportedStep { number: usize, says: String, stop: Box<Stop> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RetryAction {
    LeaveStepOut,
    Rearrange,
    Restart,
}

impl Stop {
    /// The class that events and results report.
    pub fn reason(&self) -> Reason {
        match self {
            Self::CheckFailed(_) => Reason::CheckFailed,
            Self::ControlBlocked(_) => Reason::ControlBlocked,
            Self::ControlMissing(_) => Reason::ControlMissing,
            Self::DryRun(_) => Reason::DryRun,
            Self::Forbidden(_) => Reason::Policy,
            Self::Interrupted(_) => Reason::Interrupted,
            Self::InvalidInput(_) => Reason::InvalidInput,
            Self::NeedsPerson(_) => Reason::NeedsPerson,
            Self::RecordAmbiguous(_) => Reason::RecordAmbiguous,
            Self::RecordMismatch(_) => Reason::RecordMismatch,
            Self::RecordMissing(_) => Reason::RecordMissing,
            Self::Refused(_) | Self::Outcome { may_be_saved: false, .. } => Reason::Rejected,
            Self::Repeat(repeat) => repeat.reason(),
            Self::Stopped(_) => Reason::Stopped,
            Self::Storage(_) => Reason::Storage,
            Self::Stray(_) => Reason::GuardMismatch,
            Self::Timeout(_) => Reason::Timeout,
            Self::Unconfirmed(_) | Self::Outcome { .. } => Reason::Unconfirmed,
            Self::Unreachable(_) => Reason::Unreachable,
            Self::ValueMismatch(_) => Reason::ValueMismatch,
            Self::Retry(_, stop) | Self::AfterTrying(stop, _) | Self::InImportedStep { stop, .. } => {
                stop.reason()
            }
        }
    }

    pub fn storage(error: &anyhow::Error) -> Self {
        Storage::Journal(Some(format!("{error:#}"))).into()
    }

    pub fn or_retry(self, action: Option<RetryAction>) -> Self {
        match action {
            Some(action) => Self::Retry(action, Box::new(self)),
            None => self,
        }
    }

    /// Whether it is bad luck, which starting the row over gets past.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Timeout(Timeout::Stalled) | Self::ControlMissing(ControlMissing::LostPlace))
    }

    /// Whether the row's own cells stopped it before it touched the site.
    pub fn is_about_cells(&self) -> bool {
        matches!(self, Self::InvalidInput(_) | Self::NeedsPerson(NeedsPerson::Question(_)))
    }

    /// Whether the person or the browser has ended the work, so that nothing else may be tried.
    pub fn ends_work(&self) -> bool {
        matches!(self, Self::Stopped(_) | Self::Interrupted(_))
    }
}

/// What the page had to say, if anything, as a sentence to add to Mimic's own.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PageSays(pub Option<String>);

impl fmt::Display for PageSays {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|text| write!(f, " The page says: {text}"))
    }
}
