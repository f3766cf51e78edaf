use std::collections::BTreeMap;

use mimic_judge::expectation::{Expectation, Given};
use mimic_shared::format::Format;
use mimic_shared::template::{Template, Values};
use mimic_shared::workflow::{Action, Meaning, RequestField, RequestShape, Step, Target, Workflow};

use crate::request;

fn cell_of_status() -> Template {
    Template::input("Status", Format::Text)
}

fn choosing() -> Action {
    Action::Choose { target: Target::default(), options: vec![cell_of_status()] }
}

/// A write that sends the row's Status, and names its act.
fn expecting(status: &str, entered_by: Action) -> Expectation {
    let field = |name: &str, meaning| RequestField { name: name.into(), meaning };
    let fields = vec![
        field("status", Meaning::Input { value: cell_of_status() }),
        field("do", Meaning::Constant { value: "save".into() }),
    ];
    let workflow = Workflow { steps: vec![Step::new(1, entered_by)], ..Workflow::default() };
    let values = &Values::from([("Status".to_owned(), status.to_owned())]);
    let given = Given {
        values,
        taken: vec![(1, values)],
        references: Vec::new(),
        boxes: &BTreeMap::new(),
        added_to: BTreeMap::new(),
        doubted: Vec::new(),
        unchanged: Vec::new(),
    };
    Expectation::new(&RequestShape { fields, ..RequestShape::default() }, &workflow, &given, false)
}

#[test]
fn a_write_must_have_the_rows_values_and_the_demonstrated_act() {
    for (cell, body, difference) in [
        ("lead", r#"{"status":"lead","do":"save"}"#, None),
        ("former customer", r#"{"status":"former_customer","do":"save"}"#, None),
        (
            "lead",
            r#"{"status":"blocked","do":"save"}"#,
            Some(r#"status has "blocked" where this row has "lead""#),
        ),
        ("lead", r#"{"status":"lead","do":"wipe"}"#, Some(r#"do has "wipe" where this row has "save""#)),
        ("lead", r#"{"status":"lead"}"#, Some("do is missing")),
    ] {
        assert_eq!(
            expecting(cell, choosing()).difference(&request("POST /x", body)).as_deref(),
            difference,
            "{body}"
        );
    }
}

#[test]
fn only_an_option_may_be_sent_as_a_code() {
    let sent = request("POST /x", r#"{"status":"in-review","do":"save"}"#);
    let typing = Action::Type { target: Target::default(), text: cell_of_status(), adds: None };
    assert_eq!(expecting("In Review", choosing()).difference(&sent), None);
    assert!(expecting("In Review", typing).difference(&sent).is_some());
}
