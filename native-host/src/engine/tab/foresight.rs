//! Asks, along with an input, what the engine is going to ask right after it. That saves a step most of its
//! round trips. An answer is good only until the tab is next listened to.

use mimic_shared::protocol::browser::{Command, DebugCall, Reply};
use mimic_shared::protocol::page::{Handle, Look, PageReply, PageRequest};

use super::Tab;
use crate::browser::Browser;
use crate::engine::halt::Outcome;

#[derive(Default)]
pub struct Foresight {
    /// What goes along with the next input.
    pub questions: Vec<PageRequest>,
    answers: Vec<(PageRequest, PageReply)>,
}

impl Foresight {
    pub(super) fn recall(&mut self, request: &PageRequest) -> Option<PageReply> {
        let place = self.answers.iter().position(|(asked, _)| asked == request)?;
        Some(self.answers.swap_remove(place).1)
    }

    pub(super) fn forget(&mut self) {
        self.answers.clear();
    }

    fn found(&self) -> Option<Handle> {
        self.answers.iter().find_map(|(_, reply)| match reply {
            PageReply::Look { look: Look::Found(found), .. } => Some(found.handle),
            _ => None,
        })
    }

    fn learn(&mut self, questions: Vec<PageRequest>, replies: Vec<PageReply>) {
        for (question, reply) in questions.into_iter().zip(replies) {
            let question = match (question, self.found()) {
                (PageRequest::ReadFound, Some(handle)) => PageRequest::Read { handle },
                (PageRequest::AimFound { purpose }, Some(handle)) if reply != PageReply::Done => {
                    PageRequest::Aim { handle, purpose, entered: Vec::new(), writes: false }
                }
                (question, _) => question,
            };
            self.answers.push((question, reply));
        }
    }
}

impl<B: Browser> Tab<B> {
    /// Gives trusted input, and the page's word on its landing. `None` if the page has gone.
    pub async fn give(&mut self, calls: Vec<DebugCall>) -> Outcome<Option<PageReply>> {
        let mut then = std::mem::take(&mut self.foresight.questions);
        then.insert(0, PageRequest::Landing);
        let (before, was_loading) = (self.mark(), self.loading);
        let reply = self.call(Command::Input { tab: self.id, calls, then: then.clone() }).await?;
        let Some(Reply::Pages { pages }) = self.page_answer(reply)? else { return Ok(None) };
        self.foresight.learn(then, pages);
        let landing = self.foresight.recall(&PageRequest::Landing);
        if was_loading || self.loading || self.documents > before.documents {
            self.foresight.forget();
        }
        Ok(landing)
    }
}
