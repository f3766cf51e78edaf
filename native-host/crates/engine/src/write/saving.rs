//! A row's write: its permit, its place in the journal, and what its verdict means for the row.

use mimic_judge::expectation::Expectation;
use mimic_judge::messages::says_success;
use mimic_judge::route;
use mimic_judge::verdict::{Doubt, Refusal, Verdict};
use mimic_shared::protocol::page::{PageRequest, State};
use mimic_shared::run::{Evidence, NewConfirmation};
use mimic_shared::trace::Tone;
use mimic_shared::wording;
use mimic_shared::workflow::{self, Action, Aside, RequestShape, Step, Target};

use super::{Expected, Journalled, Permit, Write, check};
use crate::browser::Browser;
use crate::page::network_log::Exchange;
use crate::row::{Row, outcomes, replaced};
use crate::stop::{DryRun, Repeat, Result, Stop, Stray, Unconfirmed, Unreachable};

enum Fate {
    Saved(Evidence),
    NotSaved(Stop),
    /// It may have been stored. Looking at the record could tell.
    Unknown(Stop),
    /// Something was stored that shouldn't have been, or only a part.
    Partial(Stop),
}

/// A page drops what it is to send over a socket that isn't ready, which may be each entry as well as the save.
pub async fn await_socket<B: Browser>(row: &mut Row<'_, B>, step: &Step) -> Result<()> {
    let holder =
        row.plan.steps().iter().flat_map(|other| &other.write).find(|write| write.holds.contains(&step.id));
    let sees_it_open = row.tab.has_debugger() && !row.run.options().here;
    match step.write.as_ref().or(holder).and_then(|write| write.socket) {
        Some(shown) if sees_it_open && !row.tab.await_socket(shown).await? => Err(Unreachable::Socket.into()),
        _ => Ok(()),
    }
}

/// A rehearsal sends nothing that hasn't been shown to be a read.
pub fn stop_rehearsal_at_helper<B>(row: &mut Row<'_, B>, step: &Step) -> Result<()> {
    let helper = step.expect.fetches.iter().find(|route| route.aside == Some(Aside::Helper));
    let Some(helper) = helper.filter(|_| row.run.options().dry_run && step.write.is_none()) else {
        return Ok(());
    };
    let request = route::describe(&helper.method, &helper.path, route::operation(helper));
    row.writes.rehearse(vec![request.clone()]);
    Err(DryRun::AtHelper(row.plan.place_of(step.id), request).into())
}

/// From here on, a crash leaves the row uncertain. A rehearsal ends here.
pub fn journal<B>(row: &mut Row<'_, B>, step: &Step, write: &workflow::Write) -> Result<Write<Journalled>> {
    row.tab.heed_stop()?;
    replaced::check_repeat(row)?;
    let repeats = matches!(
        step.action,
        Action::Type { .. } | Action::Choose { .. } | Action::Tick { .. } | Action::Upload { .. }
    );
    let given = row.given(step);
    let expected: Vec<Expectation> = write
        .requests
        .iter()
        .map(|shape| Expectation::new(shape, row.plan.workflow(), &given, repeats))
        .collect();
    let mut writes: Vec<String> = expected.iter().map(Expectation::describe).collect();
    if write.requests.iter().any(|shape| shape.hidden_ids.is_some()) {
        row.events.warn_once(
            "This site never shows a record's id, so Mimic can check only that no two records are sent with the \
             same one.",
        );
    }
    if writes.is_empty() {
        writes.push(row.sentence(step));
    }
    let intent = writes.join(", then ");
    if row.run.options().dry_run {
        row.writes.rehearse(writes);
        return Err(DryRun::WouldSend(intent).into());
    }
    let journalled = Write::checked(Permit::Demonstrated(expected)).journal(|| {
        row.run
            .journal
            .intend_replacing(row.number, &row.run.redactor.text(&intent), &replaced::for_journal(row))
            .map_err(|error| Stop::storage(&error))
    })?;
    row.writes.intend(writes);
    Ok(journalled)
}

/// Takes back a write of which nothing went out.
pub fn withdraw<B>(row: &mut Row<'_, B>) {
    row.tab.gate.close();
    row.writes.rule_out();
}

