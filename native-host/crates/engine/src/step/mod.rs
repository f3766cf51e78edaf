//! Takes one step: finds its control, clears it with policy, acts, and waits for what that sets off.

mod act;
pub mod conditions;
mod effects;
mod enter;
pub mod files;
mod filling;
pub mod folder;
mod gestures;
mod options;
mod pictures;
pub mod prefetch;
mod read;
mod readiness;
pub mod slow_retry;
mod typing;
pub mod upload;

use std::iter::once;

use mimic_judge::class::Occasion;
use mimic_judge::route;
use mimic_shared::protocol::browser::Command;
use mimic_shared::protocol::page::{Act, Found, Hindrance, PageReply, PageRequest};
use mimic_shared::record::RecordKey;
use mimic_shared::request::Channel;
use mimic_shared::run::{Need, RunEvent};
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Condition, Step, Target};

use crate::browser::Browser;
use crate::handover::approval;
use crate::heal::Sought;
use crate::heal::detour::Detours;
use crate::page::list::Gathered;
use crate::page::wait::{self, Wait, Wake};
use crate::replay::Services;
use crate::row::{Row, outcomes, policy};
use crate::stop::{CheckFailed, ControlBlocked, NeedsPerson, Repeat, Result, Stop, Stray, Unconfirmed};
use crate::write::request_gate::Activity;
use crate::write::{check, saving};
use crate::{session, timeouts};
use act::{Actor, Performed};
pub use effects::Effects;
pub use pictures::Pictures;
pub use readiness::Readiness;
pub use typing::Typing;

/// How often a control is aimed at that moves away each time.
const MAX_ATTEMPTS: u32 = 6;

fn is_captcha(target: &Target) -> bool {
    let (control, name) = (&target.control, target.control.name.wording());
    let frame = target.frame.as_ref().map_or("", |frame| &frame.path);
    let said = [&*name, control.attribute("name"), control.attribute("id"), frame];
    !control.submits && !control.is_spot() && said.into_iter().any(wording::challenges)
}

pub struct StepRunner<'a, 'r, B> {
    pub row: &'a mut Row<'r, B>,
    pub services: &'a mut Services,
    pub step: &'a Step,
}

impl<B: Browser> StepRunner<'_, '_, B> {
    /// Gives the doubt about a write that may or may not have been stored. `question` is the control with which
    /// the page may ask for confirmation, in place of saving.
    pub async fn run(mut self, question: Option<&Step>) -> Result<Option<Stop>> {
        let step = self.step;
        self.announce().await?;
        if step.action.targets().any(is_captcha) {
            return self.leave_captcha_to_person().await.map(|()| None);
        }
        self.prepare_tab()?;
        let is_untouched = match step.action.target() {
            Some(target) => self.operate(target).await? == Performed::Untouched,
            None => self.navigate().await.map(|()| false)?,
        };
        if !is_untouched || step.expect.file.is_some() {
            if let Some(question) = question
                && self.services.conditions.asks_first(self.row, question).await?
            {
                return Ok(None);
            }
            if let Some(doubt) = self.follow_up().await? {
                return Ok(Some(doubt));
            }
        }
        self.check_expectation().await.map(|()| None)
    }

    async fn announce(&mut self) -> Result<()> {
        let Self { row, step, services } = self;
        row.tab.heed_stop()?;
        let intent = if step.intent.is_empty() { row.sentence(step) } else { step.intent.clone() };
        policy::propose(row, Some(step), &intent);
        row.events.tell(RunEvent::Step { row: row.number, step: row.plan.place_of(step.id), intent });
        services.person.give_way(row, step).await?;
        row.run.count_step();
        row.tab.policy.is_away |= step.signs_in() || step.expect.file.is_some();
        Ok(())
    }

    /// It is theirs to answer, if the site shows it.
    async fn leave_captcha_to_person(&mut self) -> Result<()> {
        self.row.plan.take_back(self.step.id);
        wait::for_rest(self.row.tab, timeouts::RENDER).await?;
        if !self.services.person.has_answered_captcha(self.step)
            && self.row.tab.barrier().await? == Some(Need::Captcha)
        {
            return Err(NeedsPerson::Barrier(Need::Captcha).into());
        }
        Ok(())
    }

