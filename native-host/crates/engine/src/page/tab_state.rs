//! The parts of what a tab knows.

use std::collections::HashSet;

use mimic_shared::template::Values;
use mimic_shared::trace::Text;
use mimic_shared::workflow::{Dialog, SocketState};
use tokio::time::Instant;

use super::network_watch::NetworkWatch;

/// How far the tab had got at some moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mark {
    pub documents: usize,
    /// How often a frame or pop-up had loaded a page or closed.
    pub inner_documents: usize,
    pub requests: usize,
    pub texts: usize,
}

/// What the tab has downloaded during a row, and no step has claimed.
#[derive(Default)]
pub struct Downloads {
    pub begun: Vec<u32>,
    pub ended: Vec<(u32, Option<String>)>,
    pub shows_file: bool,
}

/// The boxes that the browser shows for a page, as for `confirm`.
#[derive(Default)]
pub struct Dialogs {
    /// Those that the step in hand may open, and the row that they are about.
    pub(super) expected: (Vec<Dialog>, Values),
    /// One that wasn't expected, and got the answer no.
    pub refused: Option<String>,
}

impl Dialogs {
    pub fn expect(&mut self, dialogs: Vec<Dialog>, values: Values) {
        self.expected = (dialogs, values);
    }
}

/// What Mimic has done to a document, least first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wear {
    #[default]
    Untouched,
    Used,
    /// The list in which rows find their records has been paged or scrolled.
    Turned,
}

/// The page that the tab shows, as its events tell.
#[derive(Default)]
pub struct Page {
    pub url: String,
    /// The latest address that wasn't the answer to a form, and so can be loaded again.
    pub loadable: String,
    /// The address that was last asked for.
    pub heading: String,
    pub is_loading: bool,
    /// Why it is the browser's error page.
    pub error: Option<String>,
    pub documents: usize,
    pub inner_documents: usize,
    /// The messages that have appeared during this row.
    pub texts: Vec<Text>,
    pub socket: Option<SocketState>,
    pub wear: Wear,
}

#[derive(Default)]
pub struct Debugger {
    pub is_attached: bool,
    /// Whether it was refused even on a blank page, where only a policy can be the cause.
    pub is_forbidden: bool,
    /// How many rows have begun without it, since it last stayed for a whole one.
    pub rows_without: usize,
    /// Whether the user pressed Cancel in the browser's debugging bar.
    pub was_cancelled: bool,
    pub dropped_at: Option<Instant>,
    /// Since when a page has been loading that it was holding as it dropped.
    pub stalled_at: Option<Instant>,
    /// Aborts that the browser hasn't confirmed. Their requests may have been sent.
    pub aborting: HashSet<u32>,
    pub network_watch: NetworkWatch,
}

/// What is set up in each of the workflow's tabs.
#[derive(Default)]
pub struct Setup {
    /// Whether a page's call to print is kept from opening the browser's box.
    pub prints: bool,
    /// The requests that a rehearsal blocks.
    pub blocked: Vec<String>,
}
