//! Waits for a step's record and control, and says exactly what is wrong when they don't come.

mod census;
mod near_matches;
mod paging;
mod promptness;

use std::time::Duration;

use mimic_judge::route;
use mimic_shared::protocol::page::{Found, Look};
use mimic_shared::record::RecordKey;
use mimic_shared::run::Need;
use mimic_shared::template::Values;
use mimic_shared::trace::Tone;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Condition, Step, Target};

use crate::browser::Browser;
use crate::handover::Person;
use crate::heal::detour::Detours;
use crate::heal::{Healing, Recovery, Sought, adopt};
use crate::page::Sight;
use crate::page::wait::{Wait, Wake};
use crate::policy::Policy;
use crate::row::{Plan, Row, outcomes};
use crate::stop::{
    ControlMissing, Forbidden, NeedsPerson, RecordAmbiguous, RecordMismatch, RecordMissing, Refused, Result,
    Stop,
};
use crate::timeouts::{FIND_CONTROL, FIND_RECORD, RENDER};
use census::{Census, Counted};
use near_matches::NearMatches;
use paging::Namesakes;
pub use paging::Paging;
use promptness::Promptness;

const MOST_HOVERS: usize = 5;

/// What the page lacks, after it has had its time.
enum Miss {
    Record { stop: Stop, is_unnamed: bool },
    Control(Option<Box<Found>>),
}

/// What one search has tried.
struct Search {
    detours: Detours,
    paging: Paging,
    /// Where an earlier row saw the record, until that has been tried.
    counted: Option<Counted>,
}

/// What finding has learned about the row in hand, and about the site.
#[derive(Default)]
pub struct Finder {
    pub near_matches: NearMatches,
    namesakes: Namesakes,
    promptness: Promptness,
}

impl Finder {
    pub fn begin_row(&mut self) {
        self.near_matches = NearMatches::default();
        self.namesakes.begin_row();
    }

