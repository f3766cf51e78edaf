//! What a script can answer, and how that looks on the wire.

use std::collections::HashMap;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::conformance;

/// One scripted reply. Every field is optional and they combine, as in
/// `{"json": {"index": 2}, "delay_ms": 50}` or `{"status": 429, "headers": {"retry-after": "1"}}`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reply {
    /// The model's answer. It must fit the request's schema unless `raw` is set.
    pub json: Option<Value>,
    pub raw: bool,
    /// The text block as it stands, in place of `json`.
    pub text: Option<String>,
    /// `end_turn` by default.
    pub stop_reason: Option<String>,
    /// The `usage` object. By default a token is counted for every four bytes.
    pub usage: Option<Value>,
    /// Anything but 200 answers with the API's error body, made of `message` and `error_code`.
    pub status: Option<u16>,
    pub message: Option<String>,
    pub error_code: Option<String>,
    pub headers: HashMap<String, String>,
    /// The whole HTTP body, in place of the API's JSON.
    pub garbage: Option<String>,
    /// Drops the connection part-way through the body.
    pub cut_off: bool,
    pub delay_ms: u64,
    /// Never answers.
    pub hang: bool,
}

impl Reply {
    pub fn json(answer: Value) -> Self {
        Self { json: Some(answer), ..Self::default() }
    }

    pub fn stop(reason: &str) -> Self {
        Self { stop_reason: Some(reason.to_owned()), ..Self::default() }
    }

    pub fn status(status: u16) -> Self {
        Self { status: Some(status), ..Self::default() }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Catches a script that says what the real API couldn't.
    pub(crate) fn check(&self, request: &Value) -> Result<(), String> {
        HeaderMap::<HeaderValue>::try_from(&self.headers).map_err(|error| format!("`headers`: {error}"))?;
        match (
            &self.json,
            request
                .pointer("/output_config/format/schema")
                .or(request.pointer("/response_format/json_schema/schema")),
        ) {
            (Some(answer), Some(schema)) if !self.raw => conformance::check(answer, schema),
            _ => Ok(()),
        }
    }

    pub(crate) async fn play(self, request: &Value) -> Response {
        if self.hang {
            std::future::pending::<()>().await;
        }
        tokio::time::sleep(Duration::from_millis(self.delay_ms)).await;
        let mut response = match self.status.unwrap_or(200) {
            200 => Json(self.assistant_message(request)).into_response(),
            status => {
                let message = self.message.as_deref().unwrap_or("Scripted failure");
                api_error(status, message, self.error_code.as_deref())
            }
        };
        if let Some(garbage) = self.garbage {
            *response.body_mut() = Body::from(garbage);
        }
        if self.cut_off {
            *response.body_mut() = cut_off_body();
        }
        response.headers_mut().extend(HeaderMap::try_from(&self.headers).unwrap_or_default());
        response
    }

    fn assistant_message(&self, request: &Value) -> Value {
        let text = self.text.clone().or_else(|| self.json.as_ref().map(Value::to_string)).unwrap_or_default();
        if request.get("response_format").is_some() {
            let counted = || json!({ "prompt_tokens": request.to_string().len().div_ceil(4), "completion_tokens": text.len().div_ceil(4) });
            let message = json!({ "role": "assistant", "content": text, "refusal": self.message });
            let choice =
                json!({ "message": message, "finish_reason": self.stop_reason.as_deref().unwrap_or("stop") });
            return json!({ "choices": [choice], "usage": self.usage.clone().unwrap_or_else(counted) });
        }
        let stop_reason = self.stop_reason.as_deref().unwrap_or("end_turn");
        let stop_details = (stop_reason == "refusal")
            .then(|| json!({ "type": "refusal", "category": null, "explanation": self.message }));
        let usage = self.usage.clone().unwrap_or_else(|| {
            json!({
                "input_tokens": request.to_string().len().div_ceil(4),
                "output_tokens": text.len().div_ceil(4).max(1),
                "cache_creation_input_tokens": null,
                "cache_read_input_tokens": null,
            })
        });
        json!({
            "id": "msg_scripted",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [
                { "type": "thinking", "thinking": "", "signature": "opaque" },
                { "type": "text", "text": text },
            ],
            "stop_reason": stop_reason,
            "stop_sequence": null,
            "stop_details": stop_details,
            "usage": usage,
        })
    }
}

fn cut_off_body() -> Body {
    let start = stream::iter([Ok(r#"{"id":"msg_scripted","type":"mess"#)]);
    let failure = stream::once(async {
        // The pause lets the headers and the first chunk reach the client.
        tokio::time::sleep(Duration::from_millis(10)).await;
        Err(std::io::Error::other("scripted cut-off"))
    });
    Body::from_stream(start.chain(failure))
}

pub fn api_error(status: u16, message: &str, code: Option<&str>) -> Response {
    let kind = match status {
        401 => "authentication_error",
        402 => "billing_error",
        403 => "permission_error",
        404 => "not_found_error",
        409 => "conflict_error",
        413 => "request_too_large",
        429 => "rate_limit_error",
        504 => "timeout_error",
        529 => "overloaded_error",
        500.. => "api_error",
        _ => "invalid_request_error",
    };
    let mut error = json!({ "type": kind, "message": message });
    if let Some(code) = code {
        error["details"] = json!({ "error_code": code });
    }
    let body = json!({ "type": "error", "error": error, "request_id": "req_scripted" });
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    (status, [("request-id", "req_scripted")], Json(body)).into_response()
}
