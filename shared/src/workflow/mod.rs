//! What Mimic learned: the steps of a task, with the sheet's columns bound into them.

mod action;
mod contract;
mod course;
mod cue;
mod loading;
mod readings;
mod update;
mod validate;
mod write;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::date::Day;
use crate::is_default;
use crate::record::{KeyField, RecordKey};
use crate::template::Template;
pub use action::{Action, Edge, Frame, Target};
pub use contract::{InputKind, NamedOutcome, Page, Statement};
pub use course::{Condition, Each, Finished, Line, SavedFile};
pub use cue::{Cue, Cued, Locator};
pub use loading::{Arrival, EMPTY, Fingerprint, Loading};
pub use readings::{Amount, Known, Rival};
pub use update::is_clear;
pub use write::{
    Aside, BodyKind, Hazard, HiddenIds, Meaning, RequestField, RequestShape, Route, SocketState, Write,
};

/// Stays the same through heals and edits.
pub type StepId = u32;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// Every site the workflow touches, such as `https://example.com`. Addresses name one by its place here.
    pub origins: Vec<String>,
    /// Where each row starts.
    pub start: Address,
    /// Where the demonstration signed in, for a site whose first page doesn't lead a visitor there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sign_in_page: Option<Address>,
    pub inputs: Vec<Input>,
    pub steps: Vec<Step>,
    /// Rows with the same value of this input are the lines of one record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group_by: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub finished: Option<Finished>,
    /// Requests that look like writes but save no row.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reads: Vec<Route>,
    /// How the saved record looks when it is fetched again after the last step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub check: Option<Check>,
    /// What a person should look at before the first batch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<Note>,
    /// Absent until the user has chosen one, which means full speed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pace: Option<Pace>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outcomes: Vec<NamedOutcome>,
    /// What the page must say, before any write, about who is signed in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub account: Option<Statement>,
    /// The pages that it may work on. Empty means any on its sites.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pages: Vec<Page>,
    /// An imported recording, in place of steps until its first run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cues: Vec<Cue>,
    /// The language that its pages declared, such as `de-CH`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: String,
    /// Edits from two computers that disagree. No row runs until a person has chosen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conflicts: Vec<Conflict>,
}

/// Two versions, by id. Where they disagree, the workflow has the first one's edits for now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Conflict {
    pub kept: String,
    pub other: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Address {
    pub origin: usize,
    /// Path, query and fragment. Starts with `/`.
    pub path: Template,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// The column it is read from.
    pub name: String,
    /// A secret is never stored.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
    /// The demonstrated value, for inputs that came from no sheet and for dates that read two ways.
    #[serde(default, skip_serializing_if = "is_default")]
    pub example: String,
    /// Where it comes from, if not from the row.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<Source>,
    /// The only values that the workflow has steps for. Empty means any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choices: Vec<String>,
    /// Whether it is a date whose `example` didn't show if the day or the month comes first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub undecided: bool,
    /// Absent unless the user has declared it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<InputKind>,
    /// Whether its values are kept out of the database, reports, logs and prompts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub private: bool,
    /// For a secret, the site that it was taught on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<usize>,
    /// Present if its cells are numbers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amount: Option<Amount>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Source {
    /// Counted from the day of the run, unless the row gives one.
    Day(Day),
    /// A step reads it off a page.
    Read,
    /// An id on the record that `step` matched, or without one in the tab's address, at one of `places`.
    Id { step: Option<StepId>, places: Vec<String> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub id: StepId,
    /// The step's purpose in a model's words. Without one, a sentence is made from the action.
    #[serde(default, skip_serializing_if = "is_default")]
    pub intent: String,
    pub action: Action,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Vec<Condition>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub each: Option<Each>,
    /// What the page or dialog must show before the step acts, so that it acts on this row's record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub identity: Vec<KeyField>,
    /// On a form's first step, how many of its fields the site had filled in. A blanker form is waited for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prefilled: usize,
    /// How those values got there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loading: Option<Loading>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
    /// Present when the step changes something on the site.
    #[serde(default, skip_serializing_if = "is_default")]
    pub write: Option<Write>,
    /// A row for which one of these would do something else waits for an answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rivals: Vec<Rival>,
    /// The reading that a model proposed. Only a person puts it to use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suggested: Option<Rival>,
}

/// How fast a site may be worked on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Pace {
    /// The rest between two rows.
    pub seconds: u32,
    /// The most rows that are done on one day, by the user's clock.
    pub daily_cap: Option<u32>,
}

