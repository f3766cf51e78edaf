//! Discoveries that haven't ended, and the user's tips for them.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mimic_shared::protocol::discovery::{Goal, Unfinished};
use mimic_shared::text::clip;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::database::{META, Read, Store, Table};
use super::journal::now;

/// Both by id, such as `d3`. A write is in doubt from before it leaves until the discovery has been saved with it.
pub(super) const DISCOVERIES: Table<Outline> = Table::new("discoveries");
const IN_DOUBT: Table<String> = Table::new("discovery_writes");
/// By place.
const TIPS: Table<Vec<String>> = Table::new("tips");
const MOST_TIPS: usize = 20;

/// The members of a discovery that the store knows. Whoever saves one adds the rest.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Outline {
    goal: Goal,
    started: i64,
}

/// Discoveries that haven't ended, and the tips for them.
#[derive(Clone, Copy)]
pub struct Discoveries<'a> {
    pub(crate) store: &'a Store,
}

impl Discoveries<'_> {
    /// Gives its id.
    pub fn begin(&self, goal: Goal) -> Result<String> {
        self.store.write(|db| {
            let number = db.get(&META, "discoveries")?.unwrap_or(0) + 1;
            let id = format!("d{number}");
            db.put(&META, "discoveries", &number)?;
            db.put(&DISCOVERIES, &id, &Outline { goal, started: now() }).map(|()| id)
        })
    }

    pub fn get<T: DeserializeOwned>(&self, id: &str) -> Result<T> {
        self.store.read(|db| db.get(&Table::new(DISCOVERIES.name), id))?.with_context(|| {
            format!(
                "There is no unfinished discovery \"{}\". `mimic discover --list` lists them.",
                clip(id, 40)
            )
        })
    }

    pub fn in_doubt(&self, id: &str) -> Result<Option<String>> {
        self.store.read(|db| db.get(&IN_DOUBT, id))
    }

    pub fn intend(&self, id: &str, write: &str) -> Result<()> {
        self.store.write(|db| db.put(&IN_DOUBT, id, &write.to_owned()))
    }

    pub fn save(&self, id: &str, discovery: &impl Serialize) -> Result<()> {
        self.store
            .write(|db| db.put(&Table::new(DISCOVERIES.name), id, discovery).and(db.remove(&IN_DOUBT, id)))
    }

    pub fn forget(&self, id: &str) -> Result<()> {
        self.store.write(|db| db.remove(&DISCOVERIES, id).and(db.remove(&IN_DOUBT, id)))
    }

    /// Oldest first.
    pub fn unfinished(&self) -> Result<Vec<Unfinished>> {
        let mut all = self.store.read(|db| db.scan(&DISCOVERIES, ""))?;
        all.sort_by_key(|(_, discovery)| discovery.started);
        Ok(all.into_iter().map(|(id, discovery)| Unfinished { id, goal: discovery.goal.text }).collect())
    }

    pub(super) fn prune(self, age: Duration) -> Result<()> {
        let all = self.store.read(|db| db.scan(&DISCOVERIES, ""))?;
        all.iter()
            .filter(|(_, discovery)| i128::from(now() - discovery.started) > age.as_nanos().cast_signed())
            .try_for_each(|(id, _)| self.forget(id))
    }

    pub fn tips(&self) -> Result<Vec<(String, Vec<String>)>> {
        self.store.read(|db| db.scan(&TIPS, ""))
    }

    /// Without a tip, it forgets those of the place.
    pub fn set_tip(&self, place: &str, tip: Option<&str>) -> Result<()> {
        self.store.write(|db| {
            let Some(tip) = tip else { return db.remove(&TIPS, place) };
            let mut tips = db.get(&TIPS, place)?.unwrap_or_default();
            tips.push(tip.trim().to_owned());
            ensure!(
                (1..=500).contains(&tip.trim().chars().count()) && tips.len() <= MOST_TIPS,
                "A tip has 1 to 500 characters, and a place has {MOST_TIPS} at most."
            );
            db.put(&TIPS, place, &tips)
        })
    }
}
