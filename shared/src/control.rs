//! Which control: describing one, knowing it again, and ranking stand-ins when it is gone.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::heal::meaning::{Kinship, adds_act, kinship};
use crate::heal::score::score;
use crate::heal::surroundings::Surroundings;
use crate::template::{Template, Values};
use crate::text::{same_label, without_digits};
use crate::workflow::Target;
use crate::{is_default, wording};

/// Input types whose value is picked and not typed.
pub const PICKERS: [&str; 7] = ["date", "time", "datetime-local", "month", "week", "color", "range"];

/// The roles of what is no control: text that is read, and a list or region.
pub const VALUE: &str = "value";
pub const AREA: &str = "area";

/// No page's own attribute. It marks a field that shows its text, and that Mimic treats as a secret one.
pub const CONCEALED: &str = "mimic-concealed";

/// No page's own attribute either. It holds a cell's column, or the words that stand by a field which has no name.
pub const CAPTION: &str = "mimic-caption";
/// "true" or "false", for a control that opens and closes something.
pub const EXPANDED: &str = "aria-expanded";
/// Attributes that a site's developers choose and rarely change.
pub const STABLE: [&str; 6] = ["data-testid", "data-test", "data-qa", "data-cy", "id", "name"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Control {
    pub tag: String,
    /// The ARIA role, explicit or implied. Empty for a plain element.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: String,
    /// The accessible name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Template,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub classes: Vec<String>,
    /// The title of the enclosing fieldset, form, dialog or section.
    #[serde(default, skip_serializing_if = "is_default")]
    pub section: Template,
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_dialog: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_shadow: bool,
    /// Whether it submits a form.
    #[serde(default, skip_serializing_if = "is_default")]
    pub submits: bool,
    /// Its place among controls that nothing else tells it from, and how many of those there are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub twin: Option<(usize, usize)>,
}

/// Controls of one kind can stand in for each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Press,
    Text,
    Select,
    Tick,
    Plain,
}

impl Control {
    pub fn is_concealed(&self) -> bool {
        self.attributes.contains_key(CONCEALED)
    }

    /// Whether it is a field for a one-time code.
    pub fn asks_code(&self) -> bool {
        self.attribute("autocomplete") == "one-time-code" || crate::wording::asks_code(&self.label())
    }

    pub fn kind(&self) -> Kind {
        match self.role.as_str() {
            _ if self.tag == "select" => Kind::Select,
            "textbox" | "searchbox" | "spinbutton" | "slider" => Kind::Text,
            "combobox" if matches!(self.tag.as_str(), "input" | "textarea") => Kind::Text,
            "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio" => Kind::Tick,
            "button" | "link" | "tab" | "menuitem" | "option" | "combobox" | "treeitem" => Kind::Press,
            _ => Kind::Plain,
        }
    }

    /// Whether `other` is used the same way. A list may give its role only to the entry that has the focus.
    fn is_of_kind(&self, other: &Self) -> bool {
        let is_built_alike =
            self.tag == other.tag && !self.classes.is_empty() && self.classes == other.classes;
        self.kind() == other.kind() || (self.is_pressed() && other.is_pressed() && is_built_alike)
    }

    /// Whether this control was pressed to open something, which `found` has open already.
    pub fn finds_open(&self, found: &Self) -> bool {
        self.is_closed() && found.attribute(EXPANDED) == "true"
    }

    pub fn is_closed(&self) -> bool {
        self.attribute(EXPANDED) == "false"
    }

    pub fn is_pressed(&self) -> bool {
        matches!(self.kind(), Kind::Press | Kind::Plain)
    }

    /// Whether it is one of several values, and not a field that takes one.
    pub fn is_option(&self) -> bool {
        self.role.ends_with("radio")
            || self.role == "option"
            || (self.kind() == Kind::Tick
                && !matches!(self.attribute("value"), "" | "on" | "1" | "true" | "yes"))
    }

    pub fn is_spot(&self) -> bool {
        matches!(self.role.as_str(), VALUE | AREA)
    }

