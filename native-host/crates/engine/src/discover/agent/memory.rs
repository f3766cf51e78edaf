//! What the model is reminded of. Its last pages are kept in brief, older turns as one line each, and the
//! oldest only as a summary. Notes outlast all of that.

use std::collections::BTreeMap;

use mimic_judge::route::digest;
use mimic_shared::text::clip;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const TURNS_WITH_PAGES: usize = 2;
const PAGE_CHARS: usize = 10_000;
const MOST_TURNS: usize = 12;
const MOST_NOTES: usize = 30;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub plan: Vec<String>,
    pub notes: Vec<String>,
    /// The goal, and then any sub-task of it.
    pub tasks: Vec<Task>,
    /// How often each action has been taken on each page.
    tried: BTreeMap<String, usize>,
    /// How many actions have been asked for in all.
    pub steps: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub goal: String,
    pub summary: String,
    turns: Vec<Turn>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Turn {
    #[serde(skip_serializing_if = "String::is_empty")]
    saw: String,
    did: String,
}

impl Memory {
    pub fn begin(&mut self, goal: &str) {
        self.tasks.push(Task { goal: goal.to_owned(), ..Task::default() });
    }

    pub fn task(&mut self) -> &mut Task {
        self.tasks.last_mut().expect("the goal is never taken off")
    }

    pub fn note(&mut self, note: &str) {
        let note = clip(note.trim(), 300);
        if !note.is_empty() && !self.notes.contains(&note) {
            self.notes.push(note);
        }
        self.notes.drain(..self.notes.len().saturating_sub(MOST_NOTES));
    }

    /// Whether the action has been taken twice before on that very page.
    pub fn is_repeat(&self, page: &str, action: &str) -> bool {
        self.tried.get(&digest(&format!("{page} {action}"))) >= Some(&2)
    }

    pub fn count(&mut self, page: &str, action: &str) {
        *self.tried.entry(digest(&format!("{page} {action}"))).or_default() += 1;
    }
}

/// Every line of a page, with the long ones cut so that all fit. Menus come first on a page, and facts last.
fn in_brief(lines: &[String]) -> String {
    let size = |longest: usize| lines.iter().map(|line| line.chars().count().min(longest)).sum::<usize>();
    let longest = [400, 200, 100].into_iter().find(|longest| size(*longest) <= PAGE_CHARS).unwrap_or(50);
    lines.iter().map(|line| clip(line, longest)).collect::<Vec<_>>().join("; ")
}

impl Task {
    /// `saw` are the lines of the page.
    pub fn remember(&mut self, saw: &[String], did: &str) {
        self.turns.push(Turn { saw: in_brief(saw), did: clip(did, 600) });
        self.turns.iter_mut().rev().skip(TURNS_WITH_PAGES).for_each(|turn| turn.saw.clear());
    }

    pub fn history(&self) -> Value {
        json!(self.turns)
    }

    /// The older half of the turns, once there are too many.
    pub fn overflow(&mut self) -> Vec<String> {
        let count = if self.turns.len() > MOST_TURNS { MOST_TURNS / 2 } else { 0 };
        self.turns.drain(..count).map(|turn| turn.did).collect()
    }
}
