use std::collections::BTreeMap;

use mimic_judge::expectation::{Expectation, Given};
use mimic_shared::format::Format;
use mimic_shared::template::{Template, Values};
use mimic_shared::workflow::{Meaning, RequestField, RequestShape, Workflow};

use crate::request;

/// A write that sends the row's Status, and names its act.
fn expecting(status: &str) -> Expectation {
    let field = |name: &str, meaning| RequestField { name: name.into(), meaning };
    let fields = vec![
        field("status", Meaning::Input { value: Template::input("Status", Format::Text) }),
        field("do", Meaning::Constant { value: "save".into() }),
    ];
    let given = Given {
        values: &Values::from([("Status".to_owned(), status.to_owned())]),
        taken: Vec::new(),
        references: Vec::new(),
        boxes: &BTreeMap::new(),
        added_to: BTreeMap::new(),
        doubted: Vec::new(),
    };
    Expectation::new(&RequestShape { fields, ..RequestShape::default() }, &Workflow::default(), &given, false)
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
        assert_eq!(expecting(cell).difference(&request("POST /x", body)).as_deref(), difference, "{body}");
    }
}
