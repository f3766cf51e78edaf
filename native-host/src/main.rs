//! The `mimic` program: a native messaging host when a browser starts it, and otherwise the command line.

use std::process::ExitCode;

use mimic::{cli, host};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

fn main() -> ExitCode {
    // Standard output belongs to the browser's frames, or to a script.
    let level = std::env::var("MIMIC_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::WARN);
    tracing_subscriber::fmt()
        .with_writer(|| mimic_redact::log::Log)
        .log_internal_errors(false)
        .with_max_level(level)
        .finish()
        // A library's own log would show what is typed into pages, before any secret is taken out.
        .with(Targets::new().with_target("mimic", level))
        .init();

    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let runtime = runtime.expect("the system lets Mimic start two threads");
    let first = std::env::args_os().nth(1).unwrap_or_default();
    let status = if first.to_string_lossy().starts_with("chrome-extension://") {
        runtime.block_on(serve())
    } else {
        runtime.block_on(cli::main())
    };
    // Work that is still blocked has nobody left to answer, and the journal survives its end.
    runtime.shutdown_background();
    status
}

async fn serve() -> ExitCode {
    match mimic::setup::home_of_host() {
        Ok(home) => {
            host::serve(home).await;
            ExitCode::SUCCESS
        }
        Err(error) => {
            tracing::error!("{error:#}");
            ExitCode::FAILURE
        }
    }
}
