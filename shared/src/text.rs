//! The only normalisation that text gets before it is compared.
//!
//! Every page of a run starts this code cold, so ASCII text, which needs no tables, is read as bytes.

use crate::lexicon::{SAYS_NO, SAYS_YES};

#[cfg(not(target_arch = "wasm32"))]
fn normalized(text: &str, form: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    if form == "NFD" { text.nfd().collect() } else { text.nfc().collect() }
}

/// The browser has the tables, so no page needs to load them.
#[cfg(target_arch = "wasm32")]
fn normalized(text: &str, form: &str) -> String {
    js_sys::JsString::from(text).normalize(form).into()
}

/// Latin letters without their accents. With `adds_e`, as German does it: `ö` is `oe`.
pub fn unaccented(text: &str, adds_e: bool) -> String {
    let plain = normalized(text, "NFD").replace('\u{308}', if adds_e { "e" } else { "" });
    let plain = plain.replace('ß', "ss").replace('ø', if adds_e { "oe" } else { "o" }).replace('ł', "l");
    normalized(&plain.replace(|c| matches!(c, '\u{300}'..='\u{36f}'), ""), "NFC")
}

/// Unicode NFC with white space collapsed and trimmed, and without characters that draw nothing.
pub fn tidy(text: &str) -> String {
    if is_tidy_ascii(text) {
        return text.to_owned();
    }
    let invisible = |c: char| matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}');
    let mut tidied = String::with_capacity(text.len());
    let mut add = |piece: &str| {
        if !tidied.is_empty() {
            tidied.push(' ');
        }
        tidied.push_str(piece);
    };
    if text.is_ascii() {
        runs(text, |byte| !matches!(byte, b'\t'..=b'\r' | b' ')).for_each(&mut add);
    } else {
        normalized(&text.replace(invisible, ""), "NFC").split_whitespace().for_each(&mut add);
    }
    tidied
}

fn is_tidy_ascii(text: &str) -> bool {
    let mut before = b' ';
    for &byte in text.as_bytes() {
        if !(byte.is_ascii_graphic() || (byte == b' ' && before != b' ')) {
            return false;
        }
        before = byte;
    }
    before != b' ' || text.is_empty()
}

/// The stretches of `text` that are made of wanted bytes. Only ASCII bytes may be unwanted.
pub(crate) fn runs(text: &str, is_wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        while !is_wanted(*bytes.get(end)?) {
            end += 1;
        }
        let start = end;
        while bytes.get(end).is_some_and(|byte| is_wanted(*byte)) {
            end += 1;
        }
        text.get(start..end)
    })
}

/// The lower-case words of a label or identifier: `markAsPaid` and `mark_as_paid` give the same three.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    if text.is_ascii() {
        for run in runs(text, |byte| byte.is_ascii_alphanumeric()) {
            let (bytes, mut start) = (run.as_bytes(), 0);
            for end in 1..=bytes.len() {
                if bytes
                    .get(end)
                    .is_none_or(|next| next.is_ascii_uppercase() && bytes[end - 1].is_ascii_lowercase())
                {
                    words.push(run[start..end].to_ascii_lowercase());
                    start = end;
                }
            }
        }
        return words;
    }
    let mut word = String::new();
    let mut after_lower = false;
    for c in text.chars() {
        if (!c.is_alphanumeric() || (c.is_uppercase() && after_lower)) && !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if c.is_alphanumeric() {
            word.extend(c.to_lowercase());
        }
        after_lower = c.is_lowercase();
    }
    if !word.is_empty() {
        words.push(word);
    }
    words
}

/// Whether two labels differ in nothing but case, spacing and punctuation.
pub fn same_label(a: &str, b: &str) -> bool {
    a == b || squeezed(a) == squeezed(b)
}

/// The words of `text`, run together.
pub(crate) fn squeezed(text: &str) -> String {
    if !text.is_ascii() {
        return words(text).concat();
    }
    let letters = text.bytes().filter(u8::is_ascii_alphanumeric);
    letters.map(|letter| char::from(letter.to_ascii_lowercase())).collect()
}

/// Whether any of `parts` is in a short text. [`str::contains`] takes longer to set up than this takes to finish.
pub fn holds_any(text: &str, parts: &[&str]) -> bool {
    let text = text.as_bytes();
    parts.iter().map(|part| part.as_bytes()).any(|part| {
        part.first().is_none_or(|first| text.windows(part.len()).any(|run| run[0] == *first && run == part))
    })
}

pub fn same_but_for_case(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        a.to_lowercase() == b.to_lowercase()
    }
}

/// Whether `text` has the words of `phrase`, whole and in this order.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    find_phrase(text, phrase).is_some()
}

/// How many words of `text` come before `phrase`.
pub fn find_phrase(text: &str, phrase: &str) -> Option<usize> {
    let wanted = words(phrase);
    words(text).windows(wanted.len().max(1)).position(|run| run == wanted)
}

/// The share of their words that two labels have in common, from 0 to 1.
pub fn overlap(a: &str, b: &str) -> f32 {
    let (a, b) = (words(a), words(b));
    let count = |n: usize| f32::from(u16::try_from(n).unwrap_or(u16::MAX));
    let common = a.iter().filter(|word| b.contains(word)).count().min(b.len());
    if common == 0 { 0.0 } else { 2.0 * count(common) / (count(a.len()) + count(b.len())) }
}

/// At most `limit` characters, with an ellipsis where something was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match (text.len() > limit).then(|| text.char_indices().nth(limit)).flatten() {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// FNV-1a, which gives the same in the page and in the host.
pub(crate) fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

pub fn without_digits(text: &str) -> String {
    tidy(&text.replace(|c: char| c.is_ascii_digit(), ""))
}

pub fn is_email(text: &str) -> bool {
    !text.contains(' ')
        && text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
}

/// Reads a cell as a tick. An empty cell is an unticked box.
pub fn as_tick(cell: &str) -> Option<bool> {
    match cell.trim() {
        "1" | "x" | "X" | "✓" | "✔" => Some(true),
        "0" | "" => Some(false),
        word if !word.chars().all(char::is_alphabetic) => None,
        word => [(SAYS_YES, true), (SAYS_NO, false)]
            .into_iter()
            .find_map(|(concept, tick)| concept.is_all_of(&word.to_lowercase()).then_some(tick)),
    }
}

/// Whether a cell is this value, in any case, or says yes or no as it does.
pub fn same_cell(cell: &str, value: &str) -> bool {
    tidy(cell).to_lowercase() == tidy(value).to_lowercase()
        || (!value.is_empty() && as_tick(value).is_some() && as_tick(cell) == as_tick(value))
}

/// The values of a cell that lists several. Commas divide them only where nothing else does.
pub fn split_list(cell: &str) -> Vec<&str> {
    let marks: &[char] = if cell.contains([';', '|', '\n']) { &[';', '|', '\n'] } else { &[','] };
    cell.split(marks).map(str::trim).filter(|value| !value.is_empty()).collect()
}

/// The last part of a path on any system.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}