    /// Tells the tab which requests and dialogs the step may set off.
    fn prepare_tab(&mut self) -> Result<()> {
        let Self { row, step, .. } = self;
        saving::stop_rehearsal_at_helper(row, step)?;
        let (gate, occasion) =
            (&mut row.tab.gate, if step.signs_in() { Occasion::SignIn } else { Occasion::Press });
        (gate.activity, gate.step) = (Activity { occasion, fetches: step.expect.fetches.clone() }, step.id);
        gate.answers_notices |=
            step.when.iter().any(|condition| matches!(condition, Condition::Offered { .. }));
        if !row.tab.has_debugger() {
            if row.plan.ahead(step).iter().any(|step| matches!(step.action, Action::Print { .. })) {
                return Err(NeedsPerson::PdfNeedsDebugger.into());
            }
            if !step.expect.dialogs.is_empty() {
                return Err(NeedsPerson::DialogNeedsDebugger.into());
            }
        }
        row.tab.dialogs.expect(step.expect.dialogs.clone(), row.plan.values().clone());
        row.begin_step();
        Ok(())
    }

    /// A step that has no control.
    async fn navigate(&mut self) -> Result<()> {
        let Self { row, step, .. } = self;
        let (tab, url, before) = (row.tab.id(), row.tab.url().to_owned(), row.mark());
        if let Some(address) = step.action.address() {
            read::ids_for(row, address)?;
        }
        match &step.action {
            Action::Open { .. } => {}
            Action::Switch { tab, .. } => row.tab.switch(*tab).await?,
            Action::Reload => row.tab.load(&url).await?,
            action => {
                row.tab.heed_veto().await?;
                row.tab
                    .call(if *action == Action::Back {
                        Command::Back { tab }
                    } else {
                        Command::Forward { tab }
                    })
                    .await?
                    .ok();
                wait::until(row.tab, timeouts::PAGE, |tab| tab.url() != url || tab.has_loaded_since(before))
                    .await?;
            }
        }
        match step.action.address() {
            Some(address) => policy::open(row, address).await,
            None => Ok(()),
        }
    }

    async fn find(&mut self, step: &Step, target: &Target) -> Result<Found> {
        let Services { finder, person, healing, .. } = self.services;
        finder.find(self.row, person, healing, Sought { step, target }).await
    }

    /// The step's control, once its form has the record's values.
    pub async fn find_loaded(&mut self, target: &Target) -> Result<Found> {
        let (step, own) = (self.step, self.row.target_of(self.step, target));
        let found = self.find(step, &own).await?;
        if self.services.readiness.await_form(self.row, Sought { step, target: &own }, &found).await? {
            return self.find(step, &self.row.target_of(step, target)).await;
        }
        Ok(found)
    }

    async fn operate(&mut self, target: &Target) -> Result<Performed> {
        let step = self.step;
        self.services.slow_retry.hold_back(self.row, step).await?;
        saving::await_socket(self.row, step).await?;
        check::prepare(self.row, step).await?;
        if self.opens_popup() {
            // Until the page's own script has started, the link opens in this tab.
            wait::for_rest(self.row.tab, timeouts::RENDER).await?;
        }
        let questions = prefetch::before_input(self.row, step, &self.row.target_of(step, target));
        if prefetch::leaves_field(&self.row.plan, step) {
            let blur = PageRequest::Perform { act: Act::Blur };
            self.row.tab.ask_after(Vec::new(), once(blur).chain(questions).collect()).await?;
        } else {
            self.row.tab.prefetch(questions).await?;
        }
        if step.write.is_some() {
            self.row.form.warnings.collect(self.row.tab).await?;
        }
        let mut found = self.find_loaded(target).await?;
        self.services.pictures.take(self.row, step, &found).await;
        let (mut wait, mut attempts, mut detours) = (Wait::new(), 0, Detours::default());
        loop {
            self.note_control(&found);
            self.clear().await?;
            match self.perform(&found).await? {
                Performed::Stale if attempts < MAX_ATTEMPTS => {
                    attempts += 1;
                    self.row.tab.await_change(f64::MAX, timeouts::MOVING * (1 << attempts)).await?;
                }
                Performed::Stale => return Err(ControlBlocked::Restless(found.control.to_string()).into()),
                Performed::Blocked(ControlBlocked::Hindered(_, Hindrance::Disabled))
                    if self.row.form.unchanged.is_all_of(&self.row.plan, step) =>
                {
                    return Err(Repeat::Unchanged.into());
                }
                Performed::Blocked(why) => {
                    let target = &self.row.target_of(step, target);
                    self.unblock(Sought { step, target }, &found, why, &mut wait, &mut detours).await?;
                }
                performed => return Ok(performed),
            }
            found = self.find(step, &self.row.target_of(step, target)).await?;
        }
    }

