//! What one reading of a whole list shows about the rows to come, so that they needn't each read it.
//!
//! It vouches for a row only if the row soon finds the record that was counted, and knows it by an id.

use mimic_shared::protocol::page::{Found, Match, PageReply, PageRequest};
use mimic_shared::template::Values;
use mimic_shared::trace::{References, is_of_page};
use mimic_shared::workflow::{Step, Target};
use tokio::time::Instant;

use crate::browser::Browser;
use crate::heal::Sought;
use crate::page::{Mark, Wear, wait};
use crate::row::Row;
use crate::stop::Result;
use crate::timeouts;

const ROWS_AHEAD: usize = 50;

/// Whether what was found reads as `text`, and has all of these ids but those of its page.
pub fn is_record(found: &Found, text: &str, ids: &References) -> bool {
    let mut own = ids.iter().filter(|(place, _)| !is_of_page(place));
    found.record_text == text && own.all(|(place, id)| found.references.get(place) == Some(id))
}

/// A record of the list, and where it stood.
#[derive(Clone, PartialEq)]
pub struct Counted {
    record: Match,
    page: usize,
    /// The page's own address, unless it has none or is the first.
    url: Option<String>,
}

impl Counted {
    pub fn is(&self, found: &Found) -> bool {
        is_record(found, &self.record.text, &self.record.references)
    }

    /// Whether its markup holds something in which each of the `others` differs from it.
    fn has_id(&self, others: &[&Self]) -> bool {
        self.record.references.iter().any(|(place, own)| {
            let mut ids = others.iter().filter_map(|other| other.record.references.get(place)).peekable();
            ids.peek().is_some() && ids.all(|id| id != own)
        })
    }
}

/// Goes straight to the record's page, if that has an address. If the record is no longer there, comes back.
pub async fn visit<B: Browser>(
    row: &mut Row<'_, B>,
    target: &Target,
    counted: Option<Counted>,
) -> Result<Option<Found>> {
    let (Some(counted @ Counted { url: Some(there), .. }), Some(here)) = (&counted, row.tab.own_address())
    else {
        return Ok(None);
    };
    row.set_mark(row.tab.mark());
    row.tab.load(there).await?;
    row.tab.note_wear(Wear::Turned);
    let mut found = row.found(target, &[]).await?;
    if found.is_none() {
        wait::for_rest(row.tab, timeouts::DRAW_ANSWER).await?;
        found = row.found(target, &[]).await?;
    }
    let found = found.filter(|found| counted.is(found));
    if found.is_none() {
        row.tab.load(&here).await?;
    }
    Ok(found)
}

pub struct Census {
    began: Mark,
    counted_at: Instant,
    /// The cells that name each row's record, and the records that have them.
    rows: Vec<(Values, Vec<Counted>)>,
}

fn key_cells(target: &Target, values: &Values) -> Values {
    target.key_inputs().filter_map(|input| Some((input.to_owned(), values.get(input)?.clone()))).collect()
}

/// Whether every row comes to the same list, and none adds to it.
fn is_shared<B>(row: &Row<'_, B>, Sought { step, target }: Sought<'_>) -> bool {
    let workflow = row.plan.workflow();
    let is_for_all = |earlier: &Step| earlier.action.inputs().next().is_none() && !earlier.picks_record();
    let is_way_for_all =
        |earlier: &Step| earlier.signs_in() || earlier.is_detour() || earlier.when.is_empty();
    target.records.len() == 1
        && target.frame.is_none()
        && step.identity.is_empty()
        && !workflow.start.path.is_bound()
        && row.plan.earlier(step).iter().all(|earlier| is_for_all(earlier) && is_way_for_all(earlier))
        && (workflow.edits_stored_record() || !workflow.writes())
}

impl Census {
    pub fn would_serve<B>(row: &Row<'_, B>, sought: Sought<'_>) -> bool {
        row.number < row.run.job().rows.len()
            && sought.target.goes_by_name(row.plan.values())
            && is_shared(row, sought)
    }

    pub fn begin<B>(row: &Row<'_, B>, target: &Target) -> Self {
        let rows = row.run.job().rows.iter().skip(row.number - 1).take(1 + ROWS_AHEAD);
        let rows = rows.map(|each| (key_cells(target, &each.to_values()), Vec::new())).collect();
        Self { began: row.tab.mark(), counted_at: Instant::now(), rows }
    }

    /// Adds what is on show. A list that grows or scrolls shows a record again on the same `page`.
    pub async fn count<B: Browser>(
        mut self,
        row: &mut Row<'_, B>,
        target: &Target,
        page: usize,
    ) -> Result<Option<Self>> {
        let rows = self.rows.iter().map(|(cells, _)| cells.clone()).collect();
        let request = PageRequest::Matches { target: Box::new(target.clone()), rows };
        let Some(PageReply::Matches(matches)) = row.tab.ask_this(request).await? else { return Ok(None) };
        let url = row.tab.own_address().filter(|_| page > 0 && row.tab.has_loaded_since(self.began));
        for ((_, known), shown) in self.rows.iter_mut().zip(matches) {
            let shown = shown.into_iter().map(|record| Counted { record, page, url: url.clone() });
            let shown: Vec<Counted> = shown.collect();
            if *known != shown {
                known.extend(shown);
            }
        }
        Ok(Some(Self { counted_at: Instant::now(), ..self }))
    }

    /// The row's record, if it had no namesake, and if one that has come since could be told from it.
    pub fn sole(&self, target: &Target, values: &Values) -> Option<Counted> {
        let cells = key_cells(target, values);
        let [only] = &self.rows.iter().find(|(own, _)| *own == cells)?.1[..] else { return None };
        let others: Vec<_> =
            self.rows.iter().filter(|(own, _)| *own != cells).flat_map(|(_, records)| records).collect();
        (self.counted_at.elapsed() < timeouts::STALE_PAGE && only.has_id(&others)).then(|| only.clone())
    }
}
