//! What a run leaves to show how each row went.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use mimic_shared::run::RunEvent;
use serde::{Deserialize, Serialize};

use super::database::{Read, Table};
use super::journal::Header;
use super::run::Runs;

/// By run and row, as the latest attempt left it.
pub(super) const TRAILS: Table<Trail> = Table::new("trails");

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trail {
    pub steps: Vec<Timing>,
    /// Its heals and handovers.
    pub events: Vec<RunEvent>,
    pub has_picture: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Timing {
    pub step: usize,
    pub intent: String,
    pub ms: u32,
}

impl Runs<'_> {
    /// By row.
    pub fn trails(&self, run: &str) -> Result<BTreeMap<usize, Trail>> {
        self.store.read(|db| {
            let prefix = format!("{}/", Header::find(db, run)?.id.key());
            db.scan(&TRAILS, &prefix)?
                .into_iter()
                .map(|(key, trail)| Ok((key[prefix.len()..].parse()?, trail)))
                .collect()
        })
    }

    /// The run's own folder, created if need be. `run` is an id as the store spells it.
    pub fn evidence_folder(&self, run: &str) -> Result<PathBuf> {
        let folder = self.store.evidence.join(run);
        crate::home::create_private_folder(&folder).map(|()| folder)
    }

    pub fn picture_path(&self, run: &str, row: usize) -> PathBuf {
        self.store.evidence.join(run).join(format!("{row}.jpg"))
    }
}
