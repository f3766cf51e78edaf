//! Gets a browser from a server, and gives it back. Its address may hold a password or a token, so no message has
//! more of it than the host and port.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::{Client, Method, StatusCode};
use serde_json::{Value, json};
use url::Url;

use crate::connection::Connection;

/// A Grid queues a request for five minutes.
const START_LIMIT: Duration = Duration::from_secs(310);
const CALL_LIMIT: Duration = Duration::from_secs(15);
/// A server ends a session that gets no `WebDriver` command, however busy its browser is.
const KEEP_ALIVE: Duration = Duration::from_secs(30);
const WHICH_ADDRESS: &str = " Give the `http` address of a Selenium Grid or `chromedriver`, or a browser's whole \
    DevTools address, as in `ws://HOST:PORT/devtools/browser/ID`.";

#[derive(Debug, Clone, Copy)]
pub struct Launch {
    pub headless: bool,
    /// Whether Mimic runs as root, as a server on this machine then probably does.
    pub is_root: bool,
}

pub struct Server {
    url: Url,
    http: Client,
}

/// The `WebDriver` session behind a connection, if there is one.
pub struct Lease<'a> {
    server: &'a Server,
    session: Option<String>,
}

impl Server {
    pub fn at(address: &str) -> Result<Self> {
        let url =
            Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"));
        let url = url.context("--remote takes an address that starts with http, https, ws or wss.")?;
        Ok(Self { http: mimic_model::connection(&over_http(&url)).build()?, url })
    }

    fn name(&self) -> &str {
        &self.url[url::Position::BeforeHost..url::Position::AfterPort]
    }

    pub async fn lease(&self, launch: Launch) -> Result<(Connection, Lease<'_>)> {
        let mut lease = Lease { server: self, session: None };
        let connected = async {
            let devtools = if self.url.scheme().starts_with("ws") {
                self.url.clone()
            } else {
                let made = self.call(Method::POST, "", Some(self.capabilities(launch)), START_LIMIT).await?;
                lease.session = made["sessionId"].as_str().map(str::to_owned);
                self.devtools(&made["capabilities"]).await?
            };
            Connection::open(
                &self.http.get(over_http(&devtools)).build().map_err(reqwest::Error::without_url)?,
            )
            .await
        };
        match connected.await {
            Ok(connection) => Ok((connection, lease)),
            Err(error) => {
                lease.give_back().await;
                let why = self.without_secrets(&format!("{error:#}"));
                let advice =
                    if why.contains(&StatusCode::NOT_FOUND.to_string()) { WHICH_ADDRESS } else { "" };
                Err(anyhow!("{} gave Mimic no browser. {}{advice}", self.name(), why.trim_end()))
            }
        }
    }

    /// A server may quote the address in its own words.
    fn without_secrets(&self, text: &str) -> String {
        let in_query = self.url.query_pairs().map(|(_, value)| value.into_owned());
        let secrets =
            in_query.chain(self.url.password().map(str::to_owned)).filter(|secret| !secret.is_empty());
        secrets.fold(text.to_owned(), |text, secret| text.replace(&secret, mimic_shared::redact::HIDDEN))
    }

    fn capabilities(&self, Launch { headless, is_root }: Launch) -> Value {
        let flags = [
            (headless, "--headless=new"),
            (is_root && mimic_model::is_loopback(&self.url), "--no-sandbox"),
            (true, "--disable-features=BackForwardCache"),
        ];
        let args: Vec<&str> =
            flags.into_iter().filter_map(|(is_wanted, flag)| is_wanted.then_some(flag)).collect();
        // A page that is fetched ahead of its click can't be held for a ruling.
        let options = json!({ "args": args, "prefs": { "net.network_prediction_options": 2 } });
        json!({ "capabilities": { "alwaysMatch": { "browserName": "chrome", "goog:chromeOptions": options } } })
    }

    /// A Grid passes `DevTools` through, under the name that it has in its own network. A driver names a port beside it.
    async fn devtools(&self, capabilities: &Value) -> Result<Url> {
        if let Some(named) = capabilities["se:cdp"].as_str() {
            let (named, mut through) = (Url::parse(named)?, self.url.clone());
            through.set_path(named.path());
            return Ok(if named.path().ends_with("/se/cdp") { through } else { named });
        }
        let address = capabilities["goog:chromeOptions"]["debuggerAddress"].as_str();
        let port = address
            .and_then(|address| address.rsplit(':').next())
            .context("It offers no DevTools address.")?;
        let version = format!("http://{}:{port}/json/version", self.url.host_str().unwrap_or_default());
        let answer =
            self.http.get(version).timeout(CALL_LIMIT).send().await.map_err(reqwest::Error::without_url);
        let answer =
            answer.context("Its DevTools port is closed to this machine. Put a Selenium Grid before it")?;
        let version: Value = serde_json::from_slice(&answer.bytes().await?)?;
        Ok(Url::parse(version["webSocketDebuggerUrl"].as_str().unwrap_or_default())?)
    }

    /// `path` follows `/session`.
    async fn call(&self, method: Method, path: &str, body: Option<Value>, limit: Duration) -> Result<Value> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/session{path}", self.url.path().trim_end_matches('/')));
        let mut request = self.http.request(method, url).timeout(limit);
        if let Some(body) = body {
            request =
                request.header("content-type", "application/json; charset=utf-8").body(body.to_string());
        }
        let answer = request.send().await.map_err(reqwest::Error::without_url)?;
        let (status, body) = (answer.status(), answer.bytes().await.map_err(reqwest::Error::without_url)?);
        let value = serde_json::from_slice::<Value>(&body).unwrap_or_default()["value"].clone();
        if !status.is_success() {
            let said = value["message"].as_str().and_then(|said| said.lines().next()).unwrap_or_default();
            bail!("It answered with {status}. {}", mimic_shared::text::clip(said, 300));
        }
        Ok(value)
    }
}

impl Lease<'_> {
    /// It never ends.
    pub async fn keep_alive(&self) {
        loop {
            tokio::time::sleep(KEEP_ALIVE).await;
            if let Some(session) = &self.session {
                let _ =
                    self.server.call(Method::GET, &format!("/{session}/timeouts"), None, CALL_LIMIT).await;
            }
        }
    }

    pub async fn give_back(self) {
        if let Some(session) = self.session
            && let Err(error) =
                self.server.call(Method::DELETE, &format!("/{session}"), None, CALL_LIMIT).await
        {
            let error = self.server.without_secrets(&format!("{error:#}"));
            tracing::info!("Can't close a session at {}. {error}", self.server.name());
        }
    }
}

fn over_http(url: &Url) -> Url {
    let mut http = url.clone();
    let _ = http.set_scheme(if url.scheme().ends_with("ss") || url.scheme() == "https" {
        "https"
    } else {
        "http"
    });
    http
}
