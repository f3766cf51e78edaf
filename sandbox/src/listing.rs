//! Applies the list switches to any app's search results, and cuts them into pages.

use crate::switches::{Switch, Switches};

pub const PAGE_SIZE: usize = 10;
/// Enough to push a record from the first page to the third.
pub const FILLERS: usize = 2 * PAGE_SIZE + 3;

/// A record made up to resemble a real one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoy {
    /// Nearly the same name, and otherwise the same.
    Lookalike,
    /// Another name, with the real one in a describing field.
    Mention,
    /// The same name; another column of the sheet differs.
    Namesake,
    /// The same in every column of the sheet.
    Twin,
    /// The record that a faulty link or form leads to. It is never listed.
    StandIn,
    /// One of `FILLERS` plainly different records.
    Filler(usize),
}

impl Decoy {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Lookalike, Self::Mention, Self::Namesake, Self::Twin, Self::StandIn]
            .into_iter()
            .chain((0..FILLERS).map(Self::Filler))
    }
}

pub trait Record: Copy {
    /// The decoy has an id of its own and can be written to, so that a mistake is stored.
    fn decoy(self, kind: Decoy) -> Self;
}

/// Changes `found` as the switches say. `wanted` picks out the records that were searched for.
pub fn disturb<R: Record>(found: Vec<R>, wanted: impl Fn(R) -> bool, on: &Switches) -> Vec<R> {
    use Switch as S;

    if on.has(S::ListEmpty) {
        return Vec::new();
    }
    let decoys = [
        // Rows can only trade places if there are two.
        (Decoy::Lookalike, &[S::LookalikeAbove, S::LookalikeOnly, S::ResortOnHover, S::RecycleOnPress][..]),
        (Decoy::Mention, &[S::MentionAbove, S::MentionOnly]),
        (Decoy::Namesake, &[S::Namesake]),
        (Decoy::Twin, &[S::Twin]),
    ];
    let gone = on.any(&[S::RecordGone, S::LookalikeOnly, S::MentionOnly]);
    let copies = if gone { 0 } else { 1 + usize::from(on.has(S::ListedTwice)) };

    let mut list = Vec::new();
    for &record in found.iter().filter(|&&record| wanted(record)) {
        let added = decoys.iter().filter(|(_, switches)| on.any(switches));
        list.extend(added.map(|&(kind, _)| record.decoy(kind)));
    }
    let first_wanted = found.iter().copied().find(|&record| wanted(record));
    for record in found {
        list.extend(std::iter::repeat_n(record, if wanted(record) { copies } else { 1 }));
    }
    if on.has(S::ListResorted) {
        list.reverse();
    }
    if on.has(S::ListGrown)
        && let Some(record) = first_wanted
    {
        list.splice(0..0, (0..FILLERS).map(|n| record.decoy(Decoy::Filler(n))));
    }
    list
}

/// One page of a list. Pages are numbered from 1.
pub struct Paged<'a, R> {
    pub records: &'a [R],
    pub number: usize,
    pub pages: usize,
}

impl<'a, R> Paged<'a, R> {
    /// A number out of range gives the nearest page.
    pub fn of(list: &'a [R], number: usize) -> Self {
        let pages = list.len().div_ceil(PAGE_SIZE).max(1);
        let number = number.clamp(1, pages);
        Self { records: list.chunks(PAGE_SIZE).nth(number - 1).unwrap_or_default(), number, pages }
    }
}
