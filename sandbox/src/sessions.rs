//! Cookie sessions, for any app.

use axum::http::{HeaderMap, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use uuid::Uuid;

use crate::world::World;

/// An app's way in and out.
pub struct Door {
    pub cookie: &'static str,
    pub root: &'static str,
    pub sign_in: &'static str,
    pub home: &'static str,
}

impl Door {
    /// Cookies ignore the port, so the name carries it: two sandboxes can then share a browser.
    fn cookie_name(&self, world: &World) -> String {
        format!("{}_{}", self.cookie, world.port())
    }

    /// The session that the browser claims, which may have expired.
    pub fn token<'a>(&self, world: &World, headers: &'a HeaderMap) -> Option<&'a str> {
        let prefix = format!("{}=", self.cookie_name(world));
        headers
            .get(header::COOKIE)?
            .to_str()
            .ok()?
            .split("; ")
            .find_map(|cookie| cookie.strip_prefix(&prefix))
    }

    pub fn is_open(&self, world: &World, headers: &HeaderMap) -> bool {
        self.token(world, headers).is_some_and(|token| world.lock().sessions.contains(token))
    }

    /// To the sign-in page, which leads back to `wanted`.
    pub fn turn_away(&self, wanted: &Uri) -> Redirect {
        let back: String = form_urlencoded::byte_serialize(wanted.to_string().as_bytes()).collect();
        Redirect::to(&format!("{}?next={back}", self.sign_in))
    }

    /// Starts a session, and goes on to `next` if that is a page of this app.
    pub fn let_in(&self, world: &World, next: &str) -> Response {
        let token = Uuid::new_v4().simple().to_string();
        let cookie =
            format!("{}={token}; Path={}; HttpOnly; SameSite=Lax", self.cookie_name(world), self.root);
        world.lock().sessions.insert(token);
        let on_site =
            next.starts_with(&format!("{}/", self.root)) && next.bytes().all(|b| b.is_ascii_graphic());
        ([(header::SET_COOKIE, cookie)], Redirect::to(if on_site { next } else { self.home })).into_response()
    }

    pub fn let_out(&self, world: &World, headers: &HeaderMap) -> Redirect {
        if let Some(token) = self.token(world, headers) {
            world.lock().sessions.remove(token);
        }
        Redirect::to(self.sign_in)
    }
}
