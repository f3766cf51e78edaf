use std::time::Duration;

use mimic_judge::messages::Messages;
use mimic_judge::route;
use mimic_judge::verdict::{Answer, Doubt, First, Gated, Observed, Page, Verdict, first_verdict, verdict};
use mimic_shared::request::Request;
use mimic_shared::template::Values;
use mimic_shared::trace::Tone::{Error, Invalid, Notice, Plain, Warning};
use mimic_shared::trace::{Text, Tone};
use mimic_shared::workflow::{RequestShape, Write};
use proptest::prelude::*;

use crate::{request, seeded};

/// A save, and what the site made of it.
#[derive(Debug, Clone)]
struct Save {
    request: Request,
    status: Option<u16>,
    redirect: Option<&'static str>,
    bodies: Vec<String>,
    says: Vec<Text>,
    keeps_form: bool,
}

fn json(body: &str) -> Save {
    let request = request("POST /orders", "item=Bolts");
    Save {
        request,
        status: Some(200),
        redirect: None,
        bodies: vec![body.to_owned()],
        says: Vec::new(),
        keeps_form: false,
    }
}

fn page() -> Save {
    Save { request: request("FORM /orders", "item=Bolts"), bodies: Vec::new(), ..json("") }
}

fn led(to: &'static str) -> Save {
    Save { status: Some(303), redirect: Some(to), ..page() }
}

fn kind(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted(_) => "done",
        Verdict::Refused(_) => "refused",
        Verdict::Uncertain(_) => "uncertain",
    }
}

impl Save {
    fn saying(mut self, tone: Tone, text: &str) -> Self {
        self.says.push(Text { text: text.to_owned(), tone });
        self
    }

    fn with_form(self) -> Self {
        Self { keeps_form: true, ..self }
    }

    fn with_status(self, status: u16) -> Self {
        Self { status: Some(status), ..self }
    }

    fn answer(&self) -> Answer<'_> {
        Answer {
            request: &self.request,
            status: self.status,
            redirect: self.redirect,
            bodies: &self.bodies,
            is_cut_off: false,
        }
    }

    fn messages(&self) -> Messages<'_> {
        Messages { before: &[], since: &self.says }
    }

    fn as_demonstration(&self) -> Write {
        let shape = RequestShape {
            status: self.status,
            redirect: self.redirect.map(|to| route::pattern(route::path_of(to), |_| false)),
            redirect_query: self.answer().query_kind(&Values::new()),
            body: self.answer().body_kind(&Values::new()),
            ..RequestShape::default()
        };
        let confirmations = self.says.iter().map(|text| text.text.as_str().into()).collect();
        Write { requests: vec![shape], confirmations, clears: true, ..Write::default() }
    }

    fn judged(&self, write: &Write, gated: Gated, was_sent: bool) -> Verdict {
        let page = Page {
            messages: self.messages(),
            form_is_back: self.keeps_form,
            holds_row: self.keeps_form,
            entries: &["Part name".to_owned(), "Bolts".to_owned()],
            quiet: Duration::from_secs(30),
            ..Page::default()
        };
        let answers = Vec::from_iter(was_sent.then(|| (&write.requests[0], self.answer())));
        let values = &Values::new();
        verdict(&Observed { write, values, answers, other_status: None, gated, page, is_unvouched: false })
            .expect("a page at rest is always judged")
    }

    fn after(&self, shown: &Self) -> Verdict {
        self.judged(&shown.as_demonstration(), Gated { held_all: true, ..Gated::default() }, true)
    }
}

