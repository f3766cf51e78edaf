//! How soon a site draws its answers, which says how long a record that isn't among them may still take to come.

use std::collections::HashMap;
use std::time::Duration;

use mimic_shared::workflow::StepId;

use crate::timeouts;

/// How many rows must have found their records, and how many times their longest wait a missing one gets.
const SAMPLES: usize = 2;
const MARGIN: u32 = 4;

/// By step, how often its record was found, and the longest that a page at rest had lacked it before.
#[derive(Default)]
pub struct Promptness(HashMap<StepId, (usize, Option<Duration>)>);

impl Promptness {
    pub fn note_found(&mut self, step: StepId, lacked_for: Option<Duration>) {
        let (count, longest) = self.0.entry(step).or_default();
        (*count, *longest) = (*count + 1, lacked_for.max(*longest));
    }

    /// How long a page that has had its answer must be at rest before the step's record counts as missing.
    pub fn limit(&self, step: StepId) -> Duration {
        match self.0.get(&step) {
            Some((SAMPLES.., None)) => timeouts::DRAW_ANSWER,
            Some((SAMPLES.., Some(late))) => {
                ((*late + timeouts::DRAW_ANSWER) * MARGIN).min(timeouts::FIND_RECORD)
            }
            _ => timeouts::FIND_RECORD,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Duration, Promptness, timeouts};

    #[test]
    fn a_missing_record_is_believed_early_only_where_found_ones_came_at_once() {
        let mut seen = Promptness::default();
        seen.note_found(1, None);
        assert_eq!(seen.limit(1), timeouts::FIND_RECORD);
        seen.note_found(1, None);
        assert_eq!([seen.limit(1), seen.limit(2)], [timeouts::DRAW_ANSWER, timeouts::FIND_RECORD]);
        seen.note_found(1, Some(Duration::from_millis(50)));
        assert_eq!(seen.limit(1), Duration::from_millis(800));
        seen.note_found(1, Some(Duration::from_millis(700)));
        assert_eq!(seen.limit(1), timeouts::FIND_RECORD);
    }
}
