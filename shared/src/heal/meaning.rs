//! How the new wording of a control relates to the old. The lists are in `lexicon/en-healing.txt`.

use crate::lexicon::{
    AKIN, LABEL_FILLERS, LABEL_MENU, LABEL_PARTIES, LABEL_PASSAGE, LABEL_QUALIFIERS, LABEL_SCALES,
    LABEL_SETS_STATE, SYNONYMS,
};
use crate::text::{has_digit, same_label, words};
use crate::wording;

/// Weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    /// Each names another of a set, as "Start date" and "End date" do.
    Contrary,
    /// The words don't say.
    Unknown,
    /// Words for the same kind of thing.
    Akin,
    /// One is the other with more words.
    Extends,
    Same,
}

/// The words that carry its meaning, each in one spelling.
fn content(label: &str) -> Vec<String> {
    spelled(label).into_iter().filter(|word| !LABEL_FILLERS.has_word(word)).collect()
}

fn spelled(label: &str) -> Vec<String> {
    let mut said = words(&label.replace('&', " and ")).join(" ");
    for (long, short) in [
        ("e mail", "email"),
        ("email address", "email"),
        ("phone number", "phone"),
        ("zip code", "zip"),
        ("postal code", "zip"),
        ("full name", "name"),
        ("user name", "username"),
    ] {
        said = said.replace(long, short);
    }
    let plain = |word: &str| {
        let singular =
            word.strip_suffix('s').filter(|stem| stem.len() > 3 && !stem.ends_with('s')).unwrap_or(word);
        match SYNONYMS.iter().find(|(_, class)| class.has_word(singular)).map_or(singular, |(usual, _)| usual)
        {
            "surname" => vec!["last".to_owned(), "name".to_owned()],
            "firstname" => vec!["first".to_owned(), "name".to_owned()],
            word => vec![word.to_owned()],
        }
    };
    said.split_whitespace().flat_map(plain).collect()
}

pub fn kinship(old: &str, new: &str) -> Kinship {
    let (was, is) = (content(old), content(new));
    // "Choose" says nothing in a label, but it is all that some buttons say.
    let (was, is) = if was.is_empty() || is.is_empty() { (spelled(old), spelled(new)) } else { (was, is) };
    if was.is_empty() || is.is_empty() {
        return if !old.is_empty() && same_label(old, new) && (old == new || !words(old).is_empty()) {
            Kinship::Same
        } else {
            Kinship::Unknown
        };
    }
    let only = |own: &[String], other: &[String]| {
        own.iter().filter(|word| !other.contains(word)).cloned().collect::<Vec<_>>()
    };
    let (lost, gained) = (only(&was, &is), only(&is, &was));
    if same_label(old, new) || (lost.is_empty() && gained.is_empty()) {
        return Kinship::Same;
    }
    let is_same_act = was[0] == is[0] && wording::names_act(&was[0]);
    let qualifies = |words: &[String]| {
        words.iter().any(|word| {
            LABEL_QUALIFIERS.has_word(word)
                || has_digit(word)
                || (!is_same_act && LABEL_PARTIES.has_word(word))
        })
    };
    let names_party = |words: &[String]| words.iter().any(|word| LABEL_PARTIES.has_word(word));
    let rescales = lost.iter().chain(&gained).any(|word| LABEL_SCALES.has_word(word));
    let shares = lost.len() < was.len();
    // "Mark as paid" and "Mark as sent" differ in all that matters.
    let sets_state =
        was[0] == is[0] && LABEL_SETS_STATE.has_word(&was[0]) && !lost.is_empty() && !gained.is_empty();
    if shares
        && (sets_state
            || rescales
            || (names_party(&lost) && names_party(&gained))
            || (qualifies(&lost) && qualifies(&gained)))
    {
        return Kinship::Contrary;
    }
    let has_kin = |word: &String, among: &[String]| {
        AKIN.iter().any(|class| class.has_word(word) && among.iter().any(|other| class.has_word(other)))
    };
    let strange = |own: &[String], other: &[String]| {
        own.iter().filter(|word| !has_kin(word, other)).cloned().collect::<Vec<_>>()
    };
    let (lost_for_good, foreign) = (strange(&lost, &gained), strange(&gained, &lost));
    if qualifies(&lost_for_good) || qualifies(&foreign) {
        Kinship::Unknown
    } else if lost.is_empty() || gained.is_empty() {
        Kinship::Extends
    } else if lost_for_good.is_empty() || foreign.is_empty() {
        Kinship::Akin
    } else {
        Kinship::Unknown
    }
}

/// Whether two names begin with words for the same act, whatever follows.
pub fn same_verb(old: &str, new: &str) -> bool {
    let verb = |label: &str| content(label).into_iter().next().unwrap_or_default();
    kinship(&verb(old), &verb(new)) >= Kinship::Akin
}

/// Whether the new name adds a second act, as "Save and send" and "Save as new" do to "Save".
pub fn adds_act(old: &str, new: &str) -> bool {
    let joins = |label: &str| {
        content(label).iter().any(|word| word == "and" || word == "as") || label.contains(" + ")
    };
    joins(new) && !joins(old) && !same_label(&new.to_lowercase().replacen(" as ", " ", 1), old)
}

/// Worded as what only leads on, or brings something into view, and chooses nothing.
pub fn leads_on(label: &str) -> bool {
    let said = content(label);
    let is_passage = |word: &String| LABEL_PASSAGE.has_word(word);
    !said.is_empty() && said.iter().all(is_passage)
}

/// Worded as a menu.
pub fn names_menu(label: &str) -> bool {
    let said = content(label);
    (!said.is_empty() && said.iter().all(|word| LABEL_MENU.has_word(word)) && said != ["other"])
        || matches!(label.trim(), "…" | "..." | "⋯" | "⋮" | "☰" | "▾" | "▼")
}
