//! What a release hands out, in `target/dist`: the program for this system, and the extension for a store.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::build::{self, Profile};
use crate::command::{Run, announce, program};
use crate::stamp::files_under;
use crate::{root, scratch, target};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn build() -> Result<()> {
    build::product()?;
    let (dist, staged) = (target().join("dist"), scratch("dist")?);
    for folder in [&dist, &staged] {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
    }
    let name = format!("mimic-{VERSION}-{OS}-{ARCH}");
    fs::create_dir_all(&dist)?;
    fs::create_dir_all(staged.join(&name))?;
    for file in [
        Profile::Release.folder().join(format!("mimic{EXE_SUFFIX}")),
        root().join("LICENSE"),
        root().join("docs/install.md"),
    ] {
        fs::copy(&file, staged.join(&name).join(file.file_name().unwrap_or_default()))
            .with_context(|| format!("Can't copy {}", file.display()))?;
    }
    if cfg!(windows) {
        zip(&staged, &dist.join(format!("{name}.zip")), |_, content| Ok(content))?;
    } else {
        program("tar")
            .current_dir(&staged)
            .arg("-czf")
            .arg(dist.join(format!("{name}.tar.gz")))
            .arg(&name)
            .run()?;
    }
    zip(&target().join("extension"), &dist.join(format!("mimic-extension-{VERSION}.zip")), for_store)?;
    for file in files_under(&dist)? {
        announce(&format!("Made {}", file.display()));
    }
    Ok(())
}

/// A store refuses a manifest that has a key.
fn for_store(name: &str, content: Vec<u8>) -> Result<Vec<u8>> {
    if name != "manifest.json" {
        return Ok(content);
    }
    let mut manifest: Value = serde_json::from_slice(&content)?;
    manifest.as_object_mut().context("The manifest is no object")?.remove("key");
    Ok(serde_json::to_vec_pretty(&manifest)?)
}

fn zip(folder: &Path, to: &Path, adapt: fn(&str, Vec<u8>) -> Result<Vec<u8>>) -> Result<()> {
    let mut archive = ZipWriter::new(File::create(to)?);
    for file in files_under(folder)? {
        let name = file.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        archive.start_file(&name, SimpleFileOptions::default())?;
        archive.write_all(&adapt(&name, fs::read(&file)?)?)?;
    }
    archive.finish()?;
    Ok(())
}
