//! The journal and the ledger each have much of the other, and make up for its losses.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::database::{META, Read, Writer};
use crate::job::Job;
use crate::journal::{ATTEMPTS, Attempt, Header, JOBS, LAST_RUN, RUNS, RowId, RunId, now};
use crate::ledger::{Comparison, Entry, Fingerprint, Finish, LEDGER};

fn attempts(db: &Writer) -> Result<Vec<(RowId, Attempt)>> {
    let with_id = |(key, attempt): (String, Attempt)| Some((RowId::parse(&key)?, attempt));
    Ok(db.sift(&ATTEMPTS)?.into_iter().filter_map(with_id).collect())
}

/// Writes again the ledger's entries that an attempt names and the ledger lacks. Gives their number.
pub fn restore_ledger(db: &Writer) -> Result<u64> {
    let known: BTreeSet<String> = db.sift(&LEDGER)?.into_iter().map(|(key, _)| key).collect();
    let started: BTreeMap<_, _> = db.sift(&RUNS)?.into_iter().map(|(key, run)| (key, run.started)).collect();
    let with_occurrences = |(key, job)| (key, (Comparison::of_rows(&job).occurrences, job));
    let jobs: BTreeMap<String, (Vec<usize>, Job)> =
        db.sift(&JOBS)?.into_iter().map(with_occurrences).collect();
    let mut restored: BTreeMap<String, Entry> = BTreeMap::new();
    for (id, attempt) in attempts(db)? {
        let key = attempt.entry.clone().filter(|key| !known.contains(key));
        let row = jobs
            .get(&id.run.key())
            .and_then(|(occurrences, job)| Some((job, *occurrences.get(id.row.checked_sub(1)?)?)));
        let Some((key, (job, occurrence))) =
            key.zip(row).filter(|_| attempt.is_finished() || attempt.is_in_doubt())
        else {
            continue;
        };
        let entry =
            restored.entry(key).or_insert_with(|| Entry::new(Fingerprint::of(job, id.row, occurrence)));
        if attempt.is_finished() {
            let at = started.get(&id.run.key()).copied().unwrap_or_else(now);
            entry.finish =
                Some(Finish { by: format!("run {}", id.run), at, row: Some(id), overwrote: false });
            entry.end_doubt();
        } else {
            entry.begin_doubt(id);
        }
    }
    restored.iter().try_for_each(|(key, entry)| db.put(&LEDGER, key, entry))?;
    Ok(restored.len() as u64)
}

/// Gives every doubt an attempt through which it can be settled, and every run that is named a header that counts right.
pub fn mend(db: &Writer) -> Result<()> {
    for (key, entry) in db.scan(&LEDGER, "")? {
        if let Some(id) = entry.doubt
            && db.get(&ATTEMPTS, &id.key())?.is_none()
        {
            let intents = vec!["a write whose record was lost".to_owned()];
            db.put(&ATTEMPTS, &id.key(), &Attempt { intents, entry: Some(key), ..Attempt::default() })?;
        }
    }
    let (attempts, jobs) = (attempts(db)?, BTreeMap::from_iter(db.sift(&JOBS)?));
    let mut headers = BTreeMap::from_iter(db.sift(&RUNS)?);
    let named =
        attempts.iter().flat_map(|(id, attempt)| [Some(*id), attempt.echo_of]).flatten().map(|id| id.run);
    let latest = db.sift(&LAST_RUN)?.into_iter().map(|(_, run)| run);
    for run in named.chain(latest).chain(jobs.keys().filter_map(|key| RunId::parse(key))) {
        let job = jobs.get(&run.key());
        // From the earliest start, resuming it repeats no row that anything has finished.
        let header = || Header { started: 0, ..Header::new(run, job.unwrap_or(&Job::default())) };
        headers.entry(run.key()).or_insert_with(header);
    }
    for (key, header) in &mut headers {
        header.pruned |= !jobs.contains_key(key);
        let own: Vec<_> = attempts.iter().filter(|(id, _)| id.run == header.id).collect();
        if !header.pruned || !own.is_empty() {
            header.recount(own.into_iter().map(|(_, attempt)| attempt));
        }
        header.save(db)?;
    }
    let highest = headers.values().map(|header| header.id.0).max();
    db.put(&META, "runs", &db.get(&META, "runs")?.max(highest).unwrap_or(0))
}
