//! Gathers what the server, the guard and the page make of a write, until the judge has enough.

use std::time::Duration;

use mimic_judge::class::{Carries, RequestClass};
use mimic_judge::expectation::Expectation;
use mimic_judge::route;
use mimic_judge::verdict::{Doubt, GRACE, Gated, Observed, Page, Verdict, verdict};
use mimic_shared::protocol::page::{Look, Outlook, PageReply, PageRequest, State};
use mimic_shared::request::Channel;
use mimic_shared::run::Reason;
use mimic_shared::template::Values;
use mimic_shared::wording;
use mimic_shared::workflow::{self, Step, Target};
use tokio::time::Instant;

use super::{Sent, Stopped, Write};
use crate::browser::Browser;
use crate::flights::Flight;
use crate::halt::Outcome;
use crate::patience::Patience;
use crate::seek::{CONTROL, RECORD};
use crate::tab::{LIMIT, Mark, Tab};

/// How long the browser may take to confirm that it has stopped a request.
const ABORTING: Duration = Duration::from_secs(2);

/// What a row's write is compared with.
pub struct Expected<'a> {
    pub step: &'a Step,
    pub write: &'a workflow::Write,
    pub values: &'a Values,
    /// The form's fields, and what the row has entered in them.
    pub entries: Vec<(Target, State)>,
    /// The same for a form that came before a page of review, and that a refusal may lead back to.
    pub reviewed: Vec<(Target, State)>,
    /// What will be asked of the page that the write leads to.
    pub questions: Vec<PageRequest>,
    pub is_unvouched: bool,
}

/// The requests since the write's input that left the browser for this expectation.
fn flights_of<'a, B>(
    tab: &'a Tab<B>,
    mark: Mark,
    expected: &'a Expectation,
) -> impl Iterator<Item = &'a Flight> {
    tab.flights.since(mark.flights).iter().filter(move |flight| {
        route::matches(&expected.shape.route, &flight.request, &tab.guard.origins)
            && !flight.was_blocked()
            // A socket's other messages go to the same address.
            && (flight.request.channel != Channel::Socket || expected.difference(&flight.request).is_none())
    })
}

/// Whether the request has been released, or has been seen to leave past the guard.
fn has_gone_out<B>(sent: &Write<Sent>, tab: &Tab<B>, expected: &Expectation) -> bool {
    let has_left = |flight: &Flight| !sent.held_all(tab) || flight.status.is_some() || flight.ended.is_some();
    expected.released || flights_of(tab, sent.0.mark, expected).any(has_left)
}

async fn await_requests<B: Browser>(
    sent: &Write<Sent>,
    tab: &mut Tab<B>,
    shown: &Expected<'_>,
) -> Outcome<()> {
    let (mark, mut patience, mut troubled) = (sent.0.mark, Patience::new(), None::<Instant>);
    while !tab.guard.expected().iter().all(|expected| has_gone_out(sent, tab, expected)) {
        // After a refusal the page won't send the rest.
        let is_refused = tab
            .guard
            .expected()
            .iter()
            .flat_map(|expected| flights_of(tab, mark, expected))
            .any(Flight::has_failed);
        let has_trouble = tab.guard.mismatch().is_some()
            || tab.messages(mark).complaint(shown.write, shown.values).is_some()
            || tab.refused_question.is_some()
            || tab.broken.is_some();
        troubled = troubled.or(has_trouble.then(Instant::now));
        if is_refused
            || troubled.is_some_and(|since| since.elapsed() > GRACE)
            || patience.quiet(tab, false) > CONTROL
        {
            break;
        }
        tab.hear(Instant::now() + Duration::from_millis(50)).await?;
    }
    let is_answered = |tab: &Tab<B>| {
        let gone_out = || tab.guard.expected().iter().filter(|expected| has_gone_out(sent, tab, expected));
        gone_out().all(|expected| {
            let answered = flights_of(tab, mark, expected).filter(|flight| flight.is_over());
            answered.count() >= gone_out().filter(|other| other.shape.route == expected.shape.route).count()
        })
    };
    tab.until(LIMIT, is_answered).await.map(drop)
}

