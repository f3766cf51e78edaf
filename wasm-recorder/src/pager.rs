//! Finds the way to the rest of a long list.

use std::rc::Rc;

use mimic_shared::protocol::page::Pager;
use mimic_shared::text::words;
use mimic_shared::workflow::Target;
use web_sys::Element;

use crate::{context, describe, dom, handles, items, lists, name, records, watch};

const REDRAW_MS: f64 = 1500.0;
/// Less room than this beyond a list holds no entry.
const PADDING: i32 = 16;

/// The first and last entries of the list that `target` would be in, and something that changes with it.
fn ends(target: &Target) -> Option<(Element, Element, String)> {
    let body = dom::body();
    let of_shape = |selector: &str| -> Vec<Element> {
        let controls = describe::selector(&target.control);
        dom::all(&body, selector)
            .filter(|item| {
                (dom::is(item, &controls) || dom::has(item, &controls))
                    && dom::visible(item)
                    && dom::closest(item, "nav,aside,thead").is_none()
            })
            .collect()
    };
    let mut entries = of_shape(&records::selector(&target.records.first()?.shape));
    if entries.is_empty() {
        entries = of_shape(items::ENTRIES);
    }
    lists::top_to_bottom(&mut entries);
    let (top, bottom) = (entries.first()?, entries.last()?);
    let list = format!("{} {} {}", entries.len(), dom::text(top), dom::text(bottom));
    Some((top.clone(), bottom.clone(), list))
}

pub fn list(target: &Target) -> String {
    ends(target).map(|(.., list)| list).unwrap_or_default()
}

/// The length that the list claims for itself, as in "1–20 of 57".
pub fn total(target: &Target) -> usize {
    let Some((_, bottom, _)) = ends(target) else { return 0 };
    let claim = |line: Element| {
        let said = words(&dom::text(&line).replace(',', ""));
        let number = |word: &String| word.parse::<usize>().ok();
        said.windows(3)
            .find_map(|run| number(&run[0]).and(number(&run[2])).filter(|_| run[1] == "of"))
            .filter(|_| dom::visible(&line) && !said.iter().any(|word| word == "page"))
    };
    let beside = |holder: Element| {
        dom::all(&holder, "p,span,div,small,caption")
            .take(3000)
            .filter(|line| {
                dom::text_length(line) < 60
                    && dom::closest(line, items::ENTRIES).is_none()
                    && bottom.parent_element().is_none_or(|list| !list.contains(Some(line)))
            })
            .find_map(claim)
    };
    dom::lineage(&bottom).skip(1).take(3).find_map(beside).unwrap_or_default()
}

pub async fn find(target: &Target, forward: bool) -> Option<Pager> {
    let (top, bottom, list) = ends(target)?;
    let (top, bottom) = (&top, &bottom);
    // The nearest one, so that a form's own "Next" further out is not taken for it.
    let around = dom::lineage(bottom).skip(1).take(6);
    if let Some(control) = around.into_iter().find_map(|holder| turner(&holder, forward)) {
        return Some(Pager { handle: Some(handles::of(&control, Rc::default())), list });
    }
    let scrolls = |element: &Element| {
        element.scroll_height() > element.client_height() + 4
            && (dom::is(element, "html")
                || matches!(dom::style(element, "overflow-y").as_str(), "auto" | "scroll")
                || is_virtual(element))
    };
    let scroller = dom::lineage(bottom).find(scrolls)?;
    let before = scroller.scroll_top();
    // A virtual list only has the rows in view, so it is never scrolled past the ones that it has drawn.
    let edge = if forward { bottom } else { top };
    edge.scroll_into_view_with_bool(forward);
    if scroller.scroll_top() == before {
        return None;
    }
    // Room beyond the last entry is for entries that are yet to be drawn, however long that takes a busy page.
    let room = if forward {
        scroller.scroll_height() - scroller.scroll_top() - scroller.client_height()
    } else {
        scroller.scroll_top()
    };
    let deadline = dom::now()
        + if room > PADDING && (!dom::is(&scroller, "html") || room > scroller.client_height()) {
            REDRAW_MS
        } else {
            0.0
        };
    while dom::now() < deadline && self::list(target) == list {
        watch::change(f64::MAX, 50).await;
    }
    Some(Pager { handle: None, list })
}

