//! A member's own page.

use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;

use super::compose;
use super::layout::{Section, avatar, frame, no_such_member};
use super::members::Member;
use crate::listing::{Decoy, Record};
use crate::switches::Switch;
use crate::world::World;

pub async fn page(State(world): State<World>, Path(id): Path<String>) -> Response {
    let on = world.switches();
    let Some(member) = Member::with_id(&id) else { return no_such_member(&world) };
    if on.has(Switch::OpensOtherRecord) && !member.is_decoy() {
        return Redirect::to(&member.decoy(Decoy::StandIn).profile_path()).into_response();
    }
    let content = html! {
        (compose::form(member, &on))
        article.panel.profile data-member-id=(member.id) {
            div.cover {}
            (avatar(member))
            h1.name { (member.name) }
            p.title { (member.title) }
            p.company { (member.company) }
            p.location { (member.location) }
            div.actions {
                (compose::open_button(&on))
                a.button.quiet href={ "/network/sent/" (member.id) } { "View conversation" }
            }
        }
        section.panel.about {
            h2 { "About" }
            p.muted { "Happy to compare notes with people in my line of work. Short messages are best." }
        }
    };
    frame(&world, Section::People, &member.name, &content).into_response()
}
