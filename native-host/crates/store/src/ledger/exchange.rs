//! The ledger's entries on their way to and from other computers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use mimic_redact::Redactor;
use mimic_shared::export::{History, SharedRow, SiteRows};

use super::entry::{Entry, Times};
use super::fingerprint::{Fingerprint, Place};
use super::{LEDGER, SITES, note_site, scope_of, settle, site_of};
use crate::database::{Read, Store, Writer};
use crate::job::REPEATS;

/// Stands in a list of digests for one that isn't known.
const NONE: &str = "-";

fn written(digests: impl Iterator<Item = Option<u64>>) -> String {
    let all: Vec<String> =
        digests.map(|digest| digest.map_or(NONE.to_owned(), |digest| format!("{digest:x}"))).collect();
    all.join(" ")
}

fn parsed(digests: &str, count: usize) -> Result<Vec<Option<u64>>> {
    let digest = |text: &str| {
        Some(text).filter(|text| *text != NONE).map(|text| u64::from_str_radix(text, 16)).transpose()
    };
    let all = digests.split_whitespace().map(digest).collect::<Result<Vec<_>, _>>()?;
    ensure!(all.len() == count, "the number of digests is wrong");
    Ok(all)
}

fn time_written(time: i64) -> String {
    Timestamp::from_nanosecond(time.into())
        .ok()
        .filter(|_| time > 0)
        .map(|time| time.to_string())
        .unwrap_or_default()
}

fn time_parsed(text: &str) -> Result<i64> {
    if text.is_empty() {
        Ok(0)
    } else {
        Ok(i64::try_from(text.parse::<Timestamp>()?.as_nanosecond())?.max(0))
    }
}

/// A digest of a short private value could be guessed by trying them all, so none leaves.
pub fn rows_of(db: &impl Read, history: &History) -> Result<Vec<SiteRows>> {
    let workflows = || history.versions.iter().map(|version| &version.workflow);
    let marked = workflows().flat_map(|workflow| &workflow.inputs).filter(|input| input.private);
    let redactor = Redactor::new(
        [],
        marked.map(|input| input.name.clone()).collect::<BTreeSet<_>>().into_iter().collect(),
    );
    let once_per = db.get(&REPEATS, &history.id)?.unwrap_or_default().once_per;
    let known = db.scan(&SITES, &format!("{}/", history.id))?.into_iter().map(|(_, origin)| origin);
    let origins: BTreeSet<String> =
        workflows().flat_map(|workflow| &workflow.origins).map(|own| site_of(own)).chain(known).collect();
    let (mut tables, mut hidden) = (BTreeMap::<_, Vec<SharedRow>>::new(), HashMap::new());
    for origin in origins {
        db.visit(&LEDGER, &scope_of(&history.id, &origin), |_, entry| {
            let row = &entry.row;
            let mut is_public = |name: &String| {
                !row.private.contains(name)
                    && !*hidden.entry(name.clone()).or_insert_with(|| redactor.hides_field(name))
            };
            let is_wanted = |name: &&String| {
                [&row.inputs, &row.labels, &once_per].iter().any(|names| names.contains(name))
            };
            let columns: Vec<String> =
                row.cells.keys().filter(is_wanted).filter(|name| is_public(name)).cloned().collect();
            let shared = shared(&entry, &columns);
            tables.entry((origin.clone(), row.inputs.clone(), columns)).or_default().push(shared);
        })?;
    }
    let table = |((origin, inputs, columns), mut rows): (_, Vec<SharedRow>)| {
        rows.sort_by(|a, b| a.id.cmp(&b.id));
        SiteRows { origin, inputs, columns, rows }
    };
    Ok(tables.into_iter().map(table).collect())
}

fn shared(entry: &Entry, columns: &[String]) -> SharedRow {
    let (row, Times { finished, reopened, doubted, settled }) = (&entry.row, entry.times());
    let of = |digests: &BTreeMap<String, u64>| written(columns.iter().map(|name| digests.get(name).copied()));
    // A column may have been marked as private after it went into the neighbours' digests.
    let is_whole = row.inputs.iter().all(|input| columns.contains(input));
    SharedRow {
        id: format!("{:016x}", entry.id),
        cells: of(&row.cells),
        sketches: of(&row.sketches),
        beside: written(row.place.beside.into_iter().map(|digest| Some(digest).filter(|_| is_whole))),
        occurrence: row.occurrence,
        finished: time_written(finished),
        reopened: time_written(reopened),
        doubted: time_written(doubted),
        settled: time_written(settled),
    }
}

