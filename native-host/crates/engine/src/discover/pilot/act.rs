//! One action: what it may be aimed at, its review, its input, and what the site made of it.

use mimic_judge::class::Occasion;
use mimic_judge::verdict::First;
use mimic_judge::{hazard, route};
use mimic_shared::control::Kind;
use mimic_shared::protocol::browser::TabEvent;
use mimic_shared::protocol::outline::Seen;
use mimic_shared::protocol::page::{
    Act, Aim, Landing, OwnGesture, PageEvent, PageReply, PageRequest, Purpose, State,
};
use mimic_shared::request::split_url;
use mimic_shared::run::Need;
use mimic_shared::template::{Part, Varies};
use mimic_shared::text::clip;
use mimic_shared::trace::{Gesture, Keep, Tone};
use mimic_shared::wording;
use mimic_shared::workflow::Dialog;
use secrecy::ExposeSecret;

use super::moves::{Move, Taken, option};
use super::path::Leg;
use super::writes::{Held, Opening};
use super::{Pilot, View, records};
use crate::browser::Browser;
use crate::page::network_log::Exchange;
use crate::page::shortcuts::Keyboard;
use crate::page::{Input, Mark, is_picked};
use crate::policy::Proposal;
use crate::stop::{Forbidden, NeedsPerson, RecordMismatch, Result, Stray};
use crate::write::request_gate::Activity;

