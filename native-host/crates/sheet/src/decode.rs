//! From bytes to text: the encoding, and files that aren't delimited text at all.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, MACINTOSH, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::problem::Problem;
use super::records::line_breaks;

/// How many lines with non-ASCII bytes are enough to tell an encoding.
const SAMPLE_LINES: usize = 2000;

pub(super) fn text<'a>(bytes: &'a [u8], extension: &str) -> Result<Cow<'a, str>, Problem> {
    if let Some(format) = other_binary_format(bytes, extension) {
        return Err(Problem::OtherFormat(format));
    }

    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let (text, is_broken) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let line_at = |offset| line_breaks(&text[..offset]) + 1;
    if let Some(offset) = text.bytes().position(is_binary) {
        return Err(Problem::Binary { line: line_at(offset) });
    }
    if is_broken {
        return Err(Problem::BrokenText {
            line: line_at(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)),
        });
    }
    other_text_format(&text).map_or(Ok(text), |format| Err(Problem::OtherFormat(format)))
}

/// The control characters that no export uses as a separator or leaves in a cell.
fn is_binary(byte: u8) -> bool {
    matches!(byte, 0x00 | 0x02..=0x06 | 0x0E..=0x19)
}

fn other_binary_format(bytes: &[u8], extension: &str) -> Option<&'static str> {
    // An .xls that is really tab-separated text is a common export, so that one goes by its content.
    match extension {
        _ if bytes.starts_with(b"\xD0\xCF\x11\xE0") => Some("an old or password-protected workbook"),
        _ if bytes.starts_with(b"%PDF-") => Some("a PDF"),
        "xlsb" | "numbers" => Some("a workbook of another kind"),
        _ => None,
    }
}

fn other_text_format(text: &str) -> Option<&'static str> {
    let start: String =
        text.chars().filter(|c| !c.is_whitespace()).take(10).collect::<String>().to_lowercase();
    [
        ("<!doctype", "a web page"),
        ("<html", "a web page"),
        ("<table", "a web page"),
        ("<?xml", "XML"),
        ("{\\rtf", "rich text"),
    ]
    .into_iter()
    .find_map(|(opening, format)| start.starts_with(opening).then_some(format))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some(encoding) = unmarked_utf16(bytes) {
        return encoding;
    }
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let lines = bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let sample: Vec<&[u8]> = lines.filter(|line| !line.is_ascii()).take(SAMPLE_LINES).collect();
    // Reading damaged UTF-8 as a legacy encoding would garble every accent in it. As UTF-8, the bad
    // line is reported instead.
    if sample.iter().filter(|line| str::from_utf8(line).is_ok()).count() * 2 >= sample.len() {
        return UTF_8;
    }
    guess_legacy(&sample.concat())
}

/// Separators, digits and line ends put a zero in the high byte of UTF-16 in any language.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = || bytes.chunks_exact(2).take(1000);
    let zeros = |at: usize| units().filter(|unit| unit[at] == 0 && unit[1 - at] != 0).count();
    [(UTF_16LE, 1), (UTF_16BE, 0)]
        .into_iter()
        .find(|&(_, high)| {
            zeros(high) >= 2 && zeros(high) * 8 > units().count() && zeros(high) > zeros(1 - high) * 4
        })
        .map(|(encoding, _)| encoding)
}

fn guess_legacy(sample: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, true);
    let detected = detector.guess(None, Utf8Detection::Deny);
    // The detector is built for web pages. It doesn't know the encoding of Excel's "Macintosh" CSV,
    // and a few names give it little to go on. It keeps ties.
    [detected, WINDOWS_1252, MACINTOSH]
        .into_iter()
        .enumerate()
        .filter(|&(rank, _)| rank == 0 || is_mostly_latin(sample))
        .map(|(_, encoding)| encoding)
        .min_by_key(|encoding| oddities(&encoding.decode_without_bom_handling(sample).0))
        .unwrap_or(detected)
}

/// Accented letters stand alone among ASCII ones, where other scripts come in runs.
fn is_mostly_latin(sample: &[u8]) -> bool {
    let runs = || sample.split(u8::is_ascii).filter(|run| !run.is_empty());
    runs().filter(|run| run.len() == 1).count() * 2 > runs().count()
}

/// Counts what real words don't have: a capital or another script after a small ASCII letter, a capital or
/// symbol inside a word, and an accented capital where a currency sign would be.
fn oddities(text: &str) -> usize {
    let chars: Vec<char> = text.chars().chain([' ']).collect();
    let is_odd = |before: char, c: char, after: char| {
        let is_latin_or_symbol = c < '\u{370}' || !c.is_alphabetic();
        let is_inside = before.is_ascii_alphabetic() && after.is_ascii_lowercase();
        let may_join_words = c.is_alphabetic() || c.is_whitespace() || "’‘´–—…·\u{AD}".contains(c);
        c.is_control()
            || (before.is_ascii_lowercase() && (c.is_uppercase() || !is_latin_or_symbol))
            || (c.is_uppercase() && !before.is_alphabetic() && after.is_ascii_digit())
            || (is_inside && (c.is_uppercase() || !may_join_words))
    };
    chars.windows(3).filter(|near| !near[1].is_ascii() && is_odd(near[0], near[1], near[2])).count()
}
