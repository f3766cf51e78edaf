//! Puts each step to policy, and what policy holds to a person.

use mimic_judge::hazard;
use mimic_shared::export::Healer;
use mimic_shared::run::{Advice, Need, Reason};
use mimic_shared::text::{same_label, words};
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Hazard, NoteKind, Step};

use super::course::Turn;
use super::halt::{Halt, Outcome};
use super::handover::{Heard, Watch};
use super::heal::Change;
use super::row::Replay;
use super::second_look::can_look_again;
use crate::browser::Browser;
use crate::policy::{Proposal, Ruling};

impl<B: Browser> Replay<'_, B> {
    fn needs_approval(&self) -> bool {
        let options = &self.shared.run.job().options;
        !(options.yes || options.dry_run || self.shared.approves_all || self.approved)
    }

    /// What policy would stop half-way, it stops before the row begins.
    pub fn clear_row(&mut self, turns: &[Turn]) -> Outcome<()> {
        let unapproved = |what: String| {
            Err(Halt::new(
                Reason::Policy,
                format!(
                    "{what}, so it needs your approval: run it with --yes, or with --attended to be asked."
                ),
            ))
        };
        self.tab.guard.approved = !self.needs_approval();
        let question = self.workflow.notes.iter().find(|note| note.kind == NoteKind::Unconfirmed);
        if let Some(question) =
            question.filter(|_| !self.shared.run.job().options.dry_run && !can_look_again(&self.workflow))
        {
            return Err(Halt::new(Reason::NeedsPerson, &question.message));
        }
        if let Some(act) = hazard::hidden_in(&self.workflow).filter(|_| self.needs_approval()) {
            return Err(Halt::new(
                Reason::Policy,
                format!(
                    "{act}, though the workflow takes it for a read. Run it with --yes if that is right."
                ),
            ));
        }
        for step in turns.iter().map(|turn| &self.workflow.steps[turn.index]) {
            let writes =
                step.write.iter().flat_map(|write| &write.requests).map(|shape| {
                    format!("{}{}", self.tab.guard.origins[shape.route.origin], shape.route.path)
                });
            if let Some(why) = writes
                .chain(step.action.address().map(|address| self.url(address)))
                .find_map(|url| self.tab.policy.blocks(&url))
            {
                return Err(Halt::new(Reason::Policy, why));
            }
            if self.needs_approval()
                && !self.shared.is_attended()
                && let Some(act) = hazard::of_step(&self.workflow, step)
            {
                return unapproved(format!("Step {} {act}", self.place(step)));
            }
        }
        Ok(())
    }

    /// Tells the tab what the row is about to do, for the veto command.
    pub fn propose(&mut self, step: Option<&Step>, intent: &str) {
        if self.tab.policy.veto.is_none() {
            return;
        }
        let kind =
            step.and_then(|step| Some(serde_json::to_value(&step.action).ok()?["kind"].as_str()?.to_owned()));
        self.tab.proposal = Proposal {
            workflow: self.shared.run.job().workflow_name.clone(),
            run: self.shared.run.id().to_owned(),
            row: self.number,
            step: step.map_or(0, |step| self.place(step)),
            action: kind.unwrap_or_else(|| "open".to_owned()),
            intent: intent.to_owned(),
            url: String::new(),
            writes: step.is_some_and(|step| step.write.is_some()),
            held: step
                .and_then(|step| hazard::of_step(&self.workflow, step))
                .map(|hazard| hazard.to_string()),
            values: self.values.clone(),
        };
    }

    pub fn page_ruling(&self) -> Ruling {
        let picks = |id: &u32| {
            self.workflow
                .steps
                .iter()
                .filter(|step| step.id == *id)
                .flat_map(|step| step.action.targets())
                .any(|target| target.key_inputs().next().is_some())
        };
        let is_own = |piece: &str| {
            let in_cells = self.values.values().any(|cell| {
                !cell.is_empty()
                    && (same_label(cell, piece)
                        || words(cell).first().is_some_and(|word| {
                            word.len() > 2 && piece.contains(['-', '_', '.']) && words(piece).contains(word)
                        }))
            });
            in_cells
                || (!wording::commits(piece)
                    && self
                        .references
                        .iter()
                        .filter(|(id, _)| picks(id))
                        .any(|(_, carried)| carried.values().any(|value| value == piece)))
        };
        self.tab.policy.working_on(&self.tab.url, &is_own)
    }

    /// The page must be one that the workflow may work on. Only a person can add one.
    pub async fn clear_page(&mut self, step: &Step) -> Outcome<()> {
        let why = match self.page_ruling() {
            Ruling::Safe => return Ok(()),
            Ruling::Held(_) if step.signs_in() => return Ok(()),
            Ruling::Blocked(why) => return Err(self.tab.stray(why)),
            Ruling::Held(why) => why,
        };
        let url = self.tab.url.clone();
        if self.may_ask(step) {
            let question = self.question(
                step,
                Need::NewPage,
                format!("{why} May it work there?"),
                &[(Advice::Accept, true)],
            );
            if let Heard::Advice(Advice::Accept) = self.hear_out(step, question, None, Watch::Nothing).await?
                && let Some(page) = self.tab.policy.admit(&url)
            {
                let said = [
                    "the pages that it was shown".to_owned(),
                    format!("also {}", page.path),
                    format!("You allowed the page {}.", page.path),
                ];
                self.note(step, (Healer::Person, 1.0), said, Change::Page(page), false);
                return Ok(());
            }
            self.shared.memory.declined.insert(step.id);
        }
        Err(self.tab.stray(format!(
            "{why} If that is right, allow it in a run from the side panel or with --attended."
        )))
    }

    /// The last word before a step acts on its control.
    pub async fn clear_step(&mut self, step: &Step) -> Outcome<()> {
        self.clear_page(step).await?;
        if step.write.is_some() {
            self.heed_captcha(step).await?;
            self.await_approval(step).await?;
        }
        if self.needs_approval()
            && let Some(act) = hazard::of_step(&self.workflow, &self.as_repaired(step))
        {
            self.review(step, act).await?;
        }
        if step.write.is_some() {
            self.check_account(step).await?;
        }
        if matches!(step.action, Action::Read { .. }) { Ok(()) } else { self.tab.heed_veto(None).await }
    }

    async fn review(&mut self, step: &Step, act: Hazard) -> Outcome<()> {
        let (place, job) = (self.place(step), self.shared.run.job());
        let denied = Halt::new(Reason::Policy, format!("Step {place} {act}, and wasn't approved."));
        if !self.shared.is_attended() {
            return Err(denied);
        }
        let cells: Vec<String> = job
            .inputs
            .iter()
            .filter_map(|input| {
                Some(format!("{input}: {}", mimic_shared::text::clip(self.values.get(input)?, 60)))
            })
            .take(12)
            .collect();
        let message = format!("{}. That {act}. {}", self.sentence(step), cells.join(" · "));
        let question = self.question(
            step,
            Need::Review,
            message.trim_end().to_owned(),
            &[(Advice::Accept, true), (Advice::All, true)],
        );
        let Heard::Advice(advice @ (Advice::Accept | Advice::All)) =
            self.hear_out(step, question, None, Watch::Nothing).await?
        else {
            return Err(denied);
        };
        (self.approved, self.tab.guard.approved, self.shared.approves_all) =
            (true, true, advice == Advice::All);
        self.heed_meddling()
    }
}
