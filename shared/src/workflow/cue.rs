//! A command of another tool's recording. It names its element by selectors and says nothing of a record, so
//! it is played only once, under supervision, to learn the real steps.

use serde::{Deserialize, Serialize};

use super::Address;
use crate::template::Template;
use crate::trace::Pointing;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Cue {
    /// The command in its own tool's words.
    pub says: String,
    pub act: Cued,
    /// Alternatives. With none it is about the focused element.
    pub locators: Vec<Locator>,
    /// The path and query of the page that it led to, if the recording says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub led_to: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Cued {
    Open(Address),
    Click,
    Point(Pointing),
    /// Gives a field its text, or a select the option with this value.
    Enter(Template),
    Secret(String),
    Choose(Template),
    Tick(bool),
    Press(String),
    /// Keeps the element's text under this name.
    Keep(String),
    /// Waits for the element, or for these words.
    Await,
    Shows(Template),
    /// Mimic can't play it, and the task may not be the same without it.
    Unsupported,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Locator {
    Css(Vec<Template>),
    Xpath(Template),
    Named { name: Template, role: String },
    Text(Template),
}

impl Cue {
    pub(super) fn templates_mut(&mut self) -> Vec<&mut Template> {
        let mut all = match &mut self.act {
            Cued::Open(Address { path: text, .. })
            | Cued::Enter(text)
            | Cued::Choose(text)
            | Cued::Shows(text) => vec![text],
            _ => Vec::new(),
        };
        for locator in &mut self.locators {
            match locator {
                Locator::Css(chain) => all.extend(chain),
                Locator::Xpath(text) | Locator::Named { name: text, .. } | Locator::Text(text) => {
                    all.push(text);
                }
            }
        }
        all
    }
}
