//! The finished row that one of today's resembles, for comparing it with what the site shows.

use mimic_compile::dates;
use mimic_compile::overwriting::EarlierRow;
use mimic_shared::date::ISO;
use mimic_shared::number::Number;
use mimic_shared::run::Resemblance;

use super::comparison::Comparison;
use super::fingerprint::{BLANK, digest, plain};

#[derive(Debug)]
pub struct Earlier {
    pub resemblance: Resemblance,
    /// Those of its cells that are blank or differ from today's row.
    cells: Vec<(String, u64)>,
}

/// The digests of the cells that could have put this text into a field.
pub fn digests_of(text: &str) -> impl Iterator<Item = u64> {
    let number = Number::parse(text, ',').map(|number| number.write('.', None, 0));
    let days = dates::both_ways(text).into_iter().flatten().map(|date| date.write(ISO));
    [text.to_owned(), plain(text).into_owned()]
        .into_iter()
        .chain(number)
        .chain(days)
        .map(|cell| digest(&cell))
}

impl Earlier {
    pub(super) fn new(resemblance: Resemblance, comparison: &Comparison, cells: &[u64]) -> Self {
        let all = comparison.columns.iter().zip(cells);
        let telling = all.filter(|(name, cell)| **cell == BLANK || resemblance.columns.contains(name));
        Self { cells: telling.map(|(name, cell)| (name.clone(), *cell)).collect(), resemblance }
    }

    fn cell(&self, input: &str) -> Option<u64> {
        self.cells.iter().find(|(name, _)| name == input).map(|(_, cell)| *cell)
    }
}

impl EarlierRow for Earlier {
    fn has_filled(&self, input: &str) -> bool {
        self.cell(input) != Some(BLANK)
    }

    fn is_shown_by(&self, input: &str, text: &str) -> bool {
        self.cell(input).is_some_and(|cell| cell != BLANK && digests_of(text).any(|own| own == cell))
    }
}
