//! The page's answers to what the engine is going to ask, which save a step most of its round trips. An answer is
//! good only until the tab is next listened to.

use mimic_shared::protocol::page::{Look, PageReply, PageRequest};

#[derive(Default)]
pub struct Prefetched(Vec<(PageRequest, PageReply)>);

impl Prefetched {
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

    pub fn knows(&self, request: &PageRequest) -> bool {
        self.0.iter().any(|(asked, _)| asked == request)
    }

    pub fn keep(&mut self, question: PageRequest, reply: PageReply) {
        self.0.push((question, reply));
    }

    /// Keeps all replies but the first, and gives that.
    pub fn learn(&mut self, questions: Vec<PageRequest>, replies: Vec<PageReply>) -> Option<PageReply> {
        let mut found = None;
        for (question, reply) in questions.into_iter().zip(replies) {
            if let PageReply::Look { look: Look::Found(control), .. } = &reply {
                found = Some(control.handle);
            }
            self.keep(if let Some(handle) = found { question.about(handle) } else { question }, reply);
        }
        (!self.0.is_empty()).then(|| self.0.remove(0).1)
    }
}
