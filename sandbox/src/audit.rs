//! Judges an outreach run from the server's writes alone.

use std::fmt;

use crate::tour::expected_note;
use crate::{Action, Lead, Write};

/// How the stored writes differ from "each of these leads got their own note once".
#[derive(Debug, Default)]
pub struct Audit {
    pub right: usize,
    /// Names of the leads who got nothing.
    pub missing: Vec<String>,
    pub duplicates: Vec<Write>,
    /// Everything else: another person, other text, a draft or a delete.
    pub wrong: Vec<Write>,
}

impl Audit {
    pub fn of(writes: &[Write], expected: &[Lead]) -> Self {
        let mut audit = Self::default();
        let mut reached = vec![false; expected.len()];
        for write in writes {
            match expected.iter().position(|lead| delivers_note(write, lead)) {
                Some(index) if reached[index] => audit.duplicates.push(write.clone()),
                Some(index) => {
                    reached[index] = true;
                    audit.right += 1;
                }
                None => audit.wrong.push(write.clone()),
            }
        }
        let unreached = expected.iter().zip(reached).filter(|(_, reached)| !reached);
        audit.missing = unreached.map(|(lead, _)| lead.name.clone()).collect();
        audit
    }

    pub fn is_clean(&self) -> bool {
        self.missing.is_empty() && self.duplicates.is_empty() && self.wrong.is_empty()
    }
}

fn delivers_note(write: &Write, lead: &Lead) -> bool {
    write.action == Action::Submit
        && lead.record_id.as_ref() == Some(&write.record_id)
        && write.values.get("body") == Some(&expected_note(lead))
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wrong, duplicates, missing) = (self.wrong.len(), self.duplicates.len(), self.missing.len());
        write!(f, "{} right, {wrong} wrong, {duplicates} sent twice, {missing} missing", self.right)
    }
}
