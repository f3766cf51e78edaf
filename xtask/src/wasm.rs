//! Building the content script's Rust twice: as WebAssembly, and translated to JavaScript for pages
//! whose content security policy refuses to compile WebAssembly.
//!
//! Each script only defines `mimicLoadCore()`, which starts a new instance and returns its exports.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use wasm_bindgen_cli_support::Bindgen;

use crate::command::{Run, announce, npm_tool};
use crate::stamp::when_changed;
use crate::{scratch, wasm_patches, wasm_toolchain};

/// What Rust's precompiled standard library uses, even when our code is built without it.
const FEATURES: [&str; 4] = [
    "--enable-bulk-memory",
    "--enable-bulk-memory-opt",
    "--enable-nontrapping-float-to-int",
    "--enable-sign-ext",
];

/// Rewrites those features into the instructions that wasm2js knows.
const LOWERINGS: [&str; 2] = ["--llvm-nontrapping-fptoint-lowering", "--signext-lowering"];

/// A page runs little of the core, and compiles only the functions that it calls.
const SMALL_FUNCTIONS: &str = "--one-caller-inline-max-function-size=100";

/// Returns the folder that holds `core-wasm.js` and `core-js.js` for pages, and `core-worker.js`.
pub fn build() -> Result<PathBuf> {
    announce("Building the content script");
    wasm_toolchain::cargo("build")?
        .args(["--package=mimic-recorder", "--package=mimic-worker"])
        // This often runs alongside a longer build, and two progress bars would share one line.
        .env("CARGO_TERM_PROGRESS_WHEN", "never")
        .run()?;
    let built = wasm_toolchain::build_folder().join(wasm_toolchain::TARGET).join("wasm");
    let scripts = scratch("core")?;
    for (name, is_for_pages, outputs) in
        [("recorder", true, &["core-wasm.js", "core-js.js"][..]), ("worker", false, &["core-worker.js"])]
    {
        let module = built.join(format!("mimic_{name}.wasm"));
        let inputs =
            [&module, Path::new(file!()), Path::new(wasm_patches::SOURCE), Path::new("package-lock.json")];
        let written: Vec<PathBuf> = outputs.iter().map(|output| scripts.join(output)).collect();
        when_changed(name, &inputs, &written, || {
            announce(&format!("Optimizing the {name}'s WebAssembly"));
            let work = scratch(&format!("wasm-{name}"))?;
            let glue = bind(&module, &work)?;
            fs::write(work.join(outputs[0]), wasm_loader(&glue, &optimize(&work)?))?;
            if is_for_pages {
                fs::write(work.join(outputs[1]), javascript_loader(&glue, &translate(&work)?))?;
            }
            npm_tool("esbuild")
                .current_dir(&work)
                .args(outputs)
                .args(["--minify", "--log-level=error"])
                .arg(format!("--outdir={}", scripts.display()))
                .run()
        })?;
    }
    Ok(scripts)
}

/// Writes `optimized.wasm`, and returns it.
fn optimize(work: &Path) -> Result<Vec<u8>> {
    npm_tool("wasm-opt")
        .current_dir(work)
        .args(FEATURES)
        .arg(SMALL_FUNCTIONS)
        .args(["-O2", "core_bg.wasm", "-o", "optimized.wasm"])
        .run()?;
    Ok(fs::read(work.join("optimized.wasm"))?)
}

/// Writes `core_bg.wasm`, and returns the JavaScript that defines `wasm_bindgen` for it.
fn bind(module: &Path, work: &Path) -> Result<String> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("core").no_modules(true)?.omit_default_module_path(true);
    bindgen.generate(work).context("wasm-bindgen failed")?;
    wasm_patches::glue(&fs::read_to_string(work.join("core.js"))?, &fs::read(work.join("core_bg.wasm"))?)
}

/// Returns JavaScript that defines `instantiate(imports)` for `optimized.wasm`.
fn translate(work: &Path) -> Result<String> {
    npm_tool("wasm-opt")
        .current_dir(work)
        .args(FEATURES)
        .args(LOWERINGS)
        .args(["optimized.wasm", "-o", "lowered.wasm"])
        .run()?;
    npm_tool("wasm2js")
        .current_dir(work)
        .args(&FEATURES[..2])
        .args(["-O2", "--emscripten", "lowered.wasm", "-o", "translated.js"])
        .run()?;
    wasm_patches::translation(&fs::read_to_string(work.join("translated.js"))?)
}

fn wasm_loader(glue: &str, module: &[u8]) -> String {
    let encoded = BASE64_STANDARD.encode(module);
    let prelude = format!(
        r#"const decode = Uint8Array.fromBase64 ?? ((text) => {{
            const binary = atob(text);
            const bytes = new Uint8Array(binary.length);
            for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
            return bytes;
        }});
        const compiled = new WebAssembly.Module(decode("{encoded}"));"#
    );
    loader(&prelude, glue)
}

/// The glue is the same as for WebAssembly, run in a scope where `WebAssembly` is a stand-in.
fn javascript_loader(glue: &str, translation: &str) -> String {
    let prelude = format!(
        "{translation}
        const WebAssembly = {{
            Module: class {{}},
            Instance: class {{ constructor(_, imports) {{ this.exports = instantiate(imports); }} }},
            RuntimeError: Error,
        }};
        const compiled = new WebAssembly.Module();"
    );
    loader(&prelude, glue)
}

/// Nothing is declared at the top level, so a page can be given the script twice.
fn loader(prelude: &str, glue: &str) -> String {
    format!(
        "globalThis.mimicLoadCore = () => {{
            {prelude}
            {glue}
            wasm_bindgen.initSync({{ module: compiled }});
            return wasm_bindgen;
        }};"
    )
}
