//! Finds the finished row that a new one may be a correction of. Only a row that has left the sheet can be.

use super::columns::Roles;
use super::comparison::{Comparison, Fit};
use super::digests::{Index, UNKNOWN};
use super::fingerprint::{BLANK, Place, Places};
use super::typos::Spelling;
use super::{BY_DEMONSTRATION, BY_PERSON};
use crate::job::{Job, JobRow};

/// How many of the latest entries are compared with a row, for each thing that they have in common.
const MOST_CANDIDATES: usize = 16;

/// Up to this many pairs, every row is compared with every entry.
const FEW_PAIRS: usize = 250_000;

pub struct Original {
    pub entry: usize,
    /// The columns in which the row differs from it, or can't be compared with it.
    pub columns: Vec<usize>,
    /// Whether it is the demonstration, and nothing but a typo sets the two apart.
    pub is_mistyped_demonstration: bool,
}

pub struct Corrections<'a> {
    job: &'a Job,
    comparison: &'a Comparison,
    roles: &'a Roles,
    places: Places<'a>,
    /// The columns that a person said make a new job when they all differ.
    new_when: Vec<Vec<usize>>,
    /// The sets of columns that name a row, each with the entries by those.
    by_name: Vec<(Vec<usize>, Index)>,
    /// The entries by all of their inputs but one.
    by_rest: Vec<(Vec<usize>, Index)>,
    /// The entries by each input that no two rows share. It names a row whose cell is a whole phrase.
    by_phrase: Vec<(Vec<usize>, Index)>,
    /// All of them, if they are few.
    few: Vec<usize>,
    by_neighbour: [Index; 2],
    by_line: Index,
    /// The entries that lack private cells, by the inputs that they have.
    masked: Vec<(Vec<usize>, Index)>,
}

impl<'a> Corrections<'a> {
    pub fn new(
        job: &'a Job,
        comparison: &'a Comparison,
        roles: &'a Roles,
        new_when: &[Vec<String>],
        orphans: &[usize],
    ) -> Self {
        let Comparison { past, entries, inputs, .. } = comparison;
        let that =
            |is_so: fn(Fit) -> bool| orphans.iter().copied().filter(move |&entry| is_so(entries[entry].fit));
        let comparable = || that(|fit| fit != Fit::Apart);
        let by = |columns: Vec<usize>| {
            let index = Index::new(comparable(), |entry| past.named_by(entry, &columns));
            (columns, index)
        };
        let record = Some(roles.record.clone()).filter(|record| comparison.tells_rows_apart(job, record));
        let mut by_name: Vec<_> =
            record.into_iter().chain(roles.ids.iter().map(|&id| vec![id])).map(by).collect();
        // Words that earlier rows shared are a category, and no name.
        by_name.extend(roles.name.map(|name| by(vec![name])).filter(|(_, index)| !index.has_twins()));
        let all_but = |one: &usize| {
            let columns: Vec<usize> = inputs.iter().copied().filter(|other| other != one).collect();
            let index = Index::new(comparable(), |entry| past.on(entry, &columns));
            (columns, index)
        };
        let neighbour = |side: usize| {
            move |entry: usize| Some(entries[entry].place.beside[side]).filter(|own| *own != BLANK)
        };
        let masked = || that(|fit| fit == Fit::Masked);
        let bases: std::collections::BTreeSet<_> =
            masked().map(|entry| comparison.known_inputs(entry)).collect();
        let by_basis = |basis: Vec<usize>| {
            let own = masked().filter(|&entry| comparison.known_inputs(entry) == basis);
            let index = Index::new(own, |entry| past.on(entry, &basis));
            (basis, index)
        };
        let own = inputs.iter().filter(|input| {
            !roles.record.contains(input)
                && job.rows.iter().any(|row| is_phrase(row, &comparison.columns[**input]))
        });
        let by_phrase =
            own.filter(|input| comparison.tells_rows_apart(job, &[**input])).map(|&input| by(vec![input]));
        let by_hand = comparable().filter(|&entry| &*entries[entry].by == BY_PERSON);
        let places =
            |names: &Vec<String>| Some(comparison.places(names)).filter(|places| places.len() == names.len());
        Self {
            job,
            comparison,
            roles,
            new_when: new_when.iter().filter_map(places).collect(),
            places: Places::of(job),
            by_name,
            by_rest: inputs.iter().map(all_but).collect(),
            by_phrase: by_phrase.filter(|(_, index)| !index.has_twins()).collect(),
            few: comparable().filter(|_| orphans.len() * job.rows.len() <= FEW_PAIRS).collect(),
            by_neighbour: [0, 1].map(|side| Index::new(comparable(), neighbour(side))),
            by_line: Index::new(by_hand, |entry| Some(entries[entry].place.line as u64)),
            masked: bases.into_iter().map(by_basis).collect(),
        }
    }

    pub fn is_new_job(&self, differing: &[usize]) -> bool {
        self.new_when.iter().any(|columns| columns.iter().all(|column| differing.contains(column)))
    }

