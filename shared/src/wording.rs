//! What the words on a control or in a request say about the act. They may make Mimic more careful, or order its
//! guesses. A word that is in no list is never taken as harmless.

use crate::lexicon as list;
use crate::text::{has_digit, squeezed, words};

/// Worded as something that changes data.
pub fn commits(text: &str) -> bool {
    (list::COMMITS.is_in(text) && !signs_in(text)) || destroys(text)
}

pub fn destroys(text: &str) -> bool {
    deletes(text) || list::DESTROYS.is_in(text)
}

pub fn deletes(text: &str) -> bool {
    list::DELETES.is_in(text)
}

/// Marking something as paid moves nothing.
pub fn moves_money(text: &str) -> bool {
    list::PAYS.is_in(text)
}

/// Whether the text has a word of a language that Mimic has a list for.
pub fn is_in_listed_language(text: &str) -> bool {
    let succeeds_in_words = |word: &String| word != "ok" && list::SUCCEEDS.is_in(word);
    commits(text)
        || [list::PAYS, list::COMMON, list::CONTINUES, list::SEARCHES].iter().any(|known| known.is_in(text))
        || words(text).iter().any(succeeds_in_words)
}

/// Worded as something that only looks. The first word decides a phrase such as "Review transfer".
pub fn reads(text: &str) -> bool {
    let joins = list::JOINS.is_in(text) || text.contains('&');
    let leads = words(text).first().is_some_and(|first| list::READS.is_in(first));
    let names_page = words(text).last().is_some_and(|last| last == "history") && !destroys(text);
    if commits(text) { (leads || names_page) && !joins } else { list::READS.is_in(text) }
}

/// Worded as what pages ask for again and again, which is not worth waiting for.
pub fn is_chatter(text: &str) -> bool {
    list::CHATTER.is_in(text) && !commits(text)
}

/// Worded as looking over what has been entered.
pub fn checks(text: &str) -> bool {
    list::CHECKS.is_in(text)
}

pub fn signs_in(text: &str) -> bool {
    list::SIGNS_IN.is_in(text)
}

/// Unlike a link to an article about signing in.
pub fn only_signs_in(text: &str) -> bool {
    list::SIGNS_IN.is_all_of(text)
}

/// Worded as ending the session, and as nothing more.
pub fn signs_out(text: &str) -> bool {
    list::SIGNS_OUT.is_all_of(text)
}

/// Whether an address is that of a service that signs people in for other sites.
pub fn brokers_sign_in(address: &str) -> bool {
    signs_in(address) || list::BROKERS.is_in(address)
}

/// Worded as a test of whether there is a person.
pub fn challenges(text: &str) -> bool {
    list::CHALLENGES.is_in(text)
}

/// Whether a field with this label wants a code that only the person has been sent.
pub fn asks_code(label: &str) -> bool {
    list::ASKS_CODE.is_in(label)
}

/// Whether a field with this label asks a person for a secret.
pub fn asks_secret(label: &str) -> bool {
    squeezed(label) == "pin" || list::ASKS_SECRET.is_in(label)
}

/// Whether a parameter with this name holds a credential.
pub fn names_secret(name: &str) -> bool {
    asks_secret(name) || list::NAMES_SECRET.is_in(name)
}

/// Whether a field with this label may want a token or a key, which sites seldom mask.
pub fn names_token(label: &str) -> bool {
    list::NAMES_TOKEN.is_in(label)
}

/// Whether a field or column with this name holds a credential or a number that identifies a person.
pub fn names_private(name: &str) -> bool {
    asks_secret(name) || list::NAMES_PRIVATE.is_in(name)
}

/// Worded as moving to the next page of a form.
pub fn continues(text: &str) -> bool {
    list::CONTINUES.is_in(text)
}

/// Whether a control once named `old` and now named `new` has become a different act.
pub fn conflicts(old: &str, new: &str) -> bool {
    list::ACTS.iter().any(|act| act.is_in(old) != act.is_in(new))
        || (!commits(old) && reads(old) && commits(new) && words(new) != ["submit"])
        || undoes(old, new)
        || undoes(new, old)
}

/// Whether a field with this name would make a write another act, as `draft` does.
pub fn switches_act(name: &str) -> bool {
    list::ACTS.iter().any(|act| act.is_in(name))
}

/// Whether `a` has the opposite of a word in `b`, as "unpaid" is of "paid".
fn undoes(a: &str, b: &str) -> bool {
    let (a, b) = (words(a), words(b));
    let stems =
        |word: &String| ["un", "dis", "de", "in"].map(|prefix| word.strip_prefix(prefix).map(str::to_owned));
    a.iter()
        .filter(|word| !b.contains(word))
        .flat_map(stems)
        .flatten()
        .any(|stem| stem.len() > 2 && b.contains(&stem))
}

/// Whether the new name positively says the same as the old.
pub fn agrees(old: &str, new: &str) -> bool {
    let same = [list::SAVES, list::LOOKS_UP, list::OPENS, list::CONTINUES];
    let extends = words(old).first().is_some_and(|verb| words(new).contains(verb));
    !conflicts(old, new) && (extends || same.iter().any(|act| act.is_in(old) && act.is_in(new)))
}

/// Whether a message says that something went wrong.
pub fn complains(text: &str) -> bool {
    list::COMPLAINS.is_in(text)
}

/// Whether a message says that something did not happen, or not yet.
pub fn denies(text: &str) -> bool {
    list::DENIES.is_in(text) || complains(text)
}

/// Whether a message says that something was done.
pub fn succeeds(text: &str) -> bool {
    list::SUCCEEDS.is_in(text) || text.contains(['✓', '✔'])
}

/// Whether a field with this label describes a record's present state rather than saying which it is.
pub fn describes(label: &str) -> bool {
    list::DESCRIBES.is_in(label)
}

/// Whether a message says that a search came up empty.
pub fn finds_nothing(text: &str) -> bool {
    list::NONE.is_in(text) && list::FOUND.is_in(text)
}

pub fn searches(text: &str) -> bool {
    list::SEARCHES.is_in(text)
}

/// Worded as a save that the page makes by itself.
pub fn is_draft(text: &str) -> bool {
    list::DRAFTS.is_in(text)
}

/// Whether a field with this name says which record is meant.
pub fn names_id(name: &str) -> bool {
    list::NAMES_ID.is_in(name)
}

/// Worded as something that may be meant twice running, such as "Add a line".
pub fn adds(text: &str) -> bool {
    list::ADDS.is_in(text)
}

/// Worded as putting a notice away, with no other effect.
pub fn dismisses(text: &str) -> bool {
    list::DISMISSES.is_all_of(text)
        || words(text).first().is_some_and(|first| first == "dismiss")
        || matches!(text.trim(), "×" | "✕" | "✖")
}

/// Whether a press on `label`, in a banner that says `banner`, only answers a question about cookies.
pub fn answers_cookie_banner(label: &str, banner: &str) -> bool {
    list::COOKIES.is_in(banner) && list::COOKIE_CONTEXT.is_in(banner) && list::COOKIE_ANSWERS.is_in(label)
}

/// Worded as something to do, and not as something's name.
pub fn names_act(text: &str) -> bool {
    let said = words(text);
    said.len() <= 3
        && !has_digit(text)
        && said.first().is_some_and(|verb| commits(verb) || reads(verb) || list::OTHER_ACTS.is_in(verb))
}

/// Whether a value is a time counted back from now, and so is another tomorrow.
pub fn ages(text: &str) -> bool {
    words(text).len() <= 4 && list::AGES.is_in(text)
}