/// Gives the doubt about a write that may or may not have been stored, if a look at the record could end it.
pub async fn judge<B: Browser>(
    row: &mut Row<'_, B>,
    step: &Step,
    write: &workflow::Write,
) -> Result<Option<Stop>> {
    let Some(sent) = row.writes.take_sent() else { return Ok(Some(Unconfirmed::Unseen.into())) };
    let repaired = row.repairs.applied_to(step);
    let expected = Expected {
        step: &repaired,
        write,
        values: row.plan.values(),
        entries: form_entries(row, write),
        reviewed: reviewed_entries(row, step),
        words_for_entries: words_for_entries(row, write),
        questions: questions_after(row, step),
        is_unvouched: row.plan.workflow().is_unconfirmed(),
    };
    let is_held =
        row.tab.has_debugger() && write.requests.iter().all(|shape| shape.route.method != route::SEND);
    let verdict = sent.judge(row.tab, &expected).await?;
    if write.requests.is_empty() {
        row.events.warn_once(
            "This site saves in a way that Mimic can't hold or see, so it goes by what the page shows.",
        );
    } else if !is_held || !row.tab.has_debugger() {
        row.events.warn_once(
            "Mimic can't hold this site's saves before they leave, so it compares them afterwards.",
        );
    }
    let fate = fate_of(row, step, write, verdict);
    match with_outcome(row, step, write, fate).await? {
        Fate::Saved(evidence) => {
            row.writes.confirm(evidence);
            Ok(None)
        }
        Fate::NotSaved(stop) => {
            row.writes.rule_out();
            Err(stop)
        }
        Fate::Unknown(doubt) => Ok(Some(doubt)),
        Fate::Partial(stop) => Err(stop),
    }
}

/// The fields of the write's form with what the row has entered.
fn form_entries<B>(row: &Row<'_, B>, write: &workflow::Write) -> Vec<(Target, State)> {
    let is_entry = |step: &&Step| matches!(step.action, Action::Type { .. } | Action::Choose { .. });
    entries_of(row, row.plan.steps().iter().filter(|step| write.holds.contains(&step.id)).filter(is_entry))
}

fn words_for_entries<B>(row: &Row<'_, B>, write: &workflow::Write) -> Vec<String> {
    let words = |step: &Step| {
        let typed = step
            .action
            .values()
            .iter()
            .filter(|_| matches!(step.action, Action::Type { .. }))
            .map(|value| value.show(row.plan.values()));
        typed.chain(step.action.target().map(|field| field.control.label())).collect::<Vec<_>>()
    };
    write.holds.iter().filter_map(|id| row.plan.step(*id)).flat_map(words).collect()
}

/// What was typed into the form whose review the write confirms.
fn reviewed_entries<B>(row: &Row<'_, B>, write: &Step) -> Vec<(Target, State)> {
    let form = row
        .plan
        .earlier(write)
        .iter()
        .rev()
        .skip(1)
        .take_while(|step| step.is_field() && step.write.is_none());
    entries_of(row, form.filter(|step| matches!(step.action, Action::Type { .. })))
}

/// Less what a site never shows again.
fn entries_of<'s, B>(row: &Row<'_, B>, steps: impl Iterator<Item = &'s Step>) -> Vec<(Target, State)> {
    let entry = |step: &Step| {
        Some((row.target_of(step, step.action.target()?), row.form.entered(step.id)?.state.clone()))
    };
    steps.filter_map(entry).filter(|(_, state)| *state != State::Text(String::new())).collect()
}

/// A write's answer is judged by the page. After the last one the saved record is looked for there.
fn questions_after<B>(row: &Row<'_, B>, step: &Step) -> Vec<PageRequest> {
    let check = check::for_row(&row.plan).filter(|_| row.plan.is_last(step) && step.expect.loads_page);
    let reread = check.into_iter().flat_map(|check| {
        [
            PageRequest::PageStatus,
            PageRequest::Check { check: Box::new(check), values: row.plan.record().clone() },
        ]
    });
    std::iter::once(PageRequest::PageStatus).chain(reread).collect()
}

