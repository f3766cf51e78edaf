//! A form may be on screen before the record's values are in it. Saving it then would erase the fields that the
//! task leaves alone, so Mimic waits for it, as a person does without noticing.

use std::collections::HashSet;
use std::time::Duration;

use mimic_shared::protocol::page::{Filling, Found, Look, PageReply, PageRequest};
use mimic_shared::request::{Channel, Request};
use mimic_shared::run::Reason;
use mimic_shared::text::has_digit;
use mimic_shared::workflow::{Loading, Step, StepId, Target};
use tokio::time::Instant;

use super::agenda::is_field;
use super::filling::{Demonstrated, Lack};
use super::flights::Flight;
use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::row::Replay;
use super::tab::LIMIT;
use super::write::guard::Guard;
use crate::browser::Browser;
use mimic_judge::route;

/// How long a read may take, and its body once its headers have come, before it counts as a stream.
const READ: Duration = Duration::from_secs(5);
const BODY: Duration = Duration::from_secs(1);
const BUSY: Duration = Duration::from_secs(10);
/// How long a page at rest may take to fill in its form.
const FILLING: Duration = Duration::from_secs(3);
/// After this many forms have stayed short of values, records are taken to differ in that.
const SHORTFALLS: usize = 2;

/// What the run has waited for in vain.
#[derive(Default, Clone)]
pub struct Endless {
    reads: HashSet<String>,
    /// The step whose form never stopped calling itself busy.
    busy: Option<StepId>,
    /// How many forms have stayed short of values, and whether any has got them after a wait.
    shortfalls: usize,
    fills_late: bool,
    /// The steps whose forms have been seen complete at first sight, on pages that had fetched nothing.
    at_once: HashSet<StepId>,
}

fn may_bring_values(request: &Request, guard: &Guard) -> bool {
    request.channel == Channel::Script
        && guard.class(request) == mimic_judge::class::RequestClass::Read
        && guard.origins.iter().any(|origin| route::same_site(origin, request.origin()))
}

