//! From bytes to text. An encoding is never guessed, because a wrong guess would type garbled names into a site.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use super::problem::Problem;
use super::records::line_breaks;

/// Reads UTF-8, or UTF-16 where a byte-order mark says so.
pub(super) fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let (text, _, is_broken) = UTF_8.decode(bytes);
    let line_at = |offset| line_breaks(&text[..offset]) + 1;
    if let Some(offset) = text.bytes().position(is_binary) {
        return Err(Problem::Binary { line: line_at(offset) });
    }
    if is_broken {
        return Err(Problem::BrokenText {
            line: line_at(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)),
        });
    }
    Ok(text)
}

/// The control characters that no export uses as a separator or leaves in a cell.
fn is_binary(byte: u8) -> bool {
    matches!(byte, 0x00 | 0x02..=0x06 | 0x0E..=0x19)
}
