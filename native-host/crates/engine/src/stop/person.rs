//! What only a person can give, allow or decide.

use std::path::PathBuf;

use mimic_shared::run::Need;
use mimic_shared::secret::variable;
use mimic_shared::text::clip;
use mimic_shared::workflow::Hazard;
use thiserror::Error;

use super::Stop;

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Stopped {
    #[error("You stopped the run.")]
    ByUser,
    #[error("You used the tab, and didn't let the run go on.")]
    TabUsed,
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum NeedsPerson {
    /// The site wants a sign-in, a one-time code or a CAPTCHA.
    #[error("{}", barrier(*.0))]
    Barrier(Need),
    /// A person has worked in the tab, and the row must find its place again.
    #[error("The page was changed by hand, and Mimic couldn't find its place again.")]
    HandedBack,
    #[error("The page asked \"{}\". Mimic answered no, since nobody has shown it what to answer.", clip(.0, 200))]
    Dialog(String),
    #[error("{stop} {}", Self::unanswered(.notice))]
    Notice { stop: Box<Stop>, notice: String },
    #[error(
        "The site didn't accept the sign-in. Correct the password or sign in yourself, then run the remaining rows."
    )]
    SignInRefused,
    #[error(
        "The site has refused this account's password in this run, and another try could lock the account. \
         Correct the password, then run the remaining rows."
    )]
    PasswordRefused,
    #[error("The site asks for {label}. Sign in yourself and run the remaining rows. Or set `{}`.", variable(.name))]
    Password { name: String, label: String },
    #[error(
        "The site asks for {label}, which Mimic doesn't store. Give it in the side panel, or in a column called \
         \"{label}\". Or use `mimic secret set`, or set `{}`.",
        variable(.name)
    )]
    Secret { name: String, label: String },
    #[error("Mimic has no password for {0}.")]
    NoPasswordFor(String),
    #[error(
        "The site is signed in, perhaps not as {0}, and Mimic can't sign out. Sign out, or teach the task again \
         and sign out at its end."
    )]
    OtherAccount(String),
    #[error(
"Somebody else may be signed in. The page used to say \"{before}\", and {}.",
.now.as_ref().map_or("no longer does".to_owned(), |now| format!("now says \"{now}\""))
)]
    AccountChanged { before: String, now: Option<String> },
    #[error(
        "Mimic can't tell from this site who is signed in now. It may not be the account that this run began in."
    )]
    AccountUnknown,
    #[error("The site asks you to sign in. Sign in, then try again.")]
    SignInFirst,
    #[error("The task includes {0}, which Mimic can't repeat. Teach it again without that.")]
    UnrepeatableStep(String),
    #[error(
        "The secret \"{0}\" is neither a one-time code nor the key that an authenticator app makes them from."
    )]
    BrokenSeed(String),
    #[error(
        "The task saves a page as a PDF, which Mimic can't do in this tab. That needs the browser's `debugger`."
    )]
    PdfNeedsDebugger,
    #[error(
        "This step opens one of the browser's own boxes, which Mimic can't answer in this tab. That needs the browser's `debugger`."
    )]
    DialogNeedsDebugger,
    #[error("The browser wouldn't make a PDF of the page.")]
    NoPdf,
    #[error("The site sent something other than the file, perhaps a sign-in page. It is at {}.", .0.display())]
    OtherFile(PathBuf),
    #[error("The page offers both step {0} and step {1}, so it doesn't say which way to go.")]
    TwoWays(usize, usize),
    /// The row waits for the answer, and other rows go on.
    #[error("{0}")]
    Question(String),
    /// The workflow's own question about whether its demonstration was stored.
    #[error("{0}")]
    UnconfirmedDemonstration(String),
    #[error(
        "{repairs} That repair waits for your approval: see \"{workflow}\" in the side panel, or run `mimic approve`."
    )]
    RepairHeld { repairs: String, workflow: String },
    #[error(
        "Those steps tried to save something, which Mimic stopped. It was `{0}`. Teach the task again instead."
    )]
    ShownStepsWrite(String),
    #[error("{0} Teach the task again instead.")]
    ShownStepsUnusable(String),
    #[error("The model gave up: {0}")]
    ModelGaveUp(String),
}

impl NeedsPerson {
    pub fn unanswered(notice: &str) -> String {
        format!("It shows \"{}\", which Mimic doesn't answer by itself.", clip(notice, 120))
    }
}

fn barrier(need: Need) -> &'static str {
    match need {
        Need::Code => "The site asks for a one-time code. Enter it, then run the remaining rows.",
        Need::Captcha => {
            "The site shows a CAPTCHA, which Mimic never answers. Run from the side panel to answer it \
             yourself. Or add `--attended`."
        }
        _ => "The site asks you to sign in. Sign in, then run the remaining rows.",
    }
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Forbidden {
    /// The policy's or the veto command's own reason.
    #[error("{0}")]
    ByPolicy(String),
    #[error("{0} If that is right, allow it in a run from the side panel. Or add `--attended`.")]
    NewPage(String),
    #[error(
        "Step {0} {1}, so it needs your approval. Run it with `--yes`, or with `--attended` to be asked."
    )]
    Unapproved(usize, Hazard),
    #[error("Step {0} {1}, and wasn't approved.")]
    Denied(usize, Hazard),
    #[error(
        "The task does something that needs your approval, though it is set down as only reading. {0}. Run it with `--yes` if that is right."
    )]
    HiddenHazard(String),
    #[error(
        "The secret \"{name}\" is typed only into a secret field on {sites}, and the {control} {}.",
        .site.as_ref().map_or("would show it".to_owned(), |site| format!("is on {site}"))
    )]
    SecretMisplaced { name: String, sites: String, control: String, site: Option<String> },
    #[error("Held: {0} It needs your approval. Add `--yes`, or `--attended` to be asked.")]
    Held(String),
    #[error("Held: {0} Only a person can approve it. Add `--attended`.")]
    HeldForPerson(String),
    #[error("Not approved: {0}")]
    Declined(String),
    #[error("The page now {0}, which wasn't approved.")]
    OtherThanApproved(String),
    #[error("The limit of ${0} is spent. Raise it with `--max-cost`.")]
    CostLimit(String),
}
