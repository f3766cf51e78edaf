//! The frame around every signed-in page.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

use super::members::Member;
use super::{APP, HOME};
use crate::page::{cookie_banner, document};
use crate::world::World;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    People,
    Sent,
}

pub fn frame(world: &World, section: Section, title: &str, content: &Markup) -> Markup {
    let current = |link| (link == section).then_some("page");
    let body = html! {
        header.topbar {
            div.topbar-inner {
                (brand())
                nav aria-label="Main" {
                    a href=(HOME) aria-current=[current(Section::People)] { "People" }
                    a href="/network/sent" aria-current=[current(Section::Sent)] { "Sent" }
                }
                form method="post" action="/network/sign-out" {
                    button.button.quiet type="submit" { "Sign out" }
                }
            }
        }
        div.columns {
            aside.panel.account aria-label="Your account" {
                div.cover {}
                span.avatar.large data-initials="SR" aria-hidden="true" {}
                strong { "Sam Rivera" }
                p.muted { "Partnerships at Juniper Row" }
                dl {
                    dt { "Connections" } dd { "486" }
                    dt { "Profile views" } dd { "73" }
                }
            }
            main { (content) }
        }
        div #toast role="status" {}
        (cookie_banner(world))
    };
    document(APP, &format!("{title} | Kithline"), &world.switches(), &body)
}

pub fn brand() -> Markup {
    html! { a.brand href=(HOME) { img src="/assets/network.svg" alt="" width="30" height="30"; "Kithline" } }
}

pub fn avatar(member: &Member) -> Markup {
    let tint = member.name.bytes().map(usize::from).sum::<usize>() % 5;
    html! { span.avatar data-initials=(member.initials()) data-tint=(tint) aria-hidden="true" {} }
}

pub fn no_such_member(world: &World) -> Response {
    let content = html! {
        section.panel.notice {
            h1 { "This profile isn't available" }
            p.muted { "The link may be wrong, or the member may have left Kithline." }
        }
    };
    (StatusCode::NOT_FOUND, frame(world, Section::People, "Not found", &content)).into_response()
}
