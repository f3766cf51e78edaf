//! A test's own server, which chooses a reply after seeing the request.

use std::error::Error;

use axum::body::{Body, to_bytes};
use axum::http::{Request, Uri, header};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use serde_json::Value;

use crate::reply::Reply;

#[derive(Clone)]
pub struct Delegate(Uri);

impl Delegate {
    pub fn at(url: &str) -> Result<Self, String> {
        url.parse::<Uri>()
            .ok()
            .filter(|uri| uri.scheme_str() == Some("http"))
            .filter(|uri| matches!(uri.host(), Some("127.0.0.1" | "localhost" | "[::1]")))
            .map(Self)
            .ok_or_else(|| format!("{url} is not an http URL on 127.0.0.1, localhost or [::1]"))
    }

    pub async fn ask(&self, request: &Value) -> Result<Reply, String> {
        self.post(request).await.map_err(|error| format!("the delegate gave no reply: {error}"))
    }

    async fn post(&self, body: &Value) -> Result<Reply, Box<dyn Error + Send + Sync>> {
        let request = Request::post(&self.0)
            .header(header::CONTENT_TYPE, "application/json")
            .body(Body::from(body.to_string()))?;
        let response = Client::builder(TokioExecutor::new()).build_http().request(request).await?;
        let status = response.status();
        let bytes = to_bytes(Body::new(response.into_body()), usize::MAX).await?;
        if !status.is_success() {
            return Err(format!("{status} {}", String::from_utf8_lossy(&bytes)).into());
        }
        Ok(serde_json::from_slice(&bytes)?)
    }
}

#[cfg(test)]
mod tests {
    use super::Delegate;

    #[test]
    fn only_loopback_urls_are_accepted() {
        assert!(Delegate::at("http://127.0.0.1:4000/choose").is_ok());
        for url in ["http://delegate.invalid/", "http://127.0.0.1@delegate.invalid/", "/choose"] {
            assert!(Delegate::at(url).is_err(), "{url}");
        }
    }
}
