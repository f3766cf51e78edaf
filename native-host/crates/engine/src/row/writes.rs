//! What a row has written, or may have. While either isn't empty, the row is `done` or `uncertain`.

use mimic_shared::run::Evidence;

use crate::write::new_entries::Listed;
use crate::write::{Sent, Write};

/// Each write is kept as the words that a result lists for it.
#[derive(Default)]
pub struct Writes {
    /// The one that has been dispatched and not yet judged.
    sent: Option<Write<Sent>>,
    in_doubt: Vec<String>,
    saved: Vec<String>,
    rehearsed: Vec<String>,
    evidence: Option<Evidence>,
    /// What the page listed before the last one.
    pub listed: Option<Listed>,
}

impl Writes {
    pub fn has_saved(&self) -> bool {
        !self.saved.is_empty()
    }

    pub fn has_doubt(&self) -> bool {
        !self.in_doubt.is_empty()
    }

    pub fn are_none(&self) -> bool {
        !self.has_saved() && !self.has_doubt()
    }

    pub fn rehearse(&mut self, writes: Vec<String>) {
        self.rehearsed = writes;
    }

    /// These are in the journal, and about to be sent.
    pub fn intend(&mut self, writes: Vec<String>) {
        self.in_doubt = writes;
    }

    pub fn doubt(&mut self, writes: impl IntoIterator<Item = String>) {
        self.in_doubt.extend(writes);
    }

    pub fn note_sent(&mut self, write: Write<Sent>) {
        self.sent = Some(write);
    }

    pub fn sent(&self) -> Option<&Write<Sent>> {
        self.sent.as_ref()
    }

    pub fn take_sent(&mut self) -> Option<Write<Sent>> {
        self.sent.take()
    }

    /// There is proof that what was in doubt wasn't stored.
    pub fn rule_out(&mut self) {
        (self.sent, self.in_doubt) = Default::default();
    }

    /// A row's evidence is that of its least certain write.
    pub fn confirm(&mut self, evidence: Evidence) {
        self.saved.append(&mut self.in_doubt);
        self.evidence = Some(self.evidence.map_or(evidence, |weakest| weakest.min(evidence)));
    }

    pub fn confirm_by_looking(&mut self) {
        self.evidence = Some(Evidence::Reread);
    }

    pub fn confirm_by_hand(&mut self, writes: Vec<String>) {
        self.saved.extend(writes);
        self.evidence = Some(Evidence::Person);
    }

    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// All that went out, or may have.
    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.saved.iter().chain(&self.in_doubt)
    }

    pub fn rehearsed(&self) -> &[String] {
        &self.rehearsed
    }
}
