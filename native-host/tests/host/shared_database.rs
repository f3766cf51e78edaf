//! Several processes use one database at once, and any of them may be killed.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use mimic_shared::export::Cause;
use mimic_shared::run::{RowResult, Status};
use mimic_store::home::Home;
use mimic_store::{Job, Store};
use tempfile::TempDir;

use crate::invoices::{Machine, NAME, assert_refused, sheet, workflow};

const ROWS: usize = 150;
const EDITS: usize = 10;

fn open(folder: &Path) -> anyhow::Result<Store> {
    Store::open(&Home::at(folder)?)
}

fn invoices(store: &Store) -> Job {
    let numbers: Vec<String> = (1..=ROWS).map(|row| row.to_string()).collect();
    sheet(store, &format!("Invoice {}", numbers.join(" ")))
}

/// This test binary again, running only [`worker`].
fn spawn(role: &str, folder: &Path) -> Child {
    Command::new(std::env::current_exe().unwrap())
        .args(["shared_database::worker", "--exact", "--ignored", "--nocapture"])
        .env("WORKER_ROLE", role)
        .env("WORKER_HOME", folder)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

fn run_together(count: usize, role: &str, folder: &Path) {
    let workers: Vec<Child> = (0..count).map(|_| spawn(role, folder)).collect();
    for worker in workers {
        assert!(worker.wait_with_output().unwrap().status.success());
    }
}

/// The rows that workers wrote, as a site would have received them.
fn received(folder: &Path) -> Vec<usize> {
    let log = fs::read_to_string(folder.join("site")).unwrap_or_default();
    log.lines().map(|row| row.parse().unwrap()).collect()
}

#[test]
#[ignore = "the other tests run it as a child process"]
fn worker() {
    let (Ok(role), Some(folder)) = (std::env::var("WORKER_ROLE"), std::env::var_os("WORKER_HOME")) else {
        return;
    };
    let folder = Path::new(&folder);
    let store = open(folder).unwrap();
    if role == "teach" {
        store.library().teach(NAME, workflow()).unwrap();
        return;
    }
    if role == "edit" {
        for _ in 0..EDITS {
            store
                .library()
                .revise(NAME, Cause::Edited, "", Vec::new(), |workflow| workflow.description.push('x'))
                .unwrap();
        }
        return;
    }
    let started =
        if role == "resume" { store.runs().resume("r1") } else { store.runs().start(&invoices(&store)) };
    let Ok(run) = started else { return assert_refused(started, "still going") };
    let mut site = fs::File::options().append(true).create(true).open(folder.join("site")).unwrap();
    println!("started");
    for row in (1..=ROWS).filter(|&row| run.standing(row).is_pending()) {
        run.intend(row, "POST /pay").unwrap();
        site.write_all(format!("{row}\n").as_bytes()).unwrap();
        run.finish(&RowResult::new(row, Status::Done)).unwrap();
    }
}

#[test]
fn processes_may_race_to_create_the_database() {
    for _ in 0..3 {
        let folder = TempDir::new().unwrap();
        run_together(6, "teach", folder.path());
        let listings = open(folder.path()).unwrap().library().list().unwrap();
        assert_eq!((listings.len(), listings[0].versions), (1, 6));
    }
}

#[test]
fn no_edit_is_lost_to_another_process() {
    let machine = Machine::taught();
    run_together(4, "edit", machine.folder.path());
    assert_eq!(machine.library().get(NAME).unwrap().version.workflow.description.len(), 4 * EDITS);
}

#[test]
fn processes_that_start_the_same_sheet_write_each_row_once() {
    let machine = Machine::taught();
    run_together(4, "run", machine.folder.path());
    assert_eq!(received(machine.folder.path()), (1..=ROWS).collect::<Vec<_>>());
}

#[test]
fn a_kill_in_mid_write_loses_no_row_and_repeats_none() {
    let Machine { store, folder } = Machine::taught();
    let folder = folder.path();
    drop(store.runs().start(&invoices(&store)).unwrap());
    let mut bystander = Some(store);
    let mut random = fastrand::Rng::with_seed(7);
    for kill in 0..24 {
        // Recovery differs when no other process has the file open.
        if kill == 12 {
            bystander = None;
        }
        let mut worker = spawn("resume", folder);
        let mut output = BufReader::new(worker.stdout.take().unwrap()).lines();
        assert!(output.any(|line| line.unwrap().ends_with("started")));
        std::thread::sleep(Duration::from_micros(random.u64(..15_000)));
        worker.kill().unwrap();
        worker.wait().unwrap();
        let report = bystander.clone().unwrap_or_else(|| open(folder).unwrap()).runs().report("r1").unwrap();
        assert_eq!((report.running, report.rows.len()), (false, ROWS));
    }
    run_together(1, "resume", folder);

    let (report, received) = (open(folder).unwrap().runs().report("r1").unwrap(), received(folder));
    for row in report.rows.iter().map(|row| &row.result) {
        let times = received.iter().filter(|written| **written == row.row).count();
        assert!(matches!((row.status, times), (Status::Done, 1) | (Status::Uncertain, 0 | 1)), "{row:?}");
    }
    assert_eq!(report.summary.done + report.summary.uncertain, ROWS);
}

#[test]
fn a_newer_database_is_refused_even_by_a_process_that_has_it_open() {
    let machine = Machine::taught();
    let newer = redb::Database::builder()
        .set_concurrency_mode(redb::ConcurrencyMode::MultiWriter)
        .open(machine.folder.path().join("mimic.redb"))
        .unwrap();
    let transaction = newer.begin_write().unwrap();
    let meta = redb::TableDefinition::<&str, &[u8]>::new("meta");
    transaction.open_table(meta).unwrap().insert("format", &*rmp_serde::to_vec(&3).unwrap()).unwrap();
    transaction.commit().unwrap();
    assert_refused(open(machine.folder.path()), "it has format 3");
    assert_refused(machine.library().teach(NAME, workflow()), "Update Mimic");
}

#[test]
fn a_damaged_database_is_reported_and_left_as_it_is() {
    let Machine { store, folder } = Machine::taught();
    drop(store);
    let path = folder.path().join("mimic.redb");
    let whole = fs::read(&path).unwrap();
    for content in [&whole[..whole.len() / 2], b"not a database", b""] {
        fs::write(&path, content).unwrap();
        assert_refused(open(folder.path()), "It is damaged");
        assert_eq!(fs::read(&path).unwrap().len(), content.len());
    }
}
