//! What a page shows: its controls, records, forms and messages.

pub mod account;
pub mod barriers;
pub mod captions;
pub mod changes;
pub mod context;
pub mod describe;
pub mod fields;
pub mod filled;
pub mod items;
pub mod masking;
pub mod names;
pub mod outline;
pub mod page_state;
pub mod references;
pub mod repetition;
pub mod secrets;
pub mod service_worker;
pub mod state;
pub mod statements;
