//! `mimic sync` and `mimic team`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use mimic_shared::protocol::library::Published;
use mimic_shared::protocol::panel::Share;
use mimic_store::{SharedFolder, Store};

use super::arguments::Json;
use crate::host::sharing::carry_out;
use crate::print::{self, say};

#[derive(Args)]
pub struct SyncArguments {
    /// Any folder that your computers share, such as a cloud drive. By default the last one
    folder: Option<PathBuf>,
    /// Stop syncing around runs
    #[arg(long, conflicts_with = "folder")]
    off: bool,
}

#[derive(Args)]
pub struct Team {
    /// The shared folder. By default the last one
    #[arg(long, global = true, value_name = "FOLDER")]
    folder: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List what has been published, with what an update would change
    List(Json),
    /// Publish a workflow, or its later changes, without demonstrations or finished rows
    Publish { name: String },
    /// Make a published workflow your own
    Fork { name: String },
    /// Merge a published workflow's later changes into your fork of it
    Update { name: String },
}

fn share(store: &Store, share: Share) -> Result<()> {
    carry_out(store, share).map(|said| said.iter().for_each(|message| print::line(message)))
}

pub fn sync(store: &Store, SyncArguments { folder, off }: SyncArguments) -> Result<()> {
    if off {
        return share(store, Share::StopSyncing);
    }
    let last = SharedFolder::chosen(store)?.map(|folder| folder.path().to_owned());
    let folder = folder.or(last).context("Name the folder that your computers share.")?;
    share(store, Share::Sync { folder: folder.display().to_string() })
}

pub fn team(store: &Store, Team { folder, command }: Team) -> Result<()> {
    folder
        .into_iter()
        .try_for_each(|folder| share(store, Share::Use { folder: folder.display().to_string() }))?;
    match command {
        Command::List(format) => list(store, format),
        Command::Publish { name } => share(store, Share::Publish { workflow: name }),
        Command::Fork { name } => share(store, Share::Fork { workflow: name }),
        Command::Update { name } => share(store, Share::Update { workflow: name }),
    }
}

fn list(store: &Store, format: Json) -> Result<()> {
    let folder = SharedFolder::chosen(store)?.context("Name the shared folder first, with --folder.")?;
    let (published, unread) = folder.published()?;
    print::aside(&unread.join("\n"));
    if format.json {
        print::json(&published);
        return Ok(());
    }
    if published.is_empty() {
        say!("Nothing has been published in {}.", folder.path().display());
    }
    for Published { id, name, updated, yours, has_update, arrival, .. } in published {
        say!("\"{name}\" ({id}), changed {}", print::local_time(&updated));
        say!(
            "     {} {}",
            if arrival.writes { "May change things on" } else { "May open" },
            arrival.sites.join(", ")
        );
        if let Some(yours) = yours {
            say!(
                "     You have it as \"{yours}\"{}.",
                if has_update { ", and there is an update" } else { "" }
            );
            super::library::print_repairs(&[], &arrival.diff);
        }
    }
    Ok(())
}
