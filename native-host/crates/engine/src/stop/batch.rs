//! Why a run begins no further row.

use thiserror::Error;

use super::Stop;

#[derive(Debug, Clone, PartialEq, Error)]
pub enum BatchEnd {
    #[error(transparent)]
    Stop(#[from] Stop),
    #[error("{0} consecutive rows failed in the same way. {1}")]
    Streak(usize, Stop),
    #[error("You asked for {}.", if *.0 == 1 { "one row".to_owned() } else { format!("{} rows", .0) })]
    Limit(usize),
    #[error("Today's cap of {0} is reached. Resume tomorrow, or raise the cap.")]
    DailyCap(u32),
    #[error("The site has asked Mimic to wait for {0} minutes.")]
    SiteBusy(u64),
}
