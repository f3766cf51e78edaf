//! Starts the sites and gives Rust callers the control API.

use std::io;
use std::net::Ipv4Addr;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderValue, header};
use axum::middleware::map_response_with_state;
use axum::response::{Redirect, Response};
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::world::World;
use crate::{Switch, Write, assets, control, credit_union, leads, network};

/// A running sandbox. Dropping it stops the server.
pub struct Sandbox {
    url: String,
    world: World,
    _stop: oneshot::Sender<()>,
}

impl Sandbox {
    /// Listens on loopback. Port 0 picks a free one.
    pub async fn start(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let address = listener.local_addr()?;
        let world = World::new(address.port());
        let (stop, stopped) = oneshot::channel();
        let server = axum::serve(listener, router(world.clone())).with_graceful_shutdown(async {
            let _ = stopped.await;
        });
        tokio::spawn(server.into_future());
        Ok(Self { url: format!("http://{address}"), world, _stop: stop })
    }

    /// The origin, with no final slash.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Every stored write, oldest first.
    pub fn writes(&self) -> Vec<Write> {
        self.world.lock().ledger.writes().to_vec()
    }

    pub fn switches(&self) -> Vec<Switch> {
        self.world.switches().iter().collect()
    }

    /// The e-mail addresses of the leads that are ticked as sent.
    pub fn marked(&self) -> Vec<String> {
        self.world.lock().sent.iter().cloned().collect()
    }

    /// Turns these switches on and all others off, from the next request on.
    pub fn set_switches(&self, switches: &[Switch]) {
        self.world.lock().set_switches(switches);
    }

    /// Forgets all writes and turns all switches off. Browsers stay signed in.
    pub fn reset(&self) {
        self.world.lock().reset();
    }
}

fn router(world: World) -> Router {
    Router::new()
        .route("/", get(async || Redirect::to(network::HOME)))
        .merge(assets::routes())
        .merge(control::routes())
        .merge(leads::routes())
        .merge(network::routes(&world))
        .merge(credit_union::routes(&world))
        .layer(map_response_with_state(world.clone(), add_policy_headers))
        .with_state(world)
}

async fn add_policy_headers(State(world): State<World>, mut response: Response) -> Response {
    let headers = response.headers_mut();
    // A cached page would hide a switch, and would make a re-read prove nothing.
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    if !world.switches().has(Switch::NoCsp) {
        headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("default-src 'self'"));
    }
    response
}
