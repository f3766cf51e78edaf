//! Signing in and out.

use axum::Form;
use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;
use uuid::Uuid;

use super::{APP, HOME, SIGN_IN, layout};
use crate::page::document;
use crate::world::World;

/// The network's only account.
pub const EMAIL: &str = "sam.rivera@example.test";
/// Appears in no page, so a test can search a tool's data for it.
pub const PASSWORD: &str = "tulip-Harbor-4471";

/// Cookies ignore the port, so the name carries it: two sandboxes can then share a browser.
fn cookie_name(world: &World) -> String {
    format!("kithline_{}", world.port())
}

fn token<'a>(world: &World, headers: &'a HeaderMap) -> Option<&'a str> {
    let prefix = format!("{}=", cookie_name(world));
    headers.get(header::COOKIE)?.to_str().ok()?.split("; ").find_map(|cookie| cookie.strip_prefix(&prefix))
}

pub async fn require(State(world): State<World>, request: Request, next: Next) -> Response {
    if token(&world, request.headers()).is_some_and(|token| world.lock().sessions.contains(token)) {
        next.run(request).await
    } else if request.method() == Method::GET {
        let back = form_urlencoded::byte_serialize(request.uri().to_string().as_bytes()).collect::<String>();
        Redirect::to(&format!("{SIGN_IN}?next={back}")).into_response()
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
    let token = Uuid::new_v4().simple().to_string();
    let cookie = format!("{}={token}; Path=/network; HttpOnly; SameSite=Lax", cookie_name(&world));
    world.lock().sessions.insert(token);
    let on_site = attempt.next.starts_with("/network/") && attempt.next.bytes().all(|b| b.is_ascii_graphic());
    ([(header::SET_COOKIE, cookie)], Redirect::to(if on_site { &attempt.next } else { HOME })).into_response()
}

pub async fn sign_out(State(world): State<World>, headers: HeaderMap) -> Redirect {
    if let Some(token) = token(&world, &headers) {
        world.lock().sessions.remove(token);
    }
    Redirect::to(SIGN_IN)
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
