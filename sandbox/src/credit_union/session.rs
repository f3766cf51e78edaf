//! Signing in and out, and the message that a session carries across a redirect.

use axum::Form;
use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{error, shell};
use super::{HOME, MEMBER, SIGN_IN};
use crate::sessions::Door;
use crate::world::World;

const OPERATOR: &str = "srivera";
const PASSWORD: &str = "maple-Ledger-9026";
const DOOR: Door = Door { cookie: "tallyhouse", root: "/credit-union", sign_in: SIGN_IN, home: HOME };

pub async fn require(State(world): State<World>, request: Request, next: Next) -> Response {
    // A session that expires after a write lasts until that write's answer has been shown.
    let owed_an_answer = request.uri().path() == MEMBER
        && (DOOR.token(&world, request.headers()))
            .is_some_and(|token| world.lock().trial.flashes.contains_key(token));
    if owed_an_answer || DOOR.is_open(&world, request.headers()) {
        next.run(request).await
    } else if request.method() == Method::GET {
        DOOR.turn_away(request.uri()).into_response()
    } else {
        expired(&world)
    }
}

pub fn expired(world: &World) -> Response {
    let page = page(world, &SignIn::default(), Some("Your session has expired."));
    (StatusCode::UNAUTHORIZED, page).into_response()
}

pub fn set_flash(world: &World, headers: &HeaderMap, message: &'static str) {
    if let Some(token) = DOOR.token(world, headers) {
        world.lock().trial.flashes.insert(token.into(), message);
    }
}

pub fn take_flash(world: &World, headers: &HeaderMap) -> Option<&'static str> {
    let token = DOOR.token(world, headers)?;
    world.lock().trial.flashes.remove(token)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SignIn {
    operator: String,
    password: String,
    next: String,
}

pub async fn form(State(world): State<World>, Query(attempt): Query<SignIn>) -> Markup {
    page(&world, &attempt, None)
}

pub async fn sign_in(State(world): State<World>, Form(attempt): Form<SignIn>) -> Response {
    if attempt.operator.eq_ignore_ascii_case(OPERATOR) && attempt.password == PASSWORD {
        DOOR.let_in(&world, &attempt.next)
    } else {
        page(&world, &attempt, Some("Invalid operator ID or password.")).into_response()
    }
}

pub async fn sign_out(State(world): State<World>, headers: HeaderMap) -> Redirect {
    take_flash(&world, &headers);
    DOOR.let_out(&world, &headers)
}

fn page(world: &World, attempt: &SignIn, problem: Option<&str>) -> Markup {
    let body = html! {
        main.gate {
            form.box method="post" action=(SIGN_IN) {
                h2 { "Operator Sign-In" }
                @if let Some(problem) = problem { (error(problem)) }
                input type="hidden" name="next" value=(attempt.next);
                div.field {
                    label for="ctl00_login_txt1" { "Operator ID" }
                    input #ctl00_login_txt1 type="text" name="operator" value=(attempt.operator)
                        autocomplete="username" required;
                }
                div.field {
                    label for="ctl00_login_txt2" { "Password" }
                    input #ctl00_login_txt2 type="password" name="password" autocomplete="current-password"
                        required;
                }
                div.actions { button.button.primary type="submit" { "Sign in" } }
            }
        }
    };
    shell(world, "Sign In", &body)
}
