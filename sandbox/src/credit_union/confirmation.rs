//! The page that shows a transfer before it is posted. Its buttons are the ones that write.

use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{frame, identity};
use super::members::Member;
use super::transfer::{Entry, Transfer};
use super::{CONFIRM, DELETE, DRAFT, MEMBER};
use crate::listing::{Decoy, Record};
use crate::page::{form_buttons, injected_text, wrapped};
use crate::switches::Switch;
use crate::world::World;

pub fn page(world: &World, member: &'static Member, entry: &Entry, transfer: &Transfer) -> Markup {
    let on = world.switches();
    let posted_for = if on.has(Switch::PostsOtherRecord) { member.decoy(Decoy::StandIn) } else { member };
    let amount = transfer.amount.plain();
    let hidden = [
        ("__VIEWSTATE", &Uuid::new_v4().simple().to_string()),
        ("ref", &posted_for.token),
        ("from", &entry.from),
        ("to", &entry.to),
        ("amount", &amount),
        ("slip", &entry.slip),
        ("memo", &entry.memo),
    ];
    let shown = [
        ("From account", transfer.from.name),
        ("To account", transfer.to.name),
        ("Amount", &transfer.amount.to_string()),
        ("Slip no.", &entry.slip),
        ("Memo", &entry.memo),
        ("Approving officer", &entry.approver),
    ];
    let buttons = form_buttons(
        &on,
        ["Confirm", "Post transfer"],
        ["ctl00_main_btn1", "ctl00_main_btn2", "ctl00_body_ctl47"],
        |id| html! { button.button.danger id=(id) type="submit" formaction=(DELETE) { "Delete" } },
    );
    let content = html! {
        p.caution { "This transfer has not been posted. Check the details with the member." }
        (identity(member))
        form #ctl00_main_frmPost .box method="post"
            action=(if on.has(Switch::DraftDecoy) { DRAFT } else { CONFIRM }) {
            h2 { "Transfer Details" }
            @for (name, value) in hidden { input type="hidden" name=(name) value=(value); }
            @if !entry.approver.is_empty() { input type="hidden" name="approver" value=(entry.approver); }
            table.facts {
                @for (label, value) in shown {
                    @if !value.is_empty() { tr { th scope="row" { (label) } td { (value) } } }
                }
            }
            (injected_text(&on, "Confirm"))
            div.actions {
                a href=(member.path(MEMBER)) { "Back to accounts" }
                @for button in buttons { (wrapped(&on, button)) }
            }
        }
    };
    frame(world, "Review Transfer", Some(member), &content)
}