#[test]
fn a_row_is_done_only_for_a_body_of_the_demonstrated_kind() {
    for (shown, now, expected) in [
        (r#"{"id":7,"at":"2027-01-05T10:00:00Z"}"#, r#"{"id":812,"at":"2027-02-09T11:30:00Z"}"#, "done"),
        (r#"{"text":"Order 7 for Bolts is saved"}"#, r#"{"text":"Order 8 for Bolts is saved"}"#, "done"),
        (
            r#"{"id":7,"city":"Leeds","vip":true,"note":null}"#,
            r#"{"id":8,"city":"York","vip":false,"note":"x"}"#,
            "done",
        ),
        (r#"{"jsonrpc":"2.0","id":1,"result":[7]}"#, r#"{"jsonrpc":"2.0","id":2,"result":[8]}"#, "done"),
        (r#"{"error":"none"}"#, r#"{"error":"none"}"#, "done"),
        (r#"{"status":"success"}"#, r#"{"status":"error","message":"Kreditlimit"}"#, "refused"),
        (r#"{"result":7}"#, r#"{"error":{"message":"No"}}"#, "refused"),
        (r#"{"code":0}"#, r#"{"code":4001}"#, "uncertain"),
        (r#"{"result":7}"#, r#"{"result":null}"#, "uncertain"),
        (r#"{"tila":"valmis"}"#, r#"{"tila":"hylätty"}"#, "uncertain"),
        (r#"{"id":7,"status":"accepted"}"#, r#"{"id":8,"status":"held"}"#, "uncertain"),
        (r#"{"updated":1}"#, r#"{"updated":0}"#, "uncertain"),
        (r#"{"id":7}"#, r#"{"id":8,"error":"No mail"}"#, "uncertain"),
        ("{}", r#"{"viesti":"Raja ylittyi"}"#, "uncertain"),
        ("1", "-1", "uncertain"),
        ("<รับคำสั่งซื้อแล้ว", "<เกินวงเงิน", "uncertain"),
        ("<", "Sorry, you may not edit this", "uncertain"),
    ] {
        assert_eq!(kind(&json(now).after(&json(shown))), expected, "{now} after {shown}");
    }
}

#[test]
fn a_refusal_needs_proof() {
    let (saved, thanked) =
        (page().saying(Notice, "Order saved."), led("/orders/7?ok=1").saying(Notice, "Saved"));
    for (shown, now, expected) in [
        (&thanked, page().with_status(422), "refused"),
        (&thanked, page().with_form().saying(Error, "Nimi on varattu"), "refused"),
        (&saved, page().with_form().saying(Invalid, "Amount is too high"), "refused"),
        (&saved, page().with_form().saying(Error, "Bolts on jo olemassa"), "refused"),
        (&thanked, page().with_form().saying(Warning, "The part name is invalid"), "refused"),
        (&saved, page().saying(Error, "Bolts on jo olemassa"), "uncertain"),
        (&saved, page().with_form().saying(Error, "Bolts was saved, but nobody was told"), "uncertain"),
        (&led("/sites?id=39"), led("/sites?id=40"), "done"),
        (&led("/sites?id=39"), led("/sites?id=0"), "uncertain"),
        (&thanked, page().with_status(401), "uncertain"),
        (&thanked, page().with_status(504), "uncertain"),
        (&thanked, Save { status: None, ..page() }, "uncertain"),
        (&thanked, led("/login"), "uncertain"),
        (&thanked, led("/orders/8?error=expired"), "uncertain"),
        (&thanked, page().saying(Error, "The e-mail could not be sent"), "uncertain"),
        (
            &thanked,
            page().with_form().saying(Warning, "Saved, but the e-mail could not be sent"),
            "uncertain",
        ),
        (&saved, page().with_form().saying(Error, "The e-mail could not be sent"), "uncertain"),
    ] {
        assert_eq!(kind(&now.after(shown)), expected, "{now:?}");
    }
}

#[test]
fn nothing_new_may_stand_where_the_confirmation_stood() {
    for (answer, tone, shown, now, expected) in [
        (page(), Notice, "Der Auftrag wurde gespeichert.", "Der Auftrag wurde gespeichert.", "done"),
        (led("/"), Notice, "Message sent", "Message sent to the moderators", "uncertain"),
        (json(r#"{"ok":true}"#), Plain, "Ada Byron, Leeds", "Mary Ward, York", "done"),
        (
            page(),
            Notice,
            "Der Auftrag wurde gespeichert.",
            "Der Auftrag wurde nicht gespeichert.",
            "uncertain",
        ),
        (led("/orders/7"), Plain, "Called the vendor", "Side entrance", "done"),
        (led("/result"), Plain, "Заказ в работе.", "Лимит исчерпан.", "uncertain"),
        (page(), Plain, "Thank you for your order.", "That is over your limit.", "uncertain"),
        (led("/"), Notice, "Beställningen har sparats", "Beställningen har inte sparats", "uncertain"),
        (led("/"), Plain, "Tilaus tallennettu", "Raja on ylitetty", "uncertain"),
        (led("/"), Notice, "Message sent", "Message saved as a draft", "uncertain"),
    ] {
        let verdict = answer.clone().saying(tone, now).after(&answer.saying(tone, shown));
        assert_eq!(kind(&verdict), expected, "{now} after {shown}");
    }
}

#[test]
fn what_never_left_the_browser_was_not_stored() {
    let (write, held) = (json("{}").as_demonstration(), Gated { held_all: true, ..Gated::default() });
    let mismatch = Some("id has 8".to_owned());
    for (gated, expected) in [
        (held.clone(), "refused"),
        (Gated { mismatch: mismatch.clone(), ..held.clone() }, "refused"),
        (Gated { sent_other: true, ..held }, "uncertain"),
        (Gated { mismatch, ..Gated::default() }, "uncertain"),
        (Gated::default(), "uncertain"),
    ] {
        assert_eq!(kind(&json("").judged(&write, gated.clone(), false)), expected, "{gated:?}");
    }
}

#[test]
fn a_demonstration_counts_only_if_something_shows_that_it_was_stored() {
    let over = "That is over the limit for this account";
    let prose = json(&format!(r#"{{"text":"{over}"}}"#)).saying(Notice, over);
    for (save, expected) in [
        (json(r#"{"text":"Saved"}"#).saying(Notice, "Saved"), "done"),
        (json(r#"{"id":7}"#).saying(Notice, "Tilaus on tallennettu"), "done"),
        (json("{}").saying(Notice, "Tallennettu"), "done"),
        (led("/orders/7"), "done"),
        (page().saying(Notice, "Tallennettu"), "done"),
        (page().saying(Notice, "Tallennus epäonnistui"), "uncertain"),
        (prose.clone(), "uncertain"),
        (page().saying(Notice, over), "uncertain"),
        (page().saying(Plain, "Raja on ylitetty."), "uncertain"),
        (led("/").saying(Notice, "Der Auftrag wurde nicht gespeichert."), "uncertain"),
        (page().saying(Invalid, "Amount is too high"), "refused"),
        (json(r#"{"ok":false}"#), "refused"),
    ] {
        assert_eq!(
            kind(&first_verdict(
                &[save.answer()],
                save.messages(),
                &First { label: "Tallenna".into(), ..First::default() }
            )),
            expected,
            "{save:?}"
        );
    }
    let saved = json(r#"{"text":"Saved"}"#).saying(Notice, "Saved");
    assert_eq!(saved.after(&prose), Verdict::Uncertain(Doubt::BetterAnswer));
}

fn any_json() -> impl Strategy<Value = serde_json::Value> {
    let leaf = prop_oneof![
        Just(serde_json::Value::Null),
        any::<bool>().prop_map(Into::into),
        (-2..3000).prop_map(Into::into),
        "ok|error|\\PC{0,12}".prop_map(Into::into),
    ];
    leaf.prop_recursive(3, 20, 5, |inner| {
        let members =
            prop::collection::btree_map("id|ok|status|error|result|data|[a-z]{1,4}", inner.clone(), 0..6);
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Into::into),
            members.prop_map(|members| serde_json::Value::Object(members.into_iter().collect())),
        ]
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_demonstrated_answer_is_always_accepted(body in any_json()) {
        let save = json(&body.to_string());
        prop_assert_eq!(kind(&save.after(&save)), "done");
    }

    #[test]
    fn no_words_make_a_failure_done(body in any_json(), status in 400..600_u16, words in "Saved|OK|\\PC{1,20}") {
        let shown = json(&body.to_string()).saying(Notice, &words);
        let verdict = shown.clone().with_status(status).after(&shown);
        let is_proof = status < 500 && ![401, 408].contains(&status);
        prop_assert_eq!(kind(&verdict), if is_proof { "refused" } else { "uncertain" });
    }

    #[test]
    fn no_other_banner_is_taken_for_the_confirmation(
        now in "(Saved|Sent|Success|Gespeichert|Enregistré|保存しました)( [a-z]{3,8}){0,3}",
        answer in prop_oneof![Just(led("/")), Just(page()), Just(json(r#"{"ok":true}"#))],
    ) {
        let shown = answer.clone().saying(Notice, "Order placed");
        prop_assert_eq!(kind(&answer.saying(Notice, &now).after(&shown)), "uncertain");
    }

    #[test]
    fn another_word_from_the_server_is_never_done(key in "[a-hj-z]{3,6}", shown in "[a-f]{4,8}", now in "[p-z]{4,8}") {
        let answer = |word: &str| json(&format!(r#"{{"{key}":"{word}"}}"#)).saying(Notice, "Saved");
        prop_assert_ne!(kind(&answer(&now).after(&answer(&shown))), "done");
    }
}