    /// Whether `other` is this control on any line of a record: the same but for its numbers.
    pub fn is_on_a_line_like(&self, other: &Self) -> bool {
        let same = |own: &str, other: &str| without_digits(own) == without_digits(other);
        self.kind() == other.kind()
            && same(&self.name.wording(), &other.name.wording())
            && same(&self.section.wording(), &other.section.wording())
            && (self.attribute("name").is_empty() || same(self.attribute("name"), other.attribute("name")))
    }

    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    /// What a person would call it.
    pub fn label(&self) -> String {
        let name = self.name.to_string();
        // An icon's own words often repeat those beside it.
        let halves = name
            .split_at_checked(name.len() / 2)
            .filter(|(first, rest)| rest.strip_prefix(' ') == Some(first));
        let name = halves.map_or(&*name, |(first, _)| first);
        let fallbacks = [
            name,
            self.attribute(CAPTION),
            self.attribute("placeholder"),
            self.attribute("name"),
            self.attribute("id"),
        ];
        fallbacks.into_iter().find(|label| !label.is_empty()).unwrap_or_default().to_owned()
    }

    /// How many stable attributes the two share. Radio buttons share a `name`, so theirs counts with its value.
    pub fn shared_attributes(&self, other: &Self) -> usize {
        let same =
            |name: &str| !self.attribute(name).is_empty() && self.attribute(name) == other.attribute(name);
        let grouped = self.kind() == Kind::Tick && !self.attribute("value").is_empty();
        STABLE.iter().filter(|name| same(name) && (**name != "name" || !grouped || same("value"))).count()
    }

    /// Whether `other` is called the same.
    pub fn same_name(&self, other: &Self, values: &Values) -> bool {
        let name = other.name.as_text().unwrap_or_default();
        match self.name.as_text() {
            Some(own) if own.chars().any(char::is_alphanumeric) => same_label(own, name),
            _ => self.name.matches_wording(name, values),
        }
    }

    /// Whether `other` is in the same part of the page.
    pub fn is_in_place(&self, other: &Self, values: &Values) -> bool {
        self.in_dialog == other.in_dialog
            && self.section.matches_wording(other.section.as_text().unwrap_or_default(), values)
    }

    /// How much `other` resembles this control, from 0 to 1, leaving aside where they stand.
    pub fn likeness(&self, other: &Self, values: &Values) -> f32 {
        let unknown = Surroundings::default();
        score((self, &unknown), (other, &unknown), values)
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match (self.kind(), self.role.as_str()) {
            (Kind::Text, _) => "field",
            (Kind::Select, _) | (_, "combobox") => "list",
            (_, "") => "item",
            (_, role) => role,
        };
        match self.label().as_str() {
            "" => write!(f, "unnamed {noun}"),
            label => write!(f, "{noun} \"{label}\""),
        }
    }
}

/// What the controls in scope amount to. Numbers are places among them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Identified {
    Same(usize),
    /// Kept its name or a stable attribute but not both, and still means the same.
    Changed(usize),
    /// This many carry the name, and nothing tells them apart.
    Several(usize),
    Missing,
}

/// The first rung of healing: stable attributes, then role and accessible name.
pub fn identify(target: &Target, present: &[Control], values: &Values) -> Identified {
    let mut best = Identified::Missing;
    for wanted in std::iter::once(&target.control).chain(&target.alternatives) {
        match (identify_as(wanted, target, present, values), best) {
            (same @ Identified::Same(_), _) => return same,
            (other, Identified::Missing) => best = other,
            _ => {}
        }
    }
    best
}

