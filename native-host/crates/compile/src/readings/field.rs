//! What the page shows of the field that got a value.

use mimic_shared::control::Kind;
use mimic_shared::text::same_cell;
use mimic_shared::trace::Sighting;

#[derive(Debug, Clone, Default)]
pub struct Field {
    pub label: String,
    /// Its label and its other names.
    pub called: String,
    /// Whether its value is picked from a list, and not typed.
    pub is_list: bool,
    /// The label and value of every option, if they are known.
    pub options: Vec<(String, String)>,
    pub language: String,
}

impl Field {
    pub fn of(sighting: &Sighting) -> Self {
        let control = &sighting.control;
        let label = if control.is_option() { control.section.to_string() } else { control.label() };
        Self {
            called: format!("{label} {}", control.attribute("name")),
            label,
            is_list: control.kind() != Kind::Text,
            options: sighting.options.clone(),
            language: sighting.language.clone(),
        }
    }

    pub fn labelled(label: &str) -> Self {
        Self { label: label.to_owned(), called: label.to_owned(), ..Self::default() }
    }

    pub fn offers(&self, label: &str) -> bool {
        self.options.iter().any(|(own, _)| same_cell(own, label))
    }

    /// The labels of its options, without a first one that only asks for a choice.
    pub fn labels(&self) -> Vec<String> {
        let is_prompt = |(label, value): &&(String, String)| label.is_empty() || value.is_empty();
        self.options.iter().filter(|option| !is_prompt(option)).map(|(label, _)| label.clone()).collect()
    }
}
