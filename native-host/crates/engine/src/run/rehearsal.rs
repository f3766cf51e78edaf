//! The browser's own blocking rules for a rehearsal, which hold even if the debugger drops.

use mimic_judge::route;
use mimic_shared::workflow::{Route, Step, Workflow};

/// All that could write, and that no step needs.
pub fn blocked_requests(workflow: &Workflow, origins: &[String]) -> Vec<String> {
    if workflow.reads.is_empty() && !workflow.steps.iter().any(Step::signs_in) {
        return vec!["*".to_owned()];
    }
    let (needed, aside): (Vec<_>, Vec<_>) = workflow.reads.iter().partition(|read| read.aside.is_none());
    let writes = workflow.steps.iter().flat_map(|step| &step.write).flat_map(|write| &write.requests);
    let can_be_blocked = |route: &&Route| {
        let start = route.path.split('*').next().unwrap_or_default();
        route.path.is_ascii()
            && route.method != route::SEND
            && !needed.iter().any(|read| read.path.starts_with(start))
    };
    let routes = writes.map(|shape| &shape.route).chain(aside).filter(can_be_blocked);
    routes.map(|route| format!("|{}{}", origins[route.origin], route.path)).collect()
}
