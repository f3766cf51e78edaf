//! What recordings saved that were then discarded. They have no workflow, so their values go by no column.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::columns::Roles;
use super::comparison::Comparison;
use super::earlier::digests_of;
use super::fingerprint::BLANK;
use super::site_of;
use crate::database::{Read, Store, Table, Writer, sha256};
use crate::journal::now;

/// By site and time.
const DISCARDED: Table<Discarded> = Table::new("discarded");

#[derive(Serialize, Deserialize)]
pub struct Discarded {
    at: i64,
    /// Digests of all that was typed and picked.
    values: BTreeSet<u64>,
}

fn prefix(origin: &str) -> String {
    format!("{}/", &sha256(site_of(origin).as_bytes())[..24])
}

impl Discarded {
    pub fn remember(store: &Store, origin: &str, texts: &[String]) -> Result<()> {
        let values = texts.iter().flat_map(|text| digests_of(text)).filter(|value| *value != BLANK).collect();
        let discarded = Self { at: now(), values };
        store.write(|db| db.put(&DISCARDED, &format!("{}{}", prefix(origin), discarded.at), &discarded))
    }

    pub(super) fn on(db: &impl Read, origin: &str) -> Result<Vec<Self>> {
        Ok(db.scan(&DISCARDED, &prefix(origin))?.into_iter().map(|(_, discarded)| discarded).collect())
    }

    pub(crate) fn prune(db: &Writer, before: i64) -> Result<()> {
        let mut old = db.scan(&DISCARDED, "")?.into_iter().filter(|(_, discarded)| discarded.at < before);
        old.try_for_each(|(key, _)| db.remove(&DISCARDED, &key))
    }

    /// The row that has the most of its values, if those are most of the row, and all that names it.
    pub(super) fn row(&self, comparison: &Comparison, roles: &Roles) -> Option<usize> {
        let naming = roles.record.iter().chain(&roles.ids).chain(&roles.name);
        let naming: Vec<usize> =
            naming.copied().filter(|column| comparison.inputs.contains(column)).collect();
        let fit = |row: usize| {
            let cells = comparison.rows.row(row);
            let filled =
                || comparison.inputs.iter().map(|&column| cells[column]).filter(|cell| *cell != BLANK);
            let count = filled().filter(|cell| self.values.contains(cell)).count();
            let has_name =
                naming.iter().all(|&column| cells[column] == BLANK || self.values.contains(&cells[column]));
            (has_name && count * 2 > filled().count()).then_some((std::cmp::Reverse(count), row))
        };
        (0..comparison.occurrences.len()).filter_map(fit).min().map(|(_, row)| row)
    }
}
