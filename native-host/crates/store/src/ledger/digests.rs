//! Tables of digests, flat enough to plan a very long sheet in little memory.

use std::hash::{DefaultHasher, Hasher};

use super::fingerprint::BLANK;

/// Stands where a row had no such column.
pub const UNKNOWN: u64 = u64::MAX;

pub struct Digests {
    width: usize,
    cells: Vec<u64>,
}

impl Digests {
    pub fn new(width: usize) -> Self {
        Self { width, cells: Vec::new() }
    }

    pub fn push(&mut self, row: impl Iterator<Item = Option<u64>>) {
        self.cells.extend(row.map(|cell| cell.unwrap_or(UNKNOWN)));
    }

    pub fn row(&self, index: usize) -> &[u64] {
        &self.cells[index * self.width..][..self.width]
    }

    /// One digest for those cells of the row. `None` if it lacks one of the columns.
    pub fn on(&self, index: usize, columns: &[usize]) -> Option<u64> {
        combined(self.row(index), columns)
    }

    /// As [`Self::on`], for columns that name something: blanks name nothing.
    pub fn named_by(&self, index: usize, columns: &[usize]) -> Option<u64> {
        self.on(index, columns).filter(|_| columns.iter().any(|&column| self.row(index)[column] != BLANK))
    }
}

pub fn combined(row: &[u64], columns: &[usize]) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    for &column in columns {
        hasher.write_u64(Some(row[column]).filter(|cell| *cell != UNKNOWN)?);
    }
    Some(hasher.finish())
}

/// Finds rows or entries by a digest.
pub struct Index(Vec<(u64, usize)>);

impl Index {
    pub fn new(items: impl Iterator<Item = usize>, digest: impl Fn(usize) -> Option<u64>) -> Self {
        let mut pairs: Vec<_> = items.filter_map(|item| Some((digest(item)?, item))).collect();
        pairs.sort_by_key(|pair| pair.0);
        Self(pairs)
    }

    /// In the order in which they were given.
    pub fn get(&self, digest: Option<u64>) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        let place = |is_before: &dyn Fn(u64) -> bool| self.0.partition_point(|pair| is_before(pair.0));
        let range = digest.map_or(0..0, |digest| place(&|own| own < digest)..place(&|own| own <= digest));
        self.0[range].iter().map(|pair| pair.1)
    }

    /// Each digest with those that have it.
    pub fn groups(&self) -> impl Iterator<Item = (u64, Vec<usize>)> {
        let groups = self.0.chunk_by(|a, b| a.0 == b.0);
        groups.map(|group| (group[0].0, group.iter().map(|pair| pair.1).collect()))
    }

    pub fn has_twins(&self) -> bool {
        self.0.windows(2).any(|pairs| pairs[0].0 == pairs[1].0)
    }
}
