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
    /// What was on offer, which may not be all that there is.
    pub labels: Vec<String>,
    pub language: String,
}

impl Field {
    pub fn of(sighting: &Sighting) -> Self {
        let control = &sighting.control;
        let label = if control.is_option() { control.section.to_string() } else { control.label() };
        // An option without a value only asks for a choice.
        let offered = sighting.options.iter().filter(|(label, value)| !label.is_empty() && !value.is_empty());
        let radios = sighting.neighbours.iter().filter(|_| control.role.ends_with("radio"));
        Self {
            called: format!("{label} {}", control.attribute("name")),
            label,
            is_list: control.kind() != Kind::Text,
            options: if control.is_option() { Vec::new() } else { sighting.options.clone() },
            labels: offered.map(|(label, _)| label).chain(radios).cloned().collect(),
            language: sighting.language.clone(),
        }
    }

    pub fn labelled(label: &str) -> Self {
        Self { label: label.to_owned(), called: label.to_owned(), ..Self::default() }
    }

    pub fn offers(&self, label: &str) -> bool {
        self.options.iter().any(|(own, _)| same_cell(own, label))
    }
}
