//! The JSON that goes to the Messages API and comes back.

use mimic_shared::settings::Model;
use serde_json::{Value, json};

use super::error::quotable;
use super::{ModelError, Question};

pub(super) fn media_type(base64: &str) -> &'static str {
    if base64.starts_with("/9j/") { "image/jpeg" } else { "image/png" }
}

/// `thinking` and the sampling fields are left out, which every current model accepts. Nothing is
/// marked for caching: questions are too rare to earn back the price of a cache write.
pub(super) fn request(question: &Question<'_>, pictures: &[String], model: &Model, max_tokens: u32) -> Value {
    let images = pictures.iter().map(|picture| json!({ "type": "image", "source": { "type": "base64", "media_type": media_type(picture), "data": picture } }));
    let content: Value = if pictures.is_empty() {
        question.user.as_str().into()
    } else {
        images.chain([json!({ "type": "text", "text": question.user })]).collect()
    };
    let mut body = json!({
        "model": model.id,
        "max_tokens": max_tokens,
        "messages": [{ "role": "user", "content": content }],
        "output_config": { "format": { "type": "json_schema", "schema": question.schema } },
    });
    if !model.effort.is_empty() {
        body["output_config"]["effort"] = model.effort.as_str().into();
    }
    if !question.system.trim().is_empty() {
        body["system"] = question.system.into();
    }
    body
}

/// Reads the answer out of a successful response. Only a finished turn is parsed: text that stopped
/// for another reason may be valid JSON and still not be the answer.
pub(super) fn text(message: &Value, key: &str) -> Result<String, ModelError> {
    match message["stop_reason"].as_str().ok_or(ModelError::Garbled)? {
        "end_turn" => {
            let blocks = message["content"].as_array().into_iter().flatten();
            Ok(blocks
                .filter(|block| block["type"] == "text")
                .filter_map(|block| block["text"].as_str())
                .collect())
        }
        "max_tokens" => Err(ModelError::AnswerTooLong),
        "schema_enforcement_failed" => Err(ModelError::WrongForm),
        "model_context_window_exceeded" => Err(ModelError::QuestionTooLarge),
        "refusal" => {
            let details = &message["stop_details"];
            let reason = details["explanation"].as_str().or(details["category"].as_str());
            Err(ModelError::Refused(quotable(reason.unwrap_or("no reason given"), key)))
        }
        // `stop_sequence`, `tool_use` and `pause_turn` need features that no request here uses.
        other => Err(ModelError::UnexpectedStop(quotable(other, key))),
    }
}
