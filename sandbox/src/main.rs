//! Serves the sandbox until it is told to stop.

use anyhow::Context;
use clap::Parser;
use mimic_sandbox::Sandbox;

/// Practice sites for Mimic, served on loopback.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The port to listen on; 0 picks a free one.
    #[arg(long, default_value_t = 0)]
    port: u16,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Arguments { port } = Arguments::parse();
    let sandbox = Sandbox::start(port).await.with_context(|| format!("could not listen on port {port}"))?;
    println!("{}", serde_json::json!({ "url": sandbox.url() }));
    // Nothing outlives the process, so the default handling of SIGTERM and Ctrl-C is the right one.
    std::future::pending().await
}
