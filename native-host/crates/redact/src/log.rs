//! The log, which knows the secrets of the run that is going.

use std::io::Write;
use std::sync::{Arc, PoisonError, RwLock};

use super::Redactor;

static CURRENT: RwLock<Option<Arc<Redactor>>> = RwLock::new(None);

pub fn use_redactor(redactor: Option<Arc<Redactor>>) {
    *CURRENT.write().unwrap_or_else(PoisonError::into_inner) = redactor;
}

/// Standard error. Each write is a whole line of the log.
pub struct Log;

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
        let redactor = CURRENT.read().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_default();
        std::io::stderr()
            .write_all(redactor.text(&String::from_utf8_lossy(line)).as_bytes())
            .map(|()| line.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        std::io::stderr().flush()
    }
}
