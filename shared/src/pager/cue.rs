//! Which way a control points, by its relation, its words, its arrow or its icon.

use super::{Direction, Piece};
use crate::lexicon::{COMMITS, DELETES, MORE_ENTRIES, NEXT_PAGE, NOT_A_PAGE, PAGE, PAYS, PREVIOUS_PAGE};
use crate::text::{without_digits, words};

/// How plainly a control says that it turns a page. The plainest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clarity {
    /// "Next page", or `rel=next`.
    Explicit,
    /// "Next" or "›", and nothing more.
    Plain,
    /// "Load more".
    More,
    /// Such a word or arrow among words that may mean anything.
    Partial,
    /// "»", which leads to the end where there is a "›" too.
    Double,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cue {
    pub direction: Direction,
    pub clarity: Clarity,
}

pub fn names_act(text: &str) -> bool {
    [DELETES, PAYS, COMMITS].iter().any(|act| act.is_in(text))
}

pub fn of(piece: &Piece) -> Option<Cue> {
    let toward = |direction| clarity(piece, direction).map(|clarity| Cue { direction, clarity });
    [Direction::On, Direction::Back].into_iter().filter_map(toward).min_by_key(|cue| cue.clarity)
}

fn clarity(piece: &Piece, direction: Direction) -> Option<Clarity> {
    let (button, label) = (piece.button()?, piece.label());
    let (relation, word, arrows, doubles, icons) = match direction {
        Direction::On => ("next", NEXT_PAGE, "›>→▶►▸❯⟩〉＞⇨", "»≫⟫", ["next", "right", "forward"]),
        Direction::Back => ("prev", PREVIOUS_PAGE, "‹<←◀◄◂❮⟨〈＜⇦", "«≪⟪", ["prev", "previous", "left"]),
    };
    if label.chars().count() > 40 || NOT_A_PAGE.is_in(label) || DELETES.is_in(label) {
        return None;
    }
    let is_plain = word.is_all_of(label);
    if button.rel.contains(relation) || (word.is_in(label) && PAGE.is_in(label)) {
        return Some(Clarity::Explicit);
    }
    if is_plain {
        return Some(Clarity::Plain);
    }
    if names_act(label) {
        return None;
    }
    if direction == Direction::On && MORE_ENTRIES.is_in(&without_digits(label)) {
        return Some(Clarity::More);
    }
    let markup = words(&button.markup);
    let marked = |names: &[&str]| markup.iter().any(|word| names.contains(&word.as_str()));
    // "Right" is also where a button floats.
    let has_icon =
        marked(&icons) && marked(&["next", "prev", "previous", "chevron", "angle", "arrow", "caret"]);
    let drawn = piece.text.chars().filter(|c| arrows.contains(*c)).count();
    let is_double = drawn > 1
        || piece.text.contains(|c| doubles.contains(c) || (c == '|' && drawn > 0))
        || (has_icon && marked(&["double", "angles", "chevrons", "first", "last"]));
    match (words(label).is_empty(), drawn > 0 || has_icon) {
        (false, _) if word.is_in(label) => Some(Clarity::Partial),
        _ if is_double => Some(Clarity::Double),
        (true, true) => Some(Clarity::Plain),
        (false, true) => Some(Clarity::Partial),
        (_, false) => None,
    }
}
