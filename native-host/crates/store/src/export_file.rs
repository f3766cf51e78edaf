//! Writing an export, and reading one as untrusted input.

use std::collections::HashSet;

use anyhow::{Result, anyhow, bail, ensure};
use jiff::Timestamp;
use mimic_compile::Demonstration;
use mimic_compile::sentence::counted;
use mimic_shared::export::{Export, FORMAT, History, KIND};
use mimic_shared::text::clip;
use serde::Deserialize;
use serde_json::Value;

use super::database::sha256;
use super::library::check_name;
use super::transfer::Exported;

/// The size in bytes of the largest file that can be imported.
pub const IMPORT_LIMIT: usize = 64 << 20;

const EXPORT_AGAIN: &str = "Export it again on the machine it came from.";

pub(super) fn write(mut workflows: Vec<History>) -> Result<Exported> {
    let whole = exported(&workflows)?;
    if whole.text.len() <= IMPORT_LIMIT {
        return Ok(whole);
    }
    for history in &mut workflows {
        history.changes.clear();
        history.demonstrations.clear();
    }
    let Exported { text, includes } = exported(&workflows)?;
    ensure!(
        text.len() <= IMPORT_LIMIT,
        "The export would be over {} MB, which is too large to import. Export fewer workflows at a time, or leave \
         out the finished rows.",
        IMPORT_LIMIT >> 20
    );
    let includes = format!(
        "{includes} With the demonstrations it would be too large to import, so export fewer workflows at a time if you want those."
    );
    Ok(Exported { text, includes })
}

fn exported(workflows: &[History]) -> Result<Exported> {
    let shown: usize = workflows.iter().map(|history| history.demonstrations.len()).sum();
    let rows: usize = workflows.iter().flat_map(|history| &history.rows).map(|table| table.rows.len()).sum();
    let mut includes = match shown {
        0 => "It includes the steps and versions, and no demonstration or cell of a sheet.".to_owned(),
        _ => format!(
            "It includes the steps and versions, and {}: the text of the pages that were shown, their requests, and \
             up to 40 rows of each sheet. Secrets and private columns are left out.",
            counted(shown, "demonstration")
        ),
    };
    if rows > 0 {
        let rows = counted(rows, "row");
        includes = format!(
            "{includes} It says which rows are done, by digests of {rows}. Whoever has the file can test a guess at such a row."
        );
    }
    let has_conflict =
        workflows.iter().flat_map(|history| &history.versions).any(|own| !own.workflow.conflicts.is_empty());
    let format = if rows > 0 || has_conflict { FORMAT } else { 1 + u32::from(shown > 0) };
    let export = Export {
        kind: KIND.to_owned(),
        format,
        includes: if format > 1 { includes.clone() } else { String::new() },
        checksum: checksum(serde_json::to_value(workflows)?),
        workflows: workflows.to_vec(),
    };
    Ok(Exported { text: serde_json::to_string_pretty(&export)? + "\n", includes })
}

fn checksum(mut workflows: Value) -> String {
    workflows.sort_all_objects();
    sha256(workflows.to_string().as_bytes())
}

/// The file's workflows, each with a sound history.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<History>> {
    ensure!(
        bytes.len() <= IMPORT_LIMIT,
        "The file is too large: an export can have at most {} MB. Export fewer workflows at a time.",
        IMPORT_LIMIT >> 20
    );
    let mut json = parse(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))?;
    check_envelope(&json)?;
    let export = Export::deserialize(&json).map_err(|error| not_understood(&error.to_string()))?;
    let written = json["workflows"].take();
    check_bare_steps(&written)?;
    // A tool that re-indents JSON may also respell 1.0 as 1, which writing the workflows anew undoes.
    ensure!(
        checksum(written) == export.checksum
            || checksum(serde_json::to_value(&export.workflows)?) == export.checksum,
        "The file was damaged or edited: its checksum doesn't match. {EXPORT_AGAIN}"
    );
    let (mut ids, mut names) = (HashSet::new(), HashSet::new());
    for history in &export.workflows {
        let name = history.name.trim();
        check_name(name).map_err(|error| anyhow!("A workflow in the file has an invalid name. {error}"))?;
        let checked = if !ids.insert(&history.id) {
            Err(anyhow!("another workflow in the file has the same id"))
        } else if !names.insert(name) {
            Err(anyhow!("another workflow in the file has the same name"))
        } else {
            check_history(history)
        };
        checked.map_err(|problem| {
            anyhow!("\"{name}\" is invalid: {}. {EXPORT_AGAIN}", printable(&problem.to_string()))
        })?;
    }
    Ok(export.workflows)
}

