//! Syncing through a folder, and the folder as a team's library.

use std::fs;
use std::path::{Path, PathBuf};

use mimic::host::sharing;
use mimic_shared::export::Cause;
use mimic_shared::workflow::Workflow;
use mimic_store::SharedFolder;
use tempfile::TempDir;

use crate::invoices::{Machine, NAME, assert_refused};
use crate::program;

fn sync(machine: &Machine, folder: &Path) -> String {
    SharedFolder::choose(machine, folder, true).unwrap().sync().unwrap().join("\n")
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let inside = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    inside.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn revise(machine: &Machine, edit: impl FnOnce(&mut Workflow)) {
    machine.library().revise(NAME, Cause::Edited, "Edited.", Vec::new(), edit).unwrap();
}

fn workflow(machine: &Machine) -> Workflow {
    machine.library().get(NAME).unwrap().version.workflow
}

#[test]
fn half_copied_files_and_conflicted_copies_lose_nothing() {
    let (desk, laptop, folder) = (Machine::taught(), Machine::new(), TempDir::new().unwrap());
    let job = desk.sheet("Invoice A-1 A-2");
    desk.complete(&desk.sheet("Invoice A-1"));
    sync(&desk, folder.path());
    let [file] = &files(folder.path())[..] else { panic!("not one file") };
    let whole = fs::read(file).unwrap();
    fs::write(file, &whole[..whole.len() / 2]).unwrap();
    assert!(sync(&laptop, folder.path()).contains("will be tried again"));
    fs::write(file, &whole).unwrap();
    sync(&laptop, folder.path());
    assert_eq!(laptop.standings(&job), "done new");

    desk.complete(&job);
    sync(&desk, folder.path());
    let copy = file.with_file_name(format!("{} (conflicted copy).json", job.workflow));
    fs::rename(file, &copy).unwrap();
    fs::write(file, &whole).unwrap();
    sharing::sync_before_run(&laptop, NAME).unwrap();
    assert_eq!(laptop.standings(&job), "done done");
    assert!(copy.exists() && fs::read(file).unwrap() == whole, "the laptop touched the desk's files");
}

#[test]
fn a_run_takes_rows_and_edits_but_no_new_site_and_no_deleted_workflow() {
    let (desk, laptop, folder) = (Machine::taught(), Machine::new(), TempDir::new().unwrap());
    let job = desk.sheet("Invoice A-1");
    sync(&desk, folder.path());
    sync(&laptop, folder.path());
    desk.describe("newer");
    sharing::sync_for_run(&desk, NAME).unwrap();
    sharing::sync_before_run(&laptop, NAME).unwrap();
    assert_eq!(workflow(&laptop).description, "newer");

    desk.complete(&job);
    revise(&desk, |workflow| workflow.origins.push("https://elsewhere.example".to_owned()));
    sharing::sync_for_run(&desk, NAME).unwrap();
    assert!(sharing::sync_before_run(&laptop, NAME).unwrap()[0].contains("until you sync by hand"));
    assert_eq!((workflow(&laptop).origins.len(), &*laptop.standings(&job)), (1, "done"));

    laptop.library().delete(NAME).unwrap();
    sync(&laptop, folder.path());
    assert_eq!(laptop.library().list().unwrap(), []);
}

#[test]
fn a_row_that_is_settled_by_hand_reaches_the_folder() {
    let (desk, laptop, folder) = (Machine::taught(), Machine::new(), TempDir::new().unwrap());
    let job = desk.sheet("Invoice A-1");
    let run = desk.runs().start(&job).unwrap().id().to_owned();
    sync(&desk, folder.path());
    program::printed(desk.folder.path(), &["settle", &run, "1", "done"]);
    sync(&laptop, folder.path());
    assert_eq!(laptop.standings(&job), "done");
}

#[test]
fn nothing_writes_while_the_folder_is_away() {
    let (desk, folder) = (Machine::taught(), TempDir::new().unwrap());
    sync(&desk, folder.path());
    drop(folder);
    assert_refused(sharing::sync_before_run(&desk, NAME), "mimic sync --off");
    program::printed(desk.folder.path(), &["sync", "--off"]);
    assert_eq!(sharing::sync_before_run(&desk, NAME).unwrap(), [""; 0]);
}

#[test]
fn a_fork_has_its_own_rows_and_takes_later_updates() {
    let (author, colleague, folder) = (Machine::taught(), Machine::new(), TempDir::new().unwrap());
    let team = |machine: &Machine, command: &[&str]| {
        program::printed(
            machine.folder.path(),
            &[&["team", "--folder", folder.path().to_str().unwrap()], command].concat(),
        )
    };
    author.complete(&author.sheet("Invoice A-1"));
    team(&author, &["publish", NAME]);
    assert!(team(&colleague, &["list"]).contains("books.example"));
    assert_eq!(colleague.library().list().unwrap(), []);
    team(&colleague, &["fork", NAME]);
    assert_eq!(colleague.standings(&colleague.sheet("Invoice A-1")), "new");
    assert!(program::refusal(colleague.folder.path(), &["team", "fork", NAME]).contains("have it already"));

    colleague.describe("mine");
    revise(&author, |workflow| workflow.steps[0].intent = "theirs".to_owned());
    team(&author, &["publish", NAME]);
    assert!(team(&colleague, &["list"]).contains("there is an update"));
    team(&colleague, &["update", NAME]);
    let merged = workflow(&colleague);
    assert_eq!([&merged.description, &merged.steps[0].intent], ["mine", "theirs"]);
    assert_eq!(workflow(&author).description, "");
}