    fn opens_popup(&self) -> bool {
        let is_in_popup = |step: &Step| {
            step.action.target().and_then(|target| target.frame.as_ref()).is_some_and(|frame| frame.popup)
        };
        !is_in_popup(self.step)
            && self.row.plan.steps().get(self.row.plan.place_of(self.step.id)).is_some_and(is_in_popup)
    }

    /// Tells the request gate what the step is about to put into the page, by which it knows what carries the row.
    fn note_control(&mut self, found: &Found) {
        let Self { row, step, .. } = self;
        row.form.set_references(step.id, found.references.clone());
        let inputs = &mut row.tab.gate.inputs;
        inputs.record_ids.extend(found.references.values().cloned());
        if let Action::Type { text, .. } = &step.action {
            let keys = row.plan.workflow().key_inputs();
            let finds_record = step.action.inputs().next().is_some()
                && step.action.inputs().all(|input| keys.contains(input))
                && !row.plan.steps().iter().any(|write| write.saves(step));
            if finds_record { &mut inputs.search_terms } else { &mut inputs.entries }
                .push(text.show(row.plan.values()));
        }
    }

    /// The last word before the step acts on its control.
    async fn clear(&mut self) -> Result<()> {
        let Self { row, step, services: Services { person, healing, approval, session, .. } } = self;
        if person.saves.claim(row, step)? {
            return Err(Unconfirmed::SavedByHand.into());
        }
        approval::check_page(row, person, step).await?;
        session.sign_in_page.check(row, step).await?;
        session.account.check(row, person, step).await?;
        if step.write.is_some() {
            session::check_captcha(row, person, step).await?;
            healing.learning.await_approval(row, person, step).await?;
        }
        approval.check_step(row, person, step).await?;
        if step.write.is_some() {
            session::check_account(row, step).await?;
        }
        if matches!(step.action, Action::Read { .. }) { Ok(()) } else { row.tab.heed_veto().await }
    }

    async fn perform(&mut self, found: &Found) -> Result<Performed> {
        let step = self.step;
        match &step.action {
            Action::Read { target, reading } => {
                if target.records.is_empty() {
                    self.row.form.note_read(found.handle);
                }
                let output = match &reading.entries {
                    Some(key) => Some(read::list(reading, &self.entries(target, key).await?)?),
                    None => read::value(self.row, Sought { step, target }, reading, found).await?,
                };
                Ok(output.map_or(Performed::Stale, |output| {
                    if reading.keep {
                        self.row.keep(step, &reading.name, output);
                    }
                    Performed::Untouched
                }))
            }
            Action::Drag { onto, native, .. } => {
                let area = self.find(&Step { identity: Vec::new(), ..step.clone() }, onto).await?;
                Actor {
                    row: self.row,
                    person: &mut self.services.person,
                    typing: &mut self.services.typing,
                    step,
                }
                .drag(found, &area, *native)
                .await
            }
            _ => {
                let Services { person, session, typing, .. } = self.services;
                Actor { row: self.row, person, typing, step }.perform(found, &session.secrets).await
            }
        }
    }

