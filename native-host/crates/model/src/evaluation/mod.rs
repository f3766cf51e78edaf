//! Measures a model at healing. A step that was shown on one real app's form must find its field on another's, where
//! it has another name and lookalikes beside it, or is gone. A model labelled the right answers.

pub mod teaching;

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use mimic_shared::control::Control;
use mimic_shared::template::Values;
use serde::{Deserialize, Serialize};

use crate::{Client, ModelError, Usage, prompts};

#[derive(Deserialize)]
struct Bundle {
    forms: BTreeMap<String, Vec<Control>>,
    pages: Vec<Pairing>,
}

#[derive(Deserialize)]
struct Pairing {
    name: String,
    step: String,
    /// A form, and a place in it.
    from: (String, usize),
    to: String,
    right: Option<usize>,
}

pub struct Page {
    pub name: String,
    pub step: String,
    pub wanted: Control,
    pub candidates: Vec<Control>,
    /// A place among the candidates. Absent where the control is gone.
    pub right: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Right,
    RightlyDeclined,
    /// It declined, or wasn't sure, where there was an answer.
    Missed,
    Wrong,
    NoAnswer,
}

#[derive(Serialize)]
pub struct Graded {
    pub page: String,
    pub has_answer: bool,
    pub verdict: Grade,
    pub picked: Option<String>,
    pub said: String,
}

pub fn pages() -> Vec<Page> {
    let Bundle { forms, pages } =
        serde_json::from_str(include_str!("pages.json")).expect("a test reads the bundled pages");
    let page = |Pairing { name, step, from, to, right }| Page {
        name,
        step,
        wanted: forms[&from.0][from.1].clone(),
        candidates: forms[&to].clone(),
        right,
    };
    pages.into_iter().map(page).collect()
}

/// An error is one that every further page would meet too.
pub async fn put(client: &Client, page: &Page, usage: &mut Usage) -> Result<Graded> {
    let answer = prompts::pick(client, &page.step, &page.wanted, &page.candidates, &Values::new()).await;
    *usage += answer.usage;
    let (verdict, picked, said) = match answer.result {
        Ok(pick) => {
            let verdict = match (pick.confident(), page.right) {
                (None, None) => Grade::RightlyDeclined,
                (None, Some(_)) => Grade::Missed,
                (picked, right) if picked == right => Grade::Right,
                _ => Grade::Wrong,
            };
            (verdict, pick.confident().map(|place| page.candidates[place].to_string()), pick.summary)
        }
        Err(error) => (Grade::NoAnswer, None, excuse(error)?),
    };
    Ok(Graded { page: page.name.clone(), has_answer: page.right.is_some(), verdict, picked, said })
}

/// What is wrong with one answer. An error is one that every further case would meet too.
fn excuse(error: ModelError) -> Result<String> {
    match error {
        ModelError::WrongForm
        | ModelError::AnswerTooLong
        | ModelError::Refused(_)
        | ModelError::Deadline(_)
        | ModelError::Garbled
        | ModelError::UnexpectedStop(_) => Ok(error.to_string()),
        error => bail!(error),
    }
}
