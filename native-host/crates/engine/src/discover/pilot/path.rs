//! The way that the pilot has come: each action with what followed from it. It is stored, so that a
//! discovery can be resumed, and it becomes the trace that is compiled.

use mimic_shared::protocol::browser::TabEvent;
use serde::{Deserialize, Serialize};

use super::records::Testimony;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Path {
    pub start: String,
    pub origins: Vec<String>,
    /// What the page did before the first action.
    pub idle: Vec<TabEvent>,
    pub legs: Vec<Leg>,
    pub writes: Vec<Sent>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Leg {
    /// A digest of the page that it was taken on.
    pub from: String,
    /// The search box that it typed in.
    pub search: Option<String>,
    pub events: Vec<TabEvent>,
    pub loaded: bool,
    /// The address that it ended on, if loading that gives the same page.
    pub checkpoint: Option<String>,
    /// Whether it wrote, signed in or kept a value. Such a leg is never undone or left out.
    pub is_fixed: bool,
    pub testimony: Vec<Testimony>,
    /// Whether its control was in a record of a list.
    pub picks: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sent {
    pub request: String,
    /// The control and record that sent it.
    pub by: String,
    /// The site's words, if it turned the write down.
    pub refusal: Option<String>,
    /// Its words, if they may mean that.
    pub doubt: Option<String>,
}

impl Path {
    pub fn has_picked(&self) -> bool {
        self.legs.iter().any(|leg| leg.picks)
    }

    /// The latest checkpoint with at most `legs` legs before it and no fixed one after it: their count, and its address.
    pub fn checkpoint(&self, legs: usize) -> Option<(usize, String)> {
        let first = self.legs.iter().rposition(|leg| leg.is_fixed).map_or(0, |place| place + 1);
        (first..=legs).rev().find_map(|count| {
            Some((
                count,
                if count == 0 { self.start.clone() } else { self.legs[count - 1].checkpoint.clone()? },
            ))
        })
    }

    /// Without the stretches that came back to where they began, and the searches that were made again.
    pub fn without_detours(&self) -> Vec<&Leg> {
        let mut kept: Vec<&Leg> = Vec::new();
        for leg in &self.legs {
            let is_detour = |stretch: &[&Leg]| {
                let came_back =
                    stretch[0].from == leg.from && stretch.iter().any(|other| other.from != leg.from);
                let searched = leg.search.is_some()
                    && stretch[0].search == leg.search
                    && stretch.iter().any(|other| other.loaded);
                (came_back || searched) && stretch.iter().all(|other| !other.is_fixed)
            };
            if let Some(first) = (0..kept.len()).find(|first| is_detour(&kept[*first..])) {
                kept.truncate(first);
            }
            kept.push(leg);
        }
        kept
    }

    pub fn events(&self) -> Vec<TabEvent> {
        self.idle
            .iter()
            .chain(self.without_detours().into_iter().flat_map(|leg| &leg.events))
            .cloned()
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{Leg, Path};

    /// A capital is a leg that wrote.
    fn path(pages: &str) -> Path {
        let leg = |page: char| Leg {
            from: page.to_lowercase().collect(),
            is_fixed: page.is_uppercase(),
            checkpoint: Some(format!("after {page}")),
            ..Leg::default()
        };
        Path { start: "start".to_owned(), legs: pages.chars().map(leg).collect(), ..Path::default() }
    }

    #[test]
    fn a_round_trip_is_left_out_unless_it_wrote() {
        for (taken, kept) in [("abcad", "ad"), ("abCad", "abcad"), ("aab", "aab"), ("abcbdaE", "ae")] {
            assert_eq!(
                path(taken).without_detours().iter().map(|leg| leg.from.as_str()).collect::<String>(),
                kept,
                "{taken}"
            );
        }
    }

    #[test]
    fn no_checkpoint_lies_before_a_write() {
        assert_eq!(path("ab").checkpoint(0), Some((0, "start".to_owned())));
        assert_eq!(path("aBc").checkpoint(2), Some((2, "after B".to_owned())));
        assert_eq!(path("aB").checkpoint(1), None);
    }
}
