//! What policy holds for a person's word: a step that deletes or pays, and a page that was never shown.

use mimic_judge::hazard;
use mimic_shared::export::Healer;
use mimic_shared::run::{Advice, Need};
use mimic_shared::text::clip;
use mimic_shared::workflow::Step;

use super::{Ask, Heard, Person};
use crate::browser::Browser;
use crate::policy::Ruling;
use crate::row::repairs::{Change, Repair};
use crate::row::turns::Turn;
use crate::row::{Row, policy};
use crate::stop::{Forbidden, Result};

const MOST_CELLS_SHOWN: usize = 12;

#[derive(Default, PartialEq)]
pub enum Approval {
    #[default]
    None,
    ThisRow,
    EveryRow,
}

impl Approval {
    pub fn begin_row(&mut self) {
        if *self == Self::ThisRow {
            *self = Self::None;
        }
    }

    fn is_needed<B>(&self, row: &Row<'_, B>) -> bool {
        *self == Self::None && !row.run.options().yes && !row.run.options().dry_run
    }

    /// What policy would stop half-way, it stops before the row begins.
    pub fn check_row<B>(&self, row: &mut Row<'_, B>, person: &Person, turns: &[Turn]) -> Result<()> {
        let (workflow, is_needed) = (row.plan.workflow(), self.is_needed(row));
        row.tab.gate.approved = !is_needed;
        if let Some(act) = hazard::hidden_in(workflow).filter(|_| is_needed) {
            return Err(Forbidden::HiddenHazard(act).into());
        }
        for step in turns.iter().map(|turn| &workflow.steps[turn.index]) {
            let routes = step.write.iter().flat_map(|write| &write.requests).map(|shape| &shape.route);
            let writes = routes.map(|route| format!("{}{}", row.tab.origins()[route.origin], route.path));
            let mut urls = writes.chain(step.action.address().map(|address| row.url(address)));
            if let Some(why) = urls.find_map(|url| row.tab.policy.blocks(&url)) {
                return Err(Forbidden::ByPolicy(why).into());
            }
            if is_needed
                && !person.is_attending()
                && let Some(act) = hazard::of_step(workflow, step)
            {
                return Err(Forbidden::Unapproved(row.plan.place_of(step.id), act).into());
            }
        }
        Ok(())
    }

    pub async fn check_step<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        person: &mut Person,
        step: &Step,
    ) -> Result<()> {
        let act =
            self.is_needed(row).then(|| hazard::of_step(row.plan.workflow(), &row.repairs.applied_to(step)));
        let Some(act) = act.flatten() else { return Ok(()) };
        let denied = Err(Forbidden::Denied(row.plan.place_of(step.id), act).into());
        if !person.is_attending() {
            return denied;
        }
        let cell = |input: &String| Some(format!("{input}: {}", clip(row.plan.values().get(input)?, 60)));
        let cells: Vec<String> =
            row.run.job().inputs.iter().filter_map(cell).take(MOST_CELLS_SHOWN).collect();
        let message = format!("{}. That {act}. {}", row.sentence(step), cells.join(" · "));
        let ask = Ask::new(Need::Review, message.trim_end().to_owned(), [Advice::Accept, Advice::All]);
        *self = match person.ask(row, step, ask).await? {
            Heard::Advice(Advice::Accept) => Self::ThisRow,
            Heard::Advice(Advice::All) => Self::EveryRow,
            _ => return denied,
        };
        row.tab.gate.approved = true;
        person.heed_changes()
    }
}

/// The page must be one that the workflow may work on. Only a person can add one.
pub async fn check_page<B: Browser>(row: &mut Row<'_, B>, person: &mut Person, step: &Step) -> Result<()> {
    let why = match policy::page_ruling(row) {
        Ruling::Safe => return Ok(()),
        Ruling::Held(_) if step.signs_in() => return Ok(()),
        Ruling::Blocked(why) => return Err(row.tab.stray(Forbidden::ByPolicy(why))),
        Ruling::Held(why) => why,
    };
    if person.may_ask(step) {
        let url = row.tab.url().to_owned();
        let ask = Ask::new(Need::NewPage, format!("{why} May it work there?"), [Advice::Accept]);
        if let Heard::Advice(Advice::Accept) = person.ask(row, step, ask).await?
            && let Some(page) = row.tab.policy.admit(&url)
        {
            let said = [
                "the pages that it was shown".to_owned(),
                format!("also {}", page.path),
                format!("You allowed the page {}.", page.path),
            ];
            row.repair(Repair::new(step, (Healer::Person, 1.0), said, Change::Page(page)));
            return Ok(());
        }
        person.decline(step);
    }
    Err(row.tab.stray(Forbidden::NewPage(why)))
}
