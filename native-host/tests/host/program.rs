//! The `mimic` program in a home of a test's own.

use std::path::Path;
use std::process::{Command, Output, Stdio};

/// Without the developer's own key or secrets. Relative paths are in the home.
pub fn mimic(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mimic"));
    for (name, _) in std::env::vars_os() {
        if ["ANTHROPIC_", "MIMIC_", "SENTRY_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            command.env_remove(name);
        }
    }
    command.args(arguments).env("MIMIC_HOME", home).env("MIMIC_KEYCHAIN", "off").current_dir(home);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Standard output of a command that must succeed.
pub fn printed(home: &Path, arguments: &[&str]) -> String {
    let output = mimic(home, arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Standard error of a command that must be refused.
pub fn refusal(home: &Path, arguments: &[&str]) -> String {
    refused(mimic(home, arguments).output().unwrap())
}

pub fn refused(output: Output) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(2), &[][..]), "{message}");
    message
}

pub fn json(home: &Path, arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&printed(home, &[arguments, &["--json"]].concat())).unwrap()
}
