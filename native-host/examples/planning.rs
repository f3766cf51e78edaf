//! For `cargo xtask bench plan`. `finish SHEET` marks a sheet's rows as done in `MIMIC_HOME`, and `plan SHEET` prints
//! the plan for a sheet, with the most memory that the process held.

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic::host::job;
use mimic_shared::protocol::panel::{Rows, RunOptions, Upload};
use mimic_shared::run::{RowResult, Status};
use mimic_store::Store;
use mimic_store::home::Home;
use serde_json::json;

const NAME: &str = "File invoices";
const COLUMNS: [&str; 3] = ["Invoice", "Supplier", "Amount"];

fn teach(store: &Store) -> Result<()> {
    let typing = COLUMNS.iter().zip(1..).map(|(column, id)| {
        let target = json!({ "control": { "tag": "input", "role": "textbox", "name": column } });
        json!({ "id": id, "action": { "kind": "type", "target": target, "text": [{ "input": column }] } })
    });
    let button = json!({ "control": { "tag": "button", "role": "button", "name": "Save" } });
    let save =
        json!({ "id": 4, "action": { "kind": "click", "target": button }, "write": { "holds": [1, 2, 3] } });
    let workflow = json!({
        "origins": ["https://books.example"],
        "start": { "origin": 0, "path": "/" },
        "inputs": COLUMNS.map(|name| json!({ "name": name })),
        "steps": typing.chain([save]).collect::<Vec<_>>(),
    });
    store.library().teach(NAME, serde_json::from_value(workflow)?).map(drop)
}

fn main() -> Result<()> {
    let [mode, sheet] = [1, 2].map(|place| std::env::args().nth(place).unwrap_or_default());
    let store = Store::open(&Home::from_env()?)?;
    if mode == "finish" {
        teach(&store)?;
    }
    let file = Upload { base64: STANDARD.encode(std::fs::read(&sheet)?), name: sheet, ..Upload::default() };
    let job = job::build(&store.library().get(NAME)?, &Rows::File { file }, &RunOptions::default())?;
    if mode == "finish" {
        let done: Vec<_> = (1..=job.rows.len()).map(|row| RowResult::new(row, Status::Done)).collect();
        return store.runs().begin(job)?.finish_many(&done);
    }
    let (plan, status) = (store.ledger().plan(&job)?, std::fs::read_to_string("/proc/self/status")?);
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
    println!("{}", json!({ "plan": plan, "kilobytes": peak.context("The system doesn't report memory.")? }));
    Ok(())
}
