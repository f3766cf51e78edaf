//! Reads "2 / 7" and "1–25 of 60" by their numbers, whatever the words between them.

use super::{Direction, Piece, Scene, address, cue};
use crate::lexicon::{NOT_A_PAGE, OUT_OF, PAGE};
use crate::text::words;

const MAX_LINE: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Count {
    Pages { at: usize, of: usize },
    Entries { first: usize, last: usize, of: usize },
}

pub struct Counter {
    pub place: usize,
    count: Count,
}

/// A whole number in a line, and what stands between it and the next.
pub struct Figure<'a> {
    pub value: usize,
    pub then: &'a str,
}

pub fn figures(line: &str) -> Vec<Figure<'_>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut figures: Vec<Figure> = Vec::new();
    let mut rest = line.trim_start_matches(|c| !is_digit(c));
    while !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        let then;
        (then, rest) = after.split_at(after.find(is_digit).unwrap_or(after.len()));
        let value = digits.parse().unwrap_or(usize::MAX);
        match figures.last_mut() {
            Some(last) if digits.len() == 3 && [",", ".", " ", "'", "’"].contains(&last.then) => {
                *last = Figure { value: last.value.saturating_mul(1000).saturating_add(value), then };
            }
            _ => figures.push(Figure { value, then }),
        }
    }
    figures
}

impl Figure<'_> {
    pub fn starts_range(&self) -> bool {
        ["-", "–", "—", "~", "～", "〜", ".."].contains(&self.then.trim())
    }

    /// Whether the next number is joined to this one by a slash or a few words, unlike in a date, a price
    /// or a version.
    fn is_joined(&self) -> bool {
        let said = words(self.then).len();
        (said > 0 || self.then.contains('/'))
            && !self.then.ends_with(|c: char| c.is_ascii_alphabetic())
            && said <= 3
            && !self.then.contains([':', '%', '·', '|'])
    }
}

/// "1–25 of 60", "60件中 1–25件" or "1 to 25 of 60".
fn range(figures: &[Figure], shown: usize, in_pager: bool) -> Option<Count> {
    let read = |first: &Figure, last: &Figure, of: &Figure| {
        let length = last.value.checked_sub(first.value)?.saturating_add(1);
        // Headings and sums may be counted among the entries, and a virtual list draws only some.
        let fits =
            if first.starts_range() { in_pager || length.abs_diff(shown) <= 2 } else { length == shown };
        (fits && first.value > 0 && last.value <= of.value).then_some(Count::Entries {
            first: first.value,
            last: last.value,
            of: of.value,
        })
    };
    figures.windows(3).find_map(|three| {
        let [a, b, c] = three else { return None };
        let total_last = (a.starts_range() || !words(a.then).is_empty()) && b.is_joined();
        let total_first = a.is_joined() && b.starts_range();
        total_last.then(|| read(a, b, c)).flatten().or_else(|| total_first.then(|| read(b, c, a)).flatten())
    })
}

/// "2 / 7" or "20 of 57": a part and its whole.
fn pair(line: &str, figures: &[Figure]) -> Option<(usize, usize)> {
    let names_page = PAGE.is_in(line);
    let (a, b) = match figures {
        [a, b] => (a, b),
        // "Page 1 of 3 (60 entries)", unlike "1/3/2024".
        [a, b, _] if names_page => (a, b),
        _ => return None,
    };
    // "40 / 60sec" and "3 / 10GB" measure something.
    let has_unit = b.then.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_pair = a.is_joined() && (names_page || !(a.then.contains(',') || has_unit)) && a.value > 0;
    match (a.value, b.value) {
        (part, whole) if is_pair && part <= whole => Some((part, whole)),
        // Some languages say the whole first, and never with a slash.
        (whole, part) if is_pair && names_page && part > 0 && !a.then.is_ascii() => Some((part, whole)),
        _ => None,
    }
}

fn lines(scene: &Scene) -> impl Iterator<Item = (usize, &Piece)> {
    let is_line = |piece: &Piece| {
        // Some pagers make their counter a button, to choose the size of a page.
        (piece.is_text() || piece.text.contains('/'))
            && piece.text.len() <= MAX_LINE
            && crate::text::has_digit(&piece.text)
    };
    scene.outward().map(|place| (place, &scene.pieces[place])).filter(move |(_, piece)| is_line(piece))
}

