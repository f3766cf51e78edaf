//! What Mimic learned: the steps of a task, with the sheet's columns bound into them.

mod validate;
mod write;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::is_default;
use crate::record::{KeyField, RecordKey};
use crate::template::Template;
use crate::trace::Pointing;
pub use write::{HiddenIds, Meaning, RequestField, RequestShape, Route, Write};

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
    pub inputs: Vec<Input>,
    pub steps: Vec<Step>,
    /// Requests that look like writes but only read, or that the site sends by itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reads: Vec<Route>,
    /// How the saved record looks when it is fetched again after the last step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub check: Option<Check>,
    /// What a person should look at before the first batch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<Note>,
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
    /// A secret is never stored and never read from a sheet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
    /// The demonstrated value, for inputs that came from no sheet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub example: String,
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
    pub when: Option<Condition>,
    /// What the page or dialog must show before the step acts, so that it acts on this row's record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub identity: Vec<KeyField>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
    /// Present when the step changes something on the site.
    #[serde(default, skip_serializing_if = "is_default")]
    pub write: Option<Write>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    Open {
        address: Address,
    },
    Back,
    Reload,
    Click {
        target: Target,
    },
    /// Uses the pointer in some other way than a click.
    Point {
        target: Target,
        how: Pointing,
    },
    /// Only a row can name a file, so a workflow never reaches one by itself.
    Upload {
        target: Target,
        file: Template,
    },
    Type {
        target: Target,
        text: Template,
    },
    TypeSecret {
        target: Target,
        secret: String,
    },
    /// Picks options of a native select by their labels.
    Choose {
        target: Target,
        options: Vec<Template>,
    },
    /// `state` fills to yes or no.
    Tick {
        target: Target,
        state: Template,
    },
    /// `key` is a name such as `Enter` or `Control+s`.
    Press {
        target: Target,
        key: String,
    },
    /// Something demonstrated that Mimic can't repeat. The row stops here rather than leave it out.
    Person {
        task: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// Part of signing in: skipped when the site doesn't ask.
    SignedOut,
    /// Skipped when a cell that it uses is empty.
    Filled,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Target {
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: Option<Frame>,
    /// The record that holds the control, outermost first. Matched exactly and never healed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub records: Vec<RecordKey>,
    pub control: Control,
    /// How the control looked before each heal. Any of them is as good as the current one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternatives: Vec<Control>,
    /// Names of the controls beside it when it was recorded. They are something else, so never a repair.
    #[serde(default, skip_serializing_if = "is_default")]
    pub neighbours: Vec<String>,
}

/// The frame or pop-up that a control is in, known by its address and never by its place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// Absent for a frame that its page fills in, whose `path` is like `about:blank`.
    pub origin: Option<usize>,
    /// `*` stands for a segment that varies.
    pub path: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub popup: bool,
}

/// What to wait for after a step. All of it is advisory.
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
    UnusedColumn,
    /// The demonstration could be read in more than one way.
    Ambiguous,
    NoRowFits,
    /// The workflow writes and never looks at what it saved.
    NoCheck,
    Unrecordable,
}

impl Step {
    pub fn signs_in(&self) -> bool {
        self.when == Some(Condition::SignedOut)
    }
}

