//! Keeps secrets inside the extension. Everything that a tab reports passes through here on its way to the
//! host.

mod disguise;
mod entries;

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value;

use crate::control::Control;
use crate::protocol::browser::{Recognised, TabEvent};
use crate::protocol::outline::OutlineLine;
use crate::protocol::page::{PageEvent, PageReply, State};
use crate::record::Field;
use crate::request::{Request, decode_segment, split_url};
use crate::template::Template;
use crate::text::{tidy, without_digits, words};
use crate::trace::{Gesture, Item, References, Sighting};
use crate::wording::{asks_secret, names_secret};
use entries::Entries;

pub const HIDDEN: &str = "•••";
/// A shorter secret turns up inside ordinary text by chance, so it is only removed where it stands alone.
const DISTINCTIVE: usize = 6;

/// One tab's memory of what must not leave.
#[derive(Default)]
pub struct Redactor {
    secrets: Vec<String>,
    /// The secrets that are in their fields now. Each keystroke replaces them, so prefixes don't pile up.
    current: Vec<String>,
    /// While a secret is in a field, a request may carry it hashed or encrypted under any name.
    exposed: bool,
    /// Whether the last dialog asked for a secret.
    prompts_secret: bool,
    /// What was typed into ordinary fields, which the host has been told already.
    typed: Vec<String>,
    /// The path of the tab's page, as the host has been told it.
    path: String,
    entries: Entries,
}

impl Redactor {
    pub fn knowing(secrets: Vec<String>) -> Self {
        Self { secrets, ..Self::default() }
    }

    /// The gestures that typed one of `texts` into a secret field.
    pub fn recognise(&self, texts: &[String]) -> Vec<Recognised> {
        self.entries.recognise(texts)
    }

    /// The event as the host may see it, if it may see it at all.
    pub fn pass(&mut self, mut event: TabEvent) -> Option<TabEvent> {
        match &mut event {
            TabEvent::Page { page: PageEvent::Secrets { values, present } } => {
                let before = std::mem::replace(&mut self.current, std::mem::take(values));
                self.entries.fields_changed(&before, &self.current);
                let edited = |old: &String| {
                    let mut filled = self.current.iter().filter(|new| !new.is_empty());
                    filled.any(|new| new.starts_with(old) || old.starts_with(new))
                };
                let finished: Vec<String> = before.into_iter().filter(|old| !edited(old)).collect();
                self.secrets.extend(finished);
                self.exposed = *present;
                return None;
            }
            TabEvent::Page { page } => self.clean_page(page),
            TabEvent::Requested { request, .. } | TabEvent::Held { request, .. } => {
                self.clean_request(request);
            }
            TabEvent::Navigated { url, new_document, .. } => {
                *url = self.pass_address(url);
                if *new_document {
                    // Whatever the next page's fields hold is no edit of these.
                    self.secrets.append(&mut self.current);
                    self.exposed = false;
                }
            }
            TabEvent::Answered { redirect: Some(url), .. }
            | TabEvent::Heading { url, .. }
            | TabEvent::Switched { url, .. } => {
                *url = self.clean_url(url);
            }
            TabEvent::Dialog { message, .. } => {
                self.prompts_secret = asks_secret(message) || words(message).iter().any(|word| word == "pin");
                self.clean_text(message);
            }
            TabEvent::Answer { text, at, .. } if self.prompts_secret && !text.is_empty() => {
                self.secrets.push(std::mem::take(text));
                let what = "typing a secret into the browser's own box".to_owned();
                return Some(TabEvent::Page { page: PageEvent::Unrecordable { what, at: *at } });
            }
            TabEvent::Body { request, text, .. } => {
                self.clean_request(request);
                *text = crate::excerpt::of_body(text, &|piece| self.clean_text(piece));
            }
            _ => {}
        }
        Some(event)
    }

    /// The address of the tab's own page, as the host may see it.
    pub fn pass_address(&mut self, url: &str) -> String {
        let clean = self.clean_url(url);
        split_url(&clean[..clean.find(['?', '#']).unwrap_or(clean.len())]).1.clone_into(&mut self.path);
        clean
    }

