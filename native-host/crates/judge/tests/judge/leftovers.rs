use mimic_judge::leftover::Precedents;
use mimic_shared::request::Request;
use mimic_shared::workflow::{Meaning, RequestField, RequestShape};

fn sent(fields: &str) -> Request {
    let pairs = fields.split('&').filter_map(|pair| pair.split_once('='));
    Request { fields: pairs.map(|(name, value)| (name.into(), value.into())).collect(), ..Request::default() }
}

fn leftover(fields: &str, edits_record: bool) -> Option<String> {
    let fresh = ["tags[]=a&id=&key=k-100001&vip=no", "tags[]=b&id=&key=k-100002&vip=no"].map(sent);
    let tags = RequestField { name: "tags[]".to_owned(), meaning: Meaning::Input { value: "x".into() } };
    let shape = RequestShape { fields: vec![tags], ..RequestShape::default() };
    Precedents { last: fresh[1].clone(), fresh, edits_record }.leftover_in(&sent(fields), &shape)
}

#[test]
fn a_write_may_carry_nothing_that_a_fresh_page_would_not() {
    for (fields, expected) in [
        ("tags[]=c&id=&key=k-100003&vip=no", None),
        ("tags[]=b&tags[]=c&id=&key=k-100003&vip=no", Some("tags[]")),
        ("tags[]=c&id=7&key=k-100003&vip=no", Some("id")),
        ("tags[]=c&id=&key=k-100002&vip=no", Some("key")),
        ("tags[]=c&id=&key=k-100003&vip=no&parent=7", Some("parent")),
        ("tags[]=c&id=&key=k-100003", Some("vip")),
    ] {
        assert_eq!(leftover(fields, false).as_deref(), expected, "{fields}");
    }
}

#[test]
fn a_stored_record_has_values_of_its_own() {
    assert_eq!(leftover("tags[]=c&id=&key=k-100003&vip=yes", true), None);
}
