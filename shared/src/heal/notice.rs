//! Which button, if any, puts a banner or an interstitial away without agreeing to anything.

use crate::text::words;
use crate::wording::{self, has_any};

/// Using it means consent to something.
const BINDS: &str = "agree agreeing agreement accept accepting consent consenting acknowledge confirm \
                     confirming certify authorise authorize";
const TERMS: &str = "terms conditions policy policies contract licence license price prices pricing fee \
                     fees charge charged subscription";
/// Somebody should read it.
const WARNS: &str = "warning caution sure duplicate already frozen locked blocked suspended overdue deceased unsaved \
    overwrite overwritten conflict lost deleted delete irreversible undone fraud allergy alert";
const NEWS: &str = "new news update updated updates release welcome maintenance announcement tip tips tour introducing \
    version improved moved holiday feature features";

pub struct Notice<'a> {
    pub text: &'a str,
    pub buttons: &'a [String],
    /// Whether it lies over the page, and doesn't stand in its place.
    pub covers: bool,
    /// Whether the row has picked a record or entered a value, which it could be about.
    pub midway: bool,
}

fn declines(label: &str) -> bool {
    let said = words(label).join(" ");
    let optional = has_any(label, "essential necessary required") && has_any(label, "only");
    optional
        || matches!(
            &*said,
            "reject"
                | "reject all"
                | "reject all cookies"
                | "reject cookies"
                | "reject non essential"
                | "reject optional cookies"
                | "decline"
                | "decline all"
                | "decline cookies"
                | "refuse"
                | "refuse all"
                | "deny"
                | "deny all"
                | "continue without accepting"
        )
}

fn puts_off(label: &str) -> bool {
    let said = words(label).join(" ");
    wording::dismisses(label)
        || matches!(
            &*said,
            "close dialog"
                | "close banner"
                | "close popup"
                | "close modal"
                | "close survey"
                | "skip tour"
                | "skip survey"
                | "ask me later"
                | "not interested"
                | "not right now"
        )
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
            && !has_any(label, "content main navigation payment"))
}

/// The place of the button to press.
pub fn way_past(Notice { text, buttons, covers, midway }: &Notice) -> Option<usize> {
    // The buttons' own words, such as "Accept all", say nothing about the other ways out.
    let body = buttons.iter().fold((*text).to_owned(), |body, label| match body.rsplit_once(&**label) {
        Some((before, after)) => format!("{before} {after}"),
        None => body,
    });
    let find = |fits: &dyn Fn(&str) -> bool| buttons.iter().position(|label| fits(label));
    let is_about_cookies = has_any(&body, "cookie cookies");
    if let Some(place) = find(&declines).filter(|_| is_about_cookies) {
        return Some(place);
    }
    let binds = has_any(&body, BINDS);
    if has_any(&body, WARNS) || wording::complains(&body) || (binds && has_any(&body, "closing dismissing")) {
        return None;
    }
    let assents = |label: &str| words(label) == ["got", "it"];
    let is_mere_news = !binds
        && !is_about_cookies
        && !has_any(&body, TERMS)
        && !body.contains('?')
        && (!midway || has_any(&body, NEWS));
    find(&|label| puts_off(label) && !assents(label) && (!binds || !has_any(&body, "continuing"))).or_else(
        || {
            find(&|label| assents(label) || goes_on(label) && !puts_off(label))
                .filter(|_| is_mere_news && (!covers || buttons.len() <= 2))
        },
    )
}

/// Whether a request's address says that it only notes the answer to a banner.
pub fn records_answer(path: &str) -> bool {
    has_any(
        path,
        "consent cookie cookies dismiss dismissed banner survey announcement announcements onboarding tour \
         notice terms tos",
    ) && !wording::deletes(path)
}
