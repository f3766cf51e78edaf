//! The Claude client against the strict scripted server. Every address here is a loopback one.

use std::time::{Duration, Instant};

use mimic_model::{
    Access, Answer, Client, ForwardedAccess, Keys, Meter, ModelError, Purpose, Question, Usage,
};
use mimic_shared::settings::Settings;
use mimic_store::Store;
use mimic_store::home::Home;
use scripted_model::{Reply, ScriptedModel};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

const KEY: &str = "test-key-0123456789";

#[derive(Debug, PartialEq, Deserialize)]
struct Pick {
    index: Option<u32>,
    verdict: Verdict,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Same,
    Unsure,
}

const PICK: Pick = Pick { index: Some(3), verdict: Verdict::Same };

fn good() -> Reply {
    Reply::json(json!({ "index": 3, "verdict": "same" }))
}

fn soon(reply: Reply) -> Reply {
    reply.header("retry-after-ms", "1")
}

fn question() -> Question<'static> {
    Question {
        purpose: Purpose::Heal,
        system: "Pick the control.",
        user: "1. Cancel 2. Save 3. Send".to_owned(),
        schema: json!({
            "type": "object",
            "additionalProperties": false,
            "required": ["index", "verdict"],
            "properties": { "index": { "type": ["integer", "null"] }, "verdict": { "$ref": "#/$defs/verdict" } },
            "$defs": { "verdict": { "type": "string", "enum": ["same", "unsure"] } },
        }),
        deadline: Duration::from_secs(30),
    }
}

fn access(base_url: &str) -> Access {
    Access { key: KEY.into(), base_url: base_url.to_owned() }
}

async fn ask_with(question: Question<'_>, replies: Vec<Reply>) -> (Answer<Pick>, ScriptedModel) {
    let server = ScriptedModel::start().await.unwrap();
    server.queue(replies);
    (Client::new(access(&format!("{}/", server.url()))).ask(question).await, server)
}

/// The result and the number of calls, which must be what the server saw.
async fn ask(replies: Vec<Reply>) -> (Result<Pick, ModelError>, u64) {
    let (answer, server) = ask_with(question(), replies).await;
    let requests = server.requests();
    assert!(requests.iter().all(|request| request.problem.is_none()), "{requests:?}");
    assert_eq!(answer.usage.calls, requests.len() as u64);
    (answer.result, answer.usage.calls)
}

#[tokio::test]
async fn both_purposes_send_a_valid_request() {
    for (purpose, system) in [(Purpose::Teach, "Name the steps."), (Purpose::Heal, "")] {
        let (answer, server) = ask_with(Question { purpose, system, ..question() }, vec![good()]).await;
        assert_eq!(answer.result, Ok(PICK));
        let request = &server.requests()[0];
        assert_eq!(request.key.as_deref(), Some(KEY));
        assert_eq!(request.body["system"].as_str().unwrap_or_default(), system);
        assert_eq!(request.body["messages"][0]["content"], question().user);
        assert!(!request.body.to_string().contains(KEY));
    }
}

#[tokio::test]
async fn usage_sums_failed_attempts_and_cache_tokens() {
    let billed = json!({
        "input_tokens": 100, "output_tokens": 50, "cache_read_input_tokens": 1000,
        "cache_creation_input_tokens": 600, "cache_creation": { "ephemeral_1h_input_tokens": 200 },
    });
    let plain = json!({ "input_tokens": 10, "output_tokens": 5, "cache_read_input_tokens": null });
    let replies = vec![
        Reply { usage: Some(billed), ..Reply::stop("schema_enforcement_failed") },
        soon(Reply::status(529)),
        Reply { usage: Some(plain), ..good() },
    ];
    let usage = ask_with(question(), replies).await.0.usage;
    assert_eq!((usage.calls, usage.input_tokens, usage.output_tokens), (3, 1710, 55));
    let millionths = 110.0 * 2.0 + 55.0 * 10.0 + 1000.0 * 0.1 + 400.0 * 2.5 + 200.0 * 4.0;
    assert!((usage.cost_usd - millionths / 1e6).abs() < 1e-12, "{usage:?}");
}

#[tokio::test]
async fn only_a_finished_turn_is_an_answer() {
    let unexpected = |reason: &str| ModelError::UnexpectedStop(reason.to_owned());
    for (reason, error, calls) in [
        ("max_tokens", ModelError::AnswerTooLong, 2),
        ("schema_enforcement_failed", ModelError::WrongForm, 3),
        ("refusal", ModelError::Refused("no reason given".to_owned()), 1),
        ("model_context_window_exceeded", ModelError::QuestionTooLarge, 1),
        ("stop_sequence", unexpected("stop_sequence"), 1),
        ("tool_use", unexpected("tool_use"), 1),
        ("pause_turn", unexpected("pause_turn"), 1),
        ("something_new", unexpected("something_new"), 1),
    ] {
        let reply = Reply { stop_reason: Some(reason.to_owned()), ..good() };
        assert_eq!(ask(vec![reply; 4]).await, (Err(error), calls));
    }
}

