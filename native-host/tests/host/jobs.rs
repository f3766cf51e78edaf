//! Fitting sheets, typed values and origins to a workflow.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic::host::job;
use mimic_shared::protocol::panel::{Rows, RunOptions, Upload};
use mimic_shared::template::Values;
use mimic_shared::workflow::Input;
use mimic_store::Saved;

use crate::invoices;
use crate::invoices::{Machine, NAME, ORIGIN};

fn saved() -> Saved {
    let mut workflow = invoices::workflow();
    workflow.inputs.push(Input { name: "password".to_owned(), secret: true, ..Input::default() });
    Machine::new().library().teach(NAME, workflow).unwrap()
}

fn file(text: &str) -> Rows {
    Rows::File {
        file: Upload { name: "rows.csv".to_owned(), base64: STANDARD.encode(text), ..Upload::default() },
    }
}

fn values(pairs: &[(&str, &str)]) -> Values {
    pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

#[test]
fn a_used_column_takes_the_inputs_name_and_a_secret_one_is_dropped() {
    let rows = file("Note,invoice,Password\n\nfirst,INV-1,hunter2\n");
    let job = job::build(&saved(), &rows, &RunOptions::default()).unwrap();
    assert_eq!(job.rows[0].to_values(), values(&[("Invoice", "INV-1"), ("Note", "first")]));
    assert_eq!((job.rows[0].line, job.origin.as_str(), job.writes), (3, ORIGIN, true));
}

#[test]
fn only_a_single_row_asked_for_by_hand_always_runs() {
    let saved = saved();
    let from_sheet = |rows: Rows, here| {
        job::build(&saved, &rows, &RunOptions { here, ..RunOptions::default() }).unwrap().from_sheet
    };
    assert!(from_sheet(file("Invoice\nINV-1\n"), false));
    assert!(from_sheet(file("Invoice\nINV-1\nINV-2\n"), true));
    assert!(!from_sheet(file("Invoice\nINV-1\n"), true));
    assert!(!from_sheet(Rows::Typed { values: values(&[("invoice", "INV-1")]) }, false));
}

#[test]
fn typed_values_are_exactly_the_inputs() {
    let mut saved = saved();
    let build = |saved: &Saved, pairs| {
        job::build(saved, &Rows::Typed { values: values(pairs) }, &RunOptions::default())
    };
    let refusal = |pairs| build(&saved, pairs).unwrap_err().to_string();
    assert!(refusal(&[("Invoice", "1"), ("Total", "2")]).contains("no input \"Total\""));
    let secret = refusal(&[("Invoice", "1"), ("password", "hunter2")]);
    assert!(secret.contains("MIMIC_SECRET_PASSWORD") && !secret.contains("hunter2"));

    saved.version.workflow.inputs.clear();
    assert_eq!(build(&saved, &[]).unwrap().rows.len(), 1);
}

#[test]
fn origins_are_normalised_and_nothing_but_origins() {
    let saved = saved();
    let build = |from, to| {
        let options = RunOptions { origins: values(&[(from, to)]), ..RunOptions::default() };
        job::build(&saved, &file("Invoice\nINV-1\n"), &options)
    };
    let job = build("HTTPS://Books.example:443/", "http://Staging.example:8000/").unwrap();
    assert_eq!(job.options.origins, values(&[(ORIGIN, "http://staging.example:8000")]));
    assert_eq!(job.origin, "http://staging.example:8000");
    for to in ["", "staging.example", "file:///", "https://a.example/app", "https://me:hunter2@a.example"] {
        assert!(!build(ORIGIN, to).unwrap_err().to_string().contains("hunter2"));
    }
}

#[test]
fn a_run_is_not_resumed_with_other_inputs() {
    let mut saved = saved();
    let job = job::build(&saved, &file("Invoice\nINV-1\n"), &RunOptions::default()).unwrap();
    job::check_resumable(&job, &saved).unwrap();
    saved.version.workflow.inputs.push(Input { name: "Amount".to_owned(), ..Input::default() });
    assert!(job::check_resumable(&job, &saved).is_err());
}
