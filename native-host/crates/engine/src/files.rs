//! The files that a row brings down.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic_shared::output::Output;
use mimic_shared::protocol::browser::{Command, Reply};
use mimic_shared::run::Reason;
use mimic_shared::workflow::{Action, SavedFile, Step};
use tokio::time::Instant;

use super::course::Turn;
use super::folder::Folder;
use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::row::Replay;
use super::seek::{CONTROL, DRAWN};
use crate::browser::Browser;

/// How long a site may take to make a file, and to send it.
const MAKING: Duration = Duration::from_secs(3 * 60);
const SENDING: Duration = Duration::from_secs(30 * 60);

/// What the tab has downloaded during a row, and no step has claimed.
#[derive(Default)]
pub struct Downloads {
    pub begun: Vec<u32>,
    pub ended: Vec<(u32, Option<String>)>,
    pub shows_file: bool,
}

impl<B: Browser> Replay<'_, B> {
    fn folder(&self) -> Folder {
        Folder::new(self.shared.run.job().options.downloads.as_deref().unwrap_or_default())
    }

    /// Whether the row does nothing but fetch files, and the folder has them all. They are then its outputs.
    pub fn has_files(&mut self, turns: &[Turn]) -> bool {
        let (job, workflow, folder) = (self.shared.run.job(), self.workflow.clone(), self.folder());
        let steps = || turns.iter().map(|turn| &workflow.steps[turn.index]);
        let had = |step: &Step| {
            let name = &step.expect.file.as_ref()?.name;
            // A name that two rows share says nothing about either.
            let is_own = job.inputs.iter().all(|input| name.inputs().any(|named| named == input))
                && name.inputs().all(|input| self.record.contains_key(input));
            Some(folder.find(&name.show(&self.record)).filter(|_| is_own && step.each.is_none()))
        };
        let keeps = steps().any(|step| matches!(&step.action, Action::Read { reading, .. } if reading.keep));
        if !job.from_sheet || job.options.again || job.writes || keeps {
            return false;
        }
        let paths = steps().filter_map(had).collect::<Option<Vec<String>>>().unwrap_or_default();
        for (step, path) in steps().filter(|step| step.expect.file.is_some()).zip(&paths) {
            self.keep_file(step, path.clone());
        }
        !paths.is_empty()
    }

    fn keep_file(&mut self, step: &Step, path: String) {
        let earlier = self.workflow.steps[..self.place(step) - 1]
            .iter()
            .filter(|other| other.expect.file.is_some())
            .count();
        let name = if earlier == 0 { "file".to_owned() } else { format!("file {}", earlier + 1) };
        self.keep(step, &name, Output::Text(path));
    }

    pub async fn save_file(&mut self, step: &Step, file: &SavedFile) -> Outcome<()> {
        let name = file.name.show(&self.values);
        let path = if matches!(step.action, Action::Print { .. }) {
            self.tab.settle(DRAWN).await?;
            let printed = if let Ok(Reply::File { base64 }) =
                self.tab.call(Command::Print { tab: self.tab.id }).await?
            {
                STANDARD.decode(base64).ok()
            } else {
                None
            };
            let pdf = printed.ok_or_else(|| {
                Halt::new(Reason::NeedsPerson, "The browser wouldn't make a PDF of the page.")
            })?;
            self.folder().save(&name, "pdf", &mut pdf.as_slice())?
        } else {
            let download = self.await_download().await?;
            self.folder().take(download.as_ref(), &name, &file.extension)?
        };
        self.keep_file(step, path);
        Ok(())
    }

    async fn await_download(&mut self) -> Outcome<String> {
        let (began, mut patience, mut asked) = (Instant::now(), Patience::new(), false);
        while self.tab.downloads.begun.is_empty() {
            self.tab.heed_stop()?;
            if std::mem::take(&mut self.tab.downloads.shows_file) {
                asked = self.tab.call(Command::Download { tab: self.tab.id }).await?.is_ok();
            }
            let quiet = patience.quiet(self.tab, false);
            let moved_on = self.tab.documents > self.mark.documents
                || self.tab.inner_documents > self.mark.inner_documents;
            if !asked && moved_on && quiet >= DRAWN && self.tab.outlook().await?.asks_to_sign_in {
                return Err(Halt::signed_out());
            }
            let failed = self
                .tab
                .flights
                .since(self.mark.flights)
                .iter()
                .any(|flight| flight.status.is_some_and(|status| status >= 400));
            if began.elapsed() > MAKING || ((failed || self.complaint().is_some()) && quiet >= CONTROL) {
                // Unless the next row loads a page, it could be handed this one's file.
                let reason =
                    if self.shared.run.job().options.here { Reason::Interrupted } else { Reason::Timeout };
                return Err(Halt::new(reason, format!("The file didn't come.{}", self.page_says())));
            }
            self.tab.hear(Instant::now() + Duration::from_millis(50)).await?;
        }
        let id = self.tab.downloads.begun.remove(0);
        while began.elapsed() < SENDING {
            self.tab.heed_stop()?;
            if let Some((_, path)) = self.tab.downloads.ended.iter().find(|(ended, _)| *ended == id) {
                return path.clone().ok_or_else(|| Halt::new(Reason::Unreachable, "The download broke off."));
            }
            self.tab.hear(Instant::now() + Duration::from_millis(100)).await?;
        }
        Err(Halt::new(Reason::Timeout, "The download didn't finish within half an hour."))
    }
}
