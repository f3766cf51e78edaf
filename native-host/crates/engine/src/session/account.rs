//! Notices that somebody else has signed in, on a site where nobody has marked the account's name.
//!
//! Before a run's first saves, Mimic notes the words of the page's frame that stay the same from row to row. If any
//! of them is gone once a person has had the tab, it asks before it saves. A site may name nobody, so after a sign-in
//! it also asks unless those words have the name that the person signed in with.

use std::collections::HashMap;

use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::run::{Advice, Need};
use mimic_shared::text::{has_phrase, is_email};
use mimic_shared::user_name::NameDigest;
use mimic_shared::workflow::{Step, StepId};

use crate::browser::Browser;
use crate::handover::{Ask, Heard, Person};
use crate::row::Row;
use crate::stop::{NeedsPerson, Result, Stop};

/// How many rows show which words stay the same.
const SAMPLES: usize = 3;

#[derive(Default)]
struct Known {
    words: Vec<String>,
    samples: usize,
    /// How often a person had had the tab when the words were last seen.
    loans: usize,
}

#[derive(Default)]
pub struct Account {
    known: HashMap<StepId, Known>,
    /// What the person last signed in with.
    names: Vec<NameDigest>,
}

impl Account {
    /// For a step whose control has been found. Only one that saves or takes something away is checked.
    pub async fn check<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &mut Person,
        step: &Step,
    ) -> Result<()> {
        let workflow = row.plan.workflow();
        if !step.has_result()
            || step.signs_in()
            || workflow.account.is_some()
            || !workflow.account_inputs().is_empty()
        {
            return Ok(());
        }
        let known = self.known.entry(step.id).or_default();
        let is_taken_up = known.samples == 0 && row.run.journal.is_resumed() && person.is_attending();
        let may_have_changed = is_taken_up || known.loans != person.loans();
        if !may_have_changed && known.samples >= SAMPLES {
            return Ok(());
        }
        let (now, settings, id) =
            (words(row, step).await?, row.run.store.local_settings(), &row.run.job().workflow);
        if known.samples == 0 && may_have_changed {
            known.words = settings
                .get(id)
                .ok()
                .and_then(|mut local| local.account_words.remove(&step.id))
                .unwrap_or_default();
        }
        let sign_in = person.take_sign_in();
        let is_vouched_for = sign_in.as_ref().is_none_or(|names| {
            let is_known = |name: &NameDigest| known.words.iter().any(|text| name.is_in(text));
            known.samples == 0
                || names.iter().any(is_known)
                || (!names.is_empty() && *names == self.names)
                || known.words.iter().flat_map(|text| text.split(' ')).any(is_email)
        });
        let doubt = match change(&known.words, &now).filter(|_| may_have_changed) {
            Some((before, now)) => Some(NeedsPerson::AccountChanged { before, now }),
            None => (!is_vouched_for).then_some(NeedsPerson::AccountUnknown),
        };
        if let Some(doubt) = doubt {
            self.names.clear();
            ask(row, person, step, doubt).await?;
            known.samples = 0;
        }
        self.names = sign_in.unwrap_or_else(|| std::mem::take(&mut self.names));
        let is_first = known.samples == 0;
        known.words = now.into_iter().filter(|word| is_first || known.words.contains(word)).collect();
        (known.samples, known.loans) = (known.samples + 1, person.loans());
        if let Err(error) =
            settings.change(id, |local| drop(local.account_words.insert(step.id, known.words.clone())))
        {
            tracing::warn!("Can't note who is signed in: {error:#}");
        }
        Ok(())
    }
}

/// Words that have gone, and any that stand in their place. The most alike are likeliest to name the account.
fn change(before: &[String], now: &[String]) -> Option<(String, Option<String>)> {
    let (gone, new) =
        (before.iter().filter(|word| !now.contains(word)), now.iter().filter(|word| !before.contains(word)));
    let alike = |(a, b): &(&String, &String)| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let pairs = gone.clone().flat_map(|gone| new.clone().map(move |new| (gone, new)));
    let closest = pairs.rev().max_by_key(alike).map(|(gone, new)| (gone.clone(), Some(new.clone())));
    closest.or_else(|| Some((gone.clone().next()?.clone(), None)))
}

/// Less those that are about the row, or private.
async fn words<B: Browser>(row: &mut Row<'_, B>, step: &Step) -> Result<Vec<String>> {
    let frame = step.action.target().and_then(|target| target.frame.as_ref());
    let reply = row.tab.ask_own_page(PageRequest::Account, frame).await?;
    let Some(PageReply::Account(mut words)) = reply else { return Ok(Vec::new()) };
    let cells = row.all_cells();
    let is_rows = |text: &str| cells.values().any(|cell| cell.len() > 2 && has_phrase(text, cell));
    words.retain(|text| !is_rows(text) && row.run.redactor.spans(text).is_empty());
    Ok(words)
}

/// Returns only if the person wants the rows saved in the account that is signed in now.
async fn ask<B: Browser>(
    row: &mut Row<'_, B>,
    person: &mut Person,
    step: &Step,
    doubt: NeedsPerson,
) -> Result<()> {
    if person.is_attending() {
        let ask = Ask::new(Need::Account, doubt.to_string(), [Advice::Done, Advice::Accept]);
        match person.ask(row, step, ask).await? {
            Heard::Advice(Advice::Accept) => return person.heed_changes(),
            Heard::Advice(Advice::Skip) => {}
            _ => return Err(NeedsPerson::HandedBack.into()),
        }
    }
    let stop = Stop::from(doubt);
    row.outcomes.end_batch(stop.clone());
    person.ask_no_more();
    Err(stop)
}
