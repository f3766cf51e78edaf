//! Which record: exact matching of a row's values with the fields that a page shows. Nothing here is fuzzy
//! about a value. The only judgement is about *where* on a changed page a value is to be read.

use serde::{Deserialize, Serialize};

use crate::is_default;
use crate::number::Number;
use crate::template::{Part, Template, Values};
use crate::text::{has_digit, is_email, overlap, same_label, tidy};

/// The slot of the crumb that names the page.
pub const BREADCRUMB: &str = "breadcrumb";

/// A line of visible text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Field {
    pub text: String,
    /// Its column header or label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: String,
    /// Where it stands in its container, as a path of tags and classes.
    pub slot: String,
    /// Whether it is only an inline piece of a longer line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: bool,
    /// Whether it is a heading, or its container's first line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: bool,
}

/// The kind of element that holds one record.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub tag: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub classes: Vec<String>,
    /// Whether it is one of a list, and not a part of the page that stands alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub listed: bool,
}

/// The fields that say which row, card or option is meant.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct RecordKey {
    pub shape: Shape,
    pub fields: Vec<KeyField>,
    /// The labels of the record's other fields. The key is never read from one of those.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_labels: Vec<String>,
    /// How many lines the demonstrated record had.
    pub lines: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct KeyField {
    pub value: Template,
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: String,
    pub slot: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: bool,
}

impl KeyField {
    pub fn at(field: &Field, value: Template) -> Self {
        Self {
            value,
            label: field.label.clone(),
            slot: field.slot.clone(),
            part: field.part,
            title: field.title,
        }
    }

    /// The fields that stand where this one stood: under its label, or else in its slot.
    pub fn place<'a>(&self, fields: &'a [Field]) -> Vec<&'a Field> {
        let fields = fields.iter().filter(|field| self.part || !field.part);
        if self.label.is_empty() {
            return fields.filter(|field| field.slot == self.slot && field.label.is_empty()).collect();
        }
        let labelled: Vec<&Field> = fields.filter(|field| same_label(&field.label, &self.label)).collect();
        let in_slot: Vec<&Field> = labelled.iter().copied().filter(|field| field.slot == self.slot).collect();
        if in_slot.is_empty() { labelled } else { in_slot }
    }

    /// Whether a key that was the page's heading now stands where only the record's own can: in the one field that is
    /// named for its column, or at the end of the breadcrumb. A `heading` that could be another record's takes both.
    fn has_left_heading(&self, heading: Option<&Field>, context: &[Field], values: &Values) -> bool {
        let shows = |field: &&Field| self.is_shown_by(field, values);
        let is_own_field = |field: &&Field| {
            !field.part && self.value.inputs().any(|column| overlap(column, &field.label) >= 0.6)
        };
        let own: Vec<&Field> = context.iter().filter(is_own_field).collect();
        let in_field = !own.is_empty() && own.iter().all(shows);
        let in_crumb = context.iter().filter(shows).any(|field| field.slot == BREADCRUMB);
        let is_id = |heading: &Field| has_digit(&heading.text) || is_email(&heading.text);
        self.title
            && match heading {
                Some(heading) => !is_id(heading) && self.value.wording().is_empty() && in_field && in_crumb,
                None => in_field || in_crumb,
            }
    }

    /// Whether `field` is this value, with the demonstrated wording around it or with none.
    fn is_shown_by(&self, field: &Field, values: &Values) -> bool {
        let bare: Template =
            self.value.parts().iter().filter(|p| matches!(p, Part::Input { .. })).cloned().collect();
        self.value.matches_wording(&field.text, values)
            && (self.value.is_bound() || self.value.matches(&field.text, values))
            || (bare.as_input().is_some() && bare.matches(&field.text, values))
    }
}

