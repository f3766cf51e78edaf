//! Where a control stood, and among what.

use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::is_default;
use crate::text::words;

const DIGITS: usize = 5;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Surroundings {
    /// Left, top, width and height on the page, in CSS pixels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub area: [i32; 4],
    /// The words around it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub words: Digests,
    /// The page's other controls of its kind.
    #[serde(default, skip_serializing_if = "is_default")]
    pub others: Digests,
    /// How many controls of its kind its form or group has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub peers: usize,
}

/// A set of texts as 20-bit digests, so that a workflow holds nothing of what a page said about a record.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
pub struct Digests(String);

fn digest(text: &str) -> String {
    let hash = crate::text::digest(text);
    format!("{:05x}", (hash ^ (hash >> 20)) & 0xf_ffff)
}

impl FromIterator<String> for Digests {
    fn from_iter<I: IntoIterator<Item = String>>(texts: I) -> Self {
        let mut all = Self::default();
        for text in texts {
            if !all.has(&text) {
                all.0.push_str(&digest(&text));
            }
        }
        all
    }
}

impl Digests {
    fn each(&self) -> std::slice::Chunks<'_, u8> {
        self.0.as_bytes().chunks(DIGITS)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, text: &str) -> bool {
        let wanted = digest(text);
        self.each().any(|own| own == wanted.as_bytes())
    }

    /// The share that two sets have in common, from 0 to 1.
    pub fn overlap(&self, other: &Self) -> f32 {
        let common = self.each().filter(|own| other.each().any(|theirs| theirs == *own)).count();
        super::score::share(2 * common, self.each().len() + other.each().len())
    }
}

/// How another control of the page is remembered. A namesake is told by its section.
pub fn mention(name: &str, namesake_in: Option<&str>) -> String {
    let name = words(name).concat();
    namesake_in.map_or_else(|| name.clone(), |section| format!("{name} {}", words(section).concat()))
}

impl Surroundings {
    /// The first words of `text` that aren't the control's own.
    pub fn words_of(text: &str, name: &str) -> Digests {
        let own = words(name);
        words(text).into_iter().take(40).filter(|word| !own.contains(word)).collect()
    }

    /// Whether `other` was on the page already, as something else.
    pub fn knew(&self, other: &Control, is_namesake: bool) -> bool {
        !other.name.is_empty()
            && self
                .others
                .has(&mention(&other.name.to_string(), is_namesake.then_some(&*other.section.to_string())))
    }

    /// Whether two controls are drawn one inside the other, as a link is in its list item.
    pub fn coincides(&self, other: &Self) -> bool {
        let ([x, y, w, h], [ox, oy, ow, oh]) = (self.area.map(i64::from), other.area.map(i64::from));
        let (across, down) = ((x + w).min(ox + ow) - x.max(ox), (y + h).min(oy + oh) - y.max(oy));
        across > 0 && down > 0 && across * down >= (w * h).min(ow * oh) / 5 * 4
    }
}
