//! Finds the stretches of a demonstration that do the same thing again with other values, and keeps one of each.

use std::ops::Range;

use mimic_shared::text::without_digits;
use mimic_shared::trace::Gesture;
use mimic_shared::wording;
use mimic_shared::workflow::{Each, Line};

use super::timeline::{Deed, Moment, Repeat};

/// The places of the moments that give values, turn by turn.
pub type Turns = Vec<Vec<usize>>;

/// What the moment enters or picks.
pub fn value(moment: &Moment) -> Option<String> {
    match moment.gesture()? {
        Gesture::Type { value } | Gesture::Upload { name: value } | Gesture::PickDate { date: value, .. } => {
            Some(value.clone())
        }
        Gesture::Choose { labels } => labels.first().cloned(),
        Gesture::Click | Gesture::Point { .. } | Gesture::Tick { .. } => Some(moment.wording()),
        _ => None,
    }
}

pub struct RepeatFinder<'a> {
    pub moments: &'a [Moment],
    /// For each moment, the value of the sheet that names its control or its record.
    pub picks: Vec<Option<String>>,
}

impl RepeatFinder<'_> {
    /// Whether two moments are the same but for their values, and for the numbers of their lines.
    fn alike(&self, a: usize, b: usize) -> bool {
        let (Deed::Gesture(gesture, one), Deed::Gesture(again, other)) =
            (&self.moments[a].deed, &self.moments[b].deed)
        else {
            return false;
        };
        let (one, other) = (&one.control, &other.control);
        let same = |own: &str, other: &str| without_digits(own) == without_digits(other);
        std::mem::discriminant(gesture) == std::mem::discriminant(again)
            && (&one.tag, &one.role) == (&other.tag, &other.role)
            && same(one.attribute("name"), other.attribute("name"))
            && ((self.picks[a].is_some() && self.picks[b].is_some()) || one.is_on_a_line_like(other))
    }

    pub fn value(&self, at: usize) -> Option<String> {
        self.picks[at].clone().or_else(|| value(&self.moments[at]))
    }

    pub fn givers(&self) -> Vec<usize> {
        (0..self.moments.len())
            .filter(|at| {
                self.moments[*at].repeat.is_none()
                    && (self.picks[*at].is_some() || self.moments[*at].enters())
            })
            .collect()
    }

    /// Every stretch that comes twice or more running, longest first.
    pub fn repetitions(&self) -> Vec<Turns> {
        let givers = self.givers();
        let mut found: Vec<Turns> = Vec::new();
        for start in 0..givers.len() {
            for period in 1..=(givers.len() - start) / 2 {
                let turns = givers[start..].chunks_exact(period);
                let repeats = |turn: &&[usize]| {
                    turn.iter().zip(&givers[start..]).all(|(again, first)| self.alike(*first, *again))
                };
                let turns: Turns = turns.take_while(repeats).map(<[usize]>::to_vec).collect();
                found.extend((turns.len() > 1).then_some(turns));
            }
        }
        found.sort_by_key(|turns| (std::cmp::Reverse(turns.len() * turns[0].len()), turns[0].len()));
        found
    }

    /// The moments with the first turn marked as repeated, and the others left out.
    pub fn fold(&self, turns: &Turns, each: &Each) -> Vec<Moment> {
        let spans: Vec<Range<usize>> = turns.iter().map(|turn| turn[0]..turn[turn.len() - 1] + 1).collect();
        let (first, last) = (spans[0].clone(), spans[spans.len() - 1].clone());
        let gaps: Vec<Range<usize>> = spans.windows(2).map(|pair| pair[0].end..pair[1].start).collect();
        let gap = gaps.iter().max_by_key(|gap| gap.len()).cloned().unwrap_or_default();
        // What stands between two turns opens the second, closes the first, or only leads from one to the other.
        let adds = |at: &usize| {
            self.moments[*at].presses()
                && wording::adds(&self.moments[*at].wording())
                && !self.moments[*at].effects.loads_page()
        };
        let opening = if gaps.is_empty() {
            (0..first.start).rev().take(1).filter(adds).count()
        } else {
            (0..first.start).rev().zip(gap.clone().rev()).take_while(|(a, b)| self.alike(*a, *b)).count()
        };
        let inner = gap.start..gap.end - opening.min(gap.len());
        let closing =
            (last.end..self.moments.len()).zip(inner.clone()).take_while(|(a, b)| self.alike(*a, *b)).count();
        let grows = gaps.iter().all(|other| other.len() == gap.len())
            && (gap.clone().chain(first.start - opening..first.start))
                .any(|at| self.line(at, &gap).is_none());
        let later = first.end..last.end;
        let mark = |at: usize, between: bool| {
            let line = self
                .line(at, &later)
                .or_else(|| (gaps.is_empty() && self.moments[at].enters()).then(|| self.place(at)));
            let line = line
                .filter(|_| *each == Each::Line)
                .map(|place| if grows { Line::Last } else { Line::At(place) });
            Moment { repeat: Some(Repeat { each: each.clone(), line, between }), ..self.moments[at].clone() }
        };
        let turn = (first.start - opening..first.end).map(|at| mark(at, false));
        let link = inner.clone().map(|at| mark(at, at >= inner.start + closing));
        let before = self.moments[..first.start - opening].iter().cloned();
        before.chain(turn).chain(link).chain(self.moments[last.end + closing..].iter().cloned()).collect()
    }

    fn place(&self, at: usize) -> usize {
        self.moments[at].sighting().and_then(|sighting| sighting.control.twin).map_or(0, |(place, _)| place)
    }

    /// The control's place among those of the other lines, if each line has its own.
    fn line(&self, at: usize, later: &Range<usize>) -> Option<usize> {
        let own = self.moments[at].sighting().filter(|_| self.picks[at].is_none())?;
        let mut again = (later.start..self.moments.len())
            .filter(|other| self.alike(at, *other))
            .filter_map(|other| self.moments[other].sighting());
        let is_another = again.any(|other| {
            let (one, two) = (&own.control, &other.control);
            other.element != own.element
                && (two.twin.is_some()
                    || one.name != two.name
                    || one.section != two.section
                    || one.attribute("name") != two.attribute("name"))
        });
        is_another.then(|| self.place(at))
    }
}
