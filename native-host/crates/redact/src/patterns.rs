//! What is sensitive by its shape or by its name.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// A password in an address, the schemes of `Authorization`, a JSON Web Token, and the keys of well-known services.
static CREDENTIALS: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"://([^/\s@]+:[^/\s@]*)@|\b(?:Bearer|Basic) ([\w.~+/=-]{16,})|\b(eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*|[sprk]k[-_](?:ant|proj|live|test)[-_][\w-]{6,}|sk-[\w-]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abprs]-[\w-]{10,}|A[KS]IA[0-9A-Z]{16}|AIza[\w-]{30,})",
    )
});
/// Those of the United States, the United Kingdom, Brazil and Italy.
static NATIONAL_IDS: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"\b(?:\d{3}-\d{2}-\d{4}|\d{3} \d{2} \d{4}|[A-CEGHJ-PR-TW-Z]{2} ?\d{2} ?\d{2} ?\d{2} ?[A-D]|\d{3}\.\d{3}\.\d{3}-\d{2}|[A-Z]{6}\d{2}[A-Z]\d{2}[A-Z]\d{3}[A-Z])\b",
    )
});
static CARDS: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"^(?:\d{14,19}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{4}(?:[ -]\d{4}){3})\b"));
static PAIRS: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r#"([\w.%\[\]-]+)=(?:"((?:\\.|[^"\\])+)"|([^\s#&"'<>]+))|"([^"\\]{1,60})\\?"\s*:\s*\\?"((?:\\[^"]|[^"\\])+)|(?i:\b(authorization|cookie|x-api-key): )([^\r\n]+)"#,
    )
});
static ENCODED: LazyLock<Regex> = LazyLock::new(|| compiled(r#"[^\s=&?/#"]*%[0-9A-Fa-f]{2}[^\s=&?/#"]*"#));

/// Its issuer's first digits, and Luhn's check digit.
fn is_card(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().filter_map(|c| c.to_digit(10)).collect();
    let sum: u32 = digits
        .iter()
        .rev()
        .zip([1, 2].iter().cycle())
        .map(|(digit, weight)| digit * weight / 10 + digit * weight % 10)
        .sum();
    sum.is_multiple_of(10)
        && matches!(
            (&digits[..2], digits.len()),
            ([4, _] | [6, 0 | 2 | 4 | 5], 16 | 19)
                | ([5, 0..=8] | [2, 2..=7] | [3, 5], 16)
                | ([3, 4 | 7], 15)
                | ([3, 0 | 6 | 8], 14)
        )
}

pub fn shaped(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    // Most text can hold none, and a sheet has millions of cells.
    if text.contains("://") || text.split(' ').any(|word| word.len() >= 14) {
        spans.extend(
            CREDENTIALS
                .captures_iter(text)
                .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.range())),
        );
    }
    if text.bytes().filter(u8::is_ascii_digit).count() >= 6 {
        spans.extend(super::iban::spans(text));
        spans.extend(NATIONAL_IDS.find_iter(text).map(|found| found.range()));
        let starts = text.char_indices().filter(|(at, c)| {
            c.is_ascii_digit() && text.len() - at >= 14 && !text[..*at].ends_with(char::is_alphanumeric)
        });
        spans.extend(starts.filter_map(|(at, _)| {
            CARDS.find(&text[at..]).filter(|found| is_card(found.as_str())).map(|found| at..at + found.end())
        }));
    }
    spans
}

/// Each value that comes with a name, as in an address, a form, a header or JSON.
pub fn named(text: &str) -> Vec<(&str, Range<usize>)> {
    if !text.contains(['=', ':', '"']) {
        return Vec::new();
    }
    PAIRS
        .captures_iter(text)
        .filter_map(|found| {
            let mut groups = found.iter().skip(1).flatten();
            Some((groups.next()?.as_str(), groups.next()?.range()))
        })
        .collect()
}

pub fn encoded(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.contains('%').then(|| ENCODED.find_iter(text)).into_iter().flatten().map(|found| found.range())
}
