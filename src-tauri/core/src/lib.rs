//! Slack Radar without its window. `docs/architecture.md` shows how the modules stack.

pub mod api;
mod clock;
pub mod cluster;
mod data;
mod digest;
mod engine;
pub mod error;
pub mod home;
mod import;
pub mod item;
pub mod key;
mod ledger;
mod logging;
pub mod message;
pub mod mrkdwn;
pub mod needs;
mod notices;
mod pattern;
mod phrase;
mod poll;
pub mod redact;
mod reply;
mod sample;
#[cfg(test)]
mod scenarios;
pub mod settings;
pub mod slack;
pub mod time;
pub mod triage;
pub mod vault;
mod view;

pub use api::Radar;
pub use error::{Code, Error, Result};
