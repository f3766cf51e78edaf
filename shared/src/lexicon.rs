//! The word lists of `lexicon/`, as one constant for each concept in all its languages.

use crate::text::{holds_any, words};

/// The ways to say one thing. A pattern that starts with a space is matched from the start of a word.
#[derive(Debug, Clone, Copy)]
pub struct Concept(&'static [&'static str]);

include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));

impl Concept {
    pub fn is_in(self, text: &str) -> bool {
        let words = words(text);
        let (spaced, joined) = (format!(" {} ", words.join(" ")), words.concat());
        !words.is_empty()
            && self.0.iter().any(|pattern| {
                holds_any(if pattern.starts_with(' ') { &spaced } else { &joined }, &[pattern])
            })
    }

    /// Whether a word, as [`words`] gives it, is one of the entries.
    pub fn has_word(self, word: &str) -> bool {
        self.0
            .iter()
            .any(|pattern| pattern.strip_prefix(' ').and_then(|rest| rest.strip_suffix(' ')) == Some(word))
    }

    /// Whether the text says this and nothing more.
    pub fn is_all_of(self, text: &str) -> bool {
        let words = words(text);
        self.0.contains(&&*format!(" {} ", words.join(" "))) || self.0.contains(&&*words.concat())
    }
}
