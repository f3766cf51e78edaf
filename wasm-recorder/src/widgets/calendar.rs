//! Reads a calendar as a person does: the month over it, and the run of numbers from 1.

use std::rc::Rc;

use mimic_shared::date::{Date, ISO, MONTH_LAYOUTS};
use mimic_shared::protocol::page::{CalendarMove, Handle};
use mimic_shared::text::words;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use crate::dom::handles;
use crate::dom::{self, Needle};
use crate::page::state;

const HOLDERS: &str = "[class*=calendar i],[class*=picker i],[role=grid],[role=dialog],table";
const MAX_TEXT: u32 = 6000;

pub struct Calendar {
    pub element: Element,
    /// The first day of the first month on show.
    month: Date,
    days: Vec<(Element, Date)>,
}

impl Calendar {
    pub fn around(element: &Element) -> Option<Self> {
        // Week numbers break up the run of days, but never in all three places.
        let runs = ["111213", "151617", "262728"].map(Needle::new);
        let small = dom::lineage(element)
            .take(12)
            .take_while(|outer| dom::text_length(outer) < MAX_TEXT && !dom::is(outer, "body"));
        small.filter(|outer| runs.iter().any(|run| run.is_in(outer))).find_map(Self::read)
    }

    fn read(element: Element) -> Option<Self> {
        let month = month(&element)?;
        let numbered = |cell: Element| {
            Some((dom::text(&cell).parse::<usize>().ok().filter(|day| (1..=31).contains(day))?, cell))
        };
        let cells: Vec<(usize, Element)> = dom::all(&element, ":not(option,:has(*:not(:empty)))")
            .take(600)
            .filter_map(numbered)
            .filter(|(_, cell)| dom::visible(cell))
            .collect();
        let first = cells.windows(2).position(|pair| (pair[0].0, pair[1].0) == (1, 2))?;
        let mut days: Vec<(Element, Date)> = cells[..first]
            .iter()
            .filter_map(|(day, cell)| Some((cell.clone(), month.month_after(-1).on_day(*day)?)))
            .collect();
        let (mut months, mut last) = (0, 0);
        for (day, cell) in &cells[first..] {
            if *day == 1 && last >= 28 {
                (months, last) = (months + 1, 0);
            }
            if *day == last + 1 {
                last = *day;
                days.extend(month.month_after(months).on_day(*day).map(|date| (cell.clone(), date)));
            }
        }
        (months > 0 || last >= 28).then_some(Self { element, month, days })
    }

    /// The day that a click on `hit` picks.
    pub fn day_at(&self, hit: &Element) -> Option<Date> {
        let is_hit = |cell: &Element| {
            dom::contains(cell, hit) || (dom::contains(hit, cell) && dom::text(hit) == dom::text(cell))
        };
        self.days.iter().find(|(cell, _)| is_hit(cell)).map(|(_, date)| *date)
    }

    fn turner(&self, forward: bool) -> Option<Element> {
        let (said, drawn) = if forward {
            ("next", ["›", ">", "→", "▶", "»"])
        } else {
            ("prev", ["‹", "<", "←", "◀", "«"])
        };
        let controls: Vec<Element> = dom::all(&self.element, "button,a,span,th,div,[role=button]")
            .filter(|control| {
                dom::visible(control) && !self.days.iter().any(|(day, _)| control.contains(Some(day)))
            })
            .take(100)
            .collect();
        let worded = |control: &&Element| {
            let marks = ["class", "aria-label", "title", "data-action", "data-handler"]
                .map(|name| dom::attribute(control, name));
            let called = words(&format!("{} {}", marks.join(" "), dom::text(control)));
            called.iter().any(|word| word.starts_with(said))
                && !called.iter().any(|word| matches!(&**word, "year" | "super" | "disabled"))
                && !(called.iter().any(|word| word == "next")
                    && called.iter().any(|word| word.starts_with("prev")))
        };
        let by_arrow =
            || drawn.iter().find_map(|arrow| controls.iter().rfind(|control| dom::text(control) == *arrow));
        controls.iter().find(worded).or_else(by_arrow).cloned()
    }
}

/// The first month and year that the calendar names, in its text or in its own fields.
fn month(calendar: &Element) -> Option<Date> {
    fn gather(element: &Element, pieces: &mut Vec<String>) {
        for node in dom::child_nodes(element) {
            match node.dyn_ref::<Element>() {
                _ if node.node_type() == Node::TEXT_NODE => pieces.extend(node.node_value()),
                Some(child) if !dom::visible(child) => {}
                Some(child) if dom::is(child, "select") => {
                    pieces.extend(state::chosen(child).map(|option| option.label()));
                }
                Some(child) if dom::is(child, "input") => pieces.push(state::text(child)),
                Some(child) => gather(child, pieces),
                None => {}
            }
        }
    }
    let mut pieces = Vec::new();
    gather(calendar, &mut pieces);
    let all = || pieces.iter().flat_map(|piece| piece.split([' ', ',', '\u{a0}', '\n']));
    let named = all()
        .find(|word| word.len() == 4 && word.parse::<u16>().is_ok())
        .and_then(|year| all().find_map(|word| Date::parse(&format!("{word} {year}"), "MMMM YYYY")));
    named.or_else(|| all().find_map(|word| MONTH_LAYOUTS.iter().find_map(|layout| Date::parse(word, layout))))
}

/// `None` if no calendar is open, or it doesn't offer the date.
pub fn next_move(field: Handle, date: &str) -> Option<CalendarMove> {
    let ((field, _), date) = (handles::get(field)?, Date::parse(date, ISO)?);
    let distance = |calendar: &Calendar| {
        let (own, other) = (field.get_bounding_client_rect(), calendar.element.get_bounding_client_rect());
        (own.left() - other.left()).abs()
            + (own.top() - other.bottom()).abs().min((own.bottom() - other.top()).abs())
    };
    let days = Needle::new("28");
    let holders = dom::all(&dom::body(), HOLDERS)
        .filter(|holder| dom::visible(holder) && dom::text_length(holder) > 50 && days.is_in(holder));
    let open =
        std::iter::once(field.clone()).chain(holders.take(20)).filter_map(|holder| Calendar::around(&holder));
    let calendar = open.min_by(|a, b| {
        distance(a)
            .total_cmp(&distance(b))
            .then(dom::text_length(&a.element).cmp(&dom::text_length(&b.element)))
    })?;
    let (control, leaves) = if calendar.month == date.month_after(0) {
        let usable = |cell: &Element| {
            dom::lineage(cell)
                .take(3)
                .all(|outer| !dom::is(&outer, ":disabled,[aria-disabled=true],[class*=disabled]"))
        };
        (calendar.days.iter().find(|(cell, day)| *day == date && usable(cell))?.0.clone(), None)
    } else {
        (calendar.turner(date > calendar.month)?, Some(calendar.month.write("YYYY-MM")))
    };
    Some(CalendarMove { handle: handles::of(&control, Rc::default()), leaves })
}

/// The field that shows a date that was just picked, and how it writes it.
pub fn field_showing(date: Date, last_used: Option<&Element>) -> Option<(Element, String)> {
    let fields = last_used
        .cloned()
        .into_iter()
        .chain(crate::dom::shadow::focused())
        .chain(dom::all(&dom::body(), "input").take(300));
    fields
        .filter(|field| dom::is(field, "input") && dom::visible(field))
        .map(|field| {
            let shown = state::text(&field);
            (field, shown)
        })
        .find(|(_, shown)| date.layout_of(shown).is_some())
}
