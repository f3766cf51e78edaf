//! What a page may want that only a person can give. Mimic looks at a CAPTCHA, and never touches one.

use mimic_shared::run::Need;
use mimic_shared::wording;
use web_sys::Element;

use crate::dom;
use crate::page::{describe, names, secrets, state};

fn called(field: &Element) -> String {
    format!("{} {} {}", names::name(field), dom::attribute(field, "name"), field.id())
}

fn is_unsolved_captcha() -> bool {
    const ANSWERS: &str = "[name$=captcha-response],[name=cf-turnstile-response]";
    const MARKED: &str = "[class*=captcha i],[id*=captcha i],[name*=captcha i],[alt*=captcha \
                          i],[title*=captcha i],[src*=captcha \
                          i],.cf-turnstile,[src*='challenges.cloudflare']";
    let body = dom::body();
    if dom::all(&body, ANSWERS).any(|answer| !state::text(&answer).is_empty()) {
        return false;
    }
    let tick = dom::all(&body, "[type=checkbox],[role=checkbox]")
        .take(30)
        .find(|tick| describe::is_shown(tick) && wording::challenges(&called(tick)));
    if let Some(tick) = tick {
        return !state::is_ticked(&tick);
    }
    // One that judges unseen shows only a badge, and asks for nothing.
    let asks = |part: &Element| {
        let rect = part.get_bounding_client_rect();
        dom::visible(part)
            && rect.height() > 15.0
            && rect.bottom() > -2000.0
            && dom::closest(part, ".grecaptcha-badge,[src*='size=invisible'],button,a").is_none()
    };
    let puzzle = "iframe,canvas,img,input:not([type=submit],[type=hidden])";
    dom::all(&body, MARKED).take(20).any(|marked| {
        (dom::is(&marked, puzzle) || dom::has(&marked, puzzle) || dom::is(&marked, "[data-sitekey]"))
            && dom::text_length(&marked) < 500
            && asks(&marked)
    }) || dom::all(&body, "h1,h2").take(4).any(|heading| {
        dom::visible(&heading)
            && wording::challenges(&dom::text(&heading))
            && dom::text_length(&body) < 20_000
    })
}

pub fn find() -> Option<Need> {
    let asks_code = |field: Element| {
        dom::visible(&field)
            && (dom::is(&field, "[autocomplete=one-time-code]") || wording::asks_code(&called(&field)))
    };
    if is_unsolved_captcha() {
        Some(Need::Captcha)
    } else if dom::all(&dom::body(), "input:not([type=hidden],[type=checkbox],[type=radio])")
        .take(30)
        .any(asks_code)
    {
        Some(Need::Code)
    } else {
        secrets::asks_for_password().then_some(Need::SignIn)
    }
}
