//! Finding or installing a Rust toolchain that can build for WebAssembly.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::command::{Run, announce, program};
use crate::target;

pub const TARGET: &str = "wasm32-unknown-unknown";

/// The release taken from conda-forge, which has no WebAssembly library for every Rust release.
const CONDA_RUST: &str = "1.96.0";

/// Newer features make wasm-bindgen add a table that wasm2js rejects.
const RUSTFLAGS: &str = "-Ctarget-cpu=mvp";

/// Apart from the host's builds, because two compilers would keep replacing each other's files.
pub fn build_folder() -> PathBuf {
    target().join("wasm-build")
}

/// `cargo SUBCOMMAND`, set up for WebAssembly.
pub fn cargo(subcommand: &str) -> Result<Command> {
    let mut command = match ensure_installed()? {
        None => program("cargo"),
        Some(bin) => {
            let mut command = program(bin.join("cargo"));
            let path = env::var_os("PATH").unwrap_or_default();
            // Cargo prefers rustup's `cargo-clippy` unless its own folder is somewhere on PATH.
            let rustup = env::var_os("CARGO_HOME").map(|home| Path::new(&home).join("bin"));
            let folders = std::iter::once(bin).chain(env::split_paths(&path)).chain(rustup);
            command.env("PATH", env::join_paths(folders)?).env_remove("CARGO").env_remove("RUSTC");
            command
        }
    };
    command
        .args([subcommand, "--profile=wasm", "--target", TARGET])
        .env("CARGO_TARGET_DIR", build_folder())
        .env("CARGO_ENCODED_RUSTFLAGS", RUSTFLAGS);
    Ok(command)
}

/// The `bin` folder of a second toolchain, or `None` when the usual one will do.
pub fn ensure_installed() -> Result<Option<PathBuf>> {
    if has_target(Path::new("rustc")) {
        return Ok(None);
    }
    let prefix = cache_folder()?.join(format!("rust-{CONDA_RUST}"));
    let bin = prefix.join(if cfg!(windows) { r"Library\bin" } else { "bin" });
    if has_target(&bin.join("rustc")) {
        return Ok(Some(bin));
    }
    if which::which("micromamba").is_ok() {
        match install_with_micromamba(&prefix) {
            Ok(()) => return Ok(Some(bin)),
            Err(error) => eprintln!("warning: {error:#}. Trying rustup instead."),
        }
    }
    announce("Installing Rust's WebAssembly target with rustup");
    program("rustup").args(["target", "add", TARGET]).run_within(Duration::from_secs(180)).with_context(
        || format!("Rust's {TARGET} target is missing. Add it to your toolchain, or install micromamba"),
    )?;
    Ok(None)
}

fn has_target(rustc: &Path) -> bool {
    let library = program(rustc).args(["--print=target-libdir", "--target", TARGET]).answer();
    library.is_some_and(|library| Path::new(&library).is_dir())
}

fn install_with_micromamba(prefix: &Path) -> Result<()> {
    announce(&format!("Installing Rust {CONDA_RUST} for WebAssembly in {}", prefix.display()));
    if prefix.exists() {
        // What an interrupted installation left behind.
        fs::remove_dir_all(prefix)?;
    }
    program("micromamba")
        .args(["create", "--yes", "--quiet", "--channel=conda-forge", "--prefix"])
        .arg(prefix)
        .args([format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")])
        .run_within(Duration::from_secs(600))
}

/// Outside the checkout, so that `cargo clean` and other checkouts don't download again.
fn cache_folder() -> Result<PathBuf> {
    let base = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" })
        .map(PathBuf::from)
        .filter(|base| base.is_absolute())
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .context("This account has no home folder. Set XDG_CACHE_HOME to a folder for downloads.")?;
    Ok(base.join("mimic-build"))
}
