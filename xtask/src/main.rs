//! `cargo xtask`: builds, checks, tests and benchmarks Mimic, installing what that needs.

mod bench;
mod build;
mod checks;
#[path = "../../native-host/src/setup/chromium.rs"]
mod chromium;
mod command;
mod demo;
mod dist;
mod extension;
mod prerequisites;
mod stamp;
mod wasm;
mod wasm_patches;
mod wasm_toolchain;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use crate::build::Profile;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  build [--dev]        Build target/release/mimic with the extension inside.
                       --dev builds it, the sandbox and the scripted model in target/debug
  extension            Build only the extension, into target/extension
  dist                 Pack the program and a store's zip of the extension into target/dist
  demo [ARGS]          Build quickly, in target/debug, then run `mimic demo ARGS`
  test [--all] [ARGS]  Run the checks and tests. --all adds the long browser tests.
                       ARGS go to Playwright
  lint                 Run only rustfmt, Clippy, Biome and tsc
  bench [NAME [ARGS]]  Run tests/bench/NAME.ts, or every benchmark";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    run(&args).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(args: &[&str]) -> Result<ExitCode> {
    match args {
        ["build"] => build::product()?,
        ["build", "--dev"] => build::with_test_servers(Profile::Dev)?,
        ["dist"] => dist::build()?,
        ["extension"] => extension::build()?,
        ["demo", args @ ..] => return demo::run(args),
        ["test", args @ ..] => checks::test(args)?,
        ["lint"] => checks::lint()?,
        ["bench", args @ ..] => bench::run(args)?,
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a command.\n\n{USAGE}", args.join(" ")),
    }
    Ok(ExitCode::SUCCESS)
}

/// The root of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

/// Where everything is built. Scripts rely on this place, so `CARGO_TARGET_DIR` doesn't move it.
fn target() -> PathBuf {
    root().join("target")
}

/// A folder for intermediate files, created if need be.
fn scratch(name: &str) -> Result<PathBuf> {
    let path = target().join("xtask").join(name);
    std::fs::create_dir_all(&path).with_context(|| format!("Can't create {}", path.display()))?;
    Ok(path)
}
