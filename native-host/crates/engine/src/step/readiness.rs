//! A form may be on screen before the record's values are in it. Saving it then would erase the fields that the
//! task leaves alone, so Mimic waits for it, as a person does without noticing.

use std::collections::HashSet;
use std::time::Duration;

use mimic_judge::class::RequestClass;
use mimic_judge::route;
use mimic_shared::protocol::page::{Filling, Found, Look, PageReply, PageRequest};
use mimic_shared::request::{Channel, Request};
use mimic_shared::text::has_digit;
use mimic_shared::workflow::{Loading, Step, StepId};

use super::filling::{Demonstrated, Lack};
use crate::browser::Browser;
use crate::heal::Sought;
use crate::page::network_log::Exchange;
use crate::page::wait::{Wait, Wake};
use crate::page::{Sight, Tab};
use crate::row::{Plan, Row};
use crate::stop::{Result, Unloaded, Unreachable};
use crate::timeouts;

/// After this many forms have stayed short of values, records are taken to differ in that.
const SHORTFALLS: usize = 2;

/// What the run has learned about how the site's forms load.
#[derive(Default, Clone)]
pub struct Readiness {
    /// The step whose form never stopped calling itself busy.
    always_busy: Option<StepId>,
    /// How many forms have stayed short of values, and whether any has got them after a wait.
    shortfalls: usize,
    fills_late: bool,
    /// The steps whose forms have been seen complete at first sight, on pages that had fetched nothing.
    at_once: HashSet<StepId>,
}

impl Readiness {
    /// Waits until the form of an entry or a write has loaded. After a wait, the control must be found again.
    pub async fn await_form<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        sought: Sought<'_>,
        found: &Found,
    ) -> Result<bool> {
        let step = sought.step;
        if !step.is_field() && step.write.is_none() {
            return Ok(false);
        }
        let shown = self.demonstrated(&row.plan, step);
        let first = if shown.had_values() { filling_around(row.tab, found).await? } else { None };
        let has_read = await_requests(row.tab).await?;
        let was_busy = self.await_idle(row, sought, found).await?;
        check_record_fetch(row, step)?;
        let is_complete = |form: &Filling| shown.lack(form, form, Duration::ZERO) == Lack::Nothing;
        if !has_read && !was_busy && first.as_ref().is_some_and(is_complete) {
            // A workflow that doesn't say how its form loads learns it from the run.
            let is_page = |exchange: &Exchange| exchange.request.channel != Channel::Script;
            if row.tab.network.since(0).iter().all(is_page) && !row.may_blame_page() {
                self.at_once.insert(step.id);
            }
            return Ok(false);
        }
        if shown.had_values() {
            self.await_values(row, sought, &shown, first).await?;
            check_record_fetch(row, step)?;
        }
        Ok(has_read || was_busy || shown.had_values())
    }

    async fn await_idle<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        Sought { step, target }: Sought<'_>,
        found: &Found,
    ) -> Result<bool> {
        self.always_busy.take_if(|busy| *busy == step.id && !found.loading);
        if !found.loading || self.always_busy.is_some() {
            return Ok(false);
        }
        let wait = Wait::new();
        while let Sight { look: Look::Found(found), at, .. } = row.look(target, &step.identity).await?
            && found.loading
        {
            if wait.elapsed() > timeouts::SPINNER {
                self.always_busy = Some(step.id);
                break;
            }
            wait.pause(row.tab, Wake::Change(at)).await?;
        }
        Ok(true)
    }

    /// A step takes over the form of the entries just before it that the row has left out.
    fn demonstrated(&self, plan: &Plan, step: &Step) -> Demonstrated {
        let is_left_out = |other: &&Step| other.action.inputs().next().is_some() && !plan.has_taken(other.id);
        let steps = || std::iter::once(step).chain(plan.earlier(step).iter().rev().take_while(is_left_out));
        let loading = steps().filter_map(|step| step.loading.clone()).reduce(|mut all, earlier| {
            all.at_once &= earlier.at_once;
            all.arrivals.extend(earlier.arrivals);
            all
        });
        let learned =
            || self.at_once.contains(&step.id).then(|| Loading { at_once: true, ..Loading::default() });
        Demonstrated {
            count: steps().map(|step| step.prefilled).max().unwrap_or_default(),
            loading: loading.or_else(learned),
        }
    }

    async fn await_values<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        Sought { step, target }: Sought<'_>,
        shown: &Demonstrated,
        mut first: Option<Filling>,
    ) -> Result<()> {
        let (whole, mut wait, mut last_count) = (Wait::new(), Wait::new(), None);
        loop {
            let now = match row.found(target, &step.identity).await? {
                Some(found) => filling_around(row.tab, &found).await?.unwrap_or_default(),
                None => Filling::default(),
            };
            let lack = shown.lack(first.get_or_insert_with(|| now.clone()), &now, whole.elapsed());
            if last_count.replace(now.count).is_some_and(|count| now.count > count) {
                self.fills_late = true;
                wait.restart();
            }
            if lack == Lack::Nothing {
                return await_requests(row.tab).await.map(drop);
            }
            let quiet = wait.quiet(row.tab, false);
            let is_over = !wait.is_busy(row.tab, false)
                && quiet >= self.time_for(shown, &now, lack).min(timeouts::PAGE);
            let sign = (is_over || quiet >= shown.time_limit() / 2)
                .then(|| sign_of_failure(row, shown, &now, lack))
                .flatten();
            if let Some(why) = sign.or((is_over && lack == Lack::TheRecord).then_some(Unloaded::NoValues)) {
                return Err(Unreachable::Form(why).into());
            }
            if is_over {
                self.shortfalls += 1;
                return Ok(());
            }
            wait.pause(row.tab, Wake::Never).await?;
        }
    }

    /// How long a page at rest is given to make up for what its form lacks.
    fn time_for(&self, shown: &Demonstrated, form: &Filling, lack: Lack) -> Duration {
        let may_come = self.fills_late || self.shortfalls < SHORTFALLS;
        match () {
            () if lack == Lack::TheRecord || (may_come && shown.is_mostly_empty(form)) => shown.time_limit(),
            () if may_come || (shown.is_mostly_empty(form) && !shown.came_at_once()) => timeouts::FILL_FORM,
            () => Duration::ZERO,
        }
    }
}

