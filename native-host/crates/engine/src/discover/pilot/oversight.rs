//! Who approves a write, and who is told what happens.

use std::sync::Arc;

use mimic_shared::protocol::discovery::{DiscoveryEvent, Leave};
use mimic_shared::run::Advice;
use mimic_shared::text::words;
use mimic_shared::wording;
use mimic_shared::workflow::Hazard;
use tokio::sync::mpsc;

use super::Pilot;
use crate::browser::Browser;
use crate::page::wait;
use crate::stop::{Forbidden, Result};
use crate::timeouts;

/// Records that a write is about to leave, and says whether it may.
pub type Journal = Arc<dyn Fn(&str) -> bool + Send + Sync>;

pub struct Oversight {
    pub leave: Leave,
    /// The held acts that the task itself names. Only a person can approve another.
    pub called_for: Vec<Hazard>,
    pub journal: Journal,
    pub tell: Box<dyn FnMut(DiscoveryEvent) + Send>,
    pub advice: mpsc::UnboundedReceiver<Advice>,
}

/// The held acts that a goal asks for. Deleting is never one: its words can't be trusted to say what is deleted.
pub fn called_for(goal: &str) -> Vec<Hazard> {
    let forbids = |clause: &str| {
        wording::denies(clause)
            || words(clause).iter().any(|word| matches!(&**word, "without" | "avoid" | "dont"))
    };
    let mut clauses = goal.split([',', ';', '!', '\n']).flat_map(|part| part.split(". "));
    if clauses.any(|clause| wording::moves_money(clause) && !forbids(clause)) {
        vec![Hazard::MovesMoney]
    } else {
        Vec::new()
    }
}

impl Oversight {
    /// Approves nothing.
    pub fn forbidding() -> Self {
        Self {
            leave: Leave::default(),
            called_for: Vec::new(),
            journal: Arc::new(|_| false),
            tell: Box::new(drop),
            advice: mpsc::unbounded_channel().1,
        }
    }

    pub(super) fn standing_permit(&self) -> Option<Vec<Hazard>> {
        self.leave.yes.then(|| self.called_for.clone())
    }
}

impl<B: Browser> Pilot<'_, B> {
    pub fn tell(&mut self, mut event: DiscoveryEvent) {
        if let DiscoveryEvent::Step { intent: text, .. }
        | DiscoveryEvent::Ask { message: text }
        | DiscoveryEvent::Write { request: text }
        | DiscoveryEvent::Warning { message: text } = &mut event
        {
            self.redactor.clean(text);
        }
        (self.oversight.tell)(event);
    }

    /// Gives what may then be sent. `what` is a sentence without its stop.
    pub(super) async fn review(&mut self, what: &str, acts: Vec<Hazard>) -> Result<Vec<Hazard>> {
        let uncalled = acts.iter().find(|act| !self.oversight.called_for.contains(act));
        let permit = [acts.clone(), self.oversight.called_for.clone()].concat();
        let message = match uncalled {
            None if self.oversight.leave.yes => return Ok(permit),
            None if acts.is_empty() => format!("{what}. That may change something on the site."),
            None => format!("{what}. That {}.", acts[0]),
            Some(act @ Hazard::Deletes) => format!("{what}. That {act}."),
            Some(act) => format!("{what}. That {act}, which the task doesn't call for."),
        };
        if !self.oversight.leave.attended {
            return Err(if uncalled.is_some() {
                Forbidden::HeldForPerson(message)
            } else {
                Forbidden::Held(message)
            }
            .into());
        }
        self.ask_person(&message).await.map(|()| permit)
    }

    pub async fn ask_person(&mut self, message: &str) -> Result<()> {
        while self.oversight.advice.try_recv().is_ok() {}
        self.tell(DiscoveryEvent::Ask { message: message.to_owned() });
        match wait::for_future(self.tab, tokio::time::timeout(timeouts::PERSON, self.oversight.advice.recv()))
            .await?
        {
            Ok(Some(Advice::Accept)) => Ok(()),
            _ => Err(Forbidden::Declined(message.to_owned()).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_goal_calls_only_for_a_payment_that_it_asks_for() {
        for goal in ["Delete the old note", "Update the note. Do not pay it", "Approve it, without a refund"]
        {
            assert_eq!(super::called_for(goal), [], "{goal}");
        }
        assert_eq!(
            super::called_for("Transfer the amount, but don't add a memo"),
            [super::Hazard::MovesMoney]
        );
    }
}
