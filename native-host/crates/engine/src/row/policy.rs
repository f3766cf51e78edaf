//! Where a row may go, and what the user's policy is told about it.

use mimic_judge::{hazard, route};
use mimic_shared::format::Format;
use mimic_shared::template::Part;
use mimic_shared::text::{same_label, words};
use mimic_shared::wording;
use mimic_shared::workflow::{Address, Step, StepId};

use super::Row;
use crate::browser::Browser;
use crate::policy::{Proposal, Ruling};
use crate::stop::{RecordMismatch, Result};

/// Tells the tab what the row is about to do, for the veto command.
pub fn propose<B>(row: &mut Row<'_, B>, step: Option<&Step>, intent: &str) {
    if row.tab.policy.veto.is_none() {
        return;
    }
    let kind =
        step.and_then(|step| Some(serde_json::to_value(&step.action).ok()?["kind"].as_str()?.to_owned()));
    row.tab.proposal = Proposal {
        workflow: row.run.job().workflow_name.clone(),
        run: row.run.id().to_owned(),
        row: row.number,
        step: step.map_or(0, |step| row.plan.place_of(step.id)),
        action: kind.unwrap_or_else(|| "open".to_owned()),
        intent: intent.to_owned(),
        url: String::new(),
        writes: step.is_some_and(|step| step.write.is_some()),
        held: step
            .and_then(|step| hazard::of_step(row.plan.workflow(), step))
            .map(|hazard| hazard.to_string()),
        values: row.plan.values().clone(),
    };
}

/// Whether a step may be taken on the page that the tab shows. Its address may name the row's record.
pub fn page_ruling<B>(row: &Row<'_, B>) -> Ruling {
    let picks = |step: StepId| row.plan.step(step).is_some_and(Step::picks_record);
    let is_own = |piece: &str| {
        let begins_slug =
            |word: &String| word.len() > 2 && piece.contains(['-', '_', '.']) && words(piece).contains(word);
        let is_cell = |cell: &String| {
            !cell.is_empty() && (same_label(cell, piece) || words(cell).first().is_some_and(begins_slug))
        };
        row.plan.values().values().any(is_cell)
            || (!wording::commits(piece) && row.form.ids().any(|(step, id)| id == piece && picks(step)))
    };
    row.tab.policy.working_on(row.tab.url(), &is_own)
}

/// Loads an address. One that names the row's record must not lead to another's.
pub async fn open<B: Browser>(row: &mut Row<'_, B>, address: &Address) -> Result<()> {
    let url = row.url(address);
    row.tab.load(&url).await?;
    let [asked, shown] =
        [&url, row.tab.url()].map(|url| route::path_of(url).trim_end_matches('/').to_owned());
    let is_link = |part: &Part| matches!(part, Part::Input { format: Format::Link, .. });
    if asked == shown && address.path.parts().iter().any(is_link) {
        row.tab.policy.admit(&url);
    }
    if address.path.is_bound() && is_another_records(&asked, &shown) {
        return Err(RecordMismatch::Redirected { url, shown }.into());
    }
    Ok(())
}

/// Whether the path that is `shown` is like the one that was `asked` for, but about something else.
fn is_another_records(asked: &str, shown: &str) -> bool {
    let ids = |path| route::pattern(path, |_| false);
    let is_sibling = asked
        .rsplit_once('/')
        .zip(shown.rsplit_once('/'))
        .is_some_and(|(a, b)| a.0 == b.0 && !a.0.is_empty());
    let adds_title = shown
        .strip_prefix(asked)
        .is_some_and(|rest| rest.starts_with('-') && rest.contains(char::is_alphabetic));
    !asked.eq_ignore_ascii_case(shown)
        && !adds_title
        && (ids(asked) == ids(shown) || is_sibling)
        && !wording::signs_in(shown)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_redirect_may_add_a_title_but_not_change_the_record() {
        for (shown, is_other) in [
            ("/orders/7", false),
            ("/orders/7-blue-widgets", false),
            ("/orders/7/edit", false),
            ("/login", false),
            ("/orders/70", true),
            ("/orders/latest", true),
        ] {
            assert_eq!(super::is_another_records("/orders/7", shown), is_other, "{shown}");
        }
    }
}
