//! Questions to the tab's page.

use std::time::Duration;

use mimic_judge::route;
use mimic_shared::protocol::browser::{Command, DebugCall, Failure, FrameAddress, Reply};
use mimic_shared::protocol::page::{Look, PageReply, PageRequest, PageStatus};
use mimic_shared::protocol::survey::Loan;
use mimic_shared::record::KeyField;
use mimic_shared::run::Need;
use mimic_shared::template::Values;
use mimic_shared::workflow::{Frame, Statement, Target};
use tokio::time::Instant;

use super::Tab;
use crate::browser::Browser;
use crate::page::wait;
use crate::stop::{Interrupted, Result, Stray, Timeout, Unreachable};
use crate::timeouts;

/// What the page shows of a target.
pub struct Sight {
    pub look: Look,
    /// By the page's own clock.
    pub at: f64,
    pub has_spinner: bool,
}

impl<B: Browser> Tab<B> {
    /// Asks the page that is there now. `None` if it has gone.
    pub async fn ask_this(&mut self, request: PageRequest) -> Result<Option<PageReply>> {
        if let Some(known) = self.prefetched.recall(&request) {
            return Ok(Some(known));
        }
        let reply = self.call(Command::Page { tab: self.id(), request }).await?;
        Ok(if let Some(Reply::Page { page }) = self.page_answer(reply)? { Some(page) } else { None })
    }

    /// Asks the tab's own page that is there now, and then goes back into the `frame`.
    pub async fn ask_own_page(
        &mut self,
        request: PageRequest,
        frame: Option<&Frame>,
    ) -> Result<Option<PageReply>> {
        self.enter(None).await?;
        let reply = self.ask_this(request).await?;
        self.enter(frame).await.map(|()| reply)
    }

    fn page_answer(&mut self, reply: Result<Reply, Failure>) -> Result<Option<Reply>> {
        self.is_frame_gone = reply == Err(Failure::FrameGone);
        match reply {
            Err(Failure::Refused { message }) => Err(Unreachable::Unreadable(message).into()),
            reply => Ok(reply.ok()),
        }
    }

    /// Asks the page, or the next one if this one is being left.
    pub async fn ask(&mut self, request: PageRequest) -> Result<PageReply> {
        let deadline = Instant::now() + timeouts::PAGE;
        while Instant::now() < deadline {
            if !wait::until(self, deadline - Instant::now(), |tab| !tab.is_loading()).await? {
                return Err(Timeout::Load(None).into());
            }
            if let Some(error) = self.page.error.clone() {
                return Err(match self.gate.unasked.last() {
                    Some(request) => Stray::Undemonstrated(route::name_of(request)).into(),
                    None => Unreachable::Load { url: None, error }.into(),
                });
            }
            if let Some(reply) = self.ask_this(request.clone()).await? {
                return Ok(reply);
            }
            if self.is_frame_gone {
                return Ok(absent(&request));
            }
            self.hear(Instant::now() + timeouts::POLL[1]).await?;
        }
        Err(Timeout::NotReady(self.url().to_owned()).into())
    }

    /// Gets the answers ready, if that saves anything. Whatever stays unanswered is asked when it is due.
    pub async fn prefetch(&mut self, questions: Vec<PageRequest>) -> Result<()> {
        let is_at_hand = !(self.is_loading() || self.is_in_frame || self.shows_error_page());
        if is_at_hand && questions.len() > 1 && !self.prefetched.knows(&questions[0]) {
            let first = questions[0].clone();
            if let Some(answer) = self.ask_after(Vec::new(), questions).await? {
                self.prefetched.keep(first, answer);
            }
        }
        Ok(())
    }

