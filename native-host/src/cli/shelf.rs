//! Commands about whole workflows.

use anyhow::Result;
use mimic_store::Store;

use crate::print::say;

pub fn rename(store: &Store, name: &str, new_name: &str) -> Result<()> {
    store.library().rename(name, new_name)?;
    say!("It is now \"{}\".", new_name.trim());
    Ok(())
}

pub fn duplicate(store: &Store, name: &str) -> Result<()> {
    say!(
        "The copy is \"{}\". It doesn't know which rows the original has done.",
        store.library().duplicate(name)?.name
    );
    Ok(())
}

pub fn delete(store: &Store, name: &str) -> Result<()> {
    let saved = store.library().delete(name)?;
    say!("Deleted \"{}\". `mimic restore {}` brings it back.", saved.name, saved.id);
    Ok(())
}

pub fn restore(store: &Store, name: &str) -> Result<()> {
    say!("\"{}\" is back.", store.library().restore(name)?.name);
    Ok(())
}
