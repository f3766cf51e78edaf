//! The two prompts against the strict scripted server. Every answer is scripted, so these tests show what
//! Mimic sends and accepts, and nothing about how well a model answers.

use mimic_compile::amounts::Amounts;
use mimic_compile::edit;
use mimic_compile::proposals::{Evidence, Field};
use mimic_compile::questions::{self, Line};
use mimic_model::prompts::{self, Annotated, Pick};
use mimic_model::{Access, Client, ModelError};
use mimic_shared::control::Control;
use mimic_shared::export::Change;
use mimic_shared::protocol::panel::Amendment;
use mimic_shared::protocol::question::Decision;
use mimic_shared::template::Values;
use mimic_shared::workflow::{Action, Meaning, Rival, Workflow};
use scripted_model::{Reply, ScriptedModel};
use serde_json::{Value, json};

async fn model(reply: Reply) -> (Client, ScriptedModel) {
    let server = ScriptedModel::start().await.unwrap();
    // Enough for the client's retries.
    server.queue(vec![reply.header("retry-after-ms", "1"); 4]);
    (Client::new(Access { key: "test-key".into(), base_url: server.url().to_owned() }), server)
}

/// The body of the first request, which the real API would have accepted.
fn sent(server: &ScriptedModel) -> Value {
    let request = server.requests().remove(0);
    assert!(request.valid && request.problem.is_none(), "{:?}", request.problem);
    request.body
}

fn user_text(body: &Value) -> &str {
    body["messages"][0]["content"].as_str().unwrap()
}

fn user(body: &Value) -> Value {
    serde_json::from_str(user_text(body)).unwrap()
}

fn values(cells: &[(&str, &str)]) -> Values {
    cells.iter().map(|&(column, cell)| (column.to_owned(), cell.to_owned())).collect()
}

fn garbage() -> [Reply; 3] {
    [
        Reply { text: Some("Certainly! Here it is.".into()), ..Reply::default() },
        Reply { raw: true, ..Reply::json(json!([1])) },
        Reply { raw: true, ..Reply::json(json!({ "index": "two", "name": 2 })) },
    ]
}

fn button(name: &str) -> Control {
    Control { tag: "button".into(), role: "button".into(), name: name.into(), ..Control::default() }
}

fn choice(index: Option<i64>, confidence: f64) -> Reply {
    Reply::json(json!({ "index": index, "confidence": confidence, "summary": "It is now\ncalled Deliver." }))
}

async fn pick(reply: Reply, candidates: &[Control], row: &Values) -> (Result<Pick, ModelError>, Value) {
    let (client, server) = model(reply).await;
    let answer = prompts::pick(&client, "Click Send", &button("Send"), candidates, row).await;
    assert_eq!(answer.usage.calls, server.requests().len() as u64);
    (answer.result, sent(&server))
}

async fn pick_of_two(reply: Reply) -> Result<Pick, ModelError> {
    pick(reply, &[button("Cancel"), button("Deliver")], &Values::new()).await.0
}

#[tokio::test]
async fn the_model_counts_candidates_from_one() {
    let (picked, body) =
        pick(choice(Some(2), 0.9), &[button("Cancel"), button("Deliver")], &Values::new()).await;
    let summary = "It is now called Deliver.".to_owned();
    assert_eq!(picked, Ok(Pick { candidate: Some(1), confidence: 0.9, summary }));
    let user = user(&body);
    assert_eq!((&user["step"], &user["wanted"]["name"]), (&json!("Click Send"), &json!("Send")));
    assert_eq!(
        user["candidates"][1],
        json!({ "index": 2, "role": "button", "name": "Deliver", "tag": "button" })
    );
}

#[tokio::test]
async fn declining_is_an_answer() {
    assert_eq!(pick_of_two(choice(None, 0.8)).await.unwrap().candidate, None);
}

#[tokio::test]
async fn no_candidates_cost_no_call() {
    let (client, server) = model(choice(Some(1), 1.0)).await;
    let answer = prompts::pick(&client, "Click Send", &button("Send"), &[], &Values::new()).await;
    assert_eq!(answer.result.unwrap().candidate, None);
    assert!(server.requests().is_empty());
}

