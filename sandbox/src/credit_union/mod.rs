//! Tallyhouse, a credit union's back office: find a member, move money between their accounts, confirm.
//!
//! It is the network's opposite: every step is a form and a page load, reads are sent by POST, and no id,
//! class or URL says anything about the record.

mod accounts;
mod confirmation;
mod jobs;
mod layout;
mod member_pages;
mod members;
mod search;
mod session;
mod transfer;
mod transfer_form;
pub mod troubles;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::response::Redirect;
use axum::routing::{get, post};

use crate::world::World;
pub use jobs::{jobs, traps};

const APP: &str = "credit-union";
const HOME: &str = "/credit-union/search";
const SIGN_IN: &str = "/credit-union/sign-in";
const SIGN_OUT: &str = "/credit-union/sign-out";
const MEMBER: &str = "/credit-union/member";
const HISTORY: &str = "/credit-union/history";
const REVIEW: &str = "/credit-union/transfer/review";
const CONFIRM: &str = "/credit-union/transfer/confirm";
const DRAFT: &str = "/credit-union/transfer/draft";
const DELETE: &str = "/credit-union/transfer/delete";

pub fn routes(world: &World) -> Router<World> {
    Router::new()
        .route(HOME, get(search::blank).post(search::page))
        .route(MEMBER, get(member_pages::summary))
        .route(HISTORY, get(member_pages::history))
        .route(REVIEW, post(transfer::review))
        .route(CONFIRM, post(transfer::confirm))
        .route(DRAFT, post(transfer::save_draft))
        .route(DELETE, post(transfer::delete))
        .route(troubles::SUPERVISOR, get(troubles::supervisor))
        .route(troubles::VERIFY, post(troubles::verify))
        .route_layer(from_fn_with_state(world.clone(), troubles::make))
        .route_layer(from_fn_with_state(world.clone(), session::require))
        .route("/credit-union", get(async || Redirect::to(HOME)))
        .route("/credit-union/", get(async || Redirect::to(HOME)))
        .route(SIGN_IN, get(session::form).post(session::sign_in))
        .route(SIGN_OUT, post(session::sign_out))
}
