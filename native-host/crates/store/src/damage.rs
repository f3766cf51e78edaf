//! Telling a damaged database from other trouble. redb trusts the pages that it reads, and may panic on a bad one.

use std::cell::Cell;
use std::io::ErrorKind;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::Result;
use redb::{CommitError, DatabaseError, StorageError, TableError, TransactionError};

#[derive(Debug, thiserror::Error)]
#[error(
    "Mimic's database can't be used. It is damaged ({0}). Run `mimic rescue`, which copies what is readable to a \
     new one, keeps the damaged file, and says what was lost."
)]
pub(super) struct Damaged(pub String);

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    static REDB_PANICKED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and turns redb's panics and its reports of corruption into [`Damaged`]. Any other panic is a bug of
/// Mimic's own, and stays one.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    hush_redb();
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    match outcome {
        Ok(Err(error)) if is_corruption(&error) => {
            Err(Damaged("it isn't as Mimic left it".to_owned()).into())
        }
        Ok(result) => result,
        Err(_) if REDB_PANICKED.take() => Err(Damaged("a page of it makes no sense".to_owned()).into()),
        Err(bug) => panic::resume_unwind(bug),
    }
}

/// Only a hook learns where a panic came from, and only a hook can keep it off the terminal.
fn hush_redb() {
    static INSTALL: Once = Once::new();
    // A hook can't be changed by a thread that is unwinding.
    if std::thread::panicking() {
        return;
    }
    INSTALL.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let is_in_redb = info.location().is_some_and(|place| place.file().contains("redb"));
            if IS_GUARDED.get() && is_in_redb { REDB_PANICKED.set(true) } else { usual(info) }
        }));
    });
}

fn is_corruption(error: &anyhow::Error) -> bool {
    macro_rules! inside {
        ($($wrapper:ident),+) => {
            error.downcast_ref::<StorageError>()$(.or_else(|| match error.downcast_ref()? {
                $wrapper::Storage(error) => Some(error),
                _ => None,
            }))+
        };
    }
    match inside!(DatabaseError, TransactionError, TableError, CommitError) {
        Some(StorageError::Corrupted(_) | StorageError::LockPoisoned(_)) => true,
        Some(StorageError::Io(error)) => {
            matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::UnexpectedEof)
        }
        _ => false,
    }
}
