//! Where Mimic keeps its state. Two homes never see each other.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The folder named by `MIMIC_HOME`, by default the platform's data folder.
#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    /// Opens this user's home, creating it if need be.
    pub fn from_env() -> Result<Self> {
        if let Some(path) = std::env::var_os("MIMIC_HOME").filter(|path| !path.is_empty()) {
            return Self::at(Path::new(&path));
        }
        let dirs = directories::ProjectDirs::from("", "", "mimic")
            .context("This account has no data folder. Set `MIMIC_HOME` to a folder that Mimic may use.")?;
        Self::at(dirs.data_local_dir())
    }

    /// Opens the home at `path`, creating it if need be.
    pub fn at(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        create_private_folder(&path)?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Replaces a file whole, with one that only the user can read.
    pub fn save_private(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.0.join(name);
        let save = || -> std::io::Result<()> {
            // A temporary file is owner-only from its creation, and keeps that mode when renamed.
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            Ok(())
        };
        save().with_context(|| format!("Can't write {}", path.display()))
    }

    /// A subfolder that only the user can open, created if need be.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        create_private_folder(&path)?;
        Ok(path)
    }
}

pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(path)
        .with_context(|| format!("Can't create the folder {}", path.display()))
}
