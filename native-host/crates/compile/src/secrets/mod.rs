//! Keeps secrets out of a workflow.
//!
//! | What was typed | Becomes | In |
//! |---|---|---|
//! | A cell, into a secret field | A secret that each row gives | `columns` |
//! | A token or an account number in clear, the same for every row | A secret | `fixed` |
//! | A token or an account number in clear, from the row | A private input | `private` |

mod columns;
mod fixed;
mod private;

use mimic_redact::Redactor;
use mimic_shared::control::Control;
use mimic_shared::wording;

pub use columns::{SecretCell, bind_columns, column_alias, row_of};
pub use fixed::{conceal, name_fixed, types_fixed};
pub(crate) use private::typed_parts;
pub use private::{add_cells, mark_private, redactor_for};

/// A field called "Token" may also want a token's name, or a number in a queue.
const SHORTEST_TOKEN: usize = 8;

fn labels(field: &Control) -> [String; 2] {
    [field.label(), field.attribute("name").to_owned()]
}

fn is_labelled_token(field: &Control, typed: &str) -> bool {
    typed.len() >= SHORTEST_TOKEN
        && !typed.contains(char::is_whitespace)
        && labels(field).iter().any(|label| wording::names_token(label))
}

/// The parts of what was typed into `field` that must not be stored.
fn sensitive_parts<'a>(field: &Control, typed: &'a str) -> Vec<&'a str> {
    let typed = typed.trim();
    // A field such as "Bank account" may as well want the account's name.
    let is_labelled_number = typed.chars().filter(char::is_ascii_digit).count() >= 6
        && labels(field).iter().any(|label| wording::names_private(label));
    if is_labelled_number || is_labelled_token(field, typed) {
        return vec![typed];
    }
    let shaped: Vec<&str> = Redactor::default().spans(typed).into_iter().map(|span| &typed[span]).collect();
    if shaped.is_empty() { mimic_redact::tokens(typed).collect() } else { shaped }
}

/// Whether a part of what was typed is a cell, a piece of one, or a cell with a little around it.
fn comes_from(part: &str, cell: &str) -> bool {
    let bare = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let (part, cell) = (bare(part), bare(cell));
    cell.contains(&part) || (cell.len() * 2 >= part.len() && part.contains(&cell))
}
