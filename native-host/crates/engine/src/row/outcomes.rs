//! Business outcomes: messages that the user has given a meaning.

use mimic_shared::trace::Tone;
use mimic_shared::workflow::{Frame, NamedOutcome, Statement};

use super::Row;
use crate::browser::Browser;
use crate::page::wait;
use crate::stop::{Result, Stop};
use crate::timeouts;

#[derive(Default)]
pub struct Outcomes {
    /// The names of those whose messages stood on the first page already.
    standing: Vec<String>,
    /// What ends the batch, whatever becomes of this row.
    ends_batch: Option<Stop>,
}

impl Outcomes {
    pub fn end_batch(&mut self, why: Stop) {
        self.ends_batch = Some(why);
    }

    pub fn take_batch_end(&mut self) -> Option<Stop> {
        self.ends_batch.take()
    }

    pub fn meet(&mut self, Met { outcome, said }: Met, may_be_saved: bool) -> Stop {
        let stops = outcome.stops;
        let stop = Stop::Outcome { outcome: Box::new(outcome), said, may_be_saved };
        if stops {
            self.end_batch(stop.clone());
        }
        stop
    }
}

pub struct Met {
    pub outcome: NamedOutcome,
    /// The page's own words for it.
    pub said: String,
}

/// In the workflow's order.
async fn on_page<B: Browser>(row: &mut Row<'_, B>, frame: Option<&Frame>) -> Result<Vec<Met>> {
    let outcomes = row.plan.workflow().outcomes.clone();
    if outcomes.is_empty() || row.tab.shows_error_page() {
        return Ok(Vec::new());
    }
    let statements: Vec<_> =
        outcomes.iter().map(|outcome| Statement { text: outcome.message.clone(), place: None }).collect();
    let stated = row.tab.stated(&statements, row.plan.values(), frame).await?;
    Ok(outcomes
        .into_iter()
        .zip(stated)
        .filter_map(|(outcome, said)| Some(Met { outcome, said: said? }))
        .collect())
}

/// What a page that is about no record says already was left by another row, or is always there.
pub async fn note_standing<B: Browser>(row: &mut Row<'_, B>) -> Result<()> {
    let stated =
        if row.plan.workflow().start.path.is_bound() { Vec::new() } else { on_page(row, None).await? };
    row.outcomes.standing =
        stated.into_iter().filter(|met| !met.outcome.stops).map(|met| met.outcome.name).collect();
    Ok(())
}

pub async fn newly_stated<B: Browser>(row: &mut Row<'_, B>, frame: Option<&Frame>) -> Result<Option<Met>> {
    let stated = on_page(row, frame).await?;
    row.outcomes.standing.retain(|name| stated.iter().any(|met| met.outcome.name == *name));
    let is_new = |outcome: &NamedOutcome| !row.outcomes.standing.contains(&outcome.name);
    // A toast or an alert may have gone again.
    let passing = || {
        let mut notices =
            row.news().filter(|text| text.tone != Tone::Plain && row.tab.network.has_had_input());
        notices.find_map(|text| {
            let mut outcomes = row.plan.workflow().outcomes.iter().filter(|outcome| is_new(outcome));
            let outcome =
                outcomes.find(|outcome| outcome.message.matches_wording(&text.text, row.plan.values()))?;
            Some(Met { outcome: outcome.clone(), said: text.text.clone() })
        })
    };
    Ok(stated.into_iter().find(|met| is_new(&met.outcome)).or_else(passing))
}

/// Ends a row that has saved nothing, if the page at rest states an outcome. `other` is what the page shows in
/// place of the record.
pub async fn heed<B: Browser>(
    row: &mut Row<'_, B>,
    frame: Option<&Frame>,
    other: Option<&str>,
) -> Result<()> {
    if row.plan.workflow().outcomes.is_empty()
        || row.writes.has_saved()
        || newly_stated(row, frame).await?.is_none()
    {
        return Ok(());
    }
    wait::for_rest(row.tab, timeouts::RENDER / 2).await?;
    let is_about_row = |met: &Met| met.outcome.stops || other.is_none_or(|other| other == met.said);
    newly_stated(row, frame)
        .await?
        .filter(is_about_row)
        .map_or(Ok(()), |met| Err(row.outcomes.meet(met, false)))
}
