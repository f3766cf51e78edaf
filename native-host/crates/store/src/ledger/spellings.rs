//! The other ways in which an earlier run may have had a job's cells: a date before it was known how to read it,
//! or a name before it had an alias.

use std::collections::HashMap;

use mimic_compile::dates;
use mimic_shared::date::{Date, ISO};

use super::fingerprint::digest;
use crate::job::Job;

/// From the digest of each other spelling of the input's cells to today's.
pub fn of(job: &Job, input: &String) -> HashMap<u64, u64> {
    let cells = || job.rows.iter().filter_map(|row| Some((row, row.values.get(input)?)));
    let (mut others, mut read) = (HashMap::new(), std::collections::HashSet::new());
    for (row, cell) in cells() {
        let written = row.written(input).filter(|written| *written != cell);
        others.extend(written.map(|written| (digest(written), digest(cell))));
        // Reading a date is slow, and a long sheet has few different ones.
        if cell.matches(['/', '-', '.', ' ']).count() < 2 || !read.insert(cell) {
            continue;
        }
        if let Some((layout, date)) = job.date_layouts.get(input).zip(Date::parse(cell, ISO)) {
            let unpadded = layout.replace("DD", "D").replace("MM/", "M/");
            others.extend([layout, &unpadded].map(|layout| (digest(&date.write(layout)), digest(cell))));
        }
        let readings = dates::both_ways(cell).into_iter().flatten().map(|date| date.write(ISO));
        others.extend(readings.filter(|iso| iso != cell).map(|iso| (digest(&iso), digest(cell))));
    }
    if !others.is_empty() {
        for (_, cell) in cells() {
            others.remove(&digest(cell));
        }
    }
    others
}
