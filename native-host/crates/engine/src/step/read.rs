//! Takes values off the page.

use mimic_judge::route;
use mimic_shared::output::{Output, Reading};
use mimic_shared::protocol::page::{Found, State};
use mimic_shared::workflow::{Address, Source};

use crate::browser::Browser;
use crate::heal::Sought;
use crate::page::wait::{Wait, Wake};
use crate::row::Row;
use crate::stop::{RecordMissing, Result, ValueMismatch};
use crate::timeouts;

fn typed(reading: &Reading, text: &str) -> Result<Output> {
    let of_other_kind =
        |kind| ValueMismatch::OfOtherKind { name: reading.name.clone(), text: text.to_owned(), kind }.into();
    reading.notation.read(text).map_err(of_other_kind)
}

pub fn list(reading: &Reading, entries: &[String]) -> Result<Output> {
    entries
        .iter()
        .filter(|text| !text.is_empty())
        .map(|text| typed(reading, text))
        .collect::<Result<_>>()
        .map(Output::List)
}

/// Later steps may enter it. `None` if the page has replaced the element.
pub async fn value<B: Browser>(
    row: &mut Row<'_, B>,
    sought: Sought<'_>,
    reading: &Reading,
    found: &Found,
) -> Result<Option<Output>> {
    let Some(text) = await_text(row, sought, reading, found).await? else { return Ok(None) };
    if row
        .plan
        .workflow()
        .inputs
        .iter()
        .any(|input| input.name == reading.name && input.source == Some(Source::Read))
    {
        row.plan.learn(&reading.name, text.clone());
    }
    typed(reading, &text).map(Some)
}

/// The text once the page has stopped fetching, since until then it may be a placeholder.
async fn await_text<B: Browser>(
    row: &mut Row<'_, B>,
    Sought { step, target }: Sought<'_>,
    reading: &Reading,
    found: &Found,
) -> Result<Option<String>> {
    let mut wait = Wait::new();
    loop {
        let status = row.tab.status().await?;
        let line = match row.read(step, found).await? {
            Some(State::Text(line)) => line,
            Some(State::Chosen(labels)) => labels.join("; "),
            _ => return Ok(None),
        };
        let spinner = status.busy
            || status.unanswered
            || ["…", "..."].iter().any(|dots| line.trim_end().ends_with(dots));
        let (is_busy, is_final) =
            (wait.is_busy(row.tab, spinner), wait.quiet(row.tab, spinner) >= timeouts::FIND_RECORD);
        match reading.extract(&line, row.plan.values()) {
            Some(text)
                if !is_busy && (is_final || (!text.is_empty() && reading.notation.read(&text).is_ok())) =>
            {
                if text.is_empty() && !reading.keep {
                    return Err(ValueMismatch::Blank(reading.name.clone()).into());
                }
                let again = row.found(target, &step.identity).await?;
                return Ok(again.is_some_and(|again| again.handle == found.handle).then_some(text));
            }
            None if is_final => {
                return Err(ValueMismatch::OtherWords { name: reading.name.clone(), line }.into());
            }
            _ => wait.pause(row.tab, Wake::Change(status.at)).await?,
        }
    }
}

/// Takes the ids that an address needs from the row's record.
pub fn ids_for<B>(row: &mut Row<'_, B>, address: &Address) -> Result<()> {
    let workflow = row.plan.workflow().clone();
    for input in workflow.inputs.iter().filter(|input| address.path.inputs().any(|used| used == input.name)) {
        let Some(Source::Id { step, places }) = &input.source else { continue };
        let carried = match step {
            Some(step) => row.form.references(*step).cloned().unwrap_or_default(),
            None => route::address_ids(row.tab.url()),
        };
        let mut ids: Vec<&String> = places.iter().filter_map(|place| carried.get(place)).collect();
        ids.dedup();
        let [id] = ids[..] else { return Err(RecordMissing::Id.into()) };
        row.plan.learn(&input.name, id.clone());
    }
    Ok(())
}
