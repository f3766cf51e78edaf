//! A save with no earlier one to compare it with: a demonstration's, or a discovery's.

use mimic_shared::request::Channel;
use mimic_shared::run::Evidence;
use mimic_shared::template::Values;
use mimic_shared::trace::{Text, Tone};
use mimic_shared::wording;

use super::answer::Reading;
use super::{Answer, Doubt, Refusal, Verdict};
use crate::body;
use crate::messages::{Messages, says_success};

/// What is known of such a save, besides its answers and messages.
#[derive(Debug, Clone, Default)]
pub struct First {
    /// The words on what was pressed.
    pub label: String,
    pub cells: Values,
    /// Whether a script emptied the form or took it away, which no page does to a refused one.
    pub was_cleared: bool,
}

/// In any language, one word that only inflects the button's verb says that it was done, as "Saved" does.
fn echoes(label: &str, text: &str) -> bool {
    let (verb, said) = (label.to_lowercase(), text.trim_end_matches(['.', '!']).to_lowercase());
    let stem = verb.chars().zip(said.chars()).take_while(|(a, b)| a == b).count();
    stem >= 4
        && !said.contains(' ')
        && said.chars().count() <= verb.chars().count() + 4
        && !wording::denies(&said)
}

/// Whether the message leaves no doubt that a form was turned down.
fn refuses(text: &Text) -> bool {
    (text.tone == Tone::Invalid && text.text.contains(' '))
        || (text.tone == Tone::Error && wording::complains(&text.text))
}

pub fn is_refused(answers: &[Answer], messages: Messages) -> bool {
    matches!(first_verdict(answers, messages, &First::default()), Verdict::Refused(_))
}

/// Its answer becomes the sign of success for every row, so something must show that it is one.
pub fn first_verdict(answers: &[Answer], messages: Messages, first: &First) -> Verdict {
    let complaint = messages.news().find(|text| refuses(text)).map(|text| text.text.clone());
    match (answers.iter().find_map(Answer::objection), complaint) {
        (Some(Reading::Doubtful(doubt)), _) => return Verdict::Uncertain(doubt),
        (Some(Reading::Envelope(said)), _) if messages.announce_success() => {
            return Verdict::Uncertain(Doubt::Unvouched(Some(said)));
        }
        (Some(Reading::Envelope(said) | Reading::Status(_, Some(said))), _) | (_, Some(said)) => {
            return Verdict::Refused(Refusal::Said(said));
        }
        (Some(Reading::Status(status, _)), _) => return Verdict::Refused(Refusal::Status(status)),
        _ => {}
    }
    let evidence = if answers.is_empty() { Evidence::Page } else { Evidence::Response };
    match misgiving(answers, messages, first) {
        Some(text) => Verdict::Uncertain(Doubt::Unvouched(Some(text.text.clone()))),
        None => Verdict::Accepted(evidence),
    }
}

/// A message that could be a refusal, where nothing shows that it isn't.
fn misgiving<'a>(answers: &[Answer], messages: Messages<'a>, first: &First) -> Option<&'a Text> {
    let kinds = || answers.iter().map(|answer| answer.body_kind(&first.cells));
    let is_affirmed = answers.iter().any(|answer| matches!(answer.status, Some(201 | 204)))
        || kinds().flatten().any(|kind| body::affirms(&kind));
    if is_affirmed
        || messages.announce_success()
        || messages.fresh().any(|text| echoes(&first.label, &text.text))
    {
        return None;
    }
    let prominent = || messages.fresh().filter(|text| text.tone != Tone::Plain);
    let objects = |text: &&Text| text.tone == Tone::Error || wording::denies(&text.text);
    if let Some(objection) = prominent().filter(|text| text.text.contains(' ')).find(objects) {
        return Some(objection);
    }
    if messages.since.iter().any(|text| !messages.before.contains(text) && says_success(&text.text)) {
        return None;
    }
    // Only words that the server chose can be its refusal.
    let draws_page = answers.iter().any(Answer::draws_page);
    let speaks = answers.iter().zip(kinds()).any(|(answer, kind)| {
        answer.request.channel != Channel::Document && kind.is_some_and(|kind| !body::is_mute(&kind))
    });
    let is_suspect = draws_page || (speaks && !first.was_cleared);
    let is_statement = |text: &&Text| text.text.ends_with(['.', '!', '。']) || wording::denies(&text.text);
    prominent().next().or_else(|| messages.fresh().find(is_statement)).filter(|_| is_suspect)
}
