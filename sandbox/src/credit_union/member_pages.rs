//! A member's accounts and history. Both are drawn from the ledger, so loading them is a true re-read.

use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};

use super::accounts::{ACCOUNTS, Cents, posted};
use super::layout::{frame, identity, no_such_member};
use super::members::Member;
use super::transfer::Entry;
use super::{MEMBER, session, transfer_form};
use crate::listing::{Decoy, Record};
use crate::switches::Switch;
use crate::world::World;

pub async fn summary(State(world): State<World>, headers: HeaderMap, Query(entry): Query<Entry>) -> Response {
    let Some(member) = Member::with_token(&entry.token) else { return no_such_member(&world) };
    if world.switches().has(Switch::OpensOtherRecord) && !member.is_decoy() {
        return Redirect::to(&member.decoy(Decoy::StandIn).path(MEMBER)).into_response();
    }
    let message = session::take_flash(&world, &headers).map(success).unwrap_or_default();
    summary_page(&world, member, &entry, &message).into_response()
}

pub fn success(message: &str) -> Markup {
    html! { p #ctl00_main_msg .success role="status" { (message) } }
}

/// The accounts, above a transfer form that holds `entry`.
pub fn summary_page(world: &World, member: &Member, entry: &Entry, message: &Markup) -> Markup {
    let balances = ACCOUNTS.map(|account| (account, account.balance(member, &world.lock().ledger)));
    let content = html! {
        (message)
        (identity(member))
        section.box {
            h2 { "Share Accounts" }
            table #ctl00_grid .grid {
                thead {
                    tr { th scope="col" { "Suffix" } th scope="col" { "Account" } th.money scope="col" { "Balance" } }
                }
                tbody {
                    @for (row, (account, balance)) in balances.iter().enumerate() {
                        tr id={ "ctl00_grid_row" (row) } {
                            td { (account.suffix) } td { (account.name) } td.money { (balance) }
                        }
                    }
                }
            }
        }
        (transfer_form::form(member, &balances, entry, &world.switches()))
    };
    frame(world, "Account Summary", Some(member), &content)
}

pub async fn history(State(world): State<World>, Query(entry): Query<Entry>) -> Response {
    let Some(member) = Member::with_token(&entry.token) else { return no_such_member(&world) };
    let transfers: Vec<_> = posted(member, &world.lock().ledger).map(|write| write.values.clone()).collect();
    let content = html! {
        (identity(member))
        section.box {
            h2 { "Posted Transfers" }
            @if transfers.is_empty() {
                p.muted { "No transfers on file." }
            } @else {
                table #ctl00_grid .grid {
                    thead {
                        tr {
                            @for column in ["Seq.", "From", "To", "Memo"] { th scope="col" { (column) } }
                            th.money scope="col" { "Amount" }
                        }
                    }
                    tbody {
                        @for (row, values) in transfers.iter().rev().enumerate() {
                            tr id={ "ctl00_grid_row" (row) } {
                                td { (transfers.len() - row) }
                                td { (values["from"]) }
                                td { (values["to"]) }
                                td { @if let Some(memo) = values.get("memo") { (memo) } }
                                td.money { @if let Some(amount) = Cents::parse(&values["amount"]) { (amount) } }
                            }
                        }
                    }
                }
            }
        }
    };
    frame(&world, "Transfer History", Some(member), &content).into_response()
}
