//! Waits for what a step set off in the demonstration, so that the next one doesn't read a stale page.

use std::collections::HashMap;

use mimic_judge::class::is_plain_read;
use mimic_judge::route;
use mimic_shared::request::{Channel, Request};
use mimic_shared::workflow::{Route, Step, StepId};

use crate::browser::Browser;
use crate::page::Tab;
use crate::page::network_log::Exchange;
use crate::page::wait::{self, Wait, Wake};
use crate::row::Row;
use crate::stop::{Result, Timeout};
use crate::timeouts;

/// After this many, a step is hardly waited for. One alone may be the doing of that row's cells.
const SILENCES: usize = 2;

/// How the site differs from the demonstration, as earlier rows have shown.
#[derive(Default, Clone)]
pub struct Effects {
    /// By step, for how many rows running the page hasn't done what it did then.
    silences: HashMap<StepId, usize>,
    /// What steps fetch in place of what they did then.
    rerouted: HashMap<StepId, Vec<Route>>,
}

impl Effects {
    pub async fn await_all<B: Browser>(&mut self, row: &mut Row<'_, B>, step: &Step) -> Result<()> {
        let mark = row.mark();
        let silences = self.silences.get(&step.id).copied().unwrap_or_default();
        let limit = timeouts::REACT / if silences >= SILENCES { 10 } else { 1 };
        let fetches = self.rerouted.get(&step.id).unwrap_or(&step.expect.fetches).clone();
        let have_begun = |tab: &Tab<B>| {
            (!step.expect.loads_page || tab.has_loaded_since(mark))
                && fetches.iter().all(|route| tab.requests(mark).any(|exchange| tab.is_on(route, exchange)))
        };
        let mut wait = Wait::unstoppable();
        while !have_begun(row.tab) && !row.tab.shows_error_page() && row.tab.dialogs.refused.is_none() {
            if wait.quiet(row.tab, false) >= limit {
                // The app may be showing what it remembers.
                if row.may_blame_page() && silences == 0 {
                    return Err(Timeout::NoAnswer.into());
                }
                self.note_silence(row, step);
                break;
            }
            wait.pause(row.tab, Wake::Event).await?;
        }
        if have_begun(row.tab) {
            self.silences.remove(&step.id);
        }
        if step.expect.fetches.is_empty() {
            return Ok(());
        }
        // The next step waits for whatever else bears on it.
        let is_awaited = |tab: &Tab<B>| {
            tab.network.pending().any(|exchange| fetches.iter().any(|route| tab.is_on(route, exchange)))
        };
        wait::until(row.tab, timeouts::PAGE, |tab| !is_awaited(tab)).await?;
        let is_expected = |exchange: &&Exchange| {
            exchange.request.channel == Channel::Script
                && step.expect.fetches.iter().any(|route| row.tab.is_on(route, exchange))
        };
        let expected: Vec<&Exchange> = row.tab.requests(mark).filter(is_expected).collect();
        let last_end = expected.iter().filter_map(|exchange| exchange.ended).reduce(f64::max);
        if row.form.references(step.id).is_some() {
            row.form.add_references(
                step.id,
                route::fetched_ids(expected.iter().map(|exchange| &exchange.request)),
            );
        }
        // A new document has nothing stale to be taken for the answer.
        let drawing = if row.tab.has_loaded_since(mark) { timeouts::POLL[0] } else { timeouts::DRAW_ANSWER };
        match last_end {
            // The browser's clock and the page's differ by their rounding.
            Some(ended) => row.tab.await_change(ended.floor() - 2.0, drawing).await,
            None => Ok(()),
        }
    }

    /// The step didn't set off what it did in the demonstration. Later rows wait for what it fetched instead, or
    /// for nothing.
    fn note_silence<B>(&mut self, row: &Row<'_, B>, step: &Step) {
        let requests = row.tab.requests(row.mark()).map(|exchange| &exchange.request);
        let reads = requests.filter(|request| request.channel == Channel::Script && is_plain_read(request));
        let route = |request: &Request| {
            Some(Route {
                method: request.method.clone(),
                origin: row.tab.origins().iter().position(|origin| origin == request.origin())?,
                path: route::pattern(request.path(), |_| false),
                operation: request.operation.clone(),
                aside: None,
            })
        };
        let instead: Vec<Route> = reads.filter_map(route).take(step.expect.fetches.len()).collect();
        if instead.is_empty() || self.rerouted.insert(step.id, instead).is_some() {
            *self.silences.entry(step.id).or_default() += 1;
        }
    }
}
