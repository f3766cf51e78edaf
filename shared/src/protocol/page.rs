//! What the host asks of the content script, and what the content script sees. Everything that comes back
//! is data about that page: none of it can start a run, read a secret or name a file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use super::list::{Entry, Match, Pager, Table};
use super::outline::{Outline, Query, Seen};
pub use super::page_event::{PageEvent, Pressed};
use super::survey::{Loan, Pointed, Survey, VisibleText};
use crate::control::Control;
use crate::near::Near;
use crate::number::Number;
use crate::record::{KeyField, RecordKey};
use crate::run::Need;
use crate::template::Values;
use crate::text::tidy;
use crate::trace::{Keep, Pointing, References, Snapshot};
use crate::workflow::{Check, Edge, Fingerprint, Statement, Target};

/// An element that the page has found. It means nothing to the next document.
pub type Handle = u32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PageRequest {
    /// → `look`. Answers at once; the host does the waiting.
    Look { target: Box<Target>, identity: Vec<KeyField>, values: Values },
    /// → `done`, as soon as the page has changed at or after `since`, or after `ms`.
    Wait { since: f64, ms: u32 },
    /// → `aim`. Checks the element, its record and the values entered, then lets through only input that
    /// lands on it while all of that still holds.
    Aim { handle: Handle, purpose: Purpose, entered: Vec<Entered>, writes: bool },
    /// → `landing`: what became of the input since `aim`.
    Landing,
    /// → `done`. Acts on the element that was aimed at with DOM events.
    Perform { act: Act },
    /// → `state`
    Read { handle: Handle },
    /// → `filling`, of the element's form.
    Filled { handle: Handle },
    /// → `state`, of what the last `look` found.
    ReadFound,
    /// → `aim`, for a step that doesn't write, at what the last `look` found.
    AimFound { purpose: Purpose },
    /// → `pager`: how the list near `target` leads on or back.
    Pager { target: Box<Target>, forward: bool },
    /// → `list`: something that changes whenever the list near `target` does.
    List { target: Box<Target> },
    /// → `matches`: for each of `rows`, the outermost records that have its key.
    Matches { target: Box<Target>, rows: Vec<Values> },
    /// → `count`: how many entries the list near `target` says that it has, or 0.
    Total { target: Box<Target> },
    /// → `count`: how many times the page shows the saved record.
    Check { check: Box<Check>, values: Values },
    /// → `entries`: what the entries of the list at `handle` show in the key's one field.
    Entries { handle: Handle, key: RecordKey },
    /// → `table`: the page's largest table or list.
    Table,
    /// → `calendar`: what to press next for this date, in the calendar nearest to `handle`.
    Calendar { handle: Handle, date: String },
    /// → `count`: whether the page shows these words.
    Says { text: String },
    /// → `done`. While there is one, the next click points at a value and doesn't reach the page.
    Keep { keep: Option<Keep> },
    /// → `survey`: what could stand in for the target, hide it, or be in the way of `covered`.
    Survey { target: Box<Target>, identity: Vec<KeyField>, values: Values, covered: Option<Handle> },
    /// → `done`. Lends the page to the person who is asked for help, or takes it back.
    Lend { loan: Option<Loan> },
    /// → `pointed`: what the person has pointed at since the last time, as a stand-in for the target.
    Pointed { target: Box<Target>, identity: Vec<KeyField>, values: Values },
    /// → `near`: the records that are nearly the target's missing one.
    Near { target: Box<Target>, values: Values },
    /// → `count`: whether the page has the target's control, for any record. It is outlined until the next request of this kind.
    Highlight { target: Box<Target> },
    /// → `stated`: for each, the page's own words if it says that.
    States { statements: Vec<Statement>, values: Values },
    /// → `barrier`: what the page wants that only a person can give.
    Barrier,
    /// → `outline`: this part of it, from 0.
    Outline { part: usize },
    /// → `selected`: what the first query with exactly one match finds. With `as_value` it is that very element, and not its control.
    Select { queries: Vec<Query>, as_value: bool },
    /// → `done`. Reports a gesture that Mimic is about to make, as a person's is reported in a recording.
    Witness { handle: Handle, gesture: OwnGesture },
    /// → `visible_text`
    VisibleText,
    /// → `area`: where the window shows the element and its label, once that is scrolled into view.
    Area { handle: Handle },
    /// → `account`: the words in which the page may say who is signed in.
    Account,
    /// → `count`: whether the page offers to sign in, by its words or a link to `url`, and not to sign out.
    OffersSignIn { url: String },
    /// → `page_status`
    PageStatus,
    /// → `page_state`. `first` is the control that a row would begin with.
    PageState { first: Option<Handle> },
    /// → `link`: one that is on show, and leads to this address.
    LinkTo { url: String },
    /// → `done`. Forgets the last row, and reports the page's messages as a new document would.
    BeginRow,
    /// → `snapshot`
    Snapshot,
}

