//! Carries out one answer of the model's.

use mimic_model::prompts::discover::{self, Reply, Verb};
use mimic_shared::protocol::discovery::DiscoveryEvent;
use mimic_shared::protocol::outline::{OutlineLine, Query, Seen};
use mimic_shared::protocol::page::State;
use mimic_shared::template::Values;
use mimic_shared::text::{as_tick, clip, has_phrase};
use mimic_shared::trace::Pointing;
use mimic_shared::wording;

use super::vision::Picture;
use super::{Agent, MOST_FALSE_ENDS};
use crate::browser::Browser;
use crate::discover::pilot::{Move, View};
use crate::page::wait;
use crate::stop::{CheckFailed, NeedsPerson, Result};
use crate::timeouts;

const LONGEST_TEXT: usize = 10_000;

#[derive(Debug, PartialEq)]
pub enum Sequel {
    /// Look at the page from its top, at the same part of it, or at the next.
    Look,
    Stay,
    More,
    Stuck(String),
    Reached,
}

/// Puts each value where its name stands in braces. What a value itself holds is left alone.
fn fill(text: &str, values: &Values) -> Result<String, String> {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let value = piece.split_once('}').and_then(|(name, rest)| Some([values.get(name)?.as_str(), rest]));
        filled.extend(value.ok_or_else(|| format!("There is no value {{{}.", clip(piece, 60)))?);
    }
    Ok(filled)
}

impl<B: Browser> Agent<'_, '_, B> {
    fn move_of(&self, reply: &Reply) -> Result<Move, String> {
        let text = || {
            fill(&reply.text, &self.pilot.values)
                .ok()
                .filter(|_| reply.text.len() <= LONGEST_TEXT)
                .ok_or_else(|| {
                    "That text is too long, or has braces around something that is no value's name."
                        .to_owned()
                })
        };
        let is_cell = || self.pilot.values.keys().any(|name| reply.text == format!("{{{name}}}"));
        Ok(match reply.action {
            // A repair finds the way to a control. It decides nothing for the user.
            Verb::Tick | Verb::Untick | Verb::Keep | Verb::TypeSecret if self.brief.mends.is_some() => {
                return Err("A repair may not do that.".to_owned());
            }
            Verb::Type | Verb::Choose if self.brief.mends.is_some() && !is_cell() => {
                return Err("A repair may enter only one of the values.".to_owned());
            }
            Verb::Hover => Move::Point(Pointing::Hover),
            Verb::Tick | Verb::Untick => Move::Tick(reply.action == Verb::Tick),
            Verb::Type => Move::Type(text()?),
            Verb::Choose => Move::Choose(text()?),
            Verb::TypeSecret => Move::Secret(reply.text.trim_matches(['{', '}']).to_owned()),
            Verb::Press if matches!(&*reply.text, "Enter" | "Escape") => Move::Press(reply.text.clone()),
            Verb::Press => return Err("Only Enter and Escape can be pressed.".to_owned()),
            Verb::Keep
                if reply.note.trim().is_empty() || self.brief.goal.values.contains_key(reply.note.trim()) =>
            {
                return Err("Give the value a new name in `note`.".to_owned());
            }
            Verb::Keep => Move::Keep(clip(reply.note.trim(), 60)),
            _ => Move::Click,
        })
    }

    async fn element_of(
        &mut self,
        view: &View,
        picture: Option<&Picture>,
        reply: &Reply,
    ) -> Result<Result<Seen, String>> {
        let (seen, missing) = match picture {
            _ if reply.action == Verb::Keep => (
                self.pilot.select(vec![Query::Text(reply.text.clone())], true).await?,
                "No single element has those words.",
            ),
            Some(picture) => {
                let point = reply.x.zip(reply.y).and_then(|(x, y)| picture.in_window(x, y));
                (
                    self.pilot.select(Vec::from_iter(point.map(|(x, y)| Query::Point(x, y))), false).await?,
                    "There is no control at that point.",
                )
            }
            None => (
                reply.element.and_then(|number| view.outline.controls().nth(number.checked_sub(1)?)).cloned(),
                "The page has no control with that number.",
            ),
        };
        Ok(seen.ok_or_else(|| missing.to_owned()))
    }

    fn announce(&mut self, intent: &str) {
        self.pilot.tell(DiscoveryEvent::Step { step: self.memory.steps, intent: intent.to_owned() });
    }

    fn remember(&mut self, view: &View, did: &str) {
        let hidden = |text: &str| self.pilot.redactor.text(&self.masked(text));
        let saw: Vec<String> =
            discover::lines(&view.outline, false).iter().map(|line| hidden(line)).collect();
        let did = hidden(did);
        self.memory.task().remember(&saw, &did);
    }

