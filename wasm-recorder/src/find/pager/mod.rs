//! Finds the way to the rest of a long list. What counts as a pager is decided in [`mimic_shared::pager`].

mod list;
mod piece;
mod scene;
mod scroll;

use std::rc::Rc;

use mimic_shared::pager::{self, Direction, Reading};
use mimic_shared::protocol::list::{Pager, Way};
use mimic_shared::trace::Item;
use mimic_shared::workflow::Target;
use web_sys::Element;

use crate::dom::{self, handles};
use crate::page::{items, repetition};
use list::List;

/// Something that changes whenever the list does.
pub fn list(target: &Target) -> String {
    List::of(target).map(|list| list.mark).unwrap_or_default()
}

/// The length that the list claims for itself, as in "1–20 of 57".
pub fn total(target: &Target) -> usize {
    List::of(target).and_then(|list| Reading::of(&scene::around(&list).0).total()).unwrap_or_default()
}

/// `None` if nothing suggests that the list has more than it shows.
pub async fn find(target: &Target, forward: bool) -> Option<Pager> {
    let list = List::of(target)?;
    let (scene, elements) = scene::around(&list);
    let reading = Reading::of(&scene);
    let finding = reading.toward(if forward { Direction::On } else { Direction::Back });
    let is_later_page = forward && reading.toward(Direction::Back).sign.is_some();
    let handle = |place: usize| handles::of(&elements[place], Rc::default());
    let way = match finding.way {
        Some(pager::Way::Press(place)) => Some(Way::Press(handle(place))),
        Some(pager::Way::Choose(place, option)) => Some(Way::Choose(handle(place), option)),
        None => scroll::scroll(target, &list, forward).await.then_some(Way::Scrolled),
    };
    let has_news = way.is_some() || finding.sign.is_some() || is_later_page;
    has_news.then_some(Pager { way, sign: finding.sign, is_later_page, list: list.mark })
}

/// An entry of the list whose page the control turns, if it turns one.
pub fn turned_by(control: &Element) -> Option<Item> {
    let address = dom::window().location().href().unwrap_or_default();
    let piece = piece::of(control, dom::closest(control, piece::PAGERS).is_some());
    let stands_with_count = || {
        let is_short = |bar: &Element| dom::text_length(bar) < 100 && !dom::is(bar, repetition::ENTRIES);
        control
            .parent_element()
            .filter(is_short)
            .is_some_and(|bar| mimic_shared::text::has_digit(&dom::text(&bar)))
    };
    if !(piece.may_turn_page(&address) || stands_with_count()) {
        return None;
    }
    let list = List::beside(control)?;
    let (scene, elements) = scene::around(&list);
    let place = elements.iter().rposition(|element| element == control)?;
    Reading::of(&scene).turns_page(place).then(|| items::item(&list.bottom))
}