impl Action {
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Open { .. } | Self::Back | Self::Reload | Self::Person { .. } => None,
            Self::Click { target }
            | Self::Point { target, .. }
            | Self::Upload { target, .. }
            | Self::Type { target, .. }
            | Self::TypeSecret { target, .. }
            | Self::Choose { target, .. }
            | Self::Tick { target, .. }
            | Self::Press { target, .. } => Some(target),
        }
    }

    pub fn target_mut(&mut self) -> Option<&mut Target> {
        self.parts_mut().0
    }

    /// What the action enters or opens, as opposed to what it looks for.
    pub fn values(&self) -> &[Template] {
        match self {
            Self::Open { address: Address { path: value, .. } }
            | Self::Type { text: value, .. }
            | Self::Upload { file: value, .. }
            | Self::Tick { state: value, .. } => std::slice::from_ref(value),
            Self::Choose { options, .. } => options,
            _ => &[],
        }
    }

    fn parts_mut(&mut self) -> (Option<&mut Target>, &mut [Template]) {
        match self {
            Self::Back | Self::Reload | Self::Person { .. } => (None, &mut []),
            Self::Open { address } => (None, std::slice::from_mut(&mut address.path)),
            Self::Type { target, text: value }
            | Self::Upload { target, file: value }
            | Self::Tick { target, state: value } => (Some(target), std::slice::from_mut(value)),
            Self::Choose { target, options } => (Some(target), options),
            Self::Click { target }
            | Self::Point { target, .. }
            | Self::TypeSecret { target, .. }
            | Self::Press { target, .. } => (Some(target), &mut []),
        }
    }
}

impl Target {
    /// The inputs that decide which record or choice this is.
    pub fn key_inputs(&self) -> impl Iterator<Item = &str> {
        let fields = self.records.iter().flat_map(|record| &record.fields);
        fields.flat_map(|field| field.value.inputs()).chain(self.control.name.inputs())
    }
}

impl Write {
    /// The steps whose values or records it is checked against.
    fn relies_on(&self) -> impl Iterator<Item = StepId> {
        let fields = self.requests.iter().flat_map(|request| &request.fields);
        let referred = fields.filter_map(|field| match field.meaning {
            Meaning::Reference { step, .. } => Some(step),
            _ => None,
        });
        self.holds.iter().copied().chain(referred)
    }
}

impl Workflow {
    pub fn writes(&self) -> bool {
        self.steps.iter().any(|step| step.write.is_some())
    }

    /// The inputs that a sheet supplies.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().filter(|input| !input.secret).map(|input| input.name.as_str())
    }

    /// The inputs that say which record a row is about.
    pub fn key_inputs(&self) -> BTreeSet<&str> {
        let mut keys: BTreeSet<&str> = self.start.path.inputs().collect();
        for step in &self.steps {
            keys.extend(step.identity.iter().flat_map(|field| field.value.inputs()));
            // A radio button is a value, though its name is matched as a key is.
            let picks = step
                .action
                .target()
                .filter(|target| target.control.role != "radio" || !target.records.is_empty());
            keys.extend(picks.into_iter().flat_map(Target::key_inputs));
            if let Action::Open { address } = &step.action {
                keys.extend(address.path.inputs());
            }
        }
        keys
    }

    /// Every template in the workflow.
    pub fn templates_mut(&mut self) -> Vec<&mut Template> {
        fn keys(fields: &mut [KeyField]) -> impl Iterator<Item = &mut Template> {
            fields.iter_mut().map(|field| &mut field.value)
        }
        let mut all = vec![&mut self.start.path];
        for step in &mut self.steps {
            let (target, values) = step.action.parts_mut();
            all.extend(values);
            if let Some(target) = target {
                all.extend(target.records.iter_mut().flat_map(|record| keys(&mut record.fields)));
                let controls = target.alternatives.iter_mut().chain([&mut target.control]);
                all.extend(controls.flat_map(|control| [&mut control.name, &mut control.section]));
            }
            all.extend(keys(&mut step.identity));
            all.extend(
                step.expect.dialogs.iter_mut().flat_map(|dialog| [&mut dialog.message, &mut dialog.text]),
            );
            if let Some(write) = &mut step.write {
                all.extend(&mut write.confirmations);
                for request in &mut write.requests {
                    all.extend(request.hidden_ids.iter_mut().map(|hidden| &mut hidden.record));
                    for field in &mut request.fields {
                        if let Meaning::Input { value } = &mut field.meaning {
                            all.push(value);
                        }
                    }
                }
            }
        }
        if let Some(check) = &mut self.check {
            all.extend(check.item.iter_mut().flat_map(|item| keys(&mut item.fields)));
            all.extend(keys(&mut check.fields));
        }
        all
    }
}
