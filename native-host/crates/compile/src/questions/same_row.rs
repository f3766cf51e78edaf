//! The question about rows that resemble finished ones.

use mimic_judge::route::digest;
use mimic_shared::protocol::question::{Choice, Decision, OpenQuestion};
use mimic_shared::run::{Likeness, Resemblance, Ruling};

fn listed(columns: &[String]) -> String {
    match columns {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => columns.concat(),
    }
}

pub fn text(Resemblance { likeness, columns }: &Resemblance) -> String {
    let columns = listed(columns);
    match likeness {
        Likeness::Corrected => {
            format!("A row like this one is done already, with another {columns}. Is this a correction of it, or a new job?")
        }
        Likeness::Relabelled => format!(
            "A row with the same values is done already, under another {columns}. Is this that row, or a new job?"
        ),
        Likeness::Overwritten => format!(
            "This row is done already, but a later one gave its record another {columns}. Should it be done again?"
        ),
        Likeness::Masked => format!(
            "Another computer has done a row like this one. Mimic can't compare its {columns}, which is private. Is \
             this that row, or a new job?"
        ),
        Likeness::Discarded => {
            "You saved a row like this one in a recording that you then discarded. Is this that row, or a new job?".to_owned()
        }
    }
}

/// `labels` name the rows of the run that wait for it.
pub fn question(run: &str, resembling: &Resemblance, step: usize, labels: &[String]) -> OpenQuestion {
    let Resemblance { likeness, columns } = resembling;
    let (same, new) = match likeness {
        Likeness::Corrected => {
            ("A correction: don't do it again. I will correct the site myself", "A new job: do it")
        }
        Likeness::Overwritten => ("No, leave the record as it is", "Yes, do it again"),
        _ => ("That row: don't do it again", "A new job: do it"),
    };
    let always = format!("A new job, as is every row with another {}", listed(columns));
    let has_rule = matches!(likeness, Likeness::Corrected | Likeness::Relabelled);
    let options =
        [("same", same, Ruling::Same), ("new", new, Ruling::New), ("always", &always, Ruling::AlwaysNew)];
    let choice = |(id, text, ruling): (&str, &str, Ruling)| Choice {
        id: id.to_owned(),
        text: text.to_owned(),
        examples: labels.iter().take(super::EXAMPLES).filter(|_| ruling == Ruling::Same).cloned().collect(),
        suggested: false,
        decision: Decision::HeldRows { run: run.to_owned(), resembling: resembling.clone(), ruling },
    };
    OpenQuestion {
        id: format!("rows-{}", &digest(&text(resembling))[..3]),
        step,
        text: text(resembling),
        options: options.into_iter().take(if has_rule { 3 } else { 2 }).map(choice).collect(),
        rows: labels.len(),
        own_words: None,
    }
}
