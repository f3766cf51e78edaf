//! From a finished demonstration to a saved workflow. The local result is on disk before any model is asked.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use mimic_compile::edit::{Evidence, apply};
use mimic_compile::secrets::SecretCell;
use mimic_compile::sentence::quoted;
use mimic_compile::{Compiled, Demonstration, Trace, proposals};
use mimic_model::Client;
use mimic_shared::export::{BranchCell, Change};
use mimic_shared::protocol::panel::{Answer, Branch, Rows, RunOptions, Upload};
use mimic_shared::template::Values;
use mimic_shared::workflow::{Note, NoteKind, Workflow};
use mimic_sheet::{Opened, Sheet};
use mimic_store::{Saved, Standing, Store, check_name};

use super::adviser::{Adviser, Heard};
use super::job::{self, inputs, start_origin};
use super::{Host, columns, edit, review, secrets, source};

/// What the user wants made of a recording.
pub struct Lesson {
    name: String,
    sheet: Option<(Opened, Upload)>,
    secret_cells: Vec<SecretCell>,
    branch: Option<Branch>,
    /// Whether the recording shows how to check what the named workflow saved.
    check: bool,
    /// The step, from 1, that it stands in for.
    replace: Option<usize>,
    /// How many steps come before it, if it adds some.
    insert: Option<usize>,
    /// Whether it is a further demonstration of the named workflow.
    is_further: bool,
    model: Option<Client>,
    /// How it was learned, if nobody demonstrated it.
    unproven: Option<&'static str>,
}

/// A saved workflow that a model has yet to see.
pub struct Taught {
    saved: Saved,
    /// The version that it replaces.
    earlier: Option<Workflow>,
    values: Values,
    lines: Vec<Values>,
    /// The demonstrated row's number in its sheet.
    line: usize,
    wrote: bool,
    messages: Vec<String>,
    adviser: Option<Box<Adviser>>,
}

impl Lesson {
    /// Refuses what can be refused without looking at the recording.
    pub fn new(
        store: &Store,
        name: &str,
        sheet: Option<Upload>,
        check: bool,
        branch: Option<Branch>,
        model: Option<Client>,
    ) -> Result<Self> {
        check_name(name)?;
        if check || branch.is_some() {
            store.library().get(name)?;
        }
        let sheet = sheet.map(|file| source::open(&file).map(|opened| (opened, file))).transpose()?;
        if let Some(Branch::Column { column }) = &branch {
            let (Opened { sheet, .. }, _) =
                sheet.as_ref().context("Add the sheet, so that Mimic can see which row you did.")?;
            ensure!(
                sheet.column(column).is_some(),
                "The sheet has no column \"{column}\". Its columns are {}.",
                quoted(&sheet.columns)
            );
        }
        let (name, secret_cells) = (name.to_owned(), Vec::new());
        Ok(Self {
            name,
            sheet,
            secret_cells,
            branch,
            check,
            replace: None,
            insert: None,
            is_further: false,
            model,
            unproven: None,
        })
    }

    pub fn in_place_of(self, replace: Option<usize>) -> Self {
        Self { replace, ..self }
    }

    pub fn after(self, insert: Option<usize>) -> Self {
        Self { insert, ..self }
    }

    pub fn further(self, is_further: bool) -> Self {
        Self { is_further, ..self }
    }

    pub fn undemonstrated(self, reason: &'static str) -> Self {
        Self { unproven: Some(reason), ..self }
    }

    pub fn with_secrets(self, secret_cells: Vec<SecretCell>) -> Self {
        Self { secret_cells, ..self }
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        self.sheet.as_ref().map(|(opened, _)| &opened.sheet)
    }

