//! The only way for a step's input to reach the page.

use mimic_shared::protocol::page::{Act, Aim, Found, Handle, Landing, Look, Purpose, State};
use mimic_shared::trace::Pointing;
use mimic_shared::workflow::{Action, Step, StepId};

use super::typing::is_kept;
use super::{Typing, prefetch};
use crate::browser::Browser;
use crate::handover::Person;
use crate::page::{Input, is_picked, wait};
use crate::row::Row;
use crate::stop::{ControlBlocked, Result, ValueMismatch};
use crate::timeouts;
use crate::write::saving;

/// What became of an attempt to act.
#[derive(PartialEq)]
pub enum Performed {
    Done,
    /// The page needed no input, as when a field is right already.
    Untouched,
    /// The page moved, and got no input.
    Stale,
    Blocked(ControlBlocked),
}

/// Gives one step's input.
pub struct Actor<'a, 'r, B> {
    pub row: &'a mut Row<'r, B>,
    pub person: &'a mut Person,
    pub typing: &'a mut Typing,
    pub step: &'a Step,
}

impl<B: Browser> Actor<'_, '_, B> {
    /// Checks the control once more and acts on it. A write is journalled first, and opens the request gate.
    pub(super) async fn act(&mut self, found: &Found, act: &Act) -> Result<Performed> {
        let step = self.step;
        // The debugger types wherever the focus is by then, which is no way to hand over a secret.
        let is_set = matches!(step.action, Action::TypeSecret { .. })
            || (is_picked(&found.control) && matches!(act, Act::Type { .. }));
        let mut trusted = !is_set && self.row.tab.gives_trusted_input();
        let must_land = matches!(
            act,
            Act::Click
                | Act::Press { .. }
                | Act::Drag { .. }
                | Act::Point { how: Pointing::DoubleClick | Pointing::RightClick }
        );
        loop {
            let point = match self.aim(found.handle, act).await? {
                Aim::Ready { x, y } => (x, y),
                Aim::Blocked { why } => {
                    return Ok(Performed::Blocked(ControlBlocked::Hindered(found.control.to_string(), why)));
                }
                _ => return Ok(Performed::Stale),
            };
            if self.row.tab.intruded {
                self.person.give_way(self.row, step).await?;
                return Ok(Performed::Stale);
            }
            let then = prefetch::after_input(self.row, step, found);
            let landing = self.dispatch(Input { act, point, trusted, then }).await?;
            if landing == Landing::Arrived || !must_land {
                return Ok(Performed::Done);
            }
            if let Some(sent) = self.row.writes.sent().filter(|_| step.write.is_some()) {
                if !sent.is_void(self.row.tab, landing).await? {
                    return Ok(Performed::Done);
                }
                saving::withdraw(self.row);
            }
            if landing == Landing::Pressed && step.write.is_none() && self.has_given_way().await? {
                return Ok(Performed::Done);
            }
            if landing != Landing::Nothing || !trusted {
                return Ok(Performed::Stale);
            }
            trusted = false;
        }
    }

    /// Whether the control has stayed out of reach since its press. One that was merely drawn anew hasn't acted.
    async fn has_given_way(&mut self) -> Result<bool> {
        let Self { row, step, .. } = self;
        let Some(target) = step.action.target().map(|target| row.target_of(step, target)) else {
            return Ok(false);
        };
        wait::for_rest(row.tab, timeouts::RENDER / 2).await?;
        Ok(match row.look(&target, &step.identity).await?.look {
            Look::Found(again) => {
                target.control.finds_open(&again.control)
                    || matches!(row.tab.aim(again.handle, Purpose::Click, None).await?, Aim::Blocked { .. })
            }
            Look::ControlMissing { .. } | Look::RecordMissing { .. } => true,
            Look::RecordAmbiguous { .. } | Look::WrongRecord { .. } => false,
        })
    }

    async fn aim(&mut self, handle: Handle, act: &Act) -> Result<Aim> {
        let purpose = match act {
            Act::Click => Purpose::Click,
            Act::Point { how } => Purpose::Point(*how),
            Act::Upload { .. } => Purpose::Upload,
            Act::Type { .. } => Purpose::typing(self.step.action.adds()),
            Act::Spell { .. } => Purpose::Spell,
            Act::Drag { .. } => Purpose::Drag,
            _ => Purpose::Press,
        };
        let (steps, entered) = self.step.write.as_ref().map(|write| self.row.form.held_for(write)).unzip();
        let aim = self.row.tab.aim(handle, purpose, entered).await?;
        if let Aim::ValueChanged { entered, now } = &aim {
            let step = *steps.unwrap_or_default().get(*entered).ok_or(ValueMismatch::EarlierLine)?;
            self.find_again(step, now.clone()).await?;
        }
        Ok(aim)
    }

    async fn dispatch(&mut self, input: Input<'_>) -> Result<Landing> {
        let Self { row, step, .. } = self;
        let write = step.write.as_ref().map(|write| saving::journal(row, step, write)).transpose()?;
        let mark = row.tab.mark();
        row.set_mark(mark);
        row.form.warnings.note_input(input.act, mark);
        let Some(write) = write else { return row.tab.input(input).await };
        let (sent, landing) = write.send(row.tab, input).await;
        row.writes.note_sent(sent);
        landing
    }

    /// A field no longer holds its value. That is fine only if the page has redrawn or respelled the same one.
    async fn find_again(&mut self, id: StepId, mut now: Option<State>) -> Result<()> {
        let row = &mut *self.row;
        let (Some(step), Some(entered)) = (row.plan.step(id).cloned(), row.form.entered(id)) else {
            return Ok(());
        };
        let Some(target) = step.action.target().map(|target| row.target_of(&step, target)) else {
            return Ok(());
        };
        let entered = entered.state.clone();
        if let Some(found) = row.found(&target, &[]).await? {
            let shown = row.read(&step, &found).await?;
            if let Some(shown) =
                shown.clone().filter(|shown| is_kept(row.plan.workflow(), &step, &entered, shown))
            {
                row.form.enter(id, found.handle, shown);
                return Ok(());
            }
            now = now.or(shown);
        }
        let control = target.control.to_string();
        Err(match now {
            Some(now) => ValueMismatch::Changed { control, now, entered, step: id }.into(),
            None => ValueMismatch::Gone(control).into(),
        })
    }
}
