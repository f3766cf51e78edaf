//! What the page says about a write.

use std::borrow::Cow;

use mimic_shared::protocol::page::{Look, Outlook};
use mimic_shared::request::Channel;
use mimic_shared::run::{Evidence, Reason};
use mimic_shared::text::{overlap, words};
use mimic_shared::trace::{Text, Tone};
use mimic_shared::wording;
use mimic_shared::workflow::{Step, Write};

use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::row::Replay;
use super::seek::{CONTROL, RECORD};
use crate::browser::Browser;
use crate::route;

use super::verdict::{GRACE, Verdict, rejected, unknown};

/// No second look settles this, since the record may show only the part that was saved.
pub fn contradicted(says: &str) -> Verdict {
    Verdict::Spoiled(Halt::new(Reason::Unconfirmed, format!("It was sent, but the site says: {says}")))
}

impl<B: Browser> Replay<'_, B> {
    /// A form in a frame stays there until the frame has drawn the answer.
    async fn await_frame(&mut self) -> Outcome<()> {
        let mark = self.mark;
        let loads = self
            .tab
            .flights
            .since(mark.flights)
            .iter()
            .any(|flight| flight.request.channel == Channel::Document);
        if self.tab.is_inside && loads {
            self.tab
                .until(RECORD, |tab| {
                    tab.inner_documents > mark.inner_documents || tab.documents > mark.documents
                })
                .await?;
        }
        Ok(())
    }

    pub async fn await_complaint(&mut self, write: &Write) -> Outcome<Option<Text>> {
        self.await_frame().await?;
        let mut patience = Patience::new();
        while self.complaint(write).is_none()
            && patience.quiet(self.tab, false) < GRACE
            && self.tab.broken.is_none()
        {
            let at = self.tab.outlook().await?.at;
            self.tab.change(at, 100).await?;
        }
        Ok(self.complaint(write))
    }

    /// What has appeared since the write. A warning that stood on the page before is no news, unless it is redrawn in a form.
    pub fn news(&self) -> Vec<Text> {
        let (before, after) = self.tab.texts.split_at(self.mark.texts.min(self.tab.texts.len()));
        after.iter().filter(|text| text.tone != Tone::Error || !before.contains(text)).cloned().collect()
    }

    pub fn confirms(&self, write: &Write, text: &Text) -> bool {
        // "0 invoices were updated" has the demonstrated words.
        !text.text.starts_with("0 ")
            && write
                .confirmations
                .iter()
                .any(|confirmation| confirmation.matches_wording(&text.text, &self.values))
    }

    pub fn complaint(&self, write: &Write) -> Option<Text> {
        let objects = |text: &Text| match text.tone {
            Tone::Plain => false,
            Tone::Notice => wording::complains(&text.text),
            Tone::Error | Tone::Invalid => text.text.contains(' ') || wording::complains(&text.text),
        };
        let mut complaints: Vec<Text> =
            self.news().into_iter().filter(|text| objects(text) && !self.confirms(write, text)).collect();
        complaints.dedup_by(|a, b| a.text == b.text);
        let tone = if complaints.iter().any(|text| text.tone == Tone::Invalid) {
            Tone::Invalid
        } else {
            complaints.first()?.tone
        };
        Some(Text {
            text: complaints.iter().take(4).map(|text| text.text.as_str()).collect::<Vec<_>>().join(" "),
            tone,
        })
    }

    /// Whether the write led to an address such as `?error=expired`.
    pub fn was_led_to_an_error(&self) -> bool {
        let writes = self
            .tab
            .flights
            .since(self.mark.flights)
            .iter()
            .filter(|flight| self.tab.guard.is_write_route(&flight.request));
        let is_own = |value: &str| self.values.values().any(|cell| cell == value);
        let complains = |(name, value): (Cow<str>, Cow<str>)| {
            !matches!(&*value, "" | "0" | "false")
                && (wording::complains(&name) || (!is_own(&value) && wording::complains(&value)))
        };
        writes
            .filter_map(|flight| flight.redirect.as_ref()?.split_once('?'))
            .any(|(_, query)| url::form_urlencoded::parse(query.as_bytes()).any(complains))
    }

    /// Why a page that says nothing against the write is still no sign that it was saved.
    fn doubt_about_page(&self, write: &Write, outlook: &Outlook) -> Option<&'static str> {
        if self.complaint(write).is_some() {
            return None;
        }
        if self.was_led_to_an_error() {
            return Some("The server answered with an address that names an error.");
        }
        let is_signed_out = outlook.asks_to_sign_in
            && self.tab.documents > self.mark.documents
            && wording::signs_in(route::path_of(&outlook.url));
        (is_signed_out && !write.confirmations.is_empty())
            .then_some("The server answered, but the site then asked to sign in and never confirmed it.")
    }

    /// Waits for the page that a write leads to, if any. Gives the patience that began once it was on its way.
    async fn await_answer(&mut self, step: &Step) -> Outcome<Patience> {
        if step.expect.loads_page {
            let before = self.mark.documents;
            self.tab.until(RECORD, |tab| tab.loading || tab.documents > before).await?;
        }
        self.await_frame().await?;
        let patience = Patience::new();
        let questions = self.after_write(step);
        if questions.len() > 1 {
            self.tab.until(RECORD, |tab| !tab.loading).await?;
            self.tab.foresee(questions).await?;
        }
        Ok(patience)
    }

    /// The server has answered as demonstrated. `reloaded` means that the answer is a page, which may be the form again.
    pub async fn by_page(&mut self, step: &Step, write: &Write, reloaded: bool) -> Outcome<Verdict> {
        let accepted = Verdict::Accepted(Evidence::Response);
        let mut patience = self.await_answer(step).await?;
        loop {
            let outlook = match self.tab.outlook().await {
                Err(halt) if halt.reason == Reason::Unreachable => {
                    return Ok(unknown(format!(
                        "The server accepted it, but the next page is missing. {}",
                        halt.message
                    )));
                }
                outlook => outlook?,
            };
            let news = self.news();
            if news.iter().any(|text| {
                self.confirms(write, text) && (text.tone != Tone::Plain || self.complaint(write).is_none())
            }) {
                return Ok(accepted);
            }
            if let Some(doubt) = self.doubt_about_page(write, &outlook) {
                return Ok(unknown(doubt));
            }
            let form_is_back = match step.action.target() {
                Some(target) if reloaded => matches!(self.look(target, &[]).await?.0, Look::Found(_)),
                _ => !outlook.cleared,
            };
            let interfered = self.tab.guard.window.as_ref().is_some_and(|window| window.interfered);
            match self.complaint(write) {
                Some(complaint) if interfered => {
                    return Ok(unknown(format!(
                        "The server accepted it. Mimic then stopped a further request, and the page says: {}",
                        complaint.text
                    )));
                }
                Some(complaint)
                    if form_is_back
                        && (write.clears || complaint.tone == Tone::Invalid)
                        && self.tab.documents <= self.mark.documents + usize::from(reloaded) =>
                {
                    return Ok(rejected(&complaint.text));
                }
                // A word or two in a warning's colour may be a label on the next page.
                Some(complaint)
                    if reloaded
                        || complaint.tone == Tone::Invalid
                        || wording::complains(&complaint.text)
                        || words(&complaint.text).len() > 3 =>
                {
                    return Ok(contradicted(&complaint.text));
                }
                _ => {}
            }
            // A banner may be reworded, but one that said "saved" goes on saying something of the kind.
            let lost_success = write.confirmations.iter().any(|old| wording::succeeds(&old.wording()))
                && !news.iter().any(|text| wording::succeeds(&text.text));
            let is_new_sentence = |text: &Text| {
                words(&text.text).len() > 2 && !self.tab.texts[..self.mark.texts].contains(text)
            };
            let settled = patience.quiet(self.tab, outlook.busy) >= GRACE;
            let denies = |text: &&Text| {
                text.tone == Tone::Notice
                    && (wording::denies(&text.text) || (lost_success && settled && is_new_sentence(text)))
            };
            if let Some(denial) = news.iter().find(denies).filter(|_| !write.confirmations.is_empty()) {
                return Ok(contradicted(&denial.text));
            }
            let reworded = news.iter().any(|text| {
                write.confirmations.iter().any(|old| {
                    overlap(&old.show(&self.values), &text.text) >= 0.6 && !wording::denies(&text.text)
                })
            });
            let quiet = patience.quiet(self.tab, outlook.busy || (outlook.unanswered && write.clears));
            let moved_on = !write.clears || !form_is_back;
            let agreed =
                if reloaded { write.confirmations.is_empty() || reworded } else { moved_on || reworded };
            // Where the demonstration was confirmed in words, their absence gives a complaint time to appear.
            if agreed
                && (write.confirmations.is_empty() && write.clears
                    || reworded
                    || quiet >= GRACE / if write.confirmations.is_empty() { 8 } else { 1 })
            {
                return Ok(accepted);
            }
            if quiet >= RECORD {
                let said = news
                    .iter()
                    .find(|text| text.tone != Tone::Plain)
                    .or(news.first())
                    .map(|text| format!(" It says: {}", text.text));
                return Ok(unknown(format!(
                    "The server answered, but the page doesn't confirm it as it did in the demonstration.{}",
                    said.unwrap_or_default()
                )));
            }
            self.tab.await_outlook(outlook.at, 50).await?;
        }
    }

    /// The demonstration sent nothing visible, so only the page can tell.
    pub async fn by_page_alone(&mut self, write: &Write) -> Outcome<Verdict> {
        self.shared.warn_once(
            "This site saves in a way that Mimic can't hold or see, so it goes by what the page shows.",
        );
        let mut patience = Patience::new();
        loop {
            let outlook = self.tab.outlook().await?;
            let quiet = patience.quiet(self.tab, outlook.busy || (outlook.unanswered && write.clears));
            let failed = self
                .tab
                .flights
                .since(self.mark.flights)
                .iter()
                .filter(|flight| {
                    route::nature(&flight.request) != route::Nature::Chatter
                        && (!flight.request.is_safe_method() || flight.request.channel == Channel::Document)
                })
                .find_map(|flight| flight.status.filter(|status| *status >= 400));
            if let Some(status) = failed {
                return Ok(unknown(format!("The server answered with the error {status}.")));
            }
            if let Some(question) = self.tab.refused_question.take() {
                return Ok(Verdict::Refused(Halt::asked(&question)));
            }
            let confirmed = self.news().iter().any(|text| self.confirms(write, text));
            match self.complaint(write).filter(|_| !confirmed) {
                Some(complaint)
                    if !outlook.cleared
                        && self.guarded
                        && self.tab.has_debugger
                        && !self.wrote_elsewhere() =>
                {
                    return Ok(rejected(&complaint.text));
                }
                Some(complaint) => return Ok(contradicted(&complaint.text)),
                None => {}
            }
            let silent =
                write.confirmations.is_empty() && (outlook.cleared || !write.clears) && quiet >= GRACE / 4;
            if !self.tab.flights.pending()
                && (confirmed || silent || (write.clears && outlook.cleared && quiet >= GRACE))
            {
                return Ok(Verdict::Accepted(Evidence::Page));
            }
            if quiet >= CONTROL {
                return Ok(unknown("The page doesn't confirm it as it did in the demonstration."));
            }
            self.tab.change(outlook.at, 50).await?;
        }
    }
}
