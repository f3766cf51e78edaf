//! `mimic run`, `resume` and `stop`.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use mimic_shared::protocol::panel::{Activity, Call, Report, ReportRow, Rows, RunOptions, RunRequest};
use mimic_shared::run::{Advice, RowResult, RunEvent};
use mimic_shared::template::Values;
use mimic_shared::workflow::Workflow;

use super::arguments::{self, Output, RunArguments};
use super::hosts::{Choice, Host};
use super::print::{self, say};
use super::signals::Interruptions;
use super::{Ending, files, progress};
use crate::home::Home;
use crate::host::results::{self, Results};
use crate::host::wire::Response;
use crate::host::{job, secrets};
use crate::sheet::{Sheet, check_output};
use crate::store::{Job, Store};

/// A dying host's socket can close a moment before its lease on the run does.
const LEASE_LIMIT: Duration = Duration::from_secs(5);

pub async fn run(home: &Home, choice: &Choice, arguments: RunArguments) -> Result<Ending> {
    let RunArguments {
        name,
        rows,
        set,
        output,
        here,
        origin,
        again,
        dry_run,
        no_heal,
        attended,
        yes,
        rows_tab,
        today,
        downloads,
    } = arguments;
    if let Some(out) = &output.out {
        check_output(out, rows.as_deref())?;
    }
    let origins = distinct("--origin", origin)?;
    let beside = std::path::absolute(rows.as_deref().unwrap_or("sheet".as_ref()))?;
    let folder = beside.parent().map(|folder| folder.to_string_lossy().into_owned());
    let downloads =
        downloads.map(std::path::absolute).transpose()?.map(|folder| folder.display().to_string());
    let options =
        RunOptions { here, again, dry_run, no_heal, attended, yes, origins, folder, downloads, today };
    let sheet = match rows_tab {
        Some(tab) => Some(files::table(choice.connect(home).await?, tab).await?),
        None => rows.as_deref().map(files::sheet).transpose()?,
    };
    let (sheet, rows) = match sheet {
        Some((sheet, file)) => (Some(sheet), Rows::File { file }),
        None => (None, Rows::Typed { values: distinct("--set", set)? }),
    };
    let store = Store::open(home)?;
    let saved = store.get(&name)?;
    // The host checks this too. Here a mistake shows before the wait for a browser.
    let job = job::build(&saved, &rows, &options)?;
    let sheet =
        sheet.filter(|_| output.out.is_some()).map(|sheet| without_secrets(sheet, &saved.version.workflow));
    let call = Call::Run { request: RunRequest { workflow: saved.id, rows, options } };
    let host = choice.connect(home).await?;
    Ok(Follower::new(&store, &job, output.json).follow(host, call).await?.end(sheet, &output))
}

pub async fn resume(home: &Home, choice: &Choice, run: String, output: &Output) -> Result<Ending> {
    if let Some(out) = &output.out {
        check_output(out, None)?;
    }
    let store = Store::open(home)?;
    let job = store.job(&run)?;
    let host = choice.connect(home).await?;
    Ok(Follower::new(&store, &job, output.json).follow(host, Call::Resume { run }).await?.end(None, output))
}

pub async fn stop(home: &Home, choice: &Choice) -> Result<()> {
    let host = choice.connect_preferring(home, |now| matches!(now, Activity::Running { .. })).await?;
    let activity = host.greeting.activity.clone();
    host.call(Call::Stop).await?;
    match activity {
        Activity::Running { run, .. } => say!("Stopping run {run}. `mimic resume {run}` takes it up again."),
        _ => say!("No run is going."),
    }
    Ok(())
}

pub async fn answer(home: &Home, choice: &Choice, advice: arguments::Advice) -> Result<()> {
    let advice = match advice {
        arguments::Advice::Accept => Advice::Accept,
        arguments::Advice::Point => Advice::Point,
        arguments::Advice::Show => Advice::Show,
        arguments::Advice::Done => Advice::Done,
        arguments::Advice::Skip => Advice::Skip,
    };
    let host = choice
        .connect_preferring(home, |now| matches!(now, Activity::Running { question: Some(_), .. }))
        .await?;
    host.call(Call::Advise { advice }).await.map(drop)
}

/// Prints a run's events, and sees to it that every row gets one however the run ends.
pub struct Follower<'a> {
    store: &'a Store,
    job: &'a Job,
    json: bool,
    run: Option<String>,
    rows: BTreeMap<usize, ReportRow>,
    summarised: bool,
    /// Whether the host went away or gave up.
    broke_off: bool,
}

impl<'a> Follower<'a> {
    pub fn new(store: &'a Store, job: &'a Job, json: bool) -> Self {
        Self { store, job, json, run: None, rows: BTreeMap::new(), summarised: false, broke_off: false }
    }

