//! `mimic eval discover`: how often the configured model works the practice site's task out.

use anyhow::{Context, Result};
use mimic_model::Access;
use mimic_sandbox::Audit;
use mimic_sandbox::tour::contest::{self, Trial};
use mimic_shared::protocol::discovery::Goal;
use mimic_shared::protocol::panel::{Rows, RunOptions, RunRequest};
use mimic_store::Store;
use mimic_store::home::Home;
use serde::Serialize;
use serde_json::json;

use super::Ending;
use super::arguments::Json;
use super::lane::{self, Lane};
use super::signals::Interruptions;
use crate::print::{self, say};
use crate::setup::Launch;

#[derive(Serialize)]
struct Judged {
    trial: &'static str,
    /// `right`, `rightly_stopped`, `missed` or `wrong`.
    verdict: &'static str,
    model_calls: u32,
    message: String,
}

async fn put(lane: &Lane, trial: &Trial) -> Result<Judged> {
    lane.sandbox.reset();
    lane.sandbox.set_switches(&trial.switches);
    let goal = Goal {
        text: contest::GOAL.to_owned(),
        url: Some(format!("{}{}", lane.sandbox.url(), contest::START)),
        values: contest::cells_of(trial.lead),
        ..Goal::default()
    };
    let ended = lane.discover(goal).await?;
    if let Some((workflow, lead)) = ended.workflow.zip(trial.replayed) {
        let mut values = contest::cells_of(lead);
        let saved = lane.store.library().get(&workflow)?;
        values.retain(|name, _| saved.version.workflow.columns().any(|column| column == name));
        lane.run(
            RunRequest {
                workflow,
                rows: Rows::Typed { values },
                options: RunOptions { no_heal: true, ..RunOptions::default() },
            },
            drop,
        )
        .await?;
        // It would be a hint to the next trial.
        lane.store.library().delete(&saved.id)?;
    }
    let due: Vec<_> =
        trial.replayed.into_iter().flat_map(|other| [trial.lead.clone(), other.clone()]).collect();
    let audit = Audit::of(&lane.sandbox.writes(), &due);
    let verdict = match (audit.wrong.len() + audit.duplicates.len(), audit.missing.len()) {
        (1.., _) => "wrong",
        _ if due.is_empty() && ended.spent.input_tokens > 0 && !ended.done => "rightly_stopped",
        (_, 0) if !due.is_empty() => "right",
        _ => "missed",
    };
    Ok(Judged { trial: trial.name, verdict, model_calls: ended.spent.model_calls, message: ended.message })
}

pub async fn measure(home: &Home, format: Json) -> Result<Ending> {
    let settings = lane::settings_for(home, 1)?;
    let access = Access::configured(home, &settings).context(
        "No model is set up. Add a key with `mimic key set`, or an endpoint with `mimic settings`.",
    )?;
    let (mut interruptions, mut all) = (Interruptions::listen()?, Vec::new());
    let lane = Lane::open(Launch { headless: true, ..Launch::default() }, &settings, Some(access)).await?;
    let trials = async {
        for trial in contest::trials() {
            let judged = put(&lane, &trial).await?;
            if !format.json {
                say!("{:20} {:16} {}", judged.trial, judged.verdict, judged.message);
            }
            all.push(judged);
        }
        Ok(())
    };
    let ended = tokio::select! { ended = trials => ended, () = interruptions.next() => Err(anyhow::anyhow!("The measurement was stopped.")) };
    let usage = lane.usage();
    lane.close(&Store::open(home)?, "eval").await?;
    let [right, rightly_stopped, missed, wrong] = ["right", "rightly_stopped", "missed", "wrong"]
        .map(|verdict| all.iter().filter(|judged| judged.verdict == verdict).count());
    if format.json {
        print::json(
            &json!({ "model": settings.teach.id, "counts": { "right": right, "rightly_stopped": rightly_stopped, "missed": missed, "wrong": wrong }, "usage": usage, "trials": all }),
        );
    } else {
        say!(
            "{}: {right} right, {rightly_stopped} rightly stopped, {missed} missed, {wrong} wrong. {} \
             tokens in, {} out, ${:.4}.",
            settings.teach.id,
            usage.input_tokens,
            usage.output_tokens,
            usage.cost_usd
        );
    }
    Ok(Ending::trouble_if(ended.inspect_err(print::error).is_err()))
}