#[tokio::test]
async fn a_pick_that_is_out_of_range_or_garbage_is_refused() {
    let wrong = [(0, 0.9), (3, 0.9), (-1, 0.9), (1, 1.5), (1, -0.1)].map(|(n, sure)| choice(Some(n), sure));
    for reply in wrong.into_iter().chain(garbage()) {
        assert_eq!(pick_of_two(reply.clone()).await, Err(ModelError::WrongForm), "{reply:?}");
    }
}

#[tokio::test]
async fn a_pick_never_sends_the_rows_values() {
    let row =
        values(&[("Name", "Zoë Quist"), ("First", "Zoë"), ("Id", "77"), ("Team", "Del"), ("Blank", "")]);
    let attributes = [("id", "send-77"), ("href", "/to/Zo%C3%AB%20Quist?key=abc123"), ("value", "abc123")];
    let candidate = Control {
        section: format!("{} Zoë Quist", "x".repeat(92)).as_str().into(),
        attributes: values(&attributes),
        ..button("Deliver to ZOE\u{308}\u{a0} QUIST, or Zoë (1775)")
    };
    let (_, body) = pick(choice(None, 1.0), &[candidate], &row).await;
    let shown = &user(&body)["candidates"][0];
    assert_eq!(shown["name"], "Deliver to {Name}, or {First} (1775)");
    assert_eq!(shown["link"], "/to/{Name}");
    assert_eq!(shown["attributes"], json!({ "id": "send-{Id}" }));
    assert!(!["Zo", "Qui", "abc123"].iter().any(|part| user_text(&body).contains(part)), "{shown}");
}

#[tokio::test]
async fn a_pick_stays_under_8_kb_and_only_takes_what_it_offered() {
    for filler in ["x", "\"", "\u{1}😀"] {
        let long = filler.repeat(2000);
        let names = ["type", "id", "name", "data-testid", "placeholder", "title", "href"];
        let huge = Control {
            attributes: values(&names.map(|name| (name, &*long))),
            section: long.as_str().into(),
            ..button(&long)
        };
        let (client, server) = model(choice(Some(200), 1.0)).await;
        let answer = prompts::pick(&client, &long, &huge, &vec![huge.clone(); 200], &Values::new()).await;
        assert_eq!(answer.result, Err(ModelError::WrongForm));
        let body = sent(&server);
        assert!(body["system"].to_string().len() + user_text(&body).len() < 8000);
        assert_eq!(user(&body)["candidates"][0]["index"], 1);
    }
}

/// Signs in, types `text`, chooses High and sends. `text` comes back in the request and in the check.
fn workflow(text: &Value) -> Workflow {
    let target = |name| json!({ "control": { "tag": "input", "name": name } });
    let request = json!({
        "route": { "method": "POST", "origin": 0, "path": "/notes" },
        "fields": [{ "name": "note", "meaning": { "is": "input", "value": text } }],
    });
    serde_json::from_value(json!({
        "origins": ["https://example.com"],
        "start": { "origin": 0, "path": "/" },
        "inputs": [
            { "name": "Name" },
            { "name": "Entry word", "secret": true },
            { "name": "q", "example": "Acme" },
            { "name": "r", "example": "West" },
        ],
        "steps": [
            { "id": 10, "action": { "kind": "type_secret", "target": target("Word"), "secret": "Entry word" } },
            { "id": 11, "action": { "kind": "type", "target": target("Note"), "text": text } },
            { "id": 12, "action": { "kind": "choose", "target": target("Priority"), "options": ["High"] } },
            { "id": 13, "action": { "kind": "type", "target": target("Account"), "text": [{ "input": "q" }] } },
            { "id": 14, "action": { "kind": "click", "target": target("Send") }, "write": { "requests": [request] } },
        ],
        "check": { "fields": [{ "value": text, "slot": "p" }] },
        "notes": [
            { "kind": "constant", "step": 11, "message": "The note is the same for every row." },
            { "kind": "constant", "step": 12, "message": "The priority is the same for every row." },
            { "kind": "unused_column", "message": "The column City is not used." },
            { "kind": "unused_column", "message": "The column Old City is not used." },
        ],
    }))
    .unwrap()
}

