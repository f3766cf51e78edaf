//! Brings a database of format 1 up to format 2, whose ledger can be merged with another computer's.

use std::collections::HashMap;

use anyhow::Result;

use super::database::{Read, Writer};
use super::journal::{ATTEMPTS, JOBS};
use super::ledger::{self, LEDGER};

/// Doing it twice changes nothing more.
pub(super) fn to_format_2(db: &Writer) -> Result<()> {
    let (mut attempts, mut private) = (HashMap::new(), HashMap::<String, Vec<String>>::new());
    for (key, attempt) in db.scan(&ATTEMPTS, "")? {
        attempts.extend(
            attempt.entry.clone().filter(|_| attempt.is_finished()).zip(super::journal::RowId::parse(&key)),
        );
    }
    let mut sites = Vec::new();
    db.visit(&JOBS, "", |_, job| {
        let withheld = private.entry(ledger::scope(&job)).or_default();
        withheld.extend(job.rows.iter().flat_map(|row| row.withheld.keys().cloned()));
        withheld.sort();
        withheld.dedup();
        sites.push((job.workflow, job.origin));
    })?;
    sites.iter().try_for_each(|(workflow, origin)| ledger::note_site(db, workflow, origin))?;
    for (key, mut entry) in db.scan(&LEDGER, "")?.into_iter().filter(|(_, entry)| entry.id == 0) {
        entry.id = ledger::random_id();
        entry.row.private =
            key.split_inclusive('/').next().and_then(|scope| private.get(scope)).cloned().unwrap_or_default();
        entry.finish.iter_mut().for_each(|finish| finish.row = attempts.get(&key).copied());
        entry.doubt.into_iter().for_each(|attempt| entry.begin_doubt(attempt));
        db.put(&LEDGER, &key, &entry)?;
    }
    Ok(())
}
