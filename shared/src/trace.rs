//! What the recorder saw around each thing that the person did.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::heal::surroundings::Surroundings;
use crate::is_default;
use crate::output::Kind;
use crate::protocol::browser::FrameAddress;
use crate::protocol::page::{Handle, State};
use crate::record::{Field, RecordKey, Shape};
use crate::workflow::Loading;

/// What a page reports when a frame takes the focus. It is a gap unless that frame reports what happened in it.
pub const UNSEEN_FRAME: &str = "work inside a frame that is closed to it";

/// Ids that a record or option carries, by where they were found, such as `a@href/2`.
pub type References = BTreeMap<String, String>;

/// Whether a reference's place is on the page as a whole, such as in its address, and not in the record.
pub fn is_of_page(place: &str) -> bool {
    place.starts_with("page")
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    Click,
    Point {
        how: Pointing,
    },
    Upload {
        name: String,
    },
    Type {
        value: String,
    },
    /// Something was typed into a secret field. What it was stays in the page.
    TypeSecret,
    Choose {
        labels: Vec<String>,
    },
    Tick {
        on: bool,
    },
    Press {
        key: String,
    },
    /// `date` is in the form `YYYY-MM-DD`, and `shown` is what the field made of it.
    PickDate {
        date: String,
        shown: String,
    },
    Drag {
        onto: Box<Sighting>,
        native: bool,
    },
    /// Something was pointed at to keep it, or copied. `before` and `after` are the rest of its line.
    Read {
        text: String,
        before: String,
        after: String,
        keep: Option<Keep>,
        entries: Option<RecordKey>,
    },
    Print,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Pointing {
    Hover,
    DoubleClick,
    RightClick,
}

/// What the person is about to point at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Keep {
    pub name: String,
    /// Guessed from the value, if it isn't given.
    pub kind: Option<Kind>,
    /// Whether it is one entry of a list that is wanted whole.
    pub all: bool,
}

/// An element as it stood just before it was acted on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Sighting {
    pub element: Handle,
    pub control: Control,
    #[serde(default)]
    pub frame: Option<FrameAddress>,
    /// The containers around it that could be a record, innermost first.
    pub items: Vec<Item>,
    /// What its dialog or page shows outside of lists and messages.
    pub context: Vec<Field>,
    pub neighbours: Vec<String>,
    #[serde(default)]
    pub surroundings: Surroundings,
    pub references: References,
    /// Fields entered earlier that still hold their values.
    pub holding: Vec<Handle>,
    /// For a button, the other fields of its form, each as the gesture that would give it its value.
    #[serde(default)]
    pub untouched: Vec<(Gesture, Sighting)>,
    /// How many fields of its form the site had filled in.
    #[serde(default)]
    pub filled: usize,
    #[serde(default)]
    pub loading: Option<Loading>,
    /// For an entry, what the field held before it.
    #[serde(default)]
    pub held: Option<Held>,
    /// For a control worded as turning a page, an entry of the list beside it.
    #[serde(default)]
    pub pages: Option<Item>,
    /// Whether it looks made to be acted on, unlike a paragraph that was clicked in passing.
    pub interactive: bool,
    #[serde(default)]
    pub in_calendar: bool,
    /// The words of the banner or dialog that it is in.
    #[serde(default)]
    pub overlay: String,
    /// Whether it belongs to a search form.
    pub searches: bool,
    /// The name of the button that Enter would press.
    pub default_button: String,
    /// The label and value of each option of a select that hasn't very many. For an option, those drawn beside it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Vec<(String, String)>,
    /// The language that the page declares there, such as `de-CH`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Held {
    pub state: State,
    /// Whether the person typed over all of it, or deleted it.
    pub replaced: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Item {
    pub shape: Shape,
    pub fields: Vec<Field>,
    pub references: References,
    /// Around a control, what that is called in the records next to this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counterparts: Vec<String>,
}

/// The page when the recording ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Snapshot {
    pub context: Vec<Field>,
    pub items: Vec<Item>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Text {
    pub text: String,
    pub tone: Tone,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    /// In a banner, toast or live region.
    Notice,
    /// It may be about something that went through all the same.
    Warning,
    Error,
    /// A complaint about a field.
    Invalid,
}
