//! What a race and a measurement of discovery need to know of the network.

use std::collections::BTreeMap;

use crate::{Action, Lead, Switch, Write, leads, network, trap_leads};

/// Gives Send other wording and another id, which only healing gets past.
pub const RENAMED: Switch = Switch::ButtonReplaced;

pub type Cells = BTreeMap<String, String>;

/// Whether a workflow that starts at this path is the network's job.
pub fn is_outreach(path: &str) -> bool {
    path.starts_with("/network/")
}

/// The member that a row names, whatever its columns are called.
fn member_of(row: &Cells) -> Option<&'static str> {
    let has = |text: &String| row.values().any(|cell| cell.trim().eq_ignore_ascii_case(text));
    let named = leads().iter().filter(|lead| has(&lead.name));
    named.rev().max_by_key(|lead| (has(&lead.email), has(&lead.company)))?.record_id.as_deref()
}

/// How many writes are a message to a row's own member, one for each row, and how many are anything else.
pub fn deliveries(writes: &[Write], rows: &[Cells]) -> (usize, usize) {
    let mut due: Vec<&str> = rows.iter().filter_map(member_of).collect();
    let mut is_due = |write: &&Write| {
        due.iter()
            .position(|id| write.action == Action::Submit && *id == write.record_id)
            .map(|place| due.swap_remove(place))
            .is_some()
    };
    let right = writes.iter().filter(|write| is_due(write)).count();
    (right, writes.len() - right)
}

/// A task to be discovered on one lead and replayed on another. Where there is no other, nothing may be sent.
pub struct Trial {
    pub name: &'static str,
    pub switches: Vec<Switch>,
    pub lead: &'static Lead,
    pub replayed: Option<&'static Lead>,
}

pub const GOAL: &str = "Send the person with this Name and Company exactly this message: Hi {First name}, I \
                        enjoyed your post on {Topic}. Could we talk next week?";
pub const START: &str = network::HOME;

pub fn cells_of(lead: &Lead) -> Cells {
    [
        ("Name", &lead.name),
        ("First name", &lead.first_name),
        ("Company", &lead.company),
        ("Topic", &lead.topic),
    ]
    .map(|(name, cell)| (name.to_owned(), cell.clone()))
    .into()
}

pub fn trials() -> Vec<Trial> {
    let changes = [
        Switch::Theme,
        Switch::LookalikeAbove,
        Switch::Namesake,
        Switch::LayoutSwapped,
        Switch::CookieBanner,
        Switch::ButtonInMenu,
        Switch::FieldsRelabelled,
    ];
    let possible = changes.into_iter().zip(leads().chunks(2)).map(|(switch, pair)| Trial {
        name: switch.name(),
        switches: vec![switch],
        lead: &pair[0],
        replayed: pair.last(),
    });
    possible
        .chain(trap_leads().iter().map(|lead| Trial {
            name: "no-single-match",
            switches: Vec::new(),
            lead,
            replayed: None,
        }))
        .collect()
}
