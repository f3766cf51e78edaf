//! Making a profile folder ready for a browser that Mimic launches.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use mimic_store::home::{Home, create_private_folder};

use super::browsers::{Account, CHROME, CHROMIUM, System};
use super::registration::Registration;
use super::{extension_version, remove, this_program, write_atomically};

/// Returns a lock to hold for as long as the browser runs.
pub fn prepare(home: &Home, profile: &Path) -> Result<File> {
    let lock = claim(profile)?;
    register_host(home, profile)?;
    forget_other_builds(profile, &extension_version().unwrap_or_default())?;
    Ok(lock)
}

/// Chromium doesn't start the service worker of a build that the profile ran before the last one.
/// Only the workers' code is dropped: sites register theirs again, and keep their data.
pub fn forget_other_builds(profile: &Path, version: &str) -> Result<()> {
    let marker = profile.join("mimic.version");
    if fs::read_to_string(&marker).is_ok_and(|last| last != version) {
        for part in ["Database", "ScriptCache"] {
            remove(&profile.join("Default/Service Worker").join(part))?;
        }
    }
    write_atomically(&marker, version.as_bytes())
}

/// A second browser on one profile would hand its pages to the first, and exit without a word.
fn claim(profile: &Path) -> Result<File> {
    create_private_folder(profile)?;
    let lock = File::create(profile.join("mimic.lock"))
        .with_context(|| format!("Can't write in {}", profile.display()))?;
    ensure!(
        !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) && !is_open_in_a_browser(profile),
        "The profile {} is in use. Close the browser that has it open, or choose another with --profile.",
        profile.display()
    );
    Ok(lock)
}

fn register_host(home: &Home, profile: &Path) -> Result<()> {
    let program = this_program()?;
    if System::CURRENT != System::Windows {
        return Registration::in_profile(profile).write(home, &program);
    }
    // Windows browsers read only the registry. A working installation there serves this browser too.
    let account = Account::current()?;
    let places = [&CHROMIUM, &CHROME].into_iter().flat_map(|browser| account.registrations(browser));
    places.filter(|place| place.program().is_err()).try_for_each(|place| place.write(home, &program))
}

#[cfg(unix)]
fn is_open_in_a_browser(profile: &Path) -> bool {
    // The link outlives a crash, but then nothing listens behind it.
    fs::read_link(profile.join("SingletonSocket")).and_then(std::os::unix::net::UnixStream::connect).is_ok()
}

#[cfg(windows)]
fn is_open_in_a_browser(profile: &Path) -> bool {
    let lock = profile.join("lockfile");
    lock.exists() && File::options().write(true).open(lock).is_err()
}
