//! The server's answer to one of a write's requests.

use mimic_shared::request::{Channel, Request};
use mimic_shared::template::Values;
use mimic_shared::wording;
use mimic_shared::workflow::{BodyKind, RequestShape};

use super::Doubt;
use crate::body::{self, Reader};
use crate::{envelope, route};

#[derive(Debug, Clone, Copy)]
pub struct Answer<'a> {
    pub request: &'a Request,
    pub status: Option<u16>,
    pub redirect: Option<&'a str>,
    /// Its body, if that was read. Over a socket, every message that has come since.
    pub bodies: &'a [String],
    pub is_cut_off: bool,
}

/// How much an answer of the demonstrated kind says by itself, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// A message over a socket, whose replies can't be tied to it.
    Unanswered,
    /// A page, which could say anything.
    Page,
    /// A script's answer whose body couldn't be compared.
    Status,
    Redirect,
    /// A body that was compared, and says nothing.
    MuteBody,
    Body,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Reading {
    AsShown(Weight),
    /// A 4xx, with any reason that its body gives.
    Status(u16, Option<String>),
    Envelope(String),
    Doubtful(Doubt),
    /// A page came where the demonstration was led on, as when a form is turned down.
    PageForRedirect,
    /// The socket hasn't replied as it did in the demonstration, so far.
    Awaited,
    Other,
}

impl Reading {
    pub fn weight(&self) -> Option<Weight> {
        if let Self::AsShown(weight) = self { Some(*weight) } else { None }
    }
}

impl Answer<'_> {
    pub fn body_kind(&self, values: &Values) -> Option<BodyKind> {
        Some(Reader::new(self.request, values.values()).kind(self.bodies.first()?))
    }

    pub fn query_kind(&self, values: &Values) -> Option<BodyKind> {
        Some(Reader::new(self.request, values.values()).query_kind(self.redirect?))
    }

    /// Whether it is a page, and not a redirect to one.
    pub fn draws_page(&self) -> bool {
        self.request.channel == Channel::Document && self.redirect.is_none()
    }

    pub fn is_as_shown(&self, shape: &RequestShape, values: &Values) -> bool {
        self.read(shape, values).weight().is_some()
    }

    /// Whether it was led to the demonstration's page, by an address that names no error.
    pub fn is_led_on(&self, shape: &RequestShape, values: &Values) -> bool {
        let query = self.query_kind(values).unwrap_or_default();
        self.reaches_page_of(shape)
            && query.iter().all(|(name, said)| !wording::complains(&format!("{name} {said}")))
    }

    fn reaches_page_of(&self, shape: &RequestShape) -> bool {
        shape
            .redirect
            .as_ref()
            .zip(self.redirect)
            .is_some_and(|(shown, to)| route::fits(shown, route::path_of(to)))
    }

    fn is_led_as(&self, shape: &RequestShape, values: &Values) -> bool {
        match shape.redirect_query.as_ref().zip(self.query_kind(values)) {
            Some((shown, now)) => self.reaches_page_of(shape) && body::is_query_alike(shown, &now),
            None => self.is_led_on(shape, values),
        }
    }

    /// What it says with no demonstration to compare it with, if it says no or says nothing.
    pub(super) fn objection(&self) -> Option<Reading> {
        let body = self.bodies.first().map_or("", String::as_str);
        Some(match (self.status, envelope::complaint(body)) {
            _ if self.request.channel == Channel::Socket => {
                let said = self.bodies.iter().find_map(|message| envelope::complaint(message))?;
                Reading::Doubtful(Doubt::OtherAnswer(Some(said)))
            }
            (None, _) => Reading::Doubtful(Doubt::NoAnswer),
            (Some(401), _) => Reading::Doubtful(Doubt::SignInAsked),
            (Some(status @ (408 | 500..)), _) => Reading::Doubtful(Doubt::ServerError(status)),
            (Some(..400), Some(said)) if envelope::shows_result(body) => {
                Reading::Doubtful(Doubt::Partial(Some(said)))
            }
            (_, Some(said)) => Reading::Envelope(said),
            (Some(status @ 400..), _) => Reading::Status(status, envelope::explanation(body)),
            _ if self.is_cut_off && self.draws_page() => Reading::Doubtful(Doubt::NoAnswer),
            _ => return None,
        })
    }

    pub(super) fn read(&self, shape: &RequestShape, values: &Values) -> Reading {
        if self.request.channel == Channel::Socket {
            return self.read_replies(shape, values);
        }
        let kinds = shape.body.as_ref().zip(self.body_kind(values));
        let is_same_body = kinds.as_ref().map(|(shown, now)| body::is_alike(shown, now));
        let is_same_status = self.status.is_some_and(|status| {
            // 200, 201 and 204 differ in meaning, while the redirects all lead on.
            status < 400 && shape.status.is_none_or(|shown| shown == status || shown.min(status) >= 300)
        });
        // A site may always send an `error` that means nothing.
        if let Some(objection) = self.objection().filter(|_| !is_same_status || is_same_body != Some(true)) {
            return objection;
        }
        let is_led_as = self.is_led_as(shape, values);
        match (&kinds, self.redirect) {
            (_, Some(to)) if !is_led_as && wording::signs_in(route::path_of(to)) => {
                Reading::Doubtful(Doubt::SignInAsked)
            }
            _ if shape.redirect.is_some() && self.draws_page() => Reading::PageForRedirect,
            (Some((shown, now)), _)
                if is_same_body == Some(false) && body::affirms(now) && !body::affirms(shown) =>
            {
                Reading::Doubtful(Doubt::BetterAnswer)
            }
            _ if !is_same_status || is_same_body == Some(false) => Reading::Other,
            (_, Some(_)) if is_led_as || shape.redirect.is_none() => Reading::AsShown(Weight::Redirect),
            (_, Some(_)) => Reading::Other,
            (Some((shown, _)), _) if body::is_mute(shown) => Reading::AsShown(Weight::MuteBody),
            (Some((shown, _)), _) if body::is_comparable(shown) => Reading::AsShown(Weight::Body),
            _ if self.draws_page() => Reading::AsShown(Weight::Page),
            _ => Reading::AsShown(Weight::Status),
        }
    }

    fn read_replies(&self, shape: &RequestShape, values: &Values) -> Reading {
        let reader = Reader::new(self.request, values.values());
        let has_come = |shown| self.bodies.iter().any(|message| body::is_alike(shown, &reader.kind(message)));
        match (shape.body.as_ref().map(has_come), self.objection()) {
            (Some(true), _) | (None, None) => Reading::AsShown(Weight::Unanswered),
            (_, Some(objection)) => objection,
            (Some(false), None) => Reading::Awaited,
        }
    }
}
