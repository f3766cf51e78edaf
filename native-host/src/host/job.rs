//! Fitting a sheet or typed values to a workflow's inputs.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use mimic_compile::sentence::quoted;
use mimic_compile::{dates, overwriting, record};
use mimic_shared::date::{Date, DateOrder, ISO};
use mimic_shared::protocol::library::Link;
use mimic_shared::protocol::panel::{Rows, RunOptions, Upload};
use mimic_shared::template::Values;
use mimic_shared::text::clip;
use mimic_shared::workflow::{Source, Workflow};
use mimic_sheet::{Opened, Sheet};
use mimic_store::{Job, JobRow, Saved};

use super::{columns, secrets, source};

const MAX_LINES: usize = 500;

/// Refuses whatever would make every row fail.
pub fn build(saved: &Saved, rows: &Rows, options: &RunOptions) -> Result<Job> {
    ensure!(
        saved.version.workflow.cues.is_empty(),
        "\"{}\" is an imported recording, which says nothing yet of which record a click means. Give it one \
         supervised run first: `mimic first-run`.",
        saved.name
    );
    match rows {
        Rows::File { file } => {
            let opened = source::open(file)?;
            require_columns(saved, &opened, file, &options.columns)?;
            // One row on the page as it is was asked for by hand. A batch is a sheet wherever it starts.
            let single = options.here && opened.sheet.rows.len() == 1;
            let address = file.link.clone().or_else(|| {
                Some(
                    std::path::Path::new(options.folder.as_ref()?)
                        .join(std::path::Path::new(&file.name).file_name()?)
                        .display()
                        .to_string(),
                )
            });
            let source = address.map(|address| Link { address, worksheet: file.worksheet.clone() });
            Ok(Job { source, ..of_sheet(saved, &opened, options, !single)? })
        }
        Rows::Typed { values } => of_sheet(
            saved,
            &Opened { sheet: typed(saved, values)?, ..Opened::default() },
            &RunOptions { columns: Values::new(), ..options.clone() },
            false,
        ),
    }
}

/// The sheet has a column for every input.
pub(super) fn of_sheet(
    saved: &Saved,
    opened: &Opened,
    options: &RunOptions,
    from_sheet: bool,
) -> Result<Job> {
    let (workflow, sheet) = (&saved.version.workflow, &opened.sheet);
    mimic_engine::check_tabs(workflow, options)?;
    ensure!(
        options.shard.is_none_or(|(own, of)| (1..=of).contains(&own)),
        "A shard is written I/N, with I from 1 to N."
    );
    let (orders, questions) = columns::date_orders(workflow, opened, options, !from_sheet);
    columns::require_answers(&saved.name, &questions)?;
    let origins = origins(workflow, &options.origins)?;
    let start = start_origin(workflow);
    let today = options.today.clone().unwrap_or_else(mimic_store::today);
    ensure!(
        Date::parse(&today, ISO).is_some(),
        "\"{}\" is not a date written as YYYY-MM-DD.",
        clip(&today, 40)
    );
    let names = names(workflow, sheet, &options.columns);
    let mut rows = job_rows(workflow, opened, &names, &orders);
    let secret_columns = secrets::in_sheet(workflow, &sheet.columns)?;
    for (row, source) in rows.iter_mut().zip(&sheet.rows) {
        row.secrets
            .0
            .extend(secret_columns.iter().map(|(name, at)| (name.clone(), source.cells[*at].into())));
    }
    let groups = group(workflow, &mut rows)?;
    secrets::check_lines(&rows, &groups)?;
    let marked = workflow.inputs.iter().filter(|input| input.private).map(|input| &input.name);
    let private = marked.chain(secrets::suspect_columns(workflow, &rows)).cloned().collect();
    let (keys, record) = (record::keys(workflow), record::inputs(workflow));
    let mut job = Job {
        workflow: saved.id.clone(),
        workflow_name: saved.name.clone(),
        origin: origins.get(start).map_or(start, String::as_str).to_owned(),
        writes: workflow.writes(),
        inputs: inputs(workflow),
        keys,
        may_overwrite: overwriting::may_overwrite(workflow, &record),
        record,
        undoes: None,
        from_sheet,
        is_demonstration: false,
        options: RunOptions {
            origins,
            today: Some(today),
            downloads: downloads(saved, options)?,
            ..options.clone()
        },
        rows,
        groups,
        line_inputs: workflow.line_inputs().into_iter().map(str::to_owned).collect(),
        columns: names
            .chunk_by(|one, other| one.1 == other.1)
            .map(|same| (sheet.columns[same[0].1].clone(), same[0].0.clone()))
            .collect(),
        private,
        has_secrets: !secret_columns.is_empty(),
        source: None,
        notes: opened.notes.clone(),
        date_layouts: workflow
            .inputs
            .iter()
            .filter_map(|input| Some((input.name.clone(), dates::taught_layout(workflow, input)?)))
            .collect(),
    };
    if let Some((own, of)) = options.shard {
        let count = (1..=job.rows.len()).filter(|row| job.is_in_shard(*row)).count();
        job.notes.push(format!(
            "Shard {own}/{of} has {count} of the {} rows. The others are skipped.",
            job.rows.len()
        ));
        if let Some((one, other)) = job.parted_by_shard(&record::finding_keys(workflow, &job.keys)) {
            job.notes.push(format!(
                "Lines {one} and {other} may be about one record, but fall to different shards, so either \
                 could be saved last. If their order matters, run the sheet without `--shard`."
            ));
        }
    }
    Ok(job)
}

