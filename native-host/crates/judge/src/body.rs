//! The kind of an answer: its JSON's keys, and those of its values that aren't ids, times or the row's data.

use mimic_shared::lexicon::VERDICTS;
use mimic_shared::request::Request;
use mimic_shared::text::{clip, has_digit, tidy, words};
use mimic_shared::wording;
use mimic_shared::workflow::BodyKind;
use serde_json::{Map, Value};

use crate::class::Reply;
use crate::route;

/// At a place whose value has been seen to vary.
const ANY: &str = "*";
const EMPTY: &str = "empty";
const MARKUP: &str = "markup";
const NUMBER: &str = "number";
const ID: &str = "id";
const LIST: &str = "list";
/// An object with an id and this many members is a record, whose values are its own.
const RECORD_MEMBERS: usize = 4;
const MAX_WORDS: usize = 15;

/// Tells the row's data in an answer from what the server says about it.
pub struct Reader {
    /// In lower case, longest first.
    data: Vec<String>,
    names: Vec<String>,
}

fn last_name(name: &str) -> String {
    name.rsplit(['.', '[', ']', '?']).find(|part| !part.is_empty()).unwrap_or_default().to_lowercase()
}

fn is_id_name(name: &str) -> bool {
    matches!(&*words(name).concat(), "id" | "uuid" | "guid" | "pk")
}

impl Reader {
    pub fn new<'a>(request: &'a Request, cells: impl IntoIterator<Item = &'a String>) -> Self {
        // An operation's name often comes back as the name of what was done.
        let sent = request.fields.iter().filter(|(_, value)| Some(value) != request.operation.as_ref());
        let values = sent.clone().map(|(_, value)| value).chain(cells);
        let mut data: Vec<String> = values
            .map(|value| tidy(value).to_lowercase())
            .filter(|value| value.contains(char::is_alphabetic) && !matches!(&**value, "true" | "false"))
            .collect();
        data.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self { data, names: sent.map(|(name, _)| last_name(name)).collect() }
    }

    pub fn kind(&self, body: &str) -> BodyKind {
        let mut kind = BodyKind::new();
        match serde_json::from_str(body) {
            Ok(json) => self.describe("", &json, &mut kind),
            Err(_) if body == "<" => drop(kind.insert(String::new(), MARKUP.to_owned())),
            Err(_) => self.describe("", &body.trim_start_matches('<').into(), &mut kind),
        }
        kind
    }

    /// An address's query is where a redirect says how the save went.
    pub fn query_kind(&self, url: &str) -> BodyKind {
        let query = url.split('#').next().and_then(|url| url.split_once('?')).map_or("", |(_, query)| query);
        let entry = |(name, value): (std::borrow::Cow<str>, std::borrow::Cow<str>)| {
            let is_verdict = VERDICTS.is_in(&name) || wording::succeeds(&value) || wording::denies(&value);
            let is_flag = value.len() == 1 && wording::succeeds(&name);
            let said = match (is_verdict || is_flag, has_digit(&value) && value.len() <= 3) {
                (true, true) => format!("={value}"),
                (true, false) => self.text(&value),
                // A site leads on to the record that it made, or to the same form with none.
                (false, _) if is_id_name(&name) => {
                    if matches!(&*value, "" | "0" | "-1") { EMPTY } else { ID }.to_owned()
                }
                (false, _) => ANY.to_owned(),
            };
            (name.into_owned(), said)
        };
        form_urlencoded::parse(query.as_bytes()).map(entry).collect()
    }

    fn describe(&self, place: &str, json: &Value, kind: &mut BodyKind) {
        let name = last_name(place);
        let said = match json {
            Value::Object(members) => return self.describe_members(place, members, kind),
            _ if self.names.contains(&name) && !is_id_name(&name) => ANY.to_owned(),
            Value::Null => EMPTY.to_owned(),
            Value::Bool(yes) => format!("={yes}"),
            Value::Number(number) if VERDICTS.is_in(&name) || number.as_f64().is_none_or(|n| n <= 0.0) => {
                format!("={number}")
            }
            Value::String(code) if VERDICTS.is_in(&name) && code.parse::<i32>().is_ok() => format!("={code}"),
            Value::Number(_) if !is_id_name(&name) => NUMBER.to_owned(),
            Value::String(text) if text.is_empty() || !is_id_name(&name) => self.text(text),
            Value::Number(_) | Value::String(_) => ID.to_owned(),
            Value::Array(items) => match items.first() {
                None => EMPTY.to_owned(),
                Some(first @ Value::Object(_)) => {
                    self.describe(&format!("{place}[]"), first, kind);
                    LIST.to_owned()
                }
                Some(_) => LIST.to_owned(),
            },
        };
        kind.insert(place.to_owned(), said);
    }

    fn describe_members(&self, place: &str, members: &Map<String, Value>, kind: &mut BodyKind) {
        let is_call = members.contains_key("jsonrpc") || (place.is_empty() && members.contains_key("result"));
        let is_record =
            !is_call && members.len() >= RECORD_MEMBERS && members.keys().any(|name| is_id_name(name));
        for (name, value) in members {
            let tells = is_id_name(name) || VERDICTS.is_in(name) || wording::complains(name);
            if (tells || !is_record) && !(is_call && name == "id") {
                // A map of records is keyed by their ids.
                let name = if name.starts_with(|c: char| c.is_ascii_digit()) { ANY } else { name };
                self.describe(&format!("{place}.{name}"), value, kind);
            }
        }
    }

    /// A text's own words, without the row's data and without numbers.
    fn text(&self, text: &str) -> String {
        let mut own = tidy(text).to_lowercase();
        if own.is_empty() {
            return EMPTY.to_owned();
        }
        for value in self.data.iter().filter(|value| value.len() > 2) {
            own = own.replace(value, " ");
        }
        let is_token =
            !text.contains(' ') && text.is_ascii() && (has_digit(text) || text.contains(['/', '@']));
        let said = own.split(' ').filter(|word| !word.is_ascii() || !has_digit(word));
        let said: Vec<String> = said.flat_map(|word| words(&word.replace(char::is_numeric, ""))).collect();
        if is_token || said.is_empty() || said.len() > MAX_WORDS || text.contains('<') {
            "text".to_owned()
        } else {
            format!("={}", clip(&said.join(" "), 120))
        }
    }
}

