//! Finds a run of page numbers, such as "1 2 3 … 9", and the current one in it.

use super::address::{self, Lead};
use super::{Button, Direction, Finding, Kind, Scene, Way};
use crate::lexicon::{NOT_A_PAGE, PAGE};

/// A run that starts higher than this is one of years or ids.
const MAX_FIRST: usize = 1000;

#[derive(Clone, Copy)]
struct Number {
    place: usize,
    value: usize,
    is_pressable: bool,
}

pub struct Run {
    numbers: Vec<Number>,
    current: Option<usize>,
    /// It stands or is marked as a pager does, or its links say so.
    is_trusted: bool,
}

/// The numbers in the scene, with `None` for whatever interrupts them.
fn sequence(scene: &Scene) -> Vec<Option<Number>> {
    let mut sequence = Vec::new();
    for (place, piece) in scene.pieces.iter().enumerate() {
        let number = |text: &str, is_pressable| {
            let value = text.trim_matches(['[', ']', '(', ')', '|', ',', '·', ' ']).parse().ok()?;
            Some(Number { place, value, is_pressable })
        };
        let counts = |word: &&str| word.contains(char::is_alphanumeric);
        sequence.extend((place == scene.above).then_some(None));
        match &piece.kind {
            Kind::Text => {
                sequence.extend(piece.text.split(' ').filter(counts).map(|word| number(word, false)));
            }
            Kind::Button(_) if !counts(&piece.text.as_str()) => {}
            Kind::Button(button) => sequence.push(number(&piece.text, !button.disabled)),
            Kind::Select { .. } => sequence.push(None),
        }
    }
    sequence
}

pub fn find(scene: &Scene) -> Option<Run> {
    // Only a gap in the middle of a pager is left out: "1 2 3" ends before "60 rows".
    let continues = |a: &Option<Number>, b: &Option<Number>| {
        a.zip(*b).is_some_and(|(a, b)| {
            let gap_allowed = b.is_pressable && (a.is_pressable || a.value == 1);
            b.value > a.value && (b.value - a.value == 1 || gap_allowed)
        })
    };
    sequence(scene)
        .chunk_by(continues)
        .filter(|numbers| numbers.len() > 1)
        .filter_map(|numbers| Run::read(scene, numbers.iter().flatten().copied().collect()))
        .min_by_key(|run| {
            let place = run.numbers[0].place;
            (!run.is_trusted, !scene.is_below(place), scene.distance(place))
        })
}

impl Run {
    fn read(scene: &Scene, numbers: Vec<Number>) -> Option<Self> {
        let (first, last) = (*numbers.first()?, *numbers.last()?);
        let buttons: Vec<(usize, &Button, Lead)> = (numbers.iter())
            .filter_map(|number| Some((number.value, scene.pieces[number.place].button()?)))
            .map(|(value, button)| {
                (value, button, address::lead(&scene.address, &button.address, scene.shown))
            })
            .collect();
        let leads = |wanted: fn(&Lead) -> bool| buttons.iter().any(|(.., lead)| wanted(lead));
        let piece = &scene.pieces[first.place];
        let caption =
            || scene.neighbours(first.place, 1).chain([piece]).filter(|piece| piece.text.len() < 30);
        let is_called_pager = piece.in_pager
            || leads(|lead| matches!(lead, Lead::Page(_) | Lead::Paging))
            || caption().any(|piece| PAGE.is_in(piece.label()));
        let is_placed = (scene.is_near(first.place) || scene.is_near(last.place))
            && !caption().any(|piece| piece.is_text() && NOT_A_PAGE.is_in(&piece.text));
        let is_run = first.value <= MAX_FIRST
            && numbers.iter().any(|number| number.is_pressable)
            && numbers.windows(2).any(|two| two[1].value - two[0].value == 1);
        let strays = leads(|lead| *lead == Lead::Away);
        if !is_run || !(is_called_pager || (is_placed && !strays)) {
            return None;
        }
        let current = (buttons.iter().find(|(_, button, _)| button.current).map(|(value, ..)| *value))
            .or_else(|| numbers.iter().find(|number| !number.is_pressable).map(|number| number.value))
            .or_else(|| current_by_address(&buttons))
            .or_else(|| odd_one_out(&buttons));
        // Numbered buttons with a form are its steps, or a rating.
        let has_links = leads(|lead| *lead != Lead::Unknown);
        let is_trusted = !strays && (is_called_pager || !buttons.iter().any(|(_, button, _)| button.posts));
        let is_forms = piece.in_form && !has_links && !is_called_pager;
        let is_unexplained = current.is_none() && !is_called_pager && !scene.is_at_foot(first.place);
        (!is_forms && !is_unexplained).then_some(Self { numbers, current, is_trusted })
    }

    pub fn toward(&self, direction: Direction) -> Finding {
        let wanted = self.current.and_then(|current| direction.step(current));
        let way = self.numbers.iter().find(|number| Some(number.value) == wanted && number.is_pressable);
        let goes_on = match (self.current, direction) {
            (Some(current), Direction::On) => self.numbers.iter().any(|number| number.value > current),
            (Some(current), Direction::Back) => self.numbers.iter().any(|number| number.value < current),
            (None, _) => direction == Direction::On,
        };
        let shown = || self.numbers.iter().take(9).map(|number| number.value.to_string()).collect::<Vec<_>>();
        Finding {
            way: way.filter(|_| self.is_trusted).map(|number| Way::Press(number.place)),
            sign: goes_on.then(|| shown().join(" ")),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.numbers.iter().map(|number| number.place)
    }

    pub fn holds(&self, place: usize) -> bool {
        self.places().any(|own| own == place)
    }
}

fn current_by_address(buttons: &[(usize, &Button, Lead)]) -> Option<usize> {
    let is_here = |(value, _, lead): &(usize, &Button, Lead)| (*lead == Lead::Here).then_some(*value);
    let is_next = |(value, _, lead): &(usize, &Button, Lead)| {
        let leads_on = matches!(lead, Lead::Page(Direction::On) | Lead::Step(Direction::On));
        value.checked_sub(1).filter(|_| leads_on)
    };
    buttons.iter().find_map(is_here).or_else(|| buttons.iter().find_map(is_next))
}

/// The one button that is styled unlike all the others.
fn odd_one_out(buttons: &[(usize, &Button, Lead)]) -> Option<usize> {
    let alike = |markup: &str| buttons.iter().filter(|(_, button, _)| button.markup == markup).count();
    let has_norm = buttons.iter().any(|(_, button, _)| alike(&button.markup) == buttons.len() - 1);
    let odd = buttons.iter().find(|(_, button, _)| alike(&button.markup) == 1);
    odd.filter(|_| has_norm && buttons.len() > 2).map(|(value, ..)| *value)
}
