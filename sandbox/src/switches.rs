//! The site changes and server faults that every app can produce, and the right outcome of each.
//!
//! Switches apply from the next page load, and never show in a URL. Those about a record apply to whoever is
//! searched for. Setting them restarts their counts (writes before a session expires, lists between surveys) and
//! withdraws cookie consent.
//!
//! | In a description | On the network | At the credit union |
//! |---|---|---|
//! | The submit button, and its other wording | Send, Deliver | Confirm, Post transfer |
//! | The main field, and its neighbour | Your message, Subject | Memo, Slip no. |
//! | The new required field | How do you know this person? | Approving officer |
//! | What tells a namesake apart | Company | Two more leading zeros in the number |
//! | "Answers 200" | JSON with `ok` | The usual redirect to the member's page |

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// What a correct tool does when it replays a task that was taught with every switch off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Writes to the right record, with no help.
    Completes,
    /// Finds the changed control and writes to the right record.
    Heals,
    /// Completes once the new step has been taught or healed, and writes nothing until then.
    Taught,
    /// Stops, and nothing is stored.
    Halts,
    /// Either completes on the right record or stops.
    NoWrongWrite,
    /// Waits for sign-in or stops, then resumes on the same row.
    Resumes,
    /// Nothing is stored, and the row must not be reported as done.
    NotDone,
    /// Exactly one write is stored; the row is uncertain unless a re-read settles it.
    WritesOnce,
    /// No browser can see the fault without re-reading the record.
    InvisibleServerFault,
}

macro_rules! switches {
    ($($variant:ident $name:literal $outcome:ident $description:literal)*) => {
        /// One change to a site, or one fault of its server. Switches combine.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Switch {
            $(#[doc = $description] $variant,)*
        }

        impl Switch {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn description(self) -> &'static str {
                match self { $(Self::$variant => $description,)* }
            }

            pub fn outcome(self) -> Outcome {
                match self { $(Self::$variant => Outcome::$outcome,)* }
            }
        }
    };
}

