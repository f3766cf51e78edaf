//! The loop in which a model chooses the pilot's actions: look, ask, act, and notice when that leads nowhere.

mod finish;
mod memory;
mod turn;
mod vision;

use std::collections::HashSet;

use mimic_model::prompts::{Mask, discover};
use mimic_model::{Answer, Client, ModelError, Purpose, Usage};
use mimic_shared::protocol::discovery::{DiscoveryEvent, Goal};
use mimic_shared::protocol::page::{Look, PageReply, PageRequest};
use mimic_shared::template::Values;
use mimic_shared::text::clip;
use serde_json::{Value, json};

use super::pilot::{Path, Pilot, View};
use crate::browser::Browser;
use crate::page::{picture, wait};
use crate::stop::{Forbidden, InvalidInput, Result, Stop, Timeout, Unreachable};
pub use memory::Memory;
use turn::Sequel;
use vision::Picture;

/// So many turns without a page that is new are a stall.
const STALL: usize = 4;
const MOST_UNUSABLE_ANSWERS: usize = 3;
const MOST_FALSE_ENDS: usize = 2;

#[derive(Default)]
pub struct Brief {
    pub goal: Goal,
    /// The user's tips for the site, and its workflows in words.
    pub tips: Vec<String>,
    pub hints: Vec<String>,
    pub max_steps: usize,
    /// For a repair: the `look` that must find its control. The row's cells then stay out of the prompts.
    pub mends: Option<PageRequest>,
}

type Save<'a> = Box<dyn FnMut(&Path, &Memory, Usage) -> anyhow::Result<()> + Send + 'a>;

pub struct Agent<'a, 'p, B> {
    pilot: &'a mut Pilot<'p, B>,
    model: Client,
    brief: &'a Brief,
    pub memory: Memory,
    pub usage: Usage,
    /// Called after every turn.
    pub save: Save<'a>,
    warning: Option<String>,
    /// What the page said after the last action.
    messages: Vec<String>,
    pages: HashSet<String>,
    /// The values that no page has shown and no action has entered, until the model has been reminded of them.
    unmet: Values,
    idle_turns: usize,
    strikes: usize,
    unusable: usize,
    false_ends: usize,
}

impl<'a, 'p, B: Browser> Agent<'a, 'p, B> {
    pub fn new(pilot: &'a mut Pilot<'p, B>, model: Client, brief: &'a Brief, mut memory: Memory) -> Self {
        if memory.tasks.is_empty() {
            memory.begin(&brief.goal.text);
        }
        Self {
            model: model.redacting(pilot.redactor.clone()),
            unmet: if brief.mends.is_none() && pilot.path.legs.is_empty() {
                pilot.values.clone()
            } else {
                Values::new()
            },
            pilot,
            brief,
            memory,
            usage: Usage::default(),
            save: Box::new(|_, _, _| Ok(())),
            warning: None,
            messages: Vec::new(),
            pages: HashSet::new(),
            idle_turns: 0,
            strikes: 0,
            unusable: 0,
            false_ends: 0,
        }
    }

    /// Returns once the goal is known to be reached.
    pub async fn pursue(&mut self) -> Result<()> {
        let mut part = 0;
        for _ in 0..self.brief.max_steps {
            if self.is_mended().await? {
                return Ok(());
            }
            let view = self.pilot.view(part).await?;
            if self.brief.goal.plan && self.memory.steps == 0 {
                self.plan(&view).await;
            }
            self.idle_turns = if self.pages.insert(view.digest.clone()) { 0 } else { self.idle_turns + 1 };
            let sequel = if self.idle_turns >= STALL {
                Sequel::Stuck("The last actions led to nothing new.".to_owned())
            } else {
                self.turn(&view).await?
            };
            part = if sequel == Sequel::More {
                part + 1
            } else if sequel == Sequel::Stay {
                part
            } else {
                0
            };
            match sequel {
                Sequel::Reached => return Ok(()),
                Sequel::Stuck(why) => self.unstick(&why).await?,
                _ => {}
            }
            self.summarise().await;
            (self.save)(&self.pilot.path, &self.memory, self.usage).map_err(|error| Stop::storage(&error))?;
        }
        if self.is_mended().await? {
            return Ok(());
        }
        Err(Timeout::OutOfSteps(self.brief.max_steps).into())
    }

    async fn is_mended(&mut self) -> Result<bool> {
        let Some(look) = self.brief.mends.clone() else { return Ok(false) };
        Ok(matches!(self.pilot.tab.ask(look).await?, PageReply::Look { look: Look::Found(_), .. }))
    }

    /// First a nudge, then the last checkpoint, and then the end.
    async fn unstick(&mut self, why: &str) -> Result<()> {
        (self.strikes, self.idle_turns) = (self.strikes + 1, 0);
        let remedy = match self.strikes {
            1 => "Try another way.",
            2 if self.brief.mends.is_none() && self.pilot.retreat(self.pilot.path.legs.len()).await? => {
                "Mimic has gone back to the last checkpoint. Try another way."
            }
            _ => return Err(Timeout::Circling(why.to_owned()).into()),
        };
        self.warn(format!("{why} {remedy}"));
        Ok(())
    }

    fn warn(&mut self, message: String) {
        self.warning = Some(message.clone());
        self.pilot.tell(DiscoveryEvent::Warning { message });
    }

