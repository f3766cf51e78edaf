//! `cargo xtask demo`: from a fresh checkout to a running demo, with as short a wait as can be had.
//!
//! The program is built unoptimized, which takes a fraction of the time. The demo mostly waits for the browser.

use std::process::{Command, ExitCode};
use std::time::Instant;

use anyhow::{Context, Result};

use crate::build::Profile;
use crate::command::{Run, alongside, announce, cargo};
use crate::{extension, prerequisites};

const STEPS: usize = 4;

pub fn run(args: &[&str]) -> Result<ExitCode> {
    let started = Instant::now();
    let step = |number: usize, what: &str| {
        let seconds = started.elapsed().as_secs();
        announce(&format!("Step {number} of {STEPS} ({}:{:02}): {what}", seconds / 60, seconds % 60));
    };

    step(1, "Finding a browser");
    let browser = prerequisites::browser()?;

    step(2, "Building the program and the extension. The first time, this takes several minutes");
    // Much of the extension's build is downloads, or keeps only one core busy.
    let bundle = alongside(extension::bundle, || build_mimic("--lib"))?;

    step(3, "Putting the extension into the program");
    bundle.publish()?;
    build_mimic("--bins")?;

    step(4, "Starting the demo");
    let status = Command::new(Profile::Dev.folder().join("mimic"))
        .arg("demo")
        .args(args)
        .env("MIMIC_BROWSER", browser)
        .status()
        .context("Can't start `mimic demo`")?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}

fn build_mimic(targets: &str) -> Result<()> {
    cargo().args(["build", "--package=mimic", targets]).run()
}
