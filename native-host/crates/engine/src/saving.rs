//! A row's write: its permit, its place in the journal, and what its verdict means for the row.

use mimic_judge::expectation::Expectation;
use mimic_judge::messages::says_success;
use mimic_judge::route;
use mimic_judge::verdict::{Doubt, Refusal, Verdict};
use mimic_shared::protocol::page::{Found, State};
use mimic_shared::run::{NewConfirmation, Reason};
use mimic_shared::trace::Tone;
use mimic_shared::wording;
use mimic_shared::workflow::{self, Action, Aside, Step, Target};

use super::agenda::is_field;
use super::halt::{Halt, Outcome};
use super::row::Replay;
use super::write::{Expected, Fate, Journalled, Permit, Write};
use crate::browser::Browser;

impl<B: Browser> Replay<'_, B> {
    /// A page drops what it is to send over a socket that isn't ready, which may be each entry as well as the save.
    pub async fn await_socket(&mut self, step: &Step) -> Outcome<()> {
        let holds = self
            .workflow
            .steps
            .iter()
            .flat_map(|other| &other.write)
            .find(|write| write.holds.contains(&step.id));
        let sees_it_open = self.tab.has_debugger && !self.shared.run.job().options.here;
        let Some(shown) =
            step.write.as_ref().or(holds).and_then(|write| write.socket).filter(|_| sees_it_open)
        else {
            return Ok(());
        };
        if !self.tab.await_socket(shown).await? {
            let message = "The page didn't connect to its server, so it couldn't save.";
            return Err(Halt::new(Reason::Unreachable, message));
        }
        Ok(())
    }

    /// Tells the guard what the step is about to put into the page, by which it knows what carries the row.
    pub fn note_inputs(&mut self, step: &Step, found: &Found) {
        let inputs = &mut self.tab.guard.inputs;
        inputs.record_ids.extend(found.references.values().cloned());
        if let Action::Type { text, .. } = &step.action {
            let keys = self.workflow.key_inputs();
            let finds_record = text.is_bound()
                && step.action.inputs().all(|input| keys.contains(input))
                && !self.workflow.steps.iter().any(|write| write.saves(step));
            if finds_record { &mut inputs.search_terms } else { &mut inputs.entries }
                .push(text.show(&self.values));
        }
    }

    /// A rehearsal sends nothing that hasn't been shown to be a read.
    pub fn stop_rehearsal_at_helper(&mut self, step: &Step) -> Outcome<()> {
        let helper = step.expect.fetches.iter().find(|route| route.aside == Some(Aside::Helper));
        let Some(helper) = helper.filter(|_| self.shared.run.job().options.dry_run && step.write.is_none())
        else {
            return Ok(());
        };
        let request = route::describe(&helper.method, &helper.path, route::operation(helper));
        let message = format!(
            "The rehearsal stops before step {}, which sends {request}. The site may store something then.",
            self.place(step)
        );
        self.rehearsed = vec![request];
        Err(Halt::new(Reason::DryRun, message))
    }

    /// From here on, a crash leaves the row uncertain. A rehearsal ends here.
    pub fn journal(&mut self, step: &Step, write: &workflow::Write) -> Outcome<Write<Journalled>> {
        self.tab.heed_stop()?;
        let repeats = matches!(
            step.action,
            Action::Type { .. } | Action::Choose { .. } | Action::Tick { .. } | Action::Upload { .. }
        );
        let given = self.given(step);
        let expected: Vec<Expectation> = write
            .requests
            .iter()
            .map(|shape| Expectation::new(shape, &self.workflow, &given, repeats))
            .collect();
        let mut writes: Vec<String> = expected.iter().map(Expectation::describe).collect();
        if write.requests.iter().any(|shape| shape.hidden_ids.is_some()) {
            self.shared.warn_once(
                "This site never shows a record's id, so Mimic can check only that no two records are sent \
                 with the same one.",
            );
        }
        if writes.is_empty() {
            writes.push(self.sentence(step));
        }
        let intent = writes.join(", then ");
        if self.shared.run.job().options.dry_run {
            self.rehearsed = writes;
            return Err(Halt::new(Reason::DryRun, format!("Would send {intent}")));
        }
        let journalled = Write::checked(Permit::Demonstrated(expected)).journal(|| {
            let intent = self.shared.redactor.text(&intent);
            self.shared.run.intend(self.number, &intent).map_err(|error| Halt::storage(&error))
        })?;
        self.in_doubt = writes;
        Ok(journalled)
    }

    /// Takes back a write of which nothing went out.
    pub fn withdraw(&mut self) {
        self.tab.guard.close();
        self.sent = None;
        self.in_doubt.clear();
    }

    /// The fields of the write's form with what the row has entered.
    fn form_entries(&self, write: &workflow::Write) -> Vec<(Target, State)> {
        self.entries_of(self.workflow.steps.iter().filter(|step| {
            write.holds.contains(&step.id)
                && matches!(step.action, Action::Type { .. } | Action::Choose { .. })
        }))
    }

    /// What was typed into the form whose review the write confirms.
    fn reviewed_entries(&self, write: &Step) -> Vec<(Target, State)> {
        let earlier = self.workflow.steps[..self.place(write).saturating_sub(1)].iter().rev();
        let form = earlier.skip(1).take_while(|step| is_field(step) && step.write.is_none());
        self.entries_of(form.filter(|step| matches!(step.action, Action::Type { .. })))
    }

    /// Less what a site never shows again.
    fn entries_of<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Vec<(Target, State)> {
        let entry = |step: &Step| {
            Some((self.target_of(step, step.action.target()?), self.entered.get(&step.id)?.state.clone()))
        };
        steps.filter_map(entry).filter(|(_, state)| *state != State::Text(String::new())).collect()
    }

    pub async fn judge(&mut self, step: &Step, write: &workflow::Write) -> Outcome<Fate> {
        let Some(sent) = self.sent.take() else { return Ok(Fate::Unknown((&Doubt::Unseen).into())) };
        let (repaired, values) = (self.as_repaired(step), self.values.clone());
        let shown = Expected {
            step: &repaired,
            write,
            values: &values,
            entries: self.form_entries(write),
            reviewed: self.reviewed_entries(step),
            questions: self.after_write(step),
            is_unvouched: self.workflow.is_unconfirmed(),
        };
        let expected = self.tab.guard.expected().to_vec();
        let is_held =
            self.tab.has_debugger && write.requests.iter().all(|shape| shape.route.method != route::SEND);
        let verdict = sent.judge(self.tab, &shown).await?;
        if write.requests.is_empty() {
            self.shared.warn_once(
                "This site saves in a way that Mimic can't hold or see, so it goes by what the page shows.",
            );
        } else if !is_held || !self.tab.has_debugger {
            self.shared.warn_once(
                "Mimic can't hold this site's requests before they leave, so it compares them afterwards.",
            );
        }
        match &verdict {
            // What was meant to go out is not what did.
            Verdict::Uncertain(Doubt::SentOther(_)) => {
                let went = self.tab.flights.since(self.mark.flights).iter().map(|flight| &flight.request);
                let went = went.filter(|request| self.tab.guard.is_write_route(request));
                self.in_doubt.retain(|meant| expected.iter().all(|expected| *meant != expected.describe()));
                self.in_doubt.extend(went.map(route::name_of).take(1));
                self.in_doubt.extend(self.in_doubt.is_empty().then(|| self.sentence(step)));
            }
            Verdict::Uncertain(doubt @ Doubt::BetterAnswer) => {
                self.last_straw = Some(Halt::from(doubt).message);
            }
            Verdict::Refused(Refusal::NothingSent(_)) if self.doubted().contains(&step.id) => {
                return Ok(Fate::NotSaved(Halt::new(Reason::GuardMismatch, "The page sent nothing.")));
            }
            _ => {}
        }
        let mut fate = Fate::from(&verdict);
        if let (Verdict::Uncertain(Doubt::Unconfirmed(_)), Fate::Unknown(doubt)) = (&verdict, &mut fate) {
            doubt.confirmation = self.new_confirmation(step, write).map(Box::new);
        }
        self.with_outcome(step, write, fate).await
    }

    /// The message that stands where the confirmation stood, unless it sounds like trouble.
    fn new_confirmation(&self, step: &Step, write: &workflow::Write) -> Option<NewConfirmation> {
        let strange = self.tab.messages(self.mark).strange(write, &self.values);
        let harmless = strange.filter(|text| match text.tone {
            Tone::Notice => !wording::denies(&text.text),
            Tone::Plain => says_success(&text.text),
            _ => false,
        });
        let banner = self.shared.redactor.text(&harmless.min_by_key(|text| text.tone == Tone::Plain)?.text);
        Some(NewConfirmation {
            step: step.id,
            message: mimic_compile::wording_for_every_row(&banner, &self.record, true),
        })
    }
}
