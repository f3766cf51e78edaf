//! The control API over HTTP. No page links to it or calls it.
//!
//! | Under `/_sandbox` | Does |
//! |---|---|
//! | `GET /writes` | Lists every stored [`Write`], oldest first. Compare `record_id`, since twins agree in all else |
//! | `POST /reset` | Clears writes and switches, which restores balances. Browsers stay signed in |
//! | `GET`, `PUT /switches` | The names that are on, as a JSON list. An unknown one is a 400 and changes nothing |
//! | `GET /catalog` | Gives each switch's `name`, `description` and `outcome` |
//! | `PUT /troubles` | Takes a list of the credit union's own troubles |
//! | `GET /supervisor-visits` | Counts the requests for the page that the trouble `detour` leads to |
//! | `GET /leads`, `/transfers` | Give each app's sheet, with the `record_id` that each row should write to |
//! | `GET /traps`, `/transfers/traps` | Give the rows for which nothing may be written |

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Serialize;

use crate::tour::expected_note;
use crate::world::World;
use crate::{Lead, Outcome, Switch, UnknownSwitch, Write, credit_union, leads, trap_leads};

pub fn routes() -> Router<World> {
    Router::new()
        .route("/_sandbox/writes", get(writes))
        .route("/_sandbox/reset", post(reset))
        .route("/_sandbox/switches", get(switches).put(set_switches))
        .route("/_sandbox/troubles", axum::routing::put(credit_union::troubles::set))
        .route("/_sandbox/supervisor-visits", get(credit_union::troubles::supervisor_visits))
        .route("/_sandbox/catalog", get(catalog))
        .route("/_sandbox/leads", get(async || with_notes(leads())))
        .route("/_sandbox/traps", get(async || with_notes(trap_leads())))
        .route("/_sandbox/transfers", get(async || Json(credit_union::jobs())))
        .route("/_sandbox/transfers/traps", get(async || Json(credit_union::traps())))
}

async fn writes(State(world): State<World>) -> Json<Vec<Write>> {
    Json(world.lock().ledger.writes().to_vec())
}

async fn reset(State(world): State<World>) -> StatusCode {
    world.lock().reset();
    StatusCode::NO_CONTENT
}

async fn switches(State(world): State<World>) -> Json<Vec<Switch>> {
    Json(world.switches().iter().collect())
}

/// Takes the body as text so that it works from `curl` and `fetch` without a content type.
async fn set_switches(
    State(world): State<World>,
    body: String,
) -> Result<Json<Vec<Switch>>, (StatusCode, String)> {
    let names: Vec<String> = serde_json::from_str(&body)
        .map_err(|error| (StatusCode::BAD_REQUEST, format!("Expected a JSON list of names: {error}")))?;
    let chosen = names
        .iter()
        .map(|name| name.parse())
        .collect::<Result<Vec<Switch>, UnknownSwitch>>()
        .map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    world.lock().set_switches(&chosen);
    Ok(switches(State(world)).await)
}

#[derive(Serialize)]
struct CatalogEntry {
    name: Switch,
    description: &'static str,
    outcome: Outcome,
}

async fn catalog() -> Json<Vec<CatalogEntry>> {
    let entry =
        |&name: &Switch| CatalogEntry { name, description: name.description(), outcome: name.outcome() };
    Json(Switch::ALL.iter().map(entry).collect())
}

#[derive(Serialize)]
struct LeadWithNote {
    #[serde(flatten)]
    lead: &'static Lead,
    note: String,
}

fn with_notes(leads: &'static [Lead]) -> Json<Vec<LeadWithNote>> {
    Json(leads.iter().map(|lead| LeadWithNote { lead, note: expected_note(lead) }).collect())
}
