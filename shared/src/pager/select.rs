//! Finds a select whose options are pages, as "1, 2, 3" or as "1–25, 26–50".

use super::counter::figures;
use super::{Direction, Finding, Kind, Scene, Way};
use crate::lexicon::{NOT_A_PAGE, PAGE, PAGE_SIZE};

pub struct Pages<'a> {
    pub place: usize,
    options: &'a [String],
    chosen: usize,
    /// Something other than its numbers says that they are pages. A quantity has the same options.
    is_trusted: bool,
}

/// The first and last number that an option stands for.
fn span(option: &str) -> Option<(usize, usize)> {
    match &figures(option)[..] {
        [first, last, ..] if first.starts_range() => Some((first.value, last.value)),
        [only, ..] => Some((only.value, only.value)),
        [] => None,
    }
}

/// Whether the options start at 1, and each starts where the one before ended.
pub fn counts_up(options: &[String]) -> bool {
    let follow = |end: usize, option: &String| {
        span(option).filter(|(first, _)| first.checked_sub(1) == Some(end)).map(|(_, last)| last)
    };
    options.len() > 1 && options.iter().try_fold(0, follow).is_some()
}

pub fn find(scene: &Scene) -> Option<Pages<'_>> {
    let read = |place: usize| {
        let piece = &scene.pieces[place];
        let Kind::Select { options, chosen } = &piece.kind else { return None };
        if !counts_up(options) {
            return None;
        }
        let captions = || scene.neighbours(place, 1).filter(|piece| piece.is_text()).map(|piece| &piece.text);
        let said = || [&piece.name, &options[0]].into_iter().chain(captions());
        let gives_last = |text: &String| figures(text).last().is_some_and(|last| last.value == options.len());
        let holds_page_of = |size| scene.shown == size || (scene.shown < size && chosen + 1 == options.len());
        let is_trusted = piece.in_pager
            || said().any(|text| PAGE.is_in(text) && !PAGE_SIZE.is_in(text))
            || (scene.is_near(place) && said().any(gives_last))
            || span(&options[0]).is_some_and(|(_, size)| size > 1 && holds_page_of(size));
        let may_be = scene.is_at_foot(place) && !piece.in_form;
        let counts_other = [&piece.name, &options[0]].iter().any(|text| NOT_A_PAGE.is_in(text));
        ((is_trusted || may_be) && !counts_other).then_some(Pages {
            place,
            options,
            chosen: *chosen,
            is_trusted,
        })
    };
    scene.outward().filter_map(read).min_by_key(|pages| !pages.is_trusted)
}

impl Pages<'_> {
    pub fn toward(&self, direction: Direction) -> Finding {
        let option = direction.step(self.chosen).and_then(|next| self.options.get(next));
        Finding {
            way: option.filter(|_| self.is_trusted).map(|option| Way::Choose(self.place, option.clone())),
            sign: option.cloned(),
        }
    }
}
