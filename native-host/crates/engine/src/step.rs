//! Carries out one step, and waits for what it sets off.

use std::iter::once;
use std::time::Duration;

use mimic_judge::class::{Occasion, is_plain_read};
use mimic_shared::protocol::browser::Command;
use mimic_shared::protocol::page::{Act, PageRequest};
use mimic_shared::request::{Channel, Request};
use mimic_shared::run::{Need, Reason, RunEvent};
use mimic_shared::trace::Tone;
use mimic_shared::workflow::{Action, Condition, Route, Step, Target};

use super::halt::{Halt, Outcome};
use super::heal::Search;
use super::patience::Patience;
use super::permit::Attempt;
use super::row::Replay;
use super::seek::{CONTROL, DRAWN};
use super::tab::{LIMIT, Tab};
use super::write::Fate;
use super::write::guard::Activity;
use crate::browser::Browser;
use mimic_judge::route;

/// How long a page may take to begin what it did in the demonstration, such as a search after typing.
pub const REACTION: Duration = Duration::from_millis(1500);
const MAX_ATTEMPTS: usize = 6;

fn is_challenge(target: &Target) -> bool {
    let control = &target.control;
    let name = control.name.wording();
    let said = [
        &*name,
        control.attribute("name"),
        control.attribute("id"),
        target.frame.as_ref().map_or("", |frame| &frame.path),
    ];
    !control.submits && !control.is_spot() && said.into_iter().any(mimic_shared::wording::challenges)
}

