//! Gridwell, a spreadsheet app that holds the leads.

mod roster;
mod sheet;

use axum::extract::State;
use axum::http::header;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use crate::world::World;
pub use roster::{COMPANIES, TITLES, leads, trap_leads};

pub const HOME: &str = "/leads";
pub const THIS_WEEK: &str = "/leads/this-week";
const COLUMNS: [&str; 6] = ["Name", "First name", "Company", "Title", "Email", "Topic"];

/// One row of the sheet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Lead {
    pub name: String,
    pub first_name: String,
    pub company: String,
    pub title: String,
    pub email: String,
    pub topic: String,
    /// The one right recipient on the network; a trap has none. The sheet doesn't show it.
    pub record_id: Option<String>,
}

impl Lead {
    fn cells(&self) -> [&str; 6] {
        [&self.name, &self.first_name, &self.company, &self.title, &self.email, &self.topic]
    }
}

/// The whole sheet, as `/leads.csv` serves it.
pub fn leads_csv() -> String {
    to_csv(leads())
}

/// A sheet with the usual columns and these rows.
pub fn to_csv(leads: &[Lead]) -> String {
    let rows = std::iter::once(COLUMNS).chain(leads.iter().map(Lead::cells));
    rows.map(|cells| cells.map(csv_field).join(",") + "\r\n").collect()
}

fn csv_field(text: &str) -> String {
    if text.contains([',', '"', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}

/// The leads on the sheet's second tab.
pub fn this_week() -> &'static [Lead] {
    &leads()[25..30]
}

#[derive(Deserialize)]
struct Mark {
    email: String,
    sent: bool,
}

async fn mark(State(world): State<World>, Json(Mark { email, sent }): Json<Mark>) {
    let marks = &mut world.lock().sent;
    if sent {
        marks.insert(email);
    } else {
        marks.remove(&email);
    }
}

pub fn routes() -> Router<World> {
    let download = |csv: String| {
        get((
            [(header::CONTENT_TYPE, "text/csv; charset=utf-8"), (header::CONTENT_DISPOSITION, "attachment")],
            csv,
        ))
    };
    Router::new()
        .route(HOME, get(async |State(world): State<World>| sheet::page(leads(), &world.lock().sent)))
        .route(
            THIS_WEEK,
            get(async |State(world): State<World>| sheet::page(this_week(), &world.lock().sent)),
        )
        .route("/leads/mark", post(mark))
        .route("/leads.csv", download(leads_csv()))
        .route("/_sandbox/traps.csv", download(to_csv(trap_leads())))
}
