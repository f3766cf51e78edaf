//! The one way for input to reach the page, whether a step, a repair or a discovery gives it: aim, then act.
//! It is trusted where the debugger has any, and otherwise made of DOM events.

use std::iter::once;

use mimic_shared::control::{Control, PICKERS};
use mimic_shared::protocol::page::{Act, Aim, Entered, Handle, Landing, PageReply, PageRequest, Purpose};
use mimic_shared::trace::Pointing;

use super::Tab;
use crate::browser::Browser;
use crate::page::{Wear, debugger, wait};
use crate::policy::Proposal;
use crate::stop::{Forbidden, Result};
use crate::timeouts;

pub struct Input<'a> {
    pub act: &'a Act,
    /// Where the control was when it was aimed at.
    pub point: (f64, f64),
    pub trusted: bool,
    /// What will be asked right after.
    pub then: Vec<PageRequest>,
}

/// Whether the field's value is set, and not typed.
pub fn is_picked(control: &Control) -> bool {
    PICKERS.contains(&control.attribute("type")) || control.role == "slider"
}

impl<B: Browser> Tab<B> {
    pub fn gives_trusted_input(&self) -> bool {
        self.has_debugger() && !self.is_in_frame
    }

    /// The last check before input. For a write, `entered` is what its form must still hold.
    pub async fn aim(
        &mut self,
        handle: Handle,
        purpose: Purpose,
        entered: Option<Vec<Entered>>,
    ) -> Result<Aim> {
        let (writes, entered) = (entered.is_some(), entered.unwrap_or_default());
        let reply = self.ask_this(PageRequest::Aim { handle, purpose, entered, writes }).await?;
        Ok(if let Some(PageReply::Aim(aim)) = reply { aim } else { Aim::Stale })
    }

    /// Acts on what was last aimed at.
    pub async fn input(&mut self, Input { act, point, trusted, then }: Input<'_>) -> Result<Landing> {
        let before = self.mark();
        self.network.note_input();
        self.gate.note_input();
        self.note_wear(Wear::Used);
        self.has_had_input |= !matches!(act, Act::Press { .. });
        let calls = debugger::input(act, point).filter(|_| trusted && self.gives_trusted_input());
        let is_trusted = calls.is_some();
        self.is_giving_input = is_trusted;
        let perform = || PageRequest::Perform { act: act.clone() };
        let reply = match (calls, act) {
            (Some(calls), _) => {
                self.ask_after(calls, once(PageRequest::Landing).chain(then).collect()).await?
            }
            // A choice is set, and has nowhere to land.
            (None, Act::Choose { .. }) => {
                self.ask_after(Vec::new(), once(perform()).chain(then).collect()).await?
            }
            (None, _) => {
                self.ask_this(perform()).await?;
                self.ask_this(PageRequest::Landing).await?
            }
        };
        // A page that has gone was left because of the input.
        let landing = match reply {
            Some(PageReply::Landing(landing)) if !self.has_loaded_since(before) => landing,
            _ => Landing::Arrived,
        };
        self.is_giving_input = false;
        if let (Act::Drag { to, .. }, true) = (act, is_trusted) {
            for stage in debugger::carry(point, if landing == Landing::Arrived { *to } else { point }) {
                self.debug(vec![stage]).await?;
                wait::sleep(self, timeouts::DRAG_REST).await?;
            }
        }
        Ok(landing)
    }

    /// Presses something that no step names, such as a list's "Next". Says whether the press arrived.
    pub async fn press(&mut self, handle: Handle) -> Result<bool> {
        self.operate(handle, Purpose::Click, &Act::Click).await
    }

    pub async fn operate(&mut self, handle: Handle, purpose: Purpose, act: &Act) -> Result<bool> {
        self.heed_policy("press", &self.page.url.clone()).await?;
        self.aim_and_act(handle, purpose, act).await
    }

    pub async fn hover(&mut self, handle: Handle) -> Result<()> {
        let how = Pointing::Hover;
        self.aim_and_act(handle, Purpose::Point(how), &Act::Point { how }).await.map(drop)
    }

    async fn aim_and_act(&mut self, handle: Handle, purpose: Purpose, act: &Act) -> Result<bool> {
        let Aim::Ready { x, y } = self.aim(handle, purpose, None).await? else { return Ok(false) };
        Ok(self.input(Input { act, point: (x, y), trusted: true, then: Vec::new() }).await?
            == Landing::Arrived)
    }

    /// Puts the step in hand to the user's veto command.
    pub async fn heed_veto(&mut self) -> Result<()> {
        self.propose(Proposal { url: self.page.url.clone(), ..self.proposal.clone() }).await
    }

    /// Puts something that is no step to the user's block list and veto command.
    pub(super) async fn heed_policy(&mut self, action: &str, url: &str) -> Result<()> {
        if let Some(why) = self.policy.blocks(url) {
            return Err(self.stray(Forbidden::ByPolicy(why)));
        }
        let (action, url) = (action.to_owned(), url.to_owned());
        self.propose(Proposal { action, url, writes: false, held: None, ..self.proposal.clone() }).await
    }

    async fn propose(&mut self, proposal: Proposal) -> Result<()> {
        let Some(veto) = self.policy.veto.clone() else { return Ok(()) };
        let objection = wait::for_future(self, veto.objection(proposal)).await?;
        objection.map_or(Ok(()), |why| Err(Forbidden::ByPolicy(why).into()))
    }
}
