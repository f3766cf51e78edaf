//! Steps that take several inputs: picking a date, and dragging.

use mimic_shared::date::{Date, ISO};
use mimic_shared::protocol::page::{Act, Aim, CalendarMove, Found, PageReply, PageRequest, Purpose, State};
use mimic_shared::text::tidy;
use mimic_shared::trace::Pointing;

use super::act::{Actor, Performed};
use crate::browser::Browser;
use crate::page::wait::{Wait, Wake};
use crate::stop::{ControlBlocked, RecordMissing, Result, ValueMismatch};
use crate::timeouts;

const MAX_MONTHS: usize = 1500;

impl<B: Browser> Actor<'_, '_, B> {
    pub(super) async fn pick_date(&mut self, field: &Found, date: &str, layout: &str) -> Result<Performed> {
        let (mut wait, mut is_open, mut left, mut months) = (Wait::new(), field.control.is_spot(), None, 0);
        loop {
            self.row.tab.heed_stop()?;
            let reply = self
                .row
                .tab
                .ask(PageRequest::Calendar { handle: field.handle, date: date.to_owned() })
                .await?;
            match if let PageReply::Calendar(next) = reply { next } else { None } {
                Some(CalendarMove { handle, leaves: None })
                    if self.act(&Found { handle, ..field.clone() }, &Act::Click).await?
                        == Performed::Done =>
                {
                    break;
                }
                Some(CalendarMove { handle, leaves: leaves @ Some(_) })
                    if leaves != left && months < MAX_MONTHS && self.row.tab.press(handle).await? =>
                {
                    (wait, is_open, left, months) = (Wait::new(), true, leaves, months + 1);
                    continue;
                }
                None if !is_open && wait.quiet(self.row.tab, false) >= timeouts::RENDER => {
                    is_open = self.row.tab.press(field.handle).await?;
                }
                _ => {}
            }
            if wait.quiet(self.row.tab, false) >= timeouts::FIND_RECORD {
                return Err(RecordMissing::Day(date.to_owned()).into());
            }
            wait.pause(self.row.tab, Wake::Never).await?;
        }
        let shows_date = |text: &str| Date::parse(text, layout) == Date::parse(date, ISO);
        if !layout.is_empty()
            && let Some(state) = self.await_text(field, shows_date, date).await?
        {
            self.row.form.enter(self.step.id, field.handle, state);
        }
        Ok(Performed::Done)
    }

    pub async fn drag(&mut self, item: &Found, area: &Found, native: bool) -> Result<Performed> {
        self.row.form.add_references(self.step.id, area.references.clone());
        let mut points = Vec::new();
        // Aiming scrolls, so both must stay where they are when each is aimed at again.
        for handle in [area.handle, item.handle, area.handle, item.handle] {
            match self.row.tab.aim(handle, Purpose::Point(Pointing::Hover), None).await? {
                Aim::Ready { x, y } => points.push((x, y)),
                Aim::Blocked { why } => {
                    return Ok(Performed::Blocked(ControlBlocked::Hindered(item.control.to_string(), why)));
                }
                _ => return Ok(Performed::Stale),
            }
        }
        if points[..2] != points[2..] {
            return Ok(Performed::Blocked(ControlBlocked::TooFarApart(
                item.control.to_string(),
                area.control.to_string(),
            )));
        }
        let performed = self.act(item, &Act::Drag { to: points[0], native }).await?;
        if performed == Performed::Done && self.step.write.is_none() {
            let name = item.control.name.to_string();
            self.await_text(area, |text| tidy(text).contains(&name), &name).await?;
        }
        Ok(performed)
    }

    /// What the element holds once that is right. `None` if it has left the page.
    async fn await_text(
        &mut self,
        found: &Found,
        is_right: impl Fn(&str) -> bool,
        wanted: &str,
    ) -> Result<Option<State>> {
        let mut wait = Wait::unstoppable();
        loop {
            let state = self.row.read(self.step, found).await?;
            if state.as_ref().is_none_or(|state| matches!(state, State::Text(text) if is_right(text))) {
                return Ok(state);
            }
            if wait.quiet(self.row.tab, false) >= timeouts::WIDGET {
                return Err(ValueMismatch::NotTaken {
                    control: found.control.to_string(),
                    wanted: wanted.to_owned(),
                }
                .into());
            }
            wait.pause(self.row.tab, Wake::Never).await?;
        }
    }
}
