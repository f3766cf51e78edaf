//! What the service worker needs Rust for: reading requests and keeping secrets in. It is a module of its
//! own, because every page of a run has to load whatever is in the content script.

use mimic_shared::protocol::browser::{FrameAddress, TabEvent};
use mimic_shared::redact::Redactor;
use mimic_shared::request::{AnswerHead, Request};
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

fn to_js(value: &impl serde::Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

/// Stands between one tab and the host.
#[wasm_bindgen]
#[derive(Default)]
pub struct Filter(Redactor);

#[wasm_bindgen]
impl Filter {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// A `TabEvent` as the host may see it, or null.
    pub fn event(&mut self, event: JsValue) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.0.pass(from_value::<TabEvent>(event)?)))
    }

    /// A `PageReply` as the host may see it.
    pub fn reply(&self, reply: JsValue) -> Result<JsValue, JsValue> {
        let holds =
            |kind: &str| reply.is_object() && js_sys::Reflect::has(&reply, &kind.into()).unwrap_or(true);
        if !["snapshot", "visible_text", "page_status", "outline", "selected"].into_iter().any(holds) {
            return Ok(reply);
        }
        let mut reply = from_value(reply)?;
        self.0.clean_reply(&mut reply);
        Ok(to_js(&reply))
    }

    /// The gestures that typed one of these texts into a secret field, as `Recognised`.
    pub fn recognise(&self, texts: JsValue) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.0.recognise(&from_value::<Vec<String>>(texts)?)))
    }

    /// The address of the tab's own page, as the host may see it.
    pub fn url(&mut self, url: &str) -> String {
        self.0.pass_address(url)
    }
}

/// Turns a `RawRequest` into a `Request`.
#[wasm_bindgen(js_name = parseRequest)]
pub fn parse_request(raw: JsValue) -> Result<JsValue, JsValue> {
    Ok(to_js(&Request::parse(from_value(raw)?)))
}

#[wasm_bindgen(js_name = isFrameAt)]
pub fn is_frame_at(address: JsValue, url: &str) -> Result<bool, JsValue> {
    Ok(from_value::<FrameAddress>(address)?.fits(url))
}

#[wasm_bindgen(js_name = isWorthReading)]
pub fn is_worth_reading(head: JsValue) -> Result<bool, JsValue> {
    Ok(from_value::<AnswerHead>(head)?.is_worth_reading())
}
