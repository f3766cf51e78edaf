//! What Mimic may do. Replay and healing ask here, and nowhere else, whether an action is safe, held for
//! review or blocked.

mod places;
mod veto;

use mimic_judge::route;
use mimic_shared::request::split_url;
use mimic_shared::settings::Settings;
use mimic_shared::text::clip;
use mimic_shared::wording;
use mimic_shared::workflow::{Page, Workflow};

pub use places::{check_pattern, covers};
pub use veto::{Proposal, Veto};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ruling {
    Safe,
    /// It waits for a person's word, and why.
    Held(String),
    Blocked(String),
}

/// The default allows everything, for looking at a tab that the user has named.
#[derive(Debug, Default)]
pub struct Policy {
    /// As the run has them.
    origins: Vec<String>,
    pages: Vec<Page>,
    allow: Vec<String>,
    block: Vec<String>,
    pub veto: Option<Veto>,
    /// Whether the site has sent the row off to sign in, or to fetch a file. Either may lead anywhere.
    pub is_away: bool,
}

fn shown(url: &str) -> String {
    clip(url.split(['?', '#']).next().unwrap_or_default(), 150)
}

impl Policy {
    pub fn new(workflow: &Workflow, origins: Vec<String>, settings: &Settings) -> Self {
        let mut pages = workflow.pages.clone();
        // A form that is turned down comes back at the address that it was sent to.
        let forms = workflow
            .steps
            .iter()
            .flat_map(|step| &step.write)
            .flat_map(|write| &write.requests)
            .map(|shape| &shape.route);
        if !pages.is_empty() {
            pages.extend(forms.map(|route| Page { origin: route.origin, path: route.path.clone() }));
        }
        Self {
            origins,
            pages,
            allow: settings.allow.clone(),
            block: settings.block.clone(),
            veto: Veto::of(settings),
            is_away: false,
        }
    }

    /// For work that no workflow describes yet: any page of these sites.
    pub fn within(origins: Vec<String>, settings: &Settings) -> Self {
        let pages = (0..origins.len()).map(|origin| Page { origin, path: "/".to_owned() }).collect();
        Self::new(&Workflow { pages, ..Workflow::default() }, origins, settings)
    }

    fn allows(&self, url: &str) -> bool {
        self.allow.iter().any(|pattern| places::covers(pattern, url))
    }

    /// Why the user's lists rule the address out. Only `*` gives way to the allow list.
    pub fn blocks(&self, url: &str) -> Option<String> {
        let pattern = self
            .block
            .iter()
            .find(|pattern| places::covers(pattern, url) && !(*pattern == "*" && self.allows(url)))?;
        Some(format!("{} is on your block list ({pattern}).", shown(url)))
    }

    /// Whether the address is on a site that the workflow was shown, or one that the user allows.
    pub fn is_home(&self, url: &str) -> bool {
        self.origins.is_empty()
            || self.origins.iter().any(|origin| origin == split_url(url).0)
            || self.allows(url)
    }

    /// The origins all of whose pages may be loaded.
    pub fn free_origins(&self) -> Vec<String> {
        if self.block.is_empty() { self.origins.clone() } else { Vec::new() }
    }

    pub fn elsewhere(url: &str) -> String {
        format!(
            "The site led to {}, which is not a site that this workflow was shown. If that is right, add it \
             to the allowed places in the settings.",
            clip(split_url(url).0, 100)
        )
    }

    /// Whether a tab or pop-up may load the address.
    pub fn loading(&mut self, url: &str) -> Ruling {
        if let Some(why) = self.blocks(url) {
            return Ruling::Blocked(why);
        }
        self.is_away |= !self.is_home(url) && wording::brokers_sign_in(url);
        if self.is_home(url) || self.is_away || self.pages.is_empty() {
            Ruling::Safe
        } else {
            Ruling::Blocked(Self::elsewhere(url))
        }
    }

    /// Whether a step may be taken on the page. `is_own` says if a piece of its path names the row's record.
    pub fn working_on(&self, url: &str, is_own: &dyn Fn(&str) -> bool) -> Ruling {
        let (origin, path) = (split_url(url).0, route::path_of(url));
        let is_shown =
            |page: &Page| self.origins[page.origin] == origin && places::is_like(&page.path, path, is_own);
        match self.blocks(url) {
            Some(why) => Ruling::Blocked(why),
            None if !self.is_home(url) => Ruling::Blocked(Self::elsewhere(url)),
            None if self.pages.is_empty() || self.allows(url) || self.pages.iter().any(is_shown) => {
                Ruling::Safe
            }
            None => Ruling::Held(format!(
                "The site led to {}, a page that this workflow wasn't shown.",
                shown(url)
            )),
        }
    }

    /// Counts the page as shown from now on.
    pub fn admit(&mut self, url: &str) -> Option<Page> {
        let origin = self
            .origins
            .iter()
            .position(|origin| origin == split_url(url).0)
            .filter(|_| !self.pages.is_empty())?;
        let page = Page { origin, path: route::pattern(route::path_of(url), |_| false) };
        if !self.pages.contains(&page) {
            self.pages.push(page.clone());
        }
        Some(page)
    }
}
