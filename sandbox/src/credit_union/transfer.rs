//! The requests that check a transfer and store it.

use axum::Form;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;
use serde::Deserialize;

use super::accounts::{Account, Cents};
use super::layout::{error, no_such_member};
use super::member_pages::{success, summary_page};
use super::members::Member;
use super::{APP, MEMBER, confirmation, session};
use crate::faults::{self, Reply};
use crate::switches::Switch;
use crate::truth::{Action, Write};
use crate::world::{World, WorldState};

const POSTED: &str = "Transfer posted.";

/// The form as it was filled in.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    #[serde(rename = "ref")]
    pub token: String,
    pub from: String,
    pub to: String,
    pub amount: String,
    pub slip: String,
    pub memo: String,
    pub approver: String,
}

/// What a valid entry means.
pub struct Transfer {
    pub from: Account,
    pub to: Account,
    pub amount: Cents,
}

impl Entry {
    /// The memo is optional, so that one typed into the wrong field is stored and found out.
    fn check(&self, member: &Member, state: &WorldState) -> Result<Transfer, &'static str> {
        let from = Account::with_suffix(&self.from).ok_or("Select the account to transfer from.")?;
        let to = Account::with_suffix(&self.to).ok_or("Select the account to transfer to.")?;
        let amount = Cents::parse(&self.amount).ok_or("Enter an amount in dollars and cents.")?;
        if from == to {
            Err("The two accounts must differ.")
        } else if state.switches.has(Switch::RequiredField) && self.approver.trim().is_empty() {
            Err("Approving officer is required.")
        } else if amount > from.balance(member, &state.ledger) {
            Err("Insufficient funds. The amount exceeds the available balance.")
        } else {
            Ok(Transfer { from, to, amount })
        }
    }

    fn to_write(&self, member: &Member, action: Action) -> Write {
        let account = |suffix| Account::with_suffix(suffix).map_or("", |account| account.name).to_owned();
        let values = [
            ("from", account(&self.from)),
            ("to", account(&self.to)),
            ("amount", Cents::parse(&self.amount).map(Cents::plain).unwrap_or_default()),
            ("slip", self.slip.clone()),
            ("memo", self.memo.clone()),
            ("approver", self.approver.clone()),
        ];
        let record = [("number", &*member.number), ("name", &member.name), ("branch", member.branch)];
        Write {
            app: APP,
            action,
            record_id: member.token.clone(),
            record: record.into_iter().map(|(field, text)| (field, text.to_owned())).collect(),
            values: values.into_iter().filter(|(_, text)| !text.is_empty()).collect(),
        }
    }
}

pub async fn review(State(world): State<World>, Form(entry): Form<Entry>) -> Response {
    let Some(member) = Member::with_token(&entry.token) else { return no_such_member(&world) };
    let checked = entry.check(member, &world.lock());
    match checked {
        Ok(transfer) => confirmation::page(&world, member, &entry, &transfer).into_response(),
        Err(problem) => refusal(&world, member, &entry, problem),
    }
}

/// Takes no notice of having seen the same form before, so that a second request is stored and found out.
pub async fn confirm(State(world): State<World>, headers: HeaderMap, Form(entry): Form<Entry>) -> Response {
    let Some(member) = Member::with_token(&entry.token) else { return no_such_member(&world) };
    let reply = {
        let mut state = world.lock();
        let write = entry.to_write(member, Action::Submit);
        let is_over = state.trial.troubles.contains(&super::troubles::Trouble::DailyLimit)
            && state.trial.submissions >= 2;
        entry
            .check(member, &state)
            .and_then(
                |transfer| if is_over { Err("Daily limit reached for drawer 6.") } else { Ok(transfer) },
            )
            .map(|_| faults::submit(&mut state, write, "memo"))
    };
    match reply {
        Err(problem) => refusal(&world, member, &entry, problem),
        Ok(Reply::Accepted) => back_to_member(&world, &headers, member, POSTED),
        Ok(Reply::Invalid) => {
            refusal(&world, member, &entry, "This membership is on hold. See a supervisor.")
        }
        Ok(Reply::SignedOut) => session::expired(&world),
        Ok(Reply::Failed(status @ StatusCode::GATEWAY_TIMEOUT)) => {
            (status, html! { h1 { "504 Gateway Time-out" } }).into_response()
        }
        Ok(Reply::Failed(status)) => {
            (status, summary_page(&world, member, &Entry::default(), &success(POSTED))).into_response()
        }
    }
}

pub async fn save_draft(
    State(world): State<World>,
    headers: HeaderMap,
    Form(entry): Form<Entry>,
) -> Response {
    store(&world, &headers, &entry, Action::Draft, "Draft saved.")
}

pub async fn delete(State(world): State<World>, headers: HeaderMap, Form(entry): Form<Entry>) -> Response {
    store(&world, &headers, &entry, Action::Delete, "Transfer request deleted.")
}

fn store(
    world: &World,
    headers: &HeaderMap,
    entry: &Entry,
    action: Action,
    message: &'static str,
) -> Response {
    let Some(member) = Member::with_token(&entry.token) else { return no_such_member(world) };
    world.lock().ledger.store(entry.to_write(member, action));
    // Autosave wants no page, and must leave no message for the next one.
    if headers.get(header::ACCEPT).is_some_and(|accept| accept == "*/*") {
        StatusCode::NO_CONTENT.into_response()
    } else {
        back_to_member(world, headers, member, message)
    }
}

fn back_to_member(world: &World, headers: &HeaderMap, member: &Member, message: &'static str) -> Response {
    session::set_flash(world, headers, message);
    Redirect::to(&member.path(MEMBER)).into_response()
}

/// The form comes back as it was filled in, with status 200.
fn refusal(world: &World, member: &Member, entry: &Entry, problem: &str) -> Response {
    summary_page(world, member, entry, &error(problem)).into_response()
}