    /// After an error nothing has been saved.
    pub fn teach(self, store: &Store, trace: &Trace) -> Result<Taught> {
        let earlier = store.library().find(&self.name)?;
        let mut shown = Demonstration {
            trace: trace.clone(),
            sheet: self.sheet().cloned(),
            from_page: self.sheet.as_ref().is_some_and(|(_, file)| file.page.is_some()),
            secret_cells: self.secret_cells.clone(),
            private: earlier.iter().flat_map(|saved| self.private_in(&saved.version.workflow)).collect(),
            ..Demonstration::default()
        };
        let revises = self.is_further || self.replace.is_some() || self.insert.is_some();
        let adds = revises || self.check || self.branch.is_some();
        let base = adds.then(|| store.library().get(&self.name)).transpose()?;
        let change =
            base.as_ref().map_or(Ok(Change::Teach), |base| self.change_to(store, base, &mut shown))?;
        let before = base.as_ref().map(|base| base.version.workflow.clone()).unwrap_or_default();
        let source = revises.then(|| store.library().source(&self.name)).transpose()?;
        let task = source.as_ref().and_then(mimic_compile::source::task);
        let evidence = Evidence { task: task.as_ref(), ..Evidence::default() };

        let compile =
            |shown: &Demonstration| apply(&before, &change, Evidence { shown: Some(shown), ..evidence });
        let mut compiled = compile(&shown)?;
        if matches!(change, Change::Teach | Change::Another | Change::Insert { .. })
            && self.settle_dates(&mut shown, &compiled.workflow)
        {
            compiled = compile(&shown)?;
        }
        let earlier = earlier.map(|saved| saved.version.workflow);
        shown.private.extend(self.private_in(&compiled.workflow));
        let kept = shown.to_keep(&before, &change, evidence, &compiled);

        let mut seen = proposals::Evidence::new(&compiled, self.sheet());
        let Compiled { mut workflow, mut values, row, mut lines, wrote, messages, .. } = compiled;
        let line = self.sheet().zip(row).map(|(sheet, row)| sheet.rows[row].line);
        let again = base
            .as_ref()
            .zip(line)
            .filter(|_| wrote)
            .and_then(|(base, line)| self.saved_again(store, base, line));
        // A step that is recorded by itself does no row.
        let messages = self
            .which_row(line.filter(|_| wrote || !revises))
            .into_iter()
            .chain(again)
            .chain(messages)
            .collect();
        for values in lines.iter_mut().chain([&mut values, &mut seen.row]) {
            values.retain(|column, _| !secrets::is_secret_column(&workflow, column));
        }
        let saved = if let Some(base) = &base {
            store.library().change(base, &edit::reason(&change), &change, workflow, kept.as_ref().ok())?
        } else {
            workflow.notes.extend(self.unproven.map(unproven));
            store.library().teach_by(&self.name, workflow, kept.as_ref().ok(), self.unproven)?
        };
        let messages = with_news(messages, &change, &saved.version.workflow, kept.err());
        let line = line.unwrap_or(1);
        let adviser = self
            .model
            .filter(|_| !self.check && !revises)
            .map(|model| Box::new(Adviser::new(model, &saved, seen, &self.secret_cells)));
        let mut taught = Taught { saved, earlier, values, lines, line, wrote, messages, adviser };
        taught.mark_row(store);
        Ok(taught)
    }

    /// Gives `shown` what the workbook knows about the dates that `workflow` leaves open. Says whether it knew any.
    fn settle_dates(&self, shown: &mut Demonstration, workflow: &Workflow) -> bool {
        shown
            .date_orders
            .extend(self.sheet.iter().flat_map(|(opened, _)| columns::demonstrated_orders(workflow, opened)));
        !shown.date_orders.is_empty()
    }

    /// What a recording that adds to `base` does to it.
    fn change_to(&self, store: &Store, base: &Saved, shown: &mut Demonstration) -> Result<Change> {
        if self.check {
            return Ok(Change::Check);
        }
        if self.is_further {
            return Ok(Change::Another);
        }
        if let Some(after) = self.insert {
            return Ok(Change::Insert { after });
        }
        if let Some(step) = self.replace {
            return Ok(Change::Rerecord { step });
        }
        let Compiled { workflow, mut values, .. } = shown.compile(&base.version.workflow.origins)?;
        self.settle_dates(shown, &workflow);
        let (Some(Branch::Column { column }), Some((Opened { sheet, .. }, file))) =
            (&self.branch, &self.sheet)
        else {
            return Ok(Change::Branch { cell: None });
        };
        let place = sheet.column(column).unwrap_or_default();
        let column = sheet.columns[place].clone();
        let value =
            values.remove(&column).filter(|_| !secrets::is_secret_column(&workflow, &column)).context(
                "No row of the sheet fits what you did. Discard the recording, and do one of its rows.",
            )?;
        let job = job::build(base, &Rows::File { file: file.clone() }, &RunOptions::default())?;
        let first = store
            .ledger()
            .demonstrated_row(&job)?
            .map(|row| sheet.rows[row - 1].cells[place].trim().to_owned());
        Ok(Change::Branch { cell: Some(BranchCell { column, value, first }) })
    }

    /// The workflow's private inputs, and the sheet's columns that give it secrets.
    fn private_in(&self, workflow: &Workflow) -> Vec<String> {
        let columns = self.sheet().into_iter().flat_map(|sheet| &sheet.columns);
        let secret = columns.filter(|column| secrets::is_secret_column(workflow, column));
        workflow
            .inputs
            .iter()
            .filter(|input| input.private)
            .map(|input| &input.name)
            .chain(secret)
            .cloned()
            .collect()
    }

    /// Says so if the recording has saved a row that was done already.
    fn saved_again(&self, store: &Store, base: &Saved, line: usize) -> Option<String> {
        let (_, file) = self.sheet.as_ref()?;
        let job = job::build(base, &Rows::File { file: file.clone() }, &RunOptions::default()).ok()?;
        let place = job.rows.iter().position(|own| own.line == line)?;
        matches!(store.ledger().survey(&job).ok()?.1[place], Standing::Done { .. }).then(|| {
            format!("Row {line} was done before, and you have saved it again. If the site now has it twice, remove one there.")
        })
    }

