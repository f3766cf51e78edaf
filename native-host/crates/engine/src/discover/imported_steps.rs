//! Plays an imported recording through the pilot.

use mimic_judge::route;
use mimic_shared::control::Kind;
use mimic_shared::protocol::discovery::DiscoveryEvent;
use mimic_shared::protocol::outline::{Query, Seen};
use mimic_shared::protocol::page::State;
use mimic_shared::quoting;
use mimic_shared::request::split_url;
use mimic_shared::template::Values;
use mimic_shared::text::{as_tick, clip, has_digit, overlap, same_label};
use mimic_shared::wording;
use mimic_shared::workflow::{Cue, Cued, Locator, Workflow};

use super::pilot::{Move, Pilot, View};
use crate::browser::Browser;
use crate::page::wait::{Wait, Wake};
use crate::stop::{
    CheckFailed, ControlBlocked, ControlMissing, InvalidInput, NeedsPerson, RecordAmbiguous, RecordMismatch,
    Refused, Result, Stop, Unconfirmed,
};
use crate::timeouts;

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

/// Whether the cue counts places, with no name that only this control has.
fn counts_places(cue: &Cue, seen: &Seen, view: &View) -> bool {
    let is_unique =
        view.outline.controls().filter(|other| other.control.name == seen.control.name).count() == 1;
    let by_name = |locator: &Locator| matches!(locator, Locator::Named { name, .. } | Locator::Text(name) if *name == seen.control.name);
    let by_place = |locator: &Locator| match locator {
        Locator::Css(chain) => chain.iter().any(|selector| {
            [":nth-", ":first-", ":last-"].iter().any(|count| selector.to_string().contains(count))
        }),
        Locator::Xpath(path) => !path.is_bound(),
        _ => false,
    };
    cue.locators.iter().any(by_place) && !(is_unique && cue.locators.iter().any(by_name))
}

pub struct Player<'a, 'p, B>(pub &'a mut Pilot<'p, B>);

impl<B: Browser> Player<'_, '_, B> {
    pub async fn play(&mut self, draft: &Workflow) -> Result<()> {
        for (cue, step) in draft.cues.iter().zip(1..).filter(|(cue, _)| cue.act != Cued::Unsupported) {
            let played = self.follow(draft, cue, step).await;
            played.map_err(|stop| Stop::InImportedStep {
                number: step,
                says: cue.says.clone(),
                stop: Box::new(stop),
            })?;
        }
        match self.0.path.writes.last().map(|sent| (&sent.refusal, &sent.doubt)) {
            Some((Some(words), _)) => Err(Refused::Said(words.clone()).into()),
            Some((_, Some(words))) => Err(Unconfirmed::SiteObjects(words.clone()).into()),
            _ => Ok(()),
        }
    }

    /// A recording has only the click on a box, and its own save may have changed the box since.
    fn tick_meant(&self, seen: &Seen, is_ticked: bool) -> Result<bool> {
        let label = seen.control.label();
        let names_it = |name: &str| {
            [label.as_str(), seen.control.attribute("name")]
                .iter()
                .any(|own| same_label(own, name) || overlap(own, name) > 0.6)
        };
        let given =
            self.0.values.iter().filter(|(name, _)| names_it(name)).find_map(|(_, cell)| as_tick(cell));
        let is_new =
            seen.list.is_some() || !(self.0.path.has_picked() || has_digit(split_url(self.0.tab.url()).1));
        let unsaid =
            || InvalidInput::NoTick { control: seen.control.to_string(), label: label.clone() }.into();
        given.or((is_new && !is_ticked).then_some(true)).ok_or_else(unsaid)
    }

    /// A place in a list is another record's as soon as the list changes.
    async fn confirm_pick(&mut self, cue: &Cue, view: &View, seen: &Seen) -> Result<()> {
        let has_rival =
            view.outline.controls().any(|other| other.list == seen.list && other.record != seen.record);
        let leads_on =
            cue.led_to.is_some() && seen.control.role == "link" && !wording::commits(&seen.control.label());
        if seen.list.is_none()
            || !has_rival
            || leads_on
            || self.0.names(seen)
            || !counts_places(cue, seen, view)
        {
            return Ok(());
        }
        let message = format!(
            "The recording names this record only by its place in the list, where \"{}\" now stands.",
            clip(&seen.record.join(" · "), 150)
        );
        if self.0.oversight.leave.attended {
            return self.0.ask_person(&message).await;
        }
        Err(RecordAmbiguous::OnlyByPlace(message).into())
    }