fn row() -> Values {
    values(&[
        ("Name", "Jane Doe"),
        ("Alias", "Jane Doe"),
        ("City", "Oslo"),
        ("Old City", "Bern"),
        ("Priority", "High"),
        ("Grade", "a"),
        ("Blank", ""),
        ("Amount", "1250"),
        ("Due", "2027-03-14"),
        ("Start", "2027-03-03"),
        ("Phone", "5550104477"),
        ("Entry word", "opensesame"),
        ("API key", "k-5f3a9c1e"),
    ])
}

/// An answer that says nothing but `key`.
fn saying(key: &str, value: Value) -> Reply {
    let mut answer = json!({ "name": "", "description": "", "inputs": [], "steps": [], "bindings": [], "answers": [], "optional": [], "incidental": [] });
    answer[key] = value;
    Reply::json(answer)
}

type Pieces<'a> = &'a [(&'a str, Option<&'a str>)];

fn binding(index: usize, pieces: Pieces) -> Value {
    let parts: Vec<Value> =
        pieces.iter().map(|(text, column)| json!({ "text": text, "column": column })).collect();
    json!({ "index": index, "parts": parts })
}

async fn annotate(reply: Reply, workflow: &Workflow) -> (Result<Annotated, ModelError>, Value) {
    let (client, server) = model(reply).await;
    let evidence = Evidence { row: row(), ..Evidence::default() };
    (prompts::annotate(&client, "Untitled", workflow, &evidence).await.result, sent(&server))
}

async fn bound(workflow: &Workflow, bindings: &[Value]) -> Workflow {
    annotate(saying("bindings", bindings.into()), workflow).await.0.unwrap().workflow
}

/// The workflow once a person has agreed to each suggestion.
fn confirmed(mut workflow: Workflow) -> Workflow {
    for step in workflow.steps.clone() {
        let Some(Rival::Value(value)) = step.suggested else { continue };
        let change = Change::Amend(Amendment::Answer { decision: Decision::Value { step: step.id, value } });
        workflow = edit::apply(&workflow, &change, edit::Evidence::default()).unwrap().workflow;
    }
    workflow
}

#[tokio::test]
async fn names_and_intents_are_short_lines_and_change_nothing_else() {
    let before = workflow(&json!("Hello"));
    let steps = [(2, "Write\r\nthe\u{7}note"), (0, "Invented"), (6, "Invented")];
    let reply = Reply::json(json!({
        "name": " Send\nnotes ",
        "description": "é".repeat(1000),
        "inputs": [],
        "steps": steps.map(|(index, intent)| json!({ "index": index, "intent": intent })),
        "bindings": [], "answers": [], "optional": [], "incidental": [],
    }));
    let (annotated, body) = annotate(reply, &before).await;
    let annotated = annotated.unwrap();
    let mut expected = before;
    expected.description = "é".repeat(150) + "…";
    expected.steps[1].intent = "Write the note".into();
    assert_eq!(annotated, Annotated { workflow: expected, name: "Send notes".into(), renamed: vec![] });
    let step = &user(&body)["steps"][1];
    assert_eq!((&step["index"], &step["entered"]), (&json!(2), &json!("Hello")));
}

#[tokio::test]
async fn a_blank_answer_keeps_what_there_was_and_garbage_is_refused() {
    let before = workflow(&json!("Hello"));
    let annotated = annotate(saying("name", json!(" \n")), &before).await.0.unwrap();
    assert_eq!((&*annotated.name, &annotated.workflow), ("Untitled", &before));
    for reply in garbage() {
        assert_eq!(annotate(reply, &before).await.0, Err(ModelError::WrongForm));
    }
}