#[tokio::test]
async fn a_cut_short_answer_gets_more_room() {
    let (answer, server) = ask_with(question(), vec![Reply::stop("max_tokens"), good()]).await;
    assert_eq!(answer.result, Ok(PICK));
    let caps: Vec<_> = server.requests().iter().map(|request| request.body["max_tokens"].as_u64()).collect();
    assert!(caps[1] > caps[0]);
}

#[tokio::test]
async fn enum_values_may_come_back_in_another_case() {
    let reply = Reply { raw: true, ..Reply::json(json!({ "index": 3, "verdict": "Same" })) };
    assert_eq!(ask(vec![reply]).await, (Ok(PICK), 1));
}

#[tokio::test]
async fn passing_failures_are_retried() {
    let garbage = |body: &str| Reply { garbage: Some(body.to_owned()), ..Reply::default() };
    let broken = [
        garbage("<html>Sign in to the Wi-Fi</html>"),
        garbage("[]"),
        Reply { status: Some(502), ..garbage("Bad gateway") },
        Reply { cut_off: true, ..good() },
        Reply { text: Some("{\"index\":".to_owned()), ..Reply::default() },
        Reply { raw: true, ..Reply::json(json!({ "index": -1, "verdict": "same" })) },
        Reply::status(400).header("x-should-retry", "true"),
    ];
    for reply in [408, 409, 429, 500, 504, 529].map(Reply::status).into_iter().chain(broken) {
        assert_eq!(ask(vec![soon(reply.clone()), good()]).await, (Ok(PICK), 2), "{reply:?}");
    }
    assert_eq!(ask(vec![soon(Reply::status(529)); 4]).await, (Err(ModelError::Unavailable(529)), 3));
}

#[tokio::test]
async fn lasting_failures_are_not_retried() {
    let limit = |code: &str| Reply { error_code: Some(code.to_owned()), ..Reply::status(429) };
    let said = || "Scripted failure".to_owned();
    for (reply, error) in [
        (Reply::status(400), ModelError::Rejected { status: 400, message: said() }),
        (Reply::status(401), ModelError::KeyRejected),
        (Reply::status(402), ModelError::SpendLimit),
        (Reply::status(403), ModelError::Forbidden(said())),
        (Reply::status(404), ModelError::ModelMissing(said())),
        (Reply::status(413), ModelError::QuestionTooLarge),
        (limit("enforced_spend_limit_reached"), ModelError::SpendLimit),
        (limit("contract_spend_limit_reached"), ModelError::SpendLimit),
        (Reply::status(500).header("x-should-retry", "false"), ModelError::Unavailable(500)),
        (Reply { garbage: Some(" ".repeat(3_000_000)), ..Reply::default() }, ModelError::ReplyTooLarge),
    ] {
        assert_eq!(ask(vec![reply, good()]).await, (Err(error), 1));
    }
}

#[tokio::test]
async fn retry_after_is_obeyed_within_the_deadline() {
    let limited = |wait| vec![Reply::status(429).header("retry-after", wait), good()];
    let started = Instant::now();
    assert_eq!(ask(limited("0.6")).await, (Ok(PICK), 2));
    assert!(started.elapsed() >= Duration::from_millis(600));
    for wait in ["3600", "1e300", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        assert_eq!(ask(limited(wait)).await, (Err(ModelError::RateLimited), 1), "{wait}");
    }
}

#[tokio::test]
async fn the_deadline_ends_a_hang_and_keeps_what_was_billed() {
    let deadline = Duration::from_secs(1);
    let replies = vec![Reply::stop("max_tokens"), Reply { hang: true, ..Reply::default() }];
    let (answer, _) = ask_with(Question { deadline, ..question() }, replies).await;
    assert_eq!(answer.result, Err(ModelError::Deadline(deadline)));
    assert!(answer.usage.calls == 2 && answer.usage.input_tokens > 0);
}