    pub(super) async fn follow(
        &mut self,
        view: &View,
        picture: Option<&Picture>,
        reply: Reply,
    ) -> Result<Sequel> {
        self.memory.note(&reply.note);
        let said = clip(&reply.text, 300);
        let (intent, sequel) = match reply.action {
            Verb::GiveUp if self.memory.tasks.len() > 1 => {
                (format!("The sub-task failed: {said}"), self.leave_subtask())
            }
            Verb::GiveUp => return Err(NeedsPerson::ModelGaveUp(said).into()),
            Verb::Finish if self.memory.tasks.len() > 1 => {
                (format!("The sub-task is finished: {said}"), self.leave_subtask())
            }
            Verb::Finish => return self.finish(view, &reply.text).await,
            Verb::Subtask if self.memory.tasks.len() > 1 => {
                return self.unusable("A sub-task can't have one of its own.");
            }
            Verb::Subtask => {
                self.remember(view, &format!("Hand over: {said}"));
                self.memory.begin(&said);
                self.announce(&format!("Sub-task: {said}"));
                return Ok(Sequel::Look);
            }
            Verb::More if view.outline.has_more => ("Read on".to_owned(), Sequel::More),
            Verb::More => ("Read from the top".to_owned(), Sequel::Look),
            Verb::Wait => {
                wait::for_rest(self.pilot.tab, timeouts::FIND_RECORD).await?;
                ("Wait".to_owned(), Sequel::Stay)
            }
            Verb::Back if self.memory.is_repeat(&view.digest, "back") => {
                return Ok(Sequel::Stuck("It has gone back from this page twice already.".to_owned()));
            }
            Verb::Back => {
                match self.pilot.path.legs.len().checked_sub(1).filter(|_| self.brief.mends.is_none()) {
                    Some(legs) if self.pilot.retreat(legs).await? => {
                        self.memory.count(&view.digest, "back");
                        ("Go back".to_owned(), Sequel::Look)
                    }
                    _ => return self.unusable("There is no way back from here."),
                }
            }
            _ => return self.act(view, picture, &reply).await,
        };
        self.unusable = 0;
        self.announce(&intent);
        self.remember(view, &intent);
        Ok(sequel)
    }

    fn leave_subtask(&mut self) -> Sequel {
        self.memory.tasks.pop();
        Sequel::Look
    }

    async fn finish(&mut self, view: &View, quote: &str) -> Result<Sequel> {
        let doubt = if self.brief.mends.is_some() {
            Some("The control isn't there yet.".to_owned())
        } else {
            self.doubt(view, quote).await?
        };
        let Some(doubt) = doubt else { return Ok(Sequel::Reached) };
        self.false_ends += 1;
        if self.false_ends >= MOST_FALSE_ENDS {
            return Err(CheckFailed::FalseFinish(doubt).into());
        }
        self.warn(format!("It isn't finished. {doubt}"));
        Ok(Sequel::Look)
    }

    /// Once, before a save, names the values that have played no part so far.
    fn reminder(&mut self, view: &View, seen: &Seen, step: &Move) -> Option<String> {
        let entered = if let Move::Type(text) | Move::Choose(text) = step { text.as_str() } else { "" };
        let shown = view.outline.lines.iter().map(|line| match line {
            OutlineLine::Text(text) => text.clone(),
            OutlineLine::Control(seen) => match &seen.state {
                Some(State::Text(text)) => text.clone(),
                Some(State::Chosen(labels)) => labels.join(" "),
                _ => seen.control.label(),
            },
        });
        let met = shown.chain([entered.to_owned()]).collect::<Vec<_>>().join(" ");
        self.unmet.retain(|_, value| as_tick(value).is_none() && !has_phrase(&met, value));
        let saves = step.presses(seen).is_some_and(|label| wording::commits(&label)) && seen.list.is_none();
        (saves && !self.unmet.is_empty()).then(|| {
            let names: Vec<String> = std::mem::take(&mut self.unmet).into_keys().collect();
            format!(
                "Not pressed yet: nothing has shown or entered {}. If that is right, press it again.",
                names.join(", ")
            )
        })
    }

    async fn act(&mut self, view: &View, picture: Option<&Picture>, reply: &Reply) -> Result<Sequel> {
        let (seen, step) = match (self.element_of(view, picture, reply).await?, self.move_of(reply)) {
            (Ok(seen), Ok(step)) => {
                let step = step.fitted(&seen);
                (seen, step)
            }
            (Err(why), _) | (_, Err(why)) => return self.unusable(&why),
        };
        if self.brief.mends.is_some() && (matches!(step, Move::Tick(_)) || seen.list.is_some()) {
            return self.unusable("A repair may not do that.");
        }
        let sentence = step.sentence(&seen);
        if self.memory.is_repeat(&view.digest, &sentence) {
            return Ok(Sequel::Stuck(format!("\"{sentence}\" has been tried twice on this very page.")));
        }
        if let Some(reminder) = self.reminder(view, &seen, &step) {
            self.warn(reminder);
            return Ok(Sequel::Stay);
        }
        self.announce(&sentence);
        match self.pilot.take(view, &seen, &step).await? {
            Ok(messages) => {
                self.memory.count(&view.digest, &sentence);
                self.remember(
                    view,
                    &if messages.is_empty() {
                        sentence
                    } else {
                        format!("{sentence}. The page said: {messages:?}")
                    },
                );
                (self.messages, self.unusable) = (messages, 0);
                Ok(
                    if self.pilot.path.legs.last().is_some_and(|leg| leg.loaded)
                        || matches!(step, Move::Click)
                    {
                        Sequel::Look
                    } else {
                        Sequel::Stay
                    },
                )
            }
            Err(why) => {
                self.remember(view, &format!("{sentence}: not done."));
                self.unusable(&why)
            }
        }
    }
}
