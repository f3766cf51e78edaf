//! `mimic eval heal` and `mimic eval teach`: how well the configured model answers cases whose answers are known.

use anyhow::{Context, Result};
use mimic_model::evaluation::{self, Grade, Graded, teaching};
use mimic_model::{Client, Meter, Usage};
use mimic_shared::settings::Settings;
use mimic_shared::wire_name;
use mimic_store::Store;
use mimic_store::home::Home;
use serde_json::json;

use super::Ending;
use super::arguments::Json;
use crate::print::{self, say};
use crate::settings;

pub async fn healing(home: &Home, format: Json) -> Result<Ending> {
    evaluate(home, format, |settings| &settings.heal.id, &evaluation::pages(), evaluation::put).await
}

pub async fn teaching(home: &Home, format: Json) -> Result<Ending> {
    evaluate(home, format, |settings| &settings.teach.id, &teaching::lessons(), teaching::put).await
}

async fn evaluate<Case>(
    home: &Home,
    format: Json,
    model: fn(&Settings) -> &String,
    pages: &[Case],
    put: impl AsyncFn(&Client, &Case, &mut Usage) -> Result<Graded>,
) -> Result<Ending> {
    let settings = settings::load(home)?;
    let meter = Meter {
        store: Store::open(home)?,
        purpose: "eval",
        run: Some(format!("eval-{:06x}", fastrand::u32(..1 << 24))),
    };
    let client = Client::configured(home, &settings, None, meter).context(
        "No model is set up. Add a key with `mimic key set`, or an endpoint with `mimic settings`.",
    )?;
    let (mut outcomes, mut usage, mut stopped) = (Vec::new(), Usage::default(), None);
    for page in pages {
        match put(&client, page, &mut usage).await {
            Ok(outcome) => {
                if !format.json {
                    say!(
                        "{:36} {:17} {}",
                        outcome.page,
                        wire_name(outcome.verdict),
                        outcome.picked.as_ref().unwrap_or(&outcome.said)
                    );
                }
                outcomes.push(outcome);
            }
            Err(error) if outcomes.is_empty() => return Err(error),
            Err(error) => {
                stopped = Some(error.to_string());
                break;
            }
        }
    }
    let count = |verdict| outcomes.iter().filter(|outcome| outcome.verdict == verdict).count();
    let [right, rightly_declined, missed, wrong, no_answer] =
        [Grade::Right, Grade::RightlyDeclined, Grade::Missed, Grade::Wrong, Grade::NoAnswer].map(count);
    if format.json {
        let counts = json!({ "right": right, "rightly_declined": rightly_declined, "missed": missed, "wrong": wrong, "no_answer": no_answer });
        print::json(
            &json!({ "model": model(&settings), "counts": counts, "usage": usage, "stopped": stopped, "pages": outcomes }),
        );
    } else {
        let answerable = outcomes.iter().filter(|outcome| outcome.has_answer).count();
        say!();
        if let Some(why) = &stopped {
            say!("Stopped after {} of {} pages. {why}", outcomes.len(), pages.len());
        }
        say!(
            "{} found {right} of {answerable} right answers, and declined {rightly_declined} of the {} cases that \
             have none.",
            model(&settings),
            outcomes.len() - answerable
        );
        say!(
            "{wrong} wrong, {missed} missed, {no_answer} without an answer. {} tokens in, {} out, ${:.4}.",
            usage.input_tokens,
            usage.output_tokens,
            usage.cost_usd
        );
    }
    Ok(Ending::trouble_if(stopped.is_some()))
}