#[tokio::test]
async fn a_dropped_question_is_not_asked_again() {
    let server = ScriptedModel::start().await.unwrap();
    server.queue([soon(Reply { delay_ms: 300, ..Reply::status(500) }), good()]);
    let client = Client::new(access(server.url()));
    let asking = tokio::spawn({
        let client = client.clone();
        async move { client.ask::<Pick>(question()).await }
    });
    while server.requests().is_empty() {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    asking.abort();
    tokio::time::sleep(Duration::from_millis(400)).await;
    assert_eq!(server.requests().len(), 1);
    assert_eq!(client.ask(question()).await.result, Ok(PICK));
}

#[tokio::test]
async fn the_key_never_follows_a_redirect() {
    let elsewhere = ScriptedModel::start().await.unwrap();
    let redirect = Reply::status(307).header("location", &format!("{}/v1/messages", elsewhere.url()));
    assert_eq!(ask(vec![redirect]).await, (Err(ModelError::Redirected), 1));
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn a_key_that_the_server_echoes_is_hidden() {
    for reply in [Reply::status(400), Reply::status(403), Reply::stop("refusal")] {
        let error =
            ask(vec![Reply { message: Some(format!("bad key {KEY}")), ..reply }]).await.0.unwrap_err();
        let shown = format!("{error} {error:?}");
        assert!(shown.contains("bad key") && !shown.contains(KEY), "{shown}");
    }
}

#[tokio::test]
async fn a_bad_set_up_is_explained_and_costs_nothing() {
    // Bound but not listening, so that the port refuses and no other program can take it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let url = format!("http://{address}");
    for (access, expected) in [
        (access(&url), "Can't reach the model"),
        (access(&address.to_string()), "ANTHROPIC_BASE_URL"),
        (access(&format!("http://user:password@{address}")), "ANTHROPIC_BASE_URL"),
        (Access { key: "two\nlines".into(), ..access(&url) }, "Copy the whole key"),
    ] {
        let answer = Client::new(access).ask::<Pick>(question()).await;
        let message = answer.result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        assert_eq!(answer.usage, Usage::default());
    }
}

#[test]
fn a_forwarded_key_arrives_and_is_never_printed() {
    let access = access("http://localhost");
    let forwarded = ForwardedAccess::from(access.clone());
    assert!(!format!("{access:?} {forwarded:?}").contains(KEY));
    let arrived: ForwardedAccess = serde_json::from_str(&serde_json::to_string(&forwarded).unwrap()).unwrap();
    assert_eq!(Access::from(arrived).key.expose_secret(), KEY);
}

#[test]
fn a_saved_key_is_private_and_can_be_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path()).unwrap();
    let keys = Keys::of(&home, "").without_keychain();
    keys.save(&format!(" {KEY}\n").into()).unwrap();
    keys.save(&"not a key".into()).unwrap_err();
    assert_eq!(Access::saved(&home).unwrap().key.expose_secret(), KEY);
    #[cfg(unix)]
    for file in folder.path().read_dir().unwrap() {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.unwrap().metadata().unwrap()) & 0o777, 0o600);
    }
    keys.forget().unwrap();
    keys.forget().unwrap();
    assert!(Access::saved(&home).is_none());
}

#[tokio::test]
async fn the_server_refuses_a_bad_schema_and_a_script_that_breaks_a_good_one() {
    let schema = json!({ "type": "integer", "minimum": 0 });
    let (answer, server) = ask_with(Question { schema, ..question() }, vec![good()]).await;
    assert!(answer.result.unwrap_err().to_string().contains("minimum"));
    assert!(!server.requests()[0].valid);
    for (wrong, named) in [
        (json!({ "index": 3 }), "answer.verdict is required"),
        (json!({ "index": 3, "verdict": "maybe" }), "answer.verdict is \"maybe\""),
        (json!({ "index": 3, "verdict": "same", "why": "" }), "answer.why"),
    ] {
        let (answer, _) = ask_with(question(), vec![Reply::json(wrong)]).await;
        assert!(answer.result.unwrap_err().to_string().contains(named), "{named}");
    }
}

