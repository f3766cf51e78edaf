//! Tells Sentry of failures and heals, if `SENTRY_DSN` names a project.

use std::time::Duration;

use anyhow::{Context, Result};
use mimic_model::prompts::Mask;
use mimic_redact::Redactor;
use mimic_shared::run::{Reason, RowResult, RunEvent};
use mimic_shared::wire_name;
use mimic_store::{Job, Trail};
use serde_json::{Value, json};
use tokio::task::JoinSet;
use url::Url;

const MOST_IN_A_RUN: usize = 100;
const PATIENCE: Duration = Duration::from_secs(3);

pub fn dsn_from_env() -> Option<String> {
    std::env::var("SENTRY_DSN").ok().filter(|dsn| !dsn.trim().is_empty())
}

pub struct Sentry {
    http: reqwest::Client,
    url: Url,
    key: String,
    sending: JoinSet<bool>,
}

impl Sentry {
    pub fn new(dsn: &str) -> Result<Self> {
        let parse = || {
            let mut url = Url::parse(dsn.trim())
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https") && !url.username().is_empty())?;
            let key = url.username().to_owned();
            let (prefix, project) = url.path().trim_end_matches('/').rsplit_once('/')?;
            url.set_path(&format!("{prefix}/api/{project}/envelope/"));
            url.set_username("").and(url.set_password(None)).ok().map(|()| (url, key))
        };
        let (url, key) =
            parse().context("SENTRY_DSN is not like https://KEY@HOST/PROJECT, so nothing goes to Sentry.")?;
        Ok(Self {
            http: mimic_model::connection(&url).timeout(PATIENCE).build()?,
            url,
            key,
            sending: JoinSet::new(),
        })
    }

    /// Sends in the background, if the row failed or healed. Its cells go as their columns' names.
    pub fn note(&mut self, run: &str, job: &Job, result: &RowResult, trail: &Trail, redactor: &Redactor) {
        let cells = job.lines(result.row).into_iter().flat_map(|line| &job.rows[line - 1].values);
        let mask = Mask::new(cells);
        let text = |text: &str| mask.line(text, 1000);
        let heal = |event: &RunEvent| match event {
            RunEvent::Heal { step, by, from, to, confidence, .. } => Some(
                json!({ "step": step, "by": by, "from": text(from), "to": text(to), "confidence": confidence }),
            ),
            _ => None,
        };
        let heals: Vec<Value> = trail.events.iter().filter_map(heal).collect();
        let failed = result.is_trouble() && !matches!(result.reason, Some(Reason::NotRun | Reason::Stopped));
        if (!failed && heals.is_empty()) || self.sending.len() >= MOST_IN_A_RUN {
            return;
        }
        let (what, step) = (
            if failed { wire_name(result.reason) } else { "healed".to_owned() },
            trail.steps.last().map_or(0, |last| last.step),
        );
        let mut told = json!({
            "message": { "formatted": format!("{}: {what}. {}", job.workflow_name, text(&result.message)).trim_end() },
            "extra": { "row": result.row, "step": step, "heals": heals },
            "tags": { "workflow": job.workflow_name, "run": run, "status": result.status, "reason": what },
            "breadcrumbs": { "values": trail.steps.iter().map(|step| json!({ "category": "step", "message": text(&step.intent) })).collect::<Value>() },
        });
        redactor.json(&mut told);
        let id = uuid::Uuid::new_v4().simple().to_string();
        let own = json!({ "event_id": id, "timestamp": jiff::Timestamp::now().to_string(), "platform": "other", "level": if failed { "error" } else { "warning" }, "release": concat!("mimic@", env!("CARGO_PKG_VERSION")), "fingerprint": [job.workflow, what, step.to_string()] });
        let event: serde_json::Map<_, _> =
            [told, own].iter().filter_map(Value::as_object).flat_map(Clone::clone).collect();
        let envelope = format!(
            "{}\n{}\n{}\n",
            json!({ "event_id": id }),
            json!({ "type": "event" }),
            Value::Object(event)
        );
        let request = self
            .http
            .post(self.url.clone())
            .header("content-type", "application/x-sentry-envelope")
            .header("x-sentry-auth", format!("Sentry sentry_version=7, sentry_key={}", self.key))
            .body(envelope);
        self.sending
            .spawn(async move { request.send().await.is_ok_and(|answer| answer.status().is_success()) });
    }

    /// Waits for what is on its way, and says whether all of it arrived.
    pub async fn finish(self) -> bool {
        self.sending.join_all().await.into_iter().all(|arrived| arrived)
    }
}
