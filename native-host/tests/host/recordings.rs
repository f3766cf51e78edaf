//! What becomes of other tools' recordings, before any browser plays them.

use mimic_shared::format::Format;
use mimic_shared::quoting;
use mimic_shared::template::{Part, Template};
use serde_json::{Value, json};

use crate::program::{json, printed, refusal};

fn import(file: &Value) -> (tempfile::TempDir, String) {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("in.json"), file.to_string()).unwrap();
    let said = printed(home.path(), &["import", "in.json"]);
    (home, said)
}

fn project(commands: &[[&str; 3]]) -> Value {
    let commands: Vec<Value> = commands.iter().map(|[command, target, value]| json!({ "command": command, "target": target, "value": value, "targets": null })).collect();
    json!({ "url": "https://shop.example/admin/", "tests": [{ "name": "Flow", "commands": commands }] })
}

#[test]
fn variables_become_inputs_and_every_other_command_is_listed() {
    let (home, said) = import(&project(&[
        ["store", "bolts", "item"],
        ["open", "orders?id=${order}", ""],
        ["type", "id=item", "${item} for ${buyer}"],
        ["storeText", "css=.total", "total"],
        ["type", "id=sum", "${total}"],
        ["executeScript", "return 1", "x"],
        ["assertTitle", "Shop", ""],
        ["selectFrame", "index=0", ""],
        ["click", "id=pay", ""],
        ["invented", "", ""],
    ]));
    for gap in [
        "Not supported: executeScript",
        "Left out: assertTitle",
        "Not supported: selectFrame",
        "Not supported: click id=pay, in a frame",
        "Not supported: invented",
    ] {
        assert!(said.contains(gap), "{gap}: {said}");
    }
    assert_eq!(json(home.path(), &["list"])[0]["inputs"], json!(["item", "order", "buyer"]));
    assert_eq!(json(home.path(), &["show", "Flow"])["start"], "https://shop.example/admin/orders?id={order}");
    assert!(refusal(home.path(), &["run", "Flow"]).contains("first-run"));
    assert!(refusal(home.path(), &["mcp", "enable", "Flow"]).contains("first run"));
    assert!(printed(home.path(), &["import", "in.json"]).contains("imported already"));
}

#[test]
fn a_recorded_password_is_never_stored() {
    const SECRET: &str = "plum-Anvil-5521";
    let steps = json!([{ "type": "navigate", "url": format!("https://me:{SECRET}@shop.example/?token={SECRET}") }, { "type": "change", "selectors": [["#f2"], ["aria/Password"]], "value": SECRET }]);
    let side = project(&[
        ["open", "/", ""],
        ["store", SECRET, "pw"],
        ["type", "css=form input[type=password]", "${pw}"],
        ["sendKeys", "name=password", SECRET],
    ]);
    for file in [json!({ "title": "Flow", "steps": steps }), side] {
        let (home, said) = import(&file);
        printed(home.path(), &["export", "--out", "out.json"]);
        let kept = ["mimic.redb", "out.json"]
            .map(|name| String::from_utf8_lossy(&std::fs::read(home.path().join(name)).unwrap()).into_owned())
            .concat();
        assert!(said.contains("MIMIC_SECRET_PASSWORD") && !(said + &kept).contains(SECRET));
    }
}

#[test]
fn a_recording_that_opens_no_site_is_refused() {
    let home = tempfile::tempdir().unwrap();
    for file in [
        json!({ "steps": [{ "type": "navigate", "url": "javascript:alert(1)" }] }),
        json!({ "tests": 3 }),
        json!({ "tests": [] }),
    ] {
        std::fs::write(home.path().join("in.json"), file.to_string()).unwrap();
        refusal(home.path(), &["import", "in.json"]);
    }
    assert_eq!(json(home.path(), &["list"]), json!([]));
}

#[test]
fn a_value_stays_text_in_a_selector() {
    let path = |before: &str, after: &str| -> Template {
        [
            Part::Text(before.to_owned()),
            Part::Input { input: "n".to_owned(), format: Format::Text },
            Part::Text(after.to_owned()),
        ]
        .into_iter()
        .collect()
    };
    let fill = |path: &Template, value: &str| {
        quoting::fill_xpath(path, &[("n".to_owned(), value.to_owned())].into())
    };
    assert_eq!(fill(&path("//a[.='", "']"), "x'] | //b['").unwrap(), r#"//a[.="x'] | //b['"]"#);
    assert_eq!(fill(&path("//a[.='", "']"), r#"'""#).unwrap(), r#"//a[.=concat("'", '"', "", "")]"#);
    assert_eq!(
        (fill(&path("//tr[", "]"), "2").as_deref(), fill(&path("//tr[", "]"), "last()")),
        (Some("//tr[2]"), None)
    );
    assert_eq!(quoting::css("a\"],b"), r"a\000022 \00005d \00002c b");
}