#[tokio::test]
async fn the_control_api_plays_the_queue_and_then_the_delegate() {
    let delegate = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let delegate_url = format!("http://{}/", delegate.local_addr().unwrap());
    tokio::spawn(async move {
        let (mut stream, _) = delegate.accept().await.unwrap();
        let mut request = Vec::new();
        while !request.ends_with(b"}") {
            assert!(stream.read_buf(&mut request).await.unwrap() > 0);
        }
        assert!(String::from_utf8_lossy(&request).contains("3. Send"));
        let reply = r#"{"json":{"index":null,"verdict":"unsure"}}"#;
        let response = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{reply}", reply.len());
        stream.write_all(response.as_bytes()).await.unwrap();
    });
    let server = ScriptedModel::start().await.unwrap();
    let client = Client::new(access(server.url()));
    let http = mimic_model::connection(&delegate_url.parse().unwrap())
        .no_proxy()
        .tls_certs_only([])
        .build()
        .unwrap();
    let control = |path: &str| format!("{}/_script/{path}", server.url());
    for (path, body, status) in [
        ("replies", json!([{ "json": { "index": 3, "verdict": "same" } }]), 204),
        ("replies", json!({ "jsno": {} }), 400),
        ("delegate", json!({ "url": delegate_url }), 204),
    ] {
        assert_eq!(http.post(control(path)).body(body.to_string()).send().await.unwrap().status(), status);
    }
    assert_eq!(client.ask(question()).await.result, Ok(PICK));
    assert_eq!(client.ask(question()).await.result, Ok(Pick { index: None, verdict: Verdict::Unsure }));
    let listed = http.get(control("requests")).send().await.unwrap().bytes().await.unwrap();
    let listed: Vec<Value> = serde_json::from_slice(&listed).unwrap();
    assert!(listed.len() == 2 && listed.iter().all(|request| request["valid"] == true));
}

#[tokio::test]
async fn a_schema_keeps_the_order_of_its_fields() {
    let mut question = question();
    question.schema["required"] = json!(["verdict", "index"]);
    let (_, server) = ask_with(question, vec![good()]).await;
    assert!(server.requests()[0].text.contains(r#""properties":{"verdict":{"#));
}

/// An `endpoint` in the settings is a path on the server.
async fn ask_as(
    mut settings: Settings,
    key: &str,
    question: Question<'_>,
    replies: Vec<Reply>,
) -> (Result<Pick, ModelError>, ScriptedModel) {
    let (server, folder) = (ScriptedModel::start().await.unwrap(), tempfile::tempdir().unwrap());
    server.queue(replies);
    let base_url = format!("{}{}", server.url(), settings.endpoint);
    if !settings.endpoint.is_empty() {
        settings.endpoint.clone_from(&base_url);
    }
    let home = Home::at(folder.path()).unwrap();
    let meter = Meter { store: Store::open(&home).unwrap(), purpose: "heal", run: None };
    let client =
        Client::configured(&home, &settings, Some(Access { key: key.into(), base_url }), meter).unwrap();
    (client.ask(question).await.result, server)
}

#[tokio::test]
async fn a_key_for_any_workspace_names_one() {
    for (workspace, expected) in [("", Err(ModelError::NoWorkspace)), ("wrkspc_1", Ok(PICK))] {
        let settings = Settings { workspace: workspace.to_owned(), ..Settings::default() };
        assert_eq!(ask_as(settings, "any-workspace", question(), vec![good()]).await.0, expected);
    }
}

#[tokio::test]
async fn other_services_are_understood_in_their_own_forms() {
    let chat = || Settings { endpoint: "/v1".to_owned(), ..Settings::default() };
    let error = |body: Value| Reply { garbage: Some(body.to_string()), ..Reply::status(400) };
    let read = |tokens: u32| Reply {
        usage: Some(json!({ "prompt_tokens": tokens, "completion_tokens": 9 })),
        ..good()
    };
    let cases = [
        (
            error(json!([{ "error": { "code": 400, "message": "Please pass a valid API key" } }])),
            Err(ModelError::KeyRejected),
        ),
        (
            error(json!({ "error": "no such format" })),
            Err(ModelError::Rejected { status: 400, message: "no such format".into() }),
        ),
        (
            error(json!({ "error": { "code": 400, "type": "exceed_context_size_error" } })),
            Err(ModelError::ContextTooSmall),
        ),
        (
            Reply::stop("content_filter: PROHIBITED_CONTENT"),
            Err(ModelError::Refused("its content filter".into())),
        ),
        (read(4096), Err(ModelError::ContextTooSmall)),
        (read(1500), Err(ModelError::ContextTooSmall)),
        (read(4400), Ok(PICK)),
    ];
    for (reply, expected) in cases {
        let long = Question { user: "1. Save it ".repeat(1600), ..question() };
        assert_eq!(ask_as(chat(), KEY, long, vec![reply]).await.0, expected);
    }

    let newer = error(
        json!({ "error": { "message": "'max_tokens' is not supported. Use 'max_completion_tokens' instead." } }),
    );
    let (result, server) = ask_as(chat(), KEY, question(), vec![newer, good()]).await;
    let sent = server.requests();
    assert_eq!(
        (result, &sent[0].body["max_tokens"], &sent[1].body["max_completion_tokens"]),
        (Ok(PICK), &json!(4096), &json!(4096))
    );
}
