//! Which options of a select a step chooses.

use std::cmp::Reverse;

use mimic_shared::control::Control;
use mimic_shared::near::likeness;
use mimic_shared::protocol::page::{Found, PageReply, PageRequest, State};
use mimic_shared::template::{Template, Values};
use mimic_shared::text::{clip, split_list};
use mimic_shared::workflow::{Step, is_clear};

use crate::browser::Browser;
use crate::heal::adopt;
use crate::page::wait::{Wait, Wake};
use crate::row::Row;
use crate::stop::{ControlMissing, InvalidInput, RecordAmbiguous, RecordMissing, Result, Stop};
use crate::timeouts;

/// Their labels. `None` if the select has left the page.
pub async fn to_choose<B: Browser>(
    row: &mut Row<'_, B>,
    step: &Step,
    select: &Found,
) -> Result<Option<Vec<String>>> {
    let mut wait = Wait::new();
    loop {
        let reply = row.tab.ask_this(PageRequest::Read { handle: select.handle }).await?;
        let Some(PageReply::State { state: Some(state), options, .. }) = reply else { return Ok(None) };
        if let Some(labels) = for_no_value(row, step, state, &options) {
            return Ok(Some(labels));
        }
        let offered: Vec<String> = options.into_iter().map(|(label, _)| label).collect();
        match matching(
            &select.control,
            row.repairs.applied_to(step).action.values(),
            row.plan.values(),
            &offered,
        ) {
            Err(stop)
                if !matches!(stop, Stop::RecordAmbiguous(_))
                    && wait.quiet(row.tab, false) < timeouts::WIDGET =>
            {
                wait.pause(row.tab, Wake::Never).await?;
            }
            Err(Stop::ControlMissing(_)) if adopt::option(row, step, &offered) => {}
            labels => return labels.map(Some),
        }
    }
}

/// A select that saves itself, or loads a page, sends its options' values before they can be read back.
pub async fn note_values<B: Browser>(
    row: &mut Row<'_, B>,
    step: &Step,
    select: &Found,
    labels: &[String],
) -> Result<()> {
    if let Some(PageReply::State { options, .. }) =
        row.tab.ask_this(PageRequest::Read { handle: select.handle }).await?
    {
        let values = options.into_iter().filter(|(label, _)| labels.contains(label)).map(|(_, value)| value);
        row.form.add_references(
            step.id,
            values.enumerate().map(|(place, value)| (format!("option/{place}"), value)),
        );
    }
    Ok(())
}

/// What a select gets from a cell that has no value, if that isn't left to the options' wording. `[clear]` takes
/// the option that sends nothing. An empty cell keeps what the record has chosen.
fn for_no_value<B>(
    row: &Row<'_, B>,
    step: &Step,
    now: State,
    options: &[(String, String)],
) -> Option<Vec<String>> {
    let ([value], State::Chosen(chosen)) = (step.action.values(), now) else { return None };
    let input =
        value.as_input().filter(|input| row.plan.values().get(*input).is_some_and(String::is_empty))?;
    if row.sheet_row().values.get(input).is_some_and(|cell| is_clear(cell)) {
        return options.iter().find(|(_, value)| value.is_empty()).map(|(label, _)| vec![label.clone()]);
    }
    let is_stored = chosen.iter().any(|label| options.first().is_some_and(|(first, _)| first != label));
    (is_stored && row.plan.workflow().updates(row.plan.place_of(step.id).checked_sub(1)?)).then_some(chosen)
}

/// Each of the wanted must be offered exactly once. They are given in the select's own order, as it reads them back.
fn matching(
    select: &Control,
    wanted: &[Template],
    values: &Values,
    offered: &[String],
) -> Result<Vec<String>> {
    let spelled = |item: &str| {
        offered
            .iter()
            .find(|label| label.to_lowercase() == item.to_lowercase())
            .map_or(item, String::as_str)
            .into()
    };
    let wanted: Vec<Template> = match wanted {
        // A cell gives a list box several options, unless all of it is one.
        [cell]
            if select.attributes.contains_key("multiple")
                && cell.as_input().is_some()
                && !offered.iter().any(|label| cell.matches(label, values)) =>
        {
            split_list(&cell.show(values)).into_iter().map(spelled).collect()
        }
        _ => wanted.to_vec(),
    };
    let labels: Vec<&String> =
        wanted.iter().map(|one| only_match(select, one, values, offered)).collect::<Result<_>>()?;
    Ok(offered.iter().filter(|label| labels.contains(label)).cloned().collect())
}

