//! International bank account numbers, known by their country's length and their check digits.

use std::ops::Range;

const LENGTHS: &str = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 \
    DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 \
    IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 \
    OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 \
    UA29 VA22 VG24 XK20 YE30";

/// Where `text` has one, in groups or not.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let begins = |(at, start): &(usize, &[u8])| {
        start[..2].iter().all(u8::is_ascii_alphabetic)
            && start[2..].iter().all(u8::is_ascii_digit)
            && !text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric())
    };
    let starts = text.as_bytes().windows(4).enumerate().filter(begins);
    starts.filter_map(|(at, _)| Some(at..at + leading(&text[at..])?))
}

/// How many bytes the number takes that `text` begins with.
fn leading(text: &str) -> Option<usize> {
    let country = text[..2].to_ascii_uppercase();
    let length: usize = LENGTHS.split(' ').find_map(|entry| entry.strip_prefix(&country))?.parse().ok()?;
    let characters = text.char_indices().filter(|(_, c)| !matches!(c, ' ' | '-' | '\u{a0}')).take(length);
    let digits: Vec<(usize, u32)> =
        characters.map(|(at, c)| Some((at, c.to_digit(36)?))).collect::<Option<_>>()?;
    let end = digits.get(length - 1)?.0 + 1;
    let remainder = digits[4..]
        .iter()
        .chain(&digits[..4])
        .fold(0, |rest, (_, digit)| (rest * if *digit < 10 { 10 } else { 100 } + digit) % 97);
    (remainder == 1 && !text[end..].starts_with(|c: char| c.is_ascii_alphanumeric())).then_some(end)
}
