//! The JSON that goes to an OpenAI-compatible chat API and comes back.

use mimic_shared::settings::Model;
use serde_json::{Value, json};

use super::error::quotable;
use super::{ModelError, Question};

pub(super) fn request(question: &Question<'_>, pictures: &[String], model: &Model, max_tokens: u32) -> Value {
    let images = pictures.iter().map(
        |picture| json!({ "type": "image_url", "image_url": { "url": format!("data:{};base64,{picture}", super::message::media_type(picture)) } }),
    );
    let content: Value = if pictures.is_empty() {
        question.user.as_str().into()
    } else {
        images.chain([json!({ "type": "text", "text": question.user })]).collect()
    };
    let system =
        (!question.system.trim().is_empty()).then(|| json!({ "role": "system", "content": question.system }));
    let messages: Vec<Value> =
        system.into_iter().chain([json!({ "role": "user", "content": content })]).collect();
    let mut body = json!({
        "model": model.id,
        "max_completion_tokens": max_tokens,
        "messages": messages,
        "response_format": {
            "type": "json_schema",
            "json_schema": { "name": "answer", "strict": true, "schema": question.schema },
        },
    });
    if !model.effort.is_empty() {
        body["reasoning_effort"] = model.effort.as_str().into();
    }
    body
}

/// The text of a finished turn.
pub(super) fn text(reply: &Value, key: &str) -> Result<String, ModelError> {
    let choice = &reply["choices"][0];
    if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
        return Err(ModelError::Refused(quotable(refusal, key)));
    }
    match choice["finish_reason"].as_str().ok_or(ModelError::Garbled)? {
        "stop" => choice["message"]["content"].as_str().map(str::to_owned).ok_or(ModelError::WrongForm),
        "length" => Err(ModelError::AnswerTooLong),
        "content_filter" => Err(ModelError::Refused("its content filter".to_owned())),
        other => Err(ModelError::UnexpectedStop(quotable(other, key))),
    }
}

/// Its counts under the names of the Messages API, which leaves cached tokens out of the input.
pub(super) fn usage(reply: &Value) -> Value {
    let count = |path| reply.pointer(path).and_then(Value::as_u64).unwrap_or(0);
    let (input, cached) =
        (count("/usage/prompt_tokens"), count("/usage/prompt_tokens_details/cached_tokens"));
    // Some services count thinking only in the total.
    let output = count("/usage/completion_tokens").max(count("/usage/total_tokens").saturating_sub(input));
    json!({ "input_tokens": input.saturating_sub(cached), "cache_read_input_tokens": cached, "output_tokens": output })
}
