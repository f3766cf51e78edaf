use mimic_judge::envelope::{complaint, explanation, shows_result};

#[test]
fn a_failure_under_a_successful_status_is_noticed() {
    for (body, said) in [
        (r#"{"errors":[{"message":"No"}]}"#, "No"),
        (r#"{"ok":false,"message":"No"}"#, "No"),
        (r#"{"status":"error","message":"Nein"}"#, "Nein"),
        (r#"{"data":{"pay":{"userErrors":[{"field":"id","message":"No"}]}}}"#, "id: No"),
        (r#"{"title":"Invalid","errors":{"days":["Too long"]}}"#, "days: Too long"),
    ] {
        assert_eq!(complaint(body).as_deref(), Some(said), "{body}");
    }
    for body in [r#"{"ok":true,"error":null}"#, r#"{"data":{"pay":{"userErrors":[]}}}"#, "<p>error</p>"] {
        assert_eq!(complaint(body), None, "{body}");
    }
}

#[test]
fn a_refusal_is_explained_in_the_servers_words() {
    for (body, reason) in [
        (r#"{"code":"E7","message":"Too long"}"#, Some("Too long")),
        (r#"{"title":"Invalid","detail":"Too long","status":422}"#, Some("Too long")),
        (r#"{"detail":[{"loc":["body","days"],"msg":"Too long"}]}"#, Some("days: Too long")),
        (
            r#"{"errors":[{"field":"a","message":"No"},{"field":"b","message":"Late"}]}"#,
            Some("a: No; b: Late"),
        ),
        (r#"{"a":["No"],"b":["Late"]}"#, Some("a: No; b: Late")),
        (r#"{"days":["Too long"]}"#, Some("days: Too long")),
        ("Too\n long\n", Some("Too long")),
        (r#"{"trace":"9f2c"}"#, None),
        ("<html><h1>Error</h1>", None),
        ("", None),
    ] {
        assert_eq!(explanation(body).as_deref(), reason, "{body}");
    }
}

#[test]
fn a_complaint_beside_a_result_is_no_plain_refusal() {
    for (body, partly) in [
        (r#"{"data":{"add":{"bonus":{"id":7}}},"errors":[{"message":"No mail"}]}"#, true),
        (r#"{"id":7,"error":"No mail"}"#, true),
        (r#"{"data":{"add":null},"errors":[{"message":"No"}]}"#, false),
        (r#"{"data":{"add":{"bonus":null,"userErrors":[{"id":1,"message":"No"}]}}}"#, false),
        (r#"{"jsonrpc":"2.0","id":7,"error":{"message":"No"}}"#, false),
        (r#"{"ok":false,"id":7}"#, false),
    ] {
        assert_eq!(shows_result(body), partly, "{body}");
    }
}
