//! The fourth rung. A model picks one of the candidates, or none. Where there is none, it may look for the way to
//! the control, in the loop of a discovery in which nothing may be written. Each is tried once for a step in a run.

use std::collections::{HashMap, HashSet};

use mimic_compile::sentence;
use mimic_model::{Client, Usage, prompts};
use mimic_shared::control::Control;
use mimic_shared::export::Healer;
use mimic_shared::heal::choice::{Choice, Net, kinship_of};
use mimic_shared::heal::meaning::Kinship;
use mimic_shared::protocol::browser::{Command, Reply};
use mimic_shared::protocol::discovery::Goal;
use mimic_shared::protocol::page::PageRequest;
use mimic_shared::protocol::survey::{Candidate, Survey};
use mimic_shared::text::clip;
use mimic_shared::workflow::StepId;

use super::stand_in::StandIns;
use super::{Sought, person};
use crate::browser::Browser;
use crate::discover::agent::{Agent, Brief, Memory};
use crate::discover::pilot::{Oversight, Pilot};
use crate::page::{Tab, wait};
use crate::row::Row;
use crate::stop::{RecordMismatch, Result};

const MAX_PICTURES: usize = 6;
/// Larger than this, a control would show the page's data.
const MAX_PICTURE: [i32; 2] = [320, 120];
const MOST_STEPS: usize = 6;
/// The control was found at the end of the way, and the write is still compared.
const CONFIDENCE_IN_WAY: f64 = 0.8;

#[derive(Clone)]
struct Pick {
    control: Control,
    confidence: f64,
    summary: String,
}

/// The error is what to tell the user.
type Advice<T> = std::result::Result<T, String>;

#[derive(Default)]
pub struct ModelHelp {
    picks: HashMap<StepId, Advice<Pick>>,
    explored: HashSet<StepId>,
    usage: Usage,
}

impl ModelHelp {
    /// What the model has cost since this was last asked.
    pub fn take_usage(&mut self) -> Usage {
        std::mem::take(&mut self.usage)
    }

    /// The step has been repaired, so it may be asked about again if it breaks again.
    pub(super) fn forget(&mut self, step: StepId) {
        self.picks.remove(&step);
    }

