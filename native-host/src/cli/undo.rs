//! `mimic undo`.

use std::io::IsTerminal;

use anyhow::{Result, ensure};
use mimic_shared::protocol::library::UndoRow;
use mimic_shared::protocol::panel::Call;
use mimic_shared::text::clip;
use mimic_store::Store;
use mimic_store::home::Home;

use super::Ending;
use super::arguments::Output;
use super::hosts::Choice;
use super::run::{Follower, check_results};
use crate::host::undo;
use crate::print::{self, counted};

pub async fn undo(
    home: &Home,
    choice: &Choice,
    run: String,
    dry_run: bool,
    yes: bool,
    output: &Output,
) -> Result<Ending> {
    let store = Store::open(home)?;
    check_results(output, &store.runs().job(&run)?)?;
    let job = undo::job(&store, &run, dry_run)?;
    let plan = undo::plan(&job);
    let possible = plan.iter().filter(|row| row.is_possible).count();
    // Standard output is for the events alone.
    let tell = if output.json { print::aside } else { print::line };
    for UndoRow { line, label, is_possible, effect } in &plan {
        tell(&format!(
            "line {line:<4} {}: {}{effect}",
            clip(label, 60),
            if *is_possible { "" } else { "Can't be undone. " }
        ));
    }
    tell(&format!("{} can be undone, and {} can't.\n", counted(possible, "row"), plan.len() - possible));
    if possible > 0 && !(yes || dry_run || output.json) && std::io::stdin().is_terminal() {
        print::aside("Put these values back? Type yes or no.");
        let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
        ensure!(matches!(&*answer.trim().to_lowercase(), "y" | "yes"), "Nothing was undone.");
    }
    let host = choice.connect(home).await?;
    Ok(Follower::new(&store, &job, output.json).follow(host, Call::Undo { run, dry_run }).await?.end(output))
}
