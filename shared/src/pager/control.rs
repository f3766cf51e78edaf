//! Weighs single links and buttons. A plain link is not held by the request guard, so one sign is never
//! enough to press something that might be a record's, a wizard's or an act.

use super::address::{self, Lead};
use super::cue::{self, Clarity};
use super::{Direction, Finding, Reading, Way};
use crate::lexicon::{NOT_A_PAGE, PAGE};
use crate::text::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    Press,
    /// It may turn the page, so the list may go on, but it may as well do something else.
    Doubt,
}

struct Candidate {
    place: usize,
    direction: Direction,
    trust: Trust,
    clarity: Clarity,
    /// A link to a page shows that there is one. A button may just never be disabled.
    is_sign: bool,
}

pub fn toward(reading: &Reading, direction: Direction) -> Finding {
    let scene = reading.scene;
    // Of two arrows that point the same way, the outer one leads to the end.
    let order = |found: &Candidate| match (found.clarity, direction) {
        (Clarity::Partial | Clarity::Double, Direction::On) => found.place,
        (Clarity::Partial | Clarity::Double, Direction::Back) => usize::MAX - found.place,
        _ => scene.distance(found.place),
    };
    let best = (0..scene.pieces.len())
        .filter_map(|place| weigh(reading, place))
        .filter(|candidate| candidate.direction == direction)
        .min_by_key(|found| (found.trust, found.clarity, !scene.is_below(found.place), order(found)))
        .filter(|found| scene.pieces[found.place].button().is_some_and(|button| !button.disabled));
    let Some(best) = best else { return Finding::default() };
    // "Back" under a list mostly leaves it.
    let doubts = best.trust == Trust::Doubt && direction == Direction::On && !has_ended(reading, direction);
    Finding {
        way: (best.trust == Trust::Press).then_some(Way::Press(best.place)),
        sign: (best.is_sign || doubts).then(|| scene.quote(best.place)),
    }
}

pub fn belongs(reading: &Reading, place: usize) -> bool {
    weigh(reading, place).is_some_and(|found| found.trust == Trust::Press || found.clarity != Clarity::Plain)
}

/// Whether there are numbers or counters, and all say that no page lies this way.
fn has_ended(reading: &Reading, direction: Direction) -> bool {
    let run = reading.run.iter().map(|run| run.toward(direction).sign.is_some());
    let counters = reading.counters.iter().map(|counter| counter.goes_on(direction));
    run.chain(counters).reduce(|a, b| a || b) == Some(false)
}

fn weigh(reading: &Reading, place: usize) -> Option<Candidate> {
    let (scene, piece) = (reading.scene, &reading.scene.pieces[place]);
    let button = piece.button().filter(|_| piece.text.parse::<usize>().is_err())?;
    let cue = cue::of(piece);
    if cue.is_none() && !address::changes_one_number(&scene.address, &button.address) {
        return None;
    }
    let lead = lead(reading, &button.address);
    let stepping = match lead {
        Lead::Page(direction) | Lead::Step(direction) | Lead::Count(direction, _) => Some(direction),
        _ => None,
    };
    // The address knows better than the words: "Older" leads either way.
    let direction = stepping.or(cue.map(|cue| cue.direction))?;
    // A "Next" that stays when the list has ended is something else's.
    if lead == Lead::Unknown && !piece.in_pager && has_ended(reading, direction) {
        return None;
    }
    let trust = match cue {
        Some(cue) => trust_cued(reading, place, lead, cue.clarity)?,
        None if NOT_A_PAGE.is_in(piece.label()) || cue::names_act(piece.label()) => return None,
        None => trust_uncued(reading, place, lead)?,
    };
    let clarity = cue.map_or(Clarity::Partial, |cue| cue.clarity);
    let is_sign = trust == Trust::Press && stepping.is_some();
    Some(Candidate { place, direction, trust, clarity, is_sign })
}

/// A number that moves by one is a page's if a counter shows it, or the page before differed in it alone.
fn lead(reading: &Reading, link: &str) -> Lead {
    let scene = reading.scene;
    let came_by_step =
        || matches!(address::lead(&scene.referrer, &scene.address, 0), Lead::Step(_) | Lead::Count(..));
    match address::lead(&scene.address, link, scene.shown) {
        Lead::Count(direction, from)
            if came_by_step() || reading.counters.iter().any(|counter| counter.is_at_page(from)) =>
        {
            Lead::Step(direction)
        }
        lead => lead,
    }
}

fn trust_uncued(reading: &Reading, place: usize, lead: Lead) -> Option<Trust> {
    let scene = reading.scene;
    match lead {
        Lead::Page(_) if reading.vouches_for(place) || scene.is_near(place) => Some(Trust::Press),
        Lead::Step(_) if reading.vouches_for(place) => Some(Trust::Press),
        Lead::Page(_) => Some(Trust::Doubt),
        Lead::Step(_) | Lead::Count(..) if scene.is_at_foot(place) => Some(Trust::Doubt),
        _ => None,
    }
}

fn trust_cued(reading: &Reading, place: usize, lead: Lead, clarity: Clarity) -> Option<Trust> {
    let (scene, piece) = (reading.scene, &reading.scene.pieces[place]);
    let (is_vouched, posts) = (reading.vouches_for(place), piece.button()?.posts);
    let names_page = clarity == Clarity::Explicit && PAGE.is_in(piece.label());
    let is_bare = clarity <= Clarity::Plain || words(piece.label()).is_empty();
    let loads_more = clarity == Clarity::More && scene.is_below(place) && scene.is_near(place);
    let is_lists = !piece.in_form && !steps_through_other(reading, place);
    let stands_alone = is_bare && scene.is_near(place) && is_lists;
    let presses = match lead {
        Lead::Here => return None,
        Lead::Away => return (piece.in_pager && is_bare).then_some(Trust::Doubt),
        Lead::Page(_) => true,
        Lead::Paging if clarity == Clarity::Double => reading.run.is_none() && reading.counters.is_empty(),
        Lead::Paging => is_vouched || is_bare || loads_more || scene.is_at_foot(place),
        Lead::Unknown if !names_page && reading.may_turn_records(place) => false,
        Lead::Step(_) => is_vouched || names_page || scene.is_near(place),
        Lead::Count(..) | Lead::OtherPath => names_page || (piece.in_pager && is_bare),
        Lead::Unknown | Lead::Variant => is_vouched || names_page || (!posts && (loads_more || stands_alone)),
    };
    let is_unexplained = scene.is_at_foot(place) && is_lists && (is_bare || lead != Lead::OtherPath);
    if presses {
        Some(Trust::Press)
    } else {
        (is_unexplained || loads_more || (is_vouched && is_bare)).then_some(Trust::Doubt)
    }
}

/// Whether the words beside an arrow say that it moves through steps, slides or dates.
fn steps_through_other(reading: &Reading, place: usize) -> bool {
    let is_year = |word: &String| word.parse().is_ok_and(|year: u32| (1990..2100).contains(&year));
    let is_other =
        |text: &str| text.len() < 40 && (NOT_A_PAGE.is_in(text) || words(text).iter().any(is_year));
    let is_flanked = reading.scene.neighbours(place, 2).any(|other| cue::of(other).is_some());
    let is_caption =
        |piece: &&super::Piece| piece.is_text() && (is_flanked || !reading.scene.is_below(place));
    reading.scene.neighbours(place, 1).filter(is_caption).any(|piece| is_other(&piece.text))
}
