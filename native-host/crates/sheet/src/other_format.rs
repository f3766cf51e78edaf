//! Names for files that aren't sheets that Mimic reads, so that a refusal can say what they are.

use encoding_rs::UTF_8;

/// How many bytes are looked at. A web page may start with many empty lines.
const OPENING: usize = 64 * 1024;

pub(super) fn of(bytes: &[u8], extension: &str) -> Option<&'static str> {
    // An .xls that is really tab-separated text is a common export, so that one goes by its content.
    match extension {
        _ if bytes.starts_with(b"\xD0\xCF\x11\xE0") => Some("an old or password-protected workbook"),
        _ if bytes.starts_with(b"%PDF-") => Some("a PDF"),
        "xlsb" | "numbers" => Some("a workbook of another kind"),
        // Undecodable bytes are let pass here, so that a web page in any encoding is called one.
        _ => of_text(&UTF_8.decode(&bytes[..bytes.len().min(OPENING)]).0),
    }
}

fn of_text(text: &str) -> Option<&'static str> {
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
