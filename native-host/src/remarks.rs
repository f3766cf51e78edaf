//! What a page's messages say about a save, when there is no earlier save to compare them with.

use mimic_shared::text::words;
use mimic_shared::trace::{Text, Tone};
use mimic_shared::wording;

/// Whether the message leaves no doubt that the save was turned down.
pub fn refuses(text: &Text) -> bool {
    (text.tone == Tone::Invalid && text.text.contains(' '))
        || (text.tone == Tone::Error && wording::complains(&text.text))
}

/// A new message that doesn't sound like success, where none does. `is_redrawn` means that the save was
/// answered with a page in place of a redirect, as a form is that has been turned down.
pub fn misgiving<'a>(before: &[Text], after: &'a [Text], is_redrawn: bool) -> Option<&'a str> {
    let messages = || after.iter().filter(|text| text.tone != Tone::Plain);
    let succeeds = |text: &Text| {
        text.tone == Tone::Notice && wording::succeeds(&text.text) && !wording::denies(&text.text)
    };
    let objects = |text: &&Text| {
        !before.contains(text)
            && words(&text.text).len() > 2
            && (text.tone == Tone::Error || is_redrawn || wording::denies(&text.text))
    };
    messages().find(objects).filter(|_| !messages().any(succeeds)).map(|text| text.text.as_str())
}
