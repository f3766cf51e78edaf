//! The race's meters, and the page that shows them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use axum::Router;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::Html;
use axum::routing::{get, post};
use serde::Serialize;

use crate::cli::welcome::POLICY;

#[derive(Clone, Default, Serialize)]
pub struct Meter {
    pub lane: &'static str,
    /// `starting`, `running`, `finished` or `needs_key`.
    pub state: &'static str,
    /// By the lane's own word.
    pub done: usize,
    pub stopped: usize,
    pub heals: usize,
    /// By the site's.
    pub delivered: usize,
    pub wrong: usize,
    pub seconds: f64,
    /// Both with the teaching.
    pub tokens: u64,
    pub cost_usd: f64,
    pub message: String,
}

#[derive(Clone, Default, Serialize)]
pub struct Standings {
    pub rows: usize,
    pub renamed: bool,
    pub lanes: Vec<Meter>,
}

#[derive(Clone)]
pub struct Board(Arc<Mutex<Standings>>);

impl Board {
    pub fn new(standings: Standings) -> Self {
        Self(Arc::new(Mutex::new(standings)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Standings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the page's address, which no other page can guess.
    pub async fn serve(&self) -> Result<String> {
        let (path, read, renamed) =
            (format!("/{}/", uuid::Uuid::new_v4().simple()), self.clone(), self.clone());
        let page = format!(
            "{}<style>{}</style><script>{}</script>",
            include_str!("board.html"),
            include_str!("board.css"),
            include_str!("board.js")
        );
        let routes = Router::new()
            .route(&path, get(([(CONTENT_SECURITY_POLICY, POLICY)], Html(page))))
            .route(
                &format!("{path}standings"),
                get(async move || serde_json::json!(*read.lock()).to_string()),
            )
            .route(&format!("{path}rename"), post(async move || renamed.lock().renamed = true));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}{path}", listener.local_addr()?);
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(url)
    }
}
