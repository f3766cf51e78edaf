//! What a person is told about a missing record, so that they can say which one was meant.

use mimic_shared::near::{self, Near};
use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::template::Values;
use mimic_shared::workflow::Target;

use super::halt::Outcome;
use super::row::Replay;
use crate::browser::Browser;

#[derive(Default)]
pub struct Missed {
    pub wanted: Values,
    pub near: Vec<Near>,
}

impl<B: Browser> Replay<'_, B> {
    /// Adds what this page has to what the list's earlier pages had. `record` is as in `Look::RecordMissing`.
    pub async fn note_near(&mut self, target: &Target, record: usize) -> Outcome<()> {
        let inputs: Vec<&str> = match target.records.get(record) {
            Some(key) => key.fields.iter().flat_map(|field| field.value.inputs()).collect(),
            None => target.control.name.inputs().collect(),
        };
        let mut wanted = self.values.clone();
        wanted.retain(|input, _| inputs.contains(&&**input) && self.shared.run.job().inputs.contains(input));
        if wanted != self.missed.wanted {
            self.missed = Missed { wanted, near: Vec::new() };
        }
        if self.missed.wanted.is_empty() {
            return Ok(());
        }
        let request = PageRequest::Near { target: Box::new(target.clone()), values: self.values.clone() };
        if let Some(PageReply::Near(found)) = self.tab.ask_this(request).await? {
            let Missed { wanted, near } = &mut self.missed;
            near.extend(
                found.into_iter().filter(|near| near.values.keys().all(|input| wanted.contains_key(input))),
            );
            near::shortlist(near);
        }
        Ok(())
    }
}
