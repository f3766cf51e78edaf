//! A three-way merge of workflows.

use std::cell::Cell;
use std::collections::BTreeSet;

use mimic_shared::workflow::Workflow;
use serde_json::Value;

/// `now`, changed as `before` was changed into `after`. `None` if both changed the same thing differently.
pub fn carry_over(before: &Workflow, after: &Workflow, now: &Workflow) -> Option<Workflow> {
    let merge = Merge { has_conflict: Cell::new(false), is_of_peers: false };
    merge.workflows(before, now, after).filter(|_| !merge.has_conflict.get())
}

/// Two sides' edits together.
pub struct Merged {
    /// It has the first side's where they disagree.
    pub workflow: Workflow,
    pub has_conflict: bool,
}

pub fn merge(base: &Workflow, first: &Workflow, second: &Workflow) -> Merged {
    let merge = Merge { has_conflict: Cell::new(false), is_of_peers: true };
    // Addresses name a site by its place in the list.
    let has_same_sites = first.origins.iter().zip(&second.origins).all(|(one, other)| one == other)
        || [first, second].iter().any(|side| side.steps == base.steps);
    match merge.workflows(base, first, second).filter(|merged| has_same_sites && merged.validate().is_ok()) {
        Some(workflow) => Merged { workflow, has_conflict: merge.has_conflict.get() },
        None => Merged { workflow: first.clone(), has_conflict: true },
    }
}

struct Merge {
    has_conflict: Cell<bool>,
    /// Whether both sides are versions that have been used, so that what either has learned of the site will do.
    is_of_peers: bool,
}

impl Merge {
    fn workflows(&self, base: &Workflow, first: &Workflow, second: &Workflow) -> Option<Workflow> {
        let [base, first, second] = [base, first, second].map(|workflow| serde_json::to_value(workflow).ok());
        serde_json::from_value(self.value("", [&base?, &first?, &second?])).ok()
    }

    fn conflict(&self, first: &Value) -> Value {
        self.has_conflict.set(true);
        first.clone()
    }

    /// `name` is the field that the three values are of. What is absent is null.
    fn value(&self, name: &str, all: [&Value; 3]) -> Value {
        let [base, first, second] = all;
        let lengths = all.map(|list| list.as_array().map(Vec::len));
        match name {
            _ if base == second || first == second => first.clone(),
            _ if first == base => second.clone(),
            "surroundings" | "neighbours" | "classes" | "loading" if self.is_of_peers => first.clone(),
            "alternatives" | "confirmations" | "besides" | "holds" if self.is_of_peers => self.set(all),
            "target" if self.is_of_peers && is_repair(base, first) && is_repair(base, second) => {
                self.repairs(all)
            }
            // Halves of two controls would describe neither.
            "control" if self.is_of_peers && first["name"] == second["name"] => first.clone(),
            "control" if self.is_of_peers => self.conflict(first),
            _ if first["kind"] != second["kind"] && name == "action" => self.conflict(first),
            _ if all.iter().all(|value| value.is_object() || (name == "expect" && value.is_null())) => {
                let names: BTreeSet<&String> =
                    all.iter().filter_map(|value| value.as_object()).flat_map(|own| own.keys()).collect();
                let members = names
                    .into_iter()
                    .map(|name| (name.clone(), self.value(name, all.map(|side| &side[name]))));
                Value::Object(members.filter(|(_, member)| !member.is_null()).collect())
            }
            "steps" => self.list(all, |step| &step["id"], true),
            "inputs" | "outcomes" => self.list(all, |named| &named["name"], false),
            "notes" | "reads" | "pages" | "conflicts" => self.set(all),
            "requests" if lengths == [lengths[0]; 3] => (0..lengths[0].unwrap_or_default())
                .map(|at| self.value("", all.map(|side| &side[at])))
                .collect(),
            "fields" if all.iter().all(|fields| has_distinct_names(fields)) => {
                self.list(all, |field| &field["name"], false)
            }
            _ => self.conflict(first),
        }
    }

    /// Each side has found the control under another description, so either will do.
    fn repairs(&self, [base, first, second]: [&Value; 3]) -> Value {
        let mut other = second.clone();
        let own = std::mem::replace(&mut other["control"], base["control"].clone());
        if let Some(alternatives) = other["alternatives"].as_array_mut().filter(|_| own != first["control"]) {
            alternatives.push(own);
        }
        self.value("", [base, first, &other])
    }

    fn set(&self, lists: [&Value; 3]) -> Value {
        self.list(lists, |entry| entry, false)
    }

    /// A list whose order matters may be rearranged or added to by one side only.
    fn list(&self, all: [&Value; 3], key: fn(&Value) -> &Value, is_ordered: bool) -> Value {
        let lists = all.map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
        let [base, first, second] = lists.map(|list| list.iter().map(key).collect::<Vec<_>>());
        let only_removes = |side: &[&Value]| base.iter().filter(|key| side.contains(key)).eq(side);
        let order = match () {
            () if first == base || (self.is_of_peers && only_removes(&first)) => [second, first],
            () if second == base
                || first == second
                || !is_ordered
                || (self.is_of_peers && only_removes(&second)) =>
            {
                [first, second]
            }
            () => return self.conflict(all[1]),
        };
        let (mut merged, mut seen) = (Vec::new(), Vec::new());
        for wanted in order.concat() {
            if !seen.contains(&wanted) {
                seen.push(wanted);
                let entries =
                    lists.map(|list| list.iter().find(|entry| key(entry) == wanted).unwrap_or(&Value::Null));
                merged.extend(Some(self.value("", entries)).filter(|entry| !entry.is_null()));
            }
        }
        merged.into()
    }
}

fn has_distinct_names(fields: &Value) -> bool {
    let fields = fields.as_array().map_or(&[][..], Vec::as_slice);
    fields.iter().filter_map(|field| field["name"].as_str()).collect::<BTreeSet<_>>().len() == fields.len()
}

/// Whether the target has another control than `base`, and keeps that one as an alternative.
fn is_repair(base: &Value, target: &Value) -> bool {
    target["control"] != base["control"]
        && target["alternatives"].as_array().is_some_and(|all| all.contains(&base["control"]))
}
