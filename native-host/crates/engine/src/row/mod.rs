//! What is known of one row. Each part keeps its own state. Nothing here decides what happens next.

mod additions;
mod cells;
mod form;
pub mod outcomes;
mod plan;
pub mod policy;
pub mod repairs;
pub mod replaced;
mod save_warnings;
pub mod turns;
pub mod unchanged;
pub mod validation;
mod writes;

use std::sync::Arc;

use mimic_compile::sentence;
use mimic_judge::expectation::Given;
use mimic_judge::leftover::Precedents;
use mimic_judge::route;
use mimic_shared::output::{Output, Outputs};
use mimic_shared::protocol::page::{Found, Handle, Look, PageReply, PageRequest, State};
use mimic_shared::protocol::survey::Survey;
use mimic_shared::record::KeyField;
use mimic_shared::template::Values;
use mimic_shared::trace::{Text, Tone};
use mimic_shared::workflow::{self, Address, Line, Step, Target, Workflow};
use mimic_store::JobRow;

use crate::browser::Browser;
use crate::page::{Mark, Sight, Tab};
use crate::run::context::RunContext;
use crate::run::events::Events;
use crate::stop::{PageSays, Result};
pub use additions::Addition;
pub use form::Form;
use outcomes::Outcomes;
pub use plan::Plan;
use repairs::{Repair, Repairs};
pub use writes::Writes;

/// The page that the last row left, where it serves as this row's first.
pub enum Reuse {
    /// It was loaded after that row's last input, or this row's first step loads another.
    NewPage,
    /// The app goes on in the document that took that row. A task that saves has precedents.
    SameDocument(Option<Box<Precedents>>),
}

impl Reuse {
    fn into_precedents(self) -> Option<Precedents> {
        if let Self::SameDocument(precedents) = self { precedents.map(|known| *known) } else { None }
    }
}

pub struct Row<'a, B> {
    pub tab: &'a mut Tab<B>,
    pub run: &'a RunContext,
    pub events: &'a mut Events,
    /// From 1.
    pub number: usize,
    pub plan: Plan,
    pub repairs: Repairs,
    pub form: Form,
    pub writes: Writes,
    pub outcomes: Outcomes,
    pub outputs: Outputs,
    old_values: replaced::OldValues,
    /// Whether the attempt began on the page that the last row left.
    has_reused_page: bool,
    /// Where the tab stood at the last input.
    mark: Mark,
    /// What the page objected to in the step before, such as an empty required field.
    objection: Option<String>,
}

impl<'a, B> Row<'a, B> {
    pub fn new(
        tab: &'a mut Tab<B>,
        run: &'a RunContext,
        events: &'a mut Events,
        number: usize,
        workflow: Arc<Workflow>,
    ) -> Self {
        Self {
            tab,
            run,
            events,
            number,
            plan: Plan::new(workflow),
            repairs: Repairs::default(),
            form: Form::default(),
            writes: Writes::default(),
            outcomes: Outcomes::default(),
            outputs: Outputs::new(),
            old_values: replaced::OldValues::default(),
            has_reused_page: false,
            mark: Mark::default(),
            objection: None,
        }
    }

    /// Forgets all that an earlier attempt did in the page.
    pub fn restart(&mut self, reuse: Option<Reuse>) {
        self.has_reused_page = reuse.is_some();
        self.tab.begin_row(reuse.and_then(Reuse::into_precedents));
        self.plan.restart();
        self.form.restart();
        self.outputs.clear();
    }

    /// Whether starting over would repeat nothing and lose nothing.
    pub fn may_restart(&self) -> bool {
        !self.run.options().here && self.writes.are_none()
    }

    /// Whether the page that the last row left may be to blame for any trouble, and loading it could show that.
    pub fn may_blame_page(&self) -> bool {
        self.has_reused_page && self.may_restart()
    }

    /// Nothing is learned from a page that may only be worn.
    pub fn heals(&self) -> bool {
        self.run.heals() && !self.may_blame_page()
    }

