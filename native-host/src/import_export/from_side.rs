//! Reads a Selenium IDE project.

use mimic_shared::template::{Part, Template};
use mimic_shared::trace::Pointing;
use mimic_shared::wording;
use mimic_shared::workflow::{Cued, Locator, Source, Workflow};
use serde::Deserialize;

use super::draft::{Draft, names_secret};

const DEEPEST_CALL: usize = 5;
const MOST_COMMANDS: usize = 5000;
const AGREES: [&str; 5] = [
    "chooseOkOnNextConfirmation",
    "webdriverChooseOkOnVisibleConfirmation",
    "acceptConfirmation",
    "acceptAlert",
    "webdriverChooseOkOnVisibleAlert",
];

#[derive(Deserialize)]
pub struct Project {
    #[serde(default)]
    url: String,
    pub tests: Vec<Test>,
}

#[derive(Deserialize)]
pub struct Test {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    commands: Vec<Command>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Command {
    #[serde(rename = "command")]
    name: String,
    target: Option<String>,
    targets: Option<Vec<Vec<String>>>,
    value: Option<String>,
}

struct Reader<'a> {
    project: &'a Project,
    draft: Draft,
    /// Whether the commands are about a frame or another window.
    is_elsewhere: bool,
    count: usize,
}

/// `${name}` is a variable.
fn template(draft: &mut Draft, mut text: &str) -> Template {
    let mut parts = Vec::new();
    while let Some((before, (name, after))) =
        text.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        parts.extend([Part::Text(before.to_owned()), draft.part(name)]);
        text = after;
    }
    parts.into_iter().chain([Part::Text(text.to_owned())]).collect()
}

