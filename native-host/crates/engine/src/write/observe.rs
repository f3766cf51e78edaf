//! Gathers what the server, the request gate and the page make of a write, until the judge has enough.

use mimic_judge::class::{Carries, RequestClass};
use mimic_judge::expectation::Expectation;
use mimic_judge::route;
use mimic_judge::verdict::{Doubt, GRACE, Gated, Observed, Page, Verdict, verdict};
use mimic_shared::protocol::page::{Look, PageReply, PageRequest, PageStatus, State};
use mimic_shared::request::Channel;
use mimic_shared::template::Values;
use mimic_shared::wording;
use mimic_shared::workflow::{self, Step, Target};
use tokio::time::Instant;

use super::undo::{self, Deferred};
use super::{Blocked, Sent, Write};
use crate::browser::Browser;
use crate::page::network_log::Exchange;
use crate::page::wait::{self, Wait, Wake};
use crate::page::{Mark, Tab};
use crate::stop::{Result, Stop};
use crate::timeouts;

/// What a row's write is compared with.
pub struct Expected<'a> {
    pub step: &'a Step,
    pub write: &'a workflow::Write,
    pub values: &'a Values,
    /// The form's fields, and what the row has entered in them.
    pub entries: Vec<(Target, State)>,
    /// The same for a form that came before a page of review, and that a refusal may lead back to.
    pub reviewed: Vec<(Target, State)>,
    /// How a complaint could name those fields: by their labels, or by what is in them.
    pub words_for_entries: Vec<String>,
    /// What will be asked of the page that the write leads to.
    pub questions: Vec<PageRequest>,
    pub is_unvouched: bool,
}

/// The requests since the write's input that left the browser for this expectation.
fn exchanges_of<'a, B>(
    tab: &'a Tab<B>,
    mark: Mark,
    expected: &'a Expectation,
) -> impl Iterator<Item = &'a Exchange> {
    tab.requests(mark).filter(move |exchange| {
        route::matches(&expected.shape.route, &exchange.request, tab.origins())
            && !exchange.was_blocked()
            // A socket's other messages go to the same address.
            && (exchange.request.channel != Channel::Socket || expected.difference(&exchange.request).is_none())
    })
}

/// Whether the request has been released, or has been seen to leave past the request gate.
fn has_gone_out<B>(sent: &Write<Sent>, tab: &Tab<B>, expected: &Expectation) -> bool {
    let has_left =
        |exchange: &Exchange| !sent.held_all(tab) || exchange.status.is_some() || exchange.ended.is_some();
    expected.released || exchanges_of(tab, sent.0.mark, expected).any(has_left)
}

async fn await_requests<B: Browser>(
    sent: &Write<Sent>,
    tab: &mut Tab<B>,
    shown: &Expected<'_>,
) -> Result<()> {
    let (mark, mut wait, mut troubled) = (sent.0.mark, Wait::unstoppable(), None::<Instant>);
    while !tab.gate.expected().iter().all(|expected| has_gone_out(sent, tab, expected)) {
        // After a refusal the page won't send the rest.
        let is_refused = tab
            .gate
            .expected()
            .iter()
            .flat_map(|expected| exchanges_of(tab, mark, expected))
            .any(Exchange::has_failed);
        let has_trouble = tab.gate.mismatch().is_some()
            || tab.messages(mark).complaint(shown.write, shown.values).is_some()
            || tab.dialogs.refused.is_some()
            || tab.shows_error_page();
        troubled = troubled.or(has_trouble.then(Instant::now));
        if is_refused
            || troubled.is_some_and(|since| since.elapsed() > GRACE)
            || (wait.quiet(tab, false) > timeouts::FIND_CONTROL
                && undo::await_save(tab, mark).await? != Deferred::Sent)
        {
            break;
        }
        wait.pause(tab, Wake::Event).await?;
    }
    let is_answered = |tab: &Tab<B>| {
        let gone_out = || tab.gate.expected().iter().filter(|expected| has_gone_out(sent, tab, expected));
        gone_out().all(|expected| {
            let answered = exchanges_of(tab, mark, expected).filter(|exchange| exchange.is_over());
            answered.count() >= gone_out().filter(|other| other.shape.route == expected.shape.route).count()
        })
    };
    wait::until(tab, timeouts::PAGE, is_answered).await.map(drop)
}

/// Waits for the page that an answer leads to, in the tab or in the form's own frame.
async fn await_page<B: Browser>(tab: &mut Tab<B>, mark: Mark, shown: &Expected<'_>) -> Result<()> {
    let exchanges = || tab.requests(mark);
    let loads = exchanges().any(|exchange| exchange.request.channel == Channel::Document);
    if shown.step.expect.loads_page && (loads || !exchanges().any(Exchange::has_failed)) {
        wait::until(tab, timeouts::FIND_RECORD, |tab| tab.is_loading() || tab.has_loaded_since(mark)).await?;
    }
    if tab.is_in_frame() && loads {
        wait::until(tab, timeouts::FIND_RECORD, |tab| tab.has_any_loaded_since(mark)).await?;
    }
    if shown.questions.len() > 1 {
        wait::until(tab, timeouts::FIND_RECORD, |tab| !tab.is_loading()).await?;
        tab.prefetch(shown.questions.clone()).await?;
    }
    Ok(())
}

