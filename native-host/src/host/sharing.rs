//! The shared folder, for the panel, the command line and runs.

use std::path::Path;

use anyhow::{Context, Result};
use mimic_shared::protocol::panel::{Answer, Share};
use mimic_store::{SharedFolder, Store};

/// Gives what there is to say.
pub fn carry_out(store: &Store, share: Share) -> Result<Vec<String>> {
    let chosen = || SharedFolder::chosen(store)?.context("Name the shared folder first. Use `--folder`.");
    Ok(match share {
        Share::Look => Vec::new(),
        Share::Use { folder } => {
            SharedFolder::choose(store, Path::new(&folder), false).map(|_| Vec::new())?
        }
        Share::Sync { folder } => {
            let folder = SharedFolder::choose(store, Path::new(&folder), true)?;
            let mut said = folder.sync()?;
            said.push(format!(
                "Synced with {}. Every run now does so before it starts and after it ends.",
                folder.path().display()
            ));
            said
        }
        Share::StopSyncing => {
            SharedFolder::stop_syncing(store).map(|()| vec!["Runs no longer sync.".to_owned()])?
        }
        Share::Publish { workflow } => {
            vec![format!(
                "Published \"{}\", without its demonstrations and finished rows.",
                chosen()?.publish(&workflow)?
            )]
        }
        Share::Fork { workflow } => vec![chosen()?.fork(&workflow)?],
        Share::Update { workflow } => vec![chosen()?.update(&workflow)?],
    })
}

pub fn answer(store: &Store, mut share: Share) -> Result<Answer> {
    if let Share::Use { folder } | Share::Sync { folder } = &mut share {
        *folder =
            super::source::whole_path(folder).context("Give the folder's whole path.")?.display().to_string();
    }
    let (mut messages, folder) = (carry_out(store, share)?, SharedFolder::chosen(store)?);
    let listed = folder.as_ref().map(SharedFolder::published).transpose();
    let (published, unread) =
        listed.unwrap_or_else(|error| Some((Vec::new(), vec![error.to_string()]))).unwrap_or_default();
    messages.extend(unread);
    let syncs = folder.as_ref().is_some_and(SharedFolder::syncs);
    Ok(Answer::Shared {
        folder: folder.map(|folder| folder.path().display().to_string()),
        syncs,
        published,
        messages,
    })
}

/// Exchanges one workflow with the folder, if runs sync. Gives what the run should say about that.
pub fn sync_for_run(store: &Store, name_or_id: &str) -> Result<Vec<String>> {
    let Some(folder) = SharedFolder::chosen(store)?.filter(SharedFolder::syncs) else {
        return Ok(Vec::new());
    };
    folder.sync_for_run(&store.library().get(name_or_id)?.id)
}

/// Without the folder, a run can't know which rows the other computers have done.
pub fn sync_before_run(store: &Store, name_or_id: &str) -> Result<Vec<String>> {
    let writes = store.library().get(name_or_id)?.version.workflow.writes();
    match sync_for_run(store, name_or_id) {
        Err(error) if writes => anyhow::bail!(
            "{error:#} Until then Mimic can't tell which rows your other computers have done. To run without them, stop \
             syncing: `mimic sync --off`."
        ),
        synced => Ok(synced.unwrap_or_else(|error| vec![format!("{error:#}")])),
    }
}

/// A person's word on rows is news for the other computers too.
pub fn share_verdict(store: &Store, run: &str) -> Result<()> {
    let Some(workflow) = store.library().find(&store.runs().job(run)?.workflow)? else { return Ok(()) };
    sync_for_run(store, &workflow.id)
        .map(drop)
        .context("That is noted here, but your other computers haven't heard of it yet")
}
