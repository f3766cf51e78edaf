//! Tells the user's own command or webhook that a run has ended or needs someone. It hears counts and kinds, and
//! never a cell or a page's words.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use mimic_engine::user_command;
use mimic_shared::run::{Question, Reason, RowResult, Summary};
use mimic_shared::wire_name;
use serde_json::{Value, json};

use super::{notification, source};

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Hook {
    /// The setting `notify`.
    pub target: String,
    pub workflow: String,
    pub run: String,
}

impl Hook {
    pub async fn needs_person(&self, question: &Question) -> Result<()> {
        let news = json!({ "event": "needs_person", "row": question.row, "cause": question.cause });
        self.tell(news, "needs you.").await
    }

    pub async fn ended(&self, summary: &Summary, rows: impl Iterator<Item = RowResult>) -> Result<()> {
        let mut reasons = BTreeMap::<String, usize>::new();
        for reason in rows.filter(RowResult::is_trouble).filter_map(|row| row.reason) {
            *reasons.entry(wire_name(reason)).or_default() += 1;
        }
        let waiting = reasons.get(&wire_name(Reason::NeedsPerson));
        let waiting = waiting.map(|rows| format!(" Waiting for you: {rows}.")).unwrap_or_default();
        let news = json!({ "event": "ended", "summary": summary, "reasons": reasons });
        self.tell(news, &format!("has ended: {}{waiting}", notification::counts(summary))).await
    }

    /// Chat services show `text`.
    async fn tell(&self, mut news: Value, what: &str) -> Result<()> {
        (news["workflow"], news["run"]) = (json!(self.workflow), json!(self.run));
        news["text"] = format!("Run {} of \"{}\" {what}", self.run, self.workflow).into();
        let told = tokio::time::timeout(PATIENCE, self.deliver(&news)).await;
        told.unwrap_or_else(|_| Err(anyhow!("It gave no answer in {} seconds.", PATIENCE.as_secs())))
            .map_err(|error| anyhow!("Your notify setting wasn't told of this run. {error:#}"))
    }

    /// A webhook's address is its password, so no error shows it.
    async fn deliver(&self, news: &Value) -> Result<()> {
        if !source::is_address(&self.target) {
            ensure!(user_command::run(&self.target, news).await?.0, "The command failed.");
            return Ok(());
        }
        let url = self.target.parse()?;
        let request =
            mimic_model::connection(&url).build()?.post(url).header("content-type", "application/json");
        let status =
            request.body(news.to_string()).send().await.map_err(reqwest::Error::without_url)?.status();
        ensure!(status.is_success(), "The address answered with {status}.");
        Ok(())
    }
}
