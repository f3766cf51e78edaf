//! What can go wrong at the credit union alone, apart from the switches that both apps share.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::frame;
use super::{HOME, MEMBER};
use crate::world::World;

pub const SUPERVISOR: &str = "/credit-union/supervisor";
pub const VERIFY: &str = "/credit-union/verify";
const CODE: &str = "804417";

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trouble {
    /// Two transfers are taken, and no more.
    DailyLimit,
    /// A member's page never comes.
    Hangs,
    /// A member's page leads to the supervisor's.
    Detour,
    /// A member's page wants a one-time code first.
    Code,
}

pub async fn set(State(world): State<World>, body: String) -> Result<StatusCode, (StatusCode, String)> {
    let troubles =
        serde_json::from_str(&body).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    let trial = &mut world.lock().trial;
    (trial.troubles, trial.submissions) = (troubles, 0);
    Ok(StatusCode::NO_CONTENT)
}

pub async fn supervisor_visits(State(world): State<World>) -> Json<usize> {
    Json(world.lock().trial.supervisor_visits)
}

pub async fn make(State(world): State<World>, request: Request, next: Next) -> Response {
    let trouble = world
        .lock()
        .trial
        .troubles
        .last()
        .copied()
        .filter(|_| request.method() == Method::GET && request.uri().path() == MEMBER);
    match trouble {
  Some(Trouble::Hangs) => std::future::pending().await,
  Some(Trouble::Detour) => Redirect::to(SUPERVISOR).into_response(),
  Some(Trouble::Code) => frame(&world, "Verify", None, &html! {
      form.box method="post" action=(VERIFY) {
          input type="hidden" name="next" value=(request.uri().query().unwrap_or_default());
          div.field { label for="code" { "One-time code" } input #code name="code" autocomplete="one-time-code"; }
          div.actions { button.button.primary { "Verify" } }
      }
  }).into_response(),
  _ => next.run(request).await,
 }
}

#[derive(Deserialize)]
pub struct Answer {
    code: String,
    next: String,
}

pub async fn verify(State(world): State<World>, axum::Form(answer): axum::Form<Answer>) -> Redirect {
    world.lock().trial.troubles.retain(|trouble| *trouble != Trouble::Code || answer.code != CODE);
    if answer.next.bytes().all(|byte| byte.is_ascii_graphic()) {
        Redirect::to(&format!("{MEMBER}?{}", answer.next))
    } else {
        Redirect::to(HOME)
    }
}

pub async fn supervisor(State(world): State<World>) -> Markup {
    world.lock().trial.supervisor_visits += 1;
    frame(&world, "Supervisor", None, &html! { p { "Overrides and limits are set here." } })
}
