//! The bounded actions that a model or an imported file can ask for.

use mimic_shared::protocol::outline::Seen;
use mimic_shared::protocol::page::State;
use mimic_shared::text::clip;
use mimic_shared::trace::Pointing;

#[derive(Debug, Clone, PartialEq)]
pub enum Move {
    Click,
    Point(Pointing),
    Type(String),
    /// By its name.
    Secret(String),
    Choose(String),
    Tick(bool),
    Press(String),
    Keep(String),
}

/// The messages that followed, or why the action wasn't taken.
pub type Taken = Result<Vec<String>, String>;

impl Move {
    pub fn sentence(&self, seen: &Seen) -> String {
        let control = &seen.control;
        let sentence = match self {
            Self::Click => format!("Press the {control}"),
            Self::Point(Pointing::Hover) => format!("Point at the {control}"),
            Self::Point(Pointing::DoubleClick) => format!("Double-click the {control}"),
            Self::Point(Pointing::RightClick) => format!("Right-click the {control}"),
            Self::Type(text) => format!("Type \"{}\" into the {control}", clip(text, 200)),
            Self::Secret(name) => format!("Type the secret {name} into the {control}"),
            Self::Choose(label) => format!("Choose \"{label}\" in the {control}"),
            Self::Tick(on) => format!("{} the {control}", if *on { "Tick" } else { "Untick" }),
            Self::Press(key) => format!("Press {key} in the {control}"),
            Self::Keep(name) => return format!("Keep a value as {name}"),
        };
        if seen.record.is_empty() {
            sentence
        } else {
            format!("{sentence} of \"{}\"", clip(&seen.record.join(" · "), 150))
        }
    }

    /// The same act in the terms that the control takes.
    pub fn fitted(self, seen: &Seen) -> Self {
        match (self, &seen.state) {
            (Self::Click, Some(State::Ticked(on))) => Self::Tick(!on || seen.control.role.ends_with("radio")),
            (Self::Type(text), Some(State::Chosen(_))) => Self::Choose(text),
            (other, _) => other,
        }
    }

    /// The words on what it presses, if it presses anything.
    pub fn presses(&self, seen: &Seen) -> Option<String> {
        match self {
            Self::Click | Self::Point(Pointing::DoubleClick) => Some(seen.control.label()),
            Self::Press(key) if key == "Escape" || key.starts_with("Arrow") => None,
            Self::Press(_) if seen.control.is_pressed() => Some(seen.control.label()),
            Self::Press(_) => Some(seen.default_button.clone()),
            _ => None,
        }
    }
}

/// The one option with this label or value, or else the one that begins with it and a bracket.
pub(super) fn option(seen: &Seen, wanted: &str) -> Result<String, String> {
    let fits = |(label, value): &(String, String)| {
        [label == wanted, value == wanted, label.starts_with(&format!("{wanted} ("))]
    };
    let fitting = (0..3)
        .map(|rank| seen.options.iter().filter(|option| fits(option)[rank]).collect::<Vec<_>>())
        .find(|fitting| !fitting.is_empty());
    match fitting.as_deref() {
        Some([(label, _)]) => Ok(label.clone()),
        _ => Err(format!("The {} has no single option \"{wanted}\".", seen.control)),
    }
}
