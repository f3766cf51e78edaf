//! Makes a check out of a demonstration that ends by looking at what it saved.

use mimic_shared::record::{Field, KeyField, shows_saved};
use mimic_shared::request::{Channel, Request};
use mimic_shared::template::Template;
use mimic_shared::text::{overlap, words};
use mimic_shared::trace::{Item, Snapshot};
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Check, Meaning, Step};

use super::bind::Row;
use super::draft::Draft;
use super::target::{key_fields, record_key};
use super::traffic::Traffic;

/// What a write should have left behind.
struct Expected {
    /// The columns that say which record it is.
    keys: Row,
    /// Whether the page was opened by an address that the row gave.
    addressed: bool,
    /// The columns that were entered whole.
    entered: Row,
    /// What was typed, with the row's values in it.
    typed: Vec<Template>,
    /// The columns that were chosen from a list.
    chosen: Vec<String>,
    /// The words of the act, such as "Mark as paid".
    act: String,
    /// The picked records' fields before the write.
    before: Vec<Field>,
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

    /// A new record has no key, and is known by what was typed into it. Any other record may share a choice.
    fn names_new_record(&self, written: &[KeyField]) -> bool {
        let is_typed =
            |field: &KeyField| field.value.inputs().any(|input| !self.chosen.iter().any(|own| own == input));
        self.keys.cells.is_empty() && written.iter().any(is_typed)
    }

    fn check(&self, end: &Snapshot, row: &Row) -> Option<Check> {
        let on_page = key_fields(&end.context, &self.keys, |field| field.title);
        let of_item = |item: &Item| {
            let written = self.written(&item.fields, row);
            let keys = key_fields(&item.fields, &self.keys, |_| false);
            // A value with nothing to say whose it is could be any record's.
            let owned =
                self.addressed || !keys.is_empty() || !on_page.is_empty() || self.names_new_record(&written);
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
                    remembered: false,
                })
            }
            _ if written.is_empty() || (self.keys.cells.is_empty() && !self.names_new_record(&written)) => {
                None
            }
            _ => Some(Check { item: None, fields: [on_page, written].concat(), ..Check::default() }),
        }
    }
}

/// Whether what the page fetched after the write, which is the first of `traffic`, was surely the record.
/// `None` if it fetched nothing.
pub fn was_fetched_again(traffic: &[Traffic]) -> Option<bool> {
    const GENERAL: [&str; 9] = ["api", "rpc", "graphql", "query", "mutation", "get", "list", "app", "ajax"];
    let write = traffic[0].writes.last();
    let subjects = |request: &Request| {
        let ids = request.fields.iter().filter(|(name, _)| wording::names_id(name)).map(|(_, id)| id.clone());
        let named = words(request.operation.as_deref().unwrap_or(request.path()))
            .into_iter()
            .map(|word| word.trim_end_matches('s').to_owned());
        named.chain(ids).filter(|word| word.len() > 2 && !GENERAL.contains(&&**word)).collect::<Vec<_>>()
    };
    let subject = write.map(|write| subjects(&write.request)).unwrap_or_default();
    let after = traffic[0].reads.iter().filter(|read| write.is_some_and(|write| read.at > write.at));
    let reads: Vec<&Request> = after
        .chain(traffic[1..].iter().flat_map(|traffic| &traffic.reads))
        .map(|read| &read.request)
        .collect();
    // The answer to a form may only repeat what was sent; the page that it redirects to is fetched afresh.
    let redirected =
        write.is_some_and(|write| write.request.channel == Channel::Document && write.redirect.is_some());
    let surely = redirected
        || reads.iter().any(|read| {
            read.channel == Channel::Document || subjects(read).iter().any(|word| subject.contains(word))
        });
    (surely || !reads.is_empty()).then_some(surely)
}

pub fn check(draft: &Draft, end: &Snapshot) -> Option<Check> {
    let steps = &draft.workflow.steps;
    let steps = &steps[..=steps.iter().rposition(|step| step.write.is_some())?];
    let held = |step: &&Step| {
        step.write.is_some()
            || steps.iter().flat_map(|step| &step.write).any(|write| write.holds.contains(&step.id))
    };
    let keys = draft.binder.keys(&draft.workflow);
    let sent = steps
        .iter()
        .flat_map(|step| &step.write)
        .flat_map(|write| &write.requests)
        .flat_map(|request| &request.fields);
    let sent = sent
        .filter_map(|field| if let Meaning::Input { value } = &field.meaning { Some(value) } else { None });
    let entries = steps
        .iter()
        .filter(held)
        .filter(|step| matches!(step.action, Action::Type { .. } | Action::Choose { .. }));
    let whole = draft.binder.of_record(&draft.workflow).values();
    let mut typed: Vec<Template> = Vec::new();
    for value in entries.clone().flat_map(|step| step.action.values()).chain(sent) {
        let is_key = value.as_input().is_some_and(|input| {
            steps
                .iter()
                .filter_map(|step| step.action.target())
                .any(|target| target.key_inputs().any(|key| key == input))
        });
        if !is_key
            && !typed.contains(value)
            && value.is_bound()
            && value.inputs().all(|input| whole.contains_key(input))
        {
            typed.push(value.clone());
        }
    }
    let entered =
        draft.binder.row.only(|cell| typed.iter().any(|value| value.as_input() == Some(&cell.column)));
    let pressed = steps
        .iter()
        .filter(|step| step.write.is_some())
        .filter_map(|step| step.action.target())
        .map(|target| target.control.name.wording());
    let chosen =
        entries.flat_map(|step| step.action.values()).filter_map(Template::as_text).map(str::to_owned);
    let keys = keys.only(|cell| entered.cells.iter().all(|other| other.column != cell.column));
    let addressed = draft
        .workflow
        .steps
        .last()
        .is_some_and(|step| matches!(&step.action, Action::Open { address } if address.path.is_bound()));
    let choices = steps.iter().filter(|step| matches!(step.action, Action::Choose { .. }));
    let expected = Expected {
        addressed,
        chosen: choices.flat_map(|step| step.action.inputs()).map(str::to_owned).collect(),
        keys,
        entered,
        typed,
        act: pressed.chain(chosen).collect::<Vec<_>>().join(" "),
        before: draft.picked.clone(),
    };
    expected.check(end, &draft.binder.row)
}
