//! The pages that a demonstration came by, which are the ones that its workflow may work on.

use mimic_judge::route;
use mimic_shared::request::split_url;
use mimic_shared::workflow::{Page, Workflow};

use super::building::site;
use super::timeline::{Deed, Moment};

/// `is_id` says whether a segment of a path names a record.
pub fn add(workflow: &mut Workflow, moment: &Moment, is_id: impl Fn(&str) -> bool) {
    // Steps that join a workflow without such a list don't give it one.
    if workflow.pages.is_empty() && workflow.steps.len() > 1 {
        return;
    }
    let own = match &moment.deed {
        Deed::Open(url) | Deed::Switch(_, Some(url)) => url,
        _ => &moment.url,
    };
    let followed = moment.effects.pages.iter().filter(|_| moment.effects.file.is_none());
    for url in std::iter::once(own).chain(followed).filter(|url| url.starts_with("http")) {
        let path = route::pattern(route::path_of(url), &is_id);
        let page = Page { origin: site(workflow, split_url(url).0), path };
        if !workflow.pages.contains(&page) {
            workflow.pages.push(page);
        }
    }
}
