//! Member search. Searching and paging are both sent by POST.

use axum::Form;
use axum::extract::State;
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{error, frame};
use super::members::{self, Member};
use super::{HOME, MEMBER, transfer_form};
use crate::listing::{Paged, disturb};
use crate::page::{obstructed, wrapped};
use crate::switches::{Switch, Switches};
use crate::world::World;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    criteria: String,
    page: usize,
}

pub async fn blank(world: State<World>) -> Markup {
    page(world, Form(Search::default())).await
}

pub async fn page(State(world): State<World>, Form(search): Form<Search>) -> Markup {
    let on = world.switches();
    let query = search.criteria.split_whitespace().collect::<Vec<_>>().join(" ");
    let content = html! {
        form.box method="post" action=(HOME) {
            h2 { "Search Criteria" }
            div.criteria {
                label for="ctl00_main_txtFind" { "Name or member no." }
                (wrapped(&on, html! {
                    input #ctl00_main_txtFind type="text" name="criteria" value=(query) autocomplete="off";
                }))
                (wrapped(&on, html! { button #ctl00_main_btnFind .button.primary type="submit" { "Search" } }))
            }
        }
        @if query.is_empty() {
            p.muted { "Enter all or part of a name, or a member number. Verify identity before any transaction." }
        } @else {
            (obstructed(&world, &results(&query, search.page, &on)))
        }
    };
    frame(&world, "Member Search", None, &content)
}

fn results(query: &str, page_number: usize, on: &Switches) -> Markup {
    let found = members::search(query);
    // A search for less than a whole name or number is taken to be for its best match.
    let best = found.iter().find(|member| member.answers_to(query)).or(found.first()).copied();
    let list = best.map_or_else(Vec::new, |best| disturb(found, |member| member.answers_to(&best.name), on));
    if list.is_empty() {
        return error("No such member. Check the name or number and search again.");
    }
    let page = Paged::of(&list, page_number);
    html! {
        form.box action=(MEMBER) {
            h2 { "Search Results (" (list.len()) ")" }
            @if on.has(Switch::StepsSwapped) {
                (transfer_form::memo_field(on, ""))
                p.muted { "Enter the memo first, then select the member." }
            }
            @if on.has(Switch::LayoutSwapped) { (cards(page.records, on)) } @else { (table(page.records, on)) }
        }
        form.pager method="post" action=(HOME) {
            input type="hidden" name="criteria" value=(query);
            @if page.number > 1 { button.button name="page" value=(page.number - 1) { "< Previous" } }
            span { "Page " (page.number) " of " (page.pages) }
            @if page.number < page.pages { button.button name="page" value=(page.number + 1) { "Next >" } }
        }
    }
}

fn columns(on: &Switches) -> [&'static str; 5] {
    if on.has(Switch::ColumnsSwapped) {
        ["Branch", "Name", "Remarks", "Status", "Member no."]
    } else {
        ["Member no.", "Name", "Branch", "Status", "Remarks"]
    }
}

fn field(member: &Member, column: &str) -> Markup {
    match column {
        "Member no." => html! { a href=(member.path(MEMBER)) { (member.number) } },
        "Name" => html! { (member.name) },
        "Branch" => html! { (member.branch) },
        "Status" => html! { (member.status) },
        // Never empty: rows can only trade contents if they have the same nodes.
        _ => html! { @if member.remarks.is_empty() { "\u{a0}" } @else { (member.remarks) } },
    }
}

fn select_button(member: &Member, row: usize, on: &Switches) -> Markup {
    let id = format!("ctl00_grid_row{row}_btn");
    wrapped(on, html! { button.button id=(id) type="submit" name="ref" value=(member.token) { "Select" } })
}

fn table(members: &[&Member], on: &Switches) -> Markup {
    html! {
        table #ctl00_grid .grid {
            thead {
                tr { @for column in columns(on) { th scope="col" { (column) } } th scope="col" { "Action" } }
            }
            tbody.records {
                @for (row, member) in members.iter().enumerate() {
                    tr id={ "ctl00_grid_row" (row) } {
                        @for column in columns(on) { td { (field(member, column)) } }
                        td { (select_button(member, row, on)) }
                    }
                }
            }
        }
    }
}

fn cards(members: &[&Member], on: &Switches) -> Markup {
    html! {
        div #ctl00_grid .records.tiles {
            @for (row, member) in members.iter().enumerate() {
                div.tile id={ "ctl00_grid_row" (row) } {
                    dl { @for column in columns(on) { dt { (column) } dd { (field(member, column)) } } }
                    (select_button(member, row, on))
                }
            }
        }
    }
}
