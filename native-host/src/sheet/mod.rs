//! Spreadsheets in and out. Cells are text, exactly as written; `docs/sheets.md` has the rules.

mod decode;
mod header;
mod problem;
mod records;
mod results;
mod separator;
mod table;
mod totals;
mod units;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use problem::Problem;
pub use problem::SheetError;
pub use results::{check_output, results_csv, write_results};

pub const MAX_BYTES: usize = 100_000_000;
pub const MAX_ROWS: usize = 1_000_000;
pub const MAX_COLUMNS: usize = 16_384;
/// Rows times columns. Short rows are padded, so a small file could otherwise fill the memory.
pub const MAX_CELLS: usize = 20_000_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    /// In a sheet read from a file, distinct and never blank.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// The number that a spreadsheet program shows beside this row.
    pub line: usize,
    /// One for each column.
    pub cells: Vec<String>,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self, SheetError> {
        let name = path.display().to_string();
        match read_within_limit(path) {
            Ok(bytes) => Self::parse(&name, &bytes),
            Err(problem) => Err(SheetError::new(&name, problem)),
        }
    }

    /// `file_name` appears in errors, and its extension is a hint to the format.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, SheetError> {
        let extension = extension(Path::new(file_name));
        decode::text(bytes, &extension)
            .and_then(|text| table::read(&text, &extension))
            .map_err(|problem| SheetError::new(file_name, problem))
    }

    /// One row of typed values. If a name is repeated, its last value counts.
    pub fn single<N: Into<String>, V: Into<String>>(pairs: impl IntoIterator<Item = (N, V)>) -> Self {
        let (mut columns, mut cells) = (Vec::new(), Vec::new());
        for (name, value) in pairs {
            let name = name.into();
            if let Some(index) = columns.iter().position(|column| *column == name) {
                cells[index] = value.into();
            } else {
                columns.push(name);
                cells.push(value.into());
            }
        }
        Self { columns, rows: vec![Row { line: 1, cells }] }
    }

    /// The column with this name, or else the only one that has it but for case, spacing, `_` and `-`.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name).or_else(|| {
            let wanted = header::loosely(name);
            let mut alike =
                (0..self.columns.len()).filter(|&at| header::loosely(&self.columns[at]) == wanted);
            alike.next().filter(|_| !wanted.is_empty() && alike.next().is_none())
        })
    }

    /// Writes one JSON object of strings per row, with its keys in column order.
    pub fn write_json_lines(&self, out: &mut impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        for row in &self.rows {
            let mut serializer = serde_json::Serializer::new(&mut out);
            serde::Serializer::collect_map(&mut serializer, self.columns.iter().zip(&row.cells))?;
            out.write_all(b"\n")?;
        }
        out.flush()
    }
}

fn read_within_limit(path: &Path) -> Result<Vec<u8>, Problem> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES as u64 {
        return Err(Problem::TooLarge);
    }
    // A pipe reports no length, so the read is bounded too.
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The places of the rows that share a key. A row without one goes on from the row above.
pub fn group<'a>(keys: impl Iterator<Item = &'a str>) -> Vec<Vec<usize>> {
    let (mut groups, mut known, mut current) =
        (Vec::<Vec<usize>>::new(), std::collections::HashMap::new(), None);
    for (row, key) in keys.map(str::trim).enumerate() {
        let group =
            current.filter(|_| key.is_empty()).unwrap_or_else(|| *known.entry(key).or_insert(groups.len()));
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(row);
        current = Some(group);
    }
    groups
}
