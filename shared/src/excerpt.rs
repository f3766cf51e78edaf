//! As much of an answer's body as shows what kind of answer it is, and no credential.

use serde_json::Value;

use crate::request::unframed;
use crate::text::clip;
use crate::wording::names_secret;

const MAX_TEXT: usize = 300;
const MAX_ITEMS: usize = 5;
const MAX_MEMBERS: usize = 60;
const MAX_DEPTH: u8 = 5;

/// JSON stays JSON. `clean` takes the known secrets out of a text.
pub fn of_body(body: &str, clean: &dyn Fn(&mut String)) -> String {
    let Ok(mut json) = serde_json::from_str(unframed(body)) else {
        let mut text = body.to_owned();
        clean(&mut text);
        // Only a message is worth reading, and markup may hold a token.
        return if text.contains(['<', '=', '{']) { "<".to_owned() } else { clip(text.trim(), MAX_TEXT) };
    };
    prune(&mut json, MAX_DEPTH, clean);
    json.to_string()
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
