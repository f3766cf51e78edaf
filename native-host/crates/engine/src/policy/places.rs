//! Addresses, against the user's lists and against the pages that a demonstration came by.

use anyhow::{Result, ensure};
use mimic_shared::request::decode_segment;
use mimic_shared::text::{clip, has_digit};
use url::Url;

/// A pattern's scheme, host with any port, and path.
fn parts(pattern: &str) -> (&str, &str, &str) {
    let (scheme, rest) = pattern.split_once("://").unwrap_or(("", pattern));
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    (scheme, host, path)
}

pub fn check_pattern(pattern: &str) -> Result<()> {
    let (scheme, host, _) = parts(pattern);
    let name = host.trim_start_matches("*.");
    let is_host = matches!(host, "" | "*")
        || (!name.contains(['*', '@']) && Url::parse(&format!("http://{name}")).is_ok());
    ensure!(
        !pattern.is_empty()
            && is_host
            && matches!(scheme, "" | "http" | "https")
            && !pattern.contains([' ', '?', '#', ',']),
        "\"{}\" is not a place. Write one like example.com, example.com/admin or /admin, with * for any \
         part of a path and no ? or #.",
        clip(pattern, 100)
    );
    Ok(())
}

/// As a server would read it: decoded, in any case, and without empty segments or `;` parameters.
fn segments(path: &str) -> Vec<String> {
    let decoded = decode_segment(path).to_lowercase();
    decoded
        .split(['/', '\\'])
        .filter_map(|segment| segment.split(';').next())
        .filter(|segment| !segment.is_empty())
        .map(str::to_owned)
        .collect()
}

fn fits(pattern: &str, segment: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == segment,
        Some((start, rest)) => segment.strip_prefix(start).is_some_and(|tail| {
            (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|tail| fits(rest, tail))
        }),
    }
}

/// A host covers its subdomains, and a path all that is under it.
pub fn covers(pattern: &str, url: &str) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let (scheme, host, path) = parts(pattern);
    let is_on_host = matches!(host, "" | "*")
        || Url::parse(&format!("{}://{}", url.scheme(), host.trim_start_matches("*."))).is_ok_and(|wanted| {
            let [name, own] = [&wanted, &url]
                .map(|url| url.host_str().unwrap_or_default().trim_end_matches('.').to_owned());
            let has_port = host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
            (own == name || own.ends_with(&format!(".{name}")))
                && (!has_port || wanted.port_or_known_default() == url.port_or_known_default())
        });
    let (mut wanted, own) = (segments(path), segments(url.path()));
    wanted.pop_if(|last| last == "*");
    (scheme.is_empty() || scheme == url.scheme())
        && is_on_host
        && wanted.len() <= own.len()
        && wanted.iter().zip(&own).all(|(wanted, own)| fits(wanted, own))
}

/// Without what only turns a list's page.
fn steps_of(path: &str) -> Vec<&str> {
    let mut steps: Vec<&str> = path.split('/').filter(|step| !step.is_empty()).collect();
    if let [.., "page" | "p", _] = steps[..] {
        steps.truncate(steps.len() - 2);
    }
    steps
}

/// Whether `path` is the demonstrated page, for some record.
pub fn is_like(shown: &str, path: &str, is_own: &dyn Fn(&str) -> bool) -> bool {
    let (shown, own) = (steps_of(shown), steps_of(path));
    let is_made_up = |step: &str| {
        has_digit(step) || step.chars().skip(1).any(char::is_uppercase) || step.matches('-').count() > 1
    };
    let agrees = |(place, (shown, own)): (usize, (&&str, &&str))| {
        *shown == "*"
            || shown == own
            || is_own(&decode_segment(own))
            || (place > 0 && is_made_up(shown) && is_made_up(own))
    };
    let is_paged = own.len() == shown.len() + 1 && own[shown.len()].parse::<u16>().is_ok();
    (own.len() == shown.len() || is_paged) && shown.iter().zip(&own).enumerate().all(agrees)
}
