//! Slack Radar without its window. `docs/architecture.md` shows how the modules stack.

pub mod api;
pub mod cluster;
pub mod error;
pub mod home;
pub mod item;
pub mod key;
pub mod message;
pub mod mrkdwn;
pub mod needs;
mod pattern;
pub mod redact;
pub mod settings;
pub mod slack;
pub mod time;
pub mod triage;
pub mod vault;

pub use api::Radar;
pub use error::{Code, Error, Result};
