//! Whether rows can be worked on side by side. A page that saves a record sends back what it loaded, so of two
//! tabs in one record the later save undoes the earlier.

use mimic_judge::route;
use mimic_shared::request::Request;
use mimic_shared::workflow::{Condition, Step, Workflow};

use crate::page::Tab;

fn saves(workflow: &Workflow) -> impl Iterator<Item = (usize, &Step)> {
    let steps = workflow.steps.iter().enumerate();
    steps.filter(|(_, step)| step.write.is_some() && !step.when.contains(&Condition::Once))
}

/// The inputs that differ only between rows whose saves are about different records. Empty if there are none.
pub fn record_keys(workflow: &Workflow) -> Vec<String> {
    let keys = workflow.key_inputs();
    let of_save = |(place, save): (usize, &Step)| {
        let mut finding = workflow.finding_inputs(place);
        // A list with fields in its rows and one button below them is saved as a whole.
        let is_in_list = |step: &Step| {
            step.action
                .targets()
                .flat_map(mimic_shared::workflow::Target::key_inputs)
                .any(|key| finding.contains(&key))
        };
        let holds = |step: &&Step| save.write.iter().any(|write| write.holds.contains(&step.id));
        let saves_list = !is_in_list(save) && workflow.steps.iter().filter(holds).any(is_in_list);
        finding.retain(|input| keys.contains(input) && !saves_list);
        finding
    };
    let common = saves(workflow).map(of_save).reduce(|mut common, own| {
        common.retain(|input| own.contains(input));
        common
    });
    common.unwrap_or_default().into_iter().map(str::to_owned).collect()
}

/// Whether a save changes a record, though nothing in the row says which.
pub fn updates_one_record(workflow: &Workflow) -> bool {
    saves(workflow).any(|(place, _)| workflow.saves_to_record(place))
}

/// What a row's saves sent, with the row's own values blanked. Rows that each make a record send the same. A
/// page that sends a whole record back also sends what the row before has left in it.
#[derive(PartialEq)]
pub struct Remainder(Vec<(String, String)>);

impl Remainder {
    /// Of the row that the tab has just finished. `None` if a request couldn't be read whole.
    pub fn of<B>(tab: &Tab<B>, workflow: &Workflow) -> Option<Self> {
        let shapes = || saves(workflow).flat_map(|(_, step)| &step.write).flat_map(|write| &write.requests);
        let mut remainder = Vec::new();
        for Request { fields, partial, .. } in tab
            .network
            .since(0)
            .iter()
            .map(|exchange| &exchange.request)
            .filter(|request| shapes().any(|shape| route::matches(&shape.route, request, tab.origins())))
        {
            if *partial {
                return None;
            }
            let is_own = |name: &str| {
                shapes().flat_map(|shape| &shape.fields).any(|field| field.name == name)
                    && fields.iter().filter(|(other, _)| other == name).count() == 1
            };
            remainder.extend(fields.iter().filter(|(name, _)| !is_own(name)).cloned());
        }
        Some(Self(remainder))
    }
}