/// The kind of a value: `INV-100` and `INV-7` are both `a-0`.
pub fn pattern(text: &str) -> String {
    if is_email(text) {
        return "@".to_owned();
    }
    let class = |c: char| {
        if c.is_ascii_digit() {
            '0'
        } else if c.is_alphabetic() {
            'a'
        } else {
            c
        }
    };
    let mut classes: Vec<char> = text.chars().map(class).collect();
    classes.dedup();
    classes.into_iter().collect()
}

impl RecordKey {
    /// Whether a container that shows `fields` is this row's record.
    ///
    /// A value is read from its demonstrated place whenever the container has that place, so a row that
    /// mentions the name elsewhere is no match. Where the layout has changed, at least one value must stand
    /// where only the record's own could: in its title, under a reworded label, or as its only id of that kind.
    pub fn matches(&self, fields: &[Field], values: &Values) -> bool {
        let mut anchored = false;
        for key in &self.fields {
            if key.value.inputs().any(|input| values.get(input).is_none_or(|cell| cell.trim().is_empty())) {
                // A blank cell matches a blank field, and proves nothing.
                if key.place(fields).is_empty() {
                    continue;
                }
                return false;
            }
            let place = key.place(fields);
            if !place.is_empty() {
                if !place.iter().any(|field| key.is_shown_by(field, values)) {
                    return false;
                }
                anchored = true;
                continue;
            }
            let is_other =
                |field: &Field| self.other_labels.iter().any(|label| same_label(label, &field.label));
            let elsewhere =
                |field: &&Field| !field.part && !is_other(field) && key.is_shown_by(field, values);
            let found: Vec<&Field> = fields.iter().filter(elsewhere).collect();
            if found.is_empty() {
                return false;
            }
            let reworded = |field: &Field| {
                let mut names = key.value.inputs().chain([key.label.as_str()]);
                !is_other(field) && names.any(|name| overlap(&field.label, name) >= 0.5)
            };
            anchored |= found.iter().any(|field| {
                let id_like = has_digit(&field.text) || is_email(&field.text);
                let alike =
                    fields.iter().filter(|other| !other.part && pattern(&other.text) == pattern(&field.text));
                // "Full name" and "Referrer name" both resemble "Name", so together they prove nothing.
                let rivals = fields.iter().any(|other| other.label != field.label && reworded(other));
                field.title || (reworded(field) && !rivals) || (id_like && alike.count() == 1)
            });
        }
        anchored
    }

    /// Whether a container that shows `fields` is laid out as the demonstrated one was.
    pub fn is_laid_out_in(&self, fields: &[Field]) -> bool {
        self.fields.iter().any(|key| !key.place(fields).is_empty())
    }

    /// Whether the key holds something that namesakes don't share, such as an id or an e-mail address.
    pub fn is_distinctive(&self, values: &Values) -> bool {
        let cells =
            self.fields.iter().flat_map(|field| field.value.inputs()).filter_map(|input| values.get(input));
        cells.into_iter().any(|cell| is_email(cell) || (has_digit(cell) && !cell.contains(' ')))
    }

    /// The key in words, such as `Name is "Jane Doe" and Company is "Acme"`.
    pub fn describe(&self, values: &Values) -> String {
        let clause = |field: &KeyField| {
            let inputs: Vec<String> = field
                .value
                .inputs()
                .map(|input| format!("{input} is \"{}\"", values.get(input).map_or("", String::as_str)))
                .collect();
            if inputs.is_empty() { format!("it shows \"{}\"", field.value) } else { inputs.join(" and ") }
        };
        self.fields.iter().map(clause).collect::<Vec<_>>().join(" and ")
    }
}

