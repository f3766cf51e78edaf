//! Native messaging: JSON in frames that begin with their length.

use std::io::{Read, Write};
use std::sync::mpsc;
use std::thread::JoinHandle;

use mimic_shared::protocol::{FromHost, ToHost};
use mimic_shared::text::clip;
use native_messaging::host::{
    MAX_FROM_BROWSER, MAX_TO_BROWSER, NmError, decode_message_opt, encode_message, send_frame, send_json,
};
use serde::Deserialize;

/// Quoting JSON as a string at most doubles it, so a chunk of this size fits in a frame.
const CHUNK_BYTES: usize = MAX_TO_BROWSER / 2 - 64;

/// A frame that is no message, by who is left waiting on it.
#[derive(Debug, PartialEq, Eq)]
pub enum Unreadable {
    Call(u32),
    Reply(u32),
    Other,
}

/// The extension's messages, until it closes the stream or the framing breaks.
pub fn read(mut input: impl Read) -> impl Iterator<Item = Result<ToHost, Unreadable>> {
    std::iter::from_fn(move || {
        let frame = decode_message_opt(&mut input, MAX_FROM_BROWSER);
        Some(parse(
            &frame.inspect_err(|error| tracing::error!("Can't read from the browser: {error}")).ok()??,
        ))
    })
}

fn parse(frame: &str) -> Result<ToHost, Unreadable> {
    #[derive(Deserialize)]
    struct Envelope {
        r#type: String,
        id: u32,
    }
    serde_json::from_str(frame).map_err(|error| {
        tracing::warn!(
            "Can't understand a message from the extension: {}",
            clip(error.to_string().split(['"']).next().unwrap_or_default(), 200)
        );
        match serde_json::from_str::<Envelope>(frame) {
            Ok(Envelope { r#type, id }) if r#type == "reply" || r#type == "failed" => Unreadable::Reply(id),
            Ok(Envelope { id, .. }) => Unreadable::Call(id),
            Err(_) => Unreadable::Other,
        }
    })
}

/// Writes one message, in chunks if one frame can't hold it.
pub fn write(output: &mut impl Write, message: &FromHost) -> Result<(), NmError> {
    match encode_message(message) {
        Err(NmError::OutgoingTooLarge { .. }) => {}
        frame => return send_frame(output, &frame?),
    }
    let json = serde_json::to_string(message).map_err(NmError::SerializeJson)?;
    let mut rest = json.as_str();
    while !rest.is_empty() {
        let end = (0..=CHUNK_BYTES).rfind(|&end| rest.is_char_boundary(end)).unwrap_or(rest.len());
        let (text, later) = rest.split_at(end);
        send_json(output, &FromHost::Chunk { text: text.to_owned(), last: later.is_empty() })?;
        rest = later;
    }
    Ok(())
}

/// The one thread that writes frames, so that the chunks of two messages never mix.
pub struct Writer {
    outbox: Outbox,
    thread: JoinHandle<()>,
}

/// Queues messages for the [`Writer`].
#[derive(Clone)]
pub struct Outbox(mpsc::Sender<Option<FromHost>>);

impl Writer {
    pub fn spawn(mut output: impl Write + Send + 'static) -> Self {
        let (sender, queue) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            while let Ok(Some(message)) = queue.recv() {
                if let Err(error) = write(&mut output, &message) {
                    tracing::debug!("Can't write to the browser: {error}");
                }
            }
        });
        Self { outbox: Outbox(sender), thread }
    }

    pub fn outbox(&self) -> Outbox {
        self.outbox.clone()
    }

    /// Waits until everything queued so far has been written.
    pub fn finish(self) {
        let _ = self.outbox.0.send(None);
        let _ = self.thread.join();
    }
}

impl Outbox {
    pub fn send(&self, message: FromHost) {
        // Once the writer has finished there is nobody left to tell.
        let _ = self.0.send(Some(message));
    }
}
