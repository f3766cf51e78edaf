//! Copying the entries that can still be read, and noting where the others were.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use redb::{ReadTransaction, ReadableDatabase, ReadableTable, ReadableTableMetadata, TableHandle};
use serde::de::IgnoredAny;

use crate::damage::guarded;
use crate::database::{self, Table, Writer};
use crate::gaps::Span;

/// What one table lacks.
#[derive(Clone, Default)]
pub struct Loss {
    pub span: Span,
    /// How many entries, if that is known.
    pub count: Option<u64>,
}

pub enum Losses {
    ByTable(BTreeMap<String, Loss>),
    /// Everything could be read, but something in it isn't as it was written.
    Unplaced,
    Everything,
}

impl Losses {
    pub fn of<T>(&self, table: &Table<T>) -> Option<Loss> {
        match self {
            Self::ByTable(losses) => losses.get(table.name).cloned(),
            Self::Unplaced | Self::Everything => Some(Loss::default()),
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        let sentence = |(table, loss): (&String, &Loss)| {
            let count = loss.count.map_or_else(|| "an unknown number".to_owned(), |count| count.to_string());
            format!("Unreadable records of {}: {count}.", subject(table))
        };
        match self {
            Self::ByTable(losses) => losses.iter().map(sentence).collect(),
            Self::Unplaced => vec![
                "Every record could be read, but at least one has been altered. Read a workflow's steps before you \
                 run it."
                    .to_owned(),
            ],
            Self::Everything => vec![
                "Nothing could be read, so the new database is empty. Import your workflows from an export, or put \
                 a backup in its place."
                    .to_owned(),
            ],
        }
    }
}

fn subject(table: &str) -> &str {
    match table {
        "workflows" | "deleted" => "workflows' names",
        "versions" | "held" => "workflows' steps",
        "changes" => "edits, which only `mimic recompile` uses",
        "ledger" | "gaps" | "sites" | "discarded" => "which rows are done",
        "repeats" => "the settings \"once per\" and \"due after\", which you should set again",
        "runs" | "last_run" | "claims" => "runs",
        "jobs" => "runs' sheets",
        "attempts" | "trails" => "runs' results",
        "habits" => "linked sheets, aliases and kept secrets",
        "days" => "today's count for the daily cap",
        "discovery_writes" => "what unfinished discoveries wrote",
        "meta" => "counters",
        other => other,
    }
}

pub fn readable(damaged: &Path, into: &Writer) -> Result<Losses> {
    let opened = guarded(|| {
        let file = database::builder().open_read_only(damaged)?;
        let snapshot = file.begin_read()?;
        let names: Vec<String> = snapshot.list_tables()?.map(|table| table.name().to_owned()).collect();
        Ok((snapshot, names, file))
    });
    let Ok((snapshot, names, _file)) = opened else { return Ok(Losses::Everything) };
    let mut losses = BTreeMap::new();
    for name in names {
        let (entries, loss) = read_table(&snapshot, &name);
        into.put_raw(&name, &entries)?;
        losses.extend(loss.map(|loss| (name, loss)));
    }
    // Otherwise the damage was in redb's own bookkeeping, which the new file has anew.
    let verify = || Ok(database::builder().set_check_integrity_on_open(true).open_read_only(damaged)?);
    Ok(if losses.is_empty() && guarded(verify).is_err() { Losses::Unplaced } else { Losses::ByTable(losses) })
}

type Entry = (String, Vec<u8>);

/// Reads from the first entry up to the damage, and from the last one back to it.
fn read_table(snapshot: &ReadTransaction, name: &str) -> (Vec<Entry>, Option<Loss>) {
    let Ok((length, table)) = guarded(|| {
        let table = snapshot.open_table(database::definition(name))?;
        Ok((table.len()?, table))
    }) else {
        return (Vec::new(), Some(Loss::default()));
    };
    let read = |backwards: bool| {
        let mut entries: Vec<Entry> = Vec::new();
        let _ = guarded(|| {
            let mut all = table.iter()?;
            while let Some(entry) = if backwards { all.next_back() } else { all.next() } {
                let (key, value) = entry?;
                if !is_whole(value.value()) {
                    break;
                }
                entries.push((key.value().to_owned(), value.value().to_vec()));
            }
            Ok(())
        });
        entries
    };
    let mut entries = read(false);
    if entries.len() as u64 == length {
        return (entries, None);
    }
    let last_key = |entries: &[Entry]| entries.last().map(|(key, _)| key.clone());
    let (after, mut rest) = (last_key(&entries), read(true));
    rest.retain(|(key, _)| after.as_ref().is_none_or(|after| key > after));
    let span = Span { after, before: last_key(&rest) };
    entries.extend(rest);
    let count = length.checked_sub(entries.len() as u64);
    (entries, Some(Loss { span, count }))
}

/// A long value spans pages that redb doesn't look at. Zeros are valid `MessagePack`, but nothing has so many.
fn is_whole(value: &[u8]) -> bool {
    const BLANK: [u8; 64] = [0; 64];
    let mut rest = Cursor::new(value);
    rmp_serde::from_read::<_, IgnoredAny>(&mut rest).is_ok()
        && rest.position() == value.len() as u64
        && !value.chunks(BLANK.len()).any(|chunk| chunk == BLANK)
}
