//! The promises of the pure core, one module each. They share a binary so that they link once.

mod formats;
mod no_guessing;
mod requests;
mod secrets_stay_in;
mod templates;
mod text;
mod untrusted_workflows;
mod wrong_control;
mod wrong_record;

use mimic_shared::template::{Template, Values};
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, so that a failure is never luck.
fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn values(cells: &[(&str, &str)]) -> Values {
    cells.iter().map(|&(column, cell)| (column.to_owned(), cell.to_owned())).collect()
}

/// A template as an export writes it.
fn template(json: serde_json::Value) -> Template {
    serde_json::from_value(json).unwrap()
}
