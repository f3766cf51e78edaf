//! What is known of one row that was written, or may have been.
//!
//! Every change is a later time in one of four places. So two computers merge their copies of an entry by taking
//! the later of each, and end up alike in whatever order they hear of each other.

use serde::{Deserialize, Serialize};

use super::BY_ELSEWHERE;
use super::fingerprint::Fingerprint;
use crate::journal::{RowId, now};

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// The same on every computer.
    #[serde(default)]
    pub id: u64,
    pub row: Fingerprint,
    pub finish: Option<Finish>,
    /// The attempt on this computer that may have written. It stands beside an earlier finish.
    pub doubt: Option<RowId>,
    /// When a person last said that the row is to be done.
    #[serde(default)]
    reopened: i64,
    /// When its last write began, and the same time again once that is accounted for.
    #[serde(default)]
    doubted: i64,
    #[serde(default)]
    settled: i64,
}

#[derive(Serialize, Deserialize)]
pub struct Finish {
    pub by: String,
    pub at: i64,
    /// The attempt that has its result.
    #[serde(default)]
    pub row: Option<RowId>,
    /// Whether every field that it set held a value before.
    #[serde(default)]
    pub overwrote: bool,
}

/// In nanoseconds since 1970. Zero is never.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Times {
    pub finished: i64,
    pub reopened: i64,
    pub doubted: i64,
    pub settled: i64,
}

pub fn random_id() -> u64 {
    let (high, low) = uuid::Uuid::new_v4().as_u64_pair();
    high ^ low
}

impl Entry {
    pub fn new(row: Fingerprint) -> Self {
        Self { id: random_id(), row, finish: None, doubt: None, reopened: 0, doubted: 0, settled: 0 }
    }

    pub fn times(&self) -> Times {
        let Self { reopened, doubted, settled, .. } = *self;
        Times { finished: self.finish.as_ref().map_or(0, |finish| finish.at), reopened, doubted, settled }
    }

    /// Later than all that it knows, even if another computer's clock is ahead.
    fn next_time(&self) -> i64 {
        let Times { finished, reopened, doubted, .. } = self.times();
        now().max(finished.max(reopened).max(doubted).saturating_add(1))
    }

    pub fn is_in_doubt(&self) -> bool {
        self.doubted > self.settled
    }

    pub fn begin_doubt(&mut self, attempt: RowId) {
        if !self.is_in_doubt() {
            self.doubted = self.next_time();
        }
        self.doubt = Some(attempt);
    }

    pub fn end_doubt(&mut self) {
        (self.doubt, self.settled) = (None, self.doubted);
    }

    pub fn finish_now(&mut self, by: &str) -> &mut Finish {
        let at = self.next_time();
        self.finish.insert(Finish { by: by.to_owned(), at, row: None, overwrote: false })
    }

    pub fn reopen(&mut self) {
        (self.reopened, self.finish) = (self.next_time(), None);
    }

    /// Takes in what another computer knows.
    pub fn merge(&mut self, theirs: Times) {
        if theirs.finished > self.times().finished {
            let by = BY_ELSEWHERE.to_owned();
            self.finish = Some(Finish { by, at: theirs.finished, row: None, overwrote: false });
        }
        self.reopened = self.reopened.max(theirs.reopened);
        self.doubted = self.doubted.max(theirs.doubted);
        self.settled = self.settled.max(theirs.settled.min(self.doubted));
        self.finish.take_if(|finish| finish.at <= self.reopened);
        if !self.is_in_doubt() {
            self.doubt = None;
        }
    }
}
