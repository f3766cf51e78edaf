//! The files that a row brings down.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic_shared::output::Output;
use mimic_shared::protocol::browser::{Command, Reply};
use mimic_shared::run::Need;
use mimic_shared::workflow::{Action, SavedFile, Step};

use super::folder::Folder;
use crate::browser::Browser;
use crate::page::network_log::Exchange;
use crate::page::wait::{self, Wait, Wake};
use crate::row::Row;
use crate::row::turns::Turn;
use crate::stop::{Interrupted, NeedsPerson, Result, Timeout, Unreachable};
use crate::timeouts;

fn folder<B>(row: &Row<'_, B>) -> Folder {
    Folder::new(row.run.options().downloads.as_deref().unwrap_or_default())
}

/// Whether the row does nothing but fetch files, and the folder has them all. They are then its outputs.
pub fn are_all_there<B>(row: &mut Row<'_, B>, turns: &[Turn]) -> bool {
    let (job, workflow, folder) = (row.run.job(), row.plan.workflow().clone(), folder(row));
    let steps = || turns.iter().map(|turn| &workflow.steps[turn.index]);
    if !job.from_sheet || job.options.again || job.writes || steps().any(Step::keeps_value) {
        return false;
    }
    let had = |step: &Step| {
        let (name, record) = (&step.expect.file.as_ref()?.name, row.plan.record());
        // A name that two rows share says nothing about either.
        let is_own = job.inputs.iter().all(|input| name.inputs().any(|named| named == input))
            && name.inputs().all(|input| record.contains_key(input));
        Some(folder.find(&name.show(record)).filter(|_| is_own && step.each.is_none()))
    };
    let paths = steps().filter_map(had).collect::<Option<Vec<String>>>().unwrap_or_default();
    for (step, path) in steps().filter(|step| step.expect.file.is_some()).zip(&paths) {
        keep(row, step, path.clone());
    }
    !paths.is_empty()
}

fn keep<B>(row: &mut Row<'_, B>, step: &Step, path: String) {
    let earlier = row.plan.earlier(step).iter().filter(|other| other.expect.file.is_some()).count();
    let name = if earlier == 0 { "file".to_owned() } else { format!("file {}", earlier + 1) };
    row.keep(step, &name, Output::Text(path));
}

pub async fn save<B: Browser>(row: &mut Row<'_, B>, step: &Step, file: &SavedFile) -> Result<()> {
    let name = file.name.show(row.plan.values());
    let path = if matches!(step.action, Action::Print { .. }) {
        wait::for_rest(row.tab, timeouts::RENDER).await?;
        let Ok(Reply::File { base64 }) = row.tab.call(Command::Print { tab: row.tab.id() }).await? else {
            return Err(NeedsPerson::NoPdf.into());
        };
        folder(row).save(
            &name,
            "pdf",
            &mut STANDARD.decode(base64).map_err(|_| NeedsPerson::NoPdf)?.as_slice(),
        )?
    } else {
        let download = await_download(row).await?;
        folder(row).take(download.as_ref(), &name, &file.extension)?
    };
    keep(row, step, path);
    Ok(())
}

async fn await_download<B: Browser>(row: &mut Row<'_, B>) -> Result<String> {
    let (mut wait, mut has_asked) = (Wait::new(), false);
    while row.tab.downloads.begun.is_empty() {
        if std::mem::take(&mut row.tab.downloads.shows_file) {
            has_asked = row.tab.call(Command::Download { tab: row.tab.id() }).await?.is_ok();
        }
        let quiet = wait.quiet(row.tab, false);
        let has_moved_on = !has_asked && row.tab.has_any_loaded_since(row.mark());
        if has_moved_on && quiet >= timeouts::RENDER && row.tab.status().await?.asks_to_sign_in {
            return Err(NeedsPerson::Barrier(Need::SignIn).into());
        }
        let has_failed = row.tab.requests(row.mark()).any(Exchange::has_failed) || row.complaint().is_some();
        if wait.elapsed() > timeouts::MAKE_FILE || (has_failed && quiet >= timeouts::FIND_CONTROL) {
            let says = row.page_says();
            return Err(if row.run.options().here {
                Interrupted::NoFile(says).into()
            } else {
                Timeout::NoFile(says).into()
            });
        }
        wait.pause(row.tab, Wake::Event).await?;
    }
    let id = row.tab.downloads.begun.remove(0);
    while wait.elapsed() < timeouts::SEND_FILE {
        if let Some((_, path)) = row.tab.downloads.ended.iter().find(|(ended, _)| *ended == id) {
            return Ok(path.clone().ok_or(Unreachable::Download)?);
        }
        wait.pause(row.tab, Wake::Event).await?;
    }
    Err(Timeout::Download.into())
}
