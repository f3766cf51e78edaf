//! The compiler's evidence as a model may see it: without private cells, and short.

use mimic_compile::proposals::Evidence;
use mimic_compile::sentence;
use mimic_shared::protocol::question::{Decision, OpenQuestion};
use mimic_shared::template::Values;
use mimic_shared::wording::{names_private, names_secret};
use mimic_shared::workflow::{Input, Meaning, Step, Workflow};
use serde_json::{Value, json};

use super::excerpt::Mask;

/// With the instructions, that is under 12,000 tokens even at 2.5 bytes each.
const BUDGET: usize = 26_000;
const MAX_COLUMNS: usize = 100;
/// Longer than the rest, because a binding has to repeat the whole text.
const MAX_ENTERED_CHARS: usize = 2000;

/// How much of each thing is shown.
#[derive(Clone, Copy)]
struct Detail {
    rows: usize,
    /// Of a list's options, and of a request's fields.
    entries: usize,
    bytes: usize,
}

/// The first that fits the budget is used, or else the last.
const DETAILS: [Detail; 3] = [
    Detail { rows: 6, entries: 20, bytes: 300 },
    Detail { rows: 3, entries: 6, bytes: 160 },
    Detail { rows: 1, entries: 0, bytes: 100 },
];

pub struct Shown<'a> {
    workflow: &'a Workflow,
    /// Without the columns that are secret.
    pub open: Evidence,
    /// The demonstrated cells of secret and private inputs, and of columns that are named like credentials.
    pub secret: Values,
    /// Those about a step's value.
    pub questions: Vec<OpenQuestion>,
}

pub fn is_renamable(input: &Input) -> bool {
    // Any other name is a column's, and the sheet would no longer fit.
    !input.secret && !input.example.is_empty()
}

impl<'a> Shown<'a> {
    pub fn new(workflow: &'a Workflow, evidence: &Evidence) -> Self {
        let is_secret = |column: &String| {
            names_secret(column)
                || names_private(column)
                || workflow
                    .inputs
                    .iter()
                    .any(|input| (input.secret || input.private) && input.name == *column)
        };
        let examples = workflow.inputs.iter().filter(|input| !input.example.is_empty());
        let cells =
            examples.map(|input| (input.name.clone(), input.example.clone())).chain(evidence.row.clone());
        let (secret, row) = cells.partition(|(column, _)| is_secret(column));
        let mut open = Evidence { row, ..evidence.clone() };
        for line in &mut open.others {
            line.cells.retain(|column, _| open.row.contains_key(column));
        }
        let mut questions = open.questions(workflow);
        questions.retain(|question| {
            question.options.iter().all(|option| matches!(option.decision, Decision::Value { .. }))
                && question.own_words.is_none()
        });
        Self { workflow, open, secret, questions }
    }

    fn step(&self, step: &Step, index: usize, mask: &Mask, Detail { entries, bytes, .. }: Detail) -> Value {
        let shown = |text: &str| mask.line(text, bytes);
        let does = shown(&sentence::of(&step.action, &self.workflow.origins).to_string());
        let mut described = json!({ "index": index, "does": does, "writes": step.write.is_some() });
        // A text that is cut or masked couldn't be bound.
        let entered = self
            .open
            .entered(step)
            .filter(|text| text.chars().count() <= MAX_ENTERED_CHARS && !mask.finds(text));
        let options = self
            .open
            .fields
            .get(&step.id)
            .filter(|_| entered.is_some())
            .map(|field| field.labels.clone())
            .unwrap_or_default();
        let fields = step.write.iter().flat_map(|write| &write.requests).flat_map(|request| &request.fields);
        let sends = fields.filter_map(|field| match &field.meaning {
            Meaning::Input { value } => Some(format!("{}={value}", field.name)),
            _ => None,
        });
        let said = step.write.iter().flat_map(|write| &write.confirmations).map(ToString::to_string);
        for (name, texts) in [("options", options), ("sends", sends.collect()), ("said", said.collect())] {
            if !texts.is_empty() && entries > 0 {
                described[name] = texts.iter().take(entries).map(|text| shown(text)).collect();
            }
        }
        if let Some(text) = entered {
            described["entered"] = text.into();
        }
        described
    }

    fn at(&self, name: &str, detail: Detail) -> String {
        let mask = Mask::new(&self.secret);
        let shown = |text: &str| mask.line(text, detail.bytes);
        let cells = |row: &Values| -> Values {
            let filled = row.iter().filter(|(_, cell)| !cell.trim().is_empty()).take(MAX_COLUMNS);
            filled.map(|(column, cell)| (shown(column), shown(cell))).collect()
        };
        let inputs = self.workflow.inputs.iter().filter(|input| !input.secret);
        let unused =
            self.open.row.keys().filter(|column| self.workflow.columns().all(|used| used != *column));
        let question = |question: &OpenQuestion| {
            let options: Vec<Value> = question
                .options
                .iter()
                .map(|option| json!({ "id": option.id, "text": shown(&option.text) }))
                .collect();
            json!({ "id": question.id, "text": shown(&question.text), "options": options })
        };
        json!({
            "name": shown(name),
            "inputs": inputs.map(|input| json!({ "name": shown(&input.name), "renamable": is_renamable(input) })).collect::<Value>(),
            "row": cells(&self.open.row),
            "other_rows": self.open.others.iter().take(detail.rows).map(|line| cells(&line.cells)).collect::<Vec<_>>(),
            "unused_columns": unused.take(MAX_COLUMNS).map(|column| shown(column)).collect::<Value>(),
            "steps": self.workflow.steps.iter().zip(1..).map(|(step, index)| self.step(step, index, &mask, detail)).collect::<Value>(),
            "questions": self.questions.iter().map(question).collect::<Value>(),
        })
        .to_string()
    }

    /// `name` is the workflow's.
    pub fn text(&self, name: &str) -> String {
        let mut texts = DETAILS.into_iter().map(|detail| self.at(name, detail));
        texts.find(|text| text.len() <= BUDGET).unwrap_or_else(|| self.at(name, DETAILS[DETAILS.len() - 1]))
    }
}