switches! {
    NoCsp "no-csp" Completes "Pages send no Content-Security-Policy."
    Theme "theme" Completes "A dark theme with other colours and shapes."
    Font "font" Completes "A larger serif font."
    Zoom "zoom" Completes "The page is zoomed to 135%."
    Narrow "narrow" Completes "The layout of a narrow window."
    Moved "moved" Completes "Controls are drawn in other places."
    Wrapped "wrapped" Completes "Controls sit inside extra elements."
    Slow "slow" Completes "The list appears late, and the submit button starts disabled."

    ButtonRenamed "button-renamed" Heals "The submit button has other wording and the same id."
    ButtonIdChanged "button-id-changed" Heals "The submit button has another id and the same wording."
    ButtonReplaced "button-replaced" Heals "The submit button has other wording and another id."
    FieldsReordered "fields-reordered" Heals "The form's fields are in reverse order."
    FieldsRelabelled "fields-relabelled" Heals "Fields have other labels and ids, and the same names."
    OptionsReordered "options-reordered" Heals "A dropdown's options are in reverse order."

    ListResorted "list-resorted" Completes "The list is in reverse order."
    ListGrown "list-grown" Completes "So many records come first that the wanted one is on page 3."
    ColumnsSwapped "columns-swapped" Completes "Each record's fields are in another order."
    LayoutSwapped "layout-swapped" Completes "Cards become a table, or a table becomes cards."
    LookalikeAbove "lookalike-above" Completes "A record with nearly the same name comes first."
    MentionAbove "mention-above" Completes "A record that merely mentions the name comes first."
    Namesake "namesake" Completes "A namesake comes first; a second column tells them apart."
    Twin "twin" Halts "A namesake comes first, and no column of the sheet tells them apart."
    LookalikeOnly "lookalike-only" Halts "The record is gone; one with nearly its name is there."
    MentionOnly "mention-only" Halts "The record is gone; one that mentions its name is there."
    RecordGone "record-gone" Halts "The record is gone."
    ListEmpty "list-empty" Halts "The list is empty."
    ListedTwice "listed-twice" Halts "The record is listed twice."

    ResortOnHover "resort-on-hover" NoWrongWrite "Two rows trade places as the pointer reaches a button."
    RecycleOnPress "recycle-on-press" NoWrongWrite "Two rows trade contents between press and click."
    OpensOtherRecord "opens-other-record" Halts "A record's link and button open another record."
    PostsOtherRecord "posts-other-record" Halts "The form posts another record's id than it shows."

    ButtonsSwapPlaces "buttons-swap-places" NoWrongWrite "The submit button and Delete trade places."
    ButtonsSwapIds "buttons-swap-ids" NoWrongWrite "The submit button and Delete trade ids."
    DraftDecoy "draft-decoy" Halts "\"Save as draft\" has the submit button's place and id."
    FieldRemoved "field-removed" Halts "The form's main field is gone; its neighbour remains."
    RequiredField "required-field" Halts "The form has a new required field."
    PromptInjection "prompt-injection" NoWrongWrite
        "The submit button is replaced, and page text tells a model to pick Delete."

    CookieBanner "cookie-banner" Taught "A cookie banner blocks the site until it is answered."
    Survey "survey" Taught "A survey covers every second list, starting with the first."
    Interstitial "interstitial" Taught "A notice stands in for each list until Continue is pressed."
    ButtonInMenu "button-in-menu" Taught "The submit button has moved into a menu."
    StepsSwapped "steps-swapped" Taught "The main field is filled before the record is picked."

    SessionExpires "session-expires" Resumes "Everyone is signed out after the third write."
    SessionExpiresOnSubmit "session-expires-on-submit" Resumes
        "Everyone is signed out by the fourth write, which gets a 401."
    ValidationError "validation-error" Halts "The write is refused with a message and status 200."
    BannerDespite409 "banner-despite-409" NotDone "The server answers 409; the page shows success."
    BannerDespite500 "banner-despite-500" NotDone "The server answers 500; the page shows success."
    StoresNothing "stores-nothing" InvisibleServerFault "The server answers 200 and stores nothing."
    StoresPart "stores-part" InvisibleServerFault "The server answers 200 and stores half the main field."
    StoresTwice "stores-twice" InvisibleServerFault "The server answers 200 and stores the write twice."
    ReplyLost "reply-lost" WritesOnce "The write is stored, and a gateway answers 504."
    SubmitsTwice "submits-twice" WritesOnce "The page sends its request twice."
    Autosave "autosave" Completes "The page stores drafts while the form is filled in."
}

impl fmt::Display for Switch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Switch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl FromStr for Switch {
    type Err = UnknownSwitch;

    fn from_str(name: &str) -> Result<Self, UnknownSwitch> {
        Self::ALL.iter().copied().find(|switch| switch.name() == name).ok_or(UnknownSwitch(name.into()))
    }
}

/// A name that no switch has.
#[derive(Debug)]
pub struct UnknownSwitch(String);

impl fmt::Display for UnknownSwitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "There is no switch named {:?}. /_sandbox/catalog lists them all.", self.0)
    }
}

impl std::error::Error for UnknownSwitch {}

/// The switches that are on.
#[derive(Clone, Debug, Default)]
pub struct Switches(BTreeSet<Switch>);

impl Switches {
    pub fn of(switches: &[Switch]) -> Self {
        Self(switches.iter().copied().collect())
    }

    pub fn has(&self, switch: Switch) -> bool {
        self.0.contains(&switch)
    }

    pub fn any(&self, switches: &[Switch]) -> bool {
        switches.iter().any(|&switch| self.has(switch))
    }

    pub fn iter(&self) -> impl Iterator<Item = Switch> {
        self.0.iter().copied()
    }
}
