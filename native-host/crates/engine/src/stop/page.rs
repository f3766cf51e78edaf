//! Trouble with the browser, the page or a control.

use std::io::ErrorKind;
use std::path::PathBuf;

use mimic_shared::protocol::page::Hindrance;
use thiserror::Error;

use super::PageSays;
use crate::page::list::MAX_PAGES;
use crate::timeouts;

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Interrupted {
    #[error("The tab was closed.")]
    TabClosed,
    #[error("The browser was closed, or Mimic lost its connection to it.")]
    BrowserGone,
    #[error("The browser refused: {0}")]
    Refused(String),
    #[error("The extension doesn't match this program. Run `mimic doctor`.")]
    OtherVersion,
    #[error(
        "Something, often a password manager, keeps Mimic from holding a save for your review. The browser's \
         `debugger` is unavailable."
    )]
    NoDebugger,
    /// The next row loads no page, so it could be handed this one's file.
    #[error("The file didn't come.{0}")]
    NoFile(PageSays),
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Timeout {
    #[error("A page stopped loading when Mimic lost its hold on the tab.")]
    Stalled,
    #[error("The page has stopped answering. If it shows a dialog, close that.")]
    NoAnswer,
    #[error("{} didn't load within {} seconds.", .0.as_deref().unwrap_or("The next page"), timeouts::PAGE.as_secs())]
    Load(Option<String>),
    #[error("The page at {0} didn't become ready.")]
    NotReady(String),
    #[error("{}", Unread::TooLong)]
    LongList,
    #[error("The file didn't come.{0}")]
    NoFile(PageSays),
    #[error("The download didn't finish within half an hour.")]
    Download,
    #[error("The goal wasn't reached in {0} steps. Describe it more closely. `--max-steps` allows more.")]
    OutOfSteps(usize),
    #[error("The model is going in circles. {0}")]
    Circling(String),
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Unreachable {
    #[error("Mimic couldn't read the page: {0}")]
    Unreadable(String),
    #[error("{} didn't load ({error}).", .url.as_deref().unwrap_or("The page"))]
    Load { url: Option<String>, error: String },
    #[error("The site answered with the error {0} in place of a page.")]
    ErrorPage(u16),
    #[error("The page didn't connect to its server, so it couldn't save.")]
    Socket,
    #[error("The form may not have loaded, and saving it could erase what the record holds. {0}")]
    Form(Unloaded),
    #[error("The download broke off.")]
    Download,
    #[error("{0}")]
    Model(String),
}

/// The sign that a form lacks its record's values.
#[derive(Debug, Clone, PartialEq, Error)]
pub enum Unloaded {
    #[error("The values that it had in the demonstration didn't arrive.")]
    NoValues,
    #[error("`{0}` failed.")]
    FailedRequest(String),
    #[error("The page shows a message that it didn't show in the demonstration.")]
    NewMessage,
}

/// Why a part of a list is out of reach.
#[derive(Debug, Clone, PartialEq, Error)]
pub enum Unread {
    #[error("The list seems to have other pages (it shows \"{0}\"), but Mimic found no way to them.")]
    NoWay(String),
    #[error("The list has a pager, but Mimic couldn't press it.")]
    PagerBlocked,
    #[error("The list was gone when Mimic turned its page.")]
    Gone,
    #[error("The list has over {MAX_PAGES} pages. Filter it first.")]
    TooLong,
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum ControlMissing {
    /// `advice` is what healing has to add, as whole sentences.
    #[error("The page has no {control}.{}{advice}{says}", if .advice.is_empty() { "" } else { " " })]
    Control { control: String, advice: String, says: PageSays },
    #[error("The page has no further line with a {0}.")]
    Line(String),
    #[error("The page offers none of the ways that Mimic was shown, such as the {0}.")]
    Way(String),
    #[error("The {list} has no \"{wanted}\". It offers {offered}.")]
    Option { list: String, wanted: String, offered: String },
    #[error("The page offered none of the steps that save.")]
    Save,
    #[error("Mimic read the list to its end to rule out a namesake, and found no way back.")]
    LostPlace,
    #[error("{0} Nothing was kept, since it would be only a part of the list.")]
    PartOfList(Unread),
    #[error("The list says that it has {total} entries, but Mimic found no way past the first {read}.")]
    RestOfList { total: usize, read: usize },
    #[error("The recording's description of it doesn't fit exactly one thing on the page.")]
    Selectors,
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum ControlBlocked {
    #[error("The {0} {1}.")]
    Hindered(String, Hindrance),
    #[error("The {0} keeps moving, or takes no input.")]
    Restless(String),
    #[error("The {0} can't be seen at the same time as the {1}.")]
    TooFarApart(String, String),
    /// The pilot's reason for not taking an imported step.
    #[error("{0}")]
    NotTaken(String),
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Storage {
    #[error("Mimic couldn't write its journal{}", .0.as_ref().map_or(".".to_owned(), |error| format!(": {error}")))]
    Journal(Option<String>),
    #[error("Mimic couldn't save the file in {folder} ({1}).", folder = .0.display())]
    Save(PathBuf, ErrorKind),
    #[error("Mimic couldn't read {file} ({1}).", file = .0.display())]
    Read(PathBuf, ErrorKind),
}
