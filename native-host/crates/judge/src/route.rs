//! Kinds of request: what stays the same about one from row to row.

use std::net::Ipv4Addr;

pub use mimic_shared::request::fits;
use mimic_shared::request::{Channel, Request, decode_segment, split_url};
use mimic_shared::text::{as_tick, has_digit, tidy, without_digits};
use mimic_shared::trace::References;
use mimic_shared::wording;
use mimic_shared::workflow::Route;
use sha2::{Digest, Sha256};

/// The method of a message over a socket.
pub const SEND: &str = "SEND";

/// A route's operation where the field that seems to name one holds the row's data.
pub const ANY_OPERATION: &str = "*";

/// A version such as `v2` is the one segment with a digit that isn't an id.
fn is_id(segment: &str) -> bool {
    has_digit(segment) && !segment.strip_prefix('v').is_some_and(|n| n.len() <= 2 && n.parse::<u8>().is_ok())
}

/// The path of a URL, without query or fragment.
pub fn path_of(url: &str) -> &str {
    split_url(url).1.split(['?', '#']).next().unwrap_or_default()
}

/// The path with `*` for ids and for whatever else `varies`.
pub fn pattern(path: &str, varies: impl Fn(&str) -> bool) -> String {
    let fixed = |segment| if is_id(segment) || varies(&decode_segment(segment)) { "*" } else { segment };
    path.split('/').map(fixed).collect::<Vec<_>>().join("/")
}

/// Whether the request goes where the route does, whatever its operation.
pub fn shares_address(route: &Route, request: &Request, origins: &[String]) -> bool {
    route.method == request.method
        && origins.get(route.origin).is_some_and(|origin| origin == request.origin())
        && fits(&route.path, request.path())
}

pub fn matches(route: &Route, request: &Request, origins: &[String]) -> bool {
    shares_address(route, request, origins)
        && (route.operation == request.operation
            || route.operation.as_deref() == Some(ANY_OPERATION)
            || (request.partial && request.operation.is_none()))
}

/// The request's fields, and its path's segments as `/1`, `/2` and so on.
pub fn fields(request: &Request) -> Vec<(String, String)> {
    let segments = request.path().split('/').enumerate().filter(|(_, segment)| !segment.is_empty());
    let segments = segments.map(|(place, segment)| (format!("/{place}"), decode_segment(segment)));
    segments.chain(request.fields.iter().cloned()).collect()
}

/// What a field says, if that is a yes or a no. A form may send a hidden no before a ticked box's yes.
pub fn tick(request: &Request, name: &str) -> Option<bool> {
    let own = request.fields.iter().filter(|(field, _)| field == name);
    let ticks: Vec<bool> = own.map(|(_, value)| as_tick(value)).collect::<Option<_>>()?;
    ticks.into_iter().reduce(|a, b| a || b)
}

/// The words that name the act: the operation, or else the end of the path.
pub fn act<'a>(operation: Option<&'a str>, path: &'a str) -> &'a str {
    let last = || path.rsplit('/').find(|segment| !segment.is_empty() && *segment != "*" && !is_id(segment));
    operation.or_else(last).unwrap_or_default()
}

pub fn act_of(request: &Request) -> &str {
    act(request.operation.as_deref(), request.path())
}

/// The last of those words, without the record type that an operation's name may begin with.
pub fn verb_of(request: &Request) -> &str {
    let act = act_of(request);
    if request.operation.is_some() { act.rsplit('.').next().unwrap_or(act) } else { act }
}

/// A form can only post, so it names a deletion in a field.
pub fn method(request: &Request) -> &str {
    let deletes = |(name, value): &(String, String)| {
        name.trim_start_matches('?') == "_method" && value.eq_ignore_ascii_case("delete")
    };
    if request.method == "POST" && request.fields.iter().any(deletes) { "DELETE" } else { &request.method }
}

/// The operation that the route is tied to.
pub fn operation(route: &Route) -> Option<&str> {
    route.operation.as_deref().filter(|operation| *operation != ANY_OPERATION)
}

/// Whether two requests differ in nothing but their ids and values.
pub fn same_kind(a: &Request, b: &Request) -> bool {
    let path = |request: &Request| pattern(request.path(), |_| false);
    a.method == b.method && a.origin() == b.origin() && a.operation == b.operation && path(a) == path(b)
}

/// Whether two requests say the same, but for a time or a counter.
pub fn same_but_for_numbers(a: &Request, b: &Request) -> bool {
    let said = |(name, value): &(String, String)| (name.clone(), without_digits(value));
    same_kind(a, b) && a.fields.iter().map(said).eq(b.fields.iter().map(said))
}

/// Whether two origins belong to one organisation, as `app.example.co.uk` and `api.example.co.uk` do.
pub fn same_site(a: &str, b: &str) -> bool {
    site(a) == site(b)
}

/// The domain that the origin's owner registered. An IP address or a name like `localhost` is a site by itself.
fn site(origin: &str) -> &str {
    let address = origin.split_once("://").map_or(origin, |(_, address)| address);
    if let Some((ipv6, _)) = address.split_once(']') {
        return ipv6;
    }
    let host = address.split_once(':').map_or(address, |(host, _)| host).trim_end_matches('.');
    if host.parse::<Ipv4Addr>().is_ok() { host } else { psl::domain_str(host).unwrap_or(host) }
}

/// [`describe`] for a request as it was sent.
pub fn name_of(request: &Request) -> String {
    describe(&request.method, request.path(), request.operation.as_deref())
}

/// A request in a message, such as `POST /api/rpc (saveNote)`.
pub fn describe(method: &str, path: &str, operation: Option<&str>) -> String {
    operation.map_or_else(|| format!("{method} {path}"), |operation| format!("{method} {path} ({operation})"))
}

/// The fields of a request that look like ids.
pub fn ids(request: &Request) -> Vec<(String, String)> {
    let is_named = |name: &str| wording::names_id(name.rsplit('.').next().unwrap_or_default());
    fields(request)
        .into_iter()
        .filter(
            |(name, value)| {
                if name.starts_with('/') { is_id(value) } else { is_named(name) && has_digit(value) }
            },
        )
        .collect()
}

/// The ids in what a page fetched, named as references are.
pub fn fetched_ids<'a>(requests: impl Iterator<Item = &'a Request>) -> References {
    let named = |request| {
        ids(request).into_iter().map(move |(name, id)| (format!("fetch {} {name}", act_of(request)), id))
    };
    requests.filter(|request| request.channel == Channel::Script).flat_map(named).collect()
}

/// A digest of what the request has in these fields.
pub fn digest_of(request: &Request, names: &[String]) -> String {
    let values = fields(request).into_iter().filter(|(name, _)| names.contains(name)).map(|(_, value)| value);
    digest(&values.collect::<Vec<_>>().join("\n"))
}

pub fn digest(text: &str) -> String {
    format!(
        "{:x}",
        Sha256::digest(tidy(text).to_lowercase())[..8]
            .iter()
            .fold(0u64, |all, byte| all << 8 | u64::from(*byte))
    )
}

/// The segments and parameters of an address, by their places in it.
pub fn address_ids(url: &str) -> References {
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let segments = split_url(path)
        .1
        .split(['/', '#'])
        .enumerate()
        .map(|(place, segment)| (format!("/{place}"), decode_segment(segment)));
    let parameters = query.split(['&', '#']).filter_map(|pair| pair.split_once('='));
    segments.chain(parameters.map(|(name, value)| (format!("?{name}"), decode_segment(value)))).collect()
}

/// A cell as a part of an address.
pub fn escape(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}
