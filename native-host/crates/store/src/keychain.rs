//! The system's keychain.

use anyhow::{Result, anyhow};
use keyring::{Entry, Error};

/// `MIMIC_KEYCHAIN=off` keeps Mimic out of it.
pub fn is_on() -> bool {
    std::env::var("MIMIC_KEYCHAIN").as_deref() != Ok("off")
}

/// On a thread of its own, since the keychain's client blocks on a runtime of its own.
fn with<T: Send>(account: &str, work: impl FnOnce(Entry) -> keyring::Result<T> + Send) -> Result<T> {
    let worked = std::thread::scope(|scope| scope.spawn(|| work(Entry::new("Mimic", account)?)).join());
    Ok(worked.map_err(|_| anyhow!("its client crashed"))??)
}

pub fn read(account: &str) -> Option<String> {
    with(account, |entry| entry.get_password())
        .inspect_err(|error| tracing::warn!("Can't read the keychain: {error}"))
        .ok()
}

pub fn save(account: &str, secret: &str) -> Result<()> {
    with(account, |entry| entry.set_password(secret))
}

pub fn forget(account: &str) -> Result<()> {
    with(account, |entry| match entry.delete_credential() {
        Err(Error::NoEntry) => Ok(()),
        removed => removed,
    })
}
