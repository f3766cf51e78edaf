//! `mimic settings` and `spending`.

use anyhow::Result;
use mimic_shared::settings::Settings;
use mimic_store::Store;
use mimic_store::home::Home;
use mimic_store::spending::{Spend, this_month, total};
use serde_json::Value;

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
