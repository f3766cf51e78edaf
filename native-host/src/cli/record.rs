//! `mimic record`.

use anyhow::{Result, bail};
use mimic_shared::protocol::panel::{Activity, Answer, Call};
use serde_json::json;

use super::arguments::Record;
use super::hosts::Choice;
use super::print::{self, say};
use super::{files, library};
use crate::home::Home;

pub async fn record(home: &Home, choice: &Choice, action: Record) -> Result<()> {
    let recorder = || choice.connect_preferring(home, |now| matches!(now, Activity::Recording { .. }));
    match action {
        Record::Start => {
            choice.connect(home).await?.call(Call::RecordStart).await?;
            say!(
                "Recording. Do the task once in the active tab, then run `mimic record stop NAME --rows FILE`."
            );
        }
        Record::Cancel => {
            recorder().await?.call(Call::RecordCancel).await?;
            say!("Discarded the recording.");
        }
        Record::Stop { workflow, rows, check } => {
            let sheet = rows.as_deref().map(files::sheet).transpose()?.map(|(_, upload)| upload);
            let answer =
                recorder().await?.call(Call::RecordStop { name: workflow.name, sheet, check }).await?;
            print_saved(answer, workflow.json)?;
        }
    }
    Ok(())
}

pub fn print_saved(answer: Answer, as_json: bool) -> Result<()> {
    let Answer::Saved { workflow, messages } = answer else { bail!("The host didn't say what it saved.") };
    if as_json {
        print::json(&json!({ "workflow": workflow, "messages": messages }));
        return Ok(());
    }
    say!("Saved \"{}\" as version {}.", workflow.name, library::version_in_use(&workflow));
    library::print_review(&workflow);
    if !messages.is_empty() {
        say!();
    }
    for message in &messages {
        print::line(message);
    }
    Ok(())
}
