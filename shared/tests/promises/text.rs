//! ASCII text, which is read by a quicker way, comes out as any other text would.

use mimic_shared::text::{holds_any, same_label, tidy, words};
use proptest::prelude::*;

use crate::seeded;

/// Every ASCII character, and more often those on which a word or a space turns.
const ASCII: &str = "([\\x00-\\x7f]|[abAB1 ]{1,3}|[\\t-\\r\\x1c-\\x20]){0,10}";

/// The same words in text that isn't ASCII. A zero-width space is neither kept nor part of a word.
fn disguised(text: &str) -> String {
    format!("{text}\u{200b}")
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn it_is_tidied_alike(text in ASCII) {
        prop_assert_eq!(tidy(&text), tidy(&disguised(&text)));
    }

    #[test]
    fn it_has_the_same_words(text in ASCII) {
        prop_assert_eq!(words(&text), words(&disguised(&text)));
    }

    #[test]
    fn its_labels_compare_alike(a in "[aAb1 _.]{0,4}", b in "[aAb1 _.]{0,4}") {
        prop_assert_eq!(same_label(&a, &b), same_label(&disguised(&a), &disguised(&b)));
        prop_assert!(same_label(&a, &disguised(&a)));
    }

    #[test]
    fn a_part_is_found_where_the_standard_search_finds_it(text in "[abé]{0,6}", part in "[abé]{0,3}") {
        prop_assert_eq!(holds_any(&text, &["c", &part]), text.contains(&part));
    }
}