impl Reader<'_> {
    fn locator(&mut self, text: &str) -> Option<Locator> {
        let (kind, text) = if text.starts_with(['/', '(']) { ("xpath", text) } else { text.split_once('=')? };
        let mut parse = |text: &str| template(&mut self.draft, text);
        Some(match kind {
            "id" | "name" => Locator::Css(vec![parse(&format!(
                "[{kind}=\"{}\"]",
                text.replace('\\', "\\\\").replace('"', "\\\"")
            ))]),
            "css" => Locator::Css(vec![parse(text)]),
            "xpath" => Locator::Xpath(parse(text)),
            "link" | "linkText" => Locator::Named { name: parse(text), role: "link".to_owned() },
            "partialLinkText" => Locator::Text(parse(text)),
            _ => return None,
        })
    }

    /// `targets` is left as it was when `target` is edited, and then names something else.
    fn locators(&mut self, command: &Command, target: &str) -> Vec<Locator> {
        let others: Vec<&str> =
            command.targets.iter().flatten().filter_map(|pair| Some(pair.first()?.as_str())).collect();
        let is_current = others.contains(&target);
        std::iter::once(target)
            .chain(others.into_iter().filter(|other| is_current && *other != target))
            .filter_map(|text| self.locator(text))
            .collect()
    }

    fn enter(&mut self, says: &str, value: &str, locators: Vec<Locator>) {
        let variable = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
        let act = if names_secret(&locators) || variable.is_some_and(wording::asks_secret) {
            self.draft.secret(value)
        } else {
            Cued::Enter(template(&mut self.draft, value))
        };
        self.draft.add(says, act, locators);
    }

    fn send_keys(&mut self, says: &str, value: &str, locators: &[Locator]) {
        let mut pieces = value.split("${KEY_");
        if let Some(text) = pieces.next().filter(|text| !text.is_empty()) {
            // Unlike `type`, it adds to what the field holds.
            match self
                .draft
                .workflow
                .cues
                .pop_if(|last| matches!(last.act, Cued::Enter(_)) && last.locators == locators)
                .map(|last| last.act)
            {
                Some(Cued::Enter(before)) => {
                    let rest = template(&mut self.draft, text);
                    self.draft.add(
                        says,
                        Cued::Enter(before.parts().iter().chain(rest.parts()).cloned().collect()),
                        locators.to_vec(),
                    );
                }
                _ => self.enter(says, text, locators.to_vec()),
            }
        }
        for piece in pieces {
            let key = match piece {
                "ENTER}" | "RETURN}" => "Enter",
                "ESC}" | "ESCAPE}" => "Escape",
                "DOWN}" => "ArrowDown",
                "UP}" => "ArrowUp",
                "TAB}" => {
                    self.draft.leave_out("the Tab key", "Mimic goes to each field itself.");
                    continue;
                }
                _ => {
                    self.draft
                        .unsupported(&format!("{says} KEY_{}", piece.split('}').next().unwrap_or_default()));
                    continue;
                }
            };
            self.draft.add(&format!("{says} {key}"), Cued::Press(key.to_owned()), locators.to_vec());
        }
    }

    /// The commands that act on an element.
    fn act(&mut self, command: &Command, says: &str, target: &str, value: &str) {
        let locators = self.locators(command, target);
        let act = match &*command.name {
            _ if locators.is_empty() => Cued::Unsupported,
            "type" | "editContent" => return self.enter(says, value, locators),
            "sendKeys" => return self.send_keys(says, value, &locators),
            "click" | "clickAt" | "clickAndWait" => Cued::Click,
            "doubleClick" | "doubleClickAt" => Cued::Point(Pointing::DoubleClick),
            "mouseOver" => Cued::Point(Pointing::Hover),
            "check" | "uncheck" => Cued::Tick(command.name == "check"),
            "select" if !value.starts_with("index=") && !value.starts_with("id=") => Cued::Choose(template(
                &mut self.draft,
                value.strip_prefix("label=").or(value.strip_prefix("value=")).unwrap_or(value),
            )),
            "storeText" | "storeValue" => {
                self.draft.input(value).source = Some(Source::Read);
                Cued::Keep(value.to_owned())
            }
            "waitForElementPresent"
            | "waitForElementVisible"
            | "assertElementPresent"
            | "verifyElementPresent" => Cued::Await,
            _ => Cued::Unsupported,
        };
        self.draft.add(says, act, locators);
    }

    fn read(&mut self, test: &Test, depth: usize) {
        for command in &test.commands {
            self.count += 1;
            if self.count > MOST_COMMANDS {
                return;
            }
            let [target, value] =
                [&command.target, &command.value].map(|text| text.as_deref().unwrap_or_default());
            let (name, says) = (&*command.name, format!("{} {target}", command.name).trim().to_owned());
            let checks = ["assert", "verify", "waitFor"].iter().any(|start| name.starts_with(start));
            match name {
                "" => {}
                _ if name.starts_with("//") => {
                    self.draft.leave_out(name, "It is switched off in the recording.");
                }
                "setWindowSize" | "setSpeed" | "pause" | "echo" | "debugger" | "mouseOut"
                | "storeWindowHandle" => self.draft.leave_out(&says, "It changes nothing on the site."),
                _ if AGREES.contains(&name) => {
                    self.draft.leave_out(name, "Approving the write answers the page's question.");
                }
                "open" => {
                    self.is_elsewhere = false;
                    let url = self.address(target);
                    self.draft.open("open", &url, template);
                }
                "store" if wording::asks_secret(value) => {}
                "store" if !target.contains("${") => target.clone_into(&mut self.draft.input(value).example),
                "run" => match self
                    .project
                    .tests
                    .iter()
                    .find(|other| other.name == target)
                    .filter(|_| depth < DEEPEST_CALL)
                {
                    Some(other) => self.read(other, depth + 1),
                    None => self.draft.unsupported(&says),
                },
                "selectFrame" | "selectWindow" => {
                    self.is_elsewhere = target != "relative=top";
                    self.draft.unsupported(&says);
                }
                _ if self.is_elsewhere => {
                    self.draft.unsupported(&format!("{says}, in a frame or another window"));
                }
                "assertText" | "verifyText" | "waitForText" if value.contains(char::is_alphanumeric) => {
                    let words = template(&mut self.draft, value);
                    self.draft.add(&says, Cued::Shows(words), Vec::new());
                }
                _ if checks && !name.ends_with("ElementPresent") && name != "waitForElementVisible" => {
                    self.draft.leave_out(&says, "Mimic makes its own checks.");
                }
                _ => self.act(command, &says, target, value),
            }
        }
    }

    fn address(&self, target: &str) -> String {
        let base = &self.project.url;
        if target.contains("://") {
            target.to_owned()
        } else if target.starts_with('/') {
            format!("{}{target}", mimic_shared::request::split_url(base).0)
        } else {
            format!("{}/{target}", base.trim_end_matches('/'))
        }
    }
}

pub fn read(project: &Project, test: &Test) -> Result<Workflow, String> {
    let mut reader = Reader { project, draft: Draft::default(), is_elsewhere: false, count: 0 };
    reader.read(test, 0);
    if reader.count > MOST_COMMANDS {
        return Err(format!("it has over {MOST_COMMANDS} commands"));
    }
    if reader.draft.workflow.origins.is_empty() {
        reader.draft.open("open", &project.url, template);
    }
    reader.draft.finish()
}
