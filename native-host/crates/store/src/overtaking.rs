//! Finished rows whose record has been given other values since. They stay finished, because a task that adds
//! something would add it twice, but the site may no longer show them.

use std::collections::HashMap;

use super::identity::Matching;
use super::job::Job;
use super::ledger::Entry;
use super::plan::{Slot, Standing};

/// Notes in each such row's slot who overtook it: "run r3", or "row 4" for one that is about to.
pub(super) fn note(job: &Job, matching: &Matching, ledger: &[(String, Entry)], slots: &mut [Slot]) {
    let finish = |entry: usize| ledger[entry].1.finish.as_ref();
    let finished_at = |entry: usize| finish(entry).map(|finish| finish.at);
    let mut latest = HashMap::new();
    for (entry, (_, Entry { row, .. })) in ledger.iter().enumerate() {
        if let Some(record) = row.named_by(&job.keys) {
            let known = latest.entry(record).or_insert(entry);
            if finished_at(entry) > finished_at(*known) {
                *known = entry;
            }
        }
    }
    let row_of: HashMap<usize, usize> = (matching.entries.iter().enumerate())
        .flat_map(|(index, entries)| entries.iter().map(move |&entry| (entry, index)))
        .collect();
    let mut pending = HashMap::new();
    for (index, (slot, row)) in slots.iter_mut().zip(&matching.rows).enumerate() {
        let Some(record) = row.named_by(&job.keys) else { continue };
        let own = matching.entries[index].iter().filter_map(|&entry| finished_at(entry)).max();
        if slot.standing.is_pending() {
            pending.insert(record, index);
        } else if matches!(slot.standing, Standing::Done { .. })
            && own.is_some()
            && job.is_in_shard(index + 1)
        {
            let above = pending.get(&record).filter(|&&above| !matching.rows[above].agrees_with(row));
            // A row further down is meant to have the last word.
            let since = latest.get(&record).filter(|&&entry| {
                finished_at(entry) > own
                    && !ledger[entry].1.row.agrees_with(row)
                    && row_of.get(&entry).is_none_or(|&other| other < index)
            });
            slot.overtaken_by = above
                .map(|&above| format!("row {}", job.rows[above].line))
                .or_else(|| Some(finish(*since?)?.by.clone()));
        }
    }
}
