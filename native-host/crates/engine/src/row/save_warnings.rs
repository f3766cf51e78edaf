//! A page's complaints about entries that were then saved. The site has the last word, but the row's result tells
//! of them.

use mimic_shared::protocol::page::{Act, PageReply, PageRequest};
use mimic_shared::trace::Tone;

use crate::browser::Browser;
use crate::page::{Mark, Tab};
use crate::stop::Result;

const MAX_ASKED: usize = 6;

#[derive(Default)]
pub struct SaveWarnings {
    /// Where the tab stood at the first entry on its page. What the page said before is no complaint.
    first_entry: Option<Mark>,
    said: Vec<String>,
}

impl SaveWarnings {
    pub fn note_input(&mut self, act: &Act, mark: Mark) {
        if matches!(act, Act::Type { .. } | Act::Choose { .. })
            && self.first_entry.is_none_or(|first| first.documents != mark.documents)
        {
            self.first_entry = Some(mark);
        }
    }

    /// Before a write, keeps the complaints that the entries drew and the page still shows.
    pub async fn collect<B: Browser>(&mut self, tab: &mut Tab<B>) -> Result<()> {
        let Some(first) = self.first_entry.take().filter(|first| !tab.has_loaded_since(*first)) else {
            return Ok(());
        };
        let messages = tab.messages(first);
        let drawn = messages.since.iter().filter(|text| {
            text.tone == Tone::Invalid && text.text.contains(' ') && !messages.before.contains(text)
        });
        let latest: Vec<String> = drawn.rev().take(MAX_ASKED).map(|text| text.text.clone()).collect();
        for text in latest.into_iter().rev() {
            if !self.said.contains(&text)
                && let Some(PageReply::Count { count: 1.., .. }) =
                    tab.ask_this(PageRequest::Says { text: text.clone() }).await?
            {
                self.said.push(text);
            }
        }
        Ok(())
    }

    pub fn said(&self) -> &[String] {
        &self.said
    }
}