    fn candidates<'s>(
        &'s self,
        indexes: &'s [(Vec<usize>, Index)],
        row: usize,
    ) -> impl Iterator<Item = usize> + 's {
        let rows = &self.comparison.rows;
        indexes
            .iter()
            .flat_map(move |(columns, index)| index.get(rows.on(row, columns)).rev().take(MOST_CANDIDATES))
    }

    /// Of the inputs and the ids.
    fn differing(&self, entry: usize, row: usize) -> Vec<usize> {
        let Comparison { rows, past, inputs, columns, .. } = self.comparison;
        let (was, is) = (past.row(entry), rows.row(row));
        let counts = |at: &usize| {
            inputs.contains(at) || (self.roles.ids.contains(at) && was[*at] != BLANK && is[*at] != BLANK)
        };
        (0..columns.len()).filter(|&at| ![UNKNOWN, is[at]].contains(&was[at])).filter(counts).collect()
    }

    /// An entry from another computer that has the row's cells, apart from private ones that it can't show.
    pub fn masked_twin(&self, row: usize) -> Option<Original> {
        let entry =
            self.candidates(&self.masked, row).find(|&entry| self.differing(entry, row).is_empty())?;
        let known = self.comparison.known_inputs(entry);
        let columns =
            self.comparison.inputs.iter().copied().filter(|column| !known.contains(column)).collect();
        Some(Original { entry, columns, is_mistyped_demonstration: false })
    }

    pub fn original(&self, row: usize) -> Option<Original> {
        let place = self.places.get(row + 1);
        let beside = (0..2).flat_map(|side| {
            self.by_neighbour[side].get(Some(place.beside[side])).rev().take(MOST_CANDIDATES)
        });
        let named: Vec<usize> = self.candidates(&self.by_name, row).collect();
        let telling = self
            .by_phrase
            .iter()
            .filter(|(input, _)| is_phrase(&self.job.rows[row], &self.comparison.columns[input[0]]));
        let phrased: Vec<usize> =
            telling.flat_map(|(input, index)| index.get(self.comparison.rows.on(row, input))).collect();
        let spellings: Vec<_> = self.comparison.columns.iter().map(|_| std::cell::OnceCell::new()).collect();
        let is_typo = |entry: usize, column: usize| {
            let cell =
                self.job.rows[row].values.get(&self.comparison.columns[column]).map_or("", String::as_str);
            spellings[column]
                .get_or_init(|| Spelling::of(cell))
                .is_near(self.comparison.sketches.row(entry)[column])
        };
        let judge = |entry: usize| {
            let columns = self.differing(entry, row);
            let signs = Signs {
                has_its_name: named.contains(&entry),
                has_its_phrase: phrased.contains(&entry),
                is_typo: columns.iter().all(|&column| is_typo(entry, column)),
                place,
            };
            let is_mistyped_demonstration = signs.has_its_name
                && signs.is_typo
                && columns.len() == 1
                && &*self.comparison.entries[entry].by == BY_DEMONSTRATION
                && !self.roles.record.contains(&columns[0]);
            self.is_like(entry, &columns, &signs).then_some(Original {
                entry,
                columns,
                is_mistyped_demonstration,
            })
        };
        let others = self
            .candidates(&self.by_rest, row)
            .chain(beside)
            .chain(self.by_line.get(Some(place.line as u64)));
        named
            .iter()
            .chain(&phrased)
            .chain(&self.few)
            .copied()
            .chain(others)
            .filter_map(judge)
            .min_by_key(|original| original.columns.len())
    }

    fn is_like(&self, entry: usize, differing: &[usize], signs: &Signs) -> bool {
        let (Roles { record, ids, .. }, past) = (self.roles, &self.comparison.entries[entry]);
        if differing.is_empty() || self.is_new_job(differing) {
            return false;
        }
        let is_one = differing.len() == 1;
        let is_few = is_one || differing.len() * 2 <= self.comparison.inputs.len();
        let has_its_place = (0..2).any(|side| {
            past.place.beside[side] != BLANK && past.place.beside[side] == signs.place.beside[side]
        });
        // What a person did by hand is often a row whose record was misspelled.
        if &*past.by == BY_PERSON
            && is_one
            && (signs.is_typo || has_its_place || past.place.line == signs.place.line)
        {
            return true;
        }
        if differing.iter().any(|column| record.contains(column)) {
            // The site has matched both names exactly, unless the task only shows back what was typed.
            return signs.is_typo && !self.job.may_overwrite;
        }
        let has_own_id = differing.iter().any(|column| ids.contains(column));
        let is_named_surely = !ids.is_empty() || !record.is_empty();
        let was_unfinished = differing.iter().all(|&column| self.comparison.past.row(entry)[column] == BLANK);
        (signs.has_its_name && (is_one || (!has_own_id && (is_few || is_named_surely))))
            || (signs.has_its_phrase && !has_own_id)
            || (has_its_place && (is_few || was_unfinished))
            || signs.is_typo
    }
}

/// What a row has in common with an entry.
struct Signs {
    has_its_name: bool,
    has_its_phrase: bool,
    /// In every column in which they differ.
    is_typo: bool,
    /// The row's.
    place: Place,
}

/// Whether the cell is too long to be another row's by chance.
fn is_phrase(row: &JobRow, column: &str) -> bool {
    row.values.get(column).is_some_and(|cell| {
        cell.len() >= 15
            && (cell.split_whitespace().nth(2).is_some()
                || !cell.contains(|c: char| c.is_ascii_alphanumeric()))
    })
}
