//! What a person is told about a missing record, so that they can say which one was meant.

use mimic_shared::near::{self, Near};
use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::template::Values;
use mimic_shared::workflow::Target;

use crate::browser::Browser;
use crate::row::Row;
use crate::stop::Result;

#[derive(Default)]
pub struct NearMatches {
    wanted: Values,
    near: Vec<Near>,
}

impl NearMatches {
    /// Adds what this page has to what the list's earlier pages had. `record` is as in `Look::RecordMissing`.
    pub(super) async fn note<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        target: &Target,
        record: usize,
    ) -> Result<()> {
        let inputs: Vec<&str> = match target.records.get(record) {
            Some(key) => key.fields.iter().flat_map(|field| field.value.inputs()).collect(),
            None => target.control.name.inputs().collect(),
        };
        let mut wanted = row.plan.values().clone();
        wanted.retain(|input, _| inputs.contains(&&**input) && row.run.job().inputs.contains(input));
        if wanted != self.wanted {
            *self = Self { wanted, near: Vec::new() };
        }
        if self.wanted.is_empty() {
            return Ok(());
        }
        let request =
            PageRequest::Near { target: Box::new(target.clone()), values: row.plan.values().clone() };
        if let Some(PageReply::Near(found)) = row.tab.ask_this(request).await? {
            let is_about_row = |near: &Near| near.values.keys().all(|input| self.wanted.contains_key(input));
            self.near.extend(found.into_iter().filter(is_about_row));
            near::shortlist(&mut self.near);
        }
        Ok(())
    }

    /// The cells that named the record, and the likest records that the page has.
    pub fn take(&mut self) -> (Values, Vec<Near>) {
        let Self { wanted, near } = std::mem::take(self);
        (wanted, near)
    }
}