fn fate_of<B>(row: &mut Row<'_, B>, step: &Step, write: &workflow::Write, verdict: Verdict) -> Fate {
    let doubt = match verdict {
        Verdict::Accepted(evidence) => return Fate::Saved(evidence),
        Verdict::Refused(Refusal::NothingSent(_)) if row.repairs.doubted().contains(&step.id) => {
            return Fate::NotSaved(Stray::Nothing.into());
        }
        Verdict::Refused(Refusal::NothingSent(_)) if row.form.unchanged.is_all_of(&row.plan, step) => {
            return Fate::NotSaved(Repeat::Unchanged.into());
        }
        Verdict::Refused(refusal) => return Fate::NotSaved(refusal.into()),
        Verdict::Uncertain(doubt) => doubt,
    };
    match &doubt {
        Doubt::Unconfirmed(says) => {
            let instead = new_confirmation(row, step, write).map(Box::new);
            return Fate::Unknown(Unconfirmed::NoConfirmation { says: says.clone(), instead }.into());
        }
        // What was meant to go out is not what did.
        Doubt::SentOther(_) => {
            let went = row.tab.requests(row.mark()).find(|went| row.tab.gate.is_write_route(&went.request));
            let went = went.map_or_else(|| row.sentence(step), |went| route::name_of(&went.request));
            row.writes.intend(vec![went]);
        }
        Doubt::BetterAnswer => row.outcomes.end_batch(Unconfirmed::BetterAnswer.into()),
        _ => {}
    }
    if doubt.ends_by_looking() { Fate::Unknown(doubt.into()) } else { Fate::Partial(doubt.into()) }
}

/// The message that stands where the confirmation stood, unless it sounds like trouble.
fn new_confirmation<B>(row: &Row<'_, B>, step: &Step, write: &workflow::Write) -> Option<NewConfirmation> {
    let harmless =
        row.tab.messages(row.mark()).strange(write, row.plan.values()).filter(|text| match text.tone {
            Tone::Notice => !wording::denies(&text.text),
            Tone::Plain => says_success(&text.text),
            _ => false,
        });
    let banner = row.run.redactor.text(&harmless.min_by_key(|text| text.tone == Tone::Plain)?.text);
    let message = mimic_compile::wording_for_every_row(&banner, row.plan.record(), true);
    Some(NewConfirmation { step: step.id, message })
}

/// A site may answer as it did in the demonstration, and state one of the user's outcomes.
async fn with_outcome<B: Browser>(
    row: &mut Row<'_, B>,
    step: &Step,
    write: &workflow::Write,
    fate: Fate,
) -> Result<Fate> {
    let is_garbled = |exchange: &Exchange| {
        row.tab.gate.is_write_route(&exchange.request) && exchange.status.is_none_or(|status| status >= 500)
    };
    let may_tell = match &fate {
        Fate::Saved(_) | Fate::NotSaved(Stop::Refused(_)) => true,
        Fate::Unknown(Stop::Unconfirmed(_)) | Fate::Partial(Stop::Unconfirmed(_)) => {
            write.requests.len() < 2 && !row.tab.requests(row.mark()).any(is_garbled)
        }
        _ => false,
    };
    if row.plan.workflow().outcomes.is_empty() || !may_tell {
        return Ok(fate);
    }
    let frame = step.action.target().and_then(|target| target.frame.as_ref());
    let Some(met) = outcomes::newly_stated(row, frame).await? else { return Ok(fate) };
    let confirmation = row.tab.messages(row.mark()).confirmation(write, row.plan.values());
    let was_led_on = |shape: &RequestShape| {
        let mut own = row.tab.requests(row.mark()).filter(|exchange| row.tab.is_on(&shape.route, exchange));
        own.any(|exchange| exchange.answer().is_led_on(shape, row.plan.values()))
    };
    let is_saved = matches!(fate, Fate::Saved(_));
    Ok(if is_saved && confirmation.is_some_and(|text| text.text != met.said) {
        // The message is about what comes after this row.
        row.outcomes.meet(met, true);
        fate
    } else if met.outcome.stops && (is_saved || write.requests.iter().any(was_led_on)) {
        // A row that stays to do is sent again, so the site must not have taken it.
        Fate::Partial(row.outcomes.meet(met, true))
    } else {
        Fate::NotSaved(row.outcomes.meet(met, false))
    })
}
