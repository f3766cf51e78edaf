//! Takes one row through the workflow's steps.

use mimic_shared::run::RowResult;
use mimic_shared::workflow::{Action, Condition, Step};
use tokio::time::Instant;

use super::cells;
use super::course::Turn;
use super::files::Downloads;
use super::halt::{Halt, Outcome};
use super::heal::Turnabout;
use super::qualms::Qualms;
use super::resume::Sequel;
use super::row::{Earlier, Replay};
use super::tab::Mark;
use crate::browser::Browser;

/// How far an attempt has got.
#[derive(Default)]
pub struct Progress {
    turns: Vec<Turn>,
    at: usize,
    last_write: Option<usize>,
    signing_in: bool,
    /// About the last write, while a look at the record may still settle it.
    doubt: Option<Halt>,
    written_at: Mark,
}

impl Progress {
    pub fn through(turns: Vec<Turn>) -> Self {
        Self { turns, ..Self::default() }
    }

    pub fn due(&self) -> Option<&Turn> {
        self.turns.get(self.at)
    }

    pub fn pass(&mut self) {
        self.at += 1;
    }
}

impl<B: Browser> Replay<'_, B> {
    pub async fn run(&mut self) -> RowResult {
        self.tab.strayed = None;
        let mut outcome = self.attempts().await;
        if outcome.as_ref().is_err_and(Halt::passes) && self.may_restart() {
            outcome = self.attempts().await;
        }
        self.tab.guard.close();
        if outcome.is_ok() {
            self.keep_restraint();
        }
        self.result(outcome)
    }

    /// Forgets an earlier attempt, and goes to where the row starts.
    pub async fn begin(&mut self) -> Outcome<()> {
        (self.has_begun, self.began, self.qualms) = (false, Instant::now(), Qualms::default());
        // The page that the person is working on is not taken from under them.
        if let Some(first) = self.workflow.clone().steps.first() {
            match self.heed_person(first).await {
                Err(halt) if halt != Halt::handed_back() => return Err(halt),
                _ => {}
            }
        }
        self.tab.begin_row();
        self.tab.policy.is_away = false;
        self.propose(None, "Open the first page");
        (self.entered, self.references, self.passes, self.outputs) = Default::default();
        (self.taken, self.earlier, self.decided, self.passed_over) = Default::default();
        let here = self.shared.run.job().options.here;
        self.tab.switch(0).await?;
        self.tab.attach(!here).await?;
        self.has_begun = true;
        match self.shared.prepared.clone() {
            _ if here => {}
            Some(url) => self.tab.load(&url).await?,
            None => self.open(&self.workflow.clone().start).await?,
        }
        self.tab.downloads = Downloads::default();
        self.mind_debugger();
        self.note_standing_messages().await
    }

    fn mind_debugger(&mut self) {
        if !self.tab.has_debugger {
            self.shared.warn_once(
                "The browser's debugger is unavailable in this tab, often because of a password manager. \
                 Mimic uses page events instead, which some sites ignore, and can't hold a request before \
                 it leaves.",
            );
        }
    }

    /// Sets aside what the step entered for the line before.
    fn take_turn(&mut self, step: &Step, turn: &Turn) -> Outcome<()> {
        if let Some((_, rules)) = &self.shared.rules {
            cells::check_step(step, &rules.demanding[turn.index], &self.values)?;
        }
        if self.passes.insert(step.id, turn.pass).is_some() {
            let entered = self
                .entered
                .remove(&step.id)
                .filter(|_| step.action.target().is_some_and(|target| target.line.is_some()));
            self.earlier.extend(self.references.remove(&step.id).map(|references| Earlier {
                step: step.id,
                references,
                entered,
            }));
        }
        self.taken.push((step.id, self.values.clone()));
        Ok(())
    }

    /// Later rows begin where the steps that are taken once have led.
    fn note_once(&mut self, step: &Step) {
        if !step.when.contains(&Condition::Once) {
            return;
        }
        self.shared.done_once.insert(step.id);
        let is_general = |step: &Step| {
            (step.signs_in() || step.when.contains(&Condition::Once))
                && step.action.inputs().next().is_none()
                && !matches!(step.action, Action::Switch { .. })
        };
        if !self.workflow.start.path.is_bound()
            && self.workflow.steps[..self.place(step)].iter().filter(|step| !step.is_detour()).all(is_general)
        {
            self.shared.prepared = Some(self.tab.loadable.clone());
        }
    }

    /// Starts over for as long as healing has something else to try. Each step gives it cause only once or twice.
    async fn attempts(&mut self) -> Outcome<()> {
        loop {
            let Err(mut halt) = self.attempt().await else { return Ok(()) };
            if !(self.met.is_none()
                && self.written.is_empty()
                && self.in_doubt.is_empty()
                && self.has_second_thoughts(&mut halt))
            {
                return Err(halt);
            }
        }
    }

    async fn attempt(&mut self) -> Outcome<()> {
        self.begin_mending();
        let turns = self.admit()?;
        let last_write = turns.iter().rposition(|turn| self.workflow.steps[turn.index].write.is_some());
        if self.workflow.writes() && last_write.is_none() {
            self.needless = Some("Its cells leave out every step that saves.");
            return Ok(());
        }
        if self.has_files(&turns) {
            self.needless = Some("The folder already has its file.");
            return Ok(());
        }
        let mut progress = Progress { turns, last_write, ..Progress::default() };
        let mut outcome = self.begin().await;
        let doubt = loop {
            if let Err(halt) = outcome {
                if progress.doubt.is_some() {
                    break progress.doubt;
                }
                match self.recover(halt, &progress.turns, progress.at).await? {
                    Sequel::At(place) => progress.at = place,
                    Sequel::Finished => return Ok(()),
                }
            }
            if progress.due().is_none() {
                break self.conclude(progress.doubt, progress.written_at).await?;
            }
            outcome = self.advance(&mut progress).await;
        };
        match (doubt, last_write) {
            (Some(doubt), Some(write_at)) => self.settle_by_looking(doubt, &progress.turns, write_at).await,
            (doubt, _) => doubt.map_or(Ok(()), Err),
        }
    }

    /// Takes the turn that is due. After an error it is still due.
    pub async fn advance(&mut self, progress: &mut Progress) -> Outcome<()> {
        let (workflow, at) = (self.workflow.clone(), progress.at);
        self.values = self.values_of(&progress.turns[at]);
        let is_needless = self
            .is_signed_in_for(&workflow.steps[progress.turns[at].index], &mut progress.signing_in)
            .await?;
        if !is_needless {
            self.arrange(&mut progress.turns, at).await?;
        }
        if is_needless || !self.takes(&progress.turns[at..]).await? {
            progress.at += 1;
            return Ok(());
        }
        let turn = &progress.turns[at];
        let mut step = self.as_repaired(&workflow.steps[turn.index]);
        self.take_turn(&step, turn)?;
        let question = Self::confirmation(&workflow, &progress.turns[at..]);
        if let Some(question) = question {
            (step.write, step.expect) = (question.write.clone(), question.expect.clone());
        }
        let outcome = self.step(&step, question).await;
        self.mind_debugger();
        if let Some(turnabout) = self.mending.turnabout.take_if(|turnabout| *turnabout != Turnabout::Restart)
        {
            self.taken.pop();
            self.passes.remove(&step.id);
            progress.at += usize::from(turnabout != Turnabout::Rearrange);
            return Ok(());
        }
        match outcome? {
            Some(halt) if Some(at) == progress.last_write => {
                progress.doubt = Some(halt.clone());
                if !(self.check_tells() && self.is_first_time()) {
                    return Err(halt);
                }
                self.tab.load(&self.tab.loadable.clone()).await?;
            }
            Some(halt) => return Err(halt),
            None => {}
        }
        if step.write.is_some() {
            progress.written_at = self.mark;
        }
        self.note_once(&step);
        progress.at += 1;
        Ok(())
    }
}
