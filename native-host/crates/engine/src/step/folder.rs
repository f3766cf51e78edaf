//! The folder that a run's files go to. A file appears there whole or not at all, and replaces nothing.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use mimic_judge::route;

use crate::stop::{NeedsPerson, Result, Storage};

const MAX_NAME: usize = 180;

pub struct Folder(PathBuf);

/// A name that every system takes. Different names stay different.
pub fn safe_name(name: &str) -> String {
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .to_uppercase();
    let is_device = ["CON", "PRN", "AUX", "NUL", "COM", "LPT"].contains(&&*stem);
    let letter = |(at, c): (usize, char)| {
        let at_edge = at == 0 || at + 1 == name.len();
        if c.is_control()
            || "/\\:*?\"<>|%".contains(c)
            || (at_edge && ". ".contains(c))
            || (at == 0 && is_device)
        {
            format!("%{:02X}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    let safe: String = name.char_indices().map(letter).collect();
    match safe.len() {
        0 => "file".to_owned(),
        1..=MAX_NAME => safe,
        _ => format!(
            "{} {}",
            safe.char_indices().take_while(|(at, _)| *at < MAX_NAME - 20).map(|(_, c)| c).collect::<String>(),
            route::digest(name)
        ),
    }
}

impl Folder {
    pub fn new(path: &str) -> Self {
        Self(path.into())
    }

    /// The file with this name, whatever its extension.
    pub fn find(&self, name: &str) -> Option<String> {
        let name = safe_name(name);
        let is_named = |path: &PathBuf| [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()));
        self.0
            .read_dir()
            .ok()?
            .filter_map(|entry| Some(entry.ok()?.path()))
            .find(is_named)
            .map(|path| path.display().to_string())
    }

    pub fn save(&self, name: &str, extension: &str, content: &mut impl Read) -> Result<String> {
        let mut write = || -> io::Result<String> {
            std::fs::create_dir_all(&self.0)?;
            let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
            io::copy(content, &mut draft)?;
            draft.as_file().sync_all()?;
            let (name, mut count) = (safe_name(name), 1);
            let extension =
                if extension.is_empty() { String::new() } else { format!(".{}", safe_name(extension)) };
            loop {
                let path = self.0.join(if count == 1 {
                    format!("{name}{extension}")
                } else {
                    format!("{name} ({count}){extension}")
                });
                match draft.persist_noclobber(&path) {
                    Ok(_) => return Ok(path.display().to_string()),
                    Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                        (draft, count) = (taken.file, count + 1);
                    }
                    Err(failure) => return Err(failure.error),
                }
            }
        };
        write().map_err(|error| Storage::Save(self.0.clone(), error.kind()).into())
    }

    /// Moves in what the browser downloaded, if it is of the demonstrated kind.
    pub fn take(&self, download: &Path, name: &str, demonstrated: &str) -> Result<String> {
        let lost = |error: io::Error| Storage::Read(download.to_owned(), error.kind());
        let (mut file, mut start) = (File::open(download).map_err(lost)?, Vec::new());
        file.by_ref().take(1024).read_to_end(&mut start).map_err(lost)?;
        let (text, extension) = (
            String::from_utf8_lossy(&start).to_lowercase(),
            download.extension().unwrap_or_default().to_string_lossy().to_lowercase(),
        );
        let is_page = ["<!doctype html", "<html"]
            .iter()
            .any(|tag| text.trim_start_matches(['\u{feff}', ' ', '\r', '\n']).starts_with(tag));
        // Some sites' "Excel" export is a web page with a table.
        if (is_page
            && !demonstrated.starts_with("htm")
            && (demonstrated != "xls" || text.contains("password")))
            || (extension == "pdf" && !text.contains("%pdf"))
        {
            return Err(NeedsPerson::OtherFile(download.to_owned()).into());
        }
        let path = self.save(
            name,
            if extension.is_empty() { demonstrated } else { &extension },
            &mut start.chain(file),
        )?;
        // The copy is safe, so one left behind is only clutter.
        let _ = std::fs::remove_file(download);
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_names_a_file_and_never_a_place() {
        let long = "é".repeat(400);
        let names = [
            "../../etc/passwd",
            "a/b",
            "a_b",
            "a%2Fb",
            "..",
            "NUL",
            "c:\\x",
            "end.",
            "",
            &long,
            &format!("{long}x"),
        ];
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            let path = Folder(folder.path().into()).save(name, "txt", &mut name.as_bytes()).unwrap();
            assert_eq!(Path::new(&path).parent(), Some(folder.path()));
            assert!(!path.contains("(2)"), "{path}");
        }
        for name in names {
            assert_eq!(
                std::fs::read_to_string(Folder(folder.path().into()).find(name).unwrap()).unwrap(),
                name
            );
        }
    }

    #[test]
    fn nothing_is_overwritten_and_a_web_page_is_no_statement() {
        let place = tempfile::tempdir().unwrap();
        let (folder, download) = (Folder(place.path().join("kept")), place.path().join("x.csv"));
        let take = |text: &str| {
            std::fs::write(&download, text).unwrap();
            folder.take(&download, "May", "csv")
        };
        let (first, second) = (take("one").unwrap(), take("two").unwrap());
        assert!(second.ends_with("May (2).csv") && !download.exists());
        assert_eq!(std::fs::read_to_string(first).unwrap(), "one");
        assert_eq!(
            take("\n<!DOCTYPE html><p>Sign in").unwrap_err().reason(),
            mimic_shared::run::Reason::NeedsPerson
        );
    }
}
