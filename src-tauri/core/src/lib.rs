//! Slack Radar without its window. `docs/architecture.md` shows how the modules stack.

pub mod api;
mod archive;
mod child;
mod clock;
pub mod cluster;
mod coder;
mod crew;
mod data;
mod digest;
pub mod encoder;
mod engine;
pub mod error;
pub mod eval;
pub mod findings;
pub mod gate;
mod git;
mod github;
mod heap;
pub mod home;
mod import;
pub mod item;
pub mod key;
#[cfg(test)]
mod layers;
mod ledger;
mod llm;
mod logging;
pub mod mcp;
pub mod meaning;
mod memory;
pub mod message;
pub mod mrkdwn;
pub mod needs;
mod notices;
mod pattern;
mod phrase;
mod poll;
pub mod redact;
mod reply;
pub mod repository;
pub mod run;
mod sample;
#[cfg(test)]
mod scenarios;
pub mod session;
pub mod settings;
pub mod slack;
pub mod time;
mod tools;
pub mod triage;
pub mod vault;
mod view;

pub use api::Radar;
pub use error::{Code, Error, Result};
