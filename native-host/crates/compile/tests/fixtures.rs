//! Stored demonstrations, each beside a snapshot of the steps that it compiles to.
//!
//! A fixture is a bundle (`mimic report RUN --bundle`) or an export, as `NAME.json` or `NAME.json.gz`. The browser
//! tests and benchmarks write them when `MIMIC_TEST_FIXTURES` names a folder. To add one, or to accept what a change
//! to the compiler does, put the file in `fixtures/`, run this, and read the snapshots in `git diff`:
//!
//! ```sh
//! INSTA_UPDATE=always cargo test -p mimic-compile --test fixtures
//! ```

use std::fs;
use std::io::Read;
use std::panic::catch_unwind;
use std::path::Path;

use flate2::read::GzDecoder;
use mimic_compile::edit::{Evidence, apply};
use mimic_compile::{Demonstration, sentence};
use mimic_shared::export::{Change, History};
use mimic_shared::workflow::{Meaning, Step, Workflow};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Fixture {
    workflows: Vec<History>,
}

fn read(path: &Path) -> Fixture {
    let mut bytes = fs::read(path).unwrap();
    if path.extension().is_some_and(|extension| extension == "gz") {
        GzDecoder::new(std::mem::take(&mut bytes).as_slice()).read_to_end(&mut bytes).unwrap();
    }
    serde_json::from_slice(&bytes).unwrap()
}

/// Each line is a label and a text. One without a text is left out.
type Lines = Vec<(&'static str, String)>;

fn step_lines(step: &Step, workflow: &Workflow) -> Lines {
    let mut lines = vec![("step", format!("{}. {}", step.id, sentence::of(&step.action, &workflow.origins)))];
    lines.push(("  when", sentence::of_course(step, workflow)));
    lines.extend(
        step.action
            .values()
            .iter()
            .filter(|value| value.is_bound())
            .map(|value| ("  value", json!(value).to_string())),
    );
    lines.extend(step.identity.iter().map(|field| ("  record", field.value.to_string())));
    let awaited = step
        .loading
        .iter()
        .flat_map(|loading| &loading.arrivals)
        .flat_map(|arrival| arrival.placeholders.keys());
    lines.push(("  awaits", awaited.cloned().collect::<Vec<_>>().join(", ")));
    lines.extend(step.rival_values().map(|rival| ("  or", rival.to_string())));
    lines.push(("  expects", sentence::of_expectations(step)));
    let Some(write) = &step.write else { return lines };
    lines.push(("  saves", format!("steps {:?}", write.holds)));
    lines.extend(write.hazard.map(|hazard| ("  hazard", hazard.to_string())));
    for request in &write.requests {
        lines.push(("  request", format!("{} {}", request.route.method, request.route.path)));
        lines.extend(request.fields.iter().map(|field| match &field.meaning {
            Meaning::Input { value } => ("    field", format!("{} = {value}", field.name)),
            other => ("    field", format!("{} = {}", field.name, json!(other))),
        }));
    }
    lines.extend(write.confirmations.iter().map(|said| ("  confirmed by", said.to_string())));
    lines
}

fn workflow_lines(workflow: &Workflow) -> Lines {
    let mut lines = vec![("start", sentence::address(&workflow.start, &workflow.origins).to_string())];
    lines.push((
        "inputs",
        workflow.inputs.iter().map(|input| input.name.as_str()).collect::<Vec<_>>().join(", "),
    ));
    lines.extend(workflow.steps.iter().flat_map(|step| step_lines(step, workflow)));
    lines.extend(workflow.check.iter().map(|check| ("check", sentence::of_check(check).to_string())));
    if workflow.writes() {
        let record = mimic_compile::record::inputs(workflow);
        lines.push(("record", record.join(", ")));
        lines.push((
            "undo",
            mimic_compile::reversal::obstacle(workflow, &record).unwrap_or_else(|| "possible".to_owned()),
        ));
    }
    lines.extend(workflow.notes.iter().map(|note| ("note", note.message.clone())));
    lines
}

/// Compiles each demonstration by itself, onto the version that it was shown for.
fn compiled(history: &History) -> Lines {
    let mut lines = Lines::new();
    for version in &history.versions {
        let Some(shown) = history.demonstrations.get(&version.id) else { continue };
        let (shown, change) = (Demonstration::from_json(shown).unwrap(), &history.changes[&version.id]);
        let parent = history
            .versions
            .iter()
            .find(|parent| *change != Change::Teach && version.parents.contains(&parent.id));
        let base = parent.map(|parent| parent.workflow.clone()).unwrap_or_default();
        lines.push(("version", version.reason.clone()));
        match apply(&base, change, Evidence { shown: Some(&shown), ..Evidence::default() }) {
            Ok(compiled) => lines.extend(workflow_lines(&compiled.workflow)),
            Err(refusal) => lines.push(("refused", refusal.to_string())),
        }
    }
    lines
}

fn assert_matches_snapshot(name: &str, path: &Path) {
    let lines = read(path).workflows.iter().flat_map(compiled).collect::<Lines>();
    assert!(!lines.is_empty(), "{name} holds no demonstration");
    let shown =
        lines.iter().filter(|(_, text)| !text.is_empty()).map(|(label, text)| format!("{label}: {text}"));
    insta::with_settings!({ snapshot_path => "fixtures", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, shown.collect::<Vec<_>>().join("\n"));
    });
}

/// Every second fixture, so that two cores share them.
fn assert_half_match(half: usize) {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")).unwrap();
    let mut paths: Vec<_> = folder.map(|file| file.unwrap().path()).collect();
    paths.sort();
    let fixtures = paths.iter().filter_map(|path| {
        Some((path.file_name()?.to_str()?.trim_end_matches(".gz").strip_suffix(".json")?, path))
    });
    let fixtures: Vec<_> = fixtures.skip(half).step_by(2).collect();
    assert!(!fixtures.is_empty(), "there are no fixtures");
    let changed = fixtures
        .into_iter()
        .filter(|(name, path)| catch_unwind(|| assert_matches_snapshot(name, path)).is_err());
    assert_eq!(changed.map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_even_demonstrations_compile_to_their_snapshots() {
    assert_half_match(0);
}

#[test]
fn the_odd_demonstrations_compile_to_their_snapshots() {
    assert_half_match(1);
}
