//! The fourth rung: a model picks one of the candidates, or none.

use mimic_shared::control::Control;
use mimic_shared::export::Healer;
use mimic_shared::heal::choice::{Choice, Net, kinship_of};
use mimic_shared::heal::meaning::Kinship;
use mimic_shared::protocol::browser::{Command, Reply};
use mimic_shared::protocol::survey::{Candidate, Survey};
use mimic_shared::text::clip;
use mimic_shared::workflow::{Step, Target};

use crate::browser::Browser;
use crate::halt::Outcome;
use crate::row::Replay;
use mimic_compile::sentence;
use mimic_model::Client;
use mimic_model::prompts;

const MAX_PICTURES: usize = 6;
/// Larger than this, a control would show the page's data.
const MAX_PICTURE: [i32; 2] = [320, 120];

#[derive(Clone)]
pub struct Pick {
    control: Control,
    confidence: f64,
    summary: String,
}

impl<B: Browser> Replay<'_, B> {
    /// The error is what to tell the user. A step is asked about once in a run, whatever the answer.
    pub(super) async fn consult(
        &mut self,
        step: &Step,
        target: &Target,
        survey: &Survey,
    ) -> Outcome<Result<(Candidate, Choice, String), String>> {
        let kin = |candidate: &Candidate| kinship_of(target, &candidate.found.control, &self.values);
        let is_unchecked = !target.control.is_pressed() && self.stakes(step).net == Net::Torn;
        let offered: Vec<(&Candidate, Kinship)> = survey
            .candidates
            .iter()
            .map(|candidate| (candidate, kin(candidate)))
            .filter(|(_, kin)| !is_unchecked || *kin >= Kinship::Akin)
            .collect();
        if offered.is_empty() || !self.may_stand_in(step, target) {
            return Ok(Err("Nothing else there could be it.".to_owned()));
        }
        let Some(client) = self.shared.model.clone() else {
            return Ok(Err("Point it out in a run from the side panel or with --attended, or add an API \
                           key (`mimic key set`) so that a model can look for it."
                .to_owned()));
        };
        if !self.shared.memory.consulted.contains_key(&step.id) {
            let candidates: Vec<&Candidate> = offered.iter().map(|(candidate, _)| *candidate).collect();
            let pictures = if self.shared.settings.screenshots && !survey.shows_secret {
                self.pictures(&candidates).await?
            } else {
                Vec::new()
            };
            let verdict = self.put_question(&client, step, target, &candidates, pictures).await?;
            self.shared.memory.consulted.insert(step.id, verdict);
        }
        Ok(self.shared.memory.consulted[&step.id].clone().and_then(
            |Pick { control, confidence, summary }| {
                let is_pick = |(candidate, _): &(&Candidate, Kinship)| {
                    mimic_compile::for_every_row(&candidate.found.control, &self.values, target) == control
                };
                let place = offered.iter().position(is_pick).ok_or_else(|| {
                    format!("The {control}, which the model chose for an earlier row, isn't there either.")
                })?;
                Ok((
                    offered[place].0.clone(),
                    Choice { place, by: Healer::Model, confidence, kinship: offered[place].1, why: "" },
                    summary,
                ))
            },
        ))
    }

    async fn put_question(
        &mut self,
        client: &Client,
        step: &Step,
        target: &Target,
        candidates: &[&Candidate],
        pictures: Vec<(usize, String)>,
    ) -> Outcome<Result<Pick, String>> {
        let controls: Vec<Control> =
            candidates.iter().map(|candidate| candidate.found.control.clone()).collect();
        let sentence = sentence::of(&step.action, &self.workflow.origins).to_string();
        // Columns that the workflow doesn't use can be on the page too.
        let mut values = self.shared.run.job().rows[self.number - 1].values.clone();
        values.extend(self.values.clone());
        let answer = self
            .tab
            .meanwhile(prompts::pick_by_sight(
                client,
                &sentence,
                &target.control,
                &controls,
                &values,
                pictures,
            ))
            .await?;
        self.shared.usage += answer.usage;
        Ok(match answer.result {
            Ok(pick) => match pick.confident() {
                Some(place) => Ok(Pick {
                    control: mimic_compile::for_every_row(&controls[place], &self.values, target),
                    confidence: pick.confidence,
                    summary: clip(&pick.summary, 200),
                }),
                None => Err(format!(
                    "The model saw nothing that surely stands for it: {}",
                    clip(&pick.summary, 200)
                )),
            },
            Err(error) => Err(error.to_string()),
        })
    }

    /// Pictures of just those controls that have no name, if several have none.
    async fn pictures(&mut self, candidates: &[&Candidate]) -> Outcome<Vec<(usize, String)>> {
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
        if mute.len() < 2 || !self.tab.gives_trusted_input() {
            return Ok(pictures);
        }
        for place in mute {
            if let Ok(Reply::File { base64 }) = self
                .tab
                .call(Command::Capture { tab: self.tab.id, area: candidates[place].surroundings.area })
                .await?
            {
                pictures.push((place, base64));
            }
        }
        Ok(pictures)
    }
}
