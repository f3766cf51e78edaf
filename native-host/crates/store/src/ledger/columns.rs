//! What a sheet's columns say about which job a row is, going by their cells.

use mimic_compile::dates;
use mimic_shared::number::Number;
use mimic_shared::text::{as_tick, has_digit, is_email};
use mimic_shared::wording;

use super::comparison::Comparison;
use crate::job::Job;

/// How many filled cells of a column are looked at.
const SAMPLE: usize = 50;

fn is_date(cell: &str) -> bool {
    dates::both_ways(cell).iter().any(Option::is_some)
}

/// A code, an address, or a whole number that is too long for a quantity.
fn is_id(column: &str, cell: &str) -> bool {
    let cell = cell.trim();
    if cell.chars().all(|c| c.is_ascii_digit()) {
        return cell.len() >= 4 || (!cell.is_empty() && wording::names_id(column));
    }
    let is_amount = ['.', ','].iter().any(|point| Number::parse(cell, *point).is_some())
        && !cell.contains(char::is_alphabetic);
    is_email(cell)
        || (has_digit(cell) && cell.split_whitespace().count() <= 2 && !is_amount && !is_date(cell))
}

/// Whether the cell could tell one job from the next, though the task doesn't use it.
pub fn is_label(column: &str, cell: &str) -> bool {
    is_id(column, cell) || is_date(cell)
}

/// Each column by its place in a [`Comparison`].
pub struct Roles {
    /// The inputs that say which record a row is about.
    pub record: Vec<usize>,
    /// The other columns in which every row has an id of its own.
    pub ids: Vec<usize>,
    /// The unused columns with ids or dates.
    pub labels: Vec<usize>,
    /// The first input in words, if no two rows share it.
    pub name: Option<usize>,
}

impl Roles {
    pub fn of(job: &Job, comparison: &Comparison) -> Self {
        let columns = || 0..comparison.columns.len();
        let all_are = |column: usize, is_so: &dyn Fn(&str, &str) -> bool| {
            let name = &comparison.columns[column];
            let cells =
                job.rows.iter().filter_map(|row| row.values.get(name)).filter(|cell| !cell.trim().is_empty());
            let mut sample = cells.take(SAMPLE).peekable();
            sample.peek().is_some() && sample.all(|cell| is_so(name, cell))
        };
        let record = comparison.places(&job.record);
        let is_own =
            |column: &usize| !record.contains(column) && comparison.tells_rows_apart(job, &[*column]);
        let is_words = |_: &str, cell: &str| cell.contains(char::is_alphabetic) && as_tick(cell).is_none();
        let mut inputs = comparison.places(&job.inputs).into_iter().filter(|column| !record.contains(column));
        Self {
            ids: columns().filter(|column| all_are(*column, &is_id)).filter(is_own).collect(),
            labels: columns()
                .filter(|own| !comparison.inputs.contains(own) && all_are(*own, &is_label))
                .collect(),
            name: inputs.find(|column| all_are(*column, &is_words)).filter(is_own),
            record,
        }
    }
}
