//! What the command line and a host say over the local socket, as one line of JSON each.
//!
//! The host sends a [`Greeting`]. The command line may then send one [`Request`], and gets [`Response`]s until
//! an answer or a refusal. Any further line, or hanging up, stops the run that the request started.

use anyhow::Result;
use interprocess::local_socket::tokio::Stream;
use mimic_model::ForwardedAccess;
use mimic_shared::protocol::panel::{Activity, Answer, Call};
use mimic_shared::run::RunEvent;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines, ReadHalf, Take, WriteHalf};

use super::secrets::Secrets;

const MISUNDERSTOOD: &str =
    "This mimic and the one that the browser started don't understand each other. Restart the browser.";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Greeting {
    /// The host's process id, which is what `--browser` takes.
    pub id: u32,
    /// The token of the `mimic browser` that started the browser.
    pub launch: Option<String>,
    pub extension_version: String,
    /// When the browser last came to the front or else connected, in milliseconds since 1970.
    pub focused: i64,
    pub activity: Activity,
}

/// It holds the key and secrets in clear, so it is never logged or stored.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub call: Call,
    pub access: Option<ForwardedAccess>,
    pub secrets: Secrets,
    #[serde(default)]
    pub sentry: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "each message is sent and dropped at once")]
pub enum Response {
    /// The run exists from now on, so the command line must account for its rows whatever happens.
    Began(String),
    Event(RunEvent),
    Discovery(mimic_shared::protocol::discovery::DiscoveryEvent),
    Answer(Answer),
    Refused(String),
}

/// Room for the largest sheet in base64.
const LONGEST_MESSAGE: u64 = 256 << 20;

pub struct Reader(Lines<BufReader<Take<ReadHalf<Stream>>>>);
pub struct Writer(WriteHalf<Stream>);

pub fn split(stream: Stream) -> (Reader, Writer) {
    let (receiver, sender) = tokio::io::split(stream);
    (Reader(BufReader::new(receiver.take(LONGEST_MESSAGE)).lines()), Writer(sender))
}

impl Reader {
    /// `None` once the other side has gone. Safe to cancel.
    pub async fn read<T: DeserializeOwned>(&mut self) -> Option<Result<T>> {
        let line = self.0.next_line().await.ok()??;
        if line.len() as u64 >= LONGEST_MESSAGE {
            return Some(Err(anyhow::anyhow!("A message can have at most {} MB.", LONGEST_MESSAGE >> 20)));
        }
        self.0.get_mut().get_mut().set_limit(LONGEST_MESSAGE);

        // The parser's own message could quote a secret.
        Some(serde_json::from_str(&line).map_err(|_| anyhow::anyhow!(MISUNDERSTOOD)))
    }
}

impl Writer {
    pub async fn write(&mut self, message: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        Ok(self.0.write_all(&line).await?)
    }
}
