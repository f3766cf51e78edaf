//! The form in which a transfer is entered. Sending it stores nothing.

use maud::{Markup, html};

use super::accounts::{Account, Cents};
use super::members::Member;
use super::transfer::Entry;
use super::{DRAFT, REVIEW};
use crate::page::wrapped;
use crate::switches::{Switch, Switches};

/// A field's name, its usual label, and its label under `fields-relabelled`.
struct Field(&'static str, &'static str, &'static str);

const FROM: Field = Field("from", "From account", "Debit share");
const TO: Field = Field("to", "To account", "Credit share");
const AMOUNT: Field = Field("amount", "Amount", "Sum (USD)");
const SLIP: Field = Field("slip", "Slip no.", "Voucher");
const MEMO: Field = Field("memo", "Memo", "Description");
const APPROVER: Field = Field("approver", "Approving officer", "Approved by");

pub fn form(member: &Member, balances: &[(Account, Cents)], entry: &Entry, on: &Switches) -> Markup {
    let mut fields = vec![
        FROM.select(1, on, balances, &entry.from),
        TO.select(2, on, balances, &entry.to),
        AMOUNT.input(3, on, &entry.amount),
        SLIP.input(4, on, &entry.slip),
    ];
    if !on.any(&[Switch::FieldRemoved, Switch::StepsSwapped]) {
        fields.push(memo_field(on, &entry.memo));
    }
    if on.has(Switch::RequiredField) {
        fields.push(APPROVER.input(6, on, &entry.approver));
    }
    if on.has(Switch::FieldsReordered) {
        fields.reverse();
    }
    html! {
        form #ctl00_main_frmEntry .box method="post" action=(REVIEW)
            data-autosave=[on.has(Switch::Autosave).then_some(DRAFT)] {
            h2 { "New Transfer" }
            input type="hidden" name="ref" value=(member.token);
            @if on.has(Switch::StepsSwapped) { input type="hidden" name="memo" value=(entry.memo); }
            @for field in fields { (wrapped(on, field)) }
            div.actions {
                (wrapped(on, html! {
                    button #ctl00_main_btnReview .button.primary type="submit" { "Review transfer" }
                }))
            }
        }
    }
}

pub fn memo_field(on: &Switches, value: &str) -> Markup {
    MEMO.input(5, on, value)
}

impl Field {
    fn labelled(&self, number: usize, on: &Switches, control: impl FnOnce(&str) -> Markup) -> Markup {
        let (id, label) = if on.has(Switch::FieldsRelabelled) {
            (format!("ctl00_body_ctl2{number}"), self.2)
        } else {
            (format!("ctl00_main_fld{number}"), self.1)
        };
        html! { div.field { label for=(id) { (label) } (control(&id)) } }
    }

    fn input(&self, number: usize, on: &Switches, value: &str) -> Markup {
        let required = [AMOUNT.0, APPROVER.0].contains(&self.0);
        self.labelled(number, on, |id| {
            html! { input id=(id) type="text" name=(self.0) value=(value) autocomplete="off" required[required]; }
        })
    }

    fn select(&self, number: usize, on: &Switches, balances: &[(Account, Cents)], chosen: &str) -> Markup {
        let mut options = balances.to_vec();
        if on.has(Switch::OptionsReordered) {
            options.reverse();
        }
        self.labelled(number, on, |id| {
            html! {
                select id=(id) name=(self.0) required {
                    option value="" { "-- Select --" }
                    @for (account, balance) in options {
                        option value=(account.suffix) selected[account.suffix == chosen] {
                            (account.name) " (" (balance) ")"
                        }
                    }
                }
            }
        })
    }
}
