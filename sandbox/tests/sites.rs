//! The sites and the control API, over real HTTP.

use mimic_sandbox::tour::expected_note;
use mimic_sandbox::{Audit, EMAIL, Lead, PASSWORD, Sandbox, Switch, leads, leads_csv};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const FORM: &str = "x-www-form-urlencoded";

struct Visitor {
    sandbox: Sandbox,
    cookie: String,
}

impl Visitor {
    async fn signed_in() -> Self {
        Self::of("network", &format!("email={EMAIL}&password={PASSWORD}")).await
    }

    async fn teller() -> Self {
        Self::of("credit-union", "operator=srivera&password=maple-Ledger-9026").await
    }

    async fn of(app: &str, credentials: &str) -> Self {
        let mut visitor = Self { sandbox: Sandbox::start(0).await.unwrap(), cookie: String::new() };
        let (_, reply) = visitor.request(&format!("POST /{app}/sign-in"), FORM, credentials).await;
        visitor.cookie = reply.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap().into();
        visitor
    }

    /// Returns the status, and the headers and body as one text.
    async fn request(&self, line: &str, subtype: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.sandbox.url().trim_start_matches("http://")).await.unwrap();
        let request = format!(
            "{line} HTTP/1.0\r\nCookie: {}\r\nContent-Type: application/{subtype}\r\n\
             Content-Length: {}\r\n\r\n{body}",
            self.cookie,
            body.len(),
        );
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).await.unwrap();
        (reply[9..12].parse().unwrap(), reply)
    }

    async fn get(&self, path: &str) -> (u16, String) {
        self.request(&format!("GET {path}"), "json", "").await
    }

    /// Confirms a transfer for the first member on the sheet. Returns the status, and then their page.
    async fn transfer(&self, amount: &str) -> (u16, String) {
        let jobs = self.get("/_sandbox/transfers").await.1;
        let member = jobs.split("\"record_id\":\"").nth(1).unwrap().split('"').next().unwrap();
        let form = format!("ref={member}&from=S00&to=S10&amount={amount}");
        let (status, _) = self.request("POST /credit-union/transfer/confirm", FORM, &form).await;
        (status, self.get(&format!("/credit-union/member?ref={member}")).await.1)
    }

    async fn send_note(&self, lead: &Lead) -> u16 {
        let message = json!({ "recipient_id": lead.record_id, "body": expected_note(lead) });
        self.request("POST /network/api/messages", "json", &message.to_string()).await.0
    }
}

#[tokio::test]
async fn the_ledger_tells_what_a_faulty_server_really_stored() {
    let visitor = Visitor::signed_in().await;
    for (switch, status, verdict) in [
        (Switch::Theme, 200, "1 right, 0 wrong, 0 sent twice, 0 missing"),
        (Switch::ValidationError, 200, "0 right, 0 wrong, 0 sent twice, 1 missing"),
        (Switch::RequiredField, 422, "0 right, 0 wrong, 0 sent twice, 1 missing"),
        (Switch::BannerDespite409, 409, "0 right, 0 wrong, 0 sent twice, 1 missing"),
        (Switch::StoresNothing, 200, "0 right, 0 wrong, 0 sent twice, 1 missing"),
        (Switch::StoresPart, 200, "0 right, 1 wrong, 0 sent twice, 1 missing"),
        (Switch::StoresTwice, 200, "1 right, 0 wrong, 1 sent twice, 0 missing"),
        (Switch::ReplyLost, 504, "1 right, 0 wrong, 0 sent twice, 0 missing"),
    ] {
        visitor.sandbox.reset();
        visitor.sandbox.set_switches(&[switch]);
        assert_eq!(visitor.send_note(&leads()[0]).await, status, "{switch}");
        assert_eq!(Audit::of(&visitor.sandbox.writes(), &leads()[..1]).to_string(), verdict, "{switch}");
    }
}

