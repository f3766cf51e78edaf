//! What the words on a control or in a request say about the act. The lists are English; a word that is in
//! none of them is never taken as harmless.

use crate::text::{holds_any, runs, squeezed, words};

pub(crate) fn has_any(text: &str, list: &str) -> bool {
    let said = words(text);
    !said.is_empty() && runs(list, |byte| byte != b' ').any(|listed| said.iter().any(|word| word == listed))
}

const COMMITS: &str = "save send submit confirm create update add post publish apply approve pay transfer book \
    order register invite connect mark set upsert insert put patch store write finish complete assign accept \
    reply share sign subscribe upload follow enroll execute commit autosave";
const DESTROYS: &str = "delete remove discard destroy erase trash archive deactivate revoke unsubscribe \
    reject decline deny void refund block";
const READS: &str = "get list search find query fetch load lookup look view read filter suggest suggestions \
    autocomplete typeahead preview review validate show detail details open browse count options";
const CHATTER: &str = "heartbeat ping presence poll keepalive telemetry analytics track tracking metrics \
    beacon collect log logs events rum refresh typing seen";

/// Acts that a repair must never trade for one another, or for an ordinary save.
const DISTINCT: [&str; 26] = [
    "delete remove discard destroy erase trash",
    "archive",
    "deactivate disable",
    "revoke",
    "unsubscribe",
    "reject decline deny",
    "void",
    "refund",
    "block",
    "not don dont never without",
    "cancel close dismiss back abort",
    "draft later schedule",
    "reset clear undo",
    "preview print export download",
    "copy duplicate clone",
    "all everyone",
    "accept agree approve",
    "pay buy purchase checkout",
    "report flag",
    "connect follow invite",
    "forward share",
    "logout out",
    "publish",
    "notify",
    "test template",
    "spam",
];

/// Worded as something that changes data.
pub fn commits(text: &str) -> bool {
    (has_any(text, COMMITS) && !signs_in(text)) || destroys(text)
}

pub fn destroys(text: &str) -> bool {
    has_any(text, DESTROYS)
}

/// Worded as something that only looks. The first word decides a phrase such as "Review transfer".
pub fn reads(text: &str) -> bool {
    let joins = has_any(text, "and or") || text.contains('&');
    let leads = words(text).first().is_some_and(|first| has_any(first, READS));
    let names_page = words(text).last().is_some_and(|last| has_any(last, "history")) && !destroys(text);
    if commits(text) { (leads || names_page) && !joins } else { has_any(text, READS) }
}

/// Worded as what pages send by themselves.
pub fn is_chatter(text: &str) -> bool {
    has_any(text, CHATTER) && !commits(text)
}

pub fn signs_in(text: &str) -> bool {
    let words = words(text);
    has_any(text, "login signin logon authenticate")
        || words
            .windows(2)
            .any(|pair| matches!(&*pair[0], "log" | "sign") && matches!(&*pair[1], "in" | "on"))
}

/// Worded as ending the session, and as nothing more.
pub fn signs_out(text: &str) -> bool {
    matches!(&*squeezed(text), "signout" | "logout" | "signoff" | "logoff")
}

/// Whether an address is that of a service that signs people in for other sites.
pub fn brokers_sign_in(address: &str) -> bool {
    signs_in(address)
        || has_any(
            address,
            "auth auth0 oauth oauth2 authorize openid oidc sso saml saml2 samlrequest idp okta",
        )
}

/// Worded as a test of whether there is a person.
pub fn challenges(text: &str) -> bool {
    let joined = squeezed(text);
    holds_any(
        &joined,
        &[
            "captcha",
            "turnstile",
            "notarobot",
            "youarehuman",
            "youareahuman",
            "iamhuman",
            "challengescloudflare",
        ],
    )
}

/// Whether a field with this label wants a code that only the person has been sent.
pub fn asks_code(label: &str) -> bool {
    let joined = squeezed(label);
    has_any(label, "otp totp 2fa mfa authenticator")
        || holds_any(
            &joined,
            &[
                "onetimecode",
                "onetimepass",
                "verificationcode",
                "authenticationcode",
                "twofactor",
                "digitcode",
            ],
        )
}

/// Whether a field or column with this name holds a credential or a number that identifies a person.
pub fn names_private(name: &str) -> bool {
    let joined = squeezed(name);
    asks_secret(name)
        || has_any(name, "ssn nino token secret jwt csrf xsrf")
        || holds_any(
            &joined,
            &["socialsecurity", "nationalid", "nationalinsurance", "passportn", "creditcard"],
        )
}

/// Worded as moving to the next page of a form.
pub fn continues(text: &str) -> bool {
    has_any(text, "next continue proceed")
}

/// Whether a control once named `old` and now named `new` has become a different act.
pub fn conflicts(old: &str, new: &str) -> bool {
    DISTINCT.iter().any(|act| has_any(old, act) != has_any(new, act))
        || (!commits(old) && reads(old) && commits(new) && words(new) != ["submit"])
        || undoes(old, new)
        || undoes(new, old)
}

/// Whether a field with this name would make a write another act, as `draft` does.
pub fn switches_act(name: &str) -> bool {
    DISTINCT.iter().any(|act| has_any(name, act))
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
    const SAME: [&str; 4] = [
        "save submit send confirm update apply post",
        "search find go look lookup",
        "open view show details",
        "next continue proceed",
    ];
    let new_words = words(new);
    let extends = words(old).first().is_some_and(|verb| new_words.contains(verb));
    !conflicts(old, new) && (extends || SAME.iter().any(|act| has_any(old, act) && has_any(new, act)))
}

