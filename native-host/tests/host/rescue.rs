//! A damaged database is refused in plain words, and its rescue never lets a row be done twice.

use std::fs;

use mimic_shared::run::{RowResult, Status};
use mimic_store::home::Home;
use mimic_store::{Job, Store};
use tempfile::TempDir;

use crate::invoices::{Machine, NAME, assert_refused, standings, workflow};
use crate::program;

const PAGE: usize = 4096;
const ROWS: usize = 60;

/// A database in which the job's last row is uncertain and the others are done.
fn used_database() -> (Vec<u8>, Job) {
    let machine = Machine::taught();
    for other in 1..6 {
        machine.library().teach(&format!("Other {other}"), workflow()).unwrap();
        machine.describe(&"Pays each invoice. ".repeat(other * 100));
    }
    let sheet = |rows: usize| {
        let lines = (1..=rows).map(|row| format!("INV-{row},{row}"));
        machine.sheet(&["Invoice,Amount".to_owned()].into_iter().chain(lines).collect::<Vec<_>>().join(" "))
    };
    let job = sheet(ROWS);
    machine.demonstrate(&job, 0);
    machine.complete(&sheet(ROWS - 1));
    machine.crash(&job, ROWS);
    let Machine { store, folder } = machine;
    drop(store);
    (fs::read(folder.path().join("mimic.redb")).unwrap(), job)
}

fn home_with(database: &[u8]) -> (TempDir, Home) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("mimic.redb"), database).unwrap();
    let home = Home::at(folder.path()).unwrap();
    (folder, home)
}

fn pages_in_use(database: &[u8]) -> Vec<usize> {
    (0..database.len()).step_by(PAGE).filter(|at| database[*at..*at + PAGE] != [0; PAGE]).collect()
}

fn zeroed(database: &[u8], page: usize) -> Vec<u8> {
    let mut damaged = database.to_vec();
    damaged[page..page + PAGE].fill(0);
    damaged
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fate {
    Unharmed,
    Rescued,
    OnHold,
    Lost,
}

fn fate(damaged: &[u8], job: &Job) -> Fate {
    let (_folder, home) = home_with(damaged);
    let rescued = Store::open(&home).err().map(|error| {
        assert_refused(Err::<(), _>(error), "Run `mimic rescue`");
        Store::rescue(&home).map(Option::unwrap)
    });
    // An altered format number can't be told from a later release's, whose data is left alone.
    if let Some(Err(error)) = rescued {
        assert_refused(Err::<(), _>(error), "A newer Mimic");
        return Fate::Lost;
    }
    let rescued = rescued.map(Result::unwrap);
    assert!(rescued.iter().all(|rescued| fs::read(&rescued.kept).unwrap()[PAGE..] == damaged[PAGE..]));
    let store = Store::open(&home).unwrap();
    for listing in store.library().list().unwrap() {
        store.library().history_entries(&listing.id).unwrap();
    }
    store.runs().list().unwrap();
    let says = |what: &str| rescued.iter().flat_map(|rescued| &rescued.lost).any(|line| line.contains(what));
    let Some(saved) = store.library().find(&job.workflow).unwrap() else {
        assert!(
            ["is lost", "workflows' names", "Nothing could be read"].into_iter().any(says),
            "{rescued:?}"
        );
        return Fate::Lost;
    };
    if rescued.iter().any(|rescued| rescued.on_hold.contains(&saved.name)) {
        assert_refused(store.runs().start(job), "could do them twice");
        store.mark_checked(&saved.id).unwrap();
        store.runs().start(job).unwrap();
        return Fate::OnHold;
    }
    let run = store.runs().start(job).unwrap();
    assert_eq!(standings(&run), "done ".repeat(ROWS - 1) + "uncertain");
    run.finish(&RowResult::new(ROWS, Status::Uncertain)).unwrap();
    let id = run.id().to_owned();
    drop(run);
    store.ledger().settle(&id, ROWS, true).unwrap();
    assert_eq!(store.ledger().plan(job).unwrap().done, ROWS);
    if rescued.is_some() { Fate::Rescued } else { Fate::Unharmed }
}

#[test]
fn whichever_page_is_damaged_nothing_panics_and_no_row_is_repeated() {
    let (database, job) = used_database();
    let mut random = fastrand::Rng::with_seed(18);
    let mut fates = Vec::new();
    for page in pages_in_use(&database) {
        let mut scrambled = database.clone();
        scrambled[page + random.usize(..PAGE / 8)] ^= random.u8(1..);
        fates.extend([fate(&zeroed(&database, page), &job), fate(&scrambled, &job)]);
    }
    let count = |wanted| fates.iter().filter(|fate| **fate == wanted).count();
    let counts = [Fate::Unharmed, Fate::Rescued, Fate::OnHold, Fate::Lost].map(count);
    println!("unharmed, rescued, on hold, lost: {counts:?}");
    assert!(counts.iter().all(|count| *count > 0) && count(Fate::Rescued) > count(Fate::Lost), "{counts:?}");
}

#[test]
fn damage_to_an_open_database_is_an_error_and_no_panic() {
    let (database, job) = used_database();
    for page in pages_in_use(&database).into_iter().skip(1) {
        let (folder, home) = home_with(&database);
        let store = Store::open(&home).unwrap();
        let path = folder.path().join("mimic.redb");
        let now = fs::read(&path).unwrap();
        fs::write(&path, zeroed(&now, page.min(now.len() - PAGE))).unwrap();
        let is_damaged = Store::open(&home).is_err();
        let attempts = [
            store.library().list().map(drop),
            store.runs().start(&job).map(drop),
            store.runs().list().map(drop),
        ];
        for error in attempts.into_iter().filter_map(Result::err) {
            assert!(is_damaged);
            assert_refused(Err::<(), _>(error), "Run `mimic rescue`");
        }
    }
}

#[test]
fn the_command_line_leads_from_damage_to_a_database_that_works() {
    let (database, _) = used_database();
    let (folder, _) = home_with(&zeroed(&database, 0));
    let home = folder.path();
    assert!(program::refusal(home, &["show", NAME]).contains("Run `mimic rescue`"));
    let rescue = program::mimic(home, &["rescue"]).output().unwrap();
    assert!(String::from_utf8_lossy(&rescue.stdout).contains("Nothing could be read"));
    assert_eq!((rescue.status.code(), &rescue.stderr[..]), (Some(1), &[][..]));
    assert!(program::printed(home, &["rescue"]).contains("isn't damaged"));
}
