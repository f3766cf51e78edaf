//! Finds a browser that loads an extension from its command line.
//!
//! Branded Chrome 137+ ignores `--load-extension`, so it is never searched for.
//! `xtask` compiles this file too, which is why it uses nothing else from the crate.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The browser named by `MIMIC_BROWSER`, else an installed Chromium that can reach a native host.
pub fn find() -> Result<Option<PathBuf>> {
    if let Some(named) = std::env::var_os("MIMIC_BROWSER").filter(|named| !named.is_empty()) {
        let program = which::which(&named).ok().with_context(|| {
            format!(
                "MIMIC_BROWSER is {}, which is not a program. Set it to Chromium's full path, or unset it.",
                named.display()
            )
        })?;
        return Ok(Some(std::path::absolute(program)?));
    }
    let mut places = vec![PathBuf::from("chromium"), PathBuf::from("chromium-browser")];
    if cfg!(target_os = "macos") {
        let program = "Applications/Chromium.app/Contents/MacOS/Chromium";
        places.push(Path::new("/").join(program));
        places.extend(std::env::home_dir().map(|home| home.join(program)));
    } else if cfg!(windows) {
        let roots = ["LOCALAPPDATA", "ProgramFiles"].into_iter().filter_map(std::env::var_os);
        places.extend(roots.map(|root| Path::new(&root).join(r"Chromium\Application\chrome.exe")));
    }
    Ok(places.iter().filter_map(|place| which::which(place).ok()).find(|program| !is_snap(program)))
}

/// A Snap is a link to the `snap` program or, on Ubuntu, a short script that starts such a link.
pub fn is_snap(program: &Path) -> bool {
    if program.canonicalize().is_ok_and(|real| real.ends_with("snap") || real.starts_with("/snap")) {
        return true;
    }
    let mut start = String::new();
    std::fs::File::open(program).and_then(|file| file.take(8192).read_to_string(&mut start)).is_ok()
        && start.contains("/snap/bin/")
}
