//! Reads the JSON of Chrome's Recorder.

use mimic_shared::trace::Pointing;
use mimic_shared::workflow::{Cued, Locator, Workflow};
use serde_json::Value;

use super::draft::{Draft, names_secret};

const MODIFIERS: [&str; 4] = ["Control", "Meta", "Alt", "Shift"];

fn locator(selector: &Value) -> Option<Locator> {
    let chain: Vec<&str> = selector.as_array().map_or_else(
        || Vec::from_iter(selector.as_str()),
        |chain| chain.iter().filter_map(Value::as_str).collect(),
    );
    let is_css = |link: &&str| !["aria/", "text/", "xpath/"].iter().any(|prefix| link.starts_with(prefix));
    if chain.iter().all(is_css) {
        return Some(Locator::Css(
            chain.iter().map(|link| link.trim_start_matches("pierce/").into()).collect(),
        ))
        .filter(|_| !chain.is_empty());
    }
    // In a longer chain the outer links narrow the search, and the last alone could name something else.
    let [only] = chain[..] else { return None };
    let (kind, text) = only.split_once('/')?;
    Some(match (kind, text.strip_suffix("\"]").and_then(|text| text.rsplit_once("[role=\""))) {
        ("aria", Some((name, role))) => Locator::Named { name: name.into(), role: role.to_owned() },
        ("aria", None) => Locator::Named { name: text.into(), role: String::new() },
        ("text", _) => Locator::Text(text.into()),
        _ => Locator::Xpath(text.into()),
    })
}

fn press(draft: &mut Draft, key: &str, held: &[&str]) {
    let is_shortcut = held.iter().any(|modifier| *modifier != "Shift");
    if matches!(key, "Enter" | "Escape" | "ArrowDown" | "ArrowUp")
        || (is_shortcut && key.len() == 1 && !"acvxz".contains(key))
    {
        let key = [held, &[key]].concat().join("+");
        draft.add(&format!("keyDown {key}"), Cued::Press(key), Vec::new());
    } else {
        draft.leave_out("keys that edit text or move the focus", "Each field gets its final value.");
    }
}

pub fn read(steps: &[Value]) -> Result<Workflow, String> {
    let (mut draft, mut held) = (Draft::default(), Vec::new());
    for step in steps {
        let text = |name: &str| step[name].as_str().unwrap_or_default();
        let selectors = step["selectors"].as_array().map_or(&[][..], Vec::as_slice);
        let locators: Vec<Locator> = selectors.iter().filter_map(locator).collect();
        let first = selectors
            .first()
            .map(|first| first.as_array().and_then(|chain| chain.last()).unwrap_or(first))
            .and_then(Value::as_str);
        let says = format!("{} {}", text("type"), first.unwrap_or(text("name"))).trim().to_owned();
        let is_elsewhere = !matches!(text("target"), "" | "main")
            || step["frame"].as_array().is_some_and(|path| !path.is_empty());
        let is_plain_wait = step["visible"] != false
            && step["count"].as_u64().is_none_or(|count| count == 1)
            && step.get("attributes").or(step.get("properties")).is_none();
        let act = match (text("type"), text("button")) {
            ("setViewport" | "emulateNetworkConditions", _) => {
                draft.leave_out(&says, "Mimic uses the browser as it is.");
                continue;
            }
            ("scroll", _) => {
                draft.leave_out("scroll", "Mimic scrolls to each control itself.");
                continue;
            }
            _ if is_elsewhere => {
                draft.unsupported(&format!("{says}, in a frame or another window"));
                continue;
            }
            ("navigate", _) => {
                draft.open("navigate", text("url"), |_, path| path.into());
                continue;
            }
            ("keyDown", _) if MODIFIERS.contains(&text("key")) => {
                held.push(text("key"));
                continue;
            }
            ("keyDown", _) => {
                press(&mut draft, text("key"), &held);
                continue;
            }
            ("keyUp", _) => {
                held.retain(|key| *key != text("key"));
                continue;
            }
            ("waitForElement", _) if !is_plain_wait => {
                draft.leave_out(&says, "Mimic waits for each step's control itself.");
                continue;
            }
            _ if locators.is_empty() => Cued::Unsupported,
            ("click", "" | "primary") => Cued::Click,
            ("click", "secondary") => Cued::Point(Pointing::RightClick),
            ("doubleClick", _) => Cued::Point(Pointing::DoubleClick),
            ("hover", _) => Cued::Point(Pointing::Hover),
            ("waitForElement", _) => Cued::Await,
            ("change", _) => {
                // The Recorder notes a field again after each pause in the typing.
                draft
                    .workflow
                    .cues
                    .pop_if(|last| matches!(last.act, Cued::Enter(_)) && last.locators == locators);
                if names_secret(&locators) {
                    draft.secret(text("value"))
                } else {
                    Cued::Enter(text("value").into())
                }
            }
            _ => Cued::Unsupported,
        };
        draft.add(&says, act, locators);
        if let Some(url) = step["assertedEvents"][0]["url"].as_str().filter(|url| url.starts_with("http")) {
            draft.led_to(url);
        }
    }
    draft.finish()
}