fn downloads(saved: &Saved, options: &RunOptions) -> Result<Option<String>> {
    if let Some(folder) = &options.downloads {
        ensure!(
            std::path::Path::new(folder).is_absolute(),
            "Give the whole path of the folder for the files, not \"{folder}\"."
        );
    }
    if options.downloads.is_some()
        || saved.version.workflow.steps.iter().all(|step| step.expect.file.is_none())
    {
        return Ok(options.downloads.clone());
    }
    let user = directories::UserDirs::new()
        .context("This account has no folder for downloads. Name one with `--downloads`.")?;
    let folder = user.download_dir().map_or_else(|| user.home_dir().join("Downloads"), Into::into);
    Ok(Some(folder.join("Mimic").join(mimic_engine::safe_name(&saved.name)).display().to_string()))
}

/// Ties together the rows that are one record.
fn group(workflow: &Workflow, rows: &mut [JobRow]) -> Result<Vec<Vec<usize>>> {
    let Some(column) = &workflow.group_by else { return Ok(Vec::new()) };
    let mut groups = mimic_sheet::group(rows.iter().map(|row| row.values[column].as_str()));
    groups.retain(|group| group.len() > 1);
    for (place, group) in groups.iter_mut().enumerate() {
        ensure!(
            group.len() <= MAX_LINES,
            "{} rows have the {column} of line {}, and one record can have {MAX_LINES} at most.",
            group.len(),
            rows[group[0]].line
        );
        for row in group {
            rows[*row].group = Some(place);
            *row += 1;
        }
    }
    Ok(groups)
}

pub fn has_other_inputs(job: &Job, workflow: &Workflow) -> bool {
    workflow.columns().count() != job.inputs.len()
        || !workflow.columns().all(|input| job.inputs.iter().any(|known| known == input))
}

/// The job for the same rows, now that an answer has made the workflow use others of their columns.
pub fn refit(job: &Job, saved: &Saved) -> Result<Job> {
    let row = |row: &JobRow| mimic_sheet::Row {
        line: row.line,
        cells: job.columns.iter().map(|(_, name)| row.written(name).cloned().unwrap_or_default()).collect(),
    };
    let sheet = Sheet {
        columns: job.columns.iter().map(|(_, name)| name.clone()).collect(),
        rows: job.rows.iter().map(row).collect(),
    };
    let options = RunOptions { columns: Values::new(), ..job.options.clone() };
    let refitted = of_sheet(saved, &Opened { sheet, ..Opened::default() }, &options, job.from_sheet)?;
    // The sheet that the run read knew more about its dates than their text does.
    let rows = refitted.rows.into_iter().zip(&job.rows).map(|(mut new, old)| {
        new.values
            .extend(old.dates.keys().filter_map(|name| Some((name.clone(), old.values.get(name)?.clone()))));
        new.dates.extend(old.dates.clone());
        new.uncorrected.clone_from(&old.uncorrected);
        new
    });
    Ok(Job { rows: rows.collect(), columns: job.columns.clone(), ..refitted })
}

