//! Scripts, styles and icons. They are separate files because the CSP forbids inline ones.

use axum::Router;
use axum::http::header;
use axum::routing::get;

use crate::world::World;

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const SVG: &str = "image/svg+xml";

const FILES: &[(&str, &str, &str)] = &[
    ("site.css", CSS, include_str!("../assets/site.css")),
    ("site.js", SCRIPT, include_str!("../assets/site.js")),
    ("credit-union.css", CSS, include_str!("../assets/credit-union.css")),
    ("credit-union.js", SCRIPT, include_str!("../assets/credit-union.js")),
    ("credit-union.svg", SVG, include_str!("../assets/credit-union.svg")),
    ("leads.css", CSS, include_str!("../assets/leads.css")),
    ("leads.js", SCRIPT, include_str!("../assets/leads.js")),
    ("leads.svg", SVG, include_str!("../assets/leads.svg")),
    ("network.css", CSS, include_str!("../assets/network.css")),
    ("network.js", SCRIPT, include_str!("../assets/network.js")),
    ("network.svg", SVG, include_str!("../assets/network.svg")),
];

pub fn routes() -> Router<World> {
    FILES.iter().fold(Router::new(), |router, &(name, content_type, text)| {
        // No switch changes these files, and fetching them on every load would pad each timed row.
        let headers = [(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "max-age=60")];
        router.route(&format!("/assets/{name}"), get((headers, text)))
    })
}