    /// Makes a reply fit for the host.
    pub fn clean_reply(&self, reply: &mut PageReply) {
        match reply {
            PageReply::Snapshot(snapshot) => self.clean_view(&mut snapshot.context, &mut snapshot.items),
            PageReply::VisibleText(visible) => visible
                .pieces
                .iter_mut()
                .flat_map(|piece| &mut piece.text)
                .for_each(|text| self.clean_text(text)),
            PageReply::Selected(Some(seen)) => seen.clean(&|text| self.clean_text(text)),
            PageReply::Outline(outline) => {
                self.clean_text(&mut outline.title);
                for line in &mut outline.lines {
                    match line {
                        OutlineLine::Text(text) => self.clean_text(text),
                        OutlineLine::Control(seen) => seen.clean(&|text| self.clean_text(text)),
                    }
                }
            }
            PageReply::PageStatus(status) => status.url = self.clean_url(&status.url),
            _ => {}
        }
    }

    /// Each secret in the spellings that a page might give it.
    fn spellings(&self) -> impl Iterator<Item = String> {
        self.secrets
            .iter()
            .chain(&self.current)
            .filter(|secret| !secret.is_empty())
            .flat_map(|secret| {
                let encoded: String = form_urlencoded::byte_serialize(secret.as_bytes()).collect();
                let quoted = Value::from(secret.as_str()).to_string();
                let in_json = quoted[1..quoted.len() - 1].to_owned();
                let in_base64 = STANDARD_NO_PAD.encode(secret);
                [secret.clone(), tidy(secret), in_json, encoded.replace('+', "%20"), encoded, in_base64]
            })
            .filter(|spelling| !spelling.is_empty())
    }

    fn holds_secret(&self, value: &str) -> bool {
        self.spellings()
            .any(|secret| value == secret || (secret.len() >= DISTINCTIVE && value.contains(&secret)))
    }

    /// Whether a value in a request or URL holds a secret, or JSON with a credential in it.
    fn must_drop(&self, value: &str) -> bool {
        !self.typed.iter().any(|typed| typed == value)
            && (self.holds_secret(value) || embeds_credential(value))
    }

    pub fn clean_text(&self, text: &mut String) {
        for secret in self.spellings().filter(|secret| secret.len() >= DISTINCTIVE) {
            if text.contains(&secret) && !self.typed.contains(&secret) {
                *text = text.replace(&secret, HIDDEN);
            }
        }
    }

    /// Whether a name or a piece of a URL has a secret in it. Those are often plain words, such as `admin`.
    fn echoes(&self, text: &str) -> bool {
        let mut clean = text.to_owned();
        self.clean_text(&mut clean);
        clean != text
    }

    /// Drops the values that could be a secret in another form. The values of one list stand or fall together,
    /// because the host takes a list that it sees for whole.
    fn drop_disguised(&self, request: &mut Request) {
        let mut lists: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (name, value) in &request.fields {
            if !self.typed.contains(value) && !self.holds_secret(value) {
                lists.entry(without_digits(name)).or_default().push(value);
            }
        }
        let secrets = || self.current.iter().filter(|secret| !secret.is_empty());
        lists.retain(|_, values| secrets().any(|secret| disguise::could_carry(values, secret)));
        let suspect: Vec<String> = lists.into_keys().collect();
        // A field that is named like a credential is never compared, so nothing is missed in it.
        request.fields.retain(|(name, _)| !names_secret(name));
        let before = request.fields.len();
        request.fields.retain(|(name, value)| {
            self.typed.contains(value)
                || !(self.holds_secret(value) || suspect.contains(&without_digits(name)))
        });
        request.partial |= request.fields.len() < before;
    }

    fn clean_request(&self, request: &mut Request) {
        if self.exposed {
            self.drop_disguised(request);
        }
        request
            .fields
            .retain(|(name, value)| !names_secret(name) && !self.echoes(name) && !self.must_drop(value));
        request.operation.take_if(|operation| self.holds_secret(operation));
        request.url = self.clean_url(&request.url);
    }

    /// What the page's own path began with before a secret was typed is no echo of it, as when an app's name is
    /// also its password.
    fn clean_path(&self, path: &str) -> String {
        let told = path.split('/').zip(self.path.split('/')).take_while(|(now, told)| now == told);
        let end: usize = told.map(|(segment, _)| segment.len() + 1).sum();
        let (told, new) = path.split_at(end.saturating_sub(1));
        // Pages differ in which characters they escape, so each segment is also read decoded.
        let hide = |segment| if self.echoes(&decode_segment(segment)) { HIDDEN } else { segment };
        let mut new = new.split('/').map(hide).collect::<Vec<_>>().join("/");
        self.clean_text(&mut new);
        told.to_owned() + &new
    }

