//! The texts that a row has added to. Unlike typing over a field, adding to it twice isn't harmless.

use std::collections::BTreeMap;

use mimic_shared::protocol::page::State;
use mimic_shared::workflow::{Edge, StepId};

/// What each field should hold afterwards, by step and pass. It outlasts a restart of the row, because a page
/// may restore a draft that has the addition already.
#[derive(Default)]
pub struct Additions(BTreeMap<(StepId, usize), String>);

pub struct Addition {
    /// `None` if the field has it already.
    pub typed: Option<String>,
    pub whole: String,
}

impl Additions {
    pub fn plan(&mut self, turn: (StepId, usize), own: &str, text: &str, edge: Edge) -> Addition {
        let is_held = |whole: &&String| State::Text((*whole).clone()).survives_as(&State::Text(own.into()));
        if self.0.get(&turn).as_ref().is_some_and(is_held) {
            return Addition { typed: None, whole: own.to_owned() };
        }
        let separates = |c: char| c.is_whitespace() || ",;|".contains(c);
        let (typed, whole) = match edge {
            _ if own.trim().is_empty() => (text.trim_matches(separates), text.trim_matches(separates).into()),
            Edge::Start => (text, format!("{text}{own}")),
            Edge::End => (text, format!("{own}{text}")),
        };
        self.0.insert(turn, whole.clone());
        Addition { typed: Some(typed.to_owned()), whole }
    }

    /// All that each step's field should hold after its last pass.
    pub fn wholes(&self) -> BTreeMap<StepId, &str> {
        self.0.iter().map(|((step, _), whole)| (*step, whole.as_str())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{Additions, Edge};

    #[test]
    fn a_row_that_comes_by_again_adds_only_to_a_field_that_has_lost_the_addition() {
        let mut additions = Additions::default();
        let mut typed = |own| additions.plan((1, 0), own, " PO-7", Edge::End).typed;
        assert_eq!(typed("Printer").as_deref(), Some(" PO-7"));
        assert_eq!(typed("Printer PO-7"), None);
        assert_eq!(typed("Printer").as_deref(), Some(" PO-7"));
    }

    #[test]
    fn an_empty_field_gets_no_separator() {
        assert_eq!(Additions::default().plan((1, 0), "", ", urgent", Edge::End).whole, "urgent");
    }
}