/// Checks that a page or dialog, which shows `context`, is about this row's record. Every input and fixed
/// text must be shown, and no place that showed one may show something else. The error is what stands there
/// instead.
pub fn confirm_identity(
    identity: &[KeyField],
    context: &[Field],
    values: &Values,
) -> Result<(), Option<String>> {
    let mut confirmed: Vec<&str> = Vec::new();
    let mut instead = None;
    for key in identity {
        let blank = |input| values.get(input).is_none_or(|cell| cell.trim().is_empty());
        if key.value.is_bound() && key.value.inputs().all(blank) {
            confirmed.extend(key.value.inputs());
            continue;
        }
        let place = key.place(context);
        let shown = |field: &&Field| key.is_shown_by(field, values);
        let rival = place.iter().find(|field| key.value.fits(&field.text));
        let moved = |field: &&Field| {
            let worded = !key.value.wording().is_empty() && key.value.matches_wording(&field.text, values);
            (worded || field.title || overlap(&field.label, &key.label) > 0.0 || !key.title)
                && (key.part || !field.part)
                && shown(field)
        };
        if place.iter().any(shown)
            || (rival.is_none() && context.iter().any(|field| moved(&field)))
            || key.has_left_heading(rival.copied(), context, values)
        {
            confirmed.extend(key.value.inputs());
        } else if !key.value.is_bound() {
            return Err(place.first().map(|field| field.text.clone()));
        } else if let Some(rival) = rival {
            if key.title || !key.label.is_empty() {
                return Err(Some(rival.text.clone()));
            }
            instead.get_or_insert(rival.text.clone());
        } else if let Some(field) = place.first() {
            instead.get_or_insert(field.text.clone());
        }
    }
    let all = identity.iter().flat_map(|key| key.value.inputs()).all(|input| confirmed.contains(&input));
    if all { Ok(()) } else { Err(instead) }
}

/// Whether a page shows a saved value as its record's own: where it stood, or with that place gone under no other label.
pub fn page_shows_saved(key: &KeyField, page: &[Field], values: &Values) -> bool {
    let place = key.place(page);
    let is_own = |field: &&Field| {
        if place.is_empty() {
            field.label.is_empty() || key.label.is_empty() || overlap(&field.label, &key.label) > 0.0
        } else {
            place.contains(field)
        }
    };
    shows_saved(key, &page.iter().filter(is_own).cloned().collect::<Vec<_>>(), values)
}

/// Whether the `fields` of one record show a saved value. A long one may be cut short with an ellipsis.
pub fn shows_saved(key: &KeyField, fields: &[Field], values: &Values) -> bool {
    let Ok(typed) = key.value.fill(values) else { return false };
    let whole = tidy(&typed);
    if key.value.inputs().any(|input| values.get(input).is_none_or(|cell| cell.trim().is_empty()))
        && key.value.as_input().is_some()
    {
        return true;
    }
    let cut = |text: &str| {
        let start = text.strip_suffix('…').or_else(|| text.strip_suffix("...")).map(str::trim_end);
        start.is_some_and(|start| start.chars().count() >= 20 && whole.starts_with(start))
    };
    // A site stores `010` and `1,000` as numbers, and writes them its own way.
    let number =
        |text: &str| Number::parse(text, '.').or_else(|| Number::parse(text.trim_start_matches('0'), '.'));
    let is_same_number =
        |text: &str| number(&whole).is_some_and(|saved| Some(saved) == Number::parse(text, '.'));
    let place = key.place(fields);
    let anywhere = key.label.is_empty() || place.is_empty();
    let own = || fields.iter().filter(|field| anywhere || place.contains(field));
    own().any(|field| {
        is_same_number(&field.text)
            || field.text == whole
            || key.value.matches_wording(&field.text, values)
            || cut(&field.text)
    }) || shows_lines(&typed, own())
}

/// A page shows each line of a longer text as a field of its own.
fn shows_lines<'a>(text: &str, fields: impl Iterator<Item = &'a Field>) -> bool {
    let lines: Vec<String> = text.lines().map(tidy).filter(|line| !line.is_empty()).collect();
    let shown: Vec<&str> = fields.filter(|field| !field.part).map(|field| field.text.as_str()).collect();
    lines.len() > 1 && shown.windows(lines.len()).any(|run| run == lines)
}
