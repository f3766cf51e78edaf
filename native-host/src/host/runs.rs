//! Starting and resuming runs, and passing on what the engine says.

use std::sync::Arc;

use anyhow::Result;
use mimic_shared::protocol::FromHost;
use mimic_shared::protocol::panel::{Activity, RunRequest};
use mimic_shared::run::RunEvent;
use tokio::runtime::Handle;

use super::calls::Caller;
use super::wire::Response;
use super::{Host, blocking, job};
use crate::engine::{self, Batch};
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

async fn drive(
    host: &Arc<Host>,
    caller: Caller,
    open: impl FnOnce(&Store) -> Result<(Saved, Run)> + Send + 'static,
) -> Result<()> {
    // Claimed first, so that a busy browser leaves no empty run in the store.
    let (claim, browser) = host.link.claim()?;
    host.state().stop = Some(caller.stop.clone());
    let (store, (saved, run)) = host.with_store(move |store| Ok((store.clone(), open(store)?))).await?;
    let id = run.id().to_owned();
    if let Some(terminal) = &caller.events {
        let _ = terminal.send(Response::Began(id.clone()));
    }
    claim.show(Activity::Running {
        run: id.clone(),
        workflow: saved.name.clone(),
        rows: run.job().rows.len(),
    });

    let batch = Batch {
        secrets: caller.secrets.for_workflow(&saved.version.workflow),
        model: caller.model(host),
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
