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

/// Where the text has what no name has, such as `JosŽ`. It would be typed into a site like that.
fn garbled(text: &str) -> Option<usize> {
    let is_odd = |before: char, c: char| {
        !c.is_ascii() && (c.is_control() || (before.is_lowercase() && c.is_uppercase()))
    };
    text.char_indices()
        .zip(text.chars().skip(1))
        .find(|((_, before), c)| is_odd(*before, *c))
        .map(|((at, _), _)| at)
}

/// The control characters that no export uses as a separator or leaves in a cell.
fn is_binary(byte: u8) -> bool {
    matches!(byte, 0x00 | 0x02..=0x06 | 0x0E..=0x19)
}
