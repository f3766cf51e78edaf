//! A request gives the same fields whatever its encoding, and a mutation is never taken for a query.

use std::fmt::Write;

use mimic_shared::request::{RawRequest, Request};
use proptest::prelude::*;
use serde_json::json;

use crate::seeded;

pub fn post(url: &str, body: &str) -> Request {
    let body = Some(body.to_owned());
    Request::parse(RawRequest { method: "post".into(), url: url.into(), body, ..RawRequest::default() })
}

fn fields(body: &str) -> Vec<String> {
    post("https://example.com/", body).fields.iter().map(|(name, value)| format!("{name}={value}")).collect()
}

fn operation(body: &serde_json::Value) -> Option<String> {
    post("https://example.com/api", &body.to_string()).operation
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_encoding_gives_the_same_fields(
        sent in prop::collection::btree_map("[a-z_]{1,6}", "[a-c0-2 &=+%\"\\\\\r\né李-]{0,12}", 1..5),
    ) {
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(&sent).finish();
        let mut multipart = String::new();
        for (name, value) in &sent {
            write!(multipart, "--X9\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n").unwrap();
        }
        let expected: Vec<String> = sent.iter().map(|(name, value)| format!("{name}={value}")).collect();
        for body in [form, multipart + "--X9--\r\n", json!(sent).to_string()] {
            prop_assert_eq!(&fields(&body), &expected, "{}", body);
        }
    }

    #[test]
    fn no_request_panics(url in "[a:/?#@%=&é]{0,16}", body in "(mutation|fragment|--|\r\n|[{}()\\[\":#=é\\\\ a]){0,12}") {
        let request = post(&url, &body);
        let _ = (request.origin(), request.path());
    }
}

#[test]
fn the_query_comes_first_and_the_fragment_is_dropped() {
    let request = post("https://example.com:8443/a/7?q=x+y#top", "action=save");
    assert_eq!(
        (&*request.method, request.origin(), request.path()),
        ("POST", "https://example.com:8443", "/a/7")
    );
    assert_eq!(request.fields, [("?q".into(), "x y".into()), ("action".into(), "save".into())]);
    assert_eq!(request.operation.as_deref(), Some("save"));
}

#[test]
fn nested_json_is_flattened_and_a_file_is_known_by_its_name() {
    assert_eq!(fields(r#"{"a":{"b":[1,{"c":true}]},"d":null}"#), ["a.b[]=1", "a.b[].c=true", "d="]);
    assert!(fields("data=%7B%22id%22%3A7%7D").contains(&"data.id=7".to_owned()));
    let upload =
        "--X\r\nContent-Disposition: form-data; name=\"scan\"; filename=\"a.pdf\"\r\n\r\n%PDF\r\n--X--";
    assert_eq!(fields(upload), ["scan=a.pdf"]);
}

#[test]
fn a_bulk_upload_is_cut_short_and_says_so() {
    let request = post("https://example.com/", &json!(vec![0; 5000]).to_string());
    assert!(request.partial && request.fields.len() < 5000);
}

#[test]
fn graphql_is_known_by_its_kind_and_first_field() {
    for (document, expected) in [
        ("{ people { id } }", "query people"),
        ("query Find($q: String) { people(q: $q) { mutation } }", "query people"),
        ("fragment F on Person { mutationId } query { people { ...F } }", "query people"),
        ("mutation Pay($id: ID!) { payInvoice(id: $id) { id } }", "mutation payInvoice"),
        ("fragment F on Invoice { id } mutation { payInvoice { ...F } }", "mutation payInvoice"),
        ("# Pays {one}\nmutation { payInvoice }", "mutation payInvoice"),
        ("mutation ($in: In = {note: \"#)\\\"}\"}) { payInvoice(in: $in) }", "mutation payInvoice"),
        ("mutation { result: payInvoice { id } }", "mutation payInvoice"),
        ("query A { people { id } } mutation B { payInvoice }", "mutation payInvoice"),
    ] {
        assert_eq!(operation(&json!({ "query": document })).as_deref(), Some(expected), "{document}");
    }
    let batch = json!([{ "query": "{ people }" }, { "query": "mutation { payInvoice }" }]);
    assert_eq!(operation(&batch).as_deref(), Some("mutation payInvoice"));
    for search in ["Jane Doe", "Dear {name}", "{ people } and more", "<a>{b}", "{ people"] {
        assert_eq!(operation(&json!({ "query": search })), None, "{search}");
    }
}

#[test]
fn the_id_of_a_remote_call_is_no_records() {
    let ids = |json: serde_json::Value| {
        let raw = RawRequest { method: "POST".into(), body: Some(json.to_string()), ..RawRequest::default() };
        Request::parse(raw)
            .fields
            .into_iter()
            .filter(|(name, _)| name.ends_with("id"))
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    };
    assert_eq!(ids(json!({ "id": 7, "method": "write", "params": { "id": 3 } })), ["params.id"]);
    assert_eq!(ids(json!({ "id": 7, "method": "Card" })), ["id"]);
}
