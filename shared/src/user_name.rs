//! Whether a page shows the name that somebody has signed in with. What they typed stays in the page, so names are
//! compared by digest.

use serde::{Deserialize, Serialize};

use crate::text::{digest, squeezed, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct NameDigest(u32);

impl NameDigest {
    /// Of an e-mail address, only the part before the `@` counts.
    pub fn of(name: &str) -> Self {
        Self(digest(&squeezed(name.split('@').next().unwrap_or_default())))
    }

    /// Whether the text has this name, or a person's name that it is commonly made from.
    pub fn is_in(self, text: &str) -> bool {
        let (words, initial) = (words(text), |word: &str| word.chars().take(1).collect::<String>());
        let runs = (1..=3).flat_map(|length| words.windows(length)).map(<[String]>::concat);
        let shortened = words.windows(2).flat_map(|pair| {
            let (first, last) = (&pair[0], &pair[1]);
            [initial(first) + last, first.clone() + &initial(last), last.clone() + first]
        });
        runs.chain(shortened).any(|name| Self::of(&name) == self)
    }
}

#[cfg(test)]
mod tests {
    use super::NameDigest;

    #[test]
    fn a_user_name_is_known_in_the_name_that_it_was_made_from() {
        for (typed, shown, is_same) in [
            ("srivera", "Operator: Sam Rivera | Drawer 6", true),
            ("sam.rivera@example.test", "Sam Rivera", true),
            ("Sam.Rivera@example.test", "sam.rivera@example.test", true),
            ("иван", "Вы вошли как Иван", true),
            ("arivera", "Sam Rivera", false),
            ("dana@acme.test", "Acme", false),
        ] {
            assert_eq!(NameDigest::of(typed).is_in(shown), is_same, "{typed} in {shown}");
        }
    }
}