impl<B: Browser> Replay<'_, B> {
    /// Waits until the form of an entry or a write has loaded. After a wait, the control must be found again.
    pub async fn await_form(&mut self, step: &Step, target: &Target, found: &Found) -> Outcome<bool> {
        if !is_field(step) && step.write.is_none() {
            return Ok(false);
        }
        let shown = self.demonstrated(step);
        let first = if shown.had_values() { self.filling_around(found).await? } else { None };
        let has_read = self.await_reads().await?;
        let was_busy = self.await_idle(step, target, found).await?;
        self.lost_record(step).map_or(Ok(()), Err)?;
        let is_complete = |form: &Filling| shown.lack(form, form, Duration::ZERO) == Lack::Nothing;
        if !has_read && !was_busy && first.as_ref().is_some_and(is_complete) {
            self.note_complete(step);
            return Ok(false);
        }
        if shown.had_values() {
            self.await_values(step, target, &shown, first).await?;
            self.lost_record(step).map_or(Ok(()), Err)?;
        }
        Ok(has_read || was_busy || shown.had_values())
    }

    fn open_reads(&self) -> impl Iterator<Item = &Flight> {
        self.tab.flights.open().filter(|flight| {
            may_bring_values(&flight.request, &self.tab.guard)
                && !self.shared.endless.reads.contains(&route::name_of(&flight.request))
        })
    }

    async fn await_reads(&mut self) -> Outcome<bool> {
        let (began, mut has_waited) = (Instant::now(), false);
        loop {
            let is_endless = |flight: &&Flight| {
                flight.is_repeat || began.elapsed() > READ || flight.has_outlasted(READ, BODY)
            };
            let endless: Vec<String> =
                self.open_reads().filter(is_endless).map(|flight| route::name_of(&flight.request)).collect();
            self.shared.endless.reads.extend(endless);
            if self.open_reads().next().is_none() {
                return Ok(has_waited);
            }
            has_waited = true;
            self.tab.heed_stop()?;
            self.tab.hear(Instant::now() + Duration::from_millis(50)).await?;
            // The page needs a moment to draw the answer, or to ask for more.
            if self.open_reads().next().is_none() {
                self.tab.change(f64::MAX, 100).await?;
            }
        }
    }

    async fn await_idle(&mut self, step: &Step, target: &Target, found: &Found) -> Outcome<bool> {
        self.shared.endless.busy.take_if(|busy| *busy == step.id && !found.loading);
        if !found.loading || self.shared.endless.busy.is_some() {
            return Ok(false);
        }
        let began = Instant::now();
        while let (Look::Found(found), at, _) = self.look(target, &step.identity).await?
            && found.loading
        {
            if began.elapsed() > BUSY {
                self.shared.endless.busy = Some(step.id);
                break;
            }
            self.tab.heed_stop()?;
            self.tab.change(at, 100).await?;
        }
        Ok(true)
    }

    /// A step takes over the form of the entries just before it that the row has left out.
    fn demonstrated(&self, step: &Step) -> Demonstrated {
        let is_left_out = |other: &&Step| {
            other.action.inputs().next().is_some() && self.taken.iter().all(|(taken, _)| *taken != other.id)
        };
        let before = self.workflow.steps[..self.place(step).saturating_sub(1)].iter().rev();
        let steps = || std::iter::once(step).chain(before.clone().take_while(is_left_out));
        let loading = steps().filter_map(|step| step.loading.clone()).reduce(|mut all, earlier| {
            all.at_once &= earlier.at_once;
            all.arrivals.extend(earlier.arrivals);
            all
        });
        let learned = self.shared.endless.at_once.contains(&step.id);
        Demonstrated {
            count: steps().map(|step| step.prefilled).max().unwrap_or_default(),
            loading: loading.or_else(|| learned.then(|| Loading { at_once: true, ..Loading::default() })),
        }
    }

    /// A workflow that doesn't say how its form loads learns it from the run.
    fn note_complete(&mut self, step: &Step) {
        if self.tab.flights.since(0).iter().all(|flight| flight.request.channel != Channel::Script) {
            self.shared.endless.at_once.insert(step.id);
        }
    }

    /// `None` while the control isn't there.
    async fn filling(&mut self, step: &Step, target: &Target) -> Outcome<Option<Filling>> {
        let (Look::Found(found), ..) = self.look(target, &step.identity).await? else { return Ok(None) };
        self.filling_around(&found).await
    }

    async fn filling_around(&mut self, found: &Found) -> Outcome<Option<Filling>> {
        let reply = self.tab.ask_this(PageRequest::Filled { handle: found.handle }).await?;
        Ok(if let Some(PageReply::Filling(filling)) = reply { Some(filling) } else { None })
    }

    async fn await_values(
        &mut self,
        step: &Step,
        target: &Target,
        shown: &Demonstrated,
        mut first: Option<Filling>,
    ) -> Outcome<()> {
        let (began, mut patience, mut last_count) = (Instant::now(), Patience::new(), None);
        loop {
            let now = self.filling(step, target).await?.unwrap_or_default();
            let lack = shown.lack(first.get_or_insert_with(|| now.clone()), &now, began.elapsed());
            if last_count.replace(now.count).is_some_and(|count| now.count > count) {
                self.shared.endless.fills_late = true;
                patience = Patience::new();
            }
            if lack == Lack::Nothing {
                return self.await_reads().await.map(drop);
            }
            let quiet = patience.quiet(self.tab, false);
            let is_over =
                !patience.is_busy(self.tab, false) && quiet >= self.time_for(shown, &now, lack).min(LIMIT);
            if (is_over || quiet >= shown.time_limit() / 2)
                && let Some(why) = self.failure(shown, &now, lack)
            {
                return Err(unloaded(&why));
            }
            match lack {
                Lack::TheRecord if is_over => {
                    return Err(unloaded("The values that it had in the demonstration didn't arrive."));
                }
                _ if is_over => {
                    self.shared.endless.shortfalls += 1;
                    return Ok(());
                }
                _ => {}
            }
            self.tab.heed_stop()?;
            self.tab.change(f64::MAX, 50).await?;
        }
    }

    /// How long a page at rest is given to make up for what its form lacks.
    fn time_for(&self, shown: &Demonstrated, form: &Filling, lack: Lack) -> Duration {
        let Endless { shortfalls, fills_late, .. } = self.shared.endless;
        let may_come = fills_late || shortfalls < SHORTFALLS;
        match () {
            () if lack == Lack::TheRecord || (may_come && shown.is_mostly_empty(form)) => shown.time_limit(),
            () if may_come || (shown.is_mostly_empty(form) && !shown.came_at_once()) => FILLING,
            () => Duration::ZERO,
        }
    }

    fn failed_reads(&self) -> impl Iterator<Item = &Flight> {
        self.tab.flights.failed().filter(|flight| may_bring_values(&flight.request, &self.tab.guard))
    }

    fn names_record(&self, request: &Request) -> bool {
        let ids =
            || self.references.values().flat_map(|references| references.values()).filter(|id| has_digit(id));
        let keys = self.workflow.key_inputs();
        let cells = || keys.iter().filter_map(|key| self.record.get(*key));
        route::fields(request)
            .iter()
            .any(|(_, value)| !value.is_empty() && ids().chain(cells()).any(|own| own == value))
    }

    /// A fetch of the row's record that worked in the demonstration has broken.
    fn lost_record(&self, step: &Step) -> Option<Halt> {
        let begins_form = |before: &&Step| step.prefilled > 0 || (is_field(step) && !is_field(before));
        let shown = &self.before(step).filter(begins_form)?.expect.fetches;
        let flight = self.failed_reads().find(|flight| {
            flight.broke()
                && self.names_record(&flight.request)
                && shown.iter().any(|route| route::matches(route, &flight.request, &self.tab.guard.origins))
                && !self.tab.flights.was_made_good(flight)
        })?;
        Some(unloaded(&format!("{} failed.", route::name_of(&flight.request))))
    }

    /// Any sign of why a form is short of values. A 404 for something other than the record may only mean that
    /// there is none.
    fn failure(&self, shown: &Demonstrated, form: &Filling, lack: Lack) -> Option<String> {
        let lacks_much = lack == Lack::TheRecord || shown.is_mostly_empty(form);
        let tells = |flight: &&Flight| {
            let is_about_record = self.names_record(&flight.request);
            if flight.status == Some(404) {
                lacks_much && is_about_record
            } else {
                lacks_much || is_about_record
            }
        };
        let failed = self.failed_reads().filter(|flight| !self.tab.flights.was_made_good(flight)).find(tells);
        failed.map(|flight| format!("{} failed.", route::name_of(&flight.request))).or_else(|| {
            let message = "The page shows a message that it didn't show in the demonstration.";
            shown.has_new_message(form).then(|| message.to_owned())
        })
    }
}

fn unloaded(why: &str) -> Halt {
    Halt::new(
        Reason::Unreachable,
        format!("The form may not have loaded, and saving it could erase what the record holds. {why}"),
    )
}
