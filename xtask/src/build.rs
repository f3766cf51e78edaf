//! Building the programs. The extension comes first, because `mimic` embeds it.

use std::path::PathBuf;

use anyhow::Result;

use crate::command::{Run, announce, cargo};
use crate::{extension, target};

#[derive(Clone, Copy)]
pub enum Profile {
    Dev,
    Release,
}

impl Profile {
    pub fn folder(self) -> PathBuf {
        target().join(match self {
            Self::Dev => "debug",
            Self::Release => "release",
        })
    }
}

/// Builds the `mimic` that users get.
pub fn product() -> Result<()> {
    programs(Profile::Release, &["mimic"])
}

/// Builds `mimic` and the servers that tests and benchmarks run it against.
pub fn with_test_servers(profile: Profile) -> Result<()> {
    programs(profile, &["mimic", "mimic-sandbox", "scripted-model"])
}

fn programs(profile: Profile, packages: &[&str]) -> Result<()> {
    extension::build()?;
    announce(&format!("Building {} in {}", packages.join(", "), profile.folder().display()));
    let mut command = cargo();
    command.args(["build", "--bins"]).args(packages.iter().flat_map(|package| ["--package", package]));
    if let Profile::Release = profile {
        command.arg("--release");
    }
    command.run()
}