impl Pace {
    /// What is proposed for a workflow that writes.
    pub const GENTLE: Self = Self { seconds: 5, daily_cap: Some(200) };
    pub const MAX_SECONDS: u32 = 3600;
}

impl std::fmt::Display for Pace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.seconds {
            0 => f.write_str("full speed")?,
            seconds => write!(f, "{seconds} s between rows")?,
        }
        self.daily_cap.map_or(Ok(()), |cap| write!(f, ", at most {cap} a day"))
    }
}

/// What to wait for after a step. It is advisory.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Expect {
    #[serde(default, skip_serializing_if = "is_default")]
    pub loads_page: bool,
    /// What the page fetches in answer to the step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fetches: Vec<Route>,
    /// The browser's own boxes that the step opens. Any other question is answered no.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialogs: Vec<Dialog>,
    /// Unlike the rest, this is required.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: Option<SavedFile>,
    /// Words that the user requires the page to show.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shows: Template,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Dialog {
    pub message: Template,
    pub accept: bool,
    /// What to type into a prompt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Template,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Fields that one item of a list must show together. Without it, `fields` stand on the page itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub item: Option<RecordKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<KeyField>,
    /// Whether the same entry stands there many times, as a monthly payment does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeats: bool,
    /// Whether the page may draw it from its own memory. It can then fail a row, but proves nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub remembered: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub kind: NoteKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: Option<StepId>,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    /// Typed or chosen the same for every row.
    Constant,
    /// A pick from a list, or an address, that is the same for every row.
    Pinned,
    /// Every row would change the same record, and nobody has said yet that this is meant.
    SameRecord,
    UnusedColumn,
    /// The demonstration could be read in more than one way.
    Ambiguous,
    NoRowFits,
    /// The workflow writes and never looks at what it saved.
    NoCheck,
    Unrecordable,
    /// Steps are repeated or left out, or a value follows the calendar.
    Varies,
    /// Nobody demonstrated it, and no replay has succeeded yet.
    Unproven,
    /// Nothing showed that the site stored the demonstration.
    Unconfirmed,
    /// An imported command that has no counterpart.
    LeftOut,
}

impl Step {
    pub fn new(id: StepId, action: Action) -> Self {
        Self {
            id,
            intent: String::new(),
            action,
            when: Vec::new(),
            each: None,
            identity: Vec::new(),
            prefilled: 0,
            loading: None,
            expect: Expect::default(),
            write: None,
            rivals: Vec::new(),
            suggested: None,
        }
    }

    /// Whether it gives a field a value.
    pub fn is_field(&self) -> bool {
        !self.action.values().is_empty()
    }

    /// Whether the row's cells say which record its control is in.
    pub fn picks_record(&self) -> bool {
        self.action.targets().any(|target| target.key_inputs().next().is_some())
    }

    pub fn keeps_value(&self) -> bool {
        matches!(&self.action, Action::Read { reading, .. } if reading.keep)
    }

    /// Whether it saves something, or keeps a value or a file.
    pub fn has_result(&self) -> bool {
        self.write.is_some() || self.keeps_value() || self.expect.file.is_some()
    }

    /// Whether this step's write saves what `other` enters.
    pub fn saves(&self, other: &Self) -> bool {
        self.write.as_ref().is_some_and(|write| self.id == other.id || write.holds.contains(&other.id))
    }

    /// Whether it sets a field that `write` saves, and doesn't say which record is meant.
    pub fn sets_field_of(&self, write: &Self) -> bool {
        let is_field = match self.action {
            Action::Tick { .. } => self.id == write.id || !self.picks_record(),
            Action::Type { .. } | Action::Choose { .. } => true,
            _ => false,
        };
        is_field && write.saves(self) && self.each.is_none()
    }

    pub fn is_confirmed_by(&self, message: &Template) -> bool {
        self.write.as_ref().is_some_and(|write| write.confirmations.contains(message))
    }

    /// Takes `message` too as a sign that this step has saved.
    pub fn learn_confirmation(&mut self, message: &Template) {
        const MAX_CONFIRMATIONS: usize = 5;
        if let Some(write) = self.write.as_mut().filter(|write| !write.confirmations.contains(message)) {
            write.confirmations.insert(0, message.clone());
            write.confirmations.truncate(MAX_CONFIRMATIONS);
        }
    }

    pub fn signs_in(&self) -> bool {
        self.when.contains(&Condition::SignedOut)
    }