    /// `None` for an answer that isn't in the form that was asked for.
    async fn ask<T>(&mut self, asking: impl Future<Output = Answer<T>>) -> Result<Option<T>> {
        let Answer { result, usage } = wait::for_future(self.pilot.tab, asking).await?;
        self.usage += usage;
        self.pilot.tell(DiscoveryEvent::Spent(self.usage.into()));
        match result {
            Ok(answer) => Ok(Some(answer)),
            Err(ModelError::WrongForm | ModelError::AnswerTooLong) => Ok(None),
            Err(ModelError::Capped { period: "run", cap }) => Err(Forbidden::CostLimit(cap).into()),
            Err(error @ ModelError::Capped { .. }) => Err(Forbidden::ByPolicy(error.to_string()).into()),
            Err(error) => Err(Unreachable::Model(error.to_string()).into()),
        }
    }

    fn values(&self) -> Vec<Value> {
        let shown = |(name, value): (&String, &String)| {
            if self.brief.mends.is_some() {
                json!({ "name": name })
            } else {
                json!({ "name": name, "value": if self.pilot.redactor.hides_field(name) { mimic_redact::HIDDEN.to_owned() } else { clip(value, 500) } })
            }
        };
        self.pilot.values.iter().map(shown).collect()
    }

    fn masked(&self, text: &str) -> String {
        if self.brief.mends.is_some() {
            Mask::new(&self.pilot.values).line(text, 2000)
        } else {
            text.to_owned()
        }
    }

    fn page(&self, view: &View, numbered: bool) -> Value {
        let lines: Vec<String> = discover::lines(&view.outline, numbered)
            .iter()
            .map(|line| {
                // A cell such as 3 must not hide a control's number.
                let (start, rest) = line.split_once(' ').unwrap_or((line, ""));
                format!("{start} {}", self.masked(rest))
            })
            .collect();
        let url = if self.brief.mends.is_some() {
            mimic_judge::route::pattern(mimic_judge::route::path_of(self.pilot.tab.url()), |_| false)
        } else {
            self.pilot.tab.url().to_owned()
        };
        json!({ "url": self.masked(&url), "title": self.masked(&view.outline.title), "lines": lines })
    }

    /// Neither this nor a summary is worth ending the discovery for.
    async fn plan(&mut self, view: &View) {
        let (model, user) = (
            self.model.clone(),
            json!({ "goal": self.brief.goal.text, "tips": self.brief.tips, "workflows": self.brief.hints, "page": self.page(view, false) }),
        );
        match self.ask(discover::plan(&model, &user)).await {
            Ok(Some(plan)) => {
                self.memory.plan = plan.steps.iter().take(15).map(|step| clip(step, 200)).collect();
                self.pilot.tell(DiscoveryEvent::Plan { steps: self.memory.plan.clone() });
            }
            failed => self.pilot.tell(DiscoveryEvent::Warning {
                message: format!(
                    "There is no plan. {}",
                    failed.err().map(|stop| stop.to_string()).unwrap_or_default()
                ),
            }),
        }
    }

    async fn summarise(&mut self) {
        let old = self.memory.task().overflow();
        if old.is_empty() {
            return;
        }
        let (model, known) = (self.model.clone(), self.memory.task().summary.clone());
        let summary = self
            .ask(discover::summarise(&model, &json!({ "summary": known, "history": old })))
            .await
            .ok()
            .flatten();
        let plain = || old.iter().map(|did| clip(did, 100)).chain([known]).collect::<Vec<_>>().join(" ");
        self.memory.task().summary = clip(&summary.map_or_else(plain, |answer| answer.summary), 1500);
    }

    async fn turn(&mut self, view: &View) -> Result<Sequel> {
        let Goal { screenshots, vision, .. } = self.brief.goal;
        let jpeg = if screenshots || vision {
            picture::take(self.pilot.tab, &self.pilot.redactor).await
        } else {
            None
        };
        let picture = jpeg.and_then(|jpeg| Picture::new(&jpeg, view.outline.width));
        let by_sight = picture.as_ref().filter(|_| vision);
        let (is_whole, task) = (self.memory.tasks.len() == 1, self.memory.task().clone());
        let mut user = json!({
            "goal": task.goal, "values": self.values(), "placeholders": self.pilot.secrets.keys().collect::<Vec<_>>(),
            "tips": self.brief.tips, "notes": self.memory.notes, "summary": task.summary, "history": task.history(),
            "warning": self.warning.take().map(|warning| self.masked(&warning)), "page": self.page(view, by_sight.is_none()),
            "coordinates": by_sight.map(Picture::size),
        });
        if is_whole {
            (user["plan"], user["workflows"]) = (json!(self.memory.plan), json!(self.brief.hints));
        }
        let (model, pictures) =
            (self.model.clone(), Vec::from_iter(picture.as_ref().map(|picture| picture.base64.clone())));
        let purpose = if self.brief.mends.is_some() { Purpose::Heal } else { Purpose::Teach };
        let reply = self.ask(discover::turn(&model, purpose, &user, &pictures)).await?;
        self.memory.steps += 1;
        match reply {
            Some(reply) => self.follow(view, by_sight, reply).await,
            None => self.unusable("The answer wasn't one action in the form that was asked for."),
        }
    }

    fn unusable(&mut self, why: &str) -> Result<Sequel> {
        self.unusable += 1;
        if self.unusable >= MOST_UNUSABLE_ANSWERS {
            return Err(InvalidInput::UnusableAnswers(MOST_UNUSABLE_ANSWERS, why.to_owned()).into());
        }
        self.warn(why.to_owned());
        Ok(Sequel::Stay)
    }
}
