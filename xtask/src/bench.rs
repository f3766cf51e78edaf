//! Running the benchmarks in `tests/bench` against a release build.

use std::fs;

use anyhow::{Result, ensure};

use crate::build::{self, Profile};
use crate::command::{Run, announce, npm_tool, program};
use crate::{prerequisites, root, target};

pub fn run(args: &[&str]) -> Result<()> {
    let all = names();
    ensure!(!all.is_empty(), "There are no benchmarks in tests/bench.");
    let (chosen, args) = match args {
        [] => (all, args),
        [name, args @ ..] => {
            let known = all.iter().any(|known| known == name);
            ensure!(known, "There is no benchmark `{name}`. Choose from: {}.", all.join(", "));
            (vec![(*name).to_owned()], args)
        }
    };
    let browser = prerequisites::browser()?;
    build::with_test_servers(Profile::Release)?;
    for name in chosen {
        announce(&format!("Running the benchmark {name}"));
        // As deep in the checkout as its source, so that `../..` is still the root.
        let script = target().join("bench").join(format!("{name}.mjs"));
        npm_tool("esbuild")
            .arg(format!("tests/bench/{name}.ts"))
            .args(["--bundle", "--platform=node", "--format=esm", "--packages=external"])
            .args(["--define:__dirname=import.meta.dirname", "--log-level=warning"])
            .arg(format!("--outfile={}", script.display()))
            .run()?;
        program("node")
            .arg(script)
            .args(args)
            .env("MIMIC_BROWSER", &browser)
            .env("MIMIC_BIN_DIR", Profile::Release.folder())
            .without_api_key()
            .run()?;
    }
    Ok(())
}

fn names() -> Vec<String> {
    let entries = fs::read_dir(root().join("tests/bench")).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".ts")?.to_owned()))
        .collect();
    names.sort();
    names
}