    pub fn sheet_row(&self) -> &'a JobRow {
        &self.run.job().rows[self.number - 1]
    }

    /// The step's values and the columns that the workflow doesn't use, which can be on the page too.
    pub fn all_cells(&self) -> Values {
        self.sheet_row().values.clone().into_iter().chain(self.plan.values().clone()).collect()
    }

    pub fn sentence(&self, step: &Step) -> String {
        sentence::for_row(&step.action, self.tab.origins(), self.plan.values())
    }

    pub fn url(&self, address: &Address) -> String {
        let path = address.path.fill_escaped(self.plan.values(), route::escape).unwrap_or_default();
        format!("{}{path}", self.tab.origins()[address.origin])
    }

    /// The step's `target` as this row has come to know it, on the line that the step has reached.
    pub fn target_of(&self, step: &Step, target: &Target) -> Target {
        let mut target = self.repairs.applied_to(step).action.target().unwrap_or(target).clone();
        if let Some(Line::At(first)) = &mut target.line {
            *first += self.plan.pass_of(step.id).unwrap_or_default();
        }
        target
    }

    /// Keeps the repair for this row, and tells of it.
    pub fn repair(&mut self, repair: Repair) {
        let repair = repair.redacted(&self.run.redactor);
        let event = repair.event(self.number, self.plan.place_of(repair.heal.step));
        if self.repairs.add(repair) {
            self.events.tell(event);
        }
    }

    /// A step that is repeated gives a list.
    pub fn keep(&mut self, step: &Step, name: &str, output: Output) {
        if step.each.is_none() {
            self.outputs.insert(name.to_owned(), output);
        } else if let Output::List(all) =
            self.outputs.entry(name.to_owned()).or_insert(Output::List(Vec::new()))
        {
            all.push(output);
        }
    }

    /// What has gone into the page for this write.
    pub fn given(&self, write: &Step) -> Given<'_> {
        self.form.given(&self.plan, write, self.repairs.doubted())
    }

    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// What the page does from `mark` on is taken for the effect of the last input.
    pub fn set_mark(&mut self, mark: Mark) {
        self.mark = mark;
    }

    pub fn begin_step(&mut self) {
        let objection = self.news().rfind(|text| text.tone == Tone::Invalid).map(|text| text.text.clone());
        (self.objection, self.mark) = (objection, self.tab.mark());
    }

    /// What the page has said since the last input.
    pub fn news(&self) -> impl DoubleEndedIterator<Item = &Text> {
        self.tab.messages(self.mark).news()
    }

    /// What it has objected to since then.
    pub fn complaint(&self) -> Option<Text> {
        self.tab.messages(self.mark).complaint(&workflow::Write::default(), self.plan.values())
    }

    pub fn page_says(&self) -> PageSays {
        let latest = self.news().rfind(|text| text.tone != Tone::Plain && text.text.contains(' '));
        PageSays(latest.map(|text| text.text.clone()).or_else(|| self.objection.clone()))
    }
}

impl<B: Browser> Row<'_, B> {
    pub async fn look(&mut self, target: &Target, identity: &[KeyField]) -> Result<Sight> {
        self.tab.look(target, identity, self.plan.values()).await
    }

    /// The control, if it is there at this moment.
    pub async fn found(&mut self, target: &Target, identity: &[KeyField]) -> Result<Option<Found>> {
        Ok(if let Look::Found(found) = self.look(target, identity).await?.look { Some(*found) } else { None })
    }

    /// Whether the step's control is there, and whether the page shows a spinner.
    pub async fn shows(&mut self, step: Option<&Step>) -> Result<(bool, bool)> {
        let Some((step, target)) = step.and_then(|step| Some((step, step.action.target()?))) else {
            return Ok((false, false));
        };
        let Sight { look, has_spinner, .. } = self.look(target, &step.identity).await?;
        Ok((matches!(look, Look::Found(_) | Look::RecordAmbiguous { .. }), has_spinner))
    }

    /// What could stand in for the step's control, and what is in its way or over the element that is `covered`.
    pub async fn survey(&mut self, step: &Step, target: &Target, covered: Option<Handle>) -> Result<Survey> {
        let (target, identity) = (Box::new(target.clone()), step.identity.clone());
        let request = PageRequest::Survey { target, identity, values: self.plan.values().clone(), covered };
        Ok(if let PageReply::Survey(survey) = self.tab.ask(request).await? {
            survey
        } else {
            Survey::default()
        })
    }

    /// What the step's field holds. `None` if it has left the page.
    pub async fn read(&mut self, step: &Step, found: &Found) -> Result<Option<State>> {
        let reply = self.tab.ask_this(PageRequest::Read { handle: found.handle }).await?;
        let Some(PageReply::State { state, references, .. }) = reply else { return Ok(None) };
        self.form.add_references(step.id, references);
        Ok(state)
    }
}