/// The [gestures](crate::trace::Gesture) that Mimic makes itself. Reading the others would add to every page's load.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum OwnGesture {
    Click,
    Point(Pointing),
    Type(String),
    TypeSecret,
    Choose(Vec<String>),
    Tick(bool),
    Press(String),
    Keep(Keep),
}

impl PageRequest {
    pub fn look(target: &Target, identity: &[KeyField], values: &Values) -> Self {
        Self::Look { target: Box::new(target.clone()), identity: identity.to_vec(), values: values.clone() }
    }

    pub fn wait(since: f64, limit: std::time::Duration) -> Self {
        Self::Wait { since, ms: limit.as_millis().try_into().unwrap_or(u32::MAX) }
    }

    /// The same question, once it is known what was found.
    pub fn about(self, handle: Handle) -> Self {
        match self {
            Self::ReadFound => Self::Read { handle },
            Self::AimFound { purpose } => Self::Aim { handle, purpose, entered: Vec::new(), writes: false },
            other => other,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Click,
    Point(Pointing),
    Drag,
    /// The control may be hidden, as a file field often is.
    Upload,
    /// Focuses the field and selects what it holds.
    Type,
    /// The same, for a text that comes key by key.
    Spell,
    /// Focuses the field and puts the caret at that edge of what it holds.
    Add(Edge),
    /// Focuses the element.
    Press,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Click,
    Point {
        how: Pointing,
    },
    Upload {
        name: String,
        kind: String,
        base64: String,
    },
    Type {
        text: String,
    },
    Choose {
        labels: Vec<String>,
    },
    Press {
        key: String,
    },
    /// Types key by key, for a field that takes nothing else.
    Spell {
        text: String,
    },
    Drag {
        to: (f64, f64),
        native: bool,
    },
    Blur,
}

/// A value that must still be in its field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Entered {
    pub handle: Handle,
    pub state: State,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum State {
    Text(String),
    Ticked(bool),
    Chosen(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PageReply {
    Done,
    /// `at` is for the next `wait`; `busy` means that the page is still loading or shows a spinner.
    Look {
        look: Look,
        at: f64,
        busy: bool,
    },
    Aim(Aim),
    Landing(Landing),
    /// `state` is absent when the element has left the page. `options` are a select's labels and values.
    State {
        state: Option<State>,
        options: Vec<(String, String)>,
        references: References,
        /// For a field that takes a secret, the site that it is on.
        #[serde(default)]
        secret_on: Option<String>,
    },
    Stated(Vec<Option<String>>),
    Barrier(Option<Need>),
    VisibleText(VisibleText),
    /// Left, top, width and height.
    Area(Option<[f64; 4]>),
    Account(Vec<String>),
    Outline(Outline),
    Selected(Option<Box<Seen>>),
    Pager(Option<Pager>),
    List(String),
    Matches(Vec<Vec<Match>>),
    Count {
        count: usize,
        at: f64,
    },
    Filling(Filling),
    Entries(Vec<Entry>),
    Table(Option<Table>),
    Calendar(Option<CalendarMove>),
    PageStatus(PageStatus),
    PageState(PageState),
    Link(Option<Handle>),
    Survey(Survey),
    Near(Vec<Near>),

    Pointed(Option<Pointed>),
    Snapshot(Snapshot),
}

impl PageReply {
    /// Whether the host would carry on as it had planned, so that the questions it sent along may be answered.
    pub fn is_as_planned(&self) -> bool {
        match self {
            Self::Landing(landing) => *landing == Landing::Arrived,
            Self::Look { look, busy, .. } => matches!(look, Look::Found(_)) && !busy,
            Self::Pager(pager) => pager.is_none(),
            _ => true,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Look {
    Found(Box<Found>),
    /// `record` is a place in the target's records, or their count when the control's own name is the key.
    RecordMissing {
        record: usize,
    },
    RecordAmbiguous {
        record: usize,
        count: usize,
    },
    /// `shows` is what the page has where the record's key should be.
    WrongRecord {
        shows: Option<String>,
    },
    /// `changed` is a control that kept a stable attribute or its name but not both.
    ControlMissing {
        changed: Option<Box<Found>>,

        /// What to point at, in case the control is drawn only under the pointer.
        #[serde(default)]
        hover: Option<Handle>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Found {
    pub handle: Handle,
    pub control: Control,
    pub score: f32,
    pub references: References,
    /// Tells this record from a namesake when a list is paged through.
    pub record_text: String,
    /// The innermost record around it.
    #[serde(default)]
    pub record: Option<Handle>,
    /// Whether it is in a part of the page that calls itself busy.
    #[serde(default)]
    pub loading: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    Ready {
        x: f64,
        y: f64,
    },
    /// The element left the page or its record changed. Look again.
    Stale,
    Blocked {
        why: Hindrance,
    },
    /// `entered` is a place in the request's list.
    ValueChanged {
        entered: usize,
        now: Option<State>,
    },
}

/// Why a control can't be used just now. It reads on from the control's name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Hindrance {
    Disabled,
    /// With the words on what covers it, which may be none.
    Covered(String),
    Inert,
    SendsFromOtherTab,
}

impl std::fmt::Display for Hindrance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Disabled => "is disabled",
            Self::Covered(text) if !text.is_empty() => return write!(f, "is covered by \"{text}\""),
            Self::Covered(_) => "is covered by something else on the page",
            Self::Inert => "can't be reached behind what is open on the page",
            Self::SendsFromOtherTab => "would send its form from another tab, where Mimic can't check it",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Landing {
    Arrived,
    /// The page moved, so the input was kept from it.
    Cancelled,
    /// The button went down on the control, which was gone or covered before it came up. It may have acted.
    Pressed,
    Nothing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct CalendarMove {
    pub handle: Handle,
    /// The month on show, or nothing when `handle` is the day itself.
    pub leaves: Option<String>,
}

/// What the site has put into a form.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Filling {
    /// How many of its fields have a value, and whether any of those is a text field.
    pub count: usize,
    pub has_text: bool,
    /// How many notices and errors the page shows.
    pub messages: usize,
    /// The page's fields that Mimic hasn't entered.
    pub fields: BTreeMap<String, Fingerprint>,
}

/// Digests of all that a row could leave behind in a page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct PageState {
    /// What its fields hold, but for search boxes.
    pub fields: u32,
    /// What is pressed, selected or open.
    pub marks: u32,
    pub hidden_fields: u32,
    /// Where the first control leads, if it is a link or belongs to a form.
    pub destination: Option<u32>,
}

/// The page at a glance.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct PageStatus {
    pub url: String,
    pub asks_to_sign_in: bool,
    /// Whether the element last aimed at has gone, or a field entered before it was emptied.
    pub cleared: bool,
    pub busy: bool,
    /// Whether nothing has changed since the last click.
    #[serde(default)]
    pub unanswered: bool,
    /// Whether a notice has a button that does more than close it, such as Undo.
    #[serde(default)]
    pub offers_undo: bool,
    pub at: f64,
}

impl Purpose {
    pub fn typing(adds: Option<Edge>) -> Self {
        adds.map_or(Self::Type, Self::Add)
    }
}

impl State {
    /// As a sheet would have it.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Ticked(is_on) => if *is_on { "yes" } else { "no" }.to_owned(),
            Self::Chosen(labels) => labels.join("; "),
        }
    }

    /// Whether it is a text with nothing in it, as an empty mask or an amount of 0.00 is.
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if !text.contains(|c: char| c.is_alphanumeric() && c != '0'))
    }

    /// Whether a field that was given this value still holds it. A page may trim it, change its case or
    /// write a number its own way once the field is left.
    pub fn survives_as(&self, now: &Self) -> bool {
        let (Self::Text(given), Self::Text(now)) = (self, now) else { return self == now };
        let same_number =
            |point| Number::parse(given, point).is_some_and(|n| Some(n) == Number::parse(now, point));
        tidy(given).to_lowercase() == tidy(now).to_lowercase() || same_number('.')
    }
}