    /// The texts of a list, across all its pages.
    async fn entries(&mut self, target: &Target, key: &RecordKey) -> Result<Vec<String>> {
        let list = Target { frame: target.frame.clone(), ..Target::list_of(key) };
        wait::for_rest(self.row.tab, timeouts::RENDER / 8).await?;
        let mut gathered = Gathered::begin(self.row.tab, &list).await?;
        loop {
            let request =
                PageRequest::Entries { handle: self.find(self.step, target).await?.handle, key: key.clone() };
            if let PageReply::Entries(entries) = self.row.tab.ask(request).await?
                && !gathered.add(entries, self.row.tab, &list).await?
            {
                return Ok(gathered.entries.into_iter().flat_map(|entry| entry.cells).collect());
            }
        }
    }

    /// Gives what covers or disables the control its time to go, and puts it away if it stays.
    async fn unblock(
        &mut self,
        sought: Sought<'_>,
        found: &Found,
        why: ControlBlocked,
        wait: &mut Wait,
        detours: &mut Detours,
    ) -> Result<()> {
        let Self { row, services: Services { person, healing, conditions, .. }, .. } = self;
        if wait.quiet(row.tab, false) >= timeouts::FIND_CONTROL {
            healing.recover_blocked(row, person, sought, found, why.into()).await?;
            wait.restart();
            return Ok(());
        }
        // A row may show its actions only under the pointer.
        if let Some(record) = found.record.filter(|_| wait.elapsed() < timeouts::RENDER) {
            row.tab.hover(record).await?;
        }
        conditions.catch_up(row).await?;
        let has_stayed = wait.quiet(row.tab, false) >= timeouts::RENDER;
        if detours.take_learned(row, sought.step, true).await?
            || (has_stayed && detours.uncover(row, sought, found).await?)
        {
            wait.restart();
        }
        wait.pause(row.tab, Wake::Never).await
    }

    /// Judges the step's write, and waits for its file or its other effects.
    async fn follow_up(&mut self) -> Result<Option<Stop>> {
        let Self { row, step, services } = self;
        if typing::acts_when_left(step) {
            row.tab.ask_this(PageRequest::Perform { act: Act::Blur }).await?;
        }
        if let Some(write) = &step.write
            && let Some(doubt) = saving::judge(row, step, write).await?
        {
            return Ok(Some(doubt));
        }
        if let Some(file) = &step.expect.file {
            files::save(row, step, file).await?;
            row.tab.policy.is_away = false;
        } else if !ends_with_its_verdict(row, step) {
            services.effects.await_all(row, step).await?;
        }
        if let Some(question) = row.tab.dialogs.refused.take() {
            return Err(NeedsPerson::Dialog(question).into());
        }
        for request in std::mem::take(&mut row.tab.gate.unasked) {
            let stray = Stray::Undemonstrated(route::name_of(&request));
            if request.channel == Channel::Document {
                return Err(stray.into());
            }
            row.events.warn_once(&stray.to_string());
        }
        Ok(None)
    }

    /// Waits for the words that the user requires after the step.
    async fn check_expectation(&mut self) -> Result<()> {
        let Self { row, step, .. } = self;
        let (text, mut wait) = (step.expect.shows.show(row.plan.values()), Wait::unstoppable());
        while !text.is_empty() && !row.tab.says(&text).await? {
            outcomes::heed(row, None, None).await?;
            if wait.quiet(row.tab, false) >= timeouts::FIND_CONTROL {
                return Err(CheckFailed::Expectation(row.plan.place_of(step.id), text).into());
            }
            wait.pause(row.tab, Wake::Never).await?;
        }
        Ok(())
    }
}

/// Whether nothing after the step could meet a page that is out of date.
fn ends_with_its_verdict<B>(row: &Row<'_, B>, step: &Step) -> bool {
    let has_new_page = step.expect.loads_page && row.tab.has_loaded_since(row.mark());
    row.plan.is_last(step) && step.write.is_some() && (row.plan.workflow().check.is_none() || has_new_page)
}