fn arrived(table: &SiteRows, row: &SharedRow) -> Result<(u64, Fingerprint, Times)> {
    let by_column = |digests: &str| -> Result<BTreeMap<String, u64>> {
        let pairs = table.columns.iter().zip(parsed(digests, table.columns.len())?);
        Ok(pairs.filter_map(|(name, digest)| Some((name.clone(), digest?))).collect())
    };
    let beside = parsed(&row.beside, 2)?;
    let print = Fingerprint {
        cells: by_column(&row.cells)?,
        inputs: table.inputs.clone(),
        occurrence: row.occurrence,
        sketches: by_column(&row.sketches)?,
        place: Place { line: 0, beside: [0, 1].map(|side| beside[side].unwrap_or_default()) },
        labels: table.columns.iter().filter(|name| !table.inputs.contains(name)).cloned().collect(),
        private: Vec::new(),
    };
    let times = Times {
        finished: time_parsed(&row.finished)?,
        reopened: time_parsed(&row.reopened)?,
        doubted: time_parsed(&row.doubted)?,
        settled: time_parsed(&row.settled)?,
    };
    Ok((u64::from_str_radix(&row.id, 16)?, print, times))
}

/// An entry as it would be with what another computer knows of it.
struct Merged {
    key: String,
    entry: Entry,
    was: Times,
    had_doubt: Option<crate::journal::RowId>,
}

fn merged(db: &impl Read, history: &History) -> Result<Vec<Merged>> {
    let (mut all, mut by_scope) = (BTreeMap::<String, Merged>::new(), HashMap::new());
    for table in &history.rows {
        let scope = scope_of(&history.id, &table.origin);
        if !by_scope.contains_key(&scope) {
            let mut keys = HashMap::new();
            db.visit(&LEDGER, &scope, |key, entry| drop(keys.insert(entry.id, key.to_owned())))?;
            by_scope.insert(scope.clone(), keys);
        }
        for row in &table.rows {
            let (id, print, times) = arrived(table, row).ok().with_context(|| {
                format!(
                    "A finished row of \"{}\" can't be read. Export it again on the machine it came from.",
                    history.name
                )
            })?;
            let key = by_scope[&scope].get(&id).cloned().unwrap_or_else(|| format!("{scope}{id:016x}"));
            let known = all.remove(&key).map(Ok);
            let mut own = known.unwrap_or_else(|| -> Result<_> {
                let mut entry = db.get(&LEDGER, &key)?.unwrap_or_else(|| Entry::new(print));
                entry.id = id;
                Ok(Merged { key: key.clone(), was: entry.times(), had_doubt: entry.doubt, entry })
            })?;
            own.entry.merge(times);
            if own.entry.times() != own.was {
                all.insert(key, own);
            }
        }
    }
    Ok(all.into_values().collect())
}

/// How many rows an import marks as done, as uncertain, and as to do again.
#[derive(Clone, Copy)]
pub struct RowChanges {
    pub done: usize,
    pub uncertain: usize,
    pub reopened: usize,
}

fn count(merged: &[Merged]) -> RowChanges {
    let those = |is_so: fn(Times, Times) -> bool| {
        merged.iter().filter(|own| is_so(own.was, own.entry.times())).count()
    };
    RowChanges {
        done: those(|was, is| was.finished == 0 && is.finished > 0),
        uncertain: those(|was, is| was.doubted <= was.settled && is.doubted > is.settled),
        reopened: those(|was, is| was.finished > 0 && is.finished == 0),
    }
}

/// What [`take`] would change.
pub fn preview(db: &impl Read, history: &History) -> Result<RowChanges> {
    Ok(count(&merged(db, history)?))
}

pub fn take(store: &Store, db: &Writer, history: &History) -> Result<RowChanges> {
    history.rows.iter().try_for_each(|table| note_site(db, &history.id, &table.origin))?;
    let merged = merged(db, history)?;
    for Merged { key, entry, had_doubt, .. } in &merged {
        if let Some(attempt) = had_doubt.filter(|_| entry.doubt.is_none()) {
            // The run that is writing the row knows better.
            if store.leases.is_live(attempt.run)? {
                continue;
            }
            settle::report(db, attempt, entry.finish.is_some())?;
        }
        db.put(&LEDGER, key, entry)?;
    }
    Ok(count(&merged))
}
