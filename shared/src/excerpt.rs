//! As much of an answer's body as shows what kind of answer it is, and no credential.

use serde_json::Value;

use crate::request::unframed;
use crate::text::{clip, tidy};
use crate::wording::names_secret;

const MAX_TEXT: usize = 300;
const MAX_ITEMS: usize = 5;
const MAX_MEMBERS: usize = 60;
const MAX_DEPTH: u8 = 5;

/// JSON stays JSON, and markup becomes a `<` followed by its words. `clean` takes the known secrets out of a text.
pub fn of_body(body: &str, clean: &dyn Fn(&mut String)) -> String {
    let Ok(mut json) = serde_json::from_str(unframed(body)) else {
        let mut text = body.to_owned();
        clean(&mut text);
        return if text.contains(['<', '=', '{']) {
            format!("<{}", message_in(&text))
        } else {
            clip(text.trim(), MAX_TEXT)
        };
    };
    prune(&mut json, MAX_DEPTH, clean);
    json.to_string()
}

/// The words of markup that is only a message. Other markup draws a record or a form, and may hold a token.
fn message_in(markup: &str) -> String {
    const INLINE: [&str; 8] = ["p", "div", "span", "b", "strong", "em", "i", "br"];
    let mut said = String::new();
    for (place, piece) in markup.split('<').enumerate() {
        let (tag, text) = if place == 0 { ("p", piece) } else { piece.split_once('>').unwrap_or_default() };
        let name = tag.trim_matches('/').split_whitespace().next().unwrap_or_default();
        if !INLINE.contains(&name) || text.contains(['=', '{']) {
            return String::new();
        }
        said.push_str(text);
        said.push(' ');
    }
    Some(tidy(&said))
        .filter(|said| said.len() <= MAX_TEXT && markup.matches('<').count() <= 6)
        .unwrap_or_default()
}

fn prune(json: &mut Value, depth: u8, clean: &dyn Fn(&mut String)) {
    match json {
        Value::String(text) => {
            clean(text);
            *text = clip(text, MAX_TEXT);
        }
        Value::Array(items) => {
            items.truncate(if depth == 0 { 0 } else { MAX_ITEMS });
            for item in items {
                prune(item, depth - 1, clean);
            }
        }
        Value::Object(members) => {
            let mut room = if depth == 0 { 0..0 } else { 0..MAX_MEMBERS };
            // Sentences under such a name are complaints about the field, and not its value.
            let complains = |value: &Value| value[0].as_str().is_some_and(|text| text.contains(' '));
            members.retain(|name, value| (complains(value) || !names_secret(name)) && room.next().is_some());
            for value in members.values_mut() {
                prune(value, depth - 1, clean);
            }
        }
        _ => {}
    }
}