    /// Gives any trusted input, and the answer to the first question. The other answers are prefetched. `None` if
    /// the page has gone.
    pub async fn ask_after(
        &mut self,
        calls: Vec<DebugCall>,
        then: Vec<PageRequest>,
    ) -> Result<Option<PageReply>> {
        let (before, was_loading) = (self.mark(), self.is_loading());
        let reply = self.call(Command::Input { tab: self.id(), calls, then: then.clone() }).await?;
        let Some(Reply::Pages { pages }) = self.page_answer(reply)? else { return Ok(None) };
        let first = self.prefetched.learn(then, pages);
        if was_loading || self.is_loading() || self.has_loaded_since(before) {
            self.prefetched.forget();
        }
        Ok(first)
    }

    /// Directs what follows to a frame or pop-up, or back to the tab's own page.
    pub async fn enter(&mut self, frame: Option<&Frame>) -> Result<()> {
        if std::mem::replace(&mut self.is_in_frame, frame.is_some()) || self.is_in_frame {
            let frame = frame.map(|frame| {
                let origin = frame.origin.map_or("", |origin| &self.origins()[origin]);
                FrameAddress {
                    url: format!("{origin}{}", frame.path),
                    name: frame.name.clone(),
                    popup: frame.popup,
                }
            });
            self.call(Command::Enter { tab: self.id(), frame }).await?.ok();
        }
        Ok(())
    }

    pub async fn look(&mut self, target: &Target, identity: &[KeyField], values: &Values) -> Result<Sight> {
        self.enter(target.frame.as_ref()).await?;
        match self.ask(PageRequest::look(target, identity, values)).await? {
            PageReply::Look { look, at, busy } => Ok(Sight { look, at, has_spinner: busy }),
            _ => Err(Interrupted::OtherVersion.into()),
        }
    }

    /// Whether the page shows these words.
    pub async fn says(&mut self, text: &str) -> Result<bool> {
        let reply = self.ask(PageRequest::Says { text: text.to_owned() }).await?;
        Ok(matches!(reply, PageReply::Count { count: 1.., .. }))
    }

    /// For each statement, the words of the tab's page, or else of the frame, which is entered afterwards.
    pub async fn stated(
        &mut self,
        statements: &[Statement],
        values: &Values,
        frame: Option<&Frame>,
    ) -> Result<Vec<Option<String>>> {
        let mut all = vec![None; statements.len()];
        for place in std::iter::once(None).chain(frame.map(Some)) {
            self.enter(place).await?;
            let request = PageRequest::States { statements: statements.to_vec(), values: values.clone() };
            if let PageReply::Stated(said) = self.ask(request).await? {
                all = all.into_iter().zip(said).map(|(known, said)| known.or(said)).collect();
            }
        }
        Ok(all)
    }

    pub async fn status(&mut self) -> Result<PageStatus> {
        let reply = self.ask(PageRequest::PageStatus).await?;
        Ok(if let PageReply::PageStatus(status) = reply { status } else { PageStatus::default() })
    }

    /// What the tab's own page wants that only a person can give.
    pub async fn barrier(&mut self) -> Result<Option<Need>> {
        self.enter(None).await?;
        Ok(if let PageReply::Barrier(need) = self.ask(PageRequest::Barrier).await? { need } else { None })
    }

    /// Tells every frame what a person, or the pilot, may do in it.
    pub async fn lend(&mut self, loan: Option<Loan>) -> Result<()> {
        self.call(Command::Tell { tab: self.id(), request: PageRequest::Lend { loan } }).await.map(drop)
    }

    /// Waits for the page to change after `since`, by its own clock, for at most `limit`.
    pub async fn await_change(&mut self, since: f64, limit: Duration) -> Result<()> {
        if self.ask_this(PageRequest::wait(since, limit)).await?.is_none() {
            self.hear(Instant::now() + limit).await?;
        }
        Ok(())
    }
}

/// What a frame that isn't there amounts to.
fn absent(request: &PageRequest) -> PageReply {
    match request {
        PageRequest::Look { .. } => PageReply::Look {
            look: Look::ControlMissing { changed: None, hover: None },
            at: 0.0,
            busy: false,
        },
        _ => PageReply::PageStatus(PageStatus { cleared: true, ..PageStatus::default() }),
    }
}
