//! `mimic race`: the practice site's job, done side by side by an agent, by Mimic, and by Mimic without healing.
//! Each lane has a site, a browser and a home of its own, so a race leaves only its model calls in the ledger.

mod board;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use futures_util::future::{join_all, try_join_all};
use mimic_compile::sentence;
use mimic_model::Access;
use mimic_sandbox::tour::contest::{self, Cells};
use mimic_shared::protocol::discovery::Goal;
use mimic_shared::protocol::panel::{Rows, RunOptions, RunRequest};
use mimic_shared::run::{Reason, RunEvent, Status};
use mimic_shared::workflow::Workflow;
use mimic_store::home::Home;
use mimic_store::{Saved, Store};
use serde_json::json;

use super::lane::{self, Lane};
use super::signals::Interruptions;
use super::{Ending, files};
use crate::host::job;
use crate::print::{self, say};
use crate::setup::{Launch, has_display};
use board::{Board, Meter, Standings};

const LANES: [&str; 3] = ["agent", "mimic", "no_heal"];
const AGENT: usize = 0;
const MOST_ROWS: usize = 1000;
const TICK: Duration = Duration::from_millis(200);
/// In ticks.
const BETWEEN_LINES: usize = 10;

#[derive(Args)]
pub struct Arguments {
    /// A workflow that messages people on the practice site
    name: String,
    #[arg(long, value_name = "FILE")]
    rows: PathBuf,
    /// Open no window
    #[arg(long)]
    headless: bool,
    /// Rename Send in each lane once it has delivered so many rows, as the page's button does at once
    #[arg(long, value_name = "N")]
    rename_after: Option<usize>,
    /// The most that each lane may spend
    #[arg(long, value_name = "DOLLARS", default_value_t = 5.0)]
    max_cost: f64,
    /// Print the meters as JSON, and nothing else, on standard output
    #[arg(long)]
    json: bool,
}

struct Race<'a> {
    arguments: &'a Arguments,
    workflow: Workflow,
    sheet: Rows,
    rows: Vec<Cells>,
    /// In tokens and dollars.
    teaching: (u32, f64),
    board: Board,
}

/// Its first version, at full speed.
fn entrant(store: &Store, name: &str) -> Result<Saved> {
    let saved = store.library().get(name)?;
    let mut version = store
        .library()
        .history(&saved.id)?
        .versions
        .into_iter()
        .find(|version| version.workflow.cues.is_empty())
        .unwrap_or(saved.version);
    let workflow = &mut version.workflow;
    workflow.pace = None;
    let is_local = url::Url::parse(&workflow.origins[workflow.start.origin])
        .is_ok_and(|url| matches!(url.host_str(), Some("127.0.0.1" | "localhost")));
    ensure!(
        is_local && workflow.origins.len() == 1 && contest::is_outreach(&workflow.start.path.to_string()),
        "A race does every row three times, so it runs only on the practice site. Press \"Try it on the \
         practice site\" in the panel, and teach that task."
    );
    Ok(Saved { version, ..saved })
}

pub async fn race(home: &Home, arguments: &Arguments) -> Result<Ending> {
    let store = Store::open(home)?;
    let (saved, sheet) = (entrant(&store, &arguments.name)?, files::rows(Some(&arguments.rows), &[])?);
    let rows: Vec<Cells> = job::build(&saved, &sheet, &RunOptions::default())?
        .rows
        .into_iter()
        .map(|row| row.to_values())
        .collect();
    ensure!((1..=MOST_ROWS).contains(&rows.len()), "A race has 1 to {MOST_ROWS} rows.");
    ensure!(arguments.max_cost > 0.0, "--max-cost is an amount in US dollars, above 0.");
    let mut settings = lane::settings_for(home, 2)?;
    settings.month_cap = settings.month_cap.min(arguments.max_cost);
    let access = Access::configured(home, &settings);
    let mut lanes = LANES.map(|lane| Meter { lane, state: "starting", ..Meter::default() });
    if access.is_none() {
        (lanes[AGENT].state, lanes[AGENT].message) =
            ("needs_key", "This lane needs an API key: `mimic key set`.".to_owned());
    }
    let board = Board::new(Standings { rows: rows.len(), renamed: false, lanes: lanes.into() });
    let race = Race {
        arguments,
        teaching: store.tally().teaching(&saved.id)?,
        workflow: saved.version.workflow,
        sheet,
        rows,
        board,
    };
    let (mut interruptions, is_watched) = (Interruptions::listen()?, !arguments.headless && has_display());
    race.announce(is_watched).await?;
    let open = async |place: usize| {
        let window = [format!("--window-position={},480", place * 620), "--window-size=620,560".to_owned()];
        let launch = Launch {
            headless: !is_watched,
            args: window.into_iter().filter(|_| is_watched).collect(),
            ..Launch::default()
        };
        anyhow::Ok((place, Lane::open(launch, &settings, access.clone()).await?))
    };
    let lanes = tokio::select! {
        lanes = try_join_all((usize::from(access.is_none())..LANES.len()).map(open)) => lanes?,
        () = interruptions.next() => return Ok(Ending::Trouble),
    };
    let began = Instant::now();
    let is_whole = tokio::select! {
        _ = join_all(lanes.iter().map(|(place, lane)| race.compete(*place, lane, began))) => true,
        () = race.keep_time(&lanes, began) => false,
        () = interruptions.next() => false,
    };
    race.report(true);
    for closed in join_all(lanes.into_iter().map(|(_, lane)| lane.close(&store, "race"))).await {
        closed?;
    }
    // The page asks once more.
    tokio::time::sleep(TICK * 3).await;
    Ok(Ending::trouble_if(!is_whole || race.board.lock().lanes.iter().any(|meter| meter.wrong > 0)))
}

