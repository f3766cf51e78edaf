//! Writes that a person made while they had the tab. Mimic never makes one of those again.

use mimic_judge::expectation::Expectation;
use mimic_judge::{route, sign_in};
use mimic_shared::protocol::page::Pressed;
use mimic_shared::request::Request;
use mimic_shared::run::Need;
use mimic_shared::trace::Tone;
use mimic_shared::workflow::{Meaning, Step, Write};

use crate::page::Mark;
use crate::page::lent::Deed;
use crate::page::network_log::Exchange;
use crate::row::{Plan, Row};
use crate::stop::{Result, Unconfirmed};

pub struct Save {
    /// The row that was in hand, until that has ended in doubt because of it. A later row may still be exactly it.
    row: Option<usize>,
    request: Request,
    /// Whether the site answered as it did in the demonstration, in its status and its words.
    accepted: bool,
}

impl Save {
    fn describe(&self) -> String {
        format!("By hand: {}", route::name_of(&self.request))
    }
}

/// The writes that are made by a press. One that a field makes by itself does no harm twice.
fn pressed_writes(plan: &Plan) -> impl Iterator<Item = (&Step, &Write)> {
    plan.steps().iter().filter(|step| !step.is_field()).filter_map(|step| Some((step, step.write.as_ref()?)))
}

fn presses_control(deed: &Deed, step: &Step, plan: &Plan) -> bool {
    let name = step.action.target().map(|target| target.control.name.show(plan.values()));
    deed.pressed == Some(Pressed::Control) && name.is_some_and(|name| deed.words.contains(&name))
}

/// The workflow's writes that have left the browser since `mark`, and that the site hasn't turned down.
/// `cause` is why the person has the tab, and `did` is what they were seen to do.
pub fn sent_since<B>(row: &Row<'_, B>, mark: Mark, cause: Need, did: &[Deed]) -> Vec<Save> {
    let said = row.tab.messages(mark).since;
    let of = |exchange: &Exchange| {
        let (step, write, shape) = pressed_writes(&row.plan).find_map(|(step, write)| {
            Some((step, write, write.requests.iter().find(|shape| row.tab.is_on(&shape.route, exchange))?))
        })?;
        let was_pressed = did.iter().any(|deed| presses_control(deed, step, &row.plan));
        if cause == Need::SignIn
            && sign_in::is_other_form(&exchange.request, shape, row.plan.workflow(), was_pressed)
        {
            return None;
        }
        let is_confirmed =
            said.iter().any(|text| write.confirmations.iter().any(|shown| shown.fits(&text.text)));
        let is_quiet = write.confirmations.is_empty() && said.iter().all(|text| text.tone == Tone::Plain);
        let accepted = exchange.answer().is_as_shown(shape, row.plan.values()) && (is_confirmed || is_quiet);
        let is_refused = exchange.was_blocked()
            || exchange
                .status
                .is_some_and(|status| (400..500).contains(&status) && ![401, 408].contains(&status));
        (!is_refused).then(|| Save { row: Some(row.number), request: exchange.request.clone(), accepted })
    };
    row.tab.requests(mark).filter_map(of).collect()
}

/// Those that no row has claimed yet.
#[derive(Default)]
pub struct SavesByHand(Vec<Save>);

impl SavesByHand {
    /// Says whether the person has sent any since `mark`.
    pub(super) fn note<B>(
        &mut self,
        row: &mut Row<'_, B>,
        mark: Mark,
        cause: Need,
        did: &[Deed],
    ) -> Result<bool> {
        let was_pressed = |step: &Step| {
            did.iter().any(|deed| match deed.pressed {
                Some(Pressed::Control) => presses_control(deed, step, &row.plan),
                pressed => pressed.is_some(),
            })
        };
        let is_unseen =
            pressed_writes(&row.plan).any(|(step, write)| write.requests.is_empty() && was_pressed(step));
        if is_unseen && cause != Need::SignIn && !row.run.options().dry_run {
            row.writes.doubt(["What was saved in the page by hand".to_owned()]);
            return Err(Unconfirmed::UnseenByHand.into());
        }
        let known = self.0.len();
        self.0.extend(sent_since(row, mark, cause, did));
        Ok(self.0.len() > known)
    }

    /// Whether the person has made the step's write for this row. An error means that they may have.
    pub fn claim<B>(&mut self, row: &mut Row<'_, B>, step: &Step) -> Result<bool> {
        let Some(write) = step.write.as_ref().filter(|_| !self.0.is_empty()) else { return Ok(false) };
        let (given, mut claimed, mut exact, mut sure) = (row.given(step), Vec::new(), Vec::new(), 0);
        for shape in &write.requests {
            let expected = Expectation::new(shape, row.plan.workflow(), &given, false);
            let meanings =
                || shape.fields.iter().filter(|_| shape.hidden_ids.is_none()).map(|field| &field.meaning);
            let names_record = meanings().any(|meaning| matches!(meaning, Meaning::Reference { .. }));
            let has_inputs = meanings().any(|meaning| matches!(meaning, Meaning::Input { .. }));
            let on_route =
                |(_, save): &(usize, &Save)| route::matches(&shape.route, &save.request, row.tab.origins());
            for (place, save) in self.0.iter().enumerate().filter(on_route) {
                let is_exact = (names_record || has_inputs)
                    && !save.request.partial
                    && expected.difference(&save.request).is_none();
                let may_be = expected.other_record(&save.request).is_none()
                    && save.row.is_some_and(|number| names_record || number == row.number);
                if !claimed.contains(&place) && (is_exact || may_be) {
                    claimed.push(place);
                    exact.extend(is_exact.then_some(place));
                    sure += usize::from(is_exact && save.accepted);
                }
            }
        }
        if claimed.is_empty() {
            return Ok(false);
        }
        let mut writes = Vec::new();
        claimed.sort_unstable();
        for place in claimed.into_iter().rev() {
            writes.push(self.0[place].describe());
            if exact.contains(&place) {
                self.0.remove(place);
            } else {
                self.0[place].row = None;
            }
        }
        if sure != write.requests.len() || sure != writes.len() {
            row.writes.doubt(writes);
            return Err(Unconfirmed::SimilarByHand.into());
        }
        row.writes.confirm_by_hand(writes);
        Ok(true)
    }

    /// Those that were made during a row that has now failed, and so leave it in doubt.
    pub fn charge_to(&mut self, row: usize) -> Vec<String> {
        let charge = |save: &mut Save| save.row.take_if(|own| *own == row).map(|_| save.describe());
        self.0.iter_mut().filter_map(charge).collect()
    }

    pub fn has_unmatched(&self) -> bool {
        self.0.iter().any(|save| save.row.is_some())
    }
}
