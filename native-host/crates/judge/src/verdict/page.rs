//! The page's word on a write. It can cast doubt on an answer, and stands in where there is none to see.

use std::collections::BTreeMap;

use mimic_shared::run::Evidence;
use mimic_shared::text::{has_phrase, words};
use mimic_shared::trace::{Text, Tone};
use mimic_shared::wording;
use mimic_shared::workflow::RequestShape;

use super::answer::Weight;
use super::{CONFIRMING, Doubt, GRACE, Observed, REACTING, Refusal, Verdict};
use crate::messages::is_shown_as;

/// The complaint of a form that has come back unconfirmed, with the row's values and an error. An error that
/// isn't in the form counts only where the server has also stopped leading on from it, or where it names a field
/// and stands in place of the confirmation.
pub fn form_turned_down(seen: &Observed, lost_redirect: bool) -> Option<String> {
    let complaint = seen.complaint()?;
    let names_field =
        seen.page.entries.iter().any(|entry| entry.chars().count() > 3 && has_phrase(&complaint.text, entry));
    let is_unconfirmed = lost_redirect || !seen.write.confirmations.is_empty();
    let objects = complaint.tone == Tone::Error || wording::complains(&complaint.text);
    let is_tied = complaint.tone == Tone::Invalid
        || (lost_redirect && complaint.tone != Tone::Warning)
        || (names_field && is_unconfirmed && objects && !wording::succeeds(&complaint.text));
    (is_tied && seen.page.form_is_back && seen.page.holds_row).then_some(complaint.text)
}

fn is_worded_as_success(seen: &Observed) -> bool {
    seen.write.confirmations.iter().any(|old| wording::succeeds(&old.wording()))
}

/// The new text that stands where a confirmation stood. Ordinary text differs from record to record, so it
/// counts only where nothing else could tell of a refusal.
fn usurper<'a>(seen: &Observed<'a>, weight: Weight) -> Option<&'a Text> {
    // An address with no id in it is no record's, so its page says the same to each.
    let is_the_same_for_all = |shape: &RequestShape| {
        shape.redirect.as_ref().is_some_and(|path| !path.contains('*'))
            && shape.redirect_query.as_ref().is_some_and(BTreeMap::is_empty)
    };
    let heeds_plain_text = match weight {
        Weight::Page => true,
        Weight::MuteBody | Weight::Body => false,
        _ => is_worded_as_success(seen) || seen.write.requests.iter().any(is_the_same_for_all),
    };
    let strange = seen.page.messages.strange(seen.write, seen.values);
    strange
        .filter(|text| heeds_plain_text || text.tone != Tone::Plain)
        .min_by_key(|text| text.tone == Tone::Plain)
}

/// Whether the demonstrated confirmation is there, and no other text has taken the place of a part of it.
fn is_confirmed(seen: &Observed, weight: Weight) -> bool {
    let Some(text) = seen.page.messages.confirmation(seen.write, seen.values) else { return false };
    let is_there = |old| seen.page.messages.news().any(|text| is_shown_as(old, text, seen.values));
    let is_prominent = text.tone != Tone::Plain;
    let is_rival = |other: &Text| other.tone != Tone::Plain || !is_prominent;
    (is_prominent || seen.complaint().is_none())
        && (seen.write.confirmations.iter().all(is_there)
            || (seen.page.quiet >= GRACE && !usurper(seen, weight).is_some_and(is_rival)))
}

/// The server has answered as it did in the demonstration.
pub fn after_answer(seen: &Observed, weight: Weight) -> Option<Verdict> {
    let evidence = if weight == Weight::Unanswered { Evidence::Page } else { Evidence::Response };
    if is_confirmed(seen, weight) {
        return Some(Verdict::Accepted(evidence));
    }
    let doubt = || Some(Verdict::Uncertain(Doubt::Unconfirmed(seen.says())));
    if seen.page.is_missing {
        return doubt();
    }
    if let Some(complaint) = seen.complaint() {
        let may_have_refused =
            matches!(weight, Weight::Unanswered | Weight::Page | Weight::Status | Weight::Redirect);
        if let Some(said) =
            form_turned_down(seen, false).filter(|_| may_have_refused && !seen.gated.interfered)
        {
            return Some(Verdict::Refused(Refusal::Said(said)));
        }
        // A word or two in a warning's colour may be a label on the next page.
        let is_label = matches!(complaint.tone, Tone::Error | Tone::Warning)
            && complaint.text.is_ascii()
            && words(&complaint.text).len() <= 3
            && !wording::complains(&complaint.text);
        if weight == Weight::Page || !is_label {
            return doubt();
        }
    } else if seen.page.asks_to_sign_in {
        return Some(Verdict::Uncertain(Doubt::SignInAsked));
    }
    let is_accepted = if seen.write.confirmations.is_empty() {
        without_confirmation(seen, weight)?
    } else {
        with_confirmation_missing(seen, weight)?
    };
    if is_accepted { Some(Verdict::Accepted(evidence)) } else { doubt() }
}

/// The page said nothing in the demonstration, so it must say nothing against the save now.
fn without_confirmation(seen: &Observed, weight: Weight) -> Option<bool> {
    let objects = |text: &Text| weight <= Weight::Page || wording::denies(&text.text);
    let heard = |text: &&Text| text.tone != Tone::Plain || weight == Weight::Page;
    if seen.page.messages.strange(seen.write, seen.values).filter(heard).any(objects) {
        return Some(false);
    }
    let has_moved_on = weight == Weight::Page || !seen.page.form_is_back;
    match (seen.write.clears, has_moved_on) {
        (true, true) => Some(true),
        (true, false) => (seen.page.quiet >= CONFIRMING).then_some(false),
        (false, _) => (seen.page.quiet >= GRACE / 8).then_some(true),
    }
}

/// An answer that says enough by itself makes up for a confirmation that is gone, but not for another in its place.
fn with_confirmation_missing(seen: &Observed, weight: Weight) -> Option<bool> {
    let (quiet, has_moved_on) = (seen.page.quiet, !seen.write.clears || !seen.page.form_is_back);
    let Some(usurper) = usurper(seen, weight) else {
        let may_stand = weight > Weight::Page || (weight == Weight::Unanswered && seen.write.clears);
        let is_accepted = may_stand && has_moved_on;
        return (quiet >= if is_accepted { GRACE } else { CONFIRMING }).then_some(is_accepted);
    };

    (quiet >= if usurper.tone == Tone::Plain { CONFIRMING } else { GRACE }).then_some(false)
}

/// The demonstration sent nothing that could be compared, so only the page can tell.
pub fn alone(seen: &Observed) -> Option<Verdict> {
    if let Some(status) = seen.other_status.filter(|status| *status >= 400) {
        return Some(Verdict::Uncertain(Doubt::ServerError(status)));
    }
    if let Some(question) = &seen.page.question {
        return Some(Verdict::Refused(Refusal::Asked(question.clone())));
    }
    let is_confirmed = is_confirmed(seen, Weight::Unanswered);
    let nothing_left = seen.gated.held_all && !seen.gated.sent_other && seen.page.form_is_back;
    match seen.complaint().filter(|_| !is_confirmed) {
        Some(complaint) if nothing_left => Some(Verdict::Refused(Refusal::Said(complaint.text))),
        // A failure may come a moment after the page has moved on.
        None if !is_confirmed && seen.page.quiet < GRACE / 4 => None,
        _ => after_answer(seen, Weight::Unanswered).filter(|verdict| {
            let is_silent = *verdict == Verdict::Uncertain(Doubt::Unconfirmed(None));
            !is_silent || seen.page.quiet >= REACTING
        }),
    }
}
