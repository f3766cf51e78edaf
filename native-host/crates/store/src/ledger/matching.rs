//! "The same row": which ledger entries are about which of today's rows.

use std::collections::{BTreeMap, HashMap};

use super::comparison::{Comparison, Fit};
use super::digests::{Index, UNKNOWN};
use super::fingerprint::BLANK;

/// Everything is indexed from 0.
pub struct Matching<'a> {
    comparison: &'a Comparison,
    /// For each row, the first with its `once_per` values, which is usually itself.
    pub first: Vec<usize>,
    /// For each first row, the entries that have its values.
    pub entries: Vec<Vec<usize>>,
}

impl<'a> Matching<'a> {
    /// Among rows with the same inputs, an entry goes to the one that also has its `labels`.
    pub fn new(comparison: &'a Comparison, once_per: &[usize], labels: &[usize]) -> Self {
        let count = comparison.occurrences.len();
        let mut matching = Self { comparison, first: (0..count).collect(), entries: vec![Vec::new(); count] };
        let rest = matching.match_once_per(once_per);
        let rest = matching.match_labels(labels, rest);
        let mut by_basis: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
        for entry in rest {
            if matches!(comparison.entries[entry].fit, Fit::SameInputs | Fit::Comparable) {
                by_basis.entry(comparison.known_inputs(entry)).or_default().push(entry);
            }
        }
        // Entries that are known on more columns have fewer rows to choose from, so they go first.
        let mut by_basis: Vec<_> = by_basis.into_iter().collect();
        by_basis.sort_by_key(|(basis, _)| std::cmp::Reverse(basis.len()));
        for (basis, entries) in by_basis {
            matching.in_groups(&basis, entries, Self::share_out);
        }
        for row in 0..count {
            let entries = std::mem::take(&mut matching.entries[row]);
            matching.entries[matching.first[row]].extend(entries);
        }
        matching
    }

    /// Returns the entries that have no value in those columns, and so go by their inputs.
    fn match_once_per(&mut self, columns: &[usize]) -> Vec<usize> {
        let Comparison { rows, past, entries, .. } = self.comparison;
        let named = Index::new(0..self.first.len(), |row| rows.named_by(row, columns));
        for (_, twins) in named.groups() {
            for &row in &twins {
                self.first[row] = twins[0];
            }
        }
        let is_unnamed = |&entry: &usize| {
            let name = past.named_by(entry, columns);
            named.get(name).take(1).for_each(|row| self.entries[row].push(entry));
            name.is_none()
        };
        (0..entries.len()).filter(is_unnamed).collect()
    }

    /// Returns the entries that have found no row.
    fn match_labels(&mut self, labels: &[usize], mut entries: Vec<usize>) -> Vec<usize> {
        let comparison = self.comparison;
        if labels.is_empty() {
            return entries;
        }
        let mut is_matched = vec![false; comparison.entries.len()];
        let labelled =
            entries.iter().copied().filter(|&entry| comparison.entries[entry].fit == Fit::SameInputs);
        self.in_groups(
            &[&comparison.inputs, labels].concat(),
            labelled.collect(),
            |matching, rows, entries| {
                let rest = matching.by_occurrence(rows, entries);
                let free: Vec<usize> = matching.free(rows).collect();
                for (row, entry) in free.into_iter().zip(rest) {
                    matching.entries[row].push(entry);
                }
                rows.iter()
                    .flat_map(|&row| &matching.entries[row])
                    .for_each(|&entry| is_matched[entry] = true);
            },
        );
        entries.retain(|&entry| !is_matched[entry]);
        entries
    }

    /// Calls `pair` for each set of rows and entries that are alike in `columns`.
    fn in_groups(
        &mut self,
        columns: &[usize],
        entries: Vec<usize>,
        mut pair: impl FnMut(&mut Self, &[usize], &[usize]),
    ) {
        let Comparison { rows, past, .. } = self.comparison;
        let rows = Index::new(0..self.first.len(), |row| rows.on(row, columns));
        for (digest, entries) in Index::new(entries.into_iter(), |entry| past.on(entry, columns)).groups() {
            let rows: Vec<usize> = rows.get(Some(digest)).collect();
            if !rows.is_empty() {
                pair(self, &rows, &entries);
            }
        }
    }

    fn free(&self, rows: &[usize]) -> impl DoubleEndedIterator<Item = usize> {
        rows.iter().copied().filter(|&row| self.entries[row].is_empty())
    }

    /// Gives the second of several identical rows the entry of the second, and so on. Returns the other entries.
    /// An occurrence counts identical rows, so it holds only while the same inputs are in use.
    fn by_occurrence(&mut self, rows: &[usize], entries: &[usize]) -> Vec<usize> {
        let Comparison { occurrences, entries: past, .. } = self.comparison;
        let is_left = |&entry: &usize| {
            let place = rows.binary_search_by_key(&past[entry].occurrence, |&row| occurrences[row]).ok();
            let row = place.map(|place| rows[place]).filter(|_| past[entry].fit == Fit::SameInputs);
            row.filter(|&row| self.entries[row].is_empty()).map(|row| self.entries[row].push(entry)).is_none()
        };
        entries.iter().copied().filter(is_left).collect()
    }

    /// Pairs identical rows with the entries that have their values, one to one.
    fn share_out(&mut self, rows: &[usize], entries: &[usize]) {
        let comparison = self.comparison;
        let mut entries = self.by_occurrence(rows, entries);
        // One that was a further copy, in a longer sheet, is about none of these rows.
        entries.retain(|&entry| {
            let past = &comparison.entries[entry];
            past.fit != Fit::SameInputs || past.occurrence < rows.len()
        });
        if entries.is_empty() {
            return;
        }
        // After re-teaching, an entry prefers the row that is like it in every column.
        let mut alike: HashMap<&[u64], Vec<usize>> = HashMap::new();
        for row in self.free(rows).rev() {
            alike.entry(comparison.rows.row(row)).or_default().push(row);
        }
        entries.retain(|&entry| {
            let row = alike.get_mut(comparison.past.row(entry)).and_then(Vec::pop);
            row.map(|row| self.entries[row].push(entry)).is_none()
        });
        // Entries beyond the rows all fall to the last one, so that no doubt or claim is overlooked.
        let free: Vec<usize> = self.free(rows).collect();
        for (place, entry) in entries.into_iter().enumerate() {
            self.entries[free.get(place).copied().unwrap_or(rows[rows.len() - 1])].push(entry);
        }
    }

    /// Those of the `labels` in which the row and the entry both have something, and not the same.
    pub fn other_labels(&self, labels: &[usize], entry: usize, row: usize) -> Vec<usize> {
        let (was, is) = (self.comparison.past.row(entry), self.comparison.rows.row(row));
        let differs = |&at: &usize| is[at] != BLANK && ![UNKNOWN, BLANK, is[at]].contains(&was[at]);
        labels.iter().copied().filter(differs).collect()
    }

    /// The entries that are about none of today's rows, oldest first.
    pub fn orphans(&self) -> Vec<usize> {
        let mut is_orphan = vec![true; self.comparison.entries.len()];
        self.entries.iter().flatten().for_each(|&entry| is_orphan[entry] = false);
        let mut orphans: Vec<usize> = (0..is_orphan.len()).filter(|&entry| is_orphan[entry]).collect();
        orphans.sort_by_key(|&entry| self.comparison.entries[entry].finished.wrapping_sub(1).cast_unsigned());
        orphans
    }
}
