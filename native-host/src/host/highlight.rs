//! Outlines a step's control in the active tab.

use std::sync::Arc;

use anyhow::Result;
use mimic_shared::protocol::browser::{Command, Reply};
use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::protocol::panel::Activity;
use mimic_shared::request::split_url;

use super::Host;

/// Says whether the tab has it. Without a step, Mimic leaves the page again.
pub async fn show(host: &Arc<Host>, workflow: String, step: Option<u32>) -> Result<bool> {
    // No page is entered while another tab is being worked in.
    let _turn = host.rehearsing.lock().await;
    let mut request = None;
    if let Some(id) = step.filter(|_| host.link.activity() == Activity::Idle) {
        let workflow = host.with_store(move |store| store.library().get(&workflow)).await?.version.workflow;
        let target = workflow
            .steps
            .iter()
            .find(|step| step.id == id)
            .and_then(|step| step.action.target())
            .filter(|target| target.frame.is_none());
        if let (Some(target), Reply::Tab { tab, url }) = (target, host.link.aside(Command::ActiveTab).await?)
            && workflow.origins.iter().any(|origin| origin == split_url(&url).0)
        {
            request = Some((tab, PageRequest::Highlight { target: Box::new(target.clone()) }));
        }
    }
    Ok(matches!(
        host.link.aside(Command::Highlight { request }).await?,
        Reply::Page { page: PageReply::Count { count: 1.., .. } }
    ))
}
