//! Starts the scripted model, prints `{"url":...}` and serves until it is ended.

use scripted_model::ScriptedModel;

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    let model = ScriptedModel::start().await?;
    println!("{}", serde_json::json!({ "url": model.url() }));
    std::future::pending().await
}
