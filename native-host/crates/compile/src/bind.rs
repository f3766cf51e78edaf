//! Finds the demonstrated row's cells in text, and turns that text into a template.

use std::ops::Range;

use mimic_shared::format::Format;
use mimic_shared::template::{Part, SEPARATORS, Template, Values, Varies};
use mimic_shared::text::{as_tick, has_digit, overlap, words};

use super::spelling::{Cell, Spelling};

/// The demonstrated row.
#[derive(Debug, Clone, Default)]
pub struct Row {
    pub cells: Vec<Cell>,
}

/// A cell found in a text.
struct Hit<'a> {
    span: Range<usize>,
    cell: &'a Cell,
    spelling: Spelling,
}

/// A line of the page as a template that consumes all of it.
pub struct Line {
    pub template: Template,
    /// Whether the words around its values may belong to the demonstrated record and no other.
    pub wordy: bool,
}

impl Row {
    pub fn from_values(values: &Values) -> Self {
        Self { cells: values.iter().map(|(column, text)| Cell::new(column, text)).collect() }
    }

    pub fn values(&self) -> Values {
        self.cells.iter().map(|cell| (cell.column.clone(), cell.text.clone())).collect()
    }

    pub fn only(&self, keep: impl Fn(&Cell) -> bool) -> Self {
        Self { cells: self.cells.iter().filter(|cell| keep(cell)).cloned().collect() }
    }

    /// The cells that could be all of `text`: the likeliest, and any that `label` doesn't tell from it.
    pub fn whole(&self, text: &str, label: &str) -> Vec<(&Cell, Spelling)> {
        let mut fits: Vec<(&Cell, Spelling)> =
            self.cells.iter().filter_map(|cell| Some((cell, cell.spelled_as(text)?))).collect();
        let likelihood = |(cell, spelling): &(&Cell, Spelling)| {
            f32::from(u8::from(spelling.is_whole())) * 100.0 + overlap(&cell.column, label) * 50.0
                - f32::from(spelling.rank)
        };
        let best = fits.iter().map(likelihood).fold(f32::MIN, f32::max);
        fits.retain(|fit| likelihood(fit) >= best);
        fits
    }

    /// The cells that stand in `text` as words of their own, left to right. Longer ones win.
    fn hits(&self, text: &str, label: &str, usable: impl Fn(&Spelling) -> bool) -> Vec<Hit<'_>> {
        let mut found: Vec<Hit> = Vec::new();
        for cell in &self.cells {
            for spelling in cell.spellings().into_iter().filter(&usable) {
                let length = spelling.text.chars().count();
                // Short words turn up by chance.
                let telling = has_digit(&spelling.text)
                    || (length >= [2, 2, 5, 3][usize::from(spelling.rank)]
                        && as_tick(&spelling.text).is_none());
                let spans =
                    text.match_indices(&spelling.text).map(|(start, piece)| start..start + piece.len());
                let spans = spans.filter(|span| telling && stands_alone(text, span));
                found.extend(spans.map(|span| Hit { span, cell, spelling: spelling.clone() }));
            }
        }
        let unlabelled = |hit: &Hit| overlap(&hit.cell.column, label) == 0.0;
        found.sort_by_key(|hit| (std::cmp::Reverse(hit.span.len()), hit.spelling.rank, unlabelled(hit)));
        let mut hits: Vec<Hit> = Vec::new();
        for hit in found {
            if hits.iter().all(|other| other.span.end <= hit.span.start || hit.span.end <= other.span.start) {
                hits.push(hit);
            }
        }
        hits.sort_by_key(|hit| hit.span.start);
        hits
    }

    /// Where cells stand in `text` as words of their own.
    pub fn spans(&self, text: &str, label: &str) -> Vec<Range<usize>> {
        self.hits(text, label, |_| true).into_iter().map(|hit| hit.span).collect()
    }

    /// Typed text with cells among its words.
    pub fn within(&self, text: &str, label: &str) -> Template {
        let input =
            |hit: &Hit| Part::Input { input: hit.cell.column.clone(), format: hit.spelling.format.clone() };
        weave(text, &self.hits(text, label, |_| true), input, |gap| vec![Part::Text(gap.to_owned())])
    }

    /// A name or message of the page's. With `counts`, its other numbers may vary.
    pub fn wording(&self, text: &str, counts: bool) -> Template {
        let hits = self.hits(text, "", |spelling| spelling.text.len() > 2 || spelling.text == text);
        weave(text, &hits, shown, |gap| {
            if counts { without_numbers(gap) } else { vec![Part::Text(gap.to_owned())] }
        })
    }

    /// A line of a record, if it shows any cell in full.
    pub fn line(&self, text: &str, label: &str) -> Option<Line> {
        if let Some((cell, spelling)) =
            self.whole(text, label).into_iter().find(|(_, spelling)| spelling.is_whole())
        {
            return Some(Line {
                template: [shown(&Hit { span: 0..0, cell, spelling })].into_iter().collect(),
                wordy: false,
            });
        }
        let hits = self.hits(text, label, |spelling| spelling.is_whole() && spelling.text.len() > 2);
        let mut parts = Vec::new();
        let mut wordy = false;
        let mut end = 0;
        for index in 0..=hits.len() {
            let (before, after) = (index.checked_sub(1).map(|index| &hits[index]), hits.get(index));
            let pieces = divide(&text[end..after.map_or(text.len(), |hit| hit.span.start)]);
            for (place, piece) in pieces.iter().enumerate() {
                let beside = [before.filter(|_| place == 0), after.filter(|_| place + 1 == pieces.len())];
                // In "#8: task: Jam", what follows a label is a value, and a label with a number is one too.
                let is_label =
                    pieces.get(place + 1) == Some(&": ") && (place == 0 || pieces[place - 1] != ": ");
                if place % 2 == 1 || piece.trim().is_empty() || is_label {
                    parts.extend(without_numbers(piece));
                } else if beside.iter().any(Option::is_some) {
                    // A capitalised word beside a name is probably the rest of that name.
                    let by_name = beside.iter().flatten().any(|hit| !has_digit(&hit.spelling.text));
                    wordy |= words(piece).len() > 2 || (by_name && piece.contains(char::is_uppercase));
                    parts.extend(without_numbers(piece));
                } else {
                    let (start, rest) = piece.split_at(piece.len() - piece.trim_start().len());
                    let trailing = &rest[rest.trim_end().len()..];
                    parts.extend([
                        Part::Text(start.to_owned()),
                        Part::Varies { varies: Varies::Phrase },
                        Part::Text(trailing.to_owned()),
                    ]);
                }
            }
            parts.extend(after.map(shown));
            end = after.map_or(end, |hit| hit.span.end);
        }
        (!hits.is_empty()).then(|| Line { template: parts.into_iter().collect(), wordy })
    }

    /// The path of an address that is a cell, or that a cell's address was completed to.
    pub fn link(&self, url: &str) -> Option<Template> {
        let bare = |url: &str| url.trim_end_matches('/').to_owned();
        let cell = self.cells.iter().find(|cell| bare(&cell.text) == bare(url))?;
        Some(
            [Part::Text("/".to_owned()), Part::Input { input: cell.column.clone(), format: Format::Link }]
                .into_iter()
                .collect(),
        )
    }

    /// An address with cells as whole segments or parameters.
    pub fn address(&self, path: &str) -> Template {
        let piece = |piece: &str| {
            let (value, mark) = piece.split_at(piece.trim_end_matches(['/', '?', '&', '=', '#']).len());
            let decoded = mimic_shared::request::decode_segment(&value.replace('+', " "));
            let telling = |spelling: &Spelling| {
                spelling.is_whole() && (spelling.rank < 2 || !decoded.chars().all(char::is_alphabetic))
            };
            let fit =
                self.whole(&decoded, "").into_iter().find(|(_, spelling)| mark != "=" && telling(spelling));
            let value = fit.map_or_else(
                || Part::Text(value.to_owned()),
                |(cell, spelling)| Part::Input { input: cell.column.clone(), format: spelling.format },
            );
            [value, Part::Text(mark.to_owned())]
        };
        path.split_inclusive(['/', '?', '&', '=', '#']).flat_map(piece).collect()
    }
}

