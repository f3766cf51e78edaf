//! The least of the browser's debugging protocol: one command at a time, and no events.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

pub const DEADLINE: Duration = Duration::from_secs(20);

/// Closes when its last clone is dropped.
#[derive(Clone)]
pub struct Connection(Arc<Mutex<Channel>>);

struct Channel {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    last_id: u64,
}

impl Connection {
    pub async fn open(ws_url: &str) -> Result<Self> {
        let unreachable = || format!("could not reach the browser at {ws_url}");
        let connected = timeout(DEADLINE, connect_async(ws_url)).await.with_context(unreachable)?;
        let (socket, _) = connected.with_context(unreachable)?;
        Ok(Self(Arc::new(Mutex::new(Channel { socket, last_id: 0 }))))
    }

    /// Sends a command to the browser, or to the tab with this session, and returns its result.
    pub async fn call(&self, session: Option<&str>, method: &str, params: Value) -> Result<Value> {
        let mut command = json!({ "method": method });
        command["params"] = params;
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        let mut reply = timeout(DEADLINE, self.0.lock().await.exchange(command))
            .await
            .with_context(|| format!("the browser did not answer {method}"))??;
        if let Some(error) = reply["error"]["message"].as_str() {
            bail!("the browser refused {method}: {error}");
        }
        Ok(reply["result"].take())
    }
}

impl Channel {
    async fn exchange(&mut self, mut command: Value) -> Result<Value> {
        self.last_id += 1;
        command["id"] = self.last_id.into();
        self.socket.send(Message::text(command.to_string())).await?;
        while let Some(message) = self.socket.next().await {
            if let Message::Text(text) = message? {
                let reply: Value = serde_json::from_str(&text)?;
                if reply["id"] == self.last_id {
                    return Ok(reply);
                }
            }
        }
        bail!("the browser has closed")
    }
}