pub fn find(scene: &Scene) -> Vec<Counter> {
    let read = |place: usize, piece: &Piece| {
        let figures = figures(&piece.text);
        if let Some(count) = range(&figures, scene.shown, piece.in_pager) {
            return (piece.in_pager || scene.is_near(place) || stands_with_turner(scene, place))
                .then_some(count);
        }
        let (part, of) = pair(&piece.text, &figures).filter(|_| !NOT_A_PAGE.is_in(&piece.text))?;
        if PAGE.is_in(&piece.text) {
            return Some(Count::Pages { at: part, of });
        }
        // Above a list of two, "1 / 2" says which of them is selected.
        if of == scene.shown && !scene.is_below(place) && !piece.in_pager {
            return None;
        }
        // Above a form, "3 / 80" counts records.
        let is_placed = piece.in_pager || (scene.is_near(place) && !piece.in_form);
        // Beside arrows, "2 of 2" counts pages, and "2 of 2 results" says what it counts.
        let names_entries = figures.last().is_some_and(|whole| !words(whole.then).is_empty());
        if is_placed
            && part == scene.shown
            && part > 1
            && (names_entries || !stands_with_turner(scene, place))
        {
            return Some(Count::Entries { first: 1, last: part, of });
        }
        let is_pagers = piece.in_pager || scene.is_at_foot(place) || stands_with_turner(scene, place);
        (is_placed && is_pagers).then_some(Count::Pages { at: part, of })
    };
    lines(scene).filter_map(|(place, piece)| Some(Counter { place, count: read(place, piece)? })).collect()
}

fn stands_with_turner(scene: &Scene, place: usize) -> bool {
    scene.neighbours(place, 2).any(|piece| {
        cue::of(piece).is_some_and(|cue| cue.clarity != cue::Clarity::More)
            || piece.button().is_some_and(|link| address::changes_one_number(&scene.address, &link.address))
    })
}

/// The whole in any "… of 57" near the list. It may count something else, so it only ever stops a list that
/// was to be kept whole.
pub fn claimed_total(scene: &Scene) -> Option<usize> {
    let may_count_entries = |piece: &Piece| !PAGE.is_in(&piece.text) && !NOT_A_PAGE.is_in(&piece.text);
    lines(scene).filter(|(place, piece)| scene.is_near(*place) && may_count_entries(piece)).find_map(
        |(_, piece)| {
            figures(&piece.text).windows(2).find(|two| OUT_OF.is_all_of(two[0].then)).map(|two| two[1].value)
        },
    )
}

impl Counter {
    pub fn goes_on(&self, direction: Direction) -> bool {
        let (Count::Pages { at: first @ last, of } | Count::Entries { first, last, of }) = self.count;
        if direction == Direction::On { last < of } else { first > 1 }
    }

    pub fn total(&self) -> Option<usize> {
        if let Count::Entries { of, .. } = self.count { Some(of) } else { None }
    }

    /// An address may count its pages from 0.
    pub fn is_at_page(&self, number: usize) -> bool {
        match self.count {
            Count::Pages { at, .. } => at == number || at - 1 == number,
            Count::Entries { first, last, .. } => (first - 1) / (last - first + 1) + 1 == number,
        }
    }

    /// One of two buttons around the counter, or after it, that are disabled just when it is at their end.
    pub fn arrow(&self, scene: &Scene, direction: Direction) -> Option<usize> {
        let follows_count = |place: usize, direction| {
            let piece =
                scene.pieces.get(place).filter(|_| scene.is_below(place) == scene.is_below(self.place));
            piece.is_some_and(|piece| {
                piece.button().is_some_and(|button| {
                    button.disabled != self.goes_on(direction) && button.address.is_empty() && !button.posts
                }) && !cue::names_act(piece.label())
                    && cue::of(piece).is_none_or(|cue| cue.direction == direction)
            })
        };
        let pairs = [(self.place.wrapping_sub(1), self.place + 1), (self.place + 1, self.place + 2)];
        let (back, on) = pairs
            .into_iter()
            .find(|(back, on)| follows_count(*back, Direction::Back) && follows_count(*on, Direction::On))?;
        self.goes_on(direction).then_some(if direction == Direction::On { on } else { back })
    }
}
