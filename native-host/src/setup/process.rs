//! A browser and the processes it starts, ended together so that none is left behind.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::{Child, Command};

/// How long a browser gets to save its profile.
const GRACE: Duration = Duration::from_secs(5);

pub struct ProcessTree {
    leader: Child,
    id: u32,
    ended: bool,
    #[cfg(unix)]
    watchdog: Child,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        command.process_group(0);
        let leader = command.stdin(Stdio::null()).kill_on_drop(true).spawn()?;
        let id = leader.id().ok_or(io::ErrorKind::NotFound)?;
        Ok(Self {
            leader,
            id,
            ended: false,
            #[cfg(unix)]
            watchdog: system::watchdog(id)?,
        })
    }

    pub fn exit_status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.leader.try_wait()
    }

    /// Waits for the first process to exit, then ends the rest.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        let status = self.leader.wait().await?;
        self.kill();
        Ok(status)
    }

    pub async fn close(&mut self) -> io::Result<()> {
        if self.exit_status()?.is_none() {
            system::ask_to_quit(self.id);
        }
        if tokio::time::timeout(GRACE, self.leader.wait()).await.is_err() {
            self.kill();
        }
        self.wait().await.map(drop)
    }

    /// Acts only once, because the system may later give the same id to another process.
    fn kill(&mut self) {
        if std::mem::replace(&mut self.ended, true) {
            return;
        }
        // A process group keeps its id while it has members. Windows has no such thing.
        if cfg!(unix) || matches!(self.exit_status(), Ok(None)) {
            system::kill_all(self.id);
        }
        #[cfg(unix)]
        let _ = self.watchdog.start_kill();
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Errors from signals are ignored: they mean that the process is already gone.
#[cfg(unix)]
mod system {
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    use tokio::process::{Child, Command};

    /// As Ctrl-C does, which lets Chromium save recent cookies before it leaves.
    pub fn ask_to_quit(id: u32) {
        let _ = Pid::from_raw(id.cast_signed()).map(|pid| kill_process(pid, Signal::INT));
    }

    pub fn kill_all(id: u32) {
        let _ = Pid::from_raw(id.cast_signed()).map(|pid| kill_process_group(pid, Signal::KILL));
    }

    /// Ends the browser if this process is killed outright, which closes the pipe that `read` waits on.
    pub fn watchdog(id: u32) -> std::io::Result<Child> {
        Command::new("/bin/sh")
            .args(["-c", &format!("read _; kill -s TERM -- -{id}")])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
    }
}

#[cfg(windows)]
mod system {
    pub fn ask_to_quit(id: u32) {
        taskkill(id, &[]);
    }

    pub fn kill_all(id: u32) {
        taskkill(id, &["/T", "/F"]);
    }

    fn taskkill(id: u32, flags: &[&str]) {
        let _ = std::process::Command::new("taskkill").args(flags).args(["/PID", &id.to_string()]).output();
    }
}
