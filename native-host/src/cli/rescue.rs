//! `mimic rescue`.

use anyhow::Result;
use mimic_store::home::Home;
use mimic_store::{Rescued, Store};

use super::Ending;
use crate::print::{self, say};

pub fn rescue(home: &Home) -> Result<Ending> {
    let Some(Rescued { kept, lost, on_hold }) = Store::rescue(home)? else {
        say!("The database isn't damaged, so there is nothing to rescue.");
        return Ok(Ending::Fine);
    };
    say!("Mimic has a new database with all that could be read. The damaged one is now {}.", kept.display());
    if lost.is_empty() {
        say!("Nothing was lost.");
    }
    for sentence in &lost {
        print::line(sentence);
    }
    for name in on_hold {
        say!(
            "Mimic may have forgotten finished rows of \"{name}\", so it won't run for now. Take the rows that the \
             site already has out of your sheets, then run `mimic rescue --checked \"{name}\"`."
        );
    }
    Ok(Ending::trouble_if(!lost.is_empty()))
}

pub fn mark_checked(store: &Store, name: &str) -> Result<()> {
    store.mark_checked(name)?;
    say!("\"{name}\" can run again. It does every row that it doesn't know to be done.");
    Ok(())
}
