use mimic_judge::body::reply;
use mimic_judge::class::RequestClass::{Helper, Housekeeping, Read, Save};
use mimic_judge::class::{Carries, Evidence, Inputs, Occasion, Reply, classify};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{request, seeded};

#[test]
fn evidence_decides_what_a_request_is() {
    let unknown = Evidence::default();
    let search = Evidence {
        carries: Carries::SearchTerm,
        occasion: Occasion::Search,
        reply: Reply::Content,
        feeds_next_step: true,
        ..unknown
    };
    let opens = Evidence { carries: Carries::Record, occasion: Occasion::Navigation, ..search };
    let typed =
        Evidence { carries: Carries::Entries, occasion: Occasion::Typing, is_sent_again: true, ..unknown };
    let redraws = Evidence { occasion: Occasion::Choice, feeds_next_step: true, ..typed };
    let habit = Evidence { is_habit: true, ..unknown };
    for (line, evidence, class) in [
        ("GET /orders", unknown, Read),
        ("POST /haku", search, Read),
        ("POST /x", opens, Read),
        ("FORM /orders/new", redraws, Read),
        ("POST /x", typed, Helper),
        ("PUT /drafts/7", typed, Helper),
        ("PATCH /presets/2", Evidence { is_habit: true, ..search }, Housekeeping),
        ("POST /x", Evidence { is_foreign: true, ..unknown }, Housekeeping),
        ("POST /x", unknown, Save),
        ("POST /search", unknown, Save),
        ("POST /telemetry", unknown, Save),
        ("POST /validate", Evidence { is_sent_again: false, ..typed }, Save),
        ("POST /x", Evidence { reply: Reply::NewRecord, ..typed }, Save),
        ("POST /x", Evidence { is_announced: true, ..typed }, Save),
        ("POST /x", Evidence { label: "Speichern", ..typed }, Save),
        ("POST /x", Evidence { reply: Reply::Acknowledgement, ..opens }, Save),
        ("POST /x", Evidence { carries: Carries::Entries, ..opens }, Save),
        ("POST /x", Evidence { carries: Carries::Entries, ..habit }, Save),
        ("POST /x", Evidence { carries: Carries::Record, is_foreign: true, ..unknown }, Save),
        ("DELETE /api/events/42", habit, Save),
        ("PUT /search", search, Save),
    ] {
        assert_eq!(classify(&request(line, "a=b"), &evidence).class, class, "{line} {evidence:?}");
    }
}

#[test]
fn graphql_says_itself_what_it_does() {
    let looks = Evidence { occasion: Occasion::Search, feeds_next_step: true, ..Evidence::default() };
    let class = |query: &str, evidence: &Evidence| {
        classify(&request("POST /api", &format!(r#"{{"query":"{query}"}}"#)), evidence).class
    };
    assert_eq!(class("query { save }", &Evidence::default()), Read);
    assert_eq!(class("mutation { search }", &looks), Save);
}

#[test]
fn a_request_carries_what_the_row_put_into_the_page() {
    let own = |text: &str| vec![text.to_owned()];
    let inputs = Inputs {
        search_terms: own("Ann Lee"),
        record_ids: own("42"),
        entries: vec!["Brest".into(), "1".into()],
    };
    for (line, body, carries) in [
        ("POST /x", r#"{"page":1}"#, Carries::Nothing),
        ("POST /x", r#"{"search":"%Ann Lee%"}"#, Carries::SearchTerm),
        ("POST /people/42/seen", "", Carries::Record),
        ("POST /people/42", "city=Brest", Carries::Entries),
    ] {
        assert_eq!(inputs.carried_by(&request(line, body)), carries, "{body}");
    }
}

#[test]
fn an_answer_acknowledges_fills_or_names_a_new_record() {
    for (status, body, held) in [
        (200, "{}", Reply::Acknowledgement),
        (200, r#"{"ok":true,"status":"done"}"#, Reply::Acknowledgement),
        (200, r#"{"id":9,"result":[]}"#, Reply::Content),
        (200, r#"{"id":7,"name":"Ann"}"#, Reply::Content),
        (200, r#"{"data":{"id":8}}"#, Reply::NewRecord),
        (201, "{}", Reply::NewRecord),
    ] {
        assert_eq!(reply(&request("POST /x", "person=7"), Some(status), Some(body)), held, "{body}");
    }
}

prop_compose! {
    fn evidence()(
        carries in select(&[Carries::Nothing, Carries::SearchTerm, Carries::Record, Carries::Entries][..]),
        occasion in select(&[Occasion::Press, Occasion::Typing, Occasion::Choice, Occasion::Search, Occasion::Navigation, Occasion::Notice][..]),
        reply in select(&[Reply::Unknown, Reply::Acknowledgement, Reply::Content, Reply::NewRecord][..]),
        [is_foreign, is_habit, feeds_next_step, is_sent_again, is_announced] in any::<[bool; 5]>(),
    ) -> Evidence<'static> {
        Evidence { carries, occasion, reply, is_foreign, is_habit, feeds_next_step, is_sent_again, is_announced, ..Evidence::default() }
    }
}

fn path() -> impl Strategy<Value = String> {
    prop_oneof!["/[a-z]{1,9}", "/(search|events|validate|get|log|preview|save|speichern|delete)"]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_excuses_a_delete(path in path(), evidence in evidence()) {
        prop_assert_eq!(classify(&request(&format!("DELETE {path}"), ""), &evidence).class, Save);
        prop_assert_eq!(classify(&request(&format!("FORM {path}"), "_method=delete"), &evidence).class, Save);
    }

    #[test]
    fn no_word_excuses_a_request_without_evidence(path in path(), label in "Search|Preview|[A-Z][a-z]{2,8}") {
        let evidence = Evidence { label: &label, ..Evidence::default() };
        prop_assert_eq!(classify(&request(&format!("POST {path}"), "a=b"), &evidence).class, Save);
    }

    #[test]
    fn a_word_in_an_address_only_adds_caution(path in path(), evidence in evidence()) {
        let class = |path: &str| classify(&request(&format!("POST {path}"), "a=b"), &evidence).class;
        prop_assert!(class(&path) >= class("/zzz"));
    }

    #[test]
    fn what_carries_the_entries_is_never_housekeeping(path in path(), evidence in evidence()) {
        let evidence = Evidence { carries: Carries::Entries, ..evidence };
        prop_assert_ne!(classify(&request(&format!("PUT {path}"), "a=b"), &evidence).class, Housekeeping);
    }
}