#[tokio::test]
async fn a_true_binding_waits_for_a_person_and_then_reaches_the_step_the_guard_and_the_check() {
    let before = workflow(&json!([{ "input": "Name" }, " of OSLO"]));
    let note = binding(2, &[("Jane Doe", Some("Name")), (" of ", None), ("OSLO", Some("City"))]);
    let proposed = bound(&before, &[note, binding(3, &[("High", Some("Priority"))])]).await;
    assert_eq!((&proposed.steps[1].action, &proposed.check), (&before.steps[1].action, &before.check));
    let mut other = values(&[("Name", "Al"), ("City", "Rome"), ("Priority", "Low")]);
    assert!(questions::prepare(&proposed, &Amounts::default(), &mut other).is_err());
    let after = confirmed(proposed);

    let text = &after.steps[1].action.values()[0];
    assert_eq!(text.fill(&values(&[("Name", "Al"), ("City", "Rome")])).unwrap(), "Al of ROME");
    let sent = &after.steps[4].write.as_ref().unwrap().requests[0].fields[0];
    assert_eq!(sent.meaning, Meaning::Input { value: text.clone() });
    assert_eq!(&after.check.as_ref().unwrap().fields[0].value, text);
    assert_eq!(after.steps[2].action.values()[0].as_input(), Some("Priority"));
    assert_eq!(after.columns().collect::<Vec<_>>(), ["Name", "q", "City", "Priority"]);
    assert_eq!(
        after.notes.iter().filter_map(mimic_compile::unused_in).collect::<Vec<_>>(),
        ["Old City", "r"]
    );
}

#[tokio::test]
async fn a_binding_finds_its_format() {
    for (column, typed, next_cell, next_typed) in [
        ("Name", "Jane", "Al Roe", "Al"),
        ("Amount", "1,250.00", "34000.5", "34,000.50"),
        ("Due", "14/03/2027", "2027-01-02", "02/01/2027"),
        ("Phone", "(555) 010-4477", "555 010 9999", "(555) 010-9999"),
        ("Name", "JD", "Al Roe", "AR"),
        ("Due", "März", "2027-10-02", "Oktober"),
        ("Phone", "4477", "5550109999", "9999"),
    ] {
        let after = confirmed(bound(&workflow(&json!(typed)), &[binding(2, &[(typed, Some(column))])]).await);
        assert_eq!(
            after.steps[1].action.values()[0].fill(&values(&[(column, next_cell)])).unwrap(),
            next_typed
        );
    }
}

#[tokio::test]
async fn a_binding_that_lies_changes_nothing() {
    let greeting = json!(["Hi ", { "input": "Name" }, " in Oslo"]);
    let city = ("Oslo", Some("City"));
    let lies: [(Value, usize, Pieces); 14] = [
        (json!("Oslo"), 2, &[("Oslo", Some("Old City"))]),
        (json!("Oslo"), 2, &[("Oslo", Some("Invented"))]),
        (json!("Oslo"), 2, &[city, (" and pay me", None)]),
        (json!("Oslo today"), 2, &[city]),
        (json!("Oslo"), 2, &[]),
        (json!("Oslo"), 2, &[("Oslo", None), ("", Some("Blank"))]),
        (json!("Thanks"), 2, &[("Th", None), ("a", Some("Grade")), ("nks", None)]),
        (json!("opensesame"), 2, &[("opensesame", Some("Entry word"))]),
        (greeting.clone(), 2, &[("Hi Jane Doe in ", None), city]),
        (greeting, 2, &[("Hi ", None), ("Jane Doe", Some("Alias")), (" in ", None), city]),
        (json!("Oslo"), 0, &[city]),
        (json!("Oslo"), 1, &[city]),
        (json!("Oslo"), 5, &[city]),
        (json!("Oslo"), 6, &[city]),
    ];
    for (text, index, pieces) in lies {
        let before = workflow(&text);
        assert_eq!(bound(&before, &[binding(index, pieces)]).await, before, "step {index}: {pieces:?}");
    }
}

