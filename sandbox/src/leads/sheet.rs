//! The spreadsheet page.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::{COLUMNS, HOME, Lead, THIS_WEEK};
use crate::page::document;
use crate::switches::Switches;

const LETTERS: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];

pub fn page(leads: &[Lead], sent: &BTreeSet<String>) -> Markup {
    let body = html! {
        header.titlebar {
            img src="/assets/leads.svg" alt="Gridwell" width="36" height="36";
            div.file {
                h1 { "Autumn outreach" }
                p.muted { "Gridwell · Sales team · " (leads.len()) " leads" }
            }
            a.button.primary href="/leads.csv" download { "Download CSV" }
        }
        div.formula {
            span #address { "A1" }
            span.fx aria-hidden="true" { "fx" }
            span #contents { (COLUMNS[0]) }
        }
        main.grid {
            table aria-label="Leads" {
                thead {
                    tr.letters aria-hidden="true" { td {} @for letter in LETTERS { td { (letter) } } }
                    tr { td.number { "1" } @for name in COLUMNS { th scope="col" { (name) } } th scope="col" { "Sent" } td {} }
                }
                tbody {
                    @for (index, lead) in leads.iter().enumerate() {
                        tr {
                            td.number { (index + 2) }
                            @for cell in lead.cells() { td { (cell) } }
                            td { input type="checkbox" aria-label="Sent" value=(lead.email) checked[sent.contains(&lead.email)]; } td {}
                        }
                    }
                }
            }
        }
        footer.tabs { a.tab href=(HOME) { "Leads" } a.tab href=(THIS_WEEK) { "This week" } }
    };
    // The sheet is the input of a task rather than its target, so no switch restyles it.
    document("leads", "Autumn outreach – Gridwell", &Switches::default(), &body)
}
