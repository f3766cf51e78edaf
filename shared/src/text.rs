//! The only normalisation that text gets before it is compared.

#[cfg(not(target_arch = "wasm32"))]
fn nfc(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}

/// The browser has the tables, so no page needs to load them.
#[cfg(target_arch = "wasm32")]
fn nfc(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").into()
}

/// Unicode NFC with white space collapsed and trimmed, and without characters that draw nothing.
pub fn tidy(text: &str) -> String {
    let invisible = |c: char| matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}');
    let composed;
    let mut pieces = if text.is_ascii() {
        text.split_whitespace()
    } else {
        composed = nfc(&text.replace(invisible, ""));
        composed.split_whitespace()
    };
    let mut tidied = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        tidied.push(' ');
        tidied.push_str(piece);
    }
    tidied
}

/// The lower-case words of a label or identifier: `markAsPaid` and `mark_as_paid` give the same three.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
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
    words(a).concat() == words(b).concat()
}

/// Whether `text` has the words of `phrase`, whole and in this order.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    let wanted = words(phrase);
    !wanted.is_empty() && words(text).windows(wanted.len()).any(|run| run == wanted)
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
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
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
    match cell.trim().to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "x" | "on" | "✓" | "✔" => Some(true),
        "no" | "n" | "false" | "0" | "off" | "" => Some(false),
        _ => None,
    }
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
