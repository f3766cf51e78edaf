//! Runs this browser profile's schedules when they are due, one at a time.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use mimic_compile::sentence;
use mimic_judge::hazard;
use mimic_shared::protocol::browser::{Command, Reply};
use mimic_shared::protocol::panel::{Answer, Rows, RunOptions, RunRequest};
use mimic_shared::run::{RunEvent, Summary};
use mimic_shared::workflow::{Step, Workflow};
use mimic_store::timetable::Timetable;
use mimic_store::{Schedule, Store};
use tokio::sync::mpsc;

use super::calls::Caller;
use super::wire::Response;
use super::{Host, job, notification, runs, source};

/// The wall clock is read this often, because timers stand still while the computer sleeps.
const GLANCE: Duration = Duration::from_secs(15);
const SHORTEST_REST: Duration = Duration::from_secs(1);

pub fn list(store: &Store) -> Result<Answer> {
    Ok(Answer::Schedules { schedules: store.schedules().listings(Timestamp::now())? })
}

fn held_steps(workflow: &Workflow) -> Vec<String> {
    let held = |step: &Step| {
        Some(format!(
            "{} {}",
            sentence::of(&step.action, &workflow.origins),
            hazard::of_step(workflow, step)?
        ))
    };
    workflow.steps.iter().filter_map(held).chain(hazard::hidden_in(workflow)).collect()
}

async fn profile(host: &Host) -> Result<String> {
    let Reply::Profile { id } = host.link.aside(Command::Profile).await? else { bail!(super::MISUNDERSTOOD) };
    Ok(id)
}

/// Refuses what would be refused every time.
pub async fn add(host: &Arc<Host>, when: String, mut request: RunRequest) -> Result<Answer> {
    when.parse::<Timetable>()?;
    request.options =
        RunOptions { here: false, attended: false, today: None, window: Some(true), ..request.options };
    if let Rows::File { file } = &mut request.rows {
        let link = file
            .link
            .as_ref()
            .context("A schedule reads its sheet afresh, so it needs the sheet's path or address.")?;
        *file = source::read_again(host, link, file.worksheet.clone()).await?;
    }
    let profile = profile(host).await?;
    let answer = host
        .with_store(move |store| {
            let saved = store.library().get(&request.workflow)?;
            store.ledger().plan(&job::build(&saved, &request.rows, &request.options)?)?;
            let approved = held_steps(&saved.version.workflow);
            ensure!(
                request.options.yes || approved.is_empty(),
                "Nobody is there to approve this in a scheduled run: {}. Approve it for every row. Or add \
                 `--yes`.",
                approved[0]
            );
            match &mut request.rows {
                Rows::File { file } => file.base64.clear(),
                Rows::Typed { values } => {
                    ensure!(values.is_empty(), "A schedule takes its values from a sheet.");
                }
            }
            request.workflow = saved.id;
            store.schedules().add(Schedule {
                id: 0,
                profile,
                when: when.trim().to_owned(),
                request,
                approved,
                seen: Timestamp::now().as_second(),
                past: Vec::new(),
                paused: false,
            })?;
            list(store)
        })
        .await;
    host.scheduled.notify_one();
    answer
}

pub async fn change(host: &Arc<Host>, id: u32, when: String, paused: bool) -> Result<Answer> {
    let change = move |store: &Store| {
        store.schedules().reschedule(id, &when, paused, Timestamp::now()).and_then(|()| list(store))
    };
    host.with_store(change).await.inspect(|_| host.scheduled.notify_one())
}

pub async fn keep_time(host: Arc<Host>) {
    let mut rest = SHORTEST_REST;
    loop {
        let _ = tokio::time::timeout(rest, host.scheduled.notified()).await;
        let next = run_due(&host)
            .await
            .inspect_err(|error| tracing::warn!("Can't run the schedules: {error:#}"))
            .ok()
            .flatten();
        rest = next
            .map_or(GLANCE, |next| Timestamp::now().duration_until(next).try_into().unwrap_or_default())
            .clamp(SHORTEST_REST, GLANCE);
    }
}

/// Runs the schedule that has waited longest, and gives the time to look again.
async fn run_due(host: &Arc<Host>) -> Result<Option<Timestamp>> {
    let all = host.with_store(|store| store.schedules().all()).await?;
    if all.is_empty() {
        return Ok(None);
    }
    let profile = profile(host).await?;
    let own = all.into_iter().filter(|(schedule, _)| schedule.profile == profile);
    let Some((next, (schedule, name))) =
        own.filter_map(|entry| Some((entry.0.next()?, entry))).min_by_key(|(next, _)| *next)
    else {
        return Ok(None);
    };
    let id = schedule.id;
    if next <= Timestamp::now()
        && host.link.is_free()
        && host.with_store(move |store| store.schedules().take_due(id, Timestamp::now())).await?
    {
        let (trouble, message) = match run(host, schedule).await {
            Ok(summary) => (summary.halted + summary.uncertain > 0, notification::counts(&summary)),
            Err(error) => (true, format!("{error:#}")),
        };
        if trouble {
            host.link.tell(notification::about(&name, "needs a look", &message));
        }
        host.with_store(move |store| {
            store
                .schedules()
                .note_occasion(id, |occasion| (occasion.trouble, occasion.message) = (trouble, message))
        })
        .await?;
        host.link.announce();
    }
    Ok(Some(next))
}

async fn run(host: &Arc<Host>, Schedule { id, mut request, approved, .. }: Schedule) -> Result<Summary> {
    let workflow = request.workflow.clone();
    let held = host
        .with_store(move |store| Ok(held_steps(&store.library().get(&workflow)?.version.workflow)))
        .await?;
    ensure!(
        held.iter().all(|step| approved.contains(step)),
        "The steps that delete or pay have changed since you approved them. Add the schedule again."
    );
    request.options.yes &= !held.is_empty();
    request.options.scheduled = true;
    let (events, mut news) = mpsc::unbounded_channel();
    let follow = async {
        let mut summary = Summary::default();
        while let Some(response) = news.recv().await {
            match response {
                Response::Began(run) => drop(
                    host.with_store(move |store| {
                        store.schedules().note_occasion(id, |occasion| occasion.run = Some(run))
                    })
                    .await,
                ),
                Response::Event(RunEvent::Summary(last)) => summary = last,
                _ => {}
            }
        }
        summary
    };
    let (ended, summary) = tokio::join!(
        runs::start(host, request, Caller { events: Some(events), ..Caller::default() }),
        follow
    );
    ended.map(|()| summary)
}
