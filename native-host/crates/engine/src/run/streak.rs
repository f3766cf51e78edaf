//! Ends a batch whose rows keep failing alike, since the cause is then the site's or the workflow's.

use mimic_shared::run::Reason;

use crate::stop::{BatchEnd, Stop};

/// How many rows running may end this way. A row's own trouble never ends the batch.
fn tolerance(reason: Reason, has_strayed: bool) -> Option<usize> {
    match reason {
        Reason::GuardMismatch | Reason::Stopped | Reason::Interrupted | Reason::Storage => Some(1),
        Reason::Policy => has_strayed.then_some(3),
        Reason::RecordMissing | Reason::RecordAmbiguous | Reason::InvalidInput | Reason::DryRun => None,
        Reason::Rejected => Some(5),
        _ => Some(3),
    }
}

#[derive(Default)]
pub struct Streak {
    last: Option<Stop>,
    count: usize,
}

impl Streak {
    /// `has_strayed` means that the site led out of bounds.
    pub fn note(&mut self, stop: Option<&Stop>, has_strayed: bool) -> Option<BatchEnd> {
        let Some(stop) = stop else {
            *self = Self::default();
            return None;
        };
        let reason = stop.reason();
        let tolerance = tolerance(reason, has_strayed)
            .filter(|_| !stop.is_about_cells() && !matches!(stop, Stop::Repeat(_)))?;
        // Only the same refusal, word for word, is the site's and not the row's.
        let is_alike = self
            .last
            .replace(stop.clone())
            .is_some_and(|last| last.reason() == reason && (reason != Reason::Rejected || last == *stop));
        self.count = if is_alike { self.count + 1 } else { 1 };
        match tolerance {
            1 => Some(stop.clone().into()),
            rows => (self.count >= rows).then(|| BatchEnd::Streak(rows, stop.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Stop, Streak};
    use crate::stop::{RecordMissing, Refused, Stray, Timeout};

    /// After how many of these rows the batch ends.
    fn ends_after(rows: impl IntoIterator<Item = Option<Stop>>) -> Option<usize> {
        let mut streak = Streak::default();
        rows.into_iter().position(|stop| streak.note(stop.as_ref(), false).is_some()).map(|place| place + 1)
    }

    #[test]
    fn only_trouble_that_is_not_the_rows_own_ends_a_batch() {
        let (slow, missing) = (Some(Stop::from(Timeout::NoAnswer)), Some(Stop::from(RecordMissing::Id)));
        let refused = |words: String| Some(Refused::Said(words).into());
        assert_eq!(ends_after([Some(Stray::Twice.into())]), Some(1));
        assert_eq!(ends_after([slow.clone(), missing.clone(), slow.clone(), slow.clone()]), Some(4));
        assert_eq!(ends_after([slow.clone(), slow.clone(), None, slow]), None);
        assert_eq!(ends_after(vec![missing; 50]), None);
        assert_eq!(ends_after((0..50).map(|_| refused("Closed for the day".to_owned()))), Some(5));
        assert_eq!(ends_after((0..50).map(|row| refused(format!("Order {row} is locked")))), None);
    }
}
