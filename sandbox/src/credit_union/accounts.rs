//! Accounts and money. Balances are worked out from the ledger, so a reset restores them.

use std::fmt;

use super::APP;
use super::members::Member;
use crate::truth::{Action, Ledger, Write};

/// Every member has the same four.
pub const ACCOUNTS: [Account; 4] = [
    Account { suffix: "S00", name: "Regular Savings", opening: 1_840_055 },
    Account { suffix: "S10", name: "Checking", opening: 1_226_310 },
    Account { suffix: "S20", name: "Holiday Savings", opening: 905_000 },
    Account { suffix: "S30", name: "Money Market", opening: 3_178_492 },
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Account {
    pub suffix: &'static str,
    pub name: &'static str,
    opening: usize,
}

impl Account {
    pub fn with_suffix(suffix: &str) -> Option<Self> {
        ACCOUNTS.into_iter().find(|account| account.suffix == suffix)
    }

    pub fn balance(self, member: &Member, ledger: &Ledger) -> Cents {
        let total = |side: &str| -> i64 {
            posted(member, ledger)
                .filter(|write| write.values[side] == self.name)
                .filter_map(|write| Cents::parse(&write.values["amount"]))
                .map(|amount| amount.0)
                .sum()
        };
        let opening = i64::try_from(self.opening + member.place * 13_717).expect("a small sum");
        Cents(opening + total("to") - total("from"))
    }
}

/// The member's transfers, oldest first. Deleting a request undoes none of them.
pub fn posted<'a>(member: &'a Member, ledger: &'a Ledger) -> impl Iterator<Item = &'a Write> {
    (ledger.writes().iter())
        .filter(|write| write.app == APP && write.action == Action::Submit && write.record_id == member.token)
}

/// Displays as `$1,250.00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cents(i64);

impl Cents {
    /// A positive amount, as a teller might type it.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('$').replace(',', "");
        let (dollars, cents) = text.split_once('.').unwrap_or((&text, ""));
        let digits = format!("{dollars}{cents:0<2}");
        let well_formed = cents.len() <= 2 && digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse().ok().filter(|&amount| well_formed && amount > 0).map(Self)
    }

    /// As the ledger holds it: `1250.00`.
    pub fn plain(self) -> String {
        format!("{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

impl fmt::Display for Cents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Self(self.0.abs()).plain();
        for comma in (1..text.len() - 3).rev().skip(2).step_by(3) {
            text.insert(comma, ',');
        }
        write!(f, "{}${text}", if self.0 < 0 { "-" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_and_shown() {
        for (typed, shown) in
            [("75", "$75.00"), (".5", "$0.50"), ("1250", "$1,250.00"), ("$1,234,567.8", "$1,234,567.80")]
        {
            assert_eq!(Cents::parse(typed).unwrap().to_string(), shown);
        }
        for typed in ["", "0", "-5", "+5", "1.234", "1.2.3", "ten", "99999999999999999999"] {
            assert_eq!(Cents::parse(typed), None, "{typed}");
        }
    }
}
