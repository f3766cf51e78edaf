//! People search.

use axum::extract::{Query, State};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{Section, avatar, frame};
use super::members::{self, Member};
use super::{HOME, compose};
use crate::listing::{Paged, disturb};
use crate::page::{obstructed, wrapped};
use crate::switches::{Switch, Switches};
use crate::world::World;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    q: String,
    page: usize,
}

pub async fn page(State(world): State<World>, Query(search): Query<Search>) -> Markup {
    let on = world.switches();
    let query = search.q.split_whitespace().collect::<Vec<_>>().join(" ");
    let content = html! {
        h1 { "Find people" }
        form.search role="search" action=(HOME) {
            (wrapped(&on, html! {
                input #people-search type="search" name="q" value=(query) aria-label="Search people"
                    placeholder="Name, title or company" autocomplete="off";
            }))
            (wrapped(&on, html! { button.button.primary type="submit" { "Search" } }))
        }
        @if query.is_empty() {
            section.panel.notice {
                img src="/assets/network.svg" alt="" width="48" height="48";
                h2 { "Who would you like to reach?" }
                p.muted { "Search by name, title or company, then start a conversation." }
            }
        } @else {
            (obstructed(&world, &results(&query, search.page, &on)))
        }
    };
    frame(&world, Section::People, "Find people", &content)
}

fn results(query: &str, page_number: usize, on: &Switches) -> Markup {
    let found = members::search(query);
    // A search for less than a whole name is taken to be for its best match.
    let best = found.iter().find(|member| member.is_named(query)).or(found.first());
    let Some(&best) = best else { return nobody() };
    let list = disturb(found, |member| member.is_named(&best.name), on);
    if list.is_empty() {
        return nobody();
    }
    let page = Paged::of(&list, page_number);
    html! {
        (compose::form(best, on))
        section.panel aria-label="Search results" {
            p.count.muted { (list.len()) @if list.len() == 1 { " result" } @else { " results" } }
            @if on.has(Switch::LayoutSwapped) {
                (table(page.records, on))
            } @else {
                (cards(page.records, on))
            }
            @if page.pages > 1 { (pager(query, page.number, page.pages)) }
        }
    }
}

fn nobody() -> Markup {
    html! {
        section.panel.notice {
            h2 { "No people found" }
            p.muted { "Check the spelling, or try fewer words." }
        }
    }
}

fn columns(on: &Switches) -> [&'static str; 4] {
    if on.has(Switch::ColumnsSwapped) {
        ["Company", "Location", "Name", "Title"]
    } else {
        ["Name", "Title", "Company", "Location"]
    }
}

fn field(member: &Member, column: &str) -> Markup {
    match column {
        "Name" => html! { h3 { a.name href=(member.profile_path()) { (member.name) } } },
        "Title" => html! { p.title { (member.title) } },
        "Company" => html! { p.company { (member.company) } },
        _ => html! { p.location { (member.location) } },
    }
}

fn cards(members: &[&Member], on: &Switches) -> Markup {
    html! {
        ul.records {
            @for member in members {
                li.card data-member-id=(member.id) {
                    (avatar(member))
                    div.details { @for column in columns(on) { (field(member, column)) } }
                    (compose::open_button(on))
                }
            }
        }
    }
}

fn table(members: &[&Member], on: &Switches) -> Markup {
    html! {
        table.people {
            thead {
                tr {
                    @for column in columns(on) { th scope="col" { (column) } }
                    th scope="col" { "Contact" }
                }
            }
            tbody.records {
                @for member in members {
                    tr data-member-id=(member.id) {
                        @for column in columns(on) { td { (field(member, column)) } }
                        td { (compose::open_button(on)) }
                    }
                }
            }
        }
    }
}

fn pager(query: &str, number: usize, pages: usize) -> Markup {
    let query: String = form_urlencoded::byte_serialize(query.as_bytes()).collect();
    let link = |number: usize| format!("{HOME}?q={query}&page={number}");
    html! {
        nav.pager aria-label="Pagination" {
            @if number > 1 { a.button rel="prev" href=(link(number - 1)) { "Previous" } }
            span.muted { "Page " (number) " of " (pages) }
            @if number < pages { a.button rel="next" href=(link(number + 1)) { "Next" } }
        }
    }
}
