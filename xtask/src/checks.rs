//! The linters and the tests.

use std::path::PathBuf;

use anyhow::Result;

use crate::build::Profile;
use crate::command::{Run, alongside, announce, cargo, npm_tool};
use crate::{extension, prerequisites, wasm_toolchain};

/// Building and testing select the same packages, so that they share one build of the dependencies.
/// xtask is left out because Windows can't replace a running program.
const PRODUCT: [&str; 2] = ["--workspace", "--exclude=xtask"];

const DENY_WARNINGS: [&str; 3] = ["--", "-D", "warnings"];

pub fn lint() -> Result<()> {
    quick_lint()?;
    clippy()
}

fn quick_lint() -> Result<()> {
    prerequisites::rust_linters()?;
    prerequisites::npm_packages()?;
    announce("Checking Rust formatting");
    cargo().args(["fmt", "--all", "--check"]).run()?;
    announce("Running Biome");
    npm_tool("biome").args(["check", "--error-on-warnings"]).run()?;
    extension::generate_types()?;
    announce("Checking TypeScript types");
    npm_tool("tsc").args(["--project", "tsconfig.json"]).run()
}

fn clippy() -> Result<()> {
    announce("Running Clippy");
    cargo().args(["clippy", "--workspace", "--all-targets"]).args(DENY_WARNINGS).run_when_idle()?;
    announce("Running Clippy for WebAssembly");
    wasm_toolchain::cargo("clippy")?
        .args(["--package=mimic-recorder", "--package=mimic-worker", "--package=mimic-shared"])
        .args(DENY_WARNINGS)
        .run_when_idle()
}

/// Gives the browser's path.
fn install_test_tools() -> Result<PathBuf> {
    let browser = prerequisites::browser()?;
    prerequisites::virtual_display();
    prerequisites::web_driver()?;
    prerequisites::python()?;
    prerequisites::npm_packages()?;
    wasm_toolchain::ensure_installed()?;
    Ok(browser)
}

pub fn test(args: &[&str]) -> Result<()> {
    let (all, playwright_args): (Vec<&str>, Vec<&str>) = args.iter().partition(|arg| **arg == "--all");
    let browser = alongside(install_test_tools, extension::generate_types)?;
    quick_lint()?;
    announce("Building the programs and their tests");
    let build = || cargo().args(["build", "--all-targets"]).args(PRODUCT).run();
    // Most of the extension's build keeps only one core busy. The program is then built again with it inside.
    alongside(extension::bundle, build)?.publish()?;
    build()?;
    announce("Running Rust tests");
    cargo().arg("test").args(PRODUCT).env("MIMIC_BROWSER", &browser).without_api_key().run()?;
    cargo().args(["test", "--package=xtask"]).run()?;

    announce("Running browser tests");
    let mut playwright = npm_tool("playwright");
    playwright
        .args(["test", "--config", "tests/playwright.config.ts"])
        .args(playwright_args)
        .envs(all.first().map(|_| ("MIMIC_TEST_PAGES", "all")))
        .env("MIMIC_BIN_DIR", Profile::Dev.folder())
        .env("MIMIC_BROWSER", &browser)
        .without_api_key();
    // The browser tests often wait, which leaves Clippy time enough.
    alongside(clippy, || playwright.run())
}