/// What the request gate couldn't hold is compared afterwards.
fn escaped<B>(tab: &Tab<B>, mark: Mark, step: &Step) -> Option<Doubt> {
    let all = tab.gate.expected();
    let differs = |exchange: &&Exchange, expected: &Expectation| {
        let alike = all.iter().filter(|other| other.shape.route == expected.shape.route);
        alike.map(|other| other.difference(&exchange.request)).collect::<Option<Vec<_>>>()?.pop()
    };
    let of = |expected: &Expectation| {
        let left: Vec<&Exchange> = exchanges_of(tab, mark, expected)
            .filter(|exchange| exchange.status.is_some() || !expected.released)
            .collect();
        let allowed = all.iter().filter(|other| other.shape.route == expected.shape.route).count();
        if expected.shape.route.method == route::SEND {
            let messages = tab.requests(mark).filter(|exchange| expected.resembles(&exchange.request));
            let mut messages = messages.filter(|_| left.is_empty());
            return messages.find_map(|exchange| differs(&exchange, expected)).map(Doubt::SentOther);
        }
        if !step.action.values().is_empty() || (expected.released && left.len() <= allowed) {
            return None;
        }
        let other = left.iter().find_map(|exchange| differs(exchange, expected));
        other.map(Doubt::SentOther).or((left.len() > allowed).then_some(Doubt::SentTwice))
    };
    all.iter().find_map(of)
}

/// Whether a request that was stopped may have been the save or, after it, the rest of the save.
fn may_be_save<B>(tab: &Tab<B>, stopped: &Blocked, has_saved: bool) -> bool {
    let verb = route::verb_of(&stopped.request);
    let is_aside =
        stopped.request.channel == Channel::Beacon || wording::is_draft(verb) || wording::is_chatter(verb);
    let goes_on =
        stopped.follows_save && stopped.carries >= Carries::Record && tab.gate.is_own_site(&stopped.request);
    !is_aside && (!has_saved || goes_on || wording::commits(verb))
}

fn gated<B>(sent: &Write<Sent>, tab: &Tab<B>, shown: &Expected<'_>) -> Gated {
    let has_saved = tab.gate.expected().iter().any(|expected| has_gone_out(sent, tab, expected))
        || shown.write.requests.is_empty();
    let could_write = |exchange: &Exchange| {
        let follows_link = exchange.request.channel == Channel::Document && shown.write.requests.is_empty();
        !exchange.was_blocked() && (follows_link || tab.gate.class(&exchange.request) == RequestClass::Save)
    };
    let stray = tab.gate.stopped().iter().find(|stopped| may_be_save(tab, stopped, has_saved));
    Gated {
        held_all: sent.held_all(tab) && !tab.is_aborting(),
        mismatch: tab.gate.mismatch().cloned(),
        stray: stray.map(|stopped| route::name_of(&stopped.request)),
        interfered: tab.gate.has_interfered(),
        escaped: escaped(tab, sent.0.mark, shown.step),
        sent_other: tab.requests(sent.0.mark).any(could_write),
    }
}

