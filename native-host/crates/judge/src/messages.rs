//! What a page's messages say about a save.

use mimic_shared::template::{Template, Values};
use mimic_shared::text::words;
use mimic_shared::trace::{Text, Tone};
use mimic_shared::wording;
use mimic_shared::workflow::Write;

const MAX_QUOTED: usize = 4;

/// The texts that a page showed before a save, and those that have appeared since.
#[derive(Debug, Clone, Copy, Default)]
pub struct Messages<'a> {
    pub before: &'a [Text],
    pub since: &'a [Text],
}

/// Whether the text is a sentence, unlike a label, a count or the mark beside a required field.
fn is_sentence(text: &str) -> bool {
    let is_unspaced = text.chars().filter(|c| c.is_alphabetic() && *c >= '\u{2e80}').count() > 3;
    is_unspaced || words(text).iter().filter(|word| word.contains(char::is_alphabetic)).count() > 1
}

/// Worded as success, with nothing against it.
pub fn says_success(text: &str) -> bool {
    wording::succeeds(text) && !wording::denies(text)
}

/// Whether the text only says that something is under way, as "Saving…" does.
pub fn is_passing(text: &str) -> bool {
    text.ends_with('…') && text.chars().count() < 60 || text.ends_with("...")
}

/// Whether a demonstrated message is this text, for this row.
pub fn is_shown_as(message: &Template, text: &Text, values: &Values) -> bool {
    // "0 invoices were updated" has the demonstrated words.
    !text.text.starts_with("0 ") && message.matches_wording(&text.text, values)
}

impl<'a> Messages<'a> {
    /// A warning that stood on the page before is no news, unless it is drawn again in a form.
    pub fn news(self) -> impl DoubleEndedIterator<Item = &'a Text> + Clone {
        let is_stale = move |text| self.before.contains(text);
        self.since
            .iter()
            .filter(move |text| !matches!(text.tone, Tone::Error | Tone::Warning) || !is_stale(*text))
    }

    /// The sentences that the page had not shown before.
    pub fn fresh(self) -> impl Iterator<Item = &'a Text> + Clone {
        let is_message = |text: &Text| text.tone != Tone::Plain && text.text.contains(char::is_alphabetic);
        self.since.iter().filter(move |text| {
            (is_sentence(&text.text) || is_message(text))
                && !is_passing(&text.text)
                && !self.before.contains(text)
        })
    }

    /// Those of them that the demonstration didn't show either.
    pub fn strange(self, write: &'a Write, values: &'a Values) -> impl Iterator<Item = &'a Text> + Clone {
        let shown = || write.confirmations.iter().chain(&write.besides);
        self.fresh().filter(move |text| !shown().any(|message| is_shown_as(message, text, values)))
    }

    /// The first text that is one of the demonstrated confirmations, the most prominent kind first.
    pub fn confirmation(self, write: &Write, values: &Values) -> Option<&'a Text> {
        let confirms = |text: &&Text| write.confirmations.iter().any(|old| is_shown_as(old, text, values));
        self.news().filter(confirms).min_by_key(|text| text.tone == Tone::Plain)
    }

    /// All that objects, as one text in its gravest tone.
    pub fn complaint(self, write: &Write, values: &Values) -> Option<Text> {
        let objects = |text: &&Text| match text.tone {
            Tone::Plain => false,
            Tone::Notice => wording::complains(&text.text),
            _ => is_sentence(&text.text) || wording::complains(&text.text),
        };
        let shown = || write.confirmations.iter().chain(&write.besides);
        let is_usual = |text: &Text| shown().any(|message| is_shown_as(message, text, values));
        let mut complaints: Vec<&Text> = self.news().filter(objects).filter(|text| !is_usual(text)).collect();
        complaints.dedup_by(|a, b| a.text == b.text);
        let tones = [Tone::Invalid, Tone::Error, Tone::Warning, Tone::Notice];
        let tone = tones.into_iter().find(|tone| complaints.iter().any(|text| text.tone == *tone))?;
        let texts = || complaints.iter().map(|text| text.text.as_str());
        // A form may mark the label of the field that its message names.
        let is_part = |own: &str| texts().any(|other| other != own && other.contains(own));
        let quoted: Vec<&str> = texts().filter(|text| !is_part(text)).take(MAX_QUOTED).collect();
        Some(Text { text: quoted.join(" "), tone })
    }

    /// Whether the page says that something has been done.
    pub fn announce_success(self) -> bool {
        self.news().any(|text| text.tone == Tone::Notice && says_success(&text.text))
    }
}
