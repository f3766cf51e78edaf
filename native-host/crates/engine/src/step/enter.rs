//! Gives fields their values, and reads them back.

use mimic_shared::protocol::page::{Act, Found, State};
use mimic_shared::text::as_tick;
use mimic_shared::workflow::{Action, Edge, Step};

use super::act::{Actor, Performed};
use super::{options, typing, upload};
use crate::browser::Browser;
use crate::page::shortcuts::Keyboard;
use crate::page::wait::{Wait, Wake};
use crate::replay::can_look_again;
use crate::row::{Addition, Row, replaced, unchanged};
use crate::session::Secrets;
use crate::stop::{Result, ValueMismatch};
use crate::timeouts;

/// A box that is right already must not be clicked, and a field that saves itself would send nothing.
fn may_stand(step: &Step) -> bool {
    !matches!(step.action, Action::Type { .. } | Action::TypeSecret { .. }) || step.write.is_some()
}

/// Whether it matters what the step's field holds beforehand.
pub fn reads_first<B>(row: &Row<'_, B>, step: &Step) -> bool {
    let workflow = row.plan.workflow();
    may_stand(step)
        || step.action.adds().is_some()
        || workflow.check.is_some()
        || can_look_again(workflow)
        || replaced::is_kept(row, step)
}

impl<B: Browser> Actor<'_, '_, B> {
    /// Carries out the step on the control that was found for it.
    pub async fn perform(&mut self, found: &Found, secrets: &Secrets) -> Result<Performed> {
        let (step, values) = (self.step, self.row.plan.values());
        let (act, wanted) = match &step.action {
            Action::Type { text, adds: Some(edge), .. } => {
                return self.add_text(found, &text.show(values), *edge).await;
            }
            Action::Type { text, .. } => {
                (self.typing.act_for(step, found, text.show(values)), State::Text(text.show(values)))
            }
            Action::TypeSecret { secret, .. } => {
                let Some(text) = secrets.for_field(self.row, secret, found).await? else {
                    return Ok(Performed::Stale);
                };
                let masked = State::Text("•".repeat(text.chars().count()));
                (Act::Type { text }, masked)
            }
            Action::Choose { .. } => {
                let Some(labels) = options::to_choose(self.row, step, found).await? else {
                    return Ok(Performed::Stale);
                };
                (Act::Choose { labels: labels.clone() }, State::Chosen(labels))
            }
            Action::Tick { state, .. } => {
                self.row.form.name_box(step.id, found.control.attribute("name"));
                (Act::Click, State::Ticked(as_tick(&state.show(values)) == Some(true)))
            }
            Action::Upload { file, .. } => {
                let (act, name) = upload::read(
                    &file.show(values),
                    self.row.run.options().folder.as_deref().unwrap_or_default(),
                )?;
                (act, State::Text(name))
            }
            Action::PickDate { date, layout, .. } => {
                return self.pick_date(found, &date.show(values), layout).await;
            }
            Action::Print { .. } => return Ok(Performed::Done),
            Action::Point { how, .. } => return self.act(found, &Act::Point { how: *how }).await,
            Action::Press { key, .. } => {
                return self.act(found, &Act::Press { key: Keyboard::HERE.keys_for(key) }).await;
            }
            // The app has remembered it from the last row, and a press would close it.
            Action::Click { target } if step.write.is_none() && target.control.finds_open(&found.control) => {
                return Ok(Performed::Untouched);
            }
            _ => {
                self.note_picked_before(found).await?;
                return self.act(found, &Act::Click).await;
            }
        };
        self.set(found, &act, wanted).await
    }

    /// A field that the page draws itself shows its value until it is opened.
    async fn note_picked_before(&mut self, opener: &Found) -> Result<()> {
        let row = &mut *self.row;
        let Some(pick) = unchanged::pick_after(&row.plan, self.step).cloned() else { return Ok(()) };
        let wanted =
            pick.action.target().map(|target| State::Text(target.control.name.show(row.plan.values())));
        let is_same = wanted
            .zip(row.read(self.step, opener).await?)
            .is_some_and(|(wanted, shown)| wanted.survives_as(&shown));
        for step in [self.step, &pick] {
            row.form.unchanged.note(step, is_same);
        }
        Ok(())
    }

