//! Replacing a damaged database with a new one that has whatever could be read.

mod copy;
mod library;
mod runs;

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::damage::Damaged;
use super::database::{self, META, Read, Store, Table, Writer};
use super::discoveries::DISCOVERIES;
use super::gaps::{self, GAPS, Gap, Span};
use super::job::{Job, REPEATS};
use super::journal::JOBS;
use super::ledger::LEDGER;
use super::library::items;
use super::schedules::SCHEDULES;
use crate::home::Home;
use copy::Losses;

#[derive(Debug)]
pub struct Rescued {
    /// Where the damaged file is now.
    pub kept: PathBuf,
    /// What is missing or different, in sentences.
    pub lost: Vec<String>,
    /// The workflows whose finished rows may have been forgotten. They don't run until they are marked as checked.
    pub on_hold: Vec<String>,
}

impl Store {
    /// `None` if the database isn't damaged.
    pub fn rescue(home: &Home) -> Result<Option<Rescued>> {
        match Self::open(home).and_then(|store| store.library().list()) {
            Err(error) if error.is::<Damaged>() => {}
            sound => return sound.map(|_| None),
        }
        let path = database::path(home);
        let turn = database::take_turn(&path)?;
        ensure!(
            database::users(&path)?.try_lock().is_ok(),
            "Mimic still has the damaged database open. Close the browsers that run Mimic and try again."
        );
        let now = Timestamp::now();
        let (lost, on_hold) = database::draft(&path, |db| {
            let losses = copy::readable(&path, db)?;
            mend(db, &losses, now)
        })?;
        let kept = path.with_file_name(format!("mimic-damaged-{}.redb", now.strftime("%Y%m%d-%H%M%S")));
        // At no moment is there no database, which the next command would take for a new home.
        fs::copy(&path, &kept)?;
        File::options().write(true).open(&kept)?.sync_all()?;
        database::adopt_draft(&path)?;
        drop(turn);
        Ok(Some(Rescued { kept, lost, on_hold }))
    }
}

/// Makes the tables agree again. Gives what was lost, and the workflows that must wait.
fn mend(db: &Writer, losses: &Losses, now: Timestamp) -> Result<(Vec<String>, Vec<String>)> {
    let mut lost = losses.sentences();
    let restored = runs::restore_ledger(db)?;
    if restored > 0 {
        lost.push(format!(
            "Finished or uncertain rows that were recovered from their runs' own records: {restored}."
        ));
    }
    runs::mend(db)?;
    lost.extend(library::mend(db, losses)?);
    count_on(db, "schedules", &SCHEDULES)?;
    count_on(db, "discoveries", &DISCOVERIES)?;

    // "Once per" decides which rows count as done, and the gaps of an earlier rescue which may not be known.
    let rules = losses.of(&REPEATS).or(losses.of(&GAPS)).map(|_| Span::default());
    let rows = losses.of(&LEDGER).filter(|loss| loss.count != Some(restored)).map(|loss| loss.span);
    if let Some(span) = rules.or(rows) {
        db.put(&GAPS, &now.to_string(), &Gap { span, found: now.as_second(), checked: Vec::new() })?;
    }
    Ok((lost, on_hold(db)?))
}

/// Keeps a new entry from getting the number of one that is there.
fn count_on<T: serde::de::DeserializeOwned>(db: &Writer, counter: &str, table: &Table<T>) -> Result<()> {
    let number = |key: &str| key.trim_start_matches(char::is_alphabetic).parse().ok();
    let highest = db.scan(table, "")?.iter().filter_map(|(key, _)| number(key)).max();
    db.put(&META, counter, &db.get(&META, counter)?.max(highest).unwrap_or(0))
}

fn on_hold(db: &Writer) -> Result<Vec<String>> {
    let (jobs, mut names) = (db.scan(&JOBS, "")?, Vec::new());
    for item in items(db)? {
        let workflow = item.version(db, &item.head)?.workflow;
        let used = jobs.iter().filter(|(_, job)| job.workflow == item.id).map(|(_, job)| &job.origin);
        for origin in used.chain(workflow.origins.get(workflow.start.origin)) {
            let job = Job { workflow: item.id.clone(), origin: origin.clone(), ..Job::default() };
            if workflow.writes() && gaps::touch(db, &job)? {
                names.push(item.name);
                break;
            }
        }
    }
    Ok(names)
}
