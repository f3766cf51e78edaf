//! What a step does, and to what.

use crate::heal::surroundings::Surroundings;
use serde::{Deserialize, Serialize};

use super::{Address, Line};
use crate::control::Control;
use crate::is_default;
use crate::output::Reading;
use crate::record::RecordKey;
use crate::template::Template;
use crate::trace::Pointing;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    Open {
        address: Address,
    },
    Back,
    Forward,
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
        /// Where it joins the text that the field holds. Without this, it replaces that text.
        #[serde(default, skip_serializing_if = "is_default")]
        adds: Option<Edge>,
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
    /// Picks from a calendar. `date` fills to `YYYY-MM-DD`, and the field then shows it in `layout`, if it shows it.
    PickDate {
        target: Target,
        date: Template,
        #[serde(default, skip_serializing_if = "is_default")]
        layout: String,
    },
    /// `native` means the browser's own drag and drop, and not a page that follows the pointer.
    Drag {
        target: Target,
        onto: Box<Target>,
        native: bool,
    },
    Read {
        target: Target,
        reading: Reading,
    },
    /// Saves the page as a PDF.
    Print {
        target: Target,
    },
    /// Goes on in another tab. Rows start in tab 0, and any other is opened at `address` the first time.
    Switch {
        tab: usize,
        #[serde(default, skip_serializing_if = "is_default")]
        address: Option<Address>,
    },
    /// Something demonstrated that Mimic can't repeat. The row stops here rather than leave it out.
    Person {
        task: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    Start,
    End,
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
    /// Set when each line of a record has a control like this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<Line>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub surroundings: Surroundings,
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

impl Action {
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Open { .. }
            | Self::Switch { .. }
            | Self::Back
            | Self::Forward
            | Self::Reload
            | Self::Person { .. } => None,
            Self::Click { target }
            | Self::Point { target, .. }
            | Self::Upload { target, .. }
            | Self::Type { target, .. }
            | Self::TypeSecret { target, .. }
            | Self::Choose { target, .. }
            | Self::Tick { target, .. }
            | Self::PickDate { target, .. }
            | Self::Drag { target, .. }
            | Self::Read { target, .. }
            | Self::Print { target }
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
            | Self::Switch { address: Some(Address { path: value, .. }), .. }
            | Self::PickDate { date: value, .. }
            | Self::Type { text: value, .. }
            | Self::Upload { file: value, .. }
            | Self::Tick { state: value, .. } => std::slice::from_ref(value),
            Self::Choose { options, .. } => options,
            _ => &[],
        }
    }

    /// Where it adds to its field's own text, if it does.
    pub fn adds(&self) -> Option<Edge> {
        if let Self::Type { adds, .. } = self { *adds } else { None }
    }

    /// The page that it loads.
    pub fn address(&self) -> Option<&Address> {
        match self {
            Self::Open { address } => Some(address),
            Self::Switch { address, .. } => address.as_ref(),
            _ => None,
        }
    }

    /// Its target, and where it takes that.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let onto = if let Self::Drag { onto, .. } = self { Some(&**onto) } else { None };
        self.target().into_iter().chain(onto)
    }

    /// The inputs that it enters or looks for.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.values().iter().flat_map(Template::inputs).chain(self.targets().flat_map(Target::key_inputs))
    }

    pub(super) fn templates_mut(&mut self) -> Vec<&mut Template> {
        match self {
            Self::Drag { target, onto, .. } => target.templates_mut().chain(onto.templates_mut()).collect(),
            Self::Read { target, reading } => {
                target.templates_mut().chain([&mut reading.before, &mut reading.after]).collect()
            }
            other => {
                let (target, values) = other.parts_mut();
                values.iter_mut().chain(target.into_iter().flat_map(Target::templates_mut)).collect()
            }
        }
    }

    fn parts_mut(&mut self) -> (Option<&mut Target>, &mut [Template]) {
        match self {
            Self::Back
            | Self::Forward
            | Self::Reload
            | Self::Person { .. }
            | Self::Switch { address: None, .. } => (None, &mut []),
            Self::Open { address } | Self::Switch { address: Some(address), .. } => {
                (None, std::slice::from_mut(&mut address.path))
            }
            Self::Type { target, text: value, .. }
            | Self::PickDate { target, date: value, .. }
            | Self::Upload { target, file: value }
            | Self::Tick { target, state: value } => (Some(target), std::slice::from_mut(value)),
            Self::Choose { target, options } => (Some(target), options),
            Self::Click { target }
            | Self::Point { target, .. }
            | Self::TypeSecret { target, .. }
            | Self::Drag { target, .. }
            | Self::Read { target, .. }
            | Self::Print { target }
            | Self::Press { target, .. } => (Some(target), &mut []),
        }
    }
}

impl Target {
    /// Whether nothing in its key sets the record apart from a namesake.
    pub fn goes_by_name(&self, values: &crate::template::Values) -> bool {
        self.records.first().is_some_and(|key| !key.is_distinctive(values))
            && self.key_inputs().next().is_some()
    }

    /// Any entry of a list of such records, for going through that list.
    pub fn list_of(key: &RecordKey) -> Self {
        Self {
            control: Control { tag: key.shape.tag.clone(), ..Control::default() },
            records: vec![key.clone()],
            ..Self::default()
        }
    }

    fn templates_mut(&mut self) -> impl Iterator<Item = &mut Template> {
        let keys =
            self.records.iter_mut().flat_map(|record| &mut record.fields).map(|field| &mut field.value);
        let controls = self.alternatives.iter_mut().chain([&mut self.control]);
        keys.chain(controls.flat_map(|control| [&mut control.name, &mut control.section]))
    }

    /// The inputs that decide which record or choice this is.
    pub fn key_inputs(&self) -> impl Iterator<Item = &str> {
        let fields = self.records.iter().flat_map(|record| &record.fields);
        fields.flat_map(|field| field.value.inputs()).chain(self.control.name.inputs())
    }
}
