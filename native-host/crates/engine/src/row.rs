//! What is known of one row on its way.

use std::collections::BTreeMap;
use std::sync::Arc;

use mimic_shared::output::Outputs;
use mimic_shared::protocol::page::Entered;
use mimic_shared::run::{Evidence, Reason};
use mimic_shared::template::Values;
use mimic_shared::trace::{References, Text};
use mimic_shared::wording;
use mimic_shared::workflow::{Address, Condition, Step, StepId, Workflow};
use tokio::time::Instant;

use super::Shared;
use super::additions::Additions;
use super::halt::{Halt, Outcome};
use super::handover::Return;
use super::haste::Restraint;
use super::heal::Mending;
use super::missed::Missed;
use super::outcomes::Met;
use super::qualms::Qualms;
use super::tab::{Mark, Tab};
use super::write::{Sent, Write};
use crate::browser::Browser;
use mimic_judge::route;

/// What a repeated step left behind on an earlier line.
pub struct Earlier {
    pub step: StepId,
    pub references: References,
    pub entered: Option<Entered>,
}

/// One row on its way. The modules beside this one each add what it does in one kind of situation.
pub struct Replay<'a, B> {
    pub tab: &'a mut Tab<B>,
    pub shared: &'a mut Shared,
    pub workflow: Arc<Workflow>,
    /// From 1.
    pub number: usize,
    /// The values of the whole record, and those of the step in hand.
    pub record: Values,
    pub values: Values,
    /// The steps that have been taken, each with its values.
    pub taken: Vec<(StepId, Values)>,
    /// Which line or value each step was last taken for.
    pub passes: BTreeMap<StepId, usize>,
    pub earlier: Vec<Earlier>,
    /// The page's answers to conditions, by condition and pass.
    pub decided: Vec<((Condition, usize), bool)>,
    /// Optional clicks whose controls weren't there.
    pub passed_over: Vec<StepId>,
    pub outputs: Outputs,
    /// Why there was nothing to do.
    pub needless: Option<&'static str>,
    pub entered: BTreeMap<StepId, Entered>,
    pub additions: Additions,
    pub references: BTreeMap<StepId, References>,
    /// The names under which a form would send the boxes that the steps have set.
    pub boxes: BTreeMap<StepId, String>,
    pub mending: Mending,
    /// The records that were found to have no namesake.
    pub sole: Vec<String>,
    /// Where the tab stood at the last input.
    pub mark: Mark,
    /// What the page objected to in the step before, such as an empty required field.
    pub objection: Option<String>,
    pub qualms: Qualms,
    /// When the attempt in hand began.
    pub began: Instant,
    pub restraint: Option<Restraint>,
    /// The inputs whose fields held their values before Mimic entered them.
    pub unchanged: Vec<String>,
    /// Whether the step found its field right already, and gave no input.
    pub untouched: bool,
    pub sent: Option<Write<Sent>>,
    /// The write that has been dispatched and not yet judged.
    pub in_doubt: Vec<String>,
    pub rehearsed: Vec<String>,
    pub written: Vec<String>,
    pub evidence: Option<Evidence>,
    pub missed: Missed,
    /// Whether it has been to its first page.
    pub has_begun: bool,
    /// The outcomes whose messages stood on that page already, and the one that it has met.
    pub standing: Vec<String>,
    pub met: Option<Met>,
    /// A message that ends the batch, though the row itself went through.
    pub last_straw: Option<String>,
    pub questions: usize,
    pub returned: Return,
    /// Whether a person has approved its held steps.
    pub approved: bool,
    /// The step whose CAPTCHA they say that they have answered.
    pub vouched: Option<StepId>,
    pub signed_in_again: bool,
}

impl<'a, B: Browser> Replay<'a, B> {
    pub fn new(tab: &'a mut Tab<B>, shared: &'a mut Shared, number: usize) -> Self {
        Self {
            workflow: shared.workflow.clone(),
            tab,
            shared,
            number,
            record: Values::new(),
            values: Values::new(),
            taken: Vec::new(),
            passes: BTreeMap::new(),
            earlier: Vec::new(),
            decided: Vec::new(),
            passed_over: Vec::new(),
            outputs: Outputs::new(),
            needless: None,
            entered: BTreeMap::new(),
            additions: Additions::default(),
            references: BTreeMap::new(),
            boxes: BTreeMap::new(),
            mending: Mending::default(),
            sole: Vec::new(),
            mark: Mark::default(),
            objection: None,
            qualms: Qualms::default(),
            began: Instant::now(),
            restraint: None,
            unchanged: Vec::new(),
            untouched: false,
            sent: None,
            in_doubt: Vec::new(),
            rehearsed: Vec::new(),
            written: Vec::new(),
            evidence: None,
            missed: Missed::default(),
            has_begun: false,
            standing: Vec::new(),
            met: None,
            last_straw: None,
            questions: 0,
            returned: Return::default(),
            approved: false,
            vouched: None,
            signed_in_again: false,
        }
    }

    /// What the page has said since the last input.
    pub fn news(&self) -> Vec<Text> {
        self.tab.messages(self.mark).news().cloned().collect()
    }

    /// What it has objected to since then.
    pub fn complaint(&self) -> Option<Text> {
        self.tab.messages(self.mark).complaint(&mimic_shared::workflow::Write::default(), &self.values)
    }

    pub fn place(&self, step: &Step) -> usize {
        self.workflow.steps.iter().position(|other| other.id == step.id).map_or(0, |index| index + 1)
    }

    /// The step before this one, among those that every row comes by.
    pub fn before(&self, step: &Step) -> Option<&Step> {
        self.workflow.steps[..self.place(step).saturating_sub(1)].iter().rfind(|step| !step.is_detour())
    }

    pub fn sentence(&self, step: &Step) -> String {
        mimic_compile::sentence::for_row(&step.action, &self.tab.guard.origins, &self.values)
    }

    pub fn url(&self, address: &Address) -> String {
        format!(
            "{}{}",
            self.tab.guard.origins[address.origin],
            address.path.fill_escaped(&self.values, route::escape).unwrap_or_default()
        )
    }

    /// Loads an address. One that names the row's record must not lead to another's.
    pub async fn open(&mut self, address: &Address) -> Outcome<()> {
        let url = self.url(address);
        self.tab.load(&url).await?;
        let (asked, shown) =
            (route::path_of(&url).trim_end_matches('/'), route::path_of(&self.tab.url).trim_end_matches('/'));
        let ids = |path| route::pattern(path, |_| false);
        let sibling = asked
            .rsplit_once('/')
            .zip(shown.rsplit_once('/'))
            .is_some_and(|(a, b)| a.0 == b.0 && !a.0.is_empty());
        let with_title = shown
            .strip_prefix(asked)
            .is_some_and(|rest| rest.starts_with('-') && rest.contains(char::is_alphabetic));
        let elsewhere = !asked.eq_ignore_ascii_case(shown)
            && !with_title
            && (ids(asked) == ids(shown) || sibling)
            && !wording::signs_in(shown);
        if asked == shown
            && address.path.parts().iter().any(|part| {
                matches!(
                    part,
                    mimic_shared::template::Part::Input { format: mimic_shared::format::Format::Link, .. }
                )
            })
        {
            self.tab.policy.admit(&url);
        }
        if address.path.is_bound() && elsewhere {
            return Err(Halt::new(
                Reason::RecordMismatch,
                format!("{url} led to {shown}, which may be another record."),
            ));
        }
        Ok(())
    }
}
