//! `mimic key`. The key is never an argument, which the shell's history and other users could read.

use std::io::{IsTerminal, Read};

use anyhow::{Context, Result, ensure};

use super::arguments::Key;
use super::print::say;
use crate::home::Home;
use crate::model::{Access, forget_key, save_key};

const LONGEST_KEY: usize = 4096;

pub fn key(home: &Home, action: Key) -> Result<()> {
    match action {
        Key::Set => {
            let key = read_key().context("Can't read the key")?;
            ensure!(key.len() <= LONGEST_KEY, "That is too long to be an API key. Give the key alone.");
            save_key(home, key.into())?;
            say!("Saved the key, in a file that only you can read.");
        }
        Key::Forget => {
            forget_key(home)?;
            say!("No key is saved now.");
        }
    }
    if Access::from_env().is_some() {
        say!("ANTHROPIC_API_KEY is set in this shell, so commands from here use that.");
    }
    Ok(())
}

fn read_key() -> std::io::Result<String> {
    if std::io::stdin().is_terminal() {
        return rpassword::prompt_password("Paste your Claude API key (it won't show): ");
    }
    std::io::read_to_string(std::io::stdin().take(LONGEST_KEY as u64 + 1))
}
