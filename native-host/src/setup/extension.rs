//! The extension that is built into this program, and its unpacked copy in the home.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use mimic_store::home::Home;

use super::{remove, write_atomically};

const MANIFEST: &str = "manifest.json";

/// Each file's name and content.
#[derive(Clone, Copy)]
pub struct Extension(pub &'static [(&'static str, &'static [u8])]);

/// Writes the extension under the home unless it is already there, and returns its folder.
pub fn unpack_extension(home: &Home) -> Result<PathBuf> {
    Extension::built_in()?.unpack(home)
}

/// The version that the built-in extension reports. Its last number depends on the content.
pub fn extension_version() -> Option<String> {
    let (_, manifest) = Extension::built_in().ok()?.0.iter().find(|(name, _)| *name == MANIFEST)?;
    let manifest: serde_json::Value = serde_json::from_slice(manifest).ok()?;
    manifest["version"].as_str().map(str::to_owned)
}

/// What to tell the user if the extension that a browser is `running` came with another program.
pub fn version_mismatch(running: &str) -> Option<String> {
    let own = extension_version().filter(|own| own != running)?;
    Some(format!(
        "The browser has version {running} of Mimic's extension, but this program has {own}. Double-click \
         the program or run `mimic install`, then press Mimic's reload button on chrome://extensions."
    ))
}

/// Never moves, because a browser remembers where an unpacked extension came from.
pub fn folder(home: &Home) -> PathBuf {
    home.path().join("extension")
}

impl Extension {
    pub fn built_in() -> Result<Self> {
        static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/extension_files.rs"));
        ensure!(
            !FILES.is_empty(),
            "This mimic was built without its browser extension. Build it with `cargo xtask build`."
        );
        Ok(Self(FILES))
    }

    pub fn is_current_in(self, folder: &Path) -> bool {
        self.0.iter().all(|(name, content)| fs::read(folder.join(name)).is_ok_and(|found| found == *content))
    }

    pub fn unpack(self, home: &Home) -> Result<PathBuf> {
        let folder = folder(home);
        let lock = File::create(home.path().join("extension.lock"))
            .with_context(|| format!("Can't write in {}", home.path().display()))?;
        lock.lock()?;
        if self.is_current_in(&folder) {
            return Ok(folder);
        }
        // The manifest goes last: a browser that sees the new version must find the new code.
        let mut files = self.0.to_vec();
        files.sort_by_key(|(name, _)| *name == MANIFEST);
        for (name, content) in files {
            write_atomically(&folder.join(name), content)?;
        }
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if !self.0.iter().any(|(name, _)| Path::new(name).starts_with(entry.file_name())) {
                remove(&entry.path())?;
            }
        }
        Ok(folder)
    }
}
