//! Why a question got no answer.

use std::time::Duration;

use serde_json::Value;

const MAX_QUOTED_CHARS: usize = 300;

/// No variant holds the key: text from outside goes through [`quotable`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("The API key contains spaces or unusual characters. Copy the whole key again.")]
    MalformedKey,
    #[error(
        "The model's address isn't an http or https address without a password. Correct or unset `ANTHROPIC_BASE_URL`."
    )]
    BadBaseUrl,
    #[error(
        "The model's service didn't accept the API key. Check that it is complete and hasn't been revoked."
    )]
    KeyRejected,
    #[error("The keychain didn't give the saved key. Unlock it, or save the key again.")]
    KeyLocked,
    #[error(
        "This key serves several workspaces. Give the id of one in the panel's settings. Or use `mimic \
         settings workspace=ID`."
    )]
    NoWorkspace,
    #[error("This API key isn't allowed to use the model ({0}). Check its permissions.")]
    Forbidden(String),
    #[error("The model's account is out of credit or at its spending limit. Check its billing.")]
    SpendLimit,
    #[error("The service doesn't offer the model ({0}). Check its id and address in `mimic settings`.")]
    ModelMissing(String),
    #[error("The model's service is limiting how often this key may ask. Try again in a few minutes.")]
    RateLimited,
    #[error("The model is busy or out of service (status {0}). Try again in a few minutes.")]
    Unavailable(u16),
    #[error("The model's service turned the question down with status {status}: {message}")]
    Rejected { status: u16, message: String },
    #[error("The model's address redirects elsewhere, and the key isn't sent on. Check that address.")]
    Redirected,
    #[error("Can't reach the model ({0}). Check the internet connection and any proxy.")]
    Unreachable(String),
    #[error("The model didn't answer within {:.1} seconds. Try again.", .0.as_secs_f64())]
    Deadline(Duration),
    #[error("The model's reply was cut off or garbled on the way. Try again, and check any proxy.")]
    Garbled,
    #[error("The reply was far larger than any answer. Check the model's address and any proxy.")]
    ReplyTooLarge,
    #[error("There was too much for the model to read at once. Try a shorter task or a simpler page.")]
    QuestionTooLarge,
    #[error(
        "The question is longer than the model's context, so no answer can be trusted. Give the model 32,000 \
         tokens or more. For Ollama, set `OLLAMA_CONTEXT_LENGTH`."
    )]
    ContextTooSmall,
    #[error("The model ran out of room before finishing its answer. Try a shorter task.")]
    AnswerTooLong,
    #[error("The model's answer wasn't in the form that Mimic asked for. Try again.")]
    WrongForm,
    #[error("The model declined to answer ({0}).")]
    Refused(String),
    #[error("The model stopped for a reason that Mimic didn't expect ({0}). Try again, or update Mimic.")]
    UnexpectedStop(String),
    #[error(
        "The cap of ${cap} for this {period} is spent, so the model wasn't asked. Raise `{period}_cap` in \
         the settings to go on."
    )]
    Capped { period: &'static str, cap: String },
    #[error(
        "The prices of {0} aren't set, so no cap could hold and it wasn't asked. Give them in `mimic \
         settings`."
    )]
    NoPrices(String),
    #[error("The call couldn't be entered in the ledger: {0}")]
    Ledger(String),
}

impl ModelError {
    /// Reads an unsuccessful response. `body` is null if it wasn't JSON.
    pub(super) fn from_status(status: u16, body: &Value, key: &str) -> Self {
        // Gemini sends a list of one, and some local servers a bare text.
        let error = &body.get(0).unwrap_or(body)["error"];
        let message =
            quotable(error["message"].as_str().or(error.as_str()).unwrap_or("no reason given"), key);
        let code = [&error["details"]["error_code"], &error["code"], &error["type"]]
            .into_iter()
            .find_map(Value::as_str);
        if matches!(
            code,
            Some("enforced_spend_limit_reached" | "contract_spend_limit_reached" | "insufficient_quota")
        ) {
            return Self::SpendLimit;
        }
        match status {
            400 if matches!(code, Some("context_length_exceeded" | "exceed_context_size_error")) => {
                Self::ContextTooSmall
            }
            // These two have no code of their own.
            400 if message.contains("anthropic-workspace-id") => Self::NoWorkspace,
            400 if message.contains("valid API key") => Self::KeyRejected,
            300..=399 => Self::Redirected,
            401 => Self::KeyRejected,
            402 => Self::SpendLimit,
            403 => Self::Forbidden(message),
            404 => Self::ModelMissing(message),
            413 => Self::QuestionTooLarge,
            429 => Self::RateLimited,
            408 | 409 | 500.. => Self::Unavailable(status),
            _ => Self::Rejected { status, message },
        }
    }

    /// Names the innermost cause, which is the informative one and doesn't repeat the URL.
    pub(super) fn unreachable(error: reqwest::Error, key: &str) -> Self {
        let error = error.without_url();
        let mut cause: &dyn std::error::Error = &error;
        while let Some(source) = cause.source() {
            cause = source;
        }
        Self::Unreachable(quotable(&cause.to_string(), key))
    }
}

/// Makes a server's words safe to show: one short line, without the key that a gateway may echo.
pub(super) fn quotable(text: &str, key: &str) -> String {
    let text = if key.is_empty() { text.to_owned() } else { text.replace(key, "[key]") };
    text.chars().take(MAX_QUOTED_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