/// Whether the span is neither part of a word nor part of a longer number or code.
pub fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    let joined = |mut outward: Box<dyn Iterator<Item = char> + '_>, edge: Option<char>| match outward.next() {
        Some(c) if c.is_alphanumeric() => edge.is_some_and(char::is_alphanumeric),
        Some('.' | ',' | ':' | '/') => {
            edge.is_some_and(|c| c.is_ascii_digit()) && outward.next().is_some_and(|c| c.is_ascii_digit())
        }
        Some('-' | '_' | '@') => {
            outward.next().is_some_and(char::is_alphanumeric)
                && !edge.is_some_and(|c| c.is_ascii_digit() && span.len() > 2)
        }
        _ => false,
    };
    let piece = &text[span.clone()];
    !joined(Box::new(text[..span.start].chars().rev()), piece.chars().next())
        && !joined(Box::new(text[span.end..].chars()), piece.chars().next_back())
}

/// A cell as the page shows it.
fn shown(hit: &Hit) -> Part {
    let format = match &hit.spelling.format {
        Format::Text | Format::Lower | Format::Upper if hit.cell.ignores_case() => Format::Name,
        // A sum shown as typed in this row may be shown grouped in another.
        Format::Text if !hit.cell.is_distinctive() => {
            let number = hit
                .cell
                .spellings()
                .into_iter()
                .find(|s| s.text == hit.spelling.text && matches!(s.format, Format::Number { .. }));
            number
                .filter(|_| hit.spelling.text.contains(['.', ',']))
                .map_or(Format::Text, |spelling| spelling.format)
        }
        format => format.clone(),
    };
    Part::Input { input: hit.cell.column.clone(), format }
}

fn weave(
    text: &str,
    hits: &[Hit],
    input: impl Fn(&Hit) -> Part,
    gap: impl Fn(&str) -> Vec<Part>,
) -> Template {
    let mut parts = Vec::new();
    let mut end = 0;
    for hit in hits {
        parts.extend(gap(&text[end..hit.span.start]));
        parts.push(input(hit));
        end = hit.span.end;
    }
    parts.into_iter().chain(gap(&text[end..])).collect()
}

/// The text's divisions at even places, and the separators between them at odd ones.
fn divide(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some((at, mark)) = SEPARATORS.iter().filter_map(|mark| Some((text.find(mark)?, *mark))).min() {
        pieces.extend([&text[..at], mark]);
        text = &text[at + mark.len()..];
    }
    pieces.push(text);
    pieces
}

fn without_numbers(mut text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    while let Some(start) = text.find(|c: char| c.is_ascii_digit()) {
        let run = text[start..]
            .split(|c: char| !c.is_ascii_digit() && !",.:/-".contains(c))
            .next()
            .unwrap_or_default();
        parts.extend([Part::Text(text[..start].to_owned()), Part::Varies { varies: Varies::Number }]);
        text = &text[start + run.trim_end_matches(|c: char| !c.is_ascii_digit()).len()..];
    }
    parts.push(Part::Text(text.to_owned()));
    parts
}
