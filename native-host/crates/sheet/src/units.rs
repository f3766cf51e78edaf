//! Recognises a row of units below the header, which is not a job to run.

use super::Row;

/// A dash stands for a figure that has no unit.
const UNITS: &[&str] = &[
    "$", "€", "£", "¥", "₹", "%", "usd", "eur", "gbp", "chf", "jpy", "cad", "aud", "inr", "kg", "g", "lb",
    "lbs", "km", "m", "cm", "mm", "l", "ml", "h", "hrs", "hours", "min", "days", "pcs", "°c", "°f", "-", "–",
];

/// Every filled cell must be a unit with only figures below it, so a row that names a record is never one.
pub(super) fn starts_with_units(rows: &[Row]) -> bool {
    let Some((first, below)) = rows.split_first() else { return false };
    first.cells.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()).all(|(column, cell)| {
        let cells = below.iter().map(|row| row.cells[column].trim());
        let mut filled = cells.filter(|cell| !cell.is_empty()).peekable();
        is_unit(cell) && filled.peek().is_some() && filled.all(is_figure)
    })
}

fn is_unit(cell: &str) -> bool {
    UNITS.contains(&cell.trim().trim_matches(['(', ')', '[', ']']).to_lowercase().as_str())
}

fn is_figure(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}
