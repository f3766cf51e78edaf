//! `mimic settings`, `spending` and `eval`.

use anyhow::{Context, Result};
use mimic_model::evaluation::{self, Grade};
use mimic_model::{Client, Meter, Usage};
use mimic_shared::settings::Settings;
use mimic_shared::wire_name;
use mimic_store::Store;
use mimic_store::home::Home;
use mimic_store::spending::{Spend, this_month, total};
use serde_json::{Value, json};

use super::Ending;
use super::arguments::Json;
use crate::print::{self, counted, say};
use crate::settings;

pub fn settings(home: &Home, changes: &[(String, String)], reset: bool, format: Json) -> Result<()> {
    let now = settings::with(&if reset { Settings::default() } else { settings::load(home)? }, changes)?;
    if reset || !changes.is_empty() {
        settings::save(home, &now)?;
    }
    if format.json {
        print::json(&now);
        return Ok(());
    }
    let shown = |(name, value): (String, Value)| {
        let value = match value {
            Value::Bool(on) => if on { "on" } else { "off" }.to_owned(),
            Value::String(text) if text.is_empty() => {
                if name == "endpoint" { "(Claude)" } else { "(none)" }.to_owned()
            }
            Value::String(text) => text,
            Value::Null => "(not set)".to_owned(),
            Value::Array(places) if places.is_empty() => "(none)".to_owned(),
            Value::Array(places) => places.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(","),
            days if name == "keep_days" => days.to_string(),
            dollars => {
                format!("${dollars}{}", if name.ends_with("price") { " per million tokens" } else { "" })
            }
        };
        [name, value]
    };
    print::table(&["Setting", "Value"], settings::flat(&now).into_iter().map(shown));
    Ok(())
}

pub fn spending(home: &Home, all: bool, format: Json) -> Result<()> {
    let store = Store::open(home)?;
    let of_month = store.spending().calls(&this_month())?;
    let calls = if all { store.spending().calls("")? } else { of_month.clone() };
    if format.json {
        print::json(&calls);
        return Ok(());
    }
    let row = |call: &Spend| {
        [
            print::local_time(&call.at),
            call.purpose.clone(),
            call.run.clone().unwrap_or_default(),
            call.model.clone(),
            call.input_tokens.to_string(),
            call.output_tokens.to_string(),
            format!("${:.4}", call.cost_usd),
        ]
    };
    if !calls.is_empty() {
        print::table(&["Time", "For", "Run", "Model", "Tokens in", "Out", "Cost"], calls.iter().map(row));
    }
    say!(
        "This month: {}, ${:.4} of ${}.",
        counted(of_month.len(), "call"),
        total(&of_month),
        settings::load(home)?.month_cap
    );
    Ok(())
}

pub async fn evaluate(home: &Home, format: Json) -> Result<Ending> {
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
    let pages = evaluation::pages();
    for page in &pages {
        match evaluation::put(&client, page, &mut usage).await {
            Ok(outcome) => {
                if !format.json {
                    say!(
                        "{:26} {:17} {}",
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
            &json!({ "model": settings.heal.id, "counts": counts, "usage": usage, "stopped": stopped, "pages": outcomes }),
        );
    } else {
        let answerable = outcomes.iter().filter(|outcome| outcome.has_answer).count();
        say!();
        if let Some(why) = &stopped {
            say!("Stopped after {} of {} pages. {why}", outcomes.len(), pages.len());
        }
        say!(
            "{} found {right} of {answerable} changed controls, and declined {rightly_declined} of {} that \
             are gone.",
            settings.heal.id,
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