    async fn set(&mut self, found: &Found, act: &Act, wanted: State) -> Result<Performed> {
        let step = self.step;
        let before = if reads_first(self.row, step) { self.row.read(step, found).await? } else { None };
        match &before {
            Some(before) => replaced::note(self.row, step, before, &wanted)?,
            None if replaced::is_kept(self.row, step) => return Ok(Performed::Stale),
            None => {}
        }
        // What Mimic has put there itself doesn't count.
        if let Some(before) = before.as_ref().filter(|_| self.row.form.entered(step.id).is_none()) {
            self.row.form.unchanged.note(step, wanted.survives_as(before));
        }
        if may_stand(step) && before.as_ref() == Some(&wanted) {
            return Ok(self.let_stand(found, wanted));
        }
        if let (Act::Choose { labels }, true) = (act, step.write.is_some() || step.expect.loads_page) {
            options::note_values(self.row, step, found, labels).await?;
        }
        let performed = self.act(found, act).await?;
        if performed == Performed::Done {
            // A page that takes a file for itself often empties the field.
            if !matches!(act, Act::Upload { .. }) {
                self.read_back(found, act, &wanted).await?;
            }
            self.row.form.enter(step.id, found.handle, wanted);
        }
        Ok(performed)
    }

    fn let_stand(&mut self, found: &Found, state: State) -> Performed {
        self.row.set_mark(self.row.tab.mark());
        self.row.form.enter(self.step.id, found.handle, state);
        Performed::Untouched
    }

    /// Types at the caret and never over the field, which keeps the formatting of a rich text.
    async fn add_text(&mut self, found: &Found, text: &str, edge: Edge) -> Result<Performed> {
        let step = self.step;
        let Some(State::Text(own)) = self.row.read(step, found).await? else { return Ok(Performed::Stale) };
        let turn = (step.id, self.row.plan.pass_of(step.id).unwrap_or_default());
        let Addition { typed, whole } = self.row.form.additions.plan(turn, &own, text, edge);
        let (own, whole) = (State::Text(own), State::Text(whole));
        replaced::note(self.row, step, &own, &whole)?;
        let Some(act) = typed.map(|text| Act::Type { text }) else { return Ok(self.let_stand(found, whole)) };

        let mut performed = self.act(found, &act).await?;
        // Trusted text can be lost on its way. It is typed again only if none of it has come.
        if performed == Performed::Done && step.write.is_none() && self.stays(found, &own).await? {
            performed = self.act(found, &act).await?;
        }
        if performed == Performed::Done {
            self.read_back(found, &act, &whole).await?;
            self.row.form.enter(step.id, found.handle, whole);
        }
        Ok(performed)
    }

    /// Whether the field still holds `state` once it has had the time to show an entry.
    async fn stays(&mut self, found: &Found, state: &State) -> Result<bool> {
        let wait = Wait::new();
        while self.row.read(self.step, found).await?.as_ref() == Some(state) {
            if wait.elapsed() > timeouts::ECHO {
                return Ok(true);
            }
            wait.pause(self.row.tab, Wake::Never).await?;
        }
        Ok(false)
    }

    /// A field that the page has replaced passes. It is found and read again before the write.
    async fn read_back(&mut self, found: &Found, act: &Act, wanted: &State) -> Result<()> {
        let (step, mut wait) = (self.step, Wait::unstoppable());
        // A second click could undo a first that was slow, and a second addition would double the first.
        let is_repeatable =
            step.action.adds().is_none() && matches!(act, Act::Type { .. } | Act::Spell { .. });
        let mut retyping = (is_repeatable && step.write.is_none()).then_some(act);
        let mut spelling = retyping.and_then(|act| typing::spelled(act, found));
        let (workflow, mut has_spelled) = (self.row.plan.workflow().clone(), false);
        while let Some(now) =
            self.row.read(step, found).await?.filter(|now| !typing::is_kept(&workflow, step, wanted, now))
        {
            if wait.elapsed() <= timeouts::ECHO {
                // Trusted text is lost without a word when the debugger drops or the page takes the focus away.
                if let Some(act) = retyping.take() {
                    self.act(found, act).await?;
                }
                wait.pause(self.row.tab, Wake::Never).await?;
            } else if let Some(spelled) = spelling.take() {
                // A mask may take nothing but single keys.
                self.act(found, &spelled).await?;
                has_spelled = true;
                wait.restart();
            } else {
                let (control, wanted) = (found.control.to_string(), wanted.clone());
                // A form that is still being set up may undo an entry however often it is made.
                let is_undone = !is_repeatable || now == State::Text(String::new());
                let overwritten = (step.write.is_none() && is_undone).then_some(step.id);
                return Err(ValueMismatch::NotKept { control, now, wanted, overwritten }.into());
            }
        }
        if has_spelled {
            self.typing.spell(step.id);
        }
        Ok(())
    }
}