fn identify_as(wanted: &Control, target: &Target, present: &[Control], values: &Values) -> Identified {
    let of_kind = || (0..present.len()).filter(|&i| wanted.is_of_kind(&present[i]));
    let shares = |i: usize| wanted.shared_attributes(&present[i]);
    let in_place = |i: usize| wanted.is_in_place(&present[i], values);
    let same_target = |i: usize| present[i].attribute("href") == wanted.attribute("href");

    let mut named: Vec<usize> = of_kind().filter(|&i| wanted.same_name(&present[i], values)).collect();
    // Among choices that the row names, only their group may tell two apart: anything else is a guess.
    let bound = wanted.name.is_bound();
    let caption = wanted.attribute(CAPTION);
    let has_caption = |i: usize| same_label(caption, present[i].attribute(CAPTION));
    let tests: [&dyn Fn(usize) -> usize; 6] = [
        &|i| usize::from(!caption.is_empty() && has_caption(i)),
        &shares,
        &|i| usize::from(in_place(i)),
        &|i| {
            usize::from(
                present[i].tag == wanted.tag
                    && (present[i].role == wanted.role || present[i].kind() != wanted.kind()),
            )
        },
        &|i| usize::from(!bound && same_target(i)),
        &|i| usize::from((!bound || !target.records.is_empty()) && present[i].classes == wanted.classes),
    ];
    for test in tests {
        if named.len() < 2 {
            break;
        }
        let best = named.iter().map(|&i| test(i)).max();
        named.retain(|&i| Some(test(i)) == best);
    }
    // A link that is repeated leads to the same place whichever one is followed.
    if wanted.role == "link"
        && named.iter().all(|&i| present[i].attribute("href").len() > 1 && present[i] == present[named[0]])
    {
        named.truncate(1);
    }
    if let Some((place, count)) = wanted.twin
        && !bound
        && count == named.len()
        && place < count
    {
        named = vec![named[place]];
    }

    let is_called_otherwise =
        |i: usize| !caption.is_empty() && !present[i].attribute(CAPTION).is_empty() && !has_caption(i);
    let unnamed_stranger =
        |i: usize| wanted.name.is_empty() && (present[i].classes != wanted.classes || is_called_otherwise(i));
    let nameless = !bound && wanted.name.wording().is_empty();
    match *named {
        // A name that is all the record's own text says nothing, so the control must be where it was.
        [i] if nameless && !wanted.name.is_empty() => {
            let is_as_it_was = in_place(i)
                && present[i].tag == wanted.tag
                && present[i].classes.first() == wanted.classes.first();
            return if is_as_it_was { Identified::Same(i) } else { Identified::Missing };
        }
        [i] if !target.records.is_empty() && wanted.twin.is_none() && !nameless => {
            return Identified::Same(i);
        }
        // One of several that were alike may be the wrong one of them.
        [i] if wanted.twin.is_some() && !bound && shares(i) == 0 && !in_place(i) => {
            return Identified::Missing;
        }
        [i] if shares(i) > 0 || (in_place(i) && !unnamed_stranger(i)) => return Identified::Same(i),
        _ => {}
    }

    let renamed: Vec<usize> =
        of_kind().filter(|&i| shares(i) > 0 && may_replace(target, &present[i])).collect();
    match (named.as_slice(), renamed.as_slice()) {
        (_, &[i]) if !named.contains(&i) => Identified::Changed(i),
        (&[i], _) if bound => Identified::Same(i),
        (&[i], _) if !wanted.name.is_empty() && !was_neighbour(target, &present[i]) => Identified::Changed(i),
        ([_, _, ..], _) => Identified::Several(named.len()),
        _ => Identified::Missing,
    }
}

fn was_neighbour(target: &Target, other: &Control) -> bool {
    let name = other.name.wording();
    !name.is_empty() && target.neighbours.iter().any(|neighbour| same_label(neighbour, &name))
}

/// The gate that every repair passes, whoever proposes it.
pub fn may_replace(target: &Target, other: &Control) -> bool {
    let wanted = &target.control;
    let same_kind = wanted.kind() == other.kind() || (wanted.is_pressed() && other.is_pressed());
    // A choice that the row names is part of the key.
    let is_key = wanted.name.is_bound() && (target.records.is_empty() || wanted.name.wording().is_empty());
    let secret = |control: &Control| control.attribute("type") == "password";
    let (old, new) = (wanted.name.wording(), other.name.wording());
    let contrary =
        |old: &Template, new: &Template| kinship(&old.wording(), &new.wording()) == Kinship::Contrary;
    same_kind
        && !contrary(&wanted.name, &other.name)
        && (wanted.is_pressed() || !contrary(&wanted.section, &other.section))
        && !is_key
        && secret(wanted) == secret(other)
        && !was_neighbour(target, other)
        && (matches!(wanted.kind(), Kind::Text | Kind::Select) || !wording::conflicts(&old, &new))
        && !(wanted.is_pressed() && adds_act(&old, &new))
}
