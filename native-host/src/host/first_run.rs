//! An imported recording's one supervised run, from which its steps and record keys are learned.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use mimic_compile::sentence::quoted;
use mimic_engine::discover::{self, DiscoverySession, Guide, Path};
use mimic_judge::route;
use mimic_shared::protocol::discovery::{DiscoveryEvent, Leave};
use mimic_shared::protocol::panel::{Answer, Rows, Upload};
use mimic_shared::template::Values;
use mimic_shared::workflow::{Cued, Hazard, Workflow};
use mimic_sheet::{Row, Sheet};
use mimic_store::Store;

use super::calls::Caller;
use super::teach::Lesson;
use super::{Host, discovery_session, source};
use crate::settings;

/// A recording with variables takes the first row. Any other takes the first that has the most of what it enters.
fn row_for<'a>(draft: &Workflow, sheet: &'a Sheet) -> Option<&'a Row> {
    let entered: Vec<String> = draft
        .cues
        .iter()
        .filter(|_| draft.columns().next().is_none())
        .filter_map(|cue| {
            if let Cued::Enter(text) | Cued::Choose(text) = &cue.act {
                Some(text.to_string().to_lowercase())
            } else {
                None
            }
        })
        .collect();
    let weight = |cell: &str| {
        let cell = cell.trim().to_lowercase();
        if entered.iter().any(|text| *text == cell || (cell.len() > 2 && text.contains(&cell))) {
            cell.len()
        } else {
            0
        }
    };
    sheet.rows.iter().min_by_key(|row| std::cmp::Reverse(row.cells.iter().map(weight).sum::<usize>()))
}

/// The values to play it with, and the sheet that its inputs are named for.
fn values(draft: &Workflow, rows: Rows) -> Result<(Values, Option<Upload>)> {
    let (sheet, file) = match rows {
        Rows::File { file } => (source::open(&file)?.sheet, Some(file)),
        Rows::Typed { values } => (Sheet::single(values), None),
    };
    if let Some(name) =
        sheet.columns.iter().find(|name| file.is_none() && mimic_shared::wording::asks_secret(name))
    {
        bail!(
            "\"{name}\" is a secret. Put it in the environment variable {}.",
            mimic_shared::secret::variable(name)
        );
    }
    let row = row_for(draft, &sheet).context("The sheet has no rows.")?;
    let mut values = Values::new();
    for input in draft.inputs.iter().filter(|input| !input.secret && input.source.is_none()) {
        let given = sheet.column(&input.name).map(|at| row.cells[at].to_owned());
        let example = Some(input.example.clone()).filter(|example| !example.is_empty() && file.is_none());
        values.insert(
            input.name.clone(),
            given.or(example).with_context(|| {
                format!(
                    "The recording needs a value for \"{}\". Give it a sheet with that column. Or \
                     use `--set`.",
                    input.name
                )
            })?,
        );
    }
    let others = sheet.columns.iter().zip(&row.cells).enumerate().filter(|(at, (name, _))| {
        !mimic_shared::wording::asks_secret(name)
            && draft.columns().all(|input| sheet.column(input) != Some(*at))
    });
    values.extend(others.map(|(_, (name, cell))| (name.clone(), cell.to_owned())));
    let file = match file {
        None => discovery_session::sheet_of(&values)?,
        file => file,
    };
    Ok((values, file))
}

pub async fn start(
    host: &Arc<Host>,
    workflow: String,
    rows: Rows,
    leave: Leave,
    leave_out: bool,
    caller: Caller,
) -> Result<Answer> {
    let (_claim, browser) = discovery_session::claim(host, &caller)?;
    let (home, given) = (host.home.clone(), caller.secrets.clone());
    let prepare = move |store: &Store| {
        let saved = store.library().get(&workflow)?;
        let draft = &saved.version.workflow;
        ensure!(!draft.cues.is_empty(), "\"{}\" needs no first run. Use `mimic run`.", saved.name);
        let unsupported: Vec<&String> =
            draft.cues.iter().filter(|cue| cue.act == Cued::Unsupported).map(|cue| &cue.says).collect();
        ensure!(
            leave_out || unsupported.is_empty(),
            "Mimic can't play {}. If the task is the same without, add `--leave-out`. Otherwise show it once \
             with Record.",
            quoted(&unsupported)
        );
        let (values, sheet) = values(draft, rows)?;
        let lesson = Lesson::new(store, &saved.name, sheet, false, None, None)?
            .undemonstrated("This was learned from an imported recording.");
        // The last attempt's write stands in the way once, so that it is looked at before another is sent.
        let key = format!("{}/{}", saved.id, route::digest(&format!("{values:?}")));
        if let Some(write) = store.discoveries().in_doubt(&key)? {
            store.discoveries().forget(&key)?;
            bail!(
                "The last first run broke off after sending {write}. Look at the site. Starting it again \
                 with the same values sends that again."
            );
        }
        Ok((
            given.for_run(&home, store, &saved, &Values::new())?,
            saved,
            values,
            lesson,
            settings::load(&home)?,
            store.clone(),
            key,
        ))
    };
    let ((secrets, warnings), saved, values, lesson, settings, store, key) = host.with_store(prepare).await?;
    let draft = &saved.version.workflow;
    let (ledger, id, redactor) = (store.clone(), key.clone(), mimic_redact::Redactor::default());
    // The person watches a first run, which goes through every step.
    let needed = secrets.into_iter().filter(|(name, _)| draft.inputs.iter().any(|input| input.name == *name));
    let secrets: std::collections::BTreeMap<_, _> =
        needed.filter_map(|(name, secret)| Some((name, secret.get(&redactor)?.clone()))).collect();
    redactor.learn(secrets.values().map(secrecy::ExposeSecret::expose_secret));
    let journal =
        Arc::new(move |write: &str| ledger.discoveries().intend(&id, &redactor.text(write)).is_ok());
    let began = DiscoveryEvent::Start { discovery: None, goal: format!("The first run of {}", saved.name) };
    // Whoever recorded it meant whatever it does.
    let mut oversight = discovery_session::oversight(
        host,
        &caller,
        leave,
        vec![Hazard::Deletes, Hazard::MovesMoney],
        journal,
        began,
    );
    for message in warnings {
        (oversight.tell)(DiscoveryEvent::Warning { message });
    }
    let start = format!(
        "{}{}",
        draft.origins[draft.start.origin],
        draft.start.path.fill_escaped(&values, route::escape).unwrap_or_default()
    );
    let session = DiscoverySession {
        name: saved.name.clone(),
        start,
        values,
        secrets,
        settings,
        stop: caller.stop.subscribe(),
        oversight,
        path: Path::default(),
    };
    let explored = Box::pin(discover::explore(browser, session, Guide::Recording(draft))).await;
    let answer = Box::pin(discovery_session::conclude(host, explored, Some(lesson))).await;
    if matches!(&answer, Answer::Discovered { ended, .. } if ended.workflow.is_some() || (ended.writes.is_empty() && ended.reason != Some(mimic_shared::run::Reason::Interrupted)))
    {
        store.discoveries().forget(&key)?;
    }
    Ok(answer)
}
