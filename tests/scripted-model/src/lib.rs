//! A strict local stand-in for the Claude Messages API and, under `/v1/chat/completions`, for an OpenAI-compatible one.
//!
//! It refuses what the real API documents as refused, and answers the rest from a script. Rust tests
//! hold a [`ScriptedModel`]; other tests start the binary and use the control API:
//!
//! | Request | Does |
//! |---|---|
//! | `GET /_script/requests` | Lists every request so far, as [`Received`] |
//! | `POST /_script/replies` | Queues one [`Reply`] or an array of them |
//! | `POST /_script/delegate` | `{"url": ...}`: while the queue is empty, each valid request's body is posted to that loopback URL, which answers with a [`Reply`]. `null` turns it off |
//! | `POST /_script/reset` | Forgets the requests, the queue and the delegate |

mod chat_rules;
mod conformance;
mod delegate;
mod reply;
mod request_rules;
mod schema_rules;
mod server;

use std::net::Ipv4Addr;

use tokio::net::TcpListener;
use tokio::task::JoinHandle;

pub use reply::Reply;
pub use server::Received;
use server::Script;

/// A server on a free loopback port. It stops listening when dropped.
pub struct ScriptedModel {
    url: String,
    script: Script,
    serving: JoinHandle<std::io::Result<()>>,
}

impl ScriptedModel {
    pub async fn start() -> std::io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let url = format!("http://{}", listener.local_addr()?);
        let script = Script::default();
        let serving = tokio::spawn(axum::serve(listener, server::routes(script.clone())).into_future());
        Ok(Self { url, script, serving })
    }

    /// The value for `ANTHROPIC_BASE_URL`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Queues replies. Each valid request takes one.
    pub fn queue(&self, replies: impl IntoIterator<Item = Reply>) {
        self.script.lock().queue.extend(replies);
    }

    /// Every request so far, oldest first.
    pub fn requests(&self) -> Vec<Received> {
        self.script.lock().received.clone()
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        self.serving.abort();
    }
}
