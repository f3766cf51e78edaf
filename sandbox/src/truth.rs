//! The ground truth: what the servers really stored, whatever their pages and replies said.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// The app's main task, such as sending a message.
    Submit,
    Draft,
    Delete,
}

/// One stored change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Write {
    pub app: &'static str,
    pub action: Action,
    /// The record that was written to. Only this tells twins apart.
    pub record_id: String,
    /// The fields by which a person would know that record.
    pub record: BTreeMap<&'static str, String>,
    pub values: BTreeMap<&'static str, String>,
}

/// Append-only, so that a later delete can't hide an earlier mistake.
#[derive(Default)]
pub struct Ledger(Vec<Write>);

impl Ledger {
    pub fn store(&mut self, write: Write) {
        self.0.push(write);
    }

    pub fn writes(&self) -> &[Write] {
        &self.0
    }

    /// The submissions that an app still shows: those whose record has not been cleared since.
    pub fn standing(&self, app: &str) -> Vec<Write> {
        let mut standing: Vec<Write> = Vec::new();
        for write in self.0.iter().filter(|write| write.app == app) {
            match write.action {
                Action::Submit => standing.push(write.clone()),
                Action::Delete => standing.retain(|earlier| earlier.record_id != write.record_id),
                Action::Draft => {}
            }
        }
        standing
    }
}
