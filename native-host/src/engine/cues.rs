//! Plays an imported recording through the pilot.

use mimic_shared::control::Kind;
use mimic_shared::protocol::discovery::DiscoveryEvent;
use mimic_shared::protocol::outline::{Query, Seen};
use mimic_shared::run::Reason;
use mimic_shared::template::Values;
use mimic_shared::workflow::{Cue, Cued, Locator, Workflow};

use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::pilot::{Move, Pilot};
use super::seek::CONTROL;
use crate::browser::Browser;
use crate::foreign::quoting;
use crate::route;

fn query(locator: &Locator, values: &Values) -> Option<Query> {
    Some(match locator {
        Locator::Css(chain) => Query::Css(
            chain
                .iter()
                .map(|selector| selector.fill_escaped(values, quoting::css).ok())
                .collect::<Option<_>>()?,
        ),
        Locator::Xpath(path) => Query::Xpath(quoting::fill_xpath(path, values)?),
        Locator::Named { name, role } => Query::Named { name: name.show(values), role: role.clone() },
        Locator::Text(text) => Query::Text(text.show(values)),
    })
}

impl<B: Browser> Pilot<'_, B> {
    pub async fn play(&mut self, draft: &Workflow) -> Outcome<()> {
        for (cue, step) in draft.cues.iter().zip(1..).filter(|(cue, _)| cue.act != Cued::Unsupported) {
            let played = self.follow(draft, cue, step).await;
            played.map_err(|halt| Halt {
                message: format!("Command {step} ({}): {}", cue.says, halt.message),
                ..halt
            })?;
        }
        match self.path.writes.last().and_then(|sent| sent.refusal.as_ref()) {
            Some(refusal) => Err(Halt::new(Reason::Rejected, format!("The site refused it: {refusal}"))),
            None => Ok(()),
        }
    }

    async fn follow(&mut self, draft: &Workflow, cue: &Cue, step: usize) -> Outcome<()> {
        let wanted = match &cue.act {
            Cued::Open(address) => {
                let url = format!(
                    "{}{}",
                    draft.origins[address.origin],
                    address.path.fill_escaped(&self.values, route::escape).unwrap_or_default()
                );
                self.tell(DiscoveryEvent::Step { step, intent: format!("Open {url}") });
                return self.open(&url).await;
            }
            Cued::Await | Cued::Shows(_) | Cued::Unsupported => return self.await_cue(cue).await.map(drop),
            Cued::Click => Move::Click,
            Cued::Point(how) => Move::Point(*how),
            Cued::Enter(text) => Move::Type(text.show(&self.values)),
            Cued::Secret(name) => Move::Secret(name.clone()),
            Cued::Choose(label) => Move::Choose(label.show(&self.values)),
            Cued::Tick(on) => Move::Tick(*on),
            Cued::Press(key) => Move::Press(key.clone()),
            Cued::Keep(name) => Move::Keep(name.clone()),
        };
        let Some(seen) = self.await_cue(cue).await? else { return Ok(()) };
        // Recorders note the clicks that open a list, beside the choice itself.
        if wanted == Move::Click && seen.control.kind() == Kind::Select {
            return Ok(());
        }
        let wanted = wanted.fitted(&seen);
        let mut view = self.view(0).await?;
        while view.outline.has_more
            && view.outline.controls().all(|other| other.handle != seen.handle)
            && seen.list.is_some()
            && view.part < 2
        {
            view = self.view(view.part + 1).await?;
        }
        self.tell(DiscoveryEvent::Step { step, intent: wanted.sentence(&seen) });
        self.take(&view, &seen, &wanted)
            .await?
            .map(drop)
            .map_err(|why| Halt::new(Reason::ControlBlocked, why))
    }

    /// Waits for the cue's element, or its words.
    async fn await_cue(&mut self, cue: &Cue) -> Outcome<Option<Seen>> {
        let queries: Vec<Query> = if cue.locators.is_empty() {
            vec![Query::Focused]
        } else {
            cue.locators.iter().filter_map(|locator| query(locator, &self.values)).collect()
        };
        let mut patience = Patience::new();
        while patience.quiet(self.tab, false) < CONTROL {
            self.tab.heed_stop()?;
            if let Cued::Shows(text) = &cue.act {
                if self.says(&text.show(&self.values)).await? {
                    return Ok(None);
                }
            } else if let Some(seen) =
                self.select(queries.clone(), matches!(cue.act, Cued::Keep(_) | Cued::Await)).await?
            {
                return Ok(Some(seen));
            }
            self.tab.change(f64::MAX, 100).await?;
        }
        Err(match (&cue.act, self.tab.outlook().await?.asks_to_sign_in) {
            (Cued::Shows(text), _) => Halt::new(
                Reason::CheckFailed,
                format!("The page doesn't say \"{}\".", text.show(&self.values)),
            ),
            (_, true) => {
                Halt::new(Reason::NeedsPerson, "The site asks you to sign in. Sign in, then try again.")
            }
            _ => Halt::new(
                Reason::ControlMissing,
                "None of its selectors finds exactly one thing on the page.",
            ),
        })
    }
}