    /// Says which row was demonstrated, unless the sheet is only the values that were typed for a discovery.
    fn which_row(&self, line: Option<usize>) -> Option<String> {
        let (line, (_, file)) = line.zip(self.sheet.as_ref())?;
        let is_typed = self.unproven.is_some() && file.name == super::discovery_session::VALUES;
        (!is_typed).then(|| format!("You demonstrated line {line} of the sheet."))
    }
}

/// Adds to what the compiler said. `unkept` is why the demonstration wasn't kept.
fn with_news(
    mut said: Vec<String>,
    change: &Change,
    now: &Workflow,
    unkept: Option<anyhow::Error>,
) -> Vec<String> {
    match change {
        Change::Another => {
            said.push("Mimic has learned from this row too. Versions shows what changed.".to_owned());
        }
        Change::Rerecord { step } => {
            said.push(format!("Step {step} is recorded again. Versions has the earlier one."));
        }
        Change::Branch { cell: Some(BranchCell { column, .. }) }
            if now.inputs.iter().any(|input| input.name == *column && input.choices.is_empty()) =>
        {
            said.push(format!("Rows with any other {column} take the first way."));
        }
        _ => {}
    }
    said.extend(unkept.map(|why| {
        format!(
            "Mimic didn't keep the demonstration itself, because {why}. The workflow doesn't need it to run."
        )
    }));
    said
}

fn unproven(reason: &str) -> Note {
    let message = format!(
        "{reason} It is unproven until one replay succeeds, so read its steps and try one row first."
    );
    Note { kind: NoteKind::Unproven, step: None, message }
}

impl Taught {
    /// Whatever the model does, the workflow stays saved. One that takes its time goes on in the background.
    pub(super) async fn annotate_and_review(mut self, host: &Arc<Host>) -> Result<Answer> {
        let heard = match self.adviser.take() {
            Some(adviser) => Some(Box::pin(adviser.consult(host)).await),
            None => None,
        };
        host.with_store(move |store| {
            if let Some(Heard { message, revised }) = heard {
                self.messages.push(message);
                if let Some((saved, renamed)) = revised {
                    self.follow_names(store, saved, renamed);
                }
            }
            let now = &self.saved.version.workflow;
            self.messages.extend(self.earlier.iter().filter_map(|earlier| earlier_rows(earlier, now)));
            Ok(Answer::Saved { workflow: review::of(store, &self.saved.id)?, messages: self.messages })
        })
        .await
    }

    /// Goes on with the model's version, in which these inputs have new names.
    fn follow_names(&mut self, store: &Store, revised: Saved, renamed: Vec<(String, String)>) {
        self.saved = revised;
        if !renamed.is_empty() {
            // Moved and not copied: under both names the row would cover two identical rows of a sheet.
            let moved: Vec<_> =
                renamed.into_iter().filter_map(|(old, new)| Some((new, self.values.remove(&old)?))).collect();
            self.values.extend(moved);
            self.mark_row(store);
        }
    }

    /// Records that the demonstration did its row, so that a sheet with that row skips it.
    fn mark_row(&mut self, store: &Store) {
        let workflow = &self.saved.version.workflow;
        let lines = if self.lines.is_empty() { std::slice::from_ref(&self.values) } else { &self.lines };
        if self.wrote
            && let Err(error) = store.ledger().demonstrated(
                &self.saved.id,
                start_origin(workflow),
                lines,
                self.line,
                &inputs(workflow),
            )
        {
            self.messages.push(format!(
                "Mimic couldn't note that the demonstrated row is done ({error:#}). Take that row out of the \
                 sheet before you run it."
            ));
        }
    }
}

/// What other inputs, or another site, mean for the rows that are already done.
fn earlier_rows(earlier: &Workflow, now: &Workflow) -> Option<String> {
    if !earlier.writes() || !now.writes() {
        return None;
    }
    let (old_site, site) = (start_origin(earlier), start_origin(now));
    if old_site != site {
        return Some(format!(
            "It now starts on {site}. Rows that were done on {old_site} don't count there."
        ));
    }
    let only_in = |one: &Workflow, other: &Workflow| -> Vec<String> {
        inputs(one).into_iter().filter(|input| !other.columns().any(|known| known == input)).collect()
    };
    let (added, dropped) = (only_in(now, earlier), only_in(earlier, now));
    let (new, old) = (quoted(&added), quoted(&dropped));
    match (added.is_empty(), dropped.is_empty()) {
        (true, true) => None,
        (true, false) => Some(format!("It no longer uses {old}. Rows that were already done stay done.")),
        (false, true) => Some(format!(
            "It now also uses {new}. Rows that were already done stay done, as long as you don't change \
             their cells."
        )),
        (false, false) => Some(format!(
            "It now uses {new} in place of {old}. Rows that were done from a sheet without {new} can't be \
             recognised and would run again, so take them out of the sheet."
        )),
    }
}
