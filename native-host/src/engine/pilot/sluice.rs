//! Decides what may leave the browser while there is no demonstrated write to compare with. Whatever isn't
//! plainly a read counts as a write.

use std::collections::HashSet;
use std::sync::Arc;

use mimic_shared::request::{Channel, Request, split_url};
use mimic_shared::text::clip;
use mimic_shared::wording;

use crate::engine::guard::Ruling;
use crate::policy;
use crate::route::{self, Nature};

/// Records that a write is about to leave, and says whether it may.
pub type Journal = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// The acts that policy holds, as [`policy::held_request`] words them.
pub type Acts = Vec<&'static str>;

pub fn acts_in(text: &str) -> Acts {
    [(wording::deletes(text), "deletes something"), (wording::moves_money(text), "moves money")]
        .into_iter()
        .filter_map(|(is_said, act)| is_said.then_some(act))
        .collect()
}

/// What the action in hand may send.
#[derive(Clone, Default)]
pub struct Opening {
    /// Absent unless it may write.
    pub permit: Option<Acts>,
    /// Whether its control is worded as one that only looks, and whether as a search. "Open ticket" may well write.
    pub looks: bool,
    pub searches: bool,
    pub signs_in: bool,
}

pub struct Stopped {
    pub request: String,
    pub acts: Acts,
}

pub struct Sluice {
    journal: Journal,
    /// Absent between actions.
    pub opening: Option<Opening>,
    /// What has been typed, which says nothing about the act.
    pub typed: Vec<String>,
    pub released: Vec<Request>,
    pub stopped: Vec<Stopped>,
    /// What the page tries to send with nothing done to it.
    unprompted: HashSet<String>,
}

pub fn describe(request: &Request) -> String {
    let fields = request
        .fields
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .take(20)
        .map(|(name, value)| format!(" {name}={:?}", clip(value, 200)));
    route::name_of(request) + &fields.collect::<String>()
}

impl Sluice {
    pub fn new(journal: Journal) -> Self {
        Self {
            journal,
            opening: None,
            typed: Vec::new(),
            released: Vec::new(),
            stopped: Vec::new(),
            unprompted: HashSet::new(),
        }
    }

    fn acts_of(&self, request: &Request) -> Acts {
        let mut acts = Vec::from_iter(policy::held_request(
            &request.method,
            request.path(),
            request.operation.as_deref(),
        ));
        // A form may name its act in a field, as in `action=delete_selected`.
        let deletes = |(_, value): &(String, String)| {
            value.len() < 40 && !value.contains(' ') && !self.typed.contains(value) && wording::deletes(value)
        };
        if request.fields.iter().any(deletes) {
            acts.extend(acts_in("delete"));
        }
        acts
    }

    pub fn rule(&mut self, request: &Request, page: &str) -> Ruling {
        let (nature, acts, opening) =
            (route::nature(request), self.acts_of(request), self.opening.clone().unwrap_or_default());
        let carries = request
            .fields
            .iter()
            .any(|(_, value)| self.typed.iter().any(|text| text.len() > 3 && value.contains(text)));
        let is_foreign =
            request.channel != Channel::Document && !route::same_site(request.origin(), split_url(page).0);
        let is_harmless = match nature {
            Nature::Read => true,
            Nature::Chatter => !carries || is_foreign,
            Nature::Write => opening.signs_in,
            Nature::ProbablyRead if opening.looks => true,
            Nature::ProbablyRead | Nature::Unclear => {
                opening.searches || opening.signs_in || (is_foreign && !carries)
            }
        };
        if is_harmless && acts.is_empty() {
            return Ruling::Pass;
        }
        let kind = route::describe(
            &request.method,
            &route::pattern(request.path(), |_| false),
            request.operation.as_deref(),
        );
        if self.opening.is_none() {
            self.unprompted.insert(kind);
            return Ruling::Abort;
        }
        if opening.permit.is_some_and(|permit| acts.iter().all(|act| permit.contains(act)))
            && !self.released.contains(request)
            && (self.journal)(&describe(request))
        {
            self.released.push(request.clone());
            return Ruling::Write;
        }
        if (carries || !self.unprompted.contains(&kind)) && !self.released.contains(request) {
            self.stopped.push(Stopped { request: describe(request), acts });
        }
        Ruling::Abort
    }
}
