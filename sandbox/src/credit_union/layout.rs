//! The frame around every page, and the parts that several pages share.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

use super::members::Member;
use super::{APP, HISTORY, HOME, MEMBER, SIGN_OUT};
use crate::page::{cookie_banner, document};
use crate::world::World;

/// The title names the screen and never the member.
pub fn shell(world: &World, title: &str, body: &Markup) -> Markup {
    let body = html! {
        header.masthead {
            img src="/assets/credit-union.svg" alt="" width="34" height="34";
            div { strong { "Tallyhouse" } " Back Office" }
            span { "Alder Falls Community Credit Union" }
        }
        (body)
        footer.smallprint { "Tallyhouse 7.4.2 is a practice site. Every member and account is fictional." }
    };
    document(APP, &format!("Tallyhouse - {title}"), &world.switches(), &body)
}

pub fn frame(world: &World, title: &str, member: Option<&Member>, content: &Markup) -> Markup {
    let body = html! {
        div.toolbar {
            span { "Operator: Sam Rivera | Drawer 6" }
            form method="post" action=(SIGN_OUT) { button.button type="submit" { "Sign out" } }
        }
        div.workspace {
            nav #ctl00_menu aria-label="Main" {
                strong { "Member Services" }
                a href=(HOME) { "Member search" }
                @if let Some(member) = member {
                    a href=(member.path(MEMBER)) { "Account summary" }
                    a href=(member.path(HISTORY)) { "Transfer history" }
                }
            }
            main { h1 { (title) } (content) }
        }
        (cookie_banner(world))
    };
    shell(world, title, &body)
}

pub fn identity(member: &Member) -> Markup {
    html! {
        section.box {
            h2 { "Member" }
            table.facts {
                tr {
                    th scope="row" { "Member no." } td { span #ctl00_main_lbl1 { (member.number) } }
                    th scope="row" { "Branch" } td { span #ctl00_main_lbl2 { (member.branch) } }
                }
                tr {
                    th scope="row" { "Name" } td { span #ctl00_main_lbl3 { (member.name) } }
                    th scope="row" { "Status" } td { span #ctl00_main_lbl4 { (member.status) } }
                }
            }
        }
    }
}

pub fn error(message: &str) -> Markup {
    html! { p #ctl00_main_err .error role="alert" { (message) } }
}

pub fn no_such_member(world: &World) -> Response {
    (StatusCode::NOT_FOUND, frame(world, "Not Found", None, &error("No such member."))).into_response()
}