/// Waits for the page that an answer leads to, in the tab or in the form's own frame.
async fn await_page<B: Browser>(tab: &mut Tab<B>, mark: Mark, shown: &Expected<'_>) -> Outcome<()> {
    let flights = || tab.flights.since(mark.flights).iter();
    let loads = flights().any(|flight| flight.request.channel == Channel::Document);
    if shown.step.expect.loads_page && (loads || !flights().any(Flight::has_failed)) {
        tab.until(RECORD, |tab| tab.loading || tab.documents > mark.documents).await?;
    }
    if tab.is_inside && loads {
        tab.until(RECORD, |tab| tab.inner_documents > mark.inner_documents || tab.documents > mark.documents)
            .await?;
    }
    if shown.questions.len() > 1 {
        tab.until(RECORD, |tab| !tab.loading).await?;
        tab.foresee(shown.questions.clone()).await?;
    }
    Ok(())
}

/// What the guard couldn't hold is compared afterwards.
fn escaped<B>(tab: &Tab<B>, mark: Mark, step: &Step) -> Option<Doubt> {
    let all = tab.guard.expected();
    let differs = |flight: &&Flight, expected: &Expectation| {
        let alike = all.iter().filter(|other| other.shape.route == expected.shape.route);
        alike.map(|other| other.difference(&flight.request)).collect::<Option<Vec<_>>>()?.pop()
    };
    let of = |expected: &Expectation| {
        let left: Vec<&Flight> = flights_of(tab, mark, expected)
            .filter(|flight| flight.status.is_some() || !expected.released)
            .collect();
        let allowed = all.iter().filter(|other| other.shape.route == expected.shape.route).count();
        if expected.shape.route.method == route::SEND {
            let messages =
                tab.flights.since(mark.flights).iter().filter(|flight| expected.resembles(&flight.request));
            let mut messages = messages.filter(|_| left.is_empty());
            return messages.find_map(|flight| differs(&flight, expected)).map(Doubt::SentOther);
        }
        if !step.action.values().is_empty() || (expected.released && left.len() <= allowed) {
            return None;
        }
        let other = left.iter().find_map(|flight| differs(flight, expected));
        other.map(Doubt::SentOther).or((left.len() > allowed).then_some(Doubt::SentTwice))
    };
    all.iter().find_map(of)
}

/// Whether a request that was stopped may have been the save or, after it, the rest of the save.
fn may_be_save<B>(tab: &Tab<B>, stopped: &Stopped, has_saved: bool) -> bool {
    let verb = route::verb_of(&stopped.request);
    let is_aside =
        stopped.request.channel == Channel::Beacon || wording::is_draft(verb) || wording::is_chatter(verb);
    let goes_on =
        stopped.follows_save && stopped.carries >= Carries::Record && tab.guard.is_own_site(&stopped.request);
    !is_aside && (!has_saved || goes_on || wording::commits(verb))
}

fn gated<B>(sent: &Write<Sent>, tab: &Tab<B>, shown: &Expected<'_>) -> Gated {
    let has_saved = tab.guard.expected().iter().any(|expected| has_gone_out(sent, tab, expected))
        || shown.write.requests.is_empty();
    let could_write = |flight: &Flight| {
        let follows_link = flight.request.channel == Channel::Document && shown.write.requests.is_empty();
        !flight.was_blocked() && (follows_link || tab.guard.class(&flight.request) == RequestClass::Save)
    };
    let stray = tab.guard.stopped().iter().find(|stopped| may_be_save(tab, stopped, has_saved));
    Gated {
        held_all: sent.held_all(tab) && tab.aborting.is_empty(),
        mismatch: tab.guard.mismatch().cloned(),
        stray: stray.map(|stopped| route::name_of(&stopped.request)),
        interfered: tab.guard.has_interfered(),
        escaped: escaped(tab, sent.0.mark, shown.step),
        sent_other: tab.flights.since(sent.0.mark.flights).iter().any(could_write),
    }
}

