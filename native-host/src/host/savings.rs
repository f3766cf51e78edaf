//! What a workflow has really cost, beside a guess at what reasoning on every row would have.

use anyhow::Result;
use mimic_shared::protocol::library::{CostPoint, Estimate, Savings};
use mimic_shared::settings::Model;
use mimic_store::Store;

/// What the estimate assumes of one step: a page's outline in, and one action out.
const TOKENS_IN: u32 = 3000;
const TOKENS_OUT: u32 = 150;

fn real(count: usize) -> f64 {
    u32::try_from(count).map_or(f64::MAX, f64::from)
}

pub fn of(store: &Store, name: &str, model: &Model) -> Result<Savings> {
    let saved = store.library().get(name)?;
    let (mut tokens, mut cost_usd) = store.tally().teaching(&saved.id)?;
    let (mut rows, mut points) = (0, Vec::new());
    for run in store.runs().all()?.into_iter().filter(|run| run.workflow_id == saved.id) {
        let done = run.counts.done + run.counts.outcome;
        (rows, tokens, cost_usd) = (rows + done, tokens.saturating_add(run.tokens), cost_usd + run.cost_usd);
        points.extend((done > 0).then(|| CostPoint {
            at: run.started,
            rows,
            cost_per_row: cost_usd / real(rows),
        }));
    }
    let steps = saved.version.workflow.steps.len();
    let estimate =
        model.input_price.zip(model.output_price).filter(|_| rows > 0).map(|(input, output)| Estimate {
            cost_usd: real(rows)
                * real(steps)
                * (f64::from(TOKENS_IN) * input + f64::from(TOKENS_OUT) * output)
                / 1e6,
            basis: format!(
                "Nothing was measured for it. It assumes one model call for each of {steps} steps in {rows} \
                 rows, with {TOKENS_IN} tokens in and {TOKENS_OUT} out, at the prices of {} in Settings: \
                 ${input} and ${output} a million.",
                model.id
            ),
        });
    Ok(Savings { rows, tokens, cost_usd, points, estimate })
}