    async fn follow(&mut self, draft: &Workflow, cue: &Cue, step: usize) -> Result<()> {
        let wanted = match &cue.act {
            Cued::Open(address) => {
                let url = format!(
                    "{}{}",
                    draft.origins[address.origin],
                    address.path.fill_escaped(&self.0.values, route::escape).unwrap_or_default()
                );
                self.0.tell(DiscoveryEvent::Step { step, intent: format!("Open {url}") });
                return self.0.open(&url).await;
            }
            Cued::Await | Cued::Shows(_) | Cued::Unsupported => return self.await_cue(cue).await.map(drop),
            Cued::Click => Move::Click,
            Cued::Point(how) => Move::Point(*how),
            Cued::Enter(text) => Move::Type(text.show(&self.0.values)),
            Cued::Secret(name) => Move::Secret(name.clone()),
            Cued::Choose(label) => Move::Choose(label.show(&self.0.values)),
            Cued::Tick(on) => Move::Tick(*on),
            Cued::Press(key) => Move::Press(key.clone()),
            Cued::Keep(name) => Move::Keep(name.clone()),
        };
        let Some(seen) = self.await_cue(cue).await? else { return Ok(()) };
        // Recorders note the clicks that open a list, beside the choice itself.
        if wanted == Move::Click && seen.control.kind() == Kind::Select {
            return Ok(());
        }
        let wanted = match (wanted, &seen.state) {
            (Move::Click, &Some(State::Ticked(on))) if !seen.control.role.ends_with("radio") => {
                Move::Tick(self.tick_meant(&seen, on)?)
            }
            (other, _) => other.fitted(&seen),
        };
        let mut view = self.0.view(0).await?;
        while view.outline.has_more
            && view.outline.controls().all(|other| other.handle != seen.handle)
            && seen.list.is_some()
            && view.part < 2
        {
            view = self.0.view(view.part + 1).await?;
        }
        self.confirm_pick(cue, &view, &seen).await?;
        self.0.tell(DiscoveryEvent::Step { step, intent: wanted.sentence(&seen) });
        let writes = self.0.path.writes.len();
        self.0.take(&view, &seen, &wanted).await?.map_err(ControlBlocked::NotTaken)?;
        let now = split_url(self.0.tab.url()).1;
        let is_look = seen.list.is_some() && self.0.path.writes.len() == writes;
        // A query may hold a token of the day, so it counts only where no value speaks for the record.
        let differs = |then: &str| {
            if self.0.names(&seen) { then.split('?').next() != now.split('?').next() } else { then != now }
        };
        match &cue.led_to {
            Some(then) if is_look && differs(then) => {
                Err(RecordMismatch::LeadsElsewhere { then: then.clone(), now: now.to_owned() }.into())
            }
            _ => Ok(()),
        }
    }

    /// Waits for the cue's element, or its words.
    async fn await_cue(&mut self, cue: &Cue) -> Result<Option<Seen>> {
        let queries: Vec<Query> = if cue.locators.is_empty() {
            vec![Query::Focused]
        } else {
            cue.locators.iter().filter_map(|locator| query(locator, &self.0.values)).collect()
        };
        let mut wait = Wait::new();
        while wait.quiet(self.0.tab, false) < timeouts::FIND_CONTROL {
            if let Cued::Shows(text) = &cue.act {
                if self.0.tab.says(&text.show(&self.0.values)).await? {
                    return Ok(None);
                }
            } else if let Some(seen) =
                self.0.select(queries.clone(), matches!(cue.act, Cued::Keep(_) | Cued::Await)).await?
            {
                return Ok(Some(seen));
            }
            wait.pause(self.0.tab, Wake::Never).await?;
        }
        Err(match (&cue.act, self.0.tab.status().await?.asks_to_sign_in) {
            (Cued::Shows(text), _) => CheckFailed::NotSaid(text.show(&self.0.values)).into(),
            (_, true) => NeedsPerson::SignInFirst.into(),
            _ => ControlMissing::Selectors.into(),
        })
    }
}
