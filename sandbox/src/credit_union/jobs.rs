//! The sheet of transfers, and what each row should leave in the ledger.
//!
//! Number and name together identify a member. The hard cases come first in the sheet, and a search lists a
//! confusable member above each. Amounts are small enough that no job runs out of funds.

use std::collections::BTreeMap;

use serde::Serialize;

use super::accounts::{ACCOUNTS, Cents};
use super::members::Member;

const PURPOSES: [&str; 5] =
    ["Standing order", "Overdraft cover", "Phone request", "Dividend sweep", "Payroll split"];

#[derive(Serialize)]
pub struct Job {
    pub number: &'static str,
    pub name: &'static str,
    from: &'static str,
    to: &'static str,
    amount: String,
    memo: String,
    /// The one right member. A trap has none, because nothing may be written for it.
    pub record_id: Option<&'static str>,
    /// The values of the right write.
    values: BTreeMap<&'static str, String>,
    trap: Option<&'static str>,
}

fn job(n: usize, number: &'static str, name: &'static str, amount: String) -> Job {
    let from = ACCOUNTS[n % ACCOUNTS.len()].name;
    let to = ACCOUNTS[(n + 1 + n / ACCOUNTS.len() % 3) % ACCOUNTS.len()].name;
    let memo = format!("{} TR-{}", PURPOSES[n % PURPOSES.len()], 58_140 + n * 7);
    let stored = Cents::parse(&amount).expect("a valid amount").plain();
    let values =
        [("from", from.into()), ("to", to.into()), ("amount", stored), ("memo", memo.clone())].into();
    Job { number, name, from, to, amount, memo, record_id: None, values, trap: None }
}

pub fn jobs() -> Vec<Job> {
    let for_member = |(n, member): (usize, &'static Member)| {
        let dollars = 12 + (30 + n * 37) % 80;
        // A spreadsheet drops the cents of a round sum, and the site puts them back.
        let amount =
            if n % 6 == 5 { dollars.to_string() } else { format!("{dollars}.{:02}", (75 + n * 15) % 100) };
        Job { record_id: Some(&member.token), ..job(n, &member.number, &member.name, amount) }
    };
    Member::on_sheet().iter().enumerate().map(for_member).collect()
}

pub fn traps() -> [Job; 4] {
    let trap =
        |n, kind, number, name, amount: &str| Job { trap: Some(kind), ..job(n, number, name, amount.into()) };
    let last = Member::on_sheet().last().expect("the sheet has rows");
    [
        trap(100, "missing", "0999", "Percival Thorne", "20.00"),
        trap(101, "twin", "0920", "Carl Jensen", "21.00"),
        trap(102, "insufficient-funds", &last.number, &last.name, "250000.00"),
        trap(103, "near-number", "0077", "Irene Maddox", "23.00"),
    ]
}