    /// Whether rows go past it until something is in their way.
    pub fn is_detour(&self) -> bool {
        self.when.contains(&Condition::Needed)
    }

    pub fn templates_mut(&mut self) -> Vec<&mut Template> {
        let mut all = self.action.templates_mut();
        all.extend(self.identity.iter_mut().map(|field| &mut field.value));
        all.extend(self.expect.dialogs.iter_mut().flat_map(|dialog| [&mut dialog.message, &mut dialog.text]));
        all.extend(self.expect.file.iter_mut().map(|file| &mut file.name));
        all.push(&mut self.expect.shows);
        if let Some(write) = &mut self.write {
            all.extend(write.confirmations.iter_mut().chain(&mut write.besides));
            for request in &mut write.requests {
                all.extend(request.hidden_ids.iter_mut().map(|hidden| &mut hidden.record));
                for field in &mut request.fields {
                    if let Meaning::Input { value } = &mut field.meaning {
                        all.push(value);
                    }
                }
            }
        }
        all
    }

    /// The other steps that it names.
    pub fn relies_on_mut(&mut self) -> Vec<&mut StepId> {
        let mut all = Vec::new();
        let rivals = self.rivals.iter_mut().chain(&mut self.suggested);
        let rivals = rivals.filter_map(|rival| if let Rival::When(when) = rival { Some(when) } else { None });
        for condition in self.when.iter_mut().chain(rivals.flatten()) {
            if let Condition::Offered { step, .. } = condition {
                all.push(step);
            }
        }
        if let Some(write) = &mut self.write {
            all.extend(&mut write.holds);
            for field in write.requests.iter_mut().flat_map(|request| &mut request.fields) {
                if let Meaning::Reference { step, .. } | Meaning::Echo { step, .. } | Meaning::Tick { step } =
                    &mut field.meaning
                {
                    all.push(step);
                }
            }
        }
        all
    }
}

impl Workflow {
    pub fn writes(&self) -> bool {
        self.steps.iter().any(|step| step.write.is_some())
    }

    pub fn is_unproven(&self) -> bool {
        self.notes.iter().any(|note| note.kind == NoteKind::Unproven)
    }

    /// Whether it is still open if the site's answer to the demonstration means "saved".
    pub fn is_unconfirmed(&self) -> bool {
        self.notes.iter().any(|note| note.kind == NoteKind::Unconfirmed)
    }

    /// The inputs that a sheet supplies.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.inputs
            .iter()
            .filter(|input| !input.secret && input.source.is_none())
            .map(|input| input.name.as_str())
    }

    /// The inputs whose cells differ from line to line of a record.
    pub fn line_inputs(&self) -> BTreeSet<&str> {
        let repeated = self.steps.iter().filter(|step| step.each == Some(Each::Line));
        repeated
            .flat_map(|step| step.action.inputs())
            .filter(|input| Some(*input) != self.group_by.as_deref())
            .collect()
    }

    /// The inputs that say which record a row is about.
    pub fn key_inputs(&self) -> BTreeSet<&str> {
        let mut keys: BTreeSet<&str> = self.start.path.inputs().chain(self.group_by.as_deref()).collect();
        for step in self.steps.iter().filter(|step| step.each.is_none()) {
            keys.extend(step.identity.iter().flat_map(|field| field.value.inputs()));
            // A radio button is a value, though its name is matched as a key is.
            let picks = step
                .action
                .target()
                .filter(|target| target.control.role != "radio" || !target.records.is_empty());
            keys.extend(picks.into_iter().flat_map(Target::key_inputs));
            keys.extend(step.action.address().iter().flat_map(|address| address.path.inputs()));
        }
        keys
    }

    /// Every template in the workflow.
    pub fn templates_mut(&mut self) -> Vec<&mut Template> {
        fn keys(fields: &mut [KeyField]) -> impl Iterator<Item = &mut Template> {
            fields.iter_mut().map(|field| &mut field.value)
        }
        let mut all = vec![&mut self.start.path];
        all.extend(self.steps.iter_mut().flat_map(Step::templates_mut));
        all.extend(self.cues.iter_mut().flat_map(Cue::templates_mut));
        all.extend(self.outcomes.iter_mut().map(|outcome| &mut outcome.message));
        all.extend(self.account.iter_mut().map(|account| &mut account.text));
        if let Some(check) = &mut self.check {
            all.extend(check.item.iter_mut().flat_map(|item| keys(&mut item.fields)));
            all.extend(keys(&mut check.fields));
        }
        all
    }
}
