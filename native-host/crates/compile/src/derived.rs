//! Values that are worked out from cells. While the steps are drawn up, each stands in the row as a cell of its
//! own, so that the guard, the messages and the check find it as they find any other.

use mimic_shared::format::Format;
use mimic_shared::template::{Part, Template};
use mimic_shared::workflow::Workflow;

use crate::bind::Row;
use crate::spelling::Cell;

/// Each by the name of its cell.
#[derive(Default)]
pub struct Derived(Vec<(String, Template)>);

/// Whether the rest of the compiler knows the part by the cell's own spellings.
fn is_spelling(part: &Part) -> bool {
    match part {
        Part::Input { format, .. } => {
            format.is_whole() || matches!(format, Format::FirstWord | Format::LastWord)
        }
        _ => true,
    }
}

impl Derived {
    /// What stands for `value` until [`Self::expand`]. `text` is what it gave.
    pub fn stand_in(&mut self, value: Template, text: &str, row: &mut Row) -> Template {
        if value.parts().iter().all(is_spelling) {
            return value;
        }
        // No column has a line break in its name.
        let name = format!("{value}\n{}", self.0.len());
        row.cells.push(Cell { is_derived: true, ..Cell::new(&name, text) });
        self.0.push((name.clone(), value));
        Template::input(&name, Format::Text)
    }

    fn expanded(&self, template: &Template) -> Template {
        let expand = |part: &Part| {
            let Part::Input { input, format: outer } = part else { return vec![part.clone()] };
            let Some((_, value)) = self.0.iter().find(|(name, _)| name == input) else {
                return vec![part.clone()];
            };
            let respell = |inner: &Part| match inner {
                Part::Input { input, format } => {
                    Part::Input { input: input.clone(), format: format.clone().then(outer.clone()) }
                }
                Part::Text(text) if !text.trim().is_empty() => {
                    Part::Text(outer.apply(text).unwrap_or_else(|_| text.clone()))
                }
                other => other.clone(),
            };
            value.parts().iter().map(respell).collect()
        };
        template.parts().iter().flat_map(expand).collect()
    }

    pub fn expand(&self, workflow: &mut Workflow) {
        for template in workflow.templates_mut() {
            *template = self.expanded(template);
        }
    }
}
