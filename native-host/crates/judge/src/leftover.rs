//! Whether a write carries something that the last row has left in the page's own memory.
//!
//! A page may look blank and still hold a list that grows, the id of what it last created, or a token that is spent.

use std::collections::BTreeSet;

use mimic_shared::request::Request;
use mimic_shared::text::{has_digit, without_digits};
use mimic_shared::workflow::RequestShape;

/// The writes of rows that took the same steps as this one.
#[derive(Debug, Clone)]
pub struct Precedents {
    /// Two from pages that had just been loaded. What differs between them differs by nature.
    pub fresh: [Request; 2],
    pub last: Request,
    /// Whether the write sends a stored record back, whose other fields are that record's own.
    pub edits_record: bool,
}

fn values<'a>(request: &'a Request, name: &str) -> Vec<&'a str> {
    let own = request.fields.iter().filter(|(field, _)| without_digits(field) == name);
    own.map(|(_, value)| value.as_str()).collect()
}

fn is_token(value: &str) -> bool {
    value.len() >= 8 && has_digit(value) && !value.contains(' ')
}

impl Precedents {
    /// The first field that a page which had just been loaded wouldn't have sent so.
    pub fn leftover_in(&self, request: &Request, shape: &RequestShape) -> Option<String> {
        let all = request.fields.iter().chain(&self.fresh[0].fields);
        let names: BTreeSet<String> = all.map(|(name, _)| without_digits(name)).collect();
        names.into_iter().find(|name| {
            let [first, second, last, now] =
                [&self.fresh[0], &self.fresh[1], &self.last, request].map(|sent| values(sent, name));
            if shape.fields.iter().any(|field| without_digits(&field.name) == *name) {
                now.len() > first.len().max(second.len())
            } else if first == second {
                now != first && !self.edits_record
            } else {
                now == last && now.iter().any(|value| is_token(value))
            }
        })
    }
}
