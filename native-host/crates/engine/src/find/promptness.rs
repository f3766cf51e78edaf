//! How soon a site draws its answers, which says how long a record that isn't among them may still take to come.

use std::collections::HashMap;
use std::time::Duration;

use mimic_shared::workflow::StepId;

use crate::timeouts;

/// How many rows must have found their records, and how many times their longest wait a missing one gets.
const SAMPLES: usize = 2;
const MARGIN: u32 = 4;

/// By step, how often its record was found, and the longest that it was looked for.
#[derive(Default)]
pub struct Promptness(HashMap<StepId, (usize, Duration)>);

impl Promptness {
    /// `took` includes the time that the page was busy, since an app that is starting rests between its requests.
    pub fn note_found(&mut self, step: StepId, took: Duration) {
        let (count, longest) = self.0.entry(step).or_default();
        (*count, *longest) = (*count + 1, took.max(*longest));
    }

    /// How long a page that has had its answer must be at rest before the step's record counts as missing.
    pub fn limit(&self, step: StepId) -> Duration {
        match self.0.get(&step) {
            Some((SAMPLES.., longest)) => {
                (*longest * MARGIN).clamp(timeouts::DRAW_ANSWER, timeouts::FIND_RECORD)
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
        seen.note_found(1, Duration::from_millis(10));
        assert_eq!(seen.limit(1), timeouts::FIND_RECORD);
        seen.note_found(1, Duration::from_millis(20));
        assert_eq!([seen.limit(1), seen.limit(2)], [timeouts::DRAW_ANSWER, timeouts::FIND_RECORD]);
        seen.note_found(1, Duration::from_millis(700));
        assert_eq!(seen.limit(1), timeouts::FIND_RECORD);
    }
}