fn parse(bytes: &[u8]) -> Result<Value> {
    ensure!(!bytes.trim_ascii().is_empty(), "The file is empty. {EXPORT_AGAIN}");
    serde_json::from_slice(bytes).map_err(|error| {
        if error.is_eof() {
            anyhow!("The file is truncated: it ends in the middle, at line {}. {EXPORT_AGAIN}", error.line())
        } else {
            anyhow!("The file is not valid JSON ({error}). Choose a file made by `mimic export`.")
        }
    })
}

/// Comes before any look at the content, which a newer format may have changed in any way.
fn check_envelope(json: &Value) -> Result<()> {
    ensure!(json["kind"] == KIND, "The file is not a Mimic export. Choose a file made by `mimic export`.");
    match json["format"].as_u64() {
        Some(format) if format > FORMAT.into() => bail!(
            "The file is from a newer Mimic: it has format {format}, and this release reads up to {FORMAT}. \
             Update Mimic on this machine."
        ),
        Some(1..) => Ok(()),
        _ => bail!("The file is damaged: it has no valid format number. {EXPORT_AGAIN}"),
    }
}

fn not_understood(problem: &str) -> anyhow::Error {
    anyhow!(
        "The file holds something that this Mimic doesn't understand: {}. If it came from a newer Mimic, \
         update this one; otherwise export it again.",
        printable(&problem.replacen("unknown variant", "unknown kind", 1))
    )
}

/// Serde ignores unknown fields beside the tag of a variant that has no fields of its own.
fn check_bare_steps(workflows: &Value) -> Result<()> {
    fn items(list: &Value) -> impl Iterator<Item = &Value> {
        list.as_array().into_iter().flatten()
    }
    let stray = items(workflows)
        .flat_map(|history| items(&history["versions"]))
        .flat_map(|version| items(&version["workflow"]["steps"]))
        .filter(|step| matches!(step["action"]["kind"].as_str(), Some("back" | "reload")))
        .find_map(|step| step["action"].as_object()?.keys().find(|field| *field != "kind"));
    stray.map_or(Ok(()), |field| Err(not_understood(&format!("unknown field `{field}`"))))
}

fn check_history(history: &History) -> Result<()> {
    let is_uuid = uuid::Uuid::try_parse(&history.id).is_ok_and(|uuid| uuid.to_string() == history.id);
    ensure!(is_uuid, "its id is not a UUID in lower case");
    let mut seen = HashSet::new();
    for (version, place) in history.versions.iter().zip(1..) {
        let id = &version.id;
        ensure!(
            (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric()),
            "version {place} has a malformed id"
        );
        if let Some(parent) = version.parents.iter().find(|parent| !seen.contains(parent)) {
            bail!("the parent {parent} of version {place} is missing");
        }
        ensure!(seen.insert(id), "two versions have the id {id}");
        ensure!(version.created.parse::<Timestamp>().is_ok(), "version {place} has a malformed date");
        version.workflow.validate().map_err(|problem| anyhow!("in version {place}, {problem}"))?;
    }
    ensure!(seen.contains(&history.head), "its head, the version in use, is missing");
    ensure!(
        history.changes.keys().chain(history.demonstrations.keys()).all(|id| seen.contains(id)),
        "it has a change or a demonstration of a version that is missing"
    );
    for json in history.demonstrations.values() {
        Demonstration::from_json(json)
            .map_err(|problem| anyhow!("a demonstration can't be read: {problem}"))?;
    }
    Ok(())
}

/// Messages quote the file, which must not flood or steer a terminal.
pub(super) fn printable(text: &str) -> String {
    clip(text, 300).replace(char::is_control, " ")
}
