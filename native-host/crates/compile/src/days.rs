//! Dates that no column has, and that the demonstration took from the calendar: today, last month and the like.

use mimic_shared::date::{Date, Day, ISO, LAYOUTS, MONTH_LAYOUTS};
use mimic_shared::format::Format;
use mimic_shared::template::{Part, Template};
use mimic_shared::workflow::{Input, NoteKind, Source, Workflow};

use super::bind::stands_alone;
use super::building::note;

const WITHOUT_YEAR: [&str; 4] = ["D MMMM", "D MMM", "MMMM D", "MMM D"];

/// Every way of writing one of the days, longest first, so that a date isn't taken for its month.
fn spellings(today: Date) -> Vec<(String, Day, &'static str)> {
    let of = |day: Day| {
        let layouts: [&[&str]; 2] =
            if day.is_month() { [&MONTH_LAYOUTS, &[]] } else { [&LAYOUTS, &WITHOUT_YEAR] };
        layouts.into_iter().flatten().map(move |layout| (day.from(today).write(layout), day, *layout))
    };
    let mut all: Vec<_> = Day::ALL.into_iter().flat_map(of).collect();
    all.sort_by_key(|(text, ..)| std::cmp::Reverse(text.len()));
    all
}

pub fn is_relative(text: &str, today: Option<Date>) -> bool {
    today.is_some_and(|today| spellings(today).iter().any(|(spelled, ..)| spelled == text.trim()))
}

pub fn part(day: Day, layout: &str) -> Part {
    let from = if day.is_month() { MONTH_LAYOUTS[0] } else { ISO };
    Part::Input { input: day.name().to_owned(), format: Format::date(from, layout) }
}

pub fn input(day: Day) -> Input {
    Input { name: day.name().to_owned(), source: Some(Source::Day(day)), ..Input::default() }
}

/// Knows the day of the demonstration.
#[derive(Clone, Copy, Default)]
pub struct Calendar {
    today: Option<Date>,
}

impl Calendar {
    pub fn new(today: Option<Date>) -> Self {
        Self { today }
    }

    /// The template with the dates in its fixed text counted from the day of the run.
    pub fn dated(self, workflow: &mut Workflow, template: &Template) -> Template {
        let Some(today) = self.today else { return template.clone() };
        let spellings = spellings(today);
        let mut parts = Vec::new();
        for piece in template.parts() {
            let Part::Text(text) = piece else {
                parts.push(piece.clone());
                continue;
            };
            let mut done = 0;
            for (at, _) in text.char_indices() {
                let stands = |(spelled, ..): &&(String, Day, &str)| {
                    let span = at..at + spelled.len();
                    // A part of another date is none.
                    let goes_on = || {
                        let rest =
                            text[span.end..].strip_prefix(['-', ' ', ',']).unwrap_or_default().trim_start();
                        let digits = rest.chars().take_while(char::is_ascii_digit).count();
                        if text[span.end..].starts_with('-') { digits > 0 } else { digits == 4 }
                    };
                    let has_day = || {
                        text[..at].trim_end_matches([' ', '-']).ends_with(|c: char| c.is_ascii_digit())
                            && text[..at].split([' ', '-']).rev().nth(1).is_some_and(|day| day.len() <= 2)
                    };
                    at >= done
                        && text[at..].starts_with(spelled)
                        && stands_alone(text, &span)
                        && !goes_on()
                        && !has_day()
                };
                if let Some((spelled, day, layout)) = spellings.iter().find(stands) {
                    parts.extend([
                        Part::Text(text[done..at].to_owned()),
                        follow(workflow, *day, layout, spelled),
                    ]);
                    done = at + spelled.len();
                }
            }
            parts.push(Part::Text(text[done..].to_owned()));
        }
        parts.into_iter().collect()
    }

    /// Whether the fixed text has one of the days in it.
    pub fn explains(self, template: &Template) -> bool {
        self.dated(&mut Workflow::default(), template) != *template
    }

    /// A month that is chosen by its name alone, or the year that goes with one.
    pub fn month_or_year(self, workflow: &mut Workflow, option: &str) -> Option<Template> {
        let today = self.today?;
        let months = || [Day::LastMonth, Day::ThisMonth].into_iter();
        let named = months().flat_map(|day| [(day, "MMMM"), (day, "MMM")]);
        let years = months().filter(|day| workflow.inputs.contains(&input(*day))).map(|day| (day, "YYYY"));
        let (day, layout) =
            named.chain(years).find(|(day, layout)| day.from(today).write(layout) == option)?;
        Some([follow(workflow, day, layout, option)].into_iter().collect())
    }
}

fn follow(workflow: &mut Workflow, day: Day, layout: &str, spelled: &str) -> Part {
    if !workflow.inputs.contains(&input(day)) {
        workflow.inputs.push(input(day));
        note(
            workflow,
            NoteKind::Varies,
            format!(
                "{spelled} is taken to mean {}, counted from the day of each run. For a fixed date, put \
                     it in a column.",
                day.name()
            ),
        );
    }
    part(day, layout)
}