fn only_match<'a>(
    select: &Control,
    template: &Template,
    values: &Values,
    options: &'a [String],
) -> Result<&'a String> {
    let (wanted, list) = (template.show(values), select.to_string());
    let mut fitting: Vec<&String> = options.iter().filter(|label| template.matches(label, values)).collect();
    if fitting.is_empty() && wanted.is_empty() {
        // An empty cell is the option that says nothing, such as a row of dashes.
        fitting.extend(options.first().filter(|first| !first.contains(char::is_alphanumeric)));
    }
    let offered = || listed(options, &template.show(values));
    Err(match (fitting.as_slice(), template.inputs().next()) {
        ([label], _) => return Ok(label),
        ([], Some(input)) if wanted.is_empty() => InvalidInput::Required {
            input: input.to_owned(),
            needs: format!("the {list} needs one of {}", offered()),
        }
        .into(),
        ([], Some(_)) => RecordMissing::Option { list, wanted, offered: offered() }.into(),
        ([], None) => ControlMissing::Option { list, wanted, offered: offered() }.into(),
        (several, _) => RecordAmbiguous::Option { list, wanted, count: several.len() }.into(),
    })
}

/// A list's options for a message. Of a long one, those that are most like what was `wanted`.
fn listed(options: &[String], wanted: &str) -> String {
    const MOST: usize = 12;
    let mut shown: Vec<&String> = options.iter().collect();
    if shown.len() > MOST {
        shown.sort_by_cached_key(|label| Reverse(likeness(label, wanted)));
    }
    let quoted: Vec<String> =
        shown.iter().take(MOST).map(|label| format!("\"{}\"", clip(label, 40))).collect();
    match options.len().saturating_sub(MOST) {
        0 => quoted.join(", "),
        more => format!("{} and {more} more", quoted.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use mimic_shared::format::Format;
    use mimic_shared::run::Reason;

    use super::*;

    fn choose(cell: &str, is_list_box: bool) -> Result<String, Reason> {
        let attributes = is_list_box.then(|| ("multiple".to_owned(), String::new())).into_iter().collect();
        let offered = ["---", "Red", "Red, white", "Blue", "Teal", "Teal"].map(String::from);
        let (select, values) =
            (Control { attributes, ..Control::default() }, [("Colour".into(), cell.into())].into());
        let labels = matching(&select, &[Template::input("Colour", Format::Text)], &values, &offered);
        labels.map(|labels| labels.join("|")).map_err(|stop| stop.reason())
    }

    #[test]
    fn an_option_is_chosen_only_if_it_is_there_exactly_once() {
        assert_eq!(choose("Red", false).as_deref(), Ok("Red"));
        assert_eq!(choose("", false).as_deref(), Ok("---"));
        assert_eq!(choose("Re", false), Err(Reason::RecordMissing));
        assert_eq!(choose("Teal", false), Err(Reason::RecordAmbiguous));
    }

    #[test]
    fn a_cell_is_split_for_a_list_box_unless_all_of_it_is_one_option() {
        assert_eq!(choose("blue, Red", true).as_deref(), Ok("Red|Blue"));
        assert_eq!(choose("Red, white", true).as_deref(), Ok("Red, white"));
    }

    #[test]
    fn a_long_list_is_quoted_from_its_likest_option_and_says_that_it_goes_on() {
        let options: Vec<String> =
            (0..20).map(|number| format!("user {number}")).chain(["dnovak".into()]).collect();
        let listed = super::listed(&options, "dnovack");
        assert!(listed.starts_with("\"dnovak\", ") && listed.ends_with(" and 9 more"), "{listed}");
        assert_eq!(super::listed(&options[..2], "user 1!"), "\"user 0\", \"user 1\"");
    }
}
