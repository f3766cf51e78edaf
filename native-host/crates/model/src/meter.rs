//! Enters each call in the ledger, and refuses it once a cap is reached.

use mimic_shared::settings::Settings;
use mimic_store::Store;
use mimic_store::spending::{Spend, this_month, total};

use super::{ModelError, Usage};

#[derive(Clone)]
pub struct Meter {
    pub store: Store,
    pub purpose: &'static str,
    /// What the cap per run counts.
    pub run: Option<String>,
}

pub(super) struct Entry {
    store: Store,
    key: String,
    spend: Spend,
}

impl Meter {
    pub(super) fn admit(&self, settings: &Settings, model: &str) -> Result<Entry, ModelError> {
        let unrecorded = |error: anyhow::Error| ModelError::Ledger(format!("{error:#}"));
        let (calls, month) = (self.store.spending().calls("").map_err(unrecorded)?, this_month());
        let of_month = total(calls.iter().filter(|call| call.at.starts_with(&month)));
        let of_run = total(calls.iter().filter(|call| self.run.is_some() && call.run == self.run));
        for (spent, cap, period) in
            [(of_month, settings.month_cap, "month"), (of_run, settings.run_cap, "run")]
        {
            if spent >= cap {
                return Err(ModelError::Capped { period, cap: format!("{cap}") });
            }
        }
        let mut spend = Spend {
            purpose: self.purpose.to_owned(),
            run: self.run.clone(),
            model: model.to_owned(),
            ..Spend::default()
        };
        Ok(Entry {
            key: self.store.spending().begin_call(&mut spend).map_err(unrecorded)?,
            store: self.store.clone(),
            spend,
        })
    }
}

impl Entry {
    pub fn close(
        self,
        Usage { calls, input_tokens, output_tokens, cost_usd }: Usage,
    ) -> Result<(), ModelError> {
        let spend = Spend { input_tokens, output_tokens, cost_usd, ..self.spend };
        self.store
            .spending()
            .bill(&self.key, (calls > 0).then_some(&spend))
            .map_err(|error| ModelError::Ledger(format!("{error:#}")))
    }
}
