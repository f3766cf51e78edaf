//! A recording that is thrown away may have saved its row all the same.

use anyhow::Result;
use mimic_compile::Trace;
use mimic_redact::Redactor;
use mimic_shared::template::Template;
use mimic_store::{Discarded, Store};

use crate::host::job::start_origin;

pub fn remember(store: &Store, trace: &Trace) -> Result<()> {
    let Some(compiled) = mimic_compile::compile(trace, None).ok().filter(|compiled| compiled.wrote) else {
        return Ok(());
    };
    let steps = compiled.workflow.steps.iter();
    let fixed = steps.flat_map(|step| {
        step.action.values().iter().chain(step.action.target().and_then(|target| target.pick()))
    });
    let mut texts: Vec<String> =
        fixed.filter_map(Template::as_text).map(str::to_owned).chain(compiled.values.into_values()).collect();
    let redactor: Redactor = mimic_compile::secrets::redactor_for(trace, &[]);
    texts.retain(|text| redactor.spans(text).is_empty());
    Discarded::remember(store, start_origin(&compiled.workflow), &texts)
}
