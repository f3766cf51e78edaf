//! A masked picture of the page, for the report of a failed row or for a model.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic_shared::protocol::browser::{Command, Reply};
use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::protocol::survey::{Glimpse, Piece};
use mimic_shared::run::{Reason, RowResult};

use super::row::Replay;
use super::tab::Tab;
use crate::browser::Browser;
use mimic_redact::{HIDDEN, Redactor};

const MOST_IN_A_RUN: usize = 1000;
const PATIENCE: Duration = Duration::from_secs(4);

/// A value may be drawn in several pieces, with or without space between them.
fn masks(pieces: &[Piece], redactor: &Redactor) -> Vec<[f64; 4]> {
    let mut hidden: Vec<bool> = pieces
        .iter()
        .map(|piece| {
            piece.text.as_ref().is_none_or(|text| text.contains(HIDDEN) || !redactor.spans(text).is_empty())
                || redactor.hides_field(&piece.label)
        })
        .collect();
    for gap in [" ", ""] {
        let (mut all, mut places) = (String::new(), Vec::new());
        for text in pieces.iter().map(|piece| piece.text.as_deref().unwrap_or_default()) {
            places.push(all.len()..all.len() + text.len());
            all.extend([text, gap]);
        }
        for span in redactor.spans(&all) {
            for (place, hidden) in places.iter().zip(&mut hidden) {
                *hidden |= place.start < span.end && span.start < place.end;
            }
        }
    }
    // "Date of birth:" says what the rest of its line, or the next piece, is.
    for (place, piece) in pieces.iter().enumerate() {
        if let Some((_, rest)) = piece
            .text
            .as_ref()
            .and_then(|text| text.split_once(':'))
            .filter(|(label, _)| redactor.hides_field(label))
        {
            hidden[(place + usize::from(rest.is_empty())).min(pieces.len() - 1)] = true;
        }
    }
    pieces.iter().zip(hidden).filter(|(_, hidden)| *hidden).map(|(piece, _)| piece.area).collect()
}

impl<B: Browser> Replay<'_, B> {
    pub async fn keep_picture(&mut self, result: &RowResult) {
        let has_failed = result.is_trouble()
            && !matches!(result.reason, Some(Reason::Stopped | Reason::Interrupted | Reason::Storage));
        if !(has_failed && self.has_begun && self.tab.has_debugger) || self.shared.pictures >= MOST_IN_A_RUN {
            return;
        }
        let Some(jpeg) = self.tab.picture(&self.shared.redactor).await else { return };
        let (store, run) = (&self.shared.store, self.shared.run.id());
        let saved = store
            .runs()
            .evidence_folder(run)
            .and_then(|_| Ok(std::fs::write(store.runs().picture_path(run, self.number), jpeg)?));
        self.shared.trail.has_picture = saved.is_ok();
        self.shared.pictures += 1;
    }
}

impl<B: Browser> Tab<B> {
    /// `None` unless the masks stood in the same places before and after.
    pub async fn picture(&mut self, redactor: &Redactor) -> Option<Vec<u8>> {
        self.enter(None).await.ok()?;
        // The debugger shows no page while the next is awaited.
        if self.loading {
            self.debug(super::debugger::stop_loading()).await.ok()?;
        }
        let mut before = self.masks(redactor).await?;
        for _ in 0..2 {
            let command = Command::Picture { tab: self.id, width: before.0, masks: before.1.clone() };
            let Ok(Ok(Reply::File { base64 })) = self.call_within(PATIENCE, command).await else {
                return None;
            };
            let after = self.masks(redactor).await?;
            if std::mem::replace(&mut before, after) == before {
                return STANDARD.decode(base64).ok();
            }
        }
        None
    }

    async fn masks(&mut self, redactor: &Redactor) -> Option<(f64, Vec<[f64; 4]>)> {
        // The browser's own error page shows nothing of the site but its address.
        if self.broken.is_some() {
            return redactor.spans(&self.heading).is_empty().then(|| (1.0, Vec::new()));
        }
        match self.call_within(PATIENCE, Command::Page { tab: self.id, request: PageRequest::Glimpse }).await
        {
            Ok(Ok(Reply::Page { page: PageReply::Glimpse(Glimpse { width, pieces }) })) => {
                Some((width, masks(&pieces, redactor)))
            }
            _ => None,
        }
    }
}
