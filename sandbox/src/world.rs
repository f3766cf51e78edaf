//! The state that all apps share.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use uuid::Uuid;

use crate::switches::{Switch, Switches};
use crate::truth::Ledger;

#[derive(Clone)]
pub struct World {
    port: u16,
    state: Arc<Mutex<WorldState>>,
}

#[derive(Default)]
pub struct WorldState {
    pub switches: Switches,
    pub ledger: Ledger,
    pub sessions: HashSet<String>,
    /// The e-mail addresses of the leads that are ticked on the sheet.
    pub sent: BTreeSet<String>,
    pub trial: Trial,
}

/// What has happened since the switches were last set. Starting afresh each time makes a switch
/// behave the same whatever ran before it.
pub struct Trial {
    /// Lets a browser remember a choice, such as cookie consent, for this trial only.
    pub id: Uuid,
    pub submissions: usize,
    pub lists_shown: usize,
    pub troubles: Vec<crate::credit_union::troubles::Trouble>,
    pub supervisor_visits: usize,
    /// By session, the message that the page after a redirect shows once.
    pub flashes: HashMap<String, &'static str>,
}

impl Default for Trial {
    fn default() -> Self {
        Self {
            id: Uuid::new_v4(),
            submissions: 0,
            lists_shown: 0,
            troubles: Vec::new(),
            supervisor_visits: 0,
            flashes: HashMap::new(),
        }
    }
}

impl World {
    pub fn new(port: u16) -> Self {
        Self { port, state: Arc::default() }
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn lock(&self) -> MutexGuard<'_, WorldState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn switches(&self) -> Switches {
        self.lock().switches.clone()
    }
}

impl WorldState {
    pub fn set_switches(&mut self, switches: &[Switch]) {
        self.switches = Switches::of(switches);
        self.trial = Trial::default();
    }

    pub fn reset(&mut self) {
        self.set_switches(&[]);
        self.ledger = Ledger::default();
        self.sent.clear();
    }
}