    /// An error means that the run never began.
    pub async fn follow(mut self, mut host: Host, call: Call) -> Result<Self> {
        let mut interruptions = Interruptions::listen()?;
        host.send(call).await?;
        let mut stopping = false;
        let problem = loop {
            tokio::select! {
                response = host.receive() => match response {
                    Ok(Response::Began(run)) => self.run = Some(run),
                    Ok(Response::Event(event)) => self.show(event),
                    Ok(Response::Answer(_)) => return Ok(self),
                    Ok(Response::Refused(message)) => break anyhow!(message),
                    Err(error) => break error,
                },
                () = interruptions.next() => {
                    if std::mem::replace(&mut stopping, true) {
                        break anyhow!("Left without waiting for the run to stop.");
                    }
                    print::aside("Stopping, once a write that is under way has been answered.");
                    host.stop().await;
                }
            }
        };
        let Some(run) = self.run.clone() else { return Err(problem) };
        if !self.summarised {
            self.broke_off = true;
            print::error(&problem);
            if let Err(error) = self.complete_from_journal(&run).await {
                print::error(&error);
            }
        }
        Ok(self)
    }

    pub fn results(&self) -> impl Iterator<Item = &RowResult> {
        self.rows.values().map(|row| &row.result)
    }

    /// Says what to do next, and saves the results. Without the user's `sheet` the job's copy is used.
    fn end(self, sheet: Option<Sheet>, output: &Output) -> Ending {
        let results: Vec<RowResult> = self.results().cloned().collect();
        let mut trouble = self.broke_off || results.iter().any(RowResult::is_trouble);
        if let Some(run) = self.run.as_ref().filter(|_| !self.json) {
            progress::advice(run, &self.rows.values().cloned().collect::<Vec<_>>());
        }
        if let Some(out) = &output.out {
            match Results::new(sheet.unwrap_or_else(|| results::sheet_of(self.job)), &results).save(out) {
                Ok(()) if self.json => {}
                Ok(()) => say!("The results are in {}.", out.display()),
                Err(error) => {
                    trouble = true;
                    let run = self.run.unwrap_or_default();
                    print::aside(&format!("{error:#} `mimic report {run} --out FILE` saves them."));
                }
            }
        }
        Ending::trouble_if(trouble)
    }

    async fn complete_from_journal(&mut self, run: &str) -> Result<()> {
        let began = Instant::now();
        let Report { rows, summary, .. } = loop {
            let report = self.store.report(run)?;
            if !report.running {
                break report;
            }
            ensure!(began.elapsed() < LEASE_LIMIT, "Run {run} hasn't ended yet. See `mimic report {run}`.");
            tokio::time::sleep(Duration::from_millis(50)).await;
        };
        for row in rows {
            if !self.rows.contains_key(&row.result.row) {
                self.show(RunEvent::Row(row.result));
            }
        }
        self.show(RunEvent::Summary(summary));
        Ok(())
    }

    fn show(&mut self, event: RunEvent) {
        if self.json {
            print::json(&event);
        } else {
            self.put_in_words(&event);
        }
        match event {
            RunEvent::Row(result) => drop(self.rows.insert(result.row, self.describe(result))),
            RunEvent::Summary(_) => self.summarised = true,
            _ => {}
        }
    }

    fn put_in_words(&self, event: &RunEvent) {
        match event {
            RunEvent::Start { run, workflow, plan } => progress::plan(run, workflow, plan),
            RunEvent::Step { .. } => {}
            RunEvent::Heal { row, step, by, from, to, .. } => {
                progress::heal(self.place(*row).0, *step, *by, from, to);
            }
            RunEvent::Ask(question) => progress::question(self.place(question.row).0, question),
            RunEvent::Warning { message } => say!("Warning: {message}"),
            RunEvent::Row(result) => progress::row(&self.describe(result.clone())),
            RunEvent::Summary(summary) => {
                progress::summary(summary, &self.rows.values().cloned().collect::<Vec<_>>());
            }
        }
    }

    fn describe(&self, result: RowResult) -> ReportRow {
        let (line, label) = self.place(result.row);
        ReportRow { result, line, label }
    }

    /// A row's line in the sheet, and its label.
    fn place(&self, row: usize) -> (usize, String) {
        let source = row.checked_sub(1).and_then(|index| self.job.rows.get(index));
        source.map_or((row, String::new()), |source| (source.line, self.job.label(source)))
    }
}

fn distinct(flag: &str, pairs: Vec<(String, String)>) -> Result<Values> {
    let mut values = Values::new();
    for (key, value) in pairs {
        ensure!(!values.contains_key(&key), "{flag} gives \"{key}\" twice. Keep one.");
        values.insert(key, value);
    }
    Ok(values)
}

/// Results get passed around, so a column named like a secret stays out of them.
fn without_secrets(mut sheet: Sheet, workflow: &Workflow) -> Sheet {
    while let Some(at) = sheet.columns.iter().position(|column| secrets::is_secret_column(workflow, column)) {
        sheet.columns.remove(at);
        for row in &mut sheet.rows {
            row.cells.remove(at);
        }
    }
    sheet
}
