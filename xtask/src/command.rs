//! Starting other programs, with errors that say which one failed.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::{root, target};

/// A command that runs in the root of the checkout.
pub fn program(name: impl AsRef<OsStr>) -> Command {
    // `which` also finds npm's `.cmd` scripts on Windows.
    let mut command = which::which(&name).map_or_else(|_| Command::new(&name), Command::new);
    command.current_dir(root());
    // `cargo run` describes xtask in these. Build scripts that watch them would be rerun on every
    // switch between plain `cargo` and `cargo xtask`.
    remove_variables(&mut command, "CARGO_PKG_");
    remove_variables(&mut command, "CARGO_MANIFEST_");
    command
}

pub fn cargo() -> Command {
    let mut command = program("cargo");
    command.env("CARGO_TARGET_DIR", target());
    command
}

/// A program from `node_modules`.
pub fn npm_tool(name: &str) -> Command {
    program(root().join("node_modules").join(".bin").join(name))
}

fn remove_variables(command: &mut Command, prefix: &str) {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(prefix)) {
        command.env_remove(name);
    }
}

pub fn announce(step: &str) {
    // A build that runs alongside may have its progress bar on this line.
    let clear_line = if cfg!(unix) && io::stderr().is_terminal() { "\r\x1b[K" } else { "" };
    eprintln!("{clear_line}==> {step}");
}

/// Does both at once, and waits for both even if one fails.
pub fn alongside<T: Send>(
    first: impl FnOnce() -> Result<T> + Send,
    second: impl FnOnce() -> Result<()>,
) -> Result<T> {
    std::thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        let first = first.join().expect("a build step panicked")?;
        second.map(|()| first)
    })
}

pub trait Run {
    /// Runs to the end, and fails if the program does.
    fn run(&mut self) -> Result<()>;
    /// Like `run`, with only the processor time that nothing else wants, where the system has `nice`.
    fn run_when_idle(&mut self) -> Result<()>;
    /// Like `run`, for downloads, which hang rather than fail behind some firewalls.
    fn run_within(&mut self, limit: Duration) -> Result<()>;
    /// What the program prints, or `None` if it is missing or fails.
    fn answer(&mut self) -> Option<String>;
    /// Keeps a test or benchmark from spending the developer's API credit.
    fn without_api_key(&mut self) -> &mut Self;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("Can't start `{}`", describe(self)))?;
        require_success(self, status)
    }

    fn run_when_idle(&mut self) -> Result<()> {
        if !cfg!(unix) {
            return self.run();
        }
        let mut nice = program("nice");
        nice.args(["-n", "19"]).arg(self.get_program()).args(self.get_args());
        for (name, value) in self.get_envs() {
            match value {
                Some(value) => nice.env(name, value),
                None => nice.env_remove(name),
            };
        }
        require_success(self, nice.status().context("Can't start `nice`")?)
    }

    fn run_within(&mut self, limit: Duration) -> Result<()> {
        let mut child = self.spawn().with_context(|| format!("Can't start `{}`", describe(self)))?;
        let started = Instant::now();
        while started.elapsed() < limit {
            if let Some(status) = child.try_wait()? {
                return require_success(self, status);
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        child.kill()?;
        child.wait()?;
        bail!("`{}` did not finish in {} seconds", describe(self), limit.as_secs())
    }

    fn answer(&mut self) -> Option<String> {
        let output = self.stderr(Stdio::null()).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn without_api_key(&mut self) -> &mut Self {
        remove_variables(self, "ANTHROPIC_");
        self
    }
}

fn require_success(command: &Command, status: ExitStatus) -> Result<()> {
    ensure!(status.success(), "`{}` failed ({status})", describe(command));
    Ok(())
}

fn describe(command: &Command) -> String {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words = std::iter::once(name).chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}
