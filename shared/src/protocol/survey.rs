//! What a page says when a step can't go on.

use serde::{Deserialize, Serialize};

use super::page::{Found, Handle};
use crate::heal::surroundings::Surroundings;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Survey {
    /// The likeliest first.
    pub candidates: Vec<Candidate>,
    /// Closed menus, tabs and sections, the likeliest first.
    pub openers: Vec<Found>,
    pub obstacle: Option<Obstacle>,
    /// Whether a picture of the page could show a secret.
    pub shows_secret: bool,
    /// Whether the page lacks the key by which it should name the row's record.
    #[serde(default)]
    pub lacks_record: bool,
    /// Whether the page offers to sign in, and not to sign out.
    #[serde(default)]
    pub is_for_visitors: bool,
}

/// A control inside the row's record that could be the missing one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Candidate {
    pub found: Found,
    pub surroundings: Surroundings,
    /// What to press next to bring it into view, if it is hidden.
    pub behind: Option<Found>,
    /// Whether it is the one new control that sends its form.
    pub sole_submit: bool,
    /// Whether it is in the form that the row has been filling in.
    pub beside_entries: bool,
}

/// A banner over the page, or a notice in its place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Obstacle {
    pub text: String,
    pub buttons: Vec<Found>,
    pub covers: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Loan {
    /// Marks a control.
    Highlight { handle: Handle },
    /// The next click points at a control, and doesn't reach the page.
    Point,
    /// What the person does is reported, as in a recording.
    Show,
    /// The page is the person's own.
    Whole,
    /// Nobody has it, but what follows from Mimic's own input is reported as in a recording.
    Driven,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Pointed {
    Control(Box<Candidate>),
    /// Why it can't be the target.
    Unfit(String),
}

/// What the window shows, so that the host can say what a picture of it must hide.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct VisibleText {
    pub width: f64,
    /// In the order of the page.
    pub pieces: Vec<Piece>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Piece {
    /// Absent for what is secret, or can't be read.
    pub text: Option<String>,
    pub label: String,
    /// Left, top, width and height.
    pub area: [f64; 4],
}
