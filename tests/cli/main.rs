//! The real `slack-radar` binary, in a scratch home, against a loopback Slack.

mod archives;
mod bad_input;
mod config;
mod crew;
mod damage;
mod data;
mod doctor;
mod encoder;
mod engine;
mod eval;
mod fixtures;
mod harness;
mod hook;
mod learning;
mod ledger;
mod manual;
mod mcp;
mod model;
mod polling;
mod privacy;
mod repeats;
mod sending;
mod sessions;
mod sources;
mod upgrades;
mod workspaces;
