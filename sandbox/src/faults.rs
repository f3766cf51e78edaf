//! What the server does with a valid submission when it is made to misbehave.

use axum::http::StatusCode;

use crate::switches::Switch;
use crate::truth::Write;
use crate::world::WorldState;

const WRITES_PER_SESSION: usize = 3;

/// What the browser is told, which need not be what happened.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Accepted,
    /// A validation error, to be sent with status 200.
    Invalid,
    SignedOut,
    Failed(StatusCode),
}

/// Stores an app's main write, or fails to. `main_field` is the value that a partial store cuts.
pub fn submit(state: &mut WorldState, mut write: Write, main_field: &str) -> Reply {
    let on = state.switches.clone();
    state.trial.submissions += 1;

    if on.has(Switch::SessionExpiresOnSubmit) && state.trial.submissions == WRITES_PER_SESSION + 1 {
        state.sessions.clear();
        return Reply::SignedOut;
    }
    if on.has(Switch::ValidationError) {
        return Reply::Invalid;
    }
    if on.has(Switch::BannerDespite409) {
        return Reply::Failed(StatusCode::CONFLICT);
    }
    if on.has(Switch::BannerDespite500) {
        return Reply::Failed(StatusCode::INTERNAL_SERVER_ERROR);
    }

    if on.has(Switch::StoresPart)
        && let Some(value) = write.values.get_mut(main_field)
    {
        *value = value.chars().take(value.chars().count() / 2).collect();
    }
    if !on.has(Switch::StoresNothing) {
        if on.has(Switch::StoresTwice) {
            state.ledger.store(write.clone());
        }
        state.ledger.store(write);
    }

    if on.has(Switch::SessionExpires) && state.trial.submissions == WRITES_PER_SESSION {
        state.sessions.clear();
    }
    // Not a closed socket: Chrome silently resends a request when a kept-alive connection drops.
    if on.has(Switch::ReplyLost) { Reply::Failed(StatusCode::GATEWAY_TIMEOUT) } else { Reply::Accepted }
}
