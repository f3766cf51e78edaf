//! Where an API key is kept: in the system's keychain, or else in a file that only the user can read.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use mimic_judge::route;
use mimic_store::home::Home;
use mimic_store::keychain;
use secrecy::{ExposeSecret, SecretString};

use super::access::is_well_formed;

/// Stands in the file when the keychain has the key. A home without a key so never makes the keychain ask to be unlocked.
const IN_KEYCHAIN: &str = "in the keychain";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kept {
    InKeychain,
    InFile,
}

/// The key of one home for one service. Another endpoint never gets it.
pub struct Keys {
    home: Home,
    file: String,
    uses_keychain: bool,
}

impl Keys {
    /// An empty `endpoint` is Claude's. `MIMIC_KEYCHAIN=off` keeps the keychain out of it.
    pub fn of(home: &Home, endpoint: &str) -> Self {
        let origin = mimic_shared::request::split_url(endpoint).0;
        let file = if endpoint.is_empty() {
            "anthropic-api-key".to_owned()
        } else {
            format!("api-key-{}", route::digest(origin))
        };
        Self { home: home.clone(), file, uses_keychain: keychain::is_on() }
    }

    pub fn without_keychain(self) -> Self {
        Self { uses_keychain: false, ..self }
    }

    fn path(&self) -> PathBuf {
        self.home.path().join(&self.file)
    }

    fn account(&self) -> Option<String> {
        self.uses_keychain.then(|| self.path().display().to_string())
    }

    pub fn kept(&self) -> Option<Kept> {
        std::fs::read_to_string(self.path())
            .ok()
            .map(|text| if text == IN_KEYCHAIN { Kept::InKeychain } else { Kept::InFile })
    }

    pub fn read(&self) -> Option<SecretString> {
        match self.kept()? {
            Kept::InKeychain => keychain::read(&self.account()?),
            Kept::InFile => std::fs::read_to_string(self.path()).ok(),
        }
        .map(Into::into)
    }

    pub fn save(&self, key: &SecretString) -> Result<Kept> {
        let key = key.expose_secret().trim();
        ensure!(
            is_well_formed(key),
            "That doesn't look like an API key. Copy the whole key again, with no spaces."
        );
        let is_stored = self.account().is_some_and(|account| keychain::save(&account, key).is_ok());
        self.home
            .save_private(&self.file, if is_stored { IN_KEYCHAIN } else { key }.as_bytes())
            .context("Can't save the API key")?;
        Ok(if is_stored { Kept::InKeychain } else { Kept::InFile })
    }

    /// Removes the key, if there is one.
    pub fn forget(&self) -> Result<()> {
        if let (Some(Kept::InKeychain), Some(account)) = (self.kept(), self.account()) {
            keychain::forget(&account).context("Can't remove the API key from the keychain")?;
        }
        match std::fs::remove_file(self.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => {
                removed.with_context(|| format!("Can't remove the API key in {}", self.path().display()))
            }
        }
    }
}
