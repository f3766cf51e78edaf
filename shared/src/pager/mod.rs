//! Decides, from what stands around a list, whether the list goes on and how to get there.
//!
//! Structure is asked first: a run of page numbers, a select of pages, a counter, an address that steps on.
//! Words and arrows say which way a control points, and how much more it takes to trust it.

mod address;
mod control;
mod counter;
mod cue;
mod numbers;
mod select;
#[cfg(test)]
mod tests;

use counter::Counter;

use crate::text::clip;

/// How many pieces may stand between a list and something that only its place ties to the list.
const NEAR: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Back,
    On,
}

impl Direction {
    fn between(from: usize, to: usize) -> Self {
        if to > from { Self::On } else { Self::Back }
    }

    fn step(self, from: usize) -> Option<usize> {
        match self {
            Self::Back => from.checked_sub(1),
            Self::On => from.checked_add(1),
        }
    }
}

/// A list, and what stands before and after it.
#[derive(Debug, Default)]
pub struct Scene {
    pub address: String,
    /// The page that led to this one.
    pub referrer: String,
    /// How many entries the list shows.
    pub shown: usize,
    /// In the page's order, without the list's own entries.
    pub pieces: Vec<Piece>,
    /// How many of the pieces stand above the list.
    pub above: usize,
}

/// A line of text, or a control.
#[derive(Debug, Default, Clone)]
pub struct Piece {
    pub kind: Kind,
    /// What it shows.
    pub text: String,
    /// What it is called, where that is something else.
    pub name: String,
    /// The page's markup calls what holds it a pager.
    pub in_pager: bool,
    /// It stands with the fields of a form, whose own "Next" it may be.
    pub in_form: bool,
}

#[derive(Debug, Default, Clone)]
pub enum Kind {
    #[default]
    Text,
    Button(Button),
    Select {
        options: Vec<String>,
        chosen: usize,
    },
}

/// A link, or anything else that is pressed.
#[derive(Debug, Default, Clone)]
pub struct Button {
    /// Where a link leads, in full.
    pub address: String,
    pub rel: String,
    /// Its classes, and the names of its icons.
    pub markup: String,
    pub disabled: bool,
    pub current: bool,
    /// It sends a form by POST.
    pub posts: bool,
}

/// A way to the neighbouring page, by the piece's place in the scene.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Way {
    Press(usize),
    Choose(usize, String),
}

/// What one part of a pager says about a direction.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Finding {
    pub way: Option<Way>,
    /// What on the page shows that the list goes on.
    pub sign: Option<String>,
}

impl Piece {
    fn button(&self) -> Option<&Button> {
        if let Kind::Button(button) = &self.kind { Some(button) } else { None }
    }

    fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text)
    }

    fn label(&self) -> &str {
        if self.name.is_empty() { &self.text } else { &self.name }
    }

    /// Whether the piece is worth a look at its surroundings, when a person has used it.
    pub fn may_turn_page(&self, address: &str) -> bool {
        match &self.kind {
            Kind::Text => false,
            Kind::Select { options, .. } => select::counts_up(options),
            Kind::Button(button) => {
                self.in_pager
                    || self.text.is_empty()
                    || self.text.parse::<usize>().is_ok()
                    || cue::of(self).is_some()
                    || address::changes_one_number(address, &button.address)
            }
        }
    }
}

impl Scene {
    fn is_below(&self, place: usize) -> bool {
        place >= self.above
    }

    /// How many pieces stand between this one and the list.
    fn distance(&self, place: usize) -> usize {
        if self.is_below(place) { place - self.above } else { self.above - 1 - place }
    }

    fn is_near(&self, place: usize) -> bool {
        self.distance(place) < NEAR
    }

    /// Whether the piece stands where a pager is looked for first.
    fn is_at_foot(&self, place: usize) -> bool {
        self.is_below(place) && self.distance(place) < 4
    }

    /// The pieces at most `reach` away, on the same side of the list.
    fn neighbours(&self, place: usize, reach: usize) -> impl Iterator<Item = &Piece> {
        (place.saturating_sub(reach)..=place + reach)
            .filter(move |other| *other != place && self.is_below(*other) == self.is_below(place))
            .filter_map(|other| self.pieces.get(other))
    }

    /// Every place, from the list downward and then from the list upward.
    fn outward(&self) -> impl Iterator<Item = usize> + use<> {
        (self.above..self.pieces.len()).chain((0..self.above).rev())
    }

    fn quote(&self, place: usize) -> String {
        clip(self.pieces[place].label(), 80)
    }
}

/// The parts of a list's pager.
pub struct Reading<'a> {
    scene: &'a Scene,
    run: Option<numbers::Run>,
    select: Option<select::Pages<'a>>,
    counters: Vec<Counter>,
}

impl<'a> Reading<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        Self { scene, run: numbers::find(scene), select: select::find(scene), counters: counter::find(scene) }
    }

    pub fn toward(&self, direction: Direction) -> Finding {
        let counted = self.counters.iter().find(|counter| counter.goes_on(direction));
        let findings = [
            self.run.as_ref().map(|run| run.toward(direction)),
            Some(control::toward(self, direction)),
            self.select.as_ref().map(|select| select.toward(direction)),
            counted.map(|counter| Finding {
                way: counter
                    .arrow(self.scene, direction)
                    .filter(|place| !self.may_turn_records(*place))
                    .map(Way::Press),
                sign: Some(self.scene.quote(counter.place)),
            }),
        ];
        let all = || findings.iter().flatten();
        Finding {
            way: all().find_map(|finding| finding.way.clone()),
            // A counter is the easiest for a person to find on the page.
            sign: all().rev().find_map(|finding| finding.sign.clone()),
        }
    }

    /// How many entries the list says that it has.
    pub fn total(&self) -> Option<usize> {
        self.counters.iter().find_map(Counter::total).or_else(|| counter::claimed_total(self.scene))
    }

    /// Whether using the piece would show another part of the list.
    pub fn turns_page(&self, place: usize) -> bool {
        let is_arrow = |direction| {
            self.counters.iter().any(|counter| counter.arrow(self.scene, direction) == Some(place))
        };
        self.run.as_ref().is_some_and(|run| run.holds(place))
            || self.select.as_ref().is_some_and(|select| select.place == place)
            || control::belongs(self, place)
            || is_arrow(Direction::On)
            || is_arrow(Direction::Back)
    }

    /// Above a form, "‹ 3 / 80 ›" leads to the next record, whose lines would pass for more of this one's.
    fn may_turn_records(&self, place: usize) -> bool {
        let counts_entries = self.counters.iter().any(|counter| counter.total().is_some());
        self.scene.pieces[place].in_form
            && !self.scene.is_below(place)
            && self.run.is_none()
            && !counts_entries
    }

    /// Whether the piece stands with page numbers or a counter.
    fn vouches_for(&self, place: usize) -> bool {
        let is_beside = |other: usize| {
            other.abs_diff(place) <= 3 && self.scene.is_below(other) == self.scene.is_below(place)
        };
        self.scene.pieces[place].in_pager
            || self.counters.iter().any(|counter| is_beside(counter.place))
            || self.run.as_ref().is_some_and(|run| run.places().any(is_beside))
    }
}
