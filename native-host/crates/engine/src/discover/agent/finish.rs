//! Whether the goal is really reached. The model's word for it is never enough.

use mimic_model::prompts::discover;
use mimic_shared::text::{clip, words};
use mimic_shared::wording;
use serde_json::json;

use super::Agent;
use crate::browser::Browser;
use crate::discover::pilot::View;
use crate::stop::Result;

/// Whether the goal begins, or goes on, with a verb that changes something.
fn asks_for_write(goal: &str) -> bool {
    let mut words = words(goal);
    words.insert(0, "then".to_owned());
    words.windows(2).any(|pair| {
        matches!(&*pair[0], "then" | "and" | "please")
            && pair[1] != "sign"
            && (wording::commits(&pair[1]) || matches!(&*pair[1], "change" | "edit" | "rename" | "message"))
    })
}

impl<B: Browser> Agent<'_, '_, B> {
    /// Why it isn't. `quote` is what the model says the page shows.
    pub(super) async fn doubt(&mut self, view: &View, quote: &str) -> Result<Option<String>> {
        let (goal, path) = (&self.brief.goal, &self.pilot.path);
        if let Some(refusal) = path.writes.last().and_then(|sent| sent.refusal.as_ref()) {
            return Ok(Some(format!("The site refused the last save: {refusal}")));
        }
        if path.legs.is_empty() {
            return Ok(Some("Nothing has been done yet.".to_owned()));
        }
        if path.writes.is_empty() && asks_for_write(&goal.text) {
            return Ok(Some("Nothing has been saved yet.".to_owned()));
        }
        if let Some(wanted) = goal.until_url.as_ref().filter(|wanted| !self.pilot.tab.url().contains(*wanted))
        {
            return Ok(Some(format!("The page's address doesn't have \"{wanted}\".")));
        }
        let is_checked = goal.until_url.is_some() || goal.until_text.is_some();
        if let Some(words) = path.writes.last().and_then(|sent| sent.doubt.as_ref()).filter(|_| !is_checked) {
            return Ok(Some(format!("The last save was sent, but the site says: {words}")));
        }
        let wanted = goal.until_text.clone().or((!is_checked).then(|| quote.to_owned()));
        if let Some(wanted) = wanted
            && !self.has_said(&wanted).await?
        {
            return Ok(Some(format!("The page doesn't say \"{}\".", clip(&wanted, 200))));
        }
        if is_checked {
            return Ok(None);
        }
        let writes: Vec<&String> = self.pilot.path.writes.iter().map(|sent| &sent.request).collect();
        let user = json!({ "goal": self.brief.goal.text, "values": self.values(), "writes": writes, "page": self.page(view, false), "messages": self.messages });
        let model = self.model.clone();
        Ok(match self.ask(discover::judge(&model, &user)).await? {
            Some(judgement) if judgement.reached => None,
            Some(judgement) => {
                Some(format!("A second look doesn't find the goal reached: {}", clip(&judgement.why, 200)))
            }
            None => Some("A second look gave no answer.".to_owned()),
        })
    }

    /// A toast may have gone by now.
    async fn has_said(&mut self, text: &str) -> Result<bool> {
        Ok(self.messages.iter().any(|message| mimic_shared::text::has_phrase(message, text))
            || self.pilot.tab.says(text).await?)
    }
}
