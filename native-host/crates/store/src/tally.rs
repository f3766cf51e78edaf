//! How much a workflow has done today, and what teaching it has cost.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::database::{Read, Store, Table, Writer};
use crate::today;

/// Both by workflow id.
const DAYS: Table<Day> = Table::new("days");
const TEACHING: Table<Teaching> = Table::new("teaching");

#[derive(Serialize, Deserialize)]
struct Day {
    date: String,
    rows: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct Teaching {
    tokens: u32,
    cost_usd: f64,
}

fn rows_today(db: &impl Read, workflow: &str) -> Result<u32> {
    Ok(db.get(&DAYS, workflow)?.filter(|day| day.date == today()).map_or(0, |day| day.rows))
}

pub(super) fn add(db: &Writer, workflow: &str) -> Result<()> {
    db.put(&DAYS, workflow, &Day { date: today(), rows: rows_today(db, workflow)? + 1 })
}

/// Each workflow's rows today, and the cost of teaching it.
pub struct Tally<'a> {
    pub(crate) store: &'a Store,
}

impl Tally<'_> {
    /// The rows that were done today, or may have been, by all runs.
    pub fn rows_today(&self, workflow_id: &str) -> Result<u32> {
        self.store.read(|db| rows_today(db, workflow_id))
    }

    /// Tokens and dollars.
    pub fn teaching(&self, workflow_id: &str) -> Result<(u32, f64)> {
        let teaching = self.store.read(|db| db.get(&TEACHING, workflow_id))?.unwrap_or_default();
        Ok((teaching.tokens, teaching.cost_usd))
    }

    pub fn add_teaching(&self, workflow_id: &str, tokens: u64, cost_usd: f64) -> Result<()> {
        self.store.write(|db| {
            let known = db.get(&TEACHING, workflow_id)?.unwrap_or_default();
            let tokens = known.tokens.saturating_add(tokens.try_into().unwrap_or(u32::MAX));
            db.put(&TEACHING, workflow_id, &Teaching { tokens, cost_usd: known.cost_usd + cost_usd })
        })
    }
}
