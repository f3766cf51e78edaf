//! Writes a workflow as the JSON of Chrome's Recorder. That has no variables, so each row is written out.

use anyhow::Result;
use mimic_engine::{Keyboard, as_entered};
use mimic_judge::route;
use mimic_shared::control::{Control, Kind, STABLE};
use mimic_shared::quoting::xpath;
use mimic_shared::template::{Part, Template, Values};
use mimic_shared::text::{as_tick, tidy};
use mimic_shared::trace::Pointing;
use mimic_shared::workflow::{Action, Address, Edge, Step, Target};
use serde_json::{Value, json};

use super::portable::{Portable, loosely};

/// The filled text between the parts that vary.
fn pieces(text: &Template, row: &Values) -> Vec<String> {
    text.parts()
        .split(|part| matches!(part, Part::Varies { .. }))
        .map(|parts| parts.iter().cloned().collect::<Template>().show(row))
        .collect()
}

/// The test that `subject` is all of the text.
fn is_text(subject: &str, text: &Template, row: &Values) -> String {
    let subject = format!("normalize-space({subject})");
    match &pieces(text, row)[..] {
        [whole] => format!("{subject}={}", xpath(&tidy(whole))),
        pieces => pieces
            .iter()
            .enumerate()
            .map(|(place, piece)| {
                format!(
                    "{}({subject}, {})",
                    if place == 0 { "starts-with" } else { "contains" },
                    xpath(piece)
                )
            })
            .collect::<Vec<_>>()
            .join(" and "),
    }
}

fn shows(text: &Template, row: &Values) -> String {
    format!(
        ".//*[{0}] or .//text()[{0}] or .//input[{1}]",
        is_text(".", text, row),
        is_text("@value", text, row)
    )
}

fn is_control(control: &Control, in_record: bool, row: &Values) -> String {
    let stable = STABLE
        .iter()
        .find(|name| !control.attribute(name).is_empty())
        .filter(|_| in_record || !control.name.is_bound());
    let has = |name: &str| format!("@{name}={}", xpath(control.attribute(name)));
    let named = |subject: &str| is_text(subject, &control.name, row);
    match (stable, control.kind()) {
        (Some(name), Kind::Tick) if !control.attribute("value").is_empty() => {
            format!("{} and {}", has(name), has("value"))
        }
        (Some(name), _) => has(name),
        _ if control.name.is_empty() => {
            format!("contains(@class, {})", xpath(control.classes.first().map_or("", String::as_str)))
        }
        (_, Kind::Press | Kind::Plain) => [".", "@aria-label", "@value", "@title"].map(named).join(" or "),
        _ => format!(
            "{} or {} or @id=//label[{2}]/@for or ancestor::label[{2} or text()[{2}]]",
            named("@aria-label"),
            named("@placeholder"),
            named(".")
        ),
    }
}

fn element(tag: &str) -> String {
    format!("*[local-name()={}]", xpath(tag))
}

fn path(target: &Target, row: &Values) -> String {
    let records = target.records.iter().map(|record| {
        let own = format!(
            "{}[({})]",
            element(&record.shape.tag),
            record.fields.iter().map(|field| shows(&field.value, row)).collect::<Vec<_>>().join(") and (")
        );
        format!("//{own}[not(.//{own})]")
    });
    let path = format!(
        "{}/descendant-or-self::{}[{}]",
        records.collect::<String>(),
        element(&target.control.tag),
        is_control(&target.control, !target.records.is_empty(), row)
    );
    match target.control.twin {
        Some((place, _)) => format!("({path})[{}]", place + 1),
        None => path,
    }
}

/// The Recorder picks an option by its value, which only the page knows, and can only turn a tick over.
fn script(path: &str, body: &str) -> Value {
    json!({ "type": "waitForExpression", "expression": format!("(() => {{ const field = document.evaluate({}, document, null, 9).singleNodeValue; {body} }})()", json!(path)) })
}

