//! How much a control resembles the one that was recorded, and whether one of several clearly does.
//!
//! The weights were fitted on half the sites of the redesigns benchmark, which scores them on the others.

use super::surroundings::Surroundings;
use crate::control::{Control, STABLE};
use crate::template::Values;
use crate::text::{overlap, words};

/// What a winner needs.
#[derive(Debug, Clone, Copy)]
pub struct Bar {
    pub threshold: f32,
    /// Over the runner-up.
    pub margin: f32,
}

pub const BAR: Bar = Bar { threshold: 0.6, margin: 0.08 };

pub type Seen<'a> = (&'a Control, &'a Surroundings);

#[expect(clippy::cast_precision_loss, reason = "these are counts of words")]
pub(super) fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// The share of three-letter runs in common, which sees "Baby" in "Babies".
fn spelling(a: &str, b: &str) -> f32 {
    let runs = |text: &str| {
        let letters: Vec<char> = format!(" {} ", words(text).join(" ")).chars().collect();
        letters.windows(3).map(|run| [run[0], run[1], run[2]]).collect::<Vec<_>>()
    };
    let (a, b) = (runs(a), runs(b));
    share(2 * a.iter().filter(|run| b.contains(run)).count().min(b.len()), a.len() + b.len())
}

/// Where a link leads, without what a site changes while it stays the same page.
pub fn destination(control: &Control) -> Vec<String> {
    let mut parts = words(control.attribute("href"));
    parts.retain(|part| !matches!(&**part, "http" | "https" | "www" | "html" | "htm" | "php" | "aspx"));
    parts
}

fn by_name(old: &Control, new: &Control, values: &Values) -> Option<f32> {
    let (was, is) = (old.name.wording(), new.name.wording());
    if old.name.is_empty() && new.name.is_empty() {
        return None;
    }
    Some(if old.same_name(new, values) { 1.0 } else { 0.8 * spelling(&was, &is) })
}

fn by_link(old: &Control, new: &Control) -> Option<f32> {
    let (was, is) = (destination(old), destination(new));
    (!was.is_empty() && !is.is_empty())
        .then(|| if was == is { 1.0 } else { 0.6 * overlap(&was.join(" "), &is.join(" ")).powi(2) })
}

fn by_attributes(old: &Control, new: &Control) -> Option<f32> {
    let hints = |control: &Control| {
        STABLE
            .iter()
            .chain(&["placeholder", "title"])
            .map(|name| control.attribute(name))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let (was, is) = (hints(old), hints(new));
    (!was.trim().is_empty() && !is.trim().is_empty())
        .then(|| if old.shared_attributes(new) > 0 { 1.0 } else { 0.7 * overlap(&was, &is) })
}

/// Nearness and likeness of size.
#[expect(clippy::cast_precision_loss, reason = "pages are far smaller than 2^24 pixels")]
fn by_area(old: &Surroundings, new: &Surroundings) -> Option<(f32, f32)> {
    let ([x, y, w, h], [nx, ny, nw, nh]) = (old.area.map(|n| n as f32), new.area.map(|n| n as f32));
    // What is far down a page moves with everything above it.
    let (across, down) =
        ((x + w / 2.0 - nx - nw / 2.0) / 2.0, (y - ny) / (1.0 + y.min(ny).max(0.0) / 1000.0));
    let ratio = |a: f32, b: f32| a.min(b) / a.max(b).max(1.0);
    (w > 0.0 && nw > 0.0)
        .then(|| (1.0 / (1.0 + (across * across + down * down).sqrt() / 150.0), ratio(w, nw) * ratio(h, nh)))
}

/// The weighted mean of the evidence that there is.
fn mean(evidence: &[(f32, Option<f32>)]) -> Option<f32> {
    let known = evidence.iter().filter_map(|(weight, value)| Some((*weight, (*value)?)));
    let (sum, weights) =
        known.fold((0.0, 0.0), |(sum, weights), (weight, value)| (sum + weight * value, weights + weight));
    (weights > 0.0).then(|| sum / weights)
}

/// One sure sign counts for more than its share, since a redesign seldom keeps them all.
fn by_meaning(old: &Control, new: &Control, values: &Values) -> Option<f32> {
    let signs = [(1.0, by_name(old, new, values)), (0.85, by_link(old, new)), (1.0, by_attributes(old, new))];
    let surest = signs.iter().filter_map(|(_, sign)| *sign).reduce(f32::max)?;
    Some(0.3 * surest + 0.7 * mean(&signs)?)
}

/// From 0 to 1. What a control means, where it stands and how it is built are multiplied, so that none makes up for
/// the lack of another: neither the same link in the footer nor the next link in the menu is the one that has gone.
pub fn score((old, was): Seen, (new, is): Seen, values: &Values) -> f32 {
    /// Keeps the order among candidates that one factor all but rules out.
    const LEAST: f32 = 0.02;
    let (nearness, size) = by_area(was, is).unzip();
    let place =
        mean(&[(1.0, nearness), (0.8, (!was.words.is_empty()).then(|| was.words.overlap(&is.words)))]);
    let build = mean(&[
        (1.0, Some(flag(old.tag == new.tag && old.attribute("type") == new.attribute("type")))),
        (1.0, (old.submits || new.submits).then(|| flag(old.submits == new.submits))),
        (0.45, size),
    ]);
    let factors = [
        (0.51, by_meaning(old, new, values).unwrap_or(0.4)),
        (0.28, place.unwrap_or_else(|| flag(old.is_in_place(new, values)))),
        (0.21, build.unwrap_or_default()),
    ];
    factors.into_iter().map(|(weight, factor)| factor.max(LEAST).powf(weight)).product()
}

/// Whether `new` could be the old control at all, and wasn't on the page already as something else.
pub fn is_newcomer((old, was): Seen, new: &Control, values: &Values) -> bool {
    old.shared_attributes(new) > 0 || !was.knew(new, old.same_name(new, values))
}

/// The place of the candidate that clears the bar, given each one's score.
pub fn winner(scored: &[(f32, &Surroundings)], bar: Bar) -> Option<usize> {
    let best = (0..scored.len()).rev().max_by(|&a, &b| scored[a].0.total_cmp(&scored[b].0))?;
    let (top, around) = scored[best];
    let mut rivals =
        scored.iter().enumerate().filter(|(place, (_, other))| *place != best && !around.coincides(other));
    (top >= bar.threshold && rivals.all(|(_, (score, _))| top - score >= bar.margin)).then_some(best)
}
