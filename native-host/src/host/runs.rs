//! Starting and resuming runs, and passing on what the engine says.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use mimic_shared::protocol::FromHost;
use mimic_shared::protocol::panel::{Activity, RunRequest};
use mimic_shared::run::{Advice, RunEvent};
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::calls::Caller;
use super::wire::Response;
use super::{Host, blocking, job};
use crate::engine::{self, Batch, Desk};
use crate::model::{Client, Meter};
use crate::settings;
use crate::store::{Run, Saved, Store};

pub async fn start(host: &Arc<Host>, request: RunRequest, caller: Caller) -> Result<()> {
    let open = move |store: &Store| {
        let saved = store.get(&request.workflow)?;
        let run = store.start_run(&job::build(&saved, &request.rows, &request.options)?)?;
        Ok((saved, run))
    };
    drive(host, caller, open).await
}

pub async fn resume(host: &Arc<Host>, run: String, caller: Caller) -> Result<()> {
    let open = move |store: &Store| {
        let job = store.job(&run)?;
        let saved = store.get(&job.workflow)?;
        job::check_resumable(&job, &saved)?;
        Ok((saved, store.resume_run(&run)?))
    };
    drive(host, caller, open).await
}

pub fn advise(host: &Host, advice: Advice) -> Result<()> {
    let Activity::Running { question: Some(question), .. } = host.link.activity() else {
        bail!("No run is waiting for an answer.")
    };
    let open: Vec<String> = question.answers.iter().copied().map(super::results::word).collect();
    ensure!(
        question.answers.contains(&advice),
        "The question takes one of these answers: {}.",
        open.join(", ")
    );
    // The run may have ended this moment.
    let _ = host.state().advice.as_ref().map(|answers| answers.send(advice));
    Ok(())
}

async fn drive(
    host: &Arc<Host>,
    caller: Caller,
    open: impl FnOnce(&Store) -> Result<(Saved, Run)> + Send + 'static,
) -> Result<()> {
    // Claimed first, so that a busy browser leaves no empty run in the store.
    let (claim, browser) = host.link.claim()?;
    host.state().stop = Some(caller.stop.clone());
    let (home, access) = (host.home.clone(), caller.access.clone());
    let (store, settings, (saved, run), model) = host
        .with_store(move |store| {
            let settings = settings::load(&home)?;
            let (saved, run) = open(store)?;
            let meter = Meter { store: store.clone(), purpose: "heal", run: Some(run.id().to_owned()) };
            let model = Client::configured(&home, &settings, access, meter);
            Ok((store.clone(), settings, (saved, run), model))
        })
        .await?;
    let id = run.id().to_owned();
    if let Some(terminal) = &caller.events {
        let _ = terminal.send(Response::Began(id.clone()));
    }
    claim.show(Activity::Running {
        run: id.clone(),
        workflow: saved.name.clone(),
        rows: run.job().rows.len(),
        question: None,
    });
    let (answers, advice) = mpsc::unbounded_channel();
    host.state().advice = Some(answers);
    let link = Arc::clone(&host.link);
    let desk = Desk { show: Box::new(move |question| link.ask(question)), advice };

    let batch = Batch {
        secrets: caller.secrets.for_workflow(&saved.version.workflow),
        desk: run.job().options.attended.then_some(desk),
        model,
        settings,
        stop: caller.stop.subscribe(),
        store,
        saved,
        run,
    };
    let (link, terminal) = (Arc::clone(&host.link), caller.events.clone());
    let emit = move |event: RunEvent| {
        if let Some(terminal) = &terminal {
            let _ = terminal.send(Response::Event(event.clone()));
        }
        link.send(FromHost::Run { event });
    };
    let ended = blocking(move || {
        Handle::current().block_on(engine::run(browser, batch, emit));
        Ok(())
    })
    .await;
    match ended {
        Ok(()) => Ok(()),
        Err(crash) => {
            // The command line completes a broken run by itself, but the panel would wait for ever.
            let summary = host.with_store(move |store| Ok(store.report(&id)?.summary)).await?;
            host.link.send(FromHost::Run { event: RunEvent::Summary(summary) });
            Err(crash)
        }
    }
}
