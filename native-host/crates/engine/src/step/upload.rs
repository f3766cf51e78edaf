//! The files that a row names.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic_shared::protocol::page::Act;

use crate::stop::{InvalidInput, Result, Stop};

const MAX_MEGABYTES: u64 = 25;

fn unusable(cell: &str, trouble: &str) -> Stop {
    InvalidInput::File { cell: cell.to_owned(), trouble: trouble.to_owned() }.into()
}

/// Where the cell's file is. `folder` is the sheet's, if that is known.
pub fn locate(cell: &str, folder: &str) -> Result<PathBuf> {
    let path = Path::new(folder).join(cell);
    if !path.is_absolute() {
        return Err(unusable(cell, "needs its whole path"));
    }
    match std::fs::metadata(&path) {
        Ok(file) if !file.is_file() => Err(unusable(cell, "is not a file")),
        Ok(file) if file.len() > MAX_MEGABYTES * 1_000_000 => {
            Err(unusable(cell, &format!("is over {MAX_MEGABYTES} MB")))
        }
        Ok(_) => Ok(path),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err(unusable(cell, "doesn't exist")),
        Err(error) => Err(unusable(cell, &format!("can't be opened ({})", error.kind()))),
    }
}

/// The act that hands the file to the page, and its name.
pub fn read(cell: &str, folder: &str) -> Result<(Act, String)> {
    let path = locate(cell, folder)?;
    let bytes =
        std::fs::read(&path).map_err(|error| unusable(cell, &format!("can't be read ({})", error.kind())))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let kind = mime_guess::from_path(&path).first_raw().unwrap_or_default().to_owned();
    Ok((Act::Upload { name: name.clone(), kind, base64: STANDARD.encode(bytes) }, name))
}
