//! Where a sheet's bytes come from: the panel, a linked file, or an address.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic_shared::protocol::browser::{Command, Reply};
use mimic_shared::protocol::panel::Upload;
use mimic_shared::request::decode_segment;
use mimic_sheet::Opened;
use url::Url;

use super::{Host, blocking};

/// The browser drops a message over 64 MiB, and base64 adds a third.
const MAX_FETCHED: usize = 45_000_000;

pub fn bytes(file: &Upload) -> Result<Vec<u8>> {
    STANDARD
        .decode(&file.base64)
        .ok()
        .with_context(|| format!("{} was damaged on its way to Mimic. Choose it again.", file.name))
}

pub fn open(file: &Upload) -> Result<Opened> {
    Ok(Opened::parse(&file.name, &bytes(file)?, file.worksheet.as_deref())?)
}

pub fn is_address(link: &str) -> bool {
    link.starts_with("http://") || link.starts_with("https://")
}

/// The address that gives the file itself, for one that shows it in an editor.
pub fn download_address(mut url: Url) -> Url {
    let host = url.host_str().unwrap_or_default().to_owned();
    let mut query: Vec<(String, String)> = url.query_pairs().into_owned().collect();
    let segments: Vec<String> = url.path().split('/').map(str::to_owned).collect();
    let sheet = segments
        .iter()
        .position(|segment| segment == "d")
        .filter(|at| host == "docs.google.com" && segments[1] == "spreadsheets" && at + 1 < segments.len());
    let (name, value) = match sheet {
        Some(at) if segments[at + 1] == "e" => {
            url.set_path(&url.path().replace("/pubhtml", "/pub"));
            ("output", "csv")
        }
        Some(at) => {
            let tab = url.fragment().and_then(|fragment| {
                url::form_urlencoded::parse(fragment.as_bytes()).into_owned().find(|(name, _)| name == "gid")
            });
            query.retain(|(name, _)| {
                name == "authuser" || name == "resourcekey" || (name == "gid" && tab.is_none())
            });
            query.extend(tab);
            url.set_path(&format!("{}/export", segments[..at + 2].join("/")));
            ("format", "csv")
        }
        None if host.ends_with(".sharepoint.com") && url.path().starts_with("/:x:/") => ("download", "1"),
        None if host == "www.dropbox.com" => ("dl", "1"),
        None => return url,
    };
    query.retain(|(other, _)| other != name);
    url.query_pairs_mut().clear().extend_pairs(query).append_pair(name, value);
    url.set_fragment(None);
    url
}

async fn fetch(host: &Host, address: &str) -> Result<(String, String)> {
    let url = Url::parse(address).context("That is not a web address")?;
    ensure!(
        url.username().is_empty() && url.password().is_none(),
        "Leave the user name and password out of the address, and sign in to the site in a tab."
    );
    let site = url.host_str().unwrap_or_default().to_owned();
    let name = url
        .path()
        .rsplit('/')
        .next()
        .map(decode_segment)
        .filter(|name| name.contains('.'))
        .unwrap_or_else(|| format!("The sheet at {site}"));
    let fetched =
        host.link.aside(Command::Fetch { url: download_address(url).into(), limit: MAX_FETCHED }).await;
    let Reply::Fetched { status, base64 } =
        fetched.with_context(|| format!("Can't get the sheet from {site}"))?
    else {
        bail!("The browser didn't send the sheet.")
    };
    let start =
        String::from_utf8_lossy(&STANDARD.decode(base64.get(..base64.len().min(400)).unwrap_or_default())?)
            .to_lowercase();
    let is_page = start.contains("<!doctype html") || start.contains("<html");
    ensure!(
        status < 400 || matches!(status, 401 | 403),
        "{site} answered with the error {status}. Check the address."
    );
    ensure!(
        status < 400 && !is_page,
        "{site} sent a web page and not a sheet. Open the address in a tab and sign in, then try again. If \
         it shows a table, use that tab instead."
    );
    Ok((name, base64))
}

/// A path as file managers copy it. `None` if it isn't whole.
pub fn whole_path(link: &str) -> Option<PathBuf> {
    let link = link.trim().trim_matches(['"', '\'']);
    let path = match (link.strip_prefix("~/"), std::env::home_dir()) {
        _ if link.starts_with("file:") => {
            Url::parse(link).ok().and_then(|url| url.to_file_path().ok()).unwrap_or_default()
        }
        (Some(rest), Some(home)) => home.join(rest),
        _ => Path::new(link).to_owned(),
    };
    path.is_absolute().then_some(path)
}

pub fn path_of(link: &str) -> Result<PathBuf> {
    let path =
        whole_path(link).context("Give the file's whole path, or an address that starts with https://.")?;
    ensure!(!path.exists() || path.is_file(), "{} is not a file.", path.display());
    Ok(path)
}

pub(super) async fn read_link(host: &Arc<Host>, link: &str) -> Result<Upload> {
    let link = link.trim().trim_matches(['"', '\'']).to_owned();
    let (name, base64) = if is_address(&link) {
        fetch(host, &link).await?
    } else {
        let path = path_of(&link)?;
        blocking(move || {
            Ok((
                path.file_name().unwrap_or_default().display().to_string(),
                STANDARD.encode(mimic_sheet::read_file(&path)?),
            ))
        })
        .await?
    };
    Ok(Upload { name, base64, link: Some(link), ..Upload::default() })
}

/// The folder that a linked file's rows name their own files from.
pub fn folder(file: &Upload) -> Option<String> {
    Some(path_of(file.link.as_ref().filter(|link| !is_address(link))?).ok()?.parent()?.display().to_string())
}