impl<B: Browser> Replay<'_, B> {
    /// Gives the doubt about a write that may or may not have been stored.
    /// `question` is the control with which the page may ask for confirmation, in place of saving.
    pub async fn step(&mut self, step: &Step, question: Option<&Step>) -> Outcome<Option<Halt>> {
        self.tab.heed_stop()?;
        let intent = if step.intent.is_empty() { self.sentence(step) } else { step.intent.clone() };
        let (row, place) = (self.number, self.place(step));
        self.propose(Some(step), &intent);
        self.shared.tell(RunEvent::Step { row, step: place, intent });
        self.heed_hold(step).await?;
        self.tab.policy.is_away |= step.signs_in() || step.expect.file.is_some();
        if step.action.targets().any(is_challenge) {
            // It is the person's to answer, if the site shows it.
            self.taken.pop();
            self.tab.settle(DRAWN).await?;
            return if self.vouched != Some(step.id) && self.wall().await? == Some(Need::Captcha) {
                Err(Halt::wall(Need::Captcha))
            } else {
                Ok(None)
            };
        }
        self.stop_rehearsal_at_helper(step)?;
        let occasion = if step.signs_in() { Occasion::SignIn } else { Occasion::Press };
        self.tab.guard.activity = Activity { occasion, fetches: step.expect.fetches.clone() };
        self.tab.guard.step = step.id;
        self.tab.guard.answers_notices |=
            step.when.iter().any(|condition| matches!(condition, Condition::Offered { .. }));
        let prints =
            self.workflow.steps[place - 1..].iter().any(|step| matches!(step.action, Action::Print { .. }));
        if prints && !self.tab.has_debugger {
            return Err(Halt::new(
                Reason::NeedsPerson,
                "The task saves a page as a PDF, which Mimic can't do without the debugger.",
            ));
        }
        if !step.expect.dialogs.is_empty() && !self.tab.has_debugger {
            return Err(Halt::new(
                Reason::NeedsPerson,
                "This step opens one of the browser's own boxes, which Mimic can't answer without the \
                 debugger.",
            ));
        }
        self.tab.questions = (step.expect.dialogs.clone(), self.values.clone());
        self.objection =
            self.news().into_iter().rfind(|text| text.tone == Tone::Invalid).map(|text| text.text);
        (self.mark, self.untouched) = (self.tab.mark(), false);
        let (tab, url) = (self.tab.id, self.tab.url.clone());
        match (&step.action, step.action.target()) {
            (Action::Open { address }, _) => {
                self.find_ids(address)?;
                self.open(address).await?;
            }
            (Action::Switch { tab, address }, _) => {
                address.iter().try_for_each(|address| self.find_ids(address))?;
                self.tab.switch(*tab).await?;
                if let Some(address) = address {
                    self.open(address).await?;
                }
            }
            (Action::Reload, _) => self.tab.load(&url).await?,
            (_, Some(target)) => self.carry_out(step, target).await?,
            _ => {
                self.tab.heed_veto(None).await?;
                self.tab
                    .call(if step.action == Action::Back {
                        Command::Back { tab }
                    } else {
                        Command::Forward { tab }
                    })
                    .await?
                    .ok();
                let before = self.mark.documents;
                self.tab.until(LIMIT, |tab| tab.url != url || tab.documents > before).await?;
            }
        }
        self.follow_up(step, question).await
    }

    async fn follow_up(&mut self, step: &Step, question: Option<&Step>) -> Outcome<Option<Halt>> {
        if self.untouched && step.expect.file.is_none() {
            return self.check_expectation(step).await.map(|()| None);
        }
        if let Some(question) = question
            && self.asks_first(question).await?
        {
            return Ok(None);
        }
        if let Some(write) = &step.write {
            if matches!(step.action, Action::Type { .. }) {
                self.tab.ask_this(PageRequest::Perform { act: Act::Blur }).await?;
            }
            match self.judge(step, write).await? {
                Fate::Saved(evidence) => {
                    self.written.append(&mut self.in_doubt);
                    self.evidence = Some(self.evidence.map_or(evidence, |weakest| weakest.min(evidence)));
                }
                Fate::NotSaved(halt) => {
                    self.in_doubt.clear();
                    return Err(halt);
                }
                Fate::Unknown(halt) => return Ok(Some(halt)),
                Fate::Spoiled(halt) => return Err(halt),
            }
        }
        let is_last = self.workflow.steps.last().is_some_and(|last| last.id == step.id);
        if let Some(file) = &step.expect.file {
            self.save_file(step, file).await?;
            self.tab.policy.is_away = false;
        } else if !(is_last && step.write.is_some() && self.workflow.check.is_none()) {
            self.await_effects(step).await?;
        }
        self.heed_surprises()?;
        self.check_expectation(step).await.map(|()| None)
    }

    /// Waits for the words that the user requires after the step.
    async fn check_expectation(&mut self, step: &Step) -> Outcome<()> {
        let (text, mut patience) = (step.expect.shows.show(&self.values), Patience::new());
        while !text.is_empty() && !self.tab.says(&text).await? {
            self.heed_outcomes(None, None).await?;
            if patience.quiet(self.tab, false) >= CONTROL {
                return Err(Halt::new(
                    Reason::CheckFailed,
                    format!("After step {} the page should show \"{text}\", and doesn't.", self.place(step)),
                ));
            }
            self.tab.change(f64::MAX, 100).await?;
        }
        Ok(())
    }

    /// Pages check and reformat a field when it is left, which must come before Mimic's own last check.
    pub fn leaves_field(&self, step: &Step) -> bool {
        self.before(step).is_some_and(|before| matches!(before.action, Action::Type { .. }))
            && step.write.is_some()
            && matches!(&step.action, Action::Click { target } if target.control.role == "button")
    }

    async fn carry_out(&mut self, step: &Step, target: &Target) -> Outcome<()> {
        self.hold_back(step).await?;
        self.await_socket(step).await?;
        let questions = self.before_input(step, &self.target_of(step, target));
        if self.leaves_field(step) {
            self.tab
                .give(Vec::new(), once(PageRequest::Perform { act: Act::Blur }).chain(questions).collect())
                .await?;
        } else {
            self.tab.foresee(questions).await?;
        }
        if step.write.is_some() {
            self.note_qualms().await?;
        }
        let mut patience = Patience::new();
        let (mut attempts, mut search, mut is_loaded) = (0, Search::default(), false);
        loop {
            let target = self.target_of(step, target);
            let found = self.find(step, &target).await?;
            if !std::mem::replace(&mut is_loaded, true) && self.await_form(step, &target, &found).await? {
                patience = Patience::new();
                continue;
            }
            self.references.insert(step.id, found.references.clone());
            self.note_inputs(step, &found);
            if self.claim(step)? {
                return Err(Halt::made_by_hand());
            }
            self.clear_step(step).await?;
            let why = match self.perform(step, &found).await? {
                Attempt::Made => return Ok(()),
                Attempt::Stale if attempts < MAX_ATTEMPTS => {
                    attempts += 1;
                    self.tab.change(f64::MAX, 10 << attempts).await?;
                    continue;
                }
                Attempt::Stale => "keeps moving, or takes no input".to_owned(),
                Attempt::Blocked(_) if patience.quiet(self.tab, false) < CONTROL => {
                    self.catch_up().await?;
                    let has_stayed = patience.quiet(self.tab, false) >= DRAWN;
                    if self.take_detour(step, true, &mut search).await?
                        || (has_stayed && self.uncover(step, &target, &found, &mut search).await?)
                    {
                        patience = Patience::new();
                    }
                    self.tab.change(f64::MAX, 100).await?;
                    continue;
                }
                Attempt::Blocked(why) => {
                    self.recover_blocked(
                        step,
                        &target,
                        &found,
                        Halt::new(Reason::ControlBlocked, format!("The {} {why}.", found.control)),
                    )
                    .await?;
                    patience = Patience::new();
                    continue;
                }
            };
            return Err(Halt::new(Reason::ControlBlocked, format!("The {} {why}.", found.control)));
        }
    }

    /// Waits for what the step set off in the demonstration, so that the next one doesn't read a stale page.
    async fn await_effects(&mut self, step: &Step) -> Outcome<()> {
        let mark = self.mark;
        let reaction = if self.shared.unanswered.contains(&step.id) { REACTION / 10 } else { REACTION };
        let fetches = self.shared.rerouted.get(&step.id).unwrap_or(&step.expect.fetches).clone();
        let begun = |tab: &Tab<B>| {
            let has_begun = |route| {
                tab.flights
                    .since(mark.flights)
                    .iter()
                    .any(|flight| route::matches(route, &flight.request, &tab.guard.origins))
            };
            (!step.expect.loads_page || tab.documents > mark.documents) && fetches.iter().all(has_begun)
        };
        let mut patience = Patience::new();
        while !begun(self.tab) && self.tab.broken.is_none() && self.tab.refused_question.is_none() {
            if patience.quiet(self.tab, false) >= reaction {
                self.note_silence(step);
                break;
            }
            self.tab.hear(tokio::time::Instant::now() + Duration::from_millis(50)).await?;
        }
        if step.expect.fetches.is_empty() {
            return Ok(());
        }
        self.tab.until(LIMIT, |tab| !tab.flights.pending()).await?;
        let scripted = self
            .tab
            .flights
            .since(mark.flights)
            .iter()
            .filter(|flight| flight.request.channel == Channel::Script);
        let expected = scripted.filter(|flight| {
            step.expect
                .fetches
                .iter()
                .any(|route| route::matches(route, &flight.request, &self.tab.guard.origins))
        });
        if let Some(references) = self.references.get_mut(&step.id) {
            references.extend(route::fetched_ids(expected.clone().map(|flight| &flight.request)));
        }
        match expected.filter_map(|flight| flight.ended).reduce(f64::max) {
            Some(ended) => self.tab.change(ended.floor() - 2.0, 150).await,
            None => Ok(()),
        }
    }

    /// The step didn't set off what it did in the demonstration. Later rows wait for what it fetched instead, or for nothing.
    fn note_silence(&mut self, step: &Step) {
        let requests = self.tab.flights.since(self.mark.flights).iter().map(|flight| &flight.request);
        let reads = requests.filter(|request| request.channel == Channel::Script && is_plain_read(request));
        let route = |request: &Request| {
            Some(Route {
                method: request.method.clone(),
                origin: self.tab.guard.origins.iter().position(|origin| origin == request.origin())?,
                path: route::pattern(request.path(), |_| false),
                operation: request.operation.clone(),
                aside: None,
            })
        };
        let instead: Vec<Route> = reads.filter_map(route).take(step.expect.fetches.len()).collect();
        if instead.is_empty() || self.shared.rerouted.insert(step.id, instead).is_some() {
            self.shared.unanswered.insert(step.id);
        }
    }

    fn heed_surprises(&mut self) -> Outcome<()> {
        if let Some(question) = self.tab.refused_question.take() {
            return Err(Halt::asked(&question));
        }
        for request in std::mem::take(&mut self.tab.guard.unasked) {
            let halt = Halt::unasked(&request);
            if request.channel == Channel::Document {
                return Err(halt);
            }
            self.shared.warn_once(&halt.message);
        }
        Ok(())
    }
}
