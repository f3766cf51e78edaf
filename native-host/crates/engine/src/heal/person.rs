//! The fifth rung: a person accepts a candidate, points at another, or shows the missing steps.

use mimic_compile::{Trace, sentence};
use mimic_judge::route;
use mimic_shared::control::Control;
use mimic_shared::export::Healer;
use mimic_shared::protocol::survey::{Candidate, Loan, Pointed};
use mimic_shared::run::{Advice, Need};
use mimic_shared::wording;
use mimic_shared::workflow::Step;

use super::stand_in::StandIns;
use super::{Recovery, Sought, adopt};
use crate::browser::Browser;
use crate::handover::{Ask, Heard, Person, Until};
use crate::page::wait;
use crate::row::Row;
use crate::row::repairs::{Change, Repair};
use crate::stop::{NeedsPerson, Result, Stop};
use crate::timeouts;

const BY_PERSON: (Healer, f64) = (Healer::Person, 1.0);

/// Why what they have pointed at can't be the step's control.
fn objection<B>(
    row: &Row<'_, B>,
    Sought { step, target }: Sought<'_>,
    pointed: &Candidate,
) -> Option<String> {
    let (wanted, other) = (&target.control, &pointed.found.control);
    let is_secret = |control: &Control| control.attribute("type") == "password";
    let is_alike = wanted.kind() == other.kind() || (wanted.is_pressed() && other.is_pressed());
    let is_worse = wording::destroys(&other.label()) && !wording::destroys(&wanted.label());
    let stands_for_row = wanted.name.is_bound() && target.records.is_empty() && !step.is_field();
    if !is_alike || is_secret(wanted) != is_secret(other) {
        Some(format!("That is the {other}, which can't be used like the {wanted}."))
    } else if is_worse || stands_for_row {
        Some(format!("The {other} does something else. If that is meant, teach the task again."))
    } else {
        row.form.is_taken(step, pointed.found.handle).then(|| "Another step has filled that in.".to_owned())
    }
}

/// `stop` is what becomes of the row without an answer.
pub async fn ask_for_control<B: Browser>(
    row: &mut Row<'_, B>,
    person: &mut Person,
    sought @ Sought { step, target }: Sought<'_>,
    best: Option<Candidate>,
    problem: String,
    stop: Stop,
) -> Result<Recovery> {
    if target.control.is_spot() || !person.will_ask(step) {
        return Err(stop);
    }
    let rules = StandIns::of(row, step);
    let (point, show) =
        (rules.are_allowed(target).then_some(Advice::Point), rules.may_be_shown().then_some(Advice::Show));
    let best = best.filter(|_| point.is_some());
    let first = Ask {
        candidate: best.as_ref().map(|best| best.found.control.to_string()),
        loan: best.as_ref().map_or(Loan::Whole, |best| Loan::Highlight { handle: best.found.handle }),
        until: Until::Found(target),
        ..Ask::new(
            Need::Repair,
            problem,
            [best.as_ref().map(|_| Advice::Accept), point, show].into_iter().flatten(),
        )
    };
    let mut heard = person.ask(row, step, first).await?;
    loop {
        let complaint = match (heard, &best) {
            (Heard::WayClear, _) => return Ok(Recovery::LookAgain),
            (Heard::Advice(Advice::Accept), Some(best)) => {
                return Ok(adopt::candidate(row, sought, best, BY_PERSON, "You accepted it."));
            }
            (Heard::Advice(Advice::Point), _) => String::new(),
            (Heard::Advice(Advice::Show), _) => return watch_steps(row, person, step, stop).await,
            (Heard::Advice(_), _) => {
                person.decline(step);
                return Err(stop);
            }
            (Heard::Pointed(Pointed::Unfit(why)), _) => why,
            (Heard::Pointed(Pointed::Control(pointed)), _) => match objection(row, sought, &pointed) {
                Some(why) => why,
                None => return Ok(adopt::candidate(row, sought, &pointed, BY_PERSON, "You pointed at it.")),
            },
        };
        let message = format!(
            "{complaint} Click what the {} has become. That click won't reach the site.",
            target.control
        );
        let ask = Ask::new(Need::Repair, message.trim().to_owned(), show);
        heard =
            person.ask(row, step, Ask { loan: Loan::Point, until: Until::Pointed(target), ..ask }).await?;
    }
}

pub async fn ask_for_steps<B: Browser>(
    row: &mut Row<'_, B>,
    person: &mut Person,
    step: &Step,
    until: Until<'_>,
    stop: Stop,
) -> Result<Recovery> {
    if !person.will_ask(step) {
        return Err(stop);
    }
    let show = StandIns::of(row, step).may_be_shown().then_some(Advice::Show);
    match person.ask(row, step, Ask { until, ..Ask::new(Need::Repair, stop.to_string(), show) }).await? {
        Heard::WayClear => Ok(Recovery::LookAgain),
        Heard::Advice(Advice::Show) => watch_steps(row, person, step, stop).await,
        _ => {
            person.decline(step);
            Err(stop)
        }
    }
}

async fn watch_steps<B: Browser>(
    row: &mut Row<'_, B>,
    person: &mut Person,
    step: &Step,
    stop: Stop,
) -> Result<Recovery> {
    let message = format!(
        "Do the missing steps in the page, for this row. Stop before this one: {}.",
        row.sentence(step)
    );
    let url = row.tab.url().to_owned();
    (row.tab.witnessed, row.tab.gate.answers_notices) = (Some(Vec::new()), true);
    row.tab.gate.unasked.clear();
    let heard = person
        .ask(row, step, Ask { loan: Loan::Show, ..Ask::new(Need::Repair, message, [Advice::Done]) })
        .await;
    wait::sleep(row.tab, timeouts::LAST_GESTURE).await?;
    let trace = Trace { url, events: row.tab.witnessed.take().unwrap_or_default(), ..Trace::default() };
    if !matches!(heard?, Heard::Advice(Advice::Done)) {
        person.decline(step);
        return Err(stop);
    }
    if let Some(request) = row.tab.gate.unasked.first() {
        return Err(NeedsPerson::ShownStepsWrite(route::name_of(request)).into());
    }
    insert_shown(row, step, &trace, BY_PERSON, "You showed")
        .map_err(|error| NeedsPerson::ShownStepsUnusable(error.to_string()))?;
    Ok(Recovery::LookAgain)
}

/// Makes what was done in `trace` a repair that comes before the step. `who` begins its reason.
pub fn insert_shown<B>(
    row: &mut Row<'_, B>,
    step: &Step,
    trace: &Trace,
    author: (Healer, f64),
    who: &str,
) -> anyhow::Result<()> {
    let shown = mimic_compile::shown(trace, row.plan.workflow(), row.tab.origins(), &row.all_cells())?;
    if shown.steps.is_empty() {
        return Ok(());
    }
    shown.notes.iter().for_each(|note| row.events.warn_once(&note.message));
    let sentences: Vec<String> =
        shown.steps.iter().map(|step| sentence::of(&step.action, &[]).to_string()).collect();
    let place = row.plan.place_of(step.id);
    let said = [
        format!("nothing before step {place}"),
        sentences.join("; "),
        format!("{who} what now comes before step {place}."),
    ];
    row.repair(Repair::new(step, author, said, Change::Insert(shown)));
    row.set_mark(row.tab.mark());
    Ok(())
}
