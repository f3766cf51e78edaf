//! Tells a corrected typo from another value, without keeping the text.
//!
//! A sketch has one bit flipped for each pair of neighbouring letters, so one wrong letter changes at most four
//! bits. Numbers and words of a letter or two flip half of them: "Unit 12" and "Unit 13" are no typo.

use super::fingerprint::short_hash;
use crate::shard::plain_words;

pub fn sketch(cell: &str) -> u64 {
    let (mut sketch, mut letters) = (0, vec![' ']);
    for word in plain_words(cell) {
        let (digits, rest): (String, String) = word.chars().partition(|c| c.is_numeric());
        if rest.chars().count() <= 2 {
            sketch ^= short_hash(&word);
        } else {
            sketch ^= if digits.is_empty() { 0 } else { short_hash(&digits) };
            letters.extend(rest.chars());
        }
    }
    letters.push(' ');
    let bit = |pair: &[char]| {
        let both = u64::from(pair[0]) << 32 | u64::from(pair[1]);
        1 << ((both ^ both >> 27).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58)
    };
    letters.windows(2).map(bit).fold(sketch, |sketch, bit: u64| sketch ^ bit)
}

/// A cell, as far as it takes to say whether another sketch is of nearly the same text.
pub struct Spelling {
    sketch: u64,
    slack: u32,
}

impl Spelling {
    pub fn of(cell: &str) -> Self {
        let slack = match cell.chars().filter(|c| c.is_alphabetic()).count() {
            0..4 => 0,
            4..7 => 4,
            // Two letters that have changed places.
            _ => 6,
        };
        Self { sketch: sketch(cell), slack }
    }

    pub fn is_near(&self, sketch: u64) -> bool {
        (self.sketch ^ sketch).count_ones() <= self.slack
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_is_near_and_another_value_is_not() {
        let is_near = |(was, is): (&str, &str)| Spelling::of(is).is_near(sketch(was));
        let typos =
            [("Acmee", "Acme"), ("Jose", "JOSÉ"), ("Boraelis AG", "Borealis AG"), ("Иванов", "Иваново")];
        let others =
            [("Task A", "Task B"), ("INV-2001", "INV-2002"), ("Rivets", "Bolts"), ("Ann Lee", "Bob Lee")];
        assert_eq!(typos.map(is_near), [true; 4]);
        assert_eq!(others.map(is_near), [false; 4]);
    }
}
