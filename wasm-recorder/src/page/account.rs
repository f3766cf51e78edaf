//! The words in which a page may say who is signed in: those around its way to sign out, and those of its frame.

use mimic_shared::text::tidy;
use mimic_shared::wording;
use web_sys::{Element, Node};

use super::{changes, names, page_state};
use crate::dom;

const FRAME: &str = "header,aside,[role=banner],[role=complementary]";
/// What is about the record in hand, or about other records.
const CONTENT: &str = "main,[role=main],article,dialog,[role=dialog]";
const NOT_ABOUT_ACCOUNT: &str =
    "script,style,select,textarea,time,h1,[aria-label*=breadcrumb i],[class*=breadcrumb i]";
/// The most text that the part around a sign-out control has, and the most words that are taken.
const NEAR: usize = 300;
const MOST: usize = 80;

fn gather(element: &Element, words: &mut Vec<String>) {
    if words.len() >= MOST || dom::is(element, NOT_ABOUT_ACCOUNT) || changes::is_message(element) {
        return;
    }
    if dom::is(element, "img") {
        words.push(tidy(&dom::attribute(element, "alt")));
    }
    for node in dom::child_nodes(element).filter(|node| node.node_type() == Node::TEXT_NODE) {
        words.push(tidy(&node.text_content().unwrap_or_default()));
    }
    // A number alone counts something, such as unread messages.
    words.retain(|text| text.len() <= 100 && text.contains(char::is_alphabetic));
    dom::children(element).for_each(|child| gather(&child, words));
}

/// It is often in a menu that is closed.
fn control_that(says: fn(&str) -> bool) -> Option<Element> {
    dom::all(&dom::body(), "a,button,input[type=submit],[role=menuitem]").take(2000).find(|control| {
        dom::text_length(control) < 60 && says(&control.text_content().unwrap_or_default())
            || dom::is(control, "input,[aria-label],[title]") && says(&names::name(control))
    })
}

pub fn is_for_visitors() -> bool {
    control_that(wording::only_signs_in).is_some() && control_that(wording::signs_out).is_none()
}

/// A link to the sign-in page needs no word list.
pub fn offers_sign_in(url: &str) -> bool {
    let has_way_in = page_state::link_to(url).is_some() || control_that(wording::only_signs_in).is_some();
    has_way_in && control_that(wording::signs_out).is_none()
}

fn around_sign_out() -> Option<Element> {
    let control = control_that(wording::signs_out)?;
    let is_near = |part: &Element| {
        !dom::is(part, "body")
            && !dom::has(part, "h1,main")
            && tidy(&part.text_content().unwrap_or_default()).len() <= NEAR
    };
    dom::lineage(&control).take_while(is_near).last()
}

pub fn words() -> Vec<String> {
    let frame = dom::all(&dom::body(), FRAME).filter(|part| dom::closest(part, CONTENT).is_none()).take(4);
    let mut words = Vec::new();
    around_sign_out().into_iter().chain(frame).for_each(|part| gather(&part, &mut words));
    let mut seen = std::collections::HashSet::new();
    words.retain(|text| seen.insert(text.clone()));
    words
}
