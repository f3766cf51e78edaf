//! What the tab keeps while a person has it.

use mimic_judge::route;
use mimic_shared::protocol::browser::TabEvent;
use mimic_shared::protocol::page::{PageEvent, Pressed};
use mimic_shared::request::Request;
use mimic_shared::user_name::NameDigest;
use tokio::time::Instant;

const MOST_DEEDS: usize = 100;

/// Records that a write is about to leave, and says whether it may.
type Journal = Box<dyn Fn(&str) -> bool + Send + Sync>;

#[derive(PartialEq)]
pub struct Deed {
    pub words: String,
    pub pressed: Option<Pressed>,
}

pub struct Lent {
    journal: Journal,
    pub deeds: Vec<Deed>,
    /// What the last form that they sent may have named them by.
    pub names: Vec<NameDigest>,
    pub last_activity: Instant,
    /// Whether one of the browser's boxes is open, behind which the page answers nothing.
    pub in_dialog: bool,
}

impl Lent {
    pub fn new(journal: Journal) -> Self {
        Self {
            journal,
            deeds: Vec::new(),
            names: Vec::new(),
            last_activity: Instant::now(),
            in_dialog: false,
        }
    }

    /// Whether the person's write is in the journal, and so may leave.
    pub(super) fn journals(&self, request: &Request) -> bool {
        let path = route::pattern(request.path(), |_| false);
        (self.journal)(&format!(
            "By hand: {}",
            route::describe(&request.method, &path, request.operation.as_deref())
        ))
    }

    /// `at` is the tab's address before the event.
    pub(super) fn notice(&mut self, event: &TabEvent, at: &str) {
        match event {
            TabEvent::Page { page: PageEvent::Did { deed, pressed, names } } => {
                self.note(deed.clone(), *pressed);
                if !names.is_empty() {
                    self.names.clone_from(names);
                }
            }
            TabEvent::Navigated { url, new_document, .. } if *new_document || url != at => {
                self.note(format!("Went to {}", route::pattern(route::path_of(url), |_| false)), None);
            }
            TabEvent::Dialog { .. } => self.in_dialog = true,
            TabEvent::Answer { .. } => self.in_dialog = false,
            _ => {}
        }
    }

    fn note(&mut self, words: String, pressed: Option<Pressed>) {
        self.last_activity = Instant::now();
        let deed = Deed { words, pressed };
        if !deed.words.is_empty() && self.deeds.len() < MOST_DEEDS && self.deeds.last() != Some(&deed) {
            self.deeds.push(deed);
        }
    }
}
