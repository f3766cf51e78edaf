//! Waits for a step's record and control, and says exactly what is wrong when they don't come.

use super::heal::{Recovery, Search};
use std::time::Duration;

use crate::policy::Policy;
use mimic_shared::protocol::page::{Found, Look};
use mimic_shared::record::{KeyField, RecordKey};
use mimic_shared::run::{Need, Reason};
use mimic_shared::text::clip;
use mimic_shared::trace::Tone;
use mimic_shared::wording;
use mimic_shared::workflow::{Condition, Line, Step, Target};

use super::halt::{Halt, Outcome};
use super::pages::MAX_PAGES;
use super::paging::Progress;
use super::patience::Patience;
use super::row::Replay;
use crate::browser::Browser;

/// How long a page must have been at rest before Mimic believes what it shows, or that something is missing.
pub const DRAWN: Duration = Duration::from_millis(400);
pub const RECORD: Duration = Duration::from_millis(2500);
pub const CONTROL: Duration = Duration::from_secs(4);

/// What the page lacks, after it has had its time.
enum Miss {
    Record { halt: Halt, is_unnamed: bool },
    Control(Option<Box<Found>>),
}

impl<B: Browser> Replay<'_, B> {
    /// What the page shows now, its time, and whether it says that it is busy.
    pub async fn look(&mut self, target: &Target, identity: &[KeyField]) -> Outcome<(Look, f64, bool)> {
        self.tab.look(target, identity, &self.values).await
    }

    pub async fn find(&mut self, step: &Step, target: &Target) -> Outcome<Found> {
        let (mut search, mut progress) = (Search::default(), Progress::default());
        let found = loop {
            let recovery = match self.await_control(step, target, &mut search, &mut progress).await? {
                Ok(found) => break found,
                Err(Miss::Record { halt, is_unnamed }) => {
                    self.recover_record(step, target, &mut search, halt, is_unnamed).await?
                }
                Err(Miss::Control(changed)) => {
                    self.recover_control(step, target, changed.map(|found| *found), &mut search).await?
                }
            };
            if let Recovery::Found(found) = recovery {
                break *found;
            }
        };
        self.keep_trail(step, target, &mut search);
        let now = if target.control.is_spot() { target.clone() } else { self.target_of(step, target) };
        self.rule_out_namesakes(step, &now, found, progress).await
    }

    async fn await_control(
        &mut self,
        step: &Step,
        target: &Target,
        search: &mut Search,
        progress: &mut Progress,
    ) -> Outcome<Result<Found, Miss>> {
        let mut patience = Patience::new();
        let (mut views, mut noted) = (0, None);
        let mut hovered = Vec::new();
        loop {
            self.tab.heed_stop()?;
            let (look, at, spinner) = self.look(target, &step.identity).await?;
            let (busy, quiet) = (patience.is_busy(self.tab, spinner), patience.quiet(self.tab, spinner));
            let at_home = self.tab.policy.is_home(&self.tab.url);
            self.heed_page(step, target, &look, quiet).await?;
            let refusal = self.refusal();
            if matches!(look, Look::RecordMissing { record: 0 })
                && !busy
                && self.shared.is_attended()
                && noted.replace(views) != Some(views)
            {
                self.note_near(target, 0).await?;
            }
            match look {
                _ if !at_home && quiet >= CONTROL => {
                    return Err(self.tab.stray(Policy::elsewhere(&self.tab.url)));
                }
                _ if !at_home => {}
                // A list that is still being fetched may be the last search's.
                Look::Found(_) if busy && (!target.records.is_empty() || target.line.is_some()) => {}
                // The line that was asked for hasn't been added yet.
                Look::Found(found) if self.is_of_earlier_line(&found) && quiet < CONTROL => {}
                Look::Found(found) if self.is_of_earlier_line(&found) => {
                    return Err(Halt::new(
                        Reason::ControlMissing,
                        format!("The page has no further line with a {}.", target.control),
                    ));
                }
                Look::Found(found) => return Ok(Ok(*found)),
                Look::ControlMissing { changed: None, .. }
                | Look::RecordMissing { .. }
                | Look::WrongRecord { .. }
                    if !busy && self.take_detour(step, false, search).await? =>
                {
                    patience = Patience::new();
                    continue;
                }
                Look::ControlMissing { hover: Some(handle), .. }
                    if !hovered.contains(&handle) && hovered.len() < 5 =>
                {
                    hovered.push(handle);
                    self.hover(handle).await?;
                }
                Look::RecordMissing { record: 0 }
                    if !busy && progress.pages < MAX_PAGES && self.search_on(target, progress).await? =>
                {
                    views += 1;
                    patience = Patience::new();
                    continue;
                }
                Look::RecordMissing { record } if quiet >= RECORD => {
                    self.note_near(target, record).await?;
                    return Ok(Err(Miss::Record {
                        halt: self.missing(target, record, progress),
                        is_unnamed: false,
                    }));
                }
                // The step before was turned down, as a form is by its review page.
                Look::ControlMissing { changed: None, .. } | Look::WrongRecord { .. }
                    if quiet >= DRAWN && refusal.is_some() =>
                {
                    return Err(Halt::new(
                        Reason::Rejected,
                        format!("The site refused it: {}", refusal.unwrap_or_default()),
                    ));
                }
                Look::RecordAmbiguous { record, count } if quiet >= DRAWN => {
                    return Err(self.ambiguous(target, record, count));
                }
                Look::WrongRecord { shows } if quiet >= RECORD => {
                    return Ok(Err(Miss::Record {
                        is_unnamed: shows.is_none(),
                        halt: self.wrong_record(step, shows),
                    }));
                }
                // Its being there is what chose this way.
                Look::ControlMissing { .. } if quiet >= CONTROL && self.opens_way(step) => {
                    let message = format!(
                        "The page offers none of the ways that Mimic was shown, such as the {}.",
                        target.control
                    );
                    return Err(Halt::new(Reason::ControlMissing, message));
                }
                Look::ControlMissing { changed: Some(found), .. }
                    if !self.opens_way(step) && quiet >= DRAWN && self.is_plainly(step, target, &found) =>
                {
                    return Ok(Ok(self.adopt_plainly(step, target, *found)));
                }
                Look::ControlMissing { changed, .. } if quiet >= search.patience(CONTROL) => {
                    return Ok(Err(Miss::Control(changed)));
                }
                _ => {}
            }
            self.tab.change(at, 100).await?;
        }
    }

    /// Ends the wait if a person has come between, or the page states an outcome or wants a person.
    async fn heed_page(&mut self, step: &Step, target: &Target, look: &Look, quiet: Duration) -> Outcome<()> {
        if self.tab.intruded {
            self.heed_person(step).await?;
        }
        let at_home = self.tab.policy.is_home(&self.tab.url);
        if at_home {
            let other = if let Look::WrongRecord { shows } = look { shows.as_deref() } else { None };
            self.heed_outcomes(target.frame.as_ref(), other).await?;
        }
        let on_sign_in_page = wording::signs_in(self.tab.url.split('?').next().unwrap_or_default());
        if (matches!(look, Look::Found(_)) && at_home) || quiet < if on_sign_in_page { DRAWN } else { RECORD }
        {
            return Ok(());
        }
        let wall = self.wall().await?;
        self.tab.enter(target.frame.as_ref()).await?;
        match wall {
            Some(Need::SignIn) if step.signs_in() || self.expects_password(step) => Ok(()),
            Some(wall) => Err(Halt::wall(wall)),
            None => Ok(()),
        }
    }

    /// The page's complaint about the step before.
    fn refusal(&self) -> Option<String> {
        let complaint =
            self.complaint().filter(|_| self.written.is_empty() && self.tab.flights.prompted > 0)?;
        (complaint.tone == Tone::Invalid
            || wording::complains(&complaint.text)
            || complaint.text.split(' ').count() > 3)
            .then_some(complaint.text)
    }

    fn is_of_earlier_line(&self, found: &Found) -> bool {
        self.earlier.iter().flat_map(|earlier| &earlier.entered).any(|entered| entered.handle == found.handle)
    }

    /// Whether the step is the first of a way that the page chooses.
    fn opens_way(&self, step: &Step) -> bool {
        let before = self.before(step);
        step.when.iter().any(|condition| {
            matches!(condition, Condition::Offered { .. })
                && before.is_none_or(|before| !before.when.contains(condition))
        })
    }

    /// The step's `target` as this row has come to know it.
    pub fn target_of(&self, step: &Step, target: &Target) -> Target {
        self.on_line(step, self.as_repaired(step).action.target().unwrap_or(target).clone())
    }

    /// The target on the line that the step has reached.
    fn on_line(&self, step: &Step, target: Target) -> Target {
        let pass = self.passes.get(&step.id).copied().unwrap_or_default();
        Target {
            line: target
                .line
                .map(|line| if let Line::At(first) = line { Line::At(first + pass) } else { line }),
            ..target
        }
    }

    /// Whether a password field is part of the form that the step belongs to.
    fn expects_password(&self, step: &Step) -> bool {
        let secret = |other: &Step| {
            matches!(other.action, mimic_shared::workflow::Action::TypeSecret { .. }) && !other.signs_in()
        };
        !step.signs_in() && self.workflow.steps.iter().any(secret) && !wording::signs_in(&self.tab.url)
    }

    /// The page's latest message, as a sentence to add to Mimic's own.
    pub fn page_says(&self) -> String {
        let latest =
            self.news().into_iter().rfind(|text| text.tone != Tone::Plain && text.text.contains(' '));
        latest
            .map(|text| text.text)
            .or_else(|| self.objection.clone())
            .map(|text| format!(" The page says: {text}"))
            .unwrap_or_default()
    }

    fn key(&self, target: &Target, record: usize) -> String {
        target.records.get(record).map_or_else(
            || {
                format!(
                    "{} is \"{}\"",
                    target.control.name.as_input().unwrap_or("the name"),
                    target.control.name.show(&self.values)
                )
            },
            |key| key.describe(&self.values),
        )
    }

    fn missing(&self, target: &Target, record: usize, progress: &Progress) -> Halt {
        if let Some(why) = progress.unread.as_ref().filter(|_| record == 0) {
            let message = format!(
                "Mimic saw no record where {}, but it didn't see the whole list. {why} Teach it to search first.",
                self.key(target, record)
            );
            return Halt::new(Reason::RecordMissing, message);
        }
        let searched = match progress.pages {
            0 => String::new(),
            MAX_PAGES => format!(" Mimic gave up after {MAX_PAGES} pages; teach it to search first."),
            _ => " Mimic went through the whole list.".to_owned(),
        };
        Halt::new(
            Reason::RecordMissing,
            format!(
                "The page has no record where {}.{searched}{}",
                self.key(target, record),
                self.page_says()
            ),
        )
    }

    pub fn ambiguous(&self, target: &Target, record: usize, count: usize) -> Halt {
        let advice = "Add a column that tells them apart, such as Email, and teach the task again.";
        Halt::new(
            Reason::RecordAmbiguous,
            format!("The page has {count} records where {}. {advice}", self.key(target, record)),
        )
    }

    pub fn wrong_record(&self, step: &Step, shows: Option<String>) -> Halt {
        let key = RecordKey { fields: step.identity.clone(), ..RecordKey::default() }.describe(&self.values);
        let instead = shows.map(|text| format!(" It shows \"{}\".", clip(&text, 120))).unwrap_or_default();
        Halt::new(Reason::RecordMismatch, format!("The page doesn't show that {key}.{instead}"))
    }
}