    pub(super) async fn consult<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        sought @ Sought { step, target }: Sought<'_>,
        survey: &Survey,
    ) -> Result<Advice<(Candidate, Choice, String)>> {
        let rules = StandIns::of(row, step);
        let is_unchecked = !target.control.is_pressed() && rules.stakes().net == Net::Torn;
        let with_kinship = survey
            .candidates
            .iter()
            .map(|other| (other, kinship_of(target, &other.found.control, row.plan.values())));
        let (offered, kinships): (Vec<&Candidate>, Vec<Kinship>) =
            with_kinship.filter(|(_, kinship)| !is_unchecked || *kinship >= Kinship::Akin).unzip();
        if offered.is_empty() || !rules.are_allowed(target) {
            return Ok(Err("Nothing else there could be it.".to_owned()));
        }
        let Some(client) = &row.run.model else {
            return Ok(Err(
                "Point it out in a run from the side panel, or add an API key so that a model can look for it. In \
                 a terminal, those are `--attended` and `mimic key set`."
                    .to_owned(),
            ));
        };
        if !self.picks.contains_key(&step.id) {
            let may_picture = row.run.settings.screenshots && !survey.shows_secret;
            let pictures = if may_picture { pictures(row.tab, &offered).await? } else { Vec::new() };
            let pick = self.ask(row, client, sought, &offered, pictures).await?;
            self.picks.insert(step.id, pick);
        }
        Ok(self.picks[&step.id].clone().and_then(|Pick { control, confidence, summary }| {
            let is_pick = |other: &&Candidate| {
                mimic_compile::for_every_row(&other.found.control, row.plan.values(), target) == control
            };
            let gone =
                || format!("The {control}, which the model chose for an earlier row, isn't there either.");
            let place = offered.iter().position(is_pick).ok_or_else(gone)?;
            let choice = Choice { place, by: Healer::Model, confidence, kinship: kinships[place], why: "" };
            Ok((offered[place].clone(), choice, summary))
        }))
    }

    async fn ask<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        client: &Client,
        Sought { step, target }: Sought<'_>,
        candidates: &[&Candidate],
        pictures: Vec<(usize, String)>,
    ) -> Result<Advice<Pick>> {
        let controls: Vec<Control> =
            candidates.iter().map(|candidate| candidate.found.control.clone()).collect();
        let (sentence, cells) =
            (sentence::of(&step.action, &row.plan.workflow().origins).to_string(), row.all_cells());
        let asking = prompts::pick_by_sight(client, &sentence, &target.control, &controls, &cells, pictures);
        let answer = wait::for_future(row.tab, asking).await?;
        self.usage += answer.usage;
        Ok(answer.result.map_err(|error| error.to_string()).and_then(|pick| {
            let summary = clip(&pick.summary, 200);
            let place = pick
                .confident()
                .ok_or_else(|| format!("The model saw nothing that surely stands for it: {summary}"))?;
            let control = mimic_compile::for_every_row(&controls[place], row.plan.values(), target);
            Ok(Pick { control, confidence: pick.confidence, summary })
        }))
    }

    /// Whether the control is there now.
    pub(super) async fn explore<B: Browser>(
        &mut self,
        row: &mut Row<'_, B>,
        Sought { step, target }: Sought<'_>,
    ) -> Result<bool> {
        let may = row.run.settings.explore_heals
            && StandIns::of(row, step).may_be_shown()
            && target.frame.is_none()
            && !step.signs_in();
        let Some(model) = row.run.model.clone().filter(|_| may && self.explored.insert(step.id)) else {
            return Ok(false);
        };
        let text = format!(
            "The site has changed. Bring into view what this next step needs, without taking the step or saving \
             anything: {}",
            sentence::of(&step.action, &row.plan.workflow().origins)
        );
        let mends = Some(PageRequest::look(target, &step.identity, row.plan.values()));
        let brief = Brief {
            goal: Goal { text, ..Goal::default() },
            max_steps: MOST_STEPS,
            mends,
            ..Brief::default()
        };
        let (from, mark, cells) = (row.tab.url().to_owned(), row.tab.mark(), row.all_cells());
        let mut pilot = Pilot::new(row.tab, Oversight::forbidding(), row.run.redactor.clone(), cells);
        pilot.path.start.clone_from(&from);
        pilot.engage().await?;
        let mut agent = Agent::new(&mut pilot, model, &brief, Memory::default());
        let found = agent.pursue().await;
        self.usage += agent.usage;
        drop(agent);
        let trace = pilot.trace().await;
        pilot.disengage().await?;
        // Another page could be another record's, unless the step can tell.
        let can_tell = row.plan.workflow().key_inputs().is_empty()
            || !step.identity.is_empty()
            || target.key_inputs().next().is_some();
        if !can_tell && (row.tab.url() != from || row.tab.has_loaded_since(mark)) {
            return Err(RecordMismatch::LeftByModel.into());
        }
        match found.and(trace) {
            Ok(trace) => Ok(person::insert_shown(
                row,
                step,
                &trace,
                (Healer::Model, CONFIDENCE_IN_WAY),
                "The model found",
            )
            .is_ok()),
            Err(stop) if stop.ends_work() => Err(stop),
            Err(stop) => {
                row.events.warn_once(&format!(
                    "The model found no way to step {}. {stop}",
                    row.plan.place_of(step.id)
                ));
                Ok(false)
            }
        }
    }
}

/// Pictures of just those controls that have no name, if several have none.
async fn pictures<B: Browser>(tab: &mut Tab<B>, candidates: &[&Candidate]) -> Result<Vec<(usize, String)>> {
    let is_mute = |candidate: &Candidate| {
        let (control, [.., width, height]) = (&candidate.found.control, candidate.surroundings.area);
        control.is_pressed()
            && !control.name.to_string().contains(char::is_alphanumeric)
            && candidate.behind.is_none()
            && (1..=MAX_PICTURE[0]).contains(&width)
            && (1..=MAX_PICTURE[1]).contains(&height)
    };
    let mute: Vec<usize> =
        (0..candidates.len()).filter(|&place| is_mute(candidates[place])).take(MAX_PICTURES).collect();
    let mut pictures = Vec::new();
    if mute.len() < 2 || !tab.gives_trusted_input() {
        return Ok(pictures);
    }
    for place in mute {
        let capture = Command::Capture { tab: tab.id(), area: candidates[place].surroundings.area };
        if let Ok(Reply::File { base64 }) = tab.call(capture).await? {
            pictures.push((place, base64));
        }
    }
    Ok(pictures)
}