    pub async fn find<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &mut Person,
        healing: &mut Healing,
        sought @ Sought { step, target }: Sought<'_>,
    ) -> Result<Found> {
        let counted = self.namesakes.counted(row, sought);
        let paging = Paging::before(step, &row.plan, counted.is_none() && Census::would_serve(row, sought));
        let mut search = Search { detours: Detours::default(), paging, counted };
        let found = loop {
            let recovery = match self.await_control(row, person, healing, sought, &mut search).await? {
                Ok(found) => break found,
                Err(Miss::Record { stop, is_unnamed }) => {
                    healing.recover_record(row, person, sought, &mut search.detours, stop, is_unnamed).await?
                }
                Err(Miss::Control(changed)) => {
                    healing
                        .recover_control(
                            row,
                            person,
                            sought,
                            changed.map(|found| *found),
                            &mut search.detours,
                        )
                        .await?
                }
            };
            if let Recovery::Found(found) = recovery {
                break *found;
            }
        };
        search.detours.learn_way(row, sought);
        let target = &if target.control.is_spot() { target.clone() } else { row.target_of(step, target) };
        self.namesakes.rule_out(row, Sought { step, target }, found, search.paging).await
    }

    /// A record is given up early only if its list came from the server in the demonstration, and that has answered.
    fn patience<B>(&self, row: &Row<'_, B>, step: &Step) -> Duration {
        let asks_server = |before: &Step| {
            (before.expect.loads_page || !before.expect.fetches.is_empty()) && has_sent_typed(row, before)
        };
        let is_answered = row.plan.before(step).is_none_or(asks_server) && row.tab.network.has_answer();
        if is_answered { self.promptness.limit(step.id) } else { FIND_RECORD }
    }

    async fn await_control<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &mut Person,
        healing: &Healing,
        sought @ Sought { step, target }: Sought<'_>,
        Search { detours, paging, counted }: &mut Search,
    ) -> Result<Result<Found, Miss>> {
        let (mut wait, mut hovered, mut is_view_noted) = (Wait::new(), Vec::new(), false);
        let opens_way = opens_way(&row.plan, step);
        loop {
            row.tab.heed_stop()?;
            let Sight { look, at, has_spinner } = row.look(target, &step.identity).await?;
            let (busy, quiet) = (wait.is_busy(row.tab, has_spinner), wait.quiet(row.tab, has_spinner));
            let is_at_home = row.tab.is_at_home();
            if row.tab.intruded {
                person.give_way(row, step).await?;
            }
            let is_lacking = matches!(look, Look::RecordMissing { .. }) && !busy;
            let patience = if is_lacking { self.patience(row, step) } else { FIND_RECORD };
            heed_page(row, sought, &look, quiet, patience).await?;
            let may_note = is_lacking && look == Look::RecordMissing { record: 0 } && person.is_attending();
            if may_note && !std::mem::replace(&mut is_view_noted, true) {
                self.near_matches.note(row, target, 0).await?;
            }
            let refusal = refusal(row).filter(|_| quiet >= RENDER);
            match (look, refusal) {
                _ if !is_at_home && quiet >= FIND_CONTROL => {
                    return Err(row.tab.stray(Forbidden::ByPolicy(Policy::elsewhere(row.tab.url()))));
                }
                _ if !is_at_home => {}
                // A list that is still being fetched may be the last search's.
                (Look::Found(_), _) if busy && (!target.records.is_empty() || target.line.is_some()) => {}
                (Look::Found(found), _) if !row.form.is_of_earlier_line(found.handle) => {
                    self.promptness.note_found(step.id, wait.elapsed());
                    return Ok(Ok(*found));
                }
                // The line that was asked for hasn't been added.
                (Look::Found(_), _) if quiet >= FIND_CONTROL => {
                    return Err(ControlMissing::Line(target.control.to_string()).into());
                }
                (
                    Look::ControlMissing { changed: None, .. }
                    | Look::RecordMissing { .. }
                    | Look::WrongRecord { .. },
                    _,
                ) if !busy && detours.take_learned(row, step, false).await? => {
                    wait.restart();
                    continue;
                }
                (Look::ControlMissing { changed: None, .. } | Look::RecordMissing { .. }, _)
                    if quiet >= RENDER * 2 && detours.reopen(row, step).await? =>
                {
                    wait.restart();
                }
                (Look::ControlMissing { hover: Some(handle), .. }, _)
                    if !hovered.contains(&handle) && hovered.len() < MOST_HOVERS =>
                {
                    hovered.push(handle);
                    row.tab.hover(handle).await?;
                }
                (Look::RecordMissing { record: 0 }, _) if !busy && counted.is_some() => {
                    if let Some(found) = census::visit(row, target, counted.take()).await? {
                        return Ok(Ok(found));
                    }
                }
                (Look::RecordMissing { record: 0 }, _)
                    if !busy && paging.may_go_on() && paging.go_on(row, target).await? =>
                {
                    is_view_noted = false;
                    wait.restart();
                    continue;
                }
                (Look::RecordMissing { record }, _) if quiet >= patience => {
                    self.near_matches.note(row, target, record).await?;
                    let stop = missing(row, target, record, paging).into();
                    return Ok(Err(Miss::Record { stop, is_unnamed: false }));
                }
                // The step before was turned down, as a form is by its review page.
                (Look::ControlMissing { changed: None, .. } | Look::WrongRecord { .. }, Some(words)) => {
                    return Err(Refused::Said(words).into());
                }
                (Look::RecordAmbiguous { record, count }, _) if quiet >= RENDER => {
                    return Err(ambiguous(target, record, count, row.plan.values()));
                }
                (Look::WrongRecord { shows }, _) if quiet >= FIND_RECORD => {
                    let is_unnamed = shows.is_none();
                    let stop = other_record(step, shows, row.plan.values());
                    return Ok(Err(Miss::Record { stop, is_unnamed }));
                }
                // Its being there is what chose this way.
                (Look::ControlMissing { .. }, _) if quiet >= FIND_CONTROL && opens_way => {
                    return Err(ControlMissing::Way(target.control.to_string()).into());
                }
                (Look::ControlMissing { changed: Some(found), .. }, _)
                    if !opens_way && quiet >= RENDER && healing.is_plainly(row, sought, &found) =>
                {
                    adopt::plainly(row, sought, &found);
                    return Ok(Ok(*found));
                }
                (Look::ControlMissing { changed, .. }, _)
                    if quiet >= if detours.has_waited() { RENDER } else { FIND_CONTROL } =>
                {
                    return Ok(Err(Miss::Control(changed)));
                }
                _ => {}
            }
            wait.pause(row.tab, Wake::Change(at)).await?;
        }
    }
}

/// Whether what the step typed, if anything, has gone to the server. Until then, an answer is to an earlier search.
fn has_sent_typed<B>(row: &Row<'_, B>, step: &Step) -> bool {
    let Action::Type { text, .. } = &step.action else { return true };
    let (typed, network) = (text.show(row.plan.values()), &row.tab.network);
    let mut sent = network.since(network.last_input()).iter().flat_map(|asked| route::fields(&asked.request));
    sent.any(|(_, value)| value.contains(&typed))
}

