//! The practice site, which runs on loopback from when it is asked for until the browser closes.

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic_sandbox::{Sandbox, tour};
use mimic_shared::protocol::panel::{Answer, Upload};

use super::Host;

/// Workflows know a site by its port too, so it is kept.
const PORT: &str = "practice-port";

async fn listen(host: &Host) -> std::io::Result<Sandbox> {
    let port = std::fs::read_to_string(host.home.path().join(PORT)).ok().and_then(|port| port.parse().ok());
    match Sandbox::start(port.unwrap_or(0)).await {
        Err(_) => Sandbox::start(0).await,
        started => started,
    }
}

pub async fn start(host: &Host) -> Result<Answer> {
    let mut slot = host.practice.lock().await;
    let sandbox = if let Some(sandbox) = slot.take() {
        sandbox
    } else {
        listen(host).await.context("Can't start the practice site")?
    };
    let site = slot.insert(sandbox).url();
    host.home.save_private(PORT, site.rsplit(':').next().unwrap_or_default().as_bytes())?;
    let tour::Practice { path, csv, user, password, task } = tour::practice();
    let file =
        Upload { name: "Practice leads.csv".to_owned(), base64: STANDARD.encode(csv), ..Upload::default() };
    Ok(Answer::Practice {
        url: format!("{site}{path}"),
        file,
        user: user.to_owned(),
        password: password.to_owned(),
        task: task.to_owned(),
    })
}
