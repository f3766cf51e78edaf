//! The pages that a demonstration came by, which are the ones that its workflow may work on.

use mimic_shared::request::split_url;
use mimic_shared::workflow::Page;

use super::draft::Draft;
use super::timeline::{Deed, Moment};
use mimic_judge::route;

impl Draft {
    pub fn note_pages(&mut self, moment: &Moment) {
        // Steps that join a workflow without such a list don't give it one.
        if self.workflow.pages.is_empty() && self.workflow.steps.len() > 1 {
            return;
        }
        let own = match &moment.deed {
            Deed::Open(url) | Deed::Switch(_, Some(url)) => url,
            _ => &moment.url,
        };
        let followed = moment.effects.pages.iter().filter(|_| moment.effects.file.is_none());
        for url in std::iter::once(own).chain(followed).filter(|url| url.starts_with("http")) {
            let path = route::pattern(route::path_of(url), |segment| {
                self.provenance.is_reference(segment, &self.row)
            });
            let page = Page { origin: self.origin(split_url(url).0), path };
            if !self.workflow.pages.contains(&page) {
                self.workflow.pages.push(page);
            }
        }
    }
}
