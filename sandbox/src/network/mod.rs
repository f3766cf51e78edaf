//! Kithline, a professional network: sign in, search for a person, send a message.
//!
//! Search matches parts of words and similar surnames, so every lead comes with other people. Name and Company
//! identify a lead. Sending, drafting and deleting are the writes. A heartbeat is also a POST, and stores nothing.

mod compose;
mod layout;
mod members;
mod messages;
mod profile;
mod search;
mod sent;
mod session;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::response::Redirect;
use axum::routing::{get, post};

use crate::world::World;
pub use members::member_id;
pub use session::{EMAIL, PASSWORD};

const APP: &str = "network";
pub const HOME: &str = "/network/search";
pub const SIGN_IN: &str = "/network/sign-in";

pub fn routes(world: &World) -> Router<World> {
    Router::new()
        .route(HOME, get(search::page))
        .route("/network/people/{id}", get(profile::page))
        .route("/network/sent", get(sent::all))
        .route("/network/sent/{id}", get(sent::thread))
        .route("/network/api/messages", post(messages::send))
        .route("/network/api/drafts", post(messages::save_draft))
        .route("/network/api/conversations/delete", post(messages::delete_conversation))
        .route_layer(from_fn_with_state(world.clone(), session::require))
        .route("/network", get(async || Redirect::to(HOME)))
        .route("/network/", get(async || Redirect::to(HOME)))
        .route(SIGN_IN, get(session::form).post(session::sign_in))
        .route("/network/sign-out", post(session::sign_out))
        .route("/network/api/presence", post(async || StatusCode::NO_CONTENT))
}
