use mimic_judge::sign_in::is_other_form;
use mimic_shared::format::Format;
use mimic_shared::template::Template;
use mimic_shared::workflow::{Action, Meaning, RequestField, RequestShape, Step, Target, Workflow};

use crate::request;

#[test]
fn only_what_cannot_be_the_save_is_taken_for_a_sign_in() {
    let meaning = Meaning::Input { value: Template::input("Name", Format::Text) };
    let save = RequestShape {
        fields: vec![RequestField { name: "name".into(), meaning }],
        all_fields: ["name", "role"].map(|name| (name.to_owned(), String::new())).into(),
        ..RequestShape::default()
    };
    let password = Action::TypeSecret { target: Target::default(), secret: "Password".into() };
    let with_password = Workflow { steps: vec![Step::new(1, password)], ..Workflow::default() };
    for (body, workflow, is_other) in [
        (r#"{"user":"ada"}"#, &Workflow::default(), true),
        ("{}", &Workflow::default(), true),
        (r#"{"user":"ada"}"#, &with_password, true),
        (r#"{"name":"Ann","user":"ada"}"#, &Workflow::default(), false),
        (r#"{"role":"staff"}"#, &Workflow::default(), false),
        ("{}", &with_password, false),
    ] {
        assert_eq!(is_other_form(&request("POST /x", body), &save, workflow, false), is_other, "{body}");
    }
}