/// A list that draws its own scroll bar hides its overflow, and is far taller inside than what it has drawn.
fn is_virtual(element: &Element) -> bool {
    dom::style(element, "overflow-y") == "hidden"
        && element.scroll_height() > element.client_height() * 2
        && element.client_height() > 50
}

/// The control in `holder` that turns the page.
fn turner(holder: &Element, forward: bool) -> Option<Element> {
    const PAGERS: &str = "nav,[role=navigation],[class*=pagin],[class*=pager],[class*=paging]";
    let usable = |control: &Element| {
        dom::visible(control) && dom::closest(control, ":disabled,[aria-disabled=true],.disabled").is_none()
    };
    let (relation, plain, explicit): (_, &[&str], &[&str]) = if forward {
        (
            "[rel~=next]",
            &["next", "older", "›", ">", "»", "→"],
            &["next page", "go to next page", "load more", "show more", "show more results", "more results"],
        )
    } else {
        (
            "[rel~=prev]",
            &["previous", "prev", "newer", "‹", "<", "«", "←"],
            &["previous page", "go to previous page"],
        )
    };
    let arrow = if forward {
        "[class*=chevron-right],[class*=angle-right],[class*=arrow-right],[class*=next]"
    } else {
        "[class*=chevron-left],[class*=angle-left],[class*=arrow-left],[class*=prev]"
    };
    let controls: Vec<Element> = dom::all(holder, "a,button,[role=button]")
        .filter(|c| dom::closest(c, "tbody,article").is_none())
        .take(400)
        .collect();
    let worded = |control: &&Element| {
        let name = name::name(control);
        let said = Some(words(&name).join(" ")).filter(|said| !said.is_empty()).unwrap_or(name);
        let submits = dom::is(control, describe::SUBMITS) && describe::form_of(control).is_some();
        let in_pager = dom::closest(control, PAGERS).is_some()
            || (!submits && dom::is(control, "a[href*=page],a[href*=offset],a[href*=start]"));
        // Beside a form's fields, "Next" is that form's.
        let of_list = || {
            !submits
                && dom::all(holder, describe::TYPEABLE).all(|field| {
                    !dom::visible(&field)
                        || context::searches(&field)
                        || dom::closest(&field, items::ENTRIES).is_some()
                })
        };
        let says = |wanted: &[&str]| {
            said.split(' ').count() <= 5 && said.split(' ').any(|word| wanted.contains(&word))
        };
        let leads_on = says(&plain[..plain.len() - 4])
            && dom::is(
                control,
                "a:is([href*='page='],[href*='/page/'],[href*='offset='],[href*='cursor='],[href^='?'])",
            );
        let loads = forward
            && says(&["more"])
            && ["show ", "load "].iter().any(|verb| said.starts_with(verb))
            && !says(&["details", "options", "filters", "info"]);
        let points = said.is_empty()
            && (dom::is(control, arrow) || dom::has(control, arrow))
            && dom::closest(control, &format!("{},[class*=carousel],[class*=calendar]", items::ENTRIES))
                .is_none_or(|_| in_pager);
        leads_on
            || (loads && !submits)
            || (points && (in_pager || of_list()))
            || dom::is(control, relation)
            || explicit.contains(&&*said)
            || (plain.contains(&&*said) && (in_pager || of_list()))
    };
    if let Some(control) = controls.iter().find(worded) {
        return Some(control.clone()).filter(usable);
    }
    // A pager of bare numbers: the current one is marked, or is the only one that isn't a link.
    let pager = dom::all(holder, PAGERS)
        .find(|pager| dom::has(pager, "a") && dom::visible(pager) && dom::text(pager).contains(['1', '2']))?;
    let number = |element: &Element| dom::text(element).parse::<u32>().ok();
    let unlinked = || {
        dom::all(&pager, "span,strong,em,b,li")
            .find(|e| number(e).is_some() && !dom::has(e, "a") && dom::closest(e, "a").is_none())
    };
    let current = number(&dom::first(&pager, "[aria-current],.active,.current").or_else(unlinked)?)?;
    let wanted = if forward { current + 1 } else { current.checked_sub(1)? };
    dom::all(&pager, "a,button").find(|control| number(control) == Some(wanted) && usable(control))
}
