//! `mimic recompile`: offers what this release makes of a workflow's source. Nothing changes until it is accepted.

use anyhow::{Context, Result, anyhow};
use mimic_compile::{diff, source};
use mimic_shared::export::Change;
use mimic_store::Store;
use serde_json::json;

use super::arguments::Named;
use super::library::{print_repairs, version_in_use};
use crate::host::{edit, review};
use crate::print::{self, say};

pub fn recompile(store: &Store, Named { name, json }: &Named, accept: bool) -> Result<()> {
    let saved = store.library().get(name)?;
    let (name, head) = (&saved.name, &saved.version.workflow);
    let offer = source::compile(&store.library().source(&saved.id)?)
        .map_err(|problem| {
            anyhow!("{problem:#} \"{name}\" stays as it is. To bring it up to date, teach it again.")
        })?
        .with_context(|| {
            format!("Mimic has no demonstration of \"{name}\" to compile. Teach it again, and it keeps one.")
        })?;
    let (differs, steps, other) = (offer != *head, diff::between(head, &offer), diff::unspoken(head, &offer));
    let accepted = accept && differs;
    if accepted {
        store.library().change(&saved, &edit::reason(&Change::Recompile), &Change::Recompile, offer, None)?;
    }
    if *json {
        print::json(&json!({ "differs": differs, "accepted": accepted, "diff": steps, "other": other }));
    } else if differs {
        say!("Compiled again, \"{name}\" differs in this:");
        print_repairs(&[], &steps);
        for difference in &other {
            say!("     {difference}");
        }
        if accepted {
            let version = version_in_use(&review::of(store, &saved.id)?);
            say!("It is now at version {version}. Try one row first. `mimic rollback` goes back.");
        } else {
            say!("Nothing has changed yet. To use it, run this again with --accept.");
        }
    } else {
        say!("\"{name}\" is up to date: compiling it again gives the same workflow.");
    }
    Ok(())
}
