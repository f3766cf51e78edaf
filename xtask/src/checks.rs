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
    slow_lint()
}

fn quick_lint() -> Result<()> {
    prerequisites::rust_linters()?;
    prerequisites::npm_packages()?;
    announce("Checking Rust formatting");
    cargo().args(["fmt", "--all", "--check"]).run()?;
    announce("Running Biome");
    npm_tool("biome").args(["check", "--error-on-warnings"]).run()
}

fn slow_lint() -> Result<()> {
    extension::generate_types()?;
    announce("Checking TypeScript types");
    npm_tool("tsc").args(["--project", "tsconfig.json"]).run_when_idle()?;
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
    announce("Building the programs");
    // The examples bring in the features that the tests add to the dependencies, so those are built only once.
    let build = || cargo().args(["build", "--bins", "--examples"]).args(PRODUCT).run();
    let prepare = || -> Result<_> {
        let browser = install_test_tools()?;
        quick_lint()?;
        Ok((browser, extension::bundle()?))
    };
    // Downloads and the extension's build keep one core busy at most. The program is then built again with it inside.
    let (browser, bundle) = alongside(prepare, build)?;
    bundle.publish()?;
    build()?;

    announce("Running browser tests");
    let mut playwright = npm_tool("playwright");
    playwright
        .args(["test", "--config", "tests/playwright.config.ts"])
        .args(playwright_args)
        .envs(all.first().map(|_| ("MIMIC_TEST_PAGES", "all")))
        .env("MIMIC_BIN_DIR", Profile::Dev.folder())
        .env("MIMIC_BROWSER", &browser)
        .without_api_key();
    // The browser tests often wait, which leaves time for this.
    let meanwhile = || {
        slow_lint()?;
        cargo().args(["test", "--no-run"]).args(PRODUCT).run_when_idle()?;
        announce("Running Rust tests");
        cargo().arg("test").args(PRODUCT).env("MIMIC_BROWSER", &browser).without_api_key().run()?;
        cargo().args(["test", "--package=xtask"]).run()
    };
    alongside(meanwhile, || playwright.run())
}
