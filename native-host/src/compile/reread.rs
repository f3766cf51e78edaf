//! Makes a check out of a demonstration that ends by looking at what it saved.

use mimic_shared::record::{Field, KeyField, shows_saved};
use mimic_shared::template::Template;
use mimic_shared::text::{overlap, words};
use mimic_shared::trace::{Item, Snapshot};
use mimic_shared::workflow::Check;

use super::bind::Row;
use super::target::{key_fields, record_key};

/// What a write should have left behind.
pub struct Expected {
    /// The columns that say which record it is.
    pub keys: Row,
    /// The columns that were entered whole.
    pub entered: Row,
    /// What was typed, with the row's values in it.
    pub typed: Vec<Template>,
    /// The words of the act, such as "Mark as paid".
    pub act: String,
    /// The picked records' fields before the write.
    pub before: Vec<Field>,
}

impl Expected {
    /// The fields that show what was written.
    fn written(&self, fields: &[Field], row: &Row) -> Vec<KeyField> {
        let values = row.values();
        let mut found = key_fields(fields, &self.entered, |_| false);
        for template in self
            .typed
            .iter()
            .filter(|template| template.as_input().is_none() || template.show(&values).len() > 20)
        {
            let key = |field: &Field| KeyField::at(field, template.clone());
            let field = fields
                .iter()
                .find(|field| !field.part && shows_saved(&key(field), std::slice::from_ref(field), &values));
            found.extend(
                field
                    .filter(|field| {
                        !found.iter().any(|key| key.slot == field.slot && key.label == field.label)
                    })
                    .map(key),
            );
        }
        let act = words(&self.act);
        let changed = |field: &&Field| {
            let was =
                self.before.iter().find(|before| before.label == field.label && before.slot == field.slot);
            let echoes_act = words(&field.text).iter().all(|word| {
                act.iter().any(|said| said.len() > 2 && word.starts_with(said.trim_end_matches('e')))
            });
            !field.part
                && !field.label.is_empty()
                && was.is_some_and(|was| was.text != field.text)
                && !words(&field.text).is_empty()
                && (echoes_act || overlap(&field.text, &self.act) >= 0.5)
        };
        found.extend(
            fields.iter().filter(changed).map(|field| KeyField::at(field, field.text.as_str().into())),
        );
        found
    }

    pub fn check(&self, end: &Snapshot, row: &Row) -> Option<Check> {
        let on_page = key_fields(&end.context, &self.keys, |field| field.title);
        let of_item = |item: &Item| {
            let written = self.written(&item.fields, row);
            let keys = key_fields(&item.fields, &self.keys, |_| false);
            // A value with nothing to say whose it is could be any record's.
            let owned = self.keys.cells.is_empty() || !keys.is_empty() || !on_page.is_empty();
            (owned && !written.is_empty()).then(|| (written.len(), keys.is_empty(), [keys, written].concat()))
        };
        let entries: Vec<_> = end.items.iter().filter_map(|item| Some((item, of_item(item)?))).collect();
        let best = entries.iter().max_by_key(|(item, (written, _, fields))| {
            (*written, fields.len(), std::cmp::Reverse(item.fields.len()))
        });
        let written = self.written(&end.context, row);
        match best {
            Some((item, (count, keyless, fields))) if *count >= written.len() => {
                let alike = entries
                    .iter()
                    .filter(|(other, (.., shown))| other.shape == item.shape && shown == fields);
                let mut fields = fields.clone();
                fields.dedup();
                Some(Check {
                    item: Some(record_key(item, fields)),
                    fields: if *keyless { on_page } else { Vec::new() },
                    repeats: alike.count() > 1,
                })
            }
            _ if written.is_empty() => None,
            _ => Some(Check { item: None, fields: [on_page, written].concat(), repeats: false }),
        }
    }
}