impl Race<'_> {
    async fn announce(&self, is_watched: bool) -> Result<()> {
        let url = self.board.serve().await?;
        if self.arguments.json {
            print::json(&json!({ "event": "start", "url": url }));
        } else {
            say!("The meters, and the button that renames Send, are at {url}");
        }
        if is_watched {
            std::thread::spawn(move || webbrowser::open(&url));
        }
        Ok(())
    }

    async fn keep_time(&self, lanes: &[(usize, Lane)], began: Instant) {
        for tick in 0.. {
            for (place, lane) in lanes {
                self.read_meter(*place, lane, began);
            }
            if tick % BETWEEN_LINES == 0 {
                self.report(false);
            }
            tokio::time::sleep(TICK).await;
        }
    }

    /// Also renames Send, when that is due.
    fn read_meter(&self, place: usize, lane: &Lane, began: Instant) {
        let (usage, (delivered, wrong)) =
            (lane.usage(), contest::deliveries(&lane.sandbox.writes(), &self.rows));
        let (tokens, dollars) = if place == AGENT { (0, 0.0) } else { self.teaching };
        let mut board = self.board.lock();
        if (board.renamed || self.arguments.rename_after.is_some_and(|rows| delivered >= rows))
            && lane.sandbox.switches().is_empty()
        {
            lane.sandbox.set_switches(&[contest::RENAMED]);
        }
        let meter = &mut board.lanes[place];
        if meter.state != "finished" {
            *meter = Meter {
                state: "running",
                delivered,
                wrong,
                seconds: began.elapsed().as_secs_f64(),
                tokens: u64::from(tokens) + usage.input_tokens + usage.output_tokens,
                cost_usd: dollars + usage.cost_usd,
                ..meter.clone()
            };
        }
    }

    fn count(&self, place: usize, stop: Option<String>) {
        let meter = &mut self.board.lock().lanes[place];
        *if stop.is_some() { &mut meter.stopped } else { &mut meter.done } += 1;
        if let Some(why) = stop.filter(|why| !why.is_empty()) {
            meter.message = why;
        }
    }

    async fn compete(&self, place: usize, lane: &Lane, began: Instant) {
        let workflow = Workflow { origins: vec![lane.sandbox.url().to_owned()], ..self.workflow.clone() };
        let ended = if place == AGENT {
            self.reason(lane, &workflow).await
        } else {
            self.replay(place, lane, workflow, began).await
        };
        self.read_meter(place, lane, began);
        let meter = &mut self.board.lock().lanes[place];
        meter.state = "finished";
        if let Err(error) = ended {
            meter.message = format!("{error:#}");
        }
    }

    /// The agent is told the workflow's steps in words, and starts afresh on each row.
    async fn reason(&self, lane: &Lane, workflow: &Workflow) -> Result<()> {
        for row in &self.rows {
            let url = Some(format!(
                "{}{}",
                workflow.origins[0],
                workflow
                    .start
                    .path
                    .fill_escaped(row, mimic_judge::route::escape)
                    .ok()
                    .context("A row has no address.")?
            ));
            let ended = lane
                .discover(Goal {
                    text: sentence::of_task(workflow),
                    url,
                    values: row.clone(),
                    once: true,
                    ..Goal::default()
                })
                .await?;
            self.count(AGENT, ended.reason.map(|_| ended.message));
            if ended.reason == Some(Reason::Unreachable) {
                break;
            }
        }
        Ok(())
    }

    async fn replay(&self, place: usize, lane: &Lane, workflow: Workflow, began: Instant) -> Result<()> {
        let options = RunOptions { no_heal: LANES[place] == "no_heal", ..RunOptions::default() };
        let request = RunRequest {
            workflow: lane.store.library().teach("Race", workflow)?.id,
            rows: self.sheet.clone(),
            options,
        };
        lane.run(request, |event| match event {
            RunEvent::Heal { .. } => self.board.lock().lanes[place].heals += 1,
            RunEvent::Row(row) => {
                self.count(
                    place,
                    (row.status != Status::Done).then(|| {
                        if row.reason == Some(Reason::NotRun) { String::new() } else { row.message }
                    }),
                );
                self.read_meter(place, lane, began);
            }
            _ => {}
        })
        .await
    }

    fn report(&self, is_final: bool) {
        let standings = self.board.lock().clone();
        let Standings { rows, lanes, .. } = &standings;
        if self.arguments.json {
            let mut event = json!(standings);
            event["event"] = if is_final { "summary" } else { "meters" }.into();
            print::json(&event);
        } else if is_final {
            let line = |meter: &Meter| {
                [
                    meter.lane.to_owned(),
                    format!("{} of {rows}", meter.delivered),
                    meter.wrong.to_string(),
                    meter.heals.to_string(),
                    format!("{:.1} s", meter.seconds),
                    meter.tokens.to_string(),
                    format!("${:.4}", meter.cost_usd),
                ]
            };
            say!();
            print::table(
                &["Lane", "Delivered", "Wrong", "Repairs", "Time", "Tokens", "Cost"],
                lanes.iter().map(line),
            );
            lanes
                .iter()
                .filter(|meter| !meter.message.is_empty())
                .for_each(|meter| say!("{}: {}", meter.lane, meter.message));
        } else {
            let piece = |meter: &Meter| {
                if meter.state == "needs_key" {
                    format!("{}: needs a key", meter.lane)
                } else {
                    format!(
                        "{}: {} of {rows}, {:.0} s, {} tokens, ${:.4}",
                        meter.lane, meter.delivered, meter.seconds, meter.tokens, meter.cost_usd
                    )
                }
            };
            print::line(&lanes.iter().map(piece).collect::<Vec<_>>().join(" | "));
        }
    }
}
