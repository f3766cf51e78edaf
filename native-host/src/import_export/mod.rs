//! Other tools' formats: Chrome's Recorder and Selenium IDE coming in, the Recorder and Playwright going out.

mod draft;
mod from_recorder;
mod from_side;
mod portable;

mod to_playwright;
mod to_recorder;

use anyhow::{Context, Result, ensure};
use mimic_shared::protocol::library::Arrival;
use mimic_shared::text::{clip, tidy};
use mimic_shared::workflow::{Cued, NoteKind, Workflow};
use mimic_store::Store;
use serde_json::Value;

pub use portable::{Translation, translate};

const LARGEST: usize = 16 << 20;
const MOST_TESTS: usize = 500;

/// Each recording's name, and its draft or why there is none.
struct Recordings {
    tool: &'static str,
    all: Vec<(String, Result<Workflow, String>)>,
}

/// `None` for what is neither tool's file.
fn read(bytes: &[u8]) -> Result<Option<Recordings>> {
    let json = Some(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))
        .filter(|bytes| bytes.len() <= LARGEST)
        .and_then(|bytes| serde_json::from_slice::<Value>(bytes).ok());
    let Some(json) = json.filter(|json| json.get("kind").is_none()) else { return Ok(None) };
    let name = |given: &str| {
        Some(clip(&tidy(&given.replace(char::is_control, " ")), 150))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| "Recording".to_owned())
    };
    if let Some(steps) = json["steps"].as_array() {
        return Ok(Some(Recordings {
            tool: "Chrome's Recorder",
            all: vec![(name(json["title"].as_str().unwrap_or_default()), from_recorder::read(steps))],
        }));
    }
    if json.get("tests").is_none() {
        return Ok(None);
    }
    let project: from_side::Project = serde_json::from_value(json).ok().context(
        "This Selenium IDE project is damaged: its tests aren't lists of commands. Save it again from the \
         IDE.",
    )?;
    ensure!(
        (1..=MOST_TESTS).contains(&project.tests.len()),
        "A Selenium IDE project must have 1 to {MOST_TESTS} tests."
    );
    Ok(Some(Recordings {
        tool: "Selenium IDE",
        all: project.tests.iter().map(|test| (name(&test.name), from_side::read(&project, test))).collect(),
    }))
}

/// Everything of the recording that Mimic won't play.
fn gaps(draft: &Workflow) -> Vec<String> {
    let unsupported = draft
        .cues
        .iter()
        .filter(|cue| cue.act == Cued::Unsupported)
        .map(|cue| format!("Not supported: {}.", cue.says));
    unsupported
        .chain(
            draft.notes.iter().filter(|note| note.kind == NoteKind::LeftOut).map(|note| note.message.clone()),
        )
        .collect()
}

/// What [`import`] would do.
pub fn inspect(store: &Store, bytes: &[u8]) -> Result<Vec<Arrival>> {
    let Some(Recordings { tool, all }) = read(bytes)? else { return store.transfer().inspect(bytes) };
    let arrival = |(name, draft): (String, Result<Workflow, String>)| {
        let effect = match &draft {
            Ok(draft) if store.library().imported_as(draft)?.is_some() => {
                "It has been imported already.".to_owned()
            }
            Ok(draft) => {
                format!("A recording from {tool}, which needs one supervised run. {}", gaps(draft).join(" "))
            }
            Err(why) => format!("It can't be imported, because {why}."),
        };
        Ok(Arrival {
            name,
            effect,
            sites: draft.map(|draft| draft.origins).unwrap_or_default(),
            new_sites: Vec::new(),
            writes: true,
            diff: Vec::new(),
        })
    };
    all.into_iter().map(arrival).collect()
}

/// Imports an export of Mimic's own, or another tool's recording.
pub fn import(store: &Store, bytes: &[u8]) -> Result<Vec<String>> {
    let Some(Recordings { tool, all }) = read(bytes)? else { return store.transfer().import(bytes) };
    let (mut drafts, mut refusals, mut messages) = (Vec::new(), Vec::new(), Vec::new());
    for (name, draft) in all {
        match draft {
            Ok(draft) => drafts.push((name, draft)),
            Err(why) => refusals.push(format!("\"{name}\" can't be imported, because {why}.")),
        }
    }
    ensure!(!drafts.is_empty(), refusals.join(" "));
    for ((name, is_new), (_, draft)) in
        store.library().add_drafts(&drafts, &format!("Imported from {tool}."))?.into_iter().zip(&drafts)
    {
        if is_new {
            messages.push(format!("Imported \"{name}\" from {tool}, for {}.", draft.origins.join(" and ")));
            messages.extend(gaps(draft).into_iter().map(|gap| format!("  {gap}")));
        } else {
            messages.push(format!("\"{name}\" has been imported already."));
        }
    }
    messages.extend(refusals);
    messages.push(
        "A recording needs one supervised run before Mimic can repeat it: open it in the panel, or use \
         `mimic first-run NAME`."
            .to_owned(),
    );
    Ok(messages)
}
