//! Every call to a model, with the API's own token counts.

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::database::{Read, Store, Table};

/// By time, in UTC, and an id of the call's own.
const SPENDING: Table<Spend> = Table::new("spending");

/// A call in `mimic spending --json`. One that got no answer has no counts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Spend {
    pub at: String,
    /// `teach`, `heal`, `discover`, `race` or `eval`.
    pub purpose: String,
    pub run: Option<String>,
    pub model: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cost_usd: f64,
}

/// As `YYYY-MM`, in UTC.
pub fn this_month() -> String {
    Timestamp::now().to_string()[..7].to_owned()
}

/// What each call to a model has cost.
pub struct Spending<'a> {
    pub(crate) store: &'a Store,
}

impl Spending<'_> {
    /// Enters a call before it is sent, so that no crash hides one. Gives the key for [`Self::bill`].
    pub fn begin_call(&self, spend: &mut Spend) -> Result<String> {
        let now = Timestamp::now();
        spend.at = format!("{now:.0}");
        let key = format!("{now:.6}/{}", uuid::Uuid::new_v4().simple());
        self.bill(&key, Some(spend)).map(|()| key)
    }

    /// `None` is for a call that never reached the service.
    pub fn bill(&self, key: &str, spend: Option<&Spend>) -> Result<()> {
        self.store.write(|db| {
            spend.map_or_else(|| db.remove(&SPENDING, key), |spend| db.put(&SPENDING, key, spend))
        })
    }

    /// The calls whose times start with `period`, oldest first.
    pub fn calls(&self, period: &str) -> Result<Vec<Spend>> {
        self.store.read(|db| Ok(db.scan(&SPENDING, period)?.into_iter().map(|(_, spend)| spend).collect()))
    }
}

pub fn total<'a>(calls: impl IntoIterator<Item = &'a Spend>) -> f64 {
    calls.into_iter().fold(0.0, |sum, call| sum + call.cost_usd)
}