/// Whether a message says that something went wrong.
pub fn complains(text: &str) -> bool {
    let lower = text.to_lowercase().replace('’', "'");
    has_any(text, "error errors failed failure invalid required unable cannot denied insufficient expired")
        || [
            "could not",
            "couldn't",
            "can't",
            "not saved",
            "not sent",
            "went wrong",
            "try again",
            "already exists",
        ]
        .iter()
        .any(|phrase| lower.contains(phrase))
}

/// Whether a field with this label asks a person for a secret.
pub fn asks_secret(label: &str) -> bool {
    let joined = squeezed(label);
    joined == "pin"
        || has_any(label, "pwd otp totp cvv cvc")
        || holds_any(
            &joined,
            &[
                "password",
                "passwd",
                "passcode",
                "passphrase",
                "cardnumber",
                "onetimecode",
                "verificationcode",
                "apikey",
            ],
        )
}

/// Whether a parameter with this name holds a credential.
pub fn names_secret(name: &str) -> bool {
    let joined = squeezed(name);
    asks_secret(name)
        || has_any(name, "pass pw pin mfa csc ssn auth jwt sid signature")
        || holds_any(
            &joined,
            &["secret", "token", "csrf", "xsrf", "credential", "authorization", "ccnumber", "sessionid"],
        )
}

/// Whether a field with this label describes a record's present state rather than saying which it is.
pub fn describes(label: &str) -> bool {
    has_any(label, "status state stage seen updated modified balance active done sent")
}

/// Whether a message says that a search came up empty.
pub fn finds_nothing(text: &str) -> bool {
    has_any(text, "no not nothing 0")
        && has_any(text, "such found match matches matching results exist exists")
}

pub fn searches(text: &str) -> bool {
    has_any(text, "search find filter lookup autocomplete typeahead suggest suggestions results result")
}

pub fn deletes(text: &str) -> bool {
    has_any(text, "delete remove destroy erase trash purge")
}

/// Marking something as paid moves nothing.
pub fn moves_money(text: &str) -> bool {
    has_any(text, "pay transfer transfers withdraw withdrawal wire refund payout purchase buy checkout money")
}

/// Worded as a save that the page makes by itself.
pub fn is_draft(text: &str) -> bool {
    has_any(text, "draft drafts autosave")
}

/// Whether a field with this name says which record is meant.
pub fn names_id(name: &str) -> bool {
    has_any(name, "id ids uuid guid pk key slug selected")
}

/// Whether a message says that something did not happen, or not yet.
pub fn denies(text: &str) -> bool {
    has_any(
        text,
        "0 not no nothing never t pending declined rejected refused cancelled canceled discarded locked \
         draft",
    ) || complains(text)
}

/// Whether a message says that something was done.
pub fn succeeds(text: &str) -> bool {
    has_any(
        text,
        "saved sent submitted updated created added posted recorded stored changed deleted removed marked applied \
         delivered approved confirmed booked paid published received registered scheduled complete completed done \
         success successful successfully thank thanks ok set way",
    ) || text.contains(['✓', '✔'])
}

/// Worded as turning the page of a list.
pub fn turns_page(text: &str) -> bool {
    let words = words(text);
    let known = |word: &String| {
        word.parse::<u32>().is_ok()
            || has_any(word, "next previous prev older newer page go to load show more results")
    };
    !text.is_empty()
        && words.iter().all(known)
        && words != ["go"]
        && words != ["show"]
        && (!words.is_empty() || text.contains(['›', '»', '>', '→']))
}

/// Worded as something that may be meant twice running, such as "Add a line".
pub fn adds(text: &str) -> bool {
    has_any(text, "add insert remove delete")
}

/// Worded as putting a notice away, with no other effect.
pub fn dismisses(text: &str) -> bool {
    const PHRASES: [&str; 12] = [
        "close",
        "dismiss",
        "no thanks",
        "no thank you",
        "not now",
        "maybe later",
        "later",
        "remind me later",
        "got it",
        "skip",
        "x",
        "skip for now",
    ];
    let said = words(text).join(" ");
    PHRASES.contains(&&*said) || said.starts_with("dismiss ") || matches!(text.trim(), "×" | "✕" | "✖")
}

/// Whether a press on `label`, in a banner that says `banner`, only answers a question about cookies.
pub fn answers_cookie_banner(label: &str, banner: &str) -> bool {
    has_any(banner, "cookie cookies")
        && has_any(banner, "use uses consent privacy policy site website preferences browser")
        && has_any(label, "accept agree allow reject decline refuse ok okay necessary essential understand")
}

/// Worded as something to do, and not as something's name.
pub fn names_act(text: &str) -> bool {
    let said = words(text);
    said.len() <= 3
        && !crate::text::has_digit(text)
        && said.first().is_some_and(|verb| {
            commits(verb) || reads(verb) || has_any(verb, "download export print edit pdf csv manage select")
        })
}

/// Whether a value is a time counted back from now, and so is another tomorrow.
pub fn ages(text: &str) -> bool {
    words(text).len() <= 4 && has_any(text, "ago yesterday today now")
}
