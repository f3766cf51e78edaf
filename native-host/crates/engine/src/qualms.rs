//! What a person would have noticed about a row that was saved, such as a page's complaint about an entry. The
//! site has the last word, but the row's result tells of it.

use mimic_shared::protocol::page::{Act, PageReply, PageRequest};
use mimic_shared::trace::Tone;

use super::halt::Outcome;
use super::row::Replay;
use super::tab::Mark;
use crate::browser::Browser;

const MAX_ASKED: usize = 6;

#[derive(Default)]
pub struct Qualms {
    /// Where the tab stood at the first entry on its page. What the page said before is no complaint.
    first_entry: Option<Mark>,
    said: Vec<String>,
}

impl Qualms {
    pub fn note_input(&mut self, act: &Act, mark: Mark) {
        if matches!(act, Act::Type { .. } | Act::Choose { .. })
            && self.first_entry.is_none_or(|first| first.documents != mark.documents)
        {
            self.first_entry = Some(mark);
        }
    }
}

impl<B: Browser> Replay<'_, B> {
    /// Before a write, keeps the complaints that the entries drew and the page still shows.
    pub async fn note_qualms(&mut self) -> Outcome<()> {
        let first = self.qualms.first_entry.take().filter(|first| first.documents == self.tab.documents);
        let Some((before, since)) = first.and_then(|first| self.tab.texts.split_at_checked(first.texts))
        else {
            return Ok(());
        };
        let drawn = since
            .iter()
            .filter(|text| text.tone == Tone::Invalid && text.text.contains(' ') && !before.contains(text));
        let latest: Vec<String> = drawn.rev().take(MAX_ASKED).map(|text| text.text.clone()).collect();
        for text in latest.into_iter().rev() {
            if !self.qualms.said.contains(&text)
                && let Some(PageReply::Count { count: 1.., .. }) =
                    self.tab.ask_this(PageRequest::Says { text: text.clone() }).await?
            {
                self.qualms.said.push(text);
            }
        }
        Ok(())
    }

    /// The message of a row that is done.
    pub fn voice_qualms(&mut self) -> String {
        if self.qualms.said.is_empty() {
            return String::new();
        }
        self.shared.warn_once(
            "The page complained about an entry, and the site saved it all the same. The results quote it \
             for each such row.",
        );
        format!("It was saved, although the page said: {}", self.qualms.said.join(" "))
    }
}
