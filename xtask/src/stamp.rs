//! Skipping a step whose inputs have the same content as when it last succeeded.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::{root, scratch};

/// Runs `step` unless `inputs` are unchanged and all `outputs` exist. Paths start from the checkout's root.
pub fn when_changed(
    name: &str,
    inputs: &[impl AsRef<Path>],
    outputs: &[impl AsRef<Path>],
    step: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let stamp = scratch("stamps")?.join(name);
    let digest = digest(inputs)?;
    let built = outputs.iter().all(|output| root().join(output).exists());
    if built && fs::read(&stamp).is_ok_and(|last| last == digest) {
        return Ok(());
    }
    // A step that fails half way must not look finished when its inputs are changed back.
    fs::write(&stamp, [])?;
    step()?;
    Ok(fs::write(stamp, digest)?)
}

/// A hash of the names and contents of these files, and of every file in these folders.
pub fn digest(inputs: &[impl AsRef<Path>]) -> Result<[u8; 32]> {
    let mut hash = Sha256::new();
    for input in inputs {
        let input = root().join(input);
        for file in files_under(&input)? {
            hash.update(file.strip_prefix(&input)?.as_os_str().as_encoded_bytes());
            hash.update(fs::read(&file).with_context(|| format!("Can't read {}", file.display()))?);
        }
    }
    Ok(hash.finalize().into())
}

/// The file itself, or all files below the folder, in a fixed order.
pub fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(files_under(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}