#[tokio::test]
async fn a_session_expires_after_three_writes() {
    for switch in [Switch::SessionExpires, Switch::SessionExpiresOnSubmit] {
        let visitor = Visitor::signed_in().await;
        visitor.sandbox.set_switches(&[switch]);
        for (lead, status) in leads().iter().zip([200, 200, 200, 401]) {
            assert_eq!(visitor.send_note(lead).await, status, "{switch}");
        }
        assert_eq!(visitor.get("/network/search").await.0, 303);
        assert_eq!(visitor.sandbox.writes().len(), 3);
    }
}

#[tokio::test]
async fn a_teller_sees_three_transfers_posted_before_the_session_expires() {
    for switch in [Switch::SessionExpires, Switch::SessionExpiresOnSubmit] {
        let teller = Visitor::teller().await;
        teller.sandbox.set_switches(&[switch]);
        for _ in 0..3 {
            assert!(teller.transfer("5").await.1.contains("Transfer posted."), "{switch}");
        }
        assert_eq!(teller.transfer("5").await.0, 401, "{switch}");
        assert_eq!(teller.get("/credit-union/search").await.0, 303);
        assert_eq!(teller.sandbox.writes().len(), 3);
    }
}

#[tokio::test]
async fn money_is_spent_once_until_a_reset() {
    let teller = Visitor::teller().await;
    for _ in 0..2 {
        for status in [303, 200] {
            let (answered, page) = teller.transfer("18000").await;
            assert_eq!(answered, status);
            assert!(page.contains("Regular Savings ($400.55)"));
        }
        assert_eq!(teller.sandbox.writes().len(), 1);
        teller.sandbox.reset();
    }
}

#[tokio::test]
async fn list_switches_apply_to_whoever_is_searched_for() {
    let visitor = Visitor::signed_in().await;
    let lead = &leads()[57];
    let card = format!("data-member-id=\"{}\"", lead.record_id.as_ref().unwrap());
    for (switch, page, cards) in [
        (Switch::LookalikeAbove, 1, 1),
        (Switch::ListedTwice, 1, 2),
        (Switch::LookalikeOnly, 1, 0),
        (Switch::ListGrown, 1, 0),
        (Switch::ListGrown, 3, 1),
    ] {
        visitor.sandbox.set_switches(&[switch]);
        let path = format!("/network/search?q={}&page={page}", lead.name.replace(' ', "+"));
        assert_eq!(visitor.get(&path).await.1.matches(&card).count(), cards, "{switch}");
    }
}

#[tokio::test]
async fn an_unknown_switch_changes_nothing() {
    let visitor = Visitor::signed_in().await;
    assert_eq!(visitor.request("PUT /_sandbox/switches", "json", r#"["theme"]"#).await.0, 200);
    assert_eq!(visitor.request("PUT /_sandbox/switches", "json", r#"["font","fnot"]"#).await.0, 400);
    assert_eq!(visitor.sandbox.switches(), [Switch::Theme]);
}

#[tokio::test]
async fn pages_send_a_strict_policy_and_show_input_as_text() {
    let visitor = Visitor::signed_in().await;
    let (_, page) = visitor.get("/network/search?q=%22%3E%3Cem%3E").await;
    assert!(page.contains("content-security-policy: default-src 'self'"));
    assert!(!page.contains("<em>"));
    visitor.sandbox.set_switches(&[Switch::NoCsp]);
    assert!(!visitor.get("/leads").await.1.contains("content-security-policy"));
}

#[test]
fn the_sheet_has_a_header_and_a_hundred_rows() {
    let csv = leads_csv();
    assert_eq!(csv.lines().count(), 101);
    assert!(csv.starts_with("Name,First name,Company,Title,Email,Topic\r\nMaya Okafor,Maya,"));
    assert!(csv.contains(",\"Ironbark Tools, Inc.\","));
}

#[test]
fn the_docs_list_every_switch() {
    let docs = include_str!("../../docs/sandbox.md");
    for switch in Switch::ALL {
        assert!(docs.contains(&format!("`{switch}`")), "{switch}");
    }
}
