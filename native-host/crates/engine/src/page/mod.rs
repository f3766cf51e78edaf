//! The browser's tab: its page, its requests and its input. Nothing here knows a row.

pub mod debugger;
pub mod lent;
pub mod list;
pub mod network_log;
mod network_watch;
pub mod picture;
mod prefetched;
pub mod shortcuts;
mod tab;
mod tab_state;
pub mod table;
pub mod throttle;
pub mod wait;

pub use tab::{Input, Sight, Tab, is_picked};
pub use tab_state::{Downloads, Mark, Wear};