/// Whether the form still holds any of what the row entered. A site may clear a field that it objects to.
async fn holds_any<B: Browser>(
    tab: &mut Tab<B>,
    entries: &[(Target, State)],
    values: &Values,
) -> Result<bool> {
    for (target, entered) in entries {
        if let Look::Found(found) = tab.look(target, &[], values).await?.look
            && let Some(PageReply::State { state: Some(now), .. }) =
                tab.ask_this(PageRequest::Read { handle: found.handle }).await?
            && entered.survives_as(&now)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the form is back, and whether it holds the row.
async fn form<B: Browser>(
    tab: &mut Tab<B>,
    mark: Mark,
    shown: &Expected<'_>,
    status: &PageStatus,
) -> Result<(bool, bool)> {
    let complains = tab.messages(mark).complaint(shown.write, shown.values).is_some();
    let is_redrawn = tab.has_any_loaded_since(mark);
    let is_back = match shown.step.action.target() {
        // A script may draw the form anew, as a page load does.
        Some(target) if (is_redrawn || status.cleared) && complains => {
            matches!(tab.look(target, &[], shown.values).await?.look, Look::Found(_))
        }
        _ => !status.cleared,
    };
    if !complains {
        return Ok((is_back, false));
    }
    if is_back {
        return Ok((true, shown.entries.is_empty() || holds_any(tab, &shown.entries, shown.values).await?));
    }
    let is_led_back =
        is_redrawn && shown.entries.is_empty() && holds_any(tab, &shown.reviewed, shown.values).await?;
    Ok((is_led_back, is_led_back))
}

/// Whether the write has led to a sign-in page. A form that sets a password isn't one when it comes back.
async fn asks_to_sign_in<B: Browser>(
    tab: &mut Tab<B>,
    mark: Mark,
    shown: &Expected<'_>,
    status: &PageStatus,
) -> Result<bool> {
    if !status.asks_to_sign_in || !tab.has_loaded_since(mark) {
        return Ok(false);
    }
    if wording::signs_in(route::path_of(&status.url)) {
        return Ok(true);
    }
    let own = shown.entries.iter().map(|(field, _)| field).chain(shown.step.action.target());
    for control in own.filter(|_| !shown.write.confirmations.is_empty()) {
        if !matches!(tab.look(control, &[], shown.values).await?.look, Look::Found(_)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `None` if the page that the write led to didn't load.
async fn status<B: Browser>(tab: &mut Tab<B>) -> Result<Option<PageStatus>> {
    match tab.status().await {
        Err(Stop::Unreachable(_) | Stop::Stray(_)) => Ok(None),
        status => status.map(Some),
    }
}

pub async fn until_judged<B: Browser>(
    sent: &Write<Sent>,
    tab: &mut Tab<B>,
    shown: &Expected<'_>,
) -> Result<Verdict> {
    let mark = sent.0.mark;
    await_requests(sent, tab, shown).await?;
    let has_sent = tab.gate.expected().iter().any(|expected| has_gone_out(sent, tab, expected));
    if has_sent {
        await_page(tab, mark, shown).await?;
    } else {
        wait::until(tab, timeouts::ABORT, |tab| !tab.is_aborting()).await?;
    }
    // A form that was stopped may leave an error page, which answers nothing.
    let page_matters = has_sent || shown.write.requests.is_empty();
    let mut wait = Wait::unstoppable();
    loop {
        let status = if page_matters { status(tab).await? } else { None };
        let (form_is_back, holds_row) = match &status {
            Some(status) => form(tab, mark, shown, status).await?,
            None => (false, false),
        };
        let asks_to_sign_in = match &status {
            Some(status) => asks_to_sign_in(tab, mark, shown, status).await?,
            None => false,
        };
        let is_waiting = |status: &PageStatus| status.busy || (status.unanswered && shown.write.clears);
        let page = Page {
            messages: tab.messages(mark),
            form_is_back,
            holds_row,
            entries: &shown.words_for_entries,
            asks_to_sign_in,
            is_missing: status.is_none(),
            question: tab.dialogs.refused.clone(),
            quiet: status.as_ref().map_or(timeouts::PAGE, |status| wait.quiet(tab, is_waiting(status))),
        };
        let is_fetching = shown.write.requests.is_empty() && page.quiet.is_zero() && tab.network.is_pending();
        if let Some(verdict) = verdict(&observed(sent, tab, shown, page)).filter(|_| !is_fetching) {
            if matches!(verdict, Verdict::Accepted(_))
                && shown.write.requests.is_empty()
                && shown.write.socket.is_none()
            {
                match undo::await_save(tab, mark).await? {
                    Deferred::Sent => continue,
                    Deferred::StillHeld => return Ok(Verdict::Uncertain(Doubt::Unseen)),
                    Deferred::No => {}
                }
            }
            tab.dialogs.refused.take_if(|_| !matches!(verdict, Verdict::Accepted(_)));
            return Ok(verdict);
        }
        // The status is what will be asked next, so it comes with the end of the pause.
        let since = status.map_or(f64::MAX, |status| status.at);
        tab.prefetch(vec![PageRequest::wait(since, timeouts::VERDICT_POLL), PageRequest::PageStatus]).await?;
        tab.await_change(since, timeouts::VERDICT_POLL).await?;
    }
}

fn observed<'a, B>(
    sent: &Write<Sent>,
    tab: &'a Tab<B>,
    shown: &'a Expected<'a>,
    page: Page<'a>,
) -> Observed<'a> {
    let (mark, all) = (sent.0.mark, tab.gate.expected());
    let answer = |(place, expected): (usize, &'a Expectation)| {
        let turn = all[..place].iter().filter(|other| other.shape.route == expected.shape.route).count();
        let own = || exchanges_of(tab, mark, expected);
        // Of the saves that a field makes as it is typed in, the last one counts unless another has failed.
        let exchange = if expected.repeats {
            own().find(|exchange| exchange.has_failed()).or_else(|| own().last())
        } else {
            own().nth(turn)
        };
        Some((&expected.shape, exchange?.answer()))
    };
    let set_off = tab.requests(mark).filter(|exchange| {
        exchange.request.channel == Channel::Document
            || tab.gate.class(&exchange.request) == RequestClass::Save
    });
    let answers: Vec<_> = all
        .iter()
        .enumerate()
        .filter(|(_, expected)| has_gone_out(sent, tab, expected))
        .filter_map(answer)
        .collect();
    let mut gated = gated(sent, tab, shown);
    // A request that was released is out, even if the browser has reported nothing of it.
    gated.sent_other |= answers.len() < all.iter().filter(|expected| expected.released).count();
    Observed {
        write: shown.write,
        values: shown.values,
        answers,
        other_status: set_off.filter_map(|exchange| exchange.status).max(),
        gated,
        page,
        is_unvouched: shown.is_unvouched,
    }
}
