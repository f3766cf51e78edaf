//! The judge's rules, as tables of cases and as properties of any input.

mod classes;
mod envelopes;
mod expectations;
mod hazards;
mod leftovers;
mod sign_ins;
mod sites;
mod verdicts;

use mimic_shared::request::{Channel, RawRequest, Request};
use proptest::test_runner::{Config, RngSeed};

/// `line` is like `POST /orders`. A method of `FORM` posts a page's form.
fn request(line: &str, body: &str) -> Request {
    let (method, path) = line.split_once(' ').unwrap();
    let (method, channel) = match method {
        "FORM" => ("POST", Channel::Document),
        "SEND" => (method, Channel::Socket),
        _ => (method, Channel::Script),
    };
    Request::parse(RawRequest {
        method: method.into(),
        url: format!("https://shop.example{path}"),
        channel,
        body: Some(body.into()),
        ..RawRequest::default()
    })
}

fn seeded() -> Config {
    Config { cases: 500, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() }
}
