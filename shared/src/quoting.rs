//! Text inside selectors, where it must stay text.

use std::fmt::Write as _;

use crate::template::{Part, Template, Values};

/// Right both inside quotes and as a name.
pub fn css(text: &str) -> String {
    text.chars().fold(String::new(), |mut escaped, c| {
        if c.is_ascii_alphabetic() {
            escaped.push(c);
        } else {
            let _ = write!(escaped, "\\{:06x} ", u32::from(c));
        }
        escaped
    })
}

/// `XPath` has no escapes, so text with both kinds of quote is put together from pieces.
pub fn xpath(text: &str) -> String {
    if !text.contains('"') {
        format!("\"{text}\"")
    } else if !text.contains('\'') {
        format!("'{text}'")
    } else {
        format!("concat(\"{}\", \"\")", text.replace('"', "\", '\"', \""))
    }
}

/// `None` if a value stands outside quotes and isn't a number.
pub fn fill_xpath(path: &Template, values: &Values) -> Option<String> {
    let mut filled = String::new();
    let mut literal: Option<(char, String)> = None;
    for part in path.parts() {
        let text = Template::from_iter([part.clone()]).fill(values).ok()?;
        match (part, &mut literal) {
            (Part::Text(_), _) => {
                for c in text.chars() {
                    match &mut literal {
                        Some((quote, inside)) if *quote == c => {
                            filled += &xpath(inside);
                            literal = None;
                        }
                        Some((_, inside)) => inside.push(c),
                        None if matches!(c, '"' | '\'') => literal = Some((c, String::new())),
                        None => filled.push(c),
                    }
                }
            }
            (_, Some((_, inside))) => *inside += &text,
            (_, None) => filled += &text.parse::<u64>().ok()?.to_string(),
        }
    }
    literal.is_none().then_some(filled)
}