impl<B: Browser> Pilot<'_, B> {
    /// The input for a move, and how a recording would report it.
    fn plan(&self, seen: &Seen, step: &Move) -> Result<(Purpose, Act, OwnGesture), String> {
        let control = &seen.control;
        let is_first_site =
            self.path.origins.first().is_some_and(|origin| origin == split_url(self.tab.url()).0);
        Ok(match (step, control.kind()) {
            _ if control.attribute("type") == "file" => {
                return Err("Only a demonstration can teach Mimic to attach a file.".to_owned());
            }
            (Move::Click, Kind::Select) => return Err(format!("Choose an option of the {control} instead.")),
            (Move::Click, _) => (Purpose::Click, Act::Click, OwnGesture::Click),
            (&Move::Point(how), _) => (Purpose::Point(how), Act::Point { how }, OwnGesture::Point(how)),
            (Move::Press(key), _) => (
                Purpose::Press,
                Act::Press { key: Keyboard::HERE.keys_for(key) },
                OwnGesture::Press(key.clone()),
            ),
            (Move::Type(_), _) if seen.is_secret => {
                return Err(format!(
                    "The {control} takes a secret, which comes only from `MIMIC_SECRET_<NAME>`."
                ));
            }
            (Move::Type(text), Kind::Text) => {
                (Purpose::Type, Act::Type { text: text.clone() }, OwnGesture::Type(text.clone()))
            }
            (Move::Secret(name), Kind::Text) if seen.is_secret && is_first_site => {
                let secret = self.secrets.get(name).ok_or_else(|| {
                    format!(
                        "There is no secret \"{name}\". It would come from {}.",
                        mimic_shared::secret::variable(name)
                    )
                })?;
                (Purpose::Type, Act::Type { text: secret.expose_secret().to_owned() }, OwnGesture::TypeSecret)
            }
            (Move::Secret(_), _) => {
                return Err("A secret is typed only into a secret field, on the site where the task began."
                    .to_owned());
            }
            (Move::Choose(wanted), Kind::Select) => {
                let labels = vec![option(seen, wanted)?];
                (Purpose::Press, Act::Choose { labels: labels.clone() }, OwnGesture::Choose(labels))
            }
            (&Move::Tick(on), Kind::Tick) => (Purpose::Click, Act::Click, OwnGesture::Tick(on)),
            _ => return Err(format!("That can't be done to the {control}.")),
        })
    }

    /// What may name the record: the values, or with none whatever has been typed.
    fn marks(&self) -> Vec<String> {
        let inputs = &self.tab.gate.inputs;
        let typed = inputs.search_terms.iter().chain(&inputs.entries).filter(|_| self.values.is_empty());
        self.values.values().chain(typed).cloned().collect()
    }

    pub fn names(&self, seen: &Seen) -> bool {
        records::is_named(seen, &self.marks())
    }

    /// Keeps a write from a record that the values contradict.
    fn vouch(&self, seen: &Seen, step: &Move) -> Result<()> {
        let own = records::testimony(seen, step, &self.values);
        let earlier = self.path.without_detours().into_iter().flat_map(|leg| &leg.testimony);
        records::contradiction(&earlier.chain(&own).collect::<Vec<_>>(), &self.values)
            .map_or(Ok(()), |why| Err(RecordMismatch::Contradiction(why).into()))
    }

    /// `view` is the page as it was when the action was chosen.
    pub async fn take(&mut self, view: &View, seen: &Seen, step: &Move) -> Result<Taken> {
        self.tab.heed_stop()?;
        if let Move::Keep(name) = step {
            return self.keep(view, seen, name).await;
        }
        let values = self.marks();
        if let Some(why) =
            self.plan(seen, step).err().or_else(|| records::objection(seen, &view.outline, &values))
        {
            return Ok(Err(why));
        }
        if wording::challenges(&seen.control.label()) && !seen.control.submits {
            return Err(NeedsPerson::Barrier(Need::Captcha).into());
        }
        if matches!((step, &seen.state), (Move::Tick(on), Some(State::Ticked(now))) if on == now) {
            return Ok(Ok(Vec::new()));
        }
        let (sentence, pressed) = (step.sentence(seen), step.presses(seen));
        let label = pressed.clone().unwrap_or_default();
        let by = format!(
            "{} {} {:?}",
            route::path_of(self.tab.url()),
            if label.is_empty() { seen.control.label() } else { label.clone() },
            seen.record
        );
        if pressed.is_some() && self.path.writes.iter().any(|sent| sent.by == by && sent.refusal.is_none()) {
            return Ok(Err("That has been sent already, and Mimic never sends a write twice.".to_owned()));
        }
        let searches = (seen.searches || wording::searches(&label)) && !wording::commits(&label);
        let looks = searches || wording::reads(&label);
        let signs_in = self.secret_in == Some(self.tab.mark().documents)
            && pressed.is_some()
            && (wording::signs_in(&label) || wording::signs_in(route::path_of(self.tab.url())));
        let follows_link = seen.control.role == "link"
            && !wording::destroys(&label)
            && !seen.record.is_empty()
            && !wording::names_act(&label);
        let commits = wording::commits(&label) && !looks && !signs_in && !follows_link;
        let vouched = self.vouch(seen, step);
        let mut permit = self.oversight.standing_permit().filter(|_| vouched.is_ok());
        if commits {
            vouched.clone()?;
            permit = Some(self.review(&sentence, hazard::in_words(&label)).await?);
        }
        let occasions =
            [(signs_in, Occasion::SignIn), (searches, Occasion::Search), (!commits, Occasion::Navigation)];
        let occasion = occasions.into_iter().find_map(|(is_so, occasion)| is_so.then_some(occasion));
        let mut opening = Opening { permit, occasion: occasion.unwrap_or_default() };
        let (mut taken, stopped) = self.attempt(view, seen, step, opening.clone(), (&by, commits)).await?;
        if let Some(first) = stopped.first() {
            vouched?;
            let acts = stopped.iter().flat_map(|stopped| stopped.hazards.clone()).collect();
            opening.permit = Some(self.review(&format!("{sentence}, which {}", first.what), acts).await?);
            if let Move::Tick(on) = step
                && self.state(seen).await? == Some(State::Ticked(*on))
            {
                let _ = self.attempt(view, seen, &Move::Tick(!on), Opening::default(), (&by, false)).await?;
                self.path.legs.pop_if(|leg| {
                    !leg.is_fixed
                        && leg.from == view.digest
                        && leg.events.iter().any(|event| gesture(event) == Some(&Gesture::Tick { on: !on }))
                });
            }
            let (again, stopped) = self.attempt(view, seen, step, opening, (&by, true)).await?;
            if let Some(other) = stopped.first() {
                return Err(Forbidden::OtherThanApproved(other.what.clone()).into());
            }
            taken = again;
        }
        Ok(taken)
    }

    async fn state(&mut self, seen: &Seen) -> Result<Option<State>> {
        Ok(
            if let Some(PageReply::State { state, .. }) =
                self.tab.ask_this(PageRequest::Read { handle: seen.handle }).await?
            {
                state
            } else {
                None
            },
        )
    }

    async fn keep(&mut self, view: &View, seen: &Seen, name: &str) -> Result<Taken> {
        self.gather();
        let keep = OwnGesture::Keep(Keep { name: name.to_owned(), kind: None, all: false });
        self.tab.ask(PageRequest::Witness { handle: seen.handle, gesture: keep }).await?;
        let events = self.witnessed();
        let Some(text) = events.iter().find_map(|event| {
            if let Gesture::Read { text, .. } = gesture(event)? { Some(text.clone()) } else { None }
        }) else {
            return Ok(Err("That can't be kept.".to_owned()));
        };
        self.values.insert(name.to_owned(), text.clone());
        self.path.legs.push(Leg { from: view.digest.clone(), events, is_fixed: true, ..Leg::default() });
        Ok(Ok(vec![format!("{name} is \"{}\".", clip(&text, 200))]))
    }

    /// The last checks. A model's answer or a person's approval takes long enough for a list to be drawn anew.
    async fn clear(&mut self, view: &View, seen: &Seen, step: &Move, may_write: bool) -> Result<bool> {
        let now = self.view(view.part).await?;
        let is_same =
            |other: &Seen| (&other.control.name, &other.record) == (&seen.control.name, &seen.record);
        let is_listed = view.outline.controls().any(|other| other.handle == seen.handle);
        if !now.outline.controls().find(|other| other.handle == seen.handle).map_or(!is_listed, is_same) {
            return Ok(false);
        }
        if may_write
            && step.presses(seen).is_some()
            && self.tab.ask(PageRequest::Barrier).await? == PageReply::Barrier(Some(Need::Captcha))
        {
            return Err(NeedsPerson::Barrier(Need::Captcha).into());
        }
        let action = format!("{step:?}").split('(').next().unwrap_or_default().to_lowercase();
        self.tab.proposal = Proposal {
            action,
            intent: step.sentence(seen),
            writes: may_write,
            step: self.path.legs.len() + 1,
            values: self.values.clone(),
            ..self.tab.proposal.clone()
        };
        self.tab.heed_veto().await.map(|()| true)
    }

    /// Gives the input. If the page only tried to write and was stopped, nothing is kept of it but those writes.
    /// `writer` is what names the control in the list of writes, and whether it is known to write.
    async fn attempt(
        &mut self,
        view: &View,
        seen: &Seen,
        step: &Move,
        opening: Opening,
        writer: (&str, bool),
    ) -> Result<(Taken, Vec<Held>)> {
        let refuse = |why: String| Ok((Err(why), Vec::new()));
        let (purpose, act, gesture) = match self.plan(seen, step) {
            Ok(plan) => plan,
            Err(why) => return refuse(why),
        };
        let Opening { permit, occasion } = opening;
        let may_write = permit.is_some() && occasion != Occasion::Search;
        let is_clear = self.clear(view, seen, step, may_write).await?;
        let point = match if is_clear {
            self.tab.aim(seen.handle, purpose, Some(Vec::new())).await?
        } else {
            Aim::Stale
        } {
            Aim::Ready { x, y } => (x, y),
            Aim::Blocked { why } => return refuse(format!("The {} {why}.", seen.control)),
            _ => return refuse("The page changed before that could be done.".to_owned()),
        };
        // A link or a socket can write with nothing for the request gate to see.
        let is_unseen = writer.1 && step.presses(seen).is_some();
        let journalled = self.journal(permit, is_unseen.then(|| step.sentence(seen)).as_deref())?;
        self.gather();
        let mark = self.tab.mark();
        self.is_acting = true;
        self.tab.ask_this(PageRequest::Witness { handle: seen.handle, gesture }).await?;
        let anything = || Dialog {
            message: [Part::Varies { varies: Varies::Anything }].into_iter().collect(),
            accept: true,
            text: "".into(),
        };
        self.tab.dialogs.expect(Vec::from_iter(writer.1.then(anything)), self.values.clone());
        self.tab.dialogs.refused = None;
        self.tab.gate.activity = Activity::of(occasion);
        if let Move::Type(text) = step {
            let inputs = &mut self.tab.gate.inputs;
            if occasion == Occasion::Search { &mut inputs.search_terms } else { &mut inputs.entries }
                .push(text.clone());
        }
        let is_secret = matches!(step, Move::Secret(_));
        if is_secret {
            self.secret_in = Some(self.tab.mark().documents);
        }
        let trusted = !is_secret && !is_picked(&seen.control);
        let (in_flight, landing) =
            journalled.send(self.tab, Input { act: &act, point, trusted, then: Vec::new() }).await;
        let rested = self.rest().await;
        let first = First { label: seen.control.label(), cells: self.values.clone(), was_cleared: false };
        let tried = in_flight.judge_first(self.tab, &first).await?;
        self.tab.gate.activity = Activity::default();
        let stopped = self.held(&tried.stopped);
        let is_lost = matches!(act, Act::Click | Act::Press { .. })
            && landing.as_ref().is_ok_and(|landing| *landing != Landing::Arrived);
        let wrote = !tried.released.is_empty()
            || (is_unseen && !is_lost && stopped.is_empty() && !self.only_turned_page(seen, mark));
        self.is_acting = wrote;
        let judged = if wrote { self.note_write(tried, writer.0, &step.sentence(seen)) } else { Ok(()) };
        landing.and(rested).and(judged)?;
        self.is_acting = false;
        let events = self.witnessed();
        if !wrote && (is_lost || !stopped.is_empty()) {
            return Ok((Err("The page didn't take that input.".to_owned()), stopped));
        }
        let loaded = self.tab.has_loaded_since(mark);
        self.path.legs.push(Leg {
            from: view.digest.clone(),
            search: (seen.searches && matches!(step, Move::Type(_))).then(|| seen.control.label()),
            events,
            loaded,
            checkpoint: (loaded && self.was_fetched(mark)).then(|| self.tab.url().to_owned()),
            is_fixed: wrote || occasion == Occasion::SignIn,
            picks: seen.list.is_some(),
            testimony: records::testimony(seen, step, &self.values),
        });
        if let Some(other) = stopped.first() {
            return Err(Stray::BesidesApproved(other.what.clone()).into());
        }
        Ok((Ok(self.messages(seen, step, mark).await?), Vec::new()))
    }

    /// As "Add invoice" does, which leads straight to a form and says nothing.
    fn only_turned_page(&self, seen: &Seen, mark: Mark) -> bool {
        let mut pages = self.tab.requests(mark).filter(|exchange| exchange.is_page()).peekable();
        pages.peek().is_some()
            && pages.all(|exchange| exchange.redirect.is_none())
            && !wording::destroys(&seen.control.label())
            && self.tab.messages(mark).since.iter().all(|text| text.tone != Tone::Notice)
    }

    fn was_fetched(&self, mark: Mark) -> bool {
        self.tab
            .requests(mark)
            .rfind(|exchange| exchange.is_page())
            .is_some_and(Exchange::can_be_loaded_again)
    }

    async fn messages(&mut self, seen: &Seen, step: &Move, mark: Mark) -> Result<Vec<String>> {
        let mut messages: Vec<String> = self
            .tab
            .messages(mark)
            .since
            .iter()
            .filter(|text| text.tone != Tone::Plain)
            .take(4)
            .map(|text| text.text.clone())
            .collect();
        if let (Move::Type(text), Some(State::Text(now))) = (step, self.state(seen).await?)
            && !State::Text(text.clone()).survives_as(&State::Text(now.clone()))
        {
            messages.push(format!("The field holds \"{}\" instead.", clip(&now, 200)));
        }
        Ok(messages)
    }
}

fn gesture(event: &TabEvent) -> Option<&Gesture> {
    if let TabEvent::Page { page: PageEvent::Acted { gesture, .. } } = event { Some(gesture) } else { None }
}
