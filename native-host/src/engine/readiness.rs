//! A form may be on screen before the record's values are in it. Saving it then would erase the fields that the
//! task leaves alone, so Mimic waits for it, as a person does without noticing.

use std::collections::HashSet;
use std::time::Duration;

use mimic_shared::protocol::page::{Found, Look, PageReply, PageRequest};
use mimic_shared::request::{Channel, Request};
use mimic_shared::run::Reason;
use mimic_shared::text::has_digit;
use mimic_shared::workflow::{Step, StepId, Target};
use tokio::time::Instant;

use super::agenda::is_field;
use super::flights::Flight;
use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::row::Replay;
use super::write::guard::Guard;
use crate::browser::Browser;
use crate::route;

/// How long a read may take, and its body once its headers have come, before it counts as a stream.
const READ: Duration = Duration::from_secs(5);
const BODY: Duration = Duration::from_secs(1);
const BUSY: Duration = Duration::from_secs(10);
/// How long a page at rest may take to fill in its form.
const FILLING: Duration = Duration::from_secs(3);
/// After this many forms have stayed short of values, records are taken to differ in that.
const SHORTFALLS: usize = 2;
const EXCUSES: [&str; 6] = [
    "could not load",
    "couldn't load",
    "could not be loaded",
    "failed to load",
    "unable to load",
    "error loading",
];

/// What the run has waited for in vain.
#[derive(Default, Clone)]
pub struct Endless {
    reads: HashSet<String>,
    /// The step whose form never stopped calling itself busy.
    busy: Option<StepId>,
    /// How many forms have stayed short of values, and whether any has got them after a wait.
    shortfalls: usize,
    fills_late: bool,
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
        let has_read = self.await_reads().await?;
        let was_busy = self.await_idle(step, target, found).await?;
        let was_blank = self.await_values(step, target, found).await?;
        self.lost_record(step).map_or(Ok(()), Err)?;
        Ok(has_read || was_busy || was_blank)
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

    /// A step takes over the count of the entries just before it that the row has left out.
    fn prefilled(&self, step: &Step) -> usize {
        let is_left_out =
            |other: &&Step| is_field(other) && self.taken.iter().all(|(taken, _)| *taken != other.id);
        let before = self.workflow.steps[..self.place(step).saturating_sub(1)].iter().rev();
        before.take_while(is_left_out).map(|other| other.prefilled).fold(step.prefilled, usize::max)
    }

    /// How many fields the site has filled in, if the control is there.
    async fn count_filled(&mut self, step: &Step, target: &Target) -> Outcome<Option<usize>> {
        let (Look::Found(found), ..) = self.look(target, &step.identity).await? else { return Ok(None) };
        self.filled_around(&found).await
    }

    async fn filled_around(&mut self, found: &Found) -> Outcome<Option<usize>> {
        let reply = self.tab.ask_this(PageRequest::Filled { handle: found.handle }).await?;
        Ok(if let Some(PageReply::Count { count, .. }) = reply { Some(count) } else { None })
    }

    async fn await_values(&mut self, step: &Step, target: &Target, found: &Found) -> Outcome<bool> {
        let demonstrated = self.prefilled(step);
        if demonstrated == 0 {
            return Ok(false);
        }
        let at_hand = self.filled_around(found).await?;
        let first = if at_hand.is_some() { at_hand } else { self.count_filled(step, target).await? };
        let first = first.unwrap_or_default();
        if first >= demonstrated {
            return Ok(at_hand.is_none());
        }
        let is_blank = first * 2 < demonstrated;
        let may_come =
            is_blank || self.shared.endless.fills_late || self.shared.endless.shortfalls < SHORTFALLS;
        let mut patience = Patience::new();
        while patience.is_busy(self.tab, false) || (may_come && patience.quiet(self.tab, false) < FILLING) {
            self.tab.heed_stop()?;
            self.tab.change(f64::MAX, 50).await?;
            if self.count_filled(step, target).await?.is_some_and(|count| count > first) {
                self.shared.endless.fills_late = true;
                self.await_reads().await?;
                return Ok(true);
            }
        }
        self.shared.endless.shortfalls += 1;
        if is_blank {
            self.excuse().await?.map_or(Ok(()), Err)?;
            self.qualms.was_blank = true;
        }
        Ok(true)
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

    /// Any sign of why a form is blank. A 404 for something other than the record may only mean that there is none.
    async fn excuse(&mut self) -> Outcome<Option<Halt>> {
        let tells = |flight: &&Flight| flight.status != Some(404) || self.names_record(&flight.request);
        if let Some(flight) = self.failed_reads().find(tells) {
            return Ok(Some(unloaded(&format!("{} failed.", route::name_of(&flight.request)))));
        }
        for text in EXCUSES {
            if self.tab.says(text).await? {
                return Ok(Some(unloaded(&format!("The page says \"{text}\"."))));
            }
        }
        Ok(None)
    }
}

fn unloaded(why: &str) -> Halt {
    Halt::new(
        Reason::Unreachable,
        format!("The form may not have loaded, and saving it could erase what the record holds. {why}"),
    )
}
