//! Asks at once what the engine is going to ask in a row, which saves a step most of its round trips.
//! An answer is good only until the tab is next listened to.

use mimic_shared::protocol::browser::{Command, DebugCall, Reply};
use mimic_shared::protocol::page::{Look, PageReply, PageRequest};

use super::Tab;
use crate::browser::Browser;
use crate::halt::Outcome;

#[derive(Default)]
pub(super) struct Foresight(Vec<(PageRequest, PageReply)>);

impl Foresight {
    /// An answer is used once, unless it is what a field holds.
    pub fn recall(&mut self, request: &PageRequest) -> Option<PageReply> {
        let place = self.0.iter().position(|(asked, _)| asked == request)?;
        Some(if let PageRequest::Read { .. } = request {
            self.0[place].1.clone()
        } else {
            self.0.remove(place).1
        })
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }

    fn knows(&self, request: &PageRequest) -> bool {
        self.0.iter().any(|(asked, _)| asked == request)
    }

    fn learn(&mut self, questions: Vec<PageRequest>, replies: Vec<PageReply>) {
        let mut found = None;
        for (question, reply) in questions.into_iter().zip(replies) {
            if let PageReply::Look { look: Look::Found(control), .. } = &reply {
                found = Some(control.handle);
            }
            self.0.push((if let Some(handle) = found { question.about(handle) } else { question }, reply));
        }
    }
}

impl<B: Browser> Tab<B> {
    /// Gets the answers ready, if that saves anything. Whatever stays unanswered is asked when it is due.
    pub async fn foresee(&mut self, questions: Vec<PageRequest>) -> Outcome<()> {
        let is_at_hand = !(self.loading || self.is_inside || self.broken.is_some());
        if is_at_hand && questions.len() > 1 && !self.foresight.knows(&questions[0]) {
            let first = questions[0].clone();
            let answer = self.give(Vec::new(), questions).await?;
            self.foresight.0.extend(answer.map(|answer| (first, answer)));
        }
        Ok(())
    }

    /// Gives any trusted input, and the answer to the first question. `None` if the page has gone.
    pub async fn give(
        &mut self,
        calls: Vec<DebugCall>,
        then: Vec<PageRequest>,
    ) -> Outcome<Option<PageReply>> {
        let (before, was_loading) = (self.documents, self.loading);
        let reply = self.call(Command::Input { tab: self.id, calls, then: then.clone() }).await?;
        let Some(Reply::Pages { pages }) = self.page_answer(reply)? else { return Ok(None) };
        self.foresight.learn(then, pages);
        let first = (!self.foresight.0.is_empty()).then(|| self.foresight.0.remove(0).1);
        if was_loading || self.loading || self.documents > before {
            self.foresight.forget();
        }
        Ok(first)
    }
}
