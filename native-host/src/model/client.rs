//! Sends a question, and tries again while that can help and time remains.

use std::time::{Duration, Instant};

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::{Host, Url};

use super::access::is_well_formed;
use super::retry::Advice;
use super::{Access, ModelError, Purpose, Usage, message};

const API_VERSION: &str = "2026-10-21";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Many times the longest answer that `max_tokens` allows.
const MAX_REPLY_BYTES: usize = 2 * 1024 * 1024;

pub struct Question<'a> {
    pub purpose: Purpose,
    pub system: &'a str,
    pub user: String,
    /// The answer's JSON Schema. The API keeps schemas for a day, so it must hold no page data.
    pub schema: Value,
    /// The time allowed for all attempts and the pauses between them.
    pub deadline: Duration,
}

#[derive(Debug)]
pub struct Answer<T> {
    pub result: Result<T, ModelError>,
    /// Summed over every attempt, since one that fails may still be billed.
    pub usage: Usage,
}

/// A connection to the Claude Messages API. Clones share it.
#[derive(Clone)]
pub struct Client {
    /// A bad key or address is reported by `ask`, so that work which needs no model goes on.
    endpoint: Result<Endpoint, ModelError>,
}

impl Client {
    pub fn new(access: Access) -> Self {
        Self { endpoint: Endpoint::new(access) }
    }

    /// Dropping the future abandons the request in flight and starts no other.
    pub async fn ask<T: DeserializeOwned>(&self, question: Question<'_>) -> Answer<T> {
        let mut usage = Usage::default();
        let result = match &self.endpoint {
            Ok(endpoint) => tokio::time::timeout(question.deadline, endpoint.ask(&question, &mut usage))
                .await
                .unwrap_or(Err(ModelError::Deadline(question.deadline))),
            Err(error) => Err(error.clone()),
        };
        Answer { result, usage }
    }
}

#[derive(Clone)]
struct Endpoint {
    http: reqwest::Client,
    url: Url,
    key: SecretString,
}

impl Endpoint {
    fn new(Access { key, base_url }: Access) -> Result<Self, ModelError> {
        // reqwest would turn a user name in the address into a second credential header.
        let url = Url::parse(&format!("{}/v1/messages", base_url.trim_end_matches('/')))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https") && !url.authority().contains('@'))
            .ok_or(ModelError::BadBaseUrl)?;
        // This fails only if a provider is installed already.
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut http = reqwest::Client::builder()
            .default_headers(headers(key.expose_secret())?)
            .user_agent(concat!("mimic/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            // A redirect would carry the key to an address that the user never named.
            .redirect(reqwest::redirect::Policy::none());
        if is_loopback(&url) {
            http = http.no_proxy();
            if url.scheme() == "http" {
                // Loading the system's roots is slow, and fails on a machine that has none.
                http = http.tls_certs_only([]);
            }
        }
        let http = http.build().map_err(|error| ModelError::unreachable(error, key.expose_secret()))?;
        Ok(Self { http, url, key })
    }

    async fn ask<T: DeserializeOwned>(
        &self,
        question: &Question<'_>,
        usage: &mut Usage,
    ) -> Result<T, ModelError> {
        let started = Instant::now();
        let model = question.purpose.model();
        let mut max_tokens = model.max_tokens;
        let mut attempts = 0;
        loop {
            attempts += 1;
            let (advice, reply) = self.post(&message::request(question, max_tokens), usage).await;
            let error = match reply.and_then(|reply| {
                *usage += Usage::billed(&reply["usage"], &model.prices);
                message::answer(&reply, &question.schema, self.key.expose_secret())
            }) {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            tracing::debug!(attempts, %error, "the model gave no answer");
            if error == ModelError::AnswerTooLong {
                if max_tokens > model.max_tokens {
                    return Err(error);
                }
                max_tokens *= 2;
            }
            // A pause that outlasts the deadline would only hide the real cause behind a time-out.
            let time_left = question.deadline.saturating_sub(started.elapsed());
            match advice.pause(&error, attempts).filter(|&pause| pause < time_left) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Err(error),
            }
        }
    }

    async fn post(&self, body: &Value, usage: &mut Usage) -> (Advice, Result<Value, ModelError>) {
        let key = self.key.expose_secret();
        // Counted before sending, since the deadline may end this future while it waits.
        usage.calls += 1;
        let response = match self.http.post(self.url.clone()).body(body.to_string()).send().await {
            Ok(response) => response,
            Err(error) => {
                usage.calls -= u64::from(error.is_connect());
                return (Advice::default(), Err(ModelError::unreachable(error, key)));
            }
        };
        let advice = Advice::from_headers(response.headers());
        let status = response.status();
        let reply = read_json(response).await;
        if status.is_success() {
            (advice, reply)
        } else {
            (advice, Err(ModelError::from_status(status.as_u16(), &reply.unwrap_or_default(), key)))
        }
    }
}

fn headers(key: &str) -> Result<HeaderMap, ModelError> {
    let mut key =
        HeaderValue::from_str(key).ok().filter(|_| is_well_formed(key)).ok_or(ModelError::MalformedKey)?;
    key.set_sensitive(true);
    let mut headers = HeaderMap::new();
    headers.insert("x-api-key", key);
    headers.insert("anthropic-version", HeaderValue::from_static(API_VERSION));
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    Ok(headers)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

async fn read_json(mut response: reqwest::Response) -> Result<Value, ModelError> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| ModelError::Garbled)? {
        if bytes.len() + chunk.len() > MAX_REPLY_BYTES {
            return Err(ModelError::ReplyTooLarge);
        }
        bytes.extend_from_slice(&chunk);
    }
    serde_json::from_slice(&bytes).map_err(|_| ModelError::Garbled)
}
