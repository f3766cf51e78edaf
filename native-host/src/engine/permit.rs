//! The only way for input to reach the page, and the permit without which no write does.

use mimic_shared::control::{Control, PICKERS};
use mimic_shared::protocol::page::{
    Act, Aim, Entered, Found, Handle, Landing, PageReply, PageRequest, Purpose,
};
use mimic_shared::run::Reason;
use mimic_shared::trace::Pointing;
use mimic_shared::workflow::{Action, Condition, Step, Write};

use super::expectation::{Expectation, Given};
use super::guard::Window;
use super::halt::{Halt, Outcome};
use super::row::Replay;
use crate::browser::Browser;

/// Proof that the record and the values were checked, and that the intent is in the journal.
struct Permit(Vec<Expectation>);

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
            let permit = step.write.as_ref().map(|write| self.permit(step, write)).transpose()?;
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
            if step.write.is_some() && !self.withdraw(landing).await? {
                return Ok(Attempt::Made);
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
            additions: &self.additions,
            doubted: self.doubted(),
        }
    }

    fn permit(&mut self, step: &Step, write: &Write) -> Outcome<Permit> {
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
        if self.shared.run.job().options.dry_run {
            let message = format!("Would send {}", writes.join(", then "));
            self.rehearsed = writes;
            return Err(Halt::new(Reason::DryRun, message));
        }
        self.shared
            .run
            .intend(self.number, &self.shared.redactor.text(&writes.join(", then ")))
            .map_err(|error| Halt::storage(&error))?;
        self.in_doubt = writes;
        Ok(Permit(expected))
    }

    async fn dispatch(
        &mut self,
        act: &Act,
        point: (f64, f64),
        trusted: bool,
        permit: Option<Permit>,
        then: Vec<PageRequest>,
    ) -> Outcome<Landing> {
        self.mark = self.tab.mark();
        self.qualms.note_input(act, self.mark);
        self.shared.left_input |= !matches!(act, Act::Press { .. });
        if let Some(Permit(expected)) = permit {
            self.tab.guard.window = Some(Window { expected, ..Window::default() });
            (self.tab.declined, self.tab.explanation) = (None, None);
            self.guarded = self.tab.has_debugger;
        }
        self.tab.input(act, point, trusted, then).await
    }

    /// Takes back a write whose input didn't arrive, if it is certain that nothing went out.
    async fn withdraw(&mut self, landing: Landing) -> Outcome<bool> {
        let mark = self.mark;
        let sent = |tab: &super::tab::Tab<B>| tab.has_sent_write(mark);
        let comparable = self.tab.guard.window.as_ref().is_some_and(|window| !window.expected.is_empty());
        let unsure = landing == Landing::Nothing && !(comparable && self.guarded && self.tab.has_debugger);
        if self.tab.until(std::time::Duration::from_millis(200), sent).await? || unsure {
            return Ok(false);
        }
        self.tab.guard.window = None;
        self.in_doubt.clear();
        Ok(true)
    }
}
