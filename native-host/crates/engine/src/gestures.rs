//! Steps that take several inputs: picking a date, and dragging.

use std::time::Duration;

use mimic_shared::date::{Date, ISO};
use mimic_shared::protocol::page::{
    Act, Aim, CalendarMove, Entered, Found, PageReply, PageRequest, Purpose, State,
};
use mimic_shared::run::Reason;
use mimic_shared::text::tidy;
use mimic_shared::trace::Pointing;
use mimic_shared::workflow::{Step, Target};

use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::permit::Attempt;
use super::row::Replay;
use super::seek::{DRAWN, RECORD};
use crate::browser::Browser;

const MAX_MONTHS: usize = 1500;

impl<B: Browser> Replay<'_, B> {
    pub async fn pick_date(
        &mut self,
        step: &Step,
        field: &Found,
        date: &str,
        layout: &str,
    ) -> Outcome<Attempt> {
        let shows = |state: &State| matches!(state, State::Text(text) if Date::parse(text, layout) == Date::parse(date, ISO));
        let (mut patience, mut opened, mut left, mut months) =
            (Patience::new(), field.control.is_spot(), None, 0);
        loop {
            self.tab.heed_stop()?;
            let reply =
                self.tab.ask(PageRequest::Calendar { handle: field.handle, date: date.to_owned() }).await?;
            match if let PageReply::Calendar(next) = reply { next } else { None } {
                Some(CalendarMove { handle, leaves: None }) => {
                    let day = Found { handle, ..field.clone() };
                    if let Attempt::Made = self.act_on(step, &day, &Act::Click).await? {
                        break;
                    }
                }
                Some(CalendarMove { handle, leaves }) if leaves != left && months < MAX_MONTHS => {
                    let turned = self.tab.press(handle).await?;
                    if turned {
                        (patience, opened, left, months) = (Patience::new(), true, leaves, months + 1);
                        continue;
                    }
                }
                None if !opened && patience.quiet(self.tab, false) >= DRAWN => {
                    opened = self.tab.press(field.handle).await?;
                }
                _ => {}
            }
            if patience.quiet(self.tab, false) >= RECORD {
                return Err(Halt::new(Reason::RecordMissing, format!("The calendar doesn't offer {date}.")));
            }
            self.tab.change(f64::MAX, 20).await?;
        }
        if !layout.is_empty()
            && let Some(state) = self.await_state(step, field, shows, date).await?
        {
            self.entered.insert(step.id, Entered { handle: field.handle, state });
        }
        Ok(Attempt::Made)
    }

    pub async fn drag(&mut self, step: &Step, item: &Found, onto: &Target, native: bool) -> Outcome<Attempt> {
        let area = self.find(&Step { identity: Vec::new(), ..step.clone() }, onto).await?;
        self.references.entry(step.id).or_default().extend(area.references.clone());
        let mut points = Vec::new();
        for handle in [area.handle, item.handle, area.handle, item.handle] {
            let request = PageRequest::Aim {
                handle,
                purpose: Purpose::Point(Pointing::Hover),
                entered: Vec::new(),
                writes: false,
            };
            match self.tab.ask_this(request).await? {
                Some(PageReply::Aim(Aim::Ready { x, y })) => points.push((x, y)),
                Some(PageReply::Aim(Aim::Blocked { why })) => return Ok(Attempt::Blocked(why)),
                _ => return Ok(Attempt::Stale),
            }
        }
        if points[..2] != points[2..] {
            return Ok(Attempt::Blocked(format!("can't be seen at the same time as the {}", area.control)));
        }
        let attempt = self.act_on(step, item, &Act::Drag { to: points[0], native }).await?;
        if matches!(attempt, Attempt::Made) && step.write.is_none() {
            let name = item.control.name.to_string();
            self.await_state(
                step,
                &area,
                |state| matches!(state, State::Text(text) if tidy(text).contains(&name)),
                &name,
            )
            .await?;
        }
        Ok(attempt)
    }

    /// What the element holds once that is right. `None` if it has left the page.
    async fn await_state(
        &mut self,
        step: &Step,
        found: &Found,
        right: impl Fn(&State) -> bool,
        wanted: &str,
    ) -> Outcome<Option<State>> {
        let mut patience = Patience::new();
        loop {
            let state = self.read(step, found).await?;
            if state.as_ref().is_none_or(&right) {
                return Ok(state);
            }
            if patience.quiet(self.tab, false) >= Duration::from_secs(1) {
                return Err(Halt::new(
                    Reason::ValueMismatch,
                    format!("The {} didn't take \"{wanted}\".", found.control),
                ));
            }
            self.tab.change(f64::MAX, 30).await?;
        }
    }
}
