//! Assembling the unpacked extension in `target/extension`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::command::{Run, announce, cargo, npm_tool};
use crate::stamp::{digest, files_under, when_changed};
use crate::{prerequisites, root, scratch, target, wasm};

/// Each bundle's name and the source it starts from.
const ENTRY_POINTS: [&str; 6] = [
    "background=extension/src/background/index.ts",
    "stub=extension/src/content/stub.ts",
    "content=extension/src/content/index.ts",
    "early=extension/src/content/early.ts",
    "remote=extension/src/content/remote.ts",
    "panel=extension/src/panel/index.tsx",
];

/// A finished extension, not yet where `mimic`'s build looks for it.
pub struct Bundle {
    folder: PathBuf,
    _lock: File,
}

impl Bundle {
    /// `mimic` must not be building meanwhile, or it could embed half of the files.
    pub fn publish(self) -> Result<()> {
        let published = target().join("extension");
        copy_folder(&self.folder, &published)?;
        for file in files_under(&published)? {
            if !self.folder.join(file.strip_prefix(&published)?).exists() {
                fs::remove_file(file)?;
            }
        }
        Ok(())
    }
}

pub fn build() -> Result<()> {
    generate_types()?;
    bundle()?.publish()
}

/// Needs no generated types, because esbuild drops them unread.
pub fn bundle() -> Result<Bundle> {
    // Two builds at once would share their intermediate files.
    let lock = File::create(scratch("locks")?.join("extension"))?;
    lock.lock()?;

    prerequisites::npm_packages()?;
    let core = wasm::build()?;

    announce("Bundling the extension");
    let staged = scratch("extension")?;
    fs::remove_dir_all(&staged)?;
    npm_tool("esbuild")
        .args(ENTRY_POINTS)
        .args(["--bundle", "--format=iife", "--target=chrome120", "--log-level=warning"])
        // Names are kept, so that a stack trace in a bug report can be read.
        .args(["--minify-syntax", "--minify-whitespace", "--loader:.svg=dataurl"])
        .arg(format!("--outdir={}", staged.display()))
        .run()?;
    copy(&root().join("extension/src/panel/panel.html"), &staged.join("panel.html"))?;
    copy_folder(&core, &staged)?;
    copy_folder(&root().join("extension/icons"), &staged.join("icons"))?;
    copy_folder(&root().join("extension/_locales"), &staged.join("_locales"))?;
    write_manifest(&staged)?;
    Ok(Bundle { folder: staged, _lock: lock })
}

/// Writes the extension's TypeScript types and the export schema from the Rust types.
pub fn generate_types() -> Result<()> {
    let outputs = ["extension/src/protocol.ts", "docs/export.schema.json"];
    when_changed("types", &["shared"], &outputs, || {
        announce("Generating TypeScript types");
        cargo()
            .args(["run", "--package=mimic-shared", "--features=schema", "--example=formats"])
            .run_when_idle()
    })
}

/// A profile goes on running its cached service worker until both the extension's version and the
/// worker's file name change. So each gets a number that depends on the content.
fn write_manifest(staged: &Path) -> Result<()> {
    let source = root().join("manifest.json");
    let mut manifest: Value =
        serde_json::from_slice(&fs::read(&source)?).context("manifest.json is not valid JSON")?;
    let [high, low, ..] = digest(&[staged, &source])?;
    let build = u16::from_be_bytes([high, low]);

    let release = manifest["version"].as_str().context("manifest.json has no version")?.to_owned();
    manifest["version"] = format!("{release}.{build}").into();
    manifest["version_name"] = release.into();

    let worker = format!("{build}.background.js");
    fs::write(staged.join(&worker), "importScripts(\"background.js\");\n")?;
    manifest["background"]["service_worker"] = worker.into();
    Ok(fs::write(staged.join("manifest.json"), serde_json::to_string_pretty(&manifest)?)?)
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    files_under(from)?.iter().try_for_each(|file| copy(file, &to.join(file.strip_prefix(from)?)))
}

/// Leaves an identical file untouched: a new time stamp would make Cargo rebuild `mimic`.
fn copy(from: &Path, to: &Path) -> Result<()> {
    let content = fs::read(from).with_context(|| format!("Can't read {}", from.display()))?;
    if fs::read(to).is_ok_and(|existing| existing == content) {
        return Ok(());
    }
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(to, content).with_context(|| format!("Can't write {}", to.display()))
}
