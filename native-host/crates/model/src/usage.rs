//! Tokens and dollars, from the API's own counts.

use std::ops::AddAssign;

use mimic_shared::protocol::discovery::Spent;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// US dollars per million tokens.
pub(super) struct Prices {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Requests sent, retries included.
    pub calls: u64,
    /// Tokens written to or read from the cache are included.
    pub input_tokens: u64,
    /// Thinking is included.
    pub output_tokens: u64,
    pub cost_usd: f64,
}

impl Usage {
    /// What a response's `usage` object bills. Counts may be absent or null.
    pub(super) fn billed(usage: &Value, prices: &Prices) -> Self {
        let count = |path| usage.pointer(path).and_then(Value::as_u64).and_then(|n| u32::try_from(n).ok());
        let [input, output, read, written, written_1h] = [
            "/input_tokens",
            "/output_tokens",
            "/cache_read_input_tokens",
            "/cache_creation_input_tokens",
            "/cache_creation/ephemeral_1h_input_tokens",
        ]
        .map(|path| count(path).unwrap_or(0));
        let millionths = f64::from(input) * prices.input
            + f64::from(output) * prices.output
            + f64::from(read) * prices.cache_read
            + f64::from(written.saturating_sub(written_1h)) * prices.input * 1.25
            + f64::from(written_1h) * prices.input * 2.0;
        Self {
            calls: 0,
            input_tokens: u64::from(input) + u64::from(read) + u64::from(written),
            output_tokens: output.into(),
            cost_usd: millionths / 1e6,
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
        self.cost_usd += other.cost_usd;
    }
}

impl From<Usage> for Spent {
    fn from(usage: Usage) -> Self {
        let count = |n: u64| u32::try_from(n).unwrap_or(u32::MAX);
        Self {
            model_calls: count(usage.calls),
            input_tokens: count(usage.input_tokens),
            output_tokens: count(usage.output_tokens),
            cost_usd: usage.cost_usd,
        }
    }
}
