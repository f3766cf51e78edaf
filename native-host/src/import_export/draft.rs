//! A workflow of cues, as either importer builds it up.

use mimic_shared::format::Format;
use mimic_shared::redact::Redactor;
use mimic_shared::request::split_url;
use mimic_shared::template::{Part, Template};
use mimic_shared::text::clip;
use mimic_shared::wording;
use mimic_shared::workflow::{Address, Cue, Cued, Input, Locator, Note, NoteKind, Workflow};

#[derive(Default)]
pub struct Draft {
    pub workflow: Workflow,
    /// The secrets that the file had in clear.
    secrets: Vec<String>,
}

pub fn names_secret(locators: &[Locator]) -> bool {
    let last =
        |text: &Template| text.to_string().rsplit([' ', '>', '/']).next().is_some_and(wording::asks_secret);
    locators.iter().any(|locator| match locator {
        Locator::Css(chain) => chain.last().is_some_and(last),
        Locator::Xpath(path) => last(path),
        Locator::Named { name, .. } => wording::asks_secret(&name.to_string()),
        Locator::Text(_) => false,
    })
}

impl Draft {
    pub fn add(&mut self, says: &str, act: Cued, locators: Vec<Locator>) {
        self.workflow.cues.push(Cue { says: clip(says, 200), act, locators, led_to: None });
    }

    /// Notes where the last command led.
    pub fn led_to(&mut self, url: &str) {
        if let Some(cue) = self.workflow.cues.last_mut() {
            cue.led_to = Some(split_url(&Redactor::default().clean_url(url)).1.to_owned());
        }
    }

    /// The task may not be the same without it.
    pub fn unsupported(&mut self, says: &str) {
        self.add(says, Cued::Unsupported, Vec::new());
    }

    /// It changes nothing on the site.
    pub fn leave_out(&mut self, says: &str, why: &str) {
        let note = Note {
            kind: NoteKind::LeftOut,
            step: None,
            message: format!("Left out: {}. {why}", clip(says, 200)),
        };
        if !self.workflow.notes.contains(&note) {
            self.workflow.notes.push(note);
        }
    }

    pub fn input(&mut self, name: &str) -> &mut Input {
        let inputs = &mut self.workflow.inputs;
        let place = inputs.iter().position(|input| input.name == name).unwrap_or_else(|| {
            inputs.push(Input { name: name.to_owned(), ..Input::default() });
            inputs.len() - 1
        });
        &mut inputs[place]
    }

    pub fn part(&mut self, name: &str) -> Part {
        self.input(name);
        Part::Input { input: name.to_owned(), format: Format::Text }
    }

    /// The cue that types a secret, which `value` tells from the recording's others. The value itself is never kept.
    pub fn secret(&mut self, value: &str) -> Cued {
        let place = self.secrets.iter().position(|known| known == value).unwrap_or_else(|| {
            self.secrets.push(value.to_owned());
            self.secrets.len() - 1
        });
        let name = if place == 0 { "password".to_owned() } else { format!("password_{}", place + 1) };
        *self.input(&name) = Input { name: name.clone(), secret: true, origin: Some(0), ..Input::default() };
        self.leave_out(
            &format!("the value of \"{name}\""),
            &format!("Mimic stores no secret, so give it in {}.", mimic_shared::secret::variable(&name)),
        );
        Cued::Secret(name)
    }

    /// The first address is where rows start. `parse` finds any variables in the path.
    pub fn open(&mut self, says: &str, url: &str, parse: impl FnOnce(&mut Self, &str) -> Template) {
        let url = Redactor::default().clean_url(url);
        let (origin, path) = split_url(&url);
        let Some(origin) = url::Url::parse(origin)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https") && !origin.contains('$'))
            .map(|url| url.origin().ascii_serialization())
        else {
            return self.unsupported(&format!("{says} {url}"));
        };
        let origins = &mut self.workflow.origins;
        let is_first = origins.is_empty();
        let origin = origins.iter().position(|known| *known == origin).unwrap_or_else(|| {
            origins.push(origin);
            origins.len() - 1
        });
        let address =
            Address { origin, path: parse(self, &format!("/{}", path.strip_prefix('/').unwrap_or(path))) };
        if is_first {
            self.workflow.start = address;
        } else {
            self.add(&format!("{says} {url}"), Cued::Open(address), Vec::new());
        }
    }

    /// The error says why nothing can be made of it.
    pub fn finish(mut self) -> Result<Workflow, String> {
        if self.workflow.origins.is_empty() {
            return Err("it opens no web address".to_owned());
        }
        if self.workflow.cues.is_empty() {
            self.unsupported("nothing but opening a page");
        }
        // A secret may also have been echoed by a check, or kept in a variable.
        let secrets = mimic_redact::Redactor::new(
            self.secrets
                .iter()
                .map(String::as_str)
                .filter(|secret| secret.len() > 5 && !secret.contains("${") && !wording::asks_secret(secret)),
            Vec::new(),
        );
        self.workflow.cues.iter_mut().for_each(|cue| secrets.clean(&mut cue.says));
        self.workflow.notes.iter_mut().for_each(|note| secrets.clean(&mut note.message));
        let used: Vec<String> = self
            .workflow
            .templates_mut()
            .iter()
            .flat_map(|template| template.inputs())
            .map(str::to_owned)
            .collect();
        self.workflow.inputs.retain(|input| input.secret || used.contains(&input.name));
        self.workflow.notes.push(Note {
            kind: NoteKind::Unproven,
            step: None,
            message: "This recording doesn't say which record a click means. One supervised run teaches \
                      Mimic that."
                .to_owned(),
        });
        self.workflow.validate().map(|()| self.workflow)
    }
}