/// Ends the wait if the page states an outcome or wants a person.
async fn heed_page<B: Browser>(
    row: &mut Row<'_, B>,
    Sought { step, target }: Sought<'_>,
    look: &Look,
    quiet: Duration,
    patience: Duration,
) -> Result<()> {
    let is_at_home = row.tab.is_at_home();
    if is_at_home {
        let other = if let Look::WrongRecord { shows } = look { shows.as_deref() } else { None };
        outcomes::heed(row, target.frame.as_ref(), other).await?;
    }
    let is_sign_in_page = wording::signs_in(row.tab.url().split('?').next().unwrap_or_default());
    if (matches!(look, Look::Found(_)) && is_at_home)
        || quiet < if is_sign_in_page { RENDER.min(patience) } else { patience }
    {
        return Ok(());
    }
    let barrier = row.tab.barrier().await?;
    row.tab.enter(target.frame.as_ref()).await?;
    // A password field may be part of the form that the step belongs to.
    let sets_password = |other: &Step| matches!(other.action, Action::TypeSecret { .. }) && !other.signs_in();
    let expects_password =
        step.signs_in() || (row.plan.steps().iter().any(sets_password) && !wording::signs_in(row.tab.url()));
    let barrier = barrier.filter(|need| *need != Need::SignIn || !expects_password);
    barrier.map_or(Ok(()), |need| Err(NeedsPerson::Barrier(need).into()))
}

/// The page's complaint about the step before.
fn refusal<B>(row: &Row<'_, B>) -> Option<String> {
    let complaint = row.complaint().filter(|_| !row.writes.has_saved() && row.tab.network.has_had_input())?;
    let is_refusal = complaint.tone == Tone::Invalid
        || wording::complains(&complaint.text)
        || complaint.text.split(' ').count() > 3;
    is_refusal.then_some(complaint.text)
}

/// Whether the step is the first of a way that the page chooses.
fn opens_way(plan: &Plan, step: &Step) -> bool {
    let is_new = |condition| plan.before(step).is_none_or(|before| !before.when.contains(condition));
    step.when.iter().any(|condition| matches!(condition, Condition::Offered { .. }) && is_new(condition))
}

fn key(target: &Target, record: usize, values: &Values) -> String {
    let name = &target.control.name;
    let by_name = || format!("{} is \"{}\"", name.as_input().unwrap_or("the name"), name.show(values));
    target.records.get(record).map_or_else(by_name, |key| key.describe(values))
}

/// What the step's page must show, in words.
fn identity(step: &Step, values: &Values) -> String {
    RecordKey { fields: step.identity.clone(), ..RecordKey::default() }.describe(values)
}

fn missing<B>(row: &Row<'_, B>, target: &Target, record: usize, paging: &Paging) -> RecordMissing {
    let (key, is_fixed) = (key(target, record, row.plan.values()), target.key_inputs().next().is_none());
    if is_fixed { RecordMissing::Fixed(key) } else { paging.missing(row, key, record) }
}

fn ambiguous(target: &Target, record: usize, count: usize, values: &Values) -> Stop {
    RecordAmbiguous::Several { key: key(target, record, values), count }.into()
}

pub fn other_record(step: &Step, shows: Option<String>, values: &Values) -> Stop {
    RecordMismatch::OtherRecord { key: identity(step, values), shows }.into()
}

/// The way to the row's record ended on a page that has neither its key nor the step's control.
pub fn no_page<B>(row: &Row<'_, B>, step: &Step) -> Stop {
    RecordMissing::NoPage { key: identity(step, row.plan.values()), says: row.page_says() }.into()
}

/// The cell that the row has just searched for, if the demonstration's search led straight to a link about its record
/// and this one has stayed on a page of results.
pub fn fruitless_search<B>(row: &Row<'_, B>, step: &Step) -> Option<String> {
    let target = step.action.target().filter(|target| target.records.is_empty())?;
    let sending =
        row.plan.before(step).filter(|before| before.expect.loads_page && before.write.is_none())?;
    let Action::Type { text, .. } = &row.plan.before(sending)?.action else { return None };
    // A link is stored without its address if that has an id in it.
    let is_about_record = target.control.role == "link"
        && target.control.attribute("href").is_empty()
        && text.as_input().is_some();
    let (cell, page) = (text.show(row.plan.values()), url::Url::parse(row.tab.url()).ok()?);
    (is_about_record && page.query_pairs().any(|(_, value)| value == cell)).then_some(cell)
}