/// The places at which an answer isn't of the demonstrated kind. A key that holds nothing is no key.
fn differences<'a>(shown: &'a BodyKind, now: &'a BodyKind) -> impl Iterator<Item = &'a String> {
    let at = |kind: &'a BodyKind, place| kind.get(place).map_or(EMPTY, String::as_str);
    shown.keys().chain(now.keys()).filter(move |place| match (at(shown, *place), at(now, *place)) {
        (ANY, _) => false,
        (was, ANY) => was == EMPTY && !shown.contains_key(*place),
        (was, is) => was != is,
    })
}

pub fn is_alike(shown: &BodyKind, now: &BodyKind) -> bool {
    differences(shown, now).next().is_none()
}

/// As [`is_alike`]. A query also holds what a list was filtered by, so only the places that say something count.
pub fn is_query_alike(shown: &BodyKind, now: &BodyKind) -> bool {
    let tells = |kind: &BodyKind, place: &String| {
        kind.get(place)
            .is_some_and(|said| said != ANY || wording::complains(place) || wording::succeeds(place))
    };
    let is_lost = |place: &String| !now.contains_key(place) && tells(shown, place);
    let is_new = |place: &String| !shown.contains_key(place) && tells(now, place);
    !shown.keys().any(is_lost)
        && !now.keys().any(is_new)
        && !differences(shown, now).any(|place| shown.contains_key(place) && now.contains_key(place))
}

/// Whether the answer is one that a refusal could not share, unlike markup that wasn't compared.
pub fn is_comparable(kind: &BodyKind) -> bool {
    kind.values().all(|said| said != MARKUP)
}

/// Whether the answer says nothing at all, as `{}` and a 204 do.
pub fn is_mute(kind: &BodyKind) -> bool {
    kind.values().all(|said| said == EMPTY)
}

/// Whether the answer says, by a convention of its own, that the save went through.
pub fn affirms(kind: &BodyKind) -> bool {
    let says_yes = |(place, said): (&String, &String)| {
        let name = last_name(place);
        match said.strip_prefix('=') {
            Some("true") => name.is_empty() || name == "result" || wording::succeeds(&name),
            Some("0") => VERDICTS.is_in(&name) && !wording::succeeds(&name),
            Some("200" | "201") => VERDICTS.is_in(&name),
            Some("1") => wording::succeeds(&name),
            Some(words) => wording::succeeds(words) && !wording::denies(words),
            None => said == ID || (name == "result" && matches!(&**said, NUMBER | LIST)),
        }
    };
    kind.iter().any(says_yes)
}

/// What an answer held, for telling a read from a save.
pub fn reply(request: &Request, status: Option<u16>, body: Option<&str>) -> Reply {
    let json = body.and_then(|body| serde_json::from_str::<Value>(body).ok());
    match (status, body, json) {
        (Some(201), ..) => Reply::NewRecord,
        (Some(204), ..) => Reply::Acknowledgement,
        (_, None, _) => Reply::Unknown,
        (_, _, Some(json)) if names_new_record(request, &json) => Reply::NewRecord,
        (_, _, Some(json)) if has_content(&json) => Reply::Content,
        (_, Some(body), None) if body.starts_with('<') || body.len() > 30 => Reply::Content,
        _ => Reply::Acknowledgement,
    }
}

/// The answer is one record, or little but its id, and the request didn't name it.
fn names_new_record(request: &Request, json: &Value) -> bool {
    let Some(members) = json.as_object() else { return false };
    let is_call = members.contains_key("jsonrpc") || members.contains_key("result");
    let id = members.iter().find(|(name, _)| is_id_name(name) && !is_call).map(|(_, id)| id);
    let Some(id) = id.filter(|id| !id.is_null()) else {
        return members.len() <= 3 && members.values().any(|inner| names_new_record(request, inner));
    };
    let id = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
    route::fields(request).iter().all(|(_, value)| *value != id)
}

fn has_content(json: &Value) -> bool {
    match json {
        Value::Array(_) => true,
        Value::Object(members) => members.iter().any(|(name, value)| {
            let is_about_call = matches!(&**name, "id" | "jsonrpc") || VERDICTS.is_in(name);
            has_content(value) || (!is_about_call && (value.is_number() || value.is_string()))
        }),
        _ => false,
    }
}
