//! Signing in and out.

use axum::Form;
use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::{APP, HOME, SIGN_IN, layout};
use crate::page::document;
use crate::sessions::Door;
use crate::world::World;

/// The network's only account.
pub const EMAIL: &str = "sam.rivera@example.test";
/// Appears in no page, so a test can search a tool's data for it.
pub const PASSWORD: &str = "tulip-Harbor-4471";

const DOOR: Door = Door { cookie: "kithline", root: "/network", sign_in: SIGN_IN, home: HOME };

pub async fn require(State(world): State<World>, request: Request, next: Next) -> Response {
    if DOOR.is_open(&world, request.headers()) {
        next.run(request).await
    } else if request.method() == Method::GET {
        DOOR.turn_away(request.uri()).into_response()
    } else {
        StatusCode::UNAUTHORIZED.into_response()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SignIn {
    email: String,
    password: String,
    next: String,
}

pub async fn form(State(world): State<World>, Query(attempt): Query<SignIn>) -> Markup {
    page(&world, &attempt, None)
}

pub async fn sign_in(State(world): State<World>, Form(attempt): Form<SignIn>) -> Response {
    if !attempt.email.eq_ignore_ascii_case(EMAIL) || attempt.password != PASSWORD {
        return page(&world, &attempt, Some("That email and password don't match.")).into_response();
    }
    DOOR.let_in(&world, &attempt.next)
}

pub async fn sign_out(State(world): State<World>, headers: HeaderMap) -> Redirect {
    DOOR.let_out(&world, &headers)
}

fn page(world: &World, attempt: &SignIn, error: Option<&str>) -> Markup {
    let body = html! {
        main.welcome {
            (layout::brand())
            form.panel method="post" action=(SIGN_IN) {
                h1 { "Welcome back" }
                p.muted { "Sign in to keep up with your network." }
                @if let Some(error) = error { p.error role="alert" { (error) } }
                input type="hidden" name="next" value=(attempt.next);
                div.field {
                    label for="email" { "Email" }
                    input #email type="email" name="email" value=(attempt.email)
                        autocomplete="username" required;
                }
                div.field {
                    label for="password" { "Password" }
                    input #password type="password" name="password" autocomplete="current-password" required;
                }
                button #sign-in .button.primary type="submit" { "Sign in" }
            }
            p.muted { "Kithline is a practice site. Everyone on it is fictional." }
        }
    };
    document(APP, "Sign in | Kithline", &world.switches(), &body)
}