/// Refuses to resume a run with a workflow that has since become another job.
pub fn check_resumable(job: &Job, saved: &Saved) -> Result<()> {
    let workflow = &saved.version.workflow;
    let start = start_origin(workflow);
    let has_columns = workflow.columns().all(|input| job.columns.iter().any(|(_, name)| name == input));
    let is_same = (has_columns || !has_other_inputs(job, workflow))
        && workflow.writes() == job.writes
        && job.options.origins.get(start).map_or(start, String::as_str) == job.origin;
    ensure!(
        is_same,
        "\"{}\" has changed its inputs, its site or whether it writes since that run began. Run the sheet \
         again instead.",
        saved.name
    );
    Ok(())
}

pub(super) fn inputs(workflow: &Workflow) -> Vec<String> {
    workflow.columns().map(str::to_owned).collect()
}

pub(super) fn start_origin(workflow: &Workflow) -> &str {
    workflow.origins.get(workflow.start.origin).map_or("", String::as_str)
}

/// The run's own job, with the rows of a corrected sheet.
pub fn corrected(job: &Job, saved: &Saved, file: Upload) -> Result<Job> {
    ensure!(job.undoes.is_none(), "An undoing takes no sheet.");
    let mut options = RunOptions { limit: None, scheduled: false, ..job.options.clone() };
    // A column that an answer has set aside is no input to be mapped.
    options.columns.retain(|input, _| saved.version.workflow.columns().any(|own| own == input));
    let worksheet = file.worksheet.clone().or_else(|| job.source.as_ref()?.worksheet.clone());
    let file = Upload { worksheet, ..file };
    options.folder = source::folder(&file).or(options.folder);
    let mut corrected = build(saved, &Rows::File { file }, &options)?;
    corrected.private.extend(
        job.private.iter().filter(|own| !corrected.private.contains(own)).cloned().collect::<Vec<_>>(),
    );
    Ok(corrected)
}

fn require_columns(saved: &Saved, opened: &Opened, file: &Upload, chosen: &Values) -> Result<()> {
    let workflow = &saved.version.workflow;
    columns::check_chosen(workflow, chosen)?;
    let missing = columns::missing(workflow, &opened.sheet, chosen);
    let fitting =
        opened.others.iter().find(|(_, other)| columns::missing(workflow, other, chosen).is_empty());
    if let Some(((other, _), own)) =
        fitting.zip(opened.worksheet.as_ref()).filter(|_| file.worksheet.is_none())
    {
        ensure!(
            missing.is_empty(),
            "{} opens on the worksheet \"{own}\", but the columns that are needed are in \"{other}\". Add \
             `--worksheet \"{other}\"`.",
            file.name
        );
        bail!(
            "The worksheets \"{own}\" and \"{other}\" of {} both have the columns that are needed. Say \
             which to run with `--worksheet`.",
            file.name
        );
    }
    ensure!(
        missing.is_empty(),
        "\"{}\" needs the {} {}, which {} doesn't have. Its columns are {}. Add or rename a column. Or name \
         one with `--column`.",
        saved.name,
        if missing.len() == 1 { "column" } else { "columns" },
        quoted(&missing),
        file.name,
        quoted(&opened.sheet.columns)
    );
    Ok(())
}

fn typed(saved: &Saved, values: &Values) -> Result<Sheet> {
    let (name, workflow) = (&saved.name, &saved.version.workflow);
    let sheet = Sheet::single(values.clone());
    let inputs = inputs(workflow);
    for (at, key) in sheet.columns.iter().enumerate() {
        ensure!(
            !secrets::is_secret_column(workflow, key),
            "\"{key}\" is a secret, so it can't be given like other values. Put it in the environment \
             variable {}.",
            mimic_shared::secret::variable(key)
        );
        if inputs.is_empty() && days(workflow).next().is_none() {
            bail!("\"{name}\" takes no values, but was given \"{key}\".");
        }
        ensure!(
            inputs
                .iter()
                .map(String::as_str)
                .chain(days(workflow))
                .any(|input| sheet.column(input) == Some(at)),
            "\"{name}\" has no input \"{key}\". It takes {}.",
            quoted(&inputs)
        );
    }
    let none = Values::new();
    let missing = columns::missing(workflow, &sheet, &none);
    ensure!(
        missing.is_empty(),
        "\"{name}\" needs a value for {}. Give a sheet with `--rows FILE`, or each value with `--set \
         NAME=VALUE`.",
        quoted(&missing)
    );
    Ok(sheet)
}