async fn filling_around<B: Browser>(tab: &mut Tab<B>, found: &Found) -> Result<Option<Filling>> {
    let reply = tab.ask_this(PageRequest::Filled { handle: found.handle }).await?;
    Ok(if let Some(PageReply::Filling(filling)) = reply { Some(filling) } else { None })
}

fn may_bring_values<B>(tab: &Tab<B>, request: &Request) -> bool {
    request.channel == Channel::Script
        && tab.gate.class(request) == RequestClass::Read
        && tab.origins().iter().any(|origin| route::same_site(origin, request.origin()))
}

/// A helper that a field sends as it is left can reset other fields, as a read can.
fn may_redraw<B>(tab: &Tab<B>, request: &Request) -> bool {
    may_bring_values(tab, request) || tab.gate.class(request) == RequestClass::Helper
}

/// Says whether there were any to wait for.
async fn await_requests<B: Browser>(tab: &mut Tab<B>) -> Result<bool> {
    let is_reading = |tab: &Tab<B>| tab.network.awaited().any(|exchange| may_redraw(tab, &exchange.request));
    let (wait, was_reading) = (Wait::new(), is_reading(tab));
    while is_reading(tab) && wait.elapsed() <= timeouts::READ {
        wait.pause(tab, Wake::Event).await?;
        // The page needs a moment to draw the answer, or to ask for more.
        if !is_reading(tab) {
            tab.await_change(f64::MAX, timeouts::POLL[1]).await?;
        }
    }
    Ok(was_reading)
}

/// Since the last input, and not made good by a second try.
fn failed_reads<B>(tab: &Tab<B>) -> impl Iterator<Item = &Exchange> {
    tab.network.failed().filter(|exchange| may_bring_values(tab, &exchange.request))
}

fn names_record<B>(row: &Row<'_, B>, request: &Request) -> bool {
    let keys = row.plan.workflow().key_inputs();
    let ids = || row.form.ids().map(|(_, id)| id).filter(|id| has_digit(id));
    let cells = || keys.iter().filter_map(|key| row.plan.record().get(*key));
    route::fields(request)
        .iter()
        .any(|(_, value)| !value.is_empty() && ids().chain(cells()).any(|own| own == value))
}

/// Objects if a fetch of the row's record that worked in the demonstration has broken.
fn check_record_fetch<B>(row: &Row<'_, B>, step: &Step) -> Result<()> {
    let begins_form = |before: &&Step| step.prefilled > 0 || (step.is_field() && !before.is_field());
    let Some(before) = row.plan.before(step).filter(begins_form) else { return Ok(()) };
    let lost = failed_reads(row.tab).find(|exchange| {
        exchange.broke()
            && names_record(row, &exchange.request)
            && before.expect.fetches.iter().any(|route| row.tab.is_on(route, exchange))
    });
    lost.map_or(Ok(()), |lost| {
        Err(Unreachable::Form(Unloaded::FailedRequest(route::name_of(&lost.request))).into())
    })
}

/// Why a form is short of values. A 404 for something other than the record may only mean that there is none.
fn sign_of_failure<B>(
    row: &Row<'_, B>,
    shown: &Demonstrated,
    form: &Filling,
    lack: Lack,
) -> Option<Unloaded> {
    let lacks_much = lack == Lack::TheRecord || shown.is_mostly_empty(form);
    let tells = |exchange: &&Exchange| {
        let is_about_record = names_record(row, &exchange.request);
        if exchange.status == Some(404) {
            lacks_much && is_about_record
        } else {
            lacks_much || is_about_record
        }
    };
    let failed = failed_reads(row.tab)
        .find(tells)
        .map(|failed| Unloaded::FailedRequest(route::name_of(&failed.request)));
    failed.or(shown.has_new_message(form).then_some(Unloaded::NewMessage))
}
