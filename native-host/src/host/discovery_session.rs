//! What a discovery and an imported recording's first run have in common: the browser's claim, the news, the
//! person's answers, and the workflow that comes of it.

use std::sync::Arc;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic_engine::discover::Explored;
use mimic_engine::discover::{Journal, Oversight};
use mimic_shared::protocol::discovery::{DiscoveryEvent, Ended, Leave};
use mimic_shared::protocol::panel::{Activity, Answer, Upload};
use mimic_shared::run::Reason;
use mimic_shared::template::Values;
use tokio::sync::mpsc;

use super::Host;
use super::calls::Caller;
use super::link::{Claim, Connection};
use super::teach::Lesson;
use super::wire::Response;

/// What the sheet is called that stands for typed values.
pub const VALUES: &str = "values.json";
const SHOWN_LINES: usize = 60;

pub fn claim(host: &Host, caller: &Caller) -> Result<(Claim, Connection)> {
    host.check_version()?;
    let claimed = host.link.claim()?;
    host.state().stop = Some(caller.stop.clone());
    Ok(claimed)
}

fn show(activity: &mut Activity, event: &DiscoveryEvent) {
    if let DiscoveryEvent::Start { goal, .. } = event {
        *activity =
            Activity::Discovering { goal: goal.clone(), lines: Vec::new(), question: None, cost_usd: 0.0 };
    }
    let Activity::Discovering { lines, question, cost_usd, .. } = activity else { return };
    *question = None;
    match event {
        DiscoveryEvent::Plan { steps } => lines.push(format!("Plan: {}", steps.join(" "))),
        DiscoveryEvent::Step { intent: line, .. } | DiscoveryEvent::Warning { message: line } => {
            lines.push(line.clone());
        }
        DiscoveryEvent::Write { request } => lines.push(format!("Sent {request}")),
        DiscoveryEvent::Ask { message } => *question = Some(message.clone()),
        DiscoveryEvent::Spent(spent) => *cost_usd = spent.cost_usd,
        DiscoveryEvent::Start { .. } | DiscoveryEvent::Summary(_) => {}
    }
    lines.drain(..lines.len().saturating_sub(SHOWN_LINES));
}

/// Tells the panel and the command line of `start`, and of all that follows it.
pub fn oversight(
    host: &Host,
    caller: &Caller,
    leave: Leave,
    called_for: Vec<mimic_shared::workflow::Hazard>,
    journal: Journal,
    start: DiscoveryEvent,
) -> Oversight {
    let (answers, advice) = mpsc::unbounded_channel();
    host.state().advice = Some(answers);
    let (link, terminal) = (Arc::clone(&host.link), caller.events.clone());
    let tell = move |event: DiscoveryEvent| {
        link.amend(|activity| show(activity, &event));
        if let Some(terminal) = &terminal {
            let _ = terminal.send(Response::Discovery(event));
        }
    };
    tell(start);
    Oversight { leave, called_for, journal, tell: Box::new(tell), advice }
}

/// The values as a sheet of one row.
pub fn sheet_of(values: &Values) -> Result<Option<Upload>> {
    let json = serde_json::to_vec(&[values])?;
    Ok((!values.is_empty()).then(|| Upload {
        name: VALUES.to_owned(),
        base64: STANDARD.encode(json),
        ..Upload::default()
    }))
}

/// Compiles what succeeded, if there is a `lesson` to be made of it.
pub async fn conclude(
    host: &Arc<Host>,
    Explored { trace, path, usage }: Explored,
    lesson: Option<Lesson>,
) -> Answer {
    let writes: Vec<String> =
        path.writes.into_iter().filter(|sent| sent.refusal.is_none()).map(|sent| sent.request).collect();
    let mut ended = Ended { done: trace.is_ok(), writes, spent: usage.into(), ..Ended::default() };
    let (mut id, mut messages) = (None, Vec::new());
    match (trace, lesson) {
        (Err((reason, message)), _) => (ended.reason, ended.message) = (Some(reason), message),
        (Ok(_), None) => {}
        (Ok(trace), Some(lesson)) => {
            let taught = host.with_store(move |store| lesson.teach(store, &trace)).await;
            match async { taught?.annotate_and_review(host).await }.await {
                Ok(Answer::Saved { workflow, messages: said }) => {
                    messages = said;
                    (ended.workflow, id) = (Some(workflow.name), Some(workflow.id));
                }
                failed => {
                    (ended.reason, ended.message) = (
                        Some(Reason::Storage),
                        format!(
                            "The task was done, but no workflow came of it. {}",
                            failed.err().map(|error| format!("{error:#}")).unwrap_or_default()
                        ),
                    );
                }
            }
        }
    }
    Answer::Discovered { ended, id, messages }
}