/// Whether the form still holds any of what the row entered. A site may clear a field that it objects to.
async fn holds_any<B: Browser>(
    tab: &mut Tab<B>,
    entries: &[(Target, State)],
    values: &Values,
) -> Outcome<bool> {
    for (target, entered) in entries {
        if let (Look::Found(found), ..) = tab.look(target, &[], values).await?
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
    outlook: &Outlook,
) -> Outcome<(bool, bool)> {
    let complains = tab.messages(mark).complaint(shown.write, shown.values).is_some();
    let is_redrawn = tab.documents > mark.documents || tab.inner_documents > mark.inner_documents;
    let is_back = match shown.step.action.target() {
        Some(target) if is_redrawn && complains => {
            matches!(tab.look(target, &[], shown.values).await?.0, Look::Found(_))
        }
        _ => !outlook.cleared,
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
    outlook: &Outlook,
) -> Outcome<bool> {
    if !outlook.asks_to_sign_in || tab.documents == mark.documents {
        return Ok(false);
    }
    if wording::signs_in(route::path_of(&outlook.url)) {
        return Ok(true);
    }
    let own = shown.entries.iter().map(|(field, _)| field).chain(shown.step.action.target());
    for control in own.filter(|_| !shown.write.confirmations.is_empty()) {
        if !matches!(tab.look(control, &[], shown.values).await?.0, Look::Found(_)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `None` if the page that the write led to didn't load.
async fn outlook<B: Browser>(tab: &mut Tab<B>) -> Outcome<Option<Outlook>> {
    match tab.outlook().await {
        Err(halt) if matches!(halt.reason, Reason::Unreachable | Reason::GuardMismatch) => Ok(None),
        outlook => outlook.map(Some),
    }
}

pub async fn until_judged<B: Browser>(
    sent: &Write<Sent>,
    tab: &mut Tab<B>,
    shown: &Expected<'_>,
) -> Outcome<Verdict> {
    let mark = sent.0.mark;
    await_requests(sent, tab, shown).await?;
    let has_sent = tab.guard.expected().iter().any(|expected| has_gone_out(sent, tab, expected));
    if has_sent {
        await_page(tab, mark, shown).await?;
    } else {
        tab.until(ABORTING, |tab| tab.aborting.is_empty()).await?;
    }
    // A form that was stopped may leave an error page, which answers nothing.
    let page_matters = has_sent || shown.write.requests.is_empty();
    let mut patience = Patience::new();
    loop {
        let outlook = if page_matters { outlook(tab).await? } else { None };
        let (form_is_back, holds_row) = match &outlook {
            Some(outlook) => form(tab, mark, shown, outlook).await?,
            None => (false, false),
        };
        let asks_to_sign_in = match &outlook {
            Some(outlook) => asks_to_sign_in(tab, mark, shown, outlook).await?,
            None => false,
        };
        let is_waiting = |outlook: &Outlook| outlook.busy || (outlook.unanswered && shown.write.clears);
        let page = Page {
            messages: tab.messages(mark),
            form_is_back,
            holds_row,
            asks_to_sign_in,
            is_missing: outlook.is_none(),
            question: tab.refused_question.clone(),
            quiet: outlook.as_ref().map_or(LIMIT, |outlook| patience.quiet(tab, is_waiting(outlook))),
        };
        let is_fetching = shown.write.requests.is_empty() && page.quiet.is_zero() && tab.flights.pending();
        if let Some(verdict) = verdict(&observed(sent, tab, shown, page)).filter(|_| !is_fetching) {
            tab.refused_question.take_if(|_| !matches!(verdict, Verdict::Accepted(_)));
            return Ok(verdict);
        }
        tab.await_outlook(outlook.map_or(f64::MAX, |outlook| outlook.at), 50).await?;
    }
}

fn observed<'a, B>(
    sent: &Write<Sent>,
    tab: &'a Tab<B>,
    shown: &'a Expected<'a>,
    page: Page<'a>,
) -> Observed<'a> {
    let (mark, all) = (sent.0.mark, tab.guard.expected());
    let answer = |(place, expected): (usize, &'a Expectation)| {
        let turn = all[..place].iter().filter(|other| other.shape.route == expected.shape.route).count();
        let own = || flights_of(tab, mark, expected);
        // Of the saves that a field makes as it is typed in, the last one counts unless another has failed.
        let flight = if expected.repeats {
            own().find(|flight| flight.has_failed()).or_else(|| own().last())
        } else {
            own().nth(turn)
        };
        Some((&expected.shape, flight?.answer()))
    };
    let set_off = tab.flights.since(mark.flights).iter().filter(|flight| {
        flight.request.channel == Channel::Document || tab.guard.class(&flight.request) == RequestClass::Save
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
        other_status: set_off.filter_map(|flight| flight.status).max(),
        gated,
        page,
        is_unvouched: shown.is_unvouched,
    }
}
