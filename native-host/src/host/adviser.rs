//! Shows a model a workflow that has just been taught, and saves what it adds as a second version.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use mimic_compile::proposals::Evidence;
use mimic_compile::secrets::SecretCell;
use mimic_model::prompts::{self, Annotated};
use mimic_model::{Answer, Client, Usage};
use mimic_redact::Redactor;
use mimic_shared::export::Cause;
use mimic_store::{Saved, Store};

use super::Host;

/// How long saving waits for the model. After that, its answer arrives in the background.
const PATIENCE: Duration = Duration::from_secs(5);
const LATER: &str =
    "Claude is still reading what you showed. What it adds will appear as a new version, within two minutes.";

pub struct Adviser {
    model: Client,
    saved: Saved,
    evidence: Evidence,
}

pub struct Heard {
    pub message: String,
    /// The new version, with the old and new names of the inputs that it renames.
    pub revised: Option<(Saved, Vec<(String, String)>)>,
}

impl Adviser {
    /// Another column may repeat one of the `secrets`.
    pub fn new(model: Client, saved: &Saved, evidence: Evidence, secrets: &[SecretCell]) -> Self {
        let inputs = saved.version.workflow.inputs.iter();
        let private: Vec<String> =
            inputs.filter(|input| input.private).map(|input| input.name.clone()).collect();
        let rows = [&evidence.row].into_iter().chain(evidence.others.iter().map(|line| &line.cells));
        let hidden = rows
            .flatten()
            .filter(|(column, _)| private.contains(column) || !evidence.row.contains_key(*column));
        let cells =
            hidden.map(|(_, cell)| cell.as_str()).chain(secrets.iter().map(|cell| cell.text.as_str()));
        let model = model.redacting(Arc::new(Redactor::new(cells, private.clone())));
        Self { model, saved: saved.clone(), evidence }
    }

    pub async fn consult(self, host: &Arc<Host>) -> Heard {
        let Self { model, saved, evidence } = self;
        let (name, workflow) = (saved.name.clone(), saved.version.workflow.clone());
        // In a task of its own, so that not even a panic can make a saved recording look lost.
        let mut asked =
            tokio::spawn(async move { prompts::annotate(&model, &name, &workflow, &evidence).await });
        let Ok(answer) = tokio::time::timeout(PATIENCE, &mut asked).await else {
            let host = Arc::clone(host);
            tokio::spawn(async move {
                let Ok(mut answer) = asked.await else { return };
                // Somebody may be using the inputs' names by now.
                answer.result.iter_mut().for_each(Annotated::keep_names);
                let heard = host.with_store(move |store| take_in(store, &saved, answer)).await;
                tracing::info!("{}", heard.map_or_else(|error| format!("{error:#}"), |heard| heard.message));
                host.link.announce();
            });
            return Heard { message: LATER.to_owned(), revised: None };
        };
        let heard = async {
            host.with_store({
                let answer = answer?;
                move |store| take_in(store, &saved, answer)
            })
            .await
        };
        heard.await.unwrap_or_else(|error| Heard { message: without(&format!("{error:#}")), revised: None })
    }
}

fn without(problem: &str) -> String {
    format!("The workflow was saved without Claude's descriptions. {problem}")
}

fn take_in(store: &Store, saved: &Saved, Answer { result, usage }: Answer<Annotated>) -> Result<Heard> {
    let Usage { input_tokens, output_tokens, cost_usd, .. } = usage;
    let mut spent = String::new();
    if input_tokens > 0 {
        store.tally().add_teaching(&saved.id, input_tokens + output_tokens, cost_usd)?;
        spent = format!(" ({input_tokens} tokens in, {output_tokens} out, ${cost_usd:.4})");
    }
    let Annotated { workflow, renamed, .. } = match result {
        Ok(annotated) => annotated,
        Err(error) => return Ok(Heard { message: without(&format!("{error}{spent}")), revised: None }),
    };
    let revised =
        store.library().revise(&saved.id, Cause::Annotated, "Described by Claude.", Vec::new(), |head| {
            // The person may have moved on while the model was thinking.
            if let Some(merged) = mimic_compile::source::carry_over(&saved.version.workflow, &workflow, head)
                .filter(|merged| merged.validate().is_ok())
            {
                *head = merged;
            }
        })?;
    let outcome = if revised.is_some() {
        "Claude described the steps, as a second version"
    } else {
        "Claude had nothing to add"
    };
    Ok(Heard { message: format!("{outcome}{spent}."), revised: revised.map(|saved| (saved, renamed)) })
}