fn gestures(step: &Step, path: &str, row: &Values) -> Vec<Value> {
    let on = |kind: &str| json!({ "type": kind, "selectors": [[format!("xpath/{path}")]], "offsetX": 6, "offsetY": 6 });
    let with = |mut step: Value, name: &str, value: &str| {
        step[name] = value.into();
        step
    };
    match &step.action {
        Action::Type { text, adds: Some(edge), .. } => vec![script(
            path,
            &format!(
                "field.focus(); getSelection().modify('move', '{}', 'documentboundary'); \
                 document.execCommand('insertText', false, {}); return true;",
                if *edge == Edge::Start { "backward" } else { "forward" },
                json!(text.show(row))
            ),
        )],
        Action::Type { text, .. } => vec![
            json!({ "type": "change", "selectors": [[format!("xpath/{path}")]], "value": text.show(row) }),
        ],
        Action::Choose { options, .. } => {
            let wanted: Vec<Vec<String>> = options.iter().map(|option| pieces(option, row)).collect();
            vec![script(
                path,
                &format!(
                    "const fits = (label, [first, ...rest]) => rest.length ? label.startsWith(first) && rest.every((piece) => label.includes(piece)) : label === first; \
const all = [...field.options], chosen = {}.map((pieces) => all.filter((option) => fits(option.label, pieces))); if (chosen.some((found) => found.length !== 1)) return false; \
for (const option of all) option.selected = chosen.flat().includes(option); for (const kind of ['input', 'change']) field.dispatchEvent(new Event(kind, {{ bubbles: true }})); return true;",
                    json!(wanted)
                ),
            )]
        }
        Action::Tick { state, .. } => vec![script(
            path,
            &format!(
                "if ((field.checked ?? field.ariaChecked === 'true') !== {}) field.click(); return true;",
                as_tick(&state.show(row)) == Some(true)
            ),
        )],
        Action::Press { key, .. } => {
            let key = Keyboard::HERE.keys_for(key);
            let (mut keys, name) = mimic_shared::keys::split_key(&key);
            keys.push(name);
            let stroke = |kind: &str, key: &&str| json!({ "type": kind, "key": key });
            std::iter::once(script(path, "field.focus(); return true;"))
                .chain(keys.iter().map(|key| stroke("keyDown", key)))
                .chain(keys.iter().rev().map(|key| stroke("keyUp", key)))
                .collect()
        }
        Action::Point { how: Pointing::Hover, .. } => vec![on("hover")],
        Action::Point { how: Pointing::DoubleClick, .. } => vec![on("doubleClick")],
        Action::Point { .. } => vec![with(on("click"), "button", "secondary")],
        _ => vec![on("click")],
    }
}

pub fn write(portable: &Portable) -> Result<String> {
    let loads = || json!([{ "type": "navigation" }]);
    let exactly_one = |path: &str| json!({ "type": "waitForElement", "selectors": [[format!("xpath/{path}")]], "count": 1, "operator": "==" });
    let mut all = Vec::new();
    for cells in &portable.rows {
        let row = &as_entered(cells.clone());
        let open = |address: &Address| json!({ "type": "navigate", "url": format!("{}{}", portable.workflow.origins[address.origin], address.path.fill_escaped(row, route::escape).unwrap_or_default()), "assertedEvents": loads() });
        let on_page = |text: &Template| exactly_one(&format!("/html[{}]", shows(&loosely(text), row)));
        all.push(open(&portable.workflow.start));
        for step in portable.steps.iter().filter(|step| portable.takes(step, cells)) {
            all.extend(step.action.address().map(open));
            let Some(target) = step.action.target() else { continue };
            let path = path(target, row);
            all.extend(step.identity.iter().map(|field| on_page(&field.value)));
            all.push(exactly_one(&path));
            let mut gestures = gestures(step, &path, row);
            if let Some(last) = gestures
                .iter_mut()
                .rfind(|gesture| gesture["type"] != "keyUp")
                .filter(|_| step.expect.loads_page)
            {
                last["assertedEvents"] = loads();
            }
            all.extend(gestures);
            all.extend(step.write.iter().filter_map(|write| write.confirmations.first()).map(on_page));
        }
    }
    Ok(serde_json::to_string_pretty(&json!({ "title": portable.name, "steps": all }))? + "\n")
}
