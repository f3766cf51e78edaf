//! The only way for a step's input to reach the page.

use mimic_shared::control::{Control, PICKERS};
use mimic_shared::protocol::page::{
    Act, Aim, Entered, Found, Handle, Landing, PageReply, PageRequest, Purpose,
};
use mimic_shared::run::Reason;
use mimic_shared::trace::Pointing;
use mimic_shared::workflow::{Action, Condition, Step};

use super::halt::{Halt, Outcome};
use super::row::Replay;
use super::write::{Input, Journalled, Write};
use crate::browser::Browser;
use mimic_judge::expectation::Given;

/// What became of an attempt to act.
pub enum Attempt {
    Made,
    /// The page moved, and got no input.
    Stale,
    /// The control can't be used just now, and why.
    Blocked(String),
}

/// Whether the field's value is set, and not typed.
pub fn is_picked(control: &Control) -> bool {
    PICKERS.contains(&control.attribute("type")) || control.role == "slider"
}

impl<B: Browser> Replay<'_, B> {
    /// Checks the control once more and acts on it. A write is journalled first, and opens the guard's window.
    pub async fn act_on(&mut self, step: &Step, found: &Found, act: &Act) -> Outcome<Attempt> {
        // The debugger types wherever the focus is by then, which is no way to hand over a secret.
        let is_set = matches!(step.action, Action::TypeSecret { .. })
            || (is_picked(&found.control) && matches!(act, Act::Type { .. }));
        let mut trusted = !is_set && self.tab.gives_trusted_input();
        loop {
            let point = match self.aim(step, found.handle, act).await? {
                Ok(point) => point,
                Err(attempt) => return Ok(attempt),
            };
            if self.tab.intruded {
                self.heed_person(step).await?;
                return Ok(Attempt::Stale);
            }
            let permit = step.write.as_ref().map(|write| self.journal(step, write)).transpose()?;
            let then = self.after_input(step, found);
            let landing = self.dispatch(act, point, trusted, permit, then).await?;
            if landing == Landing::Arrived
                || !matches!(
                    act,
                    Act::Click
                        | Act::Press { .. }
                        | Act::Drag { .. }
                        | Act::Point { how: Pointing::DoubleClick | Pointing::RightClick }
                )
            {
                return Ok(Attempt::Made);
            }
            if let Some(sent) = &self.sent.as_ref().filter(|_| step.write.is_some()) {
                if !sent.is_void(self.tab, landing).await? {
                    return Ok(Attempt::Made);
                }
                self.withdraw();
            }
            if landing == Landing::Cancelled || !trusted {
                return Ok(Attempt::Stale);
            }
            trusted = false;
        }
    }

    pub async fn hover(&mut self, handle: Handle) -> Outcome<()> {
        let request = PageRequest::Aim {
            handle,
            purpose: Purpose::Point(Pointing::Hover),
            entered: Vec::new(),
            writes: false,
        };
        if let Some(PageReply::Aim(Aim::Ready { x, y })) = self.tab.ask_this(request).await? {
            let mark = self.mark;
            self.dispatch(
                &Act::Point { how: Pointing::Hover },
                (x, y),
                self.tab.has_debugger,
                None,
                Vec::new(),
            )
            .await?;
            self.mark = mark;
        }
        Ok(())
    }

    async fn aim(&mut self, step: &Step, handle: Handle, act: &Act) -> Outcome<Result<(f64, f64), Attempt>> {
        let purpose = match act {
            Act::Click => Purpose::Click,
            Act::Point { how } => Purpose::Point(*how),
            Act::Upload { .. } => Purpose::Upload,
            Act::Type { .. } | Act::Spell { .. } => Purpose::typing(step.action.adds()),
            Act::Drag { .. } => Purpose::Drag,
            _ => Purpose::Press,
        };
        let holds = step.write.iter().flat_map(|write| &write.holds);
        let lines = self
            .earlier
            .iter()
            .filter(|earlier| step.write.iter().any(|write| write.holds.contains(&earlier.step)));
        let (steps, mut entered): (Vec<_>, Vec<Entered>) =
            holds.filter_map(|id| Some((*id, self.entered.get(id)?.clone()))).unzip();
        entered.extend(lines.filter_map(|earlier| earlier.entered.clone()));
        Ok(
            match self
                .tab
                .ask_this(PageRequest::Aim { handle, purpose, entered, writes: step.write.is_some() })
                .await?
            {
                Some(PageReply::Aim(Aim::Ready { x, y })) => Ok((x, y)),
                Some(PageReply::Aim(Aim::Blocked { why })) => Err(Attempt::Blocked(why)),
                Some(PageReply::Aim(Aim::ValueChanged { entered, now })) if entered < steps.len() => {
                    self.find_again(steps[entered], now).await?;
                    Err(Attempt::Stale)
                }
                Some(PageReply::Aim(Aim::ValueChanged { .. })) => {
                    return Err(Halt::new(
                        Reason::ValueMismatch,
                        "The page changed an earlier line after Mimic had filled it in.",
                    ));
                }
                _ => Err(Attempt::Stale),
            },
        )
    }

    /// What has gone into the page for this write. One that is repeated is only about its own line.
    pub fn given(&self, write: &Step) -> Given<'_> {
        let earlier = self.earlier.iter().filter(|_| write.each.is_none());
        let references = earlier
            .map(|earlier| (earlier.step, &earlier.references))
            .chain(self.references.iter().map(|(id, own)| (*id, own)));
        let taken = self
            .taken
            .iter()
            .map(|(id, values)| (*id, if write.each.is_none() { values } else { &self.values }));
        let once = self
            .workflow
            .steps
            .iter()
            .filter(|step| step.when.contains(&Condition::Once) && step.action.inputs().next().is_none());
        let mut taken: Vec<_> = taken.collect();
        taken.extend(once.map(|step| (step.id, &self.values)));
        if write.each.is_some() {
            taken.sort_by_key(|(id, _)| *id);
            taken.dedup_by_key(|(id, _)| *id);
        }
        Given {
            values: &self.values,
            taken,
            references: references.collect(),
            boxes: &self.boxes,
            added_to: self.additions.wholes(),
            doubted: self.doubted(),
        }
    }

    async fn dispatch(
        &mut self,
        act: &Act,
        point: (f64, f64),
        trusted: bool,
        permit: Option<Write<Journalled>>,
        then: Vec<PageRequest>,
    ) -> Outcome<Landing> {
        self.mark = self.tab.mark();
        self.qualms.note_input(act, self.mark);
        self.shared.left_input |= !matches!(act, Act::Press { .. });
        let Some(write) = permit else { return self.tab.input(act, point, trusted, then).await };
        let (sent, landing) = write.send(self.tab, Input { act, point, trusted, then }).await;
        self.sent = Some(sent);
        landing
    }
}
