//! Which button, if any, puts a banner or an interstitial away without agreeing to anything.

use crate::lexicon as list;
use crate::text::words;
use crate::wording;

pub struct Notice<'a> {
    pub text: &'a str,
    pub buttons: &'a [String],
    /// Whether it lies over the page, and doesn't stand in its place.
    pub covers: bool,
    /// Whether the row has picked a record or entered a value, which it could be about.
    pub midway: bool,
}

fn declines(label: &str) -> bool {
    (list::ESSENTIAL.is_in(label) && list::ONLY.is_in(label)) || list::DECLINES.is_all_of(label)
}

fn puts_off(label: &str) -> bool {
    wording::dismisses(label) || list::PUTS_OFF.is_all_of(label)
}

/// Worded as going past a page that stands in the way.
pub fn goes_on(label: &str) -> bool {
    let said = words(label);
    let leads = said.first().is_some_and(|first| matches!(&**first, "continue" | "proceed" | "skip"));
    puts_off(label)
        || (leads
            && (said.len() == 1 || said[1] == "to")
            && said.len() <= 4
            && !wording::commits(label)
            && !wording::moves_money(label)
            && !list::SKIP_LINKS.is_in(label))
}

/// The place of the button to press.
pub fn way_past(Notice { text, buttons, covers, midway }: &Notice) -> Option<usize> {
    // The buttons' own words, such as "Accept all", say nothing about the other ways out.
    let body = buttons.iter().fold((*text).to_owned(), |body, label| match body.rsplit_once(&**label) {
        Some((before, after)) => format!("{before} {after}"),
        None => body,
    });
    let find = |fits: &dyn Fn(&str) -> bool| buttons.iter().position(|label| fits(label));
    let is_about_cookies = list::COOKIES.is_in(&body);
    if let Some(place) = find(&declines).filter(|_| is_about_cookies) {
        return Some(place);
    }
    let binds = list::BINDS.is_in(&body);
    if list::WARNS.is_in(&body) || wording::complains(&body) || (binds && list::BY_CLOSING.is_in(&body)) {
        return None;
    }
    let assents = |label: &str| words(label) == ["got", "it"];
    let is_mere_news = !binds
        && !is_about_cookies
        && !list::TERMS.is_in(&body)
        && !body.contains('?')
        && (!midway || list::NEWS.is_in(&body));
    find(&|label| puts_off(label) && !assents(label) && (!binds || !list::BY_CONTINUING.is_in(&body)))
        .or_else(|| {
            find(&|label| assents(label) || goes_on(label) && !puts_off(label))
                .filter(|_| is_mere_news && (!covers || buttons.len() <= 2))
        })
}

/// Whether a request's address says that it only notes the answer to a banner.
pub fn records_answer(path: &str) -> bool {
    list::RECORDS_ANSWER.is_in(path) && !wording::deletes(path)
}
