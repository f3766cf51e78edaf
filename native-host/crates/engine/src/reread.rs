//! Looks at the saved record.

use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::record::RecordKey;
use mimic_shared::run::Reason;
use mimic_shared::workflow::{Check, Target};

use super::halt::{Halt, Outcome};
use super::pages::MAX_PAGES;
use super::patience::Patience;
use super::row::Replay;
use super::seek::RECORD;
use crate::browser::Browser;

impl<B: Browser> Replay<'_, B> {
    /// `first_time` means that no earlier row can have left the same entry. Gives the halt if the record isn't seen.
    pub async fn reread(&mut self, check: &Check, first_time: bool) -> Outcome<Option<Halt>> {
        let list = check.item.as_ref().map(Target::list_of);
        self.tab.enter(None).await?;
        let mut patience = Patience::new();
        let mut pages = 0;
        loop {
            let request = PageRequest::Check { check: Box::new(check.clone()), values: self.values.clone() };
            self.tab.foresee(vec![PageRequest::Outlook, request.clone()]).await?;
            let outlook = self.tab.outlook().await?;
            let count =
                if let PageReply::Count { count, .. } = self.tab.ask(request).await? { count } else { 0 };
            let busy = patience.is_busy(self.tab, outlook.busy);
            match (count, &list) {
                (2.., _) if first_time => {
                    return Err(Halt::new(
                        Reason::CheckFailed,
                        format!("The site shows this row saved {count} times."),
                    ));
                }
                (1.., _) if !self.tab.flights.pending() || !busy => return Ok(None),
                (0, Some(list)) if !busy && pages < MAX_PAGES && self.turn(list, true).await? => {
                    pages += 1;
                    patience = Patience::new();
                    continue;
                }
                _ if patience.quiet(self.tab, outlook.busy || outlook.unanswered) >= RECORD => {
                    let fields = check
                        .item
                        .iter()
                        .flat_map(|item| &item.fields)
                        .chain(&check.fields)
                        .cloned()
                        .collect();
                    let wanted = RecordKey { fields, ..RecordKey::default() }.describe(&self.values);
                    return Ok(Some(Halt::new(
                        Reason::CheckFailed,
                        format!("Looking again, Mimic doesn't see the saved record where {wanted}."),
                    )));
                }
                _ => {}
            }
            self.tab.change(outlook.at, 100).await?;
        }
    }

    /// The check without what only the steps that were left out would have entered.
    pub fn own_check(&self) -> Option<Check> {
        let mut check = self.workflow.check.clone()?;
        let left_out = |input: &str| {
            let mut entering = self
                .workflow
                .steps
                .iter()
                .filter(|step| {
                    step.action.values().iter().any(|value| value.inputs().any(|used| used == input))
                })
                .peekable();
            entering.peek().is_some() && entering.all(|step| self.taken.iter().all(|(id, _)| *id != step.id))
        };
        for fields in check.item.iter_mut().map(|item| &mut item.fields).chain([&mut check.fields]) {
            fields.retain(|field| !field.value.inputs().any(left_out));
        }
        Some(check).filter(|check| {
            check.item.as_ref().map_or(!check.fields.is_empty(), |item| !item.fields.is_empty())
        })
    }

    /// Whether the check looks at anything that the row changed, and so could tell a lost write.
    pub fn check_tells(&self) -> bool {
        let Some(check) = &self.own_check() else { return false };
        let targets = || self.workflow.steps.iter().filter_map(|step| step.action.target());
        let is_old = |input: &str| {
            self.unchanged.iter().any(|other| other == input)
                || self.values.get(input).is_none_or(String::is_empty)
                || targets()
                    .any(|target| !target.records.is_empty() && target.key_inputs().any(|key| key == input))
        };
        let mut fields = check.item.iter().flat_map(|item| &item.fields).chain(&check.fields);
        !check.remembered && fields.any(|field| !field.value.is_bound() || !field.value.inputs().all(is_old))
    }

    /// Whether nothing but this row can have left the entry that the check looks for.
    pub fn is_first_time(&self) -> bool {
        let Some(check) = &self.workflow.check else { return false };
        let job = self.shared.run.job();
        let shown = || {
            check
                .item
                .iter()
                .flat_map(|item| &item.fields)
                .chain(&check.fields)
                .flat_map(|field| field.value.inputs())
        };
        let own = &job.rows[self.number - 1].values;
        let repeated = job.rows[..self.number - 1]
            .iter()
            .any(|row| shown().all(|input| row.values.get(input) == own.get(input)));
        job.from_sheet
            && !job.options.again
            && !check.repeats
            && !repeated
            && self.shared.run.standing(self.number) == mimic_store::Standing::New
    }
}
