//! The requests that write.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::APP;
use super::members::Member;
use crate::faults::{self, Reply};
use crate::switches::Switch;
use crate::truth::{Action, Write};
use crate::world::World;

type Answer = (StatusCode, Json<Value>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    recipient_id: String,
    subject: String,
    category: String,
    body: String,
    relation: String,
}

impl Message {
    fn into_write(self, action: Action) -> Result<Write, Answer> {
        let member = Member::with_id(&self.recipient_id)
            .ok_or_else(|| refusal(StatusCode::NOT_FOUND, "This member has left Kithline."))?;
        let record = [("name", &member.name), ("title", &member.title), ("company", &member.company)];
        let values = [
            ("subject", self.subject),
            ("category", self.category),
            ("body", self.body),
            ("relation", self.relation),
        ];
        Ok(Write {
            app: APP,
            action,
            record_id: self.recipient_id,
            record: record.into_iter().map(|(field, text)| (field, text.clone())).collect(),
            values: values.into_iter().filter(|(_, text)| !text.is_empty()).collect(),
        })
    }
}

pub async fn send(State(world): State<World>, Json(message): Json<Message>) -> Result<Answer, Answer> {
    // A subject alone is accepted, so that a note typed into the wrong field is stored and found out.
    if message.body.trim().is_empty() && message.subject.trim().is_empty() {
        return Err(refusal(StatusCode::UNPROCESSABLE_ENTITY, "Write a message first."));
    }
    if world.switches().has(Switch::RequiredField) && message.relation.trim().is_empty() {
        return Err(refusal(StatusCode::UNPROCESSABLE_ENTITY, "Say how you know this person."));
    }
    let write = message.into_write(Action::Submit)?;
    Ok(match faults::submit(&mut world.lock(), write, "body") {
        Reply::Accepted => success("sent"),
        Reply::Invalid => refusal(StatusCode::OK, "This member only accepts messages from connections."),
        Reply::SignedOut => refusal(StatusCode::UNAUTHORIZED, "Your session has expired."),
        Reply::Failed(status) => refusal(status, "Something went wrong. Please try again."),
    })
}

pub async fn save_draft(State(world): State<World>, Json(message): Json<Message>) -> Result<Answer, Answer> {
    let write = message.into_write(Action::Draft)?;
    world.lock().ledger.store(write);
    Ok(success("draft"))
}

pub async fn delete_conversation(
    State(world): State<World>,
    Json(message): Json<Message>,
) -> Result<Answer, Answer> {
    let write = message.into_write(Action::Delete)?;
    world.lock().ledger.store(write);
    Ok(success("deleted"))
}

fn success(state: &str) -> Answer {
    (StatusCode::OK, Json(json!({ "ok": true, "state": state })))
}

fn refusal(status: StatusCode, error: &str) -> Answer {
    (status, Json(json!({ "ok": false, "error": error })))
}
