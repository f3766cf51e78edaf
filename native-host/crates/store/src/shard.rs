//! Telling records apart by their cells alone, to spread them over tabs and machines.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::job::{Job, JobRow};
use super::ledger::short_hash;

pub const BY_SHARD: &str = "another shard";

/// Without case, accents, punctuation and leading zeros.
pub(super) fn plain_words(cell: &str) -> Vec<String> {
    let plain: String = cell.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect();
    let words = plain.split(|c: char| !c.is_alphanumeric()).map(|word| word.trim_start_matches('0'));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Two spellings that a site could take for one record come out the same.
fn blurred(cell: &str) -> String {
    let mut words = plain_words(cell);
    words.sort_unstable();
    words.join(" ")
}

impl Job {
    /// Without keys, rows that are alike count as one record.
    fn digest<'a>(
        &'a self,
        row: usize,
        keys: &[String],
        cell: impl Fn(&'a JobRow, &str) -> Option<&'a String>,
    ) -> u64 {
        let row = &self.rows[self.lines(row)[0] - 1];
        let names = if keys.is_empty() { &self.inputs } else { keys };
        let mut cells: Vec<String> =
            names.iter().filter_map(|name| cell(row, name)).map(|cell| blurred(cell)).collect();
        cells.sort();
        short_hash(&cells.join("/"))
    }

    /// The same for all rows that may be about one record.
    pub fn record_of(&self, row: usize) -> u64 {
        self.record_by(row, &self.keys)
    }

    /// As [`Self::record_of`], going by only some of the keys.
    pub fn record_by(&self, row: usize, keys: &[String]) -> u64 {
        self.digest(row, keys, |row, name| row.values.get(name))
    }

    /// It depends on the row's own cells alone, so a record stays with its machine when the sheet changes.
    /// Machines must agree on it, so aliases don't count and no release may change it.
    pub fn is_in_shard(&self, row: usize) -> bool {
        self.options.shard.is_none_or(|(own, of)| {
            self.digest(row, &self.keys, |row, name| row.unaliased.get(name).or(row.values.get(name)))
                % u64::from(of)
                + 1
                == u64::from(own)
        })
    }

    /// The sheet's lines of the first two rows that `keys` take for one record, and of which this shard has only one.
    pub fn parted_by_shard(&self, keys: &[String]) -> Option<(usize, usize)> {
        let mut firsts = HashMap::new();
        (1..=self.rows.len()).find_map(|row| {
            let first = *firsts.entry(self.record_by(row, keys)).or_insert(row);
            (self.is_in_shard(first) != self.is_in_shard(row))
                .then(|| (self.rows[first - 1].line, self.rows[row - 1].line))
        })
    }
}
