//! Sent messages. They are drawn from the ledger, so loading these pages is a true re-read.

use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

use super::APP;
use super::layout::{Section, avatar, frame, no_such_member};
use super::members::Member;
use crate::truth::Write;
use crate::world::World;

pub async fn all(State(world): State<World>) -> Markup {
    let messages = world.lock().ledger.standing(APP);
    frame(&world, Section::Sent, "Sent", &html! { h1 { "Sent" } (list(&messages)) })
}

pub async fn thread(State(world): State<World>, Path(id): Path<String>) -> Response {
    let Some(member) = Member::with_id(&id) else { return no_such_member(&world) };
    let mut messages = world.lock().ledger.standing(APP);
    messages.retain(|message| message.record_id == id);
    frame(&world, Section::Sent, &member.name, &html! { h1 { (member.name) } (list(&messages)) })
        .into_response()
}

fn list(messages: &[Write]) -> Markup {
    html! {
        @if messages.is_empty() {
            section.panel.notice {
                h2 { "No messages yet" }
                p.muted { "Messages you send will appear here." }
            }
        } @else {
            ul.panel aria-label="Sent messages" {
                @for message in messages.iter().rev() {
                    @if let Some(member) = Member::with_id(&message.record_id) { (entry(member, message)) }
                }
            }
        }
    }
}

fn entry(member: &Member, message: &Write) -> Markup {
    html! {
        li.card.sent data-member-id=(member.id) {
            (avatar(member))
            div.details {
                h3 { a.name href={ "/network/sent/" (member.id) } { (member.name) } }
                p.company { (member.company) }
                @if let Some(subject) = message.values.get("subject") { p.subject { (subject) } }
                @if let Some(body) = message.values.get("body") { p.bubble { (body) } }
            }
        }
    }
}
