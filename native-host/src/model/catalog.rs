//! Which model answers which kind of question, and at what price.

/// Why the model is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Annotating a demonstration, once per workflow.
    Teach,
    /// Choosing a control while a row waits.
    Heal,
}

pub(super) struct Model {
    pub id: &'static str,
    pub effort: &'static str,
    /// Thinking counts toward this. Twice as much must stay under 21,333, the official SDKs' limit for
    /// a call that doesn't stream.
    pub max_tokens: u32,
    pub prices: Prices,
}

/// US dollars per million tokens.
pub(super) struct Prices {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write_5m: f64,
    pub cache_write_1h: f64,
}

const SONNET: &str = "claude-sonnet-5-6";
const SONNET_PRICES: Prices =
    Prices { input: 2.0, output: 10.0, cache_read: 0.1, cache_write_5m: 2.5, cache_write_1h: 4.0 };

impl Purpose {
    pub(super) fn model(self) -> Model {
        match self {
            Self::Teach => Model { id: SONNET, effort: "medium", max_tokens: 8192, prices: SONNET_PRICES },
            Self::Heal => Model { id: SONNET, effort: "low", max_tokens: 4096, prices: SONNET_PRICES },
        }
    }
}
