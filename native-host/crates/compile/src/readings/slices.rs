//! Every slice that can be taken of a cell's text. The cost of each says how rarely people mean it.

use mimic_shared::format::Format;
use mimic_shared::number::Number;
use mimic_shared::text::has_digit;

use crate::spelling::Cell;

/// A longer cell is prose, of which nobody counts the letters or the inner words.
const SHORT: usize = 40;
/// Only a code is short enough for a stretch from its middle to mean something.
const CODE: usize = 20;
const MARKS: [char; 8] = ['-', '_', '/', '.', '@', ',', ':', '|'];

fn pieces(text: &str, mark: char) -> Vec<(Format, i32)> {
    let count = if mark == ' ' { text.split_whitespace().count() } else { text.split(mark).count() };
    let Ok(count @ 2..=8) = i16::try_from(count) else { return Vec::new() };
    let stretch = |first, last| Format::Pieces { mark, first, last };
    let (mut all, cost) = if mark == ' ' {
        (vec![Format::FirstWord, Format::LastWord], 5)
    } else {
        (vec![stretch(0, 0), stretch(-1, -1)], 6)
    };
    all.extend([stretch(0, -2), stretch(1, -1)]);
    let inner = (1..count - 1).flat_map(|at| [at, at - count]).map(|at| (stretch(at, at), cost + 1));
    all.into_iter().map(|format| (format, cost)).chain(inner).collect()
}

fn letters(text: &str) -> Vec<(Format, i32)> {
    let Ok(count) = i16::try_from(text.chars().count()) else { return Vec::new() };
    let stretch = |first, last| Format::Letters { first, last };
    let mut all = vec![(stretch(0, 0), 5)];
    for length in 2..count {
        all.extend([(stretch(0, length - 1), 8), (stretch(-length, -1), 8)]);
        all.extend([(stretch(0, length - count - 1), 9), (stretch(count - length, -1), 9)]);
        let starts = (1..count - length).filter(|_| has_digit(text) && text.len() <= CODE);
        all.extend(starts.map(|first| (stretch(first, first + length - 1), 10)));
    }
    all
}

/// An amount is sliced only at its decimal mark.
fn of_amount(cell: &Cell) -> Option<Vec<(Format, i32)>> {
    let cell_point = *cell.decimal_marks().first().filter(|_| cell.text.contains(['.', ',']))?;
    Number::parse(&cell.text, cell_point)?;
    let plain = Format::Number { cell_point, point: '.', group: None, decimals: 2 };
    Some([0, 1].map(|at| (plain.clone().then(Format::Pieces { mark: '.', first: at, last: at }), 6)).into())
}

pub fn of(cell: &Cell) -> Vec<(Format, i32)> {
    let text = cell.text.as_str();
    if let Some(slices) = of_amount(cell) {
        return slices;
    }
    let mut all = pieces(text, ' ');
    if text.chars().count() > SHORT {
        all.retain(|(format, _)| matches!(format, Format::FirstWord | Format::LastWord));
        return all;
    }
    if !all.is_empty() {
        all.extend([
            (Format::Initials, 6),
            (Format::LastWord.then(Format::Letters { first: 0, last: 0 }), 5),
        ]);
    }
    all.extend(MARKS.into_iter().flat_map(|mark| pieces(text, mark)));
    all.extend(letters(text));
    let widths = (2..=12).filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()));
    all.extend(widths.map(|width| (Format::Padded { width }, 4)));
    all
}
