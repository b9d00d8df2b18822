//! The rules on whole workspaces. `cargo test --test rules -- --show-output` prints the figures.
//!
//! All but the sample's test read `../shared/data`, beside the repository, and are skipped where
//! it is absent.

mod clusters;
mod data;
mod labels;
mod redaction;
mod sample;