/// The relative dates, which a row may give for itself.
fn days(workflow: &Workflow) -> impl Iterator<Item = &str> {
    workflow
        .inputs
        .iter()
        .filter(|input| matches!(input.source, Some(Source::Day(_))))
        .map(|input| input.name.as_str())
}

/// The name that each column has in a row's values, with its place, in the sheet's order.
fn names(workflow: &Workflow, sheet: &Sheet, chosen: &Values) -> Vec<(String, usize)> {
    let inputs = || workflow.columns().chain(days(workflow));
    let mut names: Vec<(String, usize)> = inputs()
        .filter_map(|input| Some((input.to_owned(), columns::place(workflow, sheet, chosen, input)?)))
        .collect();
    for (at, column) in sheet.columns.iter().enumerate() {
        if names.iter().all(|name| name.1 != at) && !secrets::is_secret_column(workflow, column) {
            // An input of this name is read from another column.
            names.push((
                if inputs().any(|input| input == column) {
                    format!("{column} (not used)")
                } else {
                    column.clone()
                },
                at,
            ));
        }
    }
    names.sort_by_key(|name| name.1);
    names
}

fn job_rows(
    workflow: &Workflow,
    Opened { sheet, days, .. }: &Opened,
    names: &[(String, usize)],
    orders: &BTreeMap<String, DateOrder>,
) -> Vec<JobRow> {
    let finished = workflow
        .finished
        .as_ref()
        .and_then(|finished| Some((sheet.column(&finished.column)?, &finished.value)));
    let marked = |cells: &mimic_sheet::Cells| {
        finished.is_some_and(|(at, value)| {
            if value.is_empty() {
                cells[at].contains(char::is_alphanumeric)
            } else {
                mimic_shared::text::same_cell(&cells[at], value)
            }
        })
    };
    let job_row = |row: &mimic_sheet::Row| {
        let mut values: Values =
            names.iter().map(|(name, at)| (name.clone(), row.cells[*at].to_owned())).collect();
        let standardise = |(input, order): (&String, &DateOrder)| {
            let cell = values.get_mut(input)?;
            let (_, at) = names.iter().find(|(name, _)| name == input)?;
            let standard = dates::standard(days.of(row, *at), *order).filter(|standard| standard != cell)?;
            Some((input.clone(), std::mem::replace(cell, standard)))
        };
        let dates = orders.iter().filter_map(standardise).collect();
        JobRow {
            line: row.line,
            values: values.into_iter().collect(),
            dates,
            marked: marked(&row.cells),
            ..JobRow::default()
        }
    };
    sheet.rows.iter().map(job_row).collect()
}

/// Spelled as browsers spell them, so that `HTTPS://Example.com:443/` shares a ledger with its plain form.
fn origins(workflow: &Workflow, given: &Values) -> Result<Values> {
    let mut origins = Values::new();
    for (from, to) in given {
        let (from, to) = (origin(from)?, origin(to)?);
        ensure!(
            workflow.origins.contains(&from),
            "The workflow doesn't use the site {from}. It was recorded on {}.",
            workflow.origins.join(" and ")
        );
        let earlier = origins.insert(from.clone(), to.clone());
        ensure!(earlier.is_none_or(|earlier| earlier == to), "{from} is given two replacements. Keep one.");
    }
    Ok(origins)
}

fn origin(text: &str) -> Result<String> {
    let is_bare = |url: &url::Url| {
        matches!(url.scheme(), "http" | "https")
            && url.as_str().strip_suffix('/') == Some(&url.origin().ascii_serialization())
    };
    // The text isn't quoted back when it may hold a password.
    let shown = if text.contains('@') { "That".to_owned() } else { format!("\"{}\"", clip(text, 200)) };
    let url = url::Url::parse(text.trim()).ok().filter(is_bare).with_context(|| {
        format!(
            "{shown} is not a site's origin. Write it like https://example.com, with no path or user name."
        )
    })?;
    Ok(url.origin().ascii_serialization())
}
