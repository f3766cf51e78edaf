//! A page may say "Saved" at once, and send nothing until its offer to undo that has gone. Leaving it any sooner
//! would lose the save.

use mimic_judge::class::RequestClass;

use crate::browser::Browser;
use crate::page::wait::{self, Wait, Wake};
use crate::page::{Mark, Tab};
use crate::stop::Result;
use crate::timeouts;

#[derive(PartialEq)]
pub enum Deferred {
    /// The page holds nothing back.
    No,
    /// It did, and the save has now left.
    Sent,
    StillHeld,
}

/// `mark` is the write's input.
pub async fn await_save<B: Browser>(tab: &mut Tab<B>, mark: Mark) -> Result<Deferred> {
    let has_sent = |tab: &Tab<B>| {
        tab.has_sent_write(mark)
            || tab.requests(mark).any(|exchange| tab.gate.class(&exchange.request) == RequestClass::Save)
    };
    if has_sent(tab) || !offers_undo(tab).await {
        return Ok(Deferred::No);
    }
    let wait = Wait::unstoppable();
    while !has_sent(tab) && offers_undo(tab).await {
        if wait.elapsed() > timeouts::UNDO {
            return Ok(Deferred::StillHeld);
        }
        wait.pause(tab, Wake::Event).await?;
    }
    Ok(if wait::until(tab, timeouts::REACT, has_sent).await? { Deferred::Sent } else { Deferred::No })
}

async fn offers_undo<B: Browser>(tab: &mut Tab<B>) -> bool {
    tab.status().await.is_ok_and(|status| status.offers_undo)
}
