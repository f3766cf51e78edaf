//! Frees headings such as "Edit SUP-41 Birch Paper" of the part that is the demonstrated record's alone.

use mimic_shared::template::{Part, Template, Varies};
use mimic_shared::text::{has_digit, is_email};
use mimic_shared::wording;
use mimic_shared::workflow::Workflow;

use super::draft::Draft;

fn without(template: &Template, own: &str) -> Template {
    let freed = |part: &Part| match part {
        Part::Text(text) => match text.split_once(own) {
            // Something must still part the key from what follows it.
            Some((before, after))
                if before.ends_with([' ', '(']) || (before.is_empty() && after.starts_with([' ', ','])) =>
            {
                vec![
                    Part::Text(before.to_owned()),
                    Part::Varies { varies: Varies::Anything },
                    Part::Text(after.to_owned()),
                ]
            }
            _ => vec![part.clone()],
        },
        _ => vec![part.clone()],
    };
    template.parts().iter().flat_map(freed).collect()
}

/// Only beside an id or an e-mail address: a name followed by anything could be a longer name.
pub fn generalise(workflow: &mut Workflow, draft: &Draft) {
    let values = draft.binder.row.values();
    let is_id = |input: &str| {
        values.get(input).is_some_and(|cell| is_email(cell) || (has_digit(cell) && !cell.contains(' ')))
    };
    let picked = draft.picked.iter().filter(|field| {
        !field.part && (field.title || !field.label.is_empty()) && !wording::describes(&field.label)
    });
    let own: Vec<&str> =
        picked.map(|field| &*field.text).filter(|text| text.len() > 3 && !wording::names_act(text)).collect();
    let checked = workflow.check.iter_mut().flat_map(|check| &mut check.fields);
    for field in workflow.steps.iter_mut().flat_map(|step| &mut step.identity).chain(checked) {
        if field.value.is_bound() && field.value.inputs().all(is_id) {
            field.value = own.iter().fold(field.value.clone(), |template, own| without(&template, own));
        }
    }
}
