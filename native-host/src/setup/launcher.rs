//! The script that an installed browser starts as Mimic's host.
//!
//! A browser started from the desktop has none of the shell's variables, so the script supplies
//! `MIMIC_HOME`. A browser that Mimic launched brings its own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mimic_store::home::Home;

use super::browsers::System;
use super::{LAUNCH_VARIABLE, write_atomically};

pub fn folder(home: &Home) -> PathBuf {
    home.path().join("launcher")
}

pub fn path(home: &Home) -> PathBuf {
    folder(home).join(if cfg!(windows) { "mimic-host.bat" } else { "mimic-host" })
}

pub fn write(home: &Home, program: &Path) -> Result<PathBuf> {
    let path = path(home);
    write_atomically(&path, script(System::CURRENT, text(home.path())?, text(program)?).as_bytes())?;
    #[cfg(unix)]
    std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(path)
}

/// The program that this home's script starts.
pub fn program(home: &Home) -> Option<PathBuf> {
    program_in(System::CURRENT, &std::fs::read_to_string(path(home)).ok()?).map(PathBuf::from)
}

fn text(path: &Path) -> Result<&str> {
    path.to_str().with_context(|| format!("Browsers can't use {}: the name is not Unicode.", path.display()))
}

fn script(system: System, home: &str, program: &str) -> String {
    if system == System::Windows {
        let [home, program] = [home, program].map(|path| path.replace('%', "%%"));
        // `chcp` makes the paths UTF-8, and must not swallow the browser's first message.
        format!(
            "@echo off\r\nchcp 65001 >nul <nul\r\n\
             if not defined {LAUNCH_VARIABLE} set \"MIMIC_HOME={home}\"\r\n\"{program}\" %*\r\n"
        )
    } else {
        let [home, program] = [home, program].map(|path| path.replace('\'', r"'\''"));
        format!(
            "#!/bin/sh\n[ -n \"${LAUNCH_VARIABLE}\" ] || export MIMIC_HOME='{home}'\nexec '{program}' \
             \"$@\"\n"
        )
    }
}

fn program_in(system: System, script: &str) -> Option<String> {
    let last = script.lines().last()?;
    Some(if system == System::Windows {
        last.strip_prefix('"')?.strip_suffix("\" %*")?.replace("%%", "%")
    } else {
        last.strip_prefix("exec '")?.strip_suffix("' \"$@\"")?.replace(r"'\''", "'")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const AWKWARD: &str = "Zoë's 100% $HOME & co";

    #[test]
    fn the_program_can_be_read_back_on_every_system() {
        for system in [System::Linux, System::MacOs, System::Windows] {
            assert_eq!(program_in(system, &script(system, "home", AWKWARD)).as_deref(), Some(AWKWARD));
        }
    }

    #[cfg(unix)]
    #[test]
    fn the_host_gets_its_home_and_arguments_without_shell_exports() {
        let output = std::process::Command::new("/bin/sh")
            .args(["-c", &script(System::Linux, AWKWARD, "/usr/bin/printenv"), "launcher", "MIMIC_HOME"])
            .env_clear()
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), AWKWARD);
    }
}
