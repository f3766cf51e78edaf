//! Which failures are worth another attempt, and after how long.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::HeaderMap;

use super::ModelError;

const MAX_ATTEMPTS: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);

/// What a response's headers say about trying again.
#[derive(Default)]
pub(super) struct Advice {
    should_retry: Option<bool>,
    wait: Option<Duration>,
}

impl Advice {
    pub fn from_headers(headers: &HeaderMap) -> Self {
        let header = |name| headers.get(name)?.to_str().ok();
        let seconds = |name, per_second: f64| Some(header(name)?.parse::<f64>().ok()? / per_second);
        let until_date = || {
            let date = DateTimeParser::new().parse_timestamp(header("retry-after")?).ok()?;
            Some(date.duration_since(Timestamp::now()).as_secs_f64())
        };
        let wait = seconds("retry-after-ms", 1000.0)
            .or_else(|| seconds("retry-after", 1.0))
            .or_else(until_date)
            .filter(|&seconds| seconds > 0.0)
            .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        Self { should_retry: header("x-should-retry").and_then(|value| value.parse().ok()), wait }
    }

    /// The pause before trying again after `attempts` have failed, or `None` to give up.
    pub fn pause(&self, error: &ModelError, attempts: u32) -> Option<Duration> {
        if attempts >= MAX_ATTEMPTS {
            return None;
        }
        let is_passing = match error {
            // The service is well, so there is nothing to wait for.
            ModelError::WrongForm | ModelError::AnswerTooLong => return Some(Duration::ZERO),
            ModelError::SpendLimit | ModelError::Refused(_) | ModelError::Redirected => return None,
            ModelError::RateLimited
            | ModelError::Unavailable(_)
            | ModelError::Unreachable(_)
            | ModelError::Garbled => true,
            _ => false,
        };
        let backoff = || (FIRST_BACKOFF * 2_u32.pow(attempts - 1)).mul_f64(1.0 - fastrand::f64() / 4.0);
        self.should_retry.unwrap_or(is_passing).then(|| self.wait.unwrap_or_else(backoff))
    }
}
