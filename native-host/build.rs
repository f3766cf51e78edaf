//! Embeds the extension that `cargo xtask build` left in `target/extension`.
//!
//! Without it, a release build such as `cargo install` builds the extension itself. Any other has an empty
//! list of files, so that a plain `cargo test` needs nothing but Rust.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut folder = cargo_folder("CARGO_MANIFEST_DIR").with_file_name("target").join("extension");
    // Cargo rebuilds every time while a watched path is missing. In a read-only checkout, let it.
    let _ = fs::create_dir_all(&folder);
    println!("cargo::rerun-if-changed={}", folder.display());

    if !folder.join("manifest.json").is_file()
        && env::var("PROFILE").is_ok_and(|profile| profile == "release")
    {
        folder = build_extension()?;
    }
    let mut entries = Vec::new();
    if folder.join("manifest.json").is_file() {
        list(&folder, "", &mut entries)?;
    }
    entries.sort();
    fs::write(cargo_folder("OUT_DIR").join("extension_files.rs"), format!("&[{}]", entries.join(",")))
}

/// In a copy of the sources, because a build script may write only to its own folder.
fn build_extension() -> io::Result<PathBuf> {
    for input in ["shared", "wasm-recorder", "wasm-worker", "extension", "manifest.json"] {
        println!("cargo::rerun-if-changed=../{input}");
    }
    let sources = cargo_folder("OUT_DIR").join("sources");
    copy(&cargo_folder("CARGO_MANIFEST_DIR").join(".."), &sources)?;
    let mut xtask = Command::new(cargo_folder("CARGO"));
    xtask
        .args(["run", "--locked", "--package=xtask", "--", "extension"])
        .current_dir(&sources)
        .env("CARGO_TARGET_DIR", sources.join("target"));
    for name in
        ["CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_TARGET", "CARGO_BUILD_BUILD_DIR", "RUSTC_WORKSPACE_WRAPPER"]
    {
        xtask.env_remove(name);
    }
    if !xtask.stdout(io::stderr()).status()?.success() {
        return Err(io::Error::other(
            "Can't build Mimic's extension. It needs Node.js 20 or later; the cause is above.",
        ));
    }
    Ok(sources.join("target").join("extension"))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        if [".git", "target", "node_modules"].iter().any(|name| entry.file_name() == *name)
            || to.starts_with(source.canonicalize()?)
        {
            continue;
        }
        if source.is_dir() {
            copy(&source, &target)?;
        } else {
            fs::write(target, fs::read(source)?)?;
        }
    }
    Ok(())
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
