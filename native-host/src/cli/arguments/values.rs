//! Reads the values of flags.

use std::time::Duration;

pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => Ok((key.trim().to_owned(), value.to_owned())),
        _ => Err("it needs a name, an = and a value"),
    }
}

pub fn period(text: &str) -> Result<Duration, &'static str> {
    let span = text.parse::<jiff::Span>().ok();
    let length = span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    let length = length.filter(jiff::SignedDuration::is_positive).map(jiff::SignedDuration::unsigned_abs);
    length.ok_or("give a time above zero in seconds, minutes, hours, days or weeks, such as 12h or 30d")
}

pub fn range(text: &str) -> Result<(usize, usize), &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    first.parse().ok().zip(last.parse().ok()).ok_or("give a step's number, or a range such as 3-5")
}

pub fn shard(text: &str) -> Result<(u32, u32), &'static str> {
    let numbers = text.split_once('/').and_then(|(own, of)| own.parse().ok().zip(of.parse().ok()));
    numbers.filter(|(own, of)| (1..=*of).contains(own)).ok_or("write it I/N, with I from 1 to N, such as 2/3")
}