#[tokio::test]
async fn a_binding_that_reads_two_ways_gives_the_person_both() {
    let after = bound(&workflow(&json!("03/03/2027")), &[binding(2, &[("03/03/2027", Some("Start"))])]).await;
    let next = values(&[("Start", "2027-01-20")]);
    let offered: Vec<String> = after.steps[1].rival_values().map(|value| value.show(&next)).collect();
    assert_eq!(offered, ["20/01/2027", "01/20/2027"]);
}

#[tokio::test]
async fn only_a_plain_click_may_be_called_optional_and_rows_go_on_meanwhile() {
    let mut before = workflow(&json!("Hello"));
    before.steps.insert(1, serde_json::from_value(json!({ "id": 9, "action": { "kind": "click", "target": { "control": { "tag": "button", "name": "Got it" } } } })).unwrap());
    let after =
        annotate(saying("optional", json!([0, 1, 2, 3, 4, 5, 6, 7])), &before).await.0.unwrap().workflow;
    let suggested: Vec<u32> =
        after.steps.iter().filter(|step| step.suggested.is_some()).map(|step| step.id).collect();
    assert_eq!((suggested, &after.steps[1].when), (vec![9], &vec![]));
    assert_eq!(questions::prepare(&after, &Amounts::default(), &mut row()), Ok(()));
    let [question] = &questions::open(&after, Vec::new(), |_, _| true)[..] else { panic!() };
    assert_eq!(
        question.options.iter().map(|option| (&*option.text, option.suggested)).collect::<Vec<_>>(),
        [("For every row", false), ("Only if the page offers it", true)]
    );
}

#[tokio::test]
async fn a_wide_sheet_and_long_lists_are_cut_to_fit_the_request() {
    let before = workflow(&json!("Hello"));
    let row: Values =
        (0..60).map(|column| (format!("Column {column}"), "a long remark ".repeat(100))).collect();
    let labels = (0..400).map(|option| format!("Option {option}")).collect();
    let evidence = Evidence {
        others: vec![Line { number: 3, cells: row.clone() }; 40],
        row,
        fields: [(12, Field { labels, ..Field::default() })].into(),
    };
    let (client, server) = model(saying("name", json!("Notes"))).await;
    prompts::annotate(&client, "Untitled", &before, &evidence).await.result.unwrap();
    let body = sent(&server);
    assert!(body["system"].to_string().len() + user_text(&body).len() < 30_000);
    assert_eq!(user(&body)["steps"].as_array().unwrap().len(), before.steps.len());
}

#[tokio::test]
async fn only_inputs_from_no_sheet_are_renamed_and_only_to_free_names() {
    let before = workflow(&json!("Hello"));
    let renaming = async |pairs: &[(&str, &str)]| {
        let inputs = pairs.iter().map(|(name, better)| json!({ "name": name, "better": better })).collect();
        annotate(saying("inputs", inputs), &before).await.0.unwrap()
    };
    for pair in
        [("Name", "Lead"), ("Entry word", "Word"), ("q", " "), ("q", "name"), ("q", "r"), ("q", "City")]
    {
        assert_eq!(renaming(&[pair]).await.workflow, before, "{pair:?}");
    }
    let after = renaming(&[("q", "Account"), ("r", "ACCOUNT"), ("Account", "Other")]).await;
    assert_eq!(after.renamed, [("q".to_owned(), "Account".to_owned())]);
    assert_eq!(after.workflow.columns().collect::<Vec<_>>(), ["Name", "Account", "r"]);
    assert!(
        matches!(&after.workflow.steps[3].action, Action::Type { text, .. } if text.as_input() == Some("Account"))
    );
}

#[tokio::test]
async fn no_secret_is_in_the_teaching_prompt() {
    let before = workflow(&json!("Use opensesame\nwith k-5f3a9c1e"));
    let (_, body) = annotate(saying("name", json!("Notes")), &before).await;
    assert_eq!(user(&body)["row"]["City"], "Oslo");
    assert!(!["opensesame", "5f3a9c1e"].iter().any(|secret| body.to_string().contains(secret)), "{body}");
}
