//! A page as it is shown to a model, and the ways to name an element that no step describes yet.

use serde::{Deserialize, Serialize};

use super::page::{Handle, State};
use crate::control::Control;

/// One part of the page, or of the dialog that covers it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Outline {
    pub title: String,
    /// Of the window, in CSS pixels.
    pub width: f64,
    pub lines: Vec<OutlineLine>,
    pub has_more: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum OutlineLine {
    Text(String),
    Control(Box<Seen>),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Seen {
    pub handle: Handle,
    pub control: Control,
    pub state: Option<State>,
    /// Such as `disabled` and `expanded`.
    pub marks: Vec<String>,
    /// A select's labels and values.
    pub options: Vec<(String, String)>,
    /// The lines of the row or card that it is in, and the list that holds that.
    pub record: Vec<String>,
    pub list: Option<Handle>,
    /// The lines of that record which stand under a heading, each after it.
    pub cells: Vec<(String, String)>,
    pub is_secret: bool,
    pub searches: bool,
    /// The name of the button that Enter would press.
    pub default_button: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Query {
    /// Each selector is looked for inside what the one before it found.
    Css(Vec<String>),
    Xpath(String),
    /// An empty role stands for any.
    Named {
        name: String,
        role: String,
    },
    /// The innermost element with all of this text.
    Text(String),
    Point(f64, f64),
    Focused,
}

impl Outline {
    pub fn controls(&self) -> impl Iterator<Item = &Seen> {
        self.lines
            .iter()
            .filter_map(|line| if let OutlineLine::Control(seen) = line { Some(&**seen) } else { None })
    }
}

impl Seen {
    /// Every text that came from the page.
    pub fn clean(&mut self, clean: &impl Fn(&mut String)) {
        for template in [&mut self.control.name, &mut self.control.section] {
            let mut text = template.to_string();
            clean(&mut text);
            *template = text.as_str().into();
        }
        self.record
            .iter_mut()
            .chain(self.control.attributes.values_mut())
            .chain(self.options.iter_mut().map(|(label, _)| label))
            .chain(self.cells.iter_mut().flat_map(|(label, text)| [label, text]))
            .for_each(clean);
        if let Some(State::Text(text)) = &mut self.state {
            clean(text);
        }
    }
}