    /// Drops a sign-in that is written into a URL, and the parameters that hold secrets.
    pub fn clean_url(&self, url: &str) -> String {
        let start = url.find(['?', '#']).unwrap_or(url.len());
        let (origin, path) = split_url(&url[..start]);
        let mut clean = match (origin.split_once("://"), origin.rsplit_once('@')) {
            (Some((scheme, _)), Some((_, host))) => format!("{scheme}://{host}"),
            _ => origin.to_owned(),
        };
        clean.push_str(&self.clean_path(path));
        let (query, fragment) = url[start..].split_at(url[start..].find('#').unwrap_or(url.len() - start));
        for section in [query, fragment].into_iter().filter(|section| !section.is_empty()) {
            let harmless = |pair: &&str| {
                !self.echoes(&decode_segment(pair))
                    && form_urlencoded::parse(pair.as_bytes()).all(|(name, value)| {
                        let named = pair.contains('=') && names_secret(&name);
                        !named && !self.echoes(&name) && !self.must_drop(&value)
                    })
            };
            let kept: Vec<&str> = section[1..].split('&').filter(harmless).collect();
            if !kept.is_empty() {
                clean.push_str(&section[..1]);
                clean.push_str(&kept.join("&"));
            }
        }
        clean
    }

    fn clean_page(&mut self, event: &mut PageEvent) {
        match event {
            PageEvent::Acted { gesture, sighting, at } => {
                match gesture {
                    Gesture::TypeSecret => self.entries.began(*at),
                    Gesture::Type { value } => self.typed.push(value.clone()),
                    Gesture::Drag { onto, .. } => self.clean_sighting(onto),
                    Gesture::Read { text, before, after, .. } => {
                        for text in [text, before, after] {
                            self.clean_text(text);
                        }
                    }
                    _ => {}
                }
                self.clean_sighting(sighting);
            }
            PageEvent::Retyped { value, .. } => {
                self.typed.pop();
                self.typed.push(value.clone());
            }
            PageEvent::Did { deed, .. } => self.clean_text(deed),
            PageEvent::Appeared { texts, .. } => {
                for text in texts {
                    self.clean_text(&mut text.text);
                }
            }
            _ => {}
        }
    }

    fn clean_sighting(&self, sighting: &mut Sighting) {
        self.clean_view(&mut sighting.context, &mut sighting.items);
        self.clean_references(&mut sighting.references);
        self.clean_control(&mut sighting.control);
        sighting.held.take_if(|held| matches!(&held.state, State::Text(text) if self.holds_secret(text)));
        if let Some(frame) = sighting.frame.as_mut().filter(|frame| frame.url.starts_with("http")) {
            frame.url = self.clean_url(&frame.url);
        }
        self.clean_view(&mut [], sighting.pages.as_mut_slice());
        for (_, field) in &mut sighting.untouched {
            field.options.retain(|(label, value)| !self.holds_secret(label) && !self.holds_secret(value));
        }
        sighting
            .untouched
            .retain(|(gesture, _)| !matches!(gesture, Gesture::Type { value } if self.holds_secret(value)));
        for name in sighting
            .neighbours
            .iter_mut()
            .chain(sighting.items.iter_mut().flat_map(|item| &mut item.counterparts))
            .chain(sighting.options.iter_mut().flat_map(|(label, value)| [label, value]))
            .chain([&mut sighting.default_button, &mut sighting.overlay])
        {
            self.clean_text(name);
        }
    }

    /// Cleans what a page shows, in case it echoes a secret.
    pub fn clean_view(&self, context: &mut [Field], items: &mut [Item]) {
        for field in context {
            self.clean_text(&mut field.text);
        }
        for item in items {
            item.fields.iter_mut().for_each(|field| self.clean_text(&mut field.text));
            self.clean_references(&mut item.references);
        }
    }

    fn clean_control(&self, control: &mut Control) {
        for label in [&mut control.name, &mut control.section] {
            let Some(mut text) = label.as_text().map(str::to_owned) else { continue };
            self.clean_text(&mut text);
            *label = Template::from(text.as_str());
        }
        // `type="password"` must stay even if that word is the password.
        control.attributes.retain(|name, value| name == "type" || !self.echoes(&decode_segment(value)));
    }

    fn clean_references(&self, references: &mut References) {
        references.retain(|place, value| !names_secret(place) && !self.holds_secret(value));
    }
}

/// Whether `text` is JSON with a member that is named like a credential.
fn embeds_credential(text: &str) -> bool {
    fn search(json: &Value) -> bool {
        match json {
            Value::Object(members) => members.iter().any(|(name, value)| names_secret(name) || search(value)),
            Value::Array(items) => items.iter().any(search),
            Value::String(text) => embeds_credential(text),
            _ => false,
        }
    }
    text.trim_start().starts_with(['{', '[']) && serde_json::from_str(text).is_ok_and(|json| search(&json))
}
