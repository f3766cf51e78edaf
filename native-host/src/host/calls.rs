//! What the host does for each call, whether the side panel or the command line made it.

use mimic_shared::settings::Settings;
use std::sync::Arc;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic_shared::protocol::panel::{Answer, Call, Upload};
use tokio::sync::{mpsc, watch};

use super::secrets::Secrets;
use super::teach::Lesson;
use super::wire::Response;
use super::{CRASHED, Host, blocking, edit, job, recording, results, review, runs, table};

use crate::model::{Access, Client, Keys, Meter};
use crate::settings;
use crate::setup::extension_version;
use crate::sheet::Sheet;
use crate::store::spending::{this_month, total};

/// How many of a sheet's rows the panel previews.
const PREVIEW_ROWS: usize = 5;

/// What a command line brings to its call. The panel brings nothing.
#[derive(Default)]
pub struct Caller {
    pub access: Option<Access>,
    pub secrets: Secrets,
    /// Where a run's events go, besides the panel.
    pub events: Option<mpsc::UnboundedSender<Response>>,
    /// Stops the run that this call starts, even if it hasn't started yet.
    pub stop: watch::Sender<bool>,
}

/// Carries out a call in a task of its own, so that even a panic gets an answer.
pub async fn answer(host: &Arc<Host>, call: Call, caller: Caller) -> Result<Answer> {
    tokio::spawn(carry_out(Arc::clone(host), call, caller)).await.context(CRASHED)?
}

async fn carry_out(host: Arc<Host>, call: Call, caller: Caller) -> Result<Answer> {
    let done = |()| Answer::Done;
    match call {
        Call::Overview => overview(&host).await,
        Call::ReadSheet { file } => {
            let Sheet { columns, rows } = blocking(move || sheet(&file)).await?;
            let first = rows.iter().take(PREVIEW_ROWS).map(|row| row.cells.clone()).collect();
            Ok(Answer::Sheet { columns, rows: rows.len(), first })
        }
        Call::RecordStart => recording::start(&host).await.map(done),
        Call::ReadTab { tab } => Ok(Answer::Table { file: table::read(&host, tab).await? }),
        Call::RecordKeep { keep } => recording::remote(&host)?.keep(keep).await.map(done),
        Call::EditSteps { workflow, first, last, edit } => {
            host.with_store(move |store| {
                Ok(Answer::Workflow { workflow: edit::steps(store, &workflow, first, last, &edit)? })
            })
            .await
        }
        Call::RecordStop { name, sheet, check, branch } => {
            let remote = recording::remote(&host)?;
            let home = host.home.clone();
            let lesson = host.with_store(move |store| {
                let model = Client::configured(
                    &home,
                    &settings::load(&home)?,
                    caller.access,
                    Meter { store: store.clone(), purpose: "teach", run: None },
                );
                Lesson::new(store, &name, sheet, check, branch, model)
            });
            remote.save(lesson.await?).await
        }
        Call::RecordCancel => recording::remote(&host)?.cancel().await.map(done),
        Call::Show { workflow } => {
            host.with_store(move |store| Ok(Answer::Workflow { workflow: review::of(store, &workflow)? }))
                .await
        }
        Call::Rollback { workflow, version } => {
            host.with_store(move |store| {
                let saved = store.rollback(&workflow, &version)?;
                Ok(Answer::Workflow { workflow: review::of(store, &saved.id)? })
            })
            .await
        }
        Call::Decide { workflow, approve } => {
            host.with_store(move |store| {
                store.decide(&workflow, approve)?;
                Ok(Answer::Workflow { workflow: review::of(store, &workflow)? })
            })
            .await
        }
        Call::Advise { advice } => runs::advise(&host, advice).map(done),
        Call::Settings { settings } => settings_of(&host, settings).await,
        Call::Plan { request } => {
            host.with_store(move |store| {
                let job = job::build(&store.get(&request.workflow)?, &request.rows, &request.options)?;
                Ok(Answer::Plan { plan: store.plan(&job)? })
            })
            .await
        }
        Call::Run { request } => runs::start(&host, request, caller).await.map(done),
        Call::Resume { run } => runs::resume(&host, run, caller).await.map(done),
        Call::Stop => {
            if let Some(stop) = &host.state().stop {
                stop.send_replace(true);
            }
            Ok(Answer::Done)
        }
        Call::Report { run } => {
            host.with_store(move |store| Ok(Answer::Report { report: store.report(&run)? })).await
        }
        Call::Settle { run, row, done } => {
            host.with_store(move |store| {
                store.settle(&run, row, done)?;
                Ok(Answer::Report { report: store.report(&run)? })
            })
            .await
        }
        Call::Results { run } => {
            host.with_store(move |store| {
                let results = results::Results::of_run(store, &run)?;
                Ok(Answer::File { name: format!("mimic-{run}-results.csv"), text: results.csv() })
            })
            .await
        }
        Call::Export { workflows } => {
            let text = host.with_store(move |store| store.export(&workflows)).await?;
            Ok(Answer::File { name: "mimic-workflows.json".to_owned(), text })
        }
        Call::Import { file } => {
            host.with_store(move |store| Ok(Answer::Imported { messages: store.import(&bytes(&file)?)? }))
                .await
        }
    }
}

async fn overview(host: &Arc<Host>) -> Result<Answer> {
    let has_endpoint = settings::load(&host.home).is_ok_and(|settings| !settings.endpoint.is_empty());
    Ok(Answer::Overview {
        workflows: host.with_store(crate::store::Store::list).await?,
        version: extension_version().unwrap_or_default(),
        has_key: has_endpoint || Access::from_env().is_some() || Keys::of(&host.home, "").kept().is_some(),
        activity: host.link.activity(),
    })
}

async fn settings_of(host: &Arc<Host>, new: Option<Box<Settings>>) -> Result<Answer> {
    let home = host.home.clone();
    host.with_store(move |store| {
        new.iter().try_for_each(|new| settings::save(&home, new))?;
        let calls = store.spending(&this_month())?;
        Ok(Answer::Settings {
            settings: Box::new(settings::load(&home)?),
            spent: total(&calls),
            calls: calls.len(),
        })
    })
    .await
}

pub fn sheet(file: &Upload) -> Result<Sheet> {
    Ok(Sheet::parse(&file.name, &bytes(file)?)?)
}

fn bytes(file: &Upload) -> Result<Vec<u8>> {
    let damaged = || format!("{} was damaged on its way to Mimic. Choose it again.", file.name);
    STANDARD.decode(&file.base64).ok().with_context(damaged)
}
