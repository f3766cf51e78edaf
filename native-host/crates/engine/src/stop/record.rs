//! The row's record isn't there, isn't alone, or isn't the one on the page. A `key` reads as `Name is "Ada"`.

use mimic_shared::text::clip;
use thiserror::Error;

use super::{PageSays, Unread};
use crate::page::list::MAX_PAGES;

#[derive(Debug, Clone, PartialEq, Error)]
pub enum RecordMissing {
    #[error("The search for \"{0}\" led to no record.")]
    Search(String),
    #[error("The page has no record where {key}.{searched}{says}")]
    NotListed { key: String, searched: Searched, says: PageSays },
    #[error(
        "Mimic saw no record where {key}, but it didn't see the whole list. {why} Teach it to search first."
    )]
    ListUnread { key: String, why: Unread },
    #[error("The site showed no record where {key}.{says}")]
    NoPage { key: String, says: PageSays },
    #[error(
        "Every row picks the entry where {0}, because no column says which, and this page has none. If the step isn't about one fixed entry, teach the task again."
    )]
    Fixed(String),
    #[error("The {list} has no \"{wanted}\". It offers {offered}.")]
    Option { list: String, wanted: String, offered: String },
    #[error("The calendar doesn't offer {0}.")]
    Day(String),
    #[error(
        "The page doesn't carry this record's id as it did in the demonstration, so Mimic can't tell which \
         address to open."
    )]
    Id,
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Searched {
    #[error("")]
    OnePage,
    #[error(" Mimic went through the whole list.")]
    AllPages,
    #[error(" Mimic gave up after {MAX_PAGES} pages; teach it to search first.")]
    TooManyPages,
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum RecordAmbiguous {
    #[error(
        "The page has {count} records where {key}. Add a column that tells them apart, such as an id, and teach \
         the task again."
    )]
    Several { key: String, count: usize },
    #[error(
        "{0} Another record there may have the same name. Teach Mimic to search first, or add a column with an \
         id or an e-mail address."
    )]
    ListUnread(Unread),
    #[error(
        "The list has over {MAX_PAGES} pages, too many to rule out a namesake. Teach Mimic to search first."
    )]
    LongList,
    #[error("The {list} has \"{wanted}\" {count} times.")]
    Option { list: String, wanted: String, count: usize },
    #[error(
        "{0} Give it a sheet with a value that the record shows. Or use `--set`, or add `--attended` to be asked."
    )]
    OnlyByPlace(String),
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum RecordMismatch {
    #[error(
        "The page doesn't show that {key}.{}",
        .shows.as_ref().map(|text| format!(" It shows \"{}\".", clip(text, 120))).unwrap_or_default()
    )]
    OtherRecord { key: String, shows: Option<String> },
    #[error("{url} led to {shown}, which may be another record.")]
    Redirected { url: String, shown: String },
    #[error("The page doesn't say \"{0}\", so another account may be signed in.")]
    OtherAccount(String),
    #[error("The tab has been to other pages, and this one doesn't say which record it is about.")]
    LeftByPerson,
    #[error("The model's way led to a page that doesn't say which record it is about.")]
    LeftByModel,
    #[error(
        "It led to {then} in the recording and now leads to {now}, which may be another record. Record it again."
    )]
    LeadsElsewhere { then: String, now: String },
    /// How the records that a discovery has picked contradict its values.
    #[error("{0}")]
    Contradiction(String),
}
