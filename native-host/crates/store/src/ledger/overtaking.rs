//! Finished rows whose record has been given other values since. Where the task overwrites, they run again.

use std::collections::HashMap;

use mimic_shared::run::{Likeness, Resemblance};

use super::comparison::Comparison;
use super::digests::Index;
use super::earlier::Earlier;
use super::matching::Matching;
use super::plan::{Slot, Standing};
use crate::job::Job;

pub fn reopen(job: &Job, comparison: &Comparison, matching: &Matching, record: &[usize], slots: &mut [Slot]) {
    let Comparison { rows, past, entries, inputs, .. } = comparison;
    let mut by_time: Vec<usize> = (0..entries.len()).collect();
    by_time.sort_by_key(|&entry| entries[entry].finished);
    let by_record = Index::new(by_time.into_iter(), |entry| past.named_by(entry, record));
    let mut row_of = vec![None; entries.len()];
    for (row, own) in matching.entries.iter().enumerate() {
        for &entry in own {
            row_of[entry] = Some(row);
        }
    }
    let mut pending = HashMap::new();
    for (row, slot) in slots.iter_mut().enumerate() {
        let Some(name) = rows.named_by(row, record) else { continue };
        let finished = matching.entries[row].iter().map(|&entry| entries[entry].finished).max();
        if let Some(finished) =
            finished.filter(|_| matches!(slot.standing, Standing::Done { .. }) && job.is_in_shard(row + 1))
        {
            // A row further down is meant to have the last word.
            let since = by_record.get(Some(name)).next_back().filter(|&entry| {
                entries[entry].finished > finished && row_of[entry].is_none_or(|other| other < row)
            });
            let last =
                pending.get(&name).map(|&above| rows.row(above)).or(since.map(|entry| past.row(entry)));
            let differing = |last: &[u64]| -> Vec<usize> {
                inputs
                    .iter()
                    .copied()
                    .filter(|&at| ![super::digests::UNKNOWN, rows.row(row)[at]].contains(&last[at]))
                    .collect()
            };
            if let Some((last, columns)) =
                last.map(|last| (last, differing(last))).filter(|(_, columns)| !columns.is_empty())
            {
                slot.standing = Standing::Changed;
                let resemblance =
                    Resemblance { likeness: Likeness::Overwritten, columns: comparison.names(&columns) };
                slot.earlier = (comparison.reopened(row) <= finished)
                    .then(|| Earlier::new(resemblance, comparison, last).into());
            }
        }
        if slot.standing.is_pending() {
            pending.insert(name, row);
        }
    }
}
