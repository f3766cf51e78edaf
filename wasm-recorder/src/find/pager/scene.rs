//! Reads what stands around a list, from the list outward, until it has read enough.

use mimic_shared::pager::{Kind, Piece, Scene};
use mimic_shared::text::tidy;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use super::list::List;
use super::piece::{self, CONTROLS, PAGERS};
use crate::dom;
use crate::page::{describe, state};
use crate::widgets::calendar::Calendar;

/// How many elements are read on each side of the list. Beyond them, only what is called a pager is.
const BUDGET: u32 = 300;
/// These have arrows and numbers of their own.
const NO_PAGERS: &str = "script,style,svg,textarea,h1,[role=tablist],[role=menu],[role=tree],[aria-expanded],\
    [aria-roledescription=carousel],[class*=carousel i],[class*=swiper],[class*=slick-dots],[class*=slick-arrow],\
    [class*=calendar i],[class*=datepicker i],[class*=breadcrumb i],[class*=stepper i],[class*=wizard i],\
    [class*=rating i],:has(>[aria-current=step],>*>[aria-current=step])";
const STEPS: &str = "[aria-current=step],[class*=stepper i],[class*=wizard i]";
const INLINE: &str = "span,b,strong,em,i,u,small,label,font,bdi,input";

/// The scene, and the element of each of its pieces.
pub fn around(list: &List) -> (Scene, Vec<Element>) {
    let (above, below) = (Side::read(list, false), Side::read(list, true));
    let first_below = above.len();
    let (pieces, elements) = above.into_iter().chain(below).unzip();
    let address = dom::window().location().href().unwrap_or_default();
    (
        Scene {
            address,
            referrer: dom::document().referrer(),
            shown: list.shown,
            pieces,
            above: first_below,
        },
        elements,
    )
}

/// What stands above a list or below it, nearest first.
struct Side<'a> {
    list: &'a List,
    is_below: bool,
    budget: u32,
    pieces: Vec<(Piece, Element)>,
    /// The last piece is a line that more text may join.
    is_line_open: bool,
}

impl<'a> Side<'a> {
    /// The pieces in the page's order.
    fn read(list: &'a List, is_below: bool) -> Vec<(Piece, Element)> {
        let mut side = Self { list, is_below, budget: BUDGET, pieces: Vec::new(), is_line_open: false };
        // A dialog's list has nothing to do with the page behind it.
        let is_outermost =
            |element: &Element| dom::is(element, "body") || dom::is(element, describe::DIALOGS);
        let end = if is_below { &list.bottom } else { &list.top };
        for (inner, holder) in
            dom::lineage(end).take_while(|inner| !is_outermost(inner)).zip(dom::lineage(end).skip(1))
        {
            side.read_beside(&inner, &holder);
        }
        side.pieces.iter_mut().for_each(|(piece, _)| piece.text = tidy(&piece.text));
        side.pieces.retain(|(piece, _)| !matches!(piece.kind, Kind::Text) || !piece.text.is_empty());
        if !is_below {
            side.pieces.reverse();
        }
        side.pieces
    }

    fn read_beside(&mut self, inner: &Element, holder: &Element) {
        let (first, step) =
            (self.pieces.len(), if self.is_below { Node::next_sibling } else { Node::previous_sibling });
        self.is_line_open = false;
        for node in std::iter::successors(step(inner), step).take(200) {
            match node.dyn_ref::<Element>() {
                // The pager that follows another table is that table's.
                Some(other) if self.list.has_rival_in(other) => {
                    if self.is_below && dom::is(other, "table") {
                        break;
                    }
                }
                Some(other)
                    if self.budget == 0 || other.get_elements_by_tag_name("*").item(BUDGET).is_some() =>
                {
                    self.read_pager_in(other);
                }
                _ => self.read_node(&node, holder, false),
            }
        }
        if self.pieces.len() > first && dom::has(holder, STEPS) {
            self.pieces[first..].iter_mut().for_each(|(piece, _)| piece.in_form = true);
            return;
        }
        let forms = if self.pieces.len() > first { piece::forms_in(holder) } else { Vec::new() };
        for (piece, element) in self.pieces[first..].iter_mut().filter(|_| !forms.is_empty()) {
            let is_navigation = dom::closest(element, "nav,[role=navigation]").is_some();
            piece.in_form = !is_navigation && forms.contains(&dom::closest(element, "form"));
        }
    }

    fn read_pager_in(&mut self, part: &Element) {
        let pager = if dom::is(part, PAGERS) { Some(part.clone()) } else { dom::first(part, PAGERS) };
        if let Some(pager) =
            pager.filter(|pager| dom::closest(pager, "[class*=carousel i],[class*=swiper]").is_none())
        {
            self.budget += BUDGET / 3;
            self.read_element(&pager, true);
            self.budget = self.budget.saturating_sub(BUDGET / 3);
        }
    }

    fn read_node(&mut self, node: &Node, parent: &Element, in_pager: bool) {
        if let Some(element) = node.dyn_ref::<Element>() {
            self.read_element(element, in_pager);
        } else if node.node_type() == Node::TEXT_NODE {
            self.add_text(&node.text_content().unwrap_or_default(), parent, in_pager);
        }
    }

    fn read_element(&mut self, element: &Element, in_pager: bool) {
        let is_calendar = || {
            dom::is(element, "table,[role=grid]")
                && Calendar::around(element).is_some_and(|calendar| element.contains(Some(&calendar.element)))
        };
        let is_hidden = || {
            !dom::visible(element)
                && dom::style(element, "display") != "contents"
                && !dom::is(element, "slot")
        };
        if self.budget == 0
            || self.list.is_like_entry(element)
            || dom::is(element, NO_PAGERS)
            || is_hidden()
            || is_calendar()
        {
            return;
        }
        self.budget -= 1;
        let in_pager = in_pager || dom::is(element, PAGERS);
        if is_control(element) {
            self.pieces.push((piece::of(element, in_pager), element.clone()));
            self.is_line_open = false;
        } else if dom::is(element, "input:is(:not([type]),[type=text],[type=number])") {
            // The field in "Page [2] of 7" is part of the counter.
            let typed = state::text(element);
            self.add_text(if typed.parse::<u16>().is_ok() { &typed } else { "" }, element, in_pager);
        } else {
            let is_inline = dom::is(element, INLINE);
            let mut nodes: Vec<Node> = dom::child_nodes(element).collect();
            if !self.is_below {
                nodes.reverse();
            }
            self.is_line_open &= is_inline;
            for node in &nodes {
                self.read_node(node, element, in_pager);
            }
            self.is_line_open &= is_inline;
        }
    }

    fn add_text(&mut self, text: &str, parent: &Element, in_pager: bool) {
        match self.pieces.last_mut().filter(|_| self.is_line_open) {
            _ if text.trim().is_empty() => return,
            Some((line, _)) if self.is_below => line.text = format!("{} {text}", line.text),
            Some((line, _)) => line.text = format!("{text} {}", line.text),
            None => self
                .pieces
                .push((Piece { text: text.to_owned(), in_pager, ..Piece::default() }, parent.clone())),
        }
        self.is_line_open = true;
    }
}

/// Scripts make controls of plain elements, which only the pointer gives away.
fn is_control(element: &Element) -> bool {
    let is_small = || {
        element.child_element_count() <= 1
            && dom::text_length(element) < 30
            && !dom::is(element, "label,input")
            && !dom::has(element, CONTROLS)
    };
    let is_scripted = || is_small() && dom::style(element, "cursor") == "pointer";
    if dom::is(element, CONTROLS) { !dom::has(element, "a[href],button") } else { is_scripted() }
}
