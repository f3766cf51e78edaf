//! A workflow's check: a look at the saved record, on the page where the demonstration ended.

use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::record::{KeyField, RecordKey};
use mimic_shared::template::Template;
use mimic_shared::workflow::{Check, Step, Target};

use super::new_entries::Listed;
use crate::browser::Browser;
use crate::find::Paging;
use crate::page::Wear;
use crate::page::wait::{Wait, Wake};
use crate::row::{Plan, Row};
use crate::stop::{CheckFailed, Result, Stop};
use crate::timeouts;

fn fields(check: &Check) -> impl Iterator<Item = &KeyField> {
    check.item.iter().flat_map(|item| &item.fields).chain(&check.fields)
}

/// The check without what only the steps that were left out would have entered.
pub fn for_row(plan: &Plan) -> Option<Check> {
    let mut check = plan.workflow().check.clone()?;
    let is_left_out = |input: &str| {
        let enters =
            |step: &&Step| step.action.values().iter().flat_map(Template::inputs).any(|used| used == input);
        let mut entering = plan.steps().iter().filter(enters).peekable();
        entering.peek().is_some() && entering.all(|step| !plan.has_taken(step.id))
    };
    for fields in check.item.iter_mut().map(|item| &mut item.fields).chain([&mut check.fields]) {
        fields.retain(|field| !field.value.inputs().any(is_left_out));
    }
    Some(check).filter(|check| !check.item.as_ref().map_or(&check.fields, |item| &item.fields).is_empty())
}

/// Whether the check looks at anything that the row changed, and so could tell a lost write.
pub fn can_tell<B>(row: &Row<'_, B>) -> bool {
    let Some(check) = &for_row(&row.plan) else { return false };
    let targets = || row.plan.steps().iter().filter_map(|step| step.action.target());
    let is_old = |input: &str| {
        row.form.unchanged.has_input(input)
            || row.plan.values().get(input).is_none_or(String::is_empty)
            || targets()
                .any(|target| !target.records.is_empty() && target.key_inputs().any(|key| key == input))
    };
    !check.remembered
        && fields(check).any(|field| !field.value.is_bound() || !field.value.inputs().all(is_old))
}

/// Whether nothing but this row can have left the entry that the check looks for.
pub fn is_first_time<B>(row: &Row<'_, B>) -> bool {
    let Some(check) = &row.plan.workflow().check else { return false };
    let (job, own) = (row.run.job(), &row.sheet_row().values);
    let shown = || fields(check).flat_map(|field| field.value.inputs());
    let is_repeated = job.rows[..row.number - 1]
        .iter()
        .any(|other| shown().all(|input| other.values.get(input) == own.get(input)));
    job.from_sheet
        && !job.options.again
        && !check.repeats
        && !is_repeated
        && row.run.journal.is_unprecedented(row.number)
}

/// Before a save, notes where the page's lists have what the check expects on the page itself, under no label.
pub async fn prepare<B: Browser>(row: &mut Row<'_, B>, step: &Step) -> Result<()> {
    let check = row.plan.workflow().check.as_ref().filter(|check| check.item.is_none());
    let (Some(check), Some(_), false) = (check, &step.write, row.tab.is_in_frame()) else { return Ok(()) };
    let keys = row.plan.workflow().key_inputs();
    let is_key = |field: &KeyField| field.value.inputs().all(|input| keys.iter().any(|key| *key == input));
    let loose = check.fields.iter().filter(|field| field.label.is_empty() && !field.title && !is_key(field));
    row.writes.listed = Some(Listed::note(row.tab, loose.cloned().collect(), row.plan.values()).await?);
    Ok(())
}

/// Gives the stop if the record isn't seen.
pub async fn look<B: Browser>(row: &mut Row<'_, B>, mut check: Check) -> Result<Option<Stop>> {
    let (list, is_first_time) = (check.item.as_ref().map(Target::list_of), is_first_time(row));
    row.tab.enter(None).await?;
    let (mut wait, mut paging) = (Wait::unstoppable(), Paging::default());
    loop {
        let request =
            PageRequest::Check { check: Box::new(check.clone()), values: row.plan.values().clone() };
        row.tab.prefetch(vec![PageRequest::PageStatus, request.clone()]).await?;
        let status = row.tab.status().await?;
        let count = if let PageReply::Count { count, .. } = row.tab.ask(request).await? { count } else { 0 };
        if let (0, Some(listed)) = (count, &row.writes.listed)
            && listed.tick_off(row.tab, &mut check, row.plan.values()).await?
        {
            continue;
        }
        let is_busy = wait.is_busy(row.tab, status.busy);
        let is_new_page = row.tab.wear() == Wear::Untouched && !check.remembered;
        match (count, &list) {
            (2.., _) if is_first_time => return Err(CheckFailed::SavedTwice(count).into()),
            // A document that was loaded after the write has nothing to show but what the server has.
            (1.., _) if !row.tab.network.is_pending() || !is_busy || is_new_page => return Ok(None),
            (0, Some(list)) if !is_busy && paging.may_go_on() && paging.go_on(row, list).await? => {
                wait.restart();
            }
            _ if wait.quiet(row.tab, status.busy || status.unanswered) >= timeouts::FIND_RECORD => {
                let key = RecordKey { fields: fields(&check).cloned().collect(), ..RecordKey::default() };
                return Ok(Some(CheckFailed::NotSeen(key.describe(row.plan.values())).into()));
            }
            _ => wait.pause(row.tab, Wake::Change(status.at)).await?,
        }
    }
}
