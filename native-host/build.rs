//! Embeds the extension that `cargo xtask build` left in `target/extension`.
//!
//! Without it the list of files is empty, so that a plain `cargo test` still compiles.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = cargo_folder("CARGO_MANIFEST_DIR").with_file_name("target").join("extension");
    // Cargo rebuilds every time while a watched path is missing. In a read-only checkout, let it.
    let _ = fs::create_dir_all(&folder);
    println!("cargo::rerun-if-changed={}", folder.display());

    let mut entries = Vec::new();
    if folder.join("manifest.json").is_file() {
        list(&folder, "", &mut entries)?;
    }
    entries.sort();
    fs::write(cargo_folder("OUT_DIR").join("extension_files.rs"), format!("&[{}]", entries.join(",")))
}

fn cargo_folder(variable: &str) -> PathBuf {
    env::var_os(variable).expect("Cargo sets this for build scripts").into()
}

/// Adds `("name", include_bytes!("path"))` for every file below `folder`.
fn list(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            list(&entry.path(), &format!("{name}/"), entries)?;
        } else {
            entries.push(format!("({name:?}, include_bytes!({:?}))", entry.path().to_string_lossy()));
        }
    }
    Ok(())
}
