//! Private cells stay out of the database. A stored job has only their digests, for the ledger.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use mimic_redact::{HIDDEN, Redactor};

use super::identity::Fingerprint;
use super::job::{Job, JobRow};

impl Job {
    /// The names under which the row has something private.
    pub fn private_cells<'a>(row: &'a JobRow, marked: &[&str]) -> Vec<&'a String> {
        let shapes = Redactor::default();
        let is_private = |(name, cell): &(&String, &String)| {
            !cell.trim().is_empty()
                && (marked.contains(&name.as_str()) || (cell.len() > 8 && !shapes.spans(cell).is_empty()))
        };
        row.values.iter().filter(is_private).map(|(name, _)| name).collect()
    }

    /// The columns that are private in every row.
    pub fn private_columns(&self) -> Vec<&str> {
        let redactor = Redactor::new([], self.private.clone());
        self.rows
            .iter()
            .take(1)
            .flat_map(|row| row.values.keys())
            .filter(|name| redactor.hides_field(name))
            .map(String::as_str)
            .collect()
    }

    pub(super) fn withheld(&self) -> Cow<'_, Self> {
        let (mut job, marked) = (Cow::Borrowed(self), self.private_columns());
        for (place, row) in self.rows.iter().enumerate() {
            let names = Self::private_cells(row, &marked);
            if names.is_empty() {
                continue;
            }
            let (print, own) = (Fingerprint::of(self, place + 1, 0), &mut job.to_mut().rows[place]);
            for name in names {
                own.withheld.insert(name.clone(), print.digest_of(name));
                own.values.insert(name.clone(), HIDDEN.to_owned());
                own.dates.remove(name);
                own.unaliased.remove(name);
            }
        }
        job
    }

    /// Whether the rows can be run only with their sheet at hand.
    pub fn needs_sheet(&self) -> bool {
        self.has_secrets || self.rows.iter().any(|row| !row.withheld.is_empty())
    }

    /// Takes what wasn't stored from the same sheet, read again, and the columns that the workflow uses by now.
    pub(super) fn restore(&mut self, again: &Self) -> Result<()> {
        let withheld = again.withheld();
        let is_same = |(own, other): (&JobRow, &JobRow)| {
            own.withheld == other.withheld
                && own.values.keys().all(|name| own.written(name) == other.written(name))
        };
        ensure!(
            self.rows.len() == again.rows.len() && self.rows.iter().zip(&withheld.rows).all(is_same),
            "Mimic keeps no password or private cell of a run, and its sheet has changed since. Run the \
             sheet anew: finished rows are skipped."
        );
        *self = Self {
            options: self.options.clone(),
            source: self.source.clone(),
            notes: self.notes.clone(),
            ..again.clone()
        };
        Ok(())
    }
}
