//! Which runs are alive. A lease is a lock on a file, which the system releases however its holder ends.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::database::Writer;
use super::journal::RunId;

#[derive(Clone)]
pub(super) struct Leases(PathBuf);

/// A file that is locked until this is dropped.
#[derive(Debug)]
pub(super) struct Lease(pub File);

impl Leases {
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    fn path(&self, run: RunId) -> PathBuf {
        self.0.join(run.to_string())
    }

    pub fn is_live(&self, run: RunId) -> Result<bool> {
        let unknown = || format!("Can't tell whether run {run} is still going");
        let file = match File::open(self.path(run)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            file => file.with_context(unknown)?,
        };
        // Shared, so that two onlookers don't take each other for the run.
        match file.try_lock_shared() {
            Ok(()) => {
                drop(Lease(file));
                Ok(false)
            }
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(error).with_context(unknown),
        }
    }

    /// `None` if the run is alive. Leases are taken only inside a write transaction, so there a run that
    /// is seen dead stays dead.
    pub fn take(&self, _turn: &Writer, run: RunId) -> Result<Option<Lease>> {
        let path = self.path(run);
        let failed = || format!("Can't lock {}. `MIMIC_HOME` must be on a local disk", path.display());
        let file =
            File::options().write(true).create(true).truncate(false).open(&path).with_context(failed)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Lease(file))),
                Err(TryLockError::Error(error)) => return Err(error).with_context(failed),
                Err(TryLockError::WouldBlock) if self.is_live(run)? => return Ok(None),
                // Only an onlooker was in the way.
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }

    /// The live runs and the dead ones, whose files it clears away.
    pub fn sweep(&self, _turn: &Writer) -> Result<(Vec<RunId>, Vec<RunId>)> {
        let (mut live, mut dead) = (Vec::new(), Vec::new());
        for file in fs::read_dir(&self.0).with_context(|| format!("Can't read {}", self.0.display()))? {
            let Some(run) = file?.file_name().to_str().and_then(RunId::parse) else { continue };
            if self.is_live(run)? {
                live.push(run);
            } else {
                // A file that stays behind is harmless, and is tried again next time.
                let _ = fs::remove_file(self.path(run));
                dead.push(run);
            }
        }
        Ok((live, dead))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // Closing isn't enough while a child that is being spawned still shares the file.
        let _ = self.0.unlock();
    }
}
