//! Text on its way to or from a model: short, on one line, and without the cells that must stay here.

use std::cmp::Reverse;

use mimic_shared::text::tidy;

/// A shorter cell turns up inside other words by chance, so it only counts where it stands alone.
const DISTINCTIVE: usize = 6;

/// One line of at most `bytes` bytes and an ellipsis.
pub fn line(text: &str, bytes: usize) -> String {
    // The last two ranges reorder the text around them when it is shown.
    let unruly = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let text = tidy(&text.replace(unruly, " "));
    match (0..=bytes).rev().find(|&end| text.is_char_boundary(end)) {
        Some(end) if end < text.len() => format!("{}…", text[..end].trim_end()),
        _ => text,
    }
}

/// Whether `at` is in the middle of a word or number. Scripts without case don't mark where words end.
fn splits_word(text: &str, at: usize) -> bool {
    let cased = |c: char| c.is_lowercase() || c.is_uppercase();
    let around = text[..at].chars().next_back().zip(text[at..].chars().next());
    around.is_some_and(|(a, b)| (cased(a) && cased(b)) || (a.is_ascii_digit() && b.is_ascii_digit()))
}

/// Puts `{Column}` where a text has that column's cell, in any case.
pub struct Mask<'a> {
    /// Cells and their columns, longest first, so that `Jane Doe` goes before `Jane`.
    cells: Vec<(String, &'a str)>,
}

impl<'a> Mask<'a> {
    pub fn new(cells: impl IntoIterator<Item = (&'a String, &'a String)>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().map(|(column, cell)| (tidy(cell), &**column)).collect();
        cells.retain(|(cell, _)| cell.chars().any(char::is_alphanumeric) || cell.len() >= DISTINCTIVE);
        cells.sort_by_key(|(cell, _)| Reverse(cell.len()));
        Self { cells }
    }

    pub fn finds(&self, text: &str) -> bool {
        let text = tidy(text);
        text.char_indices().any(|(at, _)| self.cell_at(&text, at).is_some())
    }

    /// Masks first and cuts afterwards, since a cell that was cut in two would no longer be found.
    pub fn line(&self, text: &str, bytes: usize) -> String {
        let text = tidy(text);
        let mut masked = String::new();
        let mut at = 0;
        while let Some(next) = text[at..].chars().next().filter(|_| masked.len() <= bytes) {
            if let Some((end, column)) = self.cell_at(&text, at) {
                masked.extend(["{", column, "}"]);
                at = end;
            } else {
                masked.push(next);
                at += next.len_utf8();
            }
        }
        line(&masked, bytes)
    }

    /// The end and the column of a cell that starts at `at`.
    fn cell_at(&self, text: &str, at: usize) -> Option<(usize, &'a str)> {
        self.cells.iter().find_map(|(cell, column)| {
            let mut rest = text[at..].chars();
            let same = |c: char| rest.next().is_some_and(|other| other.to_lowercase().eq(c.to_lowercase()));
            if !cell.chars().all(same) {
                return None;
            }
            let end = text.len() - rest.as_str().len();
            let alone = !splits_word(text, at) && !splits_word(text, end);
            (alone || cell.len() >= DISTINCTIVE).then_some((end, *column))
        })
    }
}
