//! What a request is: the one classifier behind the compiler, the request gate and discovery.

use mimic_shared::request::{Channel, Request};
use mimic_shared::text::{as_tick, has_digit};
use mimic_shared::wording;

use crate::route;

/// From the most harmless to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RequestClass {
    Read,
    /// The site sends it for its own ends, such as a preference or the last page seen.
    Housekeeping,
    /// A later save sends what it carries again, as after a validation or a preview.
    Helper,
    /// Everything else, including whatever can't be told.
    Save,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Classified {
    pub class: RequestClass,
    pub reason: &'static str,
}

/// The most that a request holds of the row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Carries {
    #[default]
    Nothing,
    SearchTerm,
    /// The id of a record that was picked.
    Record,
    /// Something that was entered into a form.
    Entries,
}

/// What had just been done to the page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Occasion {
    /// A button or a key, which could mean anything.
    #[default]
    Press,
    Typing,
    /// An option or a box, on which the rest of a form may depend.
    Choice,
    Search,
    /// Something that only leads to another view.
    Navigation,
    /// Putting a banner away.
    Notice,
    SignIn,
    SignOut,
}

/// What the server's answer held.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Reply {
    /// It wasn't seen, or hasn't come yet.
    #[default]
    Unknown,
    /// Nothing to fill a page with.
    Acknowledgement,
    Content,
    NewRecord,
}

/// What is known about a request. The default knows nothing, which makes any unsafe request a save.
#[derive(Debug, Clone, Copy, Default)]
pub struct Evidence<'a> {
    pub carries: Carries,
    pub occasion: Occasion,
    /// The words on what was pressed.
    pub label: &'a str,
    pub reply: Reply,
    /// What this kind of request has been shown to be.
    pub known_as: Option<RequestClass>,
    /// Whether a script sends it to another organisation's site.
    pub is_foreign: bool,
    /// Whether the page also sends it unprompted, or on mere navigation.
    pub is_habit: bool,
    /// Whether a script sent it just as a form was sent, so that the page couldn't wait for its answer.
    pub is_parting: bool,
    /// Whether its answer filled the list, form or suggestions that the next step used.
    pub feeds_next_step: bool,
    /// Whether a form was filled in next, and saved at the same address.
    pub leads_to_form: bool,
    /// Whether a later save sends all that it carries of the row.
    pub is_sent_again: bool,
    /// Whether the page then said that something had been done.
    pub is_announced: bool,
}

/// What a row has put into the page so far.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    pub search_terms: Vec<String>,
    pub record_ids: Vec<String>,
    pub entries: Vec<String>,
}

impl Inputs {
    pub fn carried_by(&self, request: &Request) -> Carries {
        let sent = route::fields(request);
        let is_id = |id: &String| has_digit(id) && sent.iter().any(|(_, value)| value == id);
        if !self.entries_in(request).is_empty() {
            Carries::Entries
        } else if self.record_ids.iter().any(is_id) {
            Carries::Record
        } else if self.search_terms.iter().any(|term| holds(request, term)) {
            Carries::SearchTerm
        } else {
            Carries::Nothing
        }
    }

    pub fn entries_in(&self, request: &Request) -> Vec<&String> {
        self.entries.iter().filter(|entry| holds(request, entry)).collect()
    }
}

/// A short text is in a longer one by chance, and a yes or a no is in any request.
fn holds(request: &Request, text: &str) -> bool {
    let text = text.trim();
    let is_in = |value: &str| if text.len() > 3 { value.contains(text) } else { value == text };
    as_tick(text).is_none() && request.fields.iter().any(|(_, value)| is_in(value))
}

/// Whether the request is a read by its own protocol, whatever else is known.
pub fn is_plain_read(request: &Request) -> bool {
    request.is_safe_method() || (request.method == "POST" && route::act_of(request).starts_with("query "))
}

pub fn classify(request: &Request, evidence: &Evidence) -> Classified {
    use RequestClass::{Helper, Housekeeping, Read, Save};
    let Evidence { carries, occasion, .. } = *evidence;
    let (class, reason) = match evidence.known_as {
        _ if is_plain_read(request) => (Read, "it only asks"),
        _ if occasion == Occasion::SignOut => (Read, "it signs out"),
        Some(Save) => (Save, "it saved in the demonstration"),
        _ if route::method(request) == "DELETE" => (Save, "its method deletes"),
        Some(Housekeeping) if carries == Carries::Entries => (Save, "it now carries the row"),
        Some(class) => (class, "it was demonstrated as that"),
        None if signs_in(request, evidence) => (Read, "it signs in"),
        None if occasion == Occasion::Notice && carries == Carries::Nothing => (Read, "it answers a banner"),
        None if only_fills_page(request, evidence) => (Read, "its answer only filled the page"),
        None if keeps_house(request, evidence) => (Housekeeping, "the site sends it by itself"),
        None if helps(request, evidence) => (Helper, "a later save sends the same"),
        None if opens_form(request, evidence) => (Helper, "it only opens the form that is saved later"),
        None => (Save, "nothing shows that it is harmless"),
    };
    Classified { class, reason }
}

fn is_worded_as_save(text: &str) -> bool {
    wording::commits(text) && !wording::reads(text)
}

fn signs_in(request: &Request, evidence: &Evidence) -> bool {
    let says_so = wording::signs_in(route::verb_of(request)) || wording::signs_in(request.path());
    evidence.occasion == Occasion::SignIn && (says_so || !is_worded_as_save(route::verb_of(request)))
}

fn only_fills_page(request: &Request, evidence: &Evidence) -> bool {
    let may_carry_entries = match evidence.occasion {
        Occasion::Search => true,
        Occasion::Choice => evidence.is_sent_again,
        _ => wording::reads(evidence.label),
    };
    request.method == "POST"
        && !route::act_of(request).starts_with("mutation ")
        && matches!(evidence.reply, Reply::Content | Reply::Unknown)
        && evidence.feeds_next_step
        && !evidence.is_announced
        && (evidence.carries < Carries::Entries || may_carry_entries)
        && !is_worded_as_save(route::verb_of(request))
        && !is_worded_as_save(evidence.label)
}

fn keeps_house(request: &Request, evidence: &Evidence) -> bool {
    let is_aside = evidence.is_foreign && request.method == "POST";
    match evidence.carries {
        _ if request.channel == Channel::Document => false,
        Carries::Nothing | Carries::SearchTerm | Carries::Record if evidence.is_parting => true,
        Carries::Nothing | Carries::SearchTerm => {
            evidence.is_habit || is_aside || request.channel == Channel::Beacon
        }
        Carries::Record => request.channel == Channel::Beacon || (is_aside && evidence.is_habit),
        Carries::Entries => false,
    }
}

/// A button such as "New ticket" may post nothing at all, and be answered with the blank form.
fn opens_form(request: &Request, evidence: &Evidence) -> bool {
    request.method == "POST"
        && request.fields.iter().all(|(name, _)| name.starts_with('?'))
        && evidence.carries == Carries::Nothing
        && (request.channel == Channel::Document || evidence.reply == Reply::Content)
        && evidence.leads_to_form
        && !evidence.is_announced
}

fn helps(request: &Request, evidence: &Evidence) -> bool {
    let verb = route::verb_of(request);
    evidence.is_sent_again
        && evidence.reply != Reply::NewRecord
        && !evidence.is_announced
        && (evidence.carries == Carries::Entries || evidence.occasion != Occasion::Press)
        && (wording::is_draft(verb) || !is_worded_as_save(verb))
        && !is_worded_as_save(evidence.label)
}
