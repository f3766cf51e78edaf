//! `mimic key`. The key is never an argument, which the shell's history and other users could read.

use std::io::{IsTerminal, Read};

use anyhow::{Context, Result, ensure};
use mimic_model::{Access, Kept, Keys};
use mimic_store::home::Home;

use super::arguments::Key;
use crate::print::say;

const LONGEST_KEY: usize = 4096;

pub fn key(home: &Home, action: Key) -> Result<()> {
    let endpoint = crate::settings::load(home)?.endpoint;
    let keys = Keys::of(home, &endpoint);
    match action {
        Key::Set => {
            let key = read_key().context("Can't read the key")?;
            ensure!(key.len() <= LONGEST_KEY, "That is too long to be an API key. Give the key alone.");
            let place = match keys.save(&key.into())? {
                Kept::InKeychain => "the system's keychain",
                Kept::InFile => "a file that only you can read",
            };
            say!("Saved the key for {}, in {place}.", if endpoint.is_empty() { "Claude" } else { &endpoint });
        }
        Key::Forget => {
            keys.forget()?;
            say!("No key is saved now.");
        }
    }
    if Access::from_env().is_some() && endpoint.is_empty() {
        say!("ANTHROPIC_API_KEY is set in this shell, so commands from here use that.");
    }
    Ok(())
}

fn read_key() -> std::io::Result<String> {
    if std::io::stdin().is_terminal() {
        return rpassword::prompt_password("Paste your API key (it won't show): ");
    }
    std::io::read_to_string(std::io::stdin().take(LONGEST_KEY as u64 + 1))
}
