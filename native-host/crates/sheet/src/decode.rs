//! From bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::problem::Problem;
use super::records::line_breaks;

pub(super) fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, is_broken) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let line_at = |offset| line_breaks(&text[..offset]) + 1;
    if let Some(offset) = text.bytes().position(is_binary) {
        return Err(Problem::Binary { line: line_at(offset) });
    }
    let broken = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_broken);
    match broken.or_else(|| encoding.is_single_byte().then(|| garbled(&text))?) {
        Some(offset) => Err(Problem::BrokenText { line: line_at(offset) }),
        None => Ok(text),
    }
}

/// Where an accented capital stands inside a word or before a number, as in `MŸller` or `Ł5`. Such text has been
/// misread, and must not be typed into a site.
fn garbled(text: &str) -> Option<usize> {
    let at = |(at, capital): (usize, char)| {
        let (before, after) = (&text[..at], &text[at + capital.len_utf8()..]);
        let is_in_word = before.ends_with(char::is_lowercase)
            || (before.ends_with(char::is_alphabetic) && after.starts_with(char::is_lowercase));
        (is_in_word || after.starts_with(|c: char| c.is_ascii_digit())).then_some(at)
    };
    text.char_indices().filter(|(_, c)| !c.is_ascii() && c.is_uppercase()).find_map(at)
}

/// The control characters that no export uses as a separator or leaves in a cell.
fn is_binary(byte: u8) -> bool {
    matches!(byte, 0x00 | 0x02..=0x06 | 0x0E..=0x19)
}
