//! Three homes edit, run, correct, crash and sync in any order, against a model of what each has been told.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mimic::host::{edit, review};
use mimic_shared::export::Cause;
use mimic_shared::protocol::panel::Amendment;
use mimic_shared::run::{RowResult, Status};
use mimic_shared::workflow::{Input, Workflow};
use mimic_store::{Job, SharedFolder};
use tempfile::TempDir;

use crate::invoices::{Machine, NAME};

const INVOICES: usize = 8;

struct Home {
    machine: Machine,
    /// The invoices that it knows the site to have.
    told: BTreeSet<usize>,
    /// Its own copy of the sheet, with each invoice's supplier.
    suppliers: BTreeMap<usize, String>,
    /// The rows that its crashes left, and whether the site has each.
    unsettled: Vec<(String, usize, bool)>,
}

impl Home {
    fn job(&self) -> Job {
        let rows = self.suppliers.iter().map(|(invoice, supplier)| format!(" INV-{invoice},{supplier}"));
        let text = format!("Invoice,Supplier{}", rows.collect::<String>());
        Job { keys: Vec::new(), record: Vec::new(), may_overwrite: false, ..self.machine.sheet(&text) }
    }

    fn workflow(&self) -> Workflow {
        self.machine.library().get(NAME).unwrap().version.workflow
    }

    fn edit(&self, edit: impl FnOnce(&mut Workflow)) {
        self.machine.library().revise(NAME, Cause::Edited, "Edited.", Vec::new(), edit).unwrap();
    }

    /// Does some rows, and may die in the last of them.
    fn run(&mut self, random: &mut fastrand::Rng, seed: u64) {
        let run = self.machine.runs().start(&self.job()).unwrap();
        for row in (1..=INVOICES).filter(|&row| run.standing(row).is_pending()).take(2) {
            assert!(!self.told.contains(&row), "seed {seed} repeats invoice {row}");
            run.intend(row, "POST /invoices").unwrap();
            let (crashes, is_stored) = (random.u8(..4) == 0, random.u8(..4) > 0);
            self.told.extend(is_stored.then_some(row));
            if crashes {
                return self.unsettled.push((run.id().to_owned(), row, is_stored));
            }
            run.finish(&RowResult::new(row, if is_stored { Status::Done } else { Status::Halted })).unwrap();
        }
    }

    fn settle(&mut self) {
        for (run, row, is_stored) in self.unsettled.drain(..) {
            self.machine.ledger().settle(&run, row, is_stored).unwrap();
        }
    }

    /// `shared` are the stored invoices that the folder tells of.
    fn sync(&mut self, folder: &Path, shared: &mut BTreeSet<usize>) {
        SharedFolder::choose(&self.machine, folder, true).unwrap().sync().unwrap();
        self.told.extend(&*shared);
        shared.extend(&self.told);
    }
}

#[test]
fn they_converge_lose_no_edit_and_repeat_no_row_that_they_were_told_of() {
    for seed in 0..6 {
        let (mut random, folder, mut shared) =
            (fastrand::Rng::with_seed(seed), TempDir::new().unwrap(), BTreeSet::new());
        let mut homes = [Machine::taught(), Machine::new(), Machine::new()].map(|machine| Home {
            machine,
            told: BTreeSet::new(),
            suppliers: (1..=INVOICES).map(|invoice| (invoice, "Acme".to_owned())).collect(),
            unsettled: Vec::new(),
        });
        for home in &mut homes {
            home.sync(folder.path(), &mut shared);
        }
        let mut added = BTreeSet::from(["Invoice".to_owned()]);
        for turn in 0..30 {
            let (home, name) = (&mut homes[random.usize(..3)], format!("Edit{turn}"));
            match random.u8(..9) {
                0 => {
                    added.insert(name.clone());
                    home.edit(|workflow| workflow.inputs.push(Input { name, ..Input::default() }));
                }
                1 => home.edit(|workflow| workflow.steps[0].intent = name),
                2 => drop(home.suppliers.insert(random.usize(1..=INVOICES), name)),
                3 | 4 => home.run(&mut random, seed),
                5 => home.settle(),
                _ => home.sync(folder.path(), &mut shared),
            }
        }
        homes.iter_mut().for_each(Home::settle);
        for place in [0, 1, 2, 0] {
            homes[place].sync(folder.path(), &mut shared);
        }
        for question in review::of(&homes[0].machine, NAME).unwrap().questions {
            let decision = question.options[random.usize(..2)].decision.clone();
            edit::amend(&homes[0].machine, NAME, &Amendment::Answer { decision }).unwrap();
        }
        for home in &mut homes {
            home.sync(folder.path(), &mut shared);
        }

        for home in &homes {
            let workflow = home.workflow();
            assert_eq!((&workflow, workflow.conflicts.len()), (&homes[0].workflow(), 0), "seed {seed}");
            assert_eq!(
                workflow.inputs.into_iter().map(|input| input.name).collect::<BTreeSet<_>>(),
                added,
                "seed {seed}"
            );
            let (_, standings) = home.machine.ledger().survey(&home.job()).unwrap();
            let taken = (1..=INVOICES).filter(|row| !standings[row - 1].is_pending());
            assert_eq!(taken.collect::<BTreeSet<_>>(), shared, "seed {seed}");
        }
    }
}
